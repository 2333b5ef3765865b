//! Derives the name that a symbol gets when there is no collision.

use std::borrow::Cow;

use super::name_pool::{NamePool, PreferredName};
use super::usage::ChunkSymbols;
use crate::base::escape::{derive_module_identifier, is_identifier_name, sanitize_identifier};
use crate::base::name_generator::generate_short_name;
use crate::ir::object::{ImportRecordId, Symbol, SymbolFlags, SymbolKind};
use crate::link::analyze::bind::Bindings;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{ExternalTarget, ImportTarget, InteropMode, LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};

/// The results of earlier passes that names depend on.
#[derive(Clone, Copy)]
pub(crate) struct NameSource<'a> {
    pub graph: &'a LinkGraph<'a>,
    pub wraps: &'a WrapKinds,
    pub bindings: &'a Bindings<'a>,
}

impl<'a> NameSource<'a> {
    pub(super) fn get_preferred_name(self, symbol_ref: SymbolRef, symbols: &ChunkSymbols) -> Cow<'a, str> {
        let Some((module, slot)) = self.graph.find_slot(symbol_ref) else {
            return symbols.get_synthetic_name(symbol_ref).to_owned().into();
        };
        match slot {
            SymbolSlot::Symbol(symbol) => {
                let Symbol { name, flags, .. } = self.graph.get_object(module).get_symbol(symbol);
                if flags.contains(SymbolFlags::GENERATED) && !is_identifier_name(name) {
                    sanitize_identifier(name).into()
                } else {
                    name.as_str().into()
                }
            }
            SymbolSlot::Namespace => format!("{}_exports", self.get_stem(module)).into(),
            SymbolSlot::Wrapper if self.wraps.is_commonjs(module) => {
                format!("require_{}", self.get_stem(module)).into()
            }
            SymbolSlot::Wrapper => format!("init_{}", self.get_stem(module)).into(),
            SymbolSlot::Exports(_) => format!("import_{}", self.get_stem(module)).into(),
            SymbolSlot::Import(import) => self.get_import_name(module, import),
        }
    }

    fn get_stem(self, module: LinkModuleId) -> String {
        derive_module_identifier(self.graph.get_module(module).source.get_naming_path())
    }

    /// The name in `import * as name` if there is one, or else a name derived from the target.
    fn get_import_name(self, module: LinkModuleId, import: ImportRecordId) -> Cow<'a, str> {
        let is_namespace_import = |symbol: &&Symbol| {
            matches!(symbol.kind, SymbolKind::Import { import: record, export: None, .. } if record == import)
                && !symbol.flags.contains(SymbolFlags::GENERATED)
        };
        if self.bindings.get_interop_mode(module, import) != InteropMode::Direct
            && let Some(namespace) = self.graph.get_object(module).symbols.iter().find(is_namespace_import)
        {
            return namespace.name.as_str().into();
        }
        let stem = match self.graph.get_target(module, import) {
            ImportTarget::Module(target) => self.get_stem(target),
            ImportTarget::External(ExternalTarget::Path { path, .. }) => derive_module_identifier(path),
            ImportTarget::External(ExternalTarget::File(id)) => {
                derive_module_identifier(&self.graph.module_graph[id].source.display_path)
            }
        };
        format!("import_{stem}").into()
    }

    /// Assigns distinct export or property names to symbols that are accessed from another chunk or scope.
    pub fn assign_aliases(
        self,
        symbol_refs: impl Iterator<Item = SymbolRef>,
        symbols: &ChunkSymbols,
    ) -> Vec<(SymbolRef, String)> {
        let mut pool = NamePool::default();
        let assign_alias = |(symbol_ref, index)| {
            let alias = if self.graph.compile_options.minify.identifiers {
                generate_short_name(index).to_string()
            } else {
                let preferred_name = PreferredName::new(self.get_preferred_name(symbol_ref, symbols), false);
                pool.assign_unique_name(preferred_name, |_| true).into_owned()
            };
            (symbol_ref, alias)
        };
        symbol_refs.zip(0..).map(assign_alias).collect()
    }
}
