//! Recognizes the bound expressions from which paths are built.

use swc_core::ecma::ast::*;

use crate::js::ast::{self, HasBinding};

/// Returns the property of `import.meta` that has the value of `expr`, if `expr` is the location of the module.
pub(super) fn get_location_property(expr: &Expr) -> Option<&'static str> {
    let name = match expr {
        Expr::Ident(ident) if ident.is_unbound() || ident.is_helper() => match &*ident.sym {
            "__dirname" | "__bundleDirname" => "dirname",
            "__filename" | "__bundleFilename" => "filename",
            _ => return None,
        },
        Expr::Member(member) if is_bound_import_meta(&member.obj) => ast::get_static_property(&member.prop)?,
        _ => return None,
    };
    ["dirname", "filename", "url"].into_iter().find(|&property| property == name)
}

pub(super) fn is_bound_import_meta(expr: &Expr) -> bool {
    match expr {
        Expr::MetaProp(meta) => meta.kind == MetaPropKind::ImportMeta,
        Expr::Call(call) => ast::get_called_helper(call) == Some("__importMeta"),
        _ => false,
    }
}

/// Returns `f` for `f`, `a.f` and `(0, a.f)`. It omits the `$1` that a bundler appends to a conflicting name.
pub(super) fn get_function_name(callee: &Expr) -> &str {
    match callee {
        Expr::Ident(ident) => ident.sym.split('$').next().unwrap_or_default(),
        Expr::Member(member) => ast::get_static_property(&member.prop).map_or("", |name| name),
        Expr::Seq(sequence) => sequence.exprs.last().map_or("", |last| get_function_name(last)),
        _ => "",
    }
}

/// Whether `expr` is `createRequire(import.meta.url)`, or that call with another location of the module.
pub(super) fn is_create_require_call(expr: &Expr) -> bool {
    let Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) = expr else { return false };
    get_function_name(callee).ends_with("createRequire")
        && matches!(&args[..], [only] if get_location_property(&only.expr).is_some_and(|name| name != "dirname"))
}

/// Returns the value of the only argument, if that is a string literal.
pub(super) fn get_only_string(args: &[ExprOrSpread]) -> Option<&str> {
    let [ExprOrSpread { spread: None, expr }] = args else { return None };
    ast::get_string_value(expr)?.as_str()
}

/// Appends the string that `expr` evaluates to, with `*` for each part that is computed at run time.
pub(super) fn write_pattern(expr: &Expr, pattern: &mut String) {
    match expr {
        Expr::Lit(Lit::Str(literal)) => pattern.push_str(&literal.value.to_string_lossy()),
        Expr::Tpl(template) => write_template_pattern(template, 0, pattern),
        Expr::Bin(sum) if sum.op == BinaryOp::Add => {
            write_pattern(&sum.left, pattern);
            write_pattern(&sum.right, pattern);
        }
        Expr::Member(member) if member.prop.is_ident_with("sep") => pattern.push('/'),
        _ => pattern.push('*'),
    }
}

/// [`write_pattern`] for the rest of `template`, from the text at `first_index`.
pub(super) fn write_template_pattern(template: &Tpl, first_index: usize, pattern: &mut String) {
    for (index, quasi) in template.quasis.iter().enumerate().skip(first_index) {
        if let Some(text) = &quasi.cooked {
            pattern.push_str(&text.to_string_lossy());
        }
        if let Some(substitution) = template.exprs.get(index) {
            write_pattern(substitution, pattern);
        }
    }
}

/// Removes the empty, `.` and `..` segments of the relative `path`. Returns `None` if it leaves its base directory.
pub(super) fn normalize_path(path: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}
