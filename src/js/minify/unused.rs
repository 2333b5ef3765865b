//! Reduces expressions whose value is unused to their side effects.

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::BinaryOp::{LogicalAnd, LogicalOr, NullishCoalescing};
use swc_core::ecma::ast::*;

use super::conditionals::needs_parens_as_operand;
use super::conditions::{PARENTHESIZED_NOT_COST, get_dual_operator, get_negation_cost, negate_condition};
use super::nullish::as_nullish_test;
use super::{MAX_ANALYSIS_DEPTH, Minifier};
use crate::js::ast::{HasPurity, join_all_with_comma, join_logical, prepend_expr, take_leading_exprs};
use crate::js::semantic::side_effects::is_pure_operation;
use crate::options::target::Feature;

impl Minifier<'_> {
    /// Returns an expression with the side effects of `expr` and an arbitrary value, or `None` if it has none.
    pub(super) fn simplify_unused_expr(&mut self, expr: Box<Expr>) -> Option<Box<Expr>> {
        self.simplify_unused_expr_bounded(expr, MAX_ANALYSIS_DEPTH)
    }

    fn simplify_unused_expr_bounded(&mut self, mut expr: Box<Expr>, depth: u32) -> Option<Box<Expr>> {
        let Some(depth) = depth.checked_sub(1) else { return Some(expr) };
        if self.is_removable(&expr) {
            self.discard_references(&*expr);
            return None;
        }
        let has_no_spread = |arguments: &[ExprOrSpread]| arguments.iter().all(|argument| argument.spread.is_none());
        let is_marked_pure =
            expr.as_call().is_some_and(CallExpr::is_pure) || expr.as_new().is_some_and(NewExpr::is_pure);
        let operands: Vec<Box<Expr>> = match &mut *expr {
            Expr::Seq(_) => {
                // `rewrite_sequence` has already simplified all but the last expression.
                let leading = take_leading_exprs(&mut expr);
                return join_all_with_comma(leading.into_iter().chain(self.simplify_unused_expr_bounded(expr, depth)));
            }
            Expr::Unary(unary) if matches!(unary.op, UnaryOp::Bang | UnaryOp::Void | UnaryOp::TypeOf) => {
                return self.simplify_unused_expr_bounded(unary.arg.take(), depth);
            }
            Expr::Update(update) => {
                update.prefix = false;
                return Some(expr);
            }
            Expr::Bin(binary) if binary.op.may_short_circuit() => {
                return match self.simplify_unused_expr_bounded(binary.right.take(), depth) {
                    Some(right) => Some(self.build_guarded_expr(binary.op, binary.left.take(), right)),
                    None => self.simplify_unused_expr_bounded(binary.left.take(), depth),
                };
            }
            Expr::Bin(binary) if is_pure_operation(binary) => vec![binary.left.take(), binary.right.take()],
            Expr::Cond(conditional) => {
                return match (
                    self.simplify_unused_expr_bounded(conditional.cons.take(), depth),
                    self.simplify_unused_expr_bounded(conditional.alt.take(), depth),
                ) {
                    (Some(cons), Some(alt)) => {
                        (conditional.cons, conditional.alt) = (cons, alt);
                        Some(expr)
                    }
                    (Some(cons), None) => Some(self.build_guarded_expr(LogicalAnd, conditional.test.take(), cons)),
                    (None, Some(alt)) => Some(self.build_guarded_expr(LogicalOr, conditional.test.take(), alt)),
                    (None, None) => self.simplify_unused_expr_bounded(conditional.test.take(), depth),
                };
            }
            Expr::Array(array) if array.elems.iter().flatten().all(|element| element.spread.is_none()) => {
                array.elems.drain(..).flatten().map(|element| element.expr).collect()
            }
            Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. })
            | Expr::New(NewExpr { callee, args: Some(args), .. })
                if is_marked_pure && has_no_spread(args) =>
            {
                self.discard_references(&**callee);
                args.drain(..).map(|argument| argument.expr).collect()
            }
            _ => return Some(expr),
        };
        join_all_with_comma(
            operands.into_iter().filter_map(|operand| self.simplify_unused_expr_bounded(operand, depth)),
        )
    }

    /// Returns the shortest equivalent of `test op action`, for a position where the value is unused.
    pub(super) fn build_guarded_expr(
        &mut self,
        mut op: BinaryOp,
        mut test: Box<Expr>,
        mut action: Box<Expr>,
    ) -> Box<Expr> {
        let leading = take_leading_exprs(&mut test);
        if let Some(dual_op) = get_dual_operator(op) {
            self.simplify_condition(&mut test);
            if let Some((subject, is_true_if_nullish)) = as_nullish_test(&mut test) {
                let runs_if_nullish = is_true_if_nullish == (op == LogicalAnd);
                if runs_if_nullish && self.supports(Feature::NullishCoalescing) && !action.is_bin() {
                    (op, test) = (NullishCoalescing, subject.take());
                } else if !runs_if_nullish && self.try_make_optional_chain(subject, &mut action) {
                    return prepend_expr(leading, action);
                }
            } else {
                let get_parens_cost = |test_op: Option<BinaryOp>, op| {
                    2 * (i32::from(test_op == Some(LogicalOr) && op == LogicalAnd)
                        + i32::from(needs_parens_as_operand(&action, op)))
                };
                let test_op = test.as_bin().map(|test| test.op);
                let cost = get_negation_cost(&test);
                if cost < PARENTHESIZED_NOT_COST
                    && cost + get_parens_cost(test_op.and_then(get_dual_operator), dual_op)
                        < get_parens_cost(test_op, op)
                {
                    (op, test) = (dual_op, negate_condition(test));
                }
            }
        }
        prepend_expr(leading, self.rewrite_boxed(join_logical(op, test, action)))
    }
}
