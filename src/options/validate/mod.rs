//! Validates the values and combinations of the caller's options, and applies their defaults. Stops at the first error.

mod build;
mod common;
mod transform;

pub(crate) use self::build::{BuildOptions, validate_bundle_only_options};
pub(crate) use self::transform::TransformOptions;
use super::defines::Defines;
use crate::base::diagnostics::Diagnostic;

/// Parses the entries of `define` and the names in `pure`.
type ParseDefines = fn(&[(String, String)], &[String]) -> Result<Defines, Diagnostic>;

/// Parses the options whose values are JavaScript source text. `api` supplies these functions, because the `js` layer
/// depends on this one.
pub(crate) struct ExpressionParsers {
    pub parse_defines: ParseDefines,
    /// Splits a dotted name into its segments. Returns `None` for any other text.
    pub parse_global_name: fn(&str) -> Option<Vec<String>>,
}

fn reject_if(condition: bool, error_text: &str) -> Result<(), Diagnostic> {
    if condition { Err(Diagnostic::error(error_text)) } else { Ok(()) }
}
