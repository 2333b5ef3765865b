//! The token-level tree that every pass works on: rules and declarations that refer to ranges of one token array.
//!
//! Invariant: no two nodes share tokens, so a pass may edit a node's tokens in place.

use std::borrow::Cow;
use std::ops::{Index, IndexMut, Range};

use cssparser::{Parser, ParserInput};

use super::parse::Lexer;
use super::token::{Flags, Kind, Token, append_tokens};

/// The source, followed by the text of generated tokens.
pub(super) struct Text(String);

pub(super) struct Tree {
    pub text: Text,
    pub tokens: Vec<Token>,
}

/// A range of `Tree::tokens`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug)]
pub(super) struct Node {
    pub kind: NodeKind,
    /// The property name or the at-keyword. For any other node, the first token.
    pub name: Token,
    /// The value, the prelude or the selector list. For `Unknown`, the whole statement.
    pub tokens: Span,
    pub children: Vec<Node>,
    pub is_important: bool,
    /// The exact text of `tokens` is significant, as in a custom property, which scripts and `style()` read as text.
    pub is_verbatim: bool,
    /// Of the whole node. Only the minifier computes it.
    pub hash: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    Declaration,
    StyleRule,
    Keyframe,
    /// An at-rule with a block.
    AtBlock(AtRule),
    /// An at-rule that ends at a semicolon.
    AtStatement(AtRule),
    /// Neither a rule nor a declaration, such as `*zoom: 1`.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AtRule {
    Charset,
    Container,
    CounterStyle,
    Import,
    Keyframes,
    Layer,
    Media,
    Namespace,
    Scope,
    StartingStyle,
    Supports,
    Other,
}

impl AtRule {
    /// Whether the block contains whatever the enclosing block may contain.
    pub fn is_group(self) -> bool {
        matches!(self, Self::Container | Self::Layer | Self::Media | Self::StartingStyle | Self::Supports)
    }
}

impl Node {
    pub fn new(kind: NodeKind, name: Token, tokens: Span, children: Vec<Node>) -> Self {
        Self { kind, name, tokens, children, is_important: false, is_verbatim: false, hash: 0 }
    }

    /// A node like `self` with other tokens and children.
    pub fn with_contents(&self, tokens: Span, children: Vec<Node>) -> Self {
        Self { tokens, children, ..*self }
    }

    pub fn has_block(&self) -> bool {
        matches!(self.kind, NodeKind::StyleRule | NodeKind::Keyframe | NodeKind::AtBlock(_))
    }

    pub fn is_layer(&self) -> bool {
        matches!(self.kind, NodeKind::AtBlock(AtRule::Layer) | NodeKind::AtStatement(AtRule::Layer))
    }

    pub fn contains_layer(&self) -> bool {
        self.children.iter().any(|child| child.is_layer() || !child.children.is_empty() && child.contains_layer())
    }

    pub fn has_nested_rules(&self) -> bool {
        self.children.iter().any(Node::has_block)
    }
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl Index<Span> for Tree {
    type Output = [Token];

    #[inline(always)]
    fn index(&self, span: Span) -> &[Token] {
        &self.tokens[span.to_range()]
    }
}

impl IndexMut<Span> for Tree {
    fn index_mut(&mut self, span: Span) -> &mut [Token] {
        &mut self.tokens[span.to_range()]
    }
}

impl Tree {
    pub fn add_tokens(&mut self, tokens: &[Token]) -> Span {
        let start = self.tokens.len();
        append_tokens(&mut self.tokens, tokens, false);
        Span::new(start, self.tokens.len())
    }

    pub fn copy_tokens(&mut self, span: Span) -> Span {
        let start = self.tokens.len();
        self.tokens.extend_from_within(span.to_range());
        Span::new(start, self.tokens.len())
    }

    pub fn copy_node(&mut self, node: &Node) -> Node {
        let children = self.copy_nodes(&node.children);
        node.with_contents(self.copy_tokens(node.tokens), children)
    }

    pub fn copy_nodes(&mut self, nodes: &[Node]) -> Vec<Node> {
        nodes.iter().map(|node| self.copy_node(node)).collect()
    }

    /// A declaration of `name` with the value `tokens`, and the priority and origin of `template`.
    pub fn create_declaration(&mut self, template: &Node, name: &str, tokens: &[Token]) -> Node {
        let name = self.text.create_token(Kind::Ident, name, template.name);
        Node { name, ..template.with_contents(self.add_tokens(tokens), Vec::new()) }
    }
}

impl Text {
    pub fn new(source: &str) -> Self {
        let mut text = String::with_capacity(source.len() + source.len() / 16);
        text.push_str(source);
        Self(text)
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    #[inline(always)]
    pub fn get(&self, token: Token) -> &str {
        &self.0[token.start as usize..token.end as usize]
    }

    #[inline(always)]
    pub fn get_bytes(&self, token: Token) -> &[u8] {
        &self.as_bytes()[token.start as usize..token.end as usize]
    }

    /// The name, string or URL that `token` denotes: unescaped, and without `@`, `#`, `(` or quotes.
    #[inline]
    pub fn decode(&self, token: Token) -> Cow<'_, str> {
        let text = self.get(token);
        if token.flags.contains(Flags::NEEDS_ESCAPING) {
            return decode_token(text).into();
        }
        Cow::Borrowed(match token.kind {
            Kind::AtKeyword | Kind::Hash => &text[1..],
            Kind::Function => &text[..text.len() - 1],
            Kind::String => &text[1..text.len() - 1],
            _ => text,
        })
    }

    #[inline]
    pub fn decode_lowercase(&self, token: Token) -> Cow<'_, str> {
        let name = self.decode(token);
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name }
    }

    pub fn is_ident(&self, token: Token, name: &str) -> bool {
        token.kind == Kind::Ident && self.decode(token).eq_ignore_ascii_case(name)
    }

    pub fn is_any_ident(&self, token: Token, names: &[&str]) -> bool {
        token.kind == Kind::Ident && names.contains(&&*self.decode_lowercase(token))
    }

    pub fn is_function(&self, token: Token, name: &str) -> bool {
        token.kind == Kind::Function && self.decode(token).eq_ignore_ascii_case(name)
    }

    pub fn is_custom_property(&self, name: Token) -> bool {
        self.get_bytes(name).starts_with(b"--")
            || name.flags.contains(Flags::NEEDS_ESCAPING) && self.decode(name).starts_with("--")
    }

    /// Whether a browser validates `value` only after substitution, so that it overrides any fallback.
    pub fn has_substitution(&self, value: &[Token]) -> bool {
        value.iter().filter(|token| token.kind == Kind::Function).any(|&token| {
            let name = self.decode_lowercase(token);
            matches!(&*name, "var" | "env" | "attr" | "if" | "inherit") || name.starts_with("--")
        })
    }

    /// Whether the tokens have the same text and spacing, apart from the space before the first.
    pub fn are_equal(&self, left: &[Token], right: &[Token]) -> bool {
        left.len() == right.len()
            && left.iter().zip(right).enumerate().all(|(index, (&left, &right))| {
                left.kind == right.kind
                    && (index == 0 || left.has_space_before() == right.has_space_before())
                    && self.get_bytes(left) == self.get_bytes(right)
            })
    }

    /// A token with the spacing and origin of `replaced`. `text` is ASCII, and has no escape.
    pub fn create_token(&mut self, kind: Kind, text: &str, replaced: Token) -> Token {
        let start = self.0.len();
        self.0.push_str(text);
        Token::new(kind, start, self.0.len(), replaced.flags - Flags::NEEDS_ESCAPING)
            .with_source_offset(replaced.get_source_offset())
    }

    pub fn create_comma(&mut self, origin: Token) -> Token {
        self.create_token(Kind::Comma, ",", origin).with_space_before(false)
    }

    /// Tokenizes `text`. Each token has the origin of `replaced`.
    pub fn create_tokens(&mut self, text: &str, replaced: Token) -> Vec<Token> {
        let start = self.0.len();
        self.0.push_str(text);
        let mut lexer = Lexer::new(&self.0, start);
        let tokens = std::iter::repeat_with(|| lexer.next_token().with_source_offset(replaced.get_source_offset()));
        tokens.take_while(|token| token.kind != Kind::Eof).collect()
    }

    /// The tokens as they are written, without comments.
    pub fn join_tokens(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if !text.is_empty() && token.flags.intersects(Flags::SPACE_BEFORE | Flags::COMMENT_BEFORE) {
                text.push(' ');
            }
            text.push_str(self.get(token));
        }
        text
    }
}

#[cold]
pub(super) fn decode_token(text: &str) -> String {
    use cssparser::Token::*;
    match Parser::new(&mut ParserInput::new(text)).next() {
        Ok(
            Ident(value) | AtKeyword(value) | Hash(value) | IDHash(value) | QuotedString(value) | UnquotedUrl(value)
            | Function(value),
        ) => value.to_string(),
        _ => text.to_owned(),
    }
}

pub(super) const CSS_WIDE_KEYWORDS: &[&str] = &["inherit", "initial", "revert", "revert-layer", "revert-rule", "unset"];

pub(super) fn strip_vendor_prefix(name: &str) -> &str {
    match name.strip_prefix('-').and_then(|rest| rest.split_once('-')) {
        Some((vendor, rest)) if !vendor.is_empty() => rest,
        _ => name,
    }
}

pub(super) const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// The value of each of `SIDES`, from the one to four `values` of a shorthand.
pub(super) fn expand_sides<T: Copy>(values: &[T]) -> Option<[T; 4]> {
    match *values {
        [all] => Some([all; 4]),
        [vertical, horizontal] => Some([vertical, horizontal, vertical, horizontal]),
        [top, horizontal, bottom] => Some([top, horizontal, bottom, horizontal]),
        [top, right, bottom, left] => Some([top, right, bottom, left]),
        _ => None,
    }
}
