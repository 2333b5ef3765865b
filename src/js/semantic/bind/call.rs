//! Binds calls and `new` expressions.

use swc_core::common::{Span, Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::{Binder, ExprContext, strip_wrappers};
use crate::js::ast;
use crate::js::semantic::early_errors::AllowedSyntax;

impl Binder<'_> {
    pub(super) fn bind_call(&mut self, expr: &mut Expr) {
        let Expr::Call(call) = expr else { return };
        if let Callee::Expr(callee) = &mut call.callee {
            strip_wrappers(callee);
            if self.input.options.drop_console && self.drop_console_callee(callee) {
                *expr = ast::undefined_expr_at(call.span);
                return;
            }
        }
        if self.try_bind_glob_call(call) || self.try_bind_stylesheet_call(call) {
            return;
        }
        self.apply_pure_option(call, |call| Some(call.callee.as_expr()?));
        match &mut call.callee {
            Callee::Expr(callee) => {
                let was_eval = matches!(&**callee, Expr::Ident(ident) if ident.sym == "eval");
                self.normalize_module_require(callee);
                self.bind_expr_in(callee, ExprContext::Callee);
                self.bind_call_arguments(callee, &mut call.args);
                self.lint_callee(callee, false);
                self.urls.record_worker_call(callee, &call.args);
                if was_eval && callee.is_ident() {
                    self.record_direct_eval(callee.span());
                } else if ast::is_global(callee, "eval") {
                    // Folding or `define` produced this `eval`, so the call must stay indirect.
                    **callee = ast::indirect_expr(*callee.take(), call.span);
                } else if ast::is_global(callee, "require") {
                    self.transform_import_call(expr);
                }
            }
            Callee::Import(_) => {
                self.bind_arguments(&mut call.args);
                self.transform_import_call(expr);
            }
            Callee::Super(keyword) => {
                self.early_errors.check_super(keyword.span, AllowedSyntax::SUPER_CALL, &mut self.reporter);
                self.bind_arguments(&mut call.args);
            }
        }
    }

    pub(super) fn bind_new(&mut self, new: &mut NewExpr) {
        self.apply_pure_option(new, |new| Some(&new.callee));
        self.bind_expr(&mut new.callee);
        if let Some(args) = &mut new.args
            && !self.try_bind_url_arguments(&new.callee, args)
        {
            self.bind_arguments(args);
            self.urls.record_worker_construction(&new.callee, args, &self.scopes);
        }
        self.lint_callee(&new.callee, true);
    }

    pub(super) fn bind_arguments(&mut self, args: &mut [ExprOrSpread]) {
        for argument in args {
            self.bind_expr(&mut argument.expr);
        }
    }

    /// A `this` that is only forwarded, as in `f.apply(this, args)`, does not count as a use of `this`. Otherwise the
    /// linker would keep a whole namespace object for it.
    fn bind_call_arguments(&mut self, callee: &Expr, args: &mut [ExprOrSpread]) {
        if let [receiver, remaining_args @ ..] = args
            && receiver.expr.is_this()
            && let Expr::Member(method) = callee
            && (method.prop.is_ident_with("apply") || method.prop.is_ident_with("call"))
        {
            self.receivers.record_forwarding_call(&self.scopes);
            let used_this = self.receivers.uses_this;
            self.bind_expr(&mut receiver.expr);
            self.receivers.uses_this = used_this;
            self.bind_arguments(remaining_args);
        } else {
            self.bind_arguments(args);
        }
    }

    fn record_direct_eval(&mut self, span: Span) {
        self.scopes.record_direct_eval();
        self.receivers.uses_this = true;
        self.info.is_strict_mode_sensitive = true;
        self.module.needs_separate_scope = true;
        if self.input.options.bundle && self.module.has_module_syntax {
            let text = "Using direct eval with a bundler is not recommended and may cause problems";
            self.reporter.report_warning("direct-eval", span, text);
        }
    }
}
