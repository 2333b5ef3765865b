//! Converts one statement list: erases the type-only declarations and dispatches on the rest.

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::members::{Member, OpenTable, TableId};
use super::type_metadata::{self, syntax};
use crate::js::ast;
use crate::js::semantic::bind::Binder;

/// The namespace whose body is being converted.
pub(super) struct Namespace {
    pub members: TableId,
    /// The closure parameter that holds the namespace object.
    pub parameter: Ident,
}

/// Where a statement list is.
#[derive(Default)]
pub(super) struct ListContext {
    /// `Some` if the list is the body of a namespace.
    pub namespace: Option<Namespace>,
    pub is_top_level: bool,
    /// The list is inside `declare`, so it generates no code and only its constants matter.
    pub is_ambient: bool,
}

/// The output of converting a statement list.
pub(super) struct StatementList {
    pub context: ListContext,
    pub items: Vec<ModuleItem>,
    pub locals: TableId,
    /// The names that already have a variable in this list, with which an enum or a namespace merges.
    pub declared_names: FxHashSet<Atom>,
    /// The list declares a variable, a function or a class, possibly with `declare`.
    pub declares_values: bool,
}

impl StatementList {
    /// Returns the table that a declaration in this list belongs to.
    pub fn get_target_table(&self, is_exported: bool) -> TableId {
        match &self.context.namespace {
            Some(namespace) if is_exported => namespace.members,
            _ => self.locals,
        }
    }

    /// `export_span` is the span of the whole statement if `decl` is exported.
    pub fn push_declaration(&mut self, decl: Decl, export_span: Option<Span>) {
        match (export_span, &self.context.namespace, decl) {
            (None, _, decl) => self.items.push(Stmt::Decl(decl).into()),
            (Some(span), None, decl) => self.items.push(ExportDecl { span, decl }.into()),
            // An exported variable exists only on the namespace. The binder qualifies the assignment's target.
            (Some(span), Some(_), Decl::Var(var)) => {
                for declarator in var.decls {
                    if let (Ok(target), Some(value)) = (AssignTarget::try_from(declarator.name), declarator.init) {
                        self.items
                            .push(ast::expr_stmt_at(ast::assign_expr(target, *value, declarator.span), span).into());
                    }
                }
            }
            (Some(span), Some(namespace), decl) => {
                let mut assignments = Vec::new();
                ast::for_each_declared_name(&decl, &mut |ident| {
                    let target = ast::member_node(namespace.parameter.clone().into(), ident.sym.clone(), ident.span);
                    let assignment = ast::assign_expr(target, ident.clone().into(), ident.span);
                    assignments.push(ast::expr_stmt_at(assignment, span.shrink_to_hi()).into());
                });
                self.items.push(Stmt::Decl(decl).into());
                self.items.append(&mut assignments);
            }
        }
    }
}

impl Binder<'_> {
    /// Converts the statements of a block or a function body. Returns the table of their local declarations.
    #[inline]
    pub fn convert_typescript_stmts(&mut self, stmts: &mut Vec<Stmt>) -> Option<TableId> {
        if !self.typescript.is_enabled || !stmts.iter().filter_map(Stmt::as_decl).any(is_typescript_only) {
            return self.typescript.members.pending_locals.take();
        }
        let list = self.convert_list(stmts.drain(..).map(ModuleItem::Stmt).collect(), ListContext::default());
        stmts.extend(list.items.into_iter().filter_map(ModuleItem::stmt));
        Some(list.locals)
    }

    /// Converts the top-level statements. Returns the table of their declarations.
    pub fn convert_typescript_module(&mut self, module: &mut Module) -> Option<TableId> {
        if !self.typescript.is_enabled {
            return None;
        }
        self.prepare_decorator_metadata(module);
        if may_alias_type(&module.body) {
            self.typescript.type_aliases = type_metadata::find_type_aliases(module);
        }
        let mut items = std::mem::take(&mut module.body);
        if self.module.uses_commonjs {
            // `export =` runs last, wherever it is written.
            items.sort_by_key(|item| item.as_module_decl().is_some_and(ModuleDecl::is_ts_export_assignment));
            if self.module.may_be_commonjs && shadows_module_parameter(&items) {
                self.module.shadowed_module_key = Some(self.scopes.generate_key());
            }
        }
        let list = self.convert_list(items, ListContext { is_top_level: true, ..ListContext::default() });
        module.body = list.items;
        self.info.enums = self.typescript.members.collect_enum_constants();
        Some(list.locals)
    }

    pub(super) fn convert_list(&mut self, items: Vec<ModuleItem>, context: ListContext) -> StatementList {
        let mut list = StatementList {
            context,
            items: Vec::with_capacity(items.len()),
            locals: self.typescript.members.create_table(),
            declared_names: FxHashSet::default(),
            declares_values: false,
        };
        for item in &items {
            if let Some(decl @ (Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }))) =
                ast::get_declaration(item)
                && !is_typescript_only(decl)
            {
                list.declared_names.insert(ident.sym.clone());
            }
            if !list.context.is_top_level {
                self.hoist_member_variables(item, &list);
            }
        }
        self.typescript.members.enclosing_tables.push(OpenTable { id: list.locals, is_enum: false });
        for item in items {
            let is_type_alias = item.is_module_decl() && self.typescript.type_aliases.contains(&item.span().lo.0);
            if !is_type_alias {
                self.convert_item(item, &mut list);
            }
        }
        self.typescript.members.enclosing_tables.pop();
        list
    }

    /// Records the variables of `item` before any initializer is evaluated, so that they shadow outer constants.
    fn hoist_member_variables(&mut self, item: &ModuleItem, list: &StatementList) {
        let table = list.get_target_table(item.is_module_decl() || list.context.is_ambient);
        let mut declare = |ident: &Ident| self.typescript.members.declare_variable(table, &ident.sym);
        match (ast::get_declaration(item), item) {
            (Some(decl), _) => ast::for_each_declared_name(decl, &mut declare),
            (None, ModuleItem::Stmt(stmt)) => ast::for_each_var_name(stmt, &mut declare),
            (None, ModuleItem::ModuleDecl(ModuleDecl::TsImportEquals(alias))) if alias.is_export => declare(&alias.id),
            (None, ModuleItem::ModuleDecl(_)) => {}
        }
    }

    fn convert_item(&mut self, item: ModuleItem, list: &mut StatementList) {
        match item {
            ModuleItem::Stmt(Stmt::Decl(decl)) => self.convert_declaration(decl, None, list),
            ModuleItem::Stmt(stmt) => list.items.push(stmt.into()),
            ModuleItem::ModuleDecl(decl) => self.convert_module_decl(decl, list),
        }
    }

    fn convert_module_decl(&mut self, decl: ModuleDecl, list: &mut StatementList) {
        let keeps_unused_statements = self.input.file.keep_unused_import_statements;
        match decl {
            ModuleDecl::ExportDecl(export) => self.convert_declaration(export.decl, Some(export.span), list),
            ModuleDecl::TsImportEquals(alias) if !alias.is_type_only => self.convert_import_alias(*alias, list),
            ModuleDecl::TsExportAssignment(TsExportAssignment { span, expr }) => {
                let module = ast::bound_identifier("module", self.module.shadowed_module_key.unwrap_or_default(), span);
                let assignment = ast::assign_expr(ast::member_node(module.into(), "exports", span), *expr, span);
                list.items.push(ast::expr_stmt_at(assignment, span).into());
            }
            ModuleDecl::Import(mut import) if !import.type_only => {
                let is_bare = import.specifiers.is_empty()
                    && !self.info.comments.has_import_braces(&self.input.source.text, &import);
                import.specifiers.retain(|specifier| !specifier.is_type_only());
                if !import.specifiers.is_empty() || is_bare || keeps_unused_statements {
                    list.items.push(import.into());
                }
            }
            ModuleDecl::ExportNamed(mut export) if !export.type_only => {
                // `export {}` marks the file as a module, whereas `export {} from` is an unused import.
                let is_module_marker = export.specifiers.is_empty() && export.src.is_none();
                export.specifiers.retain(|specifier| !specifier.as_named().is_some_and(|named| named.is_type_only));
                if !export.specifiers.is_empty() || is_module_marker || keeps_unused_statements {
                    list.items.push(export.into());
                }
            }
            ModuleDecl::ExportAll(export) if !export.type_only => list.items.push(export.into()),
            ModuleDecl::ExportDefaultDecl(export) => {
                let name = match &export.decl {
                    DefaultDecl::Fn(FnExpr { ident, function }) if function.body.is_some() => ident,
                    DefaultDecl::Class(ClassExpr { ident, .. }) => ident,
                    _ => return,
                };
                if let Some(name) = name {
                    list.declared_names.insert(name.sym.clone());
                }
                list.items.push(export.into());
            }
            ModuleDecl::ExportDefaultExpr(export) => list.items.push(export.into()),
            _ => {}
        }
    }

    /// `export_span` is the span of the whole statement if `decl` is exported.
    fn convert_declaration(&mut self, decl: Decl, export_span: Option<Span>, list: &mut StatementList) {
        let is_exported = export_span.is_some() || list.context.is_ambient;
        let span = export_span.unwrap_or_else(|| decl.span());
        match decl {
            Decl::TsEnum(decl) => self.convert_enum(*decl, is_exported, span, list),
            Decl::TsModule(decl) => self.convert_namespace(*decl, is_exported, span, list),
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) => {}
            decl => {
                list.declares_values = true;
                if let Decl::Var(var) = &decl
                    && var.kind == VarDeclKind::Const
                {
                    self.record_constants(&var.decls, list.get_target_table(is_exported));
                }
                if !is_typescript_only(&decl) {
                    list.push_declaration(decl, export_span);
                }
            }
        }
    }

    /// Records the values that an enum initializer may use.
    fn record_constants(&mut self, declarators: &[VarDeclarator], table: TableId) {
        for declarator in declarators {
            if let VarDeclarator { name: Pat::Ident(name), init: Some(initializer), .. } = declarator
                && let Some(value) = self.evaluate_constant(initializer)
            {
                self.typescript.members.insert_member(table, name.sym.clone(), Member::Variable(Some(value)));
            }
        }
    }

    /// Converts `import a = b.c` or `import a = require("b")` to a constant.
    fn convert_import_alias(&mut self, alias: TsImportEqualsDecl, list: &mut StatementList) {
        let value = match alias.module_ref {
            TsModuleRef::TsEntityName(name) => entity_name_to_expr(name),
            TsModuleRef::TsExternalModuleRef(TsExternalModuleRef { span, expr: specifier }) => {
                self.typescript.require_aliases.insert(span.lo);
                ast::call_expr(ast::identifier("require", span).into(), [Expr::Lit(specifier.into())], span)
            }
        };
        let aliased_table = match self.typescript.members.resolve_dotted_name(&value, &self.scopes) {
            Some(Member::Object(table)) => Some(*table),
            _ => None,
        };
        if !alias.is_export && (!value.is_call() || !self.input.file.keep_unused_import_names) {
            self.typescript.imports.removable_aliases.insert(alias.id.span.lo);
        }
        let name = alias.id.sym.clone();
        let decl = ast::var_decl(VarDeclKind::Const, vec![ast::var_declarator(alias.id, Some(value))], alias.span);
        self.convert_declaration(decl, alias.is_export.then_some(alias.span), list);
        if let Some(table) = aliased_table {
            self.typescript.members.insert_member(list.get_target_table(alias.is_export), name, Member::Object(table));
        }
    }
}

fn entity_name_to_expr(name: TsEntityName) -> Expr {
    match name {
        TsEntityName::Ident(ident) => ident.into(),
        TsEntityName::TsQualifiedName(name) => {
            ast::member_node(entity_name_to_expr(name.left), name.right.sym, name.span).into()
        }
    }
}

/// Whether `decl` is not a valid JavaScript declaration.
fn is_typescript_only(decl: &Decl) -> bool {
    match decl {
        Decl::Class(class) => class.declare,
        Decl::Fn(function) => function.function.body.is_none(),
        Decl::Var(var) => var.declare,
        Decl::Using(_) => false,
        Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsEnum(_) | Decl::TsModule(_) => true,
    }
}

/// Whether a declaration other than `var` in `items` is named `module`.
fn shadows_module_parameter(items: &[ModuleItem]) -> bool {
    let mut is_shadowed = false;
    for decl in items.iter().filter_map(ast::get_declaration) {
        if !is_typescript_only(decl) && decl.as_var().is_none_or(|var| var.kind != VarDeclKind::Var) {
            ast::for_each_declared_name(decl, &mut |name| is_shadowed |= name.sym == "module");
        }
    }
    is_shadowed
}

/// Whether `items` has an `import a = b.c`, or exports the name of a type or a namespace. This test lets most modules
/// skip `type_metadata::find_type_aliases`.
fn may_alias_type(items: &[ModuleItem]) -> bool {
    let exported_name = items.iter().find_map(|item| match item.as_module_decl()? {
        ModuleDecl::ExportDefaultExpr(ExportDefaultExpr { expr, .. })
        | ModuleDecl::TsExportAssignment(TsExportAssignment { expr, .. }) => {
            Some(&syntax::get_root_identifier(expr)?.sym)
        }
        _ => None,
    });
    let mut pending = vec![items];
    while let Some(items) = pending.pop() {
        for item in items {
            let mut is_match = match item.as_module_decl() {
                Some(ModuleDecl::TsImportEquals(alias)) => alias.is_type_only || alias.module_ref.is_ts_entity_name(),
                Some(ModuleDecl::Import(import)) => import.specifiers.iter().any(|specifier| {
                    (import.type_only || specifier.is_type_only()) && Some(&specifier.local().sym) == exported_name
                }),
                _ => false,
            };
            if let Some(decl) = ast::get_declaration(item)
                && is_typescript_only(decl)
            {
                syntax::for_each_declared_name(decl, &mut |name| is_match |= Some(name) == exported_name);
                pending.extend(get_namespace_items(decl));
            }
            if is_match {
                return true;
            }
        }
    }
    false
}

/// Returns the statements in the braces of `decl` if it is a namespace, including one with a dotted name.
fn get_namespace_items(decl: &Decl) -> Option<&[ModuleItem]> {
    let mut body = decl.as_ts_module()?.body.as_ref()?;
    loop {
        match body {
            TsNamespaceBody::TsNamespaceDecl(inner) => body = &inner.body,
            TsNamespaceBody::TsModuleBlock(block) => return Some(&block.body),
        }
    }
}
