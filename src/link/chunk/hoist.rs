//! Finds the lazy modules whose evaluation cannot be observed, which need neither a wrapper nor the calls of one.

use super::order::is_order_independent;
use super::split::{ChunkKind, Chunks};
use crate::ir::object::PartKind;
use crate::link::analyze::bind::Bindings;
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::{WrapKind, WrapKinds};
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId};
use crate::link::walk;

/// A module with more code than this outside its functions stays lazy, so that startup does not pay for large tables.
const MAX_HOISTED_BYTES: usize = 4096;

pub(crate) fn hoist_pure_modules(
    graph: &LinkGraph,
    bindings: &Bindings,
    liveness: &Liveness,
    chunks: &Chunks,
    wraps: &mut WrapKinds,
) {
    // Manual chunks can import each other, and must then run nothing while they load.
    let has_manual_chunks = chunks.list.iter().any(|chunk| matches!(chunk.kind, ChunkKind::Manual(_)));
    if !graph.compile_options.minify.syntax || has_manual_chunks {
        return;
    }
    let is_candidate = |&module: &LinkModuleId| {
        wraps.get_kind(module) == WrapKind::Lazy && !wraps.is_async(module) && liveness.is_included(module)
    };
    let modules = walk::collect_post_order(graph.iter_modules().filter(is_candidate), |module| {
        liveness.iter_imported_modules(module).filter(is_candidate)
    });
    for module in modules {
        // No member of an import cycle passes the first test, so each hoisted module follows its imports in the output.
        if liveness.iter_dependencies(module).all(|dependency| wraps.get_kind(dependency) == WrapKind::Hoisted)
            && !is_wrapper_called_directly(graph, liveness, module)
            && has_only_local_declarations(graph, liveness, module)
            && is_order_independent(graph, bindings, liveness, module)
        {
            wraps.make_hoisted(module);
        }
    }
}

/// Whether anything but an import statement evaluates `module`.
fn is_wrapper_called_directly(graph: &LinkGraph, liveness: &Liveness, module: LinkModuleId) -> bool {
    liveness.is_symbol_live(graph.get_wrapper_ref(module))
        || graph.is_entry(module)
        || graph.iter_injected().any(|injected| injected == ImportTarget::Module(module))
}

fn has_only_local_declarations(graph: &LinkGraph, liveness: &Liveness, module: LinkModuleId) -> bool {
    let object = graph.get_object(module);
    let evaluated_parts =
        liveness.iter_live_parts(module).filter(|&part| object.parts[part].kind != PartKind::Function);
    !object.has_direct_eval
        && !object.has_intrinsics
        && graph.iter_imported_externals(module).next().is_none()
        && evaluated_parts.map(|part| object.get_part_range(part).len()).sum::<usize>() <= MAX_HOISTED_BYTES
}
