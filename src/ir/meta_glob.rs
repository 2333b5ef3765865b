//! The arguments of an `import.meta.glob` call, which an object stores as the specifier of an import record.
//!
//! The matching files are not part of the object, so that it stays valid when files are added or removed.

use serde::{Deserialize, Serialize};

/// A file path cannot contain NUL.
const SPECIFIER_PREFIX: &str = "\0import.meta.glob";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MetaGlob {
    /// As written. A negative pattern starts with `!`.
    pub patterns: Vec<String>,
    pub is_eager: bool,
    /// The `import` option. `None` selects the namespace.
    pub export_name: Option<String>,
    /// Empty, or starts with `?`.
    pub query: String,
    pub base: Option<String>,
    /// Wildcards also match `node_modules` and names that start with a dot.
    pub is_exhaustive: bool,
    pub ignores_case: bool,
}

impl MetaGlob {
    pub fn to_specifier(&self) -> String {
        SPECIFIER_PREFIX.to_owned() + &serde_json::to_string(self).unwrap_or_default()
    }

    #[inline]
    pub fn is_specifier(specifier: &str) -> bool {
        specifier.starts_with(SPECIFIER_PREFIX)
    }

    #[inline]
    pub fn from_specifier(specifier: &str) -> Option<Self> {
        serde_json::from_str(specifier.strip_prefix(SPECIFIER_PREFIX)?).ok()
    }

    /// Formats the call for diagnostics and output comments.
    pub fn format_call(&self) -> String {
        let patterns = match &self.patterns[..] {
            [pattern] => serde_json::to_string(pattern),
            patterns => serde_json::to_string(patterns),
        };
        format!("import.meta.glob({})", patterns.unwrap_or_default())
    }
}
