//! Resolves the path of an output to the file that will be written.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::base::paths::MAX_SYMLINK_DEPTH;
use crate::link::OutputFile;

/// The canonical path of each directory that has been resolved.
pub(super) type RealDirectories = FxHashMap<PathBuf, PathBuf>;

pub(super) struct Destination<'a> {
    pub file: &'a OutputFile,
    /// With symbolic links followed, so that a rename replaces the file and not a link to it.
    pub real_path: PathBuf,
    /// The metadata of the file at `real_path`, if one exists.
    pub existing: Option<Metadata>,
}

impl<'a> Destination<'a> {
    /// Creates the parent directory if it is missing, also for the target of a dangling link.
    pub fn resolve(file: &'a OutputFile, real_directories: &mut RealDirectories) -> io::Result<Self> {
        let existing = match fs::metadata(&file.path) {
            Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            // The target of a link such as /dev/stdout may have no path.
            Ok(metadata) if !metadata.is_file() => {
                return Ok(Self { file, real_path: file.path.clone(), existing: Some(metadata) });
            }
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Only `canonicalize` gives the stored case of a name, but on Linux it costs a system call for each segment.
        let real_path = if existing.is_some() && !cfg!(target_os = "linux") {
            dunce::canonicalize(&file.path)?
        } else {
            resolve_real_path(&file.path, real_directories)?
        };
        Ok(Self { file, real_path, existing })
    }
}

fn resolve_real_path(path: &Path, real_directories: &mut RealDirectories) -> io::Result<PathBuf> {
    let follow_link = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let targets = std::iter::successors(Some(path.to_owned()), follow_link);
    let path = targets.take(MAX_SYMLINK_DEPTH + 1).last().unwrap_or_default();
    let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else {
        return Err(ErrorKind::InvalidFilename.into());
    };
    if !real_directories.contains_key(directory) {
        fs::create_dir_all(directory)?;
        real_directories.insert(directory.to_owned(), dunce::canonicalize(Path::new(".").join(directory))?);
    }
    Ok(real_directories[directory].join(name))
}
