//! The directory entries that a scan depends on, for choosing what to watch and filtering its events.

use std::fs;
use std::hash::Hasher;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::base::paths;
use crate::base::paths::MAX_SYMLINK_DEPTH;

#[derive(Default)]
pub(crate) struct WatchTargets {
    directories: FxHashMap<Box<str>, DirectoryTargets>,
    /// The result of `read_link` for each path that `add_link_chain` has traversed.
    link_targets: FxHashMap<PathBuf, Option<PathBuf>>,
}

#[derive(Default)]
pub(crate) struct DirectoryTargets {
    /// The hashes of the watched names. A collision only causes a redundant check.
    name_hashes: FxHashSet<u64>,
    /// The list of names is a dependency, so the creation or removal of any entry matters.
    pub includes_new_entries: bool,
}

impl DirectoryTargets {
    pub fn add_name(&mut self, name: &str) {
        self.name_hashes.insert(hash_name(name));
    }
}

impl WatchTargets {
    pub fn add_directory(&mut self, path: &str) -> &mut DirectoryTargets {
        self.directories.entry(path.into()).or_default()
    }

    /// Costs no system call if the directory of `path` has been added. A link at `path` is then not followed.
    pub fn add_file(&mut self, path: &str) {
        let Some((directory, name)) = paths::split_name(path) else { return };
        match self.directories.get_mut(directory) {
            Some(targets) => targets.add_name(name),
            None => self.add_link_chain(path),
        }
    }

    /// Adds each entry that the operating system traverses to open `path`, whether or not it exists.
    pub fn add_link_chain(&mut self, path: &str) {
        self.follow_path(PathBuf::new(), Path::new(path), &mut 0);
    }

    /// Returns the real path of `path`, which is relative to `real_path`.
    fn follow_path(&mut self, mut real_path: PathBuf, path: &Path, link_count: &mut usize) -> PathBuf {
        for component in path.components() {
            let entry_path = paths::absolute(&real_path, component);
            let Component::Normal(name) = component else {
                real_path = entry_path;
                continue;
            };
            self.add_directory(&real_path.to_string_lossy()).add_name(&name.to_string_lossy());
            let link_target =
                self.link_targets.entry(entry_path.clone()).or_insert_with_key(|path| fs::read_link(path).ok());
            real_path = match link_target.clone() {
                Some(target) if *link_count < MAX_SYMLINK_DEPTH => {
                    *link_count += 1;
                    self.follow_path(real_path, dunce::simplified(&target), link_count)
                }
                _ => entry_path,
            };
        }
        real_path
    }

    /// The entries that `add_link_chain` has traversed.
    pub fn iter_traversed_entries(&self) -> impl Iterator<Item = &Path> {
        self.link_targets.keys().map(PathBuf::as_path)
    }

    /// Includes directories that do not exist.
    pub fn iter_directories(&self) -> impl Iterator<Item = &Path> {
        self.directories.keys().map(|directory| Path::new(&**directory))
    }

    pub fn has_directory(&self, path: &Path) -> bool {
        self.directories.contains_key(&*path.to_string_lossy())
    }

    /// Whether an event for `path` may make the scan stale. `changes_names` is false for a write to an existing file.
    pub fn is_affected_by(&self, path: &Path, changes_names: bool) -> bool {
        let path = path.to_string_lossy();
        let Some((directory, name)) = paths::split_name(&path) else { return true };
        self.directories.get(directory).is_some_and(|targets| {
            (changes_names && targets.includes_new_entries) || targets.name_hashes.contains(&hash_name(name))
        })
    }

    /// Whether every event that affects `other` also affects `self`.
    pub fn contains_all(&self, other: &Self) -> bool {
        other.directories.iter().all(|(directory, required)| {
            self.directories.get(directory).is_some_and(|targets| {
                targets.includes_new_entries >= required.includes_new_entries
                    && targets.name_hashes.is_superset(&required.name_hashes)
            })
        })
    }
}

/// Ignores ASCII case, as some file systems do.
fn hash_name(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for byte in name.bytes() {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}
