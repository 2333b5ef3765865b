//! Drives one scan: the injected files first, then every module that the entry points reach.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rustc_hash::FxBuildHasher;

use super::assemble::{Roots, assemble_graph};
use super::executor::{Executor, catch_async_panic};
use super::key::{Edge, ImportMetadata, ModuleKey};
use super::module_task::{ModuleTask, ScannedModule};
use super::task_output::{Dependencies, TaskOutput};
use super::{CancellationToken, ScanResult, Scanner, create_internal_error, entries, page};
use crate::base::diagnostics::Diagnostic;
use crate::options::Injection;
use crate::resolve::Resolver;

/// Cached modules are validated in batches, because validating one costs less than spawning a task.
const VALIDATION_BATCH_SIZE: usize = 32;

pub(super) struct ScanSession {
    pub scanner: Arc<Scanner>,
    pub resolver: Arc<Resolver>,
    pub resolver_generation: u32,
    /// Unset while the injected files themselves are compiled.
    pub injections: OnceLock<Injections>,
    executor: Arc<Executor>,
    cancellation: CancellationToken,
    start_time: SystemTime,
}

#[derive(Clone)]
pub(super) struct Injections {
    pub exports: Vec<Injection>,
    /// The hash of `exports`. Zero only if `exports` is empty.
    pub hash: u64,
}

pub(super) async fn run_scan(
    scanner: Arc<Scanner>,
    executor: Arc<Executor>,
    cancellation: CancellationToken,
) -> ScanResult {
    let result = catch_async_panic(async {
        let mut rescan_count = 0;
        loop {
            let session = ScanSession::new(scanner.clone(), executor.clone(), cancellation.clone());
            if let Some(result) = session.scan_graph(rescan_count).await {
                return result;
            }
            rescan_count += 1;
        }
    })
    .await;
    scanner.state.lock().is_running = false;
    result.unwrap_or_else(|panic_message| ScanResult::from_error(create_internal_error("scanning", &panic_message)))
}

impl ScanSession {
    /// Also resets the per-scan state of `scanner`.
    fn new(scanner: Arc<Scanner>, executor: Arc<Executor>, cancellation: CancellationToken) -> Arc<Self> {
        let is_incremental = scanner.options.incremental;
        let start_time = SystemTime::now();
        *scanner.watch_set.lock() = None;
        *scanner.patch_index.lock() = None;
        scanner.plugin_files.lock().begin_scan();

        let previous_resolver = scanner.state.lock().resolver.clone();
        // A resolver with diagnostics is not reused, because this scan may not read the files that caused them.
        let reusable_resolver = previous_resolver
            .filter(|resolver| is_incremental && resolver.diagnostics.lock().is_empty() && !resolver.fs.has_changed());
        let mut state = scanner.state.lock();
        let resolver = reusable_resolver.unwrap_or_else(|| {
            state.resolver_generation += 1;
            Arc::new(Resolver::new(scanner.resolver_settings.clone(), is_incremental))
        });
        state.resolver = Some(resolver.clone());
        state.is_running = true;
        state.dependencies = Dependencies::default();
        let resolver_generation = state.resolver_generation;
        drop(state);

        scanner.table.lock().begin_scan();
        let injections = OnceLock::new();
        Arc::new(Self { scanner, resolver, resolver_generation, injections, executor, cancellation, start_time })
    }

    /// Continues the last scan, with its resolver and without validating the modules that it reached.
    pub fn resume(scanner: Arc<Scanner>, executor: Arc<Executor>, injections: Injections) -> Option<Arc<Self>> {
        let mut state = scanner.state.lock();
        let (resolver, resolver_generation) = (state.resolver.clone()?, state.resolver_generation);
        state.is_running = true;
        drop(state);
        let (injections, cancellation, start_time) =
            (injections.into(), CancellationToken::default(), SystemTime::now());
        Some(Arc::new(Self { scanner, resolver, resolver_generation, injections, executor, cancellation, start_time }))
    }

    /// Runs `tasks` even if their files are unchanged, and scans the new modules that they import.
    pub async fn reload_modules(self: &Arc<Self>, tasks: Vec<ModuleTask>) {
        for task in tasks {
            *self.scanner.watch_set.lock() = None;
            self.spawn_module_task(task);
        }
        self.run_until_idle(Vec::new()).await;
    }

    /// Returns `None` if the scan must be repeated.
    async fn scan_graph(self: Arc<Self>, rescan_count: u32) -> Option<ScanResult> {
        let mut output = TaskOutput::default();
        self.resolver.preload_explicit_tsconfig();
        let injected = self.intern_edges(entries::resolve_injected_files(&self, &mut output).await);
        self.scan_edges(&injected).await;
        let injected_imports = self.collect_injections(&injected);

        let entries = entries::resolve_entry_points(&self, &mut output).await;
        let entry_edges = self.intern_edges(entries.edges);
        let public_files = self.intern_edges(page::list_public_files(&self.scanner, &self.resolver));
        self.scan_edges(&[&entry_edges[..], &injected_imports, &public_files].concat()).await;
        let unused_tasks = self.scanner.table.lock().create_unused_tasks();
        self.run_until_idle(unused_tasks).await;

        if self.scanner.options.incremental && self.scanner.has_plugins() {
            self.record_plugin_files(&mut output.dependencies);
        }
        if self.cancellation.is_cancelled() {
            return Some(ScanResult::from_error(Diagnostic::error("The build was canceled")));
        }
        if !self.reconcile_modules(injected.iter().chain(&entry_edges), rescan_count) {
            return None;
        }
        output.diagnostics.extend_from_slice(&self.resolver.diagnostics.lock());
        let roots = Roots {
            injected,
            entries: entry_edges,
            public_files,
            output_stems: entries.output_stems,
            outbase: entries.outbase,
        };
        Some(assemble_graph(&self, roots, output.diagnostics))
    }

    /// Sets `injections`. Returns the imports of the `injected` files, which can be scanned only after that.
    fn collect_injections(&self, injected: &[Edge]) -> Vec<Edge> {
        let table = self.scanner.table.lock();
        let (mut exports, mut imports) = (Vec::new(), Vec::new());
        for (file, edge) in (0..).zip(injected) {
            if let Edge::Module(slot, _) = edge
                && let Some(module) = table.get_module(*slot)
                && let Some(compiled) = &module.compiled
            {
                for export in &compiled.object.exports {
                    exports.push(Injection { name: export.name.to_string(), file_index: file });
                }
                imports.extend_from_slice(&module.edges);
            }
        }
        let hash = if exports.is_empty() { 0 } else { FxBuildHasher.hash_one(&exports) | 1 };
        self.injections.get_or_init(|| Injections { exports, hash });
        imports
    }

    fn record_plugin_files(&self, root_dependencies: &mut Dependencies) {
        root_dependencies.add_plugin_paths(&self.scanner.state.lock().dependencies);
        let table = self.scanner.table.lock();
        let dependencies = table.iter_reached_modules().map(|module| &module.dependencies).chain([&*root_dependencies]);
        self.scanner.plugin_files.lock().end_scan(self.start_time, dependencies);
    }

    /// [`ImportMetadata::is_marked_pure`], unless `ignoreAnnotations` is set.
    pub fn is_pure_import(&self, metadata: &ImportMetadata, is_pure_in_package: bool) -> bool {
        metadata.is_marked_pure(is_pure_in_package) && !self.scanner.options.compile.ignore_annotations
    }

    pub fn intern_edges(&self, edges: Vec<Edge<ModuleKey>>) -> Vec<Edge> {
        if edges.is_empty() {
            return Vec::new();
        }
        let mut table = self.scanner.table.lock();
        edges.into_iter().map(|edge| table.intern_edge(edge)).collect()
    }

    /// Scans the targets of `edges` and, once `injections` is set, their transitive imports.
    async fn scan_edges(self: &Arc<Self>, edges: &[Edge]) {
        let tasks = self.scanner.table.lock().create_tasks(edges);
        self.run_until_idle(tasks).await;
    }

    async fn run_until_idle(self: &Arc<Self>, tasks: Vec<ModuleTask>) {
        self.schedule_tasks(tasks);
        std::future::poll_fn(|context| self.scanner.table.lock().poll_idle(context.waker())).await;
    }

    fn schedule_tasks(self: &Arc<Self>, mut tasks: Vec<ModuleTask>) {
        let is_cached = |task: &ModuleTask| task.previous.as_ref().is_some_and(|module| self.may_reuse_module(module));
        for task in tasks.extract_if(.., |task| !is_cached(task)) {
            self.spawn_module_task(task);
        }
        while !tasks.is_empty() {
            let batch = tasks.split_off(tasks.len().saturating_sub(VALIDATION_BATCH_SIZE));
            let session = self.clone();
            self.executor.spawn(async move { session.validate_batch(batch) });
        }
    }

    /// Finishes the tasks whose files are unchanged with their previous result, and spawns the others.
    fn validate_batch(self: &Arc<Self>, mut batch: Vec<ModuleTask>) {
        let is_unchanged = |task: &ModuleTask| {
            task.previous.as_ref().is_some_and(|module| module.dependencies.are_provably_unchanged())
        };
        for task in batch.extract_if(.., |task| !is_unchanged(task)) {
            self.spawn_module_task(task);
        }
        let mut table = self.scanner.table.lock();
        let next_tasks = batch.into_iter().flat_map(|task| table.finish_task(task.slot, task.previous, true)).collect();
        drop(table);
        self.schedule_tasks(next_tasks);
    }

    fn spawn_module_task(self: &Arc<Self>, task: ModuleTask) {
        let session = self.clone();
        self.executor.spawn(async move {
            if session.cancellation.is_cancelled() {
                session.scanner.table.lock().finish_task(task.slot, task.previous, false);
                return;
            }
            let module = catch_async_panic(session.scan_module(&task)).await.unwrap_or_else(|panic_message| {
                let activity = format!("loading {}", session.get_display_path(&task.key));
                let error = create_internal_error(&activity, &panic_message);
                Arc::new(ScannedModule { diagnostics: vec![error], ..ScannedModule::default() })
            });
            let follows_imports = session.injections.get().is_some();
            let next_tasks = session.scanner.table.lock().finish_task(task.slot, Some(module), follows_imports);
            session.schedule_tasks(next_tasks);
        });
    }
}
