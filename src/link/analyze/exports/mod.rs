//! Resolves export names, following `export *` statements.

mod star_graph;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use swc_core::atoms::Atom;

use self::star_graph::StarGraph;
use super::wrap::WrapKinds;
use crate::ir::object::SymbolId;
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId};
use crate::link::walk;

/// With fewer exports than this, a binary search is faster than building a hash table.
const MIN_EXPORTS_FOR_TABLE: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct ResolvedExport {
    pub module: LinkModuleId,
    pub symbol: SymbolId,
    /// 0 for a direct export of the queried module. Otherwise 1 + the number of `module` in the [`StarGraph`].
    star_ordinal: u32,
}

impl ResolvedExport {
    fn new_direct(module: LinkModuleId, symbol: SymbolId) -> Self {
        Self { module, symbol, star_ordinal: 0 }
    }

    pub fn is_through_star(self) -> bool {
        self.star_ordinal > 0
    }

    fn get_star_number(self) -> u32 {
        self.star_ordinal - 1
    }
}

type ExportTable = FxHashMap<Atom, SymbolId>;
type UnshadowedExports = Arc<[ResolvedExport]>;

pub(crate) struct ExportResolver<'a> {
    graph: &'a LinkGraph<'a>,
    direct_export_tables: Vec<OnceLock<Box<ExportTable>>>,
    star_graph: StarGraph,
    has_dynamic_exports: Vec<bool>,
    /// The exports of each name among all targets of `export *`, sorted by `star_ordinal`.
    star_exports: FxHashMap<&'a Atom, SmallVec<ResolvedExport, 1>>,
    /// The results of `find_unshadowed`, which is called only when several candidates are reachable.
    unshadowed_exports: Mutex<FxHashMap<(LinkModuleId, Atom), UnshadowedExports>>,
}

impl<'a> ExportResolver<'a> {
    pub fn new(graph: &'a LinkGraph<'a>, wraps: &WrapKinds) -> Self {
        let mut edges = Vec::new();
        let mut has_dynamic_exports = vec![false; graph.module_count()];
        let mut is_star_target = vec![false; graph.module_count()];
        for module in graph.iter_modules() {
            for &import in &graph.get_object(module).star_exports {
                match graph.get_target(module, import) {
                    ImportTarget::Module(target) if !wraps.is_commonjs(target) => {
                        edges.push((module, target));
                        is_star_target[target.index()] = true;
                    }
                    _ => has_dynamic_exports[module.index()] = true,
                }
            }
        }
        let star_graph = StarGraph::new(&edges);
        walk::mark_ancestors(&mut has_dynamic_exports, |module| star_graph.iter_targets(module));
        let mut star_exports = FxHashMap::<_, SmallVec<_, 1>>::default();
        for (&module, star_ordinal) in star_graph.get_modules().iter().zip(1..) {
            if !is_star_target[module.index()] {
                continue;
            }
            for export in graph.get_object(module).exports.iter().filter(|export| export.name != "default") {
                let candidate = ResolvedExport { module, symbol: export.symbol, star_ordinal };
                star_exports.entry(&export.name).or_default().push(candidate);
            }
        }
        Self {
            graph,
            direct_export_tables: graph.iter_modules().map(|_| OnceLock::new()).collect(),
            star_graph,
            has_dynamic_exports,
            star_exports,
            unshadowed_exports: Mutex::default(),
        }
    }

    /// If `name` is ambiguous, returns the first of the conflicting exports.
    pub fn resolve_export(&self, module: LinkModuleId, name: &Atom) -> Option<ResolvedExport> {
        if let Some(symbol) = self.find_direct_export(module, name) {
            return Some(ResolvedExport::new_direct(module, symbol));
        }
        let mut candidates = self.iter_candidates(module, name);
        let first = candidates.next()?;
        if candidates.next().is_none() { Some(first) } else { self.find_unshadowed(module, name).first().copied() }
    }

    /// The exports of `name` that `module` gets through `export *`, if several are reachable. Unless `module` exports
    /// `name` directly or they are all the same binding, `name` is ambiguous.
    pub fn find_conflicts(&self, module: LinkModuleId, name: &Atom) -> Option<UnshadowedExports> {
        self.iter_candidates(module, name).nth(1)?;
        Some(self.find_unshadowed(module, name))
    }

    /// Whether `export *` leads from `module` to a CommonJS or external module, whose names are known only at run time.
    pub fn has_dynamic_exports(&self, module: LinkModuleId) -> bool {
        self.has_dynamic_exports[module.index()]
    }

    /// The modules on the `export *` path from `module` to `export`, both ends included.
    pub fn iter_star_path(
        &self,
        module: LinkModuleId,
        export: Option<ResolvedExport>,
    ) -> impl Iterator<Item = LinkModuleId> {
        let number = export.and_then(|export| export.star_ordinal.checked_sub(1));
        number.into_iter().flat_map(move |number| self.star_graph.iter_path(module, number)).chain([module])
    }

    /// `root` and the modules that it reaches through `export *`, in pre-order.
    pub fn iter_star_sources(&self, root: LinkModuleId) -> impl Iterator<Item = LinkModuleId> {
        let (mut stack, mut visited) = (vec![root], FxHashSet::default());
        std::iter::from_fn(move || {
            loop {
                let module = stack.pop()?;
                if visited.insert(module) {
                    stack.extend(self.star_graph.iter_targets(module).rev());
                    return Some(module);
                }
            }
        })
    }

    /// The exports of `module`, including ambiguous ones, sorted by name.
    pub fn list_exports(&self, module: LinkModuleId) -> Vec<(&'a Atom, ResolvedExport)> {
        let iter_direct_exports = |module| self.graph.get_object(module).exports.iter();
        if self.star_graph.iter_targets(module).next().is_none() {
            let exports = iter_direct_exports(module);
            return exports.map(|export| (&export.name, ResolvedExport::new_direct(module, export.symbol))).collect();
        }
        let mut names: Vec<_> =
            self.iter_star_sources(module).flat_map(iter_direct_exports).map(|export| &export.name).collect();
        names.sort_unstable_by_key(|name| name.as_str());
        names.dedup();
        names.into_iter().filter_map(|name| Some((name, self.resolve_export(module, name)?))).collect()
    }

    fn find_direct_export(&self, module: LinkModuleId, name: &Atom) -> Option<SymbolId> {
        let table = &self.direct_export_tables[module.index()];
        if let Some(table) = table.get() {
            return table.get(name).copied();
        }
        let object = self.graph.get_object(module);
        if object.exports.len() < MIN_EXPORTS_FOR_TABLE {
            return object.find_export(name);
        }
        let entries = object.exports.iter().map(|export| (export.name.clone(), export.symbol));
        table.get_or_init(|| Box::new(entries.collect())).get(name).copied()
    }

    /// The exports of `name` in all modules that `module` reaches, including those that another export shadows.
    fn iter_candidates(&self, module: LinkModuleId, name: &Atom) -> impl Iterator<Item = ResolvedExport> {
        let mut candidates = self.star_exports.get(name).map_or(&[][..], |candidates| &candidates[..]);
        let mut ranges = self.star_graph.get_reachable(module);
        // Either sorted list may be long, so each skips ahead to the other by binary search.
        std::iter::from_fn(move || {
            loop {
                let number = candidates.first()?.get_star_number();
                ranges = &ranges[ranges.partition_point(|range| range.end <= number)..];
                let start = ranges.first()?.start;
                if start <= number {
                    return candidates.split_off_first().copied();
                }
                candidates = &candidates[candidates.partition_point(|export| export.get_star_number() < start)..];
            }
        })
    }

    /// The candidates that `root` reaches by a path on which no other module exports `name`.
    fn find_unshadowed(&self, root: LinkModuleId, name: &Atom) -> UnshadowedExports {
        let mut cache = self.unshadowed_exports.lock();
        cache.entry((root, name.clone())).or_insert_with(|| self.compute_unshadowed(root, name)).clone()
    }

    fn compute_unshadowed(&self, root: LinkModuleId, name: &Atom) -> UnshadowedExports {
        let exports_name = |module| self.find_direct_export(module, name).is_some();
        // Checking the stored path of each candidate usually avoids a traversal.
        let has_unshadowed_path = |export: ResolvedExport| {
            let mut path = self.star_graph.iter_path(root, export.get_star_number());
            path.all(|module| module == export.module || !exports_name(module))
        };
        if self.iter_candidates(root, name).all(has_unshadowed_path) {
            return self.iter_candidates(root, name).collect();
        }
        let iter_successors = |module| {
            let max_count = if exports_name(module) { 0 } else { usize::MAX };
            self.star_graph.iter_targets(module).take(max_count)
        };
        let reachable: FxHashSet<_> = walk::collect_post_order([root], iter_successors).into_iter().collect();
        self.iter_candidates(root, name).filter(|export| reachable.contains(&export.module)).collect()
    }
}
