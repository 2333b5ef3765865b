//! The size limits and the text decoding of file contents, and the messages for read errors.

use std::io;

use crate::base::escape::quote;

/// The limit for a file that is compiled or inlined.
pub(crate) const MAX_SOURCE_BYTES: u64 = 256 << 20;
/// The limit for a file that is copied.
pub(crate) const MAX_ASSET_BYTES: u64 = 2047 << 20;

pub(crate) fn check_size(byte_count: u64, max_bytes: u64) -> io::Result<()> {
    if byte_count > max_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20)));
    }
    Ok(())
}

/// Decodes UTF-8 as Node does: strips a byte order mark, and replaces invalid sequences with U+FFFD.
pub(crate) fn decode_text(mut bytes: Vec<u8>) -> io::Result<String> {
    match bytes[..] {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(io::Error::other("it is saved as UTF-16; save it as UTF-8")),
        [0xEF, 0xBB, 0xBF, ..] => _ = bytes.drain(..3),
        _ => {}
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// Formats `error` to follow a colon: with a lowercase first letter, and without the error number.
pub(crate) fn format_io_error(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.rfind(" (os error").unwrap_or(text.len()));
    if let Some(first_letter) = text.get_mut(..1) {
        first_letter.make_ascii_lowercase();
    }
    text
}

pub(crate) fn format_read_error(display_path: &str, error: &io::Error) -> String {
    format!("Cannot read file {}: {}", quote(display_path), format_io_error(error))
}
