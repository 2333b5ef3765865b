//! Preserves the name that an anonymous function or class infers from its parent node, when lowering moves it.

use swc_core::ecma::ast::*;

use super::context::Context;
use crate::js::ast::*;
use crate::js::semantic::scopes::BindingFlags;
use crate::options::target::Feature;

pub(super) fn is_anonymous(expr: &Expr) -> bool {
    matches!(expr, Expr::Arrow(_) | Expr::Fn(FnExpr { ident: None, .. }) | Expr::Class(ClassExpr { ident: None, .. }))
}

impl Context<'_> {
    /// Minifying identifiers changes function names anyway, so preserving them would only add bytes.
    pub fn should_keep_names(&self) -> bool {
        !self.input.options.minify.identifiers || self.input.options.keep_names
    }

    /// Returns the name that the initializer of `target` infers. An anonymous default export is named `default`, not
    /// after the variable that the binder generates for it.
    pub fn infer_declared_name(&self, target: &Pat) -> Option<Expr> {
        let is_default = target.as_ident().is_some_and(|name| self.has_flag(name, BindingFlags::DEFAULT_EXPORT));
        if is_default { Some(string_literal("default")) } else { infer_pattern_name(target) }
    }

    /// Returns `{ name: value }.name` if `value` is anonymous. `name` is a literal or a variable that holds a key.
    pub fn apply_name(&mut self, value: Expr, name: Option<Expr>) -> Expr {
        match name {
            Some(name) if is_anonymous(&value) && self.should_keep_names() || is_anonymous_decorated_class(&value) => {
                self.create_naming_expr(value, name)
            }
            _ => value,
        }
    }

    /// Returns `{ name: value }.name`.
    pub fn create_naming_expr(&mut self, value: Expr, name: Expr) -> Expr {
        self.record_feature(Feature::ObjectExtensions);
        keyed_member_expr(object_literal([(name.clone(), value)]), name)
    }
}

pub(super) fn infer_pattern_name(target: &Pat) -> Option<Expr> {
    target.as_ident().map(|name| string_literal(name.sym.clone()))
}

pub(super) fn infer_assignment_name(assignment: &AssignExpr) -> Option<Expr> {
    if assignment.op != AssignOp::Assign && !assignment.op.may_short_circuit() {
        return None;
    }
    assignment.left.as_ident().map(|name| string_literal(name.sym.clone()))
}

/// Returns `None` if `key` is known only at run time.
pub(super) fn infer_key_name(key: &PropName) -> Option<Expr> {
    key.as_computed().is_none_or(|key| key.expr.is_lit()).then(|| key_to_expr(key.clone()))
}

pub(super) fn infer_property_name(pair: &KeyValueProp) -> Option<Expr> {
    if is_prototype_setter(pair) { None } else { infer_key_name(&pair.key) }
}

pub(super) fn is_prototype_setter(pair: &KeyValueProp) -> bool {
    get_static_key(&pair.key).is_some_and(|key| key == "__proto__")
}

/// Implements the `VisitMut` methods that set `self.cx.name_hint` before an anonymous function or class is visited.
/// The pass must take the hint at every such node.
macro_rules! set_name_hints {
    () => {
        fn visit_mut_var_declarator(&mut self, declarator: &mut VarDeclarator) {
            declarator.name.visit_mut_with(self);
            if let Some(value) = &mut declarator.init {
                set_name_hints!(self, value, self.cx.infer_declared_name(&declarator.name));
            }
        }

        fn visit_mut_assign_pat(&mut self, default: &mut AssignPat) {
            default.left.visit_mut_with(self);
            set_name_hints!(self, &mut default.right, function_names::infer_pattern_name(&default.left));
        }

        fn visit_mut_assign_expr(&mut self, assignment: &mut AssignExpr) {
            assignment.left.visit_mut_with(self);
            set_name_hints!(self, &mut assignment.right, function_names::infer_assignment_name(assignment));
        }

        fn visit_mut_key_value_prop(&mut self, pair: &mut KeyValueProp) {
            pair.key.visit_mut_with(self);
            set_name_hints!(self, &mut pair.value, function_names::infer_property_name(pair));
        }

        fn visit_mut_export_default_expr(&mut self, export: &mut ExportDefaultExpr) {
            set_name_hints!(self, &mut export.expr, Some(string_literal("default")));
        }
    };
    ($pass:ident, $value:expr, $name:expr) => {{
        if function_names::is_anonymous($value) {
            $pass.cx.name_hint = $name;
        }
        $pass.visit_mut_expr($value);
    }};
}
pub(super) use set_name_hints;
