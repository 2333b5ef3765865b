//! Tree shaking: finds the modules, parts and symbols that the output must contain.

mod mark;
mod pass_through;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

use self::mark::Marker;
use super::bind::Bindings;
use super::exports::ResolvedExport;
use super::wrap::WrapKinds;
use crate::ir::object::{ImportKind, Intrinsic, SideEffects, SymbolFlags, SymbolId};
use crate::link::graph::{ExternalTarget, LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};
use crate::link::walk;
use crate::options::Format;

/// The exports of a target of `import()` that its callers can observe.
enum ObservedExports<'a> {
    Only(Vec<&'a Atom>),
    All,
}

pub(crate) struct Liveness<'a> {
    graph: &'a LinkGraph<'a>,
    bindings: &'a Bindings<'a>,
    /// Whether the `IfRenamed` relocations of `keepNames` are live.
    restores_names: bool,
    is_module_included: Vec<bool>,
    /// By module: the index of its first part in `is_part_live`.
    first_parts: Vec<u32>,
    is_part_live: Vec<bool>,
    /// By `SymbolRef`.
    is_symbol_live: Vec<bool>,
    /// By `SymbolRef`: the number of references to a symbol, or calls of an import record, in live parts.
    use_counts: Vec<u32>,
    /// By `SymbolRef`: whether the modules on its re-export chain are included.
    is_chain_included: Vec<bool>,
    /// The targets of live `import()` calls.
    dynamic_imports: FxHashMap<LinkModuleId, ObservedExports<'a>>,
    intrinsics: FxHashSet<(LinkModuleId, Intrinsic)>,
    /// The modules that are included only to keep the evaluation order of their imports.
    pass_through_modules: FxHashSet<LinkModuleId>,
    /// The externals that only pass-through modules import.
    dropped_externals: FxHashSet<ExternalTarget<'a>>,
}

pub(crate) fn shake_tree<'a>(
    graph: &'a LinkGraph<'a>,
    bindings: &'a Bindings<'a>,
    wraps: &WrapKinds,
    restores_names: bool,
) -> Liveness<'a> {
    let mut first_parts = Vec::with_capacity(graph.module_count());
    let mut part_count = 0;
    for module in graph.iter_modules() {
        first_parts.push(part_count as u32);
        part_count += graph.get_object(module).parts.len();
    }
    let mut liveness = Liveness {
        graph,
        bindings,
        restores_names,
        is_module_included: vec![false; graph.module_count()],
        first_parts,
        is_part_live: vec![false; part_count],
        is_symbol_live: vec![false; graph.symbol_ref_count()],
        use_counts: vec![0; graph.symbol_ref_count()],
        is_chain_included: vec![false; graph.symbol_ref_count()],
        dynamic_imports: FxHashMap::default(),
        intrinsics: FxHashSet::default(),
        pass_through_modules: FxHashSet::default(),
        dropped_externals: FxHashSet::default(),
    };
    Marker::new(&mut liveness, wraps).mark_from_entries();
    liveness.drop_empty_modules(wraps);
    liveness.add_pass_through_modules(wraps);
    liveness
}

impl<'a> Liveness<'a> {
    /// Whether `module` is evaluated when an included module imports it.
    #[inline]
    pub fn is_included(&self, module: LinkModuleId) -> bool {
        self.is_module_included[module.index()]
    }

    #[inline]
    pub fn is_symbol_live(&self, symbol_ref: SymbolRef) -> bool {
        self.is_symbol_live[symbol_ref.index()]
    }

    pub fn is_namespace_live(&self, module: LinkModuleId) -> bool {
        self.is_symbol_live(self.graph.get_namespace_ref(module))
    }

    pub fn is_dynamically_imported(&self, module: LinkModuleId) -> bool {
        self.dynamic_imports.contains_key(&module)
    }

    pub fn is_pass_through(&self, module: LinkModuleId) -> bool {
        self.pass_through_modules.contains(&module)
    }

    /// Yields indices into the `parts` of the module's object.
    pub fn iter_live_parts(&self, module: LinkModuleId) -> impl Iterator<Item = usize> {
        let first_part = self.first_parts[module.index()] as usize;
        let flags = &self.is_part_live[first_part..][..self.graph.get_object(module).parts.len()];
        flags.iter().enumerate().filter(|(_, is_live)| **is_live).map(|(index, _)| index)
    }

    #[inline]
    pub fn get_use_count(&self, module: LinkModuleId, slot: SymbolSlot) -> u32 {
        self.use_counts[self.graph.get_slot_ref(module, slot).index()]
    }

    /// Whether a live part of `module` contains `intrinsic`.
    pub fn has_intrinsic(&self, module: LinkModuleId, intrinsic: Intrinsic) -> bool {
        self.intrinsics.contains(&(module, intrinsic))
    }

    pub fn iter_intrinsics(&self, module: LinkModuleId) -> impl Iterator<Item = Intrinsic> {
        Intrinsic::ALL.into_iter().filter(move |&intrinsic| self.has_intrinsic(module, intrinsic))
    }

    /// The included modules that the import statements of `module` evaluate.
    pub fn iter_imported_modules(&self, module: LinkModuleId) -> impl Iterator<Item = LinkModuleId> {
        self.graph.iter_imported_modules(module).filter(|&target| self.is_included(target))
    }

    /// The modules that must be loaded with `module`: the included targets of its import statements and of its live
    /// calls, except for `import()` calls that load a chunk.
    pub fn iter_dependencies(&self, module: LinkModuleId) -> impl Iterator<Item = LinkModuleId> {
        self.graph.iter_imports(module).filter_map(move |(import, kind, target)| {
            let is_dependency = match kind {
                ImportKind::Statement => true,
                ImportKind::Dynamic if self.graph.compile_options.splitting => false,
                _ => self.get_use_count(module, SymbolSlot::Import(import)) > 0,
            };
            target.as_module().filter(|&target| is_dependency && self.is_included(target))
        })
    }

    /// The included modules from which the evaluation of `entry` starts.
    pub fn get_roots(&self, entry: LinkModuleId) -> Vec<LinkModuleId> {
        let mut roots = self.graph.get_roots(entry);
        roots.retain(|&root| self.is_included(root));
        roots
    }

    /// The exports of `module` that its namespace object or its chunk provides, sorted by name.
    pub fn list_live_exports(&self, module: LinkModuleId) -> Vec<(&'a Atom, ResolvedExport)> {
        let mut exports = self.bindings.list_namespace_members(module);
        let exports_all = self.is_namespace_live(module)
            || self.graph.compile_options.format == Format::Esm && self.graph.is_entry(module);
        if !exports_all && let Some(ObservedExports::Only(names)) = self.dynamic_imports.get(&module) {
            let names: FxHashSet<_> = names.iter().collect();
            exports.retain(|(name, _)| names.contains(name));
        }
        exports
    }

    /// Whether the output has to import `external` even if none of its exports is used.
    pub fn keeps_external(&self, external: ExternalTarget) -> bool {
        external.has_side_effects() && !self.dropped_externals.contains(&external)
    }

    pub fn imports_kept_external(&self, module: LinkModuleId) -> bool {
        self.graph.iter_imported_externals(module).any(|external| self.keeps_external(external))
    }

    /// Whether a part of `module` with these `side_effects` can change anything outside its own declarations.
    pub fn writes_state(&self, module: LinkModuleId, side_effects: &SideEffects) -> bool {
        let is_pure_function = |&callee: &SymbolId| {
            let declaration = self.bindings.find_declaration(self.bindings.get_binding(module, callee));
            declaration.is_some_and(|function| {
                function.flags.contains(SymbolFlags::NO_SIDE_EFFECTS)
                    && !function.flags.contains(SymbolFlags::REASSIGNED)
            })
        };
        match side_effects {
            SideEffects::None | SideEffects::ReadsState => false,
            SideEffects::CallsImports(callees) => !callees.iter().all(is_pure_function),
            SideEffects::WritesState => true,
        }
    }

    /// Marks a runtime helper that generated code calls, along with its dependencies.
    pub fn add_helper(&mut self, helper: SymbolRef, wraps: &WrapKinds) {
        Marker::new(self, wraps).mark_from_symbol(helper);
    }

    /// Excludes each module that has no content and imports none, because it would produce empty wrappers and chunks.
    fn drop_empty_modules(&mut self, wraps: &WrapKinds) {
        let graph = self.graph;
        let has_content = |module: LinkModuleId| {
            self.iter_live_parts(module).next().is_some()
                || self.is_symbol_live[graph.get_symbol_ref_range(module)].contains(&true)
                || wraps.is_async(module)
                || !graph.get_object(module).legal_comments.is_empty()
                || self.imports_kept_external(module)
        };
        let mut is_kept: Vec<bool> =
            graph.iter_modules().map(|module| self.is_included(module) && has_content(module)).collect();
        for (entry, _) in &graph.entries {
            is_kept[entry.index()] = true;
        }
        walk::mark_ancestors_within(
            &mut is_kept,
            |module| self.is_included(module),
            |module| self.iter_imported_modules(module),
        );
        self.is_module_included = is_kept;
    }
}
