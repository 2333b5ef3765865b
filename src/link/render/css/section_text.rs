//! The text of one section: indents what is appended, and records where the text of the style sheet moves to.

use crate::ir::stylesheet::Mapping;

#[derive(Default)]
pub(super) struct SectionText {
    text: String,
    /// The indentation level of the lines that are appended next.
    pub indent: usize,
    copied_runs: Vec<CopiedRun>,
}

/// The start of a range that was copied from `Stylesheet::text` without a change of length.
struct CopiedRun {
    sheet_offset: u32,
    section_offset: u32,
}

impl SectionText {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }

    pub fn reserve(&mut self, byte_count: usize) {
        self.text.reserve(byte_count);
    }

    /// Appends `text`, which has no source mappings.
    pub fn write_generated(&mut self, text: &str) {
        self.write_indented(text, None);
    }

    /// Appends `text`, which is at `sheet_offset` in `Stylesheet::text` or replaces the placeholder there.
    pub fn write_mapped(&mut self, text: &str, sheet_offset: usize) {
        self.write_indented(text, Some(sheet_offset));
    }

    /// Appends a newline, unless the current line is empty.
    pub fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    /// Yields the `mappings` of the style sheet with offsets into this text.
    pub fn translate_mappings(&self, mappings: &[Mapping]) -> impl Iterator<Item = Mapping> {
        let (mut runs, mut shift) = (&self.copied_runs[..], 0);
        mappings.iter().map(move |&mapping| {
            while let [run, later_runs @ ..] = runs
                && run.sheet_offset <= mapping.offset
            {
                shift = run.section_offset.wrapping_sub(run.sheet_offset);
                runs = later_runs;
            }
            Mapping { offset: mapping.offset.wrapping_add(shift), ..mapping }
        })
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn write_indented(&mut self, mut text: &str, mut sheet_offset: Option<usize>) {
        while !text.is_empty() {
            let newline_index = if self.indent == 0 { None } else { text.find('\n') };
            let (run, remainder) = text.split_at(newline_index.map_or(text.len(), |index| index + 1));
            if self.is_at_line_start() && run != "\n" {
                self.text.extend(std::iter::repeat_n("  ", self.indent));
            }
            if let Some(offset) = &mut sheet_offset {
                self.copied_runs
                    .push(CopiedRun { sheet_offset: *offset as u32, section_offset: self.text.len() as u32 });
                *offset += run.len();
            }
            self.text.push_str(run);
            text = remainder;
        }
    }
}
