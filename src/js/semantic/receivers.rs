//! Records how a module's functions use `this`, so that the linker can decide whether `namespace.f()` may become `f()`.

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;

use super::bind::{Binder, ExprContext};
use super::scope_builder::ScopeBuilder;
use super::scopes::{BindingFlags, BindingId, ScopeId, ScopeKind};
use crate::js::ast::{self, HasBinding};

#[derive(Default)]
pub(crate) struct Receivers {
    /// The `name` of each `this.name` that is read outside classes, methods and prototypes. May contain duplicates.
    pub property_names: Vec<Atom>,
    /// The current function has used `this` so far.
    pub(super) uses_this: bool,
    pub(super) counts: ReceiverCounts,
    /// The top-level variables whose object literal has a method that uses `this`.
    objects_with_methods: FxHashSet<BindingId>,
}

/// Running totals, outside classes. The difference before and after a declaration gives what the declaration contains.
#[derive(Clone, Copy, Default)]
pub(super) struct ReceiverCounts {
    /// The functions and methods that use `this`.
    readers: u32,
    /// The `readers` that are neither methods nor nested in another function.
    top_level_readers: u32,
    /// The calls such as `f.apply(this)` that forward the `this` of a top-level function.
    forwarding_calls: u32,
}

impl Receivers {
    pub(super) fn record_forwarding_call(&mut self, scopes: &ScopeBuilder) {
        let mut parent = scopes[scopes.function.this_scope].parent;
        if scopes[parent].kind == ScopeKind::InnerName {
            parent = scopes[parent].parent;
        }
        self.counts.forwarding_calls += u32::from(parent == ScopeId::MODULE);
    }

    /// Sets the flags of `name`, whose value is the function that was bound since the snapshot `before`.
    #[inline]
    pub(super) fn classify_function(&self, name: &Ident, before: ReceiverCounts, scopes: &mut ScopeBuilder) {
        if scopes.is_outside_functions()
            && let Some(id) = name.binding_id()
        {
            if self.counts.top_level_readers > before.top_level_readers {
                scopes[id].flags |= BindingFlags::USES_THIS;
            } else if self.counts.forwarding_calls == before.forwarding_calls && scopes.is_first_pass() {
                scopes[id].flags |= BindingFlags::IGNORES_THIS;
            }
        }
    }

    /// Sets the flags of the top-level names in `target`, whose `initializer` was bound since the snapshot `before`.
    pub(super) fn classify_declarator(
        &mut self,
        target: &Pat,
        initializer: &Expr,
        before: ReceiverCounts,
        scopes: &mut ScopeBuilder,
    ) {
        let has_readers = self.counts.readers > before.readers;
        let has_methods = |object: &Expr| match object {
            Expr::Ident(name) => name.binding_id().is_some_and(|id| self.objects_with_methods.contains(&id)),
            _ => object.is_object() && has_readers,
        };
        let extracts_method = match (target, initializer) {
            (Pat::Ident(name), Expr::Arrow(_) | Expr::Fn(_)) => return self.classify_function(name, before, scopes),
            (Pat::Ident(name), Expr::Object(_)) => {
                if has_readers {
                    self.objects_with_methods.extend(name.binding_id());
                }
                return;
            }
            (Pat::Ident(_), Expr::Member(member)) => has_methods(&member.obj),
            (Pat::Object(_), object) => has_methods(object),
            _ => false,
        };
        if extracts_method || self.counts.top_level_readers > before.top_level_readers {
            ast::for_each_pattern_name(target, &mut |name| {
                if let Some(id) = name.binding_id() {
                    scopes[id].flags |= BindingFlags::USES_THIS;
                }
            });
        }
    }
}

impl Binder<'_> {
    fn is_tracking_receivers(&self) -> bool {
        self.input.options.bundle && self.module.is_certainly_esm && !self.early_errors.is_in_class()
    }

    #[inline]
    pub(super) fn record_this_property(&mut self, member: &MemberExpr, context: ExprContext) {
        if member.obj.is_this()
            && !context.is_assignment_target()
            && !self.early_errors.is_in_method()
            && self.is_tracking_receivers()
        {
            self.receivers.property_names.extend(ast::get_static_property(&member.prop).cloned());
        }
    }

    /// Must be called before leaving a function that uses `this`.
    pub(super) fn record_this_reader(&mut self, is_top_level: bool) {
        if self.is_tracking_receivers() {
            self.receivers.counts.readers += 1;
            self.receivers.counts.top_level_readers += u32::from(is_top_level && !self.early_errors.is_in_method());
        }
    }

    /// Binds the right side of `assignment`. A variable uses `this` if any value that is assigned to it does.
    #[inline]
    pub(super) fn bind_assigned_value(&mut self, assignment: &mut AssignExpr) {
        let name_count = self.receivers.property_names.len();
        let reader_count = self.receivers.counts.readers;
        self.bind_expr(&mut assignment.right);
        if let Some(id) = assignment.left.as_ident().and_then(|target| target.binding_id())
            && self.scopes[id].scope == ScopeId::MODULE
            && (self.receivers.counts.readers > reader_count
                || assignment
                    .right
                    .as_ident()
                    .is_some_and(|value| self.scopes.has_flag(value, BindingFlags::USES_THIS)))
        {
            self.scopes[id].flags |= BindingFlags::USES_THIS;
        }
        // The receiver of a function that is assigned to a prototype is an instance, not a namespace.
        let is_prototype = |member: &MemberExpr| member.prop.is_ident_with("prototype");
        if self.receivers.property_names.len() > name_count
            && let AssignTarget::Simple(SimpleAssignTarget::Member(target)) = &assignment.left
            && (is_prototype(target) || target.obj.as_member().is_some_and(is_prototype))
        {
            self.receivers.property_names.truncate(name_count);
        }
    }
}
