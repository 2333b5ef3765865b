//! Prevents top-level names that the linker cannot rename from shadowing the globals that the helpers use.

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;

use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::Graph;
use crate::ir::object::{Object, SymbolFlags};
use crate::js;
use crate::options::defines::Defines;

/// Returns the top-level names that may share a scope with the helpers and cannot be renamed: those of an entry point
/// that is not split into parts, and those that are visible to a direct `eval`.
pub(crate) fn find_fixed_names(graph: &Graph) -> FxHashSet<&Atom> {
    let mut names: FxHashSet<_> =
        graph.entries.iter().flat_map(|entry| &graph[entry.module].object.fixed_names).collect();
    for module in graph.modules.iter().filter(|module| module.object.has_direct_eval) {
        let fixed_symbols =
            module.object.symbols.iter().filter(|symbol| symbol.flags.contains(SymbolFlags::MUST_NOT_BE_RENAMED));
        names.extend(fixed_symbols.map(|symbol| &symbol.name));
    }
    names
}

/// Returns the globals that `helpers` references and `fixed_names` shadows, sorted.
pub(super) fn find_shadowed_globals(helpers: &Object, fixed_names: &FxHashSet<&Atom>) -> Vec<String> {
    // Other unbound names, such as `arguments` and `require`, are not properties of the global object.
    let is_global_property = |name: &Atom| name.starts_with(|c: char| c.is_ascii_uppercase()) || name == "globalThis";
    let shadowed = helpers.globals.iter().filter(|name| fixed_names.contains(name) && is_global_property(name));
    let mut names: Vec<String> = shadowed.map(Atom::to_string).collect();
    names.sort_unstable();
    names
}

/// Replaces each of `globals` with a property of the `__global` helper.
pub(super) fn create_defines(globals: &[String]) -> Result<Defines, Diagnostic> {
    let create_define = |name: &String| {
        // Without `globalThis`, `__global` uses its fallback.
        (name.clone(), if name == "globalThis" { "undefined".to_owned() } else { format!("__global.{name}") })
    };
    js::parse_defines(&globals.iter().map(create_define).collect::<Vec<_>>(), &[])
}
