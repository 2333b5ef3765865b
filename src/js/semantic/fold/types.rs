//! Infers the possible types of an expression from its syntax.

use crate::js::ast::HasBinding;
use swc_core::ecma::ast::{AssignOp, BinaryOp, Expr, Lit, MemberProp, UnaryOp};

/// Callers infer types at every level of a tree, so an unbounded depth would be quadratic.
const MAX_DEPTH: u32 = 6;

bitflags::bitflags! {
    /// The types that a value may have.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Types: u8 {
        const UNDEFINED = 1;
        const NULL = 1 << 1;
        const BOOLEAN = 1 << 2;
        const NUMBER = 1 << 3;
        const STRING = 1 << 4;
        const BIGINT = 1 << 5;
        const SYMBOL = 1 << 6;
/// Includes functions.
        const OBJECT = 1 << 7;

        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const NUMERIC = Self::NUMBER.bits() | Self::BIGINT.bits();
/// The types that convert to a number and to a string without running code or throwing.
        const COERCIBLE = Self::NULLISH.bits() | Self::BOOLEAN.bits() | Self::NUMBER.bits() | Self::STRING.bits();
        const PRIMITIVE = !Self::OBJECT.bits();
    }
}

impl Types {
    pub fn infer(expr: &Expr) -> Self {
        Self::infer_bounded(expr, MAX_DEPTH)
    }

    /// Whether the value is certain to have one of `types`.
    pub fn is_subset_of(self, types: Self) -> bool {
        types.contains(self)
    }

    fn infer_bounded(expr: &Expr, depth: u32) -> Self {
        let infer_child =
            |expr: &Expr| depth.checked_sub(1).map_or(Self::all(), |depth| Self::infer_bounded(expr, depth));
        let may_be_bigint = |expr: &Expr| infer_child(expr).intersects(Self::BIGINT | Self::OBJECT);
        match expr {
            Expr::Lit(Lit::Null(_)) => Self::NULL,
            Expr::Lit(Lit::Bool(_)) => Self::BOOLEAN,
            Expr::Lit(Lit::Num(_)) => Self::NUMBER,
            Expr::Lit(Lit::BigInt(_)) => Self::BIGINT,
            Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) => Self::STRING,
            Expr::Lit(Lit::Regex(_))
            | Expr::Array(_)
            | Expr::Object(_)
            | Expr::Fn(_)
            | Expr::Arrow(_)
            | Expr::Class(_)
            | Expr::New(_) => Self::OBJECT,
            Expr::Ident(ident) if ident.is_unbound() && matches!(&*ident.sym, "NaN" | "Infinity") => Self::NUMBER,
            Expr::Member(member) => match (&*member.obj, &member.prop) {
                (Expr::Ident(object), MemberProp::Ident(name)) if object.is_unbound() => {
                    Self::infer_builtin_constant(&object.sym, &name.sym)
                }
                _ => Self::all(),
            },
            Expr::Unary(unary) => match unary.op {
                UnaryOp::Void => Self::UNDEFINED,
                UnaryOp::TypeOf => Self::STRING,
                UnaryOp::Bang | UnaryOp::Delete => Self::BOOLEAN,
                UnaryOp::Minus | UnaryOp::Tilde if infer_child(&unary.arg) == Self::BIGINT => Self::BIGINT,
                UnaryOp::Minus | UnaryOp::Tilde if may_be_bigint(&unary.arg) => Self::NUMERIC,
                UnaryOp::Minus | UnaryOp::Tilde | UnaryOp::Plus => Self::NUMBER,
            },
            Expr::Update(_) => Self::NUMERIC,
            Expr::Bin(binary) => match binary.op {
                BinaryOp::EqEq
                | BinaryOp::NotEq
                | BinaryOp::EqEqEq
                | BinaryOp::NotEqEq
                | BinaryOp::Lt
                | BinaryOp::LtEq
                | BinaryOp::Gt
                | BinaryOp::GtEq
                | BinaryOp::In
                | BinaryOp::InstanceOf => Self::BOOLEAN,
                BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing => {
                    match infer_child(&binary.right) {
                        right if right.is_all() => right,
                        right => right | infer_child(&binary.left),
                    }
                }
                BinaryOp::Add => match infer_child(&binary.right) {
                    Self::STRING => Self::STRING,
                    right => match infer_child(&binary.left) {
                        Self::STRING => Self::STRING,
                        left if (left | right).is_subset_of(Self::COERCIBLE - Self::STRING) => Self::NUMBER,
                        left if left.is_subset_of(Self::COERCIBLE) || right.is_subset_of(Self::COERCIBLE) => {
                            Self::NUMBER | Self::STRING
                        }
                        _ => Self::NUMERIC | Self::STRING,
                    },
                },
                BinaryOp::ZeroFillRShift => Self::NUMBER,
                _ if may_be_bigint(&binary.right) && may_be_bigint(&binary.left) => Self::NUMERIC,
                _ => Self::NUMBER,
            },
            Expr::Assign(assign) if assign.op == AssignOp::Assign => infer_child(&assign.right),
            Expr::Cond(conditional) => infer_child(&conditional.cons) | infer_child(&conditional.alt),
            Expr::Seq(sequence) => sequence.exprs.last().map_or(Self::all(), |last| infer_child(last)),
            _ => Self::all(),
        }
    }

    /// Returns the type of `object.name` if that is a read-only constant of a built-in object.
    fn infer_builtin_constant(object: &str, name: &str) -> Self {
        match (object, name) {
            ("Math", "E" | "LN10" | "LN2" | "LOG10E" | "LOG2E" | "PI" | "SQRT1_2" | "SQRT2")
            | ("Number", "MAX_VALUE" | "MIN_VALUE" | "NaN" | "NEGATIVE_INFINITY" | "POSITIVE_INFINITY") => Self::NUMBER,
            ("Number", "EPSILON" | "MAX_SAFE_INTEGER" | "MIN_SAFE_INTEGER") => Self::NUMBER | Self::UNDEFINED,
            _ => Self::all(),
        }
    }
}
