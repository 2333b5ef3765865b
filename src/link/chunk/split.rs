//! Assigns modules to chunks. Two modules share a chunk if the same set of entry points depends on them.
//! In an app, `app_groups` and `coalesce` then join some of those chunks.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::app_groups::join_groups_by_loaders;
use super::coalesce::coalesce_small_groups;
use super::entry_graph::EntryGraph;
use super::manual_chunks::assign_manual_chunks;
use super::merge::merge_small_groups;
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::Entry;
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{LinkGraph, LinkModuleId};
use crate::link::walk;
use crate::options::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ChunkId(pub u32);

impl ChunkId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) enum ChunkKind<'a> {
    Entry(LinkModuleId, &'a Entry),
    /// The chunk that an `import()` of the module loads.
    Dynamic(LinkModuleId),
    Shared,
    /// A shared chunk with its name from `manualChunks`.
    Manual(&'a str),
}

pub(crate) struct Chunk<'a> {
    pub kind: ChunkKind<'a>,
    /// In the evaluation order of the first entry point that depends on them.
    pub modules: Vec<LinkModuleId>,
}

impl Chunk<'_> {
    pub fn entry_module(&self) -> Option<LinkModuleId> {
        match self.kind {
            ChunkKind::Entry(module, _) | ChunkKind::Dynamic(module) => Some(module),
            ChunkKind::Shared | ChunkKind::Manual(_) => None,
        }
    }
}

pub(crate) struct Chunks<'a> {
    /// The first `entry_count` chunks have an entry module.
    pub list: Vec<Chunk<'a>>,
    pub entry_count: usize,
    /// The chunk that an `import()` of each module loads.
    pub dynamic_chunks: FxHashMap<LinkModuleId, ChunkId>,
    /// `None` unless the bundle is an app.
    pub entry_graph: Option<EntryGraph>,
    /// The entry chunks that other chunks may import, sorted.
    importable_entries: Vec<ChunkId>,
    module_chunks: Vec<Option<ChunkId>>,
}

impl<'a> Chunks<'a> {
    /// The chunk that contains the code of `module`.
    #[inline]
    pub fn find_chunk(&self, module: LinkModuleId) -> Option<ChunkId> {
        self.module_chunks[module.index()]
    }

    pub fn iter_ids(&self) -> impl Iterator<Item = ChunkId> + use<> {
        (0..self.list.len() as u32).map(ChunkId)
    }

    pub fn is_shared(&self, chunk: ChunkId) -> bool {
        chunk.index() >= self.entry_count
    }

    /// Whether other chunks may import symbols from `chunk`.
    pub fn is_importable(&self, chunk: ChunkId) -> bool {
        self.is_shared(chunk) || self.importable_entries.binary_search(&chunk).is_ok()
    }

    pub fn iter_entry_modules(&self) -> impl Iterator<Item = (ChunkId, LinkModuleId)> {
        self.iter_ids().map_while(|chunk| Some((chunk, self[chunk].entry_module()?)))
    }

    pub fn is_in_shared_chunk(&self, module: LinkModuleId) -> bool {
        self.find_chunk(module).is_some_and(|chunk| self.is_shared(chunk))
    }

    pub fn add_chunk(&mut self, kind: ChunkKind<'a>) -> ChunkId {
        self.list.push(Chunk { kind, modules: Vec::new() });
        ChunkId(self.list.len() as u32 - 1)
    }

    pub fn append_module(&mut self, chunk: ChunkId, module: LinkModuleId) {
        self.module_chunks[module.index()] = Some(chunk);
        self.list[chunk.index()].modules.push(module);
    }
}

impl<'a> std::ops::Index<ChunkId> for Chunks<'a> {
    type Output = Chunk<'a>;
    fn index(&self, id: ChunkId) -> &Chunk<'a> {
        &self.list[id.index()]
    }
}

/// Modules with the same key become one chunk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum GroupKey<'a> {
    /// The entry chunks that depend on the modules, sorted.
    Entries(&'a [ChunkId]),
    /// An index into `manualChunks`.
    Manual(usize),
}

impl GroupKey<'_> {
    pub fn get_destination(self) -> Destination {
        match self {
            Self::Entries(&[entry_chunk]) => Destination::Entry(entry_chunk),
            Self::Entries(_) => Destination::Shared,
            Self::Manual(index) => Destination::Manual(index),
        }
    }
}

/// The chunk that receives a group of modules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    Entry(ChunkId),
    Shared,
    Manual(usize),
}

pub(super) type ModuleGroups<'a> = IndexMap<GroupKey<'a>, Vec<LinkModuleId>, FxBuildHasher>;

/// Leaves out the runtime, whose chunk depends on the generated code. See `runtime_chunk`.
pub(crate) fn split_chunks<'a>(
    graph: &LinkGraph<'a>,
    wraps: &WrapKinds,
    liveness: &Liveness,
    diagnostics: &mut Vec<Diagnostic>,
) -> Chunks<'a> {
    let mut chunks = create_entry_chunks(graph, wraps, liveness);
    let (module_order, dependent_entries) = find_dependent_entries(graph, liveness, &chunks);
    let manual_indices = assign_manual_chunks(graph, liveness, &module_order, diagnostics);
    let mut groups = ModuleGroups::default();
    for &module in &module_order {
        let key = match (manual_indices.get(&module), &dependent_entries[module.index()][..]) {
            (Some(&index), _) => GroupKey::Manual(index),
            (None, []) => GroupKey::Entries(&[ChunkId(0)]),
            (None, entries) => GroupKey::Entries(entries),
        };
        groups.entry(key).or_default().push(module);
    }
    let is_app = graph.compile_options.splitting && graph.entries.iter().any(|(_, entry)| entry.is_page_resource);
    let groups: Vec<(Destination, Vec<LinkModuleId>)> = if is_app {
        let entry_graph = EntryGraph::new(graph, liveness, &chunks, &dependent_entries);
        let mut groups = join_groups_by_loaders(groups, &chunks, &entry_graph, &dependent_entries);
        coalesce_small_groups(graph, liveness, chunks.entry_count, &mut groups);
        chunks.entry_graph = Some(entry_graph);
        groups.into_iter().map(|group| (group.destination, group.modules)).collect()
    } else {
        if let Some(min_chunk_size) = graph.options.min_chunk_size {
            merge_small_groups(graph, liveness, min_chunk_size, &mut groups);
        }
        groups.into_iter().map(|(key, modules)| (key.get_destination(), modules)).collect()
    };
    for (destination, modules) in groups.into_iter().filter(|(_, modules)| !modules.is_empty()) {
        let chunk = match destination {
            Destination::Entry(entry_chunk) => entry_chunk,
            Destination::Shared => chunks.add_chunk(ChunkKind::Shared),
            Destination::Manual(index) => chunks.add_chunk(ChunkKind::Manual(&graph.options.manual_chunks[index].0)),
        };
        for module in modules {
            chunks.module_chunks[module.index()] = Some(chunk);
        }
    }
    // A merged group is not in evaluation order, so the lists of modules are filled separately.
    for module in module_order {
        if let Some(chunk) = chunks.find_chunk(module) {
            chunks.append_module(chunk, module);
        }
    }
    chunks
}

/// Creates an empty chunk for each entry point and, with code splitting, for each target of `import()`.
pub(crate) fn create_entry_chunks<'a>(graph: &LinkGraph<'a>, wraps: &WrapKinds, liveness: &Liveness) -> Chunks<'a> {
    let mut chunks = Chunks {
        list: Vec::new(),
        entry_count: 0,
        dynamic_chunks: FxHashMap::default(),
        entry_graph: None,
        importable_entries: Vec::new(),
        module_chunks: vec![None; graph.module_count()],
    };
    for &(module, entry) in &graph.entries {
        let chunk = chunks.add_chunk(ChunkKind::Entry(module, entry));
        // Only an ES module file can be both an entry point and the target of `import()`.
        if graph.compile_options.format == Format::Esm && !liveness.is_namespace_live(module) {
            chunks.dynamic_chunks.insert(module, chunk);
        }
        if entry.is_page_resource && can_import_page_script(graph, wraps, liveness, module) {
            chunks.importable_entries.push(chunk);
        }
    }
    if graph.compile_options.splitting {
        for module in graph.iter_modules() {
            if liveness.is_dynamically_imported(module) && !chunks.dynamic_chunks.contains_key(&module) {
                let chunk = chunks.add_chunk(ChunkKind::Dynamic(module));
                chunks.dynamic_chunks.insert(module, chunk);
            }
        }
    }
    chunks.entry_count = chunks.list.len();
    chunks
}

/// Whether lazy chunks can import the chunk of the page script `entry`. No other entry chunk qualifies, because it would
/// be evaluated twice if it were first loaded by another URL, such as one with a query.
fn can_import_page_script(graph: &LinkGraph, wraps: &WrapKinds, liveness: &Liveness, entry: LinkModuleId) -> bool {
    // Additional exports would be observable, or could collide with those of `entry`.
    let has_own_exports =
        graph.get_object(entry).has_exports() || wraps.is_commonjs(entry) || liveness.is_dynamically_imported(entry);
    // A chunk that awaits the `import()` of one of its importers never finishes.
    graph.compile_options.format == Format::Esm && !has_own_exports && !wraps.is_async(entry)
}

/// Returns the included modules in evaluation order, and for each module the entry chunks that depend on it.
/// Without code splitting there is one chunk, and the lists of entry chunks are empty.
fn find_dependent_entries(
    graph: &LinkGraph,
    liveness: &Liveness,
    chunks: &Chunks,
) -> (Vec<LinkModuleId>, Vec<Vec<ChunkId>>) {
    let mut module_order = Vec::new();
    let mut dependent_entries = vec![Vec::new(); graph.module_count()];
    for chunk in chunks.iter_ids() {
        let Some(entry) = chunks[chunk].entry_module() else { continue };
        let roots = liveness.get_roots(entry);
        let dependencies = walk::collect_post_order(roots.iter().copied(), |module| liveness.iter_dependencies(module));
        if !graph.compile_options.splitting {
            return (dependencies, dependent_entries);
        }
        let evaluation_order = walk::collect_post_order(roots, |module| liveness.iter_imported_modules(module));
        for module in evaluation_order.into_iter().chain(dependencies) {
            let entries = &mut dependent_entries[module.index()];
            if entries.is_empty() {
                module_order.push(module);
            }
            if entries.last() != Some(&chunk) {
                entries.push(chunk);
            }
        }
    }
    (module_order, dependent_entries)
}
