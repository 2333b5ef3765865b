//! The `iife` format: each chunk is a script. With code splitting, an entry chunk contains the chunk loader, and the
//! other chunks register themselves in a global array.

use xxhash_rust::xxh3::xxh3_64;

use super::global_name::{build_global_assignment, build_global_declaration, starts_with_variable};
use super::{ChunkLayout, ChunkWrapper, OutputFormat, write_namespace_binding};
use crate::ir::object::ImportRecord;
use crate::link::chunk::split::{ChunkId, ChunkKind};
use crate::link::graph::LinkGraph;
use crate::link::output::paths::format_hash;
use crate::link::rename::usage::{ChunkImport, ChunkSymbols};
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, Member, PathPlaceholder, StringLiteral, code, write_code};
use crate::link::render::entry::{EntryCode, EntryModule};
use crate::link::render::interop::CallReplacement;
use crate::options::CompileOptions;
use crate::options::target::Feature;
use crate::runtime::File;

pub(super) struct Iife;

impl OutputFormat for Iife {
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        _: &mut ChunkSymbols,
    ) {
        let Some(value) = context.build_exports_value(entry) else { return };
        let (builder, options) = (context.builder, context.graph.options);
        if !entry.is_dynamic && options.global_name.is_empty() {
            // Nothing receives the exports, but evaluating `value` runs a CommonJS module.
            if entry.is_commonjs {
                write_code!(builder, &mut code.epilogue, "${value};\n", value);
            }
        } else if !entry.is_dynamic && options.compile.splitting {
            // The loader may run the chunk asynchronously, so a return value would be lost.
            let assignment = build_global_assignment(builder, &options.global_name, None);
            write_code!(builder, &mut code.epilogue, "${assignment}${value};\n", assignment, value);
        } else {
            context.write_exports_return(code, &value);
        }
    }

    fn build_chunk_wrapper(
        &self,
        context: &RenderContext,
        chunk: ChunkId,
        layout: &ChunkLayout,
    ) -> Option<ChunkWrapper> {
        Some(if !matches!(context.chunks[chunk].kind, ChunkKind::Entry(..)) {
            build_registration_wrapper(context, chunk)
        } else if !layout.dependencies.is_empty() || layout.body.uses_chunk_loader {
            build_loader_wrapper(context, chunk)
        } else {
            build_standalone_wrapper(context)
        })
    }

    fn write_chunk_import(
        &self,
        context: &RenderContext,
        code: &mut Code,
        source: ChunkId,
        import: Option<&ChunkImport>,
    ) {
        let exports = code!(context.builder, "__chunks(${id})", id = PathPlaceholder::ChunkId(source));
        write_namespace_binding(context, code, import, &exports);
    }

    fn build_chunk_load(
        &self,
        context: &RenderContext,
        _: &ImportRecord,
        chunk: ChunkId,
        suffix: Code,
    ) -> CallReplacement {
        CallReplacement::Whole(code!(
            context.builder,
            "__chunks.load(${ids})${suffix}",
            ids = PathPlaceholder::ChunkList(chunk),
            suffix
        ))
    }

    fn get_base_url(&self, options: &CompileOptions) -> Option<&'static str> {
        // A chunk runs after its script has finished loading, when only the loader knows the script's URL.
        options.splitting.then_some("__chunks.base")
    }
}

/// Wraps an entry chunk that loads no other chunk.
fn build_standalone_wrapper(context: &RenderContext) -> ChunkWrapper {
    let (builder, options) = (context.builder, context.graph.options);
    let global_name = &options.global_name;
    let mut opening = Code::default();
    if global_name.is_empty() || options.compile.splitting {
        opening = build_global_declaration(builder, global_name);
    } else {
        let assignment = build_global_assignment(builder, global_name, None);
        let starts_with_declarator = starts_with_variable(builder, global_name)
            && (global_name.len() == 1 || !builder.supports(Feature::LogicalAssignment));
        if starts_with_declarator {
            write_code!(builder, &mut opening, "var ${assignment}", assignment);
        } else {
            opening.append(&build_global_declaration(builder, global_name));
            opening.append(&assignment);
        }
    }
    write_code!(builder, &mut opening, "(${head}", head = builder.build_function_head("", false));
    ChunkWrapper { opening, closing: code!(builder, "})();\n") }
}

/// Wraps an entry chunk in a call of the chunk loader.
fn build_loader_wrapper(context: &RenderContext, chunk: ChunkId) -> ChunkWrapper {
    let (graph, builder) = (context.graph, context.builder);
    let options = graph.options;
    let opening = code!(
        builder,
        concat!(
            "${declaration}(${loader})(${registry_name}, ${root}, ${is_relative}, ${timeout}, ${cross_origin}, ${ids}, ",
            "function(exports, __chunks) {\n",
        ),
        declaration = build_global_declaration(builder, &options.global_name),
        loader = graph.get_inline_function(File::Loader),
        registry_name = StringLiteral(&get_registry_name(graph)),
        root = PathPlaceholder::Root,
        is_relative = usize::from(options.public_path.is_empty()),
        timeout = options.chunk_load_timeout.to_string().as_str(),
        cross_origin = StringLiteral(options.cross_origin.as_deref().unwrap_or_default()),
        ids = PathPlaceholder::ChunkList(chunk),
    );
    ChunkWrapper { opening, closing: code!(builder, "});\n") }
}

/// Wraps a shared or dynamic chunk, which the loader runs on demand.
fn build_registration_wrapper(context: &RenderContext, chunk: ChunkId) -> ChunkWrapper {
    let builder = context.builder;
    let opening = code!(
        builder,
        "(self${registry} = self${registry} || []).push([${id}, function(exports, __chunks) {\n",
        registry = Member(&get_registry_name(context.graph)),
        id = PathPlaceholder::ChunkId(chunk),
    );
    let closing = match context.chunks[chunk].kind {
        ChunkKind::Dynamic(_) => code!(builder, "}${ids}]);\n", ids = PathPlaceholder::RemainingChunkList(chunk)),
        _ => code!(builder, "}]);\n"),
    };
    ChunkWrapper { opening, closing }
}

/// The name of the global array of chunks. The default differs between applications, which may share a page.
fn get_registry_name(graph: &LinkGraph) -> String {
    if let Some(name) = &graph.options.chunk_loading_global {
        return name.clone();
    }
    let mut identity = String::new();
    for &(module, entry) in &graph.entries {
        identity.extend([&graph.get_module(module).source.display_path, "\0", &entry.output_stem, "\0"]);
    }
    identity.push_str(&graph.options.public_path);
    format!("rbundleChunks_{}", format_hash(xxh3_64(identity.as_bytes())))
}
