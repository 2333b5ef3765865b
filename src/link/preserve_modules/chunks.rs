//! Puts each module of the second graph in a chunk of its own.

use super::PreservedModules;
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::chunk::split::{ChunkId, ChunkKind, Chunks, create_entry_chunks};
use crate::link::graph::LinkGraph;

/// Returns the chunks with their dependencies. Those start empty: loading a wrapper chunk evaluates no module, so only
/// the symbols that `connect_chunks` finds make it a dependency. Also marks the namespace objects from which runtime exports are read.
pub(crate) fn assign_chunks<'a>(
    graph: &LinkGraph<'a>,
    preserved_modules: &'a PreservedModules,
    wraps: &WrapKinds,
    liveness: &mut Liveness,
) -> (Chunks<'a>, Vec<Vec<ChunkId>>) {
    for &(module, _) in &graph.entries {
        if graph.find_runtime_exports(module).is_some() && !wraps.is_commonjs(module) {
            liveness.add_helper(graph.get_namespace_ref(module), wraps);
        }
    }
    let mut chunks = create_entry_chunks(graph, wraps, liveness);
    for module in graph.iter_modules().filter(|&module| liveness.is_included(module)) {
        let Some(id) = graph.get_module_id(module) else { continue };
        let chunk = match preserved_modules.wrapper_stems.get(&id) {
            Some(stem) => Some(chunks.add_chunk(ChunkKind::Manual(stem))),
            None => graph.find_entry_index(module).map(|index| ChunkId(index as u32)),
        };
        if let Some(chunk) = chunk {
            chunks.append_module(chunk, module);
        }
    }
    let dependencies = vec![Vec::new(); chunks.list.len()];
    (chunks, dependencies)
}
