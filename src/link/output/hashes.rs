//! Computes the value of `[hash]` for each output.
//!
//! A content hash covers one output, with its placeholders unfilled. A final hash combines the content hashes of
//! all the outputs that are reachable from one, so outputs can refer to each other in a cycle.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use super::{Language, PreliminaryOutput, paths};
use crate::base::pool::par_map_if;
use crate::link::walk;
use crate::options::LinkOptions;

/// Returns the hash text of each of `outputs`, which is empty if the path has no `[hash]` to fill. `dependencies`
/// has, for each output, the indices of the outputs that it refers to.
pub(super) fn compute_hashes(
    outputs: &[PreliminaryOutput],
    dependencies: &[Vec<usize>],
    is_parallel: bool,
    options: &LinkOptions,
) -> Vec<String> {
    let iter_dependencies = |index: usize| dependencies[index].iter().copied();
    let hashed_indices: Vec<usize> = (0..outputs.len()).filter(|&index| outputs[index].template.has_hash()).collect();

    let covered_indices = walk::collect_post_order(hashed_indices.iter().copied(), iter_dependencies);
    let hash_contents = |index: usize| (index, compute_content_hash(&outputs[index], options));
    let mut content_hashes = vec![0; outputs.len()];
    for (index, hash) in par_map_if(is_parallel, covered_indices, hash_contents) {
        content_hashes[index] = hash;
    }

    let mut hashes = vec![String::new(); outputs.len()];
    for index in hashed_indices {
        let hash = match outputs[index].code_info.as_ref().map(|code_info| code_info.language) {
            Some(Language::JavaScript) => compute_transitive_hash(index, &content_hashes, dependencies),
            // CSS refers only to assets, whose hashes are already in its text.
            Some(Language::Css) | None => content_hashes[index],
        };
        hashes[index] = paths::format_hash(hash);
    }
    hashes
}

/// Covers every input of the output's files, including the options that `trailer` applies afterwards.
fn compute_content_hash(output: &PreliminaryOutput, options: &LinkOptions) -> u64 {
    let mut hasher = Xxh3::new();
    output.template.hash(&mut hasher);
    if let Some(code_info) = &output.code_info {
        let footer = code_info.language.get_footer(options);
        let modes = (options.compile.source_map, options.compile.legal_comments);
        (&code_info.identity, &code_info.legal_comments, footer, &options.public_path, modes).hash(&mut hasher);
    }
    output.contents.hash_segments(&mut hasher);
    if let Some(code_info) = &output.code_info
        && let Some(source_map) = &code_info.source_map
    {
        source_map.hash_segments(&mut hasher);
    }
    hasher.finish()
}

fn compute_transitive_hash(root: usize, content_hashes: &[u64], dependencies: &[Vec<usize>]) -> u64 {
    let mut hasher = Xxh3::new();
    for index in walk::collect_post_order([root], |index: usize| dependencies[index].iter().copied()) {
        hasher.update(&content_hashes[index].to_le_bytes());
        // Unfilled placeholders are all equal, so the content hash does not tell which target each one has.
        for &dependency in &dependencies[index] {
            hasher.update(&content_hashes[dependency].to_le_bytes());
        }
    }
    hasher.digest()
}
