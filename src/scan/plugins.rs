//! The interface between the scanner and plugins. Filters are matched here, so a module that matches no filter never
//! waits for JavaScript.
//!
//! Invariant: no thread blocks on a plugin. A call passes a callback and returns immediately.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::oneshot;

use crate::base::diagnostics::Diagnostic;
use crate::base::regexp::RegExp;
use crate::options::Loader;
use crate::resolve::ResolveKind;

/// A handle to a `pluginData` value, which the host stores.
pub(crate) type PluginData = Option<u32>;

/// Must be called exactly once. It only queues work, so any thread may call it, including the JavaScript thread.
pub(crate) type Callback<T> = Box<dyn FnOnce(T) + Send>;

/// Runs plugin hooks. `hook_ids` lists those whose filter matched, in registration order, and is never empty.
pub(crate) trait PluginHost: Send + Sync {
    /// Runs the hooks until one returns a path, `external` or an error.
    fn resolve(&self, hook_ids: Vec<u32>, args: ResolveArgs, callback: Callback<ResolveResponse>);
    /// Runs the hooks until one returns contents or an error.
    fn load(&self, hook_ids: Vec<u32>, args: LoadArgs, callback: Callback<LoadResponse>);
    /// Runs each hook on the output of the previous one, and stops at the first error.
    fn transform(&self, hook_ids: Vec<u32>, args: TransformArgs, callback: Callback<TransformResponse>);
}

#[derive(Debug)]
pub(crate) struct Hook {
    /// Assigned by the host.
    pub id: u32,
    pub filter: RegExp,
    /// Empty to match every namespace.
    pub namespace: String,
}

pub(crate) struct Plugins {
    pub host: Arc<dyn PluginHost>,
    pub on_resolve: Vec<Hook>,
    pub on_load: Vec<Hook>,
    pub on_transform: Vec<Hook>,
}

/// Returns the ids of the `hooks` whose filter and namespace match.
pub(super) fn find_matching_hooks(
    hooks: &[Hook],
    path: &str,
    namespace: &str,
    errors: &mut Vec<Diagnostic>,
) -> Vec<u32> {
    let mut ids = Vec::new();
    for hook in hooks.iter().filter(|hook| hook.namespace.is_empty() || hook.namespace == namespace) {
        match hook.filter.is_match(path) {
            Ok(true) => ids.push(hook.id),
            Ok(false) => {}
            Err(error) => errors.push(*error),
        }
    }
    ids
}

/// Calls `start` immediately, with a callback that completes the returned [`PendingResponse`].
pub(super) fn call_host<T: Response>(start: impl FnOnce(Callback<T>)) -> PendingResponse<T> {
    let (sender, receiver) = oneshot::channel();
    start(Box::new(move |response| _ = sender.send(response)));
    PendingResponse(receiver)
}

pub(super) struct PendingResponse<T>(oneshot::Receiver<T>);

impl<T: Response> PendingResponse<T> {
    /// If the host drops the callback, the response has an error.
    pub async fn wait(self) -> T {
        self.0.await.unwrap_or_else(|_| {
            let error = Diagnostic::error("The plugin host stopped before it responded");
            T::from_report(PluginReport { diagnostics: vec![error], ..PluginReport::default() })
        })
    }
}

pub(super) trait Response: Send + 'static {
    fn from_report(report: PluginReport) -> Self;
}

impl Response for ResolveResponse {
    fn from_report(report: PluginReport) -> Self {
        Self { report, ..Self::default() }
    }
}

impl Response for LoadResponse {
    fn from_report(report: PluginReport) -> Self {
        Self { report, ..Self::default() }
    }
}

impl Response for TransformResponse {
    fn from_report(report: PluginReport) -> Self {
        Self { report, ..Self::default() }
    }
}

/// The arguments of `onResolve` and of `build.resolve`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResolveArgs {
    pub path: String,
    pub importer: String,
    pub namespace: String,
    /// Empty if the importer has no resolve directory.
    pub resolve_dir: String,
    pub kind: ResolveKind,
    pub plugin_data: PluginData,
    pub attributes: Vec<(String, String)>,
}

/// The diagnostics and the watch paths from all the hooks of one call.
#[derive(Debug, Default)]
pub(crate) struct PluginReport {
    /// The plugin whose hook produced the result.
    pub plugin_name: String,
    /// Each has `severity` and `plugin_name` set. One without a location is reported at the import.
    pub diagnostics: Vec<Diagnostic>,
    pub watch_files: Vec<PathBuf>,
    pub watch_dirs: Vec<PathBuf>,
}

/// Without a path, `external` or an error, the built-in resolver handles the import.
#[derive(Debug, Default)]
pub(crate) struct ResolveResponse {
    pub path: String,
    pub external: bool,
    pub side_effects: Option<bool>,
    /// Empty means `file`.
    pub namespace: String,
    pub suffix: String,
    pub plugin_data: PluginData,
    pub report: PluginReport,
}

#[derive(Debug, Default)]
pub(crate) struct LoadArgs {
    pub path: String,
    pub namespace: String,
    pub suffix: String,
    pub plugin_data: PluginData,
    pub attributes: Vec<(String, String)>,
}

/// Without contents or an error, the scanner loads the module itself.
#[derive(Debug, Default)]
pub(crate) struct LoadResponse {
    pub contents: Option<Vec<u8>>,
    /// `None` means `js`.
    pub loader: Option<Loader>,
    pub resolve_dir: Option<PathBuf>,
    pub plugin_data: PluginData,
    pub report: PluginReport,
}

#[derive(Debug)]
pub(crate) struct TransformArgs {
    pub module: LoadArgs,
    pub contents: Vec<u8>,
    pub loader: Loader,
}

#[derive(Debug, Default)]
pub(crate) struct TransformResponse {
    /// `None` if no hook changed the contents.
    pub contents: Option<Vec<u8>>,
    pub loader: Option<Loader>,
    /// The JSON text of each source map that a hook returned, in order.
    pub source_maps: Vec<String>,
    pub report: PluginReport,
}

/// The result of `build.resolve`. `path` is empty if there are errors.
#[derive(Debug, Default)]
pub(crate) struct ResolveResult {
    pub path: String,
    pub external: bool,
    pub side_effects: bool,
    pub namespace: String,
    pub suffix: String,
    pub plugin_data: PluginData,
    pub diagnostics: Vec<Diagnostic>,
}
