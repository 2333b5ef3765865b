//! Checks whether the cached lookups of a tracking [`CachedFileSystem`] are still valid.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::directory::Entry;
use super::snapshot::FileStat;
use super::{CachedFileSystem, DirectoryInfo, WatchTargets};
use crate::base::paths;

impl CachedFileSystem {
    /// Returns a path for which a lookup or a configuration file would now give another result.
    pub fn find_change(&self) -> Option<String> {
        if let Some(path) = self.changed_path.get() {
            return Some(path.clone());
        }
        let path = self
            .find_changed_config()
            .or_else(|| self.list_directories().iter().find_map(|directory| self.find_changed_entry(directory)))?;
        Some(self.changed_path.get_or_init(|| path).clone())
    }

    pub fn has_changed(&self) -> bool {
        self.find_change().is_some()
    }

    /// Makes the lookups of names that are not cached yet see the files that were created since the last scan.
    pub fn expire_listings(&self) {
        self.listing_generation.fetch_add(1, Ordering::Relaxed);
    }

    /// Whether a change at `path` may outdate a cached lookup or configuration file. Call `expire_listings` first.
    pub fn affects_resolution(&self, path: &str) -> bool {
        if self.changed_path.get().is_some() || self.config_snapshots.lock().contains_key(path) {
            return true;
        }
        let Some((parent_path, name)) = paths::split_name(path) else { return true };
        let Some(directory) = self.directories.get(parent_path).and_then(|cached| cached.clone()) else { return false };
        let (entry, _) = self.look_up_entry(&directory, directory.cache.lock(), name);
        let cache = directory.cache.lock();
        let is_listed = |names: &Vec<String>| names.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok();
        cache.entries.get(name).is_some_and(|cached| *cached != entry)
            || cache.listed_names.as_ref().is_some_and(|names| is_listed(names) == (entry == Entry::Missing))
    }

    fn find_changed_config(&self) -> Option<String> {
        for (path, snapshot) in self.config_snapshots.lock().iter_mut() {
            if !snapshot.revalidate(path) {
                return Some(path.clone());
            }
        }
        None
    }

    fn find_changed_entry(&self, directory: &DirectoryInfo) -> Option<String> {
        let stat = FileStat::read(&directory.path);
        let mut cache = directory.cache.lock();
        let is_modified = stat.is_none() || stat != cache.stat;
        if is_modified {
            cache.reset_listing(stat);
            if cache.listed_names.as_ref().is_some_and(|names| *names != self.read_sorted_names(&directory.path)) {
                return Some(directory.path.to_string());
            }
        }
        // The target of a link can change while its directory does not.
        let suspect_entries = cache.entries.iter().filter(|(_, entry)| is_modified || entry.is_link());
        let suspect_entries: Vec<_> = suspect_entries.map(|(name, entry)| (name.clone(), entry.clone())).collect();
        drop(cache);
        for (name, cached_entry) in suspect_entries {
            let (entry, _) = self.look_up_entry(directory, directory.cache.lock(), &name);
            if entry != cached_entry {
                return Some(paths::join_name(&directory.path, &name));
            }
        }
        None
    }

    /// Makes the next `find_change` repeat every lookup, even in directories whose metadata is unchanged.
    pub fn expire_lookups(&self) {
        for directory in self.list_directories() {
            directory.cache.lock().stat = None;
        }
    }

    pub fn add_watch_targets(&self, targets: &mut WatchTargets) {
        let mut link_paths = Vec::new();
        for directory in self.list_directories().iter().filter(|directory| !directory.is_virtual) {
            let cache = directory.cache.lock();
            let directory_targets = targets.add_directory(&directory.path);
            directory_targets.includes_new_entries |= cache.listed_names.is_some();
            for (name, entry) in &cache.entries {
                directory_targets.add_name(name);
                if entry.is_link() {
                    link_paths.push(paths::join_name(&directory.path, name));
                }
            }
        }
        for path in link_paths.iter().chain(self.config_snapshots.lock().keys()) {
            targets.add_link_chain(path);
        }
    }

    /// Lists each cached directory once, although it is also cached under the paths of the links to it.
    fn list_directories(&self) -> Vec<Arc<DirectoryInfo>> {
        self.directories
            .iter()
            .filter_map(|entry| entry.value().clone().filter(|directory| directory.path == *entry.key()))
            .collect()
    }
}
