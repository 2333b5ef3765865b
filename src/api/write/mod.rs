//! Writes outputs to disk.
//!
//! Invariant: every file is complete under a temporary name before any is renamed to its destination, and a failure
//! after that is rolled back, so a build that fails leaves the earlier output as it was.

mod destination;
mod history;
mod inputs;
mod transaction;

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use self::destination::{Destination, RealDirectories};
pub(super) use self::history::OutputHistory;
pub(super) use self::inputs::{InputFiles, get_file_id};
use self::transaction::StagedFile;
use super::MIN_PARALLEL_MODULE_COUNT;
use crate::base::diagnostics::Diagnostic;
use crate::base::{paths, pool};
use crate::link::{OutputFile, create_path_conflict_error};

/// With `history`, skips the files that have not changed and removes those that are no longer produced.
pub(super) fn write_outputs(
    files: &[OutputFile],
    inputs: &InputFiles,
    history: Option<&mut OutputHistory>,
    working_dir: &Path,
) -> Result<(), Vec<Diagnostic>> {
    let create_write_error = |file: &OutputFile, error: io::Error| {
        let path = paths::relative(working_dir, &file.path);
        vec![Diagnostic::error(format!("Failed to write to output file {path:?}: {error}"))]
    };
    if let Some((file, nested_file)) = find_nested_output(files) {
        let nested_path = paths::relative(working_dir, &nested_file.path);
        return Err(create_write_error(
            file,
            io::Error::other(format!("it is also a parent directory of {nested_path:?}")),
        ));
    }
    let mut real_directories = RealDirectories::default();
    let mut destinations = Vec::with_capacity(files.len());
    for file in files {
        let destination = Destination::resolve(file, &mut real_directories);
        destinations.push(destination.map_err(|error| create_write_error(file, error))?);
    }

    let previous_outputs = history.as_deref();
    let stage_if_changed = |destination| -> Result<_, Vec<Diagnostic>> {
        let &Destination { file, ref real_path, .. } = destination;
        let digest = previous_outputs.map_or(0, |_| file.contents.compute_digest());
        if previous_outputs.is_some_and(|history| history.is_up_to_date(real_path, digest)) {
            return Ok((digest, None));
        }
        Ok((digest, Some(StagedFile::new(destination).map_err(|error| create_write_error(file, error))?)))
    };
    let (overwritten_inputs, staged) = pool::join_if(
        inputs.graph.modules.len() >= MIN_PARALLEL_MODULE_COUNT,
        || {
            check_duplicate_paths(&destinations, working_dir)?;
            inputs.check_overwrites(&destinations, previous_outputs.is_some(), working_dir)
        },
        // Every file is attempted, so that the reported error does not depend on timing.
        || pool::par_map_if(true, destinations.iter().collect(), stage_if_changed),
    );
    let overwritten_inputs = overwritten_inputs?;
    let (digests, staged): (Vec<_>, Vec<_>) = staged.into_iter().collect::<Result<_, _>>()?;
    let check_in_place = |destination: &Destination| inputs.check_in_place_write(destination);
    transaction::commit_all(staged.into_iter().flatten().collect(), &check_in_place)
        .map_err(|(file, error)| create_write_error(file, error))?;

    if let Some(history) = history {
        history.replace_outputs(destinations.into_iter().zip(digests), overwritten_inputs, inputs);
    }
    Ok(())
}

/// Atomically writes one file that is not a build output, such as the CLI's metafile.
pub(crate) fn write_file(path: PathBuf, contents: Vec<u8>) -> io::Result<()> {
    let file = OutputFile { path, contents: contents.into(), is_executable: false };
    let destination = Destination::resolve(&file, &mut RealDirectories::default())?;
    transaction::commit_all(vec![StagedFile::new(&destination)?], &|_| Ok(())).map_err(|(_, error)| error)
}

/// Finds two outputs such as `a.js` and `a.js/b.js`, before a directory is created for the second.
fn find_nested_output(files: &[OutputFile]) -> Option<(&OutputFile, &OutputFile)> {
    let mut directories = FxHashSet::default();
    for file in files {
        for directory in file.path.ancestors().skip(1) {
            if !directories.insert(directory) {
                break;
            }
        }
    }
    let file = files.iter().find(|file| directories.contains(file.path.as_path()))?;
    Some((file, files.iter().find(|other| other.path != file.path && other.path.starts_with(&file.path))?))
}

fn check_duplicate_paths(destinations: &[Destination], working_dir: &Path) -> Result<(), Vec<Diagnostic>> {
    let mut contents_by_path = FxHashMap::default();
    for Destination { file, real_path, .. } in destinations {
        // The default file systems of Windows and macOS are case-insensitive.
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let key = if ignores_case { real_path.as_os_str().to_ascii_lowercase() } else { real_path.into() };
        if contents_by_path.insert(key, &file.contents).is_some_and(|other| *other != file.contents) {
            return Err(vec![create_path_conflict_error(real_path, working_dir)]);
        }
    }
    Ok(())
}
