//! Numbers the top-level symbols of a link graph densely, so that passes can keep their results in vectors.
//!
//! Each module owns a range of references: its `FIXED_SLOTS`, then its symbols, then one per import record.

use std::ops::Range;

use super::{LinkGraph, LinkModuleId, ModuleSummary};
use crate::ir::object::{ImportRecordId, Symbol, SymbolId};

/// A top-level variable of the output: a symbol of an object, or a variable that the linker generates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolRef(pub u32);

impl SymbolRef {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How the exports of a CommonJS or external module are converted for an importer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InteropMode {
    /// Only named exports are read, so `module.exports` is used as it is.
    Direct,
    /// `__toESM`, in which the `__esModule` marker selects the default export.
    EsModuleMarker,
    /// `__toESM`, in which the default export is always `module.exports`.
    Node,
}

/// Identifies a top-level variable within its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolSlot {
    Symbol(SymbolId),
    /// `a_exports`
    Namespace,
    /// `require_a` or `init_a`
    Wrapper,
    /// `import_a` of a CommonJS module, shared by all unwrapped importers.
    Exports(InteropMode),
    /// `import_a` of one import record.
    Import(ImportRecordId),
}

const FIXED_SLOTS: [SymbolSlot; 5] = [
    SymbolSlot::Namespace,
    SymbolSlot::Wrapper,
    SymbolSlot::Exports(InteropMode::Direct),
    SymbolSlot::Exports(InteropMode::EsModuleMarker),
    SymbolSlot::Exports(InteropMode::Node),
];

impl<'a> LinkGraph<'a> {
    pub fn symbol_ref_count(&self) -> usize {
        self.symbol_owners.len()
    }

    /// The indices of all references that `module` owns.
    pub fn get_symbol_ref_range(&self, module: LinkModuleId) -> Range<usize> {
        let ModuleSummary { first_symbol_ref, symbol_count, import_count, .. } = self.summaries[module.index()];
        let start = first_symbol_ref as usize;
        start..start + FIXED_SLOTS.len() + (symbol_count + import_count) as usize
    }

    #[inline]
    pub fn get_slot_ref(&self, module: LinkModuleId, slot: SymbolSlot) -> SymbolRef {
        let summary = &self.summaries[module.index()];
        let offset = match slot {
            SymbolSlot::Namespace => 0,
            SymbolSlot::Wrapper => 1,
            SymbolSlot::Exports(mode) => 2 + mode as usize,
            SymbolSlot::Symbol(symbol) => FIXED_SLOTS.len() + symbol.index(),
            SymbolSlot::Import(import) => FIXED_SLOTS.len() + summary.symbol_count as usize + import.index(),
        };
        SymbolRef(summary.first_symbol_ref + offset as u32)
    }

    #[inline]
    pub fn get_symbol_ref(&self, module: LinkModuleId, symbol: SymbolId) -> SymbolRef {
        self.get_slot_ref(module, SymbolSlot::Symbol(symbol))
    }

    #[inline]
    pub fn get_namespace_ref(&self, module: LinkModuleId) -> SymbolRef {
        self.get_slot_ref(module, SymbolSlot::Namespace)
    }

    #[inline]
    pub fn get_wrapper_ref(&self, module: LinkModuleId) -> SymbolRef {
        self.get_slot_ref(module, SymbolSlot::Wrapper)
    }

    #[inline]
    pub fn get_import_ref(&self, module: LinkModuleId, import: ImportRecordId) -> SymbolRef {
        self.get_slot_ref(module, SymbolSlot::Import(import))
    }

    /// The inverse of `get_slot_ref`. Returns `None` for a variable that belongs to a chunk.
    #[inline]
    pub fn find_slot(&self, symbol_ref: SymbolRef) -> Option<(LinkModuleId, SymbolSlot)> {
        let module = *self.symbol_owners.get(symbol_ref.index())?;
        let summary = &self.summaries[module.index()];
        let offset = symbol_ref.0 - summary.first_symbol_ref;
        let slot = match offset.checked_sub(FIXED_SLOTS.len() as u32) {
            None => FIXED_SLOTS[offset as usize],
            Some(index) if index < summary.symbol_count => SymbolSlot::Symbol(SymbolId(index)),
            Some(index) => SymbolSlot::Import(ImportRecordId(index - summary.symbol_count)),
        };
        Some((module, slot))
    }

    /// Returns `None` for a variable that the linker generates.
    #[inline]
    pub fn find_symbol(&self, symbol_ref: SymbolRef) -> Option<(LinkModuleId, &'a Symbol)> {
        let (module, SymbolSlot::Symbol(symbol)) = self.find_slot(symbol_ref)? else { return None };
        Some((module, self.get_object(module).get_symbol(symbol)))
    }

    #[inline]
    pub fn iter_symbols(&self, module: LinkModuleId) -> impl Iterator<Item = (SymbolId, &'a Symbol)> + use<'a> {
        (0..).map(SymbolId).zip(&self.get_object(module).symbols)
    }
}
