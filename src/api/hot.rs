//! The builds of a context that serves hot updates.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::build::{Build, BuildResult, CallbackGuard};
use super::panic::catch_panic_as_error;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::link::hot::{HotInput, HotLinkResult, HotLinker};
use crate::scan::{Callback, CancellationToken, GraphPatch, PatchPlan};

/// The work that one build of a context does.
pub(super) enum BuildScope {
    /// Checks every input. `needs_outputs` is false if an update suffices.
    Scan { needs_outputs: bool },
    /// Loads only the modules of the plan, and produces only an update.
    Patch(PatchPlan),
    /// Renders the outputs that updates have outdated. No input has changed.
    Render,
}

pub(super) struct HotBuild {
    build: Arc<Build>,
    linker: Mutex<HotLinker>,
}

impl HotBuild {
    /// Returns `None` unless `build` is in hot mode.
    pub fn new(build: &Arc<Build>) -> Option<Arc<Self>> {
        let create_linker = || Mutex::new(HotLinker::new(build.link_options.clone()));
        build.link_options.compile.hot.then(|| Arc::new(Self { build: build.clone(), linker: create_linker() }))
    }

    pub fn has_outdated_outputs(&self) -> bool {
        self.linker.lock().has_outdated_outputs()
    }

    pub fn read_source_map(&self, path: &Path) -> Option<Vec<u8>> {
        self.linker.lock().read_source_map(path)
    }

    /// Returns immediately, and calls `on_result` from a worker. `diagnostics` are those of the `onStart` callbacks.
    pub fn run_async(
        self: Arc<Self>,
        scope: BuildScope,
        diagnostics: Vec<Diagnostic>,
        cancellation: CancellationToken,
        on_result: Callback<BuildResult>,
    ) {
        let guard = CallbackGuard::new(on_result);
        let (plan, needs_outputs) = match scope {
            BuildScope::Scan { needs_outputs } => return self.scan(needs_outputs, diagnostics, cancellation, guard),
            BuildScope::Patch(plan) => (plan, false),
            BuildScope::Render => (PatchPlan::default(), true),
        };
        let graph = self.linker.lock().take_graph();
        let Some(graph) = graph else { return self.scan(needs_outputs, diagnostics, cancellation, guard) };
        let scanner = self.build.scanner.clone();
        let on_patch = move |patch: Option<GraphPatch>| match patch
            .and_then(|patch| self.link_patch(patch, needs_outputs, &diagnostics))
        {
            Some(result) => guard.send_result(result),
            None => self.scan(needs_outputs, diagnostics, cancellation, guard),
        };
        scanner.patch_graph(graph, plan, Box::new(on_patch));
    }

    /// Returns `None` if linking fails, because the cause may be in a module that is no longer imported.
    fn link_patch(
        &self,
        patch: GraphPatch,
        needs_outputs: bool,
        start_diagnostics: &[Diagnostic],
    ) -> Option<BuildResult> {
        let GraphPatch { graph, replaced, mut diagnostics, has_new_dependencies } = patch;
        let has_failed = has_errors(&diagnostics);
        diagnostics.extend_from_slice(start_diagnostics);
        if has_failed {
            self.linker.lock().restore_graph(graph);
            return Some(BuildResult { log: self.build.create_log(diagnostics), ..BuildResult::default() });
        }
        let result = self.link(HotInput::Patch { graph, replaced }, needs_outputs, diagnostics);
        result.log.errors.is_empty().then_some(BuildResult { has_same_dependencies: !has_new_dependencies, ..result })
    }

    fn scan(
        self: Arc<Self>,
        needs_outputs: bool,
        mut diagnostics: Vec<Diagnostic>,
        cancellation: CancellationToken,
        guard: CallbackGuard,
    ) {
        self.linker.lock().discard_graph();
        self.build.scanner.clone().scan_async(
            cancellation,
            Box::new(move |scan_result| {
                diagnostics.extend(scan_result.diagnostics);
                guard.send_result(self.link(HotInput::Graph(scan_result.graph), needs_outputs, diagnostics));
            }),
        );
    }

    fn link(&self, input: HotInput, needs_outputs: bool, mut diagnostics: Vec<Diagnostic>) -> BuildResult {
        let mut result = HotLinkResult::default();
        if !self.build.log_options.has_errors(&diagnostics) {
            match catch_panic_as_error(|| self.linker.lock().link(input, needs_outputs)) {
                Ok(link_result) => result = link_result,
                Err(errors) => diagnostics.extend(errors),
            }
        }
        let HotLinkResult { files, update } = result;
        BuildResult { log: self.build.create_log(diagnostics), files, update, ..BuildResult::default() }
    }
}
