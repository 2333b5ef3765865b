//! Watch mode: schedules the checks for changed inputs, from file system events and from polling.

mod watcher;

use std::time::Duration;

use tokio::time::Instant;

pub(super) use self::watcher::Notification;
use self::watcher::{Changes, Watcher};
use crate::scan::Scanner;

/// An editor saves a file in several steps, and a checkout changes many files.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(10);

/// How long a file may stay empty or missing while it is being saved.
const SAVE_TIMEOUT: Duration = Duration::from_millis(50);

/// The poll interval is this multiple of the duration of the last poll, within the limits below.
const POLL_INTERVAL_FACTOR: u32 = 50;
const MIN_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Replaces `MIN_POLL_INTERVAL` while some directory is not watched.
const MIN_UNWATCHED_POLL_INTERVAL: Duration = Duration::from_millis(200);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(3);

pub(super) struct WatchState {
    watcher: Watcher,
    /// The `delay` option of `watch`.
    delay: Duration,
    /// When to rebuild if anything has changed. Set by an event, or by a poll that found a change.
    check_time: Option<Instant>,
    /// Edited paths of which one is being saved, and the time at which to check them if no further event arrives.
    unfinished_save: Option<(Vec<String>, Instant)>,
    /// Ignored while a check is scheduled.
    poll_time: Instant,
    poll_duration: Duration,
}

impl WatchState {
    /// `on_notification` is called on another thread.
    pub fn new(delay: Duration, on_notification: impl Fn(Notification) + Send + 'static) -> Self {
        let watcher = Watcher::new(on_notification);
        let poll_time = Instant::now() + MAX_POLL_INTERVAL;
        Self { watcher, delay, check_time: None, unfinished_save: None, poll_time, poll_duration: Duration::ZERO }
    }

    /// Returns the time of the scheduled check, or else of the next poll.
    pub fn get_deadline(&self) -> Instant {
        let save_deadline = self.unfinished_save.as_ref().map(|&(_, deadline)| deadline);
        save_deadline.or(self.check_time).unwrap_or(self.poll_time)
    }

    pub fn is_check_scheduled(&self) -> bool {
        self.check_time.is_some() || self.unfinished_save.is_some()
    }

    /// Clears the scheduled check, and returns the changes that events have reported since the previous one.
    pub fn start_check(&mut self) -> Changes {
        (self.check_time, self.unfinished_save) = (None, None);
        self.watcher.take_changes()
    }

    /// Returns the paths of the events since the last call or check, or `None` if they need a check of every input.
    /// Returns no paths while one of them is empty or missing, as it is between the steps of a save.
    pub fn take_edited_paths(&mut self) -> Option<Vec<String>> {
        let new_paths = self.watcher.take_edited_paths()?;
        let (mut paths, deadline) = self.unfinished_save.take().unwrap_or((Vec::new(), Instant::now() + SAVE_TIMEOUT));
        paths.retain(|path| !new_paths.contains(path));
        paths.extend(new_paths);
        // An earlier path may be that of a temporary file, which has been renamed.
        let is_unfinished = |path: &String| match std::fs::metadata(path) {
            Ok(file) => file.is_file() && file.len() == 0,
            Err(_) => paths.last() == Some(path),
        };
        if !paths.iter().any(is_unfinished) {
            return Some(paths);
        }
        self.unfinished_save = Some((paths, deadline));
        Some(Vec::new())
    }

    /// A poll reads every input, which would delay the browser's handling of an update.
    pub fn postpone_poll(&mut self) {
        self.poll_time = self.poll_time.max(Instant::now() + MIN_UNWATCHED_POLL_INTERVAL);
    }

    pub fn schedule_check(&mut self) {
        self.check_time.get_or_insert_with(|| Instant::now() + DEBOUNCE_DELAY + self.delay);
    }

    fn get_poll_interval(&self) -> Duration {
        let minimum = if self.watcher.is_complete() { MIN_POLL_INTERVAL } else { MIN_UNWATCHED_POLL_INTERVAL };
        (self.poll_duration * POLL_INTERVAL_FACTOR).clamp(minimum, MAX_POLL_INTERVAL)
    }

    pub fn update_targets(&mut self, scanner: &Scanner) {
        // A file may have changed between being read and being watched.
        if self.watcher.set_targets(scanner.collect_watch_targets()) || scanner.has_changed_during_scan() {
            self.schedule_check();
        }
        self.poll_time = Instant::now() + MAX_POLL_INTERVAL;
        self.sync_watches();
    }

    pub fn sync_watches(&mut self) {
        if self.watcher.sync_watches() {
            self.schedule_check();
        }
        self.poll_time = self.poll_time.min(Instant::now() + self.get_poll_interval());
    }

    /// Finds changes without events: writes through a hard link, on a network mount or in an unwatched directory.
    pub fn poll(&mut self, scanner: &Scanner, was_cancelled: bool) {
        let start_time = Instant::now();
        self.watcher.sync_watches();
        if was_cancelled || scanner.find_change(None).is_some() {
            self.schedule_check();
        }
        self.poll_duration = start_time.elapsed();
        self.poll_time = Instant::now() + self.get_poll_interval();
    }
}
