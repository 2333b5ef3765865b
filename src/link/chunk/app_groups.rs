//! Groups the modules of an app by when they are first loaded, instead of by all the entry chunks that depend on them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::entry_graph::{Coverage, EntryGraph};
use super::split::{ChunkId, Chunks, Destination, GroupKey, ModuleGroups};
use crate::link::graph::LinkModuleId;

pub(super) struct AppGroup {
    pub destination: Destination,
    pub modules: Vec<LinkModuleId>,
    pub coverage: Coverage,
}

/// Joins the `groups` that have the same loaders. `dependent_entries` has the entry chunks that depend on each module.
pub(super) fn join_groups_by_loaders(
    groups: ModuleGroups,
    chunks: &Chunks,
    entry_graph: &EntryGraph,
    dependent_entries: &[Vec<ChunkId>],
) -> Vec<AppGroup> {
    let mut joined_groups = IndexMap::<_, AppGroup, FxBuildHasher>::default();
    for (key, modules) in groups {
        let coverage = match key {
            GroupKey::Entries(dependents) => entry_graph.find_coverage(dependents),
            GroupKey::Manual(_) => {
                let dependents = modules.iter().flat_map(|module| &dependent_entries[module.index()]);
                entry_graph.find_coverage(&collect_sorted_set(dependents.copied()))
            }
        };
        let destination = match (key.get_destination(), &coverage.loaders[..]) {
            (Destination::Shared, &[loader]) if chunks.is_importable(loader) => Destination::Entry(loader),
            (destination, _) => destination,
        };
        let group = joined_groups.entry((destination, coverage.loaders.clone()));
        group.or_insert(AppGroup { destination, modules: Vec::new(), coverage }).modules.extend(modules);
    }
    joined_groups.into_values().collect()
}

pub(super) fn collect_sorted_set<T: Ord>(elements: impl Iterator<Item = T>) -> Vec<T> {
    let mut set: Vec<T> = elements.collect();
    set.sort_unstable();
    set.dedup();
    set
}
