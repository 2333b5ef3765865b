//! The `umd` format: one file that works as an AMD module, as a CommonJS module and as a script.

use indexmap::IndexSet;

use super::global_name::build_global_assignment;
use super::{ChunkLayout, ChunkWrapper, OutputFormat};
use crate::ir::object::ImportKind;
use crate::link::analyze::shake::Liveness;
use crate::link::chunk::split::{ChunkId, Chunks};
use crate::link::graph::{ExternalTarget, ImportTarget, LinkGraph, SymbolSlot};
use crate::link::rename::usage::ChunkSymbols;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, code};
use crate::link::render::entry::{EntryCode, EntryModule};

pub(super) struct Umd<'a> {
    /// The externals that the factory function receives as arguments.
    dependencies: IndexSet<ExternalTarget<'a>>,
    /// The parameter name of each of `dependencies`.
    parameters: Vec<String>,
}

impl<'a> Umd<'a> {
    pub fn new(graph: &LinkGraph<'a>, liveness: &Liveness, chunks: &Chunks) -> Self {
        let mut dependencies = IndexSet::new();
        for &module in chunks.list.iter().flat_map(|chunk| &chunk.modules) {
            for (import, kind, target) in graph.iter_imports(module) {
                let ImportTarget::External(external) = target else { continue };
                // An optional or lazy import is not a dependency, because loading it up front could fail.
                let is_required = match kind {
                    ImportKind::Statement => {
                        liveness.keeps_external(external)
                            || liveness.is_symbol_live(graph.get_import_ref(module, import))
                    }
                    ImportKind::Require => {
                        liveness.get_use_count(module, SymbolSlot::Import(import)) > 0
                            && !graph.get_object(module).imports[import.index()].handles_errors
                    }
                    ImportKind::RequireResolve | ImportKind::Dynamic | ImportKind::Url(_) => false,
                };
                if is_required {
                    dependencies.insert(external);
                }
            }
        }
        let parameters = (0..dependencies.len()).map(|index| format!("__external{index}")).collect();
        Self { dependencies, parameters }
    }
}

impl OutputFormat for Umd<'_> {
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        _: &mut ChunkSymbols,
    ) {
        if let Some(value) = context.build_exports_value(entry) {
            context.write_exports_return(code, &value);
        }
    }

    fn build_chunk_wrapper(&self, context: &RenderContext, _: ChunkId, _: &ChunkLayout) -> Option<ChunkWrapper> {
        let (builder, global_name) = (context.builder, &context.graph.options.global_name);
        let assignment = if global_name.is_empty() {
            Code::default()
        } else {
            build_global_assignment(builder, global_name, Some("root"))
        };
        let require_calls = self.dependencies.iter().map(|external| code!(builder, "require(${external})", external));
        let opening = code!(
            builder,
            concat!(
                "(function(root, factory) {\n",
                "  if (typeof define === \"function\" && define.amd) define([${paths}], factory);\n",
                "  else if (typeof module === \"object\" && module.exports) ",
                "module.exports = factory(${require_calls}) || {};\n",
                "  else { ${assignment}factory(${globals}); }\n",
                "})(typeof globalThis !== \"undefined\" ? globalThis : typeof self !== \"undefined\" ? self : this, ",
                "function(${parameters}) {\n",
            ),
            paths = builder.build_list(&self.dependencies),
            require_calls = builder.build_list(require_calls),
            assignment,
            globals = builder.build_list(self.dependencies.iter().map(|&external| build_global(context, external))),
            parameters = builder.build_list(self.parameters.iter().map(String::as_str)),
        );
        Some(ChunkWrapper { opening, closing: code!(builder, "});\n") })
    }

    fn get_external_parameters(&self) -> &[String] {
        &self.parameters
    }

    fn find_external_parameter(&self, external: ExternalTarget) -> Option<&str> {
        Some(&self.parameters[self.dependencies.get_index_of(&external)?])
    }
}

/// The property of `root` that provides `external` when the file runs as a script.
fn build_global(context: &RenderContext, external: ExternalTarget) -> Code {
    let ExternalTarget::Path { path, .. } = external else { return code!(context.builder, "void 0") };
    let mut segments = vec!["root".to_owned()];
    match context.graph.options.globals.get(path) {
        Some(global) => segments.extend_from_slice(global),
        None => segments.push(path.to_owned()),
    }
    context.builder.build_member_chain(&segments)
}
