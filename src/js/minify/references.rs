//! Tracks facts about each binding, and keeps the reference counts accurate as code is removed.

use rustc_hash::FxHashMap;
use swc_core::ecma::ast::{AssignExpr, AssignOp, Expr, Ident, Pat, UpdateExpr};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::{Minifier, TopLevel};
use crate::js::ast::HasBinding;
use crate::js::semantic::fold::Value;
use crate::js::semantic::scopes::{Binding, BindingFlags, BindingId, BindingKind, ScopeId, Scopes};

bitflags::bitflags! {
#[derive(Clone, Copy)]
pub(super) struct BindingFacts: u8 {
const REFERENCED = 1;
/// Referenced before its declaration was visited.
const REFERENCED_EARLY = 1 << 1;
/// Has a value in `FlowFacts::constants`.
const CONSTANT = 1 << 2;
/// Always holds a function with an empty body.
const EMPTY_FUNCTION = 1 << 3;
}
}

/// What the traversal has established from the code visited so far.
#[derive(Clone)]
pub(super) struct FlowFacts {
    /// Indexed by `BindingId`.
    pub bindings: Vec<BindingFacts>,
    /// Indexed by `ScopeId`: whether a function declaration of the scope has been referenced, and so may have run.
    pub has_referenced_function: Vec<bool>,
    /// The values that replace all later reads of their bindings.
    pub constants: FxHashMap<BindingId, Value>,
    /// Whether a `with` body or unremovable dead code was skipped. Either may contain a jump to a label.
    pub has_unvisited_code: bool,
}

impl FlowFacts {
    pub fn new(scopes: &Scopes) -> Self {
        Self {
            bindings: vec![BindingFacts::empty(); scopes.bindings.len()],
            has_referenced_function: vec![false; scopes.scopes.len()],
            constants: FxHashMap::default(),
            has_unvisited_code: false,
        }
    }

    pub fn merge(&mut self, other: Self) {
        let Self { bindings, has_referenced_function, constants, has_unvisited_code } = other;
        for (facts, other_facts) in self.bindings.iter_mut().zip(bindings) {
            *facts |= other_facts;
        }
        for (flag, other_flag) in self.has_referenced_function.iter_mut().zip(has_referenced_function) {
            *flag |= other_flag;
        }
        self.constants.extend(constants);
        self.has_unvisited_code |= has_unvisited_code;
    }
}

impl Minifier<'_> {
    pub(super) fn record_reference(&mut self, id: BindingId) {
        self.facts.bindings[id.index()] |= BindingFacts::REFERENCED;
        let binding = &self.scopes[id];
        if binding.kind == BindingKind::Function || binding.flags.contains(BindingFlags::REDECLARED) {
            self.facts.has_referenced_function[binding.scope.index()] = true;
        }
    }

    pub(super) fn record_declaration(&mut self, id: BindingId) {
        let facts = &mut self.facts.bindings[id.index()];
        facts.set(BindingFacts::REFERENCED_EARLY, facts.contains(BindingFacts::REFERENCED));
    }

    /// Whether `reads` and `writes` cover every access to `binding`. They do not if `arguments` may alias it.
    pub(super) fn has_reliable_counts(&self, binding: &Binding) -> bool {
        let scope = &self.scopes[binding.scope];
        !binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED)
            && binding.kind != BindingKind::Import
            && !(scope.uses_arguments && !scope.is_strict && binding.kind == BindingKind::Parameter)
    }

    /// Whether `binding` keeps the value that its declaration gives it.
    pub(super) fn is_constant(&self, binding: &Binding) -> bool {
        binding.write_count == 0
            && !binding.flags.contains(BindingFlags::REDECLARED)
            && self.has_reliable_counts(binding)
    }

    /// Whether only references in this module depend on the declaration of `binding`.
    pub(super) fn is_module_private(&self, binding: &Binding) -> bool {
        self.has_reliable_counts(binding)
            && !binding.flags.contains(BindingFlags::EXPORTED)
            && (binding.scope != ScopeId::MODULE || self.config.options.tree_shaking)
    }

    /// Whether the value of `binding` can replace its only read. That would lose a `@__NO_SIDE_EFFECTS__` annotation.
    pub(super) fn is_read_once(&self, binding: &Binding) -> bool {
        binding.read_count == 1
            && !binding.flags.contains(BindingFlags::NO_SIDE_EFFECTS)
            && self.is_constant(binding)
            && self.is_module_private(binding)
    }

    pub(super) fn is_unused(&self, ident: &Ident) -> bool {
        self.scopes.get_binding(ident).is_some_and(|binding| {
            let is_removed_by_linker = binding.scope == ScopeId::MODULE && self.config.top_level == TopLevel::Parts;
            binding.read_count == 0
                && binding.write_count == 0
                && self.is_module_private(binding)
                && !is_removed_by_linker
        })
    }

    /// Whether an assignment to `ident` can neither throw nor run a setter.
    pub(super) fn is_assignable_without_effects(&self, ident: &Ident) -> bool {
        self.scopes.get_binding(ident).is_some_and(|binding| match binding.kind {
            BindingKind::Const | BindingKind::Import | BindingKind::InnerName => false,
            BindingKind::Let | BindingKind::Class => ident.span.lo > binding.span.lo,
            _ => true,
        })
    }

    /// Marks the binding of `ident` as removed, so that it gets no name, unless it has another declaration.
    pub(super) fn remove_declaration(&mut self, ident: &Ident) {
        if let Some(id) = ident.binding_id()
            && !self.scopes[id].flags.contains(BindingFlags::REDECLARED)
            && !matches!(self.scopes[id].kind, BindingKind::Parameter)
        {
            self.scopes[id].flags |= BindingFlags::REMOVED;
        }
    }

    /// Subtracts the references in `node`, which is being removed, from the counts of their bindings.
    pub(super) fn discard_references<'s>(&'s mut self, node: &impl VisitWith<ReferenceDiscarder<'s>>) {
        node.visit_with(&mut ReferenceDiscarder(self.scopes));
    }

    pub(super) fn discard_write(&mut self, ident: &Ident) {
        ReferenceDiscarder(self.scopes).decrement_counts(ident, 0, 1);
    }
}

pub(super) struct ReferenceDiscarder<'a>(&'a mut Scopes);

impl ReferenceDiscarder<'_> {
    fn decrement_counts(&mut self, ident: &Ident, reads: u32, writes: u32) {
        if let Some(id) = ident.binding_id() {
            let binding = &mut self.0[id];
            binding.read_count = binding.read_count.saturating_sub(reads);
            binding.write_count = binding.write_count.saturating_sub(writes);
        }
    }
}

impl Visit for ReferenceDiscarder<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(ident) => self.decrement_counts(ident, 1, 0),
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assign: &AssignExpr) {
        if let Some(target) = assign.left.as_ident() {
            self.decrement_counts(target, u32::from(assign.op != AssignOp::Assign), 1);
        }
        assign.visit_children_with(self);
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        match &*update.arg {
            Expr::Ident(target) => self.decrement_counts(target, 1, 1),
            other => other.visit_with(self),
        }
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        if !pattern.as_expr().is_some_and(|target| target.is_ident()) {
            pattern.visit_children_with(self);
        }
    }
}
