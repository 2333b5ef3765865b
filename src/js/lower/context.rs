//! The state that all passes over one module share: the features to lower, and generated variables.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;

use super::temporaries::Frame;
use crate::base::diagnostics::Diagnostic;
use crate::js::CompileInput;
use crate::js::ast::*;
use crate::js::semantic::scopes::{Binding, BindingFlags, BindingId, BindingKind, ScopeId, Scopes};
use crate::options::Format;
use crate::options::target::{Feature, FeatureSet};

pub(super) struct Context<'a> {
    pub input: CompileInput<'a>,
    pub scopes: &'a Scopes,
    diagnostics: &'a mut Vec<Diagnostic>,
    lowered_features: FeatureSet,
    used_features: FeatureSet,
    next_binding_id: u32,
    short_name_count: usize,
    fixed_names: OnceCell<FxHashSet<&'a Atom>>,
    pub frame: Frame,
    /// The name that the next anonymous function or class to be visited infers from its parent node.
    pub name_hint: Option<Expr>,
    /// Whether a generated function with a [`LexicalCapture`] uses a binding that it captures.
    pub has_lexical_functions: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        input: CompileInput<'a>,
        scopes: &'a Scopes,
        diagnostics: &'a mut Vec<Diagnostic>,
        lowered_features: FeatureSet,
        used_features: FeatureSet,
    ) -> Self {
        Self {
            input,
            scopes,
            diagnostics,
            lowered_features,
            used_features,
            next_binding_id: scopes.bindings.len() as u32,
            short_name_count: 0,
            fixed_names: OnceCell::new(),
            frame: Frame::default(),
            name_hint: None,
            has_lexical_functions: false,
        }
    }

    pub fn should_lower(&self, feature: Feature) -> bool {
        self.lowered_features.contains(feature)
    }

    /// Whether any of `features` is both used in the module and selected for lowering.
    pub fn needs_lowering(&self, features: &[Feature]) -> bool {
        (self.lowered_features & self.used_features).contains_any(features)
    }

    /// Records that generated code uses `feature`, so that a later pass lowers it if necessary.
    pub fn record_feature(&mut self, feature: Feature) {
        self.used_features.set(feature, true);
    }

    pub fn should_lower_async(&self, is_async: bool, is_generator: bool) -> bool {
        is_async && self.should_lower(if is_generator { Feature::AsyncGenerator } else { Feature::AsyncAwait })
    }

    pub fn is_strict_module(&self) -> bool {
        self.scopes[ScopeId::MODULE].is_strict
    }

    pub fn report_error(&mut self, span: Span, text: impl Into<String>) {
        self.diagnostics.push(self.input.create_error(span, text));
    }

    /// Returns `None` for a global or a generated variable.
    pub fn get_binding(&self, ident: &Ident) -> Option<&'a Binding> {
        self.scopes.bindings.get(ident.binding_id()?.index())
    }

    pub fn has_flag(&self, ident: &Ident, flag: BindingFlags) -> bool {
        self.get_binding(ident).is_some_and(|binding| binding.flags.intersects(flag))
    }

    /// Whether `name` belongs to a binding that cannot be renamed, so that generated code must avoid it.
    pub fn is_name_fixed(&self, name: &Atom) -> bool {
        let fixed_names = self.fixed_names.get_or_init(|| {
            // Without an output format, `export const a` is printed unchanged.
            let mut flags = BindingFlags::MUST_NOT_BE_RENAMED;
            flags.set(BindingFlags::EXPORTED, self.input.get_format() == Format::Preserve);
            let fixed_bindings = self.scopes.bindings.iter().filter(|binding| binding.flags.intersects(flags));
            fixed_bindings.map(|binding| &binding.name).collect()
        });
        fixed_names.contains(name)
    }

    /// Returns a reference to the standard global `name` that no binding of the module can shadow.
    pub fn reference_global(&self, name: &str) -> Expr {
        if self.is_name_fixed(&name.into()) {
            member_expr(helper_expr("__global", DUMMY_SP), name)
        } else {
            global_expr(name)
        }
    }

    /// Creates a variable that is distinct from all others, even those named `name`. The caller declares it.
    pub fn create_variable(&mut self, name: impl Into<Atom>) -> Ident {
        let id = BindingId(self.next_binding_id);
        self.next_binding_id += 1;
        bound_identifier(name, id, DUMMY_SP)
    }

    /// Like [`Self::create_variable`], with the names `_a`, `_b`, …, which rarely need renaming.
    pub fn create_short_variable(&mut self) -> Ident {
        let letter = char::from(b'a' + (self.short_name_count % 26) as u8);
        let suffix = self.short_name_count / 26;
        self.short_name_count += 1;
        self.create_variable(if suffix == 0 { format!("_{letter}") } else { format!("_{letter}{suffix}") })
    }

    /// Whether `expr` has no side effects and evaluates to the same value after any other code has run.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        match expr {
            Expr::This(_) => true,
            Expr::Lit(literal) => !matches!(literal, Lit::Regex(_)),
            Expr::Ident(ident) => match self.get_binding(ident) {
                Some(binding) => {
                    let scope = &self.scopes[binding.scope];
                    let is_aliased_by_arguments =
                        binding.kind == BindingKind::Parameter && scope.uses_arguments && !scope.is_strict;
                    binding.write_count == 0
                        && !is_aliased_by_arguments
                        && !matches!(binding.kind, BindingKind::Var | BindingKind::Import)
                        && !binding.flags.intersects(BindingFlags::MUST_NOT_BE_RENAMED | BindingFlags::REDECLARED)
                }
                None => ident.is_helper() || ident.binding_id().is_some(),
            },
            _ => false,
        }
    }

    pub fn create_arrow(&mut self, params: Vec<Pat>, mut stmts: Vec<Stmt>, span: Span) -> Expr {
        self.record_feature(Feature::Arrow);
        let body = match stmts.as_mut_slice() {
            [Stmt::Return(ReturnStmt { arg: Some(value), .. })] => ArrowFunctionBody::Expr(value.take()),
            _ => ArrowFunctionBody::FunctionBody(FunctionBody { span, stmts }),
        };
        ArrowExpr { span, params, body: Box::new(body), ..Default::default() }.into()
    }

    /// Returns `((...variables) => value)(...args)`, which gives the expression `value` its own scope.
    pub fn create_iife(&mut self, variables: Vec<Ident>, value: Expr, args: Vec<Expr>) -> Expr {
        let span = value.span();
        call_expr(self.create_arrow(identifier_patterns(variables), vec![return_stmt(value)], span), args, span)
    }
}
