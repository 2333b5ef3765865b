//! Calls `onResolve` hooks, and implements `build.resolve`.

use rustc_hash::FxHashMap;

use super::{ImportRequest, Importer, resolve_imports};
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::escape::quote;
use crate::base::paths;
use crate::ir::meta_glob::MetaGlob;
use crate::resolve::Resolver;
use crate::scan::key::{Edge, ImportMetadata, ModuleKey, Origin};
use crate::scan::plugins::{PendingResponse, call_host, find_matching_hooks};
use crate::scan::task_output::TaskOutput;
use crate::scan::{Plugins, ResolveArgs, ResolveResponse, ResolveResult, Scanner};

/// `build.resolve` reports a module that a `browser` map disables in this namespace, so that `onResolve` can return it.
const DISABLED_NAMESPACE: &str = "(disabled)";

/// Returns one element for each of `requests`, which is `None` if no hook resolved that request.
pub(super) async fn run_resolve_hooks(
    plugins: &Plugins,
    resolver: &Resolver,
    importer: &Importer<'_>,
    requests: &[ImportRequest<'_>],
    output: &mut TaskOutput,
) -> Vec<Option<Edge<ModuleKey>>> {
    // Every call starts before the first is awaited. Equal requests share the call of the first one.
    let mut first_indices = FxHashMap::default();
    let mut calls = Vec::with_capacity(requests.len());
    for (index, request) in requests.iter().enumerate() {
        let first_index = *first_indices.entry((request.specifier, request.kind, request.attributes)).or_insert(index);
        let needs_call = first_index == index
            && request.glob.is_none()
            && !request.is_hidden_from_plugins()
            && request.package_reference.is_none()
            && !MetaGlob::is_specifier(request.specifier);
        calls.push((first_index, if needs_call { start_call(plugins, importer, request, output) } else { None }));
    }

    let mut edges: Vec<Option<Edge<ModuleKey>>> = Vec::with_capacity(requests.len());
    for (request, (first_index, pending)) in requests.iter().zip(calls) {
        let Some(pending) = pending else {
            edges.push(edges.get(first_index).cloned().flatten());
            continue;
        };
        let mut response = pending.wait().await;
        response.report.diagnostics.extend(validate_response(&response));
        // Unlike an import, a URL need not resolve to a file.
        if request.url_usage.is_some() && has_errors(&response.report.diagnostics) {
            response = ResolveResponse::default();
        }
        for diagnostic in &mut response.report.diagnostics {
            importer.attach_location(diagnostic, request);
        }
        let is_success = output.record_plugin_report(&mut response.report, resolver);
        edges.push(if is_success {
            create_edge(response, request, resolver)
        } else {
            Some(request.to_external_edge())
        });
    }
    edges
}

/// Returns `None` if no filter matches `request`.
fn start_call(
    plugins: &Plugins,
    importer: &Importer,
    request: &ImportRequest,
    output: &mut TaskOutput,
) -> Option<PendingResponse<ResolveResponse>> {
    let namespace = request.namespace.unwrap_or(importer.namespace);
    let mut errors = Vec::new();
    let hook_ids = find_matching_hooks(&plugins.on_resolve, request.specifier, namespace, &mut errors);
    for mut error in errors {
        importer.attach_location(&mut error, request);
        output.diagnostics.push(error);
    }
    if hook_ids.is_empty() {
        return None;
    }
    let args = ResolveArgs {
        path: request.specifier.into(),
        importer: importer.path.into(),
        namespace: namespace.into(),
        resolve_dir: importer.resolve_dir.into(),
        kind: request.kind,
        plugin_data: importer.plugin_data,
        attributes: request.attributes.to_vec(),
    };
    Some(call_host(|callback| plugins.host.resolve(hook_ids, args, callback)))
}

fn validate_response(response: &ResolveResponse) -> Option<Diagnostic> {
    let (path, suffix, plugin_name) = (&response.path, &response.suffix, &response.report.plugin_name);
    if !suffix.is_empty() && !suffix.starts_with(['?', '#']) {
        let text =
            format!("Invalid path suffix {} returned from plugin (must start with \"?\" or \"#\")", quote(suffix));
        return Some(Diagnostic::error(text));
    }
    if !suffix.is_empty() && path.is_empty() {
        let text = "Returning \"suffix\" doesn't do anything when \"path\" is empty";
        return Some(Diagnostic { plugin_name: plugin_name.clone(), ..Diagnostic::warning("", text) });
    }
    let is_file = !path.is_empty() && !response.external && matches!(&*response.namespace, "" | "file");
    if is_file && !paths::is_absolute(path) {
        return Some(Diagnostic::error(format!(
            "Plugin {} returned a non-absolute path: {path} (set a namespace if this is not a file path)",
            quote(plugin_name)
        )));
    }
    None
}

/// Returns `None` if `response` leaves `request` to the built-in resolver.
fn create_edge(response: ResolveResponse, request: &ImportRequest, resolver: &Resolver) -> Option<Edge<ModuleKey>> {
    let has_side_effects = response.side_effects != Some(false);
    if response.external {
        let path = match &*response.path {
            "" => request.specifier.to_owned(),
            path if response.namespace == "file" && paths::is_absolute(path) => {
                resolver.settings.get_external_path(path)
            }
            path => path.to_owned(),
        };
        return Some(Edge::External { path: (path + &response.suffix).into(), has_side_effects });
    }
    if response.path.is_empty() {
        return None;
    }
    let (origin, path) = match &*response.namespace {
        "" | "file" => (Origin::File, paths::join(&resolver.settings.working_dir, &response.path)),
        DISABLED_NAMESPACE => (Origin::Disabled, response.path),
        "dataurl" => (Origin::DataUrl, response.path),
        namespace => (Origin::Namespace(namespace.into()), response.path),
    };
    let metadata = ImportMetadata {
        is_resolved_by_plugin: true,
        plugin_data: response.plugin_data,
        marked_pure_by: if has_side_effects { None } else { Some(response.report.plugin_name.into()) },
        ..ImportMetadata::new(request.kind)
    };
    Some(Edge::Module(request.create_key(origin, path.into(), response.suffix.into()), metadata))
}

pub(in crate::scan) async fn run_build_resolve(
    scanner: &Scanner,
    resolver: &Resolver,
    args: &ResolveArgs,
    plugin_name: &str,
) -> ResolveResult {
    let resolve_dir =
        (!args.resolve_dir.is_empty()).then(|| paths::join(&resolver.settings.working_dir, &args.resolve_dir));
    let directory = resolve_dir.as_ref().and_then(|path| resolver.fs.get_directory(path));
    let importer = Importer {
        path: &args.importer,
        namespace: &args.namespace,
        resolve_dir: resolve_dir.as_deref().unwrap_or_default(),
        directory: directory.as_deref(),
        source: None,
        plugin_name,
        plugin_data: args.plugin_data,
    };
    let request = ImportRequest { attributes: &args.attributes, ..ImportRequest::new(&args.path, args.kind) };
    let mut output = TaskOutput::default();
    let edge = resolve_imports(scanner, resolver, &importer, &[request], &mut output).await.pop();
    scanner.state.lock().dependencies.add_plugin_paths(&output.dependencies);
    let result = match edge {
        Some(edge) if !has_errors(&output.diagnostics) => create_resolve_result(edge, resolver),
        _ => ResolveResult::default(),
    };
    ResolveResult { diagnostics: output.diagnostics, ..result }
}

fn create_resolve_result(edge: Edge<ModuleKey>, resolver: &Resolver) -> ResolveResult {
    match edge {
        Edge::External { path, has_side_effects } => ResolveResult {
            path: path.to_string(),
            external: true,
            side_effects: has_side_effects,
            ..ResolveResult::default()
        },
        Edge::Module(key, metadata) => {
            let is_pure_in_package =
                key.origin == Origin::File && !metadata.is_resolved_by_plugin && !resolver.has_side_effects(&key.path);
            ResolveResult {
                path: key.path.to_string(),
                side_effects: !metadata.is_marked_pure(is_pure_in_package),
                namespace: if key.origin == Origin::Disabled { DISABLED_NAMESPACE } else { key.get_namespace() }.into(),
                suffix: key.suffix.into(),
                plugin_data: metadata.plugin_data,
                ..ResolveResult::default()
            }
        }
    }
}
