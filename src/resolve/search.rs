//! The file system search for one specifier: Node's algorithm, with `browser` maps and tsconfig `paths`.

use std::sync::Arc;

use super::exports::{MapField, MapLookup, MapTarget};
use super::fs::{DirectoryInfo, MAX_MISSING_SEGMENTS};
use super::package::{BrowserTarget, Package};
use super::specifier::split_package_name;
use super::{ResolveKind, Resolved, Resolver};
use crate::base::diagnostics::Note;
use crate::base::escape::quote;
use crate::base::paths;
use crate::options::Platform;

/// TypeScript imports name the compiled file. Maps its extension to those of the possible source files.
const TYPESCRIPT_SOURCE_EXTENSIONS: [(&str, &[&str]); 4] =
    [(".js", &[".ts", ".tsx"]), (".jsx", &[".ts", ".tsx"]), (".mjs", &[".mts"]), (".cjs", &[".cts"])];

/// Ends cycles among `browser` and `imports` entries.
const MAX_REDIRECTS: u32 = 16;

pub(super) struct Search<'a> {
    resolver: &'a Resolver,
    pub kind: ResolveKind,
    /// Selects the tsconfig.
    pub importer_path: &'a str,
    /// Explain the failure, if the search fails.
    pub notes: Vec<Note>,
    redirect_count: u32,
    /// False while the target of a `browser` or `exports` map is resolved.
    is_browser_map_enabled: bool,
}

/// The result for a candidate package root that ends the search. `None` if its `exports` map rejects the subpath.
struct PackageMatch(Option<Resolved>);

impl<'a> Search<'a> {
    pub fn new(resolver: &'a Resolver, kind: ResolveKind, importer_path: &'a str) -> Self {
        Self { resolver, kind, importer_path, notes: Vec::new(), redirect_count: 0, is_browser_map_enabled: true }
    }

    /// Falls back to decoding `specifier` as a URL (`%20`, `file://`), as Node's `import` and browsers do.
    pub fn resolve_specifier_or_url(&mut self, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        if let Some(resolved) = self.resolve_specifier(directory, specifier) {
            return Some(resolved);
        }
        let decoded = paths::from_url(specifier);
        if decoded == specifier || self.kind.is_require() {
            return None;
        }
        self.resolve_specifier(directory, &decoded)
    }

    pub fn resolve_specifier(&mut self, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        if paths::is_absolute(specifier)
            && let Some(resolved) = self.resolve_tsconfig_paths(directory, specifier)
        {
            return Some(resolved);
        }
        if !paths::is_bare(specifier) {
            return self.resolve_path(&directory.path, specifier);
        }
        // In CSS, a bare specifier is a relative URL first and a package second.
        if self.kind.is_css()
            && let Some(resolved) = self.resolve_path(&directory.path, specifier)
        {
            return Some(resolved);
        }
        let Some(scope) = self.find_browser_scope(directory) else { return self.resolve_bare(directory, specifier) };
        match scope.find_browser_package(&directory.path, specifier, self.get_extensions(directory)) {
            None => self.resolve_bare(directory, specifier),
            Some(BrowserTarget::Specifier(replacement)) => self.resolve_browser_replacement(scope, replacement),
            Some(BrowserTarget::Disabled) => match self.resolve_bare(directory, specifier) {
                Some(Resolved::File { path, .. }) => Some(Resolved::Disabled(path)),
                _ => Some(Resolved::Disabled(specifier.into())),
            },
        }
    }

    /// Resolves `specifier` as a file or a directory, relative to `directory`.
    pub fn resolve_path(&mut self, directory: &str, specifier: &str) -> Option<Resolved> {
        let path = paths::join(directory, specifier);
        if self.resolver.is_external_file(&path, self.kind) {
            return Some(self.resolver.to_external_file(&path));
        }
        let is_directory = specifier.ends_with('/') || matches!(paths::get_base_name(specifier), "." | "..");
        if is_directory { self.resolve_directory(&path) } else { self.resolve_file_or_directory(&path) }
    }

    fn find_browser_scope<'d>(&self, directory: &'d DirectoryInfo) -> Option<&'d Arc<Package>> {
        let scope = self.resolver.find_browser_scope(directory)?;
        self.is_browser_map_enabled.then_some(scope)
    }

    /// Resolves a value of the `browser` map of `scope`, without looking it up in that map again.
    fn resolve_browser_replacement(&mut self, scope: &Package, replacement: &str) -> Option<Resolved> {
        let directory = self.resolver.fs.get_directory(&scope.directory)?;
        self.count_redirect()?;
        if paths::is_bare(replacement) {
            if self.resolver.is_external_specifier(replacement, self.kind) {
                return Some(Resolved::external(replacement));
            }
            if let Some(resolved) = self.resolve_bare(&directory, replacement) {
                return Some(resolved);
            }
        }
        self.resolve_without_browser_map(&paths::join(&scope.directory, replacement))
    }

    /// `target` is the entry for `path` in the `browser` map of `scope`.
    fn resolve_browser_file(&mut self, scope: &Package, target: &BrowserTarget, path: &str) -> Option<Resolved> {
        match target {
            BrowserTarget::Specifier(replacement) => self.resolve_browser_replacement(scope, replacement),
            BrowserTarget::Disabled => Some(Resolved::Disabled(path.into())),
        }
    }

    fn resolve_without_browser_map(&mut self, path: &str) -> Option<Resolved> {
        let was_enabled = std::mem::replace(&mut self.is_browser_map_enabled, false);
        let resolved = self.resolve_file_or_directory(path);
        self.is_browser_map_enabled = was_enabled;
        resolved
    }

    /// Returns `None` once the count exceeds [`MAX_REDIRECTS`].
    fn count_redirect(&mut self) -> Option<()> {
        self.redirect_count += 1;
        (self.redirect_count <= MAX_REDIRECTS).then_some(())
    }

    fn get_extensions(&self, directory: &DirectoryInfo) -> &'a [String] {
        let settings = &self.resolver.settings;
        match self.kind {
            ResolveKind::ImportRule | ResolveKind::ComposesFrom => &settings.css_extensions,
            _ if directory.is_in_node_modules => &settings.node_modules_extensions,
            _ => &settings.extensions,
        }
    }

    fn resolve_file_or_directory(&mut self, path: &str) -> Option<Resolved> {
        self.resolve_file(path).or_else(|| self.resolve_directory(path))
    }

    fn resolve_file(&mut self, path: &str) -> Option<Resolved> {
        let fs = &self.resolver.fs;
        let (parent_path, name) = paths::split_name(path)?;
        if let Some(directory) = fs.get_directory(parent_path) {
            return self.apply_browser_map(&directory, name, |search| search.find_file(&directory, name));
        }
        // A `browser` map may replace a file in a directory that does not exist.
        let mut ancestors = paths::iter_ancestors(parent_path).take(MAX_MISSING_SEGMENTS);
        let directory = ancestors.find_map(|ancestor| fs.get_directory(ancestor))?;
        let scope = self.find_browser_scope(&directory)?;
        let target = scope.find_browser_file(path, self.get_extensions(&directory))?;
        self.resolve_browser_file(scope, target, path)
    }

    fn resolve_index(&mut self, directory: &DirectoryInfo) -> Option<Resolved> {
        let extensions = self.get_extensions(directory);
        self.apply_browser_map(directory, "index", |search| search.find_with_extension(directory, "index", extensions))
    }

    /// Resolves the file `name` through the `browser` map, or with `find_unmapped` if the map has no entry for it.
    fn apply_browser_map(
        &mut self,
        directory: &DirectoryInfo,
        name: &str,
        find_unmapped: impl FnOnce(&Self) -> Option<String>,
    ) -> Option<Resolved> {
        if let Some(scope) = self.find_browser_scope(directory) {
            let path = paths::join_name(&directory.path, name);
            if let Some(target) = scope.find_browser_file(&path, self.get_extensions(directory)) {
                return self.resolve_browser_file(scope, target, &path);
            }
        }
        find_unmapped(self).map(Resolved::file)
    }

    fn find_file(&self, directory: &DirectoryInfo, name: &str) -> Option<String> {
        let exact_match = self.resolver.fs.find_file(directory, name);
        exact_match
            .or_else(|| self.find_with_extension(directory, name, self.get_extensions(directory)))
            .or_else(|| self.find_typescript_source(directory, name))
    }

    fn find_with_extension(
        &self,
        directory: &DirectoryInfo,
        stem: &str,
        extensions: &[impl AsRef<str>],
    ) -> Option<String> {
        let mut name = String::with_capacity(stem.len() + 8);
        extensions.iter().find_map(|extension| {
            name.clear();
            name.extend([stem, extension.as_ref()]);
            self.resolver.fs.find_file(directory, &name)
        })
    }

    fn find_typescript_source(&self, directory: &DirectoryInfo, name: &str) -> Option<String> {
        for (compiled_extension, source_extensions) in TYPESCRIPT_SOURCE_EXTENSIONS {
            if let Some(stem) = name.strip_suffix(compiled_extension) {
                return self.find_with_extension(directory, stem, source_extensions);
            }
        }
        None
    }

    fn resolve_directory(&mut self, path: &str) -> Option<Resolved> {
        let directory = self.resolver.fs.get_directory(path)?;
        let Some(package) = self.resolver.get_package(&directory) else { return self.resolve_index(&directory) };
        let settings = &self.resolver.settings;
        for field in &settings.main_fields {
            let Some(resolved) = self.resolve_main_field(package, field) else { continue };
            if field != "module" || !settings.deduplicates_dual_packages {
                return Some(resolved);
            }
            let main = self.resolve_main_field(package, "main").or_else(|| self.resolve_index(&directory));
            return Some(match (resolved, main) {
                (_, Some(main)) if self.kind.is_require() => main,
                (Resolved::File { path, .. }, Some(Resolved::File { path: main_path, .. })) => {
                    Resolved::File { path, require_path: Some(main_path) }
                }
                (resolved, _) => resolved,
            });
        }
        let index = self.resolve_index(&directory);
        if index.is_none() {
            self.explain_ignored_main_field(package);
        }
        index
    }

    fn explain_ignored_main_field(&mut self, package: &Package) {
        let settings = &self.resolver.settings;
        if !package.json.root.contains_key("main") || settings.main_fields.iter().any(|field| field == "main") {
            return;
        }
        let reason = if settings.compile.platform == Platform::Neutral && settings.main_fields.is_empty() {
            ". Main fields must be configured explicitly when using the \"neutral\" platform."
        } else {
            " because it is not among the main fields in use."
        };
        let text = format!("The \"main\" field here was ignored{reason}");
        self.notes.push(Note { text, location: Some(package.json.find_location(&["main"])) });
    }

    fn resolve_main_field(&mut self, package: &Package, field: &str) -> Option<Resolved> {
        let value = package.json.root.get(field)?.as_str().filter(|value| !value.is_empty())?;
        let path = paths::join(&package.directory, value.trim_start_matches('/'));
        if path != *package.directory
            && let Some(resolved) = self.resolve_file(&path)
        {
            return Some(resolved);
        }
        self.resolve_index(&*self.resolver.fs.get_directory(&path)?)
    }

    fn resolve_tsconfig_paths(&mut self, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        let tsconfig = self.resolver.find_tsconfig(directory, self.importer_path)?;
        let mut candidate_paths = tsconfig.iter_mapped_paths(specifier).filter(|path| !path.ends_with(".d.ts"));
        candidate_paths.find_map(|path| self.resolve_file_or_directory(&path))
    }

    fn resolve_tsconfig_base_url(&mut self, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        let base_url = self.resolver.find_tsconfig(directory, self.importer_path)?.base_url.as_ref()?;
        self.resolve_file_or_directory(&paths::join(base_url, specifier))
    }

    fn resolve_bare(&mut self, directory: &DirectoryInfo, specifier: &str) -> Option<Resolved> {
        let resolver = self.resolver;
        let from_tsconfig = self
            .resolve_tsconfig_paths(directory, specifier)
            .or_else(|| self.resolve_tsconfig_base_url(directory, specifier));
        if from_tsconfig.is_some() {
            return from_tsconfig;
        }
        let scope = resolver.find_package_scope(directory);
        if specifier.starts_with('#') {
            if let Some(scope) = scope
                && scope.json.root.contains_key("imports")
            {
                return self.resolve_package_map(scope, MapField::Imports, specifier);
            }
        } else if resolver.settings.external_packages && self.kind != ResolveKind::EntryPoint {
            return Some(Resolved::external(specifier));
        }
        let (name, subpath) = split_package_name(specifier);
        if let Some(scope) = scope
            && scope.is_self_reference(name)
        {
            return self.resolve_package_map(scope, MapField::Exports, &format!(".{subpath}"));
        }
        match resolver.search_package_roots(directory, name, |root| self.resolve_in_package(root, subpath)) {
            Ok(package_match) => package_match?.0,
            Err(text) => {
                self.notes.push(Note { text, location: None });
                None
            }
        }
    }

    /// Returns `None` if the search must continue with the next candidate for `root`.
    fn resolve_in_package(&mut self, root: &str, subpath: &str) -> Option<PackageMatch> {
        let resolved = match self.resolver.fs.get_directory(root) {
            None if subpath.is_empty() => self.resolve_file(root),
            None => None,
            Some(directory) => match self.resolver.get_package(&directory) {
                Some(package) if package.has_exports => {
                    let resolved = self.resolve_package_map(package, MapField::Exports, &format!(".{subpath}"));
                    return Some(PackageMatch(resolved));
                }
                _ if !subpath.is_empty() => {
                    let path = paths::join(&directory.path, subpath.trim_start_matches('/'));
                    if subpath.ends_with('/') {
                        self.resolve_directory(&path)
                    } else {
                        self.resolve_file_or_directory(&path)
                    }
                }
                // Node's `require`, unlike its `import`, tries `node_modules/name.js` before the directory.
                _ if self.kind.is_require() => self.resolve_file_or_directory(root),
                _ => self.resolve_directory(&directory.path).or_else(|| self.resolve_file(root)),
            },
        };
        resolved.map(|resolved| PackageMatch(Some(resolved)))
    }

    fn resolve_package_map(&mut self, package: &Package, field: MapField, subpath: &str) -> Option<Resolved> {
        let Resolver { fs, settings, .. } = self.resolver;
        let conditions =
            if self.kind.is_require() { &settings.require_conditions } else { &settings.import_conditions };
        let lookup = MapLookup { package, field, subpath, conditions };
        let (resolved, target) = match lookup.resolve() {
            Err(notes) => {
                self.notes = notes;
                return None;
            }
            Ok(MapTarget::Package(specifier)) => return self.resolve_imported_package(package, &specifier),
            Ok(MapTarget::InexactPath(target)) => {
                (self.resolve_without_browser_map(&paths::join(&package.directory, &target)), target)
            }
            Ok(MapTarget::ExactPath(target)) => {
                (self.resolve_exact_file(&paths::join(&package.directory, &target)), target)
            }
        };
        if resolved.is_none() {
            let text = match fs.get_directory(&paths::join(&package.directory, &target)) {
                Some(_) => format!("Importing the directory {} is forbidden by this package:", quote(&target)),
                None => format!("The module {} was not found on the file system:", quote(&target)),
            };
            self.notes.push(lookup.create_note(text, &[subpath, &target]));
        }
        resolved
    }

    /// Tries no implicit extension, but accepts the TypeScript source of `path`.
    fn resolve_exact_file(&self, path: &str) -> Option<Resolved> {
        let (parent_path, name) = paths::split_name(path)?;
        let directory = self.resolver.fs.get_directory(parent_path)?;
        let exact_match = self.resolver.fs.find_file(&directory, name);
        exact_match.or_else(|| self.find_typescript_source(&directory, name)).map(Resolved::file)
    }

    /// Resolves a bare `specifier` that is a target in the `imports` map of `package`.
    fn resolve_imported_package(&mut self, package: &Package, specifier: &str) -> Option<Resolved> {
        self.count_redirect()?;
        if let Some(builtin) = self.resolver.resolve_builtin(specifier, self.kind) {
            return Some(builtin);
        }
        if self.resolver.is_external_specifier(specifier, self.kind) {
            return Some(Resolved::external(specifier));
        }
        self.resolve_bare(&*self.resolver.fs.get_directory(&package.directory)?, specifier)
    }
}
