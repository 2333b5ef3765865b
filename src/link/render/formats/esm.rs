//! The `esm` format: each chunk is an ES module.

use super::OutputFormat;
use crate::base::escape::sanitize_identifier;
use crate::base::source::TextRange;
use crate::ir::object::{ImportRecord, Object};
use crate::link::analyze::bind::Binding;
use crate::link::chunk::split::ChunkId;
use crate::link::graph::LinkModuleId;
use crate::link::rename::usage::{ChunkImport, ChunkSymbols};
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, ExportSpecifier, PathPlaceholder, code, write_code};
use crate::link::render::entry::{EntryCode, EntryModule};
use crate::link::render::interop::CallReplacement;
use crate::options::target::Feature;
use crate::options::{CompileOptions, Platform};

pub(super) struct Esm;

impl OutputFormat for Esm {
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        symbols: &mut ChunkSymbols,
    ) {
        let (graph, builder) = (context.graph, context.builder);
        // Exports whose names are known only at run time become properties of the default export.
        let value = if entry.is_commonjs {
            code!(builder, "${wrapper}()", wrapper = graph.get_wrapper_ref(entry.module))
        } else if entry.is_dynamic && context.bindings.exports.has_dynamic_exports(entry.module) {
            builder.build_fragment(graph.get_namespace_ref(entry.module))
        } else {
            return write_export_statements(context, entry.module, code, symbols);
        };
        write_code!(builder, &mut code.epilogue, "export default ${value};\n", value);
        code.export_names.push("default".to_owned());
    }

    fn is_es_module(&self) -> bool {
        true
    }

    fn is_implicitly_strict(&self, _: &Object) -> bool {
        true
    }

    fn write_chunk_import(
        &self,
        context: &RenderContext,
        code: &mut Code,
        source: ChunkId,
        import: Option<&ChunkImport>,
    ) {
        let aliases = import.map_or(&[][..], |import| &import.aliases);
        let specifiers: Vec<_> =
            aliases.iter().map(|(symbol_ref, alias)| (Some(alias.as_str()), *symbol_ref)).collect();
        context.write_import_statement(
            code,
            &specifiers,
            None,
            &context.builder.build_fragment(PathPlaceholder::Chunk(source)),
        );
    }

    fn build_leading_chunk_exports(&self, _: &RenderContext, _: &ChunkSymbols) -> Code {
        Code::default()
    }

    fn build_trailing_chunk_exports(&self, context: &RenderContext, symbols: &ChunkSymbols) -> Code {
        if symbols.exports.is_empty() {
            return Code::default();
        }
        let specifiers = symbols.exports.iter().map(|(symbol_ref, alias)| ExportSpecifier(alias, *symbol_ref));
        code!(context.builder, "\nexport {${clause}};\n", clause = context.builder.build_multiline_list(specifiers))
    }

    fn build_chunk_load(
        &self,
        context: &RenderContext,
        record: &ImportRecord,
        chunk: ChunkId,
        suffix: Code,
    ) -> CallReplacement {
        let path = PathPlaceholder::Chunk(chunk);
        // The attributes and the phase describe the original target, and do not apply to its chunk.
        if record.attributes.is_some() || record.phase.is_some() {
            CallReplacement::Whole(code!(context.builder, "import(${path})${suffix}", path, suffix))
        } else {
            CallReplacement::Path(context.builder.build_fragment(path), suffix)
        }
    }

    fn has_native_main(&self, options: &CompileOptions) -> bool {
        // Node 22.17 lacks `import.meta.main`.
        options.platform != Platform::Node && options.target.supports(Feature::ImportMeta)
    }

    fn build_main_check(&self, context: &RenderContext) -> Code {
        let builder = context.builder;
        if !builder.supports(Feature::ImportMeta) {
            code!(builder, "true")
        } else if context.graph.compile_options.platform == Platform::Node {
            code!(builder, "${__isMainModule}(import.meta)")
        } else {
            code!(builder, "import.meta.main")
        }
    }
}

fn write_export_statements(
    context: &RenderContext,
    entry: LinkModuleId,
    code: &mut EntryCode,
    symbols: &mut ChunkSymbols,
) {
    let (graph, builder) = (context.graph, context.builder);
    for (module, import, external) in context.iter_external_stars(entry) {
        // Without code splitting, `build_external_imports` keeps the entry module's own statements in position.
        if module != entry || graph.compile_options.splitting {
            context.write_export_star(&mut code.epilogue, &context.build_import_source(module, import, external));
        }
    }
    let mut specifiers = Vec::new();
    for (name, export) in context.liveness.list_live_exports(entry) {
        if !builder.escaper.is_unquoted_key(name) && !builder.supports(Feature::ArbitraryModuleNamespaceNames) {
            let target = &graph.compile_options.target.description;
            let text = format!("Using the string {:?} as an export name is not supported in {target}", name.as_str());
            code.diagnostics.push(graph.create_error(entry, TextRange::default(), text));
        }
        let symbol_ref = match context.bindings.get_export_binding(export) {
            Binding::Symbol(symbol_ref) => symbol_ref,
            value => {
                let copy = symbols.add_synthetic_symbol(format!("export_{}", sanitize_identifier(name)));
                write_code!(builder, &mut code.epilogue, "var ${copy} = ${value};\n", copy, value);
                copy
            }
        };
        specifiers.push(ExportSpecifier(name, symbol_ref));
        code.export_names.push(name.to_string());
    }
    if !specifiers.is_empty() {
        let clause = builder.build_multiline_list(specifiers);
        write_code!(builder, &mut code.epilogue, "export {${clause}};\n", clause);
    }
}
