//! The modules of a hot build, with what the registry format adds to each: a name, an import list and a fingerprint.
//!
//! Invariant: a name and a fingerprint never depend on a `ModuleId`, so they can be compared between two scans.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Content, Entry, Graph, Module, ModuleId, Resolution};
use crate::ir::object::{ImportKind, ImportPhase, ImportRecord, SymbolKind, UrlUsage};
use crate::link::bundle::has_script_output;
use crate::link::output::paths::{self, format_hash};
use crate::link::output::urls::UrlOutputs;
use crate::link::walk;
use crate::options::LinkOptions;
use crate::runtime;

/// The directory of the outputs that have no name of the user's choice, relative to `outdir`.
const GENERATED_DIRECTORY: &str = "assets";

pub(super) struct Registry {
    /// The scanned modules, and the runtime files whose helpers they call.
    pub graph: Graph,
    pub options: Arc<LinkOptions>,
    /// Indexed by `ModuleId`, as is `fingerprints`.
    names: Vec<Arc<str>>,
    used_names: FxHashSet<Arc<str>>,
    fingerprints: Vec<u64>,
    /// The module and the export that provide each helper.
    helpers: FxHashMap<Atom, (ModuleId, Atom)>,
    runtime_files: FxHashMap<runtime::File, ModuleId>,
    /// The inverse of `list_embedded_modules`. It keeps the edges that an edit has removed.
    embedders: FxHashMap<ModuleId, FxHashSet<ModuleId>>,
}

/// How the runtime treats an import. The discriminant is its character in the `kinds` of a definition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum LoadKind {
    Static = b's',
    StaticDeferred = b'S',
    Require = b'r',
    Dynamic = b'd',
    DynamicDeferred = b'D',
}

impl LoadKind {
    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::StaticDeferred)
    }

    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Dynamic | Self::DynamicDeferred)
    }
}

pub(super) struct RegistryImport<'a> {
    /// `None` for an external module, which the browser loads.
    pub module: Option<ModuleId>,
    pub name: Arc<str>,
    pub kind: LoadKind,
    /// The index and the import record. `None` for the module of a helper or of an injected name.
    pub record: Option<(usize, &'a ImportRecord)>,
}

impl Registry {
    pub fn new(graph: Graph, options: Arc<LinkOptions>) -> Self {
        Self {
            graph,
            options,
            names: Vec::new(),
            used_names: FxHashSet::default(),
            fingerprints: Vec::new(),
            helpers: FxHashMap::default(),
            runtime_files: FxHashMap::default(),
            embedders: FxHashMap::default(),
        }
    }

    /// Processes the `replaced` modules and those that were appended to `graph`. Returns every module whose fingerprint
    /// may have changed.
    pub fn refresh_modules(&mut self, replaced: Vec<ModuleId>) -> Result<Vec<ModuleId>, Vec<Diagnostic>> {
        let mut ids = replaced;
        for &id in &ids {
            self.add_dependencies(id)?;
        }
        // `add_dependencies` appends runtime files.
        while self.names.len() < self.graph.modules.len() {
            let id = ModuleId(self.names.len() as u32);
            self.assign_name(id);
            self.add_dependencies(id)?;
            ids.push(id);
        }
        let iter_embedders = |id| self.embedders.get(&id).into_iter().flatten().copied();
        let ids = walk::collect_post_order(ids, iter_embedders);
        self.fingerprints.resize(self.names.len(), 0);
        for &id in &ids {
            self.fingerprints[id.index()] = self.compute_fingerprint(id);
        }
        Ok(ids)
    }

    fn assign_name(&mut self, id: ModuleId) {
        let path = &self.graph[id].source.display_path;
        // A file can be both imported and copied. The runtime reserves the prefix `:` for external modules.
        let prefix = if self.is_defined(id) && !path.starts_with(':') { "" } else { "./" };
        let mut name = Arc::<str>::from(format!("{prefix}{path}"));
        while !self.used_names.insert(name.clone()) {
            name = format!("{name}'").into();
        }
        self.names.push(name);
    }

    fn add_dependencies(&mut self, id: ModuleId) -> Result<(), Vec<Diagnostic>> {
        for target in self.list_embedded_modules(id) {
            self.embedders.entry(target).or_default().insert(id);
        }
        let object = self.graph[id].object.clone();
        for &symbol in &object.helpers {
            let name = &object.get_symbol(symbol).name;
            if !self.helpers.contains_key(name) {
                self.add_helper(name)?;
            }
        }
        Ok(())
    }

    fn add_helper(&mut self, name: &Atom) -> Result<(), Vec<Diagnostic>> {
        let options = &self.options.compile;
        let next_id = ModuleId(self.graph.modules.len() as u32);
        if let Some(value) = options.defines.shared_values.iter().find(|value| *name == value.export) {
            let module = runtime::compile_shared_define(&value.key, &value.json, options)?;
            self.graph.modules.push(Module::clone(&module));
            self.helpers.insert(name.clone(), (next_id, "default".into()));
        } else if let Some(file) = runtime::find_helper_file(name, options) {
            let id = *self.runtime_files.entry(file).or_insert(next_id);
            if id == next_id {
                self.graph.modules.push(Module::clone(&*file.compile(options)?));
            }
            self.helpers.insert(name.clone(), (id, name.clone()));
        }
        Ok(())
    }

    pub fn get_name(&self, id: ModuleId) -> &Arc<str> {
        &self.names[id.index()]
    }

    /// Covers everything that the definition of the module `id` is rendered from.
    pub fn get_fingerprint(&self, id: ModuleId) -> u64 {
        self.fingerprints[id.index()]
    }

    pub fn combine_fingerprints(&self, ids: &[ModuleId]) -> u64 {
        let mut hasher = Xxh3::new();
        for &id in ids {
            (self.get_name(id), self.get_fingerprint(id)).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether the module `id` has a definition. Any other module is only an output.
    pub fn is_defined(&self, id: ModuleId) -> bool {
        match &self.graph[id].content {
            Content::Script | Content::Stylesheet(_) => true,
            Content::Asset(asset) => !asset.is_copy,
            Content::ClassicScript | Content::Page(_) => false,
        }
    }

    /// Returns the module and the export for a symbol of kind `Helper` or `Injected`.
    pub fn find_implicit_import<'a>(&'a self, name: &Atom, kind: &'a SymbolKind) -> Option<(Resolution, &'a Atom)> {
        match kind {
            SymbolKind::Helper => self.helpers.get(name).map(|(id, export)| (Resolution::Module(*id), export)),
            SymbolKind::Injected { file, export } => Some((self.graph.injected[*file as usize].clone(), export)),
            _ => None,
        }
    }

    /// Lists the imports that the runtime loads, the static ones first. It omits URLs and calls of external modules.
    pub fn list_imports(&self, id: ModuleId) -> Vec<RegistryImport<'_>> {
        let Module { object, resolutions, .. } = &self.graph[id];
        let mut imports: Vec<RegistryImport> = Vec::with_capacity(resolutions.len());
        for symbol in &object.symbols {
            if let Some((resolution, _)) = self.find_implicit_import(&symbol.name, &symbol.kind) {
                let import = self.create_import(&resolution, LoadKind::Static, None);
                if !imports.iter().any(|other| other.name == import.name) {
                    imports.push(import);
                }
            }
        }
        for (index, (record, resolution)) in object.imports.iter().zip(resolutions).enumerate() {
            let kind = match (record.kind, record.phase == Some(ImportPhase::Defer)) {
                (ImportKind::Statement, false) => LoadKind::Static,
                (ImportKind::Statement, true) => LoadKind::StaticDeferred,
                (ImportKind::Require, _) => LoadKind::Require,
                (ImportKind::Dynamic, false) => LoadKind::Dynamic,
                (ImportKind::Dynamic, true) => LoadKind::DynamicDeferred,
                (ImportKind::RequireResolve | ImportKind::Url(_), _) => continue,
            };
            let import = self.create_import(resolution, kind, Some((index, record)));
            if import.module.is_some() || kind.is_static() {
                imports.push(import);
            }
        }
        imports.sort_by_key(|import| !import.kind.is_static());
        imports
    }

    /// The name of an external module is `:` and the JSON array of the arguments for `import()`.
    pub fn create_import<'a>(
        &self,
        resolution: &Resolution,
        kind: LoadKind,
        record: Option<(usize, &'a ImportRecord)>,
    ) -> RegistryImport<'a> {
        if let &Resolution::Module(id) = resolution
            && self.is_defined(id)
        {
            return RegistryImport { module: Some(id), name: self.get_name(id).clone(), kind, record };
        }
        let mut arguments = vec![serde_json::Value::from(self.get_external_specifier(resolution))];
        if let Some(attributes) = record.and_then(|(_, record)| record.attributes.as_ref()) {
            let entries: serde_json::Value = attributes.entries.iter().cloned().collect();
            arguments.push(serde_json::json!({ "with": entries }));
        }
        RegistryImport { module: None, name: format!(":{}", serde_json::Value::from(arguments)).into(), kind, record }
    }

    pub fn get_external_specifier(&self, resolution: &Resolution) -> String {
        match resolution {
            Resolution::External { path, .. } => path.to_string(),
            &Resolution::Module(id) => self.get_asset_url(id),
        }
    }

    pub fn create_url_outputs(&self) -> UrlOutputs<'_> {
        UrlOutputs::for_assets(&self.graph, &self.options)
    }

    pub fn get_asset_url(&self, id: ModuleId) -> String {
        let urls = self.create_url_outputs();
        self.get_url(&urls.get_asset_path(id)) + urls.get_asset_suffix(id)
    }

    /// The result does not depend on the file that contains it, because `publicPath` is absolute.
    pub fn get_url(&self, path: &std::path::Path) -> String {
        paths::get_escaped_url(path, path, &self.options)
    }

    pub fn get_generated_path(&self, file_name: &str) -> PathBuf {
        self.options.outdir.join(GENERATED_DIRECTORY).join(file_name)
    }

    /// Returns a path that is named after the module `id`, and does not change with its contents.
    pub fn get_stable_path(&self, id: ModuleId, suffix: &str) -> PathBuf {
        let stem = paths::get_chunk_name(&self.graph[id].source);
        self.get_generated_path(&format!("{stem}-{}{suffix}", format_hash(xxh3_64(self.get_name(id).as_bytes()))))
    }

    pub fn get_entry_path(&self, entry: &Entry) -> PathBuf {
        let extension = match self.graph[entry.module].content {
            Content::Stylesheet(_) => ".css",
            Content::Page(_) => ".html",
            Content::Script | Content::ClassicScript | Content::Asset(_) => ".js",
        };
        if entry.is_page_resource {
            return self.get_stable_path(entry.module, &format!(".entry{extension}"));
        }
        self.options.outdir.join(format!("{}{extension}", entry.output_stem))
    }

    pub fn get_worker_path(&self, id: ModuleId, usage: UrlUsage) -> PathBuf {
        match usage {
            // The directory of a service worker limits its scope.
            UrlUsage::ServiceWorker { .. } => {
                self.options.outdir.join(format!("{}.js", paths::get_chunk_name(&self.graph[id].source)))
            }
            UrlUsage::Worker { is_classic: true } => self.get_stable_path(id, ".classic-worker.js"),
            _ => self.get_stable_path(id, ".worker.js"),
        }
    }

    /// Yields the targets of `new URL`, `?url` and `?inline` in the module `id`.
    pub fn iter_url_targets(&self, id: ModuleId) -> impl Iterator<Item = (ModuleId, UrlUsage)> {
        let module = &self.graph[id];
        module.object.imports.iter().zip(&module.resolutions).filter_map(|pair| match pair {
            (&ImportRecord { kind: ImportKind::Url(usage), .. }, &Resolution::Module(target)) => Some((target, usage)),
            _ => None,
        })
    }

    pub fn iter_workers(&self, id: ModuleId) -> impl Iterator<Item = (ModuleId, UrlUsage)> {
        self.iter_url_targets(id).filter(|&(target, _)| has_script_output(&self.graph[target]))
    }

    /// Lists the modules whose contents are part of the definition of `id`, without those that they embed in turn.
    fn list_embedded_modules(&self, id: ModuleId) -> Vec<ModuleId> {
        if self.graph[id].as_stylesheet().is_some() {
            return iter_targets(&self.graph[id]).collect();
        }
        let targets = self.iter_url_targets(id).map(|(target, _)| target);
        targets.filter(|&target| self.graph[target].as_stylesheet().is_some()).collect()
    }

    /// Lists `roots` and every module that they refer to in any way, transitively.
    pub fn collect_closure(&self, roots: impl IntoIterator<Item = ModuleId>) -> Vec<ModuleId> {
        walk::collect_post_order(roots, |id| iter_targets(&self.graph[id]))
    }

    fn compute_fingerprint(&self, id: ModuleId) -> u64 {
        let mut hasher = Xxh3::new();
        let module = &self.graph[id];
        (&module.object.text, module.object.kind as u8, module.object.is_node_esm).hash(&mut hasher);
        for import in self.list_imports(id) {
            (import.name, import.kind).hash(&mut hasher);
        }
        self.hash_contents(id, &mut hasher);
        for member in self.collect_closure(self.list_embedded_modules(id)) {
            self.hash_contents(member, &mut hasher);
        }
        for resolution in module.as_page().map_or(&module.resolutions, |page| &page.resolutions) {
            if let &Resolution::Module(target) = resolution {
                self.get_name(target).hash(&mut hasher);
            }
            if !matches!(resolution, &Resolution::Module(target) if self.is_defined(target)) {
                self.get_external_specifier(resolution).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn hash_contents(&self, id: ModuleId, hasher: &mut Xxh3) {
        let module = &self.graph[id];
        (self.get_name(id), &module.source.text).hash(hasher);
        module.input_map.as_ref().map(|map| &map.sources_content).hash(hasher);
        module.as_asset().map(|asset| &asset.contents).hash(hasher);
    }
}

/// Yields the modules that `module` imports as a script or as a style sheet.
pub(super) fn iter_targets(module: &Module) -> impl Iterator<Item = ModuleId> {
    let style_imports = module.as_stylesheet().into_iter().flat_map(|style| &style.resolved_imports);
    let resolutions = module.resolutions.iter().chain(style_imports.map(|import| &import.resolution));
    resolutions.filter_map(|resolution| if let Resolution::Module(id) = resolution { Some(*id) } else { None })
}
