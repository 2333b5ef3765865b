//! Parses a source map or an index map (ECMA-426).

use serde::Deserialize;
use serde_json::Value;

use crate::base::{paths, vlq};
use crate::ir::graph::{InputSegment, InputSourceMap};
use crate::resolve::fs;

/// As ECMA-426 allows, a list item of the wrong type is treated as absent.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawSourceMap {
    source_root: Option<String>,
    sources: Option<Vec<Value>>,
    sources_content: Option<Vec<Value>>,
    names: Option<Vec<Value>>,
    ignore_list: Value,
    /// The name of `ignoreList` before it was standardized.
    #[serde(rename = "x_google_ignoreList")]
    legacy_ignore_list: Value,
    mappings: String,
    sections: Option<Vec<Section>>,
}

#[derive(Deserialize)]
struct Section {
    offset: SectionOffset,
    map: RawSourceMap,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct SectionOffset {
    line: u32,
    column: u32,
}

/// Returns an absolute path if `url` is a file and `directory` is known. Otherwise returns `url` unchanged.
pub(super) fn resolve_source_url(url: &str, directory: Option<&str>) -> String {
    match directory {
        Some(directory) if url.starts_with("file://") || !has_scheme(url) => {
            paths::join(directory, &paths::from_url(url))
        }
        _ => url.to_owned(),
    }
}

/// A single letter before the colon is a Windows drive, not a scheme.
fn has_scheme(url: &str) -> bool {
    let Some((scheme, _)) = url.split_once(':') else { return false };
    scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

/// `directory` is the base of the relative URLs in `sources`.
pub(super) fn parse_source_map(bytes: Vec<u8>, directory: Option<&str>) -> Result<InputSourceMap, String> {
    let text = fs::decode_text(bytes).map_err(|error| fs::format_io_error(&error))?;
    let mut json = text.as_str();
    // A server may prepend this line to prevent cross-site script inclusion.
    if json.starts_with(")]}'") {
        json = json.trim_start_matches(|character| !matches!(character, '\n' | '\r' | '{'));
    }
    let raw_map = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let mut map = InputSourceMap::default();
    append_section(&mut map, raw_map, SectionOffset::default(), directory)?;
    if !map.segments.is_sorted_by_key(|segment| segment.generated) {
        map.segments.sort_by_key(|segment| segment.generated);
    }
    Ok(map)
}

fn iter_strings(list: Option<Vec<Value>>) -> impl Iterator<Item = Option<String>> {
    list.into_iter().flatten().map(|item| if let Value::String(text) = item { Some(text) } else { None })
}

fn append_section(
    map: &mut InputSourceMap,
    raw_map: RawSourceMap,
    offset: SectionOffset,
    directory: Option<&str>,
) -> Result<(), String> {
    for section in raw_map.sections.into_iter().flatten() {
        let SectionOffset { line, column } = section.offset;
        let column = if line == 0 { column.saturating_add(offset.column) } else { column };
        append_section(map, section.map, SectionOffset { line: line.saturating_add(offset.line), column }, directory)?;
    }
    let (first_source, first_name) = (map.sources.len(), map.names.len());
    let root = raw_map.source_root.unwrap_or_default();
    let separator = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
    for source in iter_strings(raw_map.sources) {
        map.sources.push(resolve_source_url(&format!("{root}{separator}{}", source.unwrap_or_default()), directory));
    }
    map.sources_content.extend(iter_strings(raw_map.sources_content));
    map.sources_content.resize(map.sources.len(), None);
    map.is_source_ignored.resize(map.sources.len(), false);
    let ignore_list = raw_map.ignore_list.as_array().or(raw_map.legacy_ignore_list.as_array());
    for index in ignore_list.into_iter().flatten().filter_map(Value::as_u64) {
        if let Some(is_ignored) = map.is_source_ignored[first_source..].get_mut(index as usize) {
            *is_ignored = true;
        }
    }
    map.names.extend(iter_strings(raw_map.names).map(Option::unwrap_or_default));
    decode_mappings(map, &raw_map.mappings, offset, first_source, first_name)
}

/// Appends the segments of `mappings`, whose source and name indices start at `first_source` and `first_name`.
fn decode_mappings(
    map: &mut InputSourceMap,
    mappings: &str,
    offset: SectionOffset,
    first_source: usize,
    first_name: usize,
) -> Result<(), String> {
    map.segments.reserve(mappings.len() / 5);
    // Generated column, source, original line, original column and name. A segment encodes a delta for each.
    let mut fields = [i64::from(offset.column), first_source as i64, 0, 0, first_name as i64];
    let mut line = u64::from(offset.line);
    let mut remaining = mappings.as_bytes();
    while !remaining.is_empty() {
        let create_error = move || format!("bad \"mappings\" data for line {}", line + 1);
        let mut field_count = 0;
        while !matches!(remaining, [] | [b',' | b';', ..]) {
            let field = fields.get_mut(field_count).ok_or_else(create_error)?;
            *field = field.saturating_add(vlq::decode_next(&mut remaining).ok_or_else(create_error)?);
            field_count += 1;
        }
        // A segment with one field has no original position.
        if field_count > 1 {
            let segment = create_segment(map, line, &fields[..field_count]).ok_or_else(create_error)?;
            map.segments.push(segment);
        }
        if remaining.split_off_first() == Some(&b';') {
            line += 1;
            fields[0] = 0;
        }
    }
    Ok(())
}

/// Returns `None` if a field other than the name is missing or out of range.
#[inline]
fn create_segment(map: &InputSourceMap, line: u64, fields: &[i64]) -> Option<InputSegment> {
    let get_field = |index: usize| u32::try_from(*fields.get(index)?).ok();
    Some(InputSegment {
        generated: (u32::try_from(line).ok()?, get_field(0)?),
        source: get_field(1).filter(|&source| (source as usize) < map.sources.len())?,
        original: (get_field(2)?, get_field(3)?),
        name: get_field(4).filter(|&name| map.names.get(name as usize).is_some_and(|text| !text.is_empty())),
    })
}
