//! Converts byte offsets to zero-based lines and UTF-16 columns.

use wide::u8x64;

const BLOCK_BYTES: usize = 64;

/// Finds the position of any offset in constant time. Neither construction nor lookup branches on line length.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineIndex {
    blocks: Vec<Block>,
    multibyte_characters: MultibyteCharacters,
    /// For each block: whether one of its lines has a non-ASCII character. Trailing `false` values are omitted.
    has_multibyte_line: Vec<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// One bit per byte, set for the last byte of a line.
    line_end_mask: u64,
    /// The line that contains the block's first byte, and the offset at which that line starts.
    line: u32,
    line_start: u32,
}

/// The end offset of each non-ASCII character, in bytes and in UTF-16 code units.
#[derive(Clone, Debug, Default)]
struct MultibyteCharacters(Vec<(u32, u32)>);

impl MultibyteCharacters {
    fn push(&mut self, start: u32, bytes: u32) {
        let units = self.0.last().map_or(start, |&(end, units)| units + (start - end));
        self.0.push((start + bytes, units + if bytes == 4 { 2 } else { 1 }));
    }

    fn get_utf16_offset(&self, offset: u32) -> u32 {
        let preceding = self.0[..self.0.partition_point(|&(bytes, _)| bytes <= offset)].last();
        preceding.map_or(offset, |&(bytes, units)| units + (offset - bytes))
    }
}

fn iter_set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl Block {
    /// The line and its start offset after the line ends in `line_end_mask`. `start` is the offset of the block.
    #[inline(always)]
    fn advance_past(self, line_end_mask: u64, start: u32) -> (u32, u32) {
        let last_line_start = start + u64::BITS - line_end_mask.leading_zeros();
        (
            self.line + line_end_mask.count_ones(),
            std::hint::select_unpredictable(line_end_mask == 0, self.line_start, last_line_start),
        )
    }
}

impl LineIndex {
    pub fn from_script(text: &str) -> Self {
        Self::new(text.as_bytes(), |preceding| matches!(preceding, [.., 0xE2, 0x80, 0xA8 | 0xA9]))
    }

    pub fn from_stylesheet(text: &str) -> Self {
        Self::new(text.as_bytes(), |preceding| matches!(preceding, [.., 0x0C]))
    }

    /// `ends_with_terminator` tests a prefix of `text` for a line terminator other than CR and LF.
    fn new(text: &[u8], ends_with_terminator: impl Fn(&[u8]) -> bool) -> Self {
        let (full_blocks, rest) = text.as_chunks::<BLOCK_BYTES>();
        let mut last_block = [0; BLOCK_BYTES];
        last_block[..rest.len()].copy_from_slice(rest);
        let mut line_index = Self { blocks: Vec::with_capacity(full_blocks.len() + 1), ..Self::default() };
        let mut block = Block::default();
        for (bytes, start) in full_blocks.iter().chain([&last_block]).zip((0..).step_by(BLOCK_BYTES)) {
            let bytes = u8x64::from_array(*bytes);
            let find_bytes = |byte| bytes.simd_eq(u8x64::splat(byte));
            block.line_end_mask = find_bytes(b'\n').to_bitmask();
            let special_byte_mask = (find_bytes(b'\r') | find_bytes(0x0C) | bytes).to_bitmask();
            for offset in iter_set_bits(special_byte_mask).map(|bit| start + bit) {
                let is_end = match text[offset..] {
                    [b'\r', b'\n', ..] => false,
                    [b'\r', ..] => true,
                    [first @ 0xC0..=0xFF, ..] => {
                        line_index.multibyte_characters.push(offset as u32, first.leading_ones());
                        false
                    }
                    _ => ends_with_terminator(&text[..=offset]),
                };
                block.line_end_mask |= u64::from(is_end) << (offset - start);
            }
            if line_index.multibyte_characters.0.last().is_some_and(|&(end, _)| end > block.line_start) {
                line_index.has_multibyte_line.resize(line_index.blocks.len(), false);
                line_index.has_multibyte_line.push(true);
            }
            line_index.blocks.push(block);
            (block.line, block.line_start) = block.advance_past(block.line_end_mask, start as u32);
        }
        line_index
    }

    #[inline(always)]
    pub fn get_position(&self, offset: u32) -> (u32, u32) {
        let (index, offset_in_block) = (offset as usize / BLOCK_BYTES, offset % BLOCK_BYTES as u32);
        let block = self.blocks.get(index).copied().unwrap_or_default();
        let (line, start) =
            block.advance_past(block.line_end_mask & ((1 << offset_in_block) - 1), offset - offset_in_block);
        if self.has_multibyte_line.get(index) == Some(&true) {
            return (line, self.count_utf16_units(start, offset));
        }
        (line, offset - start)
    }

    #[inline(never)]
    fn count_utf16_units(&self, start: u32, end: u32) -> u32 {
        self.multibyte_characters.get_utf16_offset(end) - self.multibyte_characters.get_utf16_offset(start)
    }

    pub fn list_line_starts(&self) -> Vec<u32> {
        let blocks = self.blocks.iter().zip((0..).step_by(BLOCK_BYTES));
        let starts =
            blocks.flat_map(|(block, start)| iter_set_bits(block.line_end_mask).map(move |bit| start + bit as u32 + 1));
        std::iter::once(0).chain(starts).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_equal_those_from_a_character_by_character_scan() {
        const PIECES: [&str; 10] = ["a", "let b = c;", "\n", "\r", "\r\n", "\u{2028}", "\u{2029}", "\x0C", "é", "😀"];
        for seed in 0..200u64 {
            let pick = |index: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed) as usize;
            let piece_count = 2 + seed as usize % (PIECES.len() - 1);
            let text: String = (0..seed).map(|index| PIECES[pick(index) % piece_count]).collect();
            for (create_index, terminators) in
                [(LineIndex::from_script as fn(_) -> _, "\u{2028}\u{2029}"), (LineIndex::from_stylesheet, "\x0C")]
            {
                let (line_index, line_starts) = (create_index(&text), create_index(&text).list_line_starts());
                let (mut line, mut column) = (0, 0);
                for (offset, character) in text.char_indices().chain([(text.len(), ' ')]) {
                    assert_eq!(line_index.get_position(offset as u32), (line, column), "at {offset} of {text:?}");
                    assert_eq!(line_starts[line as usize] == offset as u32, column == 0, "in {text:?}");
                    let is_end = character == '\n'
                        || terminators.contains(character)
                        || character == '\r' && !text[offset..].starts_with("\r\n");
                    (line, column) = if is_end { (line + 1, 0) } else { (line, column + character.len_utf16() as u32) };
                }
            }
        }
    }
}
