//! Visits statements.
//!
//! A statement list is minified in three steps. Its statements are visited in order, then its function declarations.
//! The reference counts of its bindings are then final, and `statement_fusion` merges adjacent statements.

use swc_core::common::util::take::Take;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::declarations::is_block_scoped;
use super::{MAX_ANALYSIS_DEPTH, Minifier, TopLevel};
use crate::js::ast::{self, as_string_literal, empty_stmt, expr_stmt, get_last_expr, is_undefined, take_leading_exprs};
use crate::js::semantic::scopes::{BindingFlags, BindingKind, Scopes};
use crate::options::target::Feature;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
    /// The body of a function, or a top level that is [`TopLevel::Local`].
    Body,
    /// A top level that is [`TopLevel::Parts`].
    Parts,
    Block,
    Case,
}

/// The jump statement that is equivalent to reaching the end of a statement list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImplicitJump {
    None,
    Return,
    Continue,
    Break,
}

impl ImplicitJump {
    pub fn matches(self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Return(jump) => self == Self::Return && jump.arg.is_none(),
            Stmt::Continue(jump) => self == Self::Continue && jump.label.is_none(),
            Stmt::Break(jump) => self == Self::Break && jump.label.is_none(),
            _ => false,
        }
    }
}

/// Whether control never reaches the statement after `stmt`.
pub(super) fn always_jumps(stmt: &Stmt) -> bool {
    always_jumps_bounded(stmt, MAX_ANALYSIS_DEPTH)
}

fn always_jumps_bounded(stmt: &Stmt, depth: u32) -> bool {
    match stmt {
        Stmt::Return(_) | Stmt::Throw(_) | Stmt::Break(_) | Stmt::Continue(_) => true,
        Stmt::Block(block) if depth > 0 => block.stmts.last().is_some_and(|last| always_jumps_bounded(last, depth - 1)),
        Stmt::If(IfStmt { cons, alt: Some(alt), .. }) if depth > 0 => {
            always_jumps_bounded(cons, depth - 1) && always_jumps_bounded(alt, depth - 1)
        }
        _ => false,
    }
}

pub(super) fn has_exported_function(module: &Module, scopes: &Scopes) -> bool {
    scopes
        .bindings
        .iter()
        .any(|binding| binding.kind == BindingKind::Function && binding.flags.contains(BindingFlags::EXPORTED))
        || module.body.iter().any(|item| matches!(item, ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(_))))
}

pub(super) fn is_function_decl(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Decl(Decl::Fn(_)))
}

fn iter_function_decls(stmts: &mut [Stmt]) -> impl Iterator<Item = &mut Function> {
    stmts.iter_mut().filter_map(|stmt| Some(&mut *stmt.as_mut_decl()?.as_mut_fn_decl()?.function))
}

pub(super) fn is_directive(stmt: &Stmt) -> bool {
    stmt.as_expr().is_some_and(|stmt| matches!(*stmt.expr, Expr::Lit(Lit::Str(_))))
}

/// Returns `stmts` as one statement, for the body of an `if` or a loop.
pub(super) fn into_single_stmt(span: Span, mut stmts: Vec<Stmt>) -> Stmt {
    take_single_stmt(&mut stmts).unwrap_or_else(|| ast::block_stmt(stmts, span))
}

/// Takes the contents of `stmts` as one statement, if they need no block.
fn take_single_stmt(stmts: &mut Vec<Stmt>) -> Option<Stmt> {
    match &**stmts {
        [] => Some(empty_stmt()),
        [stmt] if !is_block_scoped(stmt) => stmts.pop(),
        _ => None,
    }
}

pub(super) fn into_stmt_list(stmt: Stmt) -> Vec<Stmt> {
    match stmt {
        Stmt::Block(block) => block.stmts,
        Stmt::Empty(_) => Vec::new(),
        other => vec![other],
    }
}

impl Minifier<'_> {
    pub(super) fn minify_module(&mut self, module: &mut Module) {
        let list_kind = if self.config.top_level == TopLevel::Parts { ListKind::Parts } else { ListKind::Body };
        // Each run of consecutive statements, with the import or export declaration that ends it.
        let mut runs = vec![(Vec::new(), None)];
        for item in module.body.take() {
            let (stmts, module_decl) = runs.last_mut().expect("`runs` is never empty");
            match item {
                ModuleItem::Stmt(stmt) => stmts.push(stmt),
                ModuleItem::ModuleDecl(declaration) => {
                    *module_decl = Some(declaration);
                    runs.push((Vec::new(), None));
                }
            }
        }
        for (stmts, _) in &runs {
            self.record_hoisted_functions(stmts);
        }
        for (stmts, module_decl) in &mut runs {
            self.visit_stmts_in_order(stmts, list_kind, ImplicitJump::None);
            match module_decl {
                Some(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(var_decl), .. })) => {
                    self.visit_var_decl(var_decl, Some(ListKind::Parts));
                }
                Some(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Class(class_decl), .. })) => {
                    self.visit_mut_class(&mut class_decl.class)
                }
                Some(ModuleDecl::ExportDefaultDecl(export)) => export.visit_mut_children_with(self),
                Some(ModuleDecl::ExportDefaultExpr(export)) => self.visit_mut_expr(&mut export.expr),
                _ => {}
            }
        }
        for (stmts, module_decl) in &mut runs {
            self.visit_functions(iter_function_decls(stmts));
            if let Some(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Fn(function_decl), .. })) = module_decl {
                self.visit_mut_function(&mut function_decl.function);
            }
        }
        for (mut stmts, mut module_decl) in runs {
            self.fuse_stmts(&mut stmts, list_kind, ImplicitJump::None);
            let first_evaluated = match &mut module_decl {
                Some(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(var_decl), .. })) => {
                    var_decl.decls[0].init.as_mut()
                }
                Some(ModuleDecl::ExportDefaultExpr(export)) => Some(&mut export.expr),
                _ => None,
            };
            if let Some(target) = first_evaluated {
                self.inline_preceding_declarators(&mut stmts, target, list_kind);
            }
            module.body.extend(stmts.into_iter().map(ModuleItem::Stmt).chain(module_decl.map(ModuleItem::ModuleDecl)));
        }
        // Unless whitespace is minified, the printer would emit the flag as a `@__NO_SIDE_EFFECTS__` comment.
        if self.config.options.bundle
            && self.config.options.minify.whitespace
            && self.config.top_level == TopLevel::Parts
        {
            self.mark_pure_functions(module);
        }
    }

    pub(super) fn minify_stmts(&mut self, stmts: &mut Vec<Stmt>, list_kind: ListKind, implicit_jump: ImplicitJump) {
        self.record_hoisted_functions(stmts);
        self.visit_stmts_in_order(stmts, list_kind, implicit_jump);
        self.visit_functions(iter_function_decls(stmts));
        self.fuse_stmts(stmts, list_kind, implicit_jump);
    }

    /// Minifies the body of an `if`, a loop or a labeled statement.
    pub(super) fn minify_body(&mut self, body: &mut Stmt, implicit_jump: ImplicitJump) {
        let span = body.span();
        let mut stmts = match body.take() {
            Stmt::Block(block) => block.stmts,
            stmt => {
                let mut stmts = self.spare_lists.pop().unwrap_or_default();
                stmts.push(stmt);
                stmts
            }
        };
        self.minify_stmts(&mut stmts, ListKind::Block, implicit_jump);
        *body = match take_single_stmt(&mut stmts) {
            Some(stmt) => {
                self.spare_lists.push(stmts);
                stmt
            }
            None => ast::block_stmt(stmts, span),
        };
    }

    /// Moves `stmts` into a vector in reverse order. The caller should return that vector to `spare_lists`.
    pub(super) fn take_reversed(&mut self, stmts: &mut Vec<Stmt>) -> Vec<Stmt> {
        let mut reversed = self.spare_lists.pop().unwrap_or_default();
        reversed.extend(stmts.drain(..).rev());
        reversed
    }

    fn record_hoisted_functions(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            if let Stmt::Decl(Decl::Fn(function)) = stmt {
                self.record_hoisted_function(function);
            }
        }
    }

    fn visit_stmts_in_order(&mut self, stmts: &mut Vec<Stmt>, list_kind: ListKind, implicit_jump: ImplicitJump) {
        // `pending` is a stack, so that a statement can be replaced by several that are visited next.
        let mut pending = self.take_reversed(stmts);
        if matches!(list_kind, ListKind::Body | ListKind::Parts) {
            while let Some(directive) = pending.pop_if(|stmt| is_directive(stmt)) {
                // Minified code is no longer valid asm.js.
                if directive.as_expr().and_then(|stmt| as_string_literal(&stmt.expr)) != Some("use asm") {
                    stmts.push(directive);
                }
            }
        }
        let mut is_reachable = true;
        while let Some(stmt) = pending.pop() {
            if !is_reachable {
                stmts.extend(self.remove_dead_code(stmt));
                continue;
            }
            let previous_len = stmts.len();
            self.visit_stmt(stmt, &mut pending, stmts, list_kind, implicit_jump);
            is_reachable = !stmts[previous_len..].last().is_some_and(always_jumps);
        }
        self.spare_lists.push(pending);
    }

    /// Minifies `stmt` and appends the result to `out`. Statements pushed to `pending` are visited next.
    fn visit_stmt(
        &mut self,
        mut stmt: Stmt,
        pending: &mut Vec<Stmt>,
        out: &mut Vec<Stmt>,
        list_kind: ListKind,
        implicit_jump: ImplicitJump,
    ) {
        match &mut stmt {
            Stmt::Empty(_) => return,
            Stmt::Expr(stmt) => {
                self.visit_mut_expr(&mut stmt.expr);
                let Some(effects) = self.simplify_unused_expr(stmt.expr.take()) else { return };
                stmt.expr = effects;
            }
            Stmt::Decl(Decl::Var(declaration)) => self.visit_var_decl(declaration, Some(list_kind)),
            Stmt::Decl(Decl::Fn(_)) => {}
            Stmt::Decl(declaration) => declaration.visit_mut_children_with(self),
            Stmt::Block(block) if !block.stmts.iter().any(is_block_scoped) => {
                return pending.extend(block.stmts.drain(..).rev());
            }
            Stmt::Block(block) => {
                self.minify_stmts(
                    &mut block.stmts,
                    ListKind::Block,
                    if pending.is_empty() { implicit_jump } else { ImplicitJump::None },
                );
            }
            Stmt::If(if_stmt) => return self.visit_if_stmt(std::mem::take(if_stmt), pending, out, implicit_jump),
            Stmt::Return(return_stmt) => {
                return_stmt.arg.visit_mut_with(self);
                if !self.context.is_in_async_generator
                    && let Some(mut value) = return_stmt.arg.take_if(|value| is_undefined(get_last_expr(value)))
                {
                    out.extend(take_leading_exprs(&mut value).map(expr_stmt));
                }
            }
            Stmt::Throw(throw_stmt) => self.visit_mut_expr(&mut throw_stmt.arg),
            Stmt::Break(BreakStmt { label, .. }) | Stmt::Continue(ContinueStmt { label, .. }) => {
                if let Some(label) = label {
                    *self.label_use_counts.entry(label.sym.clone()).or_default() += 1;
                }
            }
            Stmt::Labeled(_) => self.visit_labeled_stmt(&mut stmt),
            Stmt::Try(_) => self.visit_try_stmt(&mut stmt),
            Stmt::Switch(_) => self.visit_switch_stmt(&mut stmt),
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) => {
                self.visit_loop(&mut stmt)
            }
            // The body is skipped, because any identifier in it may be a property with a getter.
            Stmt::With(with_stmt) => {
                self.visit_mut_expr(&mut with_stmt.obj);
                self.facts.has_unvisited_code = true;
            }
            Stmt::Debugger(_) => {}
        }
        out.push(stmt);
    }

    #[inline(never)]
    fn visit_labeled_stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Labeled(labeled) = stmt else { return };

        let previous_use_count = self.label_use_counts.get(&labeled.label.sym).copied();
        // `continue label` requires the loop directly after the label, so the loop is not fused with other statements.
        match &mut *labeled.body {
            Stmt::Labeled(_) => self.visit_labeled_stmt(&mut labeled.body),
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) => {
                self.visit_loop(&mut labeled.body);
            }
            body => self.minify_body(body, ImplicitJump::None),
        }
        if self.label_use_counts.get(&labeled.label.sym).copied() == previous_use_count
            && !self.facts.has_unvisited_code
        {
            *stmt = *labeled.body.take();
        }
    }

    #[inline(never)]
    fn visit_try_stmt(&mut self, stmt: &mut Stmt) {
        let Stmt::Try(try_stmt) = stmt else { return };
        let was_in_try = std::mem::replace(&mut self.context.is_in_try, true);
        self.minify_stmts(&mut try_stmt.block.stmts, ListKind::Block, ImplicitJump::None);
        self.context.is_in_try = was_in_try;
        if let Some(handler) = &mut try_stmt.handler {
            handler.param.visit_mut_with(self);
            self.minify_stmts(&mut handler.body.stmts, ListKind::Block, ImplicitJump::None);
            if self.supports(Feature::OptionalCatchBinding)
                && let Some(Pat::Ident(name)) =
                    handler.param.take_if(|param| param.as_ident().is_some_and(|name| self.is_unused(name)))
            {
                self.remove_declaration(&name);
            }
        }
        if let Some(finalizer) = &mut try_stmt.finalizer {
            self.minify_stmts(&mut finalizer.stmts, ListKind::Block, ImplicitJump::None);
        }
        try_stmt.finalizer.take_if(|finalizer| finalizer.stmts.is_empty());
        if try_stmt.handler.is_none() && try_stmt.finalizer.is_none() {
            *stmt = Stmt::Block(try_stmt.block.take());
        } else if try_stmt.block.stmts.is_empty() && try_stmt.finalizer.is_none() {
            *stmt = self.remove_dead_code(stmt.take()).unwrap_or_else(empty_stmt);
        }
    }
}
