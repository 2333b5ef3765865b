//! The comments that tools read, picked from the parser's list of a module's comments.

use swc_core::common::BytePos;
use swc_core::ecma::ast::ImportDecl;

use crate::base::source::TextRange;
use crate::js::ast;

const COVERAGE_HINTS: [&str; 4] = ["istanbul ignore", "c8 ignore", "v8 ignore", "node:coverage"];

#[derive(Clone, Copy)]
pub(crate) struct AttachedComment {
    pub range: TextRange,
    /// The offset of the token that the comment belongs to.
    pub token_offset: u32,
}

/// The arguments of the last `@jsx`, `@jsxFrag`, `@jsxImportSource` and `@jsxRuntime`.
#[derive(Default)]
pub(crate) struct JsxPragmas {
    pub factory: Option<TextRange>,
    pub fragment: Option<TextRange>,
    pub import_source: Option<TextRange>,
    pub runtime: Option<TextRange>,
}

/// Every list is in source order. An annotation is stored as the offset of the token that follows it.
#[derive(Default)]
pub(crate) struct Comments {
    pub all: Vec<TextRange>,
    pub pure_offsets: Vec<u32>,
    no_side_effects_offsets: Vec<u32>,
    key_offsets: Vec<u32>,
    /// The legal comments and coverage hints, each attached to the next token.
    pub preserved: Vec<AttachedComment>,
    /// Those of `preserved` that stand where a statement or a class member can.
    pub between_statements: Vec<TextRange>,
    /// The comments before the path of an `import()`, each attached to the keyword.
    pub in_import_calls: Vec<AttachedComment>,
    pub jsx_pragmas: JsxPragmas,
    /// The URL in the last `sourceMappingURL` comment.
    pub source_map_url: Option<TextRange>,
}

impl Comments {
    /// `all` holds the range of each comment in `source`.
    pub fn classify(source: &str, all: Vec<TextRange>) -> Self {
        let mut comments = Self::default();
        let mut token_offset = 0;
        for (index, &range) in all.iter().enumerate() {
            // The comments of one run share their token, which is found once and only if it is needed.
            let mut get_token_offset = || {
                if token_offset < range.end {
                    token_offset = find_next_token(source, &all[index..]);
                }
                token_offset
            };
            comments.classify_comment(source, range, &mut get_token_offset);
        }
        Self { all, ..comments }
    }

    fn classify_comment(&mut self, source: &str, range: TextRange, get_token_offset: &mut impl FnMut() -> u32) {
        let text = &source[range.to_range()];
        // An HTML-like comment is not valid in a module, so it is never preserved.
        let Some(body) = get_body(text) else { return };
        let mut is_preserved = body.starts_with('!') || is_coverage_hint(body);
        for index in memchr::memchr2_iter(b'@', b'#', body.as_bytes()) {
            let (word, rest) = split_word(&body[index + 1..]);
            let rest_offset = range.start as usize + 2 + body.len() - rest.len();
            let get_argument =
                || if rest.starts_with(char::is_whitespace) { find_argument(rest, rest_offset) } else { None };
            let pragmas = &mut self.jsx_pragmas;
            match (body.as_bytes()[index], word) {
                (_, "__PURE__") => push_distinct(&mut self.pure_offsets, get_token_offset()),
                (_, "__NO_SIDE_EFFECTS__") => push_distinct(&mut self.no_side_effects_offsets, get_token_offset()),
                (_, "__KEY__") => push_distinct(&mut self.key_offsets, get_token_offset()),
                (b'@', "license" | "preserve") => is_preserved = true,
                (b'@', "jsx") => pragmas.factory = get_argument().or(pragmas.factory),
                (b'@', "jsxFrag") => pragmas.fragment = get_argument().or(pragmas.fragment),
                (b'@', "jsxImportSource") => pragmas.import_source = get_argument().or(pragmas.import_source),
                (b'@', "jsxRuntime") => pragmas.runtime = get_argument().or(pragmas.runtime),
                (_, "")
                    if index == 0
                        && let Some(url) = rest.strip_prefix(" sourceMappingURL=") =>
                {
                    let url_offset = rest_offset + rest.len() - url.len();
                    self.source_map_url = find_argument(url, url_offset).or(self.source_map_url);
                }
                _ => {}
            }
        }
        if is_preserved {
            self.preserved.push(AttachedComment { range, token_offset: get_token_offset() });
        }
    }

    pub fn clear_side_effect_annotations(&mut self) {
        self.pure_offsets.clear();
        self.no_side_effects_offsets.clear();
    }

    /// Whether `@__NO_SIDE_EFFECTS__` stands directly before `position`.
    pub fn has_no_side_effects_annotation(&self, position: BytePos) -> bool {
        contains_position(&self.no_side_effects_offsets, position)
    }

    /// Whether `@__KEY__` stands directly before `position`.
    pub fn has_key_annotation(&self, position: BytePos) -> bool {
        contains_position(&self.key_offsets, position)
    }

    /// The text of `source` from the first token at or after `position`.
    pub fn skip_to_token<'s>(&self, source: &'s str, position: BytePos) -> &'s str {
        let rest = skip_whitespace(source.get(ast::position_to_offset(position) as usize..).unwrap_or_default());
        match self.all.binary_search_by_key(&(source.len() - rest.len()), |comment| comment.start as usize) {
            Ok(index) => &source[find_next_token(source, &self.all[index..]) as usize..],
            Err(_) => rest,
        }
    }

    /// Whether the clause of `import` starts with a brace. The tree does not tell `import {} from "a"` from
    /// `import "a"`.
    pub fn has_import_braces(&self, source: &str, import: &ImportDecl) -> bool {
        !import.span.is_dummy()
            && self.skip_to_token(source, import.span.lo + BytePos("import".len() as u32)).starts_with('{')
    }

    /// The comments before the path of the `import()` that starts at `offset`.
    pub fn get_import_call_comments(&self, offset: u32) -> &[AttachedComment] {
        let later =
            &self.in_import_calls[self.in_import_calls.partition_point(|comment| comment.token_offset < offset)..];
        &later[..later.partition_point(|comment| comment.token_offset == offset)]
    }
}

/// Whether `comment`, one of [`Comments::preserved`], is a legal comment and not only a coverage hint.
pub(crate) fn is_legal(comment: &str) -> bool {
    comment[2..].starts_with('!') || comment.contains("@license") || comment.contains("@preserve")
}

fn is_coverage_hint(body: &str) -> bool {
    let words = body.trim_start_matches([' ', '*']);
    COVERAGE_HINTS.iter().any(|hint| words.starts_with(hint))
}

/// The text of `comment` without its delimiters.
fn get_body(comment: &str) -> Option<&str> {
    comment.strip_prefix("//").or_else(|| comment.strip_prefix("/*")?.strip_suffix("*/"))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')).count())
}

/// The first run of non-whitespace characters in `text`, which starts at `offset`.
fn find_argument(text: &str, offset: usize) -> Option<TextRange> {
    let trimmed = text.trim_start();
    let start = offset + text.len() - trimmed.len();
    Some(TextRange::new(start, start + trimmed.split_whitespace().next()?.len()))
}

fn skip_whitespace(text: &str) -> &str {
    text.trim_start_matches(|character: char| character.is_whitespace() || character == '\u{FEFF}')
}

/// The offset of the first token after `comments[0]`.
fn find_next_token(source: &str, comments: &[TextRange]) -> u32 {
    let mut offset = comments[0].start;
    for comment in comments {
        if comment.start != offset {
            break;
        }
        let rest = skip_whitespace(&source[comment.end as usize..]);
        offset = (source.len() - rest.len()) as u32;
    }
    offset
}

fn push_distinct(offsets: &mut Vec<u32>, offset: u32) {
    if offsets.last() != Some(&offset) {
        offsets.push(offset);
    }
}

fn contains_position(offsets: &[u32], position: BytePos) -> bool {
    !position.is_dummy() && offsets.binary_search(&ast::position_to_offset(position)).is_ok()
}
