//! Resolves the specifier of `new URL(specifier, import.meta.url)`.

use std::sync::Arc;

use super::Importer;
use crate::base::paths;
use crate::ir::object::UrlUsage;
use crate::resolve::{ResolveKind, Resolved, Resolver};
use crate::scan::Scanner;
use crate::scan::key::{Edge, ImportMetadata, ModuleKey, Origin};

/// `plugin_edge` is the result of the `onResolve` hooks. An external edge with an empty path leaves the URL unchanged.
pub(super) fn resolve_url(
    scanner: &Scanner,
    resolver: &Resolver,
    importer: &Importer,
    specifier: &str,
    usage: UrlUsage,
    plugin_edge: Option<Edge<ModuleKey>>,
) -> Edge<ModuleKey> {
    let is_asset = usage == UrlUsage::Asset;
    let path = match plugin_edge {
        Some(edge @ Edge::External { .. }) => return edge,
        // There is no directory for a second output file.
        _ if scanner.options.outdir.is_none() => None,
        Some(edge @ Edge::Module(..)) if !is_asset => return edge,
        Some(Edge::Module(key, _)) if key.origin == Origin::File => resolver.fs.find_file_at(&key.path).map(Arc::from),
        // A virtual module is a plugin's JavaScript for importing the asset, not the bytes of the asset.
        _ => find_file(resolver, importer, specifier, is_asset),
    };
    let Some(path) = path else { return Edge::External { path: Arc::default(), has_side_effects: false } };
    let origin = if is_asset { Origin::UrlAsset } else { Origin::File };
    Edge::Module(ModuleKey::new(origin, path), ImportMetadata::new(ResolveKind::UrlToken))
}

/// A URL is relative even without `./`. If no such file exists, a bare `specifier` may be a path in a package.
fn find_file(resolver: &Resolver, importer: &Importer, specifier: &str, is_asset: bool) -> Option<Arc<str>> {
    let url_path = specifier.split(['?', '#']).next()?;
    // Rejects a directory, and a hidden file such as `.env`, whose secrets must not reach the output.
    if url_path.rsplit('/').next().is_some_and(|name| name.is_empty() || name.starts_with('.')) {
        return None;
    }
    let directory = importer.directory?;
    let resolve_import = |specifier: &str| {
        let (resolved, _) =
            resolver.resolve(Some(directory), specifier, ResolveKind::ImportStatement, importer.path).ok()?;
        Some(resolved)
    };
    let is_bare = paths::is_bare(url_path);
    match resolve_import(&if is_bare { format!("./{url_path}") } else { url_path.to_owned() }) {
        Some(Resolved::External { .. }) => return None,
        // A worker is a module, so its extension may be implicit. An asset must be named exactly.
        Some(Resolved::File { path, .. }) if !is_asset => return Some(path),
        _ => {}
    }
    let decoded_path = paths::from_url(url_path);
    if let Some(path) = resolver.fs.find_file_at(&paths::join(&directory.path, &decoded_path)) {
        return Some(path.into());
    }
    if is_bare
        && url_path.contains('/')
        && let Some(Resolved::File { path, .. }) = resolve_import(url_path)
        && (!is_asset || paths::get_extension(&path) == paths::get_extension(&decoded_path))
    {
        return Some(path);
    }
    None
}
