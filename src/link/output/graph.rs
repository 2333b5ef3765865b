//! Collects the outputs of all bundles, and finalizes them: computes the hashes, fills the placeholders and appends
//! the trailing comments.

use std::path::PathBuf;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::urls::UrlOutputs;
use super::{FinalOutput, OutputKey, PreliminaryOutput, hashes, trailer};
use crate::base::pool::par_map_if;
use crate::link::OutputFile;
use crate::link::chunk::split::ChunkId;
use crate::options::LinkOptions;

/// Less code than this is hashed and finalized faster than another thread wakes.
const MIN_PARALLEL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct OutputGraph {
    /// In the order of the result.
    outputs: Vec<PreliminaryOutput>,
    /// For each of `outputs`, the number of its bundle.
    bundle_numbers: Vec<u32>,
    bundle_count: u32,
    indices: OutputIndices,
    /// The targets of `new URL` that `take_missing_url_targets` has not returned yet.
    pending_url_targets: IndexSet<OutputKey, FxBuildHasher>,
}

/// Maps a key to an index into `OutputGraph::outputs`. A local key is qualified by the number of its bundle.
#[derive(Default)]
struct OutputIndices(FxHashMap<(Option<u32>, OutputKey), usize>);

impl OutputIndices {
    fn qualify_key(bundle_number: u32, key: OutputKey) -> (Option<u32>, OutputKey) {
        match key {
            OutputKey::Chunk(_) | OutputKey::Stylesheet(_) => (Some(bundle_number), key),
            OutputKey::Asset(_) | OutputKey::Worker(_) => (None, key),
        }
    }

    fn insert(&mut self, bundle_number: u32, key: OutputKey, index: usize) {
        self.0.insert(Self::qualify_key(bundle_number, key), index);
    }

    fn contains(&self, bundle_number: u32, key: OutputKey) -> bool {
        self.0.contains_key(&Self::qualify_key(bundle_number, key))
    }

    fn get_index(&self, bundle_number: u32, key: OutputKey) -> usize {
        self.0[&Self::qualify_key(bundle_number, key)]
    }
}

impl OutputGraph {
    /// Adds the `outputs` of one bundle, each after the assets that it imports. Other bundles can refer to the first
    /// chunk by `global_key`.
    pub fn add_bundle(&mut self, outputs: Vec<PreliminaryOutput>, global_key: Option<OutputKey>, urls: &UrlOutputs) {
        let bundle_number = self.bundle_count;
        self.bundle_count += 1;
        for output in outputs {
            for &id in &output.assets {
                if !self.indices.contains(bundle_number, OutputKey::Asset(id))
                    && let Some(asset) = urls.create_asset_output(id)
                {
                    self.add_output(bundle_number, asset);
                }
            }
            if let Some(global_key) = global_key
                && output.key == Some(OutputKey::Chunk(ChunkId(0)))
            {
                self.indices.insert(bundle_number, global_key, self.outputs.len());
            }
            self.add_output(bundle_number, output);
        }
    }

    fn add_output(&mut self, bundle_number: u32, output: PreliminaryOutput) {
        if let Some(key) = output.key {
            self.indices.insert(bundle_number, key, self.outputs.len());
        }
        self.pending_url_targets.extend(&output.url_targets);
        self.bundle_numbers.push(bundle_number);
        self.outputs.push(output);
    }

    /// Returns the URL targets of the outputs added since the last call, except those that are in the graph.
    pub fn take_missing_url_targets(&mut self) -> Vec<OutputKey> {
        let targets = self.pending_url_targets.drain(..);
        targets.filter(|&target| !self.indices.contains(self.bundle_count, target)).collect()
    }

    /// Panics if an output refers to one that is not in the graph, which can happen only after a link error.
    pub(in crate::link) fn finalize(self, options: &LinkOptions) -> Vec<FinalOutput> {
        let is_parallel = self.count_code_bytes() >= MIN_PARALLEL_BYTES;
        let hashes = hashes::compute_hashes(&self.outputs, &self.list_hash_dependencies(), is_parallel, options);
        let paths: Vec<PathBuf> =
            self.outputs.iter().zip(&hashes).map(|(output, hash)| output.template.to_path(hash, options)).collect();

        let Self { outputs, bundle_numbers, indices, .. } = self;
        let finalize_output = |(index, mut output): (usize, PreliminaryOutput)| {
            let get_index = |key| indices.get_index(bundle_numbers[index], key);
            for placeholder in &output.placeholders {
                let hash = &hashes[get_index(placeholder.target)];
                output.contents.overwrite(placeholder.segment_index, placeholder.offset, hash.as_bytes());
            }
            output.metadata.resolve_keys(|key| paths[get_index(key)].clone());
            create_files(output, paths[index].clone(), options)
        };
        let files = par_map_if(is_parallel, outputs.into_iter().enumerate().collect(), finalize_output);
        files.into_iter().flatten().collect()
    }

    fn count_code_bytes(&self) -> usize {
        let code_outputs = self.outputs.iter().filter(|output| output.code_info.is_some());
        code_outputs.map(|output| output.contents.count_unescaped_bytes()).sum()
    }

    /// Returns, for each output, the indices of the outputs that its hash covers directly.
    fn list_hash_dependencies(&self) -> Vec<Vec<usize>> {
        let list_dependencies = |(output, &bundle_number): (&PreliminaryOutput, &u32)| {
            let targets = output.placeholders.iter().map(|placeholder| placeholder.target);
            let keys = targets.chain(output.hash_dependencies.iter().copied());
            keys.map(|key| self.indices.get_index(bundle_number, key)).collect()
        };
        self.outputs.iter().zip(&self.bundle_numbers).map(list_dependencies).collect()
    }
}

/// Returns the companion files of `output`, followed by its own file.
fn create_files(output: PreliminaryOutput, path: PathBuf, options: &LinkOptions) -> Vec<FinalOutput> {
    let PreliminaryOutput { mut contents, code_info, mut is_executable, metadata, .. } = output;
    let mut files = Vec::new();
    if let Some(code_info) = code_info {
        files = trailer::append_trailer(&mut contents, code_info, &path, options);
        is_executable = contents.iter_unescaped_bytes().take(2).eq(*b"#!");
    }
    files.push(FinalOutput { file: OutputFile { path, contents, is_executable }, metadata });
    files
}
