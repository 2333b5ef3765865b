//! Markers stored as prefixes of import specifiers and property names.

use swc_core::atoms::Atom;

const INJECTED_PREFIX: &str = "\0inject:";

/// This prefix is a valid start of an identifier, so it survives when lowering converts a property name
/// to a string, or the minifier converts a string to a name.
const MANGLED_PREFIX: &str = "\u{A7AE}\u{200C}";

/// Returns the specifier that imports the `inject` file at `file_index`.
pub(crate) fn format_injected_specifier(file_index: u32) -> String {
    format!("{INJECTED_PREFIX}{file_index}")
}

/// Returns the file index in a specifier from [`format_injected_specifier`].
#[inline]
pub(crate) fn parse_injected_specifier(specifier: &str) -> Option<u32> {
    specifier.strip_prefix(INJECTED_PREFIX)?.parse().ok()
}

/// Marks the property `name` as one that `mangleProps` renames.
pub(crate) fn add_mangle_marker(name: &str) -> Atom {
    format!("{MANGLED_PREFIX}{name}").into()
}

/// Returns the original property name if `name` came from [`add_mangle_marker`].
#[inline]
pub(crate) fn strip_mangle_marker(name: &str) -> Option<&str> {
    name.strip_prefix(MANGLED_PREFIX)
}
