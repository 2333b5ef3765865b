//! Groups diagnostics by log level. The JavaScript side prints them.

use std::path::Path;

use serde::Serialize;

use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::paths;
use crate::options::{LogLevel, LogOptions};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Log {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The diagnostics below `LogLevel::Warning` that `logLevel` enables. They are printed, but not returned.
    pub notices: Vec<(LogLevel, Diagnostic)>,
}

impl Log {
    /// Sorts `diagnostics` by location, and groups them by their level under `options`.
    pub(super) fn new(mut diagnostics: Vec<Diagnostic>, options: &LogOptions) -> Self {
        diagnostics.sort_by(|left, right| get_sort_key(left).cmp(&get_sort_key(right)));
        let mut log = Self::default();
        for mut diagnostic in diagnostics {
            if let Some(base_directory) = &options.absolute_path_base {
                for location in diagnostic.locations_mut() {
                    make_path_absolute(location, base_directory);
                }
            }
            match options.get_level(&diagnostic) {
                LogLevel::Error => log.errors.push(diagnostic),
                LogLevel::Warning => log.warnings.push(diagnostic),
                LogLevel::Silent => {}
                level if level >= options.level => log.notices.push((level, diagnostic)),
                _ => {}
            }
        }
        log
    }

    pub fn from_errors(errors: Vec<Diagnostic>) -> Self {
        Self { errors, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.warnings.is_empty() && self.notices.is_empty()
    }
}

fn get_sort_key(diagnostic: &Diagnostic) -> Option<(&str, u32, u32)> {
    diagnostic.location.as_ref().map(|location| (&*location.file, location.line, location.column))
}

/// Leaves the name of a virtual module unchanged.
fn make_path_absolute(location: &mut Location, base_directory: &Path) {
    let path = paths::absolute(base_directory, &location.file);
    if path.is_file() {
        location.file = path.to_string_lossy().into_owned();
    }
}
