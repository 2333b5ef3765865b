//! Import binding: maps each imported symbol to the variable, property or constant that it refers to.

mod binder;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;

pub(crate) use self::binder::{bind_imports, create_missing_export_error};
use super::exports::{ExportResolver, ResolvedExport};
use super::receivers::ReceiverAnalysis;
use super::wrap::WrapKinds;
use crate::ir::graph::Resolution;
use crate::ir::object::{Constant, ImportRecordId, Symbol, SymbolId, SymbolKind};
use crate::link::graph::{ImportTarget, InteropMode, LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Binding<'a> {
    Symbol(SymbolRef),
    /// A property of the exports of a CommonJS module, or of a namespace with dynamic exports.
    Property(SymbolRef, &'a Atom),
    /// An enum member.
    Constant(&'a Constant),
    /// A member that a namespace does not have.
    Undefined,
    /// An import of a type, or an import that was reported as an error.
    Missing,
    /// A member access that stays as it is written.
    MemberAccess,
}

/// One step of a re-export chain: the export that an import or a namespace member names.
#[derive(Clone, Copy)]
pub(crate) struct ReexportStep {
    pub imported_module: LinkModuleId,
    pub export: Option<ResolvedExport>,
}

/// The `object` of a symbol that stands for `object.member`.
#[derive(Clone, Copy)]
pub(crate) struct MemberObject {
    pub symbol: SymbolId,
    /// The length of `object` in the printed text.
    text_len: u32,
}

/// The result of binding a symbol that is not a declaration.
#[derive(Clone, Copy)]
struct BoundSymbol<'a> {
    binding: Binding<'a>,
    step: Option<ReexportStep>,
    /// Copied from `SymbolKind::Member`, because reading the symbol would miss the cache.
    member_object: Option<MemberObject>,
    /// For a namespace member: a call has to pass the namespace as `this`.
    needs_receiver: bool,
}

/// The part of a reference that the linker rewrites. Of a member access, that may be only a prefix.
pub(crate) struct Reference<'a> {
    pub symbol: SymbolId,
    pub binding: Binding<'a>,
    /// The length of the prefix in the printed text, or `None` for the whole reference.
    pub prefix_len: Option<u32>,
}

pub(crate) struct Bindings<'a> {
    graph: &'a LinkGraph<'a>,
    pub exports: ExportResolver<'a>,
    /// By `SymbolRef`: 1 + the index in `bound_symbols`, or 0 for a declaration.
    bound_ordinals: Vec<u32>,
    bound_symbols: Vec<BoundSymbol<'a>>,
    /// By the `SymbolRef` of each import record.
    interop_modes: Vec<InteropMode>,
    /// By `SymbolRef`: whether the symbol is a constant or an enum. Few are, and reading it would miss the cache.
    has_known_value: Vec<bool>,
    external_symbols: FxHashMap<(LinkModuleId, ImportRecordId), Vec<SymbolId>>,
    /// The results of `is_ambiguous` for the names that have conflicts.
    ambiguities: Mutex<FxHashMap<(LinkModuleId, Atom), bool>>,
    receivers: Mutex<ReceiverAnalysis>,
}

impl<'a> Bindings<'a> {
    #[inline]
    fn find_bound_symbol(&self, module: LinkModuleId, symbol: SymbolId) -> Option<&BoundSymbol<'a>> {
        let ordinal = self.bound_ordinals[self.graph.get_symbol_ref(module, symbol).index()];
        self.bound_symbols.get((ordinal as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn get_binding(&self, module: LinkModuleId, symbol: SymbolId) -> Binding<'a> {
        match self.find_bound_symbol(module, symbol) {
            Some(bound) => bound.binding,
            None => Binding::Symbol(self.graph.get_symbol_ref(module, symbol)),
        }
    }

    #[inline]
    pub fn get_export_binding(&self, export: ResolvedExport) -> Binding<'a> {
        self.get_binding(export.module, export.symbol)
    }

    pub fn find_reexport_step(&self, module: LinkModuleId, symbol: SymbolId) -> Option<ReexportStep> {
        self.find_bound_symbol(module, symbol)?.step
    }

    #[inline]
    pub fn find_member_object(&self, module: LinkModuleId, symbol: SymbolId) -> Option<MemberObject> {
        self.find_bound_symbol(module, symbol)?.member_object
    }

    /// Finds the longest prefix of the reference to `symbol` that can be replaced with its binding.
    #[inline]
    pub fn resolve_reference(&self, module: LinkModuleId, mut symbol: SymbolId, is_called: bool) -> Reference<'a> {
        let mut prefix_len = None;
        while let Some(bound) = self.find_bound_symbol(module, symbol) {
            let keeps_access = matches!(bound.binding, Binding::MemberAccess)
                || is_called && prefix_len.is_none() && bound.needs_receiver;
            match bound.member_object {
                Some(object) if keeps_access => (symbol, prefix_len) = (object.symbol, Some(object.text_len)),
                _ => return Reference { symbol, binding: bound.binding, prefix_len },
            }
        }
        Reference { symbol, binding: Binding::Symbol(self.graph.get_symbol_ref(module, symbol)), prefix_len }
    }

    /// Whether a call of `function`, an export of the module `namespace`, has to pass the namespace as `this`.
    pub fn needs_receiver(&self, namespace: LinkModuleId, function: Binding) -> bool {
        self.receivers.lock().needs_receiver(self.graph, self, namespace, function)
    }

    pub fn get_interop_mode(&self, module: LinkModuleId, import: ImportRecordId) -> InteropMode {
        self.interop_modes[self.graph.get_import_ref(module, import).index()]
    }

    /// The variable that holds the exports of the CommonJS or external target of an import statement.
    pub fn get_exports_ref(&self, wraps: &WrapKinds, module: LinkModuleId, import: ImportRecordId) -> SymbolRef {
        match self.graph.get_target(module, import) {
            // Unwrapped importers run after the target has finished, so they all see the same object.
            ImportTarget::Module(target) if !wraps.is_wrapped(module) && !self.graph.compile_options.splitting => {
                self.graph.get_slot_ref(target, SymbolSlot::Exports(self.get_interop_mode(module, import)))
            }
            _ => self.graph.get_import_ref(module, import),
        }
    }

    /// The symbols that an import statement with an external target declares.
    pub fn get_external_symbols(&self, module: LinkModuleId, import: ImportRecordId) -> &[SymbolId] {
        self.external_symbols.get(&(module, import)).map_or(&[], Vec::as_slice)
    }

    pub fn find_declaration(&self, binding: Binding) -> Option<&'a Symbol> {
        let Binding::Symbol(symbol_ref) = binding else { return None };
        Some(self.graph.find_symbol(symbol_ref)?.1)
    }

    /// The kind of the declaration of `binding`, if that is a constant or an enum.
    #[inline]
    fn find_known_value(&self, binding: Binding) -> Option<&'a SymbolKind> {
        match binding {
            Binding::Symbol(symbol_ref) if self.has_known_value[symbol_ref.index()] => {
                Some(&self.find_declaration(binding)?.kind)
            }
            _ => None,
        }
    }

    /// The value that can be inlined for a read of `binding`.
    pub fn get_constant(&self, binding: Binding<'a>) -> Option<&'a Constant> {
        match (binding, self.find_known_value(binding)) {
            (Binding::Constant(constant), _) | (_, Some(SymbolKind::Constant(constant))) => Some(constant),
            _ => None,
        }
    }

    /// The members of the namespace object of `module`, sorted by name.
    pub fn list_namespace_members(&self, module: LinkModuleId) -> Vec<(&'a Atom, ResolvedExport)> {
        let mut exports = self.exports.list_exports(module);
        exports.retain(|&(name, export)| self.is_namespace_member(module, name, export));
        exports
    }

    pub fn find_namespace_member(&self, module: LinkModuleId, name: &Atom) -> Option<ResolvedExport> {
        self.exports.resolve_export(module, name).filter(|&export| self.is_namespace_member(module, name, export))
    }

    fn is_namespace_member(&self, module: LinkModuleId, name: &Atom, export: ResolvedExport) -> bool {
        !matches!(self.get_export_binding(export), Binding::Missing) && !self.is_ambiguous(module, name, export)
    }

    /// `export` is the result of `resolve_export(module, name)`.
    fn is_ambiguous(&self, module: LinkModuleId, name: &Atom, export: ResolvedExport) -> bool {
        if !export.is_through_star() {
            return false;
        }
        let Some(conflicts) = self.exports.find_conflicts(module, name) else { return false };
        let binding = self.get_export_binding(export);
        let is_different = |&other: &ResolvedExport| match (binding, self.get_export_binding(other)) {
            (Binding::Symbol(first), Binding::Symbol(second)) => !self.is_same_value(first, second),
            (Binding::Property(first, first_name), Binding::Property(second, second_name)) => {
                first_name != second_name || !self.is_same_value(first, second)
            }
            (Binding::Missing, _) | (_, Binding::Missing) => false,
            _ => true,
        };
        let mut cache = self.ambiguities.lock();
        *cache.entry((module, name.clone())).or_insert_with(|| conflicts[1..].iter().any(is_different))
    }

    /// Two import statements declare two variables for the same export of a CommonJS or external module.
    fn is_same_value(&self, first: SymbolRef, second: SymbolRef) -> bool {
        first == second
            || self.find_import_source(first).is_some_and(|source| Some(source) == self.find_import_source(second))
    }

    /// The module and the export name that `symbol_ref` is imported from. The namespace has no name.
    fn find_import_source(&self, symbol_ref: SymbolRef) -> Option<(Resolution, Option<&'a Atom>)> {
        let (module, slot) = self.graph.find_slot(symbol_ref)?;
        let (import, export_name) = match slot {
            SymbolSlot::Import(import) => (import, None),
            SymbolSlot::Exports(_) => return Some((Resolution::Module(self.graph.get_module_id(module)?), None)),
            SymbolSlot::Symbol(symbol) => match &self.graph.get_object(module).get_symbol(symbol).kind {
                SymbolKind::Import { import, export, .. } => (*import, export.as_ref()),
                _ => return None,
            },
            SymbolSlot::Namespace | SymbolSlot::Wrapper => return None,
        };
        Some((self.graph.get_module(module).resolutions[import.index()].clone(), export_name))
    }
}
