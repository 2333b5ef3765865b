//! The graph of `import()` calls between entry chunks, from which follows what is already loaded when one starts.

use rustc_hash::FxHashMap;

use super::order::get_load_order;
use super::split::{ChunkId, Chunks};
use crate::ir::object::ImportKind;
use crate::link::analyze::shake::Liveness;
use crate::link::graph::{LinkGraph, LinkModuleId, SymbolSlot};

/// When a module, style sheet or chunk is loaded. Both lists are sorted and hold entry chunks.
#[derive(Clone, Default)]
pub(crate) struct Coverage {
    /// The entry chunks that depend on it, and may be the first to do so.
    pub loaders: Vec<ChunkId>,
    /// The entry chunks that can start only after one of `loaders` has.
    pub successors: Vec<ChunkId>,
}

impl Coverage {
    pub fn is_loaded_before(&self, entry: ChunkId) -> bool {
        self.successors.binary_search(&entry).is_ok()
    }

    /// Whether `entry` cannot run without it.
    pub fn covers(&self, entry: ChunkId) -> bool {
        self.loaders.binary_search(&entry).is_ok() || self.is_loaded_before(entry)
    }
}

pub(crate) struct EntryGraph {
    /// The chunks of the user's entry points come first, and can start at any time.
    root_count: usize,
    /// The first nodes are the entry chunks. Each later node stands for the `import()` calls of the modules that have
    /// the same dependents, so a router that every route imports does not need an edge for each pair of routes.
    edges: Vec<Vec<usize>>,
    entry_count: usize,
}

impl EntryGraph {
    /// `dependent_entries` has, for each module, the entry chunks that depend on it.
    pub(super) fn new(
        graph: &LinkGraph,
        liveness: &Liveness,
        chunks: &Chunks,
        dependent_entries: &[Vec<ChunkId>],
    ) -> Self {
        let mut edges = vec![Vec::new(); chunks.entry_count];
        let mut call_nodes = FxHashMap::default();
        for module in graph.iter_modules() {
            let dependents = &dependent_entries[module.index()];
            for target in iter_imported_chunks(graph, liveness, chunks, module) {
                let node = *call_nodes.entry(dependents).or_insert_with(|| {
                    let node = edges.len();
                    for dependent in dependents {
                        edges[dependent.index()].push(node);
                    }
                    edges.push(Vec::new());
                    node
                });
                edges[node].push(target.index());
            }
        }
        Self { root_count: graph.entries.len(), edges, entry_count: chunks.entry_count }
    }

    /// `dependents` is sorted. An entry chunk is a successor if every path to it leads through one of `dependents`.
    pub fn find_coverage(&self, dependents: &[ChunkId]) -> Coverage {
        let is_dependent = |node: usize| dependents.binary_search(&ChunkId(node as u32)).is_ok();
        let mut is_reached = vec![false; self.edges.len()];
        is_reached[..self.root_count].fill(true);
        let mut worklist: Vec<usize> = (0..self.root_count).collect();
        while let Some(node) = worklist.pop() {
            if self.edges[node].is_empty() || is_dependent(node) {
                continue;
            }
            for &target in &self.edges[node] {
                if !std::mem::replace(&mut is_reached[target], true) {
                    worklist.push(target);
                }
            }
        }
        Coverage {
            loaders: dependents.iter().copied().filter(|entry| is_reached[entry.index()]).collect(),
            successors: (0..self.entry_count as u32).map(ChunkId).filter(|entry| !is_reached[entry.index()]).collect(),
        }
    }
}

/// The chunks that the live `import()` calls of `module` load.
fn iter_imported_chunks(
    graph: &LinkGraph,
    liveness: &Liveness,
    chunks: &Chunks,
    module: LinkModuleId,
) -> impl Iterator<Item = ChunkId> {
    graph.iter_imports(module).filter_map(move |(import, kind, target)| {
        if kind != ImportKind::Dynamic || liveness.get_use_count(module, SymbolSlot::Import(import)) == 0 {
            return None;
        }
        chunks.dynamic_chunks.get(&target.as_module()?).copied()
    })
}

/// The coverage of each chunk of an app. Empty in any other build, where no chunk relies on an earlier one.
#[derive(Default)]
pub(crate) struct ChunkCoverage(Vec<Coverage>);

impl ChunkCoverage {
    /// `dependencies` has the chunks that each chunk loads directly.
    pub fn new(chunks: &Chunks, dependencies: &[Vec<ChunkId>]) -> Self {
        let Some(entry_graph) = &chunks.entry_graph else { return Self::default() };
        let mut dependents = vec![Vec::new(); chunks.list.len()];
        for entry in chunks.iter_ids().take(chunks.entry_count) {
            for chunk in get_load_order(dependencies, entry).into_iter().chain([entry]) {
                dependents[chunk.index()].push(entry);
            }
        }
        let find_coverage = |(chunk, dependents): (ChunkId, Vec<ChunkId>)| {
            if chunks.is_importable(chunk) {
                entry_graph.find_coverage(&dependents)
            } else {
                // The chunk may be suspended at a top-level `await` when its successors start.
                Coverage { loaders: dependents, successors: Vec::new() }
            }
        };
        Self(chunks.iter_ids().zip(dependents).map(find_coverage).collect())
    }

    /// Whether `first` has always been evaluated by the time that `second` is requested.
    pub fn is_evaluated_before(&self, first: ChunkId, second: ChunkId) -> bool {
        match (self.0.get(first.index()), self.0.get(second.index())) {
            (Some(first), Some(second)) => second.loaders.iter().all(|&entry| first.is_loaded_before(entry)),
            _ => false,
        }
    }

    /// The chunks that some other chunk can rely on.
    pub fn iter_early_chunks(&self) -> impl Iterator<Item = ChunkId> {
        (0..).map(ChunkId).zip(&self.0).filter(|(_, coverage)| !coverage.successors.is_empty()).map(|(chunk, _)| chunk)
    }
}
