//! Puts the runtime helpers that any chunk calls into a single chunk.

use rustc_hash::FxHashSet;

use super::entry_graph::ChunkCoverage;
use super::order::get_load_order;
use super::split::{ChunkId, ChunkKind, Chunks};
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::directives::get_chunk_directives;
use crate::link::graph::LinkGraph;
use crate::link::render::layout::ChunkLayout;

/// Marks the helpers that `layouts` refer to as live. Returns the chunks that refer to any.
pub(crate) fn mark_used_helpers(
    graph: &LinkGraph,
    wraps: &WrapKinds,
    layouts: &[ChunkLayout],
    liveness: &mut Liveness,
) -> Vec<ChunkId> {
    let mut callers = Vec::new();
    for (layout, chunk) in layouts.iter().zip((0..).map(ChunkId)) {
        let mut calls_helper = false;
        for &symbol_ref in layout.symbols.usages.keys() {
            if graph.find_slot(symbol_ref).is_some_and(|(module, _)| graph.is_runtime(module)) {
                liveness.add_helper(symbol_ref, wraps);
                calls_helper = true;
            }
        }
        if calls_helper {
            callers.push(chunk);
        }
    }
    callers
}

/// Returns a chunk that is loaded before or with each of `callers`, or `None` if there are no callers. If no existing
/// chunk is suitable, adds one to `chunks`, for which the caller has to add a layout.
pub(crate) fn choose_runtime_chunk(
    graph: &LinkGraph,
    callers: &[ChunkId],
    coverage: &ChunkCoverage,
    chunks: &mut Chunks,
    layouts: &mut [ChunkLayout],
) -> Option<ChunkId> {
    let (&first_caller, other_callers) = callers.split_first()?;
    if other_callers.is_empty() {
        return Some(first_caller);
    }
    let dependencies: Vec<Vec<ChunkId>> = layouts.iter().map(|layout| layout.dependencies.clone()).collect();
    let iter_loaded_chunks = |caller| {
        let earlier_chunks =
            coverage.iter_early_chunks().filter(move |&chunk| coverage.is_evaluated_before(chunk, caller));
        earlier_chunks.chain(get_load_order(&dependencies, caller)).chain([caller])
    };
    let mut candidates: Vec<ChunkId> = iter_loaded_chunks(first_caller)
        .filter(|&chunk| {
            chunks.is_importable(chunk) && (!chunks.is_shared(chunk) || dependencies[chunk.index()].is_empty())
        })
        // On a server, the exports of a `"use client"` file cannot be called.
        .filter(|&chunk| graph.options.is_app || get_chunk_directives(graph, chunks, chunk).is_empty())
        .collect();
    for &caller in other_callers {
        let loaded_chunks: FxHashSet<ChunkId> = iter_loaded_chunks(caller).collect();
        candidates.retain(|chunk| loaded_chunks.contains(chunk));
    }
    if let Some(chunk) = candidates.pop() {
        return Some(chunk);
    }
    let runtime_chunk = chunks.add_chunk(ChunkKind::Shared);
    for (chunk, layout) in chunks.iter_ids().zip(layouts) {
        // An entry chunk lists its transitive dependencies.
        let loads_caller =
            !chunks.is_shared(chunk) && layout.dependencies.iter().any(|loaded| callers.contains(loaded));
        if loads_caller || callers.contains(&chunk) {
            layout.dependencies.insert(0, runtime_chunk);
        }
    }
    Some(runtime_chunk)
}

pub(crate) fn append_runtime_modules(
    graph: &LinkGraph,
    liveness: &Liveness,
    chunks: &mut Chunks,
    runtime_chunk: ChunkId,
) {
    for module in graph.iter_runtime_modules().filter(|&module| liveness.is_included(module)) {
        chunks.append_module(runtime_chunk, module);
    }
}
