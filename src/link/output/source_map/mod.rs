//! The source maps of JavaScript and CSS outputs.
//!
//! Each batch of output text has a [`MappingsEncoder`], so batches are encoded in parallel. [`SourceMapWriter`] joins
//! them and writes the JSON.

mod mappings;
mod position_tracker;
mod sources;

use self::mappings::MappingsJoiner;
pub(crate) use self::mappings::{MappingsEncoder, RawMapping};
pub(crate) use self::sources::{OriginalPositionResolver, SourceList};
use super::contents::{FileContents, Segment};
use super::paths::PathTemplate;
use crate::ir::graph::Graph;
use crate::options::LinkOptions;

/// The JSON text of a source map, up to the opening quote of `mappings`.
pub(crate) struct SourceMapWriter {
    json: FileContents,
}

impl SourceMapWriter {
    /// Writes the fields that precede `mappings`. `template` is that of the output that the map describes.
    pub fn new(graph: &Graph, source_list: &SourceList, template: &PathTemplate, options: &LinkOptions) -> Self {
        let sources = source_list.describe_sources(graph, &template.to_provisional_path(options));
        let mut json = FileContents::default();
        json.extend_from_slice(b"{\n  \"version\": 3,\n  \"sources\": [");
        json.push(join_json_strings(sources.iter().map(|source| source.url.as_str())));
        json.extend_from_slice(b"]");
        if let Some(source_root) = &options.source_root
            && !source_root.is_empty()
        {
            json.extend_from_slice(b",\n  \"sourceRoot\": ");
            json.push(join_json_strings([source_root.as_str()]));
        }
        let ignored_indices: Vec<_> = (0..sources.len()).filter(|&index| sources[index].is_ignored).collect();
        if !ignored_indices.is_empty() {
            json.extend_from_slice(format!(",\n  \"ignoreList\": {ignored_indices:?}").as_bytes());
        }
        if options.sources_content {
            write_sources_content(&mut json, sources.into_iter().map(|source| source.content));
        }
        json.extend_from_slice(b",\n  \"mappings\": \"");
        Self { json }
    }

    /// `encoders` are those of consecutive batches, each after its `finish`.
    pub fn finish<'a>(self, encoders: impl IntoIterator<Item = MappingsEncoder<'a>>) -> FileContents {
        let mut json = self.json;
        let mut joiner = MappingsJoiner::default();
        for encoder in encoders {
            joiner.append_batch(encoder, &mut json);
        }
        let quoted_names = joiner.finish(&mut json);
        json.extend_from_slice(b"\",\n  \"names\": [");
        json.push(Segment::Owned(quoted_names));
        json.extend_from_slice(b"]\n}\n");
        json
    }
}

fn write_sources_content(json: &mut FileContents, contents: impl Iterator<Item = Option<Segment>>) {
    json.extend_from_slice(b",\n  \"sourcesContent\": [");
    for (index, content) in contents.enumerate() {
        if index > 0 {
            json.extend_from_slice(b", ");
        }
        if let Some(content) = content {
            json.extend_from_slice(b"\"");
            json.push(content);
            json.extend_from_slice(b"\"");
        } else {
            json.extend_from_slice(b"null");
        }
    }
    json.extend_from_slice(b"]");
}

/// Quotes each of `strings`, and separates them with commas.
fn join_json_strings<'s>(strings: impl IntoIterator<Item = &'s str>) -> Segment {
    let mut bytes = Vec::new();
    for (index, string) in strings.into_iter().enumerate() {
        if index > 0 {
            bytes.extend_from_slice(b", ");
        }
        json_escape_simd::escape_into(string, &mut bytes);
    }
    Segment::Owned(bytes)
}
