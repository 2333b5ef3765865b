//! Base64 VLQ, the number encoding of a source map's `mappings`.
//!
//! Each digit holds five bits, least significant first. The lowest bit of a number is its sign.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Set in every digit of a number except the last.
const CONTINUATION_BIT: usize = 32;
/// The number of values that the five payload bits of a digit can hold.
const RADIX: usize = 32;
/// An upper bound on the size of a segment, which is at most a comma and five numbers of seven digits. As a power of
/// two, it lets a mask replace the bounds checks.
pub(crate) const MAX_SEGMENT_BYTES: usize = 64;

static DIGIT_VALUES: [Option<u8>; 256] = {
    let (mut values, mut value) = ([None; 256], 0);
    while value < DIGITS.len() {
        values[DIGITS[value] as usize] = Some(value as u8);
        value += 1;
    }
    values
};

/// Writes one segment. `buffer[..len]` is the encoded text.
pub(crate) struct VlqEncoder<'a> {
    pub buffer: &'a mut [u8; MAX_SEGMENT_BYTES],
    pub len: usize,
}

impl VlqEncoder<'_> {
    /// Appends `value - previous`.
    #[inline(always)]
    pub fn encode_delta(&mut self, value: u32, previous: u32) {
        let delta = i64::from(value) - i64::from(previous);
        let mut bits = (delta.unsigned_abs() << 1 | u64::from(delta < 0)) as usize;
        while bits >= RADIX * RADIX {
            self.buffer[self.len % MAX_SEGMENT_BYTES] = DIGITS[bits % RADIX + CONTINUATION_BIT];
            self.len += 1;
            bits /= RADIX;
        }
        // A branch on whether one or two digits remain is unpredictable, so both are always written.
        let has_two_digits = usize::from(bits >= RADIX);
        self.buffer[self.len % MAX_SEGMENT_BYTES] = DIGITS[bits % RADIX + has_two_digits * CONTINUATION_BIT];
        self.buffer[(self.len + 1) % MAX_SEGMENT_BYTES] = DIGITS[bits / RADIX];
        self.len += 1 + has_two_digits;
    }
}

/// Decodes the number at the start of `text`, and advances `text` past it. Returns `None` if the number is truncated,
/// has an invalid digit or exceeds 60 bits.
#[inline(always)]
pub(crate) fn decode_next(text: &mut &[u8]) -> Option<i64> {
    let mut bits = 0;
    for shift in (0..60).step_by(5) {
        let digit = i64::from(DIGIT_VALUES[usize::from(*text.split_off_first()?)]?);
        bits |= (digit % RADIX as i64) << shift;
        if digit < CONTINUATION_BIT as i64 {
            return Some(if bits & 1 == 0 { bits >> 1 } else { -(bits >> 1) });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode_to_vec(value: u32, previous: u32) -> Vec<u8> {
        let mut encoder = VlqEncoder { buffer: &mut [0; MAX_SEGMENT_BYTES], len: 0 };
        encoder.encode_delta(value, previous);
        encoder.buffer[..encoder.len].to_vec()
    }

    #[test]
    fn encodes_known_deltas() {
        let pairs = [(0, 0), (1, 0), (0, 1), (16, 0), (0, 17), (123_456_789, 0)];
        let encoded = pairs.map(|(value, previous)| encode_to_vec(value, previous));
        assert_eq!(encoded.join(&b' '), b"A C D gB jB qxmvrH");
    }

    #[test]
    fn deltas_round_trip() {
        let values: Vec<u32> = (0..32).flat_map(|bit| [(1 << bit) - 1, 1 << bit]).chain([u32::MAX]).collect();
        for &value in &values {
            for &previous in &values {
                let mut text = &encode_to_vec(value, previous)[..];
                assert_eq!(decode_next(&mut text), Some(i64::from(value) - i64::from(previous)));
                assert!(text.is_empty());
            }
        }
    }

    #[test]
    fn rejects_truncated_invalid_and_overlong_numbers() {
        for text in ["", "g", "g,", "!", "é", "ggggggggggggA"] {
            assert_eq!(decode_next(&mut text.as_bytes()), None, "{text}");
        }
    }
}
