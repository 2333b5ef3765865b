//! Finds the URLs in an attribute value, in CSS or in a classic script.

use std::ops::Range;

use cssparser::{Parser, ParserInput, Token};

use super::elements::UrlSyntax;
use crate::base::paths;
use crate::base::source::Source;
use crate::ir::object::ImportKind;
use crate::ir::page::PageUsage;
use crate::js::{CompileInput, DeclaredModuleKind, Syntax, compile_source};
use crate::options::{CompileOptions, FileOptions};

/// Blocks that are nested more deeply are not searched, which bounds the recursion.
const MAX_CSS_DEPTH: usize = 32;

pub(super) struct FoundUrl {
    /// The text that a new URL replaces. It excludes any quotes.
    pub range: Range<usize>,
    pub url: String,
    pub usage: PageUsage,
}

/// Returns the URLs in `text` that may name a file of the project, in order.
pub(super) fn find_local_urls(text: &[u8], syntax: UrlSyntax) -> Vec<FoundUrl> {
    let mut urls = Vec::new();
    let mut add_url = |range: Range<usize>, usage| {
        urls.push(FoundUrl { url: String::from_utf8_lossy(&text[range.clone()]).into_owned(), range, usage });
    };
    match syntax {
        UrlSyntax::Single(usage) => {
            let start = text.len() - text.trim_ascii_start().len();
            add_url(start..start + text.trim_ascii().len(), usage);
        }
        UrlSyntax::Srcset => visit_srcset_urls(text, |range| add_url(range, PageUsage::Asset)),
        UrlSyntax::Css => {
            let css = decode_with_offsets(text);
            collect_css_urls(&mut Parser::new(&mut ParserInput::new(&css)), None, 0, &mut urls);
        }
    }
    urls.retain(|found| is_local_url(&found.url));
    urls
}

/// Returns the paths that the classic script `code` passes to `import()`, in order. The browser reports syntax errors.
pub(super) fn find_dynamic_imports(code: &[u8]) -> Vec<FoundUrl> {
    if memchr::memmem::find(code, b"import").is_none() {
        return Vec::new();
    }
    let (object, _) = compile_source(CompileInput {
        source: &Source::new(String::new(), String::new(), String::new(), decode_with_offsets(code)),
        syntax: Syntax::Js,
        declared_kind: DeclaredModuleKind::Unknown,
        options: &CompileOptions::default(),
        file: &FileOptions::default(),
        injections: &[],
    });
    let mut urls = Vec::new();
    for import in object.imports {
        // A constant expression is folded, and then its range is not that of one literal.
        if let [b'"' | b'\'' | b'`', content @ .., _] = &code[import.source.to_range()]
            && content == import.specifier.as_bytes()
            && import.kind == ImportKind::Dynamic
            && !paths::is_bare(&import.specifier)
            && is_local_url(&import.specifier)
        {
            let range = import.source.start as usize + 1..import.source.end as usize - 1;
            urls.push(FoundUrl { range, url: import.specifier.into(), usage: PageUsage::DynamicImport });
        }
    }
    urls.sort_by_key(|found| found.range.start);
    urls.dedup_by_key(|found| found.range.start);
    urls
}

/// Replaces each byte that is not valid UTF-8 with one byte, which preserves the offsets.
fn decode_with_offsets(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '_'));
    }
    text
}

/// Whether `url` has a path, and neither a scheme nor a host.
fn is_local_url(url: &str) -> bool {
    let has_scheme = url.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|character: char| character.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    });
    !has_scheme && !url.is_empty() && !url.starts_with("//") && !url.starts_with(['#', '?'])
}

/// Follows "parse a srcset attribute" in the HTML standard: a URL ends at whitespace, so it may contain commas.
fn visit_srcset_urls(text: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let find_from = |start: usize, predicate: fn(&u8) -> bool| {
        text[start..].iter().position(predicate).map_or(text.len(), |length| start + length)
    };
    let mut offset = 0;
    loop {
        let start = find_from(offset, |byte| *byte != b',' && !byte.is_ascii_whitespace());
        if start == text.len() {
            return;
        }
        let end = find_from(start, u8::is_ascii_whitespace);
        let comma_count = text[start..end].iter().rev().take_while(|&&byte| byte == b',').count();
        visit(start..end - comma_count);
        offset = if comma_count > 0 { end } else { find_from(end, |byte| *byte == b',') };
    }
}

/// `string_usage` is set if the strings in this block are URLs.
fn collect_css_urls(parser: &mut Parser, string_usage: Option<PageUsage>, depth: usize, urls: &mut Vec<FoundUrl>) {
    let mut at_keyword = None;
    loop {
        parser.skip_whitespace();
        let start = parser.position();
        let Ok(token) = parser.next().cloned() else { return };
        let (raw_text, offset) = (parser.slice_from(start), start.byte_index());
        let previous_keyword = at_keyword.take();
        let import_usage = (previous_keyword.as_deref() == Some("import")).then_some(PageUsage::Stylesheet);
        let url_usage = import_usage.unwrap_or(PageUsage::Asset);
        let nested_usage = match token {
            Token::AtKeyword(name) => {
                at_keyword = Some(name.to_ascii_lowercase());
                continue;
            }
            Token::UnquotedUrl(url) => {
                let url_start = raw_text.find('(').map_or(0, |index| index + 1);
                let url_end = raw_text.strip_suffix(')').unwrap_or(raw_text).len();
                urls.push(FoundUrl {
                    range: offset + url_start..offset + url_end,
                    url: url.to_string(),
                    usage: url_usage,
                });
                continue;
            }
            Token::QuotedString(url) => {
                if let Some(usage) = import_usage.or(string_usage)
                    && let Some(content) = raw_text[1..].strip_suffix(&raw_text[..1])
                {
                    urls.push(FoundUrl { range: offset + 1..offset + 1 + content.len(), url: url.to_string(), usage });
                }
                continue;
            }
            Token::Function(name) => {
                matches!(&*name.to_ascii_lowercase(), "url" | "image-set" | "-webkit-image-set").then_some(url_usage)
            }
            Token::CurlyBracketBlock | Token::ParenthesisBlock => None,
            _ => continue,
        };
        // The parser skips a block lazily, so it must be entered even if it is not searched.
        _ = parser.parse_nested_block::<_, _, ()>(|block| {
            if depth < MAX_CSS_DEPTH {
                collect_css_urls(block, nested_usage, depth + 1, urls);
            }
            Ok(())
        });
    }
}
