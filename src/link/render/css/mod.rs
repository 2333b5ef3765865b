//! Links style sheets into one CSS output: orders them into sections, and renders the sections in parallel.

mod import_order;
mod roots;
mod section_renderer;
mod section_text;
mod sections;
mod urls;

use indexmap::{IndexMap, IndexSet};

pub(crate) use self::roots::{find_imported_stylesheets, find_static_stylesheets};
use self::section_renderer::{RenderedSection, SectionRenderer};
use self::section_text::SectionText;
use self::sections::{Section, get_stylesheet};
use self::urls::{UrlRenderer, UrlTargetKind};
use crate::base::diagnostics::Diagnostic;
use crate::base::line_index::LineIndex;
use crate::base::pool::par_map_if;
use crate::ir::graph::{Graph, ModuleId};
use crate::link::output::contents::{FileContents, Segment};
use crate::link::output::legal_comments::format_legal_comments;
use crate::link::output::metafile::{OutputImport, OutputMetadata, OutputReference};
use crate::link::output::paths::PathTemplate;
use crate::link::output::source_map::{
    MappingsEncoder, OriginalPositionResolver, RawMapping, SourceList, SourceMapWriter,
};
use crate::link::output::urls::UrlOutputs;
use crate::link::output::{CodeInfo, Language, PreliminaryOutput};
use crate::options::{LinkOptions, SourceMapMode};

/// Less input than this is rendered faster than another thread wakes.
const MIN_PARALLEL_BYTES: usize = 256 << 10;

/// The style sheets from which an output starts.
#[derive(Clone, Copy)]
pub(crate) struct Roots<'a> {
    /// In import order.
    pub modules: &'a [ModuleId],
    /// Whether the files that `modules` name in `composes` are themselves roots, of this output or of an earlier one.
    pub includes_composed: bool,
}

pub(crate) struct StylesheetLinker<'a> {
    pub graph: &'a Graph,
    pub options: &'a LinkOptions,
    pub urls: &'a UrlOutputs<'a>,
}

impl StylesheetLinker<'_> {
    /// `roots` are style sheets, in import order. Fails if their `@import` rules exceed a limit.
    pub fn link(&self, roots: &[ModuleId], template: PathTemplate) -> Result<PreliminaryOutput, Box<Diagnostic>> {
        self.link_roots(Roots { modules: roots, includes_composed: false }, template)
    }

    pub fn link_roots(&self, roots: Roots, template: PathTemplate) -> Result<PreliminaryOutput, Box<Diagnostic>> {
        let Self { graph, options, urls } = *self;
        let sections = sections::order_sections(graph, roots)?;
        let has_source_map = options.compile.source_map != SourceMapMode::None;
        let sources = if has_source_map { self.list_sources(&sections) } else { SourceList::default() };

        let output_path = template.to_provisional_path(options);
        let renderer = SectionRenderer::new(graph, options, UrlRenderer::new(graph, options, urls, &output_path));
        let input_bytes: usize = iter_modules(&sections).map(|id| graph[id].input_byte_count).sum();
        let render_section = |(index, section): (usize, &Section)| {
            let rendered = renderer.render_section(section, index == 0);
            let encoder = has_source_map.then(|| self.encode_mappings(&rendered.text, section.get_module(), &sources));
            (rendered, encoder)
        };
        let (rendered, encoders): (Vec<_>, Vec<_>) =
            par_map_if(input_bytes >= MIN_PARALLEL_BYTES, sections.iter().enumerate().collect(), render_section)
                .into_iter()
                .unzip();

        let banner = if options.banner.css.is_empty() { String::new() } else { format!("{}\n", options.banner.css) };
        let source_map = has_source_map.then(|| {
            let mut banner_encoder = MappingsEncoder::default();
            banner_encoder.finish(&banner);
            let encoders = std::iter::once(banner_encoder).chain(encoders.into_iter().flatten());
            SourceMapWriter::new(graph, &sources, &template, options).finish(encoders)
        });
        let output =
            PreliminaryOutput::new(template, FileContents::from(banner.into_bytes()), OutputMetadata::default());
        Ok(self.append_sections(output, sections.iter().zip(rendered), source_map))
    }

    /// A module with an input source map is listed even if it has no rules, as a Sass file of variables has none.
    fn list_sources(&self, sections: &[Section]) -> SourceList {
        let mut sources = SourceList::default();
        for id in iter_modules(sections) {
            if self.graph[id].input_map.is_some() || get_stylesheet(self.graph, id).sheet.has_rules() {
                sources.add_module(self.graph, id);
            }
        }
        sources
    }

    /// `module` is the style sheet whose rules are in `text`, if any.
    fn encode_mappings(
        &self,
        text: &SectionText,
        module: Option<ModuleId>,
        sources: &SourceList,
    ) -> MappingsEncoder<'static> {
        let mut encoder = MappingsEncoder::default();
        if let Some(id) = module
            && let Some(first_source_index) = sources.get_first_index(id)
        {
            let line_index = LineIndex::from_stylesheet(&self.graph[id].source.text);
            let mut resolver = OriginalPositionResolver::new(&self.graph[id], &line_index, first_source_index);
            encoder.reserve(text.as_str().len());
            for mapping in text.translate_mappings(&get_stylesheet(self.graph, id).sheet.mappings) {
                let Some(original) = resolver.resolve_offset(mapping.source_offset) else { continue };
                let raw_mapping = RawMapping {
                    offset: mapping.offset,
                    source_index: original.source_index,
                    original_position: original.position,
                    name_index: None,
                };
                encoder.add_mapping(text.as_str(), raw_mapping);
            }
        }
        encoder.finish(text.as_str());
        encoder
    }

    /// Each section becomes one segment of `output`, so no text is copied.
    fn append_sections<'s>(
        &self,
        mut output: PreliminaryOutput,
        sections: impl Iterator<Item = (&'s Section<'s>, RenderedSection<'s>)>,
        source_map: Option<FileContents>,
    ) -> PreliminaryOutput {
        let mut byte_counts = IndexMap::<ModuleId, usize>::new();
        let mut comments = IndexSet::new();
        for (section, rendered) in sections {
            if let Some(id) = section.get_module() {
                *byte_counts.entry(id).or_default() += rendered.text.as_str().len() - rendered.path_comment_len;
                comments.extend(rendered.legal_comments.into_iter().map(|comment| (id, comment)));
            }
            for import in rendered.imports {
                let target = match import.target {
                    UrlTargetKind::Asset(id, path) => {
                        output.assets.push(id);
                        OutputReference::Path(path)
                    }
                    UrlTargetKind::Inline => OutputReference::Inline(import.url),
                    UrlTargetKind::External => OutputReference::External(import.url),
                };
                output.metadata.imports.push(OutputImport { target, kind: import.kind.as_str() });
            }
            output.contents.push(Segment::Owned(rendered.text.into_bytes()));
        }
        output.metadata.inputs = byte_counts.into_iter().collect();
        let legal_comments = format_legal_comments(self.graph, comments, self.options.compile.legal_comments);
        output.code_info =
            Some(CodeInfo { language: Language::Css, identity: String::new(), legal_comments, source_map });
        output
    }
}

fn iter_modules(sections: &[Section]) -> impl Iterator<Item = ModuleId> {
    sections.iter().filter_map(Section::get_module)
}
