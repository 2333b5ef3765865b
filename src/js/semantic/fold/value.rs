//! Primitive values, and the ECMAScript conversions between them.

use crate::js::ast::{self, HasBinding};
use swc_core::atoms::Wtf8Atom;
use swc_core::common::Span;
use swc_core::ecma::ast::{Bool, Expr, Lit, Null, UnaryExpr, UnaryOp};

/// A primitive value. `PartialEq` implements JavaScript's `===`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Wtf8Atom),
}

impl Value {
    /// Returns the value of `expr` if it is a literal. Takes constant time.
    pub fn from_expr(expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Lit(Lit::Null(_)) => Some(Self::Null),
            Expr::Lit(Lit::Bool(literal)) => Some(Self::Bool(literal.value)),
            Expr::Lit(Lit::Num(literal)) => Some(Self::Number(literal.value)),
            Expr::Lit(Lit::Str(literal)) => Some(Self::String(literal.value.clone())),
            Expr::Tpl(template) if template.exprs.is_empty() => template.quasis[0].cooked.clone().map(Self::String),
            Expr::Unary(unary) => match (unary.op, &*unary.arg) {
                (UnaryOp::Void, Expr::Lit(_)) => Some(Self::Undefined),
                (UnaryOp::Minus, Expr::Lit(Lit::Num(literal))) => Some(Self::Number(-literal.value)),
                _ => None,
            },
            Expr::Ident(ident) if ident.is_unbound() => match &*ident.sym {
                "NaN" => Some(Self::Number(f64::NAN)),
                "Infinity" => Some(Self::Number(f64::INFINITY)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn into_expr(self, span: Span) -> Expr {
        match self {
            Self::Undefined => {
                Expr::Unary(UnaryExpr { span, op: UnaryOp::Void, arg: Self::Number(0.0).into_boxed_expr(span) })
            }
            Self::Null => Expr::Lit(Lit::Null(Null { span })),
            Self::Bool(value) => Expr::Lit(Lit::Bool(Bool { span, value })),
            Self::Number(value) => ast::number_literal(value, span),
            Self::String(value) => ast::string_literal_at(value, span),
        }
    }

    pub fn into_boxed_expr(self, span: Span) -> Box<Expr> {
        Box::new(self.into_expr(span))
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(value) => *value != 0.0 && !value.is_nan(),
            Self::String(value) => !value.is_empty(),
        }
    }

    /// Returns `None` for a string that is neither empty nor an unsigned decimal integer.
    pub fn to_number(&self) -> Option<f64> {
        match self {
            Self::Undefined => Some(f64::NAN),
            Self::Null => Some(0.0),
            Self::Bool(value) => Some(f64::from(*value)),
            Self::Number(value) => Some(*value),
            Self::String(value) if value.is_empty() => Some(0.0),
            Self::String(value) => value.as_str()?.parse::<u32>().ok().map(f64::from),
        }
    }

    pub fn to_js_string(&self) -> Wtf8Atom {
        match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Bool(value) => if *value { "true" } else { "false" }.into(),
            Self::Number(value) => number_to_string(*value).into(),
            Self::String(value) => value.clone(),
        }
    }
}

/// Implements `String(number)`.
pub(crate) fn number_to_string(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// Implements `number | 0`.
pub(super) fn to_int32(number: f64) -> i32 {
    // The remainder is exact. For an infinity it is NaN, which casts to 0.
    (number % 4_294_967_296.0) as i64 as i32
}
