//! Collects the declarations, imports and exports of a module that is not bound yet.

use std::sync::OnceLock;

use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::model::*;
use super::{metadata, syntax};
use crate::js::ast;
use crate::options::TypeReferenceKind;

/// The type names of a class that is nested more deeply are classified at run time.
const MAX_DEPTH: u32 = 1000;

pub(super) struct Collector {
    types: ModuleTypes,
    pub scope: ScopeId,
    pub type_depth: u32,
    depth: u32,
    /// The members of the namespace whose body is being collected.
    namespace: Option<TableId>,
    /// Every declaration in an ambient namespace is a member, with or without `export`.
    is_ambient: bool,
    /// Counts the statements that make the namespaces around them exist at run time.
    value_count: u32,
}

pub(super) fn collect_types(module: &Module, path: &str) -> ModuleTypes {
    let types = ModuleTypes {
        path: path.to_owned(),
        tables: vec![Default::default(), Default::default()],
        scopes: vec![Scope { parent: None, table: ModuleTypes::TOP_LEVEL }],
        ..ModuleTypes::default()
    };
    let is_ambient = [".d.ts", ".d.mts", ".d.cts"].iter().any(|extension| path.ends_with(extension));
    let mut collector =
        Collector { types, scope: ScopeId(0), type_depth: 0, depth: 0, namespace: None, is_ambient, value_count: 0 };
    module.body.visit_with(&mut collector);
    collector.types
}

impl Collector {
    pub fn add_import(&mut self, specifier: &Str) -> ImportId {
        let specifier = specifier.value.to_string_lossy().into_owned();
        self.types.imports.push(ModuleRequest { specifier, module: OnceLock::new() });
        ImportId(self.types.imports.len() as u32 - 1)
    }

    fn add_table(&mut self) -> TableId {
        self.types.tables.push(Default::default());
        TableId(self.types.tables.len() as u32 - 1)
    }

    fn get_local_table(&self) -> TableId {
        self.types.scopes[self.scope.0 as usize].table
    }

    fn declare_symbol(&mut self, table: TableId, name: &Atom) -> &mut Symbol {
        self.types.tables[table.0 as usize].entry(name.clone()).or_default()
    }

    /// Returns the table of the enum or namespace `name`, which all its declarations share.
    fn declare_members(&mut self, table: TableId, name: &Atom) -> TableId {
        let members = self.declare_symbol(table, name).members.unwrap_or_else(|| self.add_table());
        *self.declare_symbol(table, name).members.insert(members)
    }

    fn declare_alias(&mut self, table: TableId, name: &Atom, target: EntityName, is_type_only: bool) {
        self.declare_symbol(table, name).alias = Some(Alias { target, is_type_only });
    }

    fn export_local(&mut self, local: &Atom, exported: &Atom, is_type_only: bool) {
        let target = EntityName { root: Root::Scope(self.scope), path: vec![local.clone()] };
        self.declare_alias(self.namespace.unwrap_or(ModuleTypes::EXPORTS), exported, target, is_type_only);
    }

    /// Runs `collect` in a new scope with the names of `table`, or with a new table if that is `None`.
    fn with_scope<T>(&mut self, table: Option<TableId>, collect: impl FnOnce(&mut Self) -> T) -> T {
        let table = table.unwrap_or_else(|| self.add_table());
        let parent = std::mem::replace(&mut self.scope, ScopeId(self.types.scopes.len() as u32));
        self.types.scopes.push(Scope { parent: Some(parent), table });
        let result = collect(self);
        self.scope = parent;
        result
    }

    fn with_depth_limit(&mut self, collect: impl FnOnce(&mut Self)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            collect(self);
            self.depth -= 1;
        }
    }

    /// `takes_arguments` is true for an alias or an interface, whose references are instantiated.
    fn declare_type_parameters(&mut self, parameters: Option<&TsTypeParamDecl>, takes_arguments: bool) {
        for (index, parameter) in parameters.iter().flat_map(|list| &list.params).enumerate() {
            let constraint = parameter.constraint.as_ref().map_or(Type::OBJECT, |node| self.convert_type(node));
            let declared = Type::Parameter(takes_arguments.then_some(index), Box::new(constraint));
            self.declare_symbol(self.get_local_table(), &parameter.name.sym).declared_types.push(declared);
        }
    }

    /// Returns the table for a declaration in the current module or namespace body.
    fn choose_table(&self, is_exported: bool) -> TableId {
        match self.namespace {
            Some(members) if is_exported || self.is_ambient => members,
            _ => self.get_local_table(),
        }
    }

    fn collect_declaration(&mut self, decl: &Decl, table: TableId) {
        // In a declaration file, or under `declare`, a `const enum` has no object.
        let is_inlined = decl.as_ts_enum().is_some_and(|decl| decl.is_const && (decl.declare || self.is_ambient));
        let is_type = matches!(decl, Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsModule(_));
        self.value_count += u32::from(!is_type && !is_inlined);
        match decl {
            Decl::Class(decl) => self.collect_class(Some((table, &decl.ident.sym)), &decl.class),
            Decl::Fn(decl) => {
                self.declare_symbol(table, &decl.ident.sym).value_type.get_or_insert(Type::Kinds(Kinds::FUNCTION));
                decl.function.visit_with(self);
            }
            Decl::Var(var) => self.collect_variables(&var.decls, table),
            Decl::Using(using) => self.collect_variables(&using.decls, table),
            Decl::TsInterface(interface) => self.collect_interface(interface, table),
            Decl::TsTypeAlias(alias) => {
                let declared = self.with_scope(None, |this| {
                    this.declare_type_parameters(alias.type_params.as_deref(), true);
                    this.convert_type(&alias.type_ann)
                });
                self.declare_symbol(table, &alias.id.sym).declared_types.push(declared);
            }
            Decl::TsEnum(decl) => self.collect_enum(decl, table),
            Decl::TsModule(decl) => {
                if let (TsModuleName::Ident(name), Some(body), false) = (&decl.id, &decl.body, decl.global) {
                    let was_ambient = self.is_ambient;
                    self.is_ambient |= decl.declare;
                    self.collect_namespace(&name.sym, body, table);
                    self.is_ambient = was_ambient;
                }
            }
        }
    }

    fn collect_variables(&mut self, declarators: &[VarDeclarator], table: TableId) {
        for declarator in declarators {
            self.collect_variable(declarator, table);
        }
    }

    fn collect_variable(&mut self, declarator: &VarDeclarator, table: TableId) {
        let value_type = match (&declarator.name, &declarator.init) {
            (Pat::Ident(name), Some(value)) if name.type_ann.is_none() => self.infer_type(value),
            (Pat::Ident(name), _) => self.convert_annotation(name.type_ann.as_deref()),
            _ => Type::UNRESOLVED,
        };
        let mut value_type = Some(value_type);
        ast::for_each_pattern_name(&declarator.name, &mut |name| {
            self.declare_symbol(table, &name.sym).value_type = value_type.take().or(Some(Type::UNRESOLVED));
        });
        declarator.visit_children_with(self);
    }

    fn collect_interface(&mut self, interface: &TsInterfaceDecl, table: TableId) {
        let object = self.with_scope(None, |this| {
            this.declare_type_parameters(interface.type_params.as_deref(), true);
            let mut object = this.convert_members(&interface.body.body);
            for base in &interface.extends {
                let arguments = this.convert_arguments(base.type_args.as_deref());
                object.bases.extend(this.convert_dotted_name(&base.expr).map(|name| Type::Reference(name, arguments)));
            }
            object
        });
        self.declare_symbol(table, &interface.id.sym).declared_types.push(Type::Object(Box::new(object)));
    }

    fn collect_class(&mut self, name: Option<(TableId, &Atom)>, class: &Class) {
        let instance = self.with_scope(None, |this| {
            this.declare_type_parameters(class.type_params.as_deref(), false);
            metadata::collect_metadata(class, true, &mut |reference| {
                this.types.references.push((reference.span.lo.0, this.convert_name(&reference.type_name)));
                TypeReferenceKind::Object
            });
            let mut instance = ObjectType::default();
            for field in class.body.iter().filter_map(ClassMember::as_class_prop).filter(|field| !field.is_static) {
                let value = this.convert_annotation(field.type_ann.as_deref());
                instance.add_property(ast::get_static_key(&field.key), value, field.is_optional);
            }
            let base = class.super_class.as_ref().and_then(|base| this.convert_dotted_name(base));
            instance.bases.extend(base.map(|name| Type::Reference(name, Vec::new())));
            class.visit_children_with(this);
            instance
        });
        if let Some((table, name)) = name {
            let symbol = self.declare_symbol(table, name);
            symbol.declared_types.push(Type::Object(Box::new(instance)));
            symbol.value_type = Some(Type::Kinds(Kinds::CONSTRUCTOR));
        }
    }

    fn collect_enum(&mut self, decl: &TsEnumDecl, table: TableId) {
        let members = self.declare_members(table, &decl.id.sym);
        let mut object = ObjectType::default();
        self.with_scope(Some(members), |this| {
            for member in &decl.members {
                let name = syntax::get_enum_member_name(&member.id);
                let value = member
                    .init
                    .as_ref()
                    .map_or(Type::Kinds(Kinds::NUMBER), |initializer| this.infer_enum_member_type(initializer));
                object.add_property(Some(&name), value.clone(), false);
                let symbol = this.declare_symbol(members, &name);
                (symbol.declared_types, symbol.value_type) = (vec![value.clone()], Some(value));
            }
        });
        let declared = match &object.properties[..] {
            [] => Type::Kinds(Kinds::NUMBER),
            properties => Type::create_union(properties.iter().map(|(_, value)| value.clone())),
        };
        let symbol = self.declare_symbol(table, &decl.id.sym);
        symbol.declared_types.push(declared);
        symbol.value_type.get_or_insert(Type::Object(Box::new(object)));
    }

    fn collect_namespace(&mut self, name: &Atom, body: &TsNamespaceBody, table: TableId) {
        let members = self.declare_members(table, name);
        let (outer, value_count) = (self.namespace.replace(members), self.value_count);
        self.with_depth_limit(|this| {
            this.with_scope(Some(members), |this| match body {
                TsNamespaceBody::TsModuleBlock(block) => this.with_scope(None, |this| block.body.visit_with(this)),
                TsNamespaceBody::TsNamespaceDecl(inner) => this.collect_namespace(&inner.id.sym, &inner.body, members),
            });
        });
        self.namespace = outer;
        if self.value_count > value_count || self.depth >= MAX_DEPTH {
            self.declare_symbol(table, name).value_type.get_or_insert(Type::OBJECT);
        }
    }

    fn collect_import(&mut self, import: &ImportDecl) {
        let root = Root::Import(self.add_import(&import.src));
        for specifier in &import.specifiers {
            let path = syntax::get_imported_name(specifier).into_iter().collect();
            let is_type_only = import.type_only || specifier.is_type_only();
            self.declare_alias(self.get_local_table(), &specifier.local().sym, EntityName { root, path }, is_type_only);
        }
    }

    fn collect_named_export(&mut self, export: &NamedExport) {
        let root = export.src.as_ref().map_or(Root::Scope(self.scope), |src| Root::Import(self.add_import(src)));
        for specifier in &export.specifiers {
            let (path, exported, is_type_only) = match specifier {
                ExportSpecifier::Named(named) => {
                    let exported = named.exported.as_ref().unwrap_or(&named.orig);
                    (vec![ast::get_export_name(&named.orig)], exported, named.is_type_only)
                }
                ExportSpecifier::Namespace(namespace) => (Vec::new(), &namespace.name, false),
                ExportSpecifier::Default(_) => continue,
            };
            let exported = ast::get_export_name(exported);
            let table = self.namespace.unwrap_or(ModuleTypes::EXPORTS);
            // In a namespace, the alias would shadow the name that it refers to.
            if self.namespace.is_none() || path.first() != Some(&exported) {
                self.declare_alias(table, &exported, EntityName { root, path }, export.type_only || is_type_only);
            }
        }
    }

    fn collect_default_export(&mut self, decl: &DefaultDecl) {
        let (table, default) = (self.get_local_table(), Atom::from("default"));
        let get_name = |ident: &Option<Ident>| ident.as_ref().map_or(default.clone(), |ident| ident.sym.clone());
        let name = match decl {
            DefaultDecl::Class(ClassExpr { ident, class }) => {
                self.collect_class(Some((table, &get_name(ident))), class);
                get_name(ident)
            }
            DefaultDecl::Fn(FnExpr { ident, function }) => {
                self.declare_symbol(table, &get_name(ident)).value_type = Some(Type::Kinds(Kinds::FUNCTION));
                function.visit_with(self);
                get_name(ident)
            }
            DefaultDecl::TsInterfaceDecl(interface) => {
                self.collect_interface(interface, table);
                interface.id.sym.clone()
            }
        };
        self.export_local(&name, &default, false);
    }

    fn collect_module_declaration(&mut self, decl: &ModuleDecl) {
        match decl {
            ModuleDecl::Import(import) => self.collect_import(import),
            ModuleDecl::ExportDecl(export) => {
                self.collect_declaration(&export.decl, self.choose_table(true));
                if self.namespace.is_none() {
                    syntax::for_each_declared_name(&export.decl, &mut |name| self.export_local(name, name, false));
                }
            }
            ModuleDecl::ExportNamed(export) => self.collect_named_export(export),
            ModuleDecl::ExportDefaultDecl(export) => self.collect_default_export(&export.decl),
            ModuleDecl::ExportDefaultExpr(export) => {
                if let Some(target) = self.convert_dotted_name(&export.expr) {
                    self.types.alias_targets.push((export.span.lo.0, target.clone()));
                    self.declare_alias(ModuleTypes::EXPORTS, &"default".into(), target, false);
                }
                export.expr.visit_with(self);
            }
            ModuleDecl::ExportAll(export) => {
                let import = self.add_import(&export.src);
                self.types.star_imports.push((import, export.type_only));
            }
            ModuleDecl::TsImportEquals(alias) => {
                let target = match &alias.module_ref {
                    TsModuleRef::TsEntityName(name) => self.convert_name(name),
                    TsModuleRef::TsExternalModuleRef(module) => {
                        EntityName { root: Root::Import(self.add_import(&module.expr)), path: Vec::new() }
                    }
                };
                self.value_count += u32::from(alias.is_export);
                self.types.alias_targets.push((alias.span.lo.0, target.clone()));
                self.declare_alias(self.choose_table(alias.is_export), &alias.id.sym, target, alias.is_type_only);
                if alias.is_export && self.namespace.is_none() {
                    self.export_local(&alias.id.sym, &alias.id.sym, false);
                }
            }
            ModuleDecl::TsExportAssignment(export) => {
                self.types.export_assignment = self.convert_dotted_name(&export.expr);
                if let Some(target) = &self.types.export_assignment {
                    self.types.alias_targets.push((export.span.lo.0, target.clone()));
                }
                export.expr.visit_with(self);
            }
            ModuleDecl::TsNamespaceExport(_) => {}
        }
    }
}

impl Visit for Collector {
    fn visit_ts_type(&mut self, _: &TsType) {}

    fn visit_module_item(&mut self, item: &ModuleItem) {
        match item {
            ModuleItem::ModuleDecl(decl) => self.collect_module_declaration(decl),
            ModuleItem::Stmt(Stmt::Decl(decl)) => self.collect_declaration(decl, self.choose_table(false)),
            ModuleItem::Stmt(stmt) => {
                self.value_count += 1;
                ast::for_each_var_name(stmt, &mut |name| {
                    self.declare_symbol(self.get_local_table(), &name.sym).value_type = Some(Type::UNRESOLVED);
                });
                stmt.visit_with(self);
            }
        }
    }

    fn visit_decl(&mut self, decl: &Decl) {
        self.collect_declaration(decl, self.get_local_table());
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.with_depth_limit(|this| stmt.visit_children_with(this));
    }

    fn visit_stmts(&mut self, stmts: &[Stmt]) {
        self.with_scope(None, |this| stmts.visit_children_with(this));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.with_depth_limit(|this| expr.visit_children_with(this));
    }

    fn visit_class(&mut self, class: &Class) {
        self.collect_class(None, class);
    }

    fn visit_function(&mut self, function: &Function) {
        self.with_scope(None, |this| {
            this.declare_type_parameters(function.type_params.as_deref(), false);
            function.visit_children_with(this);
        });
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.with_scope(None, |this| {
            this.declare_type_parameters(arrow.type_params.as_deref(), false);
            arrow.visit_children_with(this);
        });
    }
}
