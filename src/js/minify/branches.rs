//! Minifies `if` and `switch` statements.

use std::mem::swap;

use swc_core::common::util::take::Take;
use swc_core::common::{EqIgnoreSpan, Span};
use swc_core::ecma::ast::BinaryOp::{LogicalAnd, LogicalOr};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Minifier;
use super::conditions::{get_negation_cost, get_result_truthiness, negate_condition};
use super::statements::{ImplicitJump, ListKind, always_jumps, into_single_stmt, into_stmt_list};
use crate::js::ast::{boxed_conditional_expr, empty_stmt, expr_stmt, join_logical};
use crate::js::semantic::fold::Value;

/// A function declaration that is the branch of an `if` behaves as if it were in a block.
fn into_standalone_stmt(branch: Stmt) -> Stmt {
    if branch.is_decl() { into_single_stmt(Span::default(), vec![branch]) } else { branch }
}

impl Minifier<'_> {
    /// A branch that moves out of `if_stmt` is pushed to `pending`, to be visited next.
    #[inline(never)]
    pub(super) fn visit_if_stmt(
        &mut self,
        mut if_stmt: IfStmt,
        pending: &mut Vec<Stmt>,
        out: &mut Vec<Stmt>,
        implicit_jump: ImplicitJump,
    ) {
        self.visit_mut_expr(&mut if_stmt.test);
        self.simplify_condition(&mut if_stmt.test);
        if let Some(is_truthy) = get_result_truthiness(&if_stmt.test) {
            out.extend(self.simplify_unused_expr(if_stmt.test).map(expr_stmt));
            let (live, dead) =
                if is_truthy { (Some(if_stmt.cons), if_stmt.alt) } else { (if_stmt.alt, Some(if_stmt.cons)) };
            if let Some(declarations) = dead.and_then(|dead| self.remove_dead_code(into_standalone_stmt(*dead))) {
                out.push(guard_dead_code(if_stmt.span, declarations));
            }
            return pending.extend(live.map(|live| into_standalone_stmt(*live)));
        }
        // `else` is unnecessary after a consequent that always jumps.
        if always_jumps(&if_stmt.cons) {
            pending.extend(if_stmt.alt.take().map(|alt| into_standalone_stmt(*alt)));
        }
        let implicit_jump = if pending.is_empty() { implicit_jump } else { ImplicitJump::None };
        self.minify_body(&mut if_stmt.cons, implicit_jump);
        if let Some(alt) = &mut if_stmt.alt {
            self.minify_body(alt, implicit_jump);
        }
        out.push(self.rewrite_if(if_stmt));
    }

    /// Returns the shortest form of `if_stmt`, whose children are already minified.
    #[inline(never)]
    pub(super) fn rewrite_if(&mut self, mut if_stmt: IfStmt) -> Stmt {
        if_stmt.alt.take_if(|alt| alt.is_empty());
        if let Some(alt) = &mut if_stmt.alt
            && (if_stmt.cons.is_empty() || (get_negation_cost(&if_stmt.test) < 0 && !alt.is_if_stmt()))
        {
            if_stmt.test = negate_condition(if_stmt.test);
            swap(&mut if_stmt.cons, alt);
            if_stmt.alt.take_if(|alt| alt.is_empty());
        }
        let span = if_stmt.span;
        let expr = match (&mut *if_stmt.cons, if_stmt.alt.as_deref_mut()) {
            (Stmt::Empty(_), None) => self.simplify_unused_expr(if_stmt.test),
            (Stmt::Expr(cons), None) => Some(self.build_guarded_expr(LogicalAnd, if_stmt.test, cons.expr.take())),
            (Stmt::Expr(cons), Some(Stmt::Expr(alt))) => {
                let expr =
                    self.rewrite_boxed(boxed_conditional_expr(span, if_stmt.test, cons.expr.take(), alt.expr.take()));
                if expr.is_cond() { Some(expr) } else { self.simplify_unused_expr(expr) }
            }
            (Stmt::If(inner), None) if inner.alt.is_none() => {
                inner.test = self.rewrite_boxed(join_logical(LogicalAnd, if_stmt.test, inner.test.take()));
                inner.span = span;
                return *if_stmt.cons;
            }
            // Rewrites `if (a) x; else if (b) x;` to `if (a || b) x;`.
            (cons, Some(Stmt::If(next))) if (*cons).eq_ignore_span(&next.cons) && !cons.is_decl() => {
                self.discard_references(&*cons);
                next.test = self.rewrite_boxed(join_logical(LogicalOr, if_stmt.test, next.test.take()));
                return Stmt::If(IfStmt { span, ..std::mem::take(next) });
            }
            (cons, Some(alt)) if self.can_merge_jumps(cons, alt) => {
                return self.merge_jumps(span, if_stmt.test, cons, alt);
            }
            _ => return Stmt::If(if_stmt),
        };
        expr.map_or_else(empty_stmt, |expr| Stmt::Expr(ExprStmt { span, expr }))
    }

    pub(super) fn can_merge_jumps(&self, first: &Stmt, second: &Stmt) -> bool {
        match (first, second) {
            (Stmt::Return(first), Stmt::Return(second)) => {
                (first.arg.is_some() && second.arg.is_some())
                    || (first.arg.is_some() != second.arg.is_some() && !self.context.is_in_async_generator)
            }
            _ => first.is_throw() && second.is_throw(),
        }
    }

    /// Merges two `return` or two `throw` statements into one, whose argument is a conditional on `test`.
    pub(super) fn merge_jumps(&mut self, span: Span, test: Box<Expr>, first: &mut Stmt, second: &mut Stmt) -> Stmt {
        let take_argument = |jump: &mut Stmt| match jump {
            Stmt::Throw(ThrowStmt { arg, .. }) | Stmt::Return(ReturnStmt { arg: Some(arg), .. }) => arg.take(),
            _ => Value::Undefined.into_boxed_expr(span),
        };
        let arg = self.rewrite_boxed(boxed_conditional_expr(span, test, take_argument(first), take_argument(second)));
        if first.is_throw() {
            Stmt::Throw(ThrowStmt { span, arg })
        } else {
            Stmt::Return(ReturnStmt { span, arg: Some(arg) })
        }
    }

    #[inline(never)]
    pub(super) fn visit_switch_stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Switch(switch) = stmt else { return };
        self.visit_mut_expr(&mut switch.discriminant);
        let case_count = switch.cases.len();
        for (index, case) in switch.cases.iter_mut().enumerate() {
            case.test.visit_mut_with(self);
            let implicit_jump = if index + 1 == case_count { ImplicitJump::Break } else { ImplicitJump::None };
            self.minify_stmts(&mut case.cons, ListKind::Case, implicit_jump);
        }
        let has_literal_test = |case: &SwitchCase| case.test.as_ref().is_none_or(|test| test.is_lit());
        // If two adjacent cases have the same body and it always jumps, the first can fall through to the second.
        for index in 1..case_count {
            let [previous, case] = &mut switch.cases[index - 1..=index] else { continue };
            if previous.cons.last().is_some_and(always_jumps)
                && previous.cons.eq_ignore_span(&case.cons)
                && !previous.cons.iter().any(Stmt::is_decl)
            {
                self.discard_references(&previous.cons.take());
            }
        }
        // An empty case that falls through to a final `default` is redundant.
        if let Some(default) = switch.cases.pop_if(|case| case.test.is_none()) {
            while switch.cases.pop_if(|case| case.cons.is_empty() && has_literal_test(case)).is_some() {}
            if !default.cons.is_empty() {
                switch.cases.push(default);
            }
        }
        // Without a `default`, trailing empty cases are redundant.
        if switch.cases.iter().all(|case| case.test.is_some()) {
            while let Some(last) = switch.cases.last_mut() {
                last.cons.pop_if(|stmt| ImplicitJump::Break.matches(stmt));
                if switch.cases.pop_if(|case| case.cons.is_empty() && has_literal_test(case)).is_none() {
                    break;
                }
            }
        }
        if switch.cases.is_empty() {
            *stmt = self.simplify_unused_expr(switch.discriminant.take()).map_or_else(empty_stmt, expr_stmt);
        }
    }
}

/// Wraps `dead_code`, which could not be removed, in `if (0)` unless it is only a declaration.
fn guard_dead_code(span: Span, dead_code: Stmt) -> Stmt {
    if dead_code.is_decl() {
        return dead_code;
    }
    let cons = Box::new(into_single_stmt(span, into_stmt_list(dead_code)));
    Stmt::If(IfStmt { span, test: Value::Number(0.0).into_boxed_expr(span), cons, alt: None })
}
