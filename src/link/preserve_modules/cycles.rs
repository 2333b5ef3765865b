//! Finds the import cycles among preserved modules.

use crate::link::graph::{LinkGraph, LinkModuleId};
use crate::link::walk;

/// For each module, a representative of its strongly connected component in the graph of import statements.
pub(super) fn find_components(graph: &LinkGraph) -> Vec<Option<LinkModuleId>> {
    let mut importers = vec![Vec::new(); graph.module_count()];
    for module in graph.iter_modules() {
        for target in graph.iter_imported_modules(module) {
            importers[target.index()].push(module);
        }
    }
    // Kosaraju's algorithm.
    let mut components = vec![None; graph.module_count()];
    let post_order = walk::collect_post_order(graph.iter_modules(), |module| graph.iter_imported_modules(module));
    for root in post_order.into_iter().rev() {
        let mut worklist = vec![root];
        while let Some(module) = worklist.pop() {
            if components[module.index()].is_none() {
                components[module.index()] = Some(root);
                worklist.extend(&importers[module.index()]);
            }
        }
    }
    components
}
