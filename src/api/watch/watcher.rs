//! File system events for the directories that a build depends on.
//!
//! Directories are watched, not files, because many editors save by renaming a new file over the old one. An event
//! only triggers a check: the scanner decides whether anything has changed, and a poll finds changes without events.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, PathOp, RecommendedWatcher, Watcher as _};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::write::get_file_id;
use crate::resolve::fs::WatchTargets;

/// A directory with this many irrelevant events in `EVENT_RATE_WINDOW`, as from a log file, is cheaper to poll.
const MAX_IRRELEVANT_EVENTS: u32 = 100;
const EVENT_RATE_WINDOW: Duration = Duration::from_secs(1);
/// How long the watch of such a directory is suspended.
const SUSPENSION_DURATION: Duration = Duration::from_secs(5);

/// Events for more paths than this come from a tool, such as a checkout, and not from an editor.
const MAX_EDITED_PATHS: usize = 32;

pub(crate) enum Notification {
    /// Sent once until `take_changes` is called.
    Change,
    /// `sync_watches` will suspend the watch of a directory.
    BusyDirectory,
}

/// A summary of the relevant events since the last `take_changes`.
#[derive(Default)]
pub(crate) struct Changes {
    pub last_path: Option<String>,
    /// Incomplete if it has more than `MAX_EDITED_PATHS` elements.
    paths: Vec<String>,
    pub may_have_moved_directory: bool,
}

/// Shared with the thread that receives events.
#[derive(Default)]
struct EventFilter {
    targets: WatchTargets,
    changes: Option<Changes>,
    /// Paths that were moved or removed. A watch on or below one no longer follows its path.
    moved_paths: FxHashSet<PathBuf>,
    has_lost_events: bool,
    window_start: Option<Instant>,
    irrelevant_event_counts: FxHashMap<PathBuf, u32>,
    suspended_until: FxHashMap<PathBuf, Instant>,
}

/// Distinguishes successive directories at one path. Includes the creation time, because inode numbers are reused.
type DirectoryId = (Option<(u64, u64)>, Option<SystemTime>);

pub(super) struct Watcher {
    /// `None` if the operating system could not create a watcher.
    backend: Option<RecommendedWatcher>,
    filter: Arc<Mutex<EventFilter>>,
    watched_directories: FxHashMap<PathBuf, DirectoryId>,
    is_complete: bool,
}

impl EventFilter {
    fn record_event(&mut self, event: notify::Result<Event>) -> Option<Notification> {
        let was_pending = self.changes.is_some();
        let mut notification = None;
        match event {
            Ok(event) if !event.need_rescan() => {
                let is_move = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
                let is_write = !is_move && event.kind.is_modify();
                for path in event.paths {
                    if self.targets.is_affected_by(&path, !is_write) {
                        self.record_change(path, is_move);
                    } else if self.record_irrelevant_event(&path) {
                        notification = Some(Notification::BusyDirectory);
                    }
                }
            }
            _ => {
                self.has_lost_events = true;
                self.changes.get_or_insert_default().may_have_moved_directory = true;
            }
        }
        if !was_pending && self.changes.is_some() { Some(Notification::Change) } else { notification }
    }

    fn record_change(&mut self, path: PathBuf, is_move: bool) {
        let changes = self.changes.get_or_insert_default();
        if is_move && self.targets.has_directory(&path) {
            changes.may_have_moved_directory = true;
            self.moved_paths.insert(path.clone());
        }
        let path = path.to_string_lossy().into_owned();
        if changes.paths.len() <= MAX_EDITED_PATHS && !changes.paths.contains(&path) {
            changes.paths.push(path.clone());
        }
        changes.last_path = Some(path);
    }

    /// Returns whether the directory of `path` has just exceeded the event rate.
    fn record_irrelevant_event(&mut self, path: &Path) -> bool {
        let (Some(directory), now) = (path.parent(), Instant::now()) else { return false };
        if self.window_start.is_none_or(|start| now - start > EVENT_RATE_WINDOW) {
            self.window_start = Some(now);
            self.irrelevant_event_counts.clear();
        }
        let event_count = self.irrelevant_event_counts.entry(directory.to_owned()).or_default();
        *event_count += 1;
        let is_busy = *event_count == MAX_IRRELEVANT_EVENTS;
        if is_busy {
            self.suspended_until.insert(directory.to_owned(), now + SUSPENSION_DURATION);
        }
        is_busy
    }
}

impl Watcher {
    /// `on_notification` is called on another thread.
    pub fn new(on_notification: impl Fn(Notification) + Send + 'static) -> Self {
        let filter = Arc::<Mutex<EventFilter>>::default();
        let shared_filter = filter.clone();
        let handle_event = move |event| {
            if let Some(notification) = shared_filter.lock().record_event(event) {
                on_notification(notification);
            }
        };
        // Without this mask, each file that a build reads would be an event.
        let backend = RecommendedWatcher::new(handle_event, Config::default().with_event_kinds(EventKindMask::CORE));
        Self { backend: backend.ok(), filter, watched_directories: FxHashMap::default(), is_complete: false }
    }

    pub fn take_changes(&mut self) -> Changes {
        self.filter.lock().changes.take().unwrap_or_default()
    }

    /// Takes the changes only if their list of paths is complete.
    pub fn take_edited_paths(&mut self) -> Option<Vec<String>> {
        let mut filter = self.filter.lock();
        let is_complete =
            |changes: &mut Changes| !changes.may_have_moved_directory && changes.paths.len() <= MAX_EDITED_PATHS;
        filter.changes.take_if(is_complete).map(|changes| changes.paths)
    }

    /// Whether every directory is watched.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Returns whether `targets` has an entry whose events were ignored until now.
    pub fn set_targets(&mut self, targets: WatchTargets) -> bool {
        let mut filter = self.filter.lock();
        let has_new_targets = !filter.targets.contains_all(&targets);
        filter.targets = targets;
        has_new_targets
    }

    /// Watches the target directories as they are on disk now. Returns whether any is newly watched.
    pub fn sync_watches(&mut self) -> bool {
        let Some(backend) = &mut self.backend else { return false };
        // The lock is released before `update_paths`, which waits for the thread that receives events.
        let mut filter = self.filter.lock();
        let now = Instant::now();
        filter.suspended_until.retain(|_, deadline| *deadline > now);
        self.is_complete = filter.suspended_until.is_empty();
        let directories = filter.targets.iter_directories().filter(|&path| !filter.suspended_until.contains_key(path));
        let directories: Vec<PathBuf> = directories.map(Path::to_owned).collect();
        let moved_paths = std::mem::take(&mut filter.moved_paths);
        let has_lost_events = std::mem::take(&mut filter.has_lost_events);
        drop(filter);

        let required: FxHashMap<PathBuf, DirectoryId> =
            directories.into_iter().filter_map(|path| read_directory_id(&path).map(|id| (path, id))).collect();
        let is_obsolete = |path: &PathBuf, id: &mut DirectoryId| {
            has_lost_events
                || required.get(path) != Some(&*id)
                || (!moved_paths.is_empty() && path.ancestors().any(|ancestor| moved_paths.contains(ancestor)))
        };
        let obsolete = self.watched_directories.extract_if(is_obsolete);
        let mut operations: Vec<PathOp> = obsolete.map(|(path, _)| PathOp::unwatch(path)).collect();
        let added = required.keys().filter(|&path| !self.watched_directories.contains_key(path));
        operations.extend(added.map(PathOp::watch_non_recursive));
        let (kept_count, required_count) = (self.watched_directories.len(), required.len());
        self.watched_directories = required;

        // In one batch, because on macOS every call restarts the stream of events.
        while !operations.is_empty() {
            let Err(error) = backend.update_paths(operations) else { break };
            match error.origin {
                Some(PathOp::Watch(path, _)) => _ = self.watched_directories.remove(&path),
                // The directory has been removed, and its watch with it.
                Some(_) => {}
                None => self.watched_directories.clear(),
            }
            operations = error.remaining;
        }
        self.is_complete &= self.watched_directories.len() == required_count;
        self.watched_directories.len() > kept_count
    }
}

fn read_directory_id(path: &Path) -> Option<DirectoryId> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_dir)?;
    Some((get_file_id(&metadata), metadata.created().ok()))
}
