//! The native half of a context, or of one build with plugins.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use napi::bindgen_prelude::{Buffer, Either, Function, Unknown};
use napi::{Env, Error, Result};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::json;

use super::channel::Channel;
use super::packet::Packet;
use super::plugins::{NodeHost, RegisteredHooks, Response};
use super::{Contents, into_bytes, parse_json};
use crate::api::{Build, BuildInputs, BuildResult, Context};
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::paths;
use crate::resolve::ResolveKind;
use crate::scan::{PluginData, ResolveArgs, ResolveResult};

struct SessionState {
    context: Context,
    host: Arc<NodeHost>,
}

/// Also runs when a worker thread is terminated.
impl Drop for SessionState {
    fn drop(&mut self) {
        self.context.cancel();
        self.host.channel.close();
    }
}

#[napi]
pub struct Session {
    /// `None` after `close`.
    state: Option<SessionState>,
}

/// Returns a `Packet` with the errors if the options are invalid.
#[napi(catch_unwind)]
pub fn open_session(
    options: String,
    stdin: Option<Contents>,
    hooks: String,
    is_incremental: bool,
    on_events: Function<Packet, Unknown<'static>>,
) -> Result<Either<Session, Packet>> {
    let registered: RegisteredHooks = parse_json(&hooks)?;
    let host = NodeHost::new(Channel::new(&on_events)?, &registered);
    let create_context = || {
        let plugins = host.create_plugins(&registered).map_err(|error| vec![error])?;
        let stdin_contents = stdin.map(into_bytes).unwrap_or_default();
        let inputs = BuildInputs { stdin_contents, plugins, is_incremental };
        let build = Build::new(&options, inputs)?;
        Context::new(build, host.clone()).map_err(|error| vec![error])
    };
    Ok(match create_context() {
        Ok(context) => Either::A(Session { state: Some(SessionState { context, host }) }),
        Err(errors) => Either::B(Packet::from_build_result(BuildResult::from_errors(errors))),
    })
}

/// The arguments of `build.resolve`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResolveRequest {
    path: String,
    importer: String,
    namespace: String,
    resolve_dir: String,
    kind: ResolveKind,
    plugin_data: PluginData,
    plugin_name: String,
    with: Vec<(String, String)>,
}

fn encode_resolve_result(result: &ResolveResult) -> serde_json::Value {
    let filter_by_severity = |severity| -> Vec<&Diagnostic> {
        result.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).collect()
    };
    let (errors, warnings) = (filter_by_severity(Severity::Error), filter_by_severity(Severity::Warning));
    let ResolveResult { path, external, side_effects, namespace, suffix, plugin_data, .. } = result;
    json!({
        "errors": errors, "warnings": warnings, "path": path, "external": external,
        "sideEffects": side_effects, "namespace": namespace, "suffix": suffix, "pluginData": plugin_data,
    })
}

#[napi]
impl Session {
    fn get_state(&self) -> Result<&SessionState> {
        self.state.as_ref().ok_or_else(|| Error::from_reason("The context has been disposed"))
    }

    #[napi(catch_unwind)]
    pub fn get_working_directory(&self) -> Result<String> {
        Ok(self.get_state()?.context.build().working_dir().to_string_lossy().into_owned())
    }

    #[napi(catch_unwind)]
    pub fn get_output_directory(&self) -> Result<Option<String>> {
        Ok(self.get_state()?.context.build().outdir().map(|path| path.to_string_lossy().into_owned()))
    }

    #[napi(catch_unwind)]
    pub fn rebuild(&self, only_if_stale: bool) -> Result<()> {
        self.get_state()?.context.rebuild(only_if_stale);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn watch(&self, delay_ms: u32) -> Result<()> {
        self.get_state()?.context.watch(Duration::from_millis(delay_ms.into()));
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn unwatch(&self) -> Result<()> {
        self.get_state()?.context.unwatch();
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn cancel(&self) -> Result<()> {
        self.get_state()?.context.cancel();
        Ok(())
    }

    /// Sends `["done", id]` when every command sent so far has completed.
    #[napi(catch_unwind)]
    pub fn notify_when_idle(&self, id: u32) -> Result<()> {
        let SessionState { context, host } = self.get_state()?;
        let host = host.clone();
        context.notify_when_idle(Box::new(move |()| host.channel.send_event(|packet| packet.push_json(&("done", id)))));
        Ok(())
    }

    /// Sends `["done", id, result]`.
    #[napi(catch_unwind)]
    pub fn resolve(&self, id: u32, request: String) -> Result<()> {
        let SessionState { context, host } = self.get_state()?;
        let ResolveRequest { path, importer, namespace, mut resolve_dir, kind, plugin_data, plugin_name, with } =
            parse_json(&request)?;
        if !resolve_dir.is_empty() {
            let absolute = paths::absolute(context.build().working_dir(), Path::new(&resolve_dir));
            resolve_dir = absolute.to_string_lossy().into_owned();
        }
        let args = ResolveArgs { path, importer, namespace, resolve_dir, kind, plugin_data, attributes: with };
        let host = host.clone();
        let on_result = move |result: ResolveResult| {
            let result = encode_resolve_result(&result);
            host.channel.send_event(|packet| packet.push_json(&("done", id, result)));
        };
        context.resolve_path(args, plugin_name, Box::new(on_result));
        Ok(())
    }

    /// Completes the request `id`. `json` is `None` if no callback returned a result.
    #[napi(catch_unwind)]
    pub fn send_response(&self, id: u32, json: Option<String>, contents: Option<Contents>) {
        let Some(SessionState { context, host }) = &self.state else { return };
        let mut response = match json.as_deref().map(serde_json::from_str) {
            None => Response::default(),
            Some(Ok(response)) => response,
            Some(Err(error)) => Response::from_error(format!("Invalid result from a plugin: {error}")),
        };
        response.contents = contents.map(into_bytes);
        response.resolve_paths(context.build().working_dir());
        host.channel.dispatch_response(id, response);
    }

    #[napi(catch_unwind)]
    pub fn read_source_map(&self, path: String) -> Result<Option<Buffer>> {
        Ok(self.get_state()?.context.read_source_map(Path::new(&path)).map(Buffer::from))
    }

    #[napi(catch_unwind)]
    pub fn retain_contents(&self) -> Result<()> {
        self.get_state()?.host.retains_contents.store(true, Ordering::Relaxed);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn set_keep_alive(&self, env: &Env, keep_alive: bool) -> Result<()> {
        let Some(state) = &self.state else { return Ok(()) };
        state.host.channel.set_keep_alive(env, keep_alive)
    }

    #[napi(catch_unwind)]
    pub fn close(&mut self, env: &Env) -> Result<()> {
        self.set_keep_alive(env, false)?;
        self.state = None;
        Ok(())
    }
}
