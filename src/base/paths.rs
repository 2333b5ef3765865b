//! Lexical operations on paths and import specifiers. Nothing here accesses the file system.
//!
//! The resolver joins and splits several paths for each import, so most functions take `str` and avoid the component
//! parsing of [`Path`].

use std::borrow::Cow;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, is_separator};

/// The maximum number of symbolic links that Linux follows in one path.
pub(crate) const MAX_SYMLINK_DEPTH: usize = 40;

/// Resolves `path` against `base`, and removes `.` and `..` segments.
pub(crate) fn absolute(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut result = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = result.pop(),
            other => result.push(other),
        }
    }
    result
}

/// The fast path of [`absolute`] for strings. `base` must be normalized and absolute.
pub(crate) fn join(base: &str, path: &str) -> String {
    if cfg!(windows) {
        return to_string(&absolute(Path::new(base), path));
    }
    // The spare capacity lets the caller append an extension.
    let mut joined = String::with_capacity(base.len() + path.len() + 8);
    if !path.starts_with('/') {
        joined.push_str(base.trim_end_matches('/'));
    }
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            name => joined.extend(["/", name]),
        }
    }
    if joined.is_empty() {
        joined.push('/');
    }
    joined
}

/// Appends `name` to `directory` without normalizing.
pub(crate) fn join_name(directory: &str, name: &str) -> String {
    let mut path = String::with_capacity(directory.len() + name.len() + 1);
    path.push_str(directory);
    if !path.ends_with(is_separator) {
        path.push(MAIN_SEPARATOR);
    }
    path.push_str(name);
    path
}

/// Splits a normalized absolute `path` into its parent directory and its name. Returns `None` for a root.
pub(crate) fn split_name(path: &str) -> Option<(&str, &str)> {
    if cfg!(windows) {
        let path = Path::new(path);
        return Some((path.parent()?.to_str()?, path.file_name()?.to_str()?));
    }
    let slash_index = path.bytes().rposition(|byte| byte == b'/')?;
    let name = &path[slash_index + 1..];
    if name.is_empty() { None } else { Some((&path[..slash_index.max(1)], name)) }
}

pub(crate) fn get_parent(path: &str) -> Option<&str> {
    split_name(path).map(|(parent, _)| parent)
}

/// Yields `path`, then each directory that contains it, up to the root.
pub(crate) fn iter_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| get_parent(path))
}

/// Returns the text after the last `/` or `\`.
pub(crate) fn get_base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Returns the last extension with its dot, or an empty string.
pub(crate) fn get_extension(path: &str) -> &str {
    let name = get_base_name(path);
    name.rfind('.').map_or("", |dot_index| &name[dot_index..])
}

/// Returns the part of `path` below `directory`, with `/` separators, or `None` if `path` is outside `directory`.
pub(crate) fn strip_directory<'a>(directory: &str, path: &'a str) -> Option<Cow<'a, str>> {
    let rest = path.strip_prefix(directory)?;
    let rest = if directory.ends_with(is_separator) { rest } else { rest.strip_prefix(is_separator)? };
    Some(if cfg!(windows) { rest.replace('\\', "/").into() } else { rest.into() })
}

/// Returns `path` relative to the directory `base`, with `/` separators on every platform.
pub(crate) fn relative(base: &Path, path: &Path) -> String {
    let relative_path = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    let text = relative_path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// Like [`relative`], but the result always ends in the name of `file`, even if `file` is an ancestor of `base`.
pub(crate) fn relative_file(base: &str, file: &str) -> String {
    if let Some(rest) = strip_directory(base, file) {
        return rest.into_owned();
    }
    match split_name(file) {
        Some((parent, name)) => relative(Path::new(base), Path::new(parent)) + "/" + name,
        None => file.to_owned(),
    }
}

pub(crate) fn to_string(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Converts a relative or `file:` URL to a path.
pub(crate) fn from_url(url: &str) -> Cow<'_, str> {
    let path = url.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }).unwrap_or(url);
    percent_encoding::percent_decode_str(path).decode_utf8().unwrap_or(path.into())
}

pub(crate) fn is_absolute(specifier: &str) -> bool {
    specifier.starts_with('/') || cfg!(windows) && Path::new(specifier).is_absolute()
}

/// Whether the first segment of `specifier` is `.` or `..`.
pub(crate) fn is_relative(specifier: &str) -> bool {
    let rest = specifier.strip_prefix("..").or_else(|| specifier.strip_prefix('.'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(is_separator))
}

/// Whether `specifier` is neither relative nor absolute, like the name of a package.
pub(crate) fn is_bare(specifier: &str) -> bool {
    !is_relative(specifier) && !is_absolute(specifier)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn join_and_absolute_normalize_alike() {
        for (base, path, expected) in [
            ("/a/b", "c", "/a/b/c"),
            ("/a/b", "./c/../../d/", "/a/d"),
            ("/a/b", "/c//d", "/c/d"),
            ("/a", "../../..", "/"),
            ("/", "", "/"),
            ("/a", "..b/...", "/a/..b/..."),
        ] {
            assert_eq!(join(base, path), expected);
            assert_eq!(to_string(&absolute(Path::new(base), path)), expected);
        }
    }

    #[test]
    fn split_name_inverts_join_name() {
        for (directory, name) in [("/", "a"), ("/a/b", "c.js")] {
            assert_eq!(split_name(&join_name(directory, name)), Some((directory, name)));
        }
        assert_eq!(split_name("/"), None);
        assert_eq!(iter_ancestors("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }

    #[test]
    fn extension_comes_from_the_last_segment() {
        assert_eq!(["/a/b.module.css", "/a.b/c", "a.b\\c", ".env"].map(get_extension), [".css", "", "", ".env"]);
    }

    #[test]
    fn strip_directory_matches_whole_segments() {
        assert_eq!(strip_directory("/a", "/a/b/c").as_deref(), Some("b/c"));
        assert_eq!(strip_directory("/", "/a").as_deref(), Some("a"));
        assert_eq!(strip_directory("/a", "/ab/c"), None);
    }

    #[test]
    fn relative_file_keeps_the_file_name() {
        for (base, file, expected) in [
            ("/a", "/a/b/c.js", "b/c.js"),
            ("/a/b", "/a/bc/d.js", "../bc/d.js"),
            ("/a/b", "/c.js", "../../c.js"),
            ("/a/b", "/a/b", "../b"),
            ("/a/b", "/a", "../../a"),
        ] {
            assert_eq!(relative_file(base, file), expected);
            assert_eq!(join(base, expected), file);
        }
        assert_eq!(relative(Path::new("/a/b"), Path::new("/a")), "..");
    }

    #[test]
    fn specifier_is_relative_absolute_or_bare() {
        assert_eq!([".", "..", "./a", "../a", ".a", "..a"].map(is_relative), [true, true, true, true, false, false]);
        assert_eq!(["a", "@a/b", "#a", ".a", "/a", "./a"].map(is_bare), [true, true, true, true, false, false]);
    }

    #[test]
    fn from_url_decodes_only_valid_utf8() {
        assert_eq!(["file:///a%20b", "./%C3%A9", "./%FF"].map(from_url), ["/a b", "./é", "./%FF"]);
    }
}
