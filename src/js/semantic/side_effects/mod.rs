//! Analyzes the side effects of expressions and statements, for tree shaking and for the minifier.
//!
//! The analysis assumes that the built-in objects are unmodified.

mod analyzer;
mod builtins;
mod callable;
mod function_properties;

use swc_core::ecma::ast::*;

use self::analyzer::Analyzer;
pub(crate) use self::analyzer::is_pure_operation;
pub(crate) use self::builtins::{get_global_member, is_error_class, is_primitive_key};
pub(crate) use self::callable::Callable;
pub(crate) use self::function_properties::find_extended_function;
use super::scopes::{BindingId, Scopes};

/// The side effects of a node of a bound tree. For a part, the printer converts this to
/// [`SideEffects`](crate::ir::object::SideEffects), which has symbols instead of bindings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EffectSummary {
    /// The result does not depend on when the code runs.
    None,
    /// The code can be removed, but not reordered with code that writes state.
    ReadsState,
    /// As `ReadsState`, provided that the linker finds these imported functions free of side effects.
    CallsImports(Vec<BindingId>),
    WritesState,
}

impl EffectSummary {
    /// Whether the code can be removed if its value is unused, without information from other modules.
    pub fn is_removable(&self) -> bool {
        matches!(self, Self::None | Self::ReadsState)
    }
}

pub(crate) fn analyze_stmt(stmt: &Stmt, scopes: &Scopes) -> EffectSummary {
    Analyzer::new(scopes, SideEffectOptions::TOP_LEVEL).summarize(|analyzer| analyzer.check_stmt(stmt))
}

pub(crate) fn analyze_declarator(declarator: &VarDeclarator, scopes: &Scopes) -> EffectSummary {
    Analyzer::new(scopes, SideEffectOptions::TOP_LEVEL).summarize(|analyzer| analyzer.check_declarator(declarator))
}

pub(crate) fn analyze_expr(expr: &Expr, scopes: &Scopes) -> EffectSummary {
    analyze_expr_with(expr, scopes, SideEffectOptions::TOP_LEVEL)
}

pub(crate) fn analyze_class(class: &Class, scopes: &Scopes) -> EffectSummary {
    analyze_class_with(class, scopes, SideEffectOptions::TOP_LEVEL)
}

pub(crate) fn analyze_class_with(class: &Class, scopes: &Scopes, options: SideEffectOptions) -> EffectSummary {
    Analyzer::new(scopes, options).summarize(|analyzer| analyzer.check_class(class))
}

pub(crate) fn analyze_expr_with(expr: &Expr, scopes: &Scopes, options: SideEffectOptions) -> EffectSummary {
    Analyzer::new(scopes, options).summarize(|analyzer| analyzer.check_expr(expr))
}

/// Analyzes a call of `function`, excluding the evaluation of its arguments.
pub(crate) fn analyze_call(function: Callable, scopes: &Scopes) -> EffectSummary {
    let options = SideEffectOptions { globals: AssumedGlobals::Standard, ..SideEffectOptions::TOP_LEVEL };
    Analyzer::new(scopes, options).summarize(|analyzer| analyzer.check_function_call(function))
}

/// What the analysis may assume at the position of the code.
#[derive(Clone, Copy)]
pub(crate) struct SideEffectOptions {
    /// A deeper expression counts as writing state. This bounds the work of a caller that analyzes every level of a
    /// tree.
    pub max_depth: u32,
    pub globals: AssumedGlobals,
    /// True in the constructor of a derived class, where `this` throws before `super()`.
    pub this_may_throw: bool,
    /// Whether `@__PURE__` and `@__NO_SIDE_EFFECTS__` are taken into account.
    pub trusts_annotations: bool,
}

impl SideEffectOptions {
    pub const TOP_LEVEL: Self =
        Self { max_depth: u32::MAX, globals: AssumedGlobals::Host, this_may_throw: false, trusts_annotations: true };
}

/// The globals that are assumed to exist.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AssumedGlobals {
    /// For code in a `try` block, which may be a feature test.
    None,
    Standard,
    /// For tree shaking, which also assumes that a superclass is a constructor.
    Host,
}
