//! Finds the package.json files and the `node_modules` directories that apply to a directory, and caches them.

use std::sync::{Arc, OnceLock};

use super::fs::{self, DirectoryInfo};
use super::json::JsonFile;
use super::package::Package;
use super::tsconfig::DirectoryProjects;
use super::{Resolver, split_package_name};
use crate::base::diagnostics::Diagnostic;
use crate::base::paths;
use crate::base::source::Source;
use crate::options::Platform;

#[derive(Default)]
pub(super) struct DirectoryConfig {
    package: OnceLock<Option<Arc<Package>>>,
    package_scope: OnceLock<Option<Arc<Package>>>,
    browser_scope: OnceLock<Option<Arc<Package>>>,
    has_node_modules: OnceLock<bool>,
    pub projects: DirectoryProjects,
}

impl Resolver {
    pub(super) fn read_config_source(&self, path: &str) -> Result<Source, Box<Diagnostic>> {
        let display_path = self.settings.get_display_path(path);
        match self.fs.read_config_file(path).and_then(fs::decode_text) {
            Ok(text) => Ok(Source::new("file".into(), path.into(), display_path, text)),
            Err(error) => Err(Box::new(Diagnostic::error(fs::format_read_error(&display_path, &error)))),
        }
    }

    /// Moves the error of `result` to `Resolver::diagnostics`.
    pub(super) fn report_if_error<T>(&self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_err(|error| self.diagnostics.lock().push(*error)).ok()
    }

    /// Returns the package.json in `directory` itself.
    pub(super) fn get_package<'a>(&self, directory: &'a DirectoryInfo) -> Option<&'a Arc<Package>> {
        let read_package = || {
            let path = self.fs.find_file(directory, "package.json")?;
            let json = self.report_if_error(self.read_config_source(&path).and_then(JsonFile::parse))?;
            Some(Arc::new(Package::new(&directory.path, json)))
        };
        directory.config.package.get_or_init(read_package).as_ref()
    }

    /// Returns the nearest package.json. As in Node, the search stops at `node_modules`.
    pub fn find_package_scope<'a>(&self, directory: &'a DirectoryInfo) -> Option<&'a Arc<Package>> {
        let find_scope = || {
            if directory.is_node_modules() {
                return None;
            }
            self.get_package(directory).or_else(|| self.find_package_scope(directory.parent.as_ref()?)).cloned()
        };
        directory.config.package_scope.get_or_init(find_scope).as_ref()
    }

    /// Whether the package that contains `directory` declares the package of `specifier` as optional.
    pub fn is_optional_dependency(&self, directory: &DirectoryInfo, specifier: &str) -> bool {
        let (name, _) = split_package_name(specifier);
        let directories = directory.iter_ancestors().take_while(|directory| !directory.is_node_modules());
        // A package.json without a name only sets the `type` of a subdirectory.
        let mut packages = directories.filter_map(|directory| self.get_package(directory));
        packages.find(|package| package.name.is_some()).is_some_and(|package| {
            let find_entry = |field| package.json.root.get(field)?.get(name);
            find_entry("peerDependenciesMeta").is_some_and(|entry| entry["optional"] == true)
                || find_entry("optionalDependencies").is_some()
        })
    }

    /// Returns false if the `sideEffects` field of the nearest package.json excludes the file at `path`.
    pub fn has_side_effects(&self, path: &str) -> bool {
        let Some(directory) = self.fs.get_parent_directory(path) else { return true };
        self.find_package_scope(&directory).is_none_or(|package| package.has_side_effects(path))
    }

    /// Returns the nearest package.json with a `browser` map, if the platform is `browser`.
    pub(super) fn find_browser_scope<'a>(&self, directory: &'a DirectoryInfo) -> Option<&'a Arc<Package>> {
        if self.settings.compile.platform != Platform::Browser {
            return None;
        }
        let find_scope = || match self.get_package(directory) {
            Some(package) if package.has_browser_map() => Some(package.clone()),
            _ => self.find_browser_scope(directory.parent.as_ref()?).cloned(),
        };
        directory.config.browser_scope.get_or_init(find_scope).as_ref()
    }

    /// Yields the directories to search for packages: each `node_modules`, nearest first, then `nodePaths`.
    pub(super) fn iter_module_directories<'a>(&'a self, start: &'a DirectoryInfo) -> impl Iterator<Item = String> {
        start
            .iter_ancestors()
            .filter(|directory| self.has_node_modules(directory))
            .map(|directory| paths::join_name(&directory.path, "node_modules"))
            .chain(self.settings.node_paths.iter().cloned())
    }

    fn has_node_modules(&self, directory: &DirectoryInfo) -> bool {
        let look_up = || !directory.is_node_modules() && self.fs.get_subdirectory(directory, "node_modules").is_some();
        *directory.config.has_node_modules.get_or_init(look_up)
    }

    /// Calls `search_root` with each possible root directory of the package `name`, until it returns a value.
    /// Returns an error message if Yarn Plug'n'Play forbids `start` to import the package.
    pub(super) fn search_package_roots<T>(
        &self,
        start: &DirectoryInfo,
        name: &str,
        mut search_root: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        if let Some(root) = self.find_yarn_package(start, name)? {
            return Ok(search_root(&root));
        }
        Ok(self.iter_module_directories(start).find_map(|directory| search_root(&paths::join(&directory, name))))
    }
}
