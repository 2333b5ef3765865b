//! Rewrites unary, binary, logical, assignment and comma operators.

use swc_core::common::util::take::Take;
use swc_core::common::{EqIgnoreSpan, Spanned};
use swc_core::ecma::ast::*;

use super::Minifier;
use super::conditions::{
    get_negation_cost, get_result_truthiness, is_negation_boolean, negate_condition, negate_equality_operator,
};
use crate::js::ast::{
    HasBinding, as_string_literal, is_binary, is_undefined, join_all_with_comma, join_logical, prepend_expr,
};
use crate::js::semantic::fold::{FoldMode, Types, Value, evaluate_binary, fold_unary, number_to_string};
use crate::options::target::Feature;

/// Estimates the number of bytes in the minified literal for `value`.
pub(super) fn estimate_printed_length(value: &Value) -> usize {
    match value {
        Value::Undefined => 6,
        Value::Null => 4,
        Value::Bool(_) => 2,
        Value::Number(number) if number.is_infinite() => 3,
        Value::Number(number) => {
            let digits = number_to_string(*number);
            let significant = digits.trim_end_matches('0').len();
            digits.len().min(significant + 2) - usize::from(digits.starts_with("0."))
        }
        Value::String(text) => text.len() + 2,
    }
}

/// Whether `expr` refers to the same binding as `variable`. False for a global, which may have a getter.
pub(super) fn is_same_variable(expr: &Expr, variable: &Ident) -> bool {
    expr.as_ident().and_then(Ident::binding_id).is_some_and(|id| variable.binding_id() == Some(id))
}

fn get_compound_operator(op: BinaryOp) -> Option<AssignOp> {
    Some(match op {
        BinaryOp::Add => AssignOp::AddAssign,
        BinaryOp::Sub => AssignOp::SubAssign,
        BinaryOp::Mul => AssignOp::MulAssign,
        BinaryOp::Div => AssignOp::DivAssign,
        BinaryOp::Mod => AssignOp::ModAssign,
        BinaryOp::Exp => AssignOp::ExpAssign,
        BinaryOp::LShift => AssignOp::LShiftAssign,
        BinaryOp::RShift => AssignOp::RShiftAssign,
        BinaryOp::ZeroFillRShift => AssignOp::ZeroFillRShiftAssign,
        BinaryOp::BitAnd => AssignOp::BitAndAssign,
        BinaryOp::BitOr => AssignOp::BitOrAssign,
        BinaryOp::BitXor => AssignOp::BitXorAssign,
        BinaryOp::LogicalAnd => AssignOp::AndAssign,
        BinaryOp::LogicalOr => AssignOp::OrAssign,
        BinaryOp::NullishCoalescing => AssignOp::NullishAssign,
        _ => return None,
    })
}

impl Minifier<'_> {
    pub(super) fn rewrite_unary(&mut self, unary: &mut UnaryExpr) -> Option<Box<Expr>> {
        if unary.op == UnaryOp::Bang {
            self.simplify_condition(&mut unary.arg);
        }
        if let Some(value) = fold_unary(unary, FoldMode::Full) {
            self.discard_references(&*unary.arg);
            return Some(value.into_boxed_expr(unary.span));
        }
        match unary.op {
            UnaryOp::Bang if get_negation_cost(&unary.arg) < 1 && is_negation_boolean(&unary.arg) => {
                Some(negate_condition(unary.arg.take()))
            }
            UnaryOp::Plus if Types::infer(&unary.arg) == Types::NUMBER => Some(unary.arg.take()),
            UnaryOp::Void if !unary.arg.is_lit() => {
                unary.arg = self
                    .simplify_unused_expr(unary.arg.take())
                    .unwrap_or_else(|| Value::Number(0.0).into_boxed_expr(unary.span));
                None
            }
            _ => None,
        }
    }

    pub(super) fn rewrite_binary(&mut self, binary: &mut BinExpr) -> Option<Box<Expr>> {
        if binary.op == BinaryOp::Add
            && let Some(joined) = self.fold_string_addition(binary)
        {
            return Some(joined);
        }
        if let Some(left) = Value::from_expr(&binary.left) {
            if let Some(right) = Value::from_expr(&binary.right) {
                let value = evaluate_binary(binary.op, &left, &right)?;
                // Engines round exponentiation differently, but agree on small integers.
                let is_uint32 =
                    |value: &Value| value.to_number().is_some_and(|number| f64::from(number as u32) == number);
                let is_exact = binary.op != BinaryOp::Exp || [&left, &right, &value].into_iter().all(is_uint32);
                let is_shorter = estimate_printed_length(&value)
                    <= estimate_printed_length(&left) + estimate_printed_length(&right) + 2;
                return (is_exact && is_shorter && !matches!(value, Value::String(_)))
                    .then(|| value.into_boxed_expr(binary.span));
            }
            // The literal always goes on the right of an equality, because repeated text compresses better.
            if negate_equality_operator(binary.op).is_some() {
                std::mem::swap(&mut binary.left, &mut binary.right);
            }
        }
        if negate_equality_operator(binary.op).is_some() {
            return self.rewrite_equality(binary);
        }
        None
    }

    fn rewrite_equality(&mut self, binary: &mut BinExpr) -> Option<Box<Expr>> {
        let is_equal = matches!(binary.op, BinaryOp::EqEq | BinaryOp::EqEqEq);
        let loose = if is_equal { BinaryOp::EqEq } else { BinaryOp::NotEq };
        if binary.op == loose && is_undefined(&binary.right) {
            binary.right = Value::Null.into_boxed_expr(binary.right.span());
        }
        // Loose equality converts nothing if both operands have the same type.
        let types = Types::infer(&binary.right);
        if matches!(types, Types::STRING | Types::NUMBER | Types::BOOLEAN) && Types::infer(&binary.left) == types {
            binary.op = loose;
        }
        let operand = binary.left.as_mut_unary().filter(|unary| unary.op == UnaryOp::TypeOf)?;
        if as_string_literal(&binary.right)? != "undefined" {
            return None;
        }
        if operand.arg.as_ident().is_none_or(|ident| ident.binding_id().is_some()) {
            binary.op = if is_equal { BinaryOp::EqEqEq } else { BinaryOp::NotEqEq };
            binary.left = operand.arg.take();
            binary.right = Value::Undefined.into_boxed_expr(binary.right.span());
        } else if self.supports(Feature::TypeofExoticObjectIsObject) {
            // The target check excludes old Internet Explorer, where `typeof` can also return "unknown".
            binary.op = if is_equal { BinaryOp::Gt } else { BinaryOp::Lt };
            binary.right = Value::String("u".into()).into_boxed_expr(binary.right.span());
        }
        None
    }

    pub(super) fn rewrite_logical(&mut self, binary: &mut BinExpr) -> Option<Box<Expr>> {
        let op = binary.op;
        let evaluates_right = match op {
            BinaryOp::NullishCoalescing => match Types::infer(&binary.left) {
                types if types.is_subset_of(Types::NULLISH) => Some(true),
                types => (!types.intersects(Types::NULLISH)).then_some(false),
            },
            _ => get_result_truthiness(&binary.left).map(|left| left == (op == BinaryOp::LogicalAnd)),
        };
        match evaluates_right {
            Some(true) => {
                return Some(prepend_expr(self.simplify_unused_expr(binary.left.take()), binary.right.take()));
            }
            Some(false) => {
                self.discard_references(&*binary.right);
                return Some(binary.left.take());
            }
            None => {}
        }
        if let Some(test) = self.merge_nullish_tests(binary) {
            return Some(test);
        }
        // Rewrites `a || (a = b)` to `a ||= b`.
        if let Expr::Assign(assign) = &mut *binary.right
            && assign.op == AssignOp::Assign
            && self.is_same_reference(&assign.left, &binary.left)
            && self.supports(Feature::LogicalAssignment)
        {
            assign.op = get_compound_operator(op)?;
            self.discard_member_object(&binary.left);
            return Some(binary.right.take());
        }
        is_binary(&binary.right, op).then(|| join_logical(op, binary.left.take(), binary.right.take()))
    }

    /// Whether `read` is the same variable or property as `target`, and evaluating it cannot change what `target`
    /// refers to.
    fn is_same_reference(&self, target: &AssignTarget, read: &Expr) -> bool {
        match (target.as_simple(), read) {
            (Some(SimpleAssignTarget::Ident(target)), _) => is_same_variable(read, target),
            (Some(SimpleAssignTarget::Member(target)), Expr::Member(read)) => {
                let is_constant =
                    |name: &Ident| self.scopes.get_binding(name).is_some_and(|binding| self.is_constant(binding));
                !read.prop.is_computed()
                    && (read.obj.is_this() || read.obj.as_ident().is_some_and(is_constant))
                    && target.eq_ignore_span(read)
            }
            _ => false,
        }
    }

    /// Updates the counts after `read` became part of a compound assignment, which evaluates a member's object only
    /// once.
    fn discard_member_object(&mut self, read: &Expr) {
        if read.is_member() {
            self.discard_references(read);
        }
    }

    pub(super) fn rewrite_assignment(&mut self, assign: &mut AssignExpr) -> Option<Box<Expr>> {
        if assign.op != AssignOp::Assign {
            return None;
        }
        let variable = assign.left.as_ident().filter(|target| self.is_assignable_without_effects(target));
        if let Some(target) = variable
            && self
                .scopes
                .get_binding(target)
                .is_some_and(|binding| binding.read_count == 0 && self.is_module_private(binding))
            && !self.has_observable_inferred_name(&assign.right)
        {
            self.discard_write(target);
            return Some(assign.right.take());
        }
        // Rewrites `a = a + b` to `a += b`. A logical assignment may skip the write, so that write must be
        // unobservable.
        let binary = assign.right.as_mut_bin().filter(|binary| self.is_same_reference(&assign.left, &binary.left))?;
        if binary.op.may_short_circuit()
            && (variable.is_none()
                || !self.supports(Feature::LogicalAssignment)
                || self.has_observable_inferred_name(&binary.right))
        {
            return None;
        }
        assign.op = get_compound_operator(binary.op)?;
        self.discard_member_object(&binary.left);
        assign.right = binary.right.take();
        None
    }

    pub(super) fn rewrite_sequence(&mut self, sequence: &mut SeqExpr) -> Option<Box<Expr>> {
        let last = sequence.exprs.pop()?;
        let leading = join_all_with_comma(sequence.exprs.drain(..).filter_map(|expr| self.simplify_unused_expr(expr)));
        // `(0, function () {})` prevents the function from inferring a name.
        let zero = self.has_observable_inferred_name(&last).then(|| Value::Number(0.0).into_boxed_expr(sequence.span));
        Some(prepend_expr(leading.or(zero), last))
    }
}
