//! Rewrites the names that the environment provides: `undefined`, `require`, `module`, `exports`, `__dirname`,
//! `console` and the top-level `this`.

use swc_core::common::{Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::define::split_last_segment;
use crate::js::ast::{self, BindingKey, HasBinding};
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::BindingId;
use crate::options::{Format, Platform};

impl Binder<'_> {
    /// `expr` is an identifier that resolved to a global.
    pub fn transform_global(&mut self, expr: &mut Expr, context: ExprContext) {
        if self.scopes.is_inside_with() || self.try_substitute_global(expr, context) {
            return;
        }
        let Expr::Ident(ident) = expr else { return };
        let is_read = context.to_access() == Access::Read;
        match &*ident.sym {
            "undefined" if is_read => *expr = ast::undefined_expr_at(ident.span),
            "require" => self.scopes.record_helper_use(),
            name @ ("__dirname" | "__filename") => {
                if is_read && self.needs_commonjs_shims() {
                    let helper = if name == "__dirname" { "__bundleDirname" } else { "__bundleFilename" };
                    *expr = self.create_helper_reference(helper, ident.span);
                }
            }
            // In runtime code, every other undeclared name with this prefix is a helper.
            name if name.starts_with("__") && self.input.syntax.can_reference_helpers() => {
                ident.set_binding_key(BindingKey::HELPER);
                self.scopes.globals.remove(&ident.sym);
                self.scopes.record_helper_use();
            }
            _ => {}
        }
    }

    /// Whether the module may be CommonJS while Node runs the bundle as an ES module, which has no `require`,
    /// `__dirname` or `__filename`.
    fn needs_commonjs_shims(&self) -> bool {
        let options = self.input.options;
        options.bundle
            && options.platform == Platform::Node
            && options.format == Format::Esm
            && self.module.may_be_commonjs
    }

    /// Whether `expr` is a `require` that the bundle defines, so that its `typeof` is known.
    pub fn is_require_shim(&self, expr: &Expr) -> bool {
        self.needs_commonjs_shims() && ast::is_global(expr, "require")
    }

    /// `expr` resolved to `id`, which is `module` or `exports`. Without bundling, `define` may replace it.
    pub fn transform_commonjs_parameter(&mut self, expr: &mut Expr, id: BindingId, context: ExprContext) {
        let Expr::Ident(ident) = expr else { return };
        ident.set_binding_key(BindingKey::UNRESOLVED);
        if !self.try_substitute_global(expr, context)
            && let Expr::Ident(ident) = expr
        {
            ident.set_binding_key(id);
            self.module.uses_commonjs = true;
        }
    }

    /// Replaces `expr` with `exports` in a CommonJS module and with `undefined` in an ES module.
    pub fn transform_top_level_this(&mut self, expr: &mut Expr) {
        let span = expr.span();
        if self.try_substitute_global(expr, ExprContext::Value)
            || self.input.get_format() == Format::Preserve
            || !self.is_first_pass()
        {
            return;
        }
        *expr = match self.module.exports_parameter {
            Some(exports) if !self.module.has_module_syntax => {
                self.module.uses_commonjs = true;
                self.scopes.create_reference(exports, span, Access::Read).into()
            }
            _ => ast::undefined_expr_at(span),
        };
    }

    /// Implements `drop: ['console']`. Returns true if the call of `callee` must be removed. In `console.log.bind` and
    /// `console.log.toString`, replaces the method with an empty function instead.
    pub fn drop_console_callee(&self, callee: &mut Expr) -> bool {
        if self.is_console_method(callee) {
            return true;
        }
        let member = match callee {
            Expr::Member(member) => Some(member),
            Expr::OptChain(chain) => chain.base.as_mut_member(),
            _ => None,
        };
        if let Some(member) = member
            && (member.prop.is_ident_with("bind") || member.prop.is_ident_with("toString"))
            && self.is_console_method(&member.obj)
        {
            *member.obj = ast::function_expr(ast::function_node(Vec::new(), Vec::new(), member.obj.span()));
        }
        false
    }

    /// Whether `expr` is a method of the global `console`, followed by any number of `.call` and `.apply`.
    fn is_console_method(&self, mut expr: &Expr) -> bool {
        loop {
            let (name, object) = match (split_last_segment(expr), ast::as_member(expr)) {
                (Some((name, Some(object))), _) => (name, object),
                (_, Some(computed)) => ("", &*computed.obj),
                _ => return false,
            };
            if self.is_global_path(object, ["console"]) {
                return true;
            }
            if !matches!(name, "call" | "apply") {
                return false;
            }
            expr = object;
        }
    }

    /// Replaces the `callee` `module.require` with `require`, so that the call is bundled.
    #[inline]
    pub fn normalize_module_require(&mut self, callee: &mut Expr) {
        if let Expr::Member(member) = callee
            && ast::get_static_property(&member.prop).is_some_and(|name| name == "require")
            && self.input.options.bundle
            && let Expr::Ident(object) = &*member.obj
            && object.sym == "module"
            && self.scopes.find_binding(object).is_none_or(|id| self.scopes.is_commonjs_parameter(id))
        {
            let require = ast::identifier("require", member.span);
            if self.resolves_to_global(&require) {
                *callee = Expr::Ident(require);
            }
        }
    }

    /// `expr` is a bound call of `require` or `import`. Rewrites `require(a ? "b" : "c")` to
    /// `a ? require("b") : require("c")`, so that both modules are bundled.
    pub fn transform_import_call(&mut self, expr: &mut Expr) {
        self.scopes.record_helper_use();
        let Expr::Call(call) = expr else { return };
        if let [ExprOrSpread { spread: None, expr: specifier }] = &mut call.args[..]
            && self.input.options.bundle
            && let Expr::Cond(conditional) = &mut **specifier
        {
            let mut conditional = conditional.take();
            for branch in [&mut conditional.cons, &mut conditional.alt] {
                **branch = Expr::Call(CallExpr { args: vec![ast::argument(*branch.take())], ..call.clone() });
                self.transform_import_call(branch);
            }
            *expr = Expr::Cond(conditional);
        }
    }
}
