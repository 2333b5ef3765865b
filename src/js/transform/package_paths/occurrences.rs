//! The offsets at which some words occur in a source, so that a traversal can skip the functions that have none.

use std::collections::BTreeSet;

use swc_core::common::Span;

use crate::js::span_to_range;

/// Each word costs one search of the source. After this many, no function is skipped.
const MAX_WORD_COUNT: usize = 32;

pub(super) struct Occurrences<'a> {
    text: &'a str,
    word_count: usize,
    offsets: BTreeSet<u32>,
}

impl<'a> Occurrences<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, word_count: 0, offsets: BTreeSet::new() }
    }

    pub fn add_word(&mut self, word: &str) {
        // A short name occurs inside most functions, and a non-ASCII name may be escaped in the source.
        self.word_count += if word.len() < 4 || !word.is_ascii() { MAX_WORD_COUNT + 1 } else { 1 };
        if self.word_count <= MAX_WORD_COUNT {
            self.offsets.extend(memchr::memmem::find_iter(self.text.as_bytes(), word).map(|offset| offset as u32));
        }
    }

    pub fn may_occur_in(&self, span: Span) -> bool {
        self.word_count > MAX_WORD_COUNT || may_contain_offset(span, &self.offsets)
    }
}

/// A generated node has no range, and may contain any other node.
pub(super) fn may_contain_offset(span: Span, offsets: &BTreeSet<u32>) -> bool {
    let range = span_to_range(span);
    range.start >= range.end || offsets.range(range.start..range.end).next().is_some()
}
