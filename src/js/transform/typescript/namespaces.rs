//! Converts a namespace to a closure that fills an object. Enums use the same shape.

use swc_core::common::{DUMMY_SP, Span, util::take::Take};
use swc_core::ecma::ast::*;

use super::members::{Closure, Member, OpenTable, TableId};
use super::statements::{ListContext, Namespace, StatementList};
use crate::base::escape;
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::semantic::bind::Binder;

/// One declaration of an enum or a namespace.
pub(super) struct ObjectDecl {
    pub name: Ident,
    /// The closure parameter that holds the object.
    pub parameter: Ident,
    pub members: TableId,
    is_exported: bool,
    span: Span,
}

impl Binder<'_> {
    /// Declares the enum or namespace `name` in `list`, merging it with any earlier declaration of that name.
    pub(super) fn declare_object(
        &mut self,
        name: Ident,
        is_exported: bool,
        span: Span,
        list: &mut StatementList,
    ) -> ObjectDecl {
        let tables = &mut self.typescript.members;
        // The cases of a `switch` are separate lists in one scope.
        let mut earlier_case_member = None;
        if list.context.namespace.is_none()
            && let Some((_, entry)) = self.scopes.find_entry(&name)
            && entry.scope == self.scopes.current
            && let Some(id) = entry.member
            && let member @ Member::Object(_) = tables.get_member(id)
        {
            list.declared_names.insert(name.sym.clone());
            earlier_case_member = Some(member);
        }
        let target_table = list.get_target_table(is_exported);
        let members = match tables.find_member(target_table, &name.sym).or(earlier_case_member) {
            Some(Member::Object(table)) => *table,
            _ => tables.create_table(),
        };
        for table in [target_table, list.locals] {
            tables.insert_member(table, name.sym.clone(), Member::Object(members));
        }
        let parameter = self.scopes.generate_identifier(name.sym.clone(), name.span);
        ObjectDecl { name, parameter, members, is_exported, span }
    }

    pub(super) fn convert_namespace(
        &mut self,
        decl: TsModuleDecl,
        is_exported: bool,
        span: Span,
        list: &mut StatementList,
    ) {
        let TsModuleDecl { id: TsModuleName::Ident(name), body: Some(body), global: false, declare, .. } = decl else {
            return;
        };
        let items = match body {
            TsNamespaceBody::TsModuleBlock(block) => block.body,
            TsNamespaceBody::TsNamespaceDecl(inner) => vec![self.expand_dotted_namespace(inner, span)],
        };
        let object = self.declare_object(name, is_exported, span, list);
        let is_ambient = declare || list.context.is_ambient;
        let namespace = Some(Namespace { members: object.members, parameter: object.parameter.clone() });

        self.typescript.members.enclosing_tables.push(OpenTable { id: object.members, is_enum: false });
        let body = self.convert_list(items, ListContext { namespace, is_top_level: false, is_ambient });
        self.typescript.members.enclosing_tables.pop();

        let closure = Closure { members: object.members, locals: Some(body.locals) };
        self.typescript.members.closures.insert(object.parameter.binding_key(), closure);
        let stmts: Vec<Stmt> = body.items.into_iter().filter_map(ModuleItem::stmt).collect();
        list.declares_values |= body.declares_values;
        if !is_ambient && (body.declares_values || !stmts.is_empty()) {
            list.push_object(object, stmts);
        }
    }

    /// Returns `export namespace b {}` for the `inner` part of `namespace a.b {}`.
    fn expand_dotted_namespace(&mut self, mut inner: TsNamespaceDecl, span: Span) -> ModuleItem {
        // After a dot the name may be a reserved word. A generated key makes its variable get another name.
        if escape::is_reserved_word(&inner.id.sym) {
            inner.id.set_binding_key(self.scopes.generate_key());
        }
        let (id, body) = (inner.id.into(), Some(*inner.body));
        let decl = TsModuleDecl { span, declare: false, global: false, namespace: true, id, body };
        ExportDecl { span, decl: decl.into() }.into()
    }
}

impl StatementList {
    /// Appends `var E = ((E) => { …; return E })(E || {})`, which tree shaking can remove as one statement.
    pub fn push_top_level_enum(&mut self, object: ObjectDecl, mut stmts: Vec<Stmt>, is_pure: bool) {
        let ObjectDecl { name, parameter, span, is_exported, .. } = object;
        stmts.push(ast::return_stmt(parameter.clone().into()));
        let argument = ast::binary_expr(BinaryOp::LogicalOr, name.clone().into(), ObjectLit::dummy().into(), name.span);
        let call = create_closure_call(parameter, stmts, argument, span).with_pure(is_pure);
        let is_first_declaration = self.declared_names.insert(name.sym.clone());
        let decl = ast::var_decl(VarDeclKind::Var, vec![ast::var_declarator(name, Some(call.into()))], span);
        self.push_declaration(decl, (is_exported && is_first_declaration).then_some(span));
    }

    /// Appends `var N; ((N) => { … })(N || (N = {}))`.
    pub fn push_object(&mut self, object: ObjectDecl, stmts: Vec<Stmt>) {
        let ObjectDecl { name, parameter, span, is_exported, .. } = object;
        let read_or_initialize = |value: Expr, target: AssignTarget| {
            let initialization = ast::assign_expr(target, ObjectLit::dummy().into(), name.span);
            ast::binary_expr(BinaryOp::LogicalOr, value, initialization, name.span)
        };
        let argument = match &self.context.namespace {
            Some(parent) if is_exported => {
                let property = ast::member_node(parent.parameter.clone().into(), name.sym.clone(), name.span);
                ast::assign_variable(&name, read_or_initialize(property.clone().into(), property.into()))
            }
            _ => read_or_initialize(name.clone().into(), name.clone().into()),
        };
        if self.declared_names.insert(name.sym.clone()) {
            let is_top_level = self.context.is_top_level;
            let kind = if is_top_level { VarDeclKind::Var } else { VarDeclKind::Let };
            let decl = ast::var_decl(kind, vec![ast::var_declarator(name, None)], span.shrink_to_lo());
            self.push_declaration(decl, (is_exported && is_top_level).then_some(span.shrink_to_lo()));
        }
        self.items.push(ast::expr_stmt_at(create_closure_call(parameter, stmts, argument, span).into(), span).into());
    }
}

/// `((parameter) => { stmts })(argument)`
fn create_closure_call(parameter: Ident, stmts: Vec<Stmt>, argument: Expr, span: Span) -> CallExpr {
    let body = Box::new(ArrowFunctionBody::FunctionBody(FunctionBody { span, stmts }));
    let closure = ArrowExpr { span, params: vec![parameter.into()], body, ..ArrowExpr::dummy() };
    ast::call_node(closure.into(), [argument], DUMMY_SP)
}

/// Returns the body of the closure if `stmt` is a call from [`create_closure_call`], which has no source position.
pub(super) fn get_closure_body(stmt: &mut Stmt) -> Option<&mut Vec<Stmt>> {
    let call = stmt.as_mut_expr()?.expr.as_mut_call()?;
    match &mut *call.callee.as_mut_expr()?.as_mut_arrow()?.body {
        ArrowFunctionBody::FunctionBody(body) if ast::is_generated_span(call.span) => Some(&mut body.stmts),
        _ => None,
    }
}
