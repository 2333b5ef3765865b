//! Renders each JavaScript chunk, and the CSS that it imports, into the outputs of a bundle.

mod chunk_paths;
mod imports;

use rustc_hash::FxHashMap;

pub(crate) use self::chunk_paths::{ChunkPaths, has_inline_dependencies};
use super::css::{Roots, StylesheetLinker};
use super::emit::{self, ChunkEmitter, EmittedBatch};
use super::layout::{ChunkLayout, Item, ItemContent};
use crate::base::diagnostics::Diagnostic;
use crate::base::pool::{join_if, par_map_if};
use crate::ir::graph::{Content as ModuleContent, ModuleId};
use crate::link::chunk::split::{ChunkId, ChunkKind};
use crate::link::chunk::stylesheets::{StylesheetGroup, StylesheetPlan};
use crate::link::graph::LinkModuleId;
use crate::link::output::contents::{FileContents, Segment};
use crate::link::output::legal_comments::format_legal_comments;
use crate::link::output::metafile::{OutputMetadata, OutputReference};
use crate::link::output::paths::{self, PathTemplate};
use crate::link::output::source_map::{SourceList, SourceMapWriter};
use crate::link::output::{CodeInfo, HashPlaceholder, Language, OutputKey, PreliminaryOutput};
use crate::link::rename::properties::MangledProperties;
use crate::link::rename::symbols::SymbolNames;
use crate::link::render::RenderContext;
use crate::options::{Format, LegalComments, SourceMapMode};

/// The batches of one chunk, joined.
#[derive(Default)]
struct EmittedChunk {
    code: FileContents,
    source_map: Option<FileContents>,
    placeholders: Vec<HashPlaceholder>,
    /// Empty without the `metafile` option.
    module_byte_counts: FxHashMap<LinkModuleId, usize>,
}

impl EmittedChunk {
    /// Each of `batches` becomes one segment, so no text is copied.
    fn from_batches(batches: Vec<EmittedBatch>, map_writer: Option<SourceMapWriter>) -> Self {
        let mut chunk = Self::default();
        let mut encoders = Vec::with_capacity(batches.len());
        for (segment_index, batch) in batches.into_iter().enumerate() {
            for (offset, target) in batch.placeholders {
                chunk.placeholders.push(HashPlaceholder { segment_index, offset, target });
            }
            for (module, byte_count) in batch.module_byte_counts {
                *chunk.module_byte_counts.entry(module).or_default() += byte_count;
            }
            chunk.code.push(Segment::Owned(batch.text.into_bytes()));
            encoders.push(batch.encoder);
        }
        chunk.source_map = map_writer.map(|writer| writer.finish(encoders));
        chunk
    }
}

impl<'a> RenderContext<'a> {
    /// `chunks` has the layout and the symbol names of each chunk, in the order of their ids.
    pub(crate) fn render_chunks(
        &self,
        chunks: Vec<(ChunkLayout, SymbolNames<'a>)>,
        stylesheets: &StylesheetPlan,
        mangled_properties: &MangledProperties,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<PreliminaryOutput> {
        let templates =
            self.chunks.iter_ids().map(|chunk| self.get_path_template(chunk, Language::JavaScript)).collect();
        let dependencies = chunks.iter().map(|(layout, _)| layout.dependencies.clone()).collect();
        let stylesheet_templates: Vec<PathTemplate> =
            stylesheets.iter_ids().map(|id| self.get_stylesheet_template(stylesheets.get_group(id))).collect();
        let paths = ChunkPaths::new(self.graph, templates, &stylesheet_templates, dependencies);
        let scripts =
            par_map_if(self.is_parallel(), self.chunks.iter_ids().zip(chunks).collect(), |(chunk, (layout, names))| {
                self.render_script(chunk, layout, &names, &paths, mangled_properties)
            });
        let linker =
            StylesheetLinker { graph: self.graph.module_graph, options: self.graph.options, urls: self.graph.urls };
        let mut pending_templates: Vec<_> = stylesheet_templates.into_iter().map(Some).collect();
        let mut outputs = Vec::with_capacity(scripts.len() + pending_templates.len());
        // Each style sheet follows the first chunk that needs it.
        for (chunk, script) in self.chunks.iter_ids().zip(scripts) {
            let script_index = outputs.len();
            outputs.push(script);
            for &id in stylesheets.get_outputs(chunk) {
                let (group, key) = (stylesheets.get_group(id), OutputKey::Stylesheet(id));
                let metadata = &mut outputs[script_index].metadata;
                metadata.stylesheets.push(OutputReference::Key(key));
                if group.owner.is_some() {
                    metadata.css_bundle = Some(OutputReference::Key(key));
                }
                let Some(template) = pending_templates[id.0 as usize].take() else { continue };
                let roots = Roots { modules: &group.roots, includes_composed: stylesheets.is_lazy };
                match linker.link_roots(roots, template) {
                    Ok(output) => outputs.push(PreliminaryOutput { key: Some(key), ..output }),
                    Err(error) => diagnostics.push(*error),
                }
            }
        }
        outputs
    }

    fn get_stylesheet_template(&self, group: &StylesheetGroup) -> PathTemplate {
        if let Some(owner) = group.owner {
            return self.get_path_template(owner, Language::Css);
        }
        let options = self.graph.options;
        let name = paths::get_chunk_name(&self.graph.module_graph[group.roots[0]].source);
        PathTemplate::for_chunk(&name, Language::Css.get_extension(options), options)
    }

    fn get_path_template(&self, chunk: ChunkId, language: Language) -> PathTemplate {
        let options = self.graph.options;
        let extension = language.get_extension(options);
        match self.chunks[chunk].kind {
            ChunkKind::Entry(_, entry) => match language {
                Language::JavaScript => PathTemplate::for_entry(&entry.output_stem, extension, options),
                Language::Css => PathTemplate::for_entry_sibling(&entry.output_stem, extension, options),
            },
            ChunkKind::Dynamic(module) => PathTemplate::for_chunk(
                &paths::get_chunk_name(&self.graph.get_module(module).source),
                extension,
                options,
            ),
            ChunkKind::Shared if options.preserve_modules => PathTemplate::for_chunk("helpers", extension, options),
            ChunkKind::Manual(stem) if options.preserve_modules => PathTemplate::for_entry(stem, extension, options),
            ChunkKind::Shared => PathTemplate::for_chunk("chunk", extension, options),
            ChunkKind::Manual(name) => PathTemplate::for_chunk(name, extension, options),
        }
    }

    fn render_script(
        &self,
        chunk: ChunkId,
        mut layout: ChunkLayout,
        names: &SymbolNames<'a>,
        paths: &ChunkPaths,
        mangled_properties: &MangledProperties,
    ) -> PreliminaryOutput {
        let emitted = self.emit_chunk(chunk, &mut layout, names, paths, mangled_properties);
        let imports = self.collect_chunk_imports(chunk, &layout.dependencies);
        let metadata = OutputMetadata {
            imports: imports.metafile_imports,
            exports: self.list_export_names(&layout),
            entry: self.chunks[chunk].entry_module().and_then(|module| self.graph.get_module_id(module)),
            css_bundle: None,
            stylesheets: Vec::new(),
            inputs: self.list_inputs(chunk, &emitted.module_byte_counts),
        };
        let code_info = CodeInfo {
            language: Language::JavaScript,
            identity: self.get_chunk_identity(chunk).to_owned(),
            legal_comments: self.collect_legal_comments(chunk),
            source_map: emitted.source_map,
        };
        PreliminaryOutput {
            key: Some(OutputKey::Chunk(chunk)),
            template: paths.get_template(chunk).clone(),
            contents: emitted.code,
            placeholders: emitted.placeholders,
            hash_dependencies: imports.hash_dependencies,
            assets: imports.assets,
            url_targets: imports.url_targets,
            is_executable: false,
            code_info: Some(code_info),
            metadata,
        }
    }

    fn emit_chunk(
        &self,
        chunk: ChunkId,
        layout: &mut ChunkLayout,
        names: &SymbolNames<'a>,
        paths: &ChunkPaths,
        mangled_properties: &MangledProperties,
    ) -> EmittedChunk {
        let (graph, options) = (self.graph.module_graph, self.graph.options);
        let mut items = self.assemble_chunk(chunk, layout).items;
        mark_first_path_comment(&mut items, options.compile.format);
        let has_source_map = options.compile.source_map != SourceMapMode::None;
        let sources = if has_source_map { self.list_sources(&items) } else { SourceList::default() };
        let emitter = ChunkEmitter {
            context: self,
            chunk,
            names,
            calls: &layout.body.calls,
            intrinsics: &layout.body.intrinsics,
            paths,
            mangled_properties,
            sources: &sources,
        };
        let batches = emit::partition_into_batches(self.graph, items);
        let is_parallel = batches.len() > 1;
        let (map_writer, batches) = join_if(
            is_parallel,
            || has_source_map.then(|| SourceMapWriter::new(graph, &sources, paths.get_template(chunk), options)),
            || par_map_if(is_parallel, batches, |items| emitter.emit_batch(&items)),
        );
        EmittedChunk::from_batches(batches, map_writer)
    }

    /// Omits the modules whose JavaScript is generated: the runtime, assets, style sheets and glob imports.
    fn list_sources(&self, items: &[Item]) -> SourceList {
        let graph = self.graph.module_graph;
        let mut sources = SourceList::default();
        for item in items {
            if let (ItemContent::Text { .. }, Some(module)) = (&item.content, item.module)
                && let Some(id) = self.graph.get_module_id(module)
                && matches!(graph[id].content, ModuleContent::Script)
                && !graph[id].source.is_glob()
            {
                sources.add_module(graph, id);
            }
        }
        sources
    }

    /// Yields the modules of `chunk`, except the runtime and those that only determine the evaluation order.
    fn iter_input_modules(&self, chunk: ChunkId) -> impl Iterator<Item = (LinkModuleId, ModuleId)> {
        let modules = self.chunks[chunk].modules.iter().filter(|&&module| !self.liveness.is_pass_through(module));
        modules.filter_map(|&module| Some((module, self.graph.get_module_id(module)?)))
    }

    fn list_inputs(&self, chunk: ChunkId, byte_counts: &FxHashMap<LinkModuleId, usize>) -> Vec<(ModuleId, usize)> {
        if !self.graph.options.metafile {
            return Vec::new();
        }
        self.iter_input_modules(chunk)
            .map(|(module, id)| (id, byte_counts.get(&module).copied().unwrap_or(0)))
            .collect()
    }

    fn list_export_names(&self, layout: &ChunkLayout) -> Vec<String> {
        let mut names = layout.entry.export_names.clone();
        if self.graph.compile_options.format == Format::Esm {
            names.extend(layout.symbols.exports.values().cloned());
        }
        names
    }

    fn collect_legal_comments(&self, chunk: ChunkId) -> String {
        let (graph, mode) = (self.graph.module_graph, self.graph.compile_options.legal_comments);
        if matches!(mode, LegalComments::None | LegalComments::Inline) {
            return String::new();
        }
        let comments = self.iter_input_modules(chunk).flat_map(|(module, id)| {
            self.graph.get_object(module).legal_comments.iter().map(move |comment| (id, comment.as_str()))
        });
        format_legal_comments(graph, comments, mode)
    }

    /// Returns the path of the entry module of `chunk`, or else of its first module.
    fn get_chunk_identity(&self, chunk: ChunkId) -> &str {
        let module = self.chunks[chunk].entry_module().or(self.chunks[chunk].modules.first().copied());
        module.map_or("", |module| &self.graph.get_module(module).source.display_path)
    }
}

/// Omits the blank line before a path comment that starts the file, or the body of its wrapper function.
fn mark_first_path_comment(items: &mut [Item], format: Format) {
    let is_unwrapped = matches!(format, Format::Esm | Format::Cjs);
    if let Some(item) = items.iter_mut().find(|item| is_unwrapped || item.indent > 0)
        && let ItemContent::PathComment { is_first, .. } = &mut item.content
    {
        *is_first = true;
    }
}
