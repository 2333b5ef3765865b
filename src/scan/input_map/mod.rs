//! Loads the input source maps of a module: that of its `sourceMappingURL` comment, and those from `onTransform`.

mod parse;

use self::parse::{parse_source_map, resolve_source_url};
use super::compiled::CompiledModule;
use super::data_url::decode_data_url;
use super::task_output::TaskOutput;
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::Source;
use crate::ir::graph::{InputSegment, InputSourceMap};
use crate::resolve::Resolver;
use crate::resolve::fs::{self, MAX_SOURCE_BYTES};

/// The effect of the `onTransform` hooks on a module.
pub(super) struct Transformation {
    pub original_contents: Vec<u8>,
    /// JSON text, in the order of the hooks.
    pub source_maps: Vec<String>,
}

/// Permits reading files, which `transform` must not do.
#[derive(Clone, Copy)]
pub(super) struct FileAccess<'a> {
    pub resolver: &'a Resolver,
    /// Also reads the sources that have no `sourcesContent`.
    pub reads_sources: bool,
}

/// Returns the map from the compiled text to the original sources. An invalid map is ignored, with a warning.
pub(super) fn load_input_map(
    compiled: &CompiledModule,
    transformation: Option<Transformation>,
    access: Option<FileAccess>,
    output: &mut TaskOutput,
) -> Option<InputSourceMap> {
    let source = &*compiled.source;
    let mut linked_map = None;
    if let Some(range) = compiled.get_source_map_url() {
        match load_linked_map(source, &source.text[range.to_range()], access, output) {
            Ok(map) => linked_map = map,
            Err(mut warning) => {
                if source.is_in_node_modules() {
                    warning.severity = Severity::Debug;
                }
                output.diagnostics.push(warning.with_location(source.get_location(range)));
            }
        }
    }
    let mut plugin_map = None;
    if let Some(transformation) = transformation {
        match load_plugin_maps(source, transformation) {
            Ok(map) => plugin_map = map,
            Err(cause) => output.diagnostics.push(create_invalid_map_warning("from a plugin", &cause)),
        }
    }
    let mut map = linked_map.into_iter().chain(plugin_map).reduce(compose_maps)?;
    if let Some(FileAccess { resolver, reads_sources: true }) = access {
        read_missing_sources(&mut map, resolver, output);
    }
    if map.segments.is_empty() { None } else { Some(map) }
}

fn read_missing_sources(map: &mut InputSourceMap, resolver: &Resolver, output: &mut TaskOutput) {
    for (path, content) in map.sources.iter().zip(&mut map.sources_content) {
        if content.is_none()
            && paths::is_absolute(path)
            && let Some(real_path) = resolver.fs.find_file_at(path)
        {
            *content =
                output.read_file(&resolver.fs, &real_path.into(), MAX_SOURCE_BYTES).and_then(fs::decode_text).ok();
        }
    }
}

fn create_invalid_map_warning(map_name: &str, cause: &str) -> Diagnostic {
    Diagnostic::warning("invalid-source-mappings", format!("Ignoring the source map {map_name}: {cause}"))
}

fn get_source_directory(source: &Source) -> Option<&str> {
    if source.is_file() { paths::get_parent(&source.path) } else { None }
}

/// Loads the map at `url`, from the `sourceMappingURL` comment of `source`. A missing or remote file gives `None`.
fn load_linked_map(
    source: &Source,
    url: &str,
    access: Option<FileAccess>,
    output: &mut TaskOutput,
) -> Result<Option<InputSourceMap>, Box<Diagnostic>> {
    let directory = get_source_directory(source);
    if url.starts_with("data:") {
        let create_warning = |cause: &str| create_invalid_map_warning("in this comment", cause);
        let json = decode_data_url(url).ok_or_else(|| create_warning("its data URL is invalid"))?;
        return Ok(Some(parse_source_map(json, directory).map_err(|cause| create_warning(&cause))?));
    }
    let (Some(FileAccess { resolver, .. }), Some(_)) = (access, directory) else { return Ok(None) };
    let path = resolve_source_url(url.split(['?', '#']).next().unwrap_or(url), directory);
    // A directory is read too, so that the warning names the cause.
    let exists = paths::is_absolute(&path)
        && (resolver.fs.find_file_at(&path).is_some() || resolver.fs.get_directory(&path).is_some());
    if !exists {
        return Ok(None);
    }
    let display_path = resolver.settings.get_display_path(&path);
    let json = output
        .read_file(&resolver.fs, &path.as_str().into(), MAX_SOURCE_BYTES)
        .map_err(|error| Diagnostic::warning("missing-source-map", fs::format_read_error(&display_path, &error)))?;
    let map = parse_source_map(json, paths::get_parent(&path))
        .map_err(|cause| create_invalid_map_warning(&quote(&display_path), &cause))?;
    Ok(Some(map))
}

fn load_plugin_maps(source: &Source, transformation: Transformation) -> Result<Option<InputSourceMap>, String> {
    let mut maps = Vec::new();
    for json in transformation.source_maps {
        maps.push(parse_source_map(json.into_bytes(), get_source_directory(source))?);
    }
    let Some(mut map) = maps.into_iter().reduce(compose_maps) else { return Ok(None) };
    // A single source is the input of the first hook, regardless of its name in the map.
    if map.sources.len() == 1 {
        map.sources[0] = if source.is_file() { source.path.clone() } else { source.display_path.clone() };
        map.sources_content[0] = fs::decode_text(transformation.original_contents).ok();
    }
    Ok(Some(map))
}

/// The original text of `second` is the generated text of `first`.
fn compose_maps(mut first: InputSourceMap, second: InputSourceMap) -> InputSourceMap {
    let name_offset = first.names.len() as u32;
    let mut search_hint = 0;
    let trace_segment = |segment: InputSegment| {
        let original = first.find_segment(segment.original, &mut search_hint)?;
        let name = original.name.or(segment.name.map(|name_index| name_offset + name_index));
        Some(InputSegment { generated: segment.generated, name, ..*original })
    };
    let segments = second.segments.into_iter().filter_map(trace_segment).collect();
    first.names.extend(second.names);
    InputSourceMap { segments, ..first }
}
