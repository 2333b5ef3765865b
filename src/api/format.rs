//! `formatMessages`: formats a diagnostic for a terminal, with its source line and its notes.

use std::fmt::Write;

use serde::Deserialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::diagnostics::{Diagnostic, Location};
use crate::options::LogLevel;

const DEFAULT_TERMINAL_WIDTH: usize = 80;
const MAX_NOTE_WIDTH: usize = 100;
const ELLIPSIS: &str = "...";

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct FormatOptions {
    pub kind: LogLevel,
    pub color: bool,
    /// 0 if there is no terminal: notes are then not wrapped.
    pub terminal_width: usize,
    /// One line for each diagnostic, in the form that Visual Studio reads.
    pub one_line: bool,
    /// Each distinct `lineText`, split at its first line break. `Location::line_text` holds an index into this list.
    pub line_texts: Vec<(String, String)>,
}

/// Wraps text in ANSI escape sequences, if colour is enabled.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub is_enabled: bool,
}

impl Palette {
    fn apply_style(self, code: &str, text: &str) -> String {
        if self.is_enabled && !text.is_empty() { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn bold(self, text: &str) -> String {
        self.apply_style("1", text)
    }

    pub fn dim(self, text: &str) -> String {
        self.apply_style("37", text)
    }

    fn green(self, text: &str) -> String {
        self.apply_style("32", text)
    }
}

pub(crate) fn format_diagnostic(diagnostic: &Diagnostic, options: &FormatOptions) -> String {
    // `color_index` is the last digit of the ANSI foreground (3x) and background (4x) codes.
    let (icon, label, color_index, label_color) = match options.kind {
        LogLevel::Error | LogLevel::Silent => ("✘", "ERROR", 1, 97),
        LogLevel::Warning => ("▲", "WARNING", 3, 30),
        LogLevel::Info => ("▶", "INFO", 2, 97),
        LogLevel::Debug => ("●", "DEBUG", 4, 97),
        LogLevel::Verbose => ("⬥", "VERBOSE", 6, 30),
    };
    if options.one_line {
        let origin = match &diagnostic.location {
            None => "rbundle".to_owned(),
            Some(Location { file, line: 0, .. }) => file.clone(),
            Some(Location { file, line, column, .. }) => format!("{file}({line},{})", column.saturating_add(1)),
        };
        return format!("{origin}: {} ES0000: {}\n", label.to_lowercase(), diagnostic.text);
    }

    let palette = Palette { is_enabled: options.color };
    let style_bracket = |text| palette.apply_style(&format!("4{color_index};3{color_index}"), text);
    let label = palette.apply_style(&format!("4{color_index};{label_color}"), label);
    let icon = palette.apply_style(&format!("3{color_index}"), icon);
    let mut output =
        format!("{icon} {}{label}{} {}", style_bracket("["), style_bracket("]"), palette.bold(&diagnostic.text));
    if !diagnostic.plugin_name.is_empty() {
        _ = write!(output, " {}", palette.apply_style("1;35", &format!("[plugin {}]", diagnostic.plugin_name)));
    }
    if !diagnostic.id.is_empty() {
        _ = write!(output, " [{}]", diagnostic.id);
    }
    output.push('\n');
    write_location(&mut output, diagnostic.location.as_ref(), options);

    let mut follows_text = false;
    for note in &diagnostic.notes {
        if !follows_text {
            output.push('\n');
        }
        for line in note.text.split('\n') {
            write_wrapped_line(&mut output, line, options.terminal_width);
        }
        write_location(&mut output, note.location.as_ref(), options);
        follows_text = note.location.is_none();
    }
    output.push('\n');
    output
}

fn write_wrapped_line(output: &mut String, text: &str, terminal_width: usize) {
    let limit = if terminal_width == 0 { usize::MAX } else { terminal_width.min(MAX_NOTE_WIDTH) };
    let mut width = 0;
    output.push(' ');
    for word in text.split(' ') {
        if width > 0 && width + word.width() + 2 > limit {
            output.push_str("\n ");
            width = 0;
        }
        output.push(' ');
        output.push_str(word);
        width += word.width() + 1;
    }
    output.push('\n');
}

fn write_location(output: &mut String, location: Option<&Location>, options: &FormatOptions) {
    let Some(Location { file, line, column, length, line_text, suggestion, .. }) = location else { return };
    let palette = Palette { is_enabled: options.color };
    let Ok(line_index) = line_text.0.parse::<usize>() else { return };
    let Some((code, following_lines)) = options.line_texts.get(line_index) else { return };
    let gutter = format!("      {line} ");
    let empty_gutter = " ".repeat(gutter.len());
    let terminal_width = if options.terminal_width == 0 { DEFAULT_TERMINAL_WIDTH } else { options.terminal_width };
    let max_width = terminal_width.saturating_sub(gutter.len() + 2).max(4 * ELLIPSIS.len());

    let start = code.floor_char_boundary(*column as usize);
    let end = code.ceil_char_boundary(start + *length as usize);
    let [before, marked, after] = truncate_line([&code[..start], &code[start..end], &code[end..]], max_width);
    let indent = " ".repeat(before.width());
    let marker = if marked.width() > 1 { "~".repeat(marked.width()) } else { "^".to_owned() };

    _ = writeln!(output, "\n    {file}:{line}:{column}:");
    let line_start = palette.dim(&format!("{gutter}│ {before}"));
    _ = writeln!(output, "{line_start}{}{}", palette.green(&marked), palette.dim(&after));
    let mut write_marker_line = |edge: &str, indent: &str, text: &str| {
        _ = writeln!(output, "{} {indent}{}", palette.dim(&format!("{empty_gutter}{edge}")), palette.green(text));
    };
    if suggestion.is_empty() {
        write_marker_line("╵", &indent, &marker);
    } else {
        write_marker_line("│", &indent, &marker);
        write_marker_line("╵", &indent, suggestion);
    }
    if !following_lines.is_empty() {
        _ = writeln!(output, "\n{following_lines}");
    }
}

/// Sanitizes the text before, in and after the marked range, and truncates it to `max_width` columns around that range.
fn truncate_line([before, marked, after]: [&str; 3], max_width: usize) -> [String; 3] {
    // A line may be megabytes long, and `max_width` columns need at most 4 bytes each.
    let max_byte_count = 4 * (max_width + 1);
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(max_byte_count))..];
    let mut column = 0;
    let [before, marked, after] = [before, marked, after]
        .map(|text| sanitize_text(&text[..text.floor_char_boundary(max_byte_count)], &mut column));
    if column <= max_width {
        return [before, marked, after];
    }
    let context_width = max_width.saturating_sub(marked.width());
    let max_before_width =
        (context_width / 2).max(context_width.saturating_sub(after.width())).max(max_width / 5).max(ELLIPSIS.len());
    let before = if before.width() > max_before_width {
        let tail = take_columns(before.chars().rev(), max_before_width - ELLIPSIS.len());
        ELLIPSIS.chars().chain(tail.chars().rev()).collect()
    } else {
        before
    };
    let remaining_width = max_width - before.width();
    if marked.width() + after.width() <= remaining_width {
        return [before, marked, after];
    }
    let remaining_width = remaining_width.saturating_sub(ELLIPSIS.len());
    let after = take_columns(after.chars(), remaining_width.saturating_sub(marked.width())) + ELLIPSIS;
    [before, take_columns(marked.chars(), remaining_width), after]
}

fn take_columns(characters: impl Iterator<Item = char>, max_width: usize) -> String {
    let mut result = String::new();
    let mut width = 0;
    for character in characters {
        width += character.width().unwrap_or(0);
        if width > max_width {
            break;
        }
        result.push(character);
    }
    result
}

/// Expands tabs, and replaces the control characters that a terminal would interpret. Advances `column`.
fn sanitize_text(text: &str, column: &mut usize) -> String {
    let mut result = String::new();
    for character in text.chars() {
        if character == '\t' {
            let space_count = 2 - *column % 2;
            result.push_str(&"  "[..space_count]);
            *column += space_count;
        } else {
            let printable = if character.is_control() { char::REPLACEMENT_CHARACTER } else { character };
            result.push(printable);
            *column += printable.width().unwrap_or(0);
        }
    }
    result
}
