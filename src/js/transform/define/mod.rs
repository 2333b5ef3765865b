//! Applies the `define`, `inject` and `pure` options, each of which matches a dotted name whose root is a global.

mod parse;

use swc_core::common::util::take::Take;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

pub(super) use self::parse::parse_name_or_literal;
pub(crate) use self::parse::{parse_defines, parse_global_name};
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::options::defines::Define;

impl Binder<'_> {
    /// Whether `expr` is the dotted name `path` and the module does not declare its root.
    pub(super) fn is_global_path<'p>(
        &self,
        mut expr: &Expr,
        path: impl IntoIterator<Item = &'p str, IntoIter: DoubleEndedIterator>,
    ) -> bool {
        let mut segments = path.into_iter().rev();
        loop {
            match split_last_segment(expr) {
                Some((name, _)) if Some(name) != segments.next() => return false,
                Some((_, Some(object))) => expr = object,
                Some((_, None)) => return segments.next().is_none() && self.is_global_root(expr),
                None => return false,
            }
        }
    }

    fn is_global_root(&self, root: &Expr) -> bool {
        match root.unwrap_parens() {
            Expr::Ident(ident) => ident.is_unbound() || self.resolves_to_global(ident),
            Expr::This(_) => self.scopes.has_top_level_this(),
            Expr::TsAs(TsAsExpr { expr, .. }) | Expr::TsNonNull(TsNonNullExpr { expr, .. }) => {
                expr.as_ident().is_none_or(|ident| self.resolves_to_global(ident))
            }
            _ => true,
        }
    }

    fn matches_define(&self, expr: &Expr, define: &Define) -> bool {
        self.is_global_path(expr, define.path.iter().map(String::as_str))
    }

    /// Whether `define` replaces `expr`, which is not bound yet.
    pub(super) fn has_define(&self, expr: &Expr) -> bool {
        self.iter_matching_defines(expr).any(|define| define.value.is_some())
    }

    fn iter_matching_defines(&self, expr: &Expr) -> impl Iterator<Item = &Define> {
        let defines = &self.input.options.defines;
        let candidates = split_last_segment(expr).map_or(&[][..], |(name, _)| defines.find_by_last_segment(name));
        candidates.iter().filter(move |define| self.matches_define(expr, define))
    }

    /// Marks `call` as pure if the `pure` option lists its callee, which is not bound yet.
    #[inline]
    pub fn apply_pure_option<T: HasPurity>(&self, call: &mut T, get_callee: impl FnOnce(&T) -> Option<&Expr>) {
        if !call.is_pure() && get_callee(call).is_some_and(|callee| self.is_listed_as_pure(callee)) {
            call.set_pure(true);
        }
    }

    fn is_listed_as_pure(&self, callee: &Expr) -> bool {
        self.iter_matching_defines(callee).any(|define| define.value.is_none())
    }

    /// Applies `define` or `inject` to `expr`. Returns whether `expr` was replaced, in which case it is bound.
    #[inline]
    pub fn try_substitute_global(&mut self, expr: &mut Expr, context: ExprContext) -> bool {
        let Some((last_segment, _)) = split_last_segment(expr) else { return false };
        let candidates = self.input.options.defines.find_by_last_segment(last_segment);
        if candidates.is_empty() && self.input.injections.is_empty() || !self.is_first_pass() {
            return false;
        }
        self.try_substitute_define(expr, candidates, context) || self.try_substitute_injection(expr, context)
    }

    fn try_substitute_define(&mut self, expr: &mut Expr, candidates: &[Define], context: ExprContext) -> bool {
        if self.is_in_define_value {
            return false;
        }
        let define = candidates.iter().find(|define| define.value.is_some() && self.matches_define(expr, define));
        let Some(Define { value: Some(value), .. }) = define else { return false };
        let span = expr.span();
        if context.is_mutation() && !is_assignable(value) {
            if context.is_assignment_target() {
                let text =
                    format!("Suspicious assignment to defined constant {:?}", self.reporter.get_source_text(span));
                self.reporter.report_warning("assign-to-define", span, text);
            }
            return false;
        }
        let was_identifier = expr.is_ident();
        *expr = clone_with_span(value, span);
        self.is_in_define_value = true;
        self.bind_expr_in(expr, context);
        self.is_in_define_value = false;
        // A call of an identifier passes no `this`.
        if context == ExprContext::Callee && was_identifier && expr.is_member() {
            *expr = ast::indirect_expr(expr.take(), span);
        }
        true
    }

    fn try_substitute_injection(&mut self, expr: &mut Expr, context: ExprContext) -> bool {
        let Some((last_segment, _)) = split_last_segment(expr) else { return false };
        let injection = self.input.injections.iter().rfind(|injection| {
            injection.name.ends_with(last_segment) && self.is_global_path(expr, injection.name.split('.'))
        });
        let Some(injection) = injection else { return false };
        let span = expr.span();
        if context.is_assignment_target() {
            let text = format!("Cannot assign to {:?} because it's an import from an injected file", injection.name);
            self.reporter.report_error(span, text);
            return false;
        }
        let specifier = ast::format_injected_specifier(injection.file_index);
        *expr = self.generated_imports.create_reference(&specifier, &injection.name, span, &mut self.scopes);
        true
    }
}

fn is_assignable(value: &Expr) -> bool {
    value.is_member() || value.as_ident().is_some_and(|ident| !ident.is_helper() && ident.sym != "undefined")
}

/// Returns the last segment of the dotted name `expr`, and the expression before that segment if there is one.
pub(super) fn split_last_segment(expr: &Expr) -> Option<(&str, Option<&Expr>)> {
    match expr {
        Expr::Paren(ParenExpr { expr, .. })
        | Expr::TsAs(TsAsExpr { expr, .. })
        | Expr::TsNonNull(TsNonNullExpr { expr, .. }) => split_last_segment(expr),
        _ => match ast::as_member(expr) {
            Some(member) => Some((ast::get_static_property(&member.prop)?, Some(&member.obj))),
            None => Some((get_root_name(expr)?, None)),
        },
    }
}

/// Returns the text of `expr` if it can be the first segment of a dotted name.
fn get_root_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Ident(ident) => Some(&ident.sym),
        Expr::This(_) => Some("this"),
        Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta => Some("import.meta"),
        _ => None,
    }
}

/// Returns a copy of `value`, a parsed option, in which every node has the `span` of the code that it replaces.
pub(super) fn clone_with_span(value: &Expr, span: Span) -> Expr {
    struct SpanSetter(Span);

    impl VisitMut for SpanSetter {
        fn visit_mut_span(&mut self, span: &mut Span) {
            *span = self.0;
        }
    }

    let mut copy = value.clone();
    copy.visit_mut_with(&mut SpanSetter(span));
    copy
}
