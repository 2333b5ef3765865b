//! A tree to text, with the offsets of its placeholders and source mappings.

mod escape;
mod preamble;
mod spacing;

pub(crate) use self::escape::Escaper;
use self::spacing::{Context, needs_comment};
use super::token::{Flags, Kind, KindSet, Token, split_commas};
use super::tree::{Node, NodeKind, Tree};
use crate::ir::stylesheet::{Mapping, Placeholder, Stylesheet};
use crate::options::{CompileOptions, SourceMapMode};

struct Printer<'a> {
    tree: &'a Tree,
    output: Vec<u8>,
    placeholders: Vec<(u32, Placeholder)>,
    mappings: Vec<Mapping>,
    escaper: Escaper,
    is_compact: bool,
    has_source_map: bool,
    /// 0 for no limit.
    line_limit: usize,
    line_start: usize,
    /// The output offset after the last hexadecimal escape. A space there is part of the escape.
    escape_end: usize,
}

/// Fills the printed fields of `sheet`.
pub(super) fn print_stylesheet(tree: &Tree, rules: &[Node], options: &CompileOptions, sheet: &mut Stylesheet) {
    let body = preamble::print_preamble(tree, rules, options, sheet);
    let mut printer = Printer::new(tree, options);
    printer.has_source_map = options.source_map != SourceMapMode::None;
    printer.line_limit = options.line_limit;
    printer.output.reserve(tree.text.as_bytes().len() * 17 / 16);
    if printer.has_source_map {
        printer.mappings.reserve(tree.tokens.len() * 5 / 8);
    }
    for rule in body {
        printer.print_node(rule, 0);
    }
    sheet.placeholders = std::mem::take(&mut printer.placeholders);
    sheet.mappings = std::mem::take(&mut printer.mappings);
    sheet.text = printer.into_text();
}

impl<'a> Printer<'a> {
    fn new(tree: &'a Tree, options: &CompileOptions) -> Self {
        Self {
            tree,
            output: Vec::new(),
            placeholders: Vec::new(),
            mappings: Vec::new(),
            escaper: Escaper::from_options(options),
            is_compact: options.minify.whitespace,
            has_source_map: false,
            line_limit: 0,
            line_start: 0,
            escape_end: usize::MAX,
        }
    }

    fn into_text(self) -> String {
        String::from_utf8(self.output).expect("tokens end at character boundaries")
    }

    #[inline(always)]
    fn print_indent(&mut self, depth: usize) {
        for _ in 0..depth {
            self.output.extend_from_slice(b"  ");
        }
    }

    #[inline(always)]
    fn print_space(&mut self) {
        if self.output.len() == self.escape_end {
            self.output.push(b' ');
        }
        self.output.push(b' ');
    }

    fn print_node(&mut self, node: &Node, depth: usize) {
        if !self.is_compact {
            self.print_indent(depth);
        } else if self.line_limit > 0 && self.output.len() - self.line_start >= self.line_limit {
            self.output.push(b'\n');
            self.line_start = self.output.len();
        }
        let tokens = &self.tree[node.tokens];
        let get_context = |context| if node.is_verbatim { Context::Verbatim } else { context };
        match node.kind {
            NodeKind::Declaration => {
                self.print_token(node.name, true);
                self.output.push(b':');
                // Old browsers reject a custom property that has no token, not even white space.
                if !self.is_compact || tokens.is_empty() && node.is_verbatim {
                    self.output.push(b' ');
                }
                self.print_tokens(tokens, get_context(Context::Value));
                if node.is_important {
                    let has_space = !self.is_compact && !tokens.is_empty();
                    self.output.extend_from_slice(if has_space { b" !important" } else { b"!important" });
                }
            }
            NodeKind::StyleRule | NodeKind::Keyframe if !self.is_compact => self.print_selector_lines(tokens, depth),
            NodeKind::StyleRule | NodeKind::Keyframe => self.print_tokens(tokens, Context::Selector),
            NodeKind::AtBlock(_) | NodeKind::AtStatement(_) => {
                self.print_token(node.name, true);
                if !tokens.is_empty() {
                    self.print_space();
                }
                self.print_tokens(tokens, get_context(Context::Prelude));
            }
            NodeKind::Unknown => self.print_tokens(tokens, get_context(Context::Prelude)),
        }
        if node.has_block() {
            self.print_block(&node.children, depth);
        } else {
            self.output.push(b';');
        }
        if !self.is_compact {
            self.output.push(b'\n');
        }
    }

    fn print_block(&mut self, children: &[Node], depth: usize) {
        self.output.extend_from_slice(if self.is_compact { b"{" } else { b" {\n" });
        for child in children {
            self.print_node(child, depth + 1);
        }
        if !self.is_compact {
            self.print_indent(depth);
        } else if children.last().is_some_and(|last| matches!(last.kind, NodeKind::Declaration | NodeKind::Unknown)) {
            self.output.pop();
        }
        self.output.push(b'}');
    }

    fn print_selector_lines(&mut self, tokens: &[Token], depth: usize) {
        for (index, selector) in split_commas(tokens).enumerate() {
            if index > 0 {
                self.output.extend_from_slice(b",\n");
                self.print_indent(depth);
            }
            self.print_tokens(selector, Context::Selector);
        }
    }

    #[inline(always)]
    fn print_tokens(&mut self, tokens: &[Token], context: Context) {
        const UNMAPPED: KindSet = KindSet::CLOSING.with(&[Kind::Comma]);
        // A class or pseudo-class is mapped once, at its punctuation.
        const NAME_PREFIXES: KindSet = KindSet::new(&[Kind::Dot, Kind::Colon]);
        let mut previous = Kind::Eof;
        for &token in tokens {
            if previous != Kind::Eof {
                if token.has_space_before() {
                    if !self.is_compact || context.needs_space(previous, token.kind) {
                        self.print_space();
                    }
                } else if token.flags.contains(Flags::COMMENT_BEFORE) && needs_comment(previous, token.kind) {
                    self.output.extend_from_slice(b"/**/");
                }
            }
            if token.kind == Kind::String && context != Context::Verbatim {
                self.print_string(token);
            } else {
                let is_name = NAME_PREFIXES.contains(previous) && !token.has_space_before();
                self.print_token(token, !is_name && !UNMAPPED.contains(token.kind));
            }
            previous = token.kind;
        }
    }

    #[inline(always)]
    fn print_token(&mut self, token: Token, is_mapped: bool) {
        /// A copy of constant length needs no call, and no branch on the token's length.
        const COPY_BYTES: usize = 32;
        let offset = self.output.len();
        if self.has_source_map && is_mapped {
            self.mappings.push(Mapping { offset: offset as u32, source_offset: token.get_source_offset() });
        }
        if KindSet::PLACEHOLDERS.contains(token.kind) || token.flags.contains(Flags::NEEDS_ESCAPING) {
            self.print_special_token(token);
        } else if token.len() <= COPY_BYTES
            && let Some(block) = self.tree.text.as_bytes()[token.start as usize..].first_chunk::<COPY_BYTES>()
        {
            self.output.extend_from_slice(block);
            self.output.truncate(offset + token.len());
        } else {
            self.output.extend_from_slice(self.tree.text.get_bytes(token));
        }
    }

    /// Uses double quotes, unless the string contains one.
    #[inline(never)]
    fn print_string(&mut self, token: Token) {
        let start = self.output.len();
        self.print_token(token, true);
        if let [opening, contents @ .., closing] = &mut self.output[start..]
            && !contents.contains(&b'"')
        {
            (*opening, *closing) = (b'"', b'"');
        }
    }

    #[cold]
    fn print_special_token(&mut self, token: Token) {
        let index = token.get_placeholder_index();
        let placeholder = match token.kind {
            Kind::ImportedUrl => Placeholder::Url(index),
            Kind::LocalName => Placeholder::Local(index),
            Kind::LocalId => {
                self.output.push(b'#');
                Placeholder::Local(index)
            }
            Kind::Less => {
                self.output.push(b'<');
                if self.escaper.closes_style_element(&self.tree.text.as_bytes()[token.end as usize..]) {
                    self.output.extend_from_slice(b"/**/");
                }
                return;
            }
            _ => {
                if self.escaper.write_token(self.tree.text.get(token), &mut self.output) {
                    self.escape_end = self.output.len();
                }
                return;
            }
        };
        self.placeholders.push((self.output.len() as u32, placeholder));
        self.output.push(b'?');
    }
}
