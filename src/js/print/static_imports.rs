//! Creates the import records and symbols of `import` and `export … from` statements.

use swc_core::common::{BytePos, Spanned};
use swc_core::ecma::ast::*;

use super::Printer;
use super::import_calls::{convert_phase, get_attribute_entries};
use crate::ir::object::{Export, ImportAttributes, ImportKind, ImportRecordId, Symbol, SymbolFlags, SymbolKind};
use crate::js::ast::{self, HasBinding};
use crate::js::span_to_range;
use crate::options::Format;

#[derive(Clone, Copy)]
enum ImportSource {
    Record(ImportRecordId),
    /// The index of an `inject` file.
    Injected(u32),
}

pub(super) fn get_injected_file_index(import: &ImportDecl) -> Option<u32> {
    ast::parse_injected_specifier(import.src.value.as_str()?)
}

impl Printer<'_> {
    /// Creates the import records of `import` and `export … from` statements, in source order, and their symbols.
    pub(super) fn record_imports(&mut self, module: &Module) {
        let is_converting_format = self.context.input.get_format() != Format::Preserve;
        for decl in module.body.iter().filter_map(ModuleItem::as_module_decl) {
            match decl {
                ModuleDecl::Import(import) => self.record_import(import, is_converting_format),
                ModuleDecl::ExportAll(export) => {
                    let id = self.add_statement_import(&export.src, export.with.as_deref());
                    if is_converting_format {
                        self.object.star_exports.push(id);
                    }
                }
                ModuleDecl::ExportNamed(NamedExport { src: Some(src), with, specifiers, .. }) => {
                    let id = self.add_statement_import(src, with.as_deref());
                    if is_converting_format {
                        for specifier in specifiers {
                            self.record_reexport(specifier, id);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn add_statement_import(&mut self, src: &Str, with: Option<&ObjectLit>) -> ImportRecordId {
        let id = self.add_import(&src.value.to_string_lossy(), ImportKind::Statement, src.span);
        let attributes = with.map(|with| self.get_import_attributes(with, src.span.hi));
        let import = &mut self.output.imports[id.index()];
        import.attributes = attributes.filter(|attributes| !attributes.entries.is_empty()).map(Box::new);
        import.is_printed = self.context.input.get_format() == Format::Preserve;
        id
    }

    /// `specifier_end` locates the keyword, which the tree does not store: `with` or `assert`.
    pub(super) fn get_import_attributes(&self, with: &ObjectLit, specifier_end: BytePos) -> ImportAttributes {
        let keyword = self.context.source_comments.skip_to_token(self.context.source, specifier_end);
        ImportAttributes {
            is_assertion: keyword.starts_with("assert"),
            entries: get_attribute_entries(with).unwrap_or_default(),
        }
    }

    fn record_import(&mut self, import: &ImportDecl, is_converting_format: bool) {
        let source = match get_injected_file_index(import) {
            Some(file) => ImportSource::Injected(file),
            None => {
                let id = self.add_statement_import(&import.src, import.with.as_deref());
                let record = &mut self.output.imports[id.index()];
                record.is_bare = import.specifiers.is_empty();
                record.phase = convert_phase(import.phase);
                if !is_converting_format {
                    return;
                }
                ImportSource::Record(id)
            }
        };
        for specifier in &import.specifiers {
            let (export, span) = match specifier {
                ImportSpecifier::Named(ImportNamedSpecifier { imported: Some(name), .. }) => {
                    (Some(ast::get_export_name(name)), name.span())
                }
                ImportSpecifier::Named(named) => (Some(named.local.sym.clone()), named.span),
                ImportSpecifier::Default(default) => (Some("default".into()), default.span),
                ImportSpecifier::Namespace(namespace) => (None, namespace.span),
            };
            let kind = match source {
                ImportSource::Record(import) => SymbolKind::Import { import, export, source: span_to_range(span) },
                ImportSource::Injected(file) => SymbolKind::Injected { file, export: export.unwrap_or_default() },
            };
            if let Some(binding) = specifier.local().binding_id() {
                self.add_binding_symbol(binding, kind);
            }
        }
    }

    fn record_reexport(&mut self, specifier: &ExportSpecifier, import: ImportRecordId) {
        let (original, exported) = match specifier {
            ExportSpecifier::Named(named) => (Some(&named.orig), named.exported.as_ref().unwrap_or(&named.orig)),
            ExportSpecifier::Namespace(namespace) => (None, &namespace.name),
            ExportSpecifier::Default(_) => return,
        };
        let name = ast::get_export_name(exported);
        let source = span_to_range(original.unwrap_or(exported).span());
        let mut flags = SymbolFlags::GENERATED;
        flags.set(SymbolFlags::MAY_BE_TYPE, self.context.input.syntax.is_typescript());
        let kind = SymbolKind::Import { import, export: original.map(ast::get_export_name), source };
        let symbol = self.output.symbols.add_symbol(Symbol { name: name.clone(), kind, flags, first_free_name: 0 });
        self.object.exports.push(Export { name, symbol });
    }
}
