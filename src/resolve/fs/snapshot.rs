//! Snapshots of files and directories, which detect later changes by metadata or by a content hash.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::contents::{MAX_ASSET_BYTES, check_size};
use super::listing::Listing;

/// The maximum lag of a file timestamp behind the system clock: one tick of the kernel's timer.
pub(crate) const TIMESTAMP_RESOLUTION: Duration = Duration::from_millis(20);
/// Replaces the resolution on file systems whose timestamps are whole seconds.
const COARSE_TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(3);
const MIN_RELIABLE_TIMESTAMP_AGE: Duration = Duration::from_millis(50);

/// The metadata that a write, a rename or a replacement changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileStat {
    modification_time: SystemTime,
    /// `ctime`. Unlike `modification_time`, a program cannot set it.
    change_time: SystemTime,
    inode: u64,
    is_directory: bool,
    pub size: u64,
}

impl FileStat {
    pub fn read(path: &str) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::from_metadata(&metadata))
    }

    fn from_metadata(metadata: &Metadata) -> Self {
        let modification_time = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        #[cfg(unix)]
        let (change_time, inode) = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (SystemTime::UNIX_EPOCH + since_epoch, metadata.ino())
        };
        #[cfg(not(unix))]
        let (change_time, inode) = (modification_time, 0);
        Self { modification_time, change_time, inode, is_directory: metadata.is_dir(), size: metadata.len() }
    }

    /// Whether the clock has advanced since the last change, so that the next change must alter the timestamp.
    pub fn is_timestamp_reliable(&self) -> bool {
        self.is_older_than(SystemTime::now(), MIN_RELIABLE_TIMESTAMP_AGE)
    }

    /// Whether the last change precedes `time` by more than `resolution`.
    fn is_older_than(&self, time: SystemTime, resolution: Duration) -> bool {
        let since_epoch = self.change_time.duration_since(SystemTime::UNIX_EPOCH);
        let is_whole_second = since_epoch.is_ok_and(|duration| duration.subsec_nanos() == 0);
        let resolution = if is_whole_second { COARSE_TIMESTAMP_RESOLUTION } else { resolution };
        time.duration_since(self.change_time).is_ok_and(|age| age > resolution)
    }
}

/// The state of a path at the time that a build used it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Snapshot {
    /// `None` if the path did not exist.
    stat: Option<FileStat>,
    is_timestamp_reliable: bool,
    /// The hash of the contents of a file, or of the names in a directory.
    content_hash: Option<u64>,
}

impl Snapshot {
    pub(super) const MISSING: Self = Self { stat: None, is_timestamp_reliable: true, content_hash: None };

    /// Takes a snapshot of a directory, or of a file that the caller does not read itself.
    pub fn capture(path: &str) -> Self {
        Self::from_stat(path, FileStat::read(path), false)
    }

    /// `stat` is read before the contents, so a change in between makes it stale, and the next check reads again.
    fn from_stat(path: &str, stat: Option<FileStat>, needs_hash: bool) -> Self {
        let Some(stat) = stat else { return Self::MISSING };
        let is_timestamp_reliable = stat.is_timestamp_reliable();
        let content_hash = if stat.is_directory {
            hash_directory(path)
        } else if needs_hash || !is_timestamp_reliable {
            hash_file(path)
        } else {
            None
        };
        Self { stat: Some(stat), is_timestamp_reliable, content_hash }
    }

    /// Takes a snapshot after a failed read. A file that was missing is recorded as missing, even if it exists by now.
    pub(super) fn from_error(path: &str, error: &io::Error) -> Self {
        if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            return Self::MISSING;
        }
        Self::capture(path)
    }

    pub fn is_directory(&self) -> bool {
        self.stat.is_some_and(|stat| stat.is_directory)
    }

    /// Whether one `stat` proves that `path` is unchanged. Can return false for an unchanged file.
    pub fn is_provably_unchanged(&self, path: &str) -> bool {
        self.is_timestamp_reliable && FileStat::read(path) == self.stat
    }

    /// Whether this snapshot relies on `content_hash`, and `path` has been written since.
    pub fn was_rewritten(&self, path: &str) -> bool {
        !self.is_timestamp_reliable && FileStat::read(path) != self.stat
    }

    /// Returns a current snapshot of `path`. Reads the contents unless the metadata proves that they are unchanged.
    pub fn recapture(&self, path: &str) -> Self {
        let stat = FileStat::read(path);
        if self.is_timestamp_reliable && stat == self.stat { *self } else { Self::from_stat(path, stat, true) }
    }

    /// Returns whether `path` is unchanged. If so, stores its current metadata, so that the next call need not read.
    pub fn revalidate(&mut self, path: &str) -> bool {
        let current = self.recapture(path);
        let is_unchanged = current.has_same_contents(self);
        if is_unchanged {
            *self = current;
        }
        is_unchanged
    }

    pub fn has_same_metadata(&self, other: &Self) -> bool {
        self.stat == other.stat
    }

    pub fn has_same_contents(&self, other: &Self) -> bool {
        self.content_hash == other.content_hash && (self.content_hash.is_some() || self.has_same_metadata(other))
    }

    /// Drops the hash of a file whose timestamp is reliable, so that any change to its metadata counts as a change.
    pub fn without_redundant_hash(self) -> Self {
        if self.is_timestamp_reliable && !self.is_directory() { Self { content_hash: None, ..self } } else { self }
    }
}

/// Whether the file or directory that `path` resolves to may have been written, created or removed since `time`.
pub(crate) fn may_have_changed_since(path: &str, time: SystemTime) -> bool {
    // A removal changes the nearest directory that still exists.
    let metadata = Path::new(path).ancestors().find_map(|ancestor| fs::metadata(ancestor).ok());
    metadata.is_some_and(|metadata| !FileStat::from_metadata(&metadata).is_older_than(time, TIMESTAMP_RESOLUTION))
}

/// Whether the link or directory at `path` may have replaced another since `time`.
pub(crate) fn may_have_been_replaced_since(path: &Path, time: SystemTime) -> bool {
    let Ok(metadata) = fs::symlink_metadata(path) else { return false };
    let stat = FileStat::from_metadata(&metadata);
    // A new entry sets both timestamps of a directory. Renaming the directory sets only `change_time`.
    let has_only_new_entries = stat.is_directory && stat.change_time == stat.modification_time;
    !stat.is_older_than(time, TIMESTAMP_RESOLUTION) && !has_only_new_entries
}

fn hash_file(path: &str) -> Option<u64> {
    // Opening a pipe would block.
    if !Path::new(path).is_file() {
        return None;
    }
    let (_, snapshot) = read_file(path, MAX_ASSET_BYTES, true).ok()?;
    snapshot.content_hash
}

/// The result does not depend on the order of the names.
fn hash_directory(path: &str) -> Option<u64> {
    Some(Listing::read(path).ok()?.iter_names().map(|name| xxh3_64(name.as_bytes())).fold(1, u64::wrapping_add))
}

/// Reads `path` in four system calls. The snapshot is usable only if `is_tracking` is true.
pub(super) fn read_file(path: &str, max_bytes: u64, is_tracking: bool) -> io::Result<(Vec<u8>, Snapshot)> {
    let mut file = File::open(path)?;
    let stat = FileStat::from_metadata(&file.metadata()?);
    check_size(stat.size, max_bytes)?;
    let is_timestamp_reliable = is_tracking && stat.is_timestamp_reliable();
    // If the spare byte stays unfilled, the end of the file was reached, which saves a second `read`.
    let mut contents = vec![0; stat.size as usize + 1];
    let byte_count = match file.read(&mut contents) {
        Err(error) if error.kind() == ErrorKind::Interrupted => 0,
        result => result?,
    };
    contents.truncate(byte_count);
    if byte_count as u64 != stat.size {
        file.take(max_bytes).read_to_end(&mut contents)?;
    }
    let content_hash = is_tracking.then(|| xxh3_64(&contents));
    Ok((contents, Snapshot { stat: Some(stat), is_timestamp_reliable, content_hash }))
}
