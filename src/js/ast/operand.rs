//! Operand positions in which a reference behaves differently from its value.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::{Expr, UnaryOp};

use super::builders::number_literal;
use super::matchers::get_global_name;
use super::sequences::join_with_comma;

/// For example, `a.b()` passes `a` as `this` and `(0, a.b)()` does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Callee,
    TypeOf,
    Delete,
}

impl Operand {
    pub fn from_unary_op(op: UnaryOp) -> Option<Self> {
        match op {
            UnaryOp::TypeOf => Some(Self::TypeOf),
            UnaryOp::Delete => Some(Self::Delete),
            _ => None,
        }
    }

    /// Whether `expr` behaves differently from `(0, expr)` in this position.
    pub fn is_reference(self, expr: &Expr) -> bool {
        match (self, expr) {
            (Self::Callee, Expr::Ident(_)) => matches!(get_global_name(expr), Some("eval" | "require")),
            (Self::TypeOf, _) => get_global_name(expr).is_some(),
            (_, Expr::Ident(_) | Expr::Member(_) | Expr::SuperProp(_) | Expr::OptChain(_)) => true,
            _ => false,
        }
    }

    /// Wraps `expr` as `(0, expr)` if it is a reference. Call this after rewriting an operand that was a value.
    pub fn keep_as_value(self, expr: &mut Box<Expr>) {
        if self.is_reference(expr) {
            *expr = join_with_comma(Box::new(number_literal(0.0, expr.span())), expr.take());
        }
    }
}
