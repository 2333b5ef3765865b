//! Reachability over `export *` statements, without a table of names or modules for each barrel.
//!
//! Modules are numbered in post-order, so the modules that a barrel reaches usually form a few ranges of numbers.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::link::graph::LinkModuleId;
use crate::link::walk;

/// A strongly connected component. Without a cycle, it has one member.
#[derive(Default)]
struct Component {
    members: Vec<LinkModuleId>,
    /// The numbers of the reachable modules, including `members`. Sorted and disjoint.
    reachable: Vec<Range<u32>>,
    /// The next module on a path to each reachable module that is not a member. Sorted and disjoint.
    routes: Vec<(Range<u32>, LinkModuleId)>,
}

#[derive(Default)]
pub(super) struct StarGraph {
    /// For each module, the ES modules that are targets of its `export *` statements.
    targets: FxHashMap<LinkModuleId, Vec<LinkModuleId>>,
    post_order: Vec<LinkModuleId>,
    /// For each module in `collect_post_order`, its index in `components`.
    component_indices: FxHashMap<LinkModuleId, usize>,
    components: Vec<Component>,
}

impl StarGraph {
    /// `edges` is sorted by importer, and then in source order.
    pub fn new(edges: &[(LinkModuleId, LinkModuleId)]) -> Self {
        let mut graph = Self::default();
        let mut importers = FxHashMap::<LinkModuleId, Vec<LinkModuleId>>::default();
        for &(importer, target) in edges {
            graph.targets.entry(importer).or_default().push(target);
            importers.entry(target).or_default().push(importer);
        }
        // An importer usually follows its imports, so the traversal starts at the outermost barrels.
        let roots = edges.iter().rev().map(|&(importer, _)| importer);
        graph.post_order = walk::collect_post_order(roots, |module| graph.iter_targets(module));
        graph.find_components(&importers);
        // Kosaraju's algorithm yields components in topological order, and routes depend on those of the targets.
        for index in (0..graph.components.len()).rev() {
            graph.compute_routes(index);
        }
        graph
    }

    fn find_components(&mut self, importers: &FxHashMap<LinkModuleId, Vec<LinkModuleId>>) {
        for &root in self.post_order.iter().rev() {
            let (mut members, mut worklist) = (Vec::new(), vec![root]);
            while let Some(module) = worklist.pop() {
                if let Entry::Vacant(entry) = self.component_indices.entry(module) {
                    entry.insert(self.components.len());
                    members.push(module);
                    worklist.extend(importers.get(&module).into_iter().flatten());
                }
            }
            if !members.is_empty() {
                self.components.push(Component { members, ..Component::default() });
            }
        }
        for (module, number) in self.post_order.iter().zip(0..) {
            self.components[self.component_indices[module]].reachable.push(number..number + 1);
        }
    }

    fn compute_routes(&mut self, index: usize) {
        let mut routes = Vec::new();
        for target in self.components[index].members.iter().flat_map(|&member| self.iter_targets(member)) {
            if self.component_indices[&target] != index {
                routes.extend(self.get_reachable(target).iter().map(|range| (range.clone(), target)));
            }
        }
        routes.sort_by_key(|(range, _)| range.start);
        let mut covered_end = 0;
        routes.retain_mut(|(range, _)| {
            range.start = range.start.max(covered_end);
            covered_end = covered_end.max(range.end);
            range.start < range.end
        });

        let Component { reachable, routes: component_routes, .. } = &mut self.components[index];
        reachable.extend(routes.iter().map(|(range, _)| range.clone()));
        reachable.sort_by_key(|range| range.start);
        reachable.dedup_by(|next, previous| {
            let is_adjacent = previous.end == next.start;
            if is_adjacent {
                previous.end = next.end;
            }
            is_adjacent
        });
        *component_routes = routes;
    }

    pub fn iter_targets(&self, module: LinkModuleId) -> impl DoubleEndedIterator<Item = LinkModuleId> {
        self.targets.get(&module).into_iter().flatten().copied()
    }

    /// The modules that have or are the target of an `export *`. The index of each is its number.
    pub fn get_modules(&self) -> &[LinkModuleId] {
        &self.post_order
    }

    /// The numbers of the modules that `module` reaches, as sorted and disjoint ranges.
    pub fn get_reachable(&self, module: LinkModuleId) -> &[Range<u32>] {
        self.get_component(module).map_or(&[], |component| &component.reachable)
    }

    /// The modules on one path from `module` to the reachable module `number`, with every cycle that the path enters.
    pub fn iter_path(&self, module: LinkModuleId, number: u32) -> impl Iterator<Item = LinkModuleId> {
        let components = std::iter::successors(self.get_component(module), move |Component { routes, .. }| {
            let (range, next) = routes.get(routes.partition_point(|(range, _)| range.end <= number))?;
            if range.contains(&number) { self.get_component(*next) } else { None }
        });
        components.flat_map(|component| component.members.iter().copied())
    }

    fn get_component(&self, module: LinkModuleId) -> Option<&Component> {
        Some(&self.components[*self.component_indices.get(&module)?])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const MODULE_COUNT: u32 = 12;

    /// Generates edges with cycles, diamonds, duplicates and self-loops.
    fn generate_edges(seed: u32) -> Vec<(LinkModuleId, LinkModuleId)> {
        let pick_module = |index: u32| {
            let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed.into());
            LinkModuleId(hash as u32 % MODULE_COUNT)
        };
        let mut edges: Vec<_> =
            (0..seed % 24).map(|index| (pick_module(2 * index), pick_module(2 * index + 1))).collect();
        edges.sort_by_key(|&(importer, _)| importer);
        edges
    }

    #[test]
    fn reachable_ranges_match_a_traversal() {
        for seed in 0..200 {
            let graph = StarGraph::new(&generate_edges(seed));
            for &root in graph.get_modules() {
                let ranges = graph.get_reachable(root);
                assert!(ranges.is_sorted_by(|first, second| first.end < second.start), "seed {seed}");
                let numbers = ranges.iter().flat_map(Range::clone);
                let actual: BTreeSet<_> = numbers.map(|number| graph.get_modules()[number as usize]).collect();
                let expected = walk::collect_post_order([root], |module| graph.iter_targets(module));
                assert_eq!(actual, BTreeSet::from_iter(expected), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_path_connects_its_ends() {
        for seed in 0..200 {
            let graph = StarGraph::new(&generate_edges(seed));
            for &root in graph.get_modules() {
                for number in graph.get_reachable(root).iter().flat_map(Range::clone) {
                    let path: BTreeSet<_> = graph.iter_path(root, number).collect();
                    let iter_on_path = |module| graph.iter_targets(module).filter(|target| path.contains(target));
                    assert_eq!(
                        BTreeSet::from_iter(walk::collect_post_order([root], iter_on_path)),
                        path,
                        "seed {seed}"
                    );
                    assert!(path.contains(&graph.get_modules()[number as usize]), "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_tree_of_barrels_needs_one_range_per_barrel() {
        let edges = [(2, 0), (2, 1), (5, 3), (5, 4), (6, 2), (6, 5)];
        let graph = StarGraph::new(&edges.map(|(importer, target)| (LinkModuleId(importer), LinkModuleId(target))));
        assert_eq!([2, 5, 6].map(|barrel| graph.get_reachable(LinkModuleId(barrel)).len()), [1, 1, 1]);
        assert!(graph.get_reachable(LinkModuleId(7)).is_empty());
    }
}
