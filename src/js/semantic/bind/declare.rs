//! Hoists the declarations of a scope before its code is bound, and reports redeclarations.

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::Binder;
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::semantic::scope_builder::EntryKind;
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, ScopeId, ScopeKind};

impl Binder<'_> {
    /// Declares `ident` in the current scope, or returns the existing binding that it redeclares.
    pub(super) fn declare_name(&mut self, ident: &Ident, kind: BindingKind) -> BindingId {
        let scope = self.scopes.current;
        let (existing, colliding) = self.find_declarations_in_scope(ident);
        if let Some(existing) = existing {
            let is_import = kind == BindingKind::Import;
            if !self.typescript.is_enabled || is_import == (self.scopes[existing].kind == BindingKind::Import) {
                if !self.is_redeclaration_allowed(existing, kind) {
                    self.report_redeclaration(ident, existing);
                }
                self.scopes[existing].flags |= BindingFlags::REDECLARED;
                return existing;
            }
            // In TypeScript, an import that has the name of a local value can only be a type.
            self.typescript.imports.shadowed_names.insert(ident.sym.clone());
            if is_import {
                return self.scopes.create_binding(ident, kind, scope);
            }
        }
        let id = self.scopes.create_binding(ident, kind, scope);
        if let Some(colliding) = colliding {
            let keeps_name = self.scopes.get_previous_binding(ident).is_some()
                && self.scopes[colliding].kind != BindingKind::Parameter;
            self.scopes[if keeps_name { colliding } else { id }].flags |= BindingFlags::NEEDS_UNIQUE_NAME;
        }
        self.scopes.push_entry(&ident.sym, ident.binding_key(), EntryKind::Binding(id), None);
        id
    }

    /// Returns the binding of the current scope that `ident` redeclares, and a different binding with the same name.
    #[inline]
    fn find_declarations_in_scope(&self, ident: &Ident) -> (Option<BindingId>, Option<BindingId>) {
        // A function body that has a separate scope still conflicts with the parameters.
        let scope = self.scopes.get_current();
        let outermost = if scope.kind == ScopeKind::FunctionBody { scope.parent } else { self.scopes.current };
        let mut colliding = None;
        for (_, entry) in self.scopes.iter_entries(&ident.sym).take_while(|(_, entry)| entry.scope >= outermost) {
            if entry.matches_key(ident.binding_key()) {
                return (entry.binding_id(), colliding);
            }
            colliding = colliding.or(entry.binding_id());
        }
        (None, colliding)
    }

    fn is_redeclaration_allowed(&self, existing: BindingId, kind: BindingKind) -> bool {
        use BindingKind::*;
        let are_functions_lexical = match self.scopes.get_current().kind {
            ScopeKind::Module => self.module.is_parsed_as_module && !self.typescript.is_enabled,
            ScopeKind::Block => true,
            _ => false,
        };
        let is_sloppy = !self.scopes.is_strict();
        match (self.scopes[existing].kind, kind) {
            (Var | Parameter, Var) => true,
            (Function, Function) if are_functions_lexical => is_sloppy && self.scopes.current != ScopeId::MODULE,
            (Var | Parameter | Function, Var | Function) => !are_functions_lexical,
            (Parameter, Parameter) => is_sloppy,
            _ => false,
        }
    }

    #[cold]
    pub(super) fn report_redeclaration(&mut self, ident: &Ident, existing: BindingId) {
        self.reporter.report_redeclaration(&ident.sym, [self.scopes[existing].span, ident.span]);
    }

    pub(super) fn declare_pattern(&mut self, pattern: &Pat, kind: BindingKind) {
        ast::for_each_pattern_name(pattern, &mut |ident| {
            self.declare_name(ident, kind);
        });
    }

    /// Declares the block-scoped names of `decl`. [`Self::declare_vars`] handles `var`.
    pub(super) fn declare_lexical_names(&mut self, decl: &Decl) {
        let kind = match decl {
            Decl::Var(var) if var.kind == VarDeclKind::Let => BindingKind::Let,
            Decl::Var(var) if var.kind == VarDeclKind::Const => BindingKind::Const,
            Decl::Using(_) => BindingKind::Const,
            Decl::Class(_) => BindingKind::Class,
            Decl::Fn(function) => return self.declare_function(function),
            _ => return,
        };
        ast::for_each_declared_name(decl, &mut |ident| {
            self.declare_name(ident, kind);
        });
    }

    fn declare_function(&mut self, FnDecl { ident, function, .. }: &FnDecl) {
        let id = self.declare_name(ident, BindingKind::Function);
        self.record_purity_annotation(id, &**function);
        if self.scopes.get_current().kind != ScopeKind::Block {
            return;
        }
        self.info.is_strict_mode_sensitive = true;
        // A sloppy block may redeclare a plain function, but not a generator or an async function.
        if function.is_async || function.is_generator {
            if self.scopes[id].flags.contains(BindingFlags::REDECLARED) && !self.scopes.is_strict() {
                self.report_redeclaration(ident, id);
            }
            self.scopes[id].kind = BindingKind::Let;
        }
    }

    /// Declares the block-scoped names of `stmt`, which is directly in a statement list.
    pub(super) fn declare_statement(&mut self, stmt: &mut Stmt) {
        // Nothing can jump to the label of a function declaration, so the label is removed.
        if stmt.is_labeled()
            && let Some(function) = get_labeled_function(stmt)
        {
            self.check_statement_body(function, true);
            *stmt = function.take();
        }
        if let Stmt::Decl(decl) = stmt {
            self.declare_lexical_names(decl);
        }
    }

    pub(super) fn declare_vars(&mut self, stmt: &Stmt) {
        ast::for_each_var_name(stmt, &mut |ident| {
            self.declare_name(ident, BindingKind::Var);
        });
    }

    /// Copies the `@__NO_SIDE_EFFECTS__` annotation of `function` to its binding `id`.
    pub(super) fn record_purity_annotation(&mut self, id: BindingId, function: &impl HasPurity) {
        if function.is_pure() && self.is_first_pass() {
            self.scopes[id].flags |= BindingFlags::NO_SIDE_EFFECTS;
        }
    }
}

fn get_labeled_function(mut stmt: &mut Stmt) -> Option<&mut Stmt> {
    while let Stmt::Labeled(labeled) = stmt {
        stmt = &mut labeled.body;
    }
    matches!(stmt, Stmt::Decl(Decl::Fn(_))).then_some(stmt)
}
