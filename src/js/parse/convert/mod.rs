//! Converts the parser's flat tree to swc_core's tree.
//!
//! Parentheses, type assertions and, unless decorator metadata needs them, types are not built. Nodes are converted
//! in source order, which lets the comments be read with a cursor.

mod class;
mod early_errors;
mod expr;
mod function;
mod jsx;
mod literal;
mod module;
mod parallel;
mod pattern;
mod stmt;
mod types;
mod typescript;

use swc_core::atoms::wtf8::Wtf8;
use swc_core::atoms::{Atom, AtomStore, Wtf8Atom};
use swc_core::common::Span;
use swc_next_ecma_ast::{self as flat, Ast, ExtraDataValue, GetSpan, SubRange};

use super::comments::{AttachedComment, Comments};
use super::limits::{MAX_DEPTH, NESTING_DEPTH};
use crate::base::allocator::BumpAllocator;
use crate::base::source::TextRange;
use crate::base::stack::StackLimit;
use crate::js::ast;
use crate::js::{MIN_PARALLEL_SOURCE_BYTES, span_to_range};

/// A longer atom is allocated on the heap.
const MAX_INLINE_ATOM_BYTES: usize = 7;

bitflags::bitflags! {
    /// The syntactic context of the node being converted.
    #[derive(Clone, Copy)]
    struct Context: u8 {
        /// In a class, or under a `"use strict"` directive.
        const STRICT = 1;
        const IN_FUNCTION = 1 << 1;
        /// Directly in parameters, a static block, an enum or a namespace, where `await` and `yield` are errors.
        const FORBIDS_SUSPENSION = 1 << 2;
        /// In a field initializer or a static block, and in no function but arrows.
        const FORBIDS_ARGUMENTS = 1 << 3;
        /// Directly in a static block or a namespace.
        const FORBIDS_RETURN = 1 << 4;
        /// In a `declare` declaration, for which no code is emitted.
        const AMBIENT = 1 << 5;
    }
}

pub(super) struct EarlyError {
    pub range: TextRange,
    pub text: String,
}

/// What conversion learns besides the tree.
#[derive(Default)]
pub(super) struct Summary {
    pub error: Option<EarlyError>,
    /// The first construct that is an error if the whole file turns out to be strict.
    pub strict_mode_error: Option<EarlyError>,
    pub exceeds_stack: bool,
    /// In the units of [`MAX_DEPTH`].
    pub max_depth: u32,
    /// The largest sum of the lengths of lists that contain one another.
    pub max_width: u32,
    /// `import`, `export`, `import.meta` or a top-level `await`.
    pub has_module_syntax: bool,
    pub has_await_identifier: bool,
    /// The legal comments and coverage hints that stand where a statement or a class member can.
    pub statement_comments: Vec<TextRange>,
    pub import_call_comments: Vec<AttachedComment>,
}

/// The state that a node inherits from its ancestors and earlier siblings. A converter on another thread starts from a
/// copy.
#[derive(Clone, Copy)]
struct InheritedState<'a> {
    context: Context,
    /// The offsets of the `@__PURE__` annotations that conversion has not passed.
    pure_offsets: &'a [u32],
    /// The legal comments and coverage hints that conversion has not passed.
    preserved_comments: &'a [AttachedComment],
    depth: u32,
    width: u32,
}

pub(super) struct Converter<'a> {
    ast: &'a Ast<'a>,
    comments: &'a Comments,
    bump_allocator: &'a BumpAllocator,
    atoms: AtomStore,
    keeps_types: bool,
    state: InheritedState<'a>,
    stack_limit: StackLimit,
    /// False for a small file, and on a thread that already converts a partition of a list.
    may_partition: bool,
    summary: Summary,
}

impl<'a> Converter<'a> {
    pub fn new(
        ast: &'a Ast<'a>,
        comments: &'a Comments,
        keeps_types: bool,
        bump_allocator: &'a BumpAllocator,
        stack_limit: StackLimit,
    ) -> Self {
        Self {
            ast,
            comments,
            bump_allocator,
            atoms: AtomStore::default(),
            keeps_types,
            state: InheritedState {
                context: if ast.lang() == flat::Lang::Dts { Context::AMBIENT } else { Context::empty() },
                pure_offsets: &comments.pure_offsets,
                preserved_comments: &comments.preserved,
                depth: 0,
                width: 0,
            },
            stack_limit,
            may_partition: ast.source().len() >= MIN_PARALLEL_SOURCE_BYTES,
            summary: Summary::default(),
        }
    }

    pub fn into_summary(self) -> Summary {
        self.summary
    }

    #[inline(always)]
    fn get_span(&self, node: impl GetSpan) -> Span {
        to_span(node.span(self.ast))
    }

    #[inline(always)]
    fn get_source(&self, span: Span) -> &'a str {
        &self.ast.source()[span_to_range(span).to_range()]
    }

    #[inline(always)]
    fn intern(&mut self, text: flat::AstUtf8) -> Atom {
        self.intern_str(self.ast.get_utf8(text))
    }

    /// Atoms outlive the tree, so they are allocated outside the bump allocator.
    #[inline]
    fn intern_str(&mut self, text: &str) -> Atom {
        if text.len() <= MAX_INLINE_ATOM_BYTES {
            return self.atoms.atom(text);
        }
        self.bump_allocator.run_disabled(|| self.atoms.atom(text))
    }

    #[inline]
    fn intern_wtf8(&mut self, text: flat::AstWtf8) -> Wtf8Atom {
        // SAFETY: the bytes come from the parser's own WTF-8 type.
        let text = unsafe { Wtf8::from_bytes_unchecked(self.ast.get_wtf8(text).as_bytes()) };
        self.bump_allocator.run_disabled(|| self.atoms.wtf8_atom(text))
    }

    /// Converts each node of `list` into a vector that has `spare_capacity` more slots.
    #[inline(always)]
    fn convert_list_with_capacity<N: ExtraDataValue, T>(
        &mut self,
        list: SubRange<N>,
        spare_capacity: usize,
        mut convert: impl FnMut(&mut Self, N) -> T,
    ) -> Vec<T> {
        let mut converted = Vec::with_capacity(list.len() + spare_capacity);
        self.enter_list(list.len());
        for id in list.iter() {
            converted.push(convert(self, self.ast.get_node_in_sub_range(id)));
        }
        self.leave_list(list.len());
        converted
    }

    #[inline(always)]
    fn convert_list<N: ExtraDataValue, T>(
        &mut self,
        list: SubRange<N>,
        convert: impl FnMut(&mut Self, N) -> T,
    ) -> Vec<T> {
        self.convert_list_with_capacity(list, 0, convert)
    }

    #[inline(always)]
    fn enter_list(&mut self, length: usize) {
        self.state.width += length as u32;
        self.summary.max_width = self.summary.max_width.max(self.state.width);
    }

    #[inline(always)]
    fn leave_list(&mut self, length: usize) {
        self.state.width -= length as u32;
    }

    /// Adds `cost` to the depth, which the caller subtracts afterwards. Returns false, with the depth unchanged,
    /// if `node` is past a limit.
    #[inline(always)]
    fn descend(&mut self, node: impl GetSpan, cost: u32) -> bool {
        let depth = self.state.depth + cost;
        if depth > MAX_DEPTH || self.stack_limit.is_reached() {
            self.report_too_deep(self.get_span(node), depth);
            return false;
        }
        self.state.depth = depth;
        self.summary.max_depth = self.summary.max_depth.max(depth);
        true
    }

    /// Runs `convert` one nesting level down. Returns `None` if `node` is past a limit.
    #[inline(always)]
    fn convert_nested<T>(&mut self, node: impl GetSpan, convert: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.descend(node, NESTING_DEPTH) {
            return None;
        }
        let converted = convert(self);
        self.state.depth -= NESTING_DEPTH;
        Some(converted)
    }

    #[cold]
    fn report_too_deep(&mut self, span: Span, depth: u32) {
        self.summary.exceeds_stack |= depth <= MAX_DEPTH;
        self.report_error(span.shrink_to_lo(), super::limits::TOO_DEEP);
    }

    #[inline(always)]
    fn with_context<T>(&mut self, context: Context, convert: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.context, context);
        let converted = convert(self);
        self.state.context = outer;
        converted
    }

    /// Keeps the legal comments and coverage hints that stand directly before the token at `offset`.
    #[inline(always)]
    fn keep_comments_before(&mut self, offset: u32) {
        while let [comment, rest @ ..] = self.state.preserved_comments
            && comment.token_offset <= offset
        {
            if comment.token_offset == offset {
                self.summary.statement_comments.push(comment.range);
            }
            self.state.preserved_comments = rest;
        }
    }

    /// As [`Self::keep_comments_before`], for the `}` that ends `span`.
    #[inline(always)]
    fn keep_comments_before_brace(&mut self, span: Span) {
        self.keep_comments_before(ast::position_to_offset(span.hi) - 1);
    }
}

#[inline(always)]
fn to_span(span: flat::Span) -> Span {
    ast::offsets_to_span(span.start, span.end)
}

#[inline(always)]
fn iter_nodes<'a, N: ExtraDataValue + 'a>(ast: &'a Ast, list: SubRange<N>) -> impl DoubleEndedIterator<Item = N> + 'a {
    list.iter().map(|id| ast.get_node_in_sub_range(id))
}
