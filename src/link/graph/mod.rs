//! The link graph: the modules that are linked together, runtime included, and the import edges between them.

mod runtime_modules;
mod symbol_refs;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::runtime_modules::RuntimeModules;
pub(crate) use self::symbol_refs::{InteropMode, SymbolRef, SymbolSlot};
use super::output::urls::UrlOutputs;
use super::preserve_modules::PreservedModules;
use crate::base::diagnostics::Diagnostic;
use crate::base::prefetch::prefetch;
use crate::base::source::TextRange;
use crate::ir::graph::{Entry, Graph, Module, ModuleId, Resolution};
use crate::ir::object::{ImportKind, ImportPhase, ImportRecordId, ModuleKind, Object, SymbolKind};
use crate::options::{CompileOptions, Format, LinkOptions};

/// With fewer modules than this, a pass finishes before a worker thread wakes up.
pub(crate) const MIN_PARALLEL_MODULES: usize = 64;

/// The index of a module in one `LinkGraph`. Meaningless in any other graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LinkModuleId(pub u32);

impl LinkModuleId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an import record resolves to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportTarget<'a> {
    Module(LinkModuleId),
    External(ExternalTarget<'a>),
}

impl<'a> ImportTarget<'a> {
    pub fn as_module(self) -> Option<LinkModuleId> {
        match self {
            Self::Module(module) => Some(module),
            Self::External(_) => None,
        }
    }

    pub fn as_external(self) -> Option<ExternalTarget<'a>> {
        match self {
            Self::Module(_) => None,
            Self::External(external) => Some(external),
        }
    }
}

/// An import target that is not linked into the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ExternalTarget<'a> {
    Path {
        path: &'a str,
        has_side_effects: bool,
    },
    /// A separate output file: a module with the `copy` loader, or the target of `new URL`.
    File(ModuleId),
}

impl ExternalTarget<'_> {
    pub fn has_side_effects(self) -> bool {
        !matches!(self, Self::Path { has_side_effects: false, .. })
    }
}

/// With code splitting, all script entry points share one graph. Otherwise each has its own.
pub(crate) struct LinkGraph<'a> {
    pub module_graph: &'a Graph,
    pub options: &'a LinkOptions,
    pub compile_options: &'a CompileOptions,
    pub urls: &'a UrlOutputs<'a>,
    pub entries: Vec<(LinkModuleId, &'a Entry)>,
    /// Set only in the graph that `preserveModules` derives, in which every module is an entry point.
    pub preserved_modules: Option<&'a PreservedModules>,
    /// The first index in `entries` of each entry module.
    entry_indices: FxHashMap<LinkModuleId, usize>,
    /// The modules of `module_graph`, followed by those of `runtime`.
    modules: Vec<&'a Module>,
    /// The id of each module in `modules` that comes from `module_graph`.
    module_ids: Vec<ModuleId>,
    /// The inverse of `module_ids`, or `None` if that is the identity.
    link_ids: Option<FxHashMap<ModuleId, LinkModuleId>>,
    runtime: &'a RuntimeModules,
    summaries: Vec<ModuleSummary<'a>>,
    edges: Vec<ImportEdge>,
    /// The module that owns each `SymbolRef`.
    symbol_owners: Vec<LinkModuleId>,
}

/// The most frequently read facts of a module, stored contiguously because reading its object would miss the cache.
#[derive(Clone, Copy)]
struct ModuleSummary<'a> {
    object: &'a Object,
    first_symbol_ref: u32,
    symbol_count: u32,
    first_edge: u32,
    import_count: u32,
}

#[derive(Clone, Copy)]
struct ImportEdge {
    /// `None` for an external target.
    target: Option<LinkModuleId>,
    /// `Require` if `is_deferred`, because the target is then evaluated in the same way.
    kind: ImportKind,
    is_printed: bool,
    has_phase: bool,
    /// An `import defer` of a bundled module. A target with a top-level `await` is evaluated eagerly instead.
    is_deferred: bool,
}

impl<'a> LinkGraph<'a> {
    pub fn new(
        module_graph: &'a Graph,
        entries: &[&'a Entry],
        runtime: &'a RuntimeModules,
        urls: &'a UrlOutputs,
        options: &'a LinkOptions,
    ) -> Self {
        let (module_ids, link_ids) = if entries.len() == module_graph.entries.len() && !urls.has_workers() {
            ((0..module_graph.modules.len() as u32).map(ModuleId).collect(), None)
        } else {
            let module_ids = find_reachable_modules(module_graph, entries);
            let link_ids = module_ids.iter().copied().zip((0..).map(LinkModuleId)).collect();
            (module_ids, Some(link_ids))
        };
        let modules: Vec<&Module> =
            module_ids.iter().map(|&id| &module_graph[id]).chain(runtime.iter_modules()).collect();
        let mut graph = Self {
            module_graph,
            options,
            compile_options: &options.compile,
            urls,
            entries: Vec::new(),
            preserved_modules: None,
            entry_indices: FxHashMap::default(),
            summaries: Vec::with_capacity(modules.len()),
            modules,
            module_ids,
            link_ids,
            runtime,
            edges: Vec::new(),
            symbol_owners: Vec::new(),
        };
        for module in graph.iter_modules() {
            graph.index_module(module);
        }
        graph.entries = entries.iter().map(|&entry| (graph.get_link_id(entry.module), entry)).collect();
        graph.entry_indices = graph.entries.iter().enumerate().rev().map(|(index, entry)| (entry.0, index)).collect();
        graph
    }

    /// Appends the summary, symbol references and edges of `module`.
    fn index_module(&mut self, module: LinkModuleId) {
        let Module { object, resolutions, .. } = self.get_module(module);
        self.summaries.push(ModuleSummary {
            object,
            first_symbol_ref: self.symbol_owners.len() as u32,
            symbol_count: object.symbols.len() as u32,
            first_edge: self.edges.len() as u32,
            import_count: object.imports.len() as u32,
        });
        self.symbol_owners.resize(self.get_symbol_ref_range(module).end, module);
        for (record, resolution) in object.imports.iter().zip(resolutions) {
            let target = self.resolve_target(resolution, record.kind).as_module();
            let is_deferred = record.phase == Some(ImportPhase::Defer)
                && target.is_some_and(|target| self.get_module(target).object.top_level_await.is_none());
            self.edges.push(ImportEdge {
                target,
                kind: if is_deferred { ImportKind::Require } else { record.kind },
                is_printed: record.is_printed,
                has_phase: record.phase.is_some(),
                is_deferred,
            });
        }
    }

    fn get_link_id(&self, id: ModuleId) -> LinkModuleId {
        self.link_ids.as_ref().map_or(LinkModuleId(id.0), |link_ids| link_ids[&id])
    }

    /// Returns `None` for a runtime module.
    pub fn get_module_id(&self, module: LinkModuleId) -> Option<ModuleId> {
        self.module_ids.get(module.index()).copied()
    }

    pub fn module_count(&self) -> usize {
        self.modules.len()
    }

    /// Whether the graph is large enough for its passes to use several threads.
    pub fn is_parallel(&self) -> bool {
        self.module_count() >= MIN_PARALLEL_MODULES
    }

    pub fn iter_modules(&self) -> impl DoubleEndedIterator<Item = LinkModuleId> + use<> {
        (0..self.modules.len() as u32).map(LinkModuleId)
    }

    pub fn iter_runtime_modules(&self) -> impl Iterator<Item = LinkModuleId> + use<> {
        (self.module_ids.len() as u32..self.modules.len() as u32).map(LinkModuleId)
    }

    pub fn is_runtime(&self, module: LinkModuleId) -> bool {
        module.index() >= self.module_ids.len()
    }

    #[inline]
    pub fn get_module(&self, module: LinkModuleId) -> &'a Module {
        self.modules[module.index()]
    }

    #[inline]
    pub fn get_object(&self, module: LinkModuleId) -> &'a Object {
        self.summaries[module.index()].object
    }

    /// Prefetches the symbols and exports of the modules after `module`, for a pass that visits modules in order.
    #[inline]
    pub fn prefetch_after(&self, module: LinkModuleId) {
        const DISTANCE: usize = 4;
        if let Some([near, .., far]) = self.summaries.get(module.index() + DISTANCE..=module.index() + 2 * DISTANCE) {
            prefetch(&far.object.symbols);
            prefetch(&far.object.exports);
            for symbol in near.object.symbols.iter().take(8) {
                prefetch(symbol);
            }
            prefetch(near.object.exports.as_slice());
        }
    }

    fn resolve_target(&self, resolution: &'a Resolution, kind: ImportKind) -> ImportTarget<'a> {
        match resolution {
            Resolution::Module(id) => {
                let is_separate_file = matches!(kind, ImportKind::Url(_))
                    || self.module_graph[*id].as_asset().is_some_and(|asset| asset.is_copy);
                if is_separate_file {
                    ImportTarget::External(ExternalTarget::File(*id))
                } else {
                    ImportTarget::Module(self.get_link_id(*id))
                }
            }
            Resolution::External { path, has_side_effects } => {
                ImportTarget::External(ExternalTarget::Path { path, has_side_effects: *has_side_effects })
            }
        }
    }

    #[inline]
    fn get_edge(&self, module: LinkModuleId, import: ImportRecordId) -> ImportEdge {
        self.edges[self.summaries[module.index()].first_edge as usize + import.index()]
    }

    #[inline]
    fn iter_edges(&self, module: LinkModuleId) -> impl Iterator<Item = (ImportRecordId, ImportEdge)> {
        let ModuleSummary { first_edge, import_count, .. } = self.summaries[module.index()];
        (0..).map(ImportRecordId).zip(self.edges[first_edge as usize..][..import_count as usize].iter().copied())
    }

    #[inline]
    pub fn get_target(&self, module: LinkModuleId, import: ImportRecordId) -> ImportTarget<'a> {
        let edge = self.get_edge(module, import);
        match edge.target {
            Some(target) => ImportTarget::Module(target),
            None => self.resolve_target(&self.get_module(module).resolutions[import.index()], edge.kind),
        }
    }

    #[inline]
    pub fn is_deferred(&self, module: LinkModuleId, import: ImportRecordId) -> bool {
        self.get_edge(module, import).is_deferred
    }

    pub fn get_import_phase(&self, module: LinkModuleId, import: ImportRecordId) -> Option<ImportPhase> {
        self.get_object(module).imports[import.index()].phase
    }

    pub fn iter_imports(
        &self,
        module: LinkModuleId,
    ) -> impl Iterator<Item = (ImportRecordId, ImportKind, ImportTarget<'a>)> {
        self.iter_edges(module).map(move |(import, edge)| (import, edge.kind, self.get_target(module, import)))
    }

    /// The import statements of `module` that the linker has to generate code for, in evaluation order.
    pub fn iter_import_statements(
        &self,
        module: LinkModuleId,
    ) -> impl Iterator<Item = (ImportRecordId, ImportTarget<'a>)> {
        self.iter_edges(module)
            .take_while(|(_, edge)| edge.kind == ImportKind::Statement && !edge.is_printed || edge.is_deferred)
            .filter(|(_, edge)| !edge.is_deferred)
            .map(move |(import, _)| (import, self.get_target(module, import)))
    }

    /// The bundled targets of `iter_import_statements`.
    pub fn iter_imported_modules(&self, module: LinkModuleId) -> impl Iterator<Item = LinkModuleId> {
        self.iter_import_statements(module).filter_map(|(_, target)| target.as_module())
    }

    /// The external targets of `iter_import_statements`.
    pub fn iter_imported_externals(&self, module: LinkModuleId) -> impl Iterator<Item = ExternalTarget<'a>> {
        self.iter_import_statements(module).filter_map(|(_, target)| target.as_external())
    }

    /// The `import defer` and `import source` records that the linker has to generate code for.
    pub fn iter_phase_imports(&self) -> impl Iterator<Item = (LinkModuleId, ImportRecordId)> {
        self.iter_modules().flat_map(|module| {
            let edges = self.iter_edges(module).filter(|(_, edge)| edge.has_phase && !edge.is_printed);
            edges.map(move |(import, _)| (module, import))
        })
    }

    /// Whether the output imports the externals of `module` with `import` statements.
    pub fn keeps_imports(&self, module: LinkModuleId) -> bool {
        match self.compile_options.format {
            Format::Preserve => {
                let object = self.get_object(module);
                object.kind == ModuleKind::Esm
                    || object.symbols.iter().any(|symbol| matches!(symbol.kind, SymbolKind::Injected { .. }))
            }
            format => format == Format::Esm,
        }
    }

    /// The mode in which `importer` sees the namespace of a CommonJS `target`. `None` stands for an external target.
    pub fn get_interop_mode(&self, importer: LinkModuleId, target: Option<LinkModuleId>) -> InteropMode {
        // In JSON, `__esModule` is an ordinary key.
        let is_data = target.is_some_and(|target| self.get_object(target).is_data);
        if is_data || self.get_object(importer).is_node_esm { InteropMode::Node } else { InteropMode::EsModuleMarker }
    }

    pub fn find_entry_index(&self, module: LinkModuleId) -> Option<usize> {
        self.entry_indices.get(&module).copied()
    }

    pub fn is_entry(&self, module: LinkModuleId) -> bool {
        self.find_entry_index(module).is_some()
    }

    /// The targets of the `inject` option.
    pub fn iter_injected(&self) -> impl Iterator<Item = ImportTarget<'a>> {
        self.module_graph.injected.iter().map(|resolution| self.resolve_target(resolution, ImportKind::Statement))
    }

    /// The modules from which evaluation starts: the injected modules, followed by `entry`.
    pub fn get_roots(&self, entry: LinkModuleId) -> Vec<LinkModuleId> {
        self.iter_injected().filter_map(ImportTarget::as_module).chain([entry]).collect()
    }

    /// Returns `None` if the helper `name` is imported from `rbundle/helpers`.
    pub fn find_helper(&self, name: &str) -> Option<SymbolRef> {
        let (index, export_name) = self.runtime.find_export(name, self.compile_options)?;
        let module = LinkModuleId((self.module_ids.len() + index) as u32);
        Some(self.get_symbol_ref(module, self.get_object(module).find_export(export_name)?))
    }

    pub fn get_inline_function(&self, file: crate::runtime::File) -> &'a str {
        self.runtime.get_inline_function(file)
    }

    pub fn create_error(&self, module: LinkModuleId, range: TextRange, text: String) -> Diagnostic {
        Diagnostic::error(text).with_location(self.get_module(module).source.get_location(range))
    }
}

/// The modules that `entries` link with, sorted. The target of `new URL` is linked separately.
fn find_reachable_modules(graph: &Graph, entries: &[&Entry]) -> Vec<ModuleId> {
    let get_module_id = |resolution: &Resolution| match resolution {
        Resolution::Module(id) => Some(*id),
        Resolution::External { .. } => None,
    };
    let mut worklist: Vec<ModuleId> =
        entries.iter().map(|entry| entry.module).chain(graph.injected.iter().filter_map(get_module_id)).collect();
    let mut visited = FxHashSet::default();
    while let Some(id) = worklist.pop() {
        if !visited.insert(id) {
            continue;
        }
        for (record, resolution) in graph[id].object.imports.iter().zip(&graph[id].resolutions) {
            if !matches!(record.kind, ImportKind::Url(_)) {
                worklist.extend(get_module_id(resolution));
            }
        }
    }
    let mut module_ids: Vec<_> = visited.into_iter().collect();
    module_ids.sort_unstable();
    module_ids
}
