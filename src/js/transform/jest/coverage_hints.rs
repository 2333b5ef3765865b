//! Reads `/* istanbul ignore … */` comments, each of which belongs to the outermost node that follows it.

use std::collections::BTreeMap;

use swc_core::common::Span;

use crate::base::source::TextRange;
use crate::js::span_to_range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    Next,
    If,
    Else,
    File,
}

pub(super) struct Hints {
    /// The unconsumed hints, by the end offset of their comment, each with the offset of the next token other than `(`.
    /// A hint applies to a node that starts between the two offsets.
    entries: BTreeMap<u32, (Hint, u32)>,
}

impl Hints {
    /// `comments` holds the range of every comment in `text`, in order.
    pub fn from_comments(text: &str, comments: &[TextRange]) -> Self {
        let mut entries = BTreeMap::new();
        let mut token_offset = 0;
        for (index, comment) in comments.iter().enumerate() {
            if let Some(hint) = parse_hint(&text[comment.to_range()]) {
                if token_offset < comment.end {
                    token_offset = find_next_token(text, comment.end as usize, &comments[index + 1..]) as u32;
                }
                entries.insert(comment.end, (hint, token_offset));
            }
        }
        Self { entries }
    }

    pub fn ignores_file(&self) -> bool {
        self.entries.values().any(|(hint, _)| *hint == Hint::File)
    }

    /// Returns the last hint before the node at `span` without consuming it.
    pub fn peek(&self, span: Span) -> Option<Hint> {
        Some(self.find_entry(span)?.1)
    }

    /// As [`Self::peek`], but consumes the hints, so that they do not apply to a child that starts at the same offset.
    pub fn take(&mut self, span: Span) -> Option<Hint> {
        let hint = self.peek(span);
        while let Some((key, _)) = self.find_entry(span) {
            self.entries.remove(&key);
        }
        hint
    }

    fn find_entry(&self, span: Span) -> Option<(u32, Hint)> {
        let offset = span_to_range(span).start;
        let (&key, &(hint, token_offset)) = self.entries.range(..=offset).next_back()?;
        (offset <= token_offset).then_some((key, hint))
    }
}

fn parse_hint(comment: &str) -> Option<Hint> {
    let mut words = comment.get(2..)?.split_whitespace();
    if (words.next()?, words.next()?) != ("istanbul", "ignore") {
        return None;
    }
    match words.next()?.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()? {
        "next" => Some(Hint::Next),
        "if" => Some(Hint::If),
        "else" => Some(Hint::Else),
        "file" => Some(Hint::File),
        _ => None,
    }
}

/// Skips whitespace, `later_comments` and opening parentheses from `offset`.
fn find_next_token(text: &str, mut offset: usize, later_comments: &[TextRange]) -> usize {
    let mut later_comments = later_comments.iter();
    loop {
        offset = text.len() - text[offset..].trim_start_matches(|c: char| c.is_whitespace() || c == '(').len();
        match later_comments.next() {
            Some(comment) if comment.start as usize == offset => offset = comment.end as usize,
            _ => return offset,
        }
    }
}
