//! Binds statements, and removes the branches that a constant condition excludes.

use std::mem;

use swc_core::common::{DUMMY_SP, Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::Binder;
use super::pattern::PatternKind;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::early_errors::{AllowedSyntax, JumpKind};
use crate::js::semantic::fold;
use crate::js::semantic::scopes::{BindingKind, ScopeId, ScopeKind};
use crate::options::Format;

impl Binder<'_> {
    /// Binds `stmts`, whose declarations are already hoisted, except for the first `directive_count` of them.
    pub(super) fn bind_stmts(&mut self, stmts: &mut Vec<Stmt>, directive_count: usize) {
        let mut has_removed_stmt = false;
        for stmt in &mut stmts[directive_count..] {
            self.bind_stmt(stmt);
            has_removed_stmt |= is_removed_stmt(stmt);
        }
        if has_removed_stmt {
            stmts.retain(|stmt| !is_removed_stmt(stmt));
        }
        if self.reporter.warnings_enabled {
            self.reporter.lint_trailing_return(stmts);
        }
    }

    pub(super) fn bind_stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Expr(ExprStmt { expr, .. }) => {
                let was_call = expr.is_call();
                self.bind_expr(expr);
                // A string would be parsed as a directive. A call is now a constant if `drop` removed it.
                if matches!(**expr, Expr::Lit(Lit::Str(_)))
                    || was_call && fold::Value::from_expr(expr).is_some()
                    || fold::is_short_circuited(expr)
                {
                    *stmt = ast::empty_stmt();
                }
            }
            Stmt::Decl(decl) => self.bind_decl(decl),
            Stmt::Block(block) => self.bind_block(block),
            Stmt::Return(ReturnStmt { span, arg }) => {
                if self.scopes.is_outside_functions() {
                    self.module.record_top_level_return(*span, &mut self.reporter);
                }
                self.bind_optional_expr(arg);
            }
            Stmt::If(if_stmt) => self.bind_if(if_stmt),
            Stmt::Throw(throw) => self.bind_expr(&mut throw.arg),
            Stmt::While(WhileStmt { test, body, .. }) | Stmt::DoWhile(DoWhileStmt { test, body, .. }) => {
                self.bind_expr(test);
                self.bind_loop_body(body);
            }
            Stmt::For(for_stmt) => self.bind_for(for_stmt),
            Stmt::ForIn(ForInStmt { left, right, body, .. }) => self.bind_for_in_or_of(left, right, body),
            Stmt::ForOf(ForOfStmt { span, is_await, left, right, body }) => {
                if *is_await {
                    self.record_await(*span);
                }
                self.bind_for_in_or_of(left, right, body);
            }
            Stmt::Switch(switch) => self.bind_switch(switch),
            Stmt::Try(try_stmt) => {
                self.bind_try(try_stmt);
                self.hoist_catch_variables(stmt);
            }
            Stmt::Labeled(_) => self.bind_labeled(stmt),
            Stmt::Break(BreakStmt { span, label }) => {
                self.early_errors.check_jump(JumpKind::Break, *span, label.as_ref(), &mut self.reporter);
            }
            Stmt::Continue(ContinueStmt { span, label }) => {
                self.early_errors.check_jump(JumpKind::Continue, *span, label.as_ref(), &mut self.reporter);
            }
            Stmt::With(with_stmt) => self.bind_with(with_stmt),
            Stmt::Debugger(_) if self.input.options.drop_debugger => *stmt = ast::empty_stmt(),
            Stmt::Debugger(_) | Stmt::Empty(_) => {}
        }
    }

    fn declare_block_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        let locals = self.convert_typescript_stmts(stmts);
        for stmt in stmts {
            self.declare_statement(stmt);
        }
        self.typescript.members.attach_to_entries(locals, &mut self.scopes);
    }

    /// Declares and binds `stmts` in the current scope.
    fn bind_block_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        self.declare_block_stmts(stmts);
        self.bind_stmts(stmts, 0);
        if !self.scopes.is_strict() && self.is_first_pass() {
            self.rewrite_block_functions(stmts);
        }
    }

    fn bind_block(&mut self, block: &mut BlockStmt) {
        // Most blocks declare nothing and need no scope.
        if block.stmts.iter().any(may_declare_lexically) {
            let checkpoint = self.scopes.enter_scope(ScopeKind::Block);
            self.bind_block_stmts(&mut block.stmts);
            self.leave_scope(checkpoint);
        } else {
            self.bind_stmts(&mut block.stmts, 0);
        }
    }

    /// Binds the `body` of an `if`, a loop or a label. A declaration gets its own block.
    fn bind_body(&mut self, body: &mut Stmt) {
        if body.is_decl() && may_declare_lexically(body) {
            let span = body.span();
            *body = ast::block_stmt(vec![body.take()], span);
        }
        self.bind_stmt(body);
    }

    fn bind_loop_body(&mut self, body: &mut Stmt) {
        self.check_statement_body(body, false);
        let outer_context = self.early_errors.function;
        self.early_errors.function.allowed |= AllowedSyntax::BREAK | AllowedSyntax::CONTINUE;
        self.bind_body(body);
        self.early_errors.function = outer_context;
    }

    /// Binds a `body` that never runs. Returns its `var` declarations, which are all that the output needs.
    fn bind_dead_body(&mut self, body: &mut Stmt) -> Option<Stmt> {
        let was_in_dead_code = mem::replace(&mut self.is_in_dead_code, true);
        self.bind_body(body);
        self.is_in_dead_code = was_in_dead_code;
        let mut declarators = Vec::new();
        ast::for_each_var_name(body, &mut |ident| declarators.push(ast::var_declarator(ident.clone(), None)));
        if declarators.is_empty() {
            return None;
        }
        Some(Stmt::Decl(ast::var_decl(VarDeclKind::Var, declarators, DUMMY_SP)))
    }

    fn bind_labeled(&mut self, stmt: &mut Stmt) {
        let Stmt::Labeled(labeled) = stmt else { return };
        self.early_errors.enter_label(labeled, &mut self.reporter);
        if self.input.options.drop_labels.iter().any(|label| labeled.label.sym == *label) {
            *stmt = self.bind_dead_body(&mut labeled.body).unwrap_or_else(ast::empty_stmt);
        } else {
            self.bind_body(&mut labeled.body);
        }
        self.early_errors.leave_label();
    }

    pub(super) fn bind_decl(&mut self, decl: &mut Decl) {
        match decl {
            Decl::Var(var) => self.bind_var_decl(var),
            Decl::Using(using) => {
                self.info.has_top_level_using |= self.scopes.current == ScopeId::MODULE;
                self.bind_using_decl(using);
            }
            Decl::Fn(decl) => self.bind_function_decl(&mut decl.ident, &mut decl.function),
            Decl::Class(decl) => self.bind_class_decl(&mut decl.ident, &mut decl.class),
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsEnum(_) | Decl::TsModule(_) => {}
        }
    }

    fn bind_var_decl(&mut self, var: &mut VarDecl) {
        let kind = if var.kind == VarDeclKind::Var { PatternKind::Var } else { PatternKind::Lexical };
        for VarDeclarator { name: target, init, .. } in &mut var.decls {
            self.bind_pattern(target, kind);
            let Some(initializer) = init else { continue };
            let counts_before = self.receivers.counts;
            self.bind_expr(initializer);
            if self.scopes.is_outside_functions() {
                self.receivers.classify_declarator(target, initializer, counts_before, &mut self.scopes);
            }
            self.urls.record_declarator(target, initializer);
            if var.kind == VarDeclKind::Const
                && let Some(id) = target.as_ident().and_then(|name| name.binding_id())
            {
                match &**initializer {
                    Expr::Arrow(arrow) => self.record_purity_annotation(id, arrow),
                    Expr::Fn(FnExpr { function, .. }) => self.record_purity_annotation(id, &**function),
                    _ => {}
                }
            }
        }
    }

    fn bind_using_decl(&mut self, using: &mut UsingDecl) {
        if using.is_await {
            self.record_await(using.span);
        }
        for declarator in &mut using.decls {
            self.bind_pattern(&mut declarator.name, PatternKind::Lexical);
            self.bind_optional_expr(&mut declarator.init);
        }
    }

    fn bind_if(&mut self, IfStmt { test, cons, alt, .. }: &mut IfStmt) {
        self.bind_expr(test);
        self.check_statement_body(cons, true);
        if let Some(alternate) = alt {
            self.check_statement_body(alternate, true);
        }
        let test_value = fold::get_truthiness(test);
        if test_value == Some(false) {
            let span = cons.span();
            **cons = ast::block_stmt(Vec::from_iter(self.bind_dead_body(cons)), span);
        } else {
            self.bind_body(cons);
        }
        match alt {
            Some(alternate) if test_value == Some(true) => *alt = self.bind_dead_body(alternate).map(Box::new),
            Some(alternate) => self.bind_body(alternate),
            None => {}
        }
    }

    fn declare_loop_variables(&mut self, declarators: &[VarDeclarator], kind: VarDeclKind) {
        let kind = match kind {
            VarDeclKind::Var => return,
            VarDeclKind::Let => BindingKind::Let,
            VarDeclKind::Const => BindingKind::Const,
        };
        for declarator in declarators {
            self.declare_pattern(&declarator.name, kind);
        }
    }

    fn bind_for(&mut self, stmt: &mut ForStmt) {
        let checkpoint = self.scopes.enter_scope(ScopeKind::Block);
        match &mut stmt.init {
            Some(VarDeclOrExpr::VarDecl(var)) => {
                self.declare_loop_variables(&var.decls, var.kind);
                self.bind_var_decl(var);
            }
            Some(VarDeclOrExpr::Expr(init)) => self.bind_expr(init),
            None => {}
        }
        self.bind_optional_expr(&mut stmt.test);
        self.bind_optional_expr(&mut stmt.update);
        self.bind_loop_body(&mut stmt.body);
        self.leave_scope(checkpoint);
    }

    fn bind_for_in_or_of(&mut self, head: &mut ForHead, iterated: &mut Expr, body: &mut Stmt) {
        // `for (var a = b in c)` is valid only in sloppy mode, so it becomes `for (var a in a = b, c)`.
        if let ForHead::VarDecl(var) = head
            && let [VarDeclarator { name: Pat::Ident(name), init, span, .. }] = &mut var.decls[..]
            && let Some(value) = init.take()
        {
            let exprs = vec![Box::new(ast::assign_expr(name.clone(), *value, *span)), Box::new(iterated.take())];
            *iterated = SeqExpr { span: *span, exprs }.into();
        }
        let checkpoint = self.scopes.enter_scope(ScopeKind::Block);
        match head {
            ForHead::VarDecl(var) => {
                self.declare_loop_variables(&var.decls, var.kind);
                self.bind_var_decl(var);
            }
            ForHead::UsingDecl(using) => {
                self.declare_loop_variables(&using.decls, VarDeclKind::Const);
                self.bind_using_decl(using);
            }
            ForHead::Pat(target) => self.bind_pattern(target, PatternKind::Assignment),
        }
        self.bind_expr(iterated);
        self.bind_loop_body(body);
        self.leave_scope(checkpoint);
    }

    fn bind_switch(&mut self, switch: &mut SwitchStmt) {
        self.bind_expr(&mut switch.discriminant);
        let checkpoint = self.scopes.enter_scope(ScopeKind::Block);
        let outer_context = self.early_errors.function;
        self.early_errors.function.allowed |= AllowedSyntax::BREAK;
        for case in &mut switch.cases {
            self.declare_block_stmts(&mut case.cons);
        }
        for case in &mut switch.cases {
            self.bind_optional_expr(&mut case.test);
            self.bind_stmts(&mut case.cons, 0);
            if !self.scopes.is_strict() {
                self.preserve_block_functions(&case.cons);
            }
        }
        self.early_errors.function = outer_context;
        self.leave_scope(checkpoint);
        if self.reporter.warnings_enabled {
            self.reporter.lint_switch(switch);
        }
    }

    fn bind_try(&mut self, stmt: &mut TryStmt) {
        self.bind_block(&mut stmt.block);
        if let Some(handler) = &mut stmt.handler {
            let checkpoint = self.scopes.enter_scope(ScopeKind::Block);
            if let Some(param) = &mut handler.param {
                let kind = if param.is_ident() { BindingKind::CatchParameter } else { BindingKind::Let };
                self.declare_pattern(param, kind);
                self.bind_pattern(param, PatternKind::Lexical);
            }
            self.bind_block_stmts(&mut handler.body.stmts);
            self.leave_scope(checkpoint);
        }
        if let Some(finalizer) = &mut stmt.finalizer {
            self.bind_block(finalizer);
        }
    }

    fn bind_with(&mut self, stmt: &mut WithStmt) {
        if self.input.get_format() == Format::Esm {
            let text = "With statements cannot be used with the \"esm\" output format due to strict mode";
            self.reporter.report_error(ast::get_span_prefix(stmt.span, "with".len() as u32), text);
        }
        self.module.needs_separate_scope = true;
        self.bind_expr(&mut stmt.obj);
        let checkpoint = self.scopes.enter_scope(ScopeKind::With);
        let outer_with_scope = mem::replace(&mut self.scopes.with_scope, self.scopes.current);
        self.check_statement_body(&stmt.body, false);
        self.bind_body(&mut stmt.body);
        self.scopes.with_scope = outer_with_scope;
        self.leave_scope(checkpoint);
    }
}

/// Whether `stmt` is the generated empty statement that replaces a removed one.
pub(crate) fn is_removed_stmt(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Empty(empty) if ast::is_generated_span(empty.span))
}

fn may_declare_lexically(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Decl(Decl::Var(var)) => var.kind != VarDeclKind::Var || var.declare,
        Stmt::Decl(_) => true,
        Stmt::Labeled(labeled) => may_declare_lexically(&labeled.body),
        _ => false,
    }
}
