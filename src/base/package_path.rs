//! Splits the path of a file in `node_modules` into its package and its path in that package.

use std::borrow::Cow;
use std::path::is_separator;

use super::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackagePath<'a> {
    /// The absolute path of the package's directory.
    pub root: &'a str,
    /// The name under which the package is installed, with its scope.
    pub name: Cow<'a, str>,
    /// Relative to `root`, with `/` separators.
    pub file: Cow<'a, str>,
}

impl<'a> PackagePath<'a> {
    /// Returns `None` unless the absolute `path` is inside a package in a `node_modules` directory.
    pub fn parse(path: &'a str) -> Option<Self> {
        let modules_directory =
            paths::iter_ancestors(path).find(|path| paths::get_base_name(path) == "node_modules")?;
        let name_start = modules_directory.len() + 1;
        let rest = path.get(name_start..)?;
        let (name_length, _) = rest.match_indices(is_separator).nth(usize::from(rest.starts_with('@')))?;
        let root = &path[..name_start + name_length];
        Some(Self {
            root,
            name: paths::strip_directory(modules_directory, root)?,
            file: paths::strip_directory(root, path)?,
        })
    }
}

/// Whether Node would load the file at `path` as JavaScript.
pub(crate) fn is_script_path(path: &str) -> bool {
    matches!(paths::get_extension(path), ".js" | ".cjs" | ".mjs")
}

pub(crate) fn is_addon_path(path: &str) -> bool {
    path.ends_with(".node")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn parse_uses_the_innermost_package() {
        let parse = |path| PackagePath::parse(path).map(|path| format!("{} {} {}", path.root, path.name, path.file));
        assert_eq!(parse("/node_modules/a/lib/b.js").as_deref(), Some("/node_modules/a a lib/b.js"));
        assert_eq!(
            parse("/node_modules/a/node_modules/@s/b/c").as_deref(),
            Some("/node_modules/a/node_modules/@s/b @s/b c")
        );
        for path in ["/src/a.js", "/node_modules/a.js", "/node_modules/@s/a.js", "/my_node_modules/a/b.js"] {
            assert_eq!(parse(path), None);
        }
    }
}
