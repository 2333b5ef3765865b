//! Converts statements and declarations.

use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, DeclData, ForStatementInitData, ForStatementLeftData, GetSpan, StmtData, SubRange, VariableKind,
};

use super::{Context, Converter, iter_nodes};
use crate::js::ast;
use crate::js::parse::limits::{LINK_DEPTH, NESTING_DEPTH};

impl Converter<'_> {
    /// Converts a list of statements with the directives before it.
    #[inline(always)]
    pub(super) fn convert_body<T: From<Stmt> + Send>(
        &mut self,
        directives: SubRange<flat::Directive>,
        list: SubRange<flat::Stmt>,
        convert: for<'b> fn(&mut Converter<'b>, flat::Stmt) -> T,
    ) -> Vec<T> {
        let ast = self.ast;
        let mut converted = Vec::with_capacity(directives.len() + list.len());
        for directive in iter_nodes(ast, directives) {
            converted.push(self.convert_directive(directive).into());
        }
        self.enter_list(list.len());
        if !self.convert_in_parallel(list, convert, &mut converted) {
            for node in iter_nodes(ast, list) {
                self.keep_comments_before_stmt(node);
                converted.push(convert(self, node));
            }
        }
        self.leave_list(list.len());
        converted
    }

    #[inline(always)]
    pub(super) fn keep_comments_before_stmt(&mut self, node: flat::Stmt) {
        let ast = self.ast;
        if self.state.preserved_comments.first().is_none_or(|comment| comment.token_offset > node.span_lo(ast)) {
            return;
        }
        // The span of `@a export class {}` starts after its decorators.
        let class = match ast.stmt_data(node) {
            StmtData::ExportNamedDeclaration(export) => export.declaration(ast).and_then(|decl| decl.as_class(ast)),
            StmtData::ExportDefaultDeclaration(export) => export.declaration(ast).as_class(ast),
            _ => None,
        };
        if let Some(decorator) = class.and_then(|class| class.decorators(ast).get_node(ast, 0)) {
            self.keep_comments_before(decorator.span_lo(ast).min(node.span_lo(ast)));
        }
        self.keep_comments_before(node.span_lo(ast));
    }

    pub(super) fn convert_stmts(
        &mut self,
        directives: SubRange<flat::Directive>,
        list: SubRange<flat::Stmt>,
    ) -> Vec<Stmt> {
        self.convert_body(directives, list, |converter, node| converter.convert_stmt(node))
    }

    pub(super) fn convert_braced_list(&mut self, list: SubRange<flat::Stmt>, span: Span) -> BlockStmt {
        let stmts = self.convert_stmts(SubRange::empty(), list);
        self.keep_comments_before_brace(span);
        BlockStmt { span, ctxt: Default::default(), stmts }
    }

    fn convert_block(&mut self, node: flat::BlockStatement) -> BlockStmt {
        self.convert_braced_list(node.body(self.ast), self.get_span(node))
    }

    #[inline(always)]
    pub(super) fn convert_stmt(&mut self, node: flat::Stmt) -> Stmt {
        self.convert_stmt_at_cost(node, NESTING_DEPTH)
    }

    fn convert_stmt_at_cost(&mut self, node: flat::Stmt, cost: u32) -> Stmt {
        if !self.descend(node, cost) {
            return Stmt::default();
        }
        let stmt = match self.ast.stmt_data(node) {
            StmtData::IfStatement(branch) => self.convert_if(branch),
            _ => self.convert_other_stmt(node),
        };
        self.state.depth -= cost;
        stmt
    }

    #[inline]
    fn convert_if(&mut self, node: flat::IfStatement) -> Stmt {
        let ast = self.ast;
        let test = self.convert_expr(node.test(ast));
        let cons = self.convert_child_stmt(node.consequent(ast));
        let alt = match node.alternate(ast) {
            Some(alt) if alt.is_if_statement(ast) => Some(Box::new(self.convert_stmt_at_cost(alt, LINK_DEPTH))),
            Some(alt) => Some(self.convert_child_stmt(alt)),
            None => None,
        };
        Stmt::If(IfStmt { span: self.get_span(node), test, cons, alt })
    }

    fn convert_child_stmt(&mut self, node: flat::Stmt) -> Box<Stmt> {
        Box::new(self.convert_stmt(node))
    }

    /// Separate from `convert_stmt_at_cost` to keep that function's stack frame small, since it recurses for each
    /// `else if`.
    #[inline(never)]
    fn convert_other_stmt(&mut self, node: flat::Stmt) -> Stmt {
        let (ast, span) = (self.ast, self.get_span(node));
        match ast.stmt_data(node) {
            StmtData::ExpressionStatement(statement) => {
                let mut expr = self.convert_expr(statement.expression(ast));
                // Without its parentheses or its type assertion, a string would read as a directive.
                if let Expr::Lit(Lit::Str(_)) = *expr {
                    expr = Box::new(ParenExpr { span, expr }.into());
                }
                Stmt::Expr(ExprStmt { span, expr })
            }
            StmtData::Declaration(decl) => {
                let mut decl = self.convert_decl(decl);
                self.annotate_declaration(&mut decl, span);
                Stmt::Decl(decl)
            }
            StmtData::BlockStatement(block) => Stmt::Block(self.convert_block(block)),
            StmtData::ReturnStatement(statement) => {
                if self.state.context.contains(Context::FORBIDS_RETURN) {
                    self.report_error(ast::get_span_prefix(span, 6), "A return statement cannot be used here");
                }
                ReturnStmt { span, arg: self.convert_optional_expr(statement.argument(ast)) }.into()
            }
            StmtData::ThrowStatement(statement) => {
                ThrowStmt { span, arg: self.convert_expr(statement.argument(ast)) }.into()
            }
            StmtData::BreakStatement(jump) => {
                BreakStmt { span, label: jump.label(ast).map(|label| self.convert_label(label)) }.into()
            }
            StmtData::ContinueStatement(jump) => {
                ContinueStmt { span, label: jump.label(ast).map(|label| self.convert_label(label)) }.into()
            }
            StmtData::WhileStatement(statement) => {
                let test = self.convert_expr(statement.test(ast));
                WhileStmt { span, test, body: self.convert_child_stmt(statement.body(ast)) }.into()
            }
            StmtData::DoWhileStatement(statement) => {
                let body = self.convert_child_stmt(statement.body(ast));
                DoWhileStmt { span, body, test: self.convert_expr(statement.test(ast)) }.into()
            }
            StmtData::WithStatement(statement) => {
                self.report_strict_mode_error(ast::get_span_prefix(span, 4), "With statements");
                let obj = self.convert_expr(statement.object(ast));
                WithStmt { span, obj, body: self.convert_child_stmt(statement.body(ast)) }.into()
            }
            StmtData::ForStatement(statement) => self.convert_for(statement),
            StmtData::ForInStatement(statement) => self.convert_for_in(statement),
            StmtData::ForOfStatement(statement) => self.convert_for_of(statement),
            StmtData::LabeledStatement(statement) => self.convert_labeled(statement),
            StmtData::SwitchStatement(statement) => self.convert_switch(statement),
            StmtData::TryStatement(statement) => self.convert_try(statement),
            StmtData::IfStatement(statement) => self.convert_if(statement),
            StmtData::DebuggerStatement(_) => DebuggerStmt { span }.into(),
            StmtData::EmptyStatement(_) => EmptyStmt { span }.into(),
            StmtData::ImportDeclaration(_)
            | StmtData::ExportNamedDeclaration(_)
            | StmtData::ExportDefaultDeclaration(_)
            | StmtData::ExportAllDeclaration(_)
            | StmtData::TsExportAssignment(_)
            | StmtData::TsNamespaceExportDeclaration(_) => {
                self.report_misplaced_module_decl(span);
                Stmt::default()
            }
        }
    }

    /// swc_core's tree has no `using` in the head of a `for (;;)`. The declaration is evaluated once and is not
    /// copied for each iteration, so `{ using a = b; for (;;) {} }` is equivalent.
    fn convert_for(&mut self, node: flat::ForStatement) -> Stmt {
        let (ast, span) = (self.ast, self.get_span(node));
        let (mut init, mut using) = (None, None);
        match node.init(ast).map(|init| ast.for_statement_init_data(init)) {
            Some(ForStatementInitData::Expr(expr)) => init = Some(VarDeclOrExpr::Expr(self.convert_expr(expr))),
            Some(ForStatementInitData::VariableDeclaration(decl)) => match self.convert_variables(decl) {
                Decl::Var(decl) => init = Some(VarDeclOrExpr::VarDecl(decl)),
                decl => using = Some(decl),
            },
            None => {}
        }
        let test = self.convert_optional_expr(node.test(ast));
        let update = self.convert_optional_expr(node.update(ast));
        let statement = Stmt::For(ForStmt { span, init, test, update, body: self.convert_child_stmt(node.body(ast)) });
        match using {
            Some(using) => ast::block_stmt(vec![Stmt::Decl(using), statement], span),
            None => statement,
        }
    }

    fn convert_labeled(&mut self, node: flat::LabeledStatement) -> Stmt {
        let (ast, span) = (self.ast, self.get_span(node));
        let label = self.convert_label(node.label(ast));
        let mut body = self.convert_child_stmt(node.body(ast));
        // The label belongs on the loop within the block that `convert_for` made.
        if !node.body(ast).is_block_statement(ast)
            && let Stmt::Block(block) = &mut *body
            && let Some(statement) = block.stmts.pop()
        {
            block.stmts.push(LabeledStmt { span: statement.span(), label, body: Box::new(statement) }.into());
            return *body;
        }
        LabeledStmt { span, label, body }.into()
    }

    fn convert_for_in(&mut self, node: flat::ForInStatement) -> Stmt {
        let ast = self.ast;
        let left = self.convert_for_head(node.left(ast), "for-in");
        let right = self.convert_expr(node.right(ast));
        ForInStmt { span: self.get_span(node), left, right, body: self.convert_child_stmt(node.body(ast)) }.into()
    }

    fn convert_for_of(&mut self, node: flat::ForOfStatement) -> Stmt {
        let (ast, span) = (self.ast, self.get_span(node));
        let is_await = node.r#await(ast);
        if is_await {
            self.record_await(ast::get_span_prefix(span, 3));
        }
        let left = self.convert_for_head(node.left(ast), "for-of");
        let right = self.convert_expr(node.right(ast));
        ForOfStmt { span, is_await, left, right, body: self.convert_child_stmt(node.body(ast)) }.into()
    }

    fn convert_for_head(&mut self, node: flat::ForStatementLeft, loop_name: &str) -> ForHead {
        let ast = self.ast;
        let decl = match ast.for_statement_left_data(node) {
            ForStatementLeftData::VariableDeclaration(decl) => decl,
            ForStatementLeftData::AssignmentTarget(target) => {
                return ForHead::Pat(Box::new(self.convert_loop_target(target)));
            }
        };
        let span = self.get_span(decl);
        if decl.declarators(ast).len() > 1 {
            self.report_error(span, format!("{loop_name} loops must have a single declaration"));
        }
        if let Some(declarator) =
            iter_nodes(ast, decl.declarators(ast)).find(|declarator| declarator.init(ast).is_some())
        {
            let is_simple_var = decl.kind(ast) == VariableKind::Var && declarator.id(ast).is_binding_identifier(ast);
            if is_simple_var && loop_name == "for-in" {
                self.report_strict_mode_error(span, "Variable initializers inside for-in loops");
            } else {
                self.report_error(span, format!("{loop_name} loop variables cannot have an initializer"));
            }
        }
        match self.convert_variables(decl) {
            Decl::Using(using) => ForHead::UsingDecl(using),
            decl => ForHead::VarDecl(decl.expect_var()),
        }
    }

    fn convert_switch(&mut self, node: flat::SwitchStatement) -> Stmt {
        let (ast, span) = (self.ast, self.get_span(node));
        let discriminant = self.convert_expr(node.discriminant(ast));
        let mut has_default = false;
        let cases = self.convert_list(node.cases(ast), |converter, case| {
            let span = converter.get_span(case);
            converter.keep_comments_before(case.span_lo(ast));
            let test = converter.convert_optional_expr(case.test(ast));
            if test.is_none() && std::mem::replace(&mut has_default, true) {
                converter.report_error(ast::get_span_prefix(span, 7), "Multiple default clauses are not allowed");
            }
            SwitchCase { span, test, cons: converter.convert_stmts(SubRange::empty(), case.consequent(ast)) }
        });
        self.keep_comments_before_brace(span);
        SwitchStmt { span, body_ctxt: Default::default(), discriminant, cases }.into()
    }

    fn convert_try(&mut self, node: flat::TryStatement) -> Stmt {
        let ast = self.ast;
        let block = self.convert_block(node.block(ast));
        let handler = node.handler(ast).map(|handler| CatchClause {
            span: self.get_span(handler),
            param: handler.param(ast).map(|param| self.convert_pattern(param)),
            body: self.convert_block(handler.body(ast)),
        });
        let finalizer = node.finalizer(ast).map(|finalizer| self.convert_block(finalizer));
        Stmt::Try(Box::new(TryStmt { span: self.get_span(node), block, handler, finalizer }))
    }

    #[inline]
    pub(super) fn convert_decl(&mut self, node: flat::Decl) -> Decl {
        let ast = self.ast;
        match ast.decl_data(node) {
            DeclData::VariableDeclaration(decl) if decl.declare(ast) => {
                self.with_context(self.state.context | Context::AMBIENT, |converter| converter.convert_variables(decl))
            }
            DeclData::VariableDeclaration(decl) => self.convert_variables(decl),
            DeclData::Function(function) => {
                let FnExpr { ident, function } = self.convert_function_expr(function);
                Decl::Fn(FnDecl { ident: ident.unwrap_or_default(), declare: false, function })
            }
            DeclData::Class(class) if !class.declare(ast) && !self.state.context.contains(Context::AMBIENT) => {
                let ClassExpr { ident, class } = self.convert_class_expr(class);
                Decl::Class(ClassDecl { ident: ident.unwrap_or_default(), declare: false, class })
            }
            _ => self.convert_typescript_decl(node),
        }
    }

    /// Returns a `Decl::SymbolRef` or a `Decl::Using`.
    fn convert_variables(&mut self, node: flat::VariableDeclaration) -> Decl {
        let (ast, span) = (self.ast, self.get_span(node));
        let decls = self.convert_list(node.declarators(ast), |converter, declarator| {
            let mut name = converter.convert_pattern(declarator.id(ast));
            if converter.keeps_types {
                converter.annotate_pattern(&mut name, declarator.type_annotation(ast), false);
            }
            let init = converter.convert_optional_expr(declarator.init(ast));
            VarDeclarator { span: converter.get_span(declarator), name, init, definite: false }
        });
        if node.kind(ast) != VariableKind::Var {
            for declarator in &decls {
                ast::for_each_pattern_name(&declarator.name, &mut |name| self.check_lexical_name(name));
            }
        }
        let kind = match node.kind(ast) {
            VariableKind::Var => VarDeclKind::Var,
            VariableKind::Let => VarDeclKind::Let,
            VariableKind::Const => VarDeclKind::Const,
            kind @ (VariableKind::Using | VariableKind::AwaitUsing) => {
                let is_await = kind == VariableKind::AwaitUsing;
                if is_await {
                    self.record_await(ast::get_span_prefix(span, 5));
                }
                return Decl::Using(Box::new(UsingDecl { span, is_await, decls }));
            }
        };
        let declare = node.declare(ast) || self.state.context.contains(Context::AMBIENT);
        Decl::Var(Box::new(VarDecl { span, ctxt: Default::default(), kind, declare, decls }))
    }
}
