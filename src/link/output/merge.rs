//! Merges the outputs that have the same path.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::FinalOutput;
use crate::base::diagnostics::Diagnostic;
use crate::link::create_path_conflict_error;

/// Keeps the first output with each path, for example of two equal assets with one name. Fails if a later output
/// with that path has different contents.
pub(in crate::link) fn merge_equal_outputs(
    outputs: Vec<FinalOutput>,
    working_directory: &Path,
) -> Result<Vec<FinalOutput>, Diagnostic> {
    let mut index_by_path: FxHashMap<PathBuf, usize> = FxHashMap::default();
    let mut merged: Vec<FinalOutput> = Vec::with_capacity(outputs.len());
    for output in outputs {
        match index_by_path.entry(output.file.path.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(merged.len());
                merged.push(output);
            }
            Entry::Occupied(entry) if merged[*entry.get()].file.contents == output.file.contents => {}
            Entry::Occupied(_) => return Err(create_path_conflict_error(&output.file.path, working_directory)),
        }
    }
    Ok(merged)
}
