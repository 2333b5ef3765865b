//! Joins and splits comma expressions and chains of logical operators, reusing their allocations.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::{BinExpr, BinaryOp, Expr, SeqExpr};

use super::matchers::is_binary;

/// A longer sequence is nested instead of copied, so that joining from the right takes linear time.
const MAX_COPIED_EXPRS: usize = 1024;
/// Bounds the descent into a chain of logical operators, for the same reason.
const MAX_REASSOCIATION_DEPTH: usize = 16;

/// Returns `left op right` for `&&`, `||` or `??`, associated so that it needs the fewest parentheses.
pub(crate) fn join_logical(op: BinaryOp, mut left: Box<Expr>, mut right: Box<Expr>) -> Box<Expr> {
    if left.is_seq() {
        let last = get_last_expr_mut(&mut left);
        *last = *join_logical(op, Box::new(last.take()), right);
        return left;
    }
    let span = left.span();
    let mut leftmost = &mut *right;
    for _ in 0..MAX_REASSOCIATION_DEPTH {
        if !is_binary(leftmost, op) {
            break;
        }
        leftmost = &mut leftmost.as_mut_bin().expect("`leftmost` is a binary expression").left;
    }
    *leftmost = Expr::Bin(BinExpr { span, op, left, right: Box::new(leftmost.take()) });
    right
}

/// Returns `first, second`, flattening operands that are sequences.
pub(crate) fn join_with_comma(first: Box<Expr>, mut second: Box<Expr>) -> Box<Expr> {
    let mut joined = first;
    if !joined.is_seq() {
        joined = Box::new(Expr::Seq(SeqExpr { span: joined.span(), exprs: vec![joined] }));
    }
    if let Expr::Seq(joined) = &mut *joined {
        match &mut *second {
            Expr::Seq(second) if second.exprs.len() <= MAX_COPIED_EXPRS => joined.exprs.append(&mut second.exprs),
            _ => joined.exprs.push(second),
        }
    }
    joined
}

/// Returns `first, second`, or `second` if `first` is `None`.
pub(crate) fn prepend_expr(first: Option<Box<Expr>>, second: Box<Expr>) -> Box<Expr> {
    match first {
        Some(first) => join_with_comma(first, second),
        None => second,
    }
}

pub(crate) fn join_all_with_comma(exprs: impl IntoIterator<Item = Box<Expr>>) -> Option<Box<Expr>> {
    exprs.into_iter().reduce(join_with_comma)
}

/// Returns the last operand of a sequence, or `expr` if it is not a sequence.
pub(crate) fn get_last_expr(expr: &Expr) -> &Expr {
    expr.as_seq().and_then(|sequence| sequence.exprs.last()).map_or(expr, |last| last)
}

pub(crate) fn get_last_expr_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Seq(sequence) => sequence.exprs.last_mut().expect("a sequence is not empty"),
        other => other,
    }
}

/// Replaces the sequence `expr` with its last operand, and returns the preceding operands.
pub(crate) fn take_leading_exprs(expr: &mut Box<Expr>) -> Option<Box<Expr>> {
    let sequence = expr.as_mut_seq()?;
    let last = sequence.exprs.pop()?;
    let single_operand = if sequence.exprs.len() == 1 { sequence.exprs.pop() } else { None };
    let leading = std::mem::replace(expr, last);
    single_operand.or(Some(leading))
}
