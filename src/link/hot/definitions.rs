//! Renders a list of modules in the registry format, with one source map. `src/runtime/hot/types.d.ts` describes it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::factory::FactoryWriter;
use super::registry::{Registry, iter_targets};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::ir::graph::{Module, ModuleId, Resolution};
use crate::ir::object::{ImportKind, ModuleKind, UrlUsage};
use crate::link::OutputFile;
use crate::link::output::contents::FileContents;
use crate::link::output::paths::{self, PathTemplate, format_hash};
use crate::link::output::source_map::{MappingsEncoder, SourceList, SourceMapWriter};
use crate::link::render::css::StylesheetLinker;

pub(super) struct RenderedDefinitions {
    /// Ends with an array literal and a line break.
    pub text: String,
    pub source_map: FileContents,
    /// The assets and the source maps of style sheets that `text` refers to.
    pub files: Vec<OutputFile>,
}

struct DefinitionWriter<'a> {
    registry: &'a Registry,
    text: String,
    encoder: MappingsEncoder<'a>,
    sources: SourceList,
    files: Vec<OutputFile>,
}

/// Renders `prefix` and the array of the definitions of `ids`. The URLs of the sources are relative to `path`.
pub(super) fn render_definitions(
    registry: &Registry,
    ids: &[ModuleId],
    prefix: &str,
    path: &Path,
) -> Result<RenderedDefinitions, Box<Diagnostic>> {
    let byte_count: usize = ids.iter().map(|&id| registry.graph[id].object.text.len() * 5 / 4 + 256).sum();
    let mut writer = DefinitionWriter {
        registry,
        text: String::with_capacity(byte_count),
        encoder: MappingsEncoder::default(),
        sources: SourceList::default(),
        files: Vec::new(),
    };
    writer.text.extend([prefix, "[\n"]);
    for &id in ids {
        writer.write_definition(id)?;
    }
    let DefinitionWriter { mut text, mut encoder, sources, files, .. } = writer;
    text.push_str("];\n");
    encoder.finish(&text);
    let map_writer =
        SourceMapWriter::new(&registry.graph, &sources, &create_template(registry, path), &registry.options);
    Ok(RenderedDefinitions { text, source_map: map_writer.finish([encoder]), files })
}

/// Returns a template whose only path is `path`.
fn create_template(registry: &Registry, path: &Path) -> PathTemplate {
    PathTemplate::new("[dir]/[name]", &paths::get_root_relative_path(path, &registry.options), "")
}

impl DefinitionWriter<'_> {
    fn write_definition(&mut self, id: ModuleId) -> Result<(), Box<Diagnostic>> {
        let registry = self.registry;
        let module = &registry.graph[id];
        let (object, imports) = (&*module.object, registry.list_imports(id));
        let names: Vec<String> = imports.iter().map(|import| quote(&import.name)).collect();
        let kinds: String = imports.iter().map(|import| char::from(import.kind as u8)).collect();
        _ = write!(self.text, "{{id:{},imports:[{}],kinds:\"{kinds}\"", quote(registry.get_name(id)), names.join(","));
        for (property, is_set) in [
            ("isCommonJs", object.kind != ModuleKind::Esm),
            ("isAsync", object.top_level_await.is_some()),
            ("isNodeEsm", object.is_node_esm),
            ("isData", object.is_data),
        ] {
            if is_set {
                _ = write!(self.text, ",{property}:true");
            }
        }
        // Only `import.meta.hot.accept` needs the specifiers.
        if object.has_intrinsics && object.text.contains("accept") {
            let specifiers = imports.iter().map(|import| import.record.map_or("", |(_, record)| &record.specifier));
            _ = write!(self.text, ",specifiers:[{}]", specifiers.map(quote).collect::<Vec<_>>().join(","));
        }
        if module.as_stylesheet().is_some() {
            let css = render_stylesheet(registry, id, &mut self.files)?;
            if let Some(path) = find_link_path(registry, id) {
                _ = write!(self.text, ",link:{}", quote(&registry.get_url(&path)));
            }
            _ = write!(self.text, ",css:{}", quote(&css));
        } else {
            let copied_files = iter_targets(module).filter(|&target| !registry.is_defined(target));
            add_asset_files(registry, copied_files.chain([id]), &mut self.files);
        }
        if !object.mappings.is_empty() {
            self.sources.add_module(&registry.graph, id);
        }
        let url_values = self.render_url_values(module)?;
        self.text.push_str(",factory:");
        let first_source_index = self.sources.get_first_index(id).unwrap_or(0);
        FactoryWriter::new(registry, id, &imports, url_values, first_source_index, &mut self.text, &mut self.encoder)
            .write();
        self.text.push_str("},\n");
        Ok(())
    }

    fn render_url_values(&mut self, module: &Module) -> Result<FxHashMap<usize, String>, Box<Diagnostic>> {
        let mut values = FxHashMap::default();
        for (index, (record, resolution)) in module.object.imports.iter().zip(&module.resolutions).enumerate() {
            if let (ImportKind::Url(usage), &Resolution::Module(target)) = (record.kind, resolution) {
                values.insert(index, self.render_url_value(target, usage, &record.specifier)?);
            }
        }
        Ok(values)
    }

    fn render_url_value(
        &mut self,
        target: ModuleId,
        usage: UrlUsage,
        specifier: &str,
    ) -> Result<String, Box<Diagnostic>> {
        let registry = self.registry;
        if registry.graph[target].as_stylesheet().is_some() {
            let css = render_stylesheet(registry, target, &mut self.files)?;
            if usage == UrlUsage::StylesheetText {
                return Ok(css);
            }
            let path = registry.get_stable_path(target, ".css");
            let url = format!("{}?{}", registry.get_url(&path), format_hash(registry.get_fingerprint(target)));
            self.files.push(create_file(path, css.into_bytes()));
            return Ok(url);
        }
        let url = if registry.is_defined(target) {
            registry.get_url(&registry.get_worker_path(target, usage))
        } else {
            registry.get_asset_url(target)
        };
        Ok(url + specifier.find(['?', '#']).map_or("", |start| &specifier[start..]))
    }
}

/// Includes the style sheets that `id` imports. A browser then applies the last copy of each, as a build does. Adds to
/// `files` the source map, the assets and, if `id` is an entry, the result itself.
pub(super) fn render_stylesheet(
    registry: &Registry,
    id: ModuleId,
    files: &mut Vec<OutputFile>,
) -> Result<String, Box<Diagnostic>> {
    let map_path = registry.get_stable_path(id, ".css.map");
    let urls = &registry.create_url_outputs();
    let linker = StylesheetLinker { graph: &registry.graph, options: &registry.options, urls };
    let output = linker.link(&[id], create_template(registry, &map_path))?;
    add_asset_files(registry, output.assets, files);
    let mut css = String::from_utf8_lossy(&output.contents.into_vec()).into_owned();
    if let Some(source_map) = output.code_info.and_then(|code_info| code_info.source_map) {
        let url = paths::get_comment_url(&map_path, &map_path, &registry.options);
        _ = write!(css, "\n/*# sourceMappingURL={url}?{} */", format_hash(registry.get_fingerprint(id)));
        files.push(create_file(map_path, source_map));
    }
    if let Some(path) = find_link_path(registry, id) {
        files.push(create_file(path, css.clone().into_bytes()));
    }
    Ok(css)
}

/// Returns the path of the output of the style sheet `id`, if it is an entry.
fn find_link_path(registry: &Registry, id: ModuleId) -> Option<PathBuf> {
    registry.graph.entries.iter().find(|entry| entry.module == id).map(|entry| registry.get_entry_path(entry))
}

/// Ignores the elements of `ids` that are not assets, and public files, which the server reads from disk.
pub(super) fn add_asset_files(
    registry: &Registry,
    ids: impl IntoIterator<Item = ModuleId>,
    files: &mut Vec<OutputFile>,
) {
    for id in ids {
        if registry.graph[id].as_asset().is_some_and(|asset| asset.output_path.is_none())
            && let Some(output) = registry.create_url_outputs().create_asset_output(id)
        {
            files.push(create_file(output.template.to_provisional_path(&registry.options), output.contents));
        }
    }
}

pub(super) fn create_file(path: PathBuf, contents: impl Into<FileContents>) -> OutputFile {
    OutputFile { path, contents: contents.into(), is_executable: false }
}
