//! Function declarations in the blocks of sloppy code (ECMAScript Annex B.3.2).
//!
//! Such a function also assigns a `var` of the enclosing function. The binder makes that explicit, with
//! `let f = function () {}` at the start of the block and `var f = f` at the declaration, so that the code keeps its
//! behaviour under renaming and in strict output.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{BytePos, Span};
use swc_core::ecma::ast::*;

use super::Binder;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scope_builder::{Access, ScopeBuilder};
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind};

#[derive(Default)]
pub(super) struct BlockFunctions {
    /// The `var` that each function assigns, by the position of the function.
    hoisted_vars: FxHashMap<BytePos, BindingId>,
    /// The `var` and the `let` of each rewritten function.
    binding_pairs: Vec<(BindingId, BindingId)>,
}

impl BlockFunctions {
    /// Rewrites the function declarations in `stmts`, a bound block.
    fn rewrite_declarations(&mut self, stmts: &mut Vec<Stmt>, scopes: &mut ScopeBuilder) {
        let mut declarators: Vec<VarDeclarator> = Vec::new();
        for stmt in stmts.iter_mut() {
            let Stmt::Decl(Decl::Fn(FnDecl { ident, function, .. })) = stmt else { continue };
            let Some(lexical) = ident.binding_id() else { continue };
            if function.is_async || function.is_generator {
                continue;
            }
            let span = function.span;
            if scopes[lexical].flags.contains(BindingFlags::REDECLARED) {
                declarators.retain(|earlier| earlier.name.as_ident().is_none_or(|name| !name.has_same_binding(ident)));
            }
            declarators.push(ast::var_declarator(ident.clone(), Some(ast::function_expr(function.take()))));
            scopes[lexical].kind = BindingKind::Let;
            *stmt = match self.hoisted_vars.remove(&span.lo) {
                Some(var) => self.create_var_assignment(var, lexical, span, scopes),
                None => ast::empty_stmt(),
            };
        }
        if !declarators.is_empty() {
            stmts.retain(|stmt| !stmt.is_empty());
            stmts.insert(0, ast::var_stmt(VarDeclKind::Let, declarators));
        }
    }

    /// `var f = f`
    fn create_var_assignment(
        &mut self,
        var: BindingId,
        lexical: BindingId,
        span: Span,
        scopes: &mut ScopeBuilder,
    ) -> Stmt {
        // The function's `name` comes from the `let`, so the `var` is renamed if possible.
        scopes[var].flags |= BindingFlags::NEEDS_UNIQUE_NAME | BindingFlags::REDECLARED;
        self.binding_pairs.push((var, lexical));
        let value = Expr::Ident(scopes.create_reference(lexical, span, Access::Read));
        let name = scopes.create_reference(var, span, Access::Write);
        Stmt::Decl(ast::var_decl(VarDeclKind::Var, vec![ast::var_declarator(name, Some(value))], span))
    }

    /// Renames the `let` instead of each `var` that must keep its name. Runs after the whole module is bound.
    pub fn resolve_name_collisions(&self, scopes: &mut ScopeBuilder) {
        for &(var, lexical) in &self.binding_pairs {
            let binding = &scopes[var];
            if binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED)
                || binding.kind != BindingKind::Var
                || scopes[binding.scope].has_direct_eval
            {
                scopes[var].flags -= BindingFlags::NEEDS_UNIQUE_NAME;
                scopes[lexical].flags |= BindingFlags::NEEDS_UNIQUE_NAME;
            }
        }
    }
}

impl Binder<'_> {
    /// Declares a `var` for each block function in `stmt`, unless a lexical declaration or a parameter conflicts with
    /// it. Runs after the other declarations of the enclosing function.
    pub(super) fn hoist_block_functions(&mut self, stmt: &Stmt) {
        if self.is_first_pass() && !self.scopes.is_strict() && may_contain_blocks(stmt) {
            self.hoist_nested_functions(stmt, &mut Vec::new());
        }
    }

    fn hoist_nested_functions<'s>(&mut self, stmt: &'s Stmt, enclosing_lists: &mut Vec<&'s [Stmt]>) {
        ast::for_each_child_list(stmt, &mut |list| {
            for child in list {
                if let Stmt::Decl(Decl::Fn(decl)) = child
                    && !decl.function.is_async
                    && !decl.function.is_generator
                    && !enclosing_lists.iter().any(|outer| has_lexical_declaration(outer, &decl.ident.sym))
                {
                    self.declare_hoisted_var(decl);
                } else if may_contain_blocks(child) {
                    enclosing_lists.push(list);
                    self.hoist_nested_functions(child, enclosing_lists);
                    enclosing_lists.pop();
                }
            }
        });
    }

    fn declare_hoisted_var(&mut self, decl: &FnDecl) {
        if let Some((_, entry)) = self.scopes.find_entry(&decl.ident)
            && entry.scope >= self.scopes.function.scope
            && let Some(existing) = entry.binding_id()
            && !matches!(self.scopes[existing].kind, BindingKind::Var | BindingKind::Function)
        {
            return;
        }
        let var = self.declare_name(&decl.ident, BindingKind::Var);
        self.block_functions.hoisted_vars.insert(decl.function.span.lo, var);
    }

    pub(super) fn rewrite_block_functions(&mut self, stmts: &mut Vec<Stmt>) {
        if self.scopes.get_current().has_direct_eval || self.scopes.is_inside_with() {
            self.preserve_block_functions(stmts);
        } else {
            self.block_functions.rewrite_declarations(stmts, &mut self.scopes);
        }
    }

    /// Leaves the functions in `stmts` as written. That is correct only if every binding of the enclosing function that
    /// has the same name as one of them keeps that name.
    pub(super) fn preserve_block_functions(&mut self, stmts: &[Stmt]) {
        let function_scope = self.scopes.function.scope;
        for stmt in stmts {
            let Stmt::Decl(Decl::Fn(decl)) = stmt else { continue };
            let entries =
                self.scopes.iter_entries(&decl.ident.sym).take_while(|(_, entry)| entry.scope >= function_scope);
            for id in entries.filter_map(|(_, entry)| entry.binding_id()).collect::<Vec<_>>() {
                self.scopes[id].flags |= BindingFlags::MUST_NOT_BE_RENAMED;
            }
            self.module.needs_separate_scope |= self.scopes.is_outside_functions();
        }
    }
}

fn may_contain_blocks(stmt: &Stmt) -> bool {
    !matches!(stmt, Stmt::Expr(_) | Stmt::Decl(_) | Stmt::Return(_))
}

fn has_lexical_declaration(stmts: &[Stmt], name: &Atom) -> bool {
    let mut is_declared = false;
    for stmt in stmts {
        match stmt {
            Stmt::Decl(Decl::Var(var)) if var.kind == VarDeclKind::Var => {}
            Stmt::Decl(decl) => ast::for_each_declared_name(decl, &mut |ident| is_declared |= ident.sym == *name),
            _ => {}
        }
    }
    is_declared
}
