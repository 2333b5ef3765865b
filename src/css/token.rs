//! Tokens, and the functions that read the structure of a token slice.
//!
//! Invariant: outside the parser, every opening token in a slice is followed by its closing token. No token stores
//! an index of another, so slices can be copied and spliced.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ident,
    AtKeyword,
    Hash,
    String,
    /// `url(…)` without quotes.
    Url,
    Number,
    Percentage,
    Dimension,
    /// A name and its `(`.
    Function,
    OpenParen,
    OpenBracket,
    OpenBrace,
    CloseParen,
    CloseBracket,
    CloseBrace,
    Colon,
    Semicolon,
    Comma,
    Dot,
    Ampersand,
    Star,
    Slash,
    Plus,
    Greater,
    Less,
    Equals,
    Tilde,
    Bar,
    Bang,
    /// Any other character, or a closing character that closes nothing.
    Delim,
    /// `<!--` or `-->`.
    HtmlComment,
    /// An unterminated string, an invalid URL or an invalid escape.
    Invalid,
    Eof,
    /// The placeholders, whose text the linker supplies.
    ImportedUrl,
    LocalName,
    LocalId,
}

#[derive(Clone, Copy)]
pub(super) struct KindSet(u64);

impl KindSet {
    pub const OPENING: Self = Self::new(&[Kind::Function, Kind::OpenParen, Kind::OpenBracket, Kind::OpenBrace]);
    pub const CLOSING: Self = Self::new(&[Kind::CloseParen, Kind::CloseBracket, Kind::CloseBrace]);
    pub const NUMERIC: Self = Self::new(&[Kind::Number, Kind::Percentage, Kind::Dimension]);
    pub const COMBINATORS: Self = Self::new(&[Kind::Greater, Kind::Plus, Kind::Tilde]);
    pub const PLACEHOLDERS: Self = Self::new(&[Kind::ImportedUrl, Kind::LocalName, Kind::LocalId]);

    pub const fn new(mut kinds: &[Kind]) -> Self {
        let mut bits = 0;
        while let [kind, rest @ ..] = kinds {
            bits |= 1 << *kind as u8;
            kinds = rest;
        }
        Self(bits)
    }

    pub const fn with(self, kinds: &[Kind]) -> Self {
        self.union(Self::new(kinds))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        const SPACE_BEFORE = 1;
        const COMMENT_BEFORE = 1 << 1;
        /// The text may have an escape, a non-ASCII character, `<` or a newline, or is an unterminated string.
        const NEEDS_ESCAPING = 1 << 2;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    /// The range in the tree's `Text`.
    pub start: u32,
    pub end: u32,
    /// The source offset that the token maps to. A placeholder maps to `start`, and stores its index here.
    source_offset_or_index: u32,
    pub kind: Kind,
    pub flags: Flags,
}

impl Token {
    #[inline(always)]
    pub fn new(kind: Kind, start: usize, end: usize, flags: Flags) -> Self {
        Self { start: start as u32, end: end as u32, source_offset_or_index: start as u32, kind, flags }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline(always)]
    pub fn get_source_offset(self) -> u32 {
        if KindSet::PLACEHOLDERS.contains(self.kind) { self.start } else { self.source_offset_or_index }
    }

    pub fn with_source_offset(self, origin: u32) -> Self {
        Self { source_offset_or_index: origin, ..self }
    }

    /// `index` is into the style sheet's `imports` or `locals`.
    pub fn into_placeholder(self, kind: Kind, index: u32) -> Self {
        Self { kind, source_offset_or_index: index, ..self }
    }

    pub fn get_placeholder_index(self) -> u32 {
        self.source_offset_or_index
    }

    #[inline(always)]
    pub fn has_space_before(self) -> bool {
        self.flags.contains(Flags::SPACE_BEFORE)
    }

    /// 1 for an opening token, -1 for a closing token, and otherwise 0.
    #[inline(always)]
    pub fn get_depth_change(self) -> i32 {
        i32::from(KindSet::OPENING.contains(self.kind)) - i32::from(KindSet::CLOSING.contains(self.kind))
    }

    pub fn with_space_before(mut self, has_space: bool) -> Self {
        self.flags.set(Flags::SPACE_BEFORE, has_space);
        self
    }
}

/// The token count of the first component value: one token, or a function or block with its contents.
#[inline]
pub(super) fn get_component_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        depth += token.get_depth_change();
        if depth <= 0 {
            return index + 1;
        }
    }
    tokens.len()
}

pub(super) fn get_first_component(tokens: &[Token]) -> &[Token] {
    &tokens[..get_component_length(tokens)]
}

/// Yields each component value, which is never empty.
pub(super) fn iter_components(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> + Clone {
    std::iter::from_fn(move || tokens.split_off(..get_component_length(tokens)).filter(|first| !first.is_empty()))
}

/// The contents of a function or block. Empty for any other component value.
pub(super) fn get_arguments(component: &[Token]) -> &[Token] {
    if let [_, arguments @ .., _] = component { arguments } else { &[] }
}

/// Splits at the separators that are outside functions and blocks. Yields at least one item.
pub(super) fn split_top_level(
    tokens: &[Token],
    is_separator: impl Fn(Token) -> bool,
) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    tokens.split(move |&token| {
        depth += token.get_depth_change();
        depth == 0 && is_separator(token)
    })
}

pub(super) fn split_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    split_top_level(tokens, |token| token.kind == Kind::Comma)
}

pub(super) fn contains_kind(tokens: &[Token], kind: Kind) -> bool {
    tokens.iter().any(|token| token.kind == kind)
}

/// Appends `tokens` to `output`, and sets whether white space precedes the first.
pub(super) fn append_tokens(output: &mut Vec<Token>, tokens: &[Token], has_space_before: bool) {
    if let [first, rest @ ..] = tokens {
        output.push(first.with_space_before(has_space_before));
        output.extend_from_slice(rest);
    }
}
