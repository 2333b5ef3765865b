//! Minifies declarations: finds constants, and removes unused bindings and dead code.

use swc_core::ecma::ast::*;
use swc_ecma_visit::VisitMutWith;

use super::Minifier;
use super::operators::estimate_printed_length;
use super::references::BindingFacts;
use super::statements::ListKind;
use crate::js::ast::{self, HasBinding, empty_stmt, is_undefined};
use crate::js::semantic::fold::Value;
use crate::js::semantic::scopes::{BindingFlags, BindingId, ScopeId};
use crate::js::semantic::side_effects::{Callable, analyze_class_with};

/// Removing a declaration can make another unused. This many passes find nearly all of them.
const MAX_REMOVAL_PASSES: u32 = 4;
/// The cost of a declaration and of a read, in bytes of a repeated literal, which compresses far better than a name.
const DECLARATION_COST: usize = 12;
const READ_COST: usize = 4;

/// Whether `stmt` declares a binding in its enclosing block, and so cannot move to another block.
pub(super) fn is_block_scoped(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Decl(Decl::Var(declaration)) => declaration.kind != VarDeclKind::Var,
        _ => stmt.is_decl(),
    }
}

impl Minifier<'_> {
    /// Records the facts about `function` that hold from the start of its statement list, because it is hoisted.
    pub(super) fn record_hoisted_function(&mut self, function: &FnDecl) {
        let Some(id) = function.ident.binding_id() else { return };
        let binding = &self.scopes[id];
        if !self.has_reliable_counts(binding) {
            self.facts.has_referenced_function[binding.scope.index()] = true;
        } else if self.is_constant(binding) && Callable::Function(&function.function).is_noop() {
            self.facts.bindings[id.index()] |= BindingFacts::EMPTY_FUNCTION;
        }
    }

    /// `list_kind` is the kind of the enclosing statement list, or `None` if `declaration` is in a loop head.
    pub(super) fn visit_var_decl(&mut self, declaration: &mut VarDecl, list_kind: Option<ListKind>) {
        let mut is_never_assigned = true;
        for declarator in &mut declaration.decls {
            for_each_binding(&declarator.name, &mut |id| {
                self.record_declaration(id);
                let binding = &self.scopes[id];
                is_never_assigned &= self.is_constant(binding) && !binding.flags.contains(BindingFlags::EXPORTED);
            });
            declarator.init.visit_mut_with(self);
            declarator.name.visit_mut_with(self);
            // A `switch` can jump past a declaration, and a `var` can be read outside its block.
            if matches!(list_kind, Some(ListKind::Body | ListKind::Parts))
                || (list_kind == Some(ListKind::Block) && declaration.kind != VarDeclKind::Var)
            {
                self.record_known_value(declarator, declaration.kind);
            }
        }
        if declaration.kind == VarDeclKind::Const && is_never_assigned && list_kind != Some(ListKind::Parts) {
            declaration.kind = VarDeclKind::Let;
        }
        if declaration.kind == VarDeclKind::Let {
            for declarator in &mut declaration.decls {
                if declarator.name.is_ident() {
                    declarator.init.take_if(|value| is_undefined(value));
                }
            }
        }
    }

    /// Records the value of `declarator` if it is a constant or an empty function. Code visited after a declaration
    /// also runs after it, unless that code is in a hoisted function that is already referenced.
    fn record_known_value(&mut self, declarator: &VarDeclarator, kind: VarDeclKind) {
        let Some(id) = declarator.name.as_ident().and_then(|name| name.binding_id()) else { return };
        let (binding, Some(value)) = (&self.scopes[id], &declarator.init) else { return };
        // In an import cycle, another module can call an exported function before this declaration runs.
        let is_exposed =
            kind == VarDeclKind::Var && binding.scope == ScopeId::MODULE && self.config.has_exported_function;
        let may_be_read_early = is_exposed || self.facts.has_referenced_function[binding.scope.index()];
        if !self.is_constant(binding) || (may_be_read_early && binding.flags.contains(BindingFlags::CAPTURED)) {
            return;
        }
        if Callable::from_expr(value).is_some_and(Callable::is_noop) {
            self.facts.bindings[id.index()] |= BindingFacts::EMPTY_FUNCTION;
        } else if let Some(value) = Value::from_expr(value) {
            let (length, reads) = (estimate_printed_length(&value), binding.read_count as usize);
            let saved_bytes = if self.is_module_private(binding) { length + DECLARATION_COST } else { 0 };
            if length.saturating_sub(READ_COST) * reads <= saved_bytes {
                self.facts.bindings[id.index()] |= BindingFacts::CONSTANT;
                self.facts.constants.insert(id, value);
            }
        }
    }

    /// Removes the declarations in `stmts` that have no references and no side effects.
    pub(super) fn remove_unused_declarations(&mut self, stmts: &mut [Stmt]) {
        for _ in 0..MAX_REMOVAL_PASSES {
            let mut has_removed = false;
            for stmt in stmts.iter_mut().rev() {
                has_removed |= self.remove_if_unused(stmt);
            }
            if !has_removed {
                break;
            }
        }
    }

    fn remove_if_unused(&mut self, stmt: &mut Stmt) -> bool {
        let Stmt::Decl(declaration) = stmt else { return false };
        let name = match declaration {
            Decl::Fn(function) if self.is_unused(&function.ident) => &function.ident,
            Decl::Class(class) if self.is_unused(&class.ident) => {
                if !analyze_class_with(&class.class, self.scopes, self.get_side_effect_options()).is_removable() {
                    return false;
                }
                &class.ident
            }
            Decl::Var(declaration) => return self.remove_unused_declarators(&mut declaration.decls),
            _ => return false,
        };
        self.remove_declaration(name);
        self.discard_references(stmt);
        *stmt = empty_stmt();
        true
    }

    /// Returns whether a declarator was removed.
    pub(super) fn remove_unused_declarators(&mut self, declarators: &mut Vec<VarDeclarator>) -> bool {
        let previous_len = declarators.len();
        declarators.retain(|declarator| {
            let Some(name) = declarator.name.as_ident().filter(|name| self.is_unused(name)) else { return true };
            if declarator.init.as_ref().is_some_and(|value| !self.is_removable(value)) {
                return true;
            }
            self.remove_declaration(name);
            self.discard_references(&declarator.init);
            false
        });
        declarators.len() < previous_len
    }

    /// Removes the unreachable `stmt`, and returns a statement with the declarations that must remain.
    pub(super) fn remove_dead_code(&mut self, stmt: Stmt) -> Option<Stmt> {
        let mut declarators = Vec::new();
        let mut declare = |name: &Ident| declarators.push(ast::var_declarator(name.clone(), None));
        let kind = match &stmt {
            Stmt::Decl(Decl::Fn(_) | Decl::Using(_)) => return Some(stmt),
            Stmt::Decl(declaration) if is_block_scoped(&stmt) => {
                ast::for_each_declared_name(declaration, &mut declare);
                VarDeclKind::Let
            }
            _ if self.has_sloppy_function(&stmt) => {
                self.facts.has_unvisited_code = true;
                return Some(stmt);
            }
            _ => {
                ast::for_each_var_name(&stmt, &mut declare);
                VarDeclKind::Var
            }
        };
        self.discard_references(&stmt);
        for id in declarators.iter().filter_map(|declarator| declarator.name.as_ident()?.binding_id()) {
            self.record_declaration(id);
        }
        let span = declarators.first()?.span;
        Some(Stmt::Decl(ast::var_decl(kind, declarators, span)))
    }

    /// Whether `stmt` contains a sloppy mode function declaration, which may also declare a `var` outside its block.
    fn has_sloppy_function(&self, stmt: &Stmt) -> bool {
        if let Stmt::Decl(Decl::Fn(function)) = stmt {
            return self
                .scopes
                .get_binding(&function.ident)
                .is_some_and(|binding| !self.scopes[binding.scope].is_strict);
        }
        let mut is_found = false;
        ast::for_each_child_list(stmt, &mut |children| {
            is_found = is_found || children.iter().any(|child| self.has_sloppy_function(child));
        });
        is_found
    }

    /// Whether `stmts` can move into a new block: no code outside them refers to their block-scoped bindings.
    pub(super) fn can_move_into_block(&self, stmts: &[Stmt], has_hoisted_functions: bool) -> bool {
        let mut is_contained = true;
        let mut check_binding = |id: BindingId| {
            let flags = self.scopes[id].flags;
            let is_visible_outside = self.facts.bindings[id.index()].contains(BindingFacts::REFERENCED_EARLY)
                || flags.contains(BindingFlags::MUST_NOT_BE_RENAMED)
                || (has_hoisted_functions && flags.contains(BindingFlags::CAPTURED));
            is_contained &= !is_visible_outside;
        };
        for stmt in stmts.iter().filter(|stmt| is_block_scoped(stmt)) {
            let Stmt::Decl(Decl::Var(declaration)) = stmt else { return false };
            for declarator in &declaration.decls {
                for_each_binding(&declarator.name, &mut check_binding);
            }
        }
        is_contained
    }
}

pub(super) fn for_each_binding(pattern: &Pat, visit: &mut impl FnMut(BindingId)) {
    ast::for_each_pattern_name(pattern, &mut |name| {
        if let Some(id) = name.binding_id() {
            visit(id);
        }
    });
}
