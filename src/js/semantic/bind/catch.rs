//! `catch (e) { var e = 1 }` declares the function's `e` but assigns the parameter. The binder rewrites it to
//! `var e; … catch (e) { e = 1 }`, in which each identifier refers to one variable.

use rustc_hash::FxHashSet;
use swc_core::common::{DUMMY_SP, util::take::Take};
use swc_core::ecma::ast::*;

use super::Binder;
use crate::js::ast::{self, HasBinding};
use crate::js::lower;
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::BindingFlags;

impl Binder<'_> {
    /// Rewrites `stmt`, a bound `try` statement, if a `var` in its `catch` block redeclares the parameter.
    pub(super) fn hoist_catch_variables(&mut self, stmt: &mut Stmt) {
        let Stmt::Try(try_stmt) = stmt else { return };
        let Some(CatchClause { param: Some(Pat::Ident(name)), body, .. }) = &mut try_stmt.handler else { return };
        let Some(parameter) = name.binding_id() else { return };
        if !self.scopes[parameter].flags.contains(BindingFlags::REDECLARED) {
            return;
        }
        let var_scope = self.scopes.function.var_scope;
        let outer_entry = self.scopes.iter_entries(&name.sym).find(|(_, entry)| entry.scope <= var_scope);
        let Some(variable) = outer_entry.and_then(|(_, entry)| entry.binding_id()) else { return };
        let mut declarators = Vec::new();
        let mut declared_ids = FxHashSet::default();
        for id in lower::hoist_variables(&mut body.stmts).iter().filter_map(Ident::binding_id) {
            self.scopes[id].write_count += 1;
            if declared_ids.insert(id) {
                let id = if id == parameter { variable } else { id };
                declarators
                    .push(ast::var_declarator(self.scopes.create_reference(id, DUMMY_SP, Access::Declare), None));
            }
        }
        if !declarators.is_empty() {
            let span = try_stmt.span;
            *stmt = ast::block_stmt(vec![ast::var_stmt(VarDeclKind::Var, declarators), stmt.take()], span);
        }
    }
}
