//! The lowest level of the printer: tokens, whitespace, line breaks and comments.

use swc_core::common::{BytePos, Span};

use super::Printer;
use crate::base::source::TextRange;
use crate::js::ast;

/// Whether a byte can be part of an identifier, a keyword or a number.
static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn write_str(&mut self, text: &str) {
        self.output.text.push_str(text);
    }

    #[inline(always)]
    pub(super) fn write_char(&mut self, character: char) {
        self.output.text.push(character);
    }

    /// The byte offset of the next token in the output.
    #[inline(always)]
    pub(super) fn offset(&self) -> usize {
        self.output.text.len()
    }

    #[inline(always)]
    pub(super) fn get_last_byte(&self) -> u8 {
        self.output.text.as_bytes().last().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn print_space(&mut self) {
        if !self.context.is_compact {
            self.write_char(' ');
        }
    }

    /// Prints `compact` if whitespace is minified, and `spaced` otherwise.
    #[inline(always)]
    pub(super) fn print_spaced_or_compact(&mut self, spaced: &str, compact: &str) {
        if self.context.is_compact { self.write_str(compact) } else { self.write_str(spaced) }
    }

    #[inline(always)]
    pub(super) fn print_newline(&mut self) {
        if !self.context.is_compact {
            self.write_char('\n');
        }
    }

    #[inline]
    pub(super) fn print_indent(&mut self) {
        // Indentation is capped, or the output size would be quadratic in the nesting depth.
        const SPACES: &str = match std::str::from_utf8(&[b' '; 128]) {
            Ok(spaces) => spaces,
            Err(_) => "",
        };
        if !self.context.is_compact {
            self.write_str(&SPACES[..(self.enclosing.indent * 2).min(SPACES.len())]);
        }
    }

    pub(super) fn print_newline_and_indent(&mut self) {
        self.print_newline();
        self.print_indent();
    }

    /// Prints a space if a keyword, identifier or number would merge with the previous token.
    #[inline(always)]
    pub(super) fn print_space_before_word(&mut self) {
        if IS_WORD_BYTE[self.get_last_byte() as usize] || self.offset() == self.offsets.regex_end {
            self.write_char(' ');
        }
    }

    #[inline(always)]
    pub(super) fn print_word(&mut self, word: &str) {
        self.print_space_before_word();
        self.write_str(word);
    }

    /// Starts a keyword, identifier or number that maps to the start of `span`.
    #[inline(always)]
    pub(super) fn begin_word(&mut self, span: Span) {
        self.print_space_before_word();
        self.add_mapping(span.lo);
    }

    #[inline(always)]
    pub(super) fn print_mapped_word(&mut self, word: &str, span: Span) {
        self.begin_word(span);
        self.write_str(word);
    }

    /// Prints an identifier name, with escapes where the charset requires them.
    #[inline]
    pub(super) fn print_name(&mut self, name: &str) {
        self.escaper.write_name(&mut self.output.text, name);
        if self.get_last_byte() == b'}' {
            self.offsets.regex_end = self.offset();
        }
    }

    #[inline]
    pub(super) fn print_mapped_char(&mut self, character: char, span: Span) {
        self.add_mapping(span.lo);
        self.write_char(character);
    }

    /// Prints `bracket`, mapped to the last byte of `span`.
    #[inline]
    pub(super) fn print_closing_bracket(&mut self, bracket: char, span: Span) {
        if span.hi > span.lo {
            self.add_mapping(span.hi - BytePos(1));
        }
        self.write_char(bracket);
    }

    #[inline]
    pub(super) fn print_comma(&mut self) {
        self.write_char(',');
        if !self.break_long_line() {
            self.print_space();
        }
    }

    #[inline]
    pub(super) fn end_statement(&mut self) {
        if self.context.is_compact {
            self.output.needs_semicolon = true;
        } else {
            self.write_str(";\n");
        }
    }

    #[inline]
    pub(super) fn print_semicolon_if_needed(&mut self) {
        if std::mem::take(&mut self.output.needs_semicolon) {
            self.write_char(';');
        }
    }

    #[inline(always)]
    pub(super) fn parenthesize_if(&mut self, needs_parens: bool, print: impl FnOnce(&mut Self)) {
        if needs_parens {
            self.write_char('(');
        }
        print(self);
        if needs_parens {
            self.write_char(')');
        }
    }

    pub(super) fn get_line_length(&mut self) -> usize {
        if let Some(index) = self.output.text[self.line.scanned_end..].rfind('\n') {
            self.line.start = self.line.scanned_end + index + 1;
        }
        self.line.scanned_end = self.offset();
        self.offset() - self.line.start
    }

    /// Starts a new line if the current one has reached `lineLimit`, and returns whether it did. Call only where a line
    /// break cannot cause automatic semicolon insertion.
    #[inline]
    pub(super) fn break_long_line(&mut self) -> bool {
        let is_long = self.context.options.line_limit > 0 && self.get_line_length() >= self.context.options.line_limit;
        if is_long {
            self.write_char('\n');
            self.print_indent();
        }
        is_long
    }

    /// Records that the line breaks printed since `start` belong to a literal, so the linker must not indent them.
    pub(super) fn record_verbatim_range(&mut self, start: usize) {
        if self.output.text[start..].contains('\n') {
            self.output.verbatim_ranges.push(TextRange::new(start, self.offset()));
        }
    }

    /// Whether the source has a line break between the positions `after` and `before`.
    #[inline]
    fn has_line_break(&self, after: BytePos, before: BytePos) -> bool {
        const MAX_SCANNED_BYTES: u32 = 256;
        if after.is_dummy() || before <= after {
            return false;
        }
        let start = ast::position_to_offset(after);
        let end = ast::position_to_offset(before).min(start.saturating_add(MAX_SCANNED_BYTES + 1));
        self.context.source.as_bytes().get(start as usize..end as usize).is_some_and(|gap| gap.contains(&b'\n'))
    }

    /// Whether the bracketed list at `span` had a line break before an item or before its closing bracket.
    pub(super) fn is_multiline(&self, span: Span, items: impl Iterator<Item = Span>) -> bool {
        if self.context.is_compact {
            return false;
        }
        let mut previous_end = span.lo;
        for item in items.filter(|item| !ast::is_generated_span(*item) && item.hi <= span.hi) {
            if self.has_line_break(previous_end, item.lo) {
                return true;
            }
            previous_end = item.hi;
        }
        ast::has_multiline_hint(span) || self.has_line_break(previous_end, span.hi)
    }

    /// Prints comma-separated `items` without brackets. `is_padded` adds a space at both ends of a single-line list.
    #[inline]
    pub(super) fn print_list<T>(
        &mut self,
        items: &[T],
        is_multiline: bool,
        is_padded: bool,
        mut print_item: impl FnMut(&mut Self, &T),
    ) {
        if items.is_empty() {
            return;
        }
        self.enclosing.indent += usize::from(is_multiline);
        for (index, item) in items.iter().enumerate() {
            if is_multiline {
                if index > 0 {
                    self.write_char(',');
                }
                self.print_newline_and_indent();
            } else if index > 0 {
                self.print_comma();
            } else if is_padded {
                self.print_space();
            }
            print_item(self, item);
        }
        if is_multiline {
            self.enclosing.indent -= 1;
            self.print_newline_and_indent();
        } else if is_padded {
            self.print_space();
        }
    }

    /// Prints the pending comments that start before the source position `position`.
    #[inline]
    pub(super) fn print_comments_before(&mut self, position: BytePos) {
        while let Some(comment) =
            self.pending_comments.pop_if(|comment| comment.start < ast::position_to_offset(position))
        {
            self.print_comment(comment);
        }
    }

    #[cold]
    fn print_comment(&mut self, comment: TextRange) {
        self.print_semicolon_if_needed();
        let text = self.escaper.escape_comment(&dedent_comment(self.context.source, comment));
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.write_char('\n');
            }
            self.print_indent();
            if index == 0 {
                self.add_mapping(ast::offset_to_position(comment.start));
            }
            self.write_str(line);
        }
        if text.starts_with("//") { self.write_char('\n') } else { self.print_newline() }
    }
}

/// Returns the text of `comment` with LF line breaks, and with the indentation of its first line removed from all
/// lines.
pub(super) fn dedent_comment(source: &str, comment: TextRange) -> String {
    let count_indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let prefix = &source[..comment.start as usize];
    let indent_width = prefix.len() - prefix.trim_end_matches([' ', '\t']).len();
    let text = source[comment.to_range()].replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    let lines: Vec<_> = text.split('\n').map(|line| &line[indent_width.min(count_indent(line))..]).collect();
    lines.join("\n")
}
