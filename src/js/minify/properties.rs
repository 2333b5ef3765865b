//! Rewrites property names to their shortest form.

use swc_core::common::Spanned;
use swc_core::ecma::ast::{Expr, Ident, IdentName, Lit, MemberProp, Number, PropName};

use super::Minifier;
use crate::js::ast::{self, as_string_literal};
use crate::js::semantic::fold::Value;

/// Returns the integer whose canonical string form is `name`.
fn parse_array_index(name: &str) -> Option<f64> {
    let is_canonical = name == "0" || name.starts_with(|first| matches!(first, '1'..='9'));
    if is_canonical { name.parse::<u32>().ok().map(f64::from) } else { None }
}

impl Minifier<'_> {
    /// Only ASCII names are unquoted, because the set of identifier characters depends on the ECMAScript edition.
    fn can_unquote(&self, name: &str) -> bool {
        let name = ast::strip_mangle_marker(name).unwrap_or(name);
        name.is_ascii() && name.starts_with(Ident::is_valid_start) && name.chars().all(Ident::is_valid_continue)
    }

    /// Rewrites `a["b"]` to `a.b`, and `a["1"]` to `a[1]`.
    pub(super) fn shorten_member_prop(&self, property: &mut MemberProp) {
        let MemberProp::Computed(key) = property else { return };
        let Some(name) = as_string_literal(&key.expr) else { return };
        let span = key.expr.span();
        if self.can_unquote(name) {
            *property = MemberProp::Ident(IdentName::new(name.into(), span));
        } else if let Some(index) = parse_array_index(name) {
            *key.expr = Value::Number(index).into_expr(span);
        }
    }

    /// Rewrites the keys `["a"]` and `"a"` to `a`. A few names have another meaning, or are errors, unless computed.
    pub(super) fn shorten_property_key(&self, key: &mut PropName) {
        if let PropName::Computed(computed) = key {
            match &*computed.expr {
                expr if matches!(
                    as_string_literal(expr),
                    Some("__proto__" | "constructor" | "#constructor" | "prototype")
                ) => {}
                Expr::Lit(Lit::Str(name)) => *key = PropName::Str(name.clone()),
                Expr::Lit(Lit::Num(index)) if index.value.is_finite() && index.value.is_sign_positive() => {
                    *key = PropName::Num(index.clone());
                }
                _ => {}
            }
        }
        let PropName::Str(quoted) = key else { return };
        let Some(name) = quoted.value.as_str() else { return };
        if self.can_unquote(name) {
            *key = PropName::Ident(IdentName::new(name.into(), quoted.span));
        } else if let Some(value) = parse_array_index(name) {
            *key = PropName::Num(Number { span: quoted.span, value, raw: None });
        }
    }
}
