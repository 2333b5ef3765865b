//! The tokenizer of CSS Syntax Level 3. It finds only the kind and the range of each token.
//!
//! `cssparser` also unescapes every name and converts every number, which few tokens need. A test checks that
//! both find the same tokens.

use std::ops::Range;

use wide::u8x16;

use crate::css::token::{Flags, Kind, Token};
use crate::css::tree::decode_token;

pub(crate) struct Lexer<'a> {
    text: &'a str,
    position: usize,
    /// The comments that are closed.
    pub comments: Vec<Range<usize>>,
}

/// The kind of token that each byte starts, unless the following bytes make it another.
static KIND_BY_FIRST_BYTE: [Kind; 256] = {
    let (mut kinds, mut byte) = ([Kind::Delim; 256], 0);
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'-' | b'\\' | 0 | 0x80.. => Kind::Ident,
            b'0'..=b'9' => Kind::Number,
            b'"' | b'\'' => Kind::String,
            b'@' => Kind::AtKeyword,
            b'#' => Kind::Hash,
            b'(' => Kind::OpenParen,
            b'[' => Kind::OpenBracket,
            b'{' => Kind::OpenBrace,
            b')' => Kind::CloseParen,
            b']' => Kind::CloseBracket,
            b'}' => Kind::CloseBrace,
            b':' => Kind::Colon,
            b';' => Kind::Semicolon,
            b',' => Kind::Comma,
            b'.' => Kind::Dot,
            b'&' => Kind::Ampersand,
            b'*' => Kind::Star,
            b'/' => Kind::Slash,
            b'+' => Kind::Plus,
            b'>' => Kind::Greater,
            b'<' => Kind::Less,
            b'=' => Kind::Equals,
            b'~' => Kind::Tilde,
            b'|' => Kind::Bar,
            b'!' => Kind::Bang,
            _ => Kind::Delim,
        };
        byte += 1;
    }
    kinds
};

#[inline(always)]
fn is_ascii_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0x0C)
}

/// The number of leading bytes of `block` for which `is_ascii_name_byte` is true.
#[inline(always)]
fn count_name_bytes(block: [u8; 16]) -> usize {
    let bytes = u8x16::from(block);
    let is_in_range = |bytes: u8x16, first: u8, last: u8| {
        let offsets = bytes - u8x16::splat(first);
        offsets.min(u8x16::splat(last - first)).simd_eq(offsets)
    };
    let is_name = is_in_range(bytes | u8x16::splat(0x20), b'a', b'z')
        | is_in_range(bytes, b'0', b'9')
        | bytes.simd_eq(u8x16::splat(b'-'))
        | bytes.simd_eq(u8x16::splat(b'_'));
    is_name.to_bitmask().trailing_ones() as usize
}

/// The length of the number at the start of `bytes`, without its unit.
#[inline]
pub(crate) fn get_number_length(bytes: &[u8]) -> usize {
    let skip_digits = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = skip_digits(usize::from(matches!(bytes, [b'+' | b'-', ..])));
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = skip_digits(end + 2);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => skip_digits(end + 2),
        _ => end,
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self { text, position, comments: Vec::new() }
    }

    #[inline(always)]
    fn get_rest(&self, offset: usize) -> &'a [u8] {
        &self.text.as_bytes()[offset..]
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        let (mut start, mut flags) = (self.position, Flags::empty());
        let first = loop {
            match self.text.as_bytes().get(start) {
                None => {
                    self.position = start;
                    return Token::new(Kind::Eof, start, start, flags);
                }
                Some(byte) if byte.is_ascii_whitespace() => {
                    flags |= Flags::SPACE_BEFORE;
                    start += 1;
                }
                Some(b'/') if self.get_rest(start).starts_with(b"/*") => {
                    flags |= Flags::COMMENT_BEFORE;
                    start = self.skip_comment(start);
                }
                Some(&byte) => break byte,
            }
        };
        let (kind, end) = match KIND_BY_FIRST_BYTE[usize::from(first)] {
            Kind::Ident if first.is_ascii_alphabetic() => self.scan_ident(start, &mut flags),
            Kind::Ident if self.get_rest(start).starts_with(b"-->") => (Kind::HtmlComment, start + 3),
            Kind::Ident if self.starts_ident(start) => self.scan_ident(start, &mut flags),
            Kind::Ident if first == b'\\' => (Kind::Invalid, start + 1),
            Kind::Ident | Kind::Plus if self.starts_unsigned_number(start + 1) => self.scan_numeric(start, &mut flags),
            Kind::Ident => (Kind::Delim, start + 1),
            Kind::Number => self.scan_numeric(start, &mut flags),
            Kind::Dot if self.starts_unsigned_number(start) => self.scan_numeric(start, &mut flags),
            Kind::String => self.scan_string(start, &mut flags),
            Kind::AtKeyword if self.starts_ident(start + 1) => (Kind::AtKeyword, self.scan_name(start + 1, &mut flags)),
            Kind::AtKeyword => (Kind::Delim, start + 1),
            Kind::Hash => match self.scan_name(start + 1, &mut flags) {
                end if end == start + 1 => (Kind::Delim, end),
                end => (Kind::Hash, end),
            },
            Kind::Less if self.get_rest(start).starts_with(b"<!--") => (Kind::HtmlComment, start + 4),
            Kind::Less => {
                flags |= Flags::NEEDS_ESCAPING;
                (Kind::Less, start + 1)
            }
            kind => (kind, start + 1),
        };
        self.position = end;
        Token::new(kind, start, end, flags)
    }

    #[cold]
    fn skip_comment(&mut self, start: usize) -> usize {
        let Some(length) = memchr::memmem::find(self.get_rest(start + 2), b"*/") else { return self.text.len() };
        self.comments.push(start..start + length + 4);
        start + length + 4
    }

    #[inline(always)]
    fn starts_unsigned_number(&self, offset: usize) -> bool {
        matches!(self.get_rest(offset), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
    }

    #[inline(always)]
    fn starts_ident(&self, offset: usize) -> bool {
        let rest = self.get_rest(offset);
        match *rest.strip_prefix(b"-").unwrap_or(rest) {
            [b'\\', next, ..] => !is_newline(next),
            [b'\\'] | [] => false,
            [first, ..] => KIND_BY_FIRST_BYTE[usize::from(first)] == Kind::Ident,
        }
    }

    #[inline(always)]
    fn scan_name(&self, mut end: usize, flags: &mut Flags) -> usize {
        while let Some(&block) = self.get_rest(end).first_chunk() {
            let count = count_name_bytes(block);
            end += count;
            match self.get_rest(end) {
                _ if count == block.len() => {}
                [b'\\' | 0 | 0x80.., ..] => break,
                _ => return end,
            }
        }
        self.scan_name_bytewise(end, flags)
    }

    #[cold]
    fn scan_name_bytewise(&self, mut end: usize, flags: &mut Flags) -> usize {
        loop {
            end = match *self.get_rest(end) {
                [byte, ..] if is_ascii_name_byte(byte) => {
                    end += 1;
                    continue;
                }
                [0 | 0x80.., ..] => end + 1,
                [b'\\', next, ..] if !is_newline(next) => self.skip_escape(end),
                _ => return end,
            };
            *flags |= Flags::NEEDS_ESCAPING;
        }
    }

    /// `start` is at a backslash. The end may be inside a multi-byte character, whose other bytes are not special.
    fn skip_escape(&self, start: usize) -> usize {
        let digit_count = self.get_rest(start + 1).iter().take(6).take_while(|byte| byte.is_ascii_hexdigit()).count();
        let end = start + 1 + digit_count;
        match self.get_rest(end) {
            [b'\r', b'\n', ..] => end + 2,
            [next, ..] if digit_count == 0 || next.is_ascii_whitespace() => end + 1,
            _ => end,
        }
    }

    #[inline(always)]
    fn scan_ident(&self, start: usize, flags: &mut Flags) -> (Kind, usize) {
        let end = self.scan_name(start, flags);
        if !self.get_rest(end).starts_with(b"(") {
            return (Kind::Ident, end);
        }
        let is_url = if flags.contains(Flags::NEEDS_ESCAPING) {
            decode_token(&self.text[start..end]).eq_ignore_ascii_case("url")
        } else {
            self.text.as_bytes()[start..end].eq_ignore_ascii_case(b"url")
        };
        if is_url { self.scan_url(end + 1, flags) } else { (Kind::Function, end + 1) }
    }

    #[inline]
    fn scan_numeric(&self, start: usize, flags: &mut Flags) -> (Kind, usize) {
        let end = start + get_number_length(self.get_rest(start));
        if self.starts_ident(end) {
            (Kind::Dimension, self.scan_name(end, flags))
        } else if self.get_rest(end).starts_with(b"%") {
            (Kind::Percentage, end + 1)
        } else {
            (Kind::Number, end)
        }
    }

    fn scan_string(&self, start: usize, flags: &mut Flags) -> (Kind, usize) {
        let quote = self.text.as_bytes()[start];
        let mut end = start + 1;
        loop {
            end = match self.text.as_bytes().get(end) {
                Some(&byte) if byte == quote => return (Kind::String, end + 1),
                Some(b' '..=b';' | b'='..=b'[' | b']'..=b'~') => {
                    end += 1;
                    continue;
                }
                Some(&byte) if is_newline(byte) => return (Kind::Invalid, end),
                Some(b'\\') => self.skip_escape(end),
                Some(_) => end + 1,
                None => {
                    *flags |= Flags::NEEDS_ESCAPING;
                    return (Kind::String, end);
                }
            };
            *flags |= Flags::NEEDS_ESCAPING;
        }
    }

    /// `start` is after `url(`.
    #[cold]
    fn scan_url(&self, start: usize, flags: &mut Flags) -> (Kind, usize) {
        let skip_whitespace = |offset: usize| self.text.len() - self.get_rest(offset).trim_ascii_start().len();
        let mut end = skip_whitespace(start);
        if let [b'"' | b'\'', ..] = self.get_rest(end) {
            return (Kind::Function, start);
        }
        *flags |= Flags::NEEDS_ESCAPING;
        let mut kind = Kind::Url;
        loop {
            match *self.get_rest(end) {
                [] => return (Kind::Invalid, end),
                [b')', ..] => return (kind, end + 1),
                [b'\\', next, ..] if !is_newline(next) => end = self.skip_escape(end),
                [byte, ..] if byte.is_ascii_whitespace() => {
                    end = skip_whitespace(end);
                    if !self.get_rest(end).starts_with(b")") {
                        kind = Kind::Invalid;
                    }
                }
                [b'"' | b'\'' | b'(' | b'\\' | 1..=0x1F | 0x7F, ..] => (kind, end) = (Kind::Invalid, end + 1),
                _ => end += 1,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use cssparser::{Parser, ParserInput, Token as Reference};

    use super::*;

    /// The kind and the length of the first token of `text`, according to `cssparser`. `None` for a delimiter.
    fn read_reference_token(text: &str) -> (Option<Kind>, usize) {
        let mut input = ParserInput::new(text);
        let mut parser = Parser::new(&mut input);
        let kind = match parser.next_including_whitespace_and_comments().unwrap() {
            Reference::Ident(_) => Kind::Ident,
            Reference::AtKeyword(_) => Kind::AtKeyword,
            Reference::Hash(_) | Reference::IDHash(_) => Kind::Hash,
            Reference::QuotedString(_) => Kind::String,
            Reference::UnquotedUrl(_) => Kind::Url,
            Reference::Number { .. } => Kind::Number,
            Reference::Percentage { .. } => Kind::Percentage,
            Reference::Dimension { .. } => Kind::Dimension,
            Reference::Function(_) => Kind::Function,
            Reference::CDO | Reference::CDC => Kind::HtmlComment,
            Reference::BadUrl(_) | Reference::BadString(_) | Reference::Delim('\\') => Kind::Invalid,
            Reference::WhiteSpace(_) | Reference::Comment(_) => panic!("a token starts at {text:?}"),
            _ => return (None, 1),
        };
        (Some(kind), parser.position().byte_index())
    }

    #[test]
    fn tokens_match_cssparser() {
        let fragments: Vec<_> =
            "a|e|url(|U\\72 L(|long-name_of-16-bytes|-|--|+|.|1|09|%|#|@|\"|'|\\|\\41|é|\0|\x01| |\n|\r\n|\t|(|)|/*|*/|<!--|>|;"
                .split('|')
                .collect();
        for seed in 0..20_000u64 {
            let pick = |index: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed) as usize;
            // The suffix ends any escape or URL, since the parser drops those that the end of the file truncates.
            let text: String = (0..seed % 16).map(|index| fragments[pick(index) % fragments.len()]).collect();
            let text = text + "  )";
            // `cssparser` departs from the specification for `-\` before a newline, and for `url(a \))`.
            let is_departure = |bytes: &[u8; 3]| {
                matches!(bytes, [b'-', b'\\', b'\n' | b'\r'] | [b' ' | b'\t' | b'\n', b'\\', b')' | b'\\'])
            };
            if text.as_bytes().array_windows().any(is_departure) {
                continue;
            }
            let mut lexer = Lexer::new(&text, 0);
            while let token = lexer.next_token()
                && token.kind != Kind::Eof
            {
                let rest = &text[token.start as usize..];
                match read_reference_token(rest) {
                    (Some(kind), length) => assert_eq!((token.kind, token.len()), (kind, length), "{rest:?}"),
                    (None, length) => assert_eq!(token.len(), length, "{rest:?}"),
                }
            }
        }
    }
}
