//! Finds the files of a package that path patterns name.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::package_path::{PackagePath, is_addon_path};
use crate::base::paths;
use crate::resolve::fs::CachedFileSystem;

/// A path in a package, reduced to the text before its first `*` and after its last.
#[derive(Clone, Copy)]
struct Pattern<'a> {
    prefix: &'a str,
    /// `None` if the path has no `*`.
    suffix: Option<&'a str>,
}

impl<'a> Pattern<'a> {
    const ADDONS: Self = Self { prefix: "", suffix: Some(".node") };

    fn parse(text: &'a str) -> Self {
        let prefix = text.split_once('*').map_or(text, |(prefix, _)| prefix);
        Self { prefix, suffix: text.rsplit_once('*').map(|(_, suffix)| suffix) }
    }

    /// Whether the pattern names the file at `path` or a directory that contains it.
    fn matches_file(self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(self.prefix) else { return false };
        match self.suffix {
            None => rest.is_empty() || rest.starts_with('/'),
            Some(suffix) => rest.ends_with(suffix) || !is_addon_path(suffix) && rest.contains(&format!("{suffix}/")),
        }
    }

    /// `directory` ends with `/`.
    fn may_match_in(self, directory: &str) -> bool {
        directory.starts_with(self.prefix) || self.prefix.starts_with(directory)
    }
}

/// Returns the paths in the package of `module` that `patterns` name.
pub(super) fn find_files(fs: &CachedFileSystem, module: &PackagePath, patterns: &[String]) -> BTreeSet<String> {
    let mut parsed_patterns = Vec::new();
    for text in patterns {
        let contains_module = text.is_empty() || module.file.starts_with(&format!("{text}/"));
        // Loaders such as node-gyp-build and node-pre-gyp search for an addon from one of these paths.
        if contains_module || text == "package.json" {
            parsed_patterns.push(Pattern::ADDONS);
        }
        if !contains_module {
            parsed_patterns.push(Pattern::parse(text));
        }
    }
    let mut files = BTreeSet::new();
    let mut worklist = Vec::from_iter(fs.get_directory(module.root).map(|root| (root, String::new())));
    while let Some((directory, directory_path)) = worklist.pop() {
        for name in fs.list_names(&directory).iter().filter(|name| is_copyable_name(name)) {
            let (file_path, subdirectory_path) =
                (format!("{directory_path}{name}"), format!("{directory_path}{name}/"));
            // A link may lead out of the package.
            let is_link = || Path::new(&paths::join_name(&directory.path, name)).is_symlink();
            if let Some(subdirectory) = fs.get_subdirectory(&directory, name) {
                if parsed_patterns.iter().any(|pattern| pattern.may_match_in(&subdirectory_path)) && !is_link() {
                    worklist.push((subdirectory, subdirectory_path));
                }
            } else if parsed_patterns.iter().any(|pattern| pattern.matches_file(&file_path))
                && !is_link()
                && fs.find_file(&directory, name).is_some()
            {
                files.insert(file_path);
            }
        }
    }
    files
}

/// Excludes other packages, and hidden files such as `.env`, whose secrets must not reach the output.
pub(super) fn is_copyable_name(name: &str) -> bool {
    !name.starts_with('.') && name != "node_modules"
}
