//! Simplifies and negates conditions: expressions of which only the truthiness is used.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::{BinaryOp, Expr, UnaryOp};

use super::operators::is_same_variable;
use super::{MAX_ANALYSIS_DEPTH, Minifier};
use crate::js::ast::{as_string_literal, boxed_unary_expr, get_last_expr, get_last_expr_mut, is_unary, join_logical};
use crate::js::semantic::fold::{Types, Value, get_truthiness};

/// The number of bytes that `!(` and `)` add.
/// The number of nested `&&` and `||` operators through which a negation is distributed.
const MAX_NEGATION_DEPTH: u32 = 6;
pub(super) const PARENTHESIZED_NOT_COST: i32 = 3;

/// Returns the equality operator with the opposite result. Relational operators have none, because of `NaN`.
pub(super) fn negate_equality_operator(op: BinaryOp) -> Option<BinaryOp> {
    match op {
        BinaryOp::EqEq => Some(BinaryOp::NotEq),
        BinaryOp::NotEq => Some(BinaryOp::EqEq),
        BinaryOp::EqEqEq => Some(BinaryOp::NotEqEq),
        BinaryOp::NotEqEq => Some(BinaryOp::EqEqEq),
        _ => None,
    }
}

/// Returns `&&` for `||`, and `||` for `&&`.
pub(super) fn get_dual_operator(op: BinaryOp) -> Option<BinaryOp> {
    match op {
        BinaryOp::LogicalAnd => Some(BinaryOp::LogicalOr),
        BinaryOp::LogicalOr => Some(BinaryOp::LogicalAnd),
        _ => None,
    }
}

/// Returns the operator that negates the comparison `expr`. `typeof a` is never `"u"`, so there `<` and `>` are
/// opposites.
fn get_negated_operator(expr: &Expr) -> Option<BinaryOp> {
    let binary = expr.as_bin()?;
    let is_type_test = || is_unary(&binary.left, UnaryOp::TypeOf) && as_string_literal(&binary.right) == Some("u");
    match binary.op {
        BinaryOp::Lt if is_type_test() => Some(BinaryOp::Gt),
        BinaryOp::Gt if is_type_test() => Some(BinaryOp::Lt),
        op => negate_equality_operator(op),
    }
}

/// Returns the truthiness of `expr` if it is known, regardless of side effects.
pub(super) fn get_result_truthiness(expr: &Expr) -> Option<bool> {
    match get_last_expr(expr) {
        Expr::Array(_) | Expr::Object(_) | Expr::Class(_) | Expr::New(_) => Some(true),
        Expr::Unary(unary) if unary.op == UnaryOp::Void => Some(false),
        Expr::Unary(unary) if unary.op == UnaryOp::TypeOf => Some(true),
        Expr::Bin(binary) if get_dual_operator(binary.op).is_some() => {
            get_truthiness(get_last_expr(&binary.right)).filter(|&right| right == (binary.op == BinaryOp::LogicalOr))
        }
        other => get_truthiness(other),
    }
}

/// Estimates how many bytes [`negate_condition`] adds to `expr`.
pub(super) fn get_negation_cost(expr: &Expr) -> i32 {
    get_negation_cost_bounded(expr, MAX_NEGATION_DEPTH, false)
}

fn get_negation_cost_bounded(expr: &Expr, depth: u32, is_operand: bool) -> i32 {
    match get_last_expr(expr) {
        Expr::Unary(unary) if unary.op == UnaryOp::Bang => {
            if unary.arg.is_bin() {
                -PARENTHESIZED_NOT_COST
            } else {
                -1
            }
        }
        expr if get_negated_operator(expr).is_some() => 0,
        Expr::Bin(binary) if get_dual_operator(binary.op).is_some() && depth > 0 => {
            // After De Morgan's laws, an `&&` inside an `||` needs parentheses, and an `||` inside an `&&` no longer
            // does.
            let regrouping_cost = if binary.op == BinaryOp::LogicalOr { 2 } else { -2 };
            let get_operand_cost = |operand: &Expr| {
                let is_dual = operand.as_bin().is_some_and(|operand| Some(operand.op) == get_dual_operator(binary.op));
                get_negation_cost_bounded(operand, depth - 1, true) + if is_dual { regrouping_cost } else { 0 }
            };
            (get_operand_cost(&binary.left) + get_operand_cost(&binary.right)).min(PARENTHESIZED_NOT_COST)
        }
        Expr::Bin(_) => PARENTHESIZED_NOT_COST,
        Expr::Assign(_) | Expr::Cond(_) | Expr::Yield(_) if !is_operand => PARENTHESIZED_NOT_COST,
        _ => 1,
    }
}

/// Returns an expression with the opposite truthiness of `expr`, which is not necessarily a boolean.
pub(super) fn negate_condition(mut expr: Box<Expr>) -> Box<Expr> {
    negate_condition_bounded(&mut expr, MAX_NEGATION_DEPTH);
    expr
}

fn negate_condition_bounded(expr: &mut Expr, depth: u32) {
    let expr = get_last_expr_mut(expr);
    let (negated_op, is_distributed) =
        (get_negated_operator(expr), get_negation_cost_bounded(expr, depth, false) < PARENTHESIZED_NOT_COST);
    if let Some(value) = Value::from_expr(expr) {
        *expr = Value::Bool(!value.is_truthy()).into_expr(expr.span());
        return;
    }
    match expr {
        Expr::Unary(unary) if unary.op == UnaryOp::Bang => *expr = *unary.arg.take(),
        Expr::Bin(binary) if is_distributed => match (negated_op, get_dual_operator(binary.op)) {
            (None, Some(dual)) => {
                binary.op = dual;
                negate_condition_bounded(&mut binary.left, depth - 1);
                negate_condition_bounded(&mut binary.right, depth - 1);
            }
            _ => binary.op = negated_op.unwrap_or(binary.op),
        },
        _ => *expr = *boxed_unary_expr(UnaryOp::Bang, Box::new(expr.take())),
    }
}

/// Returns the shortest equivalent of `!expr`.
pub(super) fn negate_to_boolean(expr: Box<Expr>) -> Box<Expr> {
    if is_negation_boolean(&expr) { negate_condition(expr) } else { boxed_unary_expr(UnaryOp::Bang, expr) }
}

/// Whether [`negate_condition`] returns a boolean for `expr`: it removes no `!` from an operand of another type.
pub(super) fn is_negation_boolean(expr: &Expr) -> bool {
    is_negation_boolean_bounded(expr, MAX_NEGATION_DEPTH)
}

fn is_negation_boolean_bounded(expr: &Expr, depth: u32) -> bool {
    match get_last_expr(expr) {
        Expr::Unary(unary) if unary.op == UnaryOp::Bang => Types::infer(&unary.arg) == Types::BOOLEAN,
        Expr::Bin(binary) if get_dual_operator(binary.op).is_some() && depth > 0 => {
            is_negation_boolean_bounded(&binary.left, depth - 1)
                && is_negation_boolean_bounded(&binary.right, depth - 1)
        }
        _ => true,
    }
}

/// Returns the shortest equivalent of `!!expr`.
pub(super) fn coerce_to_boolean(expr: Box<Expr>) -> Box<Expr> {
    if Types::infer(&expr) == Types::BOOLEAN {
        expr
    } else {
        boxed_unary_expr(UnaryOp::Bang, boxed_unary_expr(UnaryOp::Bang, expr))
    }
}

impl Minifier<'_> {
    pub(super) fn simplify_condition(&mut self, expr: &mut Expr) {
        self.simplify_condition_bounded(expr, MAX_ANALYSIS_DEPTH);
    }

    fn simplify_condition_bounded(&mut self, expr: &mut Expr, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let expr = get_last_expr_mut(expr);
        let simplified = match expr {
            Expr::Unary(not) if not.op == UnaryOp::Bang && get_negation_cost(&not.arg) < 1 => {
                negate_condition(not.arg.take())
            }
            Expr::Bin(binary) if get_dual_operator(binary.op).is_some() => {
                self.simplify_condition_bounded(&mut binary.left, depth);
                self.simplify_condition_bounded(&mut binary.right, depth);
                // In `typeof a == "object" && a !== null`, the second test can be `a`, because every object is truthy.
                if binary.op == BinaryOp::LogicalAnd
                    && let Some(object) = take_null_tested_object(&binary.left, &mut binary.right)
                {
                    binary.right = object;
                }
                // `a && true` and `a || false` become `a`.
                if Value::from_expr(&binary.right).map(|right| right.is_truthy())
                    != Some(binary.op == BinaryOp::LogicalAnd)
                {
                    return;
                }
                binary.left.take()
            }
            // `(a & b) !== 0` becomes `a & b`, because an integer is falsy only if it is 0.
            Expr::Bin(binary) if negate_equality_operator(binary.op).is_some() && is_int32(&binary.left) => {
                if Value::from_expr(&binary.right) != Some(Value::Number(0.0)) {
                    return;
                }
                let is_zero_test = matches!(binary.op, BinaryOp::EqEq | BinaryOp::EqEqEq);
                if is_zero_test { boxed_unary_expr(UnaryOp::Bang, binary.left.take()) } else { binary.left.take() }
            }
            Expr::Cond(conditional) => {
                self.simplify_condition_bounded(&mut conditional.cons, depth);
                self.simplify_condition_bounded(&mut conditional.alt, depth);
                let get_literal_truthiness = |branch: &Expr| Value::from_expr(branch).map(|value| value.is_truthy());
                match (get_literal_truthiness(&conditional.cons), get_literal_truthiness(&conditional.alt)) {
                    (Some(true), _) => {
                        join_logical(BinaryOp::LogicalOr, conditional.test.take(), conditional.alt.take())
                    }
                    (Some(false), _) => join_logical(
                        BinaryOp::LogicalAnd,
                        negate_condition(conditional.test.take()),
                        conditional.alt.take(),
                    ),
                    (_, Some(true)) => join_logical(
                        BinaryOp::LogicalOr,
                        negate_condition(conditional.test.take()),
                        conditional.cons.take(),
                    ),
                    (_, Some(false)) => {
                        join_logical(BinaryOp::LogicalAnd, conditional.test.take(), conditional.cons.take())
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        *expr = *simplified;
    }
}

/// Takes `a` out of `null_test` if that is `a !== null` and `type_test` is `typeof a == "object"`.
fn take_null_tested_object(type_test: &Expr, null_test: &mut Expr) -> Option<Box<Expr>> {
    let type_test = type_test
        .as_bin()
        .filter(|test| test.op == BinaryOp::EqEq && as_string_literal(&test.right) == Some("object"))?;
    let variable = type_test.left.as_unary().filter(|unary| unary.op == UnaryOp::TypeOf)?.arg.as_ident()?;
    let null_test = null_test.as_mut_bin().filter(|test| matches!(test.op, BinaryOp::NotEq | BinaryOp::NotEqEq))?;
    (null_test.right.is_null() && is_same_variable(&null_test.left, variable)).then(|| null_test.left.take())
}

fn is_int32(expr: &Expr) -> bool {
    use BinaryOp::{BitAnd, BitOr, BitXor, LShift, RShift, ZeroFillRShift};
    expr.as_bin().is_some_and(|binary| matches!(binary.op, BitAnd | BitOr | BitXor | LShift | RShift | ZeroFillRShift))
        && Types::infer(expr) == Types::NUMBER
}
