//! The text that a printer accumulates, with the tables that refer to it.

use super::mappings::MappingTable;
use super::symbol_table::SymbolTable;
use crate::base::diagnostics::Diagnostic;
use crate::base::source::TextRange;
use crate::ir::object::{ImportRecord, ImportRecordId, Object, Relocation, RelocationKind, SymbolId};

#[derive(Default)]
pub(super) struct Output {
    pub text: String,
    /// The semicolon of a minified statement is deferred, because a following `}` makes it unnecessary.
    pub needs_semicolon: bool,
    pub relocations: Vec<Relocation>,
    pub symbols: SymbolTable,
    /// Each declared symbol, with the index of the part that declares it.
    pub declarations: Vec<(SymbolId, u32)>,
    pub imports: Vec<ImportRecord>,
    pub mappings: MappingTable,
    pub verbatim_ranges: Vec<TextRange>,
    pub has_intrinsics: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Output {
    pub fn new(symbols: SymbolTable, source_bytes: usize, has_mappings: bool) -> Self {
        Self {
            text: String::with_capacity(source_bytes + 64),
            symbols,
            mappings: MappingTable::with_capacity(if has_mappings { source_bytes / 5 } else { 0 }),
            ..Self::default()
        }
    }

    /// Appends `later`, whose symbol table started as a clone of the first `shared_symbol_count` symbols of this one.
    pub fn merge(&mut self, later: Self, shared_symbol_count: usize) {
        let Self {
            text,
            needs_semicolon,
            relocations,
            symbols,
            declarations,
            imports,
            mappings,
            verbatim_ranges,
            has_intrinsics,
            diagnostics,
        } = later;
        if text.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.needs_semicolon, needs_semicolon) {
            self.text.push(';');
        }
        let (text_offset, import_offset) = (self.text.len() as u32, self.imports.len() as u32);
        let shift = |range: TextRange| TextRange { start: range.start + text_offset, end: range.end + text_offset };
        let remap = self.symbols.merge(&symbols, shared_symbol_count);

        self.text.push_str(&text);
        self.relocations.extend(relocations.into_iter().map(|Relocation { text, kind }| {
            let kind = match kind {
                RelocationKind::Symbol(symbol, context) => {
                    RelocationKind::Symbol(remap.symbols[symbol.index()], context)
                }
                RelocationKind::IfRenamed(symbol) => RelocationKind::IfRenamed(remap.symbols[symbol.index()]),
                RelocationKind::Call(import) => RelocationKind::Call(ImportRecordId(import_offset + import.0)),
                RelocationKind::Property { index, quoted } => {
                    RelocationKind::Property { index: remap.mangled_props[index as usize], quoted }
                }
                RelocationKind::Keyword { .. } | RelocationKind::AssetUrl | RelocationKind::Intrinsic(_) => kind,
            };
            Relocation { text: shift(text), kind }
        }));
        // A partition declares a symbol only at the top level of a module that is one part, so no index changes.
        self.declarations.extend(declarations);
        self.imports.extend(
            imports.into_iter().map(|import| ImportRecord { printed_range: shift(import.printed_range), ..import }),
        );
        self.mappings.merge(mappings, text_offset);
        self.verbatim_ranges.extend(verbatim_ranges.into_iter().map(shift));
        self.has_intrinsics |= has_intrinsics;
        self.diagnostics.extend(diagnostics);
    }

    pub fn move_into(self, object: &mut Object, all_diagnostics: &mut Vec<Diagnostic>) {
        let Self {
            text,
            needs_semicolon: _,
            relocations,
            symbols,
            declarations,
            imports,
            mappings,
            verbatim_ranges,
            has_intrinsics,
            diagnostics,
        } = self;
        object.text = text;
        object.relocations = relocations;
        symbols.move_into(object);
        object.declarations = declarations;
        object.imports = imports;
        mappings.move_into(object);
        object.verbatim_ranges = verbatim_ranges;
        object.has_intrinsics = has_intrinsics;
        all_diagnostics.extend(diagnostics);
    }
}
