//! Makes each `import()` request the dependencies and style sheets of its chunk along with that chunk.
//!
//! The loading functions are inlined into the importing chunk. As runtime helpers they could need a chunk of their own,
//! which would cost the round trip that they save.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ChunkLayout;
use crate::ir::object::{ImportKind, ImportRecordId};
use crate::link::chunk::entry_graph::ChunkCoverage;
use crate::link::chunk::order::get_load_order;
use crate::link::chunk::split::ChunkId;
use crate::link::chunk::stylesheets::StylesheetPlan;
use crate::link::graph::{LinkModuleId, SymbolRef};
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, CodeBuilder, PathPlaceholder, code};
use crate::link::render::interop::CallReplacement;
use crate::link::render::js::has_inline_dependencies;
use crate::options::Format;
use crate::runtime::File;

/// If the calls of one chunk would list more scripts than this in total, they list none, so that the chunk stays small.
const MAX_PRELOADED_SCRIPTS: usize = 10_000;

/// A live `import()` that loads the chunk `target`.
struct ChunkCall {
    module: LinkModuleId,
    import: ImportRecordId,
    target: ChunkId,
}

/// A function of the chunk that takes indices into `paths`, so that each path is written once.
struct PathLoader {
    name: &'static str,
    file: File,
    symbol_ref: Option<SymbolRef>,
    paths: IndexSet<PathPlaceholder, FxBuildHasher>,
}

impl PathLoader {
    fn new(name: &'static str, file: File) -> Self {
        Self { name, file, symbol_ref: None, paths: IndexSet::default() }
    }

    fn build_call(
        &mut self,
        builder: CodeBuilder,
        layout: &mut ChunkLayout,
        paths: impl Iterator<Item = PathPlaceholder>,
    ) -> Code {
        let function = *self.symbol_ref.get_or_insert_with(|| layout.symbols.add_synthetic_symbol(self.name.into()));
        let indices = builder.build_list(paths.map(|path| self.paths.insert_full(path).0));
        code!(builder, "${function}([${indices}])", function, indices)
    }
}

impl RenderContext<'_> {
    /// Requires the final `dependencies` of every layout.
    pub(crate) fn add_preloads(
        &self,
        coverage: &ChunkCoverage,
        stylesheets: &StylesheetPlan,
        layouts: &mut [ChunkLayout],
    ) {
        let dependencies: Vec<Vec<ChunkId>> = layouts.iter().map(|layout| layout.dependencies.clone()).collect();
        let needs_preloads = match self.graph.compile_options.format {
            Format::Iife => !has_inline_dependencies(&dependencies, self.graph.entries.len()),
            _ => self.graph.options.can_preload(),
        };
        if !needs_preloads {
            return;
        }
        for (chunk, layout) in self.chunks.iter_ids().zip(layouts) {
            let calls = self.list_chunk_calls(chunk, layout);
            if !calls.is_empty() {
                let missing_chunks = find_missing_chunks(chunk, &calls, &dependencies, coverage);
                self.rewrite_calls(&calls, &missing_chunks, stylesheets, layout);
            }
        }
    }

    fn list_chunk_calls(&self, chunk: ChunkId, layout: &ChunkLayout) -> Vec<ChunkCall> {
        let mut calls = Vec::new();
        for &module in &self.chunks[chunk].modules {
            for (import, kind, target) in self.graph.iter_imports(module) {
                if kind == ImportKind::Dynamic
                    && layout.body.calls.contains_key(&(module, import))
                    && let Some(&target) = target.as_module().and_then(|target| self.chunks.dynamic_chunks.get(&target))
                {
                    calls.push(ChunkCall { module, import, target });
                }
            }
        }
        calls
    }

    fn rewrite_calls(
        &self,
        calls: &[ChunkCall],
        missing_chunks: &FxHashMap<ChunkId, Vec<ChunkId>>,
        stylesheets: &StylesheetPlan,
        layout: &mut ChunkLayout,
    ) {
        let builder = self.builder;
        let (script_file, base, get_script_path): (_, _, fn(ChunkId) -> PathPlaceholder) = if self.format.is_es_module()
        {
            (File::Preload, "import.meta.url", PathPlaceholder::Chunk)
        } else {
            (File::Prefetch, "__chunks", PathPlaceholder::ChunkId)
        };
        let mut script_loader = PathLoader::new("__preload", script_file);
        let mut style_loader = PathLoader::new("__loadStyles", File::Styles);
        for &ChunkCall { module, import, target } in calls {
            let styles = if stylesheets.is_lazy { stylesheets.get_outputs(target) } else { &[] };
            let mut scripts = missing_chunks.get(&target).cloned().unwrap_or_default();
            if styles.is_empty() && scripts.is_empty() {
                continue;
            }
            let mut promise = match &layout.body.calls[&(module, import)] {
                CallReplacement::Whole(call) => call.clone(),
                CallReplacement::Path(path, suffix) => code!(builder, "import(${path})${suffix}", path, suffix),
            };
            if !styles.is_empty() {
                let load =
                    style_loader.build_call(builder, layout, styles.iter().copied().map(PathPlaceholder::Stylesheet));
                promise =
                    code!(builder, "${load}.then(${callback})", load, callback = builder.build_lambda("", promise));
                // The `import()` now waits for the style sheets, so it no longer requests its chunk in the first round trip.
                scripts.insert(0, target);
            }
            let preload = script_loader.build_call(builder, layout, scripts.into_iter().map(get_script_path));
            let call = code!(builder, "(${preload}, ${promise})", preload, promise);
            layout.symbols.record_generated_uses(self.graph, call.iter_symbol_refs(), Some(module), false);
            layout.body.calls.insert((module, import), CallReplacement::Whole(call));
        }
        for PathLoader { file, symbol_ref, paths, .. } in [script_loader, style_loader] {
            let Some(function) = symbol_ref else { continue };
            let declaration = code!(
                builder,
                "var ${function} = (${factory})(${base}, [${paths}]);\n",
                function,
                base,
                factory = self.graph.get_inline_function(file),
                paths = builder.build_multiline_list(paths),
            );
            layout.body.imports.push_code(None, declaration);
        }
    }
}

/// For the target of each of `calls`, its dependencies that may not be loaded when the chunk `importer` runs.
fn find_missing_chunks(
    importer: ChunkId,
    calls: &[ChunkCall],
    dependencies: &[Vec<ChunkId>],
    coverage: &ChunkCoverage,
) -> FxHashMap<ChunkId, Vec<ChunkId>> {
    let loaded_chunks: FxHashSet<ChunkId> =
        get_load_order(dependencies, importer).into_iter().chain([importer]).collect();
    let mut missing_chunks = FxHashMap::default();
    let mut script_count = 0;
    for &ChunkCall { target, .. } in calls {
        let chunks = missing_chunks.entry(target).or_insert_with(|| {
            let mut chunks = get_load_order(dependencies, target);
            chunks.retain(|&chunk| !loaded_chunks.contains(&chunk) && !coverage.is_evaluated_before(chunk, target));
            chunks
        });
        script_count += chunks.len();
        if script_count > MAX_PRELOADED_SCRIPTS {
            return FxHashMap::default();
        }
    }
    missing_chunks
}
