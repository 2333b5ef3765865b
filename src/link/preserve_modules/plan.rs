//! Decides which outputs each module has, and what becomes of each of its import records.

use super::cycles::find_components;
use super::requests::{Requests, collect_requests};
use crate::ir::object::{ImportKind, ImportRecordId};
use crate::link::analyze::bind::Bindings;
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{ExternalTarget, ImportTarget, LinkGraph, LinkModuleId, SymbolSlot};
use crate::link::walk;
use crate::options::Format;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImportPlan<'a> {
    /// Tree shaking removed the call or the target.
    Removed,
    External(ExternalTarget<'a>),
    /// Imports the output that evaluates the module.
    Script(LinkModuleId),
    /// Imports the CSS output of a style sheet that has no JavaScript output.
    Stylesheet(LinkModuleId),
    /// Calls the wrapper of the module, as in a bundle.
    Wrapper(LinkModuleId),
}

pub(super) struct ModulePlan<'a> {
    pub graph: &'a LinkGraph<'a>,
    pub wraps: &'a WrapKinds,
    pub bindings: &'a Bindings<'a>,
    pub liveness: &'a Liveness<'a>,
    pub requests: Requests,
    // The remaining fields are indexed by module.
    has_wrapper_chunk: Vec<bool>,
    has_entry_chunk: Vec<bool>,
    has_runtime_exports: Vec<bool>,
    /// Empty for ES module output.
    components: Vec<Option<LinkModuleId>>,
}

impl<'a> ModulePlan<'a> {
    pub fn new(
        graph: &'a LinkGraph<'a>,
        wraps: &'a WrapKinds,
        bindings: &'a Bindings<'a>,
        liveness: &'a Liveness<'a>,
    ) -> Self {
        let mut plan = Self {
            graph,
            wraps,
            bindings,
            liveness,
            requests: collect_requests(graph, bindings, liveness),
            has_wrapper_chunk: vec![false; graph.module_count()],
            has_entry_chunk: Vec::new(),
            components: Vec::new(),
            has_runtime_exports: vec![false; graph.module_count()],
        };
        if graph.compile_options.format == Format::Esm {
            plan.has_wrapper_chunk = plan.find_required_modules();
            plan.has_runtime_exports = plan.find_commonjs_exporters();
        } else {
            plan.components = find_components(graph);
        }
        plan.has_entry_chunk = plan.find_evaluated_modules();
        plan
    }

    /// The targets of live `require()` calls, and their static imports.
    fn find_required_modules(&self) -> Vec<bool> {
        let graph = self.graph;
        let mut is_required = vec![false; graph.module_count()];
        for module in self.iter_scripts() {
            for (import, kind, _) in graph.iter_imports(module) {
                if let (ImportKind::Require, ImportPlan::Wrapper(target)) =
                    (kind, self.plan_import(module, import, kind))
                {
                    is_required[target.index()] = true;
                }
            }
        }
        walk::mark_reachable(&mut is_required, |module| {
            graph.iter_imported_modules(module).filter(|&target| self.has_script(target))
        });
        is_required
    }

    /// The CommonJS modules, and the modules that reach one through `export *`.
    fn find_commonjs_exporters(&self) -> Vec<bool> {
        let graph = self.graph;
        let mut is_exporter: Vec<bool> = graph.iter_modules().map(|module| self.wraps.is_commonjs(module)).collect();
        walk::mark_ancestors(&mut is_exporter, |module| {
            let imports = graph.get_object(module).star_exports.iter();
            imports.filter_map(move |&import| graph.get_target(module, import).as_module())
        });
        is_exporter
    }

    /// The modules that need an output which evaluates them when it is loaded.
    fn find_evaluated_modules(&self) -> Vec<bool> {
        let graph = self.graph;
        let mut is_evaluated = vec![false; graph.module_count()];
        for module in self.iter_scripts() {
            is_evaluated[module.index()] |= graph.is_entry(module) || !self.has_wrapper_chunk(module);
            for (import, kind, _) in graph.iter_imports(module) {
                if let ImportPlan::Script(target) = self.plan_import(module, import, kind) {
                    is_evaluated[target.index()] = true;
                }
            }
        }
        is_evaluated
    }

    pub fn is_emitted(&self, module: LinkModuleId) -> bool {
        !self.graph.is_runtime(module)
            && (self.liveness.is_included(module) || self.requests.modules[module.index()].is_imported)
    }

    /// Whether `module` has a JavaScript output. A style sheet that is imported only for its rules has none.
    pub fn has_script(&self, module: LinkModuleId) -> bool {
        let graph = self.graph;
        self.is_emitted(module)
            && (graph.get_module(module).as_stylesheet().is_none()
                || self.requests.modules[module.index()].is_imported
                || self.liveness.is_symbol_live(graph.get_wrapper_ref(module)))
    }

    pub fn iter_scripts(&self) -> impl Iterator<Item = LinkModuleId> {
        self.graph.iter_modules().filter(|&module| self.has_script(module))
    }

    pub fn has_wrapper_chunk(&self, module: LinkModuleId) -> bool {
        self.has_wrapper_chunk[module.index()]
    }

    pub fn has_entry_chunk(&self, module: LinkModuleId) -> bool {
        self.has_entry_chunk[module.index()]
    }

    /// Whether the output of `module` is an ES module that cannot list all of the module's export names.
    pub fn has_runtime_exports(&self, module: LinkModuleId) -> bool {
        self.has_runtime_exports[module.index()]
    }

    /// In CommonJS output, the first import statement of `module` whose target imports `module` in turn.
    pub fn find_cyclic_import(&self, module: LinkModuleId) -> Option<ImportRecordId> {
        let component = self.components.get(module.index())?;
        let is_cyclic = |target: LinkModuleId| self.components[target.index()] == *component && self.has_script(target);
        let mut statements = self.graph.iter_import_statements(module);
        statements.find(|(_, target)| target.as_module().is_some_and(is_cyclic)).map(|(import, _)| import)
    }

    /// `kind` is that of `LinkGraph::iter_imports`, in which `import defer` counts as `require()`.
    pub fn plan_import(&self, module: LinkModuleId, import: ImportRecordId, kind: ImportKind) -> ImportPlan<'a> {
        if kind != ImportKind::Statement && self.liveness.get_use_count(module, SymbolSlot::Import(import)) == 0 {
            return ImportPlan::Removed;
        }
        let is_esm = self.graph.compile_options.format == Format::Esm;
        match (self.graph.get_target(module, import), kind) {
            (ImportTarget::External(external), _) => ImportPlan::External(external),
            (ImportTarget::Module(target), _) if !self.is_emitted(target) => ImportPlan::Removed,
            (ImportTarget::Module(target), _) if !self.has_script(target) => ImportPlan::Stylesheet(target),
            (ImportTarget::Module(target), ImportKind::Require) if is_esm => ImportPlan::Wrapper(target),
            (ImportTarget::Module(target), ImportKind::Statement) if self.has_wrapper_chunk(module) => {
                ImportPlan::Wrapper(target)
            }
            (ImportTarget::Module(target), _) => ImportPlan::Script(target),
        }
    }
}
