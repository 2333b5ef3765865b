//! Creates the second graph, in which each module has only its requested exports, and imports the outputs of others.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;

use super::implicit_imports::STYLESHEET_IMPORT;
use super::names::OutputNames;
use super::plan::{ImportPlan, ModulePlan};
use super::requests::{ExportSource, is_observed};
use super::{OutputLink, PreservedModules, RuntimeExport};
use crate::base::paths::{absolute, is_relative};
use crate::base::pool::par_map_if;
use crate::base::source::TextRange;
use crate::ir::graph::{Content, Entry, Graph, Module, ModuleId, Resolution};
use crate::ir::object::{
    Constant, Export, ImportKind, ImportPhase, ImportRecord, ImportRecordId, ModuleKind, Object, SideEffects, Symbol,
    SymbolFlags, SymbolId, SymbolKind,
};
use crate::link::analyze::bind::Binding;
use crate::link::graph::{ExternalTarget, InteropMode, LinkModuleId};
use crate::link::output::Language;
use crate::link::output::paths::{self, PathTemplate};
use crate::options::Format;

/// The runtime exports for a namespace, and for a default export that `__esModule` selects.
const NAMESPACE_EXPORT: &str = "__namespace";
const NODE_NAMESPACE_EXPORT: &str = "__nodeNamespace";
const MARKED_DEFAULT_EXPORT: &str = "__default";

pub(super) struct IsolatedGraph {
    pub graph: Graph,
    pub modules: PreservedModules,
    /// The style sheets that need a CSS output and are not entry points.
    pub stylesheets: Vec<Entry>,
}

/// One module of the second graph, with its additions to [`PreservedModules`].
struct ModuleIsolator<'a> {
    plan: &'a ModulePlan<'a>,
    names: &'a OutputNames,
    module: LinkModuleId,
    /// The output that contains the code of `module`.
    output_path: PathBuf,
    object: Object,
    resolutions: Vec<Resolution>,
    import_plans: Vec<ImportPlan<'a>>,
    first_cyclic_import: Option<ImportRecordId>,
    links: Vec<(ImportRecordId, OutputLink)>,
    /// The runtime exports that `module` needs from other modules.
    runtime_exports: Vec<(LinkModuleId, Atom, RuntimeExport)>,
    specifier_paths: Vec<(Arc<str>, PathBuf)>,
}

pub(super) fn isolate_modules<'a>(plan: &'a ModulePlan<'a>, names: &'a OutputNames) -> IsolatedGraph {
    let (graph, source_graph) = (plan.graph, plan.graph.module_graph);
    let get_id = |module| graph.get_module_id(module).expect("a runtime module has no output of its own");
    let empty_object = Arc::<Object>::default();
    let create_empty_module = |module: &Module| Module {
        object: empty_object.clone(),
        resolutions: Vec::new(),
        // The CSS of a style sheet is linked from the source graph.
        content: if module.as_stylesheet().is_some() { Content::Script } else { module.content.clone() },
        ..module.clone()
    };
    let mut modules: Vec<Module> = source_graph.modules.iter().map(create_empty_module).collect();
    let mut preserved = PreservedModules::default();
    let isolate_module = |module| ModuleIsolator::isolate_module(plan, names, module);
    for isolated in par_map_if(graph.is_parallel(), plan.iter_scripts().collect(), isolate_module) {
        let id = get_id(isolated.module);
        modules[id.index()].object = Arc::new(isolated.object);
        modules[id.index()].resolutions = isolated.resolutions;
        modules[id.index()].has_side_effects = true;
        preserved.links.extend(isolated.links.into_iter().map(|(import, link)| ((id, import), link)));
        preserved.specifier_paths.extend(isolated.specifier_paths.into_iter().map(|(text, path)| ((id, text), path)));
        for (target, name, export) in isolated.runtime_exports {
            preserved.runtime_exports.entry(get_id(target)).or_default().insert(name, export);
        }
    }
    preserved.wrapper_stems =
        names.wrapper_chunks.iter().map(|(&module, stem)| (get_id(module), stem.clone())).collect();

    let create_entry = |module, stem: Option<&String>| {
        Some(Entry { output_stem: stem?.clone(), module: get_id(module), is_page_resource: false })
    };
    let user_entries = graph.entries.iter().map(|&(module, _)| module);
    let ordered_modules = user_entries.chain(graph.iter_modules().filter(|&module| !graph.is_entry(module)));
    let entries = ordered_modules.filter_map(|module| create_entry(module, names.entry_chunks.get(&module))).collect();
    let is_user_entry = |id: ModuleId| source_graph.entries.iter().any(|entry| entry.module == id);
    let stylesheets = graph.iter_modules().filter_map(|module| create_entry(module, names.stylesheets.get(&module)));
    IsolatedGraph {
        graph: Graph { modules, entries, outbase: source_graph.outbase.clone(), ..Graph::default() },
        modules: preserved,
        stylesheets: stylesheets.filter(|entry| !is_user_entry(entry.module)).collect(),
    }
}

fn get_output_path(plan: &ModulePlan, stem: &str, language: Language) -> PathBuf {
    let options = plan.graph.options;
    PathTemplate::for_entry(stem, language.get_extension(options), options).to_path("", options)
}

impl<'a> ModuleIsolator<'a> {
    fn isolate_module(plan: &'a ModulePlan<'a>, names: &'a OutputNames, module: LinkModuleId) -> Self {
        let graph = plan.graph;
        let stem = names.wrapper_chunks.get(&module).unwrap_or_else(|| &names.entry_chunks[&module]);
        let imports = graph.iter_imports(module);
        let mut isolator = Self {
            plan,
            names,
            module,
            output_path: get_output_path(plan, stem, Language::JavaScript),
            object: graph.get_object(module).clone(),
            resolutions: graph.get_module(module).resolutions.clone(),
            import_plans: imports.map(|(import, kind, _)| plan.plan_import(module, import, kind)).collect(),
            first_cyclic_import: plan.find_cyclic_import(module),
            links: Vec::new(),
            runtime_exports: Vec::new(),
            specifier_paths: Vec::new(),
        };
        if plan.wraps.is_commonjs(module) {
            isolator.object.kind = ModuleKind::CommonJs;
        }
        if graph.get_module(module).as_stylesheet().is_some() {
            isolator.object.mappings.clear();
        }
        isolator.copy_part_liveness();
        isolator.restrict_exports();
        isolator.rewrite_symbols();
        isolator.localize_path_helpers();
        isolator.remove_repeated_imports();
        for (import, ..) in graph.iter_imports(module) {
            isolator.rewrite_import(import);
        }
        isolator
    }

    fn is_esm_output(&self) -> bool {
        self.plan.graph.compile_options.format == Format::Esm
    }

    /// Whether a part is live can depend on other modules, for example on `@__NO_SIDE_EFFECTS__`.
    fn copy_part_liveness(&mut self) {
        let mut live_parts = self.plan.liveness.iter_live_parts(self.module).peekable();
        for (index, part) in self.object.parts.iter_mut().enumerate() {
            if live_parts.next_if_eq(&index).is_none() {
                part.side_effects = SideEffects::None;
            }
        }
    }

    /// A name that comes from `export *` becomes a named re-export, so that Node's lexer detects it in CommonJS.
    fn restrict_exports(&mut self) {
        let (plan, object) = (self.plan, &mut self.object);
        let requests = &plan.requests.modules[self.module.index()];
        object.exports.clear();
        for (name, &source) in &requests.exports {
            let symbol = match source {
                ExportSource::Symbol(symbol) => symbol,
                ExportSource::Star(import) => {
                    object.symbols.push(Symbol {
                        name: name.clone(),
                        kind: SymbolKind::Import { import, export: Some(name.clone()), source: TextRange::default() },
                        flags: SymbolFlags::GENERATED,
                        first_free_name: 0,
                    });
                    SymbolId(object.symbols.len() as u32 - 1)
                }
            };
            object.exports.push(Export { name: name.clone(), symbol });
        }
        object.exports.sort_unstable_by(|first, second| first.name.as_str().cmp(&second.name));
        let has_dynamic_names = |import: &ImportRecordId| match self.import_plans[import.index()] {
            ImportPlan::Script(target) | ImportPlan::Wrapper(target) => {
                plan.wraps.is_commonjs(target) || plan.bindings.exports.has_dynamic_exports(target)
            }
            ImportPlan::External(_) => true,
            ImportPlan::Removed | ImportPlan::Stylesheet(_) => false,
        };
        object.star_exports.retain(|import| requests.needs_dynamic_exports && has_dynamic_names(import));
        object.has_export_keyword &= is_observed(plan.graph, plan.liveness, self.module);
    }

    /// Inlines the imported constants that no output exports, and redirects imports to runtime exports.
    fn rewrite_symbols(&mut self) {
        let (plan, module) = (self.plan, self.module);
        for (id, symbol) in plan.graph.iter_symbols(module) {
            if !matches!(symbol.kind, SymbolKind::Import { .. } | SymbolKind::Member { .. }) {
                continue;
            }
            let binding = plan.bindings.get_binding(module, id);
            if !plan.requests.is_symbol_required[plan.graph.get_symbol_ref(module, id).index()] {
                let constant = match binding {
                    Binding::Undefined | Binding::Missing => Some(Constant { text: "void 0".into() }),
                    _ => plan.bindings.get_constant(binding).cloned(),
                };
                if let Some(constant) = constant {
                    self.object.symbols[id.index()].kind = SymbolKind::Constant(constant);
                }
            } else if let SymbolKind::Import { import, ref export, source } = symbol.kind
                && let ImportPlan::Script(target) = self.import_plans[import.index()]
                && let Some(name) = self.request_runtime_export(target, export.as_ref())
            {
                self.object.symbols[id.index()].kind = SymbolKind::Import { import, export: Some(name), source };
            }
        }
    }

    /// In ES module output, the helpers for `__dirname` and `__filename` would describe the file of the helpers.
    fn localize_path_helpers(&mut self) {
        for &helper in &self.object.helpers {
            let symbol = &mut self.object.symbols[helper.index()];
            let text = match symbol.name.as_str() {
                "__bundleDirname" => "import.meta.dirname",
                "__bundleFilename" => "import.meta.filename",
                _ => continue,
            };
            symbol.kind = SymbolKind::Constant(Constant { text: text.into() });
        }
    }

    /// Removes each statement that binds no required name, if an earlier one has evaluated its target.
    fn remove_repeated_imports(&mut self) {
        let (plan, graph) = (self.plan, self.plan.graph);
        let mut used_imports: FxHashSet<ImportRecordId> = self.object.star_exports.iter().copied().collect();
        let source_symbol_count = graph.get_object(self.module).symbols.len();
        for (symbol, id) in self.object.symbols.iter().zip((0..).map(SymbolId)) {
            if let SymbolKind::Import { import, .. } = symbol.kind
                && (id.index() >= source_symbol_count
                    || plan.requests.is_symbol_required[graph.get_symbol_ref(self.module, id).index()])
            {
                used_imports.insert(import);
            }
        }
        let mut evaluated_modules = FxHashSet::default();
        for (import, _) in graph.iter_import_statements(self.module) {
            if let ImportPlan::Script(target) = self.import_plans[import.index()]
                && !evaluated_modules.insert(target)
                && !used_imports.contains(&import)
            {
                self.import_plans[import.index()] = ImportPlan::Removed;
            }
        }
    }

    /// Returns the export of the output of `target` that provides `name`, or `None` if no runtime export is needed.
    fn request_runtime_export(&mut self, target: LinkModuleId, name: Option<&Atom>) -> Option<Atom> {
        let plan = self.plan;
        let Some(name) = name else { return self.request_namespace_export(target).map(Atom::from) };
        if !plan.has_runtime_exports(target) || plan.bindings.exports.resolve_export(target, name).is_some() {
            return None;
        }
        let (export_name, interop_mode) = match (name.as_str(), self.get_interop_mode(target)) {
            // The default export of the output is `module.exports`.
            ("default", InteropMode::Node) => return None,
            ("default", mode) => (MARKED_DEFAULT_EXPORT.into(), mode),
            _ => (name.clone(), InteropMode::Direct),
        };
        let export = RuntimeExport { interop_mode, property: Some(name.clone()) };
        self.runtime_exports.push((target, export_name.clone(), export));
        Some(export_name)
    }

    /// Returns `None` if the native namespace of the output of `target` has every export that is read.
    fn request_namespace_export(&mut self, target: LinkModuleId) -> Option<&'static str> {
        let plan = self.plan;
        let is_complete = !plan.wraps.is_commonjs(target) && !plan.liveness.is_namespace_live(target);
        if !plan.has_runtime_exports(target) || is_complete {
            return None;
        }
        let interop_mode = self.get_interop_mode(target);
        let name = if interop_mode == InteropMode::Node { NODE_NAMESPACE_EXPORT } else { NAMESPACE_EXPORT };
        self.runtime_exports.push((target, name.into(), RuntimeExport { interop_mode, property: None }));
        Some(name)
    }

    fn get_interop_mode(&self, target: LinkModuleId) -> InteropMode {
        let graph = self.plan.graph;
        match graph.get_object(target).kind {
            ModuleKind::Esm => InteropMode::Direct,
            _ => graph.get_interop_mode(self.module, Some(target)),
        }
    }

    fn rewrite_import(&mut self, import: ImportRecordId) {
        let (plan, names) = (self.plan, self.names);
        let own_stylesheet = names.stylesheets.get(&self.module).filter(|_| import == STYLESHEET_IMPORT);
        let (stem, language) = match (self.import_plans[import.index()], own_stylesheet) {
            (_, Some(stem)) => (stem, Language::Css),
            (ImportPlan::Stylesheet(target), _) => (&names.stylesheets[&target], Language::Css),
            (ImportPlan::Script(target), _) => {
                let link = self.create_link(import, target);
                self.links.push((import, link));
                (&names.entry_chunks[&target], Language::JavaScript)
            }
            (ImportPlan::Removed, _) => {
                self.object.imports[import.index()].phase = None;
                self.resolutions[import.index()] = Resolution::External { path: "".into(), has_side_effects: false };
                return;
            }
            (ImportPlan::External(external @ ExternalTarget::Path { path, .. }), _) => {
                let path = self.rebase_external_path(&self.object.imports[import.index()], path);
                let has_side_effects = plan.liveness.keeps_external(external);
                self.resolutions[import.index()] = Resolution::External { path, has_side_effects };
                return;
            }
            (ImportPlan::External(ExternalTarget::File(_)) | ImportPlan::Wrapper(_), _) => return,
        };
        let path = get_output_path(plan, stem, language);
        let specifier: Arc<str> = paths::get_relative_specifier(&self.output_path, &path, plan.graph.options).into();
        self.specifier_paths.push((specifier.clone(), path));
        self.resolutions[import.index()] = Resolution::External { path: specifier, has_side_effects: true };
        // The attributes and the phase describe the source of the target. Only CommonJS output can defer a statement.
        let is_deferred = plan.graph.is_deferred(self.module, import);
        let record = &mut self.object.imports[import.index()];
        record.attributes = None;
        record.phase.take_if(|_| !is_deferred || record.kind != ImportKind::Statement);
    }

    fn create_link(&mut self, import: ImportRecordId, target: LinkModuleId) -> OutputLink {
        let plan = self.plan;
        let record = &plan.graph.get_object(self.module).imports[import.index()];
        let is_star = self.object.star_exports.binary_search(&import).is_ok();
        let member = match record.kind {
            // The module source is the default export of the module that the loader generates.
            ImportKind::Dynamic if record.phase == Some(ImportPhase::Source) => Some("default"),
            ImportKind::Dynamic => self.request_namespace_export(target),
            ImportKind::Require => {
                plan.bindings.exports.resolve_export(target, &"module.exports".into()).map(|_| "module.exports")
            }
            _ if is_star && self.is_esm_output() && plan.wraps.is_commonjs(target) => Some("default"),
            _ if is_star => self.request_namespace_export(target),
            _ => None,
        };
        let is_deferred = plan.graph.is_deferred(self.module, import);
        let may_be_read_early = self.first_cyclic_import.is_some_and(|first| first <= import);
        OutputLink { interop_mode: self.get_interop_mode(target), member, is_deferred, may_be_read_early }
    }

    /// The resolver makes the path of an external file relative to the output directory, but the output of this module
    /// may be in a subdirectory. A path that matched a pattern is unchanged, and stays relative to the module.
    fn rebase_external_path(&self, record: &ImportRecord, path: &str) -> Arc<str> {
        let graph = self.plan.graph;
        if is_relative(path) && *record.specifier != *path {
            let file = absolute(&graph.options.outdir, path);
            let source_directory = Path::new(&graph.get_module(self.module).source.path).parent().unwrap_or(&file);
            let requested_path = absolute(source_directory, &*record.specifier);
            let is_requested_file = file.to_string_lossy().starts_with(&*requested_path.to_string_lossy());
            if is_requested_file || !is_relative(&record.specifier) {
                return paths::get_relative_url(&self.output_path, &file).into();
            }
        }
        path.into()
    }
}
