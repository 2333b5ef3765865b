//! Splits a page into parts, in one pass over its tags.

use std::collections::BTreeMap;
use std::ops::Range;

use super::elements::{UrlSyntax, classify_attribute, classify_script};
use super::escape::{TextContext, escape_attribute_value, escape_text};
use super::tokenize::{Attribute, Tag, list_tags};
use super::urls::{FoundUrl, find_dynamic_imports, find_local_urls};
use super::variables::{find_variables, substitute_variables};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::source::{Source, TextRange};
use crate::ir::page::{INLINE_SCRIPT_PREFIX, Page, PagePart, PageReference, PageUsage};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

struct PageBuilder<'a> {
    /// The bytes of the file after its byte order mark.
    text: &'a [u8],
    source: &'a Source,
    variables: &'a BTreeMap<String, String>,
    /// The end of the prefix of `text` that `page` covers.
    offset: usize,
    inline_script_count: usize,
    page: Page,
    diagnostics: Vec<Diagnostic>,
}

/// `source` has the decoded text of `bytes`, for locations. `variables` has the value of each `%NAME%`.
pub(crate) fn compile_page(
    bytes: &[u8],
    source: &Source,
    variables: &BTreeMap<String, String>,
) -> (Page, Vec<Diagnostic>) {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let (page, diagnostics) = (Page::default(), Vec::new());
    let mut builder = PageBuilder { text, source, variables, offset: 0, inline_script_count: 0, page, diagnostics };
    builder.push_text(&bytes[..bytes.len() - text.len()]);
    builder.report_undefined_variables();

    let tags = list_tags(text);
    let links_index = find_links_index(&tags);
    for (index, tag) in tags.iter().enumerate() {
        if links_index == Some(index) {
            builder.add_links(tag.range.start);
        }
        if !tag.is_end {
            builder.add_element(tag, tags.get(index + 1));
        }
    }
    builder.copy_until(text.len());
    (builder.page, builder.diagnostics)
}

fn is_module_script(tag: &Tag) -> bool {
    tag.name == "script" && !tag.is_end && classify_script(tag) == Some(PageUsage::ModuleScript)
}

/// Returns the index of the tag that the generated links precede: the end of the head, or else the first script.
fn find_links_index(tags: &[Tag]) -> Option<usize> {
    let ends_head = |tag: &Tag| tag.name == if tag.is_end { "head" } else { "body" };
    // A browser may ignore an import map that follows a `modulepreload` link.
    let start =
        tags.iter().rposition(|tag| tag.name == "script" && tag.get_keyword("type") == "importmap").unwrap_or(0);
    let index = tags[start..].iter().position(ends_head).map(|index| start + index);
    index
        .or_else(|| tags.iter().position(is_module_script))
        .or_else(|| tags.iter().position(|tag| tag.name == "script"))
}

/// A browser reuses a preloaded module only if both requests have the same credentials, and a CSP may require the nonce.
fn serialize_link_attributes(script: &Tag) -> String {
    let mut attributes = String::new();
    for attribute in ["crossorigin", "nonce"].iter().filter_map(|name| script.find_attribute(name)) {
        let value = escape_text(&String::from_utf8_lossy(&attribute.value), TextContext::Markup);
        attributes.extend([" ", &attribute.name, "=\"", &value, "\""]);
    }
    attributes
}

impl PageBuilder<'_> {
    fn push_text(&mut self, bytes: &[u8]) {
        match self.page.parts.last_mut() {
            Some(PagePart::Text(text)) => text.extend(bytes),
            _ => self.page.parts.push(PagePart::Text(bytes.to_vec())),
        }
    }

    fn substitute_range(&self, range: Range<usize>, context: TextContext) -> Vec<u8> {
        substitute_variables(&self.text[range], self.variables, |value| escape_text(value, context))
    }

    fn copy_until(&mut self, end: usize) {
        self.push_text(&self.substitute_range(self.offset..end, TextContext::Markup));
        self.offset = end;
    }

    fn report_undefined_variables(&mut self) {
        for variable in find_variables(self.text, self.variables).iter().filter(|variable| variable.value.is_none()) {
            let name = String::from_utf8_lossy(&self.text[variable.range.clone()]);
            let location = self.source.get_location(TextRange::new(variable.range.start, variable.range.end));
            let text =
                format!("The variable {} is not defined, so it stays in the page", quote(name.trim_matches('%')));
            self.diagnostics.push(Diagnostic::warning("undefined-html-variable", text).with_location(location));
        }
    }

    /// Gives each link a line of its own if the tag at `position` has one.
    fn add_links(&mut self, position: usize) {
        self.copy_until(position);
        let indent_length = self.text[..position].iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let line_start = position - indent_length;
        let separator = match self.text[..line_start] {
            [.., b'\r', b'\n'] => &self.text[line_start - 2..position],
            [.., b'\n'] => &self.text[line_start - 1..position],
            _ => &[],
        };
        self.page.parts.push(PagePart::Links { separator: separator.to_vec() });
    }

    fn add_element(&mut self, tag: &Tag, next_tag: Option<&Tag>) {
        let first_reference = self.page.references.len();
        let mut integrity_part = None;
        for attribute in tag.attributes.iter().filter(|attribute| !attribute.value.is_empty()) {
            if attribute.name == "integrity" && integrity_part.is_none() {
                self.copy_until(attribute.get_range().start);
                integrity_part = Some((self.page.parts.len(), attribute.get_range()));
                // The first part is replaced below, and the second receives the text that follows it.
                self.page.parts.extend([PagePart::Text(Vec::new()), PagePart::Text(Vec::new())]);
                self.offset = attribute.get_range().end;
            } else {
                self.add_attribute(tag, attribute);
            }
        }
        // Only a self-closing element in SVG is followed by a tag other than its end tag.
        let content = tag.range.end..next_tag.map_or(self.text.len(), |next_tag| next_tag.range.start);
        if next_tag.is_none_or(|next_tag| next_tag.is_end && next_tag.name == tag.name) {
            match tag.name.as_str() {
                "script" => self.add_script_content(tag, content, next_tag.is_some()),
                "style" => self.add_style_content(content),
                _ => {}
            }
        }
        if let Some((index, range)) = integrity_part {
            let original = self.substitute_range(range, TextContext::Markup);
            let reference = (first_reference..self.page.references.len())
                .find(|&reference| self.page.references[reference].usage.is_code());
            self.page.parts[index] = match reference {
                Some(reference) => PagePart::Integrity { reference, original },
                None => PagePart::Text(original),
            };
        }
        if is_module_script(tag) {
            for reference in &mut self.page.references[first_reference..] {
                reference.link_attributes = serialize_link_attributes(tag);
            }
        }
    }

    fn add_attribute(&mut self, tag: &Tag, attribute: &Attribute) {
        let is_event_handler = attribute.name.starts_with("on");
        let value = substitute_variables(&attribute.value, self.variables, |value| match attribute.name.as_str() {
            "style" => escape_text(value, TextContext::Style),
            _ if is_event_handler => escape_text(value, TextContext::Script),
            _ => value.to_owned(),
        });
        let urls = match (classify_attribute(tag, &attribute.name), self.variables.get("BASE_URL")) {
            // The URL is root-relative, whatever the `publicPath`.
            (Some(UrlSyntax::Single(usage)), Some(base_url)) if attribute.value.starts_with(b"%BASE_URL%") => {
                let url = format!("/{}", String::from_utf8_lossy(&value[base_url.len()..]));
                vec![FoundUrl { range: 0..value.len(), url, usage }]
            }
            (Some(syntax), _) => find_local_urls(&value, syntax),
            (None, _) => Vec::new(),
        };
        if urls.is_empty() && value == attribute.value {
            return;
        }
        let range = attribute.value_range.clone();
        self.copy_until(range.start);
        if self.text[range.clone()] == value {
            self.add_text_with_urls(&value, urls, range, <[u8]>::to_vec);
            return;
        }
        let quote: &[u8] = if attribute.is_quoted { b"" } else { b"\"" };
        self.push_text(quote);
        self.add_text_with_urls(&value, urls, range, escape_attribute_value);
        self.push_text(quote);
    }

    fn add_style_content(&mut self, range: Range<usize>) {
        self.copy_until(range.start);
        let css = self.substitute_range(range.clone(), TextContext::Style);
        self.add_text_with_urls(&css, find_local_urls(&css, UrlSyntax::Css), range, <[u8]>::to_vec);
    }

    /// Replaces `range` of the page with `text`, which contains `urls`. `encode` converts a slice of `text` to markup.
    fn add_text_with_urls(
        &mut self,
        text: &[u8],
        urls: Vec<FoundUrl>,
        range: Range<usize>,
        encode: fn(&[u8]) -> Vec<u8>,
    ) {
        let has_source_offsets = self.text[range.clone()] == *text;
        let mut offset = 0;
        for FoundUrl { range: url_range, url, usage } in urls {
            self.push_text(&encode(&text[offset..url_range.start]));
            offset = url_range.end;
            let source = if has_source_offsets {
                TextRange::new(range.start + url_range.start, range.start + url_range.end)
            } else {
                TextRange::new(range.start, range.end)
            };
            let reference =
                PageReference { specifier: url, usage, source, inline_code: None, link_attributes: String::new() };
            self.add_reference(reference, encode(&text[url_range]));
        }
        self.push_text(&encode(&text[offset..]));
        self.offset = range.end;
    }

    fn add_reference(&mut self, reference: PageReference, original: Vec<u8>) {
        self.page.parts.push(PagePart::Url { reference: self.page.references.len(), original });
        self.page.references.push(reference);
    }

    /// An inline module script becomes a module, which the element loads with `src`.
    fn add_script_content(&mut self, tag: &Tag, range: Range<usize>, has_end_tag: bool) {
        let source = TextRange::new(tag.range.start, tag.range.end);
        if !has_end_tag {
            let error = Diagnostic::error("Expected \"</script>\" before the end of the file");
            self.diagnostics.push(error.with_location(self.source.get_location(source)));
        }
        let code = self.substitute_range(range.clone(), TextContext::Script);
        let usage = if tag.find_attribute("src").is_some() { None } else { classify_script(tag) };
        if usage != Some(PageUsage::ModuleScript) {
            let urls = if usage.is_some() { find_dynamic_imports(&code) } else { Vec::new() };
            self.copy_until(range.start);
            self.add_text_with_urls(&code, urls, range, <[u8]>::to_vec);
            return;
        }
        let (line, line_prefix) = self.source.get_line_prefix(range.start as u32);
        let inline_code = "\n".repeat(line - 1) + &" ".repeat(line_prefix.len()) + &String::from_utf8_lossy(&code);
        self.inline_script_count += 1;
        let reference = PageReference {
            specifier: format!("{INLINE_SCRIPT_PREFIX}{}", self.inline_script_count),
            usage: PageUsage::ModuleScript,
            source,
            inline_code: Some(inline_code.into()),
            link_attributes: String::new(),
        };
        self.copy_until(range.start - 1);
        self.push_text(b" src=\"");
        self.add_reference(reference, Vec::new());
        self.push_text(b"\">");
        self.offset = range.end;
    }
}
