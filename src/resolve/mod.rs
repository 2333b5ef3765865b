//! Resolves import specifiers to files, by Node's algorithm with the extensions of bundlers and TypeScript.
//!
//! Invariant: a [`Resolver`] caches the file system and never invalidates an entry. When a file that it depends on
//! changes, its owner replaces the whole resolver.

mod errors;
mod exports;
mod externals;
pub(crate) mod fs;
mod json;
mod kind;
mod package;
mod path_case;
mod patterns;
mod scopes;
mod search;
mod settings;
mod specifier;
#[cfg(test)]
mod tests;
mod tsconfig;
mod yarn;

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use self::fs::{CachedFileSystem, DirectoryInfo};
use self::json::JsonFile;
pub(crate) use self::kind::ResolveKind;
use self::search::Search;
pub(crate) use self::settings::ResolverSettings;
use self::specifier::find_suffix_start;
pub(crate) use self::specifier::{is_node_builtin, split_package_name};
use self::tsconfig::Solution;
pub(crate) use self::tsconfig::{Tsconfig, parse_raw_tsconfig};
use crate::base::diagnostics::Diagnostic;
use crate::base::paths;
use crate::options::target::Feature;
use crate::options::{Loader, Platform};

#[derive(Clone, Debug)]
pub(crate) enum Resolved {
    File {
        path: Arc<str>,
        /// The `main` file of a package whose `module` file is `path`. It replaces `path` if the build also contains
        /// it, so that the package has one instance.
        require_path: Option<Arc<str>>,
    },
    /// Mapped to `false` by a `browser` map. Holds a path, or the name of a package that is not installed.
    Disabled(Arc<str>),
    DataUrl,
    External {
        path: Arc<str>,
        has_side_effects: bool,
    },
}

impl Resolved {
    fn file(path: String) -> Self {
        Self::File { path: path.into(), require_path: None }
    }

    fn external(path: &str) -> Self {
        Self::External { path: path.into(), has_side_effects: true }
    }
}

pub(crate) struct Resolver {
    pub settings: Arc<ResolverSettings>,
    pub fs: CachedFileSystem,
    /// The errors and warnings in the configuration files that have been read.
    pub diagnostics: Mutex<Vec<Diagnostic>>,
    /// From the `tsconfig` or `tsconfigRaw` option.
    explicit_solution: OnceLock<Option<Arc<Solution>>>,
    yarn_manifest: OnceLock<Option<pnp::Manifest>>,
    /// Keyed by `compute_cache_key`. Relative specifiers are not cached, because resolving one is faster than caching it.
    bare_specifier_cache: DashMap<u128, Resolved, FxBuildHasher>,
}

impl Resolver {
    /// `is_tracking` enables [`CachedFileSystem::find_change`].
    pub fn new(settings: Arc<ResolverSettings>, is_tracking: bool) -> Self {
        Self {
            fs: CachedFileSystem::new(settings.preserve_symlinks, is_tracking),
            settings,
            diagnostics: Mutex::default(),
            explicit_solution: OnceLock::new(),
            yarn_manifest: OnceLock::new(),
            bare_specifier_cache: DashMap::default(),
        }
    }

    /// Clears the cache if a cached file has changed. Requires `is_tracking`.
    pub fn refresh_cache(&mut self) {
        if self.fs.has_changed() {
            self.clear_cache();
        }
    }

    pub fn clear_cache(&mut self) {
        *self = Self::new(self.settings.clone(), true);
    }

    /// Resolves `original_specifier` in `directory`. Also returns the `?query` or `#hash` that had to be removed.
    /// The error has no location.
    pub fn resolve(
        &self,
        directory: Option<&DirectoryInfo>,
        original_specifier: &str,
        kind: ResolveKind,
        importer_path: &str,
    ) -> Result<(Resolved, Box<str>), Box<Diagnostic>> {
        let aliased = self.settings.apply_alias(original_specifier);
        let specifier = aliased.as_deref().unwrap_or(original_specifier);
        // The substitution of an alias is resolved in the working directory.
        let working_dir = if aliased.is_some() { self.fs.get_directory(&self.settings.working_dir) } else { None };
        let directory = if aliased.is_some() { working_dir.as_deref() } else { directory };
        if let Some(resolved) = self.resolve_without_search(specifier, kind) {
            return Ok((resolved, Box::default()));
        }
        let mut search = Search::new(self, kind, importer_path);
        match directory.and_then(|directory| self.search_with_suffix(&mut search, directory, specifier)) {
            Some((Resolved::File { path, .. }, suffix)) if self.is_external_file(&path, kind) => {
                Ok((Resolved::external(&(self.settings.get_external_path(&path) + suffix)), Box::default()))
            }
            Some((resolved, suffix)) => Ok((resolved, suffix.into())),
            None => {
                let error = self.create_error(directory, original_specifier, aliased.as_deref(), kind, search.notes);
                Err(Box::new(error))
            }
        }
    }

    /// Resolves a relative `specifier` in `directory`, which need not exist.
    pub fn resolve_relative(&self, directory: &str, specifier: &str, kind: ResolveKind) -> Option<Resolved> {
        if directory.is_empty() || !paths::is_relative(specifier) {
            return None;
        }
        let resolved = self
            .resolve_without_search(specifier, kind)
            .or_else(|| Search::new(self, kind, "").resolve_path(directory, specifier))?;
        match resolved {
            Resolved::File { path, .. } if self.is_external_file(&path, kind) => Some(self.to_external_file(&path)),
            resolved => Some(resolved),
        }
    }

    /// `?` and `#` are valid in file names, so they start a suffix only if the whole `specifier` does not resolve.
    fn search_with_suffix<'a>(
        &self,
        search: &mut Search,
        directory: &DirectoryInfo,
        specifier: &'a str,
    ) -> Option<(Resolved, &'a str)> {
        if let Some(resolved) = self.search_with_cache(search, directory, specifier) {
            return Some((resolved, ""));
        }
        let (path, suffix) = specifier.split_at(find_suffix_start(specifier)?);
        Some((self.search_with_cache(search, directory, path)?, suffix))
    }

    fn search_with_cache(&self, search: &mut Search, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        if !paths::is_bare(specifier) {
            return search.resolve_specifier_or_url(directory, specifier);
        }
        let key = self.compute_cache_key(search, directory, specifier);
        if let Some(cached) = self.bare_specifier_cache.get(&key) {
            return Some(cached.clone());
        }
        let resolved = search.resolve_specifier_or_url(directory, specifier)?;
        self.bare_specifier_cache.insert(key, resolved.clone());
        Some(resolved)
    }

    fn compute_cache_key(&self, search: &Search, directory: &DirectoryInfo, specifier: &str) -> u128 {
        // `directory` lives as long as the resolver, and its alignment leaves the low bits of its address for `kind`.
        let seed = std::ptr::from_ref(directory).addr() + search.kind as usize;
        // The files of one directory may belong to projects with different `paths`.
        let tsconfig = self.find_tsconfig(directory, search.importer_path);
        let tsconfig_address = tsconfig.map_or(0, |tsconfig| Arc::as_ptr(tsconfig).addr());
        xxh3_128_with_seed(specifier.as_bytes(), seed as u64) ^ tsconfig_address as u128
    }

    /// Resolves URLs, externals and Node's built-in modules, none of which need the file system.
    fn resolve_without_search(&self, specifier: &str, kind: ResolveKind) -> Option<Resolved> {
        let is_remote_url = ["http://", "https://", "//"].iter().any(|prefix| specifier.starts_with(prefix));
        let is_same_document_url =
            kind == ResolveKind::UrlToken && (specifier.is_empty() || specifier.starts_with('#'));
        if is_remote_url || is_same_document_url || self.is_external_specifier(specifier, kind) {
            return Some(self.resolve_builtin(specifier, kind).unwrap_or_else(|| Resolved::external(specifier)));
        }
        if specifier.starts_with("data:") {
            let is_module = kind != ResolveKind::UrlToken && Loader::from_data_url(specifier).is_some();
            return Some(if is_module { Resolved::DataUrl } else { Resolved::external(specifier) });
        }
        self.resolve_builtin(specifier, kind)
    }

    fn is_external_specifier(&self, specifier: &str, kind: ResolveKind) -> bool {
        let externals = &self.settings.external_specifiers;
        kind != ResolveKind::EntryPoint
            && (externals.contains(specifier)
                || paths::is_bare(specifier) && externals.contains_parent_package(specifier))
    }

    fn is_external_file(&self, path: &str, kind: ResolveKind) -> bool {
        kind != ResolveKind::EntryPoint && self.settings.external_files.contains(path)
    }

    fn to_external_file(&self, path: &str) -> Resolved {
        Resolved::external(&self.settings.get_external_path(path))
    }

    fn resolve_builtin(&self, specifier: &str, kind: ResolveKind) -> Option<Resolved> {
        let options = &self.settings.compile;
        if options.platform != Platform::Node || kind.is_css() {
            return None;
        }
        let Some(name) = specifier.strip_prefix("node:") else {
            return is_node_builtin(specifier)
                .then(|| Resolved::External { path: specifier.into(), has_side_effects: false });
        };
        let is_emitted_as_require = kind.is_require()
            || !options.format.keeps_module_syntax()
            || kind == ResolveKind::DynamicImport && !options.target.supports(Feature::DynamicImport);
        let prefix_feature =
            if is_emitted_as_require { Feature::NodeColonPrefixRequire } else { Feature::NodeColonPrefixImport };
        // Some built-in modules, such as `node:test`, exist only with the prefix.
        let has_unprefixed_name = is_node_builtin(name);
        let path = if has_unprefixed_name && !options.target.supports(prefix_feature) { name } else { specifier };
        Some(Resolved::External { path: path.into(), has_side_effects: !has_unprefixed_name })
    }
}
