//! Replaces each `import.meta.glob()` in a bundled module with a call of a function that the scanner generates.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::import_meta::is_import_meta;
use crate::base::escape::quote;
use crate::ir::meta_glob::MetaGlob;
use crate::js::ast;
use crate::js::semantic::bind::{Binder, get_wrapped_expr};

/// The characters that `URLSearchParams` escapes.
const UNSAFE_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_');

struct InvalidArgument {
    span: Span,
    text: String,
}

impl InvalidArgument {
    /// `subject` names the argument or the option that `node` is.
    fn new(node: &impl Spanned, subject: &str, requirement: &str) -> Self {
        Self { span: node.span(), text: format!("{subject} of \"import.meta.glob\" must {requirement}") }
    }
}

impl Binder<'_> {
    /// Replaces `call` and returns true if it calls `import.meta.glob`.
    #[inline]
    pub fn try_bind_glob_call(&mut self, call: &mut CallExpr) -> bool {
        let Some(callee) = call.callee.as_expr() else { return false };
        let is_glob_call = callee.as_member().is_some_and(|member| {
            member.prop.is_ident_with("glob")
                && is_import_meta(skip_wrappers(&member.obj))
                && !self.has_define(&member.obj)
                && !self.has_define(callee)
        });
        if !is_glob_call || !self.input.options.bundle || !self.is_first_pass() {
            return false;
        }
        self.bind_glob_call(call);
        true
    }

    #[cold]
    fn bind_glob_call(&mut self, call: &mut CallExpr) {
        match parse_arguments(call) {
            Ok(glob) => {
                let span = call.args[0].span();
                let callee = self.generated_imports.create_glob_reference(&glob, span, &mut self.scopes);
                *call = ast::HasPurity::with_pure(ast::call_node(callee, [], call.span), true);
            }
            Err(error) => self.reporter.report_error(error.span, error.text),
        }
    }
}

fn skip_wrappers(mut expr: &Expr) -> &Expr {
    while let Some(operand) = get_wrapped_expr(expr) {
        expr = operand;
    }
    expr
}

fn get_argument(argument: &ExprOrSpread) -> Result<&Expr, InvalidArgument> {
    match argument.spread {
        Some(_) => Err(InvalidArgument::new(argument, "The arguments", "be literals, without \"...\"")),
        None => Ok(skip_wrappers(&argument.expr)),
    }
}

fn parse_arguments(call: &CallExpr) -> Result<MetaGlob, InvalidArgument> {
    let (patterns, options) = match &call.args[..] {
        [patterns] => (patterns, None),
        [patterns, options] => (patterns, Some(options)),
        _ => return Err(InvalidArgument::new(call, "A call", "have one or two arguments")),
    };
    let mut glob = MetaGlob::default();
    match get_argument(patterns)? {
        Expr::Array(array) => {
            for element in array.elems.iter().flatten() {
                glob.patterns.push(parse_string(get_argument(element)?, "A pattern")?);
            }
        }
        pattern => glob.patterns.push(parse_string(pattern, "A pattern")?),
    }
    if let Some(options) = options {
        for (key, value) in parse_object(get_argument(options)?, "The options")? {
            parse_option(&key, value, &mut glob)?;
        }
    }
    Ok(glob)
}

fn parse_option(name: &str, value: &Expr, glob: &mut MetaGlob) -> Result<(), InvalidArgument> {
    let subject = &format!("The {} option", quote(name));
    match name {
        "eager" => glob.is_eager = parse_boolean(value, subject)?,
        "exhaustive" => glob.is_exhaustive = parse_boolean(value, subject)?,
        "caseSensitive" => glob.ignores_case = !parse_boolean(value, subject)?,
        "import" => glob.export_name = Some(parse_string(value, subject)?).filter(|name| !matches!(&**name, "" | "*")),
        "query" => glob.query = parse_query(value, subject)?,
        // Vite's deprecated form of `query`.
        "as" => {
            glob.query = parse_query(value, subject)?;
            if matches!(&*glob.query, "?raw" | "?url") {
                glob.export_name = Some("default".into());
            }
        }
        "base" => {
            let base = parse_string(value, subject)?;
            if !["/", "./", "../"].iter().any(|prefix| base.starts_with(prefix)) {
                return Err(InvalidArgument::new(value, subject, "start with \"/\", \"./\" or \"../\""));
            }
            glob.base = Some(base);
        }
        _ => {
            let text = format!("Invalid option in \"import.meta.glob\" call: {}", quote(name));
            return Err(InvalidArgument { span: value.span(), text });
        }
    }
    Ok(())
}

/// Returns a string that is empty or starts with `?`.
fn parse_query(value: &Expr, subject: &str) -> Result<String, InvalidArgument> {
    let query = if value.is_object() {
        let mut parameters = Vec::new();
        for (key, value) in parse_object(value, subject)? {
            let text = match value {
                Expr::Lit(Lit::Bool(literal)) => literal.value.to_string(),
                Expr::Lit(Lit::Num(literal)) => ryu_js::Buffer::new().format(literal.value).to_owned(),
                _ => parse_string(value, "A query parameter")?,
            };
            let [key, text] = [key, text].map(|part| utf8_percent_encode(&part, UNSAFE_IN_QUERY).to_string());
            parameters.push(if text.is_empty() { key } else { format!("{key}={text}") });
        }
        parameters.join("&")
    } else {
        parse_string(value, subject)?
    };
    Ok(if query.is_empty() || query.starts_with('?') { query } else { format!("?{query}") })
}

fn parse_object<'e>(expr: &'e Expr, subject: &str) -> Result<Vec<(String, &'e Expr)>, InvalidArgument> {
    let Expr::Object(object) = expr else { return Err(InvalidArgument::new(expr, subject, "be an object literal")) };
    let mut entries = Vec::new();
    for property in &object.props {
        let pair = property.as_prop().and_then(|property| property.as_key_value());
        let Some((key, value)) = pair.and_then(|pair| Some((ast::get_static_key(&pair.key)?, &pair.value))) else {
            return Err(InvalidArgument::new(property, subject, "have literal keys and values"));
        };
        entries.push((key.to_string(), skip_wrappers(value)));
    }
    Ok(entries)
}

fn parse_string(expr: &Expr, subject: &str) -> Result<String, InvalidArgument> {
    let value = match expr {
        Expr::Lit(Lit::Str(literal)) => Some(&literal.value),
        Expr::Tpl(template) if template.exprs.is_empty() => template.quasis[0].cooked.as_ref(),
        _ => None,
    };
    let value = value.ok_or_else(|| InvalidArgument::new(expr, subject, "be a string literal"))?;
    Ok(value.to_string_lossy().into_owned())
}

fn parse_boolean(expr: &Expr, subject: &str) -> Result<bool, InvalidArgument> {
    match expr {
        Expr::Lit(Lit::Bool(literal)) => Ok(literal.value),
        // Minified packages have `!0` and `!1`.
        Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) if let Expr::Lit(Lit::Num(number)) = &**arg => {
            Ok(number.value == 0.0)
        }
        _ => Err(InvalidArgument::new(expr, subject, "be the literal true or false")),
    }
}
