//! Constant folding: evaluates operators on literals, with exactly the results of an engine.

mod types;
mod value;

use std::cmp::Ordering;

use swc_core::atoms::Wtf8Atom;
use swc_core::atoms::wtf8::Wtf8Buf;
use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::{BinExpr, BinaryOp, Expr, Lit, OptChainBase, Tpl, UnaryExpr, UnaryOp};

pub(crate) use self::types::Types;
use self::value::to_int32;
pub(crate) use self::value::{Value, number_to_string};

/// Each concatenation copies the string so far, so a long sum is folded into pieces of this size to stay linear.
pub(crate) const MAX_JOINED_BYTES: usize = 4096;

/// Which operations are folded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FoldMode {
    /// Skips arithmetic, relational operators and templates, which are more readable unfolded.
    Basic,
    Full,
}

/// Returns the truthiness of `expr` if it is known and `expr` has no side effects.
pub(crate) fn get_truthiness(expr: &Expr) -> Option<bool> {
    match expr {
        Expr::Fn(_) | Expr::Arrow(_) | Expr::Lit(Lit::Regex(_)) => Some(true),
        Expr::Array(array) if array.elems.is_empty() => Some(true),
        Expr::Object(object) if object.props.is_empty() => Some(true),
        Expr::Lit(Lit::BigInt(literal)) => Some(literal.value.bits() != 0),
        _ => Value::from_expr(expr).map(|value| value.is_truthy()),
    }
}

/// Whether `expr` is an optional chain on a nullish constant, such as `import.meta.hot?.accept()` in production.
pub(crate) fn is_short_circuited(mut expr: &Expr) -> bool {
    while let Expr::OptChain(chain) = expr {
        expr = match &*chain.base {
            OptChainBase::Member(member) => &member.obj,
            OptChainBase::Call(call) => &call.callee,
        };
        if chain.optional && Value::from_expr(expr).is_some_and(|value| value.is_nullish()) {
            return true;
        }
    }
    false
}

/// Folds `expr`, whose children are already folded.
pub(crate) fn fold_expr(expr: &mut Expr, mode: FoldMode) {
    let folded = match expr {
        Expr::Unary(unary) => fold_unary(unary, mode).map(|value| value.into_expr(unary.span)),
        Expr::Bin(binary) => fold_binary(binary, mode),
        Expr::Cond(conditional) => match get_truthiness(&conditional.test) {
            Some(true) => Some((*conditional.cons).take()),
            Some(false) => Some((*conditional.alt).take()),
            None => None,
        },
        Expr::Tpl(template) if mode == FoldMode::Full => {
            fold_template(template).map(|value| value.into_expr(template.span))
        }
        _ => None,
    };
    if let Some(folded) = folded {
        *expr = folded;
    }
}

pub(crate) fn fold_unary(unary: &UnaryExpr, mode: FoldMode) -> Option<Value> {
    let get_number = || Value::from_expr(&unary.arg)?.to_number();
    match unary.op {
        UnaryOp::Bang => get_truthiness(&unary.arg).map(|value| Value::Bool(!value)),
        UnaryOp::TypeOf => get_typeof_result(&unary.arg).map(|name| Value::String(name.into())),
        UnaryOp::Plus => get_number().map(Value::Number),
        UnaryOp::Minus => get_number().map(|value| Value::Number(-value)),
        UnaryOp::Tilde if mode == FoldMode::Full => {
            get_number().map(|value| Value::Number(f64::from(!to_int32(value))))
        }
        _ => None,
    }
}

fn get_typeof_result(expr: &Expr) -> Option<&'static str> {
    // Only an expression with a known truthiness is certain to have no side effects.
    get_truthiness(expr)?;
    Some(match Types::infer(expr) {
        _ if matches!(expr, Expr::Fn(_) | Expr::Arrow(_)) => "function",
        Types::UNDEFINED => "undefined",
        Types::BOOLEAN => "boolean",
        Types::NUMBER => "number",
        Types::STRING => "string",
        Types::BIGINT => "bigint",
        _ => "object",
    })
}

fn fold_binary(binary: &mut BinExpr, mode: FoldMode) -> Option<Expr> {
    let evaluates_right = match binary.op {
        BinaryOp::LogicalAnd => get_truthiness(&binary.left)?,
        BinaryOp::LogicalOr => !get_truthiness(&binary.left)?,
        BinaryOp::NullishCoalescing if get_truthiness(&binary.left).is_none() => return None,
        BinaryOp::NullishCoalescing => Types::infer(&binary.left).is_subset_of(Types::NULLISH),
        _ => return fold_operator(binary, mode),
    };
    Some(if evaluates_right { &mut *binary.right } else { &mut *binary.left }.take())
}

fn fold_operator(binary: &mut BinExpr, mode: FoldMode) -> Option<Expr> {
    let is_equality = matches!(binary.op, BinaryOp::EqEq | BinaryOp::NotEq | BinaryOp::EqEqEq | BinaryOp::NotEqEq);
    if !(mode == FoldMode::Full || is_equality || binary.op == BinaryOp::Add) {
        return None;
    }
    let right = Value::from_expr(&binary.right)?;
    // `x + "a" + "b"` equals `x + "ab"` for any `x`.
    if let (BinaryOp::Add, Expr::Bin(inner), Value::String(end)) = (binary.op, &mut *binary.left, &right) {
        let Some(Value::String(start)) = Value::from_expr(&inner.right) else { return None };
        if inner.op != BinaryOp::Add || start.len() > MAX_JOINED_BYTES {
            return None;
        }
        *inner.right = Value::String(concat_strings(&start, end)).into_expr(inner.right.span());
        return Some((*binary.left).take());
    }
    let left = Value::from_expr(&binary.left)?;
    let is_concatenation =
        matches!((&left, &right), (Value::String(start), Value::String(_)) if start.len() <= MAX_JOINED_BYTES);
    if !(mode == FoldMode::Full || is_equality || is_concatenation) {
        return None;
    }
    evaluate_binary(binary.op, &left, &right).map(|value| value.into_expr(binary.span))
}

fn fold_template(template: &Tpl) -> Option<Value> {
    let mut text = Wtf8Buf::new();
    for (index, quasi) in template.quasis.iter().enumerate() {
        text.push_wtf8(quasi.cooked.as_ref()?);
        if let Some(expr) = template.exprs.get(index) {
            text.push_wtf8(&Value::from_expr(expr)?.to_js_string());
        }
    }
    Some(Value::String(text.into()))
}

pub(crate) fn concat_strings(start: &Wtf8Atom, end: &Wtf8Atom) -> Wtf8Atom {
    let mut text = Wtf8Buf::with_capacity(start.len() + end.len());
    text.push_wtf8(start);
    text.push_wtf8(end);
    text.into()
}

/// Returns the result of `left op right`, for an operator that does not short-circuit.
pub(crate) fn evaluate_binary(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    let compare = |predicate: fn(Ordering) -> bool| {
        let ordering = match (left, right) {
            (Value::String(left), Value::String(right)) => {
                Some(left.to_ill_formed_utf16().cmp(right.to_ill_formed_utf16()))
            }
            _ => left.to_number()?.partial_cmp(&right.to_number()?),
        };
        Some(Value::Bool(ordering.is_some_and(predicate)))
    };
    match op {
        BinaryOp::EqEqEq => Some(Value::Bool(left == right)),
        BinaryOp::NotEqEq => Some(Value::Bool(left != right)),
        BinaryOp::EqEq => is_loosely_equal(left, right).map(Value::Bool),
        BinaryOp::NotEq => is_loosely_equal(left, right).map(|is_equal| Value::Bool(!is_equal)),
        BinaryOp::Lt => compare(Ordering::is_lt),
        BinaryOp::LtEq => compare(Ordering::is_le),
        BinaryOp::Gt => compare(Ordering::is_gt),
        BinaryOp::GtEq => compare(Ordering::is_ge),
        BinaryOp::Add if matches!(left, Value::String(_)) || matches!(right, Value::String(_)) => {
            Some(Value::String(concat_strings(&left.to_js_string(), &right.to_js_string())))
        }
        _ => evaluate_arithmetic(op, left.to_number()?, right.to_number()?).map(Value::Number),
    }
}

fn is_loosely_equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left == right),
        _ if left.is_nullish() || right.is_nullish() => Some(left.is_nullish() == right.is_nullish()),
        _ => Some(left.to_number()? == right.to_number()?),
    }
}

fn evaluate_arithmetic(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    let (left_bits, right_bits) = (to_int32(left), to_int32(right));
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Mod => left % right,
        // For these operands `powf` returns 1, as IEEE 754 specifies, but JavaScript returns `NaN`.
        BinaryOp::Exp if right.is_nan() || (left.abs() == 1.0 && right.is_infinite()) => f64::NAN,
        BinaryOp::Exp => left.powf(right),
        BinaryOp::BitAnd => f64::from(left_bits & right_bits),
        BinaryOp::BitOr => f64::from(left_bits | right_bits),
        BinaryOp::BitXor => f64::from(left_bits ^ right_bits),
        BinaryOp::LShift => f64::from(left_bits.wrapping_shl(right_bits as u32)),
        BinaryOp::RShift => f64::from(left_bits.wrapping_shr(right_bits as u32)),
        BinaryOp::ZeroFillRShift => f64::from((left_bits as u32).wrapping_shr(right_bits as u32)),
        _ => return None,
    })
}
