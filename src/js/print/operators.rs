//! Operator precedence, and the printing of operator expressions.

use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::Printer;
use crate::ir::object::ReferenceContext;
use crate::js::ast;

/// An expression is parenthesized if the precedence that its parent passes is at least its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Lowest,
    Comma,
    Assign,
    Conditional,
    Nullish,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equals,
    Compare,
    Shift,
    Add,
    Multiply,
    Exponent,
    Prefix,
    Postfix,
    New,
}

bitflags::bitflags! {
/// The syntactic position of the expression being printed.
    #[derive(Clone, Copy)]
    pub(super) struct ExprFlags: u8 {
        const NONE = 0;
/// In the head of a `for` loop, where the `in` operator needs parentheses.
        const NO_IN = 1;
/// In the callee of `new`, where a call needs parentheses.
        const NO_CALL = 1 << 1;
/// The callee of a call, or the tag of a template.
        const CALLEE = 1 << 2;
/// The target of an assignment, an update or `delete`.
        const TARGET = 1 << 3;
/// The object of a member access.
        const OBJECT = 1 << 4;
/// Followed by an access or call that is not part of an optional chain.
        const ENDS_CHAIN = 1 << 5;
    }
}

impl ExprFlags {
    /// Returns the flags that the operands of an expression inherit. Parentheses reset all flags.
    #[inline]
    pub fn for_operands(self, is_parenthesized: bool) -> Self {
        if is_parenthesized { Self::NONE } else { self & Self::NO_IN }
    }
}

/// Returns the precedence of `op`, and the next lower precedence.
fn get_precedence(op: BinaryOp) -> (Precedence, Precedence) {
    use BinaryOp::*;
    match op {
        NullishCoalescing => (Precedence::Nullish, Precedence::Conditional),
        LogicalOr => (Precedence::Or, Precedence::Nullish),
        LogicalAnd => (Precedence::And, Precedence::Or),
        BitOr => (Precedence::BitOr, Precedence::And),
        BitXor => (Precedence::BitXor, Precedence::BitOr),
        BitAnd => (Precedence::BitAnd, Precedence::BitXor),
        EqEq | NotEq | EqEqEq | NotEqEq => (Precedence::Equals, Precedence::BitAnd),
        Lt | LtEq | Gt | GtEq | In | InstanceOf => (Precedence::Compare, Precedence::Equals),
        LShift | RShift | ZeroFillRShift => (Precedence::Shift, Precedence::Compare),
        Add | Sub => (Precedence::Add, Precedence::Shift),
        Mul | Div | Mod => (Precedence::Multiply, Precedence::Add),
        Exp => (Precedence::Exponent, Precedence::Multiply),
    }
}

impl Printer<'_> {
    /// Tells the linker which replacements of a reference at this position need parentheses.
    #[inline]
    pub(super) fn get_reference_context(&self, precedence: Precedence, flags: ExprFlags) -> ReferenceContext {
        if flags.contains(ExprFlags::TARGET) {
            ReferenceContext::Target
        } else if flags.contains(ExprFlags::CALLEE) {
            ReferenceContext::Callee
        } else if precedence >= Precedence::Postfix {
            ReferenceContext::Object
        } else if precedence >= Precedence::Prefix || matches!(self.get_last_byte(), b'-' | b'<') {
            ReferenceContext::Operand
        } else {
            ReferenceContext::Plain
        }
    }

    /// Prints `operator`, after a space if it would merge with the previous token into `++`, `--` or `<!--`.
    pub(super) fn print_prefix_operator(&mut self, operator: &str, span: Span) {
        let first_byte = operator.as_bytes()[0];
        if matches!(first_byte, b'+' | b'-') && self.get_last_byte() == first_byte
            || operator == "--" && self.output.text.ends_with("<!")
        {
            self.write_char(' ');
        }
        self.add_mapping(span.lo);
        self.write_str(operator);
    }

    pub(super) fn print_unary_expr(&mut self, unary: &UnaryExpr, precedence: Precedence) {
        self.parenthesize_if(precedence >= Precedence::Prefix, |printer| {
            if matches!(unary.op, UnaryOp::TypeOf | UnaryOp::Void | UnaryOp::Delete) {
                printer.print_mapped_word(unary.op.as_str(), unary.span);
                printer.print_space();
            } else {
                printer.print_prefix_operator(unary.op.as_str(), unary.span);
            }
            // A folded `NaN` or `Infinity` is printed as an identifier, which `delete` would treat as a reference.
            if unary.op == UnaryOp::Delete
                && matches!(&*unary.arg, Expr::Lit(Lit::Num(number)) if !number.value.is_finite())
            {
                let value = ast::indirect_expr((*unary.arg).clone(), unary.span);
                return printer.print_expr(&value, Precedence::Exponent, ExprFlags::NONE);
            }
            let flags = if unary.op == UnaryOp::Delete { ExprFlags::TARGET } else { ExprFlags::NONE };
            printer.print_expr(&unary.arg, Precedence::Exponent, flags);
        });
    }

    pub(super) fn print_update_expr(&mut self, update: &UpdateExpr, precedence: Precedence) {
        self.parenthesize_if(precedence >= Precedence::Postfix, |printer| {
            if update.prefix {
                printer.print_prefix_operator(update.op.as_str(), update.span);
            }
            printer.print_expr(&update.arg, Precedence::Prefix, ExprFlags::TARGET);
            if !update.prefix {
                printer.write_str(update.op.as_str());
            }
        });
    }

    pub(super) fn print_binary_expr(&mut self, binary: &BinExpr, precedence: Precedence, flags: ExprFlags) {
        let (operator_precedence, lower_precedence) = get_precedence(binary.op);
        let needs_parens =
            precedence >= operator_precedence || binary.op == BinaryOp::In && flags.contains(ExprFlags::NO_IN);
        let (left_precedence, right_precedence) = match binary.op {
            // A unary operand on the left of `**` needs parentheses, and `??` cannot be mixed with `||` or `&&`.
            BinaryOp::Exp => (Precedence::Prefix, lower_precedence),
            BinaryOp::NullishCoalescing => {
                let is_nullish = binary.left.as_bin().is_some_and(|left| left.op == binary.op);
                (if is_nullish { lower_precedence } else { Precedence::And }, Precedence::And)
            }
            _ => (lower_precedence, operator_precedence),
        };
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_expr(&binary.left, left_precedence, flags.for_operands(needs_parens));
            printer.print_infix_operator(binary.op.as_str());
            printer.print_expr(&binary.right, right_precedence, flags.for_operands(needs_parens));
        });
    }

    #[inline]
    fn print_infix_operator(&mut self, operator: &str) {
        // `-->` would start an HTML-like comment. `in` and `instanceof` are words.
        if !self.context.is_compact || operator.starts_with('>') && self.output.text.ends_with("--") {
            self.write_char(' ');
        } else if operator.starts_with('i') {
            self.print_space_before_word();
        }
        self.write_str(operator);
        if !self.break_long_line() {
            self.print_space();
        }
    }

    pub(super) fn print_assign_expr(&mut self, assignment: &AssignExpr, precedence: Precedence, flags: ExprFlags) {
        let starts_with_brace = matches!(assignment.left, AssignTarget::Pat(AssignTargetPat::Object(_)));
        let needs_parens = precedence >= Precedence::Assign
            || starts_with_brace
                && [self.offsets.statement_start, self.offsets.arrow_body_start].contains(&self.offset());
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_assign_target(&assignment.left);
            printer.print_infix_operator(assignment.op.as_str());
            let infers_name = assignment.op == AssignOp::Assign || assignment.op.may_short_circuit();
            let target = if infers_name { assignment.left.as_ident().map(|name| &name.id) } else { None };
            printer.print_assigned_value(target, &assignment.right, flags.for_operands(needs_parens));
        });
    }

    pub(super) fn print_conditional_expr(&mut self, conditional: &CondExpr, precedence: Precedence, flags: ExprFlags) {
        let needs_parens = precedence >= Precedence::Conditional;
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_expr(&conditional.test, Precedence::Conditional, flags.for_operands(needs_parens));
            printer.print_infix_operator("?");
            printer.print_expr(&conditional.cons, Precedence::Comma, ExprFlags::NONE);
            printer.print_infix_operator(":");
            printer.print_expr(&conditional.alt, Precedence::Comma, flags.for_operands(needs_parens));
        });
    }

    pub(super) fn print_sequence_expr(&mut self, sequence: &SeqExpr, precedence: Precedence, flags: ExprFlags) {
        let needs_parens = precedence >= Precedence::Comma;
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_list(&sequence.exprs, false, false, |printer, item| {
                printer.print_expr(item, Precedence::Lowest, flags.for_operands(needs_parens))
            });
        });
    }
}
