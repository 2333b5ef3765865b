//! Forwards plugin hooks, and the start and end of each build, to `lib/api/session.js`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;

use super::channel::Channel;
use super::packet::{Packet, to_json};
use crate::api::{BuildListener, BuildResult, BuildTrigger};
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::paths;
use crate::base::regexp::RegExp;
use crate::options::Loader;
use crate::scan::{
    Callback, Hook, LoadArgs, LoadResponse, PluginData, PluginHost, PluginReport, Plugins, ResolveArgs,
    ResolveResponse, TransformArgs, TransformResponse,
};

/// The request id of an event that needs no response.
const NO_REQUEST_ID: u32 = 0;

/// The source and the flags of a filter, and a namespace.
type HookFilter = ((String, String), String);

/// The callbacks that plugins have registered. A hook's id is its index in its list.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RegisteredHooks {
    on_resolve: Vec<HookFilter>,
    on_load: Vec<HookFilter>,
    on_transform: Vec<HookFilter>,
    on_start: bool,
    on_end: bool,
}

/// The merged results of the callbacks for one request. Each kind of request reads a subset of the fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Response {
    #[serde(skip)]
    pub contents: Option<Vec<u8>>,
    errors: Vec<Diagnostic>,
    plugin_name: String,
    warnings: Vec<Diagnostic>,
    watch_files: Vec<PathBuf>,
    watch_dirs: Vec<PathBuf>,
    path: String,
    external: bool,
    side_effects: Option<bool>,
    namespace: String,
    suffix: String,
    plugin_data: PluginData,
    loader: Option<String>,
    resolve_dir: Option<PathBuf>,
    maps: Vec<String>,
}

impl Response {
    pub fn from_error(text: String) -> Self {
        Self { errors: vec![Diagnostic::error(text)], ..Self::default() }
    }

    /// Adds to `errors` if the name of the loader is invalid.
    fn take_loader(&mut self) -> Option<Loader> {
        let name = self.loader.take()?;
        let loader = Loader::deserialize(serde_json::Value::from(name.as_str())).ok();
        if loader.is_none() {
            let error = Diagnostic::error(format!("Invalid loader value: {name:?}"));
            self.errors.push(Diagnostic { plugin_name: self.plugin_name.clone(), ..error });
        }
        loader
    }

    /// Makes paths absolute, and converts the file of each location to a display path.
    pub fn resolve_paths(&mut self, working_dir: &Path) {
        for path in self.watch_files.iter_mut().chain(&mut self.watch_dirs).chain(&mut self.resolve_dir) {
            *path = paths::absolute(working_dir, &*path);
        }
        for location in self.errors.iter_mut().chain(&mut self.warnings).flat_map(Diagnostic::locations_mut) {
            if !matches!(location.namespace.as_str(), "" | "file") {
                location.file = format!("{}:{}", location.namespace, location.file);
            } else if Path::new(&location.file).is_absolute() {
                location.file = paths::relative(working_dir, Path::new(&location.file));
            }
        }
    }

    fn take_report(&mut self) -> PluginReport {
        let warnings = self.warnings.drain(..).map(|warning| Diagnostic { severity: Severity::Warning, ..warning });
        PluginReport {
            plugin_name: std::mem::take(&mut self.plugin_name),
            diagnostics: self.errors.drain(..).chain(warnings).collect(),
            watch_files: std::mem::take(&mut self.watch_files),
            watch_dirs: std::mem::take(&mut self.watch_dirs),
        }
    }
}

pub(super) struct NodeHost {
    pub channel: Channel,
    /// Set by `serve`, which needs the contents of output files even if they were written to disk.
    pub retains_contents: AtomicBool,
    has_on_start: bool,
    has_on_end: bool,
}

impl NodeHost {
    pub fn new(channel: Channel, registered: &RegisteredHooks) -> Arc<Self> {
        let retains_contents = AtomicBool::new(false);
        Arc::new(Self { channel, retains_contents, has_on_start: registered.on_start, has_on_end: registered.on_end })
    }

    /// Returns `None` if no plugin has a hook that the scanner calls.
    pub fn create_plugins(self: &Arc<Self>, registered: &RegisteredHooks) -> Result<Option<Plugins>, Diagnostic> {
        let on_resolve = compile_hooks(&registered.on_resolve)?;
        let on_load = compile_hooks(&registered.on_load)?;
        let on_transform = compile_hooks(&registered.on_transform)?;
        let has_hooks = !(on_resolve.is_empty() && on_load.is_empty() && on_transform.is_empty());
        Ok(has_hooks.then(|| Plugins { host: self.clone(), on_resolve, on_load, on_transform }))
    }

    /// Sends `[name, id, payload]`. Unless `needs_response` is set, calls `callback` immediately, so that a busy
    /// JavaScript thread does not delay the build.
    fn send_event(
        &self,
        name: &str,
        needs_response: bool,
        callback: Callback<Response>,
        write_payload: impl FnOnce(&mut Packet),
    ) {
        let write_event = |id: u32, packet: &mut Packet| {
            packet.json.push_str(&format!("[\"{name}\",{id},"));
            write_payload(packet);
            packet.json.push(']');
        };
        if needs_response {
            self.channel.send_request(callback, write_event);
        } else {
            self.channel.send_event(|packet| write_event(NO_REQUEST_ID, packet));
            callback(Response::default());
        }
    }
}

fn compile_hooks(filters: &[HookFilter]) -> Result<Vec<Hook>, Diagnostic> {
    let mut hooks = Vec::with_capacity(filters.len());
    for (id, ((source, flags), namespace)) in (0..).zip(filters) {
        let filter = RegExp::new(source, flags).map_err(|error| *error)?;
        hooks.push(Hook { id, filter, namespace: namespace.clone() });
    }
    Ok(hooks)
}

impl PluginHost for NodeHost {
    fn resolve(&self, hook_ids: Vec<u32>, args: ResolveArgs, callback: Callback<ResolveResponse>) {
        let ResolveArgs { path, importer, namespace, resolve_dir, kind, plugin_data, attributes } = args;
        let payload = to_json(&(hook_ids, path, importer, namespace, resolve_dir, kind, plugin_data, attributes));
        let on_response = move |mut response: Response| {
            let report = response.take_report();
            let Response { path, external, side_effects, namespace, suffix, plugin_data, .. } = response;
            callback(ResolveResponse { path, external, side_effects, namespace, suffix, plugin_data, report });
        };
        self.send_event("resolve", true, Box::new(on_response), |packet| packet.json.push_str(&payload));
    }

    fn load(&self, hook_ids: Vec<u32>, args: LoadArgs, callback: Callback<LoadResponse>) {
        let LoadArgs { path, namespace, suffix, plugin_data, attributes } = args;
        let payload = to_json(&(hook_ids, path, namespace, suffix, plugin_data, attributes));
        let on_response = move |mut response: Response| {
            let (loader, report) = (response.take_loader(), response.take_report());
            let Response { contents, resolve_dir, plugin_data, .. } = response;
            callback(LoadResponse { contents, loader, resolve_dir, plugin_data, report });
        };
        self.send_event("load", true, Box::new(on_response), |packet| packet.json.push_str(&payload));
    }

    fn transform(&self, hook_ids: Vec<u32>, args: TransformArgs, callback: Callback<TransformResponse>) {
        let TransformArgs { module: LoadArgs { path, namespace, suffix, plugin_data, attributes }, contents, loader } =
            args;
        let on_response = move |mut response: Response| {
            // A hook may return the loader that it received, but no other module can become a page.
            response.loader.take_if(|name| loader == Loader::Html && name == "html");
            let (loader, report) = (response.take_loader(), response.take_report());
            callback(TransformResponse { contents: response.contents, loader, source_maps: response.maps, report });
        };
        self.send_event("transform", true, Box::new(on_response), |packet| {
            let buffer_index = packet.attach_buffer(contents);
            packet.push_json(&(hook_ids, path, namespace, suffix, plugin_data, attributes, loader, buffer_index));
        });
    }
}

fn encode_trigger(trigger: &BuildTrigger) -> (&'static str, Option<&str>) {
    match trigger {
        BuildTrigger::Request => ("request", None),
        BuildTrigger::WatchStarted => ("watch", None),
        BuildTrigger::Change(path) => ("change", path.as_deref()),
    }
}

impl BuildListener for NodeHost {
    fn on_start(&self, trigger: &BuildTrigger, callback: Callback<Vec<Diagnostic>>) {
        let on_response = move |mut response: Response| callback(response.take_report().diagnostics);
        self.send_event("start", self.has_on_start, Box::new(on_response), |packet| {
            packet.push_json(&encode_trigger(trigger))
        });
    }

    fn on_end(&self, result: BuildResult, callback: Callback<()>) {
        let retains_contents = self.retains_contents.load(Ordering::Relaxed);
        let write_payload = |packet: &mut Packet| packet.push_build_result(result, retains_contents);
        self.send_event("end", self.has_on_end, Box::new(|_| callback(())), write_payload);
    }
}
