//! Detects where a name that a module declares, and that the linker cannot change, would shadow a global.

use rustc_hash::FxHashSet;

use crate::ir::object::hash_name;
use crate::link::chunk::split::Chunk;
use crate::link::graph::{LinkGraph, LinkModuleId};

/// The free names that generated code may contain, apart from the `globals` option and the format's parameters.
const FREE_NAMES: [&str; 3] = ["Promise", "require", "__chunks"];

/// A longer minified name would require more than 200,000 variables in one scope.
pub(super) const MAX_MINIFIED_NAME_LENGTH: usize = 3;

fn iter_free_names<'a>(graph: &LinkGraph<'a>) -> impl Iterator<Item = &'a str> {
    let globals = graph.options.globals.values().filter_map(|segments| segments.first());
    FREE_NAMES.into_iter().chain(globals.map(String::as_str))
}

/// Whether a nested scope of `module` may declare a name that is free in `generated_text`. `parameters` are those of
/// the function that the output format wraps around the chunk.
pub(crate) fn may_capture_free_name(
    graph: &LinkGraph,
    module: LinkModuleId,
    generated_text: &str,
    parameters: &[String],
) -> bool {
    let nested_names = &graph.get_object(module).nested_names;
    let is_captured = |name: &str| {
        generated_text.contains(name)
            && (nested_names.binary_search(&hash_name(name)).is_ok()
                || graph.compile_options.minify.identifiers && name.len() <= MAX_MINIFIED_NAME_LENGTH)
    };
    iter_free_names(graph).any(is_captured) || parameters.iter().any(|name| is_captured(name))
}

/// Whether `module` has a fixed top-level name that other code in `chunk` uses as a global.
pub(crate) fn shadows_used_global(graph: &LinkGraph, module: LinkModuleId, chunk: &Chunk) -> bool {
    let object = graph.get_object(module);
    let has_calls = !object.imports.is_empty();
    if !has_calls || object.fixed_names.is_empty() || object.wrapper_parameters.is_empty() {
        return false;
    }
    let fixed_names: FxHashSet<&str> = object.fixed_names.iter().map(|name| name.as_str()).collect();
    let other_modules = chunk.modules.iter().filter(|&&other| other != module);
    let globals = other_modules.flat_map(|&other| &graph.get_object(other).globals).map(|name| name.as_str());
    iter_free_names(graph).chain(globals).any(|name| fixed_names.contains(name))
}
