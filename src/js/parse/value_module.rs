//! Builds the modules that export a single value: JSON, text or the URL of an asset.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::common::{DUMMY_SP, Spanned, util::take::Take};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::comments::Comments;
use super::{Parsed, parse_expression};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape;
use crate::base::source::TextRange;
use crate::js::{CompileInput, DeclaredModuleKind, Syntax, ast};
use crate::options::target::Feature;

/// The name of the helper that the printer replaces with a relocation for the module's asset URL.
pub(crate) const ASSET_URL: &str = "__assetUrl";

/// Parses `input` as an expression, and returns a module that exports its value.
pub(crate) fn parse_value_module(input: CompileInput) -> Result<Parsed<Module>, Vec<Diagnostic>> {
    let is_module = input.declared_kind != DeclaredModuleKind::CommonJs;
    if input.syntax == Syntax::AssetUrl {
        let tree = export_value(ast::helper_expr(ASSET_URL, DUMMY_SP), is_module, input);
        return Ok(Parsed { tree, is_module, comments: Comments::default(), stack_bytes: 0 });
    }
    let is_json = matches!(input.syntax, Syntax::Json | Syntax::JsonDefaultOnly);
    if is_json {
        check_json(input).map_err(|diagnostic| vec![diagnostic])?;
    }
    parse_expression(input.source)?.consume(
        input.source,
        |Parsed { tree: mut value, comments, stack_bytes, .. }| {
            if is_json || input.syntax == Syntax::DefineValue {
                value.visit_mut_with(&mut ProtoKeyRewriter);
            }
            Parsed { tree: export_value(*value, is_module, input), is_module, comments, stack_bytes }
        },
    )
}

fn export_value(mut value: Expr, is_esm: bool, input: CompileInput) -> Module {
    let span = value.span();
    let mut body = Vec::new();
    if is_esm {
        if !matches!(input.syntax, Syntax::JsonDefaultOnly | Syntax::DefineValue)
            && let Expr::Object(object) = &mut value
        {
            export_keys(object, input, &mut body);
        }
        body.push(ExportDefaultExpr { span, expr: Box::new(value) }.into());
    } else {
        let exports = ast::member_node(ast::identifier("module", span).into(), "exports", span);
        body.push(ast::expr_stmt_at(ast::assign_expr(exports, value, span), span).into());
    }
    Module { span, body, shebang: None }
}

/// The JavaScript parser builds the tree for JSON. This rejects the syntax that is valid only in JavaScript.
fn check_json(input: CompileInput) -> Result<(), Diagnostic> {
    let text = &input.source.text;
    let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) else { return Ok(()) };
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let reported_offset = if error.is_eof() { text.len() } else { line_start + error.column().saturating_sub(1) };
    let offset = text.floor_char_boundary(reported_offset);
    let character = text[offset..].chars().next();
    let message = match character {
        None => "Unexpected end of file in JSON".to_owned(),
        Some('/') if text[offset + 1..].starts_with(['/', '*']) => "JSON does not support comments".to_owned(),
        Some(']' | '}') if text[..offset].trim_end().ends_with(',') => {
            "JSON does not support trailing commas".to_owned()
        }
        Some(character) => {
            let error_text = error.to_string();
            let reason = error_text.split(" at line").next().unwrap_or_default();
            format!("Unexpected {:?} in JSON: {reason}", character.to_string())
        }
    };
    let range = TextRange::new(offset, offset + character.map_or(0, char::len_utf8));
    Err(Diagnostic::error(message).with_location(input.source.get_location(range)))
}

/// Makes each `__proto__` key computed, so that it defines an own property as in `JSON.parse`.
struct ProtoKeyRewriter;

impl VisitMut for ProtoKeyRewriter {
    fn visit_mut_prop_name(&mut self, key: &mut PropName) {
        if matches!(key, PropName::Str(name) if name.value == "__proto__") {
            *key = ast::computed_key(ast::string_literal_at("__proto__", key.span()));
        }
    }
}

/// Moves each property value of `object` into an exported variable, so that tree shaking can remove unused keys.
fn export_keys(object: &mut ObjectLit, input: CompileInput, body: &mut Vec<ModuleItem>) {
    let supports_string_names =
        input.options.bundle || input.options.target.supports(Feature::ArbitraryModuleNamespaceNames);
    let mut pairs: Vec<&mut KeyValueProp> =
        object.props.iter_mut().filter_map(|prop| prop.as_mut_prop()?.as_mut_key_value()).collect();
    let mut seen_keys = FxHashSet::default();
    let mut name_counts: FxHashMap<String, u32> = FxHashMap::default();
    let mut specifiers = Vec::new();
    // Iterate in reverse, because the last of two equal keys determines the value.
    for pair in pairs.iter_mut().rev() {
        let Some(key) = ast::get_static_key(&pair.key) else { continue };
        if key == "default" || !seen_keys.insert(key.clone()) {
            continue;
        }
        let is_identifier = escape::is_identifier_name(key);
        if !is_identifier && !supports_string_names {
            continue;
        }
        let span = pair.key.span();
        let mut name = if is_identifier && key.is_ascii() { key.to_string() } else { escape::sanitize_identifier(key) };
        if escape::is_reserved_word(&name) || name.starts_with("__") {
            name.insert_str(0, "key_");
        }
        loop {
            let count = name_counts.entry(name.clone()).or_default();
            *count += 1;
            if *count == 1 {
                break;
            }
            name = format!("{name}_{count}");
        }
        let local = ast::identifier(name, span);
        let exported = Some(ast::identifier(key.clone(), span).into());
        specifiers
            .push(ExportNamedSpecifier { span, orig: local.clone().into(), exported, is_type_only: false }.into());
        let reference = Ident { span: pair.value.span(), ..local.clone() };
        let value = std::mem::replace(&mut *pair.value, reference.into());
        body.push(
            Stmt::Decl(ast::var_decl(VarDeclKind::Var, vec![ast::var_declarator(local, Some(value))], span)).into(),
        );
    }
    body.reverse();
    body.push(NamedExport { specifiers, ..NamedExport::dummy() }.into());
}
