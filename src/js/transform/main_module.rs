//! Rewrites the tests for whether a module is the program's entry point to [`Intrinsic::IsMain`]. In a bundle,
//! `import.meta` and `require.main` describe the output file, which all modules share.

use swc_core::common::{Span, Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::import_meta::is_import_meta;
use crate::ir::object::Intrinsic;
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::js::{Syntax, ast};
use crate::options::{Format, Platform};

impl Binder<'_> {
    /// Binds `expr` and returns true if it is a property of `import.meta` or a rewritten `module.parent`.
    #[inline]
    pub fn try_bind_main_module_member(&mut self, expr: &mut Expr, context: ExprContext) -> bool {
        let Some(member) = ast::as_member_mut(expr) else { return false };
        let is_read = !context.is_mutation();
        match &*member.obj {
            object if is_import_meta(object) => {
                let reads_main = is_read && ast::get_static_property(&member.prop).is_some_and(|name| name == "main");
                if !reads_main || !self.rewrites_import_meta_main() {
                    self.transform_import_meta(&mut member.obj);
                    self.bind_member_property(&mut member.prop, context);
                } else if !self.try_substitute_global(&mut member.obj, ExprContext::Value) {
                    *expr = self.create_is_main(member.span);
                }
                true
            }
            Expr::Ident(object)
                if object.sym == "module"
                    && is_read
                    && member.prop.is_ident_with("parent")
                    && self.is_bundled_module_object(object) =>
            {
                *expr = self.transform_module_parent(member.take());
                true
            }
            _ => false,
        }
    }

    /// `isMain ? null : module.parent || substitute`. An entry point without a wrapper has a real `module.parent`.
    fn transform_module_parent(&mut self, mut member: MemberExpr) -> Expr {
        let span = member.span;
        let options = self.input.options;
        let is_node_esm = options.format == Format::Esm && options.platform == Platform::Node;
        let substitute = ast::helper_expr(if is_node_esm { "__bundleModule" } else { "__parentModule" }, span);
        self.bind_expr(&mut member.obj);
        let parent = ast::binary_expr(BinaryOp::LogicalOr, member.into(), substitute, span);
        ast::conditional_expr(self.create_is_main(span), Lit::Null(Null { span }).into(), parent, span)
    }

    /// Binds an `import.meta` that is not the object of a member expression, so that any property may be read from it.
    pub fn bind_import_meta_value(&mut self, expr: &mut Expr, context: ExprContext) {
        if self.try_substitute_global(expr, ExprContext::Value) {
            return;
        }
        self.transform_import_meta(expr);
        let is_node = self.input.options.platform == Platform::Node;
        if context != ExprContext::TypeOf && is_node && self.rewrites_import_meta_main() {
            let span = expr.span();
            *expr = ast::pure_expr(ast::helper_call("__withMain", [expr.take(), self.create_is_main(span)], span));
        }
    }

    /// Binds `expr` and returns true if it is `require.main === module` or an equivalent comparison.
    #[inline]
    pub fn try_bind_main_module_comparison(&mut self, expr: &mut Expr) -> bool {
        let Expr::Bin(BinExpr { span, op, left, right }) = expr else { return false };
        let is_negated = match op {
            BinaryOp::EqEq | BinaryOp::EqEqEq => false,
            BinaryOp::NotEq | BinaryOp::NotEqEq => true,
            _ => return false,
        };
        let current_module = if self.is_main_module_comparison(left, right) {
            right
        } else if self.is_main_module_comparison(right, left) {
            left
        } else {
            return false;
        };
        // The operand is discarded, but a reference to `module` still makes the file CommonJS.
        self.bind_expr(current_module);
        let span = *span;
        let is_main = self.create_is_main(span);
        *expr = if is_negated { UnaryExpr { span, op: UnaryOp::Bang, arg: is_main.into() }.into() } else { is_main };
        true
    }

    #[inline]
    fn is_main_module_comparison(&self, main_module: &Expr, current_module: &Expr) -> bool {
        let is_path = |path: &[&str]| self.is_global_path(main_module, path.iter().copied());
        match current_module {
            Expr::Ident(name) if name.sym == "module" => {
                self.is_bundled_module_object(name)
                    && (is_path(&["require", "main"]) || is_path(&["process", "mainModule"]))
            }
            Expr::Ident(name) if name.sym == "__filename" => {
                self.rewrites_require_main()
                    && self.resolves_to_global(name)
                    && is_path(&["require", "main", "filename"])
            }
            _ => false,
        }
    }

    /// Whether `ident`, which is named `module`, is the CommonJS module object in a bundle.
    fn is_bundled_module_object(&self, ident: &Ident) -> bool {
        self.rewrites_require_main()
            && self.scopes.find_binding(ident).is_none_or(|id| self.scopes.is_implicit_commonjs_parameter(id))
            && self.input.options.defines.find_by_last_segment("module").is_empty()
    }

    fn rewrites_require_main(&self) -> bool {
        self.input.options.bundle && self.is_first_pass() && self.input.syntax != Syntax::Runtime
    }

    fn rewrites_import_meta_main(&self) -> bool {
        let options = self.input.options;
        let is_converted_for_node = options.platform == Platform::Node && !options.format.keeps_module_syntax();
        self.is_first_pass() && self.input.syntax != Syntax::Runtime && (options.bundle || is_converted_for_node)
    }

    fn create_is_main(&mut self, span: Span) -> Expr {
        self.create_helper_reference(Intrinsic::IsMain.as_str(), span)
    }
}
