//! Decodes imported `data:` URLs, and encodes those of the `dataurl` loader.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use data_url::DataUrl;

use crate::base::paths;

const MAX_DISPLAY_BYTES: usize = 64;
/// The length of the prefix that decides whether a file with an unknown extension is binary.
const SNIFFED_BYTES: usize = 512;

pub(super) fn decode_data_url(url: &str) -> Option<Vec<u8>> {
    let (contents, _fragment) = DataUrl::process(url).ok()?.decode_to_vec().ok()?;
    Some(contents)
}

/// Returns the name of the module `url` in diagnostics and output comments.
pub(super) fn format_display_path(url: &str) -> String {
    let prefix = &url[..url.floor_char_boundary(MAX_DISPLAY_BYTES)];
    format!("<{}{}>", prefix.replace('\n', "\\n"), if prefix.len() < url.len() { "..." } else { "" })
}

/// Returns the shorter of the percent-encoded form and the base64 form. `path` determines the MIME type.
pub(super) fn encode_data_url(path: &str, contents: &[u8]) -> String {
    let mime_type = guess_mime_type(path, contents);
    let charset = if mime_type.starts_with("text/") || mime_type == "application/json" { ";charset=utf-8" } else { "" };
    let base64_length = ";base64".len() + contents.len().div_ceil(3) * 4;
    match str::from_utf8(contents).map(percent_encode) {
        Ok(encoded) if encoded.len() < base64_length => format!("data:{mime_type}{charset},{encoded}"),
        _ => format!("data:{mime_type}{charset};base64,{}", BASE64_STANDARD.encode(contents)),
    }
}

fn guess_mime_type(path: &str, contents: &[u8]) -> &'static str {
    let is_binary_byte = |byte: &u8| matches!(byte, 0..=8 | 0x0B | 0x0E..=0x1A | 0x1C..=0x1F);
    match mime_guess::from_ext(paths::get_extension(path).trim_start_matches('.')).first_raw() {
        Some(mime_type) => mime_type,
        None if contents.iter().take(SNIFFED_BYTES).any(is_binary_byte) => "application/octet-stream",
        None => "text/plain",
    }
}

/// Encodes only the characters that a URL parser would strip or misinterpret.
fn percent_encode(text: &str) -> String {
    let trailing_whitespace_start = text.trim_end_matches(|character| character <= ' ').len();
    let mut encoded = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let needs_encoding = match character {
            '\t' | '\n' | '\r' | '#' => true,
            '%' => {
                text.as_bytes().get(offset + 1..offset + 3).is_some_and(|next| next.iter().all(u8::is_ascii_hexdigit))
            }
            _ => offset >= trailing_whitespace_start,
        };
        if needs_encoding {
            _ = write!(encoded, "%{:02X}", character as u32);
        } else {
            encoded.push(character);
        }
    }
    encoded
}
