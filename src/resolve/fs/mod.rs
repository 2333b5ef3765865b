//! A cache of the file system, in which each lookup reaches the operating system at most once.
//!
//! Lookups in a directory start with one `lstat` per name. The directory is listed once the lookup count is high enough
//! for its size, which suits both a directory of 50 modules and one of 50,000 icons.

mod changes;
mod contents;
mod directory;
mod listing;
mod snapshot;
mod watch_targets;
mod yarn;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use dashmap::DashMap;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::contents::{
    MAX_ASSET_BYTES, MAX_SOURCE_BYTES, check_size, decode_text, format_io_error, format_read_error,
};
pub(super) use self::directory::ALWAYS_LIST;
pub(crate) use self::directory::DirectoryInfo;
use self::directory::{DirectoryCache, Entry};
use self::listing::{EntryKind, Listing};
pub(crate) use self::snapshot::{Snapshot, TIMESTAMP_RESOLUTION, may_have_been_replaced_since, may_have_changed_since};
pub(crate) use self::watch_targets::WatchTargets;
pub(crate) use self::yarn::may_be_virtual_path;
use self::yarn::{VIRTUAL_SEGMENT, YarnFileSystem};
use crate::base::paths;

/// The operating system rejects a longer path. This also bounds the recursion of `get_directory`.
const MAX_PATH_BYTES: usize = if cfg!(windows) { 32767 } else { 4096 };

/// The maximum number of segments that a search for the nearest existing directory removes from a path.
pub(super) const MAX_MISSING_SEGMENTS: usize = 64;

pub(crate) struct CachedFileSystem {
    preserve_symlinks: bool,
    /// Records every lookup and snapshot that `find_change` needs.
    pub is_tracking: bool,
    directories: DashMap<Box<str>, Option<Arc<DirectoryInfo>>, FxBuildHasher>,
    /// The files whose contents resolution depends on.
    config_snapshots: Mutex<FxHashMap<String, Snapshot>>,
    yarn: YarnFileSystem,
    /// The first change that `find_change` found.
    changed_path: OnceLock<String>,
    /// A listing from an earlier generation is discarded before a lookup uses it.
    listing_generation: AtomicU32,
}

impl CachedFileSystem {
    pub fn new(preserve_symlinks: bool, is_tracking: bool) -> Self {
        Self {
            preserve_symlinks,
            is_tracking,
            directories: DashMap::default(),
            config_snapshots: Mutex::default(),
            yarn: YarnFileSystem::default(),
            changed_path: OnceLock::new(),
            listing_generation: AtomicU32::new(0),
        }
    }

    /// Returns the directory at the normalized absolute `path`, following symbolic links.
    pub fn get_directory(&self, path: &str) -> Option<Arc<DirectoryInfo>> {
        if let Some(cached) = self.directories.get(path) {
            return cached.clone();
        }
        let directory = if path.len() > MAX_PATH_BYTES { None } else { self.load_directory(path) };
        self.directories.entry(path.into()).or_insert(directory).clone()
    }

    fn load_directory(&self, path: &str) -> Option<Arc<DirectoryInfo>> {
        let Some((parent_path, name)) = paths::split_name(path) else {
            return Some(DirectoryInfo::new(path, None, false));
        };
        let Some(parent) = self.get_directory(parent_path) else {
            if name != VIRTUAL_SEGMENT {
                return None;
            }
            // Yarn's virtual paths start in `.yarn`, which need not exist.
            return Some(DirectoryInfo::new(path, Some(self.get_parent_directory(parent_path)?), true));
        };
        if *parent.path != *parent_path {
            return self.get_directory(&paths::join_name(&parent.path, name));
        }
        let is_virtual = match self.get_entry(&parent, name) {
            Entry::Link { real_path, is_directory: true } if !self.preserve_symlinks && *real_path != *path => {
                return self.get_directory(&real_path);
            }
            entry if entry.is_directory() => parent.is_virtual,
            Entry::File if name.ends_with(".zip") => true,
            Entry::Missing if name == VIRTUAL_SEGMENT => true,
            _ => return None,
        };
        Some(DirectoryInfo::new(path, Some(parent), is_virtual))
    }

    pub fn get_parent_directory(&self, path: &str) -> Option<Arc<DirectoryInfo>> {
        self.get_directory(paths::get_parent(path)?)
    }

    pub fn get_subdirectory(&self, directory: &DirectoryInfo, name: &str) -> Option<Arc<DirectoryInfo>> {
        if !self.get_entry(directory, name).is_directory() {
            return None;
        }
        self.get_directory(&paths::join_name(&directory.path, name))
    }

    /// Returns the path of the file `name`, which is its real path unless `preserveSymlinks` is set.
    pub fn find_file(&self, directory: &DirectoryInfo, name: &str) -> Option<String> {
        match self.get_entry(directory, name) {
            Entry::Link { real_path, is_directory: false } if !self.preserve_symlinks => Some(real_path.to_string()),
            Entry::File | Entry::Link { is_directory: false, .. } => Some(paths::join_name(&directory.path, name)),
            _ => None,
        }
    }

    /// [`Self::find_file`] for an absolute `path`.
    pub fn find_file_at(&self, path: &str) -> Option<String> {
        let (parent_path, name) = paths::split_name(path)?;
        self.find_file(&*self.get_directory(parent_path)?, name)
    }

    /// Whether `path` is a pipe, a socket or a device, which `open` can block on. `directory` is its parent.
    pub fn is_special_file(&self, directory: Option<&DirectoryInfo>, path: &str) -> bool {
        let name = paths::get_base_name(path);
        let is_regular = directory.is_some_and(|directory| self.find_file(directory, name).is_some());
        !is_regular
            && fs::metadata(path).is_ok_and(|metadata| EntryKind::from_file_type(metadata.file_type()).is_none())
    }

    /// Returns the prefix of `path` that is a broken symbolic link, and the cause.
    pub fn find_broken_link(&self, path: &str) -> Option<(String, Arc<str>)> {
        for (parent_path, name) in paths::iter_ancestors(path).filter_map(paths::split_name).take(MAX_MISSING_SEGMENTS)
        {
            if let Some(parent) = self.get_directory(parent_path) {
                let Entry::BrokenLink { cause } = self.get_entry(&parent, name) else { return None };
                return Some((paths::join_name(&parent.path, name), cause));
            }
        }
        None
    }

    /// Returns the sorted names of the entries of `directory`.
    pub fn list_names(&self, directory: &DirectoryInfo) -> Vec<String> {
        let names = self.read_sorted_names(&directory.path);
        // Every caller must get the list that `find_change` compares with.
        if self.is_tracking { directory.cache.lock().listed_names.get_or_insert(names).clone() } else { names }
    }

    /// Returns `name` if `directory` has that entry, or else the name of an entry that differs only in ASCII case.
    pub fn find_name_ignoring_case(&self, directory: &DirectoryInfo, name: &str) -> Option<String> {
        let mut cache = directory.cache.lock();
        if cache.listing.is_none() && !directory.is_virtual {
            cache.listing = Listing::read(&directory.path).ok();
        }
        Some(cache.listing.as_ref()?.find_entry(name)?.0.to_owned())
    }

    fn read_sorted_names(&self, directory: &str) -> Vec<String> {
        let mut names = self.yarn.list_names(directory).unwrap_or_default();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn get_entry(&self, directory: &DirectoryInfo, name: &str) -> Entry {
        let cache = directory.cache.lock();
        if let Some(entry) = cache.entries.get(name) {
            return entry.clone();
        }
        let (entry, is_from_listing) = self.look_up_entry(directory, cache, name);
        if is_from_listing && !self.is_tracking {
            return entry;
        }
        directory.cache.lock().entries.entry(name.into()).or_insert(entry).clone()
    }

    /// Bypasses `DirectoryCache::entries`. Also returns whether the listing sufficed, without a system call.
    fn look_up_entry<'a>(
        &self,
        directory: &'a DirectoryInfo,
        mut cache: MutexGuard<'a, DirectoryCache>,
        name: &str,
    ) -> (Entry, bool) {
        let generation = self.listing_generation.load(Ordering::Relaxed);
        if std::mem::replace(&mut cache.listing_generation, generation) != generation {
            let stat = cache.stat;
            cache.reset_listing(stat);
        }
        if cache.listing.is_none() && !directory.is_virtual {
            // The counter wraps, so one thread lists the directory while the others continue with `lstat`.
            let should_list = cache.lookups_before_listing == 0;
            cache.lookups_before_listing = cache.lookups_before_listing.wrapping_sub(1);
            if should_list {
                let read_listing = || Listing::read(&directory.path).ok();
                cache.listing =
                    if ALWAYS_LIST { read_listing() } else { MutexGuard::unlocked(&mut cache, read_listing) };
            }
        }
        let case_corrected_path = match cache.listing.as_ref().map(|listing| listing.find_entry(name)) {
            // Some file systems also equate names that differ in Unicode normalization or in non-ASCII case.
            Some(None) if name.is_ascii() => return (Entry::Missing, true),
            Some(Some((listed_name, EntryKind::File))) if listed_name == name => return (Entry::File, true),
            Some(Some((listed_name, EntryKind::Directory))) if listed_name == name => return (Entry::Directory, true),
            Some(Some((listed_name, _))) if ALWAYS_LIST && listed_name != name => {
                Some(paths::join_name(&directory.path, listed_name))
            }
            _ => None,
        };
        drop(cache);
        let path = paths::join_name(&directory.path, name);
        let kind = if directory.is_virtual {
            self.yarn.get_entry_kind(&path)
        } else {
            fs::symlink_metadata(&path).ok().and_then(|metadata| EntryKind::from_file_type(metadata.file_type()))
        };
        let entry = match (kind, case_corrected_path) {
            (None, _) => Entry::Missing,
            (Some(EntryKind::Link), _) => follow_link(&path),
            (Some(kind), Some(real_path)) => {
                Entry::Link { real_path: real_path.into(), is_directory: kind == EntryKind::Directory }
            }
            (Some(EntryKind::File), None) => Entry::File,
            (Some(EntryKind::Directory), None) => Entry::Directory,
        };
        (entry, false)
    }

    /// Passes a snapshot to `record_snapshot` if this cache is tracking, whether or not the read succeeds.
    pub fn read_file(&self, path: &str, max_bytes: u64, record_snapshot: impl FnOnce(Snapshot)) -> io::Result<Vec<u8>> {
        let result = self.read_with_snapshot(path, max_bytes);
        if self.is_tracking {
            record_snapshot(match &result {
                Ok((_, snapshot)) => *snapshot,
                Err(error) => Snapshot::from_error(path, error),
            });
        }
        result.map(|(contents, _)| contents)
    }

    /// Reads a file that resolution depends on, so that `find_change` checks it.
    pub fn read_config_file(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_file(path, MAX_SOURCE_BYTES, |snapshot| self.record_config_snapshot(path, snapshot))
    }

    /// A virtual path is tracked by the file on disk that backs it.
    fn read_with_snapshot(&self, path: &str, max_bytes: u64) -> io::Result<(Vec<u8>, Snapshot)> {
        let result = snapshot::read_file(path, max_bytes, self.is_tracking);
        if result.is_ok() || !may_be_virtual_path(path) {
            return result;
        }
        match yarn::resolve_virtual_path(path) {
            (archive_path, Some(member_path)) => {
                let contents = self.yarn.read_member(&archive_path, &member_path)?;
                check_size(contents.len() as u64, max_bytes)?;
                if self.is_tracking {
                    self.record_config_snapshot(&archive_path, Snapshot::capture(&archive_path));
                }
                Ok((contents, Snapshot::MISSING))
            }
            (physical_path, None) if physical_path != path => {
                let (contents, snapshot) = snapshot::read_file(&physical_path, max_bytes, self.is_tracking)?;
                if self.is_tracking {
                    self.record_config_snapshot(&physical_path, snapshot);
                }
                Ok((contents, Snapshot::MISSING))
            }
            _ => result,
        }
    }

    fn record_config_snapshot(&self, path: &str, snapshot: Snapshot) {
        self.config_snapshots.lock().entry(path.to_owned()).or_insert(snapshot);
    }
}

fn follow_link(path: &str) -> Entry {
    let read_target = || -> io::Result<Entry> {
        let real_path = dunce::canonicalize(path)?;
        let kind = EntryKind::from_file_type(fs::metadata(&real_path)?.file_type())
            .ok_or_else(|| io::Error::other("not a file or a directory"))?;
        Ok(Entry::Link { real_path: paths::to_string(&real_path).into(), is_directory: kind == EntryKind::Directory })
    };
    read_target().unwrap_or_else(|error| Entry::BrokenLink { cause: format_io_error(&error).into() })
}
