//! Errors and warnings, in the shape that the JavaScript API returns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    #[default]
    Error,
    Warning,
    /// Hidden unless `logOverride` raises it or `logLevel` is `debug`.
    Debug,
}

/// A range in a file. `line` is one-based; `column` is zero-based and, like `length`, in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Location {
    pub file: String,
    pub namespace: String,
    pub line: u32,
    pub column: u32,
    pub length: u32,
    pub line_text: LineText,
    pub suggestion: String,
}

/// Shared by the locations on one line, because a minified file can have thousands of diagnostics on megabytes of text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct LineText(pub Arc<str>);

impl From<String> for LineText {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<LineText> for String {
    fn from(text: LineText) -> Self {
        text.0.to_string()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Note {
    pub text: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Diagnostic {
    #[serde(skip)]
    pub severity: Severity,
    /// The key of this diagnostic in `logOverride`; empty for errors.
    pub id: String,
    pub plugin_name: String,
    pub text: String,
    pub location: Option<Location>,
    pub notes: Vec<Note>,
    /// A handle to a JavaScript value that the plugin host keeps.
    pub detail: Option<u32>,
}

impl Diagnostic {
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn warning(id: &str, text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, id: id.to_owned(), ..Self::error(text) }
    }

    pub fn with_location(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn with_note(mut self, text: impl Into<String>, location: Option<Location>) -> Self {
        self.notes.push(Note { text: text.into(), location });
        self
    }

    /// Iterates over the location of the diagnostic and those of its notes.
    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        self.location.iter_mut().chain(self.notes.iter_mut().filter_map(|note| note.location.as_mut()))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
