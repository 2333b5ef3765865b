//! Finds which exports of an `import()` call the surrounding code reads, and whether that code handles a rejection.
//!
//! The printer calls these methods for an enclosing node, just before it prints the call.

use swc_core::atoms::Atom;
use swc_core::common::{BytePos, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::Printer;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scopes::{BindingFlags, BindingId};

/// How the surrounding code uses the next `import()` call. Each field identifies the call by its start position.
#[derive(Default)]
pub(super) struct ImportCallUsage {
    /// The call whose rejection is handled.
    caught_call_start: BytePos,
    /// The call, and the only exports that are read from its result.
    used_exports: Option<(BytePos, Vec<Atom>)>,
}

impl ImportCallUsage {
    pub fn is_caught(&self, call: &CallExpr) -> bool {
        self.caught_call_start == call.span.lo
    }

    /// Returns `None` if `call` may use any export.
    pub fn take_used_exports(&mut self, call: &CallExpr) -> Option<Vec<Atom>> {
        let (_, names) = self.used_exports.take_if(|(call_start, _)| *call_start == call.span.lo)?;
        Some(names)
    }
}

fn as_import_call(expr: &Expr) -> Option<&CallExpr> {
    expr.as_call().filter(|call| call.callee.is_import())
}

impl Printer<'_> {
    fn record_used_exports(&mut self, call: &CallExpr, names: Option<Vec<Atom>>) {
        self.import_call_usage.used_exports = names.map(|names| (call.span.lo, names));
    }

    /// Handles the expression statements `import("a");` and `await import("a");`, which use no exports.
    #[inline]
    pub(super) fn record_unused_import_result(&mut self, expr: &Expr) {
        if let Some(call) = as_import_call(expr.as_await_expr().map_or(expr, |await_expr| &await_expr.arg)) {
            self.record_used_exports(call, Some(Vec::new()));
        }
    }

    /// Handles `await import("a")` in a `try` block.
    pub(super) fn record_awaited_import(&mut self, promise: &Expr) {
        if self.enclosing.is_in_try
            && let Some(call) = as_import_call(promise)
        {
            self.import_call_usage.caught_call_start = call.span.lo;
        }
    }

    /// Handles `const { a } = await import("a")`.
    #[inline]
    pub(super) fn record_destructured_import(&mut self, target: &Pat, value: &Expr) {
        if let Some(call) = value.as_await_expr().and_then(|await_expr| as_import_call(&await_expr.arg)) {
            self.record_used_exports(call, get_destructured_keys(target));
        }
    }

    /// Handles `(await import("a")).b`.
    pub(super) fn record_import_member_access(&mut self, member: &MemberExpr) {
        if let Some(call) = member.obj.as_await_expr().and_then(|await_expr| as_import_call(&await_expr.arg)) {
            self.record_used_exports(call, ast::get_static_property(&member.prop).map(|name| vec![name.clone()]));
        }
    }

    /// Handles `import("a").then(…)` and `.catch(…)`, also later in a promise chain.
    #[inline]
    pub(super) fn record_promise_method(&mut self, method_call: &CallExpr, callee: &Expr) {
        let Expr::Member(MemberExpr { obj, prop: MemberProp::Ident(method), .. }) = callee else { return };
        if !obj.is_call() {
            return;
        }
        // Every call in a chain has the same start position as the first.
        if method.sym == "catch" || method.sym == "then" && method_call.args.len() > 1 {
            self.import_call_usage.caught_call_start = obj.span().lo;
        }
        if method.sym == "then"
            && let Some(call) = as_import_call(obj)
        {
            let used_exports = match method_call.args.first() {
                Some(ExprOrSpread { spread: None, expr }) if let Expr::Arrow(handler) = &**expr => {
                    self.find_exports_used_by(handler)
                }
                _ => None,
            };
            self.record_used_exports(call, used_exports);
        }
    }

    /// Returns the exports that the `then` callback `handler` reads, or `None` if the namespace object escapes.
    fn find_exports_used_by(&self, handler: &ArrowExpr) -> Option<Vec<Atom>> {
        let Some(param) = handler.params.first() else { return Some(Vec::new()) };
        let Pat::Ident(name) = param else { return get_destructured_keys(param) };
        let id = name.binding_id()?;
        let mut collector = MemberReadCollector { object: id, names: Vec::new() };
        handler.body.visit_with(&mut collector);
        let binding = &self.context.scopes[id];
        let are_all_reads_members = binding.read_count as usize == collector.names.len();
        (are_all_reads_members && !binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED)).then_some(collector.names)
    }
}

fn get_destructured_keys(pattern: &Pat) -> Option<Vec<Atom>> {
    pattern.as_object()?.props.iter().map(|prop| ast::get_static_key(&prop.as_key_value()?.key).cloned()).collect()
}

/// Collects the property name of each `object.name` access.
struct MemberReadCollector {
    object: BindingId,
    names: Vec<Atom>,
}

impl Visit for MemberReadCollector {
    fn visit_member_expr(&mut self, member: &MemberExpr) {
        if member.obj.as_ident().and_then(Ident::binding_id) == Some(self.object) {
            self.names.extend(ast::get_static_property(&member.prop).cloned());
        }
        member.visit_children_with(self);
    }
}
