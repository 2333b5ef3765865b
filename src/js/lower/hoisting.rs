//! Separates `var` declarations from their initializers, so that the variables can be declared elsewhere.

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use crate::js::ast::*;

/// Converts each `var` declaration in `stmts`, outside nested functions, to assignments. Returns the declared names.
pub(crate) fn hoist_variables(stmts: &mut Vec<Stmt>) -> Vec<Ident> {
    let mut hoister = VariableHoister { names: Vec::new() };
    stmts.visit_mut_with(&mut hoister);
    hoister.names
}

struct VariableHoister {
    names: Vec<Ident>,
}

impl VisitMut for VariableHoister {
    fn visit_mut_expr(&mut self, _: &mut Expr) {}
    fn visit_mut_decl(&mut self, _: &mut Decl) {}

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        stmts.retain(|stmt| !stmt.is_empty());
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Decl(Decl::Var(decl)) if decl.kind == VarDeclKind::Var => {
                *stmt =
                    declarators_to_assignments(decl.decls.take(), &mut self.names).map_or_else(Stmt::dummy, expr_stmt);
            }
            Stmt::For(ForStmt { init, .. }) => {
                if let Some(VarDeclOrExpr::VarDecl(decl)) = init
                    && decl.kind == VarDeclKind::Var
                {
                    let assignments = declarators_to_assignments(decl.decls.take(), &mut self.names);
                    *init = assignments.map(|expr| VarDeclOrExpr::Expr(Box::new(expr)));
                }
            }
            Stmt::ForIn(ForInStmt { left, .. }) | Stmt::ForOf(ForOfStmt { left, .. }) => {
                if let ForHead::VarDecl(decl) = left
                    && decl.kind == VarDeclKind::Var
                {
                    let pattern = decl.decls[0].name.take();
                    for_each_pattern_name(&pattern, &mut |name| self.names.push(name.clone()));
                    *left = ForHead::Pat(Box::new(pattern));
                }
            }
            _ => {}
        }
        stmt.visit_mut_children_with(self);
    }
}
