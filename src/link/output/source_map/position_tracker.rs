//! Converts byte offsets in generated text to lines and UTF-16 columns.

use std::ops::BitAnd;

const BLOCK_BYTES: usize = 16;

/// Unlike a `LineIndex`, the tracker allocates nothing and accepts a text that is still being appended to. In return,
/// offsets must not decrease.
#[derive(Default)]
pub(super) struct GeneratedPositionTracker {
    scanned_len: usize,
    /// The line at `scanned_len`.
    line: u32,
    /// The column of an offset in `line` is that offset minus `column_base`, with wrapping.
    column_base: usize,
}

impl GeneratedPositionTracker {
    /// Returns the zero-based line and column of `offset` in `text`.
    #[inline(always)]
    pub fn get_position(&mut self, text: &[u8], offset: usize) -> (u32, u32) {
        if offset > self.scanned_len {
            self.scan_to(text, offset);
        }
        (self.line, offset.wrapping_sub(self.column_base) as u32)
    }

    /// Scans to `offset`, and beyond it for as long as each byte is one column.
    fn scan_to(&mut self, text: &[u8], offset: usize) {
        // One signed comparison excludes `\n`, `\r` and every non-ASCII byte.
        let is_one_column = |byte: &u8| byte.cast_signed() > b'\r'.cast_signed();
        // `all` would short-circuit, which prevents vectorization.
        let is_plain_block = |block: &&[u8; BLOCK_BYTES]| block.iter().map(is_one_column).fold(true, bool::bitand);
        loop {
            let (blocks, _) = text[self.scanned_len..].as_chunks::<BLOCK_BYTES>();
            self.scanned_len += BLOCK_BYTES * blocks.iter().take_while(is_plain_block).count();
            self.scanned_len += text[self.scanned_len..].iter().take_while(|byte| is_one_column(byte)).count();
            if self.scanned_len >= offset {
                return;
            }
            self.scanned_len += 1;
            // ECMA-426 counts lines by the line terminators of JavaScript.
            match text[..self.scanned_len] {
                [.., b'\r', b'\n'] => self.column_base = self.scanned_len,
                [.., b'\n' | b'\r'] | [.., 0xE2, 0x80, 0xA8 | 0xA9] => {
                    self.line += 1;
                    self.column_base = self.scanned_len;
                }
                // A UTF-8 continuation byte takes no column.
                [.., 0x80..0xC0] => self.column_base = self.column_base.wrapping_add(1),
                // A four-byte sequence is a surrogate pair, which takes two columns.
                [.., 0xF0..=0xFF] => self.column_base = self.column_base.wrapping_sub(1),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;
    use crate::base::line_index::LineIndex;

    #[test]
    fn positions_equal_those_of_a_line_index() {
        const TOKENS: [&str; 9] = ["a", "const identifier = 1;", "\t", "\n", "\r ", "\r\n", "\u{2028}", "é", "😀"];
        for seed in 0..100u64 {
            let (mut text, mut tracker) = (String::new(), GeneratedPositionTracker::default());
            for step in 0..seed {
                text.push_str(TOKENS[xxh3_64_with_seed(&step.to_le_bytes(), seed) as usize % TOKENS.len()]);
                let expected = LineIndex::from_script(&text).get_position(text.len() as u32);
                assert_eq!(tracker.get_position(text.as_bytes(), text.len()), expected, "at the end of {text:?}");
            }
        }
    }
}
