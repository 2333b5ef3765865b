//! Keeps `"use client"` and `"use server"` with the code that they apply to. React frameworks treat each as a
//! property of a whole file, so a module loses its directive if it is merged into a file that lacks it.
//!
//! An app has no server code, so the directives have no meaning there.

use rustc_hash::FxHashSet;

use super::analyze::shake::Liveness;
use super::analyze::wrap::WrapKinds;
use super::chunk::split::{ChunkId, ChunkKind, Chunks};
use super::graph::{LinkGraph, LinkModuleId};
use crate::base::diagnostics::Diagnostic;
use crate::base::source::TextRange;

const BOUNDARY_DIRECTIVES: [&str; 2] = ["use client", "use server"];

/// The first directive of `module` that marks a boundary between server and client code, with its quotes.
fn find_boundary_directive<'a>(graph: &LinkGraph<'a>, module: LinkModuleId) -> Option<&'a String> {
    let mut literals = graph.get_object(module).directives.iter();
    literals.find(|literal| BOUNDARY_DIRECTIVES.contains(&remove_quotes(literal)))
}

fn remove_quotes(literal: &str) -> &str {
    &literal[1..literal.len() - 1]
}

/// The directives at the start of `chunk`, with their quotes. A chunk without an entry module has a boundary directive
/// if each of its modules does.
pub(super) fn get_chunk_directives<'a>(graph: &LinkGraph<'a>, chunks: &Chunks, chunk: ChunkId) -> &'a [String] {
    if let Some(entry) = chunks[chunk].entry_module() {
        return &graph.get_object(entry).directives;
    }
    let modules = chunks[chunk].modules.iter().filter(|&&module| !graph.is_runtime(module));
    let mut literals = modules.map(|&module| find_boundary_directive(graph, module));
    match literals.next().flatten() {
        Some(first)
            if literals.all(|other| other.is_some_and(|other| remove_quotes(other) == remove_quotes(first))) =>
        {
            std::slice::from_ref(first)
        }
        _ => &[],
    }
}

/// Moves each module that would lose its directive in a shared chunk to a chunk of its own, unless another module of
/// the shared chunk depends on it, since the two chunks could then form a cycle.
pub(super) fn separate_boundary_modules(graph: &LinkGraph, liveness: &Liveness, chunks: &mut Chunks) {
    if graph.options.is_app {
        return;
    }
    for chunk in chunks.iter_ids() {
        if !matches!(chunks[chunk].kind, ChunkKind::Shared) || !get_chunk_directives(graph, chunks, chunk).is_empty() {
            continue;
        }
        let modules = &chunks[chunk].modules;
        let is_boundary = |&module: &LinkModuleId| {
            find_boundary_directive(graph, module).is_some()
                && (graph.is_entry(module) || !graph.get_module(module).source.is_in_node_modules())
        };
        if !modules.iter().any(is_boundary) {
            continue;
        }
        let dependencies: FxHashSet<_> =
            modules.iter().flat_map(|&module| liveness.iter_dependencies(module)).collect();
        let (mut separated, mut remaining): (Vec<_>, Vec<_>) =
            modules.iter().partition(|module| is_boundary(module) && !dependencies.contains(module));
        if remaining.is_empty() {
            remaining.extend(separated.pop());
        }
        chunks.list[chunk.index()].modules = remaining;
        for module in separated {
            let own_chunk = chunks.add_chunk(ChunkKind::Shared);
            chunks.append_module(own_chunk, module);
        }
    }
}

/// Warns about each module of the project whose boundary directive is lost, or cannot take effect.
pub(super) fn report_dropped_directives(
    graph: &LinkGraph,
    wraps: &WrapKinds,
    chunks: &Chunks,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if graph.options.is_app {
        return;
    }
    for chunk in chunks.iter_ids() {
        let chunk_directives = get_chunk_directives(graph, chunks, chunk);
        for &module in &chunks[chunk].modules {
            let Some(literal) = find_boundary_directive(graph, module) else { continue };
            let (source, name) = (&graph.get_module(module).source, remove_quotes(literal));
            if source.is_in_node_modules() || graph.options.banner.js.contains(name) {
                continue;
            }
            let problem = if !chunk_directives.iter().any(|directive| remove_quotes(directive) == name) {
                "is dropped, because this module is bundled into a file without it"
            } else if chunks.is_shared(chunk) && wraps.is_wrapped(module) {
                "cannot take effect, because other chunks have to call a function that evaluates this module"
            } else {
                continue;
            };
            let range = source.load_text().text.find(literal).map(|start| TextRange::new(start, start + literal.len()));
            let warning = Diagnostic::warning("dropped-directive", format!("The {name:?} directive {problem}"))
                .with_location(source.get_location(range.unwrap_or_default()))
                .with_note("Set \"preserveModules\" to give each module its own output, with its directives.", None);
            diagnostics.push(warning);
        }
    }
}
