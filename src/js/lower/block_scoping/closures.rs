//! The second traversal: wraps the closures that capture loop variables, and rewrites references to boxed variables.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::{BOX_FIELD, LoopVariable, is_closure};
use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::js::lower::function_names;
use crate::js::lower::function_names::set_name_hints;

pub(super) fn wrap_closures(module: &mut Module, variables: FxHashMap<BindingKey, LoopVariable>, cx: &mut Context) {
    module.visit_mut_with(&mut ClosureWrapper { cx, variables, captures: Vec::new() });
}

struct ClosureWrapper<'c, 'a> {
    cx: &'c mut Context<'a>,
    variables: FxHashMap<BindingKey, LoopVariable>,
    /// For each enclosing closure, the loop variables that it captures from its immediate parent.
    captures: Vec<Vec<Ident>>,
}

impl ClosureWrapper<'_, '_> {
    /// Records a reference to `ident`. Returns the variable that holds its box, if it is boxed.
    fn record_reference(&mut self, ident: &Ident) -> Option<Ident> {
        let variable = self.variables.get(&ident.binding_key())?;
        if let Some(captures) = self.captures.get_mut(variable.depth) {
            captures.push(Ident { span: DUMMY_SP, ..variable.box_variable.as_ref().unwrap_or(ident).clone() });
        }
        variable.box_variable.clone().map(|name| Ident { span: ident.span, ..name })
    }

    fn create_box_access(&mut self, ident: &Ident) -> Option<MemberExpr> {
        self.record_reference(ident).map(|name| member_node(name.into(), BOX_FIELD, ident.span))
    }

    fn is_boxed(&self, ident: &Ident) -> bool {
        self.variables.get(&ident.binding_key()).is_some_and(|variable| variable.box_variable.is_some())
    }

    #[inline(never)]
    fn wrap_closure(&mut self, expr: &mut Expr) {
        let name =
            self.cx.name_hint.take().filter(|name| get_string_value(name).is_some_and(|text| text != "__proto__"));
        self.captures.push(Vec::new());
        expr.visit_mut_children_with(self);
        let mut captured = self.captures.pop().unwrap_or_default();
        if !captured.is_empty() {
            let mut seen = FxHashSet::default();
            captured.retain(|variable| seen.insert(variable.binding_key()));
            let (args, value) = (captured.iter().map(identifier_expr).collect(), self.cx.apply_name(expr.take(), name));
            *expr = self.cx.create_iife(captured, value, args);
        }
    }

    /// Preserves two behaviors that a property does not share with a variable: a call passes no `this`, and an
    /// assignment names an anonymous function.
    #[inline(never)]
    fn keep_variable_semantics(&mut self, expr: &mut Expr) {
        if let Some(callee) = get_callee_mut(expr)
            && callee.as_ident().is_some_and(|name| self.is_boxed(name))
        {
            let span = callee.span();
            *callee = indirect_expr(callee.take(), span);
        } else if let Expr::Assign(assignment) = expr
            && assignment.left.as_ident().is_some_and(|name| self.is_boxed(name))
        {
            let name = function_names::infer_assignment_name(assignment);
            *assignment.right = self.cx.apply_name(*assignment.right.take(), name);
        }
    }
}

impl VisitMut for ClosureWrapper<'_, '_> {
    noop_visit_mut_type!();
    set_name_hints!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(ident) => {
                if let Some(box_access) = self.create_box_access(ident) {
                    *expr = box_access.into();
                }
            }
            _ if is_closure(expr) => self.wrap_closure(expr),
            _ => {
                self.cx.name_hint = None;
                self.keep_variable_semantics(expr);
                expr.visit_mut_children_with(self);
            }
        }
    }

    fn visit_mut_simple_assign_target(&mut self, target: &mut SimpleAssignTarget) {
        match target.as_ident().and_then(|name| self.create_box_access(name)) {
            Some(box_access) => *target = box_access.into(),
            None => target.visit_mut_children_with(self),
        }
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        match pattern.as_ident().and_then(|name| self.create_box_access(name)) {
            Some(box_access) => *pattern = Pat::Expr(Box::new(box_access.into())),
            None => pattern.visit_mut_children_with(self),
        }
    }

    fn visit_mut_jsx_element_name(&mut self, name: &mut JSXElementName) {
        let JSXElementName::Ident(ident) = name else { return name.visit_mut_children_with(self) };
        if let Some(boxed) = self.record_reference(ident) {
            *name = JSXElementName::JSXMemberExpr(create_jsx_box_access(boxed));
        }
    }

    fn visit_mut_jsx_object(&mut self, object: &mut JSXObject) {
        match object.as_ident().and_then(|ident| self.record_reference(ident)) {
            Some(boxed) => *object = JSXObject::JSXMemberExpr(Box::new(create_jsx_box_access(boxed))),
            None => object.visit_mut_children_with(self),
        }
    }
}

fn create_jsx_box_access(boxed: Ident) -> JSXMemberExpr {
    JSXMemberExpr { span: boxed.span, prop: IdentName::new(BOX_FIELD.into(), boxed.span), obj: JSXObject::Ident(boxed) }
}
