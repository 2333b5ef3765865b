//! Assigns the style sheets that scripts import to CSS outputs.
//!
//! In the sources, a style sheet is appended to the document when it is first imported. In an app, two style sheets
//! share an output only if each entry chunk imports them together and in a row. Appending the outputs that are missing
//! from the document then gives the cascade of the sources, in whichever order the chunks load.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::entry_graph::EntryGraph;
use super::split::{ChunkId, ChunkKind, Chunks};
use crate::ir::graph::ModuleId;
use crate::link::graph::LinkGraph;
use crate::link::render::css::{find_imported_stylesheets, find_static_stylesheets};

/// The index of a CSS output in one bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StylesheetId(pub u32);

pub(crate) struct StylesheetGroup {
    /// In cascade order.
    pub roots: Vec<ModuleId>,
    /// The entry chunk after which the output is named. Each has at most one such output.
    pub owner: Option<ChunkId>,
}

#[derive(Default)]
pub(crate) struct StylesheetPlan {
    groups: Vec<StylesheetGroup>,
    /// By entry chunk: the outputs that it needs, in cascade order.
    entry_outputs: Vec<Vec<StylesheetId>>,
    /// Whether an `import()` loads the outputs of its chunk. Otherwise those of the entry point contain their rules.
    pub is_lazy: bool,
}

impl StylesheetPlan {
    pub fn new(graph: &LinkGraph, chunks: &Chunks) -> Self {
        let mut plan = Self { entry_outputs: vec![Vec::new(); chunks.entry_count], ..Self::default() };
        if graph.iter_modules().all(|module| graph.get_module(module).as_stylesheet().is_none()) {
            return plan;
        }
        match &chunks.entry_graph {
            Some(entry_graph) if graph.options.can_preload() => plan.add_lazy_groups(graph, chunks, entry_graph),
            entry_graph => {
                // Nothing in an app would load the output of a dynamic chunk.
                let owner_count = if entry_graph.is_some() { graph.entries.len() } else { chunks.entry_count };
                for (chunk, entry) in chunks.iter_entry_modules().take(owner_count) {
                    plan.add_own_group(chunk, find_imported_stylesheets(graph, entry));
                }
            }
        }
        plan
    }

    pub fn iter_ids(&self) -> impl Iterator<Item = StylesheetId> + use<> {
        (0..self.groups.len() as u32).map(StylesheetId)
    }

    pub fn get_group(&self, id: StylesheetId) -> &StylesheetGroup {
        &self.groups[id.0 as usize]
    }

    pub fn get_outputs(&self, chunk: ChunkId) -> &[StylesheetId] {
        self.entry_outputs.get(chunk.index()).map_or(&[], Vec::as_slice)
    }

    fn add_group(&mut self, roots: Vec<ModuleId>, owner: Option<ChunkId>) -> StylesheetId {
        self.groups.push(StylesheetGroup { roots, owner });
        StylesheetId(self.groups.len() as u32 - 1)
    }

    fn add_own_group(&mut self, chunk: ChunkId, roots: Vec<ModuleId>) {
        if !roots.is_empty() {
            let id = self.add_group(roots, Some(chunk));
            self.entry_outputs[chunk.index()].push(id);
        }
    }

    fn add_lazy_groups(&mut self, graph: &LinkGraph, chunks: &Chunks, entry_graph: &EntryGraph) {
        self.is_lazy = true;
        let mut lists: Vec<Vec<ModuleId>> =
            chunks.iter_entry_modules().map(|(_, entry)| find_static_stylesheets(graph, entry)).collect();
        remove_loaded_stylesheets(&mut lists, entry_graph);
        // The user links the CSS of an entry point that is in no page, and expects one file.
        for (chunk, list) in chunks.iter_ids().zip(&mut lists) {
            if matches!(chunks[chunk].kind, ChunkKind::Entry(_, entry) if !entry.is_page_resource) {
                self.add_own_group(chunk, std::mem::take(list));
            }
        }
        let list_counts = count_occurrences(lists.iter().flatten().copied());
        let pair_counts = count_occurrences(lists.iter().flat_map(|list| list.array_windows::<2>().copied()));
        let are_inseparable = |&first: &ModuleId, &second: &ModuleId| {
            [first, second].iter().all(|sheet| list_counts[sheet] == pair_counts[&[first, second]])
        };
        let mut ids_by_first_root = FxHashMap::default();
        for (chunk, list) in chunks.iter_ids().zip(&lists) {
            let mut owner = Some(chunk);
            for roots in list.chunk_by(are_inseparable) {
                let id = *ids_by_first_root
                    .entry(roots[0])
                    .or_insert_with(|| self.add_group(roots.to_vec(), owner.take_if(|_| list_counts[&roots[0]] == 1)));
                self.entry_outputs[chunk.index()].push(id);
            }
        }
    }
}

/// Removes from the list of each entry chunk the style sheets that are in the document before that chunk can start.
fn remove_loaded_stylesheets(lists: &mut [Vec<ModuleId>], entry_graph: &EntryGraph) {
    let mut dependents = IndexMap::<ModuleId, Vec<ChunkId>, FxBuildHasher>::default();
    for (list, chunk) in lists.iter().zip((0..).map(ChunkId)) {
        for &sheet in list {
            dependents.entry(sheet).or_default().push(chunk);
        }
    }
    let mut loaders = FxHashMap::default();
    for (list, chunk) in lists.iter_mut().zip((0..).map(ChunkId)) {
        list.retain(|sheet| match &dependents[sheet][..] {
            [_] => true,
            entries => {
                let loaders = loaders.entry(entries).or_insert_with(|| entry_graph.find_coverage(entries).loaders);
                loaders.binary_search(&chunk).is_ok()
            }
        });
    }
}

fn count_occurrences<T: Eq + std::hash::Hash>(elements: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for element in elements {
        *counts.entry(element).or_default() += 1;
    }
    counts
}
