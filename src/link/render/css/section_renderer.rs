//! Renders one section: wraps it in its import conditions, and fills the placeholders of its style sheet.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::section_text::SectionText;
use super::sections::{Section, SectionContent, get_stylesheet};
use super::urls::{ResolvedUrl, UrlRenderer};
use crate::css::print::Escaper;
use crate::ir::graph::{Graph, ModuleId};
use crate::ir::stylesheet::{ImportConditions, Placeholder};
use crate::link::output::paths::get_comment_path;
use crate::options::{LegalComments, LinkOptions};

const UNSAFE_IN_DATA_URL: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'"').add(b'\\');

#[derive(Default)]
pub(super) struct RenderedSection<'a> {
    pub text: SectionText,
    /// The length of the path comment at the start of `text`, which the metafile does not count.
    pub path_comment_len: usize,
    pub imports: Vec<ResolvedUrl>,
    /// The legal comments that are not in `text`.
    pub legal_comments: Vec<&'a str>,
}

pub(super) struct SectionRenderer<'a> {
    graph: &'a Graph,
    options: &'a LinkOptions,
    url_renderer: UrlRenderer<'a>,
    escaper: Escaper,
    is_compact: bool,
}

impl<'a> SectionRenderer<'a> {
    pub fn new(graph: &'a Graph, options: &'a LinkOptions, url_renderer: UrlRenderer<'a>) -> Self {
        let (escaper, is_compact) = (Escaper::from_options(&options.compile), options.compile.minify.whitespace);
        Self { graph, options, url_renderer, escaper, is_compact }
    }

    pub fn render_section(&self, section: &Section, is_first: bool) -> RenderedSection<'a> {
        let mut output = RenderedSection::default();
        let conditions = &section.conditions;
        match section.content {
            SectionContent::Statements(text) => {
                self.write_with_conditions(&mut output, conditions, |output| output.text.write_generated(text));
            }
            SectionContent::ExternalImport { importer, import_index } => {
                let import = output.imports.push_mut(self.url_renderer.resolve_import(importer, import_index));
                output.text.write_generated(&self.format_nested_import(&import.url, conditions));
            }
            SectionContent::Rules(id) => {
                if self.options.compile.bundle && !self.is_compact {
                    let separator = if is_first { "" } else { "\n" };
                    output.text.write_generated(&format!("{separator}{}\n", self.format_path_comment(id)));
                    output.path_comment_len = output.text.as_str().len();
                }
                self.write_with_conditions(&mut output, conditions, |output| {
                    self.write_legal_comments(output, id);
                    self.write_rules(output, id);
                });
            }
        }
        // The printer applied `lineLimit` as if each style sheet started a line.
        if !self.is_compact || self.options.compile.line_limit > 0 {
            output.text.end_line();
        }
        output
    }

    fn format_path_comment(&self, id: ModuleId) -> String {
        let path = get_comment_path(&self.graph[id].source, self.options);
        self.escaper.escape_comment(&format!("/* {} */", path.replace("*/", "*\\/").replace(['\n', '\r'], " ")))
    }

    /// Writes one block for each of `conditions` around the output of `write_contents`.
    fn write_with_conditions(
        &self,
        output: &mut RenderedSection<'a>,
        conditions: &[&ImportConditions],
        write_contents: impl FnOnce(&mut RenderedSection<'a>),
    ) {
        let open_brace = if self.is_compact { "{" } else { " {\n" };
        let mut depth = 0;
        for ImportConditions { layer, supports, media } in conditions {
            for (keyword, prelude) in [("@media", media), ("@supports", supports), ("@layer", layer)] {
                let Some(prelude) = prelude else { continue };
                let space = if prelude.is_empty() { "" } else { " " };
                output.text.write_generated(&format!("{keyword}{space}{prelude}{open_brace}"));
                output.text.indent += usize::from(!self.is_compact);
                depth += 1;
            }
        }
        write_contents(output);
        for _ in 0..depth {
            if !self.is_compact {
                output.text.end_line();
                output.text.indent -= 1;
            }
            output.text.write_generated("}");
        }
    }

    /// An `@import` takes one set of conditions, so each outer set imports a data URL that contains the inner rule.
    fn format_nested_import(&self, url: &str, conditions: &[&ImportConditions]) -> String {
        let mut innermost_first = conditions.iter().rev();
        let mut rule = self.format_import(url, innermost_first.next().unwrap_or(&&ImportConditions::default()));
        for outer_conditions in innermost_first {
            let data_url = format!("data:text/css,{}", utf8_percent_encode(&rule, UNSAFE_IN_DATA_URL));
            rule = self.format_import(&data_url, outer_conditions);
        }
        rule
    }

    fn format_import(&self, url: &str, conditions: &ImportConditions) -> String {
        let space = if self.is_compact { "" } else { " " };
        let mut rule = format!("@import{space}{}", self.url_renderer.quote_string(url));
        match conditions.layer.as_deref() {
            Some("") => rule.push_str(" layer"),
            Some(name) => rule.extend([" layer(", name, ")"]),
            None => {}
        }
        if let Some(condition) = &conditions.supports {
            rule.extend([" supports", condition]);
        }
        if let Some(query) = &conditions.media {
            rule.extend([" ", query]);
        }
        rule + ";"
    }

    fn write_legal_comments(&self, output: &mut RenderedSection<'a>, id: ModuleId) {
        for comment in &get_stylesheet(self.graph, id).sheet.legal_comments {
            match self.options.compile.legal_comments {
                LegalComments::None => {}
                LegalComments::Inline => {
                    let separator = if self.is_compact { "" } else { "\n" };
                    output.text.write_generated(&(self.escaper.escape_comment(comment) + separator));
                }
                LegalComments::Eof | LegalComments::Linked | LegalComments::External => {
                    output.legal_comments.push(comment);
                }
            }
        }
    }

    fn write_rules(&self, output: &mut RenderedSection<'a>, id: ModuleId) {
        let style = get_stylesheet(self.graph, id);
        let sheet = &*style.sheet;
        output.text.reserve(sheet.text.len() + sheet.text.len() / 16);
        let mut copied_end = 0;
        for &(offset, placeholder) in &sheet.placeholders {
            let offset = offset as usize;
            output.text.write_mapped(&sheet.text[copied_end..offset], copied_end);
            let replacement = match placeholder {
                Placeholder::Local(index) => self.format_identifier(&style.local_names[index as usize]),
                Placeholder::Url(index) => {
                    let import = output.imports.push_mut(self.url_renderer.resolve_import(id, index as usize));
                    self.url_renderer.format_url_token(import)
                }
            };
            output.text.write_mapped(&replacement, offset);
            copied_end = offset + 1;
        }
        output.text.write_mapped(&sheet.text[copied_end..], copied_end);
    }

    fn format_identifier(&self, name: &str) -> String {
        let mut identifier = String::new();
        cssparser::serialize_identifier(name, &mut identifier).expect("writing to a `String` cannot fail");
        self.escaper.escape_token(identifier)
    }
}
