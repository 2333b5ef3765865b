//! Records which top-level symbols a chunk refers to, how often, and from which modules.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::object::{SymbolFlags, SymbolId, SymbolKind};
use crate::link::analyze::bind::{Binding, Bindings};
use crate::link::analyze::shake::Liveness;
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};

#[derive(Clone, Copy, Default)]
pub(crate) struct SymbolUsage {
    pub(super) count: u32,
    /// The index of the first minified name that no nested scope declares around a reference.
    pub(super) first_free_name: u32,
    /// The symbol is a JSX tag, so its name must not start with a lowercase letter.
    pub(super) is_capitalized: bool,
    pub is_inside_strict_scope: bool,
    pub is_outside_strict_scope: bool,
    /// 1 + the index of the symbol's last entry in `ChunkSymbols::reference_sites`, or 0 if it has none.
    pub(super) last_site: u32,
}

/// A module that refers to a symbol, so that one of its nested names could capture the reference.
#[derive(Clone, Copy)]
pub(super) struct ReferenceSite {
    pub module: LinkModuleId,
    /// The symbol that the source text of `module` refers to. Its name is known not to be captured.
    pub local_symbol: Option<SymbolId>,
    /// The next node of the linked list, encoded like `SymbolUsage::last_site`.
    previous_site: u32,
}

/// The symbols that a chunk imports from another chunk.
pub(crate) struct ChunkImport {
    /// The variable that holds the other chunk's exports, unless chunks are ES modules.
    pub namespace_ref: Option<SymbolRef>,
    pub aliases: Vec<(SymbolRef, String)>,
}

/// An object of getters through which sloppy code reads the symbols that the strict scope declares.
pub(crate) struct StrictScopeAccessors {
    pub object_ref: SymbolRef,
    pub aliases: Vec<(SymbolRef, String)>,
}

pub(crate) struct ChunkSymbols {
    /// In order of first reference.
    pub usages: IndexMap<SymbolRef, SymbolUsage, FxBuildHasher>,
    pub imports: FxHashMap<ChunkId, ChunkImport>,
    /// The alias of each symbol that other chunks import.
    pub exports: IndexMap<SymbolRef, String, FxBuildHasher>,
    pub strict_scope_accessors: Option<StrictScopeAccessors>,
    reference_sites: Vec<ReferenceSite>,
    /// The preferred names of the symbols that belong to the chunk, which are numbered from `first_synthetic_ref`.
    synthetic_names: Vec<String>,
    first_synthetic_ref: u32,
}

impl ChunkSymbols {
    pub fn new(graph: &LinkGraph) -> Self {
        Self {
            usages: IndexMap::default(),
            imports: FxHashMap::default(),
            exports: IndexMap::default(),
            strict_scope_accessors: None,
            reference_sites: Vec::new(),
            synthetic_names: Vec::new(),
            first_synthetic_ref: graph.symbol_ref_count() as u32,
        }
    }

    /// Adds a symbol that belongs to the chunk and to none of its modules.
    pub fn add_synthetic_symbol(&mut self, preferred_name: String) -> SymbolRef {
        self.synthetic_names.push(preferred_name);
        SymbolRef(self.first_synthetic_ref + self.synthetic_names.len() as u32 - 1)
    }

    pub(super) fn get_synthetic_name(&self, symbol_ref: SymbolRef) -> &str {
        &self.synthetic_names[(symbol_ref.0 - self.first_synthetic_ref) as usize]
    }

    /// Adds a synthetic symbol for an object through which `members` are accessed. It takes over their reference
    /// sites, because it has to be in scope at each of them.
    pub fn add_object_symbol(&mut self, preferred_name: String, members: &[(SymbolRef, String)]) -> SymbolRef {
        let mut usage = SymbolUsage::default();
        for (member, _) in members {
            let member_usage = self.usages[member];
            usage.count += member_usage.count;
            usage.first_free_name = usage.first_free_name.max(member_usage.first_free_name);
            let mut next_site = member_usage.last_site;
            while let Some(&ReferenceSite { module, previous_site, .. }) = self.find_site(next_site) {
                self.reference_sites.push(ReferenceSite { module, local_symbol: None, previous_site: usage.last_site });
                usage.last_site = self.reference_sites.len() as u32;
                next_site = previous_site;
            }
        }
        let object_ref = self.add_synthetic_symbol(preferred_name);
        self.usages.insert(object_ref, usage);
        object_ref
    }

    fn find_site(&self, ordinal: u32) -> Option<&ReferenceSite> {
        self.reference_sites.get((ordinal as usize).wrapping_sub(1))
    }

    pub(super) fn iter_reference_sites(&self, usage: &SymbolUsage) -> impl Iterator<Item = &ReferenceSite> {
        std::iter::successors(self.find_site(usage.last_site), |site| self.find_site(site.previous_site))
    }

    /// `site` has the module, the `local_symbol` and the `first_free_name` of the references.
    fn record_uses(
        &mut self,
        symbol_ref: SymbolRef,
        count: u32,
        is_outside_strict_scope: bool,
        site: Option<(LinkModuleId, Option<SymbolId>, u32)>,
    ) -> &mut SymbolUsage {
        let usage = self.usages.entry(symbol_ref).or_default();
        usage.count += count;
        usage.is_outside_strict_scope |= is_outside_strict_scope;
        usage.is_inside_strict_scope |= !is_outside_strict_scope;
        if let Some((module, local_symbol, first_free_name)) = site {
            usage.first_free_name = usage.first_free_name.max(first_free_name);
            self.reference_sites.push(ReferenceSite { module, local_symbol, previous_site: usage.last_site });
            usage.last_site = self.reference_sites.len() as u32;
        }
        usage
    }

    /// Records a reference from generated code that is in the strict scope and in no scope of a module.
    pub fn record_top_level_use(&mut self, symbol_ref: SymbolRef) {
        self.record_uses(symbol_ref, 1, false, None);
    }

    /// Records references from generated code. `enclosing_module` is the module whose scopes contain that code.
    pub fn record_generated_uses(
        &mut self,
        graph: &LinkGraph,
        symbol_refs: impl Iterator<Item = SymbolRef>,
        enclosing_module: Option<LinkModuleId>,
        is_outside_strict_scope: bool,
    ) {
        for symbol_ref in symbol_refs {
            let site = enclosing_module.map(|module| (module, None, graph.get_object(module).first_free_name));
            self.record_uses(symbol_ref, 1, is_outside_strict_scope, site);
        }
    }

    /// Records the references in the live parts of `module`.
    pub fn record_module_uses(
        &mut self,
        graph: &LinkGraph,
        bindings: &Bindings,
        liveness: &Liveness,
        module: LinkModuleId,
        is_outside_strict_scope: bool,
    ) {
        // Vite moves the helpers of a transformed file into that file's outermost function.
        let min_free_name = match graph.entries.first() {
            Some(&(entry, _)) if !graph.compile_options.bundle && graph.is_runtime(module) => {
                graph.get_object(entry).first_free_name
            }
            _ => 0,
        };
        for (id, symbol) in graph.iter_symbols(module) {
            let count = liveness.get_use_count(module, SymbolSlot::Symbol(id));
            if count > 0
                && !matches!(symbol.kind, SymbolKind::CommonJs)
                && let Binding::Symbol(symbol_ref) | Binding::Property(symbol_ref, _) = bindings.get_binding(module, id)
            {
                let is_in_source = !symbol.flags.contains(SymbolFlags::GENERATED);
                let site = (module, is_in_source.then_some(id), symbol.first_free_name.max(min_free_name));
                let usage = self.record_uses(symbol_ref, count, is_outside_strict_scope, Some(site));
                usage.is_capitalized |= symbol.flags.contains(SymbolFlags::CAPITALIZED);
            }
        }
    }
}
