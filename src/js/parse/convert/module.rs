//! Converts a module's top level: its imports and exports.

use rustc_hash::FxHashSet;
use swc_core::common::{Span, Spanned, util::take::Take};
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, ExportDefaultDeclarationKindData, ImportDeclarationSpecifierData, ImportOrExportKind,
    ModuleExportNameData, StmtData, SubRange,
};

use super::expr::get_import_phase;
use super::{Context, Converter, iter_nodes};
use crate::js::ast::{self, HasPurity};

impl Converter<'_> {
    pub fn convert_program(&mut self, node: flat::Program) -> Module {
        let (ast, source) = (self.ast, self.ast.source());
        if self.find_use_strict(node.directives(ast)).is_some() {
            self.state.context |= Context::STRICT;
        }
        let body = self.convert_items(node.directives(ast), node.body(ast));
        self.keep_comments_before(source.len() as u32);
        self.summary.has_module_syntax |= body.iter().filter_map(ModuleItem::as_module_decl).any(|decl| match decl {
            ModuleDecl::TsImportEquals(alias) => alias.is_export,
            ModuleDecl::TsExportAssignment(_) | ModuleDecl::TsNamespaceExport(_) => false,
            _ => true,
        });
        // The parser's own hashbang node is truncated to 65,535 bytes.
        let shebang =
            source.strip_prefix("#!").and_then(|rest| rest.split(['\n', '\r', '\u{2028}', '\u{2029}']).next());
        let span = ast::offsets_to_span(0, source.len() as u32);
        Module { span, body, shebang: shebang.map(|line| self.intern_str(line)) }
    }

    pub fn convert_import_statements(&mut self, node: flat::Program) -> Module {
        let ast = self.ast;
        let statements = iter_nodes(ast, node.body(ast)).filter(|&statement| match ast.stmt_data(statement) {
            StmtData::ImportDeclaration(_) | StmtData::ExportAllDeclaration(_) => true,
            StmtData::ExportNamedDeclaration(export) => export.source(ast).is_some(),
            _ => false,
        });
        let body = statements.map(|statement| self.convert_item(statement)).collect();
        Module { span: self.get_span(node), body, shebang: None }
    }

    pub(super) fn convert_items(
        &mut self,
        directives: SubRange<flat::Directive>,
        list: SubRange<flat::Stmt>,
    ) -> Vec<ModuleItem> {
        self.convert_body(directives, list, |converter, node| converter.convert_item(node))
    }

    fn convert_item(&mut self, node: flat::Stmt) -> ModuleItem {
        let (ast, span) = (self.ast, self.get_span(node));
        ModuleItem::ModuleDecl(match ast.stmt_data(node) {
            StmtData::ImportDeclaration(import) => self.convert_import(import).into(),
            StmtData::ExportNamedDeclaration(export) => self.convert_named_export(export),
            StmtData::ExportDefaultDeclaration(export) => self.convert_default_export(export),
            StmtData::ExportAllDeclaration(export) => self.convert_star_export(export),
            StmtData::TsExportAssignment(export) => {
                TsExportAssignment { span, expr: self.convert_expr(export.expression(ast)) }.into()
            }
            StmtData::TsNamespaceExportDeclaration(export) => {
                TsNamespaceExportDecl { span, id: self.convert_name(export.id(ast)).into() }.into()
            }
            StmtData::Declaration(decl) if let Some(alias) = decl.as_ts_import_equals_declaration(ast) => {
                self.convert_import_equals(alias, span, false)
            }
            _ => return ModuleItem::Stmt(self.convert_stmt(node)),
        })
    }

    #[cold]
    pub(super) fn report_misplaced_module_decl(&mut self, span: Span) {
        let keyword = if self.get_source(span).starts_with("import") { "import" } else { "export" };
        self.report_error(ast::get_span_prefix(span, 6), format!("Unexpected \"{keyword}\""));
    }

    fn convert_import(&mut self, node: flat::ImportDeclaration) -> ImportDecl {
        let ast = self.ast;
        let type_only = node.import_kind(ast) == ImportOrExportKind::Type;
        let specifiers = self.convert_list(node.specifiers(ast), |converter, specifier| {
            let span = converter.get_span(specifier);
            match ast.import_declaration_specifier_data(specifier) {
                ImportDeclarationSpecifierData::ImportSpecifier(named) => {
                    let imported = Some(converter.convert_export_name(named.imported(ast)));
                    let local = converter.convert_binding_name(named.local(ast));
                    let is_type_only = named.import_kind(ast) == ImportOrExportKind::Type;
                    ImportNamedSpecifier { span, local, imported, is_type_only }.into()
                }
                ImportDeclarationSpecifierData::ImportDefaultSpecifier(default) => {
                    ImportDefaultSpecifier { span, local: converter.convert_binding_name(default.local(ast)) }.into()
                }
                ImportDeclarationSpecifierData::ImportNamespaceSpecifier(star) => {
                    ImportStarAsSpecifier { span, local: converter.convert_binding_name(star.local(ast)) }.into()
                }
            }
        });
        ImportDecl {
            span: self.get_span(node),
            specifiers,
            src: Box::new(self.convert_string(node.source(ast))),
            type_only,
            with: self.convert_attributes(node.attributes(ast)),
            phase: get_import_phase(node.phase(ast)),
        }
    }

    fn convert_attributes(&mut self, list: SubRange<flat::ImportAttribute>) -> Option<Box<ObjectLit>> {
        let ast = self.ast;
        let (first, last) = (list.get_node(ast, 0)?, list.get_node(ast, list.len() - 1)?);
        let mut keys = FxHashSet::default();
        let props = self.convert_list(list, |converter, attribute| {
            let key = converter.convert_export_name(attribute.key(ast));
            let name = ast::get_export_name(&key);
            if !keys.insert(name.clone()) {
                converter.report_error(key.span(), format!("Duplicate import attribute \"{name}\""));
            }
            let key = match key {
                ModuleExportName::Ident(name) => PropName::Ident(name.into()),
                ModuleExportName::Str(text) => PropName::Str(text),
            };
            ast::key_value_property(key, Lit::Str(converter.convert_string(attribute.value(ast))).into())
        });
        Some(Box::new(ObjectLit { span: self.get_span(first).with_hi(self.get_span(last).hi), props }))
    }

    fn convert_export_name(&mut self, node: flat::ModuleExportName) -> ModuleExportName {
        match self.ast.module_export_name_data(node) {
            ModuleExportNameData::IdentifierName(name) => ModuleExportName::Ident(self.convert_name(name).into()),
            ModuleExportNameData::StringLiteral(text) => ModuleExportName::Str(self.convert_string(text)),
        }
    }

    fn convert_named_export(&mut self, node: flat::ExportNamedDeclaration) -> ModuleDecl {
        let (ast, span) = (self.ast, self.get_span(node));
        if let Some(decl) = node.declaration(ast) {
            if let Some(alias) = decl.as_ts_import_equals_declaration(ast) {
                return self.convert_import_equals(alias, span, true);
            }
            let mut decl =
                self.convert_nested(decl, |converter| converter.convert_decl(decl)).unwrap_or_else(Decl::dummy);
            self.annotate_declaration(&mut decl, span);
            return ExportDecl { span, decl }.into();
        }
        let specifiers = self.convert_list(node.specifiers(ast), |converter, specifier| {
            ExportSpecifier::Named(ExportNamedSpecifier {
                span: converter.get_span(specifier),
                orig: converter.convert_export_name(specifier.local(ast)),
                exported: Some(converter.convert_export_name(specifier.exported(ast))),
                is_type_only: specifier.export_kind(ast) == ImportOrExportKind::Type,
            })
        });
        let src = node.source(ast).map(|source| Box::new(self.convert_string(source)));
        let type_only = node.export_kind(ast) == ImportOrExportKind::Type;
        NamedExport { span, specifiers, src, type_only, with: self.convert_attributes(node.attributes(ast)) }.into()
    }

    fn convert_star_export(&mut self, node: flat::ExportAllDeclaration) -> ModuleDecl {
        let (ast, span) = (self.ast, self.get_span(node));
        let name = node.exported(ast).map(|name| self.convert_export_name(name));
        let src = Box::new(self.convert_string(node.source(ast)));
        let with = self.convert_attributes(node.attributes(ast));
        let type_only = node.export_kind(ast) == ImportOrExportKind::Type;
        let Some(name) = name else { return ExportAll { span, src, type_only, with }.into() };
        let specifiers = vec![ExportNamespaceSpecifier { span: name.span(), name }.into()];
        NamedExport { span, specifiers, src: Some(src), type_only, with }.into()
    }

    fn convert_default_export(&mut self, node: flat::ExportDefaultDeclaration) -> ModuleDecl {
        use ExportDefaultDeclarationKindData as Kind;
        let (ast, span) = (self.ast, self.get_span(node));
        let mut decl = match ast.export_default_declaration_kind_data(node.declaration(ast)) {
            Kind::Expr(expr) => match (expr.as_function(ast), expr.as_class(ast)) {
                (Some(function), _) => DefaultDecl::Fn(self.convert_function_expr(function)),
                (_, Some(class)) => DefaultDecl::Class(self.convert_class_expr(class)),
                _ => return ExportDefaultExpr { span, expr: self.convert_expr(expr) }.into(),
            },
            Kind::Function(function) => DefaultDecl::Fn(self.convert_function_expr(function)),
            Kind::Class(class) => DefaultDecl::Class(self.convert_class_expr(class)),
            Kind::TsFunction(signature) => DefaultDecl::Fn(self.convert_signature(signature)),
            Kind::TsInterfaceDeclaration(interface) => DefaultDecl::TsInterfaceDecl(self.convert_interface(interface)),
        };
        if let DefaultDecl::Fn(expr) = &mut decl
            && self.comments.has_no_side_effects_annotation(span.lo)
        {
            expr.function.set_pure(true);
        }
        ExportDefaultDecl { span, decl }.into()
    }
}
