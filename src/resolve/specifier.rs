//! The parts of a bare specifier, and matching one against a pattern.

/// Splits `specifier` into the package name and the subpath, which is empty or starts with `/`.
pub(crate) fn split_package_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(index, _)| index))
}

/// Returns the part of `specifier` that the first `*` of `pattern` matches.
pub(super) fn match_wildcard<'a>(pattern: &str, specifier: &'a str) -> Option<&'a str> {
    let (prefix, suffix) = pattern.split_once('*')?;
    specifier.strip_prefix(prefix)?.strip_suffix(suffix)
}

/// Returns the offset of the `?query` or `#hash` of `specifier`. A leading `#` starts a package import instead.
pub(super) fn find_suffix_start(specifier: &str) -> Option<usize> {
    specifier.bytes().skip(1).position(|byte| matches!(byte, b'?' | b'#')).map(|index| index + 1)
}

/// `name` has no `node:` prefix.
pub(crate) fn is_node_builtin(name: &str) -> bool {
    nodejs_built_in_modules::BUILTINS.binary_search(&name).is_ok()
}
