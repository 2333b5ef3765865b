//! Maps a glob pattern that starts with an alias to a directory.

use super::Resolver;
use super::exports::{MapField, MapLookup, MapTarget};
use super::fs::DirectoryInfo;
use crate::base::paths;

impl Resolver {
    /// Returns the absolute form of the bare `specifier`, whose last segment need not exist. Applies `alias`, the
    /// `paths` and `baseUrl` of tsconfig, and the `imports` of package.json.
    pub fn expand_alias(&self, directory: &DirectoryInfo, specifier: &str, importer_path: &str) -> Option<String> {
        let settings = &self.settings;
        if let Some(aliased) = settings.apply_alias(specifier) {
            return (!paths::is_bare(&aliased)).then(|| paths::join(&settings.working_dir, &aliased));
        }
        if let Some(tsconfig) = self.find_tsconfig(directory, importer_path) {
            let has_parent = |path: &String| self.fs.get_parent_directory(path).is_some();
            let mapped_paths: Vec<_> = tsconfig.iter_mapped_paths(specifier).collect();
            let from_base_url = || Some(paths::join(tsconfig.base_url.as_ref()?, specifier)).filter(has_parent);
            let existing_path = mapped_paths.iter().find(|path| has_parent(path)).cloned().or_else(from_base_url);
            if let Some(path) = existing_path.or_else(|| mapped_paths.into_iter().next()) {
                return Some(path);
            }
        }
        let package = self.find_package_scope(directory).filter(|_| specifier.starts_with('#'))?;
        let conditions = &settings.import_conditions;
        match (MapLookup { package, field: MapField::Imports, subpath: specifier, conditions }).resolve().ok()? {
            MapTarget::ExactPath(target) | MapTarget::InexactPath(target) => {
                Some(paths::join(&package.directory, &target))
            }
            MapTarget::Package(_) => None,
        }
    }
}
