//! Makes explicit the errors that `var` would not throw: access in the temporal dead zone (TDZ), and assignment to a
//! constant.

use rustc_hash::FxHashSet;
use swc_core::common::BytePos;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::classes;
use super::context::Context;
use crate::js::ast::*;
use crate::js::semantic::scopes::{BindingId, BindingKind};
use crate::options::target::Feature;

pub(super) fn insert_checks(module: &mut Module, tdz_references: &FxHashSet<(BindingId, BytePos)>, cx: &Context) {
    let feature_groups = [
        &[Feature::ConstAndLet, Feature::Using],
        super::PATTERN_FEATURES,
        classes::FEATURES,
        classes::PRIVATE_FEATURES,
    ];
    let lowers_constants = feature_groups.into_iter().any(|features| cx.needs_lowering(features));
    let has_constant_assignment = || {
        let mut bindings = cx.scopes.bindings.iter();
        bindings.any(|binding| {
            binding.write_count > 0 && matches!(binding.kind, BindingKind::Const | BindingKind::InnerName)
        })
    };
    if !tdz_references.is_empty() || lowers_constants && has_constant_assignment() {
        module.visit_mut_with(&mut CheckInserter { cx, tdz_references, class_names: FxHashSet::default() });
    }
}

struct CheckInserter<'c, 'a> {
    cx: &'c Context<'a>,
    tdz_references: &'c FxHashSet<(BindingId, BytePos)>,
    /// The inner name bindings of classes, which are constants. Those of function expressions need no check.
    class_names: FxHashSet<BindingKey>,
}

impl CheckInserter<'_, '_> {
    fn create_tdz_error(&self, ident: &Ident) -> Option<Expr> {
        let is_in_tdz = self.tdz_references.contains(&(ident.binding_id()?, ident.span.lo));
        is_in_tdz.then(|| helper_call("__uninitialized", [string_literal(ident.sym.clone())], ident.span))
    }

    /// If assigning to `ident` must throw, returns a member expression that throws the same error.
    fn create_throwing_target(&self, ident: &Ident) -> Option<Expr> {
        let binding = self.cx.get_binding(ident).filter(|binding| binding.span != ident.span)?;
        let is_constant = binding.kind == BindingKind::Const || self.class_names.contains(&ident.binding_key());
        let object = match self.create_tdz_error(ident) {
            Some(error) => error,
            None if is_constant => helper_call("__readOnly", [identifier_expr(ident)], ident.span),
            None => return None,
        };
        Some(member_expr(object, "_"))
    }
}

impl VisitMut for CheckInserter<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_class(&mut self, class: &mut Class) {
        self.class_names.insert(class.binding_key());
        class.visit_mut_children_with(self);
    }

    fn visit_mut_class_expr(&mut self, expr: &mut ClassExpr) {
        if let Some(name) = &expr.ident
            && self.cx.get_binding(name).is_some_and(|binding| binding.kind == BindingKind::InnerName)
        {
            self.class_names.insert(name.binding_key());
        }
        self.visit_mut_class(&mut expr.class);
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(ident) => {
                if let Some(error) = self.create_tdz_error(ident) {
                    *expr = error;
                }
            }
            Expr::Update(UpdateExpr { arg, .. }) if arg.is_ident() => {
                if let Some(throwing_target) = arg.as_ident().and_then(|ident| self.create_throwing_target(ident)) {
                    **arg = throwing_target;
                }
            }
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_simple_assign_target(&mut self, target: &mut SimpleAssignTarget) {
        match target.as_ident().and_then(|name| self.create_throwing_target(name)) {
            Some(Expr::Member(throwing_target)) => *target = throwing_target.into(),
            _ => target.visit_mut_children_with(self),
        }
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        match pattern.as_ident().and_then(|name| self.create_throwing_target(name)) {
            Some(throwing_target) => *pattern = Pat::Expr(Box::new(throwing_target)),
            None => pattern.visit_mut_children_with(self),
        }
    }
}
