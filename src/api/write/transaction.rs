//! Replaces a set of files: all of them, or after an error none.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;

use rustc_hash::FxHashSet;
use tempfile::TempPath;

use super::destination::Destination;
use crate::base::pool;
use crate::link::OutputFile;

const TEMPORARY_PREFIX: &str = ".rbundle-";

/// An output that is ready to be committed. Dropping it removes its temporary files.
pub(super) struct StagedFile<'a> {
    destination: &'a Destination<'a>,
    /// The new contents, beside the destination. `None` if the destination must be written in place.
    temporary: Option<TempPath>,
    is_renamed: bool,
    undo: Undo,
}

/// The action that restores the destination in a rollback.
enum Undo {
    Nothing,
    Remove,
    /// A hard link to the replaced file.
    Rename(TempPath),
    Rewrite(Vec<u8>),
}

/// Commits every file, or rolls back and returns the one that failed. `check_in_place` may reject a write in place.
pub(super) fn commit_all<'a>(
    mut files: Vec<StagedFile<'a>>,
    check_in_place: &dyn Fn(&Destination) -> io::Result<()>,
) -> Result<(), (&'a OutputFile, io::Error)> {
    // Two outputs with equal contents may have one real path. The second must not back up what the first wrote.
    let mut real_paths = FxHashSet::default();
    files.retain(|file| real_paths.insert(file.destination.real_path.as_os_str()));
    let needs_backup = files.len() > 1;
    let rename_results = pool::par_map_if(true, files.iter_mut().collect(), |file| {
        file.rename(needs_backup).map_err(|error| (file.destination.file, error))
    });
    // Writes in place come last, since a reader can observe a partial write and a pipe cannot be rolled back.
    let result = rename_results.into_iter().collect::<Result<(), _>>().and_then(|()| {
        for file in files.iter_mut().filter(|file| !file.is_renamed) {
            if let Err(error) = check_in_place(file.destination).and_then(|()| file.write_in_place()) {
                return Err((file.destination.file, error));
            }
        }
        Ok(())
    });
    if result.is_err() {
        for file in files.into_iter().rev() {
            // The caller reports the original error.
            _ = file.roll_back();
        }
    } else {
        files.retain(|file| matches!(file.undo, Undo::Rename(_)));
        // Removing a backup frees the blocks of the replaced file, which is slow enough to parallelize.
        pool::par_map_if(true, files, drop);
    }
    result
}

impl<'a> StagedFile<'a> {
    pub fn new(destination: &'a Destination<'a>) -> io::Result<Self> {
        Ok(Self { destination, temporary: write_temporary(destination)?, is_renamed: false, undo: Undo::Nothing })
    }

    /// Leaves `is_renamed` unset if the destination must be written in place.
    fn rename(&mut self, needs_backup: bool) -> io::Result<()> {
        let Some(temporary) = self.temporary.take() else { return Ok(()) };
        let Destination { real_path, existing, .. } = self.destination;
        let undo = match existing {
            None => Undo::Remove,
            Some(_) if needs_backup => create_backup(real_path),
            Some(_) => Undo::Nothing,
        };
        match temporary.persist(real_path) {
            Ok(()) => (self.is_renamed, self.undo) = (true, undo),
            // The destination is a mount point.
            Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy && existing.is_some() => {}
            Err(failure) => return Err(failure.error),
        }
        Ok(())
    }

    fn write_in_place(&mut self) -> io::Result<()> {
        let Destination { file, real_path, existing } = self.destination;
        if !existing.as_ref().is_some_and(Metadata::is_file) {
            return file.contents.write_to(&File::create(real_path)?);
        }
        self.undo = read_backup(real_path);
        overwrite_file(real_path, |handle| file.contents.write_to(handle))
    }

    fn roll_back(self) -> io::Result<()> {
        let path = &self.destination.real_path;
        match self.undo {
            Undo::Nothing => Ok(()),
            Undo::Remove => fs::remove_file(path),
            Undo::Rename(backup) => Ok(backup.persist(path)?),
            Undo::Rewrite(contents) => overwrite_file(path, |mut handle| handle.write_all(&contents)),
        }
    }
}

/// Returns `None` if the destination exists and a rename cannot replace it with an equivalent file.
fn write_temporary(destination: &Destination) -> io::Result<Option<TempPath>> {
    let Destination { file, real_path, existing } = destination;
    // A device or a pipe, such as /dev/stdout.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok(None);
    }
    let is_writable_in_place = || existing.is_some() && File::options().write(true).open(real_path).is_ok();
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if file.is_executable { 0o777 } else { 0o666 }));
    let (handle, temporary) = match builder.tempfile_in(real_path.parent().unwrap_or(real_path)) {
        Ok(temporary_file) => temporary_file.into_parts(),
        // A file that is mounted into a container is often in a directory that cannot be written.
        Err(error)
            if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
                && is_writable_in_place() =>
        {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    if let Some(metadata) = existing {
        #[cfg(unix)]
        if copy_owner(metadata, &handle).is_err() && is_writable_in_place() {
            return Ok(None);
        }
        // After the owner, since changing that clears the set-user-ID bit.
        handle.set_permissions(metadata.permissions())?;
    }
    file.contents.write_to(&handle)?;
    Ok(Some(temporary))
}

#[cfg(unix)]
fn copy_owner(source: &Metadata, target: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let current = target.metadata()?;
    // The group is set separately, because a member may set it without the right to change the user.
    if current.gid() != source.gid() {
        fchown(target, None, Some(source.gid()))?;
    }
    if current.uid() != source.uid() {
        fchown(target, Some(source.uid()), None)?;
    }
    Ok(())
}

fn create_backup(path: &Path) -> Undo {
    let mut builder = tempfile::Builder::new();
    match builder.prefix(TEMPORARY_PREFIX).make_in(path.parent().unwrap_or(path), |link| fs::hard_link(path, link)) {
        Ok(link) => Undo::Rename(link.into_temp_path()),
        // Not every file system has hard links.
        Err(_) => read_backup(path),
    }
}

fn read_backup(path: &Path) -> Undo {
    fs::read(path).map_or(Undo::Nothing, Undo::Rewrite)
}

/// Truncates after `write`, so that the old blocks stay allocated for a rollback on a full disk.
fn overwrite_file(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let mut handle = File::options().write(true).open(path)?;
    write(&handle)?;
    let length = handle.stream_position()?;
    handle.set_len(length)
}
