//! The mark phase of tree shaking. It uses a worklist, because a long import chain would overflow the stack.

use swc_core::atoms::Atom;

use super::{Liveness, ObservedExports};
use crate::ir::object::{ImportKind, ImportRecordId, PartKind, ReferenceContext, RelocationKind, SymbolId, SymbolKind};
use crate::link::analyze::bind::{Binding, Bindings};
use crate::link::analyze::exports::ResolvedExport;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};
use crate::options::Format;

/// A node that has been marked, and whose dependencies have not been visited yet.
enum WorkItem {
    Module(LinkModuleId),
    Part(LinkModuleId, u32),
    Symbol(SymbolRef),
}

pub(super) struct Marker<'a, 'b> {
    graph: &'a LinkGraph<'a>,
    bindings: &'a Bindings<'a>,
    wraps: &'b WrapKinds,
    liveness: &'b mut Liveness<'a>,
    worklist: Vec<WorkItem>,
}

impl<'a, 'b> Marker<'a, 'b> {
    pub fn new(liveness: &'b mut Liveness<'a>, wraps: &'b WrapKinds) -> Self {
        Self { graph: liveness.graph, bindings: liveness.bindings, wraps, liveness, worklist: Vec::new() }
    }

    pub fn mark_from_entries(mut self) {
        let graph = self.graph;
        for &(entry, _) in &graph.entries {
            self.mark_module(entry);
            if self.wraps.is_commonjs(entry) || !graph.get_object(entry).has_exports() {
                continue;
            }
            match graph.compile_options.format {
                Format::Esm => self.mark_all_exports(entry),
                Format::Iife if graph.options.global_name.is_empty() => {}
                _ => self.mark_symbol(graph.get_namespace_ref(entry)),
            }
        }
        for injected in graph.iter_injected().filter_map(ImportTarget::as_module) {
            if self.is_evaluated_when_unused(injected) {
                self.mark_module(injected);
            }
        }
        self.drain_worklist();
    }

    pub fn mark_from_symbol(mut self, symbol_ref: SymbolRef) {
        self.mark_symbol(symbol_ref);
        self.drain_worklist();
    }

    fn drain_worklist(&mut self) {
        while let Some(item) = self.worklist.pop() {
            match item {
                WorkItem::Module(module) => self.visit_module(module),
                WorkItem::Part(module, part) => self.visit_part(module, part as usize),
                WorkItem::Symbol(symbol_ref) => self.visit_symbol(symbol_ref),
            }
        }
    }

    fn is_evaluated_when_unused(&self, module: LinkModuleId) -> bool {
        self.graph.get_module(module).has_side_effects || !self.graph.compile_options.tree_shaking
    }

    #[inline]
    fn mark_module(&mut self, module: LinkModuleId) {
        if !std::mem::replace(&mut self.liveness.is_module_included[module.index()], true) {
            self.worklist.push(WorkItem::Module(module));
        }
    }

    #[inline]
    fn mark_part(&mut self, module: LinkModuleId, part: u32) {
        let index = (self.liveness.first_parts[module.index()] + part) as usize;
        if !std::mem::replace(&mut self.liveness.is_part_live[index], true) {
            self.worklist.push(WorkItem::Part(module, part));
        }
    }

    #[inline]
    fn mark_symbol(&mut self, symbol_ref: SymbolRef) {
        if !std::mem::replace(&mut self.liveness.is_symbol_live[symbol_ref.index()], true) {
            self.worklist.push(WorkItem::Symbol(symbol_ref));
        }
    }

    fn visit_module(&mut self, module: LinkModuleId) {
        let graph = self.graph;
        let object = graph.get_object(module);
        for (part, index) in object.parts.iter().zip(0..) {
            if part.kind == PartKind::Comment || self.liveness.writes_state(module, &part.side_effects) {
                self.mark_part(module, index);
            }
        }
        for target in graph.iter_imported_modules(module) {
            if self.is_evaluated_when_unused(target) || self.wraps.is_async(target) {
                self.mark_module(target);
            }
        }
        if object.has_direct_eval || !graph.compile_options.tree_shaking && !graph.is_runtime(module) {
            for (id, symbol) in graph.iter_symbols(module) {
                if matches!(symbol.kind, SymbolKind::Import { .. }) {
                    self.record_use(module, id, self.bindings.get_binding(module, id));
                }
            }
        }
    }

    fn visit_part(&mut self, module: LinkModuleId, part: usize) {
        let mut dead_text_end = 0;
        for relocation in self.graph.get_object(module).get_part_relocations(part) {
            if relocation.text.start < dead_text_end {
                continue;
            }
            match relocation.kind {
                RelocationKind::Symbol(symbol, context) => {
                    let reference =
                        self.bindings.resolve_reference(module, symbol, context == ReferenceContext::Callee);
                    if context.accepts_constant() && self.bindings.get_constant(reference.binding).is_some() {
                        self.mark_reexport_chain(module, reference.symbol);
                    } else {
                        self.record_use(module, reference.symbol, reference.binding);
                    }
                }
                RelocationKind::Call(import) => self.record_call(module, import),
                RelocationKind::Intrinsic(intrinsic) => {
                    self.liveness.intrinsics.insert((module, intrinsic));
                }
                RelocationKind::IfRenamed(_) if !self.liveness.restores_names => dead_text_end = relocation.text.end,
                _ => {}
            }
        }
    }

    fn visit_symbol(&mut self, symbol_ref: SymbolRef) {
        let Some((module, slot)) = self.graph.find_slot(symbol_ref) else { return };
        self.mark_module(module);
        match slot {
            SymbolSlot::Symbol(symbol) => {
                for part in self.graph.get_object(module).iter_declaring_parts(symbol) {
                    self.mark_part(module, part);
                }
            }
            SymbolSlot::Namespace => self.visit_namespace(module),
            SymbolSlot::Import(import) if self.graph.is_deferred(module, import) => self.record_call(module, import),
            SymbolSlot::Wrapper | SymbolSlot::Exports(_) | SymbolSlot::Import(_) => {}
        }
    }

    fn visit_namespace(&mut self, module: LinkModuleId) {
        self.mark_all_exports(module);
        for &import in &self.graph.get_object(module).star_exports {
            let ImportTarget::Module(target) = self.graph.get_target(module, import) else { continue };
            if self.wraps.is_commonjs(target) {
                self.mark_module(target);
            } else if self.bindings.exports.has_dynamic_exports(target) {
                self.mark_symbol(self.graph.get_namespace_ref(target));
            }
        }
    }

    #[inline]
    fn record_use(&mut self, module: LinkModuleId, symbol: SymbolId, binding: Binding) {
        let use_count = &mut self.liveness.use_counts[self.graph.get_symbol_ref(module, symbol).index()];
        *use_count += 1;
        if *use_count == 1 {
            self.mark_binding(module, symbol, binding);
        }
    }

    fn mark_binding(&mut self, module: LinkModuleId, symbol: SymbolId, binding: Binding) {
        self.mark_reexport_chain(module, symbol);
        if let Binding::Symbol(symbol_ref) | Binding::Property(symbol_ref, _) = binding {
            self.mark_symbol(symbol_ref);
        }
    }

    /// Marks the modules that re-export `symbol`, so that import statements lead from `module` to the declaration.
    fn mark_reexport_chain(&mut self, mut module: LinkModuleId, mut symbol: SymbolId) {
        loop {
            let symbol_ref = self.graph.get_symbol_ref(module, symbol);
            if std::mem::replace(&mut self.liveness.is_chain_included[symbol_ref.index()], true) {
                return;
            }
            if let Some(object) = self.bindings.find_member_object(module, symbol) {
                self.mark_reexport_chain(module, object.symbol);
            }
            let Some(step) = self.bindings.find_reexport_step(module, symbol) else { return };
            self.mark_star_path(step.imported_module, step.export);
            let Some(export) = step.export else { return };
            (module, symbol) = (export.module, export.symbol);
        }
    }

    #[inline]
    fn mark_star_path(&mut self, module: LinkModuleId, export: Option<ResolvedExport>) {
        for barrel in self.bindings.exports.iter_star_path(module, export) {
            self.mark_module(barrel);
        }
    }

    fn mark_export(&mut self, module: LinkModuleId, export: ResolvedExport) {
        self.mark_star_path(module, Some(export));
        self.mark_binding(export.module, export.symbol, self.bindings.get_export_binding(export));
    }

    fn mark_all_exports(&mut self, module: LinkModuleId) {
        for (_, export) in self.bindings.list_namespace_members(module) {
            self.mark_export(module, export);
        }
    }

    /// Records a live `require()`, `import()` or `import defer`.
    fn record_call(&mut self, module: LinkModuleId, import: ImportRecordId) {
        let graph = self.graph;
        self.liveness.use_counts[graph.get_import_ref(module, import).index()] += 1;
        let ImportTarget::Module(target) = graph.get_target(module, import) else { return };
        self.mark_symbol(graph.get_wrapper_ref(target));
        let record = &graph.get_object(module).imports[import.index()];
        if record.kind == ImportKind::Dynamic && !graph.is_deferred(module, import) {
            self.record_dynamic_import(target, record.used_exports.as_deref());
        } else if !self.wraps.is_commonjs(target) {
            self.mark_symbol(graph.get_namespace_ref(target));
        }
    }

    /// `used_names` is `None` if the namespace escapes from the caller.
    fn record_dynamic_import(&mut self, target: LinkModuleId, used_names: Option<&'a [Atom]>) {
        let used_exports = used_names.and_then(|names| self.resolve_observed_exports(target, names));
        let observed = self.liveness.dynamic_imports.entry(target).or_insert(ObservedExports::Only(Vec::new()));
        let ObservedExports::Only(names) = observed else { return };
        if let Some(used_exports) = used_exports {
            names.extend(used_exports.iter().map(|(name, _)| *name));
            for (_, export) in used_exports {
                self.mark_export(target, export);
            }
            return;
        }
        *observed = ObservedExports::All;
        let is_native_import = self.graph.compile_options.splitting && self.graph.compile_options.format == Format::Esm;
        if is_native_import && !self.bindings.exports.has_dynamic_exports(target) {
            self.mark_all_exports(target);
        } else if !self.wraps.is_commonjs(target) {
            self.mark_symbol(self.graph.get_namespace_ref(target));
        }
    }

    /// The exports of `module` that a caller observes by reading `names`, or `None` if it could observe others.
    fn resolve_observed_exports(
        &self,
        module: LinkModuleId,
        names: &'a [Atom],
    ) -> Option<Vec<(&'a Atom, ResolvedExport)>> {
        let bindings = self.bindings;
        // Resolving the promise of `import()` calls an export named `then`, with the namespace as `this`.
        if self.wraps.is_commonjs(module)
            || bindings.exports.has_dynamic_exports(module)
            || bindings.exports.resolve_export(module, &"then".into()).is_some()
        {
            return None;
        }
        let mut exports = Vec::new();
        for name in names {
            let Some(export) = bindings.find_namespace_member(module, name) else { continue };
            if bindings.needs_receiver(module, bindings.get_export_binding(export)) {
                return None;
            }
            exports.push((name, export));
        }
        Some(exports)
    }
}
