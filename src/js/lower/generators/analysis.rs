//! Prepares a generator body: hoists its declarations, and finds the nodes that contain a `yield`.

use rustc_hash::FxHashSet;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_type};

use crate::js::lower::hoist_variables;

/// Removes the declarations from `stmts`. Returns the declared variables and the function declarations.
pub(super) fn hoist_declarations(stmts: &mut Vec<Stmt>) -> (Vec<Ident>, Vec<Stmt>) {
    let mut hoister = FunctionHoister(Vec::new());
    stmts.visit_mut_with(&mut hoister);
    (hoist_variables(stmts), hoister.0)
}

struct FunctionHoister(Vec<Stmt>);

impl VisitMut for FunctionHoister {
    fn visit_mut_expr(&mut self, _: &mut Expr) {}

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Decl(Decl::Fn(_)) => self.0.push(stmt.take()),
            _ => stmt.visit_mut_children_with(self),
        }
    }
}

/// The addresses of the statements and expressions that contain a `yield`. Moving a node invalidates its entry.
#[derive(Default)]
pub(super) struct YieldLocations {
    addresses: FxHashSet<usize>,
    yield_count: usize,
}

impl YieldLocations {
    pub fn analyze_body(stmts: &[Stmt]) -> Self {
        let mut yields = Self::default();
        for stmt in stmts {
            yields.visit_stmt(stmt);
        }
        yields
    }

    pub fn is_in_expr(&self, expr: &Expr) -> bool {
        self.addresses.contains(&std::ptr::from_ref(expr).addr())
    }

    pub fn is_in_stmt(&self, stmt: &Stmt) -> bool {
        self.addresses.contains(&std::ptr::from_ref(stmt).addr())
    }

    fn visit_node<T: VisitWith<Self>>(&mut self, node: &T, is_yield: bool) {
        let previous_count = self.yield_count;
        self.yield_count += usize::from(is_yield);
        node.visit_children_with(self);
        if self.yield_count > previous_count {
            self.addresses.insert(std::ptr::from_ref(node).addr());
        }
    }
}

impl Visit for YieldLocations {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        self.visit_node(expr, expr.is_yield_expr());
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.visit_node(stmt, false);
    }

    fn visit_function(&mut self, _: &Function) {}
    fn visit_arrow_expr(&mut self, _: &ArrowExpr) {}
}
