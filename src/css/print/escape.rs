//! Escapes text for `charset` and for use inside a `<style>` element.

use std::io::Write;

use crate::options::{CompileOptions, Platform};

#[derive(Clone, Copy)]
pub(crate) struct Escaper {
    is_ascii_only: bool,
    /// The output may be put inside a `<style>` element.
    may_be_inlined: bool,
}

impl Escaper {
    pub fn from_options(options: &CompileOptions) -> Self {
        let configured = options.target.css_overrides.iter().find(|(name, _)| name == "inline-style");
        let may_be_inlined =
            configured.map_or(options.platform == Platform::Browser, |&(_, is_supported)| is_supported);
        Self { is_ascii_only: options.ascii_only, may_be_inlined }
    }

    /// `rest` is the text after a `<`.
    pub fn closes_style_element(self, rest: &[u8]) -> bool {
        self.may_be_inlined && rest.get(..6).is_some_and(|tag| tag.eq_ignore_ascii_case(b"/style"))
    }

    /// Writes the token `text` on one line, and closes it if it is an unterminated string.
    ///
    /// Returns whether it ends in a hexadecimal escape. The source's escapes are not decoded: `\9` selects browsers.
    pub fn write_token(self, text: &str, output: &mut Vec<u8>) -> bool {
        let mut open_quote = None;
        let mut is_after_hex_escape = false;
        let mut characters = text.chars();
        while let Some(mut character) = characters.next() {
            let is_first = characters.as_str().len() + 1 == text.len();
            let is_escaped = character == '\\';
            if is_escaped {
                let rest = characters.as_str();
                let (digits, rest) = rest.split_at(rest.bytes().take(6).take_while(u8::is_ascii_hexdigit).count());
                let after_whitespace =
                    rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(|next: char| next.is_ascii_whitespace()));
                if let Ok(code_point) = u32::from_str_radix(digits, 16) {
                    _ = write!(output, "\\{code_point:x}");
                    (characters, is_after_hex_escape) = (after_whitespace.unwrap_or(rest).chars(), true);
                    continue;
                }
                match characters.next() {
                    Some('\n' | '\r' | '\x0C') | None => {
                        characters = after_whitespace.unwrap_or(rest).chars();
                        continue;
                    }
                    Some(next) => character = next,
                }
            } else if is_first && matches!(character, '"' | '\'') {
                open_quote = Some(character as u8);
            } else if open_quote.is_some_and(|quote| char::from(quote) == character) {
                open_quote = None;
            } else if matches!(character, '\n' | '\r' | '\x0C') {
                character = ' ';
            }
            if character == '\0' {
                character = char::REPLACEMENT_CHARACTER;
            }
            if self.is_ascii_only && !character.is_ascii() {
                _ = write!(output, "\\{:x}", u32::from(character));
                is_after_hex_escape = true;
                continue;
            }
            let from_character = &text.as_bytes()[text.len() - characters.as_str().len() - 1..];
            if is_escaped || output.ends_with(b"<") && self.closes_style_element(from_character) {
                output.push(b'\\');
            } else if is_after_hex_escape && (character.is_ascii_hexdigit() || character.is_ascii_whitespace()) {
                output.push(b' ');
            }
            is_after_hex_escape = false;
            output.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        output.extend(open_quote);
        is_after_hex_escape && open_quote.is_none()
    }

    /// As `write_token`, for a serialized token that any text may follow.
    pub fn escape_token(self, text: String) -> String {
        if text.is_ascii() && !text.contains("</") {
            return text;
        }
        let mut output = Vec::with_capacity(text.len());
        if self.write_token(&text, &mut output) {
            output.push(b' ');
        }
        String::from_utf8_lossy_owned(output)
    }

    /// An escape has no meaning in a comment, so only `</style` changes.
    pub fn escape_comment(self, comment: &str) -> String {
        let mut output = String::with_capacity(comment.len());
        for (index, part) in comment.split_inclusive('<').enumerate() {
            if index > 0 && self.closes_style_element(part.as_bytes()) {
                output.push('\\');
            }
            output.push_str(part);
        }
        output
    }
}
