//! Finds the symbols that are used outside the scope that declares them: in another chunk, or in sloppy code outside
//! the strict scope of their own chunk.

use super::split::{ChunkId, Chunks};
use crate::link::graph::{SymbolRef, SymbolSlot};
use crate::link::rename::name_source::NameSource;
use crate::link::rename::usage::{ChunkImport, StrictScopeAccessors};
use crate::link::render::formats::OutputFormat;
use crate::link::render::layout::ChunkLayout;

/// Fills in the `exports` and `imports` of each chunk's symbols.
pub(crate) fn connect_chunks(
    name_source: NameSource,
    chunks: &Chunks,
    format: &dyn OutputFormat,
    layouts: &mut [ChunkLayout],
) {
    let graph = name_source.graph;
    if !graph.compile_options.splitting {
        return;
    }
    let mut exports_by_chunk: Vec<Vec<SymbolRef>> = vec![Vec::new(); layouts.len()];
    let mut imports_by_chunk: Vec<Vec<(ChunkId, SymbolRef)>> = vec![Vec::new(); layouts.len()];
    for (chunk, layout) in chunks.iter_ids().zip(layouts.iter()) {
        for &symbol_ref in layout.symbols.usages.keys() {
            if let Some((module, _)) = graph.find_slot(symbol_ref)
                && let Some(source) = chunks.find_chunk(module)
                && source != chunk
            {
                exports_by_chunk[source.index()].push(symbol_ref);
                imports_by_chunk[chunk.index()].push((source, symbol_ref));
            }
        }
    }
    for (layout, mut exports) in layouts.iter_mut().zip(exports_by_chunk) {
        exports.sort_unstable();
        exports.dedup();
        let aliases = name_source.assign_aliases(exports.into_iter(), &layout.symbols);
        for &(symbol_ref, _) in &aliases {
            layout.symbols.record_top_level_use(symbol_ref);
        }
        layout.symbols.exports = aliases.into_iter().collect();
    }
    for (chunk, mut imports) in chunks.iter_ids().zip(imports_by_chunk) {
        imports.sort_unstable();
        for (group, number) in imports.chunk_by(|first, second| first.0 == second.0).zip(1_u32..) {
            let source = group[0].0;
            let source_exports = &layouts[source.index()].symbols.exports;
            let aliases: Vec<(SymbolRef, String)> =
                group.iter().map(|(_, symbol_ref)| (*symbol_ref, source_exports[symbol_ref].clone())).collect();
            let layout = &mut layouts[chunk.index()];
            let namespace_ref = if format.is_es_module() {
                None
            } else {
                Some(layout.symbols.add_object_symbol(format!("__chunk{number}"), &aliases))
            };
            layout.symbols.imports.insert(source, ChunkImport { namespace_ref, aliases });
            if !layout.dependencies.contains(&source) {
                layout.dependencies.push(source);
            }
        }
    }
}

/// Fills in the `strict_scope_accessors` of each chunk that has both strict and sloppy code.
pub(crate) fn add_strict_scope_accessors(name_source: NameSource, chunks: &Chunks, layouts: &mut [ChunkLayout]) {
    let NameSource { graph, wraps, .. } = name_source;
    for (chunk, layout) in chunks.iter_ids().zip(layouts).filter(|(_, layout)| layout.has_strict_scope) {
        let is_declared_inside = |symbol_ref: SymbolRef| match graph.find_slot(symbol_ref) {
            Some((_, SymbolSlot::Exports(_))) => true,
            Some((module, _)) => {
                chunks.find_chunk(module) == Some(chunk) && !graph.is_runtime(module) && !wraps.is_commonjs(module)
            }
            None => false,
        };
        let symbols = &mut layout.symbols;
        let escaping_symbols = symbols
            .usages
            .iter()
            .filter(|(_, usage)| usage.is_inside_strict_scope && usage.is_outside_strict_scope)
            .map(|(&symbol_ref, _)| symbol_ref)
            .filter(|&symbol_ref| is_declared_inside(symbol_ref));
        let aliases = name_source.assign_aliases(escaping_symbols, symbols);
        if !aliases.is_empty() {
            let object_ref = symbols.add_object_symbol("__strict".to_owned(), &aliases);
            symbols.strict_scope_accessors = Some(StrictScopeAccessors { object_ref, aliases });
        }
    }
}
