//! Prints statements.

use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::Printer;
use super::operators::{ExprFlags, Precedence};
use super::pattern::PatternKind;
use crate::ir::object::RelocationKind;
use crate::js::ast;
use crate::js::minify::TopLevel;

impl Printer<'_> {
    pub(super) fn print_stmts(&mut self, stmts: &[Stmt]) {
        if self.context.options.keep_names {
            for stmt in stmts {
                if let Stmt::Decl(Decl::Fn(function)) = stmt {
                    self.print_keep_name_stmt(&function.ident);
                }
            }
        }
        if self.can_print_in_parallel() && self.try_print_in_parallel(stmts.iter()) {
            return;
        }
        for stmt in stmts {
            self.print_stmt_line(stmt);
        }
    }

    /// Prints `stmt` on a new line, after the comments that precede it.
    #[inline]
    pub(super) fn print_stmt_line(&mut self, stmt: &Stmt) {
        if !self.pending_comments.is_empty() {
            self.print_comments_before(stmt.span().lo);
        }
        if !(stmt.is_empty() && self.context.is_compact) {
            self.begin_line();
            self.print_stmt(stmt);
        }
    }

    #[inline]
    pub(super) fn begin_line(&mut self) {
        self.print_semicolon_if_needed();
        if !self.break_long_line() {
            self.print_indent();
        }
    }

    /// Prints `{`, the indented output of `print_contents`, and `}`.
    #[inline]
    pub(super) fn print_in_braces(&mut self, span: Span, print_contents: impl FnOnce(&mut Self)) {
        self.print_mapped_char('{', span);
        self.print_newline();
        self.enclosing.indent += 1;
        print_contents(self);
        self.print_comments_before(span.hi);
        self.enclosing.indent -= 1;
        self.output.needs_semicolon = false;
        self.print_indent();
        self.print_closing_bracket('}', span);
    }

    pub(super) fn print_block(&mut self, block: &BlockStmt) {
        self.print_in_braces(block.span, |printer| printer.print_stmts(&block.stmts));
    }

    /// Prints `stmt` from the current column to the end of its last line.
    fn print_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Expr(stmt) => {
                self.record_unused_import_result(&stmt.expr);
                self.offsets.statement_start = self.offset();
                // Without parentheses, a string literal could be parsed as a directive.
                self.parenthesize_if(matches!(*stmt.expr, Expr::Lit(Lit::Str(_))), |printer| {
                    printer.print_expr(&stmt.expr, Precedence::Lowest, ExprFlags::NONE)
                });
                self.end_statement();
            }
            Stmt::Decl(decl) => self.print_decl(decl),
            Stmt::Block(block) => {
                self.print_block(block);
                self.print_newline();
            }
            Stmt::Return(stmt) => self.print_keyword_stmt("return", stmt.span, stmt.arg.as_deref()),
            Stmt::Throw(stmt) => self.print_keyword_stmt("throw", stmt.span, Some(&stmt.arg)),
            Stmt::If(if_stmt) => self.print_if_stmt(if_stmt),
            Stmt::Break(BreakStmt { span, label }) | Stmt::Continue(ContinueStmt { span, label }) => {
                self.print_mapped_word(if stmt.is_break_stmt() { "break" } else { "continue" }, *span);
                if let Some(label) = label {
                    self.print_label(label);
                }
                self.end_statement();
            }
            Stmt::For(stmt) => self.print_for_stmt(stmt),
            Stmt::ForIn(stmt) => self.print_for_in_or_of(stmt.span, "for", &stmt.left, "in", &stmt.right, &stmt.body),
            Stmt::ForOf(stmt) => {
                let keyword = if stmt.is_await { "for await" } else { "for" };
                self.print_for_in_or_of(stmt.span, keyword, &stmt.left, "of", &stmt.right, &stmt.body);
            }
            Stmt::While(stmt) => {
                self.print_stmt_header("while", stmt.span, &stmt.test);
                self.print_body(&stmt.body);
            }
            Stmt::DoWhile(stmt) => self.print_do_while_stmt(stmt),
            Stmt::Switch(switch) => self.print_switch_stmt(switch),
            Stmt::Try(try_stmt) => self.print_try_stmt(try_stmt),
            Stmt::Labeled(labeled) => {
                self.enclosing.labels.push(labeled.label.sym.clone());
                self.print_label(&labeled.label);
                self.write_char(':');
                self.print_body(&labeled.body);
                self.enclosing.labels.pop();
            }
            Stmt::With(stmt) => {
                self.print_stmt_header("with", stmt.span, &stmt.obj);
                let was_in_with = std::mem::replace(&mut self.enclosing.is_in_with, true);
                self.print_body(&stmt.body);
                self.enclosing.is_in_with = was_in_with;
            }
            Stmt::Debugger(stmt) => self.print_keyword_stmt("debugger", stmt.span, None),
            Stmt::Empty(empty) => {
                self.print_mapped_char(';', empty.span);
                self.print_newline();
            }
        }
    }

    fn print_keyword_stmt(&mut self, keyword: &str, span: Span, value: Option<&Expr>) {
        self.print_mapped_word(keyword, span);
        if let Some(value) = value {
            self.print_space();
            self.print_expr(value, Precedence::Lowest, ExprFlags::NONE);
        }
        self.end_statement();
    }

    pub(super) fn print_decl(&mut self, decl: &Decl) {
        match decl {
            Decl::Var(var) => {
                self.print_var_decl(var, ExprFlags::NONE);
                self.end_statement();
            }
            Decl::Using(using) => {
                self.print_using_decl(using);
                self.end_statement();
            }
            Decl::Fn(decl) => {
                self.print_no_side_effects_comment(&decl.ident);
                self.print_function(Some(&decl.ident), &decl.function, true);
                self.print_newline();
            }
            Decl::Class(decl) => {
                self.print_class_decl(&decl.ident, &decl.class);
            }
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsEnum(_) | Decl::TsModule(_) => {}
        }
    }

    /// Prints the keyword of a declaration that stays in its position.
    pub(super) fn print_decl_keyword(&mut self, keyword: &str, span: Span) {
        self.print_mapped_word(keyword, span);
        self.print_space();
    }

    /// Prints a `var` that the linker removes if it hoists the declared names. `before_brace` is true if the statement
    /// would then start with `{`.
    pub(super) fn print_removable_var_keyword(&mut self, span: Span, before_brace: bool) {
        self.print_mapped_word("var", span);
        let start = self.offset() - "var".len();
        self.write_char(' ');
        self.add_relocation(start, RelocationKind::Keyword { before_brace });
    }

    fn print_var_decl(&mut self, var: &VarDecl, flags: ExprFlags) {
        self.print_keyword_and_declarators(var.kind, &var.decls, var.span, flags);
    }

    pub(super) fn print_keyword_and_declarators(
        &mut self,
        kind: VarDeclKind,
        decls: &[VarDeclarator],
        span: Span,
        flags: ExprFlags,
    ) {
        let is_hoistable = kind == VarDeclKind::Var
            && !self.enclosing.is_in_function
            && self.context.options.bundle
            && self.context.top_level == TopLevel::Parts;
        if is_hoistable {
            let before_brace =
                !flags.contains(ExprFlags::NO_IN) && decls.first().is_some_and(|first| first.name.is_object());
            self.print_removable_var_keyword(span, before_brace);
        } else {
            self.print_decl_keyword(kind.as_str(), span);
        }
        self.print_declarators(decls, flags);
    }

    fn print_declarators(&mut self, decls: &[VarDeclarator], flags: ExprFlags) {
        self.print_list(decls, false, false, |printer, declarator| {
            printer.print_pattern(&declarator.name, PatternKind::Declaration);
            let Some(value) = &declarator.init else { return };
            printer.print_spaced_or_compact(" = ", "=");
            let name = declarator.name.as_ident().map(|name| &name.id);
            if let (Some(name), Expr::Arrow(_) | Expr::Fn(_)) = (name, &**value) {
                printer.print_no_side_effects_comment(name);
            }
            printer.record_destructured_import(&declarator.name, value);
            printer.print_assigned_value(name, value, flags);
        });
    }

    fn print_using_decl(&mut self, using: &UsingDecl) {
        self.print_mapped_word(if using.is_await { "await using" } else { "using" }, using.span);
        self.print_declarators(&using.decls, ExprFlags::NONE);
    }

    /// Prints `keyword (subject)`.
    fn print_stmt_header(&mut self, keyword: &str, span: Span, subject: &Expr) {
        self.print_mapped_word(keyword, span);
        self.print_spaced_or_compact(" (", "(");
        self.print_expr(subject, Precedence::Lowest, ExprFlags::NONE);
        self.write_char(')');
    }

    /// Whether `body` started a line in the source.
    fn is_on_own_line(&self, body: &Stmt) -> bool {
        if self.context.is_compact {
            return false;
        }
        let prefix = self.context.source.get(..ast::position_to_offset(body.span().lo) as usize).unwrap_or_default();
        prefix.trim_end_matches([' ', '\t']).ends_with('\n')
    }

    fn print_body(&mut self, body: &Stmt) {
        if body.is_block() || !self.is_on_own_line(body) {
            self.print_space();
            return self.print_stmt(body);
        }
        self.print_indented_body(body);
    }

    fn print_indented_body(&mut self, body: &Stmt) {
        self.enclosing.indent += 1;
        self.print_newline_and_indent();
        self.print_stmt(body);
        self.enclosing.indent -= 1;
    }

    fn print_spaced_block(&mut self, block: &BlockStmt) {
        self.print_space();
        self.print_block(block);
        self.print_space();
    }

    fn print_if_stmt(&mut self, if_stmt: &IfStmt) {
        self.print_stmt_header("if", if_stmt.span, &if_stmt.test);
        let Some(alt) = &if_stmt.alt else { return self.print_body(&if_stmt.cons) };
        match &*if_stmt.cons {
            Stmt::Block(block) => self.print_spaced_block(block),
            cons if has_dangling_if(cons) => {
                self.print_space();
                self.print_in_braces(Span::default(), |printer| printer.print_stmt_line(cons));
                self.print_space();
            }
            cons => {
                self.print_body(cons);
                self.begin_line();
            }
        }
        self.print_word("else");
        match &**alt {
            Stmt::If(next) => self.print_if_stmt(next),
            alt => self.print_body(alt),
        }
    }

    fn print_do_while_stmt(&mut self, stmt: &DoWhileStmt) {
        self.print_mapped_word("do", stmt.span);
        if let Stmt::Block(block) = &*stmt.body {
            self.print_spaced_block(block);
        } else {
            self.print_indented_body(&stmt.body);
            self.begin_line();
        }
        self.print_stmt_header("while", Span::default(), &stmt.test);
        self.end_statement();
    }

    fn print_for_stmt(&mut self, stmt: &ForStmt) {
        self.print_mapped_word("for", stmt.span);
        self.print_spaced_or_compact(" (", "(");
        match &stmt.init {
            Some(VarDeclOrExpr::VarDecl(var)) => self.print_var_decl(var, ExprFlags::NO_IN),
            Some(VarDeclOrExpr::Expr(init)) => {
                self.offsets.loop_head_start = self.offset();
                self.print_expr(init, Precedence::Lowest, ExprFlags::NO_IN);
            }
            None => {}
        }
        for clause in [&stmt.test, &stmt.update] {
            self.print_spaced_or_compact("; ", ";");
            if let Some(clause) = clause {
                self.print_expr(clause, Precedence::Lowest, ExprFlags::NONE);
            }
        }
        self.write_char(')');
        self.print_body(&stmt.body);
    }

    fn print_for_in_or_of(
        &mut self,
        span: Span,
        keyword: &str,
        head: &ForHead,
        operator: &str,
        subject: &Expr,
        body: &Stmt,
    ) {
        self.print_mapped_word(keyword, span);
        self.print_spaced_or_compact(" (", "(");
        self.offsets.loop_head_start = self.offset();
        match head {
            ForHead::VarDecl(var) => self.print_var_decl(var, ExprFlags::NO_IN),
            ForHead::UsingDecl(using) => self.print_using_decl(using),
            ForHead::Pat(target) => match &**target {
                Pat::Ident(name) => self.print_ident_reference(name, Precedence::Comma, ExprFlags::TARGET),
                target => self.print_pattern(target, PatternKind::Assignment),
            },
        }
        self.print_space();
        self.print_word(operator);
        self.print_space();
        self.print_expr(
            subject,
            if operator == "of" { Precedence::Comma } else { Precedence::Lowest },
            ExprFlags::NONE,
        );
        self.write_char(')');
        self.print_body(body);
    }

    fn print_switch_stmt(&mut self, switch: &SwitchStmt) {
        self.print_stmt_header("switch", switch.span, &switch.discriminant);
        self.print_space();
        self.print_in_braces(switch.span, |printer| {
            for case in &switch.cases {
                printer.begin_line();
                printer.print_mapped_word(if case.test.is_some() { "case" } else { "default" }, case.span);
                if let Some(test) = &case.test {
                    printer.print_space();
                    printer.print_expr(test, Precedence::Lowest, ExprFlags::NONE);
                }
                printer.write_char(':');
                if let [block @ Stmt::Block(_)] = &case.cons[..] {
                    printer.print_body(block);
                } else {
                    printer.print_newline();
                    printer.enclosing.indent += 1;
                    printer.print_stmts(&case.cons);
                    printer.enclosing.indent -= 1;
                }
            }
        });
        self.print_newline();
    }

    fn print_try_stmt(&mut self, try_stmt: &TryStmt) {
        self.print_mapped_word("try", try_stmt.span);
        self.print_space();
        let was_in_try = self.enclosing.is_in_try;
        self.enclosing.is_in_try |= try_stmt.handler.is_some();
        self.print_block(&try_stmt.block);
        self.enclosing.is_in_try = was_in_try;
        if let Some(handler) = &try_stmt.handler {
            self.print_space();
            self.print_mapped_word("catch", handler.span);
            if let Some(param) = &handler.param {
                self.print_spaced_or_compact(" (", "(");
                self.print_pattern(param, PatternKind::Declaration);
                self.write_char(')');
            }
            self.print_space();
            self.print_block(&handler.body);
        }
        if let Some(finalizer) = &try_stmt.finalizer {
            self.print_spaced_or_compact(" finally ", "finally");
            self.print_block(finalizer);
        }
        self.print_newline();
    }
}

/// Whether an `else` after `stmt` would attach to an `if` nested in `stmt`.
fn has_dangling_if(mut stmt: &Stmt) -> bool {
    loop {
        stmt = match stmt {
            Stmt::If(IfStmt { alt: None, .. }) => return true,
            Stmt::If(IfStmt { alt: Some(body), .. })
            | Stmt::For(ForStmt { body, .. })
            | Stmt::ForIn(ForInStmt { body, .. })
            | Stmt::ForOf(ForOfStmt { body, .. })
            | Stmt::While(WhileStmt { body, .. })
            | Stmt::With(WithStmt { body, .. })
            | Stmt::Labeled(LabeledStmt { body, .. }) => body,
            _ => return false,
        };
    }
}
