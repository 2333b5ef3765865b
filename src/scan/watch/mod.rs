//! Detects changes to the dependencies of the last scan, and lists the directory entries to watch for them.

mod plugin_files;

use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

pub(super) use self::plugin_files::PluginFiles;
use super::Scanner;
use super::task_output::Dependencies;
use crate::resolve::Resolver;
use crate::resolve::fs::{Snapshot, WatchTargets};

/// The dependencies of a finished scan. The snapshots are copies, which each check updates.
pub(super) struct WatchSet {
    resolver: Option<Arc<Resolver>>,
    /// The last `plugin_file_count` elements come from `plugin_files` and `declaration_files` of the scanner.
    files: Vec<(Arc<str>, Snapshot)>,
    plugin_file_count: usize,
    /// The first change that was found. The result of the scan stays stale even if the change is reverted.
    changed_path: Option<String>,
}

impl WatchSet {
    fn collect(scanner: &Scanner) -> Self {
        let mut files = Vec::new();
        for module in scanner.table.lock().iter_reached_modules() {
            files.extend_from_slice(&module.dependencies.files);
        }
        let module_file_count = files.len();
        let mut changed_path = None;
        for reported_files in [&scanner.plugin_files, &scanner.declaration_files].map(Mutex::lock) {
            files.extend(reported_files.iter_snapshots());
            changed_path = changed_path.or(reported_files.changed_during_scan.as_deref().map(str::to_owned));
        }
        let resolver = scanner.state.lock().resolver.clone();
        Self { resolver, plugin_file_count: files.len() - module_file_count, files, changed_path }
    }

    fn find_change(&mut self, first_path: Option<&str>) -> Option<String> {
        if let Some(first_path) = first_path {
            for (path, snapshot) in &mut self.files {
                if **path == *first_path && !snapshot.revalidate(path) {
                    return Some(path.to_string());
                }
            }
        }
        if let Some(path) = self.resolver.as_ref()?.fs.find_change() {
            return Some(path);
        }
        for (path, snapshot) in &mut self.files {
            if !snapshot.revalidate(path) {
                return Some(path.to_string());
            }
        }
        None
    }
}

/// These methods are valid between the scans of an incremental scanner, even if the last scan failed.
impl Scanner {
    /// Returns a path that has changed since the last scan. `first_path` is checked before the others.
    pub fn find_change(&self, first_path: Option<&str>) -> Option<String> {
        let mut watch_set = self.watch_set.lock();
        let watch_set = watch_set.get_or_insert_with(|| WatchSet::collect(self));
        if watch_set.changed_path.is_none() {
            watch_set.changed_path = watch_set.find_change(first_path);
        }
        watch_set.changed_path.clone()
    }

    pub fn collect_watch_targets(&self) -> WatchTargets {
        let mut watch_set = self.watch_set.lock();
        let WatchSet { resolver, files, plugin_file_count, .. } =
            watch_set.get_or_insert_with(|| WatchSet::collect(self));
        let mut targets = WatchTargets::default();
        if let Some(resolver) = resolver {
            resolver.fs.add_watch_targets(&mut targets);
        }
        let (module_files, plugin_files) = files.split_at(files.len() - *plugin_file_count);
        for (path, _) in module_files {
            targets.add_file(path);
        }
        for (path, snapshot) in plugin_files {
            targets.add_link_chain(path);
            if snapshot.is_directory() {
                targets.add_directory(path).includes_new_entries = true;
            }
        }
        targets
    }

    /// Makes the next check repeat every lookup. A directory that is moved away and back leaves the metadata of its
    /// subdirectories unchanged, although a lookup in between failed.
    pub fn expire_lookups(&self) {
        if let Some(resolver) = self.state.lock().resolver.clone() {
            resolver.fs.expire_lookups();
        }
    }

    /// Whether a file that a plugin read changed while the last scan ran, so that `find_change` will return it.
    pub fn has_changed_during_scan(&self) -> bool {
        self.plugin_files.lock().changed_during_scan.is_some()
            || self.declaration_files.lock().changed_during_scan.is_some()
    }

    /// Call before the compiler that implements `dts` starts.
    pub fn begin_declarations(&self) {
        let mut files = self.declaration_files.lock();
        files.changed_during_scan = None;
        files.begin_scan();
    }

    /// Watches the `paths` that the compiler has read since `start_time`.
    pub fn end_declarations(&self, start_time: SystemTime, paths: Vec<String>) {
        if self.options.incremental {
            let dependencies =
                Dependencies { plugin_paths: paths.into_iter().map(Arc::from).collect(), ..Dependencies::default() };
            self.declaration_files.lock().end_scan(start_time, [&dependencies].into_iter());
            *self.watch_set.lock() = None;
        }
    }
}
