//! Lowers optional chains: `a?.b.c` becomes `a == null ? void 0 : a.b.c`.

use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;

/// Lowers `expr` if it is an optional chain, or a call or `delete` of one. The caller visits the subexpressions.
#[inline(never)]
pub(in crate::js::lower) fn lower_chain(expr: &mut Expr, cx: &mut Context) {
    match expr {
        Expr::OptChain(OptChainExpr { span, .. }) => {
            let span = *span;
            let (short_circuit_test, value) = flatten_chain(expr.take(), cx);
            *expr = conditional_expr(short_circuit_test, undefined_expr(), value, span);
        }
        Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, span }) if arg.is_opt_chain() => {
            let (short_circuit_test, value) = flatten_chain(Expr::take(arg), cx);
            *expr =
                conditional_expr(short_circuit_test, boolean_literal(true), unary_expr(UnaryOp::Delete, value), *span);
        }
        _ => {
            let Some(callee) = get_callee_mut(expr).filter(|callee| callee.is_opt_chain()) else { return };
            let (short_circuit_test, mut value) = flatten_chain(callee.take(), cx);
            let receiver = cx.cache_receiver(&mut value);
            *callee = conditional_expr(short_circuit_test, undefined_expr(), value, DUMMY_SP);
            if let Some(receiver) = receiver {
                pass_receiver(expr, receiver);
            }
        }
    }
}

/// Returns the condition under which the chain `value` short-circuits, and its value otherwise.
fn flatten_chain(mut value: Expr, cx: &mut Context) -> (Expr, Expr) {
    let mut links = Vec::new();
    while let Expr::OptChain(mut link) = value {
        let (OptChainBase::Member(MemberExpr { obj: head, .. }) | OptChainBase::Call(OptCall { callee: head, .. })) =
            &mut *link.base;
        value = Expr::take(head);
        links.push(link);
    }
    let mut short_circuit_test = None;
    for link in links.into_iter().rev() {
        let mut receiver = None;
        if link.optional {
            if link.base.is_call() {
                receiver = cx.cache_receiver(&mut value);
            }
            // `eval?.()` is not a direct `eval`.
            let cached_value = if value.is_ident_ref_to("eval") {
                cx.cache_value(&mut value)
            } else {
                cx.cache_for_immediate_use(&mut value)
            };
            let is_nullish =
                binary_expr(BinaryOp::EqEq, std::mem::replace(&mut value, cached_value), null_literal(), DUMMY_SP);
            short_circuit_test = Some(match short_circuit_test {
                Some(previous_test) => binary_expr(BinaryOp::LogicalOr, previous_test, is_nullish, DUMMY_SP),
                None => is_nullish,
            });
        }
        value = match *link.base {
            OptChainBase::Member(member) => MemberExpr { obj: Box::new(value), ..member }.into(),
            OptChainBase::Call(call) => CallExpr::from(OptCall { callee: Box::new(value), ..call }).into(),
        };
        if let Some(receiver) = receiver {
            pass_receiver(&mut value, receiver);
        }
    }
    (short_circuit_test.unwrap_or_else(|| boolean_literal(false)), value)
}
