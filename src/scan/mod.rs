//! Builds the module [`Graph`] by resolving, loading and compiling modules in parallel.
//!
//! A `session` runs one `module_task` for each module that the entry points reach. The `table` stores the results and
//! keeps them between builds, and `assemble` puts them in a deterministic order.

mod assemble;
mod barrels;
mod compiled;
mod data_url;
mod entries;
mod executor;
mod generated;
mod glob;
mod import_checks;
mod imports;
mod input_map;
mod key;
mod load;
mod module_resolver;
mod module_task;
mod package_files;
mod page;
mod plugins;
mod project_reader;
mod session;
mod single_module;
mod table;
mod task_output;
mod watch;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use self::assemble::PatchIndex;
pub(crate) use self::assemble::{GraphPatch, PatchPlan};
use self::executor::{Executor, catch_async_panic};
pub(crate) use self::module_resolver::ModuleResolver;
pub(crate) use self::plugins::{
    Callback, Hook, LoadArgs, LoadResponse, PluginData, PluginHost, PluginReport, Plugins, ResolveArgs,
    ResolveResponse, ResolveResult, TransformArgs, TransformResponse,
};
pub(crate) use self::project_reader::ProjectReader;
pub(crate) use self::single_module::scan_single_module;
use self::table::ModuleTable;
use self::task_output::Dependencies;
use self::watch::{PluginFiles, WatchSet};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::ir::graph::Graph;
use crate::options::loader::LoaderMap;
use crate::options::{CompileOptions, ScanOptions};
use crate::resolve::{Resolver, ResolverSettings};

/// Stops a scan early, with the error `The build was canceled`.
#[derive(Clone, Debug, Default)]
pub(crate) struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Default)]
pub(crate) struct ScanResult {
    /// Incomplete if `diagnostics` has an error.
    pub graph: Graph,
    pub diagnostics: Vec<Diagnostic>,
}

impl ScanResult {
    fn from_error(error: Diagnostic) -> Self {
        Self { graph: Graph::default(), diagnostics: vec![error] }
    }
}

/// Serves one build, or all the builds of a context. Its scans must not overlap.
pub(crate) struct Scanner {
    options: ScanOptions,
    resolver_settings: Arc<ResolverSettings>,
    loaders: LoaderMap,
    /// `options.compile` for the classic scripts of pages.
    classic_script_options: OnceLock<CompileOptions>,
    plugins: Option<Plugins>,
    table: Mutex<ModuleTable>,
    state: Mutex<ScanState>,
    plugin_files: Mutex<PluginFiles>,
    /// The inputs of `dts`, which also become known only after they were read.
    declaration_files: Mutex<PluginFiles>,
    /// Collected on first use after each scan.
    watch_set: Mutex<Option<WatchSet>>,
    /// Set only in hot mode.
    patch_index: Mutex<Option<PatchIndex>>,
}

/// The state of the running scan, or else of the last one.
#[derive(Default)]
struct ScanState {
    is_running: bool,
    resolver: Option<Arc<Resolver>>,
    /// Incremented whenever `resolver` is replaced.
    resolver_generation: u32,
    /// The paths that plugins reported during calls to `build.resolve`.
    dependencies: Dependencies,
}

impl Scanner {
    /// Fails if `alias`, `external`, `loader` or `resolveExtensions` is invalid.
    pub fn new(options: ScanOptions, plugins: Option<Plugins>) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let loaders = LoaderMap::new(&options.loaders, &mut errors);
        let resolver_settings = Arc::new(ResolverSettings::new(&options, &loaders, &mut errors));
        if options.outdir.is_none()
            && let Some((_, loader)) = options.loaders.iter().find(|(_, loader)| loader.is_asset())
        {
            let text = format!("Cannot use the {} loader without an output path", loader.to_quoted_name());
            errors.push(Diagnostic::error(text));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        Ok(Arc::new(Self {
            options,
            resolver_settings,
            loaders,
            classic_script_options: OnceLock::new(),
            plugins,
            table: Mutex::default(),
            state: Mutex::default(),
            plugin_files: Mutex::default(),
            declaration_files: Mutex::default(),
            watch_set: Mutex::default(),
            patch_index: Mutex::default(),
        }))
    }

    /// Scans on the calling thread, and on the pool once several tasks are ready. The scanner must have no plugins.
    pub fn scan(self: &Arc<Self>) -> ScanResult {
        let executor = Arc::<Executor>::default();
        let result = executor.block_on(session::run_scan(self.clone(), executor.clone(), CancellationToken::default()));
        result.unwrap_or_else(|| ScanResult::from_error(create_internal_error("scanning", "a task was dropped")))
    }

    /// Returns immediately. `on_complete` runs on a thread of the pool, where it may link.
    pub fn scan_async(self: &Arc<Self>, cancellation: CancellationToken, on_complete: Callback<ScanResult>) {
        let executor = Arc::<Executor>::default();
        let scan = session::run_scan(self.clone(), executor.clone(), cancellation);
        executor.spawn(async move { on_complete(scan.await) });
    }

    /// Implements `build.resolve` for the plugin `plugin_name`, during a scan or between scans. Returns immediately.
    pub fn resolve_for_plugin(
        self: &Arc<Self>,
        args: ResolveArgs,
        plugin_name: String,
        on_complete: Callback<ResolveResult>,
    ) {
        let resolver = match &*self.state.lock() {
            ScanState { is_running: true, resolver: Some(resolver), .. } => resolver.clone(),
            // The cache of a finished scan may be stale.
            _ => Arc::new(Resolver::new(self.resolver_settings.clone(), false)),
        };
        let scanner = self.clone();
        Arc::<Executor>::default().spawn(async move {
            let result = catch_async_panic(imports::run_build_resolve(&scanner, &resolver, &args, &plugin_name)).await;
            on_complete(result.unwrap_or_else(|panic_message| ResolveResult {
                diagnostics: vec![create_internal_error(&format!("resolving {}", quote(&args.path)), &panic_message)],
                ..ResolveResult::default()
            }));
        });
    }

    pub fn has_plugins(&self) -> bool {
        self.plugins.is_some()
    }
}

fn create_internal_error(activity: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("Internal error while {activity}: {cause}"))
}
