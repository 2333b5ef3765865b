//! Parses the `define`, `pure` and `globalName` options, once for a build.

use swc_core::common::DUMMY_SP;
use swc_core::ecma::ast::{Expr, Lit, UnaryOp};

use super::get_root_name;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::{is_identifier_name, sanitize_identifier};
use crate::base::source::Source;
use crate::js::{ast, parse};
use crate::options::defines::{Define, Defines, SharedValue};

/// Validates and parses the `define` and `pure` options.
pub(crate) fn parse_defines(define: &[(String, String)], pure: &[String]) -> Result<Defines, Diagnostic> {
    let mut defines = Defines::default();
    for (key, text) in define {
        let Some(path) = parse_global_name(key) else {
            return Err(Diagnostic::error(format!("The define key {key:?} must be a valid identifier")));
        };
        let Some(value) = parse_value(key, text, &mut defines.shared_values) else {
            let text = format!("Invalid define value (must be an entity name or JS literal): {text}");
            return Err(Diagnostic::error(text));
        };
        defines.insert(Define { path, value: Some(value) });
    }
    for key in pure {
        let path =
            parse_global_name(key).ok_or_else(|| Diagnostic::error(format!("Invalid pure function: {key:?}")))?;
        defines.insert(Define { path, value: None });
    }
    Ok(defines)
}

/// An array or an object is appended to `shared_values`, and the result is a reference to that entry.
fn parse_value(key: &str, text: &str, shared_values: &mut Vec<SharedValue>) -> Option<Expr> {
    if !text.trim_start().starts_with(['{', '[']) {
        return parse_name_or_literal(text);
    }
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() {
        parse_and_extract(text, |expr| is_data_literal(&expr).then_some(()))?;
    }
    let mut export = format!("define_{}_default", sanitize_identifier(key));
    while shared_values.iter().any(|shared| shared.export == export) {
        export.push('_');
    }
    let reference = ast::helper_expr(&export, DUMMY_SP);
    shared_values.push(SharedValue { key: key.to_owned(), export, json: text.to_owned() });
    Some(reference)
}

/// Parses `text` as a dotted name or a primitive literal.
pub(crate) fn parse_name_or_literal(text: &str) -> Option<Expr> {
    parse_and_extract(text, |expr| (is_primitive_literal(&expr) || collect_path(&expr).is_some()).then_some(expr))
}

/// `extract` runs on a stack that is large enough to traverse and drop the expression.
fn parse_and_extract<T>(text: &str, extract: impl FnOnce(Expr) -> Option<T>) -> Option<T> {
    let source = Source::new(String::new(), String::new(), String::new(), text.to_owned());
    parse::parse_expression(&source).ok()?.consume(&source, |parsed| extract(*parsed.tree)).ok()?
}

/// Whether `expr` has only the nodes of JSON, and BigInt literals.
fn is_data_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Array(array) => array.elems.iter().all(|element| {
            element.as_ref().is_some_and(|element| element.spread.is_none() && is_data_literal(&element.expr))
        }),
        Expr::Object(object) => object.props.iter().all(|property| {
            let pair = property.as_prop().and_then(|property| property.as_key_value());
            pair.is_some_and(|pair| pair.key.is_str() && is_data_literal(&pair.value))
        }),
        _ => is_primitive_literal(expr),
    }
}

fn is_primitive_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => !matches!(literal, Lit::Regex(_)),
        Expr::Unary(unary) => unary.op == UnaryOp::Minus && matches!(*unary.arg, Expr::Lit(Lit::Num(_))),
        _ => false,
    }
}

/// Splits a dotted name such as `a.b["c"]` into its segments.
pub(crate) fn parse_global_name(text: &str) -> Option<Vec<String>> {
    if text.split('.').all(is_identifier_name) && !text.starts_with("import.meta") {
        return Some(text.split('.').map(str::to_owned).collect());
    }
    collect_path(&parse_name_or_literal(text)?)
}

/// Returns the segments of `expr` if it is a dotted name.
fn collect_path(mut expr: &Expr) -> Option<Vec<String>> {
    const MAX_SEGMENT_COUNT: usize = 256;
    let mut path = Vec::new();
    while let Expr::Member(member) = expr {
        path.push(ast::get_static_property(&member.prop)?.to_string());
        expr = &member.obj;
    }
    path.push(get_root_name(expr)?.to_owned());
    path.reverse();
    (path.len() <= MAX_SEGMENT_COUNT).then_some(path)
}
