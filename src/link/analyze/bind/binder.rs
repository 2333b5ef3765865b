//! The pass that computes [`Bindings`].

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;

use super::{Binding, Bindings, BoundSymbol, MemberObject, ReexportStep};
use crate::base::diagnostics::Diagnostic;
use crate::base::source::{Source, TextRange};
use crate::ir::object::{ImportRecordId, Symbol, SymbolFlags, SymbolId, SymbolKind};
use crate::link::analyze::exports::{ExportResolver, ResolvedExport};
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{ImportTarget, InteropMode, LinkGraph, LinkModuleId, SymbolRef, SymbolSlot};

#[derive(Clone, Copy, PartialEq, Eq)]
enum VisitState {
    Unvisited,
    InProgress,
    Done,
}

/// The binding of a symbol, and the step that leads to it. If the step has an export, the chain continues there and
/// the binding is ignored.
type StepResult<'a> = (Binding<'a>, Option<ReexportStep>);

struct ImportBinder<'a, 'b> {
    graph: &'a LinkGraph<'a>,
    wraps: &'b WrapKinds,
    bindings: Bindings<'a>,
    /// By `SymbolRef`.
    states: Vec<VisitState>,
    /// By module.
    has_interop_modes: Vec<bool>,
    /// The symbols of the re-export chain that is being followed.
    chain: Vec<(SymbolRef, Option<ReexportStep>)>,
    diagnostics: &'b mut Vec<Diagnostic>,
}

pub(crate) fn bind_imports<'a>(
    graph: &'a LinkGraph<'a>,
    wraps: &WrapKinds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bindings<'a> {
    let ref_count = graph.symbol_ref_count();
    let mut binder = ImportBinder {
        graph,
        wraps,
        bindings: Bindings {
            graph,
            exports: ExportResolver::new(graph, wraps),
            bound_ordinals: vec![0; ref_count],
            bound_symbols: Vec::with_capacity(ref_count / 4),
            interop_modes: vec![InteropMode::Direct; ref_count],
            has_known_value: vec![false; ref_count],
            external_symbols: FxHashMap::default(),
            ambiguities: Mutex::default(),
            receivers: Mutex::default(),
        },
        states: vec![VisitState::Unvisited; ref_count],
        has_interop_modes: vec![false; graph.module_count()],
        chain: Vec::new(),
        diagnostics,
    };
    // A module is numbered after its imports, so most chains are bound from their end, which is still in the cache.
    let mut postponed = Vec::new();
    for module in graph.iter_modules() {
        graph.prefetch_after(module);
        binder.choose_interop_modes(module);
        for (id, symbol) in graph.iter_symbols(module) {
            binder.bind_symbol(module, id, symbol);
            let export = binder.bindings.find_reexport_step(module, id).and_then(|step| step.export);
            if export.is_some_and(ResolvedExport::is_through_star) || matches!(symbol.kind, SymbolKind::Member { .. }) {
                postponed.push((module, id, symbol));
            }
        }
    }
    // Ambiguity can be decided only after all conflicting exports are bound.
    for (module, id, symbol) in postponed {
        match symbol.kind {
            SymbolKind::Import { export: Some(ref name), source, .. } => {
                binder.check_ambiguity(module, id, name, source);
            }
            SymbolKind::Member { object, object_len, source } => {
                binder.bind_member(module, id, MemberObject { symbol: object, text_len: object_len }, source);
            }
            _ => {}
        }
    }
    let mut bindings = binder.bindings;
    for index in 0..bindings.bound_symbols.len() {
        if let BoundSymbol { binding, step: Some(step), member_object: Some(_), .. } = bindings.bound_symbols[index] {
            bindings.bound_symbols[index].needs_receiver = bindings.needs_receiver(step.imported_module, binding);
        }
    }
    bindings
}

/// `range` is that of the import of `name` in `importer`.
pub(crate) fn create_missing_export_error(
    importer: &Source,
    range: TextRange,
    target: &Source,
    name: &str,
) -> Diagnostic {
    let text = format!("No matching export in {:?} for import {name:?}", target.display_path);
    Diagnostic::error(text).with_location(importer.get_location(range))
}

impl<'a> ImportBinder<'a, '_> {
    /// An import of a CommonJS or external module needs `__toESM` if it reads more than named exports.
    fn choose_interop_modes(&mut self, module: LinkModuleId) {
        if std::mem::replace(&mut self.has_interop_modes[module.index()], true) {
            return;
        }
        let graph = self.graph;
        for symbol in &graph.get_object(module).symbols {
            let SymbolKind::Import { import, ref export, .. } = symbol.kind else { continue };
            let target = graph.get_target(module, import).as_module();
            if target.is_none_or(|target| self.wraps.is_commonjs(target))
                && export.as_ref().is_none_or(|name| name == "default" || name == "__esModule")
            {
                let import_ref = graph.get_import_ref(module, import);
                let link = graph.find_output_link(module, import);
                self.bindings.interop_modes[import_ref.index()] =
                    link.map_or_else(|| graph.get_interop_mode(module, target), |link| link.interop_mode);
            }
        }
    }

    #[inline]
    fn bind_symbol(&mut self, module: LinkModuleId, id: SymbolId, symbol: &Symbol) {
        match symbol.kind {
            SymbolKind::Import { import, .. } => {
                self.bind_chain(module, id);
                if self.graph.get_target(module, import).as_module().is_none() {
                    self.bindings.external_symbols.entry((module, import)).or_default().push(id);
                }
            }
            SymbolKind::Injected { .. } | SymbolKind::Helper => self.bind_chain(module, id),
            SymbolKind::Constant(_) | SymbolKind::Enum(_) => {
                self.bindings.has_known_value[self.graph.get_symbol_ref(module, id).index()] = true;
            }
            _ => {}
        }
    }

    fn record_binding(&mut self, symbol_ref: SymbolRef, bound: BoundSymbol<'a>) {
        self.bindings.bound_symbols.push(bound);
        self.bindings.bound_ordinals[symbol_ref.index()] = self.bindings.bound_symbols.len() as u32;
        self.states[symbol_ref.index()] = VisitState::Done;
    }

    /// Follows the re-export chain that starts at the symbol `id`, and binds each of its symbols to the chain's end.
    fn bind_chain(&mut self, mut module: LinkModuleId, mut id: SymbolId) {
        let graph = self.graph;
        let binding = loop {
            let symbol_ref = graph.get_symbol_ref(module, id);
            let symbol = graph.get_object(module).get_symbol(id);
            match self.states[symbol_ref.index()] {
                VisitState::Unvisited => self.states[symbol_ref.index()] = VisitState::InProgress,
                VisitState::Done => break self.bindings.get_binding(module, id),
                VisitState::InProgress => {
                    if let SymbolKind::Import { export: Some(name), source, .. } = &symbol.kind {
                        let text = format!("Detected cycle while resolving import {:?}", name.as_str());
                        self.diagnostics.push(graph.create_error(module, *source, text));
                    }
                    break Binding::Missing;
                }
            }
            let (binding, step) = match &symbol.kind {
                SymbolKind::Import { import, export, source } => {
                    self.resolve_import(module, id, *import, export.as_ref(), *source)
                }
                SymbolKind::Injected { file, export } => match graph.iter_injected().nth(*file as usize) {
                    Some(ImportTarget::Module(imported_module)) => self.resolve_export(imported_module, export),
                    _ => (Binding::Symbol(symbol_ref), None),
                },
                SymbolKind::Helper => (Binding::Symbol(graph.find_helper(&symbol.name).unwrap_or(symbol_ref)), None),
                _ => {
                    self.states[symbol_ref.index()] = VisitState::Done;
                    break Binding::Symbol(symbol_ref);
                }
            };
            self.chain.push((symbol_ref, step));
            match step.and_then(|step| step.export) {
                Some(export) => (module, id) = (export.module, export.symbol),
                None => break binding,
            }
        };
        while let Some((symbol_ref, step)) = self.chain.pop() {
            self.record_binding(symbol_ref, BoundSymbol { binding, step, member_object: None, needs_receiver: false });
        }
    }

    fn resolve_export(&self, imported_module: LinkModuleId, name: &'a Atom) -> StepResult<'a> {
        let exports = &self.bindings.exports;
        let export = exports.resolve_export(imported_module, name);
        let binding = if export.is_none() && name != "default" && exports.has_dynamic_exports(imported_module) {
            Binding::Property(self.graph.get_namespace_ref(imported_module), name)
        } else {
            Binding::Missing
        };
        (binding, Some(ReexportStep { imported_module, export }))
    }

    /// `export_name` is `None` for a namespace import.
    fn resolve_import(
        &mut self,
        module: LinkModuleId,
        id: SymbolId,
        import: ImportRecordId,
        export_name: Option<&'a Atom>,
        range: TextRange,
    ) -> StepResult<'a> {
        let graph = self.graph;
        let bind_to_exports = |exports_ref| match export_name {
            Some(name) => Binding::Property(exports_ref, name),
            None => Binding::Symbol(exports_ref),
        };
        let imported_module = match graph.get_target(module, import) {
            ImportTarget::Module(_) if graph.is_deferred(module, import) => {
                return (Binding::Symbol(graph.get_import_ref(module, import)), None);
            }
            ImportTarget::Module(target) if graph.get_module(target).is_unused => return (Binding::Missing, None),
            ImportTarget::Module(target) => target,
            ImportTarget::External(_) if graph.keeps_imports(module) => {
                return (Binding::Symbol(graph.get_symbol_ref(module, id)), None);
            }
            ImportTarget::External(_) => return (bind_to_exports(graph.get_import_ref(module, import)), None),
        };
        let last_step = Some(ReexportStep { imported_module, export: None });
        if self.wraps.is_commonjs(imported_module) {
            self.choose_interop_modes(module);
            return (bind_to_exports(self.bindings.get_exports_ref(self.wraps, module, import)), last_step);
        }
        let Some(name) = export_name else {
            return (Binding::Symbol(graph.get_namespace_ref(imported_module)), last_step);
        };
        let result = self.resolve_export(imported_module, name);
        if let (Binding::Missing, Some(ReexportStep { export: None, .. })) = result
            && !graph.get_object(module).get_symbol(id).flags.contains(SymbolFlags::MAY_BE_TYPE)
        {
            let (importer, target) = (&graph.get_module(module).source, &graph.get_module(imported_module).source);
            self.diagnostics.push(create_missing_export_error(importer, range, target, name));
        }
        result
    }

    fn check_ambiguity(&mut self, module: LinkModuleId, id: SymbolId, name: &Atom, range: TextRange) {
        if let Some(ReexportStep { imported_module, export: Some(export) }) =
            self.bindings.find_reexport_step(module, id)
            && self.bindings.is_ambiguous(imported_module, name, export)
        {
            let text = format!("Ambiguous import {:?} has multiple matching exports", name.as_str());
            let mut error = self.graph.create_error(module, range, text);
            for conflict in self.bindings.exports.find_conflicts(imported_module, name).unwrap_or_default().iter() {
                let path = &self.graph.get_module(conflict.module).source.display_path;
                error = error.with_note(format!("One matching export is in {path:?}."), None);
            }
            self.diagnostics.push(error);
        }
    }

    /// Binds a symbol that stands for `object.member`.
    fn bind_member(&mut self, module: LinkModuleId, id: SymbolId, object: MemberObject, range: TextRange) {
        let name = &self.graph.get_object(module).get_symbol(id).name;
        let object_binding = self.bindings.get_binding(module, object.symbol);
        let (binding, step) = if let Some(SymbolKind::Enum(members)) = self.bindings.find_known_value(object_binding) {
            match members.binary_search_by(|(member_name, _)| member_name.as_str().cmp(name)) {
                Ok(index) => (Binding::Constant(&members[index].1), None),
                Err(_) => (Binding::MemberAccess, None),
            }
        } else if let Binding::Symbol(object_ref) = object_binding
            && let Some((imported_module, SymbolSlot::Namespace)) = self.graph.find_slot(object_ref)
        {
            self.resolve_namespace_member(module, imported_module, name, range)
        } else {
            (Binding::MemberAccess, None)
        };
        let bound = BoundSymbol { binding, step, member_object: Some(object), needs_receiver: false };
        self.record_binding(self.graph.get_symbol_ref(module, id), bound);
    }

    fn resolve_namespace_member(
        &mut self,
        module: LinkModuleId,
        imported_module: LinkModuleId,
        name: &'a Atom,
        range: TextRange,
    ) -> StepResult<'a> {
        let (binding, step) = self.resolve_export(imported_module, name);
        if let Some(ReexportStep { export: Some(export), .. }) = step
            && !self.bindings.is_ambiguous(imported_module, name, export)
        {
            return (self.bindings.get_export_binding(export), step);
        }
        if matches!(binding, Binding::Property(..)) {
            return (Binding::MemberAccess, None);
        }
        let source = &self.graph.get_module(module).source;
        // `range` is empty if the minifier computed `name`.
        if !source.is_in_node_modules() && range.start < range.end {
            let path = &self.graph.get_module(imported_module).source.display_path;
            let text = format!(
                "Import {:?} will always be undefined because there is no matching export in {path:?}",
                name.as_str()
            );
            let warning = Diagnostic::warning("import-is-undefined", text);
            self.diagnostics.push(warning.with_location(source.get_location(range)));
        }
        (Binding::Undefined, None)
    }
}
