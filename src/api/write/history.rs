//! Records the files that a context has written, so that a rebuild can skip unchanged files and remove obsolete ones.
//!
//! Invariant: a file is removed only if this context wrote it, it is unchanged, it has never been an input, and it
//! is inside the directory that `outdir` resolves to now.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::destination::Destination;
use super::inputs::{InputFiles, iter_input_paths};
use crate::ir::graph::Graph;

pub(crate) struct OutputHistory {
    output_directory: PathBuf,
    /// The outputs of the last successful build, by real path.
    outputs: FxHashMap<PathBuf, WrittenFile>,
    /// The real paths of the inputs of any build so far that are, or could become, outputs.
    past_inputs: FxHashSet<Box<str>>,
}

struct WrittenFile {
    /// The linker's output path, with symbolic links unresolved.
    path: PathBuf,
    digest: u64,
}

impl OutputHistory {
    pub fn new(output_directory: PathBuf) -> Self {
        Self { output_directory, outputs: FxHashMap::default(), past_inputs: FxHashSet::default() }
    }

    /// Records the inputs inside the output directory. Called for failed builds too.
    pub fn record_inputs(&mut self, graph: &Graph) {
        let Ok(real_directory) = dunce::canonicalize(&self.output_directory) else { return };
        let prefix = real_directory.to_string_lossy();
        for input in iter_input_paths(graph) {
            if input.starts_with(&*prefix) && !self.past_inputs.contains(input) {
                self.past_inputs.insert(input.into());
            }
        }
    }

    /// Whether the last build wrote contents with `digest` to `real_path`, and the file still has them.
    pub(super) fn is_up_to_date(&self, real_path: &Path, digest: u64) -> bool {
        self.outputs.get(real_path).is_some_and(|file| file.digest == digest) && has_digest(real_path, digest)
    }

    /// Records the `outputs` of a successful build with their digests, and removes the obsolete files.
    pub(super) fn replace_outputs<'a>(
        &mut self,
        outputs: impl Iterator<Item = (Destination<'a>, u64)>,
        overwritten_inputs: Vec<PathBuf>,
        inputs: &InputFiles,
    ) {
        let outputs = outputs.map(|(Destination { file, real_path, .. }, digest)| {
            (real_path, WrittenFile { path: file.path.clone(), digest })
        });
        let mut obsolete = std::mem::replace(&mut self.outputs, outputs.collect());
        obsolete.retain(|real_path, _| !self.outputs.contains_key(real_path));

        let obsolete_metadata: Vec<_> =
            obsolete.keys().filter_map(|path| Some((path.as_path(), fs::metadata(path).ok()?))).collect();
        let obsolete_inputs = inputs.find_matches(obsolete_metadata.iter().map(|(path, metadata)| (*path, metadata)));
        for input in overwritten_inputs.iter().chain(&obsolete_inputs) {
            self.past_inputs.insert(input.to_string_lossy().into());
        }

        if obsolete.is_empty() {
            return;
        }
        let Ok(real_directory) = dunce::canonicalize(&self.output_directory) else { return };
        for (real_path, file) in obsolete {
            if real_path.starts_with(&real_directory)
                && !self.past_inputs.contains(&*real_path.to_string_lossy())
                // If a symbolic link in the path was retargeted, the file now belongs to an earlier deployment.
                && dunce::canonicalize(&file.path).is_ok_and(|current_path| current_path == real_path)
                && has_digest(&real_path, file.digest)
            {
                // A leftover obsolete file is harmless, so a failure is ignored.
                _ = fs::remove_file(real_path);
            }
        }
    }
}

fn has_digest(path: &Path, digest: u64) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|contents| xxh3_64(&contents) == digest)
}
