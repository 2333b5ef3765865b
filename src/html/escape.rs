//! Escapes text for each context of a page. Every result is ASCII, so it is valid in any encoding of the page.

use std::fmt::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextContext {
    /// Text, a comment or a quoted attribute value.
    Markup,
    /// A string or template literal in JavaScript or JSON.
    Script,
    Style,
}

pub(super) fn escape_text(text: &str, context: TextContext) -> String {
    let special_characters = match context {
        TextContext::Markup => "&<>\"'",
        TextContext::Script => "<\"'`$\\",
        TextContext::Style => "<\"'\\{};",
    };
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let is_printable = character == ' ' || character.is_ascii_graphic();
        let is_markup_whitespace = context == TextContext::Markup && character.is_ascii_whitespace();
        if is_printable && !special_characters.contains(character) || is_markup_whitespace {
            escaped.push(character);
            continue;
        }
        _ = match context {
            TextContext::Markup if character == '&' => write!(escaped, "&amp;"),
            TextContext::Markup if character == '"' => write!(escaped, "&quot;"),
            TextContext::Markup => write!(escaped, "&#{};", u32::from(character)),
            TextContext::Script => {
                character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(escaped, "\\u{unit:04x}"))
            }
            TextContext::Style => write!(escaped, "\\{:x} ", u32::from(character)),
        };
    }
    escaped
}

/// Escapes a decoded attribute value. Bytes that are not UTF-8 are in the encoding of the page, and stay unchanged.
pub(super) fn escape_attribute_value(value: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(value.len());
    for chunk in value.utf8_chunks() {
        escaped.extend(escape_text(chunk.valid(), TextContext::Markup).bytes().chain(chunk.invalid().iter().copied()));
    }
    escaped
}
