//! Drops `import.meta.hot?.…` where `define` makes `import.meta.hot` undefined, as in the production build of an app.

use swc_core::common::Spanned;
use swc_core::ecma::ast::{Expr, OptChainBase};

use super::import_meta::is_import_meta;
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::js::{ast, span_to_range};

impl Binder<'_> {
    /// `expr` is an unbound optional chain. Returns whether it was replaced.
    pub fn try_drop_hot_chain(&mut self, expr: &mut Expr) -> bool {
        let span = expr.span();
        // Without this check, each link of a long chain would traverse the links before it.
        let source_text = self.input.source.text.get(span_to_range(span).start as usize..);
        if !source_text.is_some_and(|text| text.starts_with("import")) {
            return false;
        }
        let (mut root, mut is_optional) = (&*expr, false);
        while let Expr::OptChain(link) = root {
            is_optional = link.optional;
            root = match &*link.base {
                OptChainBase::Member(member) => &member.obj,
                OptChainBase::Call(call) => &call.callee,
            };
        }
        let is_hot =
            root.as_member().is_some_and(|member| is_import_meta(&member.obj) && member.prop.is_ident_with("hot"));
        if !is_optional || !is_hot {
            return false;
        }
        let mut value = root.clone();
        let is_undefined = self.try_substitute_global(&mut value, ExprContext::Value) && ast::is_undefined(&value);
        if is_undefined {
            *expr = ast::undefined_expr_at(span);
        }
        is_undefined
    }
}
