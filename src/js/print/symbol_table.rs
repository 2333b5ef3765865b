//! Builds an object's table of symbols and its list of mangled property names.

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use swc_core::atoms::Atom;

use crate::base::source::TextRange;
use crate::ir::object::{Object, Symbol, SymbolFlags, SymbolId, SymbolKind};
use crate::js::semantic::scopes::BindingId;

/// `namespace.Enum.Member` is the longest member chain that the linker can shorten in ordinary code.
const MAX_MEMBER_DEPTH: u8 = 3;

#[derive(Clone, Default)]
pub(super) struct SymbolTable {
    symbols: Vec<Symbol>,
    /// Indexed by `SymbolId`: the number of member accesses between an import and the symbol, or `MAX_MEMBER_DEPTH` if
    /// the symbol does not come from an import.
    member_depths: Vec<u8>,
    /// Indexed by `BindingId`, up to the last binding that has a symbol.
    binding_symbols: Vec<Option<SymbolId>>,
    helpers: Vec<SymbolId>,
    helpers_by_name: FxHashMap<Atom, SymbolId>,
    /// Keyed by the object, the property name and the printed length of the object.
    members: FxHashMap<(SymbolId, Atom, u32), SymbolId>,
    mangled_props: IndexSet<Atom, FxBuildHasher>,
}

/// Maps the indexes of a merged table to those of the table that it was merged into.
pub(super) struct SymbolRemap {
    pub symbols: Vec<SymbolId>,
    pub mangled_props: Vec<u32>,
}

impl SymbolTable {
    pub fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.member_depths.push(match symbol.kind {
            SymbolKind::Import { .. } | SymbolKind::Injected { .. } => 0,
            SymbolKind::Member { object, .. } => self.member_depths[object.index()] + 1,
            _ => MAX_MEMBER_DEPTH,
        });
        self.symbols.push(symbol);
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn add_for_binding(&mut self, binding: BindingId, symbol: Symbol) {
        if self.binding_symbols.len() <= binding.index() {
            self.binding_symbols.resize(binding.index() + 1, None);
        }
        self.binding_symbols[binding.index()] = Some(self.add_symbol(symbol));
    }

    #[inline]
    pub fn get_binding_symbol(&self, binding: BindingId) -> Option<SymbolId> {
        self.binding_symbols.get(binding.index()).copied().flatten()
    }

    /// Whether the linker may be able to resolve a member access on `symbol`.
    #[inline]
    pub fn can_have_members(&self, symbol: SymbolId) -> bool {
        self.member_depths[symbol.index()] < MAX_MEMBER_DEPTH
    }

    pub fn intern_helper(&mut self, name: &Atom, first_free_name: u32) -> SymbolId {
        if let Some(&helper) = self.helpers_by_name.get(name) {
            return helper;
        }
        let helper = self.add_generated(name, SymbolKind::Helper, first_free_name);
        self.helpers.push(helper);
        self.helpers_by_name.insert(name.clone(), helper);
        helper
    }

    /// Returns the symbol for `object.name`, where `object` is printed as `object_len` bytes.
    pub fn intern_member(&mut self, object: SymbolId, name: &Atom, object_len: u32, source: TextRange) -> SymbolId {
        let key = (object, name.clone(), object_len);
        if let Some(&member) = self.members.get(&key) {
            return member;
        }
        let kind = SymbolKind::Member { object, object_len, source };
        let member = self.add_generated(name, kind, self[object].first_free_name);
        self.members.insert(key, member);
        member
    }

    fn add_generated(&mut self, name: &Atom, kind: SymbolKind, first_free_name: u32) -> SymbolId {
        self.add_symbol(Symbol { name: name.clone(), kind, flags: SymbolFlags::GENERATED, first_free_name })
    }

    /// Returns the index of `name` in `Object::mangled_props`.
    pub fn intern_mangled_prop(&mut self, name: &Atom) -> u32 {
        self.mangled_props.insert_full(name.clone()).0 as u32
    }

    /// Interns the entries of `other`, whose first `shared_count` symbols are the same as this table's.
    pub fn merge(&mut self, other: &Self, shared_count: usize) -> SymbolRemap {
        // Bindings get their symbols before printing starts. Interning updates the other ignored fields.
        let Self {
            symbols,
            mangled_props,
            binding_symbols: _,
            member_depths: _,
            helpers: _,
            helpers_by_name: _,
            members: _,
        } = other;
        let mut new_ids: Vec<_> = (0..shared_count as u32).map(SymbolId).collect();
        for symbol in &symbols[shared_count..] {
            new_ids.push(match symbol.kind {
                SymbolKind::Member { object, object_len, source } => {
                    self.intern_member(new_ids[object.index()], &symbol.name, object_len, source)
                }
                _ => self.intern_helper(&symbol.name, symbol.first_free_name),
            });
        }
        let mangled_props = mangled_props.iter().map(|name| self.intern_mangled_prop(name)).collect();
        SymbolRemap { symbols: new_ids, mangled_props }
    }

    pub fn move_into(self, object: &mut Object) {
        object.symbols = self.symbols;
        object.helpers = self.helpers;
        object.mangled_props = self.mangled_props.into_iter().collect();
    }
}

impl Index<SymbolId> for SymbolTable {
    type Output = Symbol;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}

impl IndexMut<SymbolId> for SymbolTable {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merge_reuses_equal_entries_and_appends_new_ones() {
        let mut table = SymbolTable::default();
        let shared_helper = table.intern_helper(&"__name".into(), 0);
        let mut fork = table.clone();

        let common_helper = table.intern_helper(&"__require".into(), 0);
        table.intern_mangled_prop(&"first_".into());
        fork.intern_helper(&"__toESM".into(), 0);
        fork.intern_helper(&"__require".into(), 0);
        fork.intern_mangled_prop(&"second_".into());
        fork.intern_mangled_prop(&"first_".into());

        let remap = table.merge(&fork, 1);
        assert_eq!(remap.symbols, [shared_helper, SymbolId(2), common_helper]);
        assert_eq!(table[SymbolId(2)].name, "__toESM");
        assert_eq!(remap.mangled_props, [1, 0]);
    }
}
