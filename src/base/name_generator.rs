//! The sequence of minified identifiers, shortest first.

use std::sync::LazyLock;

use swc_core::atoms::Atom;

/// Ordered by frequency in minified code, which gives the most used names the shortest Huffman codes.
const CHARACTERS: &[u8; 64] = b"etnrisoalcudfphmgvybxwSCTEkAODPMNIRLFjBzVUHWGKqJYXZQ_$0123456789";
/// The number of leading `CHARACTERS` that can start an identifier.
const FIRST_CHARACTER_COUNT: u64 = 54;

/// The words of up to five letters that are not valid variable names in every context. No `u32` index yields a longer name.
const RESERVED_WORDS: &str = "do if in for let new try var NaN case else enum eval null this true void with \
    async await break catch class const false super throw while yield";

/// The sorted ordinals of `RESERVED_WORDS` in the sequence of all identifiers, which [`generate_short_name`] skips.
static RESERVED_ORDINALS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut ordinals: Vec<u64> = RESERVED_WORDS.split(' ').filter_map(get_ordinal).collect();
    ordinals.sort_unstable();
    ordinals
});

pub(crate) fn generate_short_name(index: u32) -> Atom {
    let mut rest = u64::from(index);
    for &reserved_ordinal in RESERVED_ORDINALS.iter() {
        if reserved_ordinal > rest {
            break;
        }
        rest += 1;
    }
    let mut name = String::from(char::from(CHARACTERS[(rest % FIRST_CHARACTER_COUNT) as usize]));
    rest /= FIRST_CHARACTER_COUNT;
    while rest > 0 {
        rest -= 1;
        name.push(char::from(CHARACTERS[(rest % 64) as usize]));
        rest /= 64;
    }
    name.into()
}

/// The inverse of [`generate_short_name`].
pub(crate) fn get_short_name_index(name: &str) -> Option<u32> {
    let ordinal = get_ordinal(name)?;
    let skipped_count = RESERVED_ORDINALS.binary_search(&ordinal).err()?;
    u32::try_from(ordinal - skipped_count as u64).ok()
}

fn get_ordinal(name: &str) -> Option<u64> {
    let digit = |byte: &u8| CHARACTERS.iter().position(|character| character == byte).map(|digit| digit as u64);
    if name.len() > 5 {
        return None;
    }
    let (first, rest) = name.as_bytes().split_first()?;
    let rest = rest.iter().rev().try_fold(0, |sum, byte| Some(sum * 64 + digit(byte)? + 1))?;
    Some(rest * FIRST_CHARACTER_COUNT + digit(first).filter(|&digit| digit < FIRST_CHARACTER_COUNT)?)
}
