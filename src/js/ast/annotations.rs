//! Flags on calls and functions, stored in their `ctxt` field.

use swc_core::common::SyntaxContext;
use swc_core::ecma::ast::{ArrowExpr, CallExpr, Expr, Function, NewExpr, OptCall, TaggedTpl};

const NO_FLAG: u32 = 0;
const LEXICAL_ALL: u32 = 1;
const LEXICAL_EXCEPT_THIS: u32 = 2;
const PURE: u32 = 3;

/// A node that can have a purity annotation. A pure call, `new` or tagged template (`@__PURE__`) can be
/// removed if its value is unused. Every call of a pure function (`@__NO_SIDE_EFFECTS__`) is pure.
pub(crate) trait HasPurity: Sized {
    fn is_pure(&self) -> bool;

    fn set_pure(&mut self, is_pure: bool);

    #[inline]
    fn with_pure(mut self, is_pure: bool) -> Self {
        self.set_pure(is_pure);
        self
    }
}

macro_rules! impl_has_purity {
    ($($node:ty),*) => {$(
        impl HasPurity for $node {
            #[inline]
            fn is_pure(&self) -> bool {
                self.ctxt.as_u32() == PURE
            }

            #[inline]
            fn set_pure(&mut self, is_pure: bool) {
                self.ctxt = SyntaxContext::from_u32(if is_pure { PURE } else { NO_FLAG });
            }
        }
    )*};
}

impl_has_purity!(CallExpr, NewExpr, OptCall, TaggedTpl, Function, ArrowExpr);

/// Marks `expr` as pure if it is a call or a `new` expression.
pub(crate) fn pure_expr(mut expr: Expr) -> Expr {
    match &mut expr {
        Expr::Call(call) => call.set_pure(true),
        Expr::New(new) => new.set_pure(true),
        _ => {}
    }
    expr
}

/// The bindings that a generated function inherits from the enclosing function, as an arrow function does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LexicalCapture {
    /// `this`, `arguments` and `new.target`.
    All,
    /// `arguments` and `new.target`. The caller passes `this`.
    ExceptThis,
}

pub(crate) fn get_lexical_capture(function: &Function) -> Option<LexicalCapture> {
    match function.ctxt.as_u32() {
        LEXICAL_ALL => Some(LexicalCapture::All),
        LEXICAL_EXCEPT_THIS => Some(LexicalCapture::ExceptThis),
        _ => None,
    }
}

/// Overwrites the purity annotation of `function`, which uses the same field.
pub(crate) fn set_lexical_capture(function: &mut Function, capture: Option<LexicalCapture>) {
    function.ctxt = SyntaxContext::from_u32(match capture {
        Some(LexicalCapture::All) => LEXICAL_ALL,
        Some(LexicalCapture::ExceptThis) => LEXICAL_EXCEPT_THIS,
        None => NO_FLAG,
    });
}
