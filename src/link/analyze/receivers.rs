//! Decides whether a function that is called as `namespace.f()` needs the namespace as its `this`.
//!
//! Passing the namespace keeps all of its exports live. So a computed value, whose code the linker cannot identify,
//! gets a receiver only on evidence: the value is built from a function that uses `this`, or its module or a direct
//! import reads an export's name from `this`.

use rustc_hash::FxHashMap;

use super::bind::{Binding, Bindings};
use crate::ir::object::{ReferenceContext, RelocationKind, SymbolFlags};
use crate::link::graph::{LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};

/// The longest chain of variables that is followed. A longer chain is assumed to end in a function that uses `this`.
const MAX_ALIAS_DEPTH: u32 = 64;

#[derive(Default)]
pub(super) struct ReceiverAnalysis {
    /// The results of `is_built_from_this_user`.
    symbol_results: FxHashMap<SymbolRef, bool>,
    /// The results of `reads_export_from_this`, by `(namespace, module)`.
    module_results: FxHashMap<(LinkModuleId, LinkModuleId), bool>,
}

impl ReceiverAnalysis {
    /// `function` is an export of the module `namespace`.
    pub fn needs_receiver(
        &mut self,
        graph: &LinkGraph,
        bindings: &Bindings,
        namespace: LinkModuleId,
        function: Binding,
    ) -> bool {
        let Binding::Symbol(symbol_ref) = function else { return false };
        let Some((module, symbol)) = graph.find_symbol(symbol_ref) else { return false };
        if symbol.flags.contains(SymbolFlags::USES_THIS) {
            return true;
        }
        if symbol.flags.contains(SymbolFlags::IGNORES_THIS) && !symbol.flags.contains(SymbolFlags::REASSIGNED) {
            return false;
        }
        let cached = self.module_results.entry((namespace, module));
        *cached.or_insert_with(|| reads_export_from_this(graph, bindings, namespace, module))
            || self.is_built_from_this_user(graph, bindings, symbol_ref, 0)
    }

    /// Whether the initializer of `symbol_ref` refers, through any variables, to a function that uses `this`.
    fn is_built_from_this_user(
        &mut self,
        graph: &LinkGraph,
        bindings: &Bindings,
        symbol_ref: SymbolRef,
        depth: u32,
    ) -> bool {
        let Some((module, SymbolSlot::Symbol(symbol))) = graph.find_slot(symbol_ref) else { return false };
        let object = graph.get_object(module);
        let flags = object.get_symbol(symbol).flags;
        if flags.intersects(SymbolFlags::USES_THIS | SymbolFlags::IGNORES_THIS) || depth == MAX_ALIAS_DEPTH {
            return !flags.contains(SymbolFlags::IGNORES_THIS);
        }
        if let Some(&result) = self.symbol_results.get(&symbol_ref) {
            return result;
        }
        // This entry ends the recursion in a reference cycle.
        self.symbol_results.insert(symbol_ref, false);
        let parts = object.iter_declaring_parts(symbol);
        for relocation in parts.flat_map(|part| object.get_part_relocations(part as usize)) {
            if let RelocationKind::Symbol(operand, ReferenceContext::Plain) = relocation.kind
                && let Binding::Symbol(operand_ref) = bindings.get_binding(module, operand)
                && self.is_built_from_this_user(graph, bindings, operand_ref, depth + 1)
            {
                self.symbol_results.insert(symbol_ref, true);
                return true;
            }
        }
        false
    }
}

/// Whether `module` or one of its direct imports reads `this.name`, where `name` is an export of `namespace`.
fn reads_export_from_this(
    graph: &LinkGraph,
    bindings: &Bindings,
    namespace: LinkModuleId,
    module: LinkModuleId,
) -> bool {
    let readers = graph.iter_imported_modules(module).chain([module]);
    let mut names = readers.flat_map(|reader| &graph.get_object(reader).this_properties);
    names.any(|name| bindings.exports.resolve_export(namespace, name).is_some())
}
