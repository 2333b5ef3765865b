//! Renames variables named `arguments` in sloppy code. Other passes move code into and out of functions, where that
//! name would resolve differently.

use swc_core::atoms::Atom;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use crate::js::ast::*;
use crate::js::semantic::scopes::{BindingFlags, BindingKind, ScopeId};

pub(super) fn rename_variables(module: &mut Module, cx: &Context) {
    let is_declared = |name: &str| cx.scopes.bindings.iter().any(|binding| binding.name == name);
    if cx.is_strict_module() || cx.scopes[ScopeId::MODULE].has_direct_eval || !is_declared("arguments") {
        return;
    }
    let mut new_name = String::from("arguments_");
    while is_declared(&new_name) || cx.scopes.globals.contains(&Atom::from(new_name.as_str())) {
        new_name.push('_');
    }
    module.visit_mut_with(&mut Renamer { cx, new_name: new_name.into(), function: FunctionState::default() });
}

/// Describes the innermost function that has an `arguments` object.
#[derive(Default)]
struct FunctionState {
    /// The span of the parameters and the body. `None` at the top level.
    span: Option<Span>,
    in_arrow: bool,
    /// The function's `var arguments`, whose initial value is the `arguments` object.
    variable: Option<Ident>,
}

struct Renamer<'c, 'a> {
    cx: &'c Context<'a>,
    new_name: Atom,
    function: FunctionState,
}

impl Renamer<'_, '_> {
    fn visit_function<P: Spanned + VisitMutWith<Self>>(&mut self, params: &mut [P], body: &mut Option<FunctionBody>) {
        let Some(body) = body else { return };
        let span = body.span.with_lo(params.first().map_or(body.span, Spanned::span).lo);
        let outer = std::mem::replace(&mut self.function, FunctionState { span: Some(span), ..Default::default() });
        for param in params {
            param.visit_mut_with(self);
        }
        body.visit_mut_with(self);
        let Some(name) = std::mem::replace(&mut self.function, outer).variable else { return };
        if !declares_function(&body.stmts, &name) {
            prepend_stmts(&mut body.stmts, [declare_variable(VarDeclKind::Var, &name, global_expr("arguments"))]);
        }
    }
}

impl VisitMut for Renamer<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_function(&mut self, function: &mut Function) {
        function.decorators.visit_mut_with(self);
        self.visit_function(&mut function.params, &mut function.body);
    }

    fn visit_mut_constructor(&mut self, constructor: &mut Constructor) {
        self.visit_function(&mut constructor.params, &mut constructor.body);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        let was_in_arrow = std::mem::replace(&mut self.function.in_arrow, true);
        arrow.visit_mut_children_with(self);
        self.function.in_arrow = was_in_arrow;
    }

    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if ident.sym != "arguments" {
            return;
        }
        let Some(binding) = self.cx.get_binding(ident) else { return };
        // The binder ignores the implicit `arguments` object, and resolves the name to an outer variable.
        if self.function.span.is_some_and(|span| !span.contains(binding.span)) {
            ident.set_binding_key(BindingKey::UNBOUND);
            return;
        }
        // Other scripts may read a top-level variable, and it needs no renaming unless a function references it.
        if binding.scope == ScopeId::MODULE && !binding.flags.contains(BindingFlags::CAPTURED) {
            return;
        }
        ident.sym = self.new_name.clone();
        if binding.kind == BindingKind::Var && binding.span == ident.span && !self.function.in_arrow {
            self.function.variable = Some(Ident { span: DUMMY_SP, ..ident.clone() });
        }
    }
}
