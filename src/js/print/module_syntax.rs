//! Prints import and export statements, for output that preserves the module format.

use swc_core::atoms::wtf8::Wtf8;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::import_calls::convert_phase;
use super::{PrintContext, Printer};
use crate::ir::object::ReferenceContext;
use crate::js::ast;
use crate::options::target::Feature;

impl Printer<'_> {
    pub(super) fn print_module_decl(&mut self, decl: &ModuleDecl) {
        self.record_printed_exports(decl);
        self.begin_line();
        match decl {
            ModuleDecl::Import(import) => self.print_import_decl(import),
            ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Fn(function), span }) => {
                self.print_no_side_effects_comment(&function.ident);
                self.print_mapped_word("export ", *span);
                self.print_function(Some(&function.ident), &function.function, true);
                self.print_newline();
            }
            ModuleDecl::ExportDecl(export) => {
                self.print_mapped_word("export ", export.span);
                self.print_decl(&export.decl);
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                self.print_mapped_word("export default ", export.span);
                match &export.decl {
                    DefaultDecl::Fn(function) => self.print_function(function.ident.as_ref(), &function.function, true),
                    DefaultDecl::Class(ClassExpr { ident: Some(name), class }) => {
                        self.print_class_decl(name, class);
                        return;
                    }
                    DefaultDecl::Class(class) => self.print_class(&class.class, |_| {}),
                    DefaultDecl::TsInterfaceDecl(_) => {}
                }
                self.print_newline();
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                self.print_mapped_word("export default", export.span);
                self.print_space();
                self.offsets.default_export_start = self.offset();
                self.print_assignment_level_expr(&export.expr);
                self.end_statement();
            }
            ModuleDecl::ExportAll(export) => {
                self.print_mapped_word("export", export.span);
                self.print_spaced_or_compact(" *", "*");
                self.print_from_clause(&export.src, export.with.as_deref());
            }
            ModuleDecl::ExportNamed(export) => self.print_named_export(export),
            _ => {}
        }
    }

    fn record_printed_exports(&mut self, decl: &ModuleDecl) {
        match decl {
            ModuleDecl::ExportDecl(export) => ast::for_each_declared_name(&export.decl, &mut |local| {
                self.object.printed_export_names.push(local.sym.clone());
            }),
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                self.object.printed_export_names.push("default".into());
            }
            ModuleDecl::ExportNamed(export) => {
                for specifier in &export.specifiers {
                    let name = match specifier {
                        ExportSpecifier::Named(named) => named.exported.as_ref().unwrap_or(&named.orig),
                        ExportSpecifier::Namespace(namespace) => &namespace.name,
                        ExportSpecifier::Default(_) => continue,
                    };
                    self.object.printed_export_names.push(ast::get_export_name(name));
                }
            }
            _ => {}
        }
    }

    fn print_import_decl(&mut self, import: &ImportDecl) {
        let PrintContext { source_comments, source, options, input, .. } = self.context;
        self.print_mapped_word("import", import.span);
        if let Some(phase) = convert_phase(import.phase) {
            self.print_word(phase.as_str());
        }
        self.print_space();
        let named: Vec<_> = import.specifiers.iter().filter_map(ImportSpecifier::as_named).collect();
        let mut has_clause = false;
        for specifier in import.specifiers.iter().filter(|specifier| !specifier.is_named()) {
            if std::mem::replace(&mut has_clause, true) {
                self.print_comma();
            }
            if specifier.is_namespace() {
                self.print_spaced_or_compact("* as ", "*as ");
            }
            self.print_declared_ident(specifier.local(), ReferenceContext::Target);
        }
        let clause_span = import.span.with_hi(import.src.span.lo);
        let has_source_braces = source_comments.has_import_braces(source, import);
        let keeps_braces = !options.minify.syntax
            && !options.minify.identifiers
            && (!input.syntax.is_typescript() || input.file.keep_unused_import_names);
        if !named.is_empty() || !has_clause && has_source_braces && keeps_braces {
            if std::mem::replace(&mut has_clause, true) {
                self.print_comma();
            }
            self.print_specifier_list(&named, clause_span, |printer, named| {
                let imported = named.imported.as_ref().map_or_else(|| named.local.sym.clone(), ast::get_export_name);
                if imported == printer.get_printed_name(&named.local) {
                    return printer.print_declared_ident(&named.local, ReferenceContext::ImportClause);
                }
                printer.print_module_export_name(&imported, named.span);
                printer.print_as_keyword();
                printer.print_declared_ident(&named.local, ReferenceContext::Target);
            });
        }
        if has_clause {
            self.print_from_clause(&import.src, import.with.as_deref());
        } else {
            self.print_module_specifier(&import.src, import.with.as_deref());
        }
    }

    fn print_named_export(&mut self, export: &NamedExport) {
        self.print_mapped_word("export", export.span);
        self.print_space();
        if let [ExportSpecifier::Namespace(namespace)] = &export.specifiers[..] {
            self.print_spaced_or_compact("* as ", "*as");
            self.print_module_export_name(&ast::get_export_name(&namespace.name), namespace.name.span());
        } else {
            let named: Vec<_> = export.specifiers.iter().filter_map(ExportSpecifier::as_named).collect();
            let clause_span = export.src.as_ref().map_or(export.span, |src| export.span.with_hi(src.span.lo));
            self.print_specifier_list(&named, clause_span, |printer, named| {
                printer.print_export_specifier(named, export.src.is_none())
            });
        }
        match &export.src {
            Some(src) => self.print_from_clause(src, export.with.as_deref()),
            None => self.end_statement(),
        }
    }

    /// `is_local` is false for a re-export.
    fn print_export_specifier(&mut self, named: &ExportNamedSpecifier, is_local: bool) {
        let exported = ast::get_export_name(named.exported.as_ref().unwrap_or(&named.orig));
        match &named.orig {
            ModuleExportName::Ident(local) if is_local && exported == self.get_printed_name(local) => {
                return self.print_ident(local, ReferenceContext::ExportClause);
            }
            ModuleExportName::Ident(local) if is_local => self.print_ident(local, ReferenceContext::Target),
            original => {
                self.print_module_export_name(&ast::get_export_name(original), named.span);
                if ast::get_export_name(original) == exported {
                    return;
                }
            }
        }
        self.print_as_keyword();
        self.print_module_export_name(&exported, named.exported.span());
    }

    fn print_specifier_list<T: Spanned>(
        &mut self,
        items: &[&T],
        span: Span,
        mut print_item: impl FnMut(&mut Self, &T),
    ) {
        self.write_char('{');
        let is_multiline = self.is_multiline(span, items.iter().map(|item| item.span()));
        self.print_list(items, is_multiline, true, |printer, item| print_item(printer, item));
        self.write_char('}');
    }

    fn print_as_keyword(&mut self) {
        self.print_space();
        self.print_word("as");
        self.print_space();
    }

    fn print_module_export_name(&mut self, name: &str, span: Span) {
        if self.escaper.is_unquoted_key(name) {
            self.begin_word(span);
            return self.print_name(name);
        }
        let target = &self.context.options.target;
        if !target.supports(Feature::ArbitraryModuleNamespaceNames) {
            self.report_error(
                span,
                &format!(
                    "Using the string {name:?} as an import or export name is not supported in {}",
                    target.description
                ),
            );
        }
        self.print_string(Wtf8::from_str(name), span, false);
    }

    fn print_from_clause(&mut self, src: &Str, with: Option<&ObjectLit>) {
        self.print_space();
        self.print_word("from");
        self.print_space();
        self.print_module_specifier(src, with);
    }

    fn print_module_specifier(&mut self, src: &Str, with: Option<&ObjectLit>) {
        self.add_mapping(src.span.lo);
        self.escaper.write_string(&mut self.output.text, &src.value, b'"');
        if let Some(with) = with {
            self.get_import_attributes(with, src.span.hi).write(&mut self.output.text, self.context.options);
        }
        self.end_statement();
    }
}
