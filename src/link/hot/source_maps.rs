//! Keeps the source maps of packs until a browser requests one, which it does only while its debugger is open. An
//! unserialized map shares the text of its sources with the module graph.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::link::output::contents::FileContents;

/// A page keeps running the packs that it loaded, so the maps of that many replaced packs stay available.
const MAX_SUPERSEDED_MAPS: usize = 64;

/// The path of a map contains the fingerprint of its pack.
#[derive(Default)]
pub(super) struct SourceMapStore {
    current: FxHashMap<PathBuf, FileContents>,
    /// The oldest is first.
    superseded: VecDeque<(PathBuf, FileContents)>,
}

impl SourceMapStore {
    /// Adds `new_maps`. `is_current` tests whether the pack of a map is still an output.
    pub fn update(&mut self, new_maps: Vec<(PathBuf, FileContents)>, is_current: impl Fn(&Path) -> bool) {
        self.current.extend(new_maps);
        self.superseded.extend(self.current.extract_if(|path, _| !is_current(path)));
        self.superseded.drain(..self.superseded.len().saturating_sub(MAX_SUPERSEDED_MAPS));
    }

    pub fn serialize_map(&self, path: &Path) -> Option<Vec<u8>> {
        let find_superseded = || self.superseded.iter().find(|(other, _)| other == path).map(|(_, map)| map);
        self.current.get(path).or_else(find_superseded).map(FileContents::to_vec)
    }
}
