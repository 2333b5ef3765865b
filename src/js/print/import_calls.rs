//! Prints `require()` and `import()` calls, and creates their import records.
//!
//! The records are created during printing, the last pass, so that a call in removed code is never resolved.

use swc_core::atoms::Wtf8Atom;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::Printer;
use crate::base::source::TextRange;
use crate::ir::object::{
    self, ImportAttributes, ImportKind, ImportRecordId, ReferenceContext, RelocationKind, UrlUsage,
};
use crate::js::transform::urls;
use crate::js::{Syntax, ast, span_to_range};
use crate::options::Format;
use crate::options::target::Feature;

impl Printer<'_> {
    pub(super) fn add_import(&mut self, specifier: &str, kind: ImportKind, span: Span) -> ImportRecordId {
        self.output.imports.push(object::ImportRecord {
            specifier: specifier.into(),
            kind,
            source: span_to_range(span),
            printed_range: TextRange::default(),
            is_printed: false,
            attributes: None,
            phase: None,
            handles_errors: false,
            is_bare: false,
            glob: None,
            used_exports: None,
            package_reference: None,
        });
        ImportRecordId(self.output.imports.len() as u32 - 1)
    }

    /// Prints `call` and returns true if it is a `require` or `require.resolve` call that the linker resolves.
    #[inline]
    pub(super) fn try_print_require_call(&mut self, call: &CallExpr, callee: &Expr) -> bool {
        let kind = match callee {
            Expr::Ident(_) if ast::is_global(callee, "require") => ImportKind::Require,
            Expr::Member(member) if ast::is_global(&member.obj, "require") && member.prop.is_ident_with("resolve") => {
                ImportKind::RequireResolve
            }
            _ => return false,
        };
        let [ExprOrSpread { spread: None, expr: path }] = &call.args[..] else { return false };
        if self.context.input.get_format() == Format::Preserve || self.context.input.syntax == Syntax::Runtime {
            return false;
        }
        let Some(specifier) = ast::get_string_value(path) else {
            return kind == ImportKind::Require && self.try_print_glob_call(call, path, kind);
        };
        self.begin_word(call.span);
        let start = self.offset();
        self.write_str(if kind == ImportKind::Require { "require(" } else { "require.resolve(" });
        let id = self.print_specifier(&specifier.to_string_lossy(), kind, path.span());
        self.output.imports[id.index()].handles_errors = self.enclosing.is_in_try;
        self.print_closing_bracket(')', call.span);
        self.add_relocation(start, RelocationKind::Call(id));
        true
    }

    /// Prints the specifier and returns true if `call` is the binder's marker for the first argument of `new URL`.
    pub(super) fn try_print_url_specifier(&mut self, call: &CallExpr) -> bool {
        let Some(literal) = urls::get_url_specifier(call) else { return false };
        let start = self.offset();
        let id = self.print_specifier(&literal.value.to_string_lossy(), ImportKind::Url(UrlUsage::Asset), literal.span);
        self.add_relocation(start, RelocationKind::Call(id));
        true
    }

    /// Prints `specifier` as a string literal, and creates its import record.
    fn print_specifier(&mut self, specifier: &str, kind: ImportKind, span: Span) -> ImportRecordId {
        let id = self.add_import(specifier, kind, span);
        self.add_mapping(span.lo);
        let start = self.offset();
        self.write_str(&self.escaper.quote_string(specifier));
        self.output.imports[id.index()].printed_range = TextRange::new(start, self.offset());
        id
    }

    pub(super) fn print_import_call(&mut self, call: &CallExpr, keyword: &Import) {
        let Some((path, other_args)) = call.args.split_first() else { return };
        let attributes = other_args.first().map(|options| get_call_attributes(&options.expr));
        let has_static_attributes = attributes.as_ref().is_none_or(Option::is_some);
        let specifier = if has_static_attributes { ast::get_string_value(&path.expr) } else { None };
        if specifier.is_none()
            && keyword.phase == ImportPhase::Evaluation
            && has_static_attributes
            && self.try_print_glob_call(call, &path.expr, ImportKind::Dynamic)
        {
            return;
        }
        if specifier.is_none() && !self.context.options.target.supports(Feature::DynamicImport) {
            return self.print_import_as_require(call, &path.expr);
        }
        self.begin_word(call.span);
        let (start, first_relocation) = (self.offset(), self.output.relocations.len());
        self.write_str("import");
        let phase = convert_phase(keyword.phase);
        if let Some(phase) = phase {
            self.write_str(&format!(".{}", phase.as_str()));
        }
        self.write_char('(');
        let has_comments = self.print_import_call_comments(keyword.span);
        let id = if let Some(specifier) = specifier {
            Some(self.print_specifier(&specifier.to_string_lossy(), ImportKind::Dynamic, path.span()))
        } else {
            self.print_assignment_level_expr(&path.expr);
            None
        };
        let supports_options = self.context.options.target.supports(Feature::ImportAttributes)
            || self.context.options.target.supports(Feature::ImportAssertions);
        if supports_options || id.is_none() {
            for options in other_args {
                self.print_comma();
                self.print_assignment_level_expr(&options.expr);
            }
        }
        if has_comments {
            self.enclosing.indent -= 1;
            self.print_newline_and_indent();
        }
        self.print_closing_bracket(')', call.span);
        let Some(id) = id else { return };
        let import = &mut self.output.imports[id.index()];
        import.attributes = attributes.flatten().filter(|attributes| !attributes.entries.is_empty()).map(Box::new);
        import.phase = phase;
        import.handles_errors = self.import_call_usage.is_caught(call);
        if phase.is_none() {
            import.used_exports = self.import_call_usage.take_used_exports(call).map(Into::into);
        }
        self.output.relocations.truncate(first_relocation);
        self.add_relocation(start, RelocationKind::Call(id));
    }

    /// Lowers `import(path)` for a target without dynamic import. `path` is still evaluated synchronously.
    fn print_import_as_require(&mut self, call: &CallExpr, path: &Expr) {
        self.begin_word(call.span);
        self.print_helper(&"__importComputed".into(), ReferenceContext::Callee);
        self.write_char('(');
        self.print_helper(&"__require".into(), ReferenceContext::Plain);
        self.print_comma();
        self.print_assignment_level_expr(path);
        self.print_closing_bracket(')', call.span);
    }

    /// Prints the comments before the specifier, which Vite and webpack read. Returns whether it increased the
    /// indentation.
    fn print_import_call_comments(&mut self, keyword: Span) -> bool {
        let comments = self.context.source_comments.get_import_call_comments(span_to_range(keyword).start);
        if comments.is_empty() || self.context.is_compact || keyword.is_dummy() {
            return false;
        }
        self.enclosing.indent += 1;
        for comment in comments {
            self.print_newline_and_indent();
            self.write_str(&self.escaper.escape_comment(&self.context.source[comment.range.to_range()]));
        }
        self.print_newline_and_indent();
        true
    }

    /// If `path` is relative and partly computed, prints a lookup among the files that match it, and returns true.
    fn try_print_glob_call(&mut self, call: &CallExpr, path: &Expr, kind: ImportKind) -> bool {
        let mut pattern = String::new();
        if !self.context.options.bundle
            || !write_glob(path, &mut pattern)
            || !(pattern.starts_with("./") || pattern.starts_with("../"))
        {
            return false;
        }
        let id = self.add_import(&pattern, ImportKind::Require, path.span());
        let attributes = call.args.get(1).and_then(|options| get_call_attributes(&options.expr));
        self.output.imports[id.index()].attributes =
            attributes.filter(|attributes| !attributes.entries.is_empty()).map(Box::new);
        self.output.imports[id.index()].glob = Some(kind);
        self.output.imports[id.index()].handles_errors = kind == ImportKind::Require && self.enclosing.is_in_try;
        self.begin_word(call.span);
        let start = self.offset();
        self.write_str("require()");
        self.output.imports[id.index()].printed_range = TextRange::new(self.offset() - 1, self.offset() - 1);
        self.add_relocation(start, RelocationKind::Call(id));
        self.print_arguments(&call.args[..1], call.span, call.span);
        true
    }
}

/// Appends the glob for `path` to `pattern`. Returns false if a literal part of `path` contains `*`.
fn write_glob(path: &Expr, pattern: &mut String) -> bool {
    match path {
        Expr::Lit(Lit::Str(literal)) => write_glob_text(Some(&literal.value), pattern),
        Expr::Tpl(template) => template.quasis.iter().enumerate().all(|(index, quasi)| {
            write_glob_text(quasi.cooked.as_ref(), pattern)
                && template.exprs.get(index).is_none_or(|part| write_glob(part, pattern))
        }),
        Expr::Bin(sum) if sum.op == BinaryOp::Add => write_glob(&sum.left, pattern) && write_glob(&sum.right, pattern),
        // Lowering turns a template literal into a `concat` call.
        Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. })
            if let Expr::Member(member) = &**callee
                && member.prop.is_ident_with("concat") =>
        {
            write_glob(&member.obj, pattern) && args.iter().all(|part| write_glob(&part.expr, pattern))
        }
        _ => {
            if !pattern.ends_with('*') {
                pattern.push_str(if pattern.ends_with('/') { "**/*" } else { "*" });
            }
            true
        }
    }
}

fn write_glob_text(text: Option<&Wtf8Atom>, pattern: &mut String) -> bool {
    match text.and_then(|text| text.as_str()) {
        Some(text) if !text.contains('*') => {
            pattern.push_str(text);
            true
        }
        _ => false,
    }
}

pub(super) fn convert_phase(phase: ImportPhase) -> Option<object::ImportPhase> {
    match phase {
        ImportPhase::Evaluation => None,
        ImportPhase::Source => Some(object::ImportPhase::Source),
        ImportPhase::Defer => Some(object::ImportPhase::Defer),
    }
}

/// Returns the entries of an object such as `{ type: "json" }`, or `None` if a key or value is not a static string.
pub(super) fn get_attribute_entries(object: &ObjectLit) -> Option<Vec<(String, String)>> {
    let get_entry = |prop: &PropOrSpread| {
        let pair = prop.as_prop()?.as_key_value()?;
        Some((
            ast::get_static_key(&pair.key)?.to_string(),
            ast::get_string_value(&pair.value)?.to_string_lossy().into_owned(),
        ))
    };
    object.props.iter().map(get_entry).collect()
}

/// Returns the attributes in `options`, the second argument of `import()`, if they are static.
fn get_call_attributes(options: &Expr) -> Option<ImportAttributes> {
    let pair = match &options.as_object()?.props[..] {
        [] => return Some(ImportAttributes::default()),
        [only] => only.as_prop()?.as_key_value()?,
        _ => return None,
    };
    let keyword = ast::get_static_key(&pair.key).filter(|key| *key == "with" || *key == "assert")?;
    Some(ImportAttributes {
        is_assertion: keyword == "assert",
        entries: get_attribute_entries(pair.value.as_object()?)?,
    })
}
