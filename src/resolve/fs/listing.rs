//! The entries of one directory, read at once so that a lookup needs no system call.

use std::fs::{self, FileType};
use std::io;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EntryKind {
    File,
    Directory,
    Link,
}

impl EntryKind {
    /// Returns `None` for a pipe, a socket or a device, because reading one can block.
    pub fn from_file_type(file_type: FileType) -> Option<Self> {
        if file_type.is_file() {
            Some(Self::File)
        } else if file_type.is_dir() {
            Some(Self::Directory)
        } else {
            file_type.is_symlink().then_some(Self::Link)
        }
    }
}

#[derive(Default)]
pub(super) struct Listing {
    /// All names, concatenated.
    names: String,
    /// Sorted by `name_hash`.
    entries: Vec<ListedEntry>,
}

struct ListedEntry {
    name_hash: u32,
    /// A range of `Listing::names`.
    name_range: Range<u32>,
    kind: EntryKind,
}

impl Listing {
    pub fn read(path: &str) -> io::Result<Self> {
        let mut listing = Self::default();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_str()
                && let Some(kind) = entry.file_type().ok().and_then(EntryKind::from_file_type)
            {
                let start = listing.names.len() as u32;
                listing.names.push_str(name);
                let name_range = start..listing.names.len() as u32;
                listing.entries.push(ListedEntry { name_hash: hash_ignoring_case(name), name_range, kind });
            }
        }
        listing.entries.sort_unstable_by_key(|entry| entry.name_hash);
        Ok(listing)
    }

    fn get_name(&self, entry: &ListedEntry) -> &str {
        &self.names[entry.name_range.start as usize..entry.name_range.end as usize]
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| self.get_name(entry))
    }

    /// Returns the entry called `name`, or else one whose name differs only in ASCII case.
    pub fn find_entry(&self, name: &str) -> Option<(&str, EntryKind)> {
        let hash = hash_ignoring_case(name);
        let first_index = self.entries.partition_point(|entry| entry.name_hash < hash);
        let same_hash = self.entries[first_index..].iter().take_while(|entry| entry.name_hash == hash);
        let mut candidates = same_hash.map(|entry| (self.get_name(entry), entry.kind));
        let exact_match = candidates.clone().find(|(listed_name, _)| *listed_name == name);
        exact_match.or_else(|| candidates.find(|(listed_name, _)| listed_name.eq_ignore_ascii_case(name)))
    }
}

/// FNV-1a, with the bit that distinguishes ASCII case set in every byte.
fn hash_ignoring_case(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193))
}
