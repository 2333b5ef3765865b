//! The `cjs` format: each chunk is a CommonJS module.

use super::OutputFormat;
use crate::link::graph::LinkModuleId;
use crate::link::rename::usage::ChunkSymbols;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, PropertyKey, StringLiteral, code, write_code};
use crate::link::render::entry::{EntryCode, EntryModule};
use crate::options::Platform;
use crate::options::target::Feature;

pub(super) struct Cjs;

impl OutputFormat for Cjs {
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        _: &mut ChunkSymbols,
    ) {
        let Some(value) = context.build_exports_value(entry) else { return };
        // A namespace consists of getters, so it can be exported before its module runs.
        let is_exported_early = !entry.is_commonjs && !entry.has_async_wrapper;
        let section = if is_exported_early { &mut code.prologue } else { &mut code.epilogue };
        write_code!(context.builder, section, "module.exports = ${value};\n", value);
        let options = context.graph.options;
        let may_run_in_node = options.compile.platform == Platform::Node || options.preserve_modules;
        if is_exported_early && !entry.is_dynamic && may_run_in_node {
            code.annotation = build_export_annotation(context, entry.module);
        }
    }

    fn has_commonjs_scope(&self) -> bool {
        true
    }

    fn build_main_check(&self, context: &RenderContext) -> Code {
        code!(context.builder, "require.main === module")
    }
}

/// Dead code from which Node's lexer detects the names that an ES module can import from the output file.
fn build_export_annotation(context: &RenderContext, entry: LinkModuleId) -> Code {
    let builder = context.builder;
    let mut properties = Vec::new();
    for (name, _) in context.liveness.list_live_exports(entry).into_iter().filter(|(name, _)| *name != "default") {
        properties.push(if name == "__proto__" {
            code!(builder, "${key}: null", key = StringLiteral(name))
        } else if builder.is_variable_name(name) && builder.supports(Feature::ObjectExtensions) {
            builder.build_fragment(PropertyKey(name))
        } else {
            code!(builder, "${key}: null", key = PropertyKey(name))
        });
    }
    if builder.supports(Feature::ObjectRestSpread) {
        for (_, _, external) in context.iter_external_stars(entry) {
            properties.push(code!(builder, "...require(${external})", external));
        }
    }
    if properties.is_empty() {
        return Code::default();
    }
    let comment =
        if builder.is_compact { "" } else { "// Annotate the CommonJS export names for ESM import in node:\n" };
    let properties = builder.build_multiline_list(properties);
    code!(builder, "${comment}0 && (module.exports = {${properties}});\n", comment, properties)
}
