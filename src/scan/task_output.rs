//! The diagnostics and the file dependencies that a task accumulates.

use std::io;
use std::sync::Arc;

use smallvec::SmallVec;

use super::PluginReport;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::resolve::Resolver;
use crate::resolve::fs::{CachedFileSystem, Snapshot};

/// The files that were read outside the resolver. Empty unless the scanner is incremental.
#[derive(Clone, Default)]
pub(super) struct Dependencies {
    pub files: SmallVec<(Arc<str>, Snapshot), 1>,
    /// The `watchFiles` and `watchDirs` of plugins. `PluginFiles` stores their snapshots.
    pub plugin_paths: Vec<Arc<str>>,
    /// The module's path, if the file was written while `onLoad` ran and its snapshot may not reveal that.
    pub rewritten_during_load: Option<Arc<str>>,
}

impl Dependencies {
    pub fn add_plugin_paths(&mut self, other: &Self) {
        self.plugin_paths.extend_from_slice(&other.plugin_paths);
    }

    pub fn are_provably_unchanged(&self) -> bool {
        self.files.iter().all(|(path, snapshot)| snapshot.is_provably_unchanged(path))
    }
}

#[derive(Default)]
pub(super) struct TaskOutput {
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Dependencies,
    /// The result cannot be cached, because plugins are called again in every build.
    pub has_called_plugin: bool,
}

impl TaskOutput {
    /// Records the diagnostics and the watch paths of `report`. Returns false if it has an error.
    pub fn record_plugin_report(&mut self, report: &mut PluginReport, resolver: &Resolver) -> bool {
        self.has_called_plugin = true;
        if resolver.fs.is_tracking {
            for path in report.watch_files.iter().chain(&report.watch_dirs) {
                self.dependencies.plugin_paths.push(resolver.settings.to_absolute(path).into());
            }
        }
        let is_success = !has_errors(&report.diagnostics);
        self.diagnostics.append(&mut report.diagnostics);
        is_success
    }

    /// Reads `path`, and records it as a dependency even if the read fails.
    pub fn read_file(&mut self, fs: &CachedFileSystem, path: &Arc<str>, max_bytes: u64) -> io::Result<Vec<u8>> {
        fs.read_file(path, max_bytes, |snapshot| self.dependencies.files.push((path.clone(), snapshot)))
    }

    /// Moves the error of `result` to `diagnostics`.
    pub fn report_if_error<T>(&mut self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(*error)).ok()
    }
}
