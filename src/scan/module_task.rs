//! The work for one module: load it, compile it unless an earlier build did, and resolve its imports.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::compiled::{CompileCacheKey, CompileEnvironment, CompiledModule, ModuleUsage, SourceName};
use super::imports::{self, ImportRequest, Importer};
use super::input_map::{FileAccess, load_input_map};
use super::key::{Edge, ImportMetadata, ModuleKey, Origin};
use super::load::LoadedModule;
use super::session::ScanSession;
use super::table::SlotIndex;
use super::task_output::{Dependencies, TaskOutput};
use super::{Scanner, barrels};
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::InputSourceMap;
use crate::js::DeclaredModuleKind;
use crate::options::{FileOptions, Loader, SourceMapMode};
use crate::resolve::fs::may_be_virtual_path;

/// Created by the first import that reaches a module in a scan.
pub(super) struct ModuleTask {
    pub slot: SlotIndex,
    pub key: ModuleKey,
    /// From that first import.
    pub metadata: ImportMetadata,
    /// The result from an earlier scan.
    pub previous: Option<Arc<ScannedModule>>,
    /// See [`crate::ir::graph::Module::is_unused`].
    pub is_unused: bool,
}

#[derive(Clone, Default)]
pub(super) struct ScannedModule {
    /// `None` if loading failed.
    pub compiled: Option<Arc<CompiledModule>>,
    /// One for each import request of `compiled`.
    pub edges: Vec<Edge>,
    /// From loading and resolving. One without a location is reported at the first import of this module.
    pub diagnostics: Vec<Diagnostic>,
    pub input_map: Option<Arc<InputSourceMap>>,
    /// The `sideEffects` field of package.json excludes this module.
    pub is_pure_in_package: bool,
    /// The modules that this one re-exports are scanned on demand.
    pub is_barrel: bool,
    /// See [`crate::ir::graph::Module::is_unused`].
    pub is_unused: bool,
    pub dependencies: Dependencies,
    /// `None` if the next scan must run the task again.
    pub reuse_key: Option<ReuseKey>,
}

/// A scan with an equal key can reuse a [`ScannedModule`] whose `dependencies` are unchanged.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ReuseKey {
    resolver_generation: u32,
    injections_hash: u64,
}

impl ScanSession {
    fn get_reuse_key(&self) -> Option<ReuseKey> {
        Some(ReuseKey { resolver_generation: self.resolver_generation, injections_hash: self.injections.get()?.hash })
    }

    /// Does not check `previous.dependencies`.
    pub fn may_reuse_module(&self, previous: &ScannedModule) -> bool {
        previous.reuse_key.is_some() && previous.reuse_key == self.get_reuse_key()
    }

    pub fn get_compile_environment(&self, file_options: &FileOptions) -> CompileEnvironment<'_> {
        let Scanner { options, classic_script_options, .. } = &*self.scanner;
        let injections = match self.injections.get() {
            Some(injections) if !file_options.is_injected && !file_options.is_classic_script => {
                injections.exports.as_slice()
            }
            _ => &[],
        };
        let compile_options = if file_options.is_classic_script {
            classic_script_options.get_or_init(|| options.compile.to_classic_script_options())
        } else {
            &options.compile
        };
        CompileEnvironment { options: compile_options, injections, page_variables: &options.app.variables }
    }

    pub async fn scan_module(&self, task: &ModuleTask) -> Arc<ScannedModule> {
        let reuse_key = self.get_reuse_key();
        let mut output = TaskOutput::default();
        let mut module = match self.load_module(task, &mut output).await {
            Some(loaded) => self.compile_and_resolve(task, loaded, &mut output).await,
            None => ScannedModule::default(),
        };
        if self.scanner.options.incremental && !output.has_called_plugin && module.compiled.is_some() {
            module.reuse_key = reuse_key;
        }
        if !task.is_unused {
            module.diagnostics = output.diagnostics;
        }
        module.is_unused = task.is_unused;
        module.dependencies = output.dependencies;
        Arc::new(module)
    }

    async fn compile_and_resolve(
        &self,
        task: &ModuleTask,
        loaded: LoadedModule,
        output: &mut TaskOutput,
    ) -> ScannedModule {
        let (options, resolver) = (&self.scanner.options, &*self.resolver);
        let package = loaded.directory.as_deref().and_then(|directory| resolver.find_package_scope(directory));
        let is_pure_in_package = package.is_some_and(|package| !package.has_side_effects(&task.key.path));
        let package_kind = package.map_or(DeclaredModuleKind::Unknown, |package| package.module_kind);
        let cache_key = self.create_cache_key(task, &loaded, package_kind);
        let result = self.compile_unless_cached(task, loaded.name, loaded.contents, cache_key);
        let Some(compiled) = output.report_if_error(result) else { return ScannedModule::default() };

        let is_in_node_modules = loaded.directory.as_ref().is_some_and(|directory| directory.is_in_node_modules);
        let directory = match &loaded.resolve_dir {
            Some(resolve_dir) => resolver.fs.get_directory(resolve_dir),
            None => loaded.directory,
        };
        let mut module = ScannedModule { is_pure_in_package, ..ScannedModule::default() };
        if options.compile.source_map != SourceMapMode::None && !task.is_unused {
            let access = FileAccess { resolver, reads_sources: options.sources_content };
            module.input_map = load_input_map(&compiled, loaded.transformation, Some(access), output).map(Arc::new);
        }

        let mut requests = compiled.collect_import_requests();
        let directory_path = directory.as_ref().map_or("", |directory| &directory.path);
        let mut importer = Importer {
            path: &compiled.source.path,
            namespace: &compiled.source.namespace,
            resolve_dir: loaded.resolve_dir.as_deref().unwrap_or(directory_path),
            directory: directory.as_deref(),
            source: Some(&compiled.source),
            plugin_name: &loaded.plugin_name,
            plugin_data: loaded.plugin_data,
        };
        if let Origin::Glob(_) = task.key.origin {
            // The generated imports stand for the user's import, so they take its attributes and have no location.
            for request in &mut requests {
                request.attributes = &task.key.attributes;
            }
            importer = Importer { path: &task.key.path, namespace: "file", source: None, ..importer };
        } else if compiled.source.is_glob() && task.key.origin != Origin::WasmSource {
            importer = Importer { path: &task.key.path, namespace: "file", source: None, ..importer };
        }
        if let Some(generated) = &loaded.package_files {
            module.edges =
                self.intern_edges(requests.iter().map(|request| generated.resolve_request(request)).collect());
        } else if options.compile.bundle && task.key.origin != Origin::ClassicScript {
            let mut edges = imports::resolve_imports(&self.scanner, resolver, &importer, &requests, output).await;
            module.is_barrel =
                !task.is_unused && barrels::narrow_requests(self, &compiled.object, is_in_node_modules, &mut edges);
            module.edges = self.intern_edges(edges);
        } else {
            module.edges = requests.iter().copied().map(ImportRequest::to_external_edge).collect();
        }
        module.compiled = Some(compiled);
        module
    }

    fn create_cache_key(
        &self,
        task: &ModuleTask,
        loaded: &LoadedModule,
        package_kind: DeclaredModuleKind,
    ) -> CompileCacheKey {
        let LoadedModule { directory, loader, contents, .. } = loaded;
        let mut file_options = self.resolver.get_file_options(directory.as_deref(), &task.key.path, *loader, contents);
        if self.injections.get().is_none() {
            Arc::make_mut(&mut file_options).is_injected = true;
        }
        if task.key.origin == Origin::ClassicScript {
            Arc::make_mut(&mut file_options).is_classic_script = true;
        }
        CompileCacheKey {
            loader: if task.is_unused && !loader.is_script() { Loader::Empty } else { *loader },
            is_unused: task.is_unused,
            content_hash: if self.scanner.options.incremental { xxh3_64(contents) } else { 0 },
            file_options,
            has_json_attribute: task.key.attributes.iter().any(|(key, value)| key == "type" && value == "json"),
            package_kind,
            injections_hash: self.injections.get().map_or(0, |injections| injections.hash),
        }
    }

    fn compile_unless_cached(
        &self,
        task: &ModuleTask,
        name: SourceName,
        contents: Vec<u8>,
        cache_key: CompileCacheKey,
    ) -> Result<Arc<CompiledModule>, Box<Diagnostic>> {
        if let Some(previous) = &task.previous
            && let Some(compiled) = &previous.compiled
            && compiled.cache_key == cache_key
        {
            return Ok(compiled.clone());
        }
        let environment = self.get_compile_environment(&cache_key.file_options);
        let mut compiled =
            CompiledModule::new(name, contents, cache_key, ModuleUsage::from(&task.metadata), environment)?;
        let source = &compiled.source;
        let is_inline = matches!(task.key.origin, Origin::InlineScript(_));
        let can_reread =
            source.is_file() && !is_inline && !self.scanner.has_plugins() && !may_be_virtual_path(&source.path);
        if can_reread && environment.options.source_map == SourceMapMode::None {
            compiled.release_text();
        }
        Ok(Arc::new(compiled))
    }
}
