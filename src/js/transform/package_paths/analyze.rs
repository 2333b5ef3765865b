//! Evaluates the paths that a module derives from its own location, and decides which expressions to rewrite.
//!
//! A path is relative to the root of the package, and has `*` for each part that is computed at run time.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::occurrences::Occurrences;
use super::syntax::{
    get_function_name, get_location_property, get_only_string, is_bound_import_meta, is_create_require_call,
    normalize_path, write_pattern, write_template_pattern,
};
use super::{LOCATION_TOKENS, PackagePaths, Rewrite};
use crate::base::package_path::{is_addon_path, is_script_path};
use crate::base::paths;
use crate::ir::object::PackageReference;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scopes::{BindingId, Scopes};
use crate::js::span_to_range;
use crate::js::transform::urls::get_url_specifier;

/// The `PATH_MAX` of Linux. It also bounds the memory that a chain of variables can take.
const MAX_PATH_BYTES: usize = 4096;

/// What the enclosing expression does with a path.
#[derive(Clone, Copy, PartialEq)]
enum Consumer {
    /// It loads the module at the path, with `require` or `import()`.
    Loader,
    /// It starts a thread or a process with the script at the path.
    Worker,
    FileReader,
    DirectoryReader,
    Unknown,
}

#[derive(Clone)]
struct PathValue {
    path: String,
    /// The value is a `file:` URL, as an object or a string.
    is_url: bool,
}

struct Analyzer<'a> {
    scopes: &'a Scopes,
    /// Of the words that can start a path: the location tokens, and the names of the variables below.
    occurrences: Occurrences<'a>,
    /// The path of the module, and of its directory.
    module_path: &'a str,
    directory: &'a str,
    path_variables: FxHashMap<BindingId, PathValue>,
    /// The variables that hold the result of `createRequire`.
    require_variables: FxHashSet<BindingId>,
    /// Each read of the module's location, with its property of `import.meta`.
    locations: Vec<(Span, &'static str)>,
    patterns: BTreeSet<String>,
    /// Each expression whose value is the path of a script.
    scripts: Vec<(Span, String)>,
    result: PackagePaths,
}

/// `module_path` is the path of `module` in its package.
pub(super) fn analyze_module(module: &Module, scopes: &Scopes, text: &str, module_path: &str) -> PackagePaths {
    let mut occurrences = Occurrences::new(text);
    for word in LOCATION_TOKENS.into_iter().chain(["createRequire"]) {
        occurrences.add_word(word);
    }
    let mut analyzer = Analyzer {
        scopes,
        occurrences,
        module_path,
        directory: module_path.rsplit_once('/').map_or("", |(directory, _)| directory),
        path_variables: FxHashMap::default(),
        require_variables: FxHashSet::default(),
        locations: Vec::new(),
        patterns: BTreeSet::new(),
        scripts: Vec::new(),
        result: PackagePaths::default(),
    };
    module.visit_with(&mut analyzer);
    analyzer.finish()
}

impl Visit for Analyzer<'_> {
    noop_visit_type!();

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        if self.occurrences.may_occur_in(declaration.function.span) {
            declaration.visit_children_with(self);
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.analyze_use(expr, Consumer::Unknown);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        let Some((name, initializer)) = declarator.name.as_ident().zip(declarator.init.as_deref()) else {
            return declarator.visit_children_with(self);
        };
        let value = self.analyze_use(initializer, Consumer::Unknown);
        if self.scopes.get_binding(name).is_some_and(|binding| binding.write_count == 0)
            && let Some(id) = name.binding_id()
        {
            if let Some(value) = value {
                self.path_variables.insert(id, value);
                self.occurrences.add_word(&name.sym);
            } else if is_create_require_call(initializer) {
                self.require_variables.insert(id);
                self.occurrences.add_word(&name.sym);
            }
        }
    }
}

impl Analyzer<'_> {
    fn finish(mut self) -> PackagePaths {
        if !self.patterns.is_empty() {
            let reference = PackageReference::Files(self.patterns.iter().cloned().collect::<Arc<[_]>>());
            for (span, property) in std::mem::take(&mut self.locations) {
                self.add_rewrite(span, Rewrite::Redirect(reference.clone(), property));
            }
        }
        for (span, path) in std::mem::take(&mut self.scripts) {
            // A script that the module reads as data is in `patterns`, and must be copied unchanged.
            if !self.patterns.contains(&path) {
                self.add_rewrite(span, Rewrite::Redirect(PackageReference::Script(path), "filename"));
            }
        }
        self.result
    }

    fn add_rewrite(&mut self, span: Span, rewrite: Rewrite) {
        if !span.is_dummy() {
            self.result.rewrites.insert(span_to_range(span), rewrite);
        }
    }

    fn record_unknown_path(&mut self, span: Span) {
        self.result.unknown_path.get_or_insert(span_to_range(span));
    }

    /// Analyzes `expr`, whose value is not extended to a longer path. Returns that value if it is a path.
    fn analyze_use(&mut self, expr: &Expr, consumer: Consumer) -> Option<PathValue> {
        let value = self.evaluate_path(expr)?;
        // A path outside the package belongs to the application.
        if let Some(path) = normalize_path(&value.path) {
            self.record_path(path, value.is_url, expr.span(), consumer);
        }
        Some(value)
    }

    fn record_path(&mut self, path: String, is_url: bool, span: Span, consumer: Consumer) {
        if self.is_unknown_path(&path, consumer) {
            self.record_unknown_path(span);
        } else if path == self.module_path && !matches!(consumer, Consumer::Worker | Consumer::FileReader) {
            // The path identifies the module, for example in a message.
        } else if is_script_path(&path) && !path.contains('*') && !is_url && consumer != Consumer::FileReader {
            self.scripts.push((span, path));
        } else {
            self.patterns.insert(path);
        }
    }

    /// Whether `path` can be any file of the package, or a module that the bundle cannot contain.
    fn is_unknown_path(&self, path: &str, consumer: Consumer) -> bool {
        let Some((prefix, _)) = path.split_once('*') else {
            return consumer == Consumer::DirectoryReader && self.contains_module(path);
        };
        if consumer == Consumer::Loader && !is_addon_path(path) && !path.ends_with(".json") {
            return true;
        }
        let is_any_name = prefix.is_empty() || prefix.strip_suffix('/').is_some_and(|path| self.contains_module(path));
        is_any_name && (path.ends_with('*') || is_script_path(path))
    }

    fn contains_module(&self, directory: &str) -> bool {
        directory.is_empty() || self.module_path.strip_prefix(directory).is_some_and(|rest| rest.starts_with('/'))
    }

    /// Visits `expr` once, and returns its value if that is derived from the location of the module.
    fn evaluate_path(&mut self, expr: &Expr) -> Option<PathValue> {
        if let Some(property) = get_location_property(expr) {
            self.locations.push((expr.span(), property));
            let path = if property == "dirname" { self.directory } else { self.module_path };
            return Some(PathValue { path: format!("./{path}"), is_url: property == "url" });
        }
        let value = match expr {
            Expr::Ident(name) => self.path_variables.get(&name.binding_id()?).cloned(),
            Expr::Unary(unary) if unary.op == UnaryOp::TypeOf && get_location_property(&unary.arg).is_some() => None,
            Expr::Member(member) if member.prop.is_ident_with("href") => self.evaluate_path(&member.obj),
            Expr::Member(member) if member.prop.is_ident_with("pathname") => {
                self.evaluate_path(&member.obj).map(|value| PathValue { is_url: false, ..value })
            }
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                let base = self.evaluate_path(&sum.left);
                self.visit_expr(&sum.right);
                self.append_text(base?, |path| write_pattern(&sum.right, path))
            }
            Expr::Tpl(template) if !template.exprs.is_empty() && template.quasis[0].raw.is_empty() => {
                let base = self.evaluate_path(&template.exprs[0]);
                for substitution in &template.exprs[1..] {
                    self.visit_expr(substitution);
                }
                self.append_text(base?, |path| write_template_pattern(template, 1, path))
            }
            Expr::Call(_) if is_bound_import_meta(expr) || is_create_require_call(expr) => None,
            Expr::Call(call) => self.evaluate_call(call),
            Expr::New(new) => self.evaluate_construction(new),
            _ => {
                expr.visit_children_with(self);
                None
            }
        };
        value.filter(|value| value.path.len() <= MAX_PATH_BYTES)
    }

    fn append_text(&mut self, mut base: PathValue, write_text: impl FnOnce(&mut String)) -> Option<PathValue> {
        let base_length = base.path.len();
        write_text(&mut base.path);
        // Only an existing directory has a `..` entry, and a copy of the module creates its directory.
        if base.path[base_length..].contains("..") && normalize_path(&base.path).is_some() {
            self.patterns.insert(self.module_path.to_owned());
        }
        Some(base)
    }

    fn evaluate_call(&mut self, call: &CallExpr) -> Option<PathValue> {
        let Callee::Expr(callee) = &call.callee else {
            self.analyze_arguments(
                &call.args,
                if call.callee.is_import() { Consumer::Loader } else { Consumer::Unknown },
            );
            return None;
        };
        if self.is_require_function(callee) {
            self.analyze_require_call(call, callee);
            return None;
        }
        let name = get_function_name(callee);
        if name == "resolve"
            && callee.as_member().is_some_and(|member| self.is_require_function(&member.obj))
            && let Some(specifier) = get_only_string(&call.args)
        {
            self.analyze_resolve_call(specifier, call.span);
            return None;
        }
        self.visit_expr(callee);
        match name {
            "join" | "resolve" | "normalize" | "dirname" | "realpathSync" | "fileURLToPath" | "pathToFileURL" => {
                self.evaluate_path_function(name, &call.args)
            }
            _ => {
                self.analyze_arguments(&call.args, get_consumer(name));
                None
            }
        }
    }

    fn evaluate_path_function(&mut self, name: &str, args: &[ExprOrSpread]) -> Option<PathValue> {
        let (first, segments) = args.split_first()?;
        let base = self.evaluate_path(&first.expr);
        self.analyze_arguments(segments, Consumer::Unknown);
        let PathValue { mut path, is_url } = base?;
        if name == "dirname" {
            path.push_str("/..");
        } else if matches!(name, "join" | "resolve") {
            for segment in segments {
                path.push('/');
                let segment_start = path.len();
                write_pattern(&segment.expr, &mut path);
                if name == "resolve" && path[segment_start..].starts_with('/') {
                    return None;
                }
            }
        }
        Some(PathValue { path, is_url: name == "pathToFileURL" || is_url && name != "fileURLToPath" })
    }

    fn evaluate_construction(&mut self, new: &NewExpr) -> Option<PathValue> {
        self.visit_expr(&new.callee);
        match (get_function_name(&new.callee), new.args.as_deref()?) {
            ("URL", [specifier, base]) => self.evaluate_url(&specifier.expr, &base.expr),
            (name, args) => {
                self.analyze_arguments(args, get_consumer(name));
                None
            }
        }
    }

    fn evaluate_url(&mut self, specifier: &Expr, base: &Expr) -> Option<PathValue> {
        let mut relative_path = String::new();
        if let Some(literal) = specifier.as_call().and_then(get_url_specifier) {
            relative_path.push_str(&literal.value.to_string_lossy());
            // A static URL of a file is already an asset, and its base must remain that of the output file.
            if !matches!(paths::get_base_name(&relative_path), "" | "." | "..") {
                return None;
            }
        } else {
            self.visit_expr(specifier);
            write_pattern(specifier, &mut relative_path);
            // The specifier may be an absolute URL, which ignores the base.
            if relative_path.starts_with(['*', '/']) || relative_path.contains(':') {
                return None;
            }
        }
        let PathValue { path, .. } = self.evaluate_path(base)?;
        let separator = if path.ends_with('/') { "" } else { "/../" };
        let terminator = if matches!(paths::get_base_name(&relative_path), "." | "..") { "/" } else { "" };
        Some(PathValue { path: format!("{path}{separator}{relative_path}{terminator}"), is_url: true })
    }

    /// `consumer` applies to the first of `args`.
    fn analyze_arguments(&mut self, args: &[ExprOrSpread], consumer: Consumer) {
        for (index, argument) in args.iter().enumerate() {
            self.analyze_use(&argument.expr, if index == 0 { consumer } else { Consumer::Unknown });
        }
    }

    fn is_require_function(&self, expr: &Expr) -> bool {
        ast::is_global(expr, "require")
            || expr.as_ident().and_then(HasBinding::binding_id).is_some_and(|id| self.require_variables.contains(&id))
            || is_create_require_call(expr)
    }

    fn analyze_require_call(&mut self, call: &CallExpr, callee: &Expr) {
        if let Some(specifier) = get_only_string(&call.args) {
            // That package finds an addon from the file names in a stack trace.
            if specifier == "bindings" {
                self.record_unknown_path(call.span);
            }
            if !ast::is_global(callee, "require") {
                self.add_rewrite(call.span, Rewrite::Require(specifier.to_owned()));
            }
            return;
        }
        let [argument] = &call.args[..] else { return self.analyze_arguments(&call.args, Consumer::Unknown) };
        let Some(path) = self.evaluate_path(&argument.expr).and_then(|value| normalize_path(&value.path)) else {
            return;
        };
        if path.contains('*') {
            self.record_path(path, false, argument.span(), Consumer::Loader);
        } else {
            let root = "../".repeat(self.module_path.matches('/').count());
            self.add_rewrite(call.span, Rewrite::Require(format!("./{root}{path}")));
        }
    }

    /// A call that names a module of another package usually tests for that package or locates it, so it is unchanged.
    fn analyze_resolve_call(&mut self, specifier: &str, span: Span) {
        let is_module = !specifier.contains('/') || is_script_path(specifier) || specifier.ends_with(".json");
        if paths::is_relative(specifier) || !is_module {
            self.add_rewrite(span, Rewrite::Redirect(PackageReference::Resolved(specifier.to_owned()), "filename"));
        }
    }
}

fn get_consumer(function_name: &str) -> Consumer {
    match function_name {
        "Worker" | "fork" => Consumer::Worker,
        "readFile" | "readFileSync" | "createReadStream" | "sendFile" | "copyFile" | "copyFileSync" => {
            Consumer::FileReader
        }
        "readdir" | "readdirSync" | "opendir" | "opendirSync" => Consumer::DirectoryReader,
        _ => Consumer::Unknown,
    }
}
