//! The `watchFiles` and `watchDirs` of plugins.
//!
//! A plugin reports a path only after reading it, so a snapshot taken then may be newer than the contents it read.
//! A file that changes at any time during a scan therefore makes the result of that scan stale.

use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use crate::resolve::fs::{self, Snapshot, WatchTargets};
use crate::scan::task_output::Dependencies;

/// A file that changes during more consecutive scans than this is assumed to be written by the plugin itself.
const MAX_CONSECUTIVE_CHANGES: u32 = 8;

#[derive(Default)]
pub(in crate::scan) struct PluginFiles {
    snapshots: FxHashMap<Arc<str>, Snapshot>,
    /// Set if the last scan must be repeated.
    pub changed_during_scan: Option<Arc<str>>,
    consecutive_change_count: u32,
    was_rewritten_in_last_scan: bool,
}

impl PluginFiles {
    /// Updates the snapshots of the files that the last scan reported, since this one will probably report them too.
    pub fn begin_scan(&mut self) {
        for (path, snapshot) in &mut self.snapshots {
            *snapshot = snapshot.recapture(path);
        }
    }

    pub fn end_scan<'a>(&mut self, start_time: SystemTime, dependencies: impl Iterator<Item = &'a Dependencies>) {
        let initial_snapshots = std::mem::take(&mut self.snapshots);
        // A rewritten file has new metadata and the same contents.
        let (mut changed_path, mut rewritten_path) = (None, None);
        let mut new_paths = Vec::new();
        for Dependencies { plugin_paths, rewritten_during_load, .. } in dependencies {
            rewritten_path = rewritten_path.or(rewritten_during_load.as_ref());
            for path in plugin_paths {
                self.snapshots.entry(path.clone()).or_insert_with(|| {
                    let Some(initial) = initial_snapshots.get(path) else {
                        new_paths.push(path);
                        return Snapshot::capture(path);
                    };
                    let snapshot = initial.recapture(path);
                    if !snapshot.has_same_contents(initial) {
                        changed_path = Some(path);
                    } else if !snapshot.has_same_metadata(initial) {
                        rewritten_path = Some(path);
                    }
                    snapshot
                });
            }
        }
        let changed_path = changed_path.cloned().or_else(|| find_change_since(&new_paths, start_time));
        self.consecutive_change_count =
            if changed_path.is_some() { self.consecutive_change_count.saturating_add(1) } else { 0 };
        // The plugin may have read a rewritten file while it was truncated. A repeated rewrite is its own.
        let is_first_rewrite = !self.was_rewritten_in_last_scan;
        self.was_rewritten_in_last_scan = rewritten_path.is_some();
        self.changed_during_scan = match (changed_path, rewritten_path) {
            (Some(path), _) if self.consecutive_change_count <= MAX_CONSECUTIVE_CHANGES => Some(path),
            (None, Some(path)) if is_first_rewrite => Some(path.clone()),
            _ => None,
        };
    }

    /// A change to only the metadata counts too, because a plugin may use a file's timestamp as a trigger.
    pub fn iter_snapshots(&self) -> impl Iterator<Item = (Arc<str>, Snapshot)> {
        self.snapshots.iter().map(|(path, snapshot)| (path.clone(), snapshot.without_redundant_hash()))
    }
}

/// Returns a path that may have changed since `time`. Uses timestamps, because `paths` have no snapshot from `time`.
fn find_change_since(paths: &[&Arc<str>], time: SystemTime) -> Option<Arc<str>> {
    let mut targets = WatchTargets::default();
    for &path in paths {
        if fs::may_have_changed_since(path, time) {
            return Some(path.clone());
        }
        targets.add_link_chain(path);
    }
    let entry = targets.iter_traversed_entries().find(|entry| fs::may_have_been_replaced_since(entry, time))?;
    Some(entry.to_string_lossy().into())
}
