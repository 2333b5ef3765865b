//! The cached state of one directory.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::snapshot::FileStat;
use crate::base::paths;
use crate::resolve::scopes::DirectoryConfig;

/// On a case-insensitive file system, only a listing reveals the actual case of a name.
pub(in crate::resolve) const ALWAYS_LIST: bool = cfg!(any(windows, target_os = "macos"));

/// In bytes, as `stat` reports the size of a directory.
const MAX_SMALL_DIRECTORY_SIZE: u64 = 128 << 10;

/// The result of looking up one name in a directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Missing,
    File,
    Directory,
    /// A symbolic link, or a name that differs in case from the name on disk.
    Link {
        real_path: Arc<str>,
        is_directory: bool,
    },
    BrokenLink {
        cause: Arc<str>,
    },
}

impl Entry {
    pub fn is_link(&self) -> bool {
        matches!(self, Self::Link { .. } | Self::BrokenLink { .. })
    }

    pub fn is_directory(&self) -> bool {
        matches!(self, Self::Directory | Self::Link { is_directory: true, .. })
    }
}

pub(crate) struct DirectoryInfo {
    /// Absolute. Contains no symbolic link unless `preserveSymlinks` is set.
    pub path: Box<str>,
    pub parent: Option<Arc<DirectoryInfo>>,
    /// This directory or an ancestor is named `node_modules`.
    pub is_in_node_modules: bool,
    pub(in crate::resolve) config: DirectoryConfig,
    /// Exists only for Yarn Plug'n'Play.
    pub(super) is_virtual: bool,
    pub(super) cache: Mutex<DirectoryCache>,
}

impl DirectoryInfo {
    pub(super) fn new(path: &str, parent: Option<Arc<Self>>, is_virtual: bool) -> Arc<Self> {
        let mut cache = DirectoryCache::default();
        cache.reset_listing(FileStat::read(path));
        let is_in_node_modules = parent.as_ref().is_some_and(|parent| parent.is_in_node_modules)
            || paths::get_base_name(path) == "node_modules";
        let config = DirectoryConfig::default();
        Arc::new(Self { path: path.into(), parent, is_in_node_modules, config, is_virtual, cache: Mutex::new(cache) })
    }

    /// Yields this directory first.
    pub fn iter_ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |directory| directory.parent.as_deref())
    }

    pub fn is_node_modules(&self) -> bool {
        self.is_in_node_modules && paths::get_base_name(&self.path) == "node_modules"
    }
}

#[derive(Default)]
pub(super) struct DirectoryCache {
    /// `None` if the timestamp is too recent to reveal a further change.
    pub stat: Option<FileStat>,
    pub lookups_before_listing: u64,
    pub listing: Option<Listing>,
    pub listing_generation: u32,
    pub entries: FxHashMap<Box<str>, Entry>,
    /// The sorted names of all entries, if a glob pattern depends on them.
    pub listed_names: Option<Vec<String>>,
}

impl DirectoryCache {
    pub fn reset_listing(&mut self, stat: Option<FileStat>) {
        // Listing 250 bytes of a directory, about five names, costs as much as one `lstat`. A small directory is
        // listed early, because that wastes little. Builds typically use a small fraction of a large one.
        self.lookups_before_listing = match stat.map_or(0, |stat| stat.size) {
            _ if ALWAYS_LIST => 0,
            size @ ..=MAX_SMALL_DIRECTORY_SIZE => 4 + size / 1024,
            size => size / 64,
        };
        self.listing = None;
        self.stat = stat.filter(FileStat::is_timestamp_reliable);
    }
}
