//! Resolves the imports of a module to edges: by `onResolve` hooks first, then by the built-in resolver.

mod node;
mod plugins;
mod urls;

use std::sync::Arc;

pub(super) use self::plugins::run_build_resolve;
use super::generated::remove_query_flags;
use super::glob::{GlobImport, MetaGlobImport};
use super::key::{Edge, ImportMetadata, ModuleKey, Origin};
use super::page::UrlResolver;
use super::task_output::TaskOutput;
use super::{PluginData, Scanner};
use crate::base::diagnostics::{Diagnostic, Note};
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::{Source, TextRange};
use crate::ir::meta_glob::MetaGlob;
use crate::ir::object::{ImportKind, ImportPhase, ImportRecord, PackageReference, UrlUsage};
use crate::ir::page::PageUsage;
use crate::ir::stylesheet::StyleImport;
use crate::options::{Loader, Platform};
use crate::resolve::fs::DirectoryInfo;
use crate::resolve::{ResolveKind, Resolved, Resolver};

#[derive(Clone, Copy, Default)]
pub(super) struct Importer<'a> {
    pub path: &'a str,
    pub namespace: &'a str,
    /// Empty if the importer has no resolve directory.
    pub resolve_dir: &'a str,
    /// The directory at `resolve_dir`, if it exists.
    pub directory: Option<&'a DirectoryInfo>,
    /// `None` if the imports have no source location.
    pub source: Option<&'a Source>,
    /// The plugin that loaded the importer, or empty.
    pub plugin_name: &'a str,
    pub plugin_data: PluginData,
}

impl Importer<'_> {
    /// Gives `diagnostic` the location of `request`, unless it has a location.
    fn attach_location(&self, diagnostic: &mut Diagnostic, request: &ImportRequest) {
        if diagnostic.location.is_none() {
            diagnostic.location = self.source.map(|source| source.get_location(request.range));
        }
    }
}

/// An import in a script or a stylesheet, an entry point, or the argument of `build.resolve`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ImportRequest<'a> {
    pub specifier: &'a str,
    pub kind: ResolveKind,
    pub range: TextRange,
    pub attributes: &'a [(String, String)],
    /// The import is inside `try` or before `.catch()`, so a failure to resolve it is not an error.
    pub handles_errors: bool,
    /// Set if `specifier` is a glob pattern. Holds the kind of the original call.
    pub glob: Option<ImportKind>,
    /// Set for `new URL(specifier, import.meta.url)`.
    pub url_usage: Option<UrlUsage>,
    pub package_reference: Option<&'a PackageReference>,
    pub is_source_phase: bool,
    /// Set for a reference in a page.
    pub page_usage: Option<PageUsage>,
    /// See [`crate::ir::page::PageReference::inline_code`].
    pub inline_code: Option<&'a Arc<str>>,
    /// Overrides the importer's namespace: an entry point that names a file is in the `file` namespace.
    pub namespace: Option<&'a str>,
}

impl<'a> From<&'a ImportRecord> for ImportRequest<'a> {
    fn from(import: &'a ImportRecord) -> Self {
        let attributes = import.attributes.as_ref().filter(|attributes| !attributes.is_assertion);
        Self {
            range: import.source,
            attributes: attributes.map_or(&[], |attributes| &attributes.entries),
            handles_errors: import.handles_errors,
            package_reference: import.package_reference.as_deref(),
            glob: import.glob,
            is_source_phase: import.phase == Some(ImportPhase::Source),
            url_usage: if let ImportKind::Url(usage) = import.kind { Some(usage) } else { None },
            ..Self::new(&import.specifier, import.kind.into())
        }
    }
}

impl<'a> From<&'a StyleImport> for ImportRequest<'a> {
    fn from(import: &'a StyleImport) -> Self {
        Self { range: import.source, ..Self::new(&import.specifier, import.kind.into()) }
    }
}

impl<'a> ImportRequest<'a> {
    pub fn new(specifier: &'a str, kind: ResolveKind) -> Self {
        Self { specifier, kind, ..Self::default() }
    }

    pub fn to_external_edge<M>(self) -> Edge<M> {
        let path = if self.page_usage.is_some() { "" } else { self.specifier };
        Edge::External { path: path.into(), has_side_effects: true }
    }

    pub fn create_key(&self, origin: Origin, path: Arc<str>, suffix: Box<str>) -> ModuleKey {
        let mut attributes: Box<[_]> = self.attributes.into();
        attributes.sort();
        // `?inline` and the like turn a style sheet into a script, which another style sheet cannot import.
        let is_stylesheet = matches!(self.kind, ResolveKind::ImportRule | ResolveKind::ComposesFrom);
        let suffix = if is_stylesheet { remove_query_flags(&suffix).into() } else { suffix };
        ModuleKey { origin, path, suffix, attributes }
    }
}

/// Returns one edge for each of `requests`. A request that fails becomes external, and adds a diagnostic to `output`.
pub(super) async fn resolve_imports(
    scanner: &Scanner,
    resolver: &Resolver,
    importer: &Importer<'_>,
    requests: &[ImportRequest<'_>],
    output: &mut TaskOutput,
) -> Vec<Edge<ModuleKey>> {
    let plugin_edges = match &scanner.plugins {
        Some(plugins) if !plugins.on_resolve.is_empty() => {
            Box::pin(plugins::run_resolve_hooks(plugins, resolver, importer, requests, output)).await
        }
        _ => Vec::new(),
    };
    let mut plugin_edges = plugin_edges.into_iter();
    let mut edges = Vec::with_capacity(requests.len());
    for request in requests {
        let result = resolve_request(scanner, resolver, importer, request, plugin_edges.next().flatten());
        if let Some(mut warning) = check_path_case(resolver, importer, request, &result) {
            importer.attach_location(&mut warning, request);
            output.diagnostics.push(warning);
        }
        edges.push(result.unwrap_or_else(|mut diagnostic| {
            if !request.handles_errors {
                importer.attach_location(&mut diagnostic, request);
                output.diagnostics.push(*diagnostic);
            }
            request.to_external_edge()
        }));
    }
    edges
}

fn check_path_case(
    resolver: &Resolver,
    importer: &Importer,
    request: &ImportRequest,
    result: &Result<Edge<ModuleKey>, Box<Diagnostic>>,
) -> Option<Diagnostic> {
    let resolved_path = match result {
        Ok(Edge::Module(key, metadata)) if key.origin == Origin::File && !metadata.is_resolved_by_plugin => {
            Some(&*key.path)
        }
        Ok(_) => return None,
        Err(_) => None,
    };
    resolver.check_path_case(importer.directory?, request.specifier, resolved_path)
}

/// `plugin_edge` is the result of the `onResolve` hooks.
fn resolve_request(
    scanner: &Scanner,
    resolver: &Resolver,
    importer: &Importer,
    request: &ImportRequest,
    plugin_edge: Option<Edge<ModuleKey>>,
) -> Result<Edge<ModuleKey>, Box<Diagnostic>> {
    // A style sheet for `?inline` or `?url` is resolved as any other import.
    if let Some(usage) = request.url_usage
        && !matches!(usage, UrlUsage::Stylesheet | UrlUsage::StylesheetText)
    {
        return Ok(urls::resolve_url(scanner, resolver, importer, request.specifier, usage, plugin_edge));
    }
    if let Some(reference) = request.package_reference {
        let key = ModuleKey::new(Origin::PackageReference(Box::new(reference.clone())), importer.path.into());
        return Ok(Edge::Module(key, ImportMetadata::new(request.kind)));
    }
    let url_resolver = UrlResolver { scanner, resolver, importer };
    if let Some(usage) = request.page_usage {
        return url_resolver.resolve_page_url(request, usage, plugin_edge);
    }
    let result = match plugin_edge.or_else(|| url_resolver.resolve_root_import(request)) {
        Some(edge) => Ok(edge),
        None => resolve_without_plugins(resolver, importer, request)
            .or_else(|error| node::recover_failed_request(scanner, resolver, importer, request).ok_or(error))
            .map_err(|error| url_resolver.relax_error(request, error)),
    };
    match result {
        Ok(Edge::External { .. }) => result,
        _ if request.kind == ResolveKind::RequireResolve && importer.source.is_some() => {
            let text =
                format!("{} should be marked as external for use with \"require.resolve\"", quote(request.specifier));
            Err(Box::new(Diagnostic::warning("require-resolve-not-external", text)))
        }
        Ok(Edge::Module(key, metadata)) if request.is_source_phase => {
            Ok(Edge::Module(to_source_phase_key(scanner, key, request.specifier)?, metadata))
        }
        _ => result,
    }
}

/// Returns the key of the module whose default export is the value of `import source` for `key`.
fn to_source_phase_key(scanner: &Scanner, key: ModuleKey, specifier: &str) -> Result<ModuleKey, Box<Diagnostic>> {
    if key.origin != Origin::File || paths::get_extension(&key.path) != ".wasm" {
        let text = format!("Cannot use \"import source\" with {} because it is not a \".wasm\" file", quote(specifier));
        return Err(Box::new(Diagnostic::error(text)));
    }
    // The import of a copied file stays in the output, so the runtime compiles the file.
    let is_copied = scanner.loaders.find_loader(&key.path) == Some(Loader::Copy);
    Ok(if is_copied { key } else { ModuleKey::new(Origin::WasmSource, key.path) })
}

fn resolve_without_plugins(
    resolver: &Resolver,
    importer: &Importer,
    request: &ImportRequest,
) -> Result<Edge<ModuleKey>, Box<Diagnostic>> {
    let mut metadata = ImportMetadata::new(request.kind);
    if let Some(glob) = MetaGlob::from_specifier(request.specifier) {
        let import = Box::new(MetaGlobImport { glob, resolve_dir: importer.resolve_dir.to_owned() });
        return Ok(Edge::Module(ModuleKey::new(Origin::MetaGlob(import), importer.path.into()), metadata));
    }
    if let Some(kind) = request.glob {
        let mut glob = GlobImport::new(kind, request.specifier, importer.resolve_dir);
        // The loader of an addon tries each directory that a build may have created.
        glob.is_optional = request.handles_errors && resolver.settings.compile.platform == Platform::Node;
        let path = glob.get_module_path();
        return Ok(Edge::Module(
            request.create_key(Origin::Glob(Box::new(glob)), path.into(), Box::default()),
            metadata,
        ));
    }
    let (resolved, suffix) = if importer.directory.is_none()
        && let Some(resolved) = resolver.resolve_relative(importer.resolve_dir, request.specifier, request.kind)
    {
        (resolved, Box::default())
    } else {
        let result = resolver.resolve(importer.directory, request.specifier, request.kind, importer.path);
        result.map_err(|error| explain_missing_resolve_dir(error, importer, request.specifier))?
    };
    let (origin, path) = match resolved {
        Resolved::External { path, has_side_effects } => {
            let path = if suffix.is_empty() { path } else { format!("{path}{suffix}").into() };
            return Ok(Edge::External { path, has_side_effects });
        }
        Resolved::File { path, require_path } => {
            metadata.require_path = require_path;
            (Origin::File, path)
        }
        Resolved::Disabled(path) => (Origin::Disabled, path),
        Resolved::DataUrl => (Origin::DataUrl, request.specifier.into()),
    };
    Ok(Edge::Module(request.create_key(origin, path, suffix), metadata))
}

/// Replaces the notes of `error` if a plugin loaded `importer` without a `resolveDir`.
fn explain_missing_resolve_dir(mut error: Box<Diagnostic>, importer: &Importer, specifier: &str) -> Box<Diagnostic> {
    if importer.resolve_dir.is_empty() && !importer.plugin_name.is_empty() {
        let file_clause = match importer.source {
            Some(source) => format!(" for the file {}", quote(&source.display_path)),
            None => String::new(),
        };
        let text = format!(
            "The plugin {} didn't set a resolve directory{file_clause}, so rbundle did not search for {} on the file \
             system.",
            quote(importer.plugin_name),
            quote(specifier),
        );
        error.notes = vec![Note { text, location: None }];
    }
    error
}
