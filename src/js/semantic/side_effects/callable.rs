//! A uniform view of function expressions, function declarations and arrow functions.

use swc_core::ecma::ast::{ArrowExpr, Expr, Function, Pat, Stmt};

#[derive(Clone, Copy)]
pub(crate) enum Callable<'a> {
    Function(&'a Function),
    Arrow(&'a ArrowExpr),
}

impl<'a> Callable<'a> {
    pub fn from_expr(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::Fn(expr) => Some(Self::Function(&expr.function)),
            Expr::Arrow(arrow) => Some(Self::Arrow(arrow)),
            _ => None,
        }
    }

    /// Whether a call only runs the body: there are no default values or patterns, and no promise or generator.
    pub(super) fn is_simple(self) -> bool {
        match self {
            Self::Function(function) => {
                !function.is_async && !function.is_generator && function.params.iter().all(|param| param.pat.is_ident())
            }
            Self::Arrow(arrow) => !arrow.is_async && arrow.params.iter().all(Pat::is_ident),
        }
    }

    /// Returns `None` for an arrow function with an expression body.
    pub(super) fn get_body_stmts(self) -> Option<&'a [Stmt]> {
        match self {
            Self::Function(function) => function.body.as_ref().map(|body| &*body.stmts),
            Self::Arrow(arrow) => arrow.body.as_function_body().map(|body| &*body.stmts),
        }
    }

    pub fn is_noop(self) -> bool {
        self.get_body_stmts().is_some_and(<[_]>::is_empty) && self.is_simple()
    }
}
