//! Lowers `for…of` and `for await` to a `for` loop that steps an iterator helper, inside a `try` that closes the
//! iterator.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use crate::js::ast::*;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    module.visit_mut_with(&mut ForOfLowering { cx });
}

/// Wraps `stmt` in a `try` that closes `iterators` (innermost first) on an exception. If `may_exit_early`, they are
/// also closed on a jump out of `stmt` or on the generator's `return`.
pub(super) fn wrap_with_iterator_close(
    stmt: Stmt,
    iterators: &[Ident],
    may_exit_early: bool,
    cx: &mut Context,
) -> Stmt {
    let error = cx.create_short_variable();
    let args = std::iter::once(&error).chain(iterators).map(identifier_expr);
    let abandon = helper_call("__abandon", args, DUMMY_SP);
    let rethrow = ThrowStmt { span: DUMMY_SP, arg: Box::new(abandon) }.into();
    let close = |iterator| expr_stmt(helper_call("__close", [identifier_expr(iterator)], DUMMY_SP));
    let finalizer = if may_exit_early { iterators.iter().map(close).collect() } else { Vec::new() };
    try_stmt(vec![stmt], Some((error, rethrow)), finalizer)
}

struct ForOfLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
}

fn apply_labels(stmt: Stmt, labels: Vec<LabeledStmt>) -> Stmt {
    labels.into_iter().rfold(stmt, |body, label| LabeledStmt { body: Box::new(body), ..label }.into())
}

impl ForOfLowering<'_, '_> {
    fn lower_for_of(&mut self, mut for_of: ForOfStmt, labels: Vec<LabeledStmt>) -> Stmt {
        let iterator = self.cx.create_short_variable();
        let iterable_span = for_of.right.span();
        let create_iterator =
            helper_call(if for_of.is_await { "__forAwait" } else { "__iterate" }, [*for_of.right], iterable_span);
        ensure_block(&mut for_of.body)
            .insert(0, bind_loop_head(for_of.left, member_expr(identifier_expr(&iterator), "value")));
        let create_loop = |declarator: VarDeclarator, test: Expr| {
            let init =
                Some(VarDeclOrExpr::VarDecl(Box::new(VarDecl { decls: vec![declarator], ..Default::default() })));
            let loop_stmt =
                ForStmt { span: for_of.span, init, test: Some(Box::new(test)), update: None, body: for_of.body };
            apply_labels(loop_stmt.into(), labels)
        };
        if !for_of.is_await {
            let init = var_declarator(iterator.clone(), Some(create_iterator));
            let loop_stmt = create_loop(init, method_call(&iterator, "step", []));
            return wrap_with_iterator_close(loop_stmt, &[iterator], true, self.cx);
        }

        let (result, error) = (self.cx.create_short_variable(), self.cx.create_short_variable());
        let next = assign_variable(&result, await_expr(method_call(&iterator, "next", [])));
        let test = sequence_expr(vec![next, method_call(&iterator, "step", [identifier_expr(&result)])]);
        let loop_stmt = create_loop(var_declarator(result, None), test);
        let close_result =
            helper_call("__iteratorResult", [await_expr(member_expr(identifier_expr(&iterator), "value"))], DUMMY_SP);
        let close =
            expr_stmt(binary_expr(BinaryOp::LogicalAnd, method_call(&iterator, "close", []), close_result, DUMMY_SP));
        let finalizer = try_stmt(vec![close], None, vec![expr_stmt(method_call(&iterator, "rethrow", []))]);
        let handler = expr_stmt(method_call(&iterator, "fail", [identifier_expr(&error)]));
        let try_catch = try_stmt(vec![loop_stmt], Some((error, handler)), vec![finalizer]);
        block_node(vec![declare_variable(VarDeclKind::Var, &iterator, create_iterator), try_catch]).into()
    }
}

impl VisitMut for ForOfLowering<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        // `continue label` requires the labels to stay on the loop, not on the `try` around it.
        let mut labels = Vec::new();
        while let Stmt::Labeled(labeled) = stmt {
            let body = *labeled.body.take();
            labels.extend(std::mem::replace(stmt, body).labeled());
        }
        stmt.visit_mut_children_with(self);
        match stmt {
            Stmt::ForOf(for_of)
                if self.cx.should_lower(if for_of.is_await { Feature::ForAwait } else { Feature::ForOf }) =>
            {
                *stmt = self.lower_for_of(for_of.take(), labels);
            }
            _ if !labels.is_empty() => *stmt = apply_labels(stmt.take(), labels),
            _ => {}
        }
    }
}
