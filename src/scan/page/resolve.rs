//! Resolves the URLs of pages, and the root-relative specifiers in the scripts and style sheets of an app.

use std::sync::Arc;

use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::ir::page::PageUsage;
use crate::options::Loader;
use crate::resolve::{ResolveKind, Resolved, Resolver, is_node_builtin};
use crate::scan::Scanner;
use crate::scan::imports::{ImportRequest, Importer};
use crate::scan::key::{Edge, ImportMetadata, ModuleKey, Origin};

const URL_QUERY: &str = "?url";

/// Resolves the URLs of one importer.
pub(in crate::scan) struct UrlResolver<'a> {
    pub scanner: &'a Scanner,
    pub resolver: &'a Resolver,
    pub importer: &'a Importer<'a>,
}

/// Splits `url` before its `?query` or `#fragment`.
fn split_suffix(url: &str) -> (&str, &str) {
    url.split_at(url.find(['?', '#']).unwrap_or(url.len()))
}

/// Resolves the `..` segments of a root-relative `url_path`, which cannot leave the root. The result has no leading `/`.
fn normalize_root_path(url_path: &str) -> String {
    let mut segments = Vec::new();
    for segment in url_path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            name => segments.push(name),
        }
    }
    segments.join("/")
}

fn create_unchanged_edge() -> Edge<ModuleKey> {
    Edge::External { path: Arc::default(), has_side_effects: false }
}

fn create_unresolved_url_diagnostic(url: &str, is_warning: bool) -> Box<Diagnostic> {
    let text = format!("Could not resolve {}", quote(url));
    let diagnostic = if is_warning {
        Diagnostic::warning("unresolved-html-url", text + ", so the URL stays unchanged")
    } else {
        Diagnostic::error(text)
    };
    let note = format!("If the server provides this URL, add {} to \"external\".", quote(split_suffix(url).0));
    Box::new(diagnostic.with_note(note, None))
}

impl UrlResolver<'_> {
    /// Resolves a URL in a page. `plugin_edge` is the result of the `onResolve` hooks.
    pub fn resolve_page_url(
        &self,
        request: &ImportRequest,
        usage: PageUsage,
        plugin_edge: Option<Edge<ModuleKey>>,
    ) -> Result<Edge<ModuleKey>, Box<Diagnostic>> {
        let metadata = ImportMetadata::new(request.kind);
        if let Some(code) = request.inline_code {
            let key = ModuleKey::new(Origin::InlineScript(code.clone()), self.importer.path.into());
            return Ok(Edge::Module(ModuleKey { suffix: request.specifier.into(), ..key }, metadata));
        }
        let (mut key, metadata) = match plugin_edge {
            // A virtual module is a plugin's JavaScript for importing the asset, not the bytes of the asset.
            Some(Edge::Module(key, metadata)) if key.origin != Origin::File && !usage.is_code() => {
                (self.find_page_target(request, usage).ok().flatten().unwrap_or(key), metadata)
            }
            Some(Edge::Module(key, metadata)) => (key, metadata),
            Some(Edge::External { path, .. }) if *path == *request.specifier => return Ok(create_unchanged_edge()),
            Some(edge) => return Ok(edge),
            None => match self.find_page_target(request, usage)? {
                Some(key) => (key, metadata),
                None => return Ok(create_unchanged_edge()),
            },
        };
        if key.origin == Origin::File {
            let loader = self.scanner.loaders.find_loader(&key.path);
            key.origin = match usage {
                PageUsage::Link if !loader.is_some_and(Loader::is_asset) => return Ok(create_unchanged_edge()),
                PageUsage::Asset | PageUsage::Link => Origin::UrlAsset,
                PageUsage::ClassicScript => Origin::ClassicScript,
                _ => Origin::File,
            };
        }
        Ok(Edge::Module(key, metadata))
    }

    /// Returns `None` if the URL stays unchanged.
    fn find_page_target(
        &self,
        request: &ImportRequest,
        usage: PageUsage,
    ) -> Result<Option<ModuleKey>, Box<Diagnostic>> {
        let Self { resolver, importer, .. } = *self;
        let url_path = paths::from_url(split_suffix(request.specifier).0);
        if usage == PageUsage::Link && url_path.ends_with(".html") {
            return Ok(None);
        }
        let resolve_import = |specifier: &str| {
            resolver.resolve(importer.directory, specifier, request.kind, importer.path).map(|(resolved, _)| resolved)
        };
        let import_result = resolve_import(&url_path);
        if let Ok(Resolved::External { .. }) = import_result
            && !resolver.settings.external_packages
        {
            return Ok(None);
        }
        let is_root_relative = url_path.starts_with('/');
        let root = &resolver.settings.working_dir;
        let path = if is_root_relative {
            paths::join(root, &normalize_root_path(&url_path))
        } else {
            paths::join(importer.resolve_dir, &url_path)
        };
        if let Some(real_path) = resolver.fs.find_file_at(&path) {
            return Ok(Some(ModuleKey::new(Origin::File, real_path.into())));
        }
        if let Some(key) = paths::strip_directory(root, &path).and_then(|name| self.find_public_file(&name)) {
            return Ok(Some(key));
        }
        if usage == PageUsage::Link {
            return Ok(None);
        }
        // An implicit extension, an alias or a package.
        let by_path = if usage.is_code() { resolve_import(&path).ok() } else { None };
        if let Some(Resolved::File { path, .. }) = by_path.or(import_result.ok().filter(|_| !is_root_relative)) {
            return Ok(Some(ModuleKey::new(Origin::File, path)));
        }
        // The server may provide any root-relative URL, but a module script is what the page is built for.
        Err(create_unresolved_url_diagnostic(request.specifier, is_root_relative && usage != PageUsage::ModuleScript))
    }

    /// Resolves a specifier that starts with `/`, in a script or a style sheet, in the working directory and then in the
    /// public directory. Returns `None` to leave it to the resolver, which takes it as an absolute path.
    pub fn resolve_root_import(&self, request: &ImportRequest) -> Option<Edge<ModuleKey>> {
        let Self { scanner, resolver, importer } = *self;
        let is_root_relative = request.specifier.starts_with('/') && !request.specifier.starts_with("//");
        if !scanner.options.app.has_pages
            || !is_root_relative
            || request.kind == ResolveKind::EntryPoint
            || request.glob.is_some()
        {
            return None;
        }
        let root = resolver.fs.get_directory(&resolver.settings.working_dir)?;
        let resolve =
            |specifier: &str| Some(resolver.resolve(Some(&root), specifier, request.kind, importer.path).ok()?.0);
        if let Some(Resolved::External { .. }) = resolve(request.specifier) {
            return None;
        }
        let (url_path, suffix) = split_suffix(request.specifier);
        let name = normalize_root_path(&paths::from_url(url_path));
        let project_path = match request.kind {
            ResolveKind::UrlToken => resolver.fs.find_file_at(&paths::join(&root.path, &name)).map(Arc::from),
            _ => match resolve(&format!("./{name}")) {
                Some(Resolved::File { path, .. }) => Some(path),
                _ => None,
            },
        };
        let (origin, path) = match project_path {
            Some(path) => (Origin::File, path),
            None => {
                let key = self.find_public_file(&name)?;
                (if self.is_imported_as_url(request, &name, suffix) { key.origin } else { Origin::File }, key.path)
            }
        };
        let suffix = if origin != Origin::File && suffix == URL_QUERY { "" } else { suffix };
        Some(Edge::Module(request.create_key(origin, path, suffix.into()), ImportMetadata::new(request.kind)))
    }

    /// Whether `request` needs the URL of the public file `name`, and not its code or data.
    fn is_imported_as_url(&self, request: &ImportRequest, name: &str, suffix: &str) -> bool {
        let is_asset = self.scanner.loaders.find_loader(name).is_none_or(|loader| loader == Loader::File);
        request.kind == ResolveKind::UrlToken
            || suffix == URL_QUERY
            || is_asset && request.attributes.is_empty() && !suffix.starts_with('?')
    }

    /// In an app, turns the `error` of a `request` that may be harmless at run time into a warning.
    pub fn relax_error(&self, request: &ImportRequest, error: Box<Diagnostic>) -> Box<Diagnostic> {
        let specifier = request.specifier;
        match request.kind {
            _ if !self.scanner.options.app.has_pages => error,
            ResolveKind::UrlToken if specifier.starts_with('/') => create_unresolved_url_diagnostic(specifier, true),
            // Isomorphic code guards such a call, which otherwise rejects as it does without bundling.
            ResolveKind::DynamicImport if specifier.starts_with("node:") || is_node_builtin(specifier) => {
                let text =
                    format!("{} is built into Node, so this \"import()\" rejects in a browser", quote(specifier));
                Box::new(Diagnostic::warning("browser-builtin-import", text))
            }
            _ => error,
        }
    }

    /// `name` is relative to the public directory.
    fn find_public_file(&self, name: &str) -> Option<ModuleKey> {
        let public_dir = paths::to_string(self.scanner.options.app.public_dir.as_ref()?);
        let path = self.resolver.fs.find_file_at(&paths::join(&public_dir, name))?;
        Some(ModuleKey::new(Origin::PublicFile(name.into()), path.into()))
    }
}
