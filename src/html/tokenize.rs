//! Lists the tags of a page, with byte offsets.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

#[derive(Default)]
pub(super) struct Tag {
    /// In lowercase.
    pub name: String,
    pub is_end: bool,
    is_self_closing: bool,
    pub range: Range<usize>,
    pub attributes: Vec<Attribute>,
}

pub(super) struct Attribute {
    /// In lowercase.
    pub name: String,
    /// With its character references decoded.
    pub value: Vec<u8>,
    /// Excludes the quotes. Empty if `value` is.
    pub value_range: Range<usize>,
    pub is_quoted: bool,
    name_start: usize,
}

impl Tag {
    /// A browser ignores all but the first attribute of a name.
    pub fn find_attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Returns the trimmed, lowercase value of the attribute `name`, which is empty if there is no such attribute.
    pub fn get_keyword(&self, name: &str) -> String {
        let value = self.find_attribute(name).map_or(&[][..], |attribute| attribute.value.trim_ascii());
        String::from_utf8_lossy(value).to_ascii_lowercase()
    }
}

impl Attribute {
    /// The range of the name, the value and the quotes. `value` must not be empty.
    pub fn get_range(&self) -> Range<usize> {
        self.name_start..self.value_range.end + usize::from(self.is_quoted)
    }

    /// `start` is the offset of the value in `text`.
    fn set_value(&mut self, value: &[u8], text: &[u8], start: usize) {
        // The end of the tokenizer's span is inexact after a character reference or a carriage return.
        let delimiter = text[start - 1];
        self.is_quoted = matches!(delimiter, b'"' | b'\'');
        let is_terminator =
            |&byte: &u8| if self.is_quoted { byte == delimiter } else { byte == b'>' || byte.is_ascii_whitespace() };
        let length = text[start..].iter().position(is_terminator).unwrap_or(text.len() - start);
        self.value_range = start..start + length;
        // The tokenizer also normalizes line breaks, which the output must preserve.
        let raw_value = &text[self.value_range.clone()];
        self.value = if raw_value.contains(&b'&') { value } else { raw_value }.to_vec();
    }
}

/// Returns the start and end tags of `text`. The tag after the start tag of a script or a style is its end tag.
pub(super) fn list_tags(text: &[u8]) -> Vec<Tag> {
    let decode_name = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    let mut tag = Tag::default();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Tag { name: decode_name(name), range: span.start..span.end, ..Tag::default() };
            }
            CallbackEvent::AttributeName { name } => tag.attributes.push(Attribute {
                name: decode_name(name),
                value: Vec::new(),
                value_range: span.end..span.end,
                is_quoted: false,
                name_start: span.start,
            }),
            CallbackEvent::AttributeValue { value } => tag.attributes.last_mut()?.set_value(value, text, span.start),
            CallbackEvent::CloseStartTag { self_closing } => {
                (tag.is_self_closing, tag.range.end) = (self_closing, span.end);
                return Some(std::mem::take(&mut tag));
            }
            CallbackEvent::EndTag { name } => {
                return Some(Tag {
                    name: decode_name(name),
                    is_end: true,
                    range: span.start..span.end,
                    ..Tag::default()
                });
            }
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(text, emitter);
    let (mut tags, mut svg_depth) = (Vec::new(), 0_usize);
    while let Some(Ok(tag)) = tokenizer.next() {
        let has_content = !tag.is_end && !(tag.is_self_closing && (svg_depth > 0 || tag.name == "svg"));
        if tag.name == "svg" {
            svg_depth = (svg_depth + usize::from(has_content)).saturating_sub(usize::from(tag.is_end));
        }
        if has_content && let Some(state) = get_content_state(&tag.name) {
            tokenizer.set_state(state);
        }
        tags.push(tag);
    }
    tags
}

/// The content of `<noscript>` is markup here, because it is markup in the browsers that use it.
fn get_content_state(tag_name: &str) -> Option<State> {
    match tag_name {
        "script" => Some(State::ScriptData),
        "style" | "iframe" | "xmp" | "noembed" | "noframes" => Some(State::RawText),
        "textarea" | "title" => Some(State::RcData),
        "plaintext" => Some(State::PlainText),
        _ => None,
    }
}
