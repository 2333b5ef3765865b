//! Merges the small shared chunks of an app, where that saves requests at the cost of few unused bytes.
//!
//! If a module would then run too early, or for an entry chunk that does not import it, the `order` pass makes it lazy.

use super::app_groups::{AppGroup, collect_sorted_set};
use super::merge::{has_hoisted_imports, measure_live_text};
use super::split::{ChunkId, Destination};
use crate::link::analyze::shake::Liveness;
use crate::link::graph::LinkGraph;
use crate::link::walk;

/// The default `minChunkSize` of an app, which is also the number of unused bytes that one saved request is worth.
const DEFAULT_MIN_CHUNK_SIZE: usize = 4096;
/// Limits the unused bytes that one entry chunk loads, as a multiple of `minChunkSize`.
const MAX_UNUSED_SIZE_FACTOR: usize = 4;
/// The number of destinations that are tried for a group, which keeps the pass linear in the number of groups.
const MAX_CANDIDATES: usize = 64;

struct Coalescer<'a> {
    groups: &'a mut [AppGroup],
    min_chunk_size: usize,
    root_count: usize,
    /// By group: the bytes of code.
    sizes: Vec<usize>,
    /// By group: the groups that its modules import, some of which may have been merged since.
    dependencies: Vec<Vec<usize>>,
    /// By group: its own index, or that of the group into which it was merged.
    parents: Vec<usize>,
    /// By entry chunk: the bytes that it loads only because of merges.
    unused_sizes: Vec<usize>,
}

/// Leaves each group that was merged into another without modules.
pub(super) fn coalesce_small_groups(
    graph: &LinkGraph,
    liveness: &Liveness,
    entry_count: usize,
    groups: &mut [AppGroup],
) {
    let is_movable =
        |group: &AppGroup| group.destination == Destination::Shared && !has_hoisted_imports(graph, &group.modules);
    let mut movable_groups: Vec<usize> = (0..groups.len()).filter(|&group| is_movable(&groups[group])).collect();
    if movable_groups.len() < 2 {
        return;
    }
    let mut groups_by_loader = vec![Vec::new(); entry_count];
    for &group in &movable_groups {
        for loader in &groups[group].coverage.loaders {
            groups_by_loader[loader.index()].push(group);
        }
    }
    let mut coalescer = Coalescer {
        min_chunk_size: graph.options.min_chunk_size.unwrap_or(DEFAULT_MIN_CHUNK_SIZE),
        root_count: graph.entries.len(),
        sizes: groups.iter().map(|group| measure_live_text(graph, liveness, &group.modules)).collect(),
        dependencies: find_group_dependencies(graph, liveness, groups),
        parents: (0..groups.len()).collect(),
        unused_sizes: vec![0; entry_count],
        groups,
    };
    movable_groups.sort_by_key(|&group| coalescer.sizes[group]);
    for source in movable_groups {
        if coalescer.sizes[source] < coalescer.min_chunk_size {
            coalescer.merge_into_best_candidate(source, &groups_by_loader);
        }
    }
}

fn find_group_dependencies(graph: &LinkGraph, liveness: &Liveness, groups: &[AppGroup]) -> Vec<Vec<usize>> {
    let mut module_groups = vec![0; graph.module_count()];
    for (index, group) in groups.iter().enumerate() {
        for module in &group.modules {
            module_groups[module.index()] = index;
        }
    }
    let list_dependencies = |group: &AppGroup| {
        let modules = group.modules.iter().flat_map(|&module| liveness.iter_dependencies(module));
        collect_sorted_set(modules.map(|module| module_groups[module.index()]))
    };
    groups.iter().map(list_dependencies).collect()
}

impl Coalescer<'_> {
    fn merge_into_best_candidate(&mut self, source: usize, groups_by_loader: &[Vec<usize>]) {
        let siblings = self.groups[source].coverage.loaders.iter().flat_map(|loader| &groups_by_loader[loader.index()]);
        let siblings = siblings.map(|&group| self.resolve_group(group)).filter(|&group| group != source);
        let mut candidates: Vec<(usize, usize)> = collect_sorted_set(siblings.take(MAX_CANDIDATES))
            .into_iter()
            .filter_map(|group| Some((self.find_merge_cost(source, group)?, group)))
            .collect();
        candidates.sort_unstable();
        let is_valid =
            |&(_, group): &(usize, usize)| self.can_load_with(source, group) && self.can_load_with(group, source);
        if let Some((_, destination)) = candidates.into_iter().find(is_valid) {
            self.merge_groups(source, destination);
        }
    }

    fn resolve_group(&self, mut group: usize) -> usize {
        while self.parents[group] != group {
            group = self.parents[group];
        }
        group
    }

    fn iter_dependencies(&self, group: usize) -> impl Iterator<Item = usize> {
        self.dependencies[group].iter().map(|&dependency| self.resolve_group(dependency))
    }

    /// The loaders of `host` that would load `group` only because the two are merged.
    fn iter_new_loaders(&self, group: usize, host: usize) -> impl Iterator<Item = ChunkId> {
        let coverage = &self.groups[group].coverage;
        self.groups[host].coverage.loaders.iter().copied().filter(|&loader| !coverage.covers(loader))
    }

    /// Each entry chunk that would load unused bytes after the merge, with their number.
    fn iter_unused_sizes(&self, first: usize, second: usize) -> impl Iterator<Item = (ChunkId, usize)> {
        let iter_sizes =
            |group, host| self.iter_new_loaders(group, host).map(move |loader| (loader, self.sizes[group]));
        iter_sizes(first, second).chain(iter_sizes(second, first))
    }

    /// The unused bytes for each saved request, or `None` if there are too many.
    fn find_merge_cost(&self, source: usize, destination: usize) -> Option<usize> {
        // A page never loads code at startup that only its lazy chunks need.
        let is_initial = |group: usize| self.groups[group].coverage.loaders[0].index() < self.root_count;
        let is_within_limit = |(loader, size): (ChunkId, usize)| {
            self.unused_sizes[loader.index()] + size <= self.min_chunk_size.saturating_mul(MAX_UNUSED_SIZE_FACTOR)
        };
        if is_initial(source) != is_initial(destination)
            || !self.iter_unused_sizes(source, destination).all(is_within_limit)
        {
            return None;
        }
        let saved_request_count =
            self.groups[source].coverage.loaders.len() - self.iter_new_loaders(destination, source).count();
        let unused_size: usize = self.iter_unused_sizes(source, destination).map(|(_, size)| size).sum();
        unused_size.checked_div(saved_request_count).filter(|&cost| cost <= self.min_chunk_size)
    }

    /// Whether the loaders of `host` already load the other dependencies of `group`, and none of those imports `host`.
    fn can_load_with(&self, group: usize, host: usize) -> bool {
        let iter_others = || self.iter_dependencies(group).filter(|&other| other != group && other != host);
        iter_others().all(|other| self.iter_new_loaders(other, host).next().is_none())
            && !walk::collect_post_order(iter_others(), |other| self.iter_dependencies(other)).contains(&host)
    }

    fn merge_groups(&mut self, source: usize, destination: usize) {
        let unused_sizes: Vec<_> = self.iter_unused_sizes(source, destination).collect();
        for (loader, size) in unused_sizes {
            self.unused_sizes[loader.index()] += size;
        }
        self.parents[source] = destination;
        self.sizes[destination] += self.sizes[source];
        self.dependencies[destination] =
            collect_sorted_set(self.iter_dependencies(source).chain(self.iter_dependencies(destination)));

        let modules = std::mem::take(&mut self.groups[source].modules);
        let coverage = std::mem::take(&mut self.groups[source].coverage);
        self.groups[destination].modules.extend(modules);
        let merged = &mut self.groups[destination].coverage;
        merged.successors = collect_sorted_set(merged.successors.iter().copied().chain(coverage.successors));
        let loaders = merged.loaders.iter().copied().chain(coverage.loaders);
        merged.loaders = collect_sorted_set(loaders.filter(|&loader| !merged.is_loaded_before(loader)));
    }
}
