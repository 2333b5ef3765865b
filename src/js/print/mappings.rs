//! Records the source position of each printed token, for source maps.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::BytePos;
use swc_core::ecma::ast::Ident;

use super::Printer;
use crate::ir::object::{Mapping, Object};

#[derive(Default)]
pub(super) struct MappingTable {
    mappings: Vec<Mapping>,
    names: Vec<Atom>,
    name_indexes: FxHashMap<Atom, u32>,
}

impl MappingTable {
    pub fn with_capacity(mapping_count: usize) -> Self {
        Self { mappings: Vec::with_capacity(mapping_count), ..Self::default() }
    }

    /// Adds `mapping`, replacing a previous one at the same output offset.
    #[inline]
    fn push(&mut self, mapping: Mapping) {
        match self.mappings.last_mut() {
            Some(last) if last.offset == mapping.offset => *last = mapping,
            _ => self.mappings.push(mapping),
        }
    }

    #[inline]
    fn intern_name(&mut self, name: &Atom) -> u32 {
        if let Some(&index) = self.name_indexes.get(name) {
            return index;
        }
        let index = self.names.len() as u32;
        self.names.push(name.clone());
        self.name_indexes.insert(name.clone(), index);
        index
    }

    /// Appends the mappings of `later`, whose text is appended at `text_offset`.
    pub fn merge(&mut self, later: Self, text_offset: u32) {
        let Self { mappings, names, name_indexes: _ } = later;
        let new_indexes: Vec<_> = names.iter().map(|name| self.intern_name(name)).collect();
        self.mappings.extend(mappings.into_iter().map(|mapping| {
            let name = match new_indexes.get((mapping.name & !Mapping::IF_REPLACED) as usize) {
                Some(index) => index | (mapping.name & Mapping::IF_REPLACED),
                None => Mapping::NO_NAME,
            };
            Mapping { offset: mapping.offset + text_offset, name, ..mapping }
        }));
    }

    pub fn move_into(self, object: &mut Object) {
        object.mappings = self.mappings;
        object.mapping_names = self.names;
    }
}

impl Printer<'_> {
    /// Maps the next token to `position`.
    #[inline(always)]
    pub(super) fn add_mapping(&mut self, position: BytePos) {
        if self.context.has_mappings {
            self.push_mapping(position, Mapping::NO_NAME);
        }
    }

    /// Maps the next token, `printed_name`, to the variable `ident`.
    #[inline(always)]
    pub(super) fn add_variable_mapping(&mut self, ident: &Ident, printed_name: &str) {
        if self.context.has_mappings {
            self.add_named_mapping(ident.span.lo, &ident.sym, printed_name != ident.sym.as_str());
        }
    }

    /// Maps the next token to `position` and the source name `name`. Unless `is_renamed`, the source map gets the name
    /// only if the linker replaces the token.
    #[inline]
    pub(super) fn add_named_mapping(&mut self, position: BytePos, name: &Atom, is_renamed: bool) {
        if self.context.has_mappings {
            let index = self.output.mappings.intern_name(name);
            self.push_mapping(position, if is_renamed { index } else { index | Mapping::IF_REPLACED });
        }
    }

    #[inline]
    fn push_mapping(&mut self, position: BytePos, name: u32) {
        // The dummy position of a generated node wraps around, so it gets no mapping.
        let source_offset = position.0.wrapping_sub(1);
        if source_offset as usize <= self.context.source.len() {
            self.output.mappings.push(Mapping { offset: self.offset() as u32, source_offset, name });
        }
    }
}
