//! Inlines the initializer of a variable that is read once into that read, if it is in the next statement.
//!
//! The initializer is then evaluated after everything that the statement evaluates before the read. The search for the
//! read follows evaluation order, and stops at the first operation that the initializer cannot be moved across.

use std::ops::ControlFlow::{self, Break, Continue};

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::Minifier;
use super::reordering::{Dependency, ValueEffects};
use super::statements::ListKind;
use crate::js::ast::{HasBinding, Operand, get_global_name};
use crate::js::semantic::scopes::BindingId;
use crate::js::semantic::side_effects::{EffectSummary, analyze_expr, get_global_member, is_pure_operation};

/// The number of nodes that one substitution may visit.
const MAX_VISITED_NODES: u32 = 128;
/// The number of trailing `var` declarators that are searched for one with an initializer.
const MAX_SEARCHED_DECLARATORS: usize = 8;

/// An attempt to replace the read of `binding` with `value`.
struct Substitution<'a> {
    binding: BindingId,
    value: &'a mut Box<Expr>,
    value_effects: ValueEffects,
    remaining_nodes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Substituted,
    Blocked,
}

/// `Continue` if the read was not found and the value can move across the visited code.
type Step = ControlFlow<Outcome>;

fn continue_if(can_cross: bool) -> Step {
    if can_cross { Continue(()) } else { Break(Outcome::Blocked) }
}

impl Substitution<'_> {
    /// Moves across an operation that may run arbitrary code.
    fn cross_side_effect(&self) -> Step {
        continue_if(self.value_effects.dependency < Dependency::Unknown)
    }

    fn cross_assignment(&self) -> Step {
        continue_if(self.value_effects.dependency == Dependency::None)
    }

    /// Moves into code that runs conditionally.
    fn enter_branch(&self) -> Step {
        continue_if(self.value_effects.is_side_effect_free)
    }
}

impl Minifier<'_> {
    /// Inlines declarators from the end of `out` into `target`, and returns whether it inlined any. `target` must be
    /// evaluated next, exactly once, and in the same scope.
    pub(super) fn inline_preceding_declarators(
        &mut self,
        out: &mut Vec<Stmt>,
        target: &mut Expr,
        list_kind: ListKind,
    ) -> bool {
        let mut has_inlined = false;
        while let Some(Stmt::Decl(Decl::Var(declaration))) = out.last_mut() {
            // A `var` declarator without an initializer has no effect at its position, so it can be skipped.
            let search_limit = if declaration.kind == VarDeclKind::Var { MAX_SEARCHED_DECLARATORS } else { 1 };
            let mut candidates = declaration.decls.iter().enumerate().rev().take(search_limit);
            let Some((index, _)) = candidates.find(|(_, declarator)| declarator.init.is_some()) else { break };
            if !self.inline_declarator(&mut declaration.decls[index], target, list_kind) {
                break;
            }
            has_inlined = true;
            declaration.decls.remove(index);
            if declaration.decls.is_empty() {
                out.pop();
            }
        }
        has_inlined
    }

    fn inline_declarator(&mut self, declarator: &mut VarDeclarator, target: &mut Expr, list_kind: ListKind) -> bool {
        let (Pat::Ident(name), Some(value)) = (&declarator.name, &mut declarator.init) else { return false };
        let Some(binding) = name.binding_id() else { return false };
        if !self.is_read_once(&self.scopes[binding]) || self.has_observable_inferred_name(value) {
            return false;
        }
        // Inlining must not prevent the linker from removing a part that it could remove before.
        if list_kind == ListKind::Parts {
            match (analyze_expr(value, self.scopes), analyze_expr(target, self.scopes)) {
                (EffectSummary::None | EffectSummary::ReadsState, _)
                | (EffectSummary::WritesState, EffectSummary::WritesState) => {}
                _ => return false,
            }
        }
        let Some(value_effects) = self.analyze_value(value) else { return false };
        let mut substitution = Substitution { binding, value, value_effects, remaining_nodes: MAX_VISITED_NODES };
        let is_inlined = self.substitute_in_expr(target, &mut substitution) == Break(Outcome::Substituted);
        if is_inlined {
            self.discard_references(&Expr::Ident(name.id.clone()));
            self.remove_declaration(name);
        }
        is_inlined
    }

    fn substitute_in_expr(&mut self, expr: &mut Expr, substitution: &mut Substitution) -> Step {
        continue_if(substitution.remaining_nodes > 0)?;
        substitution.remaining_nodes -= 1;
        if expr.as_ident().and_then(Ident::binding_id) == Some(substitution.binding) {
            *expr = *substitution.value.take();
            return Break(Outcome::Substituted);
        }
        let step = self.substitute_in_children(expr, substitution);
        if step == Break(Outcome::Substituted) {
            self.rewrite_expr(expr);
        }
        step
    }

    fn substitute_in_children(&mut self, expr: &mut Expr, substitution: &mut Substitution) -> Step {
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => Continue(()),
            Expr::Ident(_) | Expr::This(_) => continue_if(self.can_cross_leaf(substitution.value_effects, expr)),
            Expr::Member(member) if get_global_name(&member.obj).is_some() && !member.prop.is_computed() => {
                continue_if(self.can_cross_leaf(substitution.value_effects, expr))
            }
            Expr::Member(member) => {
                self.substitute_in_member(member, substitution)?;
                substitution.cross_side_effect()
            }
            Expr::Unary(unary) => {
                match Operand::from_unary_op(unary.op) {
                    Some(Operand::Delete) if unary.arg.is_ident() => return Break(Outcome::Blocked),
                    Some(operand) => self.substitute_in_operand(&mut unary.arg, operand, substitution)?,
                    None => self.substitute_in_expr(&mut unary.arg, substitution)?,
                }
                if matches!(unary.op, UnaryOp::Bang | UnaryOp::TypeOf | UnaryOp::Void) {
                    Continue(())
                } else {
                    substitution.cross_side_effect()
                }
            }
            Expr::Update(update) => {
                if let Expr::Member(member) = &mut *update.arg {
                    self.substitute_in_member(member, substitution)?;
                }
                continue_if(update.arg.is_ident() || update.arg.is_member())?;
                substitution.cross_assignment()
            }
            Expr::Bin(binary) => {
                self.substitute_in_expr(&mut binary.left, substitution)?;
                if binary.op.may_short_circuit() {
                    substitution.enter_branch()?;
                }
                self.substitute_in_expr(&mut binary.right, substitution)?;
                if is_pure_operation(binary) { Continue(()) } else { substitution.cross_side_effect() }
            }
            Expr::Cond(conditional) => {
                self.substitute_in_expr(&mut conditional.test, substitution)?;
                substitution.enter_branch()?;
                self.substitute_in_expr(&mut conditional.cons, substitution)?;
                self.substitute_in_expr(&mut conditional.alt, substitution)
            }
            Expr::Seq(sequence) => {
                sequence.exprs.iter_mut().try_for_each(|expr| self.substitute_in_expr(expr, substitution))
            }
            Expr::Assign(assign) => self.substitute_in_assignment(assign, substitution),
            Expr::Call(call) => {
                continue_if(!is_module_call(call))?;
                if let Callee::Expr(callee) = &mut call.callee {
                    self.substitute_in_operand(callee, Operand::Callee, substitution)?;
                }
                self.substitute_in_list(call.args.iter_mut(), substitution)?;
                substitution.cross_side_effect()
            }
            Expr::New(new) => {
                self.substitute_in_expr(&mut new.callee, substitution)?;
                self.substitute_in_list(new.args.iter_mut().flatten(), substitution)?;
                substitution.cross_side_effect()
            }
            Expr::OptChain(chain) => {
                match &mut *chain.base {
                    OptChainBase::Member(member) => self.substitute_in_expr(&mut member.obj, substitution)?,
                    OptChainBase::Call(call) => {
                        self.substitute_in_operand(&mut call.callee, Operand::Callee, substitution)?
                    }
                }
                Break(Outcome::Blocked)
            }
            Expr::Array(array) => self.substitute_in_list(array.elems.iter_mut().flatten(), substitution),
            Expr::Object(object) => {
                object.props.iter_mut().try_for_each(|property| self.substitute_in_property(property, substitution))
            }
            Expr::Tpl(template) => {
                for part in &mut template.exprs {
                    self.substitute_in_expr(part, substitution)?;
                    substitution.cross_side_effect()?;
                }
                Continue(())
            }
            Expr::Await(AwaitExpr { arg, .. }) | Expr::Yield(YieldExpr { arg: Some(arg), .. }) => {
                self.substitute_in_expr(arg, substitution)?;
                Break(Outcome::Blocked)
            }
            _ => Break(Outcome::Blocked),
        }
    }

    fn substitute_in_operand(
        &mut self,
        expr: &mut Box<Expr>,
        operand: Operand,
        substitution: &mut Substitution,
    ) -> Step {
        let was_reference = operand.is_reference(expr);
        let step = self.substitute_in_expr(expr, substitution);
        if step == Break(Outcome::Substituted) && !was_reference {
            operand.keep_as_value(expr);
        }
        step
    }

    fn substitute_in_member(&mut self, member: &mut MemberExpr, substitution: &mut Substitution) -> Step {
        self.substitute_in_expr(&mut member.obj, substitution)?;
        let MemberProp::Computed(key) = &mut member.prop else { return Continue(()) };
        let step = self.substitute_in_expr(&mut key.expr, substitution);
        self.shorten_member_prop(&mut member.prop);
        step
    }

    fn substitute_in_assignment(&mut self, assign: &mut AssignExpr, substitution: &mut Substitution) -> Step {
        match &mut assign.left {
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => {
                self.substitute_in_member(member, substitution)?;
                if assign.op != AssignOp::Assign {
                    substitution.cross_side_effect()?;
                }
            }
            AssignTarget::Simple(SimpleAssignTarget::Ident(target)) if assign.op != AssignOp::Assign => {
                continue_if(self.can_cross_leaf(substitution.value_effects, &Expr::Ident(target.id.clone())))?;
            }
            AssignTarget::Simple(SimpleAssignTarget::Ident(_)) | AssignTarget::Pat(_) => {}
            AssignTarget::Simple(_) => return Break(Outcome::Blocked),
        }
        if assign.op.may_short_circuit() {
            substitution.enter_branch()?;
        }
        self.substitute_in_expr(&mut assign.right, substitution)?;
        match &assign.left {
            AssignTarget::Simple(SimpleAssignTarget::Member(_)) => substitution.cross_side_effect(),
            _ => substitution.cross_assignment(),
        }
    }

    fn substitute_in_list<'e>(
        &mut self,
        elements: impl Iterator<Item = &'e mut ExprOrSpread>,
        substitution: &mut Substitution,
    ) -> Step {
        for element in elements {
            self.substitute_in_expr(&mut element.expr, substitution)?;
            if element.spread.is_some() {
                substitution.cross_side_effect()?;
            }
        }
        Continue(())
    }

    fn substitute_in_property(&mut self, property: &mut PropOrSpread, substitution: &mut Substitution) -> Step {
        match property {
            PropOrSpread::Spread(spread) => {
                self.substitute_in_expr(&mut spread.expr, substitution)?;
                substitution.cross_side_effect()
            }
            PropOrSpread::Prop(property) => match &mut **property {
                Prop::KeyValue(KeyValueProp { key, value }) => {
                    if let PropName::Computed(key) = key {
                        self.substitute_in_expr(&mut key.expr, substitution)?;
                        substitution.cross_side_effect()?;
                    }
                    self.substitute_in_expr(value, substitution)
                }
                Prop::Method(MethodProp { key, .. }) | Prop::Getter(GetterProp { key, .. }) => {
                    continue_if(!key.is_computed())
                }
                _ => Break(Outcome::Blocked),
            },
        }
    }
}

/// Whether `call` is `require()`, `require.resolve()` or `import()`. Inlining a string into its arguments would create
/// an import that the source does not have.
pub(super) fn is_module_call(call: &CallExpr) -> bool {
    let is_require = |callee: &Expr| {
        get_global_name(callee) == Some("require") || get_global_member(callee) == Some(("require", "resolve"))
    };
    call.callee.is_import() || call.callee.as_expr().is_some_and(|callee| is_require(callee))
}
