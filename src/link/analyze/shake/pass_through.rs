//! Keeps the evaluation order when tree shaking drops a module that is the first importer of an included module.
//!
//! The dropped module stays in the graph as a pass-through module: it has no code, but its imports are still
//! evaluated at its position.

use rustc_hash::FxHashSet;

use super::Liveness;
use crate::ir::object::ImportKind;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{ExternalTarget, ImportTarget, LinkGraph, LinkModuleId};
use crate::link::walk::{self, WalkEvent};

impl<'a> Liveness<'a> {
    pub(super) fn add_pass_through_modules(&mut self, wraps: &WrapKinds) {
        let is_candidate = self.find_candidates(wraps);
        if !is_candidate.contains(&true) {
            return;
        }
        let root_lists = self.list_evaluation_roots();
        // A module that is added for one list of roots can change the order for another.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for roots in &root_lists {
                for module in self.find_missing_modules(roots, &is_candidate) {
                    self.is_module_included[module.index()] = true;
                    has_changed |= self.pass_through_modules.insert(module);
                }
            }
        }
        let graph = self.graph;
        self.dropped_externals =
            self.pass_through_modules.iter().flat_map(|&module| iter_effectful_externals(graph, module)).collect();
        for module in graph.iter_modules() {
            if self.is_included(module) && !self.is_pass_through(module) {
                for external in iter_effectful_externals(graph, module) {
                    self.dropped_externals.remove(&external);
                }
            }
        }
    }

    /// For each module, whether it is dropped and its imports lead to an included or external module.
    fn find_candidates(&self, wraps: &WrapKinds) -> Vec<bool> {
        let graph = self.graph;
        let is_dropped = |module| !self.is_included(module) && !wraps.is_commonjs(module);
        let imports_external = |module| iter_effectful_externals(graph, module).next().is_some();
        let mut is_marked: Vec<bool> = graph
            .iter_modules()
            .map(|module| self.is_included(module) || is_dropped(module) && imports_external(module))
            .collect();
        walk::mark_ancestors_within(&mut is_marked, is_dropped, |module| graph.iter_imported_modules(module));
        graph.iter_modules().map(|module| is_marked[module.index()] && !self.is_included(module)).collect()
    }

    /// Each list of modules from which an evaluation starts: the roots of an entry point, or the target of a call.
    fn list_evaluation_roots(&self) -> Vec<Vec<LinkModuleId>> {
        let graph = self.graph;
        let mut call_targets = Vec::new();
        for module in graph.iter_modules().filter(|&module| self.is_included(module)) {
            for (_, kind, target) in graph.iter_imports(module) {
                if kind != ImportKind::Statement
                    && let ImportTarget::Module(target) = target
                    && self.is_included(target)
                    && graph.iter_import_statements(target).next().is_some()
                {
                    call_targets.push(target);
                }
            }
        }
        call_targets.sort_unstable();
        call_targets.dedup();
        let entry_roots = graph.entries.iter().map(|&(entry, _)| graph.get_roots(entry));
        entry_roots.chain(call_targets.into_iter().map(|target| vec![target])).collect()
    }

    /// The dropped modules without which the dependencies of `roots` would be evaluated in a different order.
    fn find_missing_modules(&self, roots: &[LinkModuleId], is_candidate: &[bool]) -> Vec<LinkModuleId> {
        let (mut actual_order, mut externals) = (Vec::new(), FxHashSet::default());
        let mut reaches_candidate = false;
        let on_actual_event = |event| match event {
            WalkEvent::Exit(module) => {
                if !self.is_pass_through(module) {
                    actual_order.push(ImportTarget::Module(module));
                }
            }
            WalkEvent::AfterEdge(_, ImportTarget::Module(target)) => {
                reaches_candidate |= is_candidate[target.index()] && !self.is_included(target);
            }
            WalkEvent::AfterEdge(_, ImportTarget::External(external)) => {
                if external.has_side_effects() && externals.insert(external) {
                    actual_order.push(ImportTarget::External(external));
                }
            }
        };
        walk_evaluation(self.graph, roots, |module| self.is_included(module), on_actual_event);
        if !reaches_candidate {
            return Vec::new();
        }
        // A module that only other entry points depend on must not cause more modules to load.
        let dependencies: FxHashSet<LinkModuleId> =
            walk::collect_post_order(roots.iter().copied(), |module| self.iter_dependencies(module))
                .into_iter()
                .filter(|&module| !self.is_pass_through(module))
                .collect();

        let (mut expected_order, mut missing_modules) = (Vec::new(), Vec::new());
        // The modules through which the traversal first reached a dependency.
        let mut path_modules = FxHashSet::default();
        let mut exited_path_module = None;
        let on_expected_event = |event: WalkEvent<LinkModuleId, ImportTarget<'a>>| match event {
            WalkEvent::Exit(module) => {
                let is_dependency = dependencies.contains(&module);
                if is_dependency {
                    expected_order.push(ImportTarget::Module(module));
                }
                let is_on_path = is_dependency || path_modules.contains(&module);
                if is_on_path && !self.is_included(module) {
                    missing_modules.push(module);
                }
                exited_path_module = is_on_path.then_some(module);
            }
            WalkEvent::AfterEdge(importer, target) => {
                let is_first_import = target.as_external().is_some_and(|external| externals.remove(&external));
                if is_first_import {
                    expected_order.push(target);
                }
                if exited_path_module.take().map(ImportTarget::Module) == Some(target) || is_first_import {
                    path_modules.insert(importer);
                }
            }
        };
        let is_included_or_candidate = |module: LinkModuleId| self.is_included(module) || is_candidate[module.index()];
        walk_evaluation(self.graph, roots, is_included_or_candidate, on_expected_event);
        if expected_order == actual_order { Vec::new() } else { missing_modules }
    }
}

/// Traverses import statements from `roots` in evaluation order, entering only the modules that `should_enter` accepts.
fn walk_evaluation<'a>(
    graph: &LinkGraph<'a>,
    roots: &[LinkModuleId],
    should_enter: impl Fn(LinkModuleId) -> bool,
    on_event: impl FnMut(WalkEvent<LinkModuleId, ImportTarget<'a>>),
) {
    let iter_edges = |module| {
        graph
            .iter_import_statements(module)
            .map(|(_, target)| (target, target.as_module().filter(|&target| should_enter(target))))
    };
    walk::walk_depth_first(roots.iter().copied().filter(|&root| should_enter(root)), iter_edges, on_event);
}

fn iter_effectful_externals<'a>(
    graph: &LinkGraph<'a>,
    module: LinkModuleId,
) -> impl Iterator<Item = ExternalTarget<'a>> {
    graph.iter_imported_externals(module).filter(|external| external.has_side_effects())
}
