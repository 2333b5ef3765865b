//! The output formats. Each one is a file that implements [`OutputFormat`].

mod cjs;
mod esm;
mod global_name;
mod iife;
mod preserve;
mod umd;

use super::RenderContext;
use super::code::{Code, PathPlaceholder, code, write_code};
use super::entry::{EntryCode, EntryModule};
use super::interop::CallReplacement;
use super::layout::ChunkLayout;
use crate::ir::object::{ImportRecord, Object};
use crate::link::analyze::shake::Liveness;
use crate::link::chunk::split::{ChunkId, Chunks};
use crate::link::graph::{ExternalTarget, LinkGraph};
use crate::link::rename::usage::{ChunkImport, ChunkSymbols};
use crate::options::{CompileOptions, Format};

pub(crate) fn create_output_format<'a>(
    graph: &LinkGraph<'a>,
    liveness: &Liveness,
    chunks: &Chunks,
) -> Box<dyn OutputFormat + 'a> {
    match graph.compile_options.format {
        Format::Preserve => Box::new(preserve::Preserve),
        Format::Esm => Box::new(esm::Esm),
        Format::Cjs => Box::new(cjs::Cjs),
        Format::Iife => Box::new(iife::Iife),
        Format::Umd => Box::new(umd::Umd::new(graph, liveness, chunks)),
    }
}

/// The code that opens and closes the function around a chunk.
pub(crate) struct ChunkWrapper {
    pub opening: Code,
    pub closing: Code,
}

/// The generated code that differs between formats. The defaults describe a script without a wrapper function, whose
/// chunks load each other with `require`.
pub(crate) trait OutputFormat: Sync {
    /// Adds the code that exposes the exports of `entry`.
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        symbols: &mut ChunkSymbols,
    );

    /// Whether every output file is an ES module, with `import.meta`, top-level `await` and live import bindings.
    fn is_es_module(&self) -> bool {
        false
    }

    /// Whether every output file has the `require` and `module` of a CommonJS module.
    fn has_commonjs_scope(&self) -> bool {
        false
    }

    /// Whether the output file of the entry point `object` is strict without a directive.
    fn is_implicitly_strict(&self, _object: &Object) -> bool {
        false
    }

    fn build_chunk_wrapper(
        &self,
        _context: &RenderContext,
        _chunk: ChunkId,
        _layout: &ChunkLayout,
    ) -> Option<ChunkWrapper> {
        None
    }

    /// The parameters through which the wrapper function receives external modules.
    fn get_external_parameters(&self) -> &[String] {
        &[]
    }

    fn find_external_parameter(&self, _external: ExternalTarget) -> Option<&str> {
        None
    }

    /// Adds the statement that runs the chunk `source`, and binds what `import` lists of its exports.
    fn write_chunk_import(
        &self,
        context: &RenderContext,
        code: &mut Code,
        source: ChunkId,
        import: Option<&ChunkImport>,
    ) {
        let exports = code!(context.builder, "require(${path})", path = PathPlaceholder::Chunk(source));
        write_namespace_binding(context, code, import, &exports);
    }

    /// The code that exports symbols to other chunks, before any module runs.
    fn build_leading_chunk_exports(&self, context: &RenderContext, symbols: &ChunkSymbols) -> Code {
        let getters = symbols.exports.iter().map(|(symbol_ref, alias)| (alias.as_str(), *symbol_ref));
        context.builder.build_export_call("exports", getters)
    }

    /// The code that exports symbols to other chunks, after all modules have run.
    fn build_trailing_chunk_exports(&self, _context: &RenderContext, _symbols: &ChunkSymbols) -> Code {
        Code::default()
    }

    /// The replacement for the `import()` call `record` that loads `chunk`. `suffix` is appended to the promise.
    fn build_chunk_load(
        &self,
        context: &RenderContext,
        _record: &ImportRecord,
        chunk: ChunkId,
        suffix: Code,
    ) -> CallReplacement {
        let exports = code!(context.builder, "require(${path})", path = PathPlaceholder::Chunk(chunk));
        let mut promise = context.build_promise(exports);
        promise.append(&suffix);
        CallReplacement::Whole(promise)
    }

    /// An expression for the URL of the output directory, if URLs cannot be relative to the current chunk.
    fn get_base_url(&self, _options: &CompileOptions) -> Option<&'static str> {
        None
    }

    /// Whether `import.meta.main` can stay in the output file of an entry point.
    fn has_native_main(&self, _options: &CompileOptions) -> bool {
        false
    }

    /// An expression for whether the output file is the main module. Outside CommonJS, a script always is.
    fn build_main_check(&self, context: &RenderContext) -> Code {
        code!(
            context.builder,
            "typeof module !== \"object\" || typeof require !== \"function\" || require.main === module"
        )
    }
}

/// Adds a statement that evaluates `exports`, and stores it if the chunk imports any symbol from it.
fn write_namespace_binding(context: &RenderContext, code: &mut Code, import: Option<&ChunkImport>, exports: &Code) {
    match import.and_then(|import| import.namespace_ref) {
        Some(namespace) => write_code!(context.builder, code, "var ${namespace} = ${exports};\n", namespace, exports),
        None => write_code!(context.builder, code, "${exports};\n", exports),
    }
}
