//! Minifies loops.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Minifier;
use super::conditions::negate_condition;
use super::declarations::for_each_binding;
use super::statements::{ImplicitJump, into_single_stmt, into_stmt_list};
use crate::js::ast::join_logical;
use crate::js::semantic::fold::Value;

impl Minifier<'_> {
    #[inline(never)]
    pub(super) fn visit_loop(&mut self, stmt: &mut Stmt) {
        // `for (; a; )` is as short as `while (a)`, and the preceding statement can move into its head.
        if let Stmt::While(WhileStmt { span, test, body }) = stmt {
            *stmt = Stmt::For(ForStmt {
                span: *span,
                init: None,
                test: Some(test.take()),
                update: None,
                body: body.take(),
            });
        }
        match stmt {
            Stmt::For(for_stmt) => self.visit_for_stmt(for_stmt),
            Stmt::DoWhile(do_while) => {
                self.minify_body(&mut do_while.body, ImplicitJump::Continue);
                self.visit_mut_expr(&mut do_while.test);
                self.simplify_condition(&mut do_while.test);
            }
            Stmt::ForIn(ForInStmt { left, right, body, .. }) | Stmt::ForOf(ForOfStmt { left, right, body, .. }) => {
                // The bindings of the head are in their temporal dead zone until `right` has been evaluated.
                if let ForHead::VarDecl(declaration) = left
                    && declaration.kind != VarDeclKind::Var
                {
                    let span = right.span().shrink_to_hi();
                    for_each_binding(&declaration.decls[0].name, &mut |id| self.scopes[id].span = span);
                }
                self.visit_mut_expr(right);
                match left {
                    ForHead::VarDecl(declaration) => self.visit_var_decl(declaration, None),
                    _ => left.visit_mut_children_with(self),
                }
                self.minify_body(body, ImplicitJump::Continue);
            }
            _ => {}
        }
    }

    fn visit_for_stmt(&mut self, for_stmt: &mut ForStmt) {
        match &mut for_stmt.init {
            Some(VarDeclOrExpr::VarDecl(declaration)) => self.visit_var_decl(declaration, None),
            Some(VarDeclOrExpr::Expr(init)) => {
                self.visit_mut_expr(init);
                for_stmt.init = self.simplify_unused_expr(init.take()).map(VarDeclOrExpr::Expr);
            }
            None => {}
        }
        if let Some(test) = &mut for_stmt.test {
            self.visit_mut_expr(test);
            self.simplify_condition(test);
        }
        for_stmt.test.take_if(|test| Value::from_expr(test).is_some_and(|value| value.is_truthy()));
        for_stmt.update.visit_mut_with(self);
        for_stmt.update = for_stmt.update.take().and_then(|update| self.simplify_unused_expr(update));
        self.minify_body(&mut for_stmt.body, ImplicitJump::Continue);
        self.merge_break_into_test(for_stmt);
    }

    /// Rewrites `for (; a; ) { if (b) break; … }` to `for (; a && !b; ) { … }`, unless `b` refers to a binding of the
    /// body.
    #[inline(never)]
    fn merge_break_into_test(&mut self, for_stmt: &mut ForStmt) {
        let stmts = for_stmt.body.as_block().map_or(std::slice::from_ref(&*for_stmt.body), |block| &block.stmts);
        let Some(Stmt::If(first)) = stmts.first() else { return };
        if first.alt.is_some() || !ImplicitJump::Break.matches(&first.cons) || !self.can_move_into_block(stmts, false) {
            return;
        }
        let span = for_stmt.body.span();
        let mut stmts = into_stmt_list(*for_stmt.body.take());
        let Stmt::If(first) = stmts.remove(0) else { return };
        let loop_condition = negate_condition(first.test);
        for_stmt.test = Some(match for_stmt.test.take() {
            Some(test) => join_logical(BinaryOp::LogicalAnd, test, loop_condition),
            None => loop_condition,
        });
        *for_stmt.body = into_single_stmt(span, stmts);
    }
}
