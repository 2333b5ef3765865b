//! Lays out each chunk as lists of items, and records the symbols that those refer to.
//!
//! ES modules are strict, and sloppy code cannot be nested in strict code. So if a script output contains both, its ES
//! modules go into a function with a `"use strict"` directive, which is called the strict scope.

mod assemble;
mod declarations;
mod eager;
mod items;
mod preload;
mod wrappers;

use rustc_hash::FxHashMap;

pub(crate) use self::items::{Item, ItemContent, ItemList};
use super::RenderContext;
use super::code::{Code, code};
use super::entry::EntryCode;
use super::interop::CallReplacement;
use crate::base::diagnostics::Diagnostic;
use crate::base::pool::{join_if, par_map_if};
use crate::ir::object::{ImportRecordId, Intrinsic};
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{LinkModuleId, MIN_PARALLEL_MODULES};
use crate::link::rename::usage::ChunkSymbols;

/// The sections of a chunk, before `assemble_chunk` joins them.
pub(crate) struct ChunkLayout {
    pub body: ChunkBody,
    pub entry: EntryCode,
    pub symbols: ChunkSymbols,
    /// The chunks that this chunk loads first, in order.
    pub dependencies: Vec<ChunkId>,
    pub has_strict_scope: bool,
    runtime: ItemList,
}

/// The code of a chunk's modules.
#[derive(Default)]
pub(crate) struct ChunkBody {
    /// `import` statements that cannot stay at the position of their module.
    imports: ItemList,
    namespaces: ItemList,
    commonjs_wrappers: ItemList,
    lazy_wrappers: ItemList,
    /// The unwrapped modules, in evaluation order.
    eager_modules: ItemList,
    /// An unwrapped entry module that is a sloppy script.
    sloppy_entry: ItemList,
    pub calls: FxHashMap<(LinkModuleId, ImportRecordId), CallReplacement>,
    /// The intrinsics whose printed text has to be replaced.
    pub intrinsics: FxHashMap<(LinkModuleId, Intrinsic), Code>,
    pub uses_chunk_loader: bool,
    has_strict_code: bool,
    has_sloppy_code: bool,
}

impl RenderContext<'_> {
    pub(crate) fn lay_out_chunks(
        &self,
        dependencies: Vec<Vec<ChunkId>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<ChunkLayout> {
        let tasks = self.chunks.iter_ids().zip(dependencies).collect();
        let mut layouts =
            par_map_if(self.is_parallel(), tasks, |(chunk, dependencies)| self.lay_out_chunk(chunk, dependencies));
        for layout in &mut layouts {
            diagnostics.append(&mut layout.entry.diagnostics);
        }
        layouts
    }

    pub(crate) fn lay_out_chunk(&self, chunk: ChunkId, dependencies: Vec<ChunkId>) -> ChunkLayout {
        let graph = self.graph;
        let modules = &self.chunks[chunk].modules;
        let mut symbols = ChunkSymbols::new(graph);
        let entry = self.build_entry_code(chunk, &mut symbols);
        let is_parallel = modules.len() >= MIN_PARALLEL_MODULES;
        let lay_out_body =
            || join_if(is_parallel, || self.lay_out_declarations(chunk), || self.lay_out_eager_modules(chunk));
        let record_module_uses = || {
            for &module in modules {
                symbols.record_module_uses(
                    graph,
                    self.bindings,
                    self.liveness,
                    module,
                    self.is_outside_strict_scope(module),
                );
            }
        };
        let ((mut body, eager_sections), ()) = join_if(is_parallel, lay_out_body, record_module_uses);
        (body.eager_modules, body.sloppy_entry) = eager_sections;

        self.record_body_uses(&mut symbols, modules, &body);
        for symbol_ref in entry.prologue.iter_symbol_refs().chain(entry.epilogue.iter_symbol_refs()) {
            symbols.record_top_level_use(symbol_ref);
        }
        // The exports of a shared chunk are not known yet, but the helper that defines them has to be live.
        if self.chunks.is_shared(chunk) && !self.format.is_es_module() {
            symbols.record_generated_uses(graph, code!(self.builder, "${__export}").iter_symbol_refs(), None, false);
        }
        let has_strict_scope =
            !graph.compile_options.format.keeps_module_syntax() && body.has_strict_code && body.has_sloppy_code;
        ChunkLayout { body, entry, symbols, dependencies, has_strict_scope, runtime: ItemList::default() }
    }

    /// Adds the runtime modules of `chunk` to its `layout`.
    pub(crate) fn lay_out_runtime(&self, chunk: ChunkId, layout: &mut ChunkLayout) {
        for &module in self.chunks[chunk].modules.iter().filter(|&&module| self.graph.is_runtime(module)) {
            layout.runtime.push_code(Some(module), self.build_external_imports(module));
            self.add_all_parts(&mut layout.runtime, module);
            layout.symbols.record_module_uses(self.graph, self.bindings, self.liveness, module, true);
        }
        self.record_item_uses(&mut layout.symbols, &layout.runtime, true);
    }

    fn is_outside_strict_scope(&self, module: LinkModuleId) -> bool {
        self.wraps.is_commonjs(module)
            || self.graph.get_object(module).is_sloppy()
                && self.chunks.find_chunk(module).is_some_and(|chunk| self.chunks[chunk].entry_module() == Some(module))
    }

    /// Records the symbols that the generated code in `body` refers to.
    fn record_body_uses(&self, symbols: &mut ChunkSymbols, modules: &[LinkModuleId], body: &ChunkBody) {
        let graph = self.graph;
        for &module in modules {
            let mut record_uses = |code: &Code| {
                let is_outside = self.is_outside_strict_scope(module);
                symbols.record_generated_uses(graph, code.iter_symbol_refs(), Some(module), is_outside);
            };
            if !body.calls.is_empty() {
                let calls = graph.iter_imports(module).filter_map(|(import, ..)| body.calls.get(&(module, import)));
                for code in calls.flat_map(CallReplacement::iter_code) {
                    record_uses(code);
                }
            }
            for intrinsic in self.liveness.iter_intrinsics(module) {
                if let Some(code) = body.intrinsics.get(&(module, intrinsic)) {
                    record_uses(code);
                }
            }
        }
        self.record_item_uses(symbols, &body.imports, true);
        self.record_item_uses(symbols, &body.namespaces, false);
        self.record_item_uses(symbols, &body.commonjs_wrappers, true);
        self.record_item_uses(symbols, &body.lazy_wrappers, false);
        self.record_item_uses(symbols, &body.eager_modules, false);
        self.record_item_uses(symbols, &body.sloppy_entry, true);
    }

    fn record_item_uses(&self, symbols: &mut ChunkSymbols, items: &ItemList, is_outside_strict_scope: bool) {
        for item in &items.items {
            if let ItemContent::Code(code) = &item.content {
                // A module's local names are in scope for generated items only inside a CommonJS wrapper.
                let enclosing_module = item.module.filter(|&module| item.indent > 0 && self.wraps.is_commonjs(module));
                let symbol_refs = code.iter_symbol_refs();
                symbols.record_generated_uses(self.graph, symbol_refs, enclosing_module, is_outside_strict_scope);
            }
        }
    }
}
