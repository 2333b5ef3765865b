//! React Fast Refresh: instruments a newly parsed tree with calls of the dev server's client (lib/dev/client).
//!
//! Invariant: each inserted call returns its first argument, and does nothing else where there is no client, as in a
//! worker. No function body changes, and no name is declared.

mod registrations;
mod signatures;

use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use crate::js::parse::comments::Comments;
use crate::js::{CompileInput, Syntax, ast};

const CLIENT_GLOBAL: &str = "__rbundle_refresh__";

/// Adds hook signatures and component registrations to a module of the project, in hot mode.
pub(crate) fn instrument_module(module: &mut Module, comments: &Comments, input: CompileInput) {
    let is_source = matches!(input.syntax, Syntax::Js | Syntax::Jsx | Syntax::Ts | Syntax::Tsx);
    if !input.options.hot || !is_source || input.source.is_in_node_modules() {
        return;
    }
    let text = &input.source.text;
    let forces_reset = comments.all.iter().any(|comment| text[comment.to_range()].contains("@refresh reset"));
    let uses_react = signatures::add_signatures(module, text, forces_reset);
    registrations::add_registrations(module, uses_react);
}

fn create_arrow(params: Vec<Pat>, result: Expr) -> Expr {
    ArrowExpr { params, body: Box::new(ArrowFunctionBody::Expr(Box::new(result))), ..ArrowExpr::dummy() }.into()
}

/// `(globalThis.__rbundle_refresh__ ? globalThis.__rbundle_refresh__.method : value => value)(...args)`
fn create_client_call(method: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
    let get_client = || ast::member_expr(ast::global_expr("globalThis"), CLIENT_GLOBAL);
    let value = ast::identifier("value", DUMMY_SP);
    let identity = create_arrow(vec![value.clone().into()], value.into());
    let callee = ast::conditional_expr(get_client(), ast::member_expr(get_client(), method), identity, DUMMY_SP);
    ast::call_expr(callee, args, DUMMY_SP)
}

/// Returns the arguments of `expr` if it came from [`create_client_call`].
fn get_client_call_arguments(expr: &Expr) -> Option<&[ExprOrSpread]> {
    let call = expr.as_call()?;
    ast::is_generated_span(call.span).then_some(&call.args)
}

/// Returns the first argument of `expr`, if `expr` can be a call of a higher-order component.
fn get_wrapped_component(expr: &mut Expr) -> Option<&mut Expr> {
    let call = expr.unwrap_parens_mut().as_mut_call().filter(|call| call.callee.is_expr())?;
    call.args.first_mut().filter(|argument| argument.spread.is_none()).map(|argument| argument.expr.unwrap_parens_mut())
}
