//! Rewrites conditional expressions.

use std::mem::swap;

use swc_core::common::EqIgnoreSpan;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::BinaryOp::{LogicalAnd, LogicalOr};
use swc_core::ecma::ast::*;

use super::Minifier;
use super::conditions::{
    coerce_to_boolean, get_negation_cost, get_result_truthiness, is_negation_boolean, negate_condition,
    negate_to_boolean,
};
use super::nullish::get_value_variable;
use super::operators::is_same_variable;
use crate::js::ast::{
    HasPurity, as_boolean_literal, boxed_conditional_expr, get_last_expr, join_logical, join_with_comma, prepend_expr,
    take_leading_exprs,
};
use crate::js::semantic::fold::Types;

/// Whether `expr` needs parentheses as an operand of `op`, which is `&&` or `||`.
pub(super) fn needs_parens_as_operand(expr: &Expr, op: BinaryOp) -> bool {
    match expr {
        Expr::Bin(binary) => binary.op == BinaryOp::NullishCoalescing || (binary.op == LogicalOr && op == LogicalAnd),
        Expr::Assign(_) | Expr::Cond(_) | Expr::Arrow(_) | Expr::Yield(_) => true,
        _ => false,
    }
}

impl Minifier<'_> {
    pub(super) fn rewrite_conditional(&mut self, cond_expr: &mut CondExpr) -> Option<Box<Expr>> {
        self.simplify_condition(&mut cond_expr.test);
        if let Some(leading) = take_leading_exprs(&mut cond_expr.test) {
            return Some(join_with_comma(leading, self.rewrite_boxed(Box::new(Expr::Cond(cond_expr.take())))));
        }
        let known_truthiness = match get_result_truthiness(&cond_expr.test) {
            // With equal branches, either one can be kept.
            None if cond_expr.cons.eq_ignore_span(&cond_expr.alt) => Some(true),
            truthiness => truthiness,
        };
        if let Some(is_truthy) = known_truthiness {
            let (live, dead) =
                if is_truthy { (&mut cond_expr.cons, &cond_expr.alt) } else { (&mut cond_expr.alt, &cond_expr.cons) };
            if self.has_observable_inferred_name(live) {
                return None;
            }
            self.discard_references(&**dead);
            return Some(prepend_expr(self.simplify_unused_expr(cond_expr.test.take()), live.take()));
        }
        if get_negation_cost(&cond_expr.test) < 0 {
            cond_expr.test = negate_condition(cond_expr.test.take());
            swap(&mut cond_expr.cons, &mut cond_expr.alt);
        }
        self.rewrite_nullish_conditional(cond_expr)
            .or_else(|| self.convert_conditional_to_logical(cond_expr))
            .or_else(|| self.merge_common_branch(cond_expr))
            .or_else(|| self.hoist_common_operation(cond_expr))
    }

    /// Rewrites a conditional to `&&` or `||` if one branch evaluates to the value of the test.
    fn convert_conditional_to_logical(&mut self, cond_expr: &mut CondExpr) -> Option<Box<Expr>> {
        let CondExpr { test, cons, alt, .. } = cond_expr;
        if let Some(variable) = get_value_variable(test) {
            // Rewrites `a ? a : b` to `a || b`, and `a ? b : a` to `a && b`.
            for op in [LogicalOr, LogicalAnd] {
                let (same, other) = if op == LogicalOr { (&*cons, &mut *alt) } else { (&*alt, &mut *cons) };
                if is_same_variable(same, variable) && !other.is_cond() {
                    self.discard_references(&**same);
                    let test = self.rewrite_boxed(test.take());
                    return Some(self.rewrite_boxed(join_logical(op, test, other.take())));
                }
            }
        }
        let (op, is_negated, other) = match (as_boolean_literal(cons), as_boolean_literal(alt)) {
            (Some(true), Some(false)) => return Some(coerce_to_boolean(test.take())),
            (Some(false), Some(true)) => return Some(negate_to_boolean(test.take())),
            (Some(true), None) => (LogicalOr, false, alt),
            (Some(false), None) => (LogicalAnd, true, alt),
            (None, Some(true)) => (LogicalOr, true, cons),
            (None, Some(false)) => (LogicalAnd, false, cons),
            _ => return None,
        };
        let is_test_compatible = || {
            if is_negated {
                is_negation_boolean(test) && get_negation_cost(test) <= 1 && !needs_parens_as_operand(test, LogicalOr)
            } else {
                Types::infer(test) == Types::BOOLEAN && !needs_parens_as_operand(test, op)
            }
        };
        if needs_parens_as_operand(other, op) || !is_test_compatible() {
            return None;
        }
        let left = if is_negated { negate_condition(test.take()) } else { test.take() };
        Some(join_logical(op, left, other.take()))
    }

    /// Rewrites a conditional in which one branch is also a possible result of the other.
    fn merge_common_branch(&mut self, cond_expr: &mut CondExpr) -> Option<Box<Expr>> {
        let CondExpr { span, test, cons, alt } = cond_expr;
        // Rewrites `a ? (b ? c : d) : d` to `a && b ? c : d`, and `a ? c : (b ? c : d)` to `a || b ? c : d`.
        for op in [LogicalAnd, LogicalOr] {
            let (nested, common) = if op == LogicalAnd { (&mut *cons, &mut *alt) } else { (&mut *alt, &mut *cons) };
            if nested.is_seq() && get_last_expr(nested).eq_ignore_span(common) {
                // Rewrites `a ? (b, c) : c` to `a && b, c`.
                self.discard_references(&**common);
                let effects = join_logical(op, test.take(), take_leading_exprs(nested)?);
                return Some(prepend_expr(self.simplify_unused_expr(effects), nested.take()));
            }
            match &mut **nested {
                Expr::Cond(inner) => {
                    let (same_side, opposite_side) =
                        if op == LogicalAnd { (&inner.alt, &inner.cons) } else { (&inner.cons, &inner.alt) };
                    if !same_side.eq_ignore_span(common) {
                        if !opposite_side.eq_ignore_span(common) {
                            continue;
                        }
                        inner.test = negate_condition(inner.test.take());
                        swap(&mut inner.cons, &mut inner.alt);
                    }
                    self.discard_references(&**common);
                    let test = self.rewrite_boxed(join_logical(op, test.take(), inner.test.take()));
                    return Some(boxed_conditional_expr(*span, test, inner.cons.take(), inner.alt.take()));
                }
                // Rewrites `a ? b || c : c` to `a && b || c`.
                Expr::Bin(inner) if op == LogicalAnd && inner.op == LogicalOr && inner.right.eq_ignore_span(common) => {
                    self.discard_references(&**common);
                    inner.left = join_logical(op, test.take(), inner.left.take());
                    return Some(nested.take());
                }
                _ => {}
            }
        }
        None
    }

    /// Rewrites `a ? x = b : x = c` to `x = a ? b : c`, and `a ? f(b) : f(c)` to `f(a ? b : c)`. The common target or
    /// callee is then evaluated before the test, so neither may affect the other.
    fn hoist_common_operation(&mut self, cond_expr: &mut CondExpr) -> Option<Box<Expr>> {
        let CondExpr { span, test, cons, alt } = cond_expr;
        let (first, second) = match (&mut **cons, &mut **alt) {
            (Expr::Assign(cons_assign), Expr::Assign(alt_assign))
                if cons_assign.op == alt_assign.op && cons_assign.left.eq_ignore_span(&alt_assign.left) =>
            {
                let is_safe = cons_assign.op == AssignOp::Assign
                    && match cons_assign.left.as_simple()? {
                        SimpleAssignTarget::Ident(target) => self.scopes.get_binding(target).is_some(),
                        SimpleAssignTarget::Member(member) => {
                            !member.prop.is_computed() && self.can_reorder(test, &member.obj)
                        }
                        _ => false,
                    };
                if !is_safe
                    || self.has_observable_inferred_name(&cons_assign.right)
                    || self.has_observable_inferred_name(&alt_assign.right)
                {
                    return None;
                }
                (&mut cons_assign.right, &mut alt_assign.right)
            }
            (Expr::Call(cons_call), Expr::Call(alt_call))
                if cons_call.is_pure() == alt_call.is_pure() && cons_call.callee.eq_ignore_span(&alt_call.callee) =>
            {
                let ((first, cons_args), (second, alt_args)) =
                    (cons_call.args.split_first_mut()?, alt_call.args.split_first_mut()?);
                // The argument of `require` must stay a literal.
                let callee = cons_call.callee.as_expr()?;
                if callee.as_ident()?.sym == "require" {
                    return None;
                }
                let is_safe = first.spread.is_none()
                    && second.spread.is_none()
                    && cons_args.len() == alt_args.len()
                    && cons_args.iter().zip(alt_args.iter()).all(|(left, right)| left.eq_ignore_span(right))
                    && self.can_reorder(test, callee);
                if !is_safe {
                    return None;
                }
                (&mut first.expr, &mut second.expr)
            }
            _ => return None,
        };
        *first = self.rewrite_boxed(boxed_conditional_expr(*span, test.take(), first.take(), second.take()));
        self.discard_references(&**alt);
        Some(self.rewrite_boxed(cons.take()))
    }
}
