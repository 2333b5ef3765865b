//! Finds the file that declares the types of a module, as tsc does, for `emitDecoratorMetadata`.
//!
//! These files are read like configuration files: a change to one replaces the resolver, and so recomputes the
//! metadata of every module.

use std::sync::{Arc, LazyLock};

use crate::base::paths;
use crate::base::source::Source;
use crate::js::Syntax;
use crate::js::transform::typescript::type_metadata;
use crate::js::transform::typescript::type_metadata::{ModuleTypes, TypeLoader};
use crate::options::Loader;
use crate::options::{FileOptions, MetadataTypes};
use crate::resolve::Resolver;
use crate::resolve::exports::{MapField, MapLookup, MapTarget};
use crate::resolve::fs::{self, DirectoryInfo};
use crate::resolve::package::Package;
use crate::resolve::specifier::split_package_name;

/// The conditions under which `exports` and `imports` are searched for types, sorted.
static TYPE_CONDITIONS: LazyLock<[String; 5]> =
    LazyLock::new(|| ["default", "import", "node", "require", "types"].map(str::to_owned));

impl Resolver {
    /// Returns `None` if the module at `path` has no decorator metadata.
    pub(super) fn resolve_metadata_types(
        &self,
        path: &str,
        loader: Loader,
        contents: &[u8],
        options: &FileOptions,
    ) -> Option<MetadataTypes> {
        let syntax = match loader {
            _ if !options.emits_metadata() || !contents.contains(&b'@') => return None,
            Loader::Ts => Syntax::Ts,
            Loader::Tsx => Syntax::Tsx,
            _ => return None,
        };
        let source = Source::new(String::new(), path.into(), String::new(), fs::decode_text(contents.to_vec()).ok()?);
        let types = type_metadata::parse_types(&source, syntax)?;
        Some(type_metadata::classify_references(&types, self, options.strict_null_checks))
    }

    fn find_declarations(&self, importer_path: &str, specifier: &str) -> Option<String> {
        if !paths::is_absolute(importer_path) {
            return None;
        }
        let directory = self.fs.get_parent_directory(importer_path)?;
        if !paths::is_bare(specifier) {
            return self.find_declarations_at(&paths::join(&directory.path, specifier));
        }
        if let Some(tsconfig) = self.find_tsconfig(&directory, importer_path) {
            let in_base_url = tsconfig.base_url.as_ref().map(|base_url| paths::join(base_url, specifier));
            let mut candidates = tsconfig.iter_mapped_paths(specifier).chain(in_base_url);
            if let Some(path) = candidates.find_map(|candidate| self.find_declarations_at(&candidate)) {
                return Some(path);
            }
        }
        let scope = self.find_package_scope(&directory);
        if specifier.starts_with('#') {
            return self.find_mapped_declarations(scope?, MapField::Imports, specifier);
        }
        let (name, subpath) = split_package_name(specifier);
        if let Some(scope) = scope
            && scope.is_self_reference(name)
        {
            return self.find_package_declarations(&scope.directory, subpath);
        }
        let types_name = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        [name, &types_name].into_iter().find_map(|name| self.find_installed_declarations(&directory, name, subpath))
    }

    fn find_installed_declarations(&self, directory: &DirectoryInfo, name: &str, subpath: &str) -> Option<String> {
        self.search_package_roots(directory, name, |root| self.find_package_declarations(root, subpath)).ok()?
    }

    fn find_package_declarations(&self, root: &str, subpath: &str) -> Option<String> {
        let directory = self.fs.get_directory(root)?;
        if let Some(package) = self.get_package(&directory)
            && package.has_exports
            && let Some(path) = self.find_mapped_declarations(package, MapField::Exports, &format!(".{subpath}"))
        {
            return Some(path);
        }
        self.find_declarations_at(&paths::join(&directory.path, subpath.trim_start_matches('/')))
    }

    fn find_mapped_declarations(&self, package: &Package, field: MapField, subpath: &str) -> Option<String> {
        let lookup = MapLookup { package, field, subpath, conditions: &*TYPE_CONDITIONS };
        match lookup.resolve().ok()? {
            MapTarget::ExactPath(target) | MapTarget::InexactPath(target) => {
                self.find_declarations_at(&paths::join(&package.directory, &target))
            }
            MapTarget::Package(_) => None,
        }
    }

    /// Tries `path` as a file, then as a directory.
    fn find_declarations_at(&self, path: &str) -> Option<String> {
        if let Some(file) = self.find_declaration_file(path) {
            return Some(file);
        }
        let find_index = |directory: &str| self.find_declaration_file(&paths::join_name(directory, "index"));
        let directory = self.fs.get_directory(path)?;
        if let Some(package) = self.get_package(&directory) {
            for entry in ["typings", "types", "main"].iter().filter_map(|&field| package.json.root.get(field)?.as_str())
            {
                let entry_path = paths::join(&directory.path, entry);
                if let Some(file) = self.find_declaration_file(&entry_path).or_else(|| find_index(&entry_path)) {
                    return Some(file);
                }
            }
        }
        find_index(&directory.path)
    }

    fn find_declaration_file(&self, path: &str) -> Option<String> {
        let (stem, extensions): (_, &[&str]) = match path.rsplit_once('.') {
            Some((stem, "js" | "jsx" | "ts" | "tsx")) => (stem, &[".ts", ".tsx", ".d.ts"]),
            Some((stem, "mjs" | "mts")) => (stem, &[".mts", ".d.mts"]),
            Some((stem, "cjs" | "cts")) => (stem, &[".cts", ".d.cts"]),
            _ => (path, &[".ts", ".tsx", ".d.ts"]),
        };
        extensions.iter().find_map(|extension| self.fs.find_file_at(&format!("{stem}{extension}")))
    }
}

impl TypeLoader for Resolver {
    fn load_types(&self, importer_path: &str, specifier: &str) -> Option<Arc<ModuleTypes>> {
        let path = self.find_declarations(importer_path, specifier)?;
        let directory = self.fs.get_parent_directory(&path)?;
        let cache = &directory.config.projects.module_types;
        if let Some(cached) = cache.lock().get(&path) {
            return cached.clone();
        }
        let syntax = if path.ends_with(".tsx") { Syntax::Tsx } else { Syntax::Ts };
        let parsed = self.read_config_source(&path).ok().and_then(|source| type_metadata::parse_types(&source, syntax));
        cache.lock().entry(path).or_insert(parsed).clone()
    }
}
