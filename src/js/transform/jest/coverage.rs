//! Inserts coverage counters into a newly parsed tree, for the nodes that Istanbul counts.

use std::mem::take;

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::coverage_hints::{Hint, Hints};
use super::coverage_map::{BranchId, CoverageMap};
use crate::js::parse::comments::Comments;
use crate::js::semantic::bind::get_directive_text;
use crate::js::{CompileInput, ast};

/// Returns `None`, and changes nothing, if coverage is off or a comment ignores the file.
pub(crate) fn instrument_module(module: &mut Module, comments: &Comments, input: CompileInput) -> Option<CoverageMap> {
    if !input.options.jest?.coverage || input.syntax.is_value_module() {
        return None;
    }
    let text = &input.source.text;
    let hints = Hints::from_comments(text, &comments.all);
    if hints.ignores_file() {
        return None;
    }
    let mut instrumenter = Instrumenter { map: CoverageMap::new(&input.source.display_path, text), hints };
    let directive_count = module.body.iter().take_while(|item| item.as_stmt().is_some_and(is_directive)).count();
    let mut items = module.body.split_off(directive_count);
    instrumenter.visit_mut_module_items(&mut items);
    module.body.append(&mut items);
    Some(instrumenter.map)
}

/// Whether `stmt` is a directive, provided that only directives precede it.
pub(super) fn is_directive(stmt: &Stmt) -> bool {
    get_directive_text(stmt).is_some()
}

fn create_counter_stmt(counter: Expr) -> Stmt {
    ast::expr_stmt_at(counter, DUMMY_SP)
}

/// `(counter, expr)`
fn prepend_counter(expr: &mut Expr, counter: Expr) {
    let span = expr.span();
    *expr = SeqExpr { span, exprs: vec![Box::new(counter), Box::new(expr.take())] }.into();
}

/// Returns the span of `expr` without parentheses, which Istanbul's tree does not have.
fn get_span(expr: &Expr) -> Span {
    expr.unwrap_parens().span()
}

/// Returns the span of `decl`, including any decorators before `export`.
fn get_export_span(decl: &ModuleDecl) -> Span {
    let class = match decl {
        ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Class(ClassDecl { class, .. }), .. })
        | ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
            decl: DefaultDecl::Class(ClassExpr { class, .. }), ..
        }) => class,
        _ => return decl.span(),
    };
    class.decorators.first().map_or(decl.span(), |decorator| decorator.span.to(decl.span()))
}

fn get_first_character_span(span: Span) -> Span {
    ast::get_span_prefix(span, 1)
}

fn is_function_or_class(expr: &Expr) -> bool {
    matches!(expr.unwrap_parens(), Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_))
}

struct Instrumenter {
    map: CoverageMap,
    hints: Hints,
}

impl Instrumenter {
    /// Consumes the hints before `span`, and returns whether they exclude that node.
    fn take_ignore_hint(&mut self, span: Span) -> bool {
        self.hints.take(span) == Some(Hint::Next)
    }

    /// Adds to `counters` those that must run directly before `stmt`.
    fn instrument_statement(&mut self, stmt: &mut Stmt, counters: &mut Vec<Stmt>) {
        let span = stmt.span();
        let hint = self.hints.take(span);
        if hint == Some(Hint::Next) {
            return;
        }
        if !matches!(stmt, Stmt::Decl(_) | Stmt::Block(_) | Stmt::Empty(_)) {
            counters.push(create_counter_stmt(self.map.add_statement(span)));
        }
        match stmt {
            Stmt::Decl(decl) => self.instrument_declaration(decl, counters),
            // A loop must stay the direct body of its label.
            Stmt::Labeled(labeled) => self.instrument_statement(&mut labeled.body, counters),
            Stmt::If(stmt) => self.instrument_if(stmt, hint),
            Stmt::Switch(stmt) => self.instrument_switch(stmt),
            _ => stmt.visit_mut_children_with(self),
        }
    }

    /// Instruments the body of an `if` or a loop, which becomes a block if it needs counters.
    fn instrument_body(&mut self, body: &mut Stmt, branch_counter: Option<Expr>) {
        let mut stmts: Vec<Stmt> = branch_counter.into_iter().map(create_counter_stmt).collect();
        self.instrument_statement(body, &mut stmts);
        if !stmts.is_empty() {
            let span = body.span();
            stmts.push(body.take());
            *body = ast::block_stmt(stmts, span);
        }
    }

    fn instrument_if(&mut self, stmt: &mut IfStmt, hint: Option<Hint>) {
        let branch = self.map.add_branch("if", stmt.span);
        self.visit_mut_expr(&mut stmt.test);
        if hint != Some(Hint::If) {
            let counter = self.map.add_branch_arm(branch, Some(stmt.span));
            self.instrument_body(&mut stmt.cons, Some(counter));
        }
        if hint != Some(Hint::Else) {
            let counter = self.map.add_branch_arm(branch, stmt.alt.as_ref().map(Spanned::span));
            match &mut stmt.alt {
                Some(alternate) => self.instrument_body(alternate, Some(counter)),
                None => stmt.alt = Some(Box::new(create_counter_stmt(counter))),
            }
        }
    }

    fn instrument_switch(&mut self, stmt: &mut SwitchStmt) {
        let branch = self.map.add_branch("switch", stmt.span);
        self.visit_mut_expr(&mut stmt.discriminant);
        for case in &mut stmt.cases {
            if !self.take_ignore_hint(case.span) {
                let counter = self.map.add_branch_arm(branch, Some(case.span));
                case.visit_mut_children_with(self);
                case.cons.insert(0, create_counter_stmt(counter));
            }
        }
    }

    fn instrument_declaration(&mut self, decl: &mut Decl, counters: &mut Vec<Stmt>) {
        match decl {
            Decl::Var(var) if !var.declare => self.instrument_declarators(&mut var.decls, Some(counters)),
            Decl::Using(using) => self.instrument_declarators(&mut using.decls, Some(counters)),
            Decl::Fn(FnDecl { ident, function, .. }) => self.instrument_function(Some(ident), function.span, function),
            Decl::Class(class) if !class.declare => class.visit_mut_children_with(self),
            Decl::TsModule(namespace) if !namespace.declare => namespace.visit_mut_children_with(self),
            _ => {}
        }
    }

    /// If possible, appends each counter to `counters`, which run before the declaration. That preserves the inferred
    /// name of a function, and the value of a constant that an enum uses.
    fn instrument_declarators(&mut self, declarators: &mut [VarDeclarator], mut counters: Option<&mut Vec<Stmt>>) {
        for (index, declarator) in declarators.iter_mut().enumerate() {
            if self.take_ignore_hint(declarator.span) {
                continue;
            }
            declarator.name.visit_mut_with(self);
            let Some(value) = &mut declarator.init else { continue };
            let counter = self.map.add_statement(get_span(value));
            match &mut counters {
                Some(counters) if index == 0 || is_function_or_class(value) => {
                    counters.push(create_counter_stmt(counter));
                    if !is_function_or_class(value) {
                        self.hints.take(get_span(value));
                    }
                    self.visit_mut_expr(value);
                }
                _ => self.instrument_value(value, counter),
            }
        }
    }

    /// As in Istanbul, a hint directly before an initializer or a default value has no effect.
    fn instrument_value(&mut self, value: &mut Expr, counter: Expr) {
        self.hints.take(get_span(value));
        self.visit_mut_expr(value);
        prepend_counter(value, counter);
    }

    fn instrument_default_value(&mut self, pattern_span: Span, value: &mut Expr) {
        let branch = self.map.add_branch("default-arg", pattern_span);
        let counter = self.map.add_branch_arm(branch, Some(get_span(value)));
        self.instrument_value(value, counter);
    }

    fn instrument_field_value(&mut self, value: &mut Option<Box<Expr>>) {
        if let Some(value) = value {
            let counter = self.map.add_statement(get_span(value));
            self.instrument_value(value, counter);
        }
    }

    /// `span` is that of the whole function or method.
    fn instrument_function(&mut self, name: Option<&Ident>, span: Span, function: &mut Function) {
        let Some(body) = &function.body else { return };
        let declaration = name.map_or(get_first_character_span(span), |name| name.span);
        let counter = self.map.add_function(name.map(|name| name.sym.as_str()), declaration, body.span);
        function.visit_mut_children_with(self);
        insert_function_counter(function.body.as_mut(), counter);
    }

    fn instrument_arrow(&mut self, arrow: &mut ArrowExpr) {
        let body_span = match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => body.span,
            ArrowFunctionBody::Expr(value) => get_span(value),
        };
        let counter = self.map.add_function(None, get_first_character_span(arrow.span), body_span);
        arrow.visit_mut_children_with(self);
        match &mut *arrow.body {
            ArrowFunctionBody::FunctionBody(body) => insert_function_counter(Some(body), counter),
            ArrowFunctionBody::Expr(value) => {
                prepend_counter(value, self.map.add_statement(body_span));
                prepend_counter(value, counter);
            }
        }
    }

    /// Counts `arm` as an arm of `branch`, unless it has a hint.
    fn instrument_arm(&mut self, branch: BranchId, arm: &mut Expr) {
        let span = get_span(arm);
        let is_counted = self.hints.peek(span) != Some(Hint::Next);
        let counter = is_counted.then(|| self.map.add_branch_arm(branch, Some(span)));
        self.visit_mut_expr(arm);
        if let Some(counter) = counter {
            prepend_counter(arm, counter);
        }
    }

    /// All operands of nested `&&`, `||` and `??` are arms of one branch.
    fn instrument_operands(&mut self, branch: BranchId, logical: &mut BinExpr) {
        for operand in [&mut logical.left, &mut logical.right] {
            match operand.unwrap_parens_mut() {
                Expr::Bin(nested) if nested.op.may_short_circuit() => {
                    if !self.take_ignore_hint(nested.span) {
                        self.instrument_operands(branch, nested);
                    }
                }
                _ => self.instrument_arm(branch, operand),
            }
        }
    }
}

fn insert_function_counter(body: Option<&mut FunctionBody>, counter: Expr) {
    if let Some(FunctionBody { stmts, .. }) = body {
        stmts.insert(stmts.iter().take_while(|stmt| is_directive(stmt)).count(), create_counter_stmt(counter));
    }
}

impl VisitMut for Instrumenter {
    fn visit_mut_ts_type(&mut self, _: &mut TsType) {}

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        for mut item in take(items) {
            let mut counters = Vec::new();
            match &mut item {
                ModuleItem::Stmt(stmt) => self.instrument_statement(stmt, &mut counters),
                ModuleItem::ModuleDecl(decl) if self.take_ignore_hint(get_export_span(decl)) => {}
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => {
                    if !self.take_ignore_hint(export.decl.span()) {
                        self.instrument_declaration(&mut export.decl, &mut counters);
                    }
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export))
                    if self.take_ignore_hint(export.decl.span()) => {}
                ModuleItem::ModuleDecl(decl) => decl.visit_mut_children_with(self),
            }
            items.extend(counters.into_iter().map(ModuleItem::Stmt));
            items.push(item);
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        for mut stmt in take(stmts) {
            self.instrument_statement(&mut stmt, stmts);
            stmts.push(stmt);
        }
    }

    /// Reached only for the body of a loop or of `with`.
    fn visit_mut_stmt(&mut self, body: &mut Stmt) {
        self.instrument_body(body, None);
    }

    /// Reached only for the head of a loop.
    fn visit_mut_var_decl(&mut self, var: &mut VarDecl) {
        if !self.take_ignore_hint(var.span) {
            self.instrument_declarators(&mut var.decls, None);
        }
    }

    fn visit_mut_block_stmt(&mut self, block: &mut BlockStmt) {
        if !self.take_ignore_hint(block.span) {
            self.visit_mut_stmts(&mut block.stmts);
        }
    }

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        if !self.take_ignore_hint(body.span) {
            let mut stmts = body.stmts.split_off(body.stmts.iter().take_while(|stmt| is_directive(stmt)).count());
            self.visit_mut_stmts(&mut stmts);
            body.stmts.append(&mut stmts);
        }
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let expr = expr.unwrap_parens_mut();
        let is_ignored = self.take_ignore_hint(expr.span());
        match expr {
            Expr::Fn(_) | Expr::Arrow(_) | Expr::Cond(_) if is_ignored => {}
            Expr::Arrow(arrow) => self.instrument_arrow(arrow),
            Expr::Cond(conditional) => {
                let branch = self.map.add_branch("cond-expr", conditional.span);
                self.visit_mut_expr(&mut conditional.test);
                self.instrument_arm(branch, &mut conditional.cons);
                self.instrument_arm(branch, &mut conditional.alt);
            }
            Expr::Bin(logical) if logical.op.may_short_circuit() => {
                if !is_ignored {
                    let branch = self.map.add_branch("binary-expr", logical.span);
                    self.instrument_operands(branch, logical);
                }
            }
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_fn_expr(&mut self, FnExpr { ident, function }: &mut FnExpr) {
        self.instrument_function(ident.as_ref(), function.span, function);
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        let span = prop.span();
        match prop {
            Prop::Method(MethodProp { key, function })
            | Prop::Getter(GetterProp { key, function, .. })
            | Prop::Setter(SetterProp { key, function, .. }) => {
                if !self.take_ignore_hint(span) {
                    key.visit_mut_with(self);
                    self.instrument_function(None, span, function);
                }
            }
            _ => prop.visit_mut_children_with(self),
        }
    }

    fn visit_mut_class_member(&mut self, member: &mut ClassMember) {
        let span = member.span();
        match member {
            // Istanbul neither counts these members nor reads their hints, but it counts the code in them.
            ClassMember::PrivateMethod(_) | ClassMember::AutoAccessor(_) | ClassMember::StaticBlock(_) => {
                member.visit_mut_children_with(self);
            }
            _ if self.take_ignore_hint(span) => {}
            ClassMember::Method(ClassMethod { key, function, .. }) => {
                key.visit_mut_with(self);
                self.instrument_function(None, span, function);
            }
            ClassMember::Constructor(constructor) => {
                let Some(body) = &constructor.body else { return };
                let counter = self.map.add_function(None, get_first_character_span(span), body.span);
                constructor.visit_mut_children_with(self);
                insert_function_counter(constructor.body.as_mut(), counter);
            }
            ClassMember::ClassProp(ClassProp { key, value, decorators, .. }) => {
                decorators.visit_mut_with(self);
                key.visit_mut_with(self);
                self.instrument_field_value(value);
            }
            ClassMember::PrivateProp(PrivateProp { value, decorators, .. }) => {
                decorators.visit_mut_with(self);
                self.instrument_field_value(value);
            }
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => {}
        }
    }

    fn visit_mut_assign_pat(&mut self, pattern: &mut AssignPat) {
        if !self.take_ignore_hint(pattern.span) {
            pattern.left.visit_mut_with(self);
            self.instrument_default_value(pattern.span, &mut pattern.right);
        }
    }

    /// A hint before a property belongs to the property, on which it has no effect.
    fn visit_mut_key_value_pat_prop(&mut self, prop: &mut KeyValuePatProp) {
        self.hints.take(prop.key.span());
        prop.visit_mut_children_with(self);
    }
}
