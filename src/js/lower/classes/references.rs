//! Lowers reads, writes and calls of private members and `super` properties to helper calls.

use swc_core::common::util::take::Take;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::ClassLowering;
use crate::js::ast::*;
use crate::js::lower::context::Context;

/// The variables that implement a lowered private name.
#[derive(Clone)]
pub(super) struct LoweredPrivate {
    /// For a field, the `WeakMap` of its values. Otherwise, the `WeakSet` of the objects that have the member.
    pub store: Ident,
    pub method: Option<Ident>,
    pub getter: Option<Ident>,
    pub setter: Option<Ident>,
}

/// A lowered reference. `get` and `set` are each a helper name and its trailing arguments, for the calls `get(object,
/// key, ...)` and `set(object, key, value, ...)`.
#[derive(Clone)]
struct Reference {
    span: Span,
    object: Expr,
    key: Expr,
    get: (&'static str, Option<Expr>),
    set: (&'static str, Vec<Expr>),
}

impl Reference {
    fn into_read(self) -> Expr {
        helper_call(self.get.0, [self.object, self.key].into_iter().chain(self.get.1), self.span)
    }

    fn into_write(self, value: Expr) -> Expr {
        helper_call(self.set.0, [self.object, self.key, value].into_iter().chain(self.set.1), self.span)
    }

    /// Returns a member expression that can be a destructuring target.
    fn into_target(self) -> Expr {
        let args = [helper_expr(self.set.0, self.span), self.object, self.key].into_iter().chain(self.set.1);
        member_expr(helper_call("__assignable", args, self.span), "_")
    }

    /// Caches the operands, and returns an equivalent reference for use immediately after this one.
    fn cache_operands(&mut self, cx: &mut Context) -> Self {
        let (object, key) = (cx.cache_for_immediate_use(&mut self.object), cx.cache_for_immediate_use(&mut self.key));
        Self { span: self.span, object, key, get: self.get.clone(), set: self.set.clone() }
    }
}

impl ClassLowering<'_, '_> {
    pub(super) fn find_private(&self, name: &PrivateName) -> Option<&LoweredPrivate> {
        self.privates.get(&name.name)?.last()?.as_ref()
    }

    fn take_private_reference(&mut self, member: &mut MemberExpr) -> Option<Reference> {
        let private = self.find_private(member.prop.as_private_name()?)?.clone();
        self.visit_mut_expr(&mut member.obj);
        let get = match private.method {
            Some(method) => ("__privateMethod", Some(method.into())),
            None => ("__privateGet", private.getter.map(Into::into)),
        };
        let set = ("__privateSet", private.setter.into_iter().map(Into::into).collect());
        let key = Ident { span: member.prop.span(), ..private.store }.into();
        Some(Reference { span: member.span, object: *member.obj.take(), key, get, set })
    }

    fn take_super_reference(&mut self, member: &mut SuperPropExpr) -> Option<Reference> {
        if !self.method.lowers_super {
            return None;
        }
        let home = self.method.home.clone()?;
        let owner = self.reference_name(&home.owner);
        let home = if home.is_prototype { member_expr(owner, "prototype") } else { owner };
        member.prop.visit_mut_with(self);
        let key = match &mut member.prop {
            SuperProp::Ident(name) => string_literal_at(name.sym.clone(), name.span),
            SuperProp::Computed(key) => *key.expr.take(),
        };
        let mut set_args = vec![home.clone()];
        if !self.is_strict {
            set_args.push(boolean_literal(true));
        }
        let object = self.lower_this(member.obj.span);
        Some(Reference {
            span: member.span,
            object,
            key,
            get: ("__superGet", Some(home)),
            set: ("__superSet", set_args),
        })
    }

    /// Visits `expr` and moves its operands into the result, if it is a reference that must be lowered.
    fn take_reference(&mut self, expr: &mut Expr) -> Option<Reference> {
        match expr {
            Expr::Member(member) => self.take_private_reference(member),
            Expr::SuperProp(member) => self.take_super_reference(member),
            _ => None,
        }
    }

    pub(super) fn lower_target(&mut self, target: &mut Expr) {
        match self.take_reference(target) {
            Some(reference) => *target = reference.into_target(),
            None => target.visit_mut_children_with(self),
        }
    }

    /// Lowers `expr` and visits its operands, if it uses a lowered reference. Otherwise returns false and changes
    /// nothing.
    #[inline(never)]
    pub(super) fn lower_reference(&mut self, expr: &mut Expr) -> bool {
        let lowered = match expr {
            Expr::Member(_) | Expr::SuperProp(_) => self.take_reference(expr).map(Reference::into_read),
            Expr::Assign(assignment) => self.lower_assignment(assignment),
            Expr::Update(update) => self.lower_update(update),
            Expr::Call(_) | Expr::TaggedTpl(_) => self.lower_call(expr),
            Expr::Bin(binary) => self.lower_brand_check(binary),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, span }) => self
                .take_reference(arg)
                .map(|reference| helper_call("__superDelete", [reference.object, reference.key], *span)),
            _ => None,
        };
        let Some(lowered) = lowered else { return false };
        *expr = lowered;
        true
    }

    fn lower_assignment(&mut self, assignment: &mut AssignExpr) -> Option<Expr> {
        let mut reference = match assignment.left.as_mut_simple()? {
            SimpleAssignTarget::Member(member) => self.take_private_reference(member)?,
            SimpleAssignTarget::SuperProp(member) => self.take_super_reference(member)?,
            _ => return None,
        };
        self.visit_mut_expr(&mut assignment.right);
        let (value, span) = (*assignment.right.take(), assignment.span);
        let Some(op) = assignment.op.to_update() else { return Some(reference.into_write(value)) };
        let cached = reference.cache_operands(self.cx);
        Some(if op.may_short_circuit() {
            binary_expr(op, reference.into_read(), cached.into_write(value), span)
        } else {
            reference.into_write(binary_expr(op, cached.into_read(), value, span))
        })
    }

    /// Applies the operator to a temporary variable, so that the engine performs the numeric conversion.
    fn lower_update(&mut self, update: &mut UpdateExpr) -> Option<Expr> {
        let mut reference = self.take_reference(&mut update.arg)?;
        let (cached, value) = (reference.cache_operands(self.cx), self.cx.create_temporary());
        let load = assign_variable(&value, cached.into_read());
        let step = UpdateExpr { arg: Box::new(identifier_expr(&value)), ..*update }.into();
        if update.prefix {
            return Some(reference.into_write(sequence_expr(vec![load, step])));
        }
        let old_value = self.cx.create_temporary();
        let write = reference.into_write(sequence_expr(vec![load, assign_variable(&old_value, step), value.into()]));
        Some(sequence_expr(vec![write, old_value.into()]))
    }

    fn lower_call(&mut self, expr: &mut Expr) -> Option<Expr> {
        let mut reference = self.take_reference(get_callee_mut(expr)?)?;
        let receiver = self.cx.cache_for_immediate_use(&mut reference.object);
        get_callee_mut(expr)?.take();
        expr.visit_mut_children_with(self);
        *get_callee_mut(expr)? = reference.into_read();
        pass_receiver(expr, receiver);
        Some(expr.take())
    }

    fn lower_brand_check(&mut self, binary: &mut BinExpr) -> Option<Expr> {
        let store = identifier_expr(&self.find_private(binary.left.as_private_name()?)?.store);
        self.visit_mut_expr(&mut binary.right);
        Some(helper_call("__privateIn", [store, *binary.right.take()], binary.span))
    }
}
