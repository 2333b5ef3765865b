//! Detects outputs that are also inputs of the build.

use std::fs::{self, Metadata};
use std::hash::Hasher;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::destination::Destination;
use crate::base::diagnostics::Diagnostic;
use crate::base::paths;
use crate::ir::graph::Graph;

const ALLOW_OVERWRITE_HINT: &str = "(use \"allowOverwrite\" to allow this)";

pub(crate) struct InputFiles<'a> {
    pub graph: &'a Graph,
    /// Whether the path of a module may be a symbolic link.
    pub may_be_symlinks: bool,
    pub allow_overwrite: bool,
}

pub(super) fn iter_input_paths(graph: &Graph) -> impl Iterator<Item = &str> {
    graph.modules.iter().filter(|module| module.source.is_file()).map(|module| module.source.path.as_str())
}

impl InputFiles<'_> {
    /// Returns the real paths of the `candidates` that are inputs. Only an input that has the name of a candidate,
    /// or may be a link to one, costs a system call.
    pub(super) fn find_matches<'p>(&self, candidates: impl Iterator<Item = (&'p Path, &'p Metadata)>) -> Vec<PathBuf> {
        let candidates: FxHashMap<&Path, &Metadata> = candidates.collect();
        if candidates.is_empty() {
            return Vec::new();
        }
        let name_hashes: FxHashSet<u64> = candidates.keys().map(|path| hash_file_name(path)).collect();
        // A bind mount gives one directory entry two real paths.
        let paths_by_id: FxHashMap<_, _> =
            candidates.iter().filter_map(|(&path, metadata)| Some((get_file_id(metadata)?, path))).collect();
        let find_candidate = |input: &Path| {
            // Comparing inode numbers first saves `canonicalize`, which costs a system call for each segment.
            let candidate = match read_file_id(input) {
                Some(id) => Some(*paths_by_id.get(&id)?),
                None => None,
            };
            let real_path = dunce::canonicalize(input).ok()?;
            if candidates.contains_key(real_path.as_path()) {
                return Some(real_path);
            }
            let candidate = candidate?;
            // A different directory entry is a hard link, which is replaced or removed without effect on the input.
            let is_same_entry = candidate.file_name() == real_path.file_name()
                && read_file_id(candidate.parent()?) == read_file_id(real_path.parent()?);
            is_same_entry.then(|| candidate.to_owned())
        };
        iter_input_paths(self.graph)
            .map(Path::new)
            .filter(|input| {
                name_hashes.contains(&hash_file_name(input)) || (self.may_be_symlinks && input.is_symlink())
            })
            .filter_map(find_candidate)
            .collect()
    }

    /// Fails if a destination is an input, unless `allow_overwrite` is set. Otherwise returns the real paths of such
    /// inputs if `should_list_overwritten` is set.
    pub(super) fn check_overwrites(
        &self,
        destinations: &[Destination],
        should_list_overwritten: bool,
        working_dir: &Path,
    ) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        if self.allow_overwrite && !should_list_overwritten {
            return Ok(Vec::new());
        }
        let existing_files = destinations
            .iter()
            .filter_map(|destination| Some((destination.real_path.as_path(), destination.existing.as_ref()?)));
        let overwritten = self.find_matches(existing_files);
        if self.allow_overwrite || overwritten.is_empty() {
            return Ok(overwritten);
        }
        let create_error = |path: &PathBuf| {
            let path = paths::relative(working_dir, path);
            Diagnostic::error(format!("Refusing to overwrite input file {path:?} {ALLOW_OVERWRITE_HINT}"))
        };
        Err(overwritten.iter().map(create_error).collect())
    }

    /// A write in place also changes every hard link and bind mount of `destination`, whatever its name.
    pub(super) fn check_in_place_write(&self, destination: &Destination) -> io::Result<()> {
        if !self.allow_overwrite
            && let Some(id) = destination.existing.as_ref().filter(|metadata| metadata.is_file()).and_then(get_file_id)
            && let Some(input) = iter_input_paths(self.graph).find(|input| read_file_id(Path::new(input)) == Some(id))
        {
            return Err(io::Error::other(format!("it is the same file as the input {input:?} {ALLOW_OVERWRITE_HINT}")));
        }
        Ok(())
    }
}

/// Hashes the last segment of `path`, ignoring ASCII case.
fn hash_file_name(path: &Path) -> u64 {
    let reversed_bytes = path.as_os_str().as_encoded_bytes().iter().rev();
    let mut hasher = FxHasher::default();
    for byte in reversed_bytes.take_while(|&&byte| !std::path::is_separator(byte.into())) {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}

/// The device and inode numbers, on platforms that have them.
pub(crate) fn get_file_id(metadata: &Metadata) -> Option<(u64, u64)> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            Some((metadata.dev(), metadata.ino()))
        }
        _ => {
            _ = metadata;
            None
        }
    }
}

fn read_file_id(path: &Path) -> Option<(u64, u64)> {
    get_file_id(&fs::metadata(path).ok()?)
}
