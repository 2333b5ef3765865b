//! The driver that links JavaScript. Each pass is a function from earlier results to its own.

use std::sync::atomic::{AtomicBool, Ordering};

use super::analyze::bind::bind_imports;
use super::analyze::import_phases::check_import_phases;
use super::analyze::shake::{Liveness, shake_tree};
use super::analyze::wrap::choose_wrap_kinds;
use super::chunk::cross_chunk::{add_strict_scope_accessors, connect_chunks};
use super::chunk::entry_graph::ChunkCoverage;
use super::chunk::hoist::hoist_pure_modules;
use super::chunk::order::{find_chunk_dependencies, wrap_reordered_modules};
use super::chunk::runtime_chunk::{append_runtime_modules, choose_runtime_chunk, mark_used_helpers};
use super::chunk::split::{ChunkId, Chunks, split_chunks};
use super::chunk::stylesheets::StylesheetPlan;
use super::directives::{report_dropped_directives, separate_boundary_modules};
use super::graph::LinkGraph;
use super::output::PreliminaryOutput;
use super::preserve_modules;
use super::rename::name_source::NameSource;
use super::rename::properties::MangledProperties;
use super::rename::symbols::assign_symbol_names;
use super::render::RenderContext;
use super::render::formats::{OutputFormat, create_output_format};
use super::render::layout::ChunkLayout;
use crate::base::allocator;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::pool::{join_if, par_map_if};

pub(super) fn link_scripts(
    graph: &LinkGraph,
    properties: &MangledProperties,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<PreliminaryOutput> {
    // The passes before rendering leave the other cores mostly idle, so one of them pre-faults the output's memory.
    let is_prefaulting = graph.is_parallel() && graph.entries.len() == graph.module_graph.entries.len();
    let should_prefault = AtomicBool::new(is_prefaulting);
    let stop_prefaulting = || should_prefault.store(false, Ordering::Relaxed);
    let link = || {
        let outputs = run_passes(graph, properties, diagnostics, stop_prefaulting);
        stop_prefaulting();
        outputs
    };
    let prefault = || {
        let should_continue = || should_prefault.load(Ordering::Relaxed);
        if should_continue() {
            allocator::prefault_pages(estimate_render_bytes(graph), should_continue);
        }
    };
    join_if(is_prefaulting, link, prefault).0
}

fn estimate_render_bytes(graph: &LinkGraph) -> usize {
    let objects = graph.iter_modules().map(|module| graph.get_object(module));
    objects.map(|object| object.text.len() + 6 * object.mappings.len() + 128 * object.symbols.len()).sum()
}

fn run_passes(
    graph: &LinkGraph,
    properties: &MangledProperties,
    diagnostics: &mut Vec<Diagnostic>,
    before_render: impl FnOnce(),
) -> Vec<PreliminaryOutput> {
    let mut wraps = choose_wrap_kinds(graph, diagnostics);
    check_import_phases(graph, &wraps, diagnostics);
    let bindings = bind_imports(graph, &wraps, diagnostics);
    if has_errors(diagnostics) {
        return Vec::new();
    }
    // Whether `keepNames` has a name to restore is known only after renaming, so the loop may run twice.
    let keeps_names = graph.compile_options.keep_names;
    let mut restores_names = keeps_names && graph.compile_options.minify.identifiers;
    loop {
        let mut liveness = shake_tree(graph, &bindings, &wraps, restores_names);
        let (mut chunks, dependencies) = if let Some(preserved) = graph.preserved_modules {
            preserve_modules::assign_chunks(graph, preserved, &wraps, &mut liveness)
        } else {
            let mut chunks = split_chunks(graph, &wraps, &liveness, diagnostics);
            separate_boundary_modules(graph, &liveness, &mut chunks);
            let dependencies = find_chunk_dependencies(&liveness, &chunks);
            (chunks, dependencies)
        };
        let coverage = ChunkCoverage::new(&chunks, &dependencies);
        let stylesheets = StylesheetPlan::new(graph, &chunks);
        // Each preserved module of a shared chunk is already wrapped.
        if graph.preserved_modules.is_none() {
            wrap_reordered_modules(graph, &bindings, &liveness, &chunks, &dependencies, &coverage, &mut wraps);
            hoist_pure_modules(graph, &bindings, &liveness, &chunks, &mut wraps);
            report_dropped_directives(graph, &wraps, &chunks, diagnostics);
        }

        let format = &*create_output_format(graph, &liveness, &chunks);
        let context = RenderContext::new(graph, &wraps, &bindings, &liveness, &chunks, format);
        let mut layouts = context.lay_out_chunks(dependencies, diagnostics);
        let name_source = NameSource { graph, wraps: &wraps, bindings: &bindings };
        let callers = mark_used_helpers(graph, &wraps, &layouts, &mut liveness);
        if let Some(runtime_chunk) = choose_runtime_chunk(graph, &callers, &coverage, &mut chunks, &mut layouts) {
            add_runtime(name_source, format, runtime_chunk, &mut liveness, &mut chunks, &mut layouts);
        }

        connect_chunks(name_source, &chunks, format, &mut layouts);
        let context = RenderContext::new(graph, &wraps, &bindings, &liveness, &chunks, format);
        context.add_preloads(&coverage, &stylesheets, &mut layouts);
        add_strict_scope_accessors(name_source, &chunks, &mut layouts);
        let named_layouts =
            par_map_if(graph.is_parallel(), chunks.iter_ids().zip(layouts).collect(), |(chunk, layout)| {
                let names = assign_symbol_names(name_source, &chunks[chunk], &layout.symbols);
                (layout, names)
            });
        if keeps_names && !restores_names && named_layouts.iter().any(|(_, names)| names.has_renamed_symbol(graph)) {
            restores_names = true;
            continue;
        }

        before_render();
        return context.render_chunks(named_layouts, &stylesheets, properties, diagnostics);
    }
}

/// Adds the helpers that `layouts` call to `runtime_chunk`. This follows layout, which generates most of those calls.
fn add_runtime(
    NameSource { graph, wraps, bindings }: NameSource,
    format: &dyn OutputFormat,
    runtime_chunk: ChunkId,
    liveness: &mut Liveness,
    chunks: &mut Chunks,
    layouts: &mut Vec<ChunkLayout>,
) {
    if runtime_chunk.index() == layouts.len() {
        let context = RenderContext::new(graph, wraps, bindings, liveness, chunks, format);
        layouts.push(context.lay_out_chunk(runtime_chunk, Vec::new()));
        // The new chunk may call a helper to export the others.
        mark_used_helpers(graph, wraps, &layouts[runtime_chunk.index()..], liveness);
    }
    append_runtime_modules(graph, liveness, chunks, runtime_chunk);
    let context = RenderContext::new(graph, wraps, bindings, liveness, chunks, format);
    context.lay_out_runtime(runtime_chunk, &mut layouts[runtime_chunk.index()]);
}
