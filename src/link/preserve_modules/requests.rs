//! Finds the exports that the output of each module needs. A bundle binds an import directly to its declaration, but a
//! preserved module imports from the same module as its source, so every re-export on the way is needed too.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;

use crate::ir::object::{ImportRecordId, SymbolId, SymbolKind};
use crate::link::analyze::bind::{Binding, Bindings};
use crate::link::analyze::shake::Liveness;
use crate::link::graph::{LinkGraph, LinkModuleId, SymbolSlot};

#[derive(Clone, Copy)]
pub(super) enum ExportSource {
    Symbol(SymbolId),
    /// The `export *` statement that provides the name.
    Star(ImportRecordId),
}

#[derive(Clone, Default)]
pub(super) struct ModuleRequests {
    /// Another output imports a binding from the module, even if tree shaking left it empty.
    pub is_imported: bool,
    pub exports: BTreeMap<Atom, ExportSource>,
    /// The names that `export *` provides only at run time are needed.
    pub needs_dynamic_exports: bool,
}

pub(super) struct Requests {
    /// By module.
    pub modules: Vec<ModuleRequests>,
    /// By `SymbolRef`: whether live code or a requested export refers to the symbol.
    pub is_symbol_required: Vec<bool>,
}

enum Request {
    Symbol(SymbolId),
    Export(Atom),
    DynamicExports,
}

/// For each module that provides a name through `export *`, the statement that leads towards its declaring module.
type StarRoutes = FxHashMap<LinkModuleId, ImportRecordId>;

struct RequestCollector<'a> {
    graph: &'a LinkGraph<'a>,
    bindings: &'a Bindings<'a>,
    liveness: &'a Liveness<'a>,
    requests: Requests,
    worklist: Vec<(LinkModuleId, Request)>,
    /// The `export *` statements whose target is each module.
    star_importers: FxHashMap<LinkModuleId, Vec<(LinkModuleId, ImportRecordId)>>,
    star_routes: FxHashMap<(LinkModuleId, Atom), StarRoutes>,
}

/// Whether code outside the analysis reads exports of `module`: through its namespace object or through its output.
pub(super) fn is_observed(graph: &LinkGraph, liveness: &Liveness, module: LinkModuleId) -> bool {
    graph.is_entry(module) || liveness.is_namespace_live(module) || liveness.is_dynamically_imported(module)
}

pub(super) fn collect_requests<'a>(
    graph: &'a LinkGraph<'a>,
    bindings: &'a Bindings<'a>,
    liveness: &'a Liveness<'a>,
) -> Requests {
    let mut collector = RequestCollector {
        graph,
        bindings,
        liveness,
        requests: Requests {
            modules: vec![ModuleRequests::default(); graph.module_count()],
            is_symbol_required: vec![false; graph.symbol_ref_count()],
        },
        worklist: Vec::new(),
        star_importers: FxHashMap::default(),
        star_routes: FxHashMap::default(),
    };
    for module in graph.iter_modules().filter(|&module| !graph.is_runtime(module)) {
        for &import in &graph.get_object(module).star_exports {
            if let Some(target) = graph.get_target(module, import).as_module() {
                collector.star_importers.entry(target).or_default().push((module, import));
            }
        }
        if liveness.is_included(module) {
            collector.add_roots(module);
        }
    }
    while let Some((module, request)) = collector.worklist.pop() {
        match request {
            Request::Symbol(symbol) => collector.visit_symbol(module, symbol),
            Request::Export(name) => collector.visit_export(module, name),
            Request::DynamicExports => collector.visit_dynamic_exports(module),
        }
    }
    collector.requests
}

impl RequestCollector<'_> {
    fn add_roots(&mut self, module: LinkModuleId) {
        let (graph, liveness) = (self.graph, self.liveness);
        for (symbol, _) in graph.iter_symbols(module) {
            if liveness.get_use_count(module, SymbolSlot::Symbol(symbol)) > 0 {
                self.worklist.push((module, Request::Symbol(symbol)));
            }
        }
        if is_observed(graph, liveness, module) || !graph.compile_options.tree_shaking {
            let exports = liveness.list_live_exports(module).into_iter();
            self.worklist.extend(exports.map(|(name, _)| (module, Request::Export(name.clone()))));
            self.worklist.push((module, Request::DynamicExports));
        }
    }

    fn visit_symbol(&mut self, module: LinkModuleId, symbol: SymbolId) {
        let graph = self.graph;
        // These bindings are replaced with their value.
        if let Binding::Constant(_) | Binding::Undefined | Binding::Missing = self.bindings.get_binding(module, symbol)
        {
            return;
        }
        let is_required = &mut self.requests.is_symbol_required[graph.get_symbol_ref(module, symbol).index()];
        if std::mem::replace(is_required, true) {
            return;
        }
        let declaration = graph.get_object(module).get_symbol(symbol);
        match &declaration.kind {
            SymbolKind::Import { import, export, .. } => {
                let Some(target) = graph.get_target(module, *import).as_module() else { return };
                self.requests.modules[target.index()].is_imported = true;
                self.worklist.extend(export.clone().map(|name| (target, Request::Export(name))));
            }
            SymbolKind::Member { object, .. } => {
                self.worklist.push((module, Request::Symbol(*object)));
                if let Some(step) = self.bindings.find_reexport_step(module, symbol) {
                    self.worklist.push((step.imported_module, Request::Export(declaration.name.clone())));
                }
            }
            _ => {}
        }
    }

    fn visit_export(&mut self, module: LinkModuleId, name: Atom) {
        self.requests.modules[module.index()].is_imported = true;
        if self.requests.modules[module.index()].exports.contains_key(&name) {
            return;
        }
        let Some(export) = self.bindings.exports.resolve_export(module, &name) else { return };
        let source = if export.is_through_star() {
            let Some(import) = self.find_star_route(module, export.module, &name) else { return };
            let target = self.graph.get_target(module, import).as_module();
            self.worklist.extend(target.map(|target| (target, Request::Export(name.clone()))));
            ExportSource::Star(import)
        } else {
            self.worklist.push((module, Request::Symbol(export.symbol)));
            ExportSource::Symbol(export.symbol)
        };
        self.requests.modules[module.index()].exports.insert(name, source);
    }

    fn visit_dynamic_exports(&mut self, module: LinkModuleId) {
        let (graph, exports) = (self.graph, &self.bindings.exports);
        let requests = &mut self.requests.modules[module.index()];
        if !exports.has_dynamic_exports(module) || std::mem::replace(&mut requests.needs_dynamic_exports, true) {
            return;
        }
        requests.is_imported = true;
        let imports = graph.get_object(module).star_exports.iter();
        let targets = imports.filter_map(|&import| graph.get_target(module, import).as_module());
        self.worklist.extend(targets.map(|target| (target, Request::DynamicExports)));
    }

    /// The `export *` statement of `module` through which `name` comes from `origin`. The routes of one name form a
    /// tree, so a cycle of `export *` statements never becomes a cycle of named re-exports.
    fn find_star_route(&mut self, module: LinkModuleId, origin: LinkModuleId, name: &Atom) -> Option<ImportRecordId> {
        let Self { graph, liveness, star_importers, star_routes, .. } = self;
        let routes = star_routes.entry((origin, name.clone())).or_insert_with(|| {
            let mut routes = StarRoutes::default();
            let mut queue = VecDeque::from([origin]);
            while let Some(target) = queue.pop_front() {
                for &(importer, import) in star_importers.get(&target).into_iter().flatten() {
                    if routes.contains_key(&importer) || graph.get_object(importer).find_export(name).is_some() {
                        continue;
                    }
                    routes.insert(importer, import);
                    // A route through a dropped module would add an output.
                    if liveness.is_included(importer) {
                        queue.push_front(importer);
                    } else {
                        queue.push_back(importer);
                    }
                }
            }
            routes
        });
        routes.get(&module).copied()
    }
}
