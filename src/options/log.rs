//! The options that determine the level of each diagnostic.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::diagnostics::{Diagnostic, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogLevel {
    Verbose,
    Debug,
    Info,
    #[default]
    Warning,
    Error,
    Silent,
}

#[derive(Debug)]
pub(crate) struct LogOptions {
    pub level: LogLevel,
    /// `logOverride`: a level for each diagnostic id.
    pub overrides: Vec<(String, LogLevel)>,
    /// The working directory, if `absPaths` contains `log`.
    pub absolute_path_base: Option<PathBuf>,
}

impl LogOptions {
    /// Returns the level of `diagnostic` after `overrides`, which never apply to an error.
    pub fn get_level(&self, diagnostic: &Diagnostic) -> LogLevel {
        let level_override = self.overrides.iter().find(|(id, _)| !id.is_empty() && *id == diagnostic.id);
        match (diagnostic.severity, level_override) {
            (Severity::Error, _) => LogLevel::Error,
            (_, Some(&(_, level))) => level,
            (Severity::Warning, None) => LogLevel::Warning,
            (Severity::Debug, None) => LogLevel::Debug,
        }
    }

    /// Whether any of `diagnostics` is an error after `overrides`.
    pub fn has_errors(&self, diagnostics: &[Diagnostic]) -> bool {
        diagnostics.iter().any(|diagnostic| self.get_level(diagnostic) == LogLevel::Error)
    }
}
