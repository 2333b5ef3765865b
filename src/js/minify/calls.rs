//! Rewrites calls of empty functions, and calls of built-ins that have a shorter equivalent.

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::Minifier;
use super::conditions::coerce_to_boolean;
use super::references::BindingFacts;
use crate::js::ast::{self, HasBinding, HasPurity, get_global_name, join_all_with_comma, prepend_expr};
use crate::js::semantic::fold::{Types, Value};
use crate::js::semantic::scopes::{BindingFlags, ScopeId};
use crate::js::semantic::side_effects::{Callable, analyze_call, is_error_class};

impl Minifier<'_> {
    pub(super) fn rewrite_call(&mut self, call: &mut CallExpr) -> Option<Box<Expr>> {
        let is_marked_pure = call.is_pure();
        let callee = call.callee.as_mut_expr()?;
        if callee.is_member() {
            return self.convert_concat_to_template(call);
        }
        if call.args.iter().any(|argument| argument.spread.is_some()) {
            return None;
        }
        let id = callee.as_ident().and_then(Ident::binding_id);
        if id.is_some_and(|id| self.facts.bindings[id.index()].contains(BindingFacts::EMPTY_FUNCTION))
            || Callable::from_expr(callee).is_some_and(Callable::is_noop)
        {
            self.discard_references(&**callee);
            let effects = join_all_with_comma(
                call.args.drain(..).filter_map(|argument| self.simplify_unused_expr(argument.expr)),
            );
            return Some(prepend_expr(effects, Value::Undefined.into_boxed_expr(call.span)));
        }
        match (&mut **callee, &mut *call.args) {
            (Expr::Arrow(arrow), []) if arrow.params.is_empty() && !arrow.is_async => {
                let ArrowFunctionBody::Expr(value) = &mut *arrow.body else { return None };
                self.can_inline_iife(value, is_marked_pure).then(|| value.take())
            }
            (callee, [argument]) if get_global_name(callee) == Some("Boolean") => {
                self.simplify_condition(&mut argument.expr);
                Some(coerce_to_boolean(argument.expr.take()))
            }
            _ => None,
        }
    }

    /// Flags the top-level functions that have no side effects, so that the linker can remove unused calls to them.
    pub(super) fn mark_pure_functions(&mut self, module: &Module) {
        for declaration in module.body.iter().filter_map(ast::get_declaration) {
            match declaration {
                Decl::Fn(function) => self.mark_if_pure(&function.ident, Callable::Function(&function.function)),
                // A `var` may be called before it is initialized, which throws.
                Decl::Var(var_decl) if var_decl.kind != VarDeclKind::Var => {
                    for declarator in &var_decl.decls {
                        if let Pat::Ident(name) = &declarator.name
                            && let Some(function) = declarator.init.as_deref().and_then(Callable::from_expr)
                        {
                            self.mark_if_pure(name, function);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn mark_if_pure(&mut self, name: &Ident, function: Callable) {
        if let Some(id) = name.binding_id()
            && self.is_constant(&self.scopes[id])
            && analyze_call(function, self.scopes).is_removable()
        {
            self.scopes[id].flags |= BindingFlags::NO_SIDE_EFFECTS;
        }
    }

    /// Whether `(() => value)()` can become `value`. In the arrow function `await` and `yield` may be identifiers, and
    /// a direct `eval` declares its variables there.
    fn can_inline_iife(&self, value: &Expr, is_marked_pure: bool) -> bool {
        !self.context.is_in_async_function
            && !self.context.is_in_generator
            && !self.scopes[ScopeId::MODULE].has_direct_eval
            && !self.has_observable_inferred_name(value)
            && (!is_marked_pure || self.is_removable(value))
    }

    pub(super) fn rewrite_new(&mut self, new: &mut NewExpr) -> Option<Box<Expr>> {
        let (name, span) = (get_global_name(&new.callee)?, new.span);
        let is_same_as_call = match (name, new.args.as_deref().unwrap_or_default()) {
            ("Object", []) => return Some(Box::new(Expr::Object(ObjectLit { span, props: Vec::new() }))),
            ("Array", []) => return Some(Box::new(Expr::Array(ArrayLit { span, elems: Vec::new() }))),
            ("Array" | "Function", _) => true,
            // Without `new`, `RegExp(regex)` returns its argument instead of a copy.
            ("RegExp", [source, ..]) => source.spread.is_none() && Types::infer(&source.expr) == Types::STRING,
            _ => is_error_class(name),
        };
        if !is_same_as_call {
            return None;
        }
        let (callee, args) = (Callee::Expr(new.callee.take()), new.args.take().unwrap_or_default());
        Some(Box::new(Expr::Call(ast::call_node_from_parts(callee, args, span).with_pure(new.is_pure()))))
    }
}
