//! Turns the dependencies that a bundle satisfies implicitly into import statements.

use std::sync::Arc;

use crate::base::source::TextRange;
use crate::ir::graph::{Graph, Module, ModuleId, Resolution};
use crate::ir::object::{ImportKind, ImportRecord, ImportRecordId, Object, RelocationKind, SymbolKind};

/// The record with which the JavaScript of a style sheet imports its CSS output.
pub(super) const STYLESHEET_IMPORT: ImportRecordId = ImportRecordId(0);

/// Returns a copy of `graph` without `injected`, in which each module imports the injected modules that it uses, each
/// entry point imports all of them, and each style sheet has a [`STYLESHEET_IMPORT`].
pub(super) fn add_implicit_imports(graph: &Graph) -> Graph {
    let mut is_entry = vec![false; graph.modules.len()];
    for entry in &graph.entries {
        is_entry[entry.module.index()] = true;
    }
    let mut modules = graph.modules.clone();
    for (index, module) in modules.iter_mut().enumerate() {
        if module.as_stylesheet().is_some() {
            // The path only has to be unique, until the outputs have names.
            let output = Resolution::External { path: format!("\0{index}").into(), has_side_effects: true };
            prepend_imports(module, vec![output]);
            // As in a bundle, `sideEffects` in package.json never drops the style sheet of a module that is used.
            module.has_side_effects = true;
        } else if !graph.injected.is_empty() {
            import_injected_modules(graph, ModuleId(index as u32), module, is_entry[index]);
        }
    }
    Graph { modules, entries: graph.entries.clone(), outbase: graph.outbase.clone(), ..Graph::default() }
}

fn import_injected_modules(graph: &Graph, id: ModuleId, module: &mut Module, is_entry: bool) {
    let mut files = Vec::new();
    for (resolution, index) in graph.injected.iter().zip(0..) {
        let mut kinds = module.object.symbols.iter().map(|symbol| &symbol.kind);
        let is_used = kinds.any(|kind| matches!(kind, SymbolKind::Injected { file, .. } if *file == index));
        if is_used || is_entry && *resolution != Resolution::Module(id) {
            files.push(index);
        }
    }
    if files.is_empty() {
        return;
    }
    let object = prepend_imports(module, files.iter().map(|&file| graph.injected[file as usize].clone()).collect());
    for symbol in &mut object.symbols {
        if let SymbolKind::Injected { file, export } = &symbol.kind {
            let import = ImportRecordId(files.partition_point(|other| other < file) as u32);
            symbol.kind = SymbolKind::Import { import, export: Some(export.clone()), source: TextRange::default() };
        }
    }
}

/// Inserts an import statement for each of `targets` before the records of `module`, and returns its modified object.
fn prepend_imports(module: &mut Module, targets: Vec<Resolution>) -> &mut Object {
    let count = targets.len();
    module.resolutions.splice(0..0, targets);
    let object = Arc::make_mut(&mut module.object);
    let record = ImportRecord {
        specifier: "".into(),
        kind: ImportKind::Statement,
        source: TextRange::default(),
        printed_range: TextRange::default(),
        is_printed: false,
        attributes: None,
        phase: None,
        handles_errors: false,
        is_bare: true,
        glob: None,
        used_exports: None,
        package_reference: None,
    };
    object.imports.splice(0..0, std::iter::repeat_n(record, count));
    for import in &mut object.star_exports {
        import.0 += count as u32;
    }
    for symbol in &mut object.symbols {
        if let SymbolKind::Import { import, .. } = &mut symbol.kind {
            import.0 += count as u32;
        }
    }
    for relocation in &mut object.relocations {
        if let RelocationKind::Call(import) = &mut relocation.kind {
            import.0 += count as u32;
        }
    }
    object
}
