//! The `minChunkSize` option, outside an app.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::split::{ChunkId, GroupKey, ModuleGroups};
use crate::link::analyze::shake::Liveness;
use crate::link::graph::{LinkGraph, LinkModuleId};
use crate::options::Format;

/// Moves each small shared group into a group that all of its entry points load anyway. If a moved module would then
/// run too early, or for an entry point that does not import it, the `order` pass makes that module lazy.
pub(super) fn merge_small_groups(
    graph: &LinkGraph,
    liveness: &Liveness,
    min_chunk_size: usize,
    groups: &mut ModuleGroups,
) {
    let entry_sets: Vec<&[ChunkId]> = groups
        .keys()
        .map(|key| match *key {
            GroupKey::Entries(entries) => entries,
            GroupKey::Manual(_) => &[],
        })
        .collect();
    let mut shared_groups: Vec<usize> = (0..groups.len()).filter(|&group| entry_sets[group].len() > 1).collect();
    // A dependency has a superset of its importer's entry points, so this order moves dependencies first.
    shared_groups.sort_by_key(|&group| Reverse(entry_sets[group].len()));
    let mut module_groups = FxHashMap::default();
    for (group, modules) in groups.values().enumerate() {
        module_groups.extend(modules.iter().map(|&module| (module, group)));
    }
    for (position, &source) in shared_groups.iter().enumerate() {
        let modules = &groups[source];
        if measure_live_text(graph, liveness, modules) >= min_chunk_size || has_hoisted_imports(graph, modules) {
            continue;
        }
        let dependency_groups: Vec<usize> = modules
            .iter()
            .flat_map(|&module| liveness.iter_dependencies(module))
            .map(|dependency| module_groups[&dependency])
            .filter(|&group| group != source)
            .collect();
        let can_receive = |&&destination: &&usize| {
            !groups[destination].is_empty()
                && is_superset(entry_sets[destination], entry_sets[source])
                && dependency_groups.iter().all(|&group| is_superset(entry_sets[group], entry_sets[destination]))
        };
        if let Some(&destination) = shared_groups[..position].iter().rev().find(can_receive) {
            let moved_modules = std::mem::take(&mut groups[source]);
            module_groups.extend(moved_modules.iter().map(|&module| (module, destination)));
            groups[destination].extend(moved_modules);
        }
    }
}

/// Whether `modules` have an `import` statement that stays in the output, and so cannot be made lazy.
pub(super) fn has_hoisted_imports(graph: &LinkGraph, modules: &[LinkModuleId]) -> bool {
    let imports_external = |&module: &LinkModuleId| graph.iter_imported_externals(module).next().is_some();
    graph.compile_options.format == Format::Esm && modules.iter().any(imports_external)
}

pub(super) fn measure_live_text(graph: &LinkGraph, liveness: &Liveness, modules: &[LinkModuleId]) -> usize {
    let measure_module = |&module: &LinkModuleId| -> usize {
        liveness.iter_live_parts(module).map(|part| graph.get_object(module).get_part_range(part).len()).sum()
    };
    modules.iter().map(measure_module).sum()
}

/// `superset` is sorted.
fn is_superset(superset: &[ChunkId], subset: &[ChunkId]) -> bool {
    subset.iter().all(|chunk| superset.binary_search(chunk).is_ok())
}
