//! Replaces `import.meta` where the output format or the target lacks it.

use swc_core::common::Spanned;
use swc_core::ecma::ast::{Expr, MetaPropKind};

use crate::ir::object::Intrinsic;
use crate::js::ast;
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::js::semantic::scope_builder::Access;
use crate::options::Platform;
use crate::options::target::Feature;

pub(super) fn is_import_meta(expr: &Expr) -> bool {
    matches!(expr, Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta)
}

impl Binder<'_> {
    pub(super) fn has_native_import_meta(&self) -> bool {
        let options = self.input.options;
        options.format.keeps_module_syntax() && options.target.supports(Feature::ImportMeta)
    }

    pub(super) fn transform_import_meta(&mut self, expr: &mut Expr) {
        if self.try_substitute_global(expr, ExprContext::Value) {
            return;
        }
        let options = self.input.options;
        let span = expr.span();
        self.scopes.record_helper_use();
        if self.has_native_import_meta() {
            if options.bundle && options.platform != Platform::Node {
                *expr = ast::helper_expr(Intrinsic::ImportMeta.as_str(), span);
            }
        } else if options.platform == Platform::Node && !options.format.keeps_module_syntax() {
            // The generated key makes this the global `__filename`, even if the module declares that name.
            let mut filename = self.scopes.generate_identifier("__filename", span);
            self.resolve_identifier(&mut filename, Access::Read);
            *expr = ast::pure_expr(ast::helper_call("__importMeta", [filename.into()], span));
        } else {
            let reason = if options.format.keeps_module_syntax() {
                format!("in {}", options.target.description)
            } else {
                format!("with the \"{}\" output format", options.format.as_str())
            };
            let text = format!("\"import.meta\" is not available {reason} and will be empty");
            self.reporter.report_warning("empty-import-meta", span, text);
            *expr = ast::helper_expr("__emptyImportMeta", span);
        }
    }
}
