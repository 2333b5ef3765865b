//! The binder: the one traversal that every module gets. It resolves each identifier to its declaration and reports
//! early errors. To save further traversals, it also calls the transforms in `js::transform` and folds constants.
//!
//! Each job keeps its state in its own field of [`Binder`]. After lowering, [`rebind_module`] repeats the traversal
//! without the transforms and diagnostics.

mod block_functions;
mod call;
mod catch;
mod class;
mod declare;
mod expr;
mod function;
mod module;
mod module_kind;
mod pattern;
mod stmt;

use swc_core::atoms::Atom;
use swc_core::common::Span;
use swc_core::ecma::ast::{Expr, Ident, Module};

use self::block_functions::BlockFunctions;
pub(crate) use self::expr::{ExprContext, get_wrapped_expr, strip_wrappers};
pub(crate) use self::function::get_directive_text;
use self::module_kind::ModuleState;
pub(crate) use self::stmt::is_removed_stmt;
use super::Reporter;
use super::early_errors::EarlyErrorChecker;
use super::fold::Value;
use super::receivers::Receivers;
use super::scope_builder::{Access, EntryKind, ScopeBuilder, ScopeCheckpoint};
use super::scopes::{BindingId, Scopes};
use crate::base::diagnostics::Diagnostic;
use crate::ir::object::ModuleKind;
use crate::js::CompileInput;
use crate::js::ast::{self, HasBinding};
use crate::js::parse::comments::Comments;
use crate::js::transform::generated_imports::GeneratedImports;
use crate::js::transform::jsx::JsxState;
use crate::js::transform::mangle_props::PropertyMangler;
use crate::js::transform::typescript::TypeScriptState;
use crate::js::transform::urls::UrlReferences;

/// The properties of a whole module that the binder computes for later passes.
#[derive(Default)]
pub(crate) struct ModuleInfo {
    pub kind: ModuleKind,
    pub has_use_strict: bool,
    pub has_export_keyword: bool,
    /// Some code behaves differently in strict mode and in sloppy mode.
    pub is_strict_mode_sensitive: bool,
    /// The source text of each directive other than `"use strict"`, including the quotes.
    pub directives: Vec<String>,
    /// The keyword of the first reachable top-level `await`.
    pub top_level_await: Option<Span>,
    pub has_top_level_using: bool,
    /// A class has parameter properties, legacy decorators or assigned fields, which are lowered for every target.
    pub has_typescript_classes: bool,
    /// The constant members of each top-level enum.
    pub enums: Vec<(Atom, Vec<(Atom, Value)>)>,
    pub comments: Comments,
    /// The property names that `mangleProps` does not rename.
    pub reserved_props: Vec<Atom>,
    pub urls: UrlReferences,
    pub receivers: Receivers,
}

/// What an identifier refers to.
pub(crate) enum Resolution {
    Binding(BindingId),
    /// A member of the TypeScript enum or namespace that this binding holds.
    MemberOf(BindingId),
    Global,
    Helper,
}

pub(crate) struct Binder<'a> {
    pub input: CompileInput<'a>,
    pub reporter: Reporter<'a>,
    pub info: ModuleInfo,

    // Analysis.
    pub scopes: ScopeBuilder<'a>,
    pub module: ModuleState,
    pub(super) early_errors: EarlyErrorChecker,
    pub(super) receivers: Receivers,
    block_functions: BlockFunctions,
    /// The current node is in a branch that a constant condition excludes.
    pub(super) is_in_dead_code: bool,
    /// The last result of `Reporter::find_comparison_like_arrow`.
    comparison_like_arrow: Option<(Span, Span)>,

    // Transforms.
    pub typescript: TypeScriptState,
    pub jsx: JsxState<'a>,
    pub mangler: PropertyMangler<'a>,
    pub urls: UrlReferences,
    pub generated_imports: GeneratedImports,
    /// The current node is the value of a `define`, to which no further `define` applies.
    pub is_in_define_value: bool,
}

/// Binds and transforms a newly parsed `module`.
pub(crate) fn bind_module(
    module: &mut Module,
    is_parsed_as_module: bool,
    comments: Comments,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Scopes, ModuleInfo) {
    let mut binder = Binder::new(input, None, diagnostics);
    binder.jsx = JsxState::new(input, &comments);
    binder.info.comments = comments;
    binder.bind_top_level(module, is_parsed_as_module);
    let Binder { scopes, info, receivers, mangler, urls, .. } = binder;
    (scopes.finish(), ModuleInfo { reserved_props: mangler.into_reserved_names(), urls, receivers, ..info })
}

/// Binds `module` again after a pass has rewritten it. `previous` is the result of the last binding pass.
pub(crate) fn rebind_module(
    module: &mut Module,
    previous: &Scopes,
    info: &mut ModuleInfo,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) -> Scopes {
    let mut binder = Binder::new(input, Some(previous), diagnostics);
    binder.rebind_top_level(module, previous);
    info.is_strict_mode_sensitive |= binder.info.is_strict_mode_sensitive;
    binder.scopes.finish()
}

impl<'a> Binder<'a> {
    fn new(input: CompileInput<'a>, previous: Option<&'a Scopes>, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let is_first_pass = previous.is_none();
        Self {
            input,
            reporter: Reporter::new(input.source, diagnostics, is_first_pass),
            info: ModuleInfo::default(),
            scopes: ScopeBuilder::new(input.source.text.len(), input.options, previous),
            module: ModuleState::default(),
            early_errors: EarlyErrorChecker::default(),
            receivers: Receivers::default(),
            block_functions: BlockFunctions::default(),
            is_in_dead_code: false,
            comparison_like_arrow: None,
            typescript: TypeScriptState::new(is_first_pass && input.syntax.is_typescript()),
            jsx: JsxState::default(),
            mangler: PropertyMangler::new(if is_first_pass { input.options.mangle_props.as_ref() } else { None }),
            urls: UrlReferences::default(),
            generated_imports: GeneratedImports::default(),
            is_in_define_value: false,
        }
    }

    #[inline]
    pub fn is_first_pass(&self) -> bool {
        self.scopes.is_first_pass()
    }

    fn leave_scope(&mut self, checkpoint: ScopeCheckpoint) {
        self.typescript.members.close_object(checkpoint.entry_count);
        self.scopes.leave_scope(checkpoint);
    }

    /// Resolves `ident` and records the reference. Stores the result in `ident`, unless it is [`Resolution::MemberOf`].
    #[inline]
    pub fn resolve_identifier(&mut self, ident: &mut Ident, access: Access) -> Resolution {
        if ident.is_helper() {
            self.scopes.record_helper_use();
            return Resolution::Helper;
        }
        let lookup = self.scopes.look_up(ident);
        if let Some((object, _)) = self.typescript.members.find_open_member(ident, lookup.entry_index) {
            return Resolution::MemberOf(object);
        }
        self.scopes.bind_identifier(ident, lookup, access).map_or(Resolution::Global, Resolution::Binding)
    }

    /// Whether `ident`, which is not bound yet, certainly refers to a global. Without bundling, `module` and `exports`
    /// count as globals.
    pub fn resolves_to_global(&self, ident: &Ident) -> bool {
        let found = self.scopes.find_entry(ident);
        let is_global = match found.map(|(_, entry)| entry.kind) {
            None | Some(EntryKind::Ambient) => true,
            Some(EntryKind::Binding(id)) => {
                !self.input.options.bundle && self.scopes.is_implicit_commonjs_parameter(id)
            }
            Some(EntryKind::ClassName { .. }) => false,
        };
        is_global
            && !self.scopes.is_inside_with()
            && self.typescript.members.find_open_member(ident, found.map(|(index, _)| index)).is_none()
    }

    /// Returns a bound reference to the runtime's export `name`.
    pub fn create_helper_reference(&mut self, name: &str, span: Span) -> Expr {
        self.scopes.record_helper_use();
        ast::helper_expr(name, span)
    }
}
