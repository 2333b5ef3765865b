//! Decides whether the evaluation of an expression can be moved across another.

use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::{MAX_GENERATED_NESTING, Minifier};
use crate::js::ast::HasBinding;
use crate::js::semantic::scopes::{BindingFlags, BindingKind};
use crate::js::semantic::side_effects::{get_global_member, is_error_class, is_pure_operation};

/// The depth to which the dependencies of an inlined value are analyzed.
const MAX_DEPENDENCY_DEPTH: u32 = 4;

/// The mutable state that the value of an expression depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dependency {
    None,
    /// Variables that only an assignment in the current function can change.
    Locals,
    /// Any other state. Also used for an expression with side effects.
    Unknown,
}

/// What evaluating the value to be moved reads and writes.
#[derive(Clone, Copy)]
pub(super) struct ValueEffects {
    pub dependency: Dependency,
    pub is_side_effect_free: bool,
    /// The value contains an assignment or an update expression.
    has_assignment: bool,
}

/// Finds the nesting depth and the assignments of an expression, outside nested functions.
#[derive(Default)]
struct ValueScanner {
    depth: u32,
    is_too_deep: bool,
    has_assignment: bool,
}

impl Visit for ValueScanner {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        self.is_too_deep |= self.depth >= MAX_GENERATED_NESTING;
        self.has_assignment |= matches!(expr, Expr::Assign(_) | Expr::Update(_));
        if !self.is_too_deep && !expr.is_arrow() {
            self.depth += 1;
            expr.visit_children_with(self);
            self.depth -= 1;
        }
    }

    fn visit_function_body(&mut self, _: &FunctionBody) {}
}

impl Minifier<'_> {
    /// Whether `second` can be evaluated before `first`.
    pub(super) fn can_reorder(&self, first: &Expr, second: &Expr) -> bool {
        self.get_dependency(second, 0) == Dependency::None
            || self.analyze_value(first).is_some_and(|value_effects| self.can_cross_leaf(value_effects, second))
    }

    /// Returns `None` if `value` is too deeply nested to be moved into another expression.
    pub(super) fn analyze_value(&self, value: &Expr) -> Option<ValueEffects> {
        let mut scanner = ValueScanner::default();
        value.visit_with(&mut scanner);
        if scanner.is_too_deep {
            return None;
        }
        let is_side_effect_free = self.is_side_effect_free(value);
        let dependency =
            if is_side_effect_free { self.get_dependency(value, MAX_DEPENDENCY_DEPTH) } else { Dependency::Unknown };
        Some(ValueEffects { dependency, is_side_effect_free, has_assignment: scanner.has_assignment })
    }

    fn get_dependency(&self, expr: &Expr, depth: u32) -> Dependency {
        let analyze_child =
            |expr: &Expr| if depth == 0 { Dependency::Unknown } else { self.get_dependency(expr, depth - 1) };
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => Dependency::None,
            Expr::This(_) if !self.context.is_in_derived_constructor => Dependency::None,
            Expr::Ident(ident) => self.get_variable_dependency(ident),
            Expr::Member(_) if matches!(get_global_member(expr), Some(("Array" | "JSON" | "Math" | "Object", _))) => {
                Dependency::None
            }
            Expr::Unary(unary) if matches!(unary.op, UnaryOp::Bang | UnaryOp::TypeOf | UnaryOp::Void) => {
                analyze_child(&unary.arg)
            }
            Expr::Bin(binary) if is_pure_operation(binary) => {
                analyze_child(&binary.left).max(analyze_child(&binary.right))
            }
            Expr::Cond(conditional) => analyze_child(&conditional.test)
                .max(analyze_child(&conditional.cons))
                .max(analyze_child(&conditional.alt)),
            Expr::Array(array) => {
                let analyze_element = |element: &ExprOrSpread| {
                    if element.spread.is_some() { Dependency::Unknown } else { analyze_child(&element.expr) }
                };
                array.elems.iter().flatten().map(analyze_element).max().unwrap_or(Dependency::None)
            }
            Expr::Object(object) => {
                let analyze_property = |property: &PropOrSpread| match property.as_prop().map(Box::as_ref) {
                    Some(Prop::KeyValue(pair)) if !pair.key.is_computed() => analyze_child(&pair.value),
                    Some(Prop::Method(method)) if !method.key.is_computed() => Dependency::None,
                    _ => Dependency::Unknown,
                };
                object.props.iter().map(analyze_property).max().unwrap_or(Dependency::None)
            }
            _ => Dependency::Unknown,
        }
    }

    fn get_variable_dependency(&self, ident: &Ident) -> Dependency {
        let Some(binding) = self.scopes.get_binding(ident) else {
            let name = &*ident.sym;
            let is_immutable = ident.is_helper()
                || is_error_class(name)
                || matches!(
                    name,
                    "Array" | "Infinity" | "Map" | "NaN" | "Number" | "Object" | "RegExp" | "Set" | "String"
                );
            return if is_immutable { Dependency::None } else { Dependency::Unknown };
        };
        let is_captured = binding.flags.contains(BindingFlags::CAPTURED);
        let is_lexical = matches!(binding.kind, BindingKind::Let | BindingKind::Const | BindingKind::Class);
        // While this function is suspended, the enclosing function may execute the binding's declaration.
        let may_be_initialized_while_suspended = is_captured
            && (self.context.is_in_async_function || self.context.is_in_generator)
            && (is_lexical || binding.kind == BindingKind::Var);
        if !self.has_reliable_counts(binding)
            || may_be_initialized_while_suspended
            || (is_lexical && ident.span.lo < binding.span.lo)
        {
            Dependency::Unknown
        } else if self.is_constant(binding) {
            Dependency::None
        } else if is_captured {
            Dependency::Unknown
        } else {
            Dependency::Locals
        }
    }

    /// Whether a value with `value_effects` can be evaluated after `leaf` instead of before it.
    pub(super) fn can_cross_leaf(&self, value_effects: ValueEffects, leaf: &Expr) -> bool {
        match self.get_dependency(leaf, 0) {
            Dependency::None => true,
            Dependency::Locals => !value_effects.has_assignment,
            Dependency::Unknown => {
                value_effects.dependency < Dependency::Unknown
                    || (value_effects.is_side_effect_free && self.is_side_effect_free(leaf))
            }
        }
    }
}
