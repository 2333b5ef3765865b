//! `build`: scans, links and writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::declarations::DeclarationGenerator;
use super::log::Log;
use super::panic::{catch_panic_as_error, create_internal_error};
use super::write::{self, InputFiles, OutputHistory};
use super::{EXPRESSION_PARSERS, MIN_PARALLEL_MODULE_COUNT};
use crate::base::diagnostics::Diagnostic;
use crate::base::{pool, stack};
use crate::ir::graph::Graph;
use crate::ir::page::strip_inline_script_suffix;
use crate::link::hot::HotUpdate;
use crate::link::{self, LinkResult, OutputFile};
use crate::options::validate::{BuildOptions, validate_bundle_only_options};
use crate::options::{LinkOptions, LogOptions, MangleCache, ScanOptions};
use crate::scan::{Callback, CancellationToken, Plugins, Scanner};

/// The path of the only output of a build that has neither `outdir` nor `outfile`.
const STDOUT_PATH: &str = "<stdout>";

#[derive(Debug, Default)]
pub(crate) struct BuildResult {
    pub log: Log,
    pub files: Vec<OutputFile>,
    /// Whether `files` have been written to disk.
    pub is_written: bool,
    /// JSON text.
    pub metafile: Option<String>,
    pub mangle_cache: Option<MangleCache>,
    pub update: Option<HotUpdate>,
    /// The build is known to depend on no path that the previous build did not depend on.
    pub has_same_dependencies: bool,
}

impl BuildResult {
    pub fn from_errors(errors: Vec<Diagnostic>) -> Self {
        Self { log: Log::from_errors(errors), ..Self::default() }
    }
}

/// The arguments of a build that are not in the JSON of its options.
#[derive(Default)]
pub(crate) struct BuildInputs {
    pub stdin_contents: Vec<u8>,
    pub plugins: Option<Plugins>,
    /// Whether the build belongs to a context, and so may run more than once.
    pub is_incremental: bool,
}

/// The validated options, and the state that persists between runs. Runs must not overlap.
pub(crate) struct Build {
    pub(super) scanner: Arc<Scanner>,
    pub(super) link_options: LinkOptions,
    pub(super) log_options: LogOptions,
    option_warning: Option<Diagnostic>,
    has_output_path: bool,
    should_write: bool,
    allow_overwrite: bool,
    /// Whether the path of a module may be a symbolic link.
    has_unresolved_paths: bool,
    /// `Some` only in a context that writes files.
    output_history: Option<Mutex<OutputHistory>>,
    declarations: Option<DeclarationGenerator>,
}

impl Build {
    pub fn new(options_json: &str, inputs: BuildInputs) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let BuildInputs { stdin_contents, plugins, is_incremental } = inputs;
        catch_panic_as_error(|| {
            let BuildOptions { scan, link, log, write, allow_overwrite, warning } =
                BuildOptions::from_json(options_json, stdin_contents, &EXPRESSION_PARSERS)
                    .map_err(|error| vec![error])?;
            let has_output_path = scan.outdir.is_some();
            let has_unresolved_paths = scan.resolution.preserve_symlinks || plugins.is_some();
            // Reported after the errors of `Scanner::new`, which consumes `scan`.
            let bundle_only_result = validate_bundle_only_options(&scan);
            let scanner = Scanner::new(ScanOptions { incremental: is_incremental, ..scan }, plugins)?;
            bundle_only_result.map_err(|error| vec![error])?;
            let has_history = is_incremental && write && has_output_path;
            Ok(Arc::new(Self {
                declarations: DeclarationGenerator::new(&link, options_json, &scanner),
                scanner,
                output_history: has_history.then(|| Mutex::new(OutputHistory::new(link.outdir.clone()))),
                link_options: link,
                log_options: log,
                option_warning: warning,
                has_output_path,
                should_write: write,
                allow_overwrite,
                has_unresolved_paths,
            }))
        })
    }

    pub fn working_dir(&self) -> &Path {
        &self.link_options.working_dir
    }

    pub fn outdir(&self) -> Option<&Path> {
        self.has_output_path.then_some(&self.link_options.outdir)
    }

    /// Runs on the calling thread. The build must have no plugins.
    pub fn run_sync(self: Arc<Self>) -> BuildResult {
        self.start_declarations();
        let scan_result = match catch_panic_as_error(|| Ok(self.scanner.scan())) {
            Ok(scan_result) => scan_result,
            Err(errors) => return BuildResult::from_errors(errors),
        };
        let graph = scan_result.graph;
        let result = self.finish_build(&graph, scan_result.diagnostics, &CancellationToken::default());
        if graph.modules.len() >= MIN_PARALLEL_MODULE_COUNT {
            pool::WORKERS.spawn(move || drop((graph, self)));
        }
        result
    }

    /// Returns immediately, and calls `on_result` from a worker. `diagnostics` are those of the `onStart` callbacks.
    pub fn run_async(
        self: Arc<Self>,
        mut diagnostics: Vec<Diagnostic>,
        cancellation: CancellationToken,
        on_result: Callback<BuildResult>,
    ) {
        let guard = CallbackGuard::new(on_result);
        self.start_declarations();
        let scanner = self.scanner.clone();
        let scan_cancellation = cancellation.clone();
        // After a panic, dropping `guard` reports the error.
        _ = stack::catch_panic(|| {
            scanner.scan_async(
                scan_cancellation,
                Box::new(move |scan_result| {
                    diagnostics.extend(scan_result.diagnostics);
                    let has_declarations = self.declarations.is_some();
                    // The caller receives the result before the graph is freed.
                    let finish =
                        move || guard.send_result(self.finish_build(&scan_result.graph, diagnostics, &cancellation));
                    if has_declarations {
                        // Waiting for the compiler must not occupy a thread of the pool.
                        _ = std::thread::Builder::new().stack_size(pool::WORKER_STACK_BYTES).spawn(finish);
                    } else {
                        finish();
                    }
                }),
            );
        });
    }

    fn start_declarations(&self) {
        if let Some(declarations) = &self.declarations {
            declarations.start_task();
        }
    }

    fn finish_build(
        &self,
        graph: &Graph,
        mut diagnostics: Vec<Diagnostic>,
        cancellation: &CancellationToken,
    ) -> BuildResult {
        diagnostics.extend(self.option_warning.clone());
        let link_result = catch_panic_as_error(|| self.link_and_write(graph, &mut diagnostics, cancellation));
        let LinkResult { files, metafile, mangle_cache, .. } = link_result.unwrap_or_else(|errors| {
            diagnostics.extend(errors);
            LinkResult::default()
        });
        let is_written = self.should_write && self.has_output_path;
        let log = self.create_log(diagnostics);
        BuildResult { log, files, is_written, metafile, mangle_cache, ..BuildResult::default() }
    }

    pub(super) fn create_log(&self, mut diagnostics: Vec<Diagnostic>) -> Log {
        for location in diagnostics.iter_mut().flat_map(Diagnostic::locations_mut) {
            if let Some(page_path) = strip_inline_script_suffix(&location.file) {
                location.file = page_path.to_owned();
            }
        }
        Log::new(diagnostics, &self.log_options)
    }

    /// On failure, returns the errors that are not already in `diagnostics`.
    fn link_and_write(
        &self,
        graph: &Graph,
        diagnostics: &mut Vec<Diagnostic>,
        cancellation: &CancellationToken,
    ) -> Result<LinkResult, Vec<Diagnostic>> {
        let declaration_task = self.declarations.as_ref().and_then(DeclarationGenerator::take_task);
        let mut history = self.output_history.as_ref().map(Mutex::lock);
        if let Some(history) = &mut history {
            history.record_inputs(graph);
        }
        if self.log_options.has_errors(diagnostics) {
            return Err(Vec::new());
        }
        let mut link_result = link::link(graph, &self.link_options);
        diagnostics.append(&mut link_result.diagnostics);
        if self.log_options.has_errors(diagnostics) {
            return Err(Vec::new());
        }
        if let Some(task) = declaration_task {
            task.map_err(|error| vec![*error])?.add_outputs(
                &mut link_result,
                graph,
                &self.link_options,
                cancellation,
            )?;
        }
        if cancellation.is_cancelled() {
            return Err(vec![Diagnostic::error("The build was canceled")]);
        }
        if !self.has_output_path {
            match &mut link_result.files[..] {
                [] => {}
                [file] => file.path = PathBuf::from(STDOUT_PATH),
                _ => return Err(vec![Diagnostic::error("Must use \"outdir\" when there are multiple output files")]),
            }
        } else if self.should_write {
            let inputs =
                InputFiles { graph, may_be_symlinks: self.has_unresolved_paths, allow_overwrite: self.allow_overwrite };
            write::write_outputs(&link_result.files, &inputs, history.as_deref_mut(), self.working_dir())?;
        }
        Ok(link_result)
    }
}

/// Calls its callback with an error if it is dropped unused, as when a panic unwinds, so that the caller never hangs.
pub(super) struct CallbackGuard(Option<Callback<BuildResult>>);

impl CallbackGuard {
    pub fn new(callback: Callback<BuildResult>) -> Self {
        Self(Some(callback))
    }

    pub fn send_result(mut self, result: BuildResult) {
        if let Some(callback) = self.0.take() {
            callback(result);
        }
    }
}

impl Drop for CallbackGuard {
    fn drop(&mut self) {
        if let Some(callback) = self.0.take() {
            callback(BuildResult::from_errors(vec![create_internal_error("the build stopped without a result")]));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::base::regexp::RegExp;
    use crate::scan::{
        Hook, LoadArgs, LoadResponse, PluginHost, ResolveArgs, ResolveResponse, TransformArgs, TransformResponse,
    };

    /// Panics in its first `load` call.
    #[derive(Default)]
    struct PanickingHost {
        has_panicked: AtomicBool,
    }

    impl PluginHost for PanickingHost {
        fn load(&self, _: Vec<u32>, _: LoadArgs, callback: Callback<LoadResponse>) {
            assert!(self.has_panicked.swap(true, Ordering::Relaxed), "injected panic");
            callback(LoadResponse::default());
        }

        fn resolve(&self, _: Vec<u32>, _: ResolveArgs, _: Callback<ResolveResponse>) {}

        fn transform(&self, _: Vec<u32>, _: TransformArgs, _: Callback<TransformResponse>) {}
    }

    #[test]
    fn worker_panic_names_the_file_and_the_next_build_succeeds() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("a.js"), "f( 1 )").unwrap();
        let options = serde_json::json!({ "absWorkingDir": directory.path(), "entryPoints": [["a.js", null]] });
        let plugins = Plugins {
            host: Arc::new(PanickingHost::default()),
            on_load: vec![Hook { id: 0, filter: RegExp::new("", "").unwrap(), namespace: String::new() }],
            on_resolve: Vec::new(),
            on_transform: Vec::new(),
        };
        let inputs = BuildInputs { plugins: Some(plugins), is_incremental: true, ..BuildInputs::default() };
        let build = Build::new(&options.to_string(), inputs).unwrap();
        let run_build = || {
            let (sender, receiver) = std::sync::mpsc::channel();
            let on_result = Box::new(move |result| sender.send(result).unwrap());
            build.clone().run_async(Vec::new(), CancellationToken::default(), on_result);
            receiver.recv().unwrap()
        };
        assert_eq!(run_build().log.errors[0].text, "Internal error while loading a.js: injected panic");
        assert_eq!(run_build().files[0].contents.to_vec(), b"f(1);\n");
    }
}
