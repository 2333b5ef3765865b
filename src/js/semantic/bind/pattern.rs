//! Binds patterns, in declarations and as assignment targets.

use swc_core::common::{Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::{Binder, ExprContext, Resolution};
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::{BindingFlags, BindingKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatternKind {
    /// Any declaration other than `var`, including a parameter.
    Lexical,
    Var,
    Assignment,
}

impl Binder<'_> {
    pub(super) fn bind_pattern(&mut self, pattern: &mut Pat, kind: PatternKind) {
        match pattern {
            Pat::Ident(name) if kind == PatternKind::Assignment => {
                let mut target = Expr::Ident(name.id.take());
                self.bind_expr_in(&mut target, ExprContext::AssignmentTarget(Access::Write));
                *pattern = target_to_pattern(target);
            }
            Pat::Ident(name) => self.bind_declared_name(&mut name.id, kind),
            Pat::Array(array) => self.bind_array_pattern(array, kind),
            Pat::Object(object) => self.bind_object_pattern(object, kind),
            Pat::Rest(rest) => self.bind_pattern(&mut rest.arg, kind),
            Pat::Assign(default) => {
                self.bind_pattern(&mut default.left, kind);
                self.bind_expr(&mut default.right);
            }
            Pat::Expr(target) => {
                self.bind_simple_target(target, Access::Write);
                if target.is_ident() {
                    *pattern = target_to_pattern(*target.take());
                }
            }
            Pat::Invalid(_) => {}
        }
    }

    fn bind_array_pattern(&mut self, array: &mut ArrayPat, kind: PatternKind) {
        for element in array.elems.iter_mut().flatten() {
            self.bind_pattern(element, kind);
        }
    }

    fn bind_object_pattern(&mut self, object: &mut ObjectPat, kind: PatternKind) {
        for prop in &mut object.props {
            match prop {
                ObjectPatProp::KeyValue(pair) => {
                    self.bind_property_key(&mut pair.key);
                    self.bind_pattern(&mut pair.value, kind);
                }
                ObjectPatProp::Rest(rest) => self.bind_pattern(&mut rest.arg, kind),
                // The parser expands shorthand properties.
                ObjectPatProp::Assign(_) => {}
            }
        }
    }

    /// Binds the `ident` of a declaration that was hoisted on entry to its scope.
    pub(super) fn bind_declared_name(&mut self, ident: &mut Ident, kind: PatternKind) {
        let Resolution::Binding(id) = self.resolve_identifier(ident, Access::Declare) else { return };
        if kind == PatternKind::Var && self.scopes[id].scope > self.scopes.function.var_scope {
            if self.scopes[id].kind == BindingKind::CatchParameter {
                // `hoist_catch_variables` reads this flag.
                self.scopes[id].flags |= BindingFlags::REDECLARED;
            } else {
                self.report_redeclaration(ident, id);
            }
        }
    }

    pub(super) fn bind_simple_target(&mut self, target: &mut Expr, access: Access) {
        self.bind_expr_in(target, ExprContext::AssignmentTarget(access));
        if !matches!(target, Expr::Ident(_) | Expr::Member(_) | Expr::SuperProp(_)) {
            self.reporter.report_error(target.span(), "Invalid assignment target");
        }
    }

    pub(super) fn bind_assignment_target(&mut self, target: &mut AssignTarget, access: Access) {
        match target {
            AssignTarget::Pat(AssignTargetPat::Array(array)) => self.bind_array_pattern(array, PatternKind::Assignment),
            AssignTarget::Pat(AssignTargetPat::Object(object)) => {
                self.bind_object_pattern(object, PatternKind::Assignment);
            }
            AssignTarget::Pat(AssignTargetPat::Invalid(_)) => {}
            AssignTarget::Simple(simple) => {
                let mut expr = match simple.take() {
                    SimpleAssignTarget::Ident(name) => Expr::Ident(name.id),
                    SimpleAssignTarget::Member(member) => Expr::Member(member),
                    other => *Box::<Expr>::from(other),
                };
                self.bind_simple_target(&mut expr, access);
                match expr {
                    Expr::Ident(ident) => *simple = SimpleAssignTarget::Ident(ident.into()),
                    Expr::Member(member) => *simple = SimpleAssignTarget::Member(member),
                    Expr::SuperProp(member) => *simple = SimpleAssignTarget::SuperProp(member),
                    _ => {}
                }
            }
        }
    }
}

fn target_to_pattern(target: Expr) -> Pat {
    match target {
        Expr::Ident(ident) => ident.into(),
        other => Pat::Expr(Box::new(other)),
    }
}
