//! The `different-path-case` warning, for an import that resolves only on a case-insensitive file system.

use super::Resolver;
use super::fs::{ALWAYS_LIST, DirectoryInfo};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;

impl Resolver {
    /// Warns if the file name in `specifier` differs only in case from the name on disk. `resolved_path` is `None` if
    /// `specifier` did not resolve.
    #[inline]
    pub fn check_path_case(
        &self,
        directory: &DirectoryInfo,
        specifier: &str,
        resolved_path: Option<&str>,
    ) -> Option<Diagnostic> {
        let has_other_name = |path| !paths::get_base_name(path).starts_with(paths::get_base_name(specifier));
        let may_differ = resolved_path.is_none_or(|path| ALWAYS_LIST && has_other_name(path));
        if !may_differ || directory.is_in_node_modules || paths::is_bare(specifier) {
            return None;
        }
        self.find_case_mismatch(&paths::join(&directory.path, specifier))
    }

    #[cold]
    fn find_case_mismatch(&self, path: &str) -> Option<Diagnostic> {
        let (parent_path, stem) = paths::split_name(path)?;
        let parent = self.fs.get_directory(parent_path)?;
        let extensions = std::iter::once("").chain(self.settings.extensions.iter().map(String::as_str));
        let (name, actual_name) = extensions.map(|extension| format!("{stem}{extension}")).find_map(|name| {
            let actual_name = self.fs.find_name_ignoring_case(&parent, &name)?;
            Some((name, actual_name))
        })?;
        if name == actual_name {
            return None;
        }
        let [actual, written] = [actual_name, name]
            .map(|name| quote(&self.settings.get_display_path(&paths::join_name(parent_path, &name))));
        let text = format!("Use {actual} instead of {written} to avoid issues with case-sensitive file systems");
        Some(Diagnostic::warning("different-path-case", text))
    }
}
