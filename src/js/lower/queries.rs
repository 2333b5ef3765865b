//! Small traversals that search or patch a subtree.

use swc_core::common::{BytePos, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_mut_type, noop_visit_type};

use crate::js::ast::*;

pub(super) struct ExprFinder<'t> {
    predicate: &'t dyn Fn(&Expr) -> bool,
    includes_arrows: bool,
    is_found: bool,
}

impl Visit for ExprFinder<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        self.is_found = self.is_found || (self.predicate)(expr);
        if !self.is_found && (self.includes_arrows || !expr.is_arrow()) {
            expr.visit_children_with(self);
        }
    }

    fn visit_function(&mut self, _: &Function) {}
    fn visit_constructor(&mut self, _: &Constructor) {}
}

/// Whether `predicate` holds for an expression in `node`, including arrow functions but no other functions.
pub(super) fn contains_expr(node: &impl for<'t> VisitWith<ExprFinder<'t>>, predicate: impl Fn(&Expr) -> bool) -> bool {
    let mut finder = ExprFinder { predicate: &predicate, includes_arrows: true, is_found: false };
    node.visit_with(&mut finder);
    finder.is_found
}

/// Whether `predicate` holds for an expression in `node`, outside all nested functions.
pub(super) fn may_evaluate(node: &impl for<'t> VisitWith<ExprFinder<'t>>, predicate: impl Fn(&Expr) -> bool) -> bool {
    let mut finder = ExprFinder { predicate: &predicate, includes_arrows: false, is_found: false };
    node.visit_with(&mut finder);
    finder.is_found
}

/// Whether `node` contains a `yield` or an `await` that prevents moving it into a function.
pub(super) fn may_suspend(node: &impl for<'t> VisitWith<ExprFinder<'t>>) -> bool {
    may_evaluate(node, |expr| matches!(expr, Expr::Yield(_) | Expr::Await(_)))
}

/// Whether the strict-mode expression `expr` may behave differently in sloppy mode.
pub(super) fn is_strict_mode_sensitive(expr: &Expr) -> bool {
    contains_expr(expr, |expr| match expr {
        Expr::Fn(_) | Expr::Assign(_) | Expr::Update(_) => true,
        Expr::Arrow(arrow) => !arrow.body.is_expr(),
        Expr::Object(object) => object.props.iter().filter_map(PropOrSpread::as_prop).any(|prop| !prop.is_key_value()),
        Expr::Unary(unary) => unary.op == UnaryOp::Delete,
        _ => expr.is_ident_ref_to("eval"),
    })
}

pub(super) struct PrivateNameFinder {
    is_found: bool,
}

impl Visit for PrivateNameFinder {
    fn visit_private_name(&mut self, _: &PrivateName) {
        self.is_found = true;
    }
}

pub(super) fn references_private_name(node: &impl VisitWith<PrivateNameFinder>) -> bool {
    let mut finder = PrivateNameFinder { is_found: false };
    node.visit_with(&mut finder);
    finder.is_found
}

pub(super) struct VariableReplacer<'a> {
    from: BindingKey,
    to: &'a Ident,
    is_found: bool,
}

impl VisitMut for VariableReplacer<'_> {
    noop_visit_mut_type!();

    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if ident.binding_key() == self.from {
            *ident = Ident { span: ident.span, ..self.to.clone() };
            self.is_found = true;
        }
    }
}

/// Replaces each occurrence of the variable `from` in `node` with `to`. Returns whether there was one.
pub(super) fn replace_variable<'a>(
    node: &mut impl VisitMutWith<VariableReplacer<'a>>,
    from: BindingKey,
    to: &'a Ident,
) -> bool {
    let mut replacer = VariableReplacer { from, to, is_found: false };
    node.visit_mut_with(&mut replacer);
    replacer.is_found
}

pub(super) fn is_super_call(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(CallExpr { callee: Callee::Super(_), .. }))
}

/// Returns the index of the first `super()` call that is a top-level statement of `body`.
pub(super) fn find_super_statement(body: &FunctionBody) -> Option<usize> {
    body.stmts.iter().position(|stmt| stmt.as_expr().is_some_and(|statement| is_super_call(&statement.expr)))
}

/// Returns the position in a derived `constructor` after which `super()` has certainly been called.
pub(super) fn find_this_init_position(constructor: &Constructor) -> BytePos {
    let call = constructor.body.as_ref().and_then(|body| Some(&body.stmts[find_super_statement(body)?]));
    call.map_or(END_POSITION, |stmt| stmt.span().hi)
}

struct SuperCallVisitor<F>(F);

impl<F: FnMut(&mut Expr)> VisitMut for SuperCallVisitor<F> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        if is_super_call(expr) {
            (self.0)(expr);
        }
    }

    fn visit_mut_function(&mut self, _: &mut Function) {}
    fn visit_mut_constructor(&mut self, _: &mut Constructor) {}
}

pub(super) fn for_each_super_call(constructor: &mut Constructor, visit: impl FnMut(&mut Expr)) {
    constructor.visit_mut_children_with(&mut SuperCallVisitor(visit));
}
