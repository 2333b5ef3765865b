//! Source positions and layout hints, stored in spans.
//!
//! A `BytePos` is a byte offset plus one. Zero marks a generated node, which has no source position.

use swc_core::common::{BytePos, Span};
use swc_core::ecma::ast::{ArrayLit, Expr, ExprOrSpread, ObjectLit, PropOrSpread};

/// A position after every position in the source.
pub(crate) const END_POSITION: BytePos = BytePos(u32::MAX);

/// A span that no parsed or other generated node has.
const MULTILINE: Span = Span { lo: BytePos(0), hi: BytePos(1) };

#[inline]
pub(crate) fn offset_to_position(offset: u32) -> BytePos {
    BytePos(offset + 1)
}

/// Returns 0 for the position of a generated node.
#[inline]
pub(crate) fn position_to_offset(position: BytePos) -> u32 {
    position.0.saturating_sub(1)
}

#[inline]
pub(crate) fn offsets_to_span(start: u32, end: u32) -> Span {
    Span { lo: offset_to_position(start), hi: offset_to_position(end) }
}

/// Returns the span of the first `byte_count` bytes of `span`.
#[inline]
pub(crate) fn get_span_prefix(span: Span, byte_count: u32) -> Span {
    Span { lo: span.lo, hi: span.lo + BytePos(byte_count) }
}

/// Whether `span` belongs to a generated node, with or without a layout hint.
#[inline]
pub(crate) fn is_generated_span(span: Span) -> bool {
    span.lo.0 == 0
}

/// Whether `span` belongs to a [`multiline_array`] or a [`multiline_object`].
#[inline]
pub(crate) fn has_multiline_hint(span: Span) -> bool {
    span == MULTILINE
}

/// An array literal that is printed with one element per line.
pub(crate) fn multiline_array(elements: impl IntoIterator<Item = ExprOrSpread>) -> Expr {
    ArrayLit { span: MULTILINE, elems: elements.into_iter().map(Some).collect() }.into()
}

/// An object literal that is printed with one property per line.
pub(crate) fn multiline_object(props: Vec<PropOrSpread>) -> Expr {
    ObjectLit { span: MULTILINE, props }.into()
}
