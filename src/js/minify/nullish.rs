//! Rewrites tests for `null` and `undefined` to `== null`, `??` and `?.`.
//!
//! The short forms are equivalent to the long ones for every value except `document.all`.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::operators::is_same_variable;
use super::{MAX_ANALYSIS_DEPTH, Minifier};
use crate::js::ast::{self, HasPurity, Operand, is_undefined, join_logical};
use crate::js::semantic::fold::Value;
use crate::options::target::Feature;

/// Returns the variable that holds the value of `expr`, if `expr` is `a` or `a = b`.
pub(super) fn get_value_variable(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Assign(assign) if assign.op == AssignOp::Assign => assign.left.as_ident().map(|target| &target.id),
        _ => expr.as_ident(),
    }
}

/// For `a == null` or `a != null`, returns `a` and whether `test` is true if `a` is nullish.
pub(super) fn as_nullish_test(test: &mut Expr) -> Option<(&mut Box<Expr>, bool)> {
    let test = test
        .as_mut_bin()
        .filter(|binary| matches!(binary.op, BinaryOp::EqEq | BinaryOp::NotEq) && binary.right.is_null())?;
    Some((&mut test.left, test.op == BinaryOp::EqEq))
}

/// Returns the object or callee of `link`, if `link` can be part of an optional chain.
fn get_link_base(link: &mut Expr) -> Option<&mut Box<Expr>> {
    match link {
        // A plain access or call on an optional chain represents parentheses that end the chain.
        Expr::Member(member) => Some(&mut member.obj).filter(|base| !base.is_opt_chain()),
        Expr::Call(call) => call.callee.as_mut_expr().filter(|base| !base.is_opt_chain()),
        Expr::OptChain(chain) => Some(match &mut *chain.base {
            OptChainBase::Member(member) => &mut member.obj,
            OptChainBase::Call(call) => &mut call.callee,
        }),
        _ => None,
    }
}

fn convert_to_chain_link(link: &mut Expr, is_optional: bool) {
    let span = link.span();
    let is_pure = link.as_call().is_some_and(CallExpr::is_pure);
    let chain_link = |base| Expr::OptChain(OptChainExpr { span, optional: is_optional, base: Box::new(base) });
    *link = match link.take() {
        Expr::Member(member) => chain_link(OptChainBase::Member(member)),
        Expr::Call(CallExpr { span, callee: Callee::Expr(callee), args, .. }) => {
            chain_link(OptChainBase::Call(ast::optional_call_node(callee, args, span).with_pure(is_pure)))
        }
        Expr::OptChain(chain) => Expr::OptChain(OptChainExpr { optional: chain.optional || is_optional, ..chain }),
        other => other,
    };
}

impl Minifier<'_> {
    /// Rewrites `a === null || a === undefined` to `a == null`, and `a !== null && a !== undefined` to `a != null`.
    pub(super) fn merge_nullish_tests(&mut self, binary: &mut BinExpr) -> Option<Box<Expr>> {
        let (strict, loose) = match binary.op {
            BinaryOp::LogicalOr => (BinaryOp::EqEqEq, BinaryOp::EqEq),
            BinaryOp::LogicalAnd => (BinaryOp::NotEqEq, BinaryOp::NotEq),
            _ => return None,
        };
        let second = binary.right.as_bin().filter(|second| second.op == strict)?;
        let mut first = binary.left.as_mut_bin()?;
        if first.op == binary.op {
            first = first.right.as_mut_bin()?;
        }
        let are_null_and_undefined = |left: &Expr, right: &Expr| left.is_null() && is_undefined(right);
        if first.op != strict
            || !(are_null_and_undefined(&first.right, &second.right)
                || are_null_and_undefined(&second.right, &first.right))
            || !is_same_variable(&second.left, get_value_variable(&first.left)?)
        {
            return None;
        }
        first.op = loose;
        first.right = Value::Null.into_boxed_expr(first.right.span());
        self.discard_references(&*binary.right);
        Some(binary.left.take())
    }

    /// Rewrites `a == null ? b : a` to `a ?? b`, and `a == null ? undefined : a.b` to `a?.b`.
    pub(super) fn rewrite_nullish_conditional(&mut self, conditional: &mut CondExpr) -> Option<Box<Expr>> {
        let CondExpr { test, cons, alt, .. } = conditional;
        let (subject, is_true_if_nullish) = as_nullish_test(test)?;
        let (nullish_branch, value_branch) = if is_true_if_nullish { (cons, alt) } else { (alt, cons) };
        if is_same_variable(value_branch, get_value_variable(subject)?) && self.supports(Feature::NullishCoalescing) {
            self.discard_references(&**value_branch);
            let subject = self.rewrite_boxed(subject.take());
            return Some(self.rewrite_boxed(join_logical(BinaryOp::NullishCoalescing, subject, nullish_branch.take())));
        }
        (is_undefined(nullish_branch) && self.try_make_optional_chain(subject, value_branch))
            .then(|| value_branch.take())
    }

    /// If `chain` starts with the variable that holds `subject`, replaces that variable with `subject?.` and returns
    /// true.
    pub(super) fn try_make_optional_chain(&mut self, subject: &mut Box<Expr>, chain: &mut Expr) -> bool {
        self.supports(Feature::OptionalChain)
            && self.try_make_optional_chain_bounded(subject, chain, MAX_ANALYSIS_DEPTH)
    }

    fn try_make_optional_chain_bounded(&mut self, subject: &mut Box<Expr>, link: &mut Expr, depth: u32) -> bool {
        let is_call = link.is_call() || link.as_opt_chain().is_some_and(|chain| chain.base.is_call());
        if depth == 0 {
            return false;
        }
        let Some(base) = get_link_base(link) else { return false };
        let is_first = get_value_variable(subject).is_some_and(|variable| is_same_variable(base, variable));
        if is_first {
            self.discard_references(&**base);
            *base = self.rewrite_boxed(subject.take());
            if is_call {
                Operand::Callee.keep_as_value(base);
            }
        } else if !self.try_make_optional_chain_bounded(subject, base, depth - 1) {
            return false;
        }
        convert_to_chain_link(link, is_first);
        true
    }
}
