//! Fuses the adjacent statements of a list, and removes a trailing jump that the end of the list makes redundant.

use smallvec::SmallVec;
use swc_core::common::util::take::Take;
use swc_core::common::{EqIgnoreSpan, Span, Spanned};
use swc_core::ecma::ast::*;

use super::conditions::get_result_truthiness;
use super::declarations::is_block_scoped;
use super::references::BindingFacts;
use super::statements::{
    ImplicitJump, ListKind, always_jumps, into_single_stmt, into_stmt_list, is_directive, is_function_decl,
};
use super::{MAX_ANALYSIS_DEPTH, MAX_GENERATED_NESTING, Minifier};
use crate::js::ast::{HasBinding, expr_stmt, get_last_expr, join_logical, join_with_comma};
use crate::js::semantic::scopes::{BindingFlags, BindingId};

/// Returns the expression that `stmt` evaluates first, exactly once, and in the scope that contains `stmt`.
pub(super) fn get_first_evaluated_expr(stmt: &mut Stmt) -> Option<&mut Box<Expr>> {
    match stmt {
        Stmt::Expr(stmt) => Some(&mut stmt.expr),
        Stmt::Return(stmt) => stmt.arg.as_mut(),
        Stmt::Throw(stmt) => Some(&mut stmt.arg),
        Stmt::If(stmt) => Some(&mut stmt.test),
        Stmt::Switch(stmt) => Some(&mut stmt.discriminant),
        Stmt::For(ForStmt { init: Some(VarDeclOrExpr::Expr(init)), .. }) => Some(init),
        _ => None,
    }
}

/// As [`get_first_evaluated_expr`], but also for loop heads that declare no block-scoped bindings.
fn get_inlining_target(stmt: &mut Stmt) -> Option<&mut Box<Expr>> {
    match stmt {
        Stmt::For(for_stmt) => match for_stmt.init.as_mut()? {
            VarDeclOrExpr::VarDecl(declaration) if is_var(declaration) => declaration.decls[0].init.as_mut(),
            VarDeclOrExpr::VarDecl(_) => None,
            VarDeclOrExpr::Expr(init) => Some(init),
        },
        Stmt::ForIn(ForInStmt { left, right, .. }) | Stmt::ForOf(ForOfStmt { left, right, .. }) => match left {
            ForHead::VarDecl(declaration) if is_var(declaration) && declaration.decls[0].init.is_none() => Some(right),
            ForHead::Pat(_) => Some(right),
            _ => None,
        },
        _ => get_first_evaluated_expr(stmt),
    }
}

fn is_var(declaration: &VarDecl) -> bool {
    declaration.kind == VarDeclKind::Var
}

fn pop_expr_stmt(out: &mut Vec<Stmt>) -> Option<ExprStmt> {
    out.pop_if(|stmt| stmt.is_expr() && !is_directive(stmt))?.expr()
}

fn get_last_stmt(body: &Stmt) -> Option<&Stmt> {
    body.as_block().map_or(Some(body), |block| block.stmts.last())
}

impl Minifier<'_> {
    #[inline(never)]
    pub(super) fn fuse_stmts(&mut self, stmts: &mut Vec<Stmt>, list_kind: ListKind, implicit_jump: ImplicitJump) {
        if stmts.iter().any(Stmt::is_decl) {
            self.remove_unused_declarations(stmts);
            self.sink_values(stmts);
        }
        let mut pending = self.take_reversed(stmts);
        // Function declarations are hoisted, so moving them to the end lets the statements around them fuse.
        let mut functions = Vec::new();
        let moves_functions = list_kind == ListKind::Body && implicit_jump == ImplicitJump::Return;
        while let Some(stmt) = pending.pop() {
            if moves_functions && is_function_decl(&stmt) {
                functions.push(stmt);
            } else {
                self.push_stmt(stmts, stmt, list_kind, implicit_jump);
            }
        }
        self.spare_lists.push(pending);
        if implicit_jump != ImplicitJump::None {
            let has_functions = !functions.is_empty() || stmts.iter().any(is_function_decl);
            self.remove_trailing_jump(stmts, list_kind, implicit_jump);
            self.convert_early_exits_to_else(stmts, list_kind, implicit_jump, has_functions);
        }
        stmts.append(&mut functions);
    }

    /// Appends `stmt` to `out`, fusing it with the preceding statements where possible.
    fn push_stmt(&mut self, out: &mut Vec<Stmt>, mut stmt: Stmt, list_kind: ListKind, implicit_jump: ImplicitJump) {
        match stmt {
            Stmt::Empty(_) => return,
            Stmt::Decl(Decl::Var(declaration)) => return self.push_var_decl(out, declaration, list_kind),
            Stmt::Block(block)
                if block.stmts.len() <= MAX_ANALYSIS_DEPTH as usize && !block.stmts.iter().any(is_block_scoped) =>
            {
                for stmt in block.stmts {
                    self.push_stmt(out, stmt, list_kind, implicit_jump);
                }
                return;
            }
            _ if is_directive(&stmt) => return out.push(stmt),
            _ => {}
        }
        if list_kind != ListKind::Parts && self.merge_assignment_into_decl(out, &mut stmt) {
            return;
        }
        if let Some(target) = get_inlining_target(&mut stmt)
            && self.inline_preceding_declarators(out, target, list_kind)
        {
            stmt = self.rewrite_after_inlining(stmt);
            if stmt.is_empty() {
                return;
            }
        }
        if list_kind == ListKind::Parts {
            return out.push(stmt);
        }
        if let Stmt::For(for_stmt) = &mut stmt {
            move_into_for_init(out, for_stmt);
        }
        for _ in 0..MAX_GENERATED_NESTING {
            if let Some(target) = get_first_evaluated_expr(&mut stmt)
                && let Some(previous) = pop_expr_stmt(out)
            {
                *target = join_with_comma(previous.expr, target.take());
                set_stmt_start(&mut stmt, previous.span);
            }
            if !self.merge_with_preceding_if(out, &mut stmt, implicit_jump) {
                break;
            }
        }
        out.push(stmt);
    }

    /// Reapplies the rewrites of `stmt` after a value was inlined into it.
    fn rewrite_after_inlining(&mut self, stmt: Stmt) -> Stmt {
        match stmt {
            Stmt::Expr(stmt) => self.simplify_unused_expr(stmt.expr).map_or_else(Stmt::dummy, expr_stmt),
            Stmt::If(mut if_stmt) => {
                self.simplify_condition(&mut if_stmt.test);
                if get_result_truthiness(&if_stmt.test).is_some() {
                    Stmt::If(if_stmt)
                } else {
                    self.rewrite_if(if_stmt)
                }
            }
            other => other,
        }
    }

    /// Merges an `if (a) jump` at the end of `out` into `stmt`, and returns whether it did.
    fn merge_with_preceding_if(&mut self, out: &mut Vec<Stmt>, stmt: &mut Stmt, implicit_jump: ImplicitJump) -> bool {
        let Some(Stmt::If(previous @ IfStmt { alt: None, .. })) = out.last_mut() else { return false };
        match stmt {
            // Rewrites `if (a) return x; if (b) return x;` to `if (a || b) return x;`.
            Stmt::If(if_stmt) if always_jumps(&previous.cons) && previous.cons.eq_ignore_span(&if_stmt.cons) => {
                self.discard_references(&*previous.cons);
                if_stmt.test =
                    self.rewrite_boxed(join_logical(BinaryOp::LogicalOr, previous.test.take(), if_stmt.test.take()));
                if_stmt.span = previous.span;
            }
            // `convert_early_exits_to_else` and `remove_trailing_jump` do better if either side is the implicit jump.
            _ if self.can_merge_jumps(&previous.cons, stmt)
                && !implicit_jump.matches(&previous.cons)
                && !implicit_jump.matches(stmt) =>
            {
                *stmt = self.merge_jumps(previous.span, previous.test.take(), &mut previous.cons, stmt);
            }
            _ => return false,
        }
        out.pop();
        true
    }

    /// Appends each declarator of `declaration` to a preceding declaration of the same kind, or to a new one.
    fn push_var_decl(&mut self, out: &mut Vec<Stmt>, mut declaration: Box<VarDecl>, list_kind: ListKind) {
        let (span, kind, declarator_count) = (declaration.span, declaration.kind, declaration.decls.len());
        let declarators: SmallVec<_, 1> = declaration.decls.drain(..).collect();
        let mut reusable_decl = Some(declaration);
        for (index, mut declarator) in declarators.into_iter().enumerate() {
            if let Some(value) = &mut declarator.init {
                self.inline_preceding_declarators(out, value, list_kind);
            }
            let search_limit =
                if self.can_declare_earlier(&declarator, kind) { MAX_ANALYSIS_DEPTH as usize } else { 1 };
            let mut recent_stmts = out.iter_mut().rev().take(search_limit);
            let previous_decl =
                recent_stmts.find_map(|stmt| stmt.as_mut_decl()?.as_mut_var().filter(|previous| previous.kind == kind));
            // An unused variable is reduced to its side effects, unless they would split a declaration in two.
            if let Pat::Ident(name) = &declarator.name
                && self.is_unused(name)
                && (previous_decl.is_none() || index + 1 == declarator_count)
                && !declarator.init.as_ref().is_some_and(|value| self.has_observable_inferred_name(value))
            {
                self.remove_declaration(name);
                if let Some(effects) = declarator.init.and_then(|value| self.simplify_unused_expr(value)) {
                    self.push_stmt(out, expr_stmt(effects), list_kind, ImplicitJump::None);
                }
            } else if let Some(previous_decl) = previous_decl {
                previous_decl.decls.push(declarator);
            } else {
                let mut new_decl =
                    reusable_decl.take().unwrap_or_else(|| Box::new(VarDecl { kind, ..VarDecl::default() }));
                new_decl.span = if index == 0 { span } else { declarator.span };
                new_decl.decls.push(declarator);
                out.push(Stmt::Decl(Decl::Var(new_decl)));
            }
        }
    }

    /// Whether `declarator` has no initializer, and no code can observe when it is executed.
    fn can_declare_earlier(&self, declarator: &VarDeclarator, kind: VarDeclKind) -> bool {
        let is_unobserved = |id: BindingId| {
            !self.facts.bindings[id.index()].contains(BindingFacts::REFERENCED_EARLY)
                && !self.scopes[id].flags.intersects(BindingFlags::CAPTURED | BindingFlags::MUST_NOT_BE_RENAMED)
        };
        declarator.init.is_none()
            && (kind == VarDeclKind::Var
                || declarator.name.as_ident().and_then(|name| name.binding_id()).is_some_and(is_unobserved))
    }

    /// Rewrites `var a; a = b` to `var a = b`. Returns whether `stmt` was merged into the last statement of `out`.
    fn merge_assignment_into_decl(&mut self, out: &mut [Stmt], stmt: &mut Stmt) -> bool {
        let (Some(Stmt::Decl(Decl::Var(previous))), Stmt::Expr(stmt)) = (out.last_mut(), stmt) else { return false };
        let Expr::Assign(assign @ AssignExpr { op: AssignOp::Assign, .. }) = &mut *stmt.expr else { return false };
        let Some(target) = assign.left.as_ident() else { return false };
        let Some(target_id) = target.binding_id() else { return false };
        let declares_target = |declarator: &VarDeclarator| {
            declarator.init.is_none()
                && declarator.name.as_ident().is_some_and(|name| name.binding_id() == Some(target_id))
        };
        let mut recent_declarators = previous.decls.iter().enumerate().rev().take(MAX_ANALYSIS_DEPTH as usize);
        let Some((index, _)) = recent_declarators.find(|(_, declarator)| declares_target(declarator)) else {
            return false;
        };
        // A `let` binding is in its temporal dead zone while its initializer runs, so only a literal can move there.
        let is_safe = previous.kind == VarDeclKind::Var
            || (previous.kind == VarDeclKind::Let && index + 1 == previous.decls.len() && assign.right.is_lit());
        if !is_safe {
            return false;
        }
        self.discard_write(target);
        let mut declarator = previous.decls.remove(index);
        declarator.init = Some(assign.right.take());
        previous.decls.push(declarator);
        true
    }

    fn remove_trailing_jump(&mut self, out: &mut Vec<Stmt>, list_kind: ListKind, implicit_jump: ImplicitJump) {
        out.pop_if(|stmt| implicit_jump.matches(stmt));
        // Rewrites `return void a` to `a`.
        if implicit_jump == ImplicitJump::Return
            && !self.context.is_in_async_generator
            && let Some(Stmt::Return(ReturnStmt { arg: Some(value), .. })) = out.last_mut()
            && get_last_expr(value).as_unary().is_some_and(|unary| unary.op == UnaryOp::Void)
        {
            let value = value.take();
            out.pop();
            if let Some(effects) = self.simplify_unused_expr(value) {
                self.push_stmt(out, expr_stmt(effects), list_kind, implicit_jump);
            }
        }
    }

    /// Rewrites `if (a) { b; return } c` to `if (a) b; else c`, where the end of the list is equivalent to the jump.
    fn convert_early_exits_to_else(
        &mut self,
        out: &mut Vec<Stmt>,
        list_kind: ListKind,
        implicit_jump: ImplicitJump,
        has_functions: bool,
    ) {
        let is_early_exit = |stmt: &Stmt| {
            stmt.as_if_stmt().is_some_and(|if_stmt| {
                if_stmt.alt.is_none() && get_last_stmt(&if_stmt.cons).is_some_and(|last| implicit_jump.matches(last))
            })
        };
        for _ in 0..MAX_ANALYSIS_DEPTH {
            let Some(index) = out.iter().rposition(is_early_exit) else { return };
            if !self.can_move_into_block(&out[index + 1..], has_functions) {
                return;
            }
            let alternate = out.split_off(index + 1);
            let Some(Stmt::If(mut if_stmt)) = out.pop() else { return };
            let span = if_stmt.cons.span();
            let mut consequent = into_stmt_list(*if_stmt.cons.take());
            consequent.pop();
            *if_stmt.cons = into_single_stmt(span, consequent);
            if_stmt.alt = Some(Box::new(into_single_stmt(if_stmt.span, alternate)));
            let nested = self.rewrite_if(if_stmt);
            self.push_stmt(out, nested, list_kind, implicit_jump);
        }
    }
}

/// Moves a `var` declaration or an expression from the end of `out` into the head of `for_stmt`.
fn move_into_for_init(out: &mut Vec<Stmt>, for_stmt: &mut ForStmt) {
    let can_extend_init = match &for_stmt.init {
        Some(VarDeclOrExpr::VarDecl(declaration)) => is_var(declaration),
        Some(VarDeclOrExpr::Expr(_)) => false,
        None => true,
    };
    if for_stmt.init.is_none()
        && let Some(previous) = pop_expr_stmt(out)
    {
        for_stmt.init = Some(VarDeclOrExpr::Expr(previous.expr));
    } else if can_extend_init
        && let Some(Stmt::Decl(Decl::Var(mut previous))) =
            out.pop_if(|stmt| matches!(stmt, Stmt::Decl(Decl::Var(declaration)) if is_var(declaration)))
    {
        if let Some(VarDeclOrExpr::VarDecl(init)) = &mut for_stmt.init {
            previous.decls.append(&mut init.decls);
        }
        for_stmt.init = Some(VarDeclOrExpr::VarDecl(previous));
    }
}

/// Extends a fused expression statement back to `start`, so that the printer places comments before all of it.
fn set_stmt_start(stmt: &mut Stmt, start: Span) {
    if let Stmt::Expr(stmt) = stmt {
        stmt.span.lo = start.lo;
    }
}
