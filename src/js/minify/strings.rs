//! Concatenates strings and template literals.

use swc_core::atoms::Wtf8Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::{BinExpr, BinaryOp, CallExpr, Expr, Tpl, TplElement};

use super::Minifier;
use crate::js::ast::as_string_literal;
use crate::js::semantic::fold::{MAX_JOINED_BYTES, Types, Value, concat_strings};
use crate::options::target::Feature;

/// A nested template with more substitutions is not flattened, which keeps concatenation linear.
const MAX_JOINED_PARTS: usize = 64;

/// Leaves `raw` empty, because the printer uses only `cooked` for an untagged template.
fn template_element(text: Wtf8Atom, span: Span) -> TplElement {
    TplElement { span, tail: false, cooked: Some(text), raw: "".into() }
}

fn text_template(text: Wtf8Atom, span: Span) -> Tpl {
    Tpl { span, exprs: Vec::new(), quasis: vec![template_element(text, span)] }
}

/// Returns `template` as a string literal if it has no substitutions.
fn into_string_expr(template: Tpl) -> Box<Expr> {
    match &*template.quasis {
        [TplElement { cooked: Some(text), .. }] => Value::String(text.clone()).into_boxed_expr(template.span),
        _ => Box::new(Expr::Tpl(template)),
    }
}

fn get_trailing_text(template: &mut Tpl) -> &mut Wtf8Atom {
    template.quasis.last_mut().expect("a template has at least one quasi").cooked.get_or_insert_default()
}

fn append_text(template: &mut Tpl, text: &Wtf8Atom) {
    let end = get_trailing_text(template);
    *end = if end.is_empty() { text.clone() } else { concat_strings(end, text) };
}

/// Appends `${part}` to `template`, as text if `part` is a literal.
fn append_expr(template: &mut Tpl, mut part: Box<Expr>) {
    let can_extend_text = get_trailing_text(template).len() <= MAX_JOINED_BYTES;
    match (Value::from_expr(&part), &mut *part) {
        (Some(value), _) if can_extend_text => append_text(template, &value.to_js_string()),
        (_, Expr::Tpl(inner)) if can_extend_text && inner.exprs.len() <= MAX_JOINED_PARTS => {
            let mut quasis = inner.quasis.drain(..);
            append_text(template, &quasis.next().and_then(|first| first.cooked).unwrap_or_default());
            template.quasis.extend(quasis);
            template.exprs.append(&mut inner.exprs);
        }
        _ => {
            template.quasis.push(template_element(Wtf8Atom::default(), part.span()));
            template.exprs.push(part);
        }
    }
}

/// Takes `expr` as a template, if it is a string or a template whose trailing text is within `MAX_JOINED_BYTES`.
fn take_extensible_template(expr: &mut Expr) -> Option<Tpl> {
    if let Expr::Tpl(template) = expr {
        return (get_trailing_text(template).len() <= MAX_JOINED_BYTES).then(|| template.take());
    }
    let string = expr.as_lit()?.as_str().filter(|string| string.value.len() <= MAX_JOINED_BYTES)?;
    Some(text_template(string.value.clone(), string.span))
}

fn is_string_or_template(expr: &Expr) -> bool {
    expr.is_tpl() || expr.as_lit().is_some_and(|literal| literal.is_str())
}

impl Minifier<'_> {
    pub(super) fn rewrite_template(&mut self, template: &mut Tpl) -> Option<Box<Expr>> {
        if !template.exprs.is_empty() && !template.exprs.iter().any(|part| part.is_tpl() || part.is_lit()) {
            return None;
        }
        let mut joined = text_template(Wtf8Atom::default(), template.span);
        let mut parts = template.exprs.drain(..);
        for quasi in template.quasis.drain(..) {
            append_text(&mut joined, &quasi.cooked.unwrap_or_default());
            if let Some(part) = parts.next() {
                append_expr(&mut joined, part);
            }
        }
        Some(into_string_expr(joined))
    }

    /// If the left operand of `sum` ends in a string, appends a literal or template on the right to that string.
    pub(super) fn fold_string_addition(&mut self, sum: &mut BinExpr) -> Option<Box<Expr>> {
        if as_string_literal(&sum.right) == Some("") && Types::infer(&sum.left) == Types::STRING {
            return Some(sum.left.take());
        }
        if !is_string_or_template(&sum.right) && Value::from_expr(&sum.right).is_none() {
            return None;
        }
        if is_string_or_template(&sum.right)
            && let Some(value) = Value::from_expr(&sum.left).filter(|value| !matches!(value, Value::String(_)))
        {
            sum.left = Value::String(value.to_js_string()).into_boxed_expr(sum.left.span());
        }
        let end = match &mut *sum.left {
            // In `x + "a" + template`, `x` must still be converted before the template's substitutions are evaluated.
            Expr::Bin(inner) if inner.op == BinaryOp::Add && !sum.right.is_tpl() => &mut inner.right,
            _ => &mut sum.left,
        };
        let mut joined = take_extensible_template(end)?;
        append_expr(&mut joined, sum.right.take());
        *end = into_string_expr(joined);
        Some(sum.left.take())
    }

    /// Rewrites `"a".concat(b, "c")` to a template literal. The call converts its arguments only after evaluating all
    /// of them, so every argument but the first must be a literal.
    pub(super) fn convert_concat_to_template(&mut self, call: &mut CallExpr) -> Option<Box<Expr>> {
        let member = call.callee.as_mut_expr()?.as_mut_member().filter(|member| member.prop.is_ident_with("concat"))?;
        if !self.supports(Feature::TemplateLiteral)
            || call.args.iter().any(|argument| argument.spread.is_some())
            || !call.args.iter().skip(1).all(|argument| Value::from_expr(&argument.expr).is_some())
        {
            return None;
        }
        let mut joined = take_extensible_template(&mut member.obj)?;
        for argument in call.args.drain(..) {
            append_expr(&mut joined, argument.expr);
        }
        Some(into_string_expr(joined))
    }
}
