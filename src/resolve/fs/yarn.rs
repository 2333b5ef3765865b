//! The virtual paths of Yarn Plug'n'Play: those inside a zip archive, and those with a `__virtual__` segment.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use pnp::fs::{FileType, LruZipCache, VPath, VPathInfo, ZipCache};

use super::listing::{EntryKind, Listing};
use crate::base::paths;

pub(super) const VIRTUAL_SEGMENT: &str = "__virtual__";
const MAX_OPEN_ARCHIVES: u64 = 256;

/// A quick test that can return true for a path that exists on disk.
pub(crate) fn may_be_virtual_path(path: &str) -> bool {
    path.contains(".zip") || path.contains(VIRTUAL_SEGMENT)
}

/// Returns the path on disk that backs `path` and, if that is a zip archive, the path within the archive.
pub(super) fn resolve_virtual_path(path: &str) -> (String, Option<String>) {
    match VPath::from(Path::new(path)) {
        Ok(VPath::Zip(info)) if info.physical_base_path().is_file() => {
            (paths::to_string(&info.physical_base_path()), Some(info.zip_path))
        }
        Ok(VPath::Virtual(info)) => (paths::to_string(&info.physical_base_path()), None),
        _ => (path.to_owned(), None),
    }
}

#[derive(Default)]
pub(super) struct YarnFileSystem {
    archives: OnceLock<LruZipCache<Vec<u8>>>,
}

impl YarnFileSystem {
    fn get_archives(&self) -> &LruZipCache<Vec<u8>> {
        self.archives.get_or_init(|| LruZipCache::new(MAX_OPEN_ARCHIVES, pnp::fs::open_zip_via_read_p))
    }

    pub fn get_entry_kind(&self, path: &str) -> Option<EntryKind> {
        // The prefixes of `__virtual__/<hash>/<depth>` map to no path on disk, but must be traversable.
        if path.rsplit(['/', '\\']).take(3).any(|name| name == VIRTUAL_SEGMENT) {
            return Some(EntryKind::Directory);
        }
        let is_directory = match resolve_virtual_path(path) {
            (archive_path, Some(member_path)) => {
                self.get_archives().file_type(archive_path, member_path).ok()? == FileType::Directory
            }
            (physical_path, None) => std::fs::metadata(physical_path).ok()?.is_dir(),
        };
        Some(if is_directory { EntryKind::Directory } else { EntryKind::File })
    }

    pub fn read_member(&self, archive_path: &str, member_path: &str) -> io::Result<Vec<u8>> {
        self.get_archives().read(archive_path, member_path)
    }

    /// Lists `directory`, which may be virtual or on disk. The result is unsorted and may contain duplicates.
    pub fn list_names(&self, directory: &str) -> io::Result<Vec<String>> {
        // The dummy name `_` makes the root of an archive resolve as a member too.
        let (archive_path, Some(dummy_path)) = resolve_virtual_path(&paths::join_name(directory, "_")) else {
            let (physical_path, _) = resolve_virtual_path(directory);
            return Ok(Listing::read(&physical_path)?.iter_names().map(str::to_owned).collect());
        };
        self.get_archives().act(archive_path, |archive| {
            let descendants = archive.files.keys().filter_map(|file| file.strip_prefix(dummy_path.strip_suffix('_')?));
            descendants.filter_map(|descendant| descendant.split('/').next()).map(str::to_owned).collect()
        })
    }
}
