//! Source text to a tree, in one pass. A statement that a browser might understand is kept, whatever it contains.

mod lexer;
mod references;

pub(super) use self::lexer::{Lexer, get_number_length};
pub(super) use self::references::get_url;
use super::compile::Compilation;
use super::token::{Flags, Kind, KindSet, Token};
use super::tree::{AtRule, Node, NodeKind, Span, strip_vendor_prefix};
use crate::base::diagnostics::Diagnostic;

/// Of braces, brackets and parentheses together.
const MAX_DEPTH: usize = 100;

/// What a block contains.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// Only an at-rule ends at a semicolon.
    Rules,
    Keyframes,
    /// Declarations and nested rules.
    Declarations,
}

/// Which rules may still follow at the top level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Start,
    Imports,
    Namespaces,
    Body,
}

struct Parser<'a, 'c> {
    compilation: &'c mut Compilation<'a>,
    lexer: Lexer<'a>,
    /// The nodes of every open block, so that each block is allocated once, with its final size.
    pending_nodes: Vec<Node>,
    /// The open functions and brackets of the current statement.
    open_tokens: Vec<Token>,
    phase: Phase,
    has_reported_eof: bool,
}

/// The part of a statement before its block or semicolon.
struct Head {
    terminator: Token,
    /// The first token that makes every browser ignore the statement.
    invalid_token: Option<Token>,
    has_function: bool,
}

pub(super) fn parse_stylesheet(compilation: &mut Compilation) -> Result<Vec<Node>, Diagnostic> {
    let mut parser = Parser {
        lexer: Lexer::new(&compilation.source.text, 0),
        compilation,
        pending_nodes: Vec::new(),
        open_tokens: Vec::new(),
        phase: Phase::Start,
        has_reported_eof: false,
    };
    let rules = parser.parse_block(Contents::Rules, None, 0)?;
    references::record_comments(parser.compilation, &parser.lexer.comments);
    Ok(rules)
}

fn get_closing_token(opening: Kind) -> (Kind, &'static str) {
    match opening {
        Kind::OpenBracket => (Kind::CloseBracket, "]"),
        Kind::OpenBrace => (Kind::CloseBrace, "}"),
        _ => (Kind::CloseParen, ")"),
    }
}

fn classify_at_rule(name: &str) -> AtRule {
    match name {
        "charset" => AtRule::Charset,
        "container" => AtRule::Container,
        "counter-style" => AtRule::CounterStyle,
        "import" => AtRule::Import,
        "layer" => AtRule::Layer,
        "media" => AtRule::Media,
        "namespace" => AtRule::Namespace,
        "scope" => AtRule::Scope,
        "starting-style" => AtRule::StartingStyle,
        "supports" => AtRule::Supports,
        _ if strip_vendor_prefix(name) == "keyframes" => AtRule::Keyframes,
        _ => AtRule::Other,
    }
}

impl Parser<'_, '_> {
    fn parse_block(
        &mut self,
        contents: Contents,
        opening: Option<Token>,
        depth: usize,
    ) -> Result<Vec<Node>, Diagnostic> {
        let first_node = self.pending_nodes.len();
        loop {
            let start = self.compilation.tree.tokens.len();
            let head = self.scan_head(contents, depth)?;
            let span = Span::new(start, self.compilation.tree.tokens.len());
            if (!span.is_empty() || head.terminator.kind == Kind::OpenBrace)
                && let Some(node) = self.parse_statement(span, &head, contents, depth)?
            {
                self.pending_nodes.push(node);
            }
            match (head.terminator.kind, opening) {
                (Kind::Eof, Some(opening)) => break self.report_unclosed(opening),
                (Kind::Eof | Kind::CloseBrace, _) => break,
                _ => {}
            }
        }
        Ok(self.pending_nodes.drain(first_node..).collect())
    }

    fn check_depth(&self, opening: Token, depth: usize) -> Result<(), Diagnostic> {
        if depth + self.open_tokens.len() < MAX_DEPTH {
            return Ok(());
        }
        let text = format!("This CSS is nested more than {MAX_DEPTH} levels deep");
        Err(Diagnostic::error(text).with_location(self.compilation.get_location(opening)))
    }

    fn report_unclosed(&mut self, opening: Token) {
        if !std::mem::replace(&mut self.has_reported_eof, true) {
            self.compilation.add_warning(opening, "This is still open at the end of the file");
        }
    }

    /// Appends the tokens of the next statement's head to the tree, and consumes the terminator.
    #[inline(always)]
    fn scan_head(&mut self, contents: Contents, depth: usize) -> Result<Head, Diagnostic> {
        const STRUCTURAL: KindSet = KindSet::OPENING.union(KindSet::CLOSING).with(&[
            Kind::Semicolon,
            Kind::Url,
            Kind::HtmlComment,
            Kind::Invalid,
            Kind::Eof,
        ]);
        let start = self.compilation.tree.tokens.len();
        let (mut invalid_token, mut has_function) = (None, false);
        let terminator = loop {
            let mut token = self.lexer.next_token();
            if STRUCTURAL.contains(token.kind) {
                let tree = &self.compilation.tree;
                let (scanned, innermost) = (&tree.tokens[start..], self.open_tokens.last());
                let has_declarations = contents == Contents::Declarations;
                let is_in_custom_property = || {
                    matches!(*scanned, [name, colon, ..]
                        if name.kind == Kind::Ident && colon.kind == Kind::Colon && tree.text.is_custom_property(name))
                };
                let is_in_at_rule = || scanned.first().is_some_and(|first| first.kind == Kind::AtKeyword);
                match (token.kind, innermost) {
                    (Kind::Eof, _) => break token,
                    (Kind::Semicolon, None) if has_declarations || is_in_at_rule() => break token,
                    (Kind::CloseBrace, None) if depth > 0 => break token,
                    (Kind::OpenBrace, None) if !(has_declarations && is_in_custom_property()) => break token,
                    (Kind::HtmlComment, _) if depth == 0 && scanned.is_empty() => continue,
                    (Kind::Function | Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace, _) => {
                        self.check_depth(token, depth)?;
                        has_function |= token.kind == Kind::Function;
                        self.open_tokens.push(token);
                    }
                    (kind, Some(opening)) if kind == get_closing_token(opening.kind).0 => _ = self.open_tokens.pop(),
                    (Kind::CloseParen | Kind::CloseBracket, _) => token.kind = Kind::Delim,
                    (Kind::CloseBrace | Kind::Invalid, _) => invalid_token = invalid_token.or(Some(token)),
                    (Kind::Url, _) => has_function = true,
                    _ => {}
                }
            }
            self.compilation.tree.tokens.push(token);
        };
        while let Some(opening) = self.open_tokens.pop() {
            self.report_unclosed(opening);
            let (tree, (kind, text)) = (&mut self.compilation.tree, get_closing_token(opening.kind));
            let closing = tree.text.create_token(kind, text, opening);
            tree.tokens.push(closing.with_space_before(false));
        }
        Ok(Head { terminator, invalid_token, has_function })
    }

    /// Parses the block too. `None` if the statement is left out.
    #[inline(always)]
    fn parse_statement(
        &mut self,
        span: Span,
        head: &Head,
        contents: Contents,
        depth: usize,
    ) -> Result<Option<Node>, Diagnostic> {
        let tree = &self.compilation.tree;
        let first = tree[span].first().copied().unwrap_or(head.terminator);
        let has_block = head.terminator.kind == Kind::OpenBrace;
        let skip = |count| Span { start: span.start + count, ..span };
        let (kind, tokens) = match tree[span] {
            [Token { kind: Kind::AtKeyword, .. }, ..] => {
                let rule = classify_at_rule(&tree.text.decode_lowercase(first));
                (if has_block { NodeKind::AtBlock(rule) } else { NodeKind::AtStatement(rule) }, skip(1))
            }
            _ if has_block && contents == Contents::Keyframes => (NodeKind::Keyframe, span),
            _ if has_block => (NodeKind::StyleRule, span),
            [Token { kind: Kind::Ident, .. }, Token { kind: Kind::Colon, .. }, ..] => (NodeKind::Declaration, skip(2)),
            _ => (NodeKind::Unknown, span),
        };
        let mut node = Node::new(kind, first, tokens, Vec::new());
        if kind == NodeKind::StyleRule && head.invalid_token.is_none() {
            references::check_selectors(self.compilation, tokens);
        }
        if has_block {
            self.check_depth(head.terminator, depth)?;
            let inner = match kind {
                NodeKind::AtBlock(AtRule::Keyframes) => Contents::Keyframes,
                NodeKind::AtBlock(rule) if rule.is_group() && contents == Contents::Rules => Contents::Rules,
                _ => Contents::Declarations,
            };
            node.children = self.parse_block(inner, Some(head.terminator), depth + 1)?;
        }
        let is_rule = has_block || first.kind == Kind::AtKeyword;
        if head.invalid_token.is_some() || !is_rule && contents != Contents::Declarations {
            self.report_ignored(head.invalid_token, first);
            return Ok(None);
        }
        match kind {
            NodeKind::Declaration => self.finish_declaration(&mut node),
            NodeKind::Unknown => {
                self.compilation.add_warning(first, "Expected a property name and a colon; this is kept as written");
            }
            _ => {}
        }
        if head.has_function {
            references::record_functions(self.compilation, &mut node);
        }
        Ok((depth > 0 || self.check_top_level_rule(&mut node)).then_some(node))
    }

    #[cold]
    fn report_ignored(&mut self, invalid_token: Option<Token>, first: Token) {
        let cause = match invalid_token.map(|token| self.compilation.tree.text.get_bytes(token)) {
            None => "Expected \"{\"",
            Some([b'"' | b'\'', ..]) => "Unterminated string",
            Some(b"}") => "Unexpected \"}\"",
            Some(b"\\") => "Invalid escape",
            Some([.., b')']) => "Invalid URL",
            Some(_) => "Unterminated URL",
        };
        let text = format!("{cause}; this is left out, as a browser would ignore it");
        self.compilation.add_warning(invalid_token.unwrap_or(first), &text);
    }

    #[inline(always)]
    fn finish_declaration(&mut self, node: &mut Node) {
        let tree = &self.compilation.tree;
        if let [.., Token { kind: Kind::Bang, .. }, last] = tree[node.tokens]
            && tree.text.is_ident(last, "important")
            // Some old browsers ignore `!imp\ortant`, which is used to hide a declaration from them.
            && !last.flags.contains(Flags::NEEDS_ESCAPING)
        {
            node.is_important = true;
            node.tokens.end -= 2;
        }
        let name = tree.text.get_bytes(node.name);
        node.is_verbatim = tree.text.is_custom_property(node.name)
            || name.eq_ignore_ascii_case(b"unicode-range")
            || name.eq_ignore_ascii_case(b"initial-value");
    }

    /// Returns false for a rule that is not kept: `@charset`, which the linker writes, or a misplaced rule.
    fn check_top_level_rule(&mut self, node: &mut Node) -> bool {
        match node.kind {
            NodeKind::AtStatement(AtRule::Charset) => {
                self.compilation.sheet.has_charset = true;
                return false;
            }
            NodeKind::AtStatement(AtRule::Import) if self.phase > Phase::Imports => {
                let warning = Diagnostic::warning("invalid-@import", "All \"@import\" rules must come first");
                self.compilation.diagnostics.push(warning.with_location(self.compilation.get_location(node.name)));
                return false;
            }
            NodeKind::AtStatement(AtRule::Import) | NodeKind::AtBlock(AtRule::Import) => {
                if node.has_block() || !references::record_import_rule(self.compilation, node) {
                    self.compilation.add_warning(node.name, "Expected a URL after \"@import\"");
                    return false;
                }
                self.phase = Phase::Imports;
            }
            NodeKind::AtStatement(AtRule::Namespace) if self.phase > Phase::Namespaces => {
                self.compilation.add_warning(node.name, "All \"@namespace\" rules must come first; this is left out");
                return false;
            }
            NodeKind::AtStatement(AtRule::Namespace) => self.phase = Phase::Namespaces,
            NodeKind::AtStatement(AtRule::Layer) if self.phase > Phase::Start => self.phase = Phase::Body,
            // A browser skips an at-rule that it does not know, such as `@tailwind base;`.
            NodeKind::AtStatement(_) => {}
            _ => self.phase = Phase::Body,
        }
        true
    }
}
