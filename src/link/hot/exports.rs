//! Reports the imports that match no export, as a build does, without binding the whole graph.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, ModuleId, Resolution};
use crate::ir::object::{ModuleKind, Object, SymbolFlags, SymbolKind};
use crate::link::analyze::bind::create_missing_export_error;
use crate::link::walk;

/// Whether an import that was valid for `previous` may be invalid for `current`.
pub(super) fn may_have_lost_exports(previous: &Object, current: &Object) -> bool {
    previous.kind != current.kind
        || !previous.star_exports.is_empty()
        || previous.exports.iter().any(|export| current.find_export(&export.name).is_none())
}

pub(super) fn find_missing_exports(graph: &Graph, importers: impl Iterator<Item = ModuleId>) -> Vec<Diagnostic> {
    let mut star_exports = FxHashMap::default();
    let mut errors = Vec::new();
    for module in importers.map(|id| &graph[id]) {
        for symbol in &module.object.symbols {
            if let SymbolKind::Import { import, export: Some(name), source } = &symbol.kind
                && let Resolution::Module(target) = module.resolutions[import.index()]
                && graph[target].object.kind == ModuleKind::Esm
                && graph[target].object.find_export(name).is_none()
                && !symbol.flags.contains(SymbolFlags::MAY_BE_TYPE)
                && let names = star_exports.entry(target).or_insert_with(|| collect_star_exports(graph, target))
                && (name == "default" || names.as_ref().is_some_and(|names| !names.contains(name)))
            {
                errors.push(create_missing_export_error(&module.source, *source, &graph[target].source, name));
            }
        }
    }
    errors
}

/// Returns the names that `export *` reaches from `root`, or `None` if some are known only at run time.
fn collect_star_exports(graph: &Graph, root: ModuleId) -> Option<FxHashSet<&Atom>> {
    let iter_stars = |id: ModuleId| {
        graph[id].object.star_exports.iter().map(move |import| match graph[id].resolutions[import.index()] {
            Resolution::Module(target) if graph[target].object.kind == ModuleKind::Esm => Some(target),
            _ => None,
        })
    };
    let mut names = FxHashSet::default();
    for id in walk::collect_post_order([root], |id| iter_stars(id).flatten()) {
        if iter_stars(id).any(|target| target.is_none()) {
            return None;
        }
        names.extend(graph[id].object.exports.iter().map(|export| &export.name));
    }
    Some(names)
}
