//! A module's identity and text.

use std::ops::Range;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::diagnostics::{LineText, Location};
use super::line_index::LineIndex;

/// Byte offsets into a source or a printed text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

type ReadText = fn(&str) -> Option<String>;

#[derive(Debug, Default)]
pub(crate) struct Source {
    /// `file` for a file on disk, a plugin's namespace, or empty for `stdin` and `transform`.
    pub namespace: String,
    /// Absolute in the `file` namespace.
    pub path: String,
    /// The name in diagnostics, comments and the metafile: relative to the working directory, with `/`,
    /// after `namespace:` for a plugin's module.
    pub display_path: String,
    /// Without a byte order mark.
    pub text: String,
    /// Computed for the first diagnostic, so that many diagnostics cost one pass over `text`.
    line_starts: OnceLock<Vec<u32>>,
    /// The lines that diagnostics quote, by line number.
    line_texts: Mutex<FxHashMap<usize, LineText>>,
    /// Set by [`Self::release_text`]: the function that reloads the text, and its cached result.
    released_text: Option<(ReadText, OnceLock<Box<Source>>)>,
}

impl Source {
    /// The namespace of the synthetic module for a glob import. A plugin's namespace cannot contain NUL.
    pub const GLOB_NAMESPACE: &str = "\0glob";

    pub fn new(namespace: String, path: String, display_path: String, text: String) -> Self {
        Self { namespace, path, display_path, text, ..Self::default() }
    }

    /// Frees the text of a compiled file. Only a diagnostic needs `text` again, and most builds have none.
    pub fn release_text(&mut self, read_text: ReadText) {
        (self.text, self.line_starts, self.released_text) =
            (String::new(), OnceLock::new(), Some((read_text, OnceLock::new())));
    }

    pub fn load_text(&self) -> &Self {
        let Some((read_text, reloaded)) = &self.released_text else { return self };
        reloaded.get_or_init(|| {
            Box::new(Self::new(
                self.namespace.clone(),
                self.path.clone(),
                self.display_path.clone(),
                read_text(&self.path).unwrap_or_default(),
            ))
        })
    }

    pub fn is_file(&self) -> bool {
        self.namespace == "file"
    }

    pub fn is_glob(&self) -> bool {
        self.namespace == Self::GLOB_NAMESPACE
    }

    /// The path that generated names derive from. For a file it is `display_path`, which omits the project directory.
    pub fn get_naming_path(&self) -> &str {
        if self.is_file() || self.path.is_empty() { &self.display_path } else { &self.path }
    }

    pub fn is_in_node_modules(&self) -> bool {
        let is_separator =
            |index: usize| self.path.as_bytes().get(index).is_none_or(|byte| matches!(byte, b'/' | b'\\'));
        let is_segment =
            |(index, name): (usize, &str)| is_separator(index.wrapping_sub(1)) && is_separator(index + name.len());
        self.path.contains("node_modules") && self.path.match_indices("node_modules").any(is_segment)
    }

    fn get_line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| LineIndex::from_script(&self.text).list_line_starts())
    }

    /// The one-based number of the line that contains `offset`, and that line's text before `offset`.
    pub fn get_line_prefix(&self, offset: u32) -> (usize, &str) {
        let end = self.text.floor_char_boundary(offset as usize);
        let line = self.get_line_starts().partition_point(|&start| start as usize <= end);
        (line, &self.text[self.get_line_starts()[line - 1] as usize..end])
    }

    pub fn get_location(&self, range: TextRange) -> Location {
        if self.released_text.is_some() {
            return self.load_text().get_location(range);
        }
        let (line, prefix) = self.get_line_prefix(range.start);
        let line_start = self.get_line_starts()[line - 1] as usize;
        let start = line_start + prefix.len();
        let line_end = self.get_line_starts().get(line).map_or(self.text.len(), |&next| next as usize);
        let line_text = self.text[line_start..line_end].trim_end_matches(['\n', '\r', '\u{2028}', '\u{2029}']);
        Location {
            file: self.display_path.clone(),
            line: line as u32,
            column: (start - line_start) as u32,
            length: (range.end as usize).min(line_start + line_text.len()).saturating_sub(start) as u32,
            line_text: self.line_texts.lock().entry(line).or_insert_with(|| LineText(line_text.into())).clone(),
            ..Location::default()
        }
    }
}
