//! Lowers spread in array literals and argument lists.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;

fn is_spread(element: &ExprOrSpread) -> bool {
    element.spread.is_some()
}

pub(super) fn lower_spread(expr: &mut Expr, cx: &mut Context) {
    match expr {
        Expr::Array(array) if array.elems.iter().flatten().any(is_spread) => {
            *expr = concat_elements(array.elems.take(), array.span);
        }
        Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) if args.iter().any(is_spread) => {
            // `eval.apply` would be an indirect `eval`.
            if is_global(callee, "eval") {
                *args = vec![argument(keyed_member_expr(arguments_to_array(args.take()), integer_literal(0)))];
                return;
            }
            let receiver = cx.cache_receiver(callee).unwrap_or_else(undefined_expr);
            **callee = member_expr(Expr::take(callee), "apply");
            *args = vec![argument(receiver), argument(arguments_to_array(args.take()))];
        }
        Expr::New(new) if new.args.iter().flatten().any(is_spread) => {
            let args = [*new.callee.take(), arguments_to_array(new.args.take().unwrap_or_default())];
            *expr = call_node(helper_expr("__construct", new.span), args, new.span).with_pure(new.is_pure()).into();
        }
        _ => {}
    }
}

fn arguments_to_array(mut args: Vec<ExprOrSpread>) -> Expr {
    match args.as_mut_slice() {
        [argument] if is_global(&argument.expr, "arguments") => *argument.expr.take(),
        _ => concat_elements(args.into_iter().map(Some).collect(), DUMMY_SP),
    }
}

/// Converts `[a, ...b]` to `[a].concat(__toArray(b))`.
fn concat_elements(elements: Vec<Option<ExprOrSpread>>, span: Span) -> Expr {
    let mut parts: Vec<Expr> = Vec::new();
    for element in elements {
        match (element, parts.last_mut()) {
            (Some(element), _) if is_spread(&element) => {
                let span = element.span();
                parts.push(helper_call("__toArray", [*element.expr], span));
            }
            (element, Some(Expr::Array(array))) => array.elems.push(element),
            (element, _) => parts.push(ArrayLit { span: DUMMY_SP, elems: vec![element] }.into()),
        }
    }
    let first = parts.remove(0);
    if parts.is_empty() { first } else { call_expr(member_expr(first, "concat"), parts, span) }
}
