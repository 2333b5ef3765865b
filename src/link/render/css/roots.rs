//! Finds the style sheets that a JavaScript entry imports, including those that tree-shaken modules import.

use rustc_hash::FxHashSet;

use super::sections::get_stylesheet;
use crate::ir::graph::{Graph, ModuleId, Resolution};
use crate::ir::object::ImportKind;
use crate::ir::stylesheet::StyleImportKind;
use crate::link::graph::{LinkGraph, LinkModuleId};
use crate::link::walk;

/// Returns the style sheets that are reachable from `entry`, in evaluation order. Those behind `import()` come last.
pub(crate) fn find_imported_stylesheets(graph: &LinkGraph, entry: LinkModuleId) -> Vec<ModuleId> {
    let mut stylesheets = Vec::new();
    let mut visited = FxHashSet::default();
    let mut roots = graph.get_roots(entry);
    // Each iteration visits the static dependencies of `roots`. Their `import()` targets are the next roots.
    while !roots.is_empty() {
        let modules = walk::collect_post_order(roots, |module| {
            iter_targets(graph, module, false).filter(|target| !visited.contains(target))
        });
        visited.extend(modules.iter().copied());
        stylesheets.extend(iter_stylesheets(graph, &modules));
        let dynamic_targets = modules.iter().flat_map(|&module| iter_targets(graph, module, true));
        roots = dynamic_targets.filter(|target| !visited.contains(target)).collect();
    }
    stylesheets
}

/// Returns the style sheets that are reachable from `entry` without `import()`, in evaluation order. Each follows
/// the files that it names in `composes`.
pub(crate) fn find_static_stylesheets(graph: &LinkGraph, entry: LinkModuleId) -> Vec<ModuleId> {
    let modules = walk::collect_post_order(graph.get_roots(entry), |module| iter_targets(graph, module, false));
    walk::collect_post_order(iter_stylesheets(graph, &modules), |id| iter_composed_stylesheets(graph.module_graph, id))
}

fn iter_composed_stylesheets(graph: &Graph, id: ModuleId) -> impl Iterator<Item = ModuleId> {
    let style = get_stylesheet(graph, id);
    style.sheet.imports.iter().zip(&style.resolved_imports).filter_map(|(import, resolved)| match resolved.resolution {
        Resolution::Module(target) if import.kind == StyleImportKind::Composes => {
            graph[target].as_stylesheet().and(Some(target))
        }
        _ => None,
    })
}

fn iter_targets(graph: &LinkGraph, module: LinkModuleId, is_dynamic: bool) -> impl Iterator<Item = LinkModuleId> {
    let imports = graph.iter_imports(module).filter(move |(_, kind, _)| (*kind == ImportKind::Dynamic) == is_dynamic);
    imports.filter_map(|(_, _, target)| target.as_module())
}

fn iter_stylesheets(graph: &LinkGraph, modules: &[LinkModuleId]) -> impl Iterator<Item = ModuleId> {
    let stylesheets = modules.iter().filter(|&&module| graph.get_module(module).as_stylesheet().is_some());
    stylesheets.filter_map(|&module| graph.get_module_id(module))
}
