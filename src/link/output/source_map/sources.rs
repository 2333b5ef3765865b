//! The original side of a source map: its list of sources, and the position in them that each mapping refers to.
//!
//! A module with an input source map is replaced by the sources of that map.

use std::path::Path;

use indexmap::IndexMap;
use percent_encoding::utf8_percent_encode;
use rustc_hash::FxBuildHasher;

use crate::base::line_index::LineIndex;
use crate::base::paths;
use crate::ir::graph::{Graph, InputSourceMap, Module, ModuleId};
use crate::link::output::contents::Segment;
use crate::link::output::paths::UNSAFE_IN_URL;

/// The `sources` of one source map.
#[derive(Default)]
pub(crate) struct SourceList {
    /// The index of the first source of each module.
    first_indices: IndexMap<ModuleId, u32, FxBuildHasher>,
    source_count: u32,
}

pub(super) struct SourceDescription {
    pub url: String,
    pub content: Option<Segment>,
    pub is_ignored: bool,
}

impl SourceList {
    /// Appends the sources of the module `id`, unless the list has them.
    pub fn add_module(&mut self, graph: &Graph, id: ModuleId) {
        self.first_indices.entry(id).or_insert_with(|| {
            let first_index = self.source_count;
            self.source_count += graph[id].input_map.as_ref().map_or(1, |map| map.sources.len() as u32);
            first_index
        });
    }

    pub fn is_empty(&self) -> bool {
        self.first_indices.is_empty()
    }

    #[inline]
    pub fn get_first_index(&self, id: ModuleId) -> Option<u32> {
        self.first_indices.get(&id).copied()
    }

    /// The URLs of files are relative to `output_path`.
    pub(super) fn describe_sources(&self, graph: &Graph, output_path: &Path) -> Vec<SourceDescription> {
        let directory = output_path.parent().unwrap_or(output_path);
        let get_file_url =
            |path: &str| utf8_percent_encode(&paths::relative(directory, Path::new(path)), UNSAFE_IN_URL).to_string();
        let mut sources = Vec::with_capacity(self.source_count as usize);
        for &id in self.first_indices.keys() {
            let Module { source, input_map, .. } = &graph[id];
            let Some(map) = input_map else {
                let url = if source.is_file() { get_file_url(&source.path) } else { source.display_path.clone() };
                let content = Some(Segment::EscapedSource(source.clone()));
                sources.push(SourceDescription { url, content, is_ignored: false });
                continue;
            };
            for (index, name) in map.sources.iter().enumerate() {
                let is_file = Path::new(name).is_absolute() && !source.namespace.is_empty();
                let has_content = map.sources_content[index].is_some();
                sources.push(SourceDescription {
                    url: if is_file { get_file_url(name) } else { name.clone() },
                    content: has_content.then(|| Segment::EscapedMapSource(map.clone(), index as u32)),
                    is_ignored: map.is_source_ignored[index],
                });
            }
        }
        sources
    }
}

#[derive(Clone, Copy)]
pub(crate) struct OriginalPosition {
    pub source_index: u32,
    /// Zero-based line and UTF-16 column.
    pub position: (u32, u32),
    /// An index into the `names` of the module's input source map.
    pub input_name_index: Option<u32>,
}

/// Converts offsets in the source text of one module to original positions.
pub(crate) struct OriginalPositionResolver<'a> {
    line_index: &'a LineIndex,
    input_map: Option<&'a InputSourceMap>,
    first_source_index: u32,
    /// The index at which the last search in `input_map` ended.
    search_hint: usize,
}

impl<'a> OriginalPositionResolver<'a> {
    /// `line_index` is that of the source text of `module`.
    #[inline]
    pub fn new(module: &'a Module, line_index: &'a LineIndex, first_source_index: u32) -> Self {
        Self { line_index, input_map: module.input_map.as_deref(), first_source_index, search_hint: 0 }
    }

    /// Returns `None` if the input source map has no segment for `source_offset`.
    #[inline(always)]
    pub fn resolve_offset(&mut self, source_offset: u32) -> Option<OriginalPosition> {
        let position = self.line_index.get_position(source_offset);
        let Some(input_map) = self.input_map else {
            return Some(OriginalPosition { source_index: self.first_source_index, position, input_name_index: None });
        };
        let segment = input_map.find_segment(position, &mut self.search_hint)?;
        Some(OriginalPosition {
            source_index: self.first_source_index + segment.source,
            position: segment.original,
            input_name_index: segment.name,
        })
    }
}
