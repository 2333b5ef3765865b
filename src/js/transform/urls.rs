//! Finds each `new URL("./file", import.meta.url)` in a bundled module, and whether a worker is started from it.

use rustc_hash::FxHashMap;
use swc_core::common::Spanned;
use swc_core::ecma::ast::*;

use super::import_meta::is_import_meta;
use crate::ir::object::{ImportKind, ImportRecord, UrlUsage};
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::bind::{Binder, ExprContext, strip_wrappers};
use crate::js::semantic::scopes::{BindingId, BindingKind, Scopes};
use crate::js::span_to_range;
use crate::options::Platform;

/// A call of this pseudo-helper wraps the specifier until the printer creates an import record for it.
const URL_MARKER: &str = "<url>";

/// A module that the scanner generates calls these with the specifier of a style sheet.
pub(crate) const STYLESHEET_URL_FUNCTION: &str = "__stylesheetUrl";
pub(crate) const STYLESHEET_TEXT_FUNCTION: &str = "__stylesheetText";

/// A URL reference is identified by the source offset of its specifier.
#[derive(Default)]
pub(crate) struct UrlReferences {
    has_references: bool,
    /// The reference that initializes each variable.
    by_variable: FxHashMap<BindingId, u32>,
    worker_usages: FxHashMap<u32, UrlUsage>,
}

impl UrlReferences {
    #[inline]
    pub fn record_declarator(&mut self, target: &Pat, initializer: &Expr) {
        if self.has_references
            && let Some(binding) = target.as_ident().and_then(|name| name.binding_id())
            && let Some(offset) = self.find_reference(initializer)
        {
            self.by_variable.insert(binding, offset);
        }
    }

    /// Handles `new Worker(url)` and `new SharedWorker(url)`.
    #[inline]
    pub fn record_worker_construction(&mut self, callee: &Expr, args: &[ExprOrSpread], scopes: &Scopes) {
        if self.has_references && matches!(get_last_name(callee), Some("Worker" | "SharedWorker")) {
            // The `Worker` that `node:worker_threads` exports has no `type` option.
            let binding = callee.as_ident().and_then(|name| scopes.get_binding(name));
            let is_imported = binding.is_some_and(|binding| binding.kind == BindingKind::Import);
            self.record_usage(args, UrlUsage::Worker { is_classic: !is_imported && !has_module_type(args) });
        }
    }

    /// Handles `navigator.serviceWorker.register(url)` and `worklet.addModule(url)`.
    #[inline]
    pub fn record_worker_call(&mut self, callee: &Expr, args: &[ExprOrSpread]) {
        if !self.has_references {
            return;
        }
        let Some(method) = ast::as_member(callee) else { return };
        let usage = match (get_last_name(&method.obj), get_last_name(callee)) {
            (Some("serviceWorker"), Some("register")) => UrlUsage::ServiceWorker { is_classic: !has_module_type(args) },
            (_, Some("addModule")) => UrlUsage::Worker { is_classic: false },
            _ => return,
        };
        self.record_usage(args, usage);
    }

    fn record_usage(&mut self, args: &[ExprOrSpread], usage: UrlUsage) {
        if let Some(offset) = args.first().and_then(|url| self.find_reference(&url.expr)) {
            // If one URL has several usages, the output file of the greatest is valid for all of them.
            let recorded = self.worker_usages.entry(offset).or_insert(usage);
            *recorded = usage.max(*recorded);
        }
    }

    /// Returns the reference that `expr` evaluates to, following variables and conversions to a string or a path.
    fn find_reference(&self, expr: &Expr) -> Option<u32> {
        match expr {
            Expr::Ident(name) => self.by_variable.get(&name.binding_id()?).copied(),
            Expr::New(new) => {
                let marker = new.args.as_ref()?.first()?.expr.as_call()?;
                Some(span_to_range(get_url_specifier(marker)?.span).start)
            }
            Expr::Member(member) if matches!(get_last_name(expr)?, "href" | "pathname") => {
                self.find_reference(&member.obj)
            }
            Expr::Call(call) => {
                let callee = call.callee.as_expr()?;
                match get_last_name(callee)? {
                    "toString" => self.find_reference(&callee.as_member()?.obj),
                    "fileURLToPath" | "String" => self.find_reference(&call.args.first()?.expr),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Stores the recorded worker usages in the matching `imports`.
    pub fn assign_usages(&self, imports: &mut [ImportRecord]) {
        for import in imports {
            if let ImportKind::Url(usage) = &mut import.kind
                && let Some(&worker_usage) = self.worker_usages.get(&import.source.start)
            {
                *usage = worker_usage;
            }
        }
    }
}

/// Returns the specifier if `call` is a call of [`URL_MARKER`].
pub(crate) fn get_url_specifier(call: &CallExpr) -> Option<&Str> {
    if ast::get_called_helper(call)? != URL_MARKER {
        return None;
    }
    call.args.first()?.expr.as_lit()?.as_str()
}

impl Binder<'_> {
    /// Binds `args` and returns true if they belong to `new URL(specifier, import.meta.url)`.
    #[inline]
    pub fn try_bind_url_arguments(&mut self, callee: &Expr, args: &mut [ExprOrSpread]) -> bool {
        let [ExprOrSpread { spread: None, expr: specifier }, ExprOrSpread { spread: None, expr: base }] = args else {
            return false;
        };
        if !self.input.options.bundle || !self.is_first_pass() || get_last_name(callee) != Some("URL") {
            return false;
        }
        strip_wrappers(base);
        let is_url_reference =
            base.as_member().is_some_and(|member| is_import_meta(&member.obj) && member.prop.is_ident_with("url"));
        if is_url_reference {
            self.bind_url_reference(specifier, base);
        }
        is_url_reference
    }

    /// Converts `call` to a URL reference and returns true if it is a generated module's request for a style sheet.
    #[inline]
    pub fn try_bind_stylesheet_call(&mut self, call: &mut CallExpr) -> bool {
        let usage = match call.callee.as_expr().and_then(|callee| callee.as_ident()).map(|name| &*name.sym) {
            Some(STYLESHEET_URL_FUNCTION) if self.input.source.is_glob() => UrlUsage::Stylesheet,
            Some(STYLESHEET_TEXT_FUNCTION) if self.input.source.is_glob() => UrlUsage::StylesheetText,
            _ => return false,
        };
        self.urls.worker_usages.insert(span_to_range(call.args[0].span()).start, usage);
        call.callee = Callee::Expr(Box::new(self.create_helper_reference(URL_MARKER, call.span)));
        ast::HasPurity::set_pure(call, true);
        true
    }

    fn bind_url_reference(&mut self, specifier: &mut Expr, base: &mut Expr) {
        self.bind_expr(specifier);
        // If `define` replaces the base, the specifier is not relative to the output file. In a generated module it always is.
        if !self.input.source.is_glob() && self.try_substitute_global(base, ExprContext::Value) {
            return;
        }
        let Expr::Member(MemberExpr { obj: import_meta, .. }) = base else { return };
        if self.try_substitute_global(import_meta, ExprContext::Value) {
            return;
        }
        let relative_url = ast::get_string_value(specifier).filter(|url| url.as_str().is_some_and(is_relative_url));
        if relative_url.is_none() || self.has_native_import_meta() || self.input.options.platform == Platform::Node {
            self.transform_import_meta(import_meta);
        } else {
            **import_meta = self.create_helper_reference("__scriptMeta", import_meta.span());
        }
        if let Some(url) = relative_url.cloned() {
            let span = specifier.span();
            *specifier = ast::pure_expr(ast::helper_call(URL_MARKER, [ast::string_literal_at(url, span)], span));
            self.urls.has_references = true;
        }
    }
}

/// Returns `b` for both `b` and `a.b`.
fn get_last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Ident(name) => Some(&name.sym),
        _ => Some(ast::get_static_property(&ast::as_member(expr)?.prop)?),
    }
}

/// Whether the second of `args` is an object literal that is known to have `type: "module"`.
fn has_module_type(args: &[ExprOrSpread]) -> bool {
    let Some(options) = args.get(1).and_then(|options| options.expr.as_object()) else { return false };
    for property in options.props.iter().rev() {
        let Some(pair) = property.as_prop().and_then(|property| property.as_key_value()) else { return false };
        let Some(key) = ast::get_static_key(&pair.key) else { return false };
        if key == "type" {
            return ast::get_string_value(&pair.value).is_some_and(|value| value == "module");
        }
    }
    false
}

/// Returns false if `url` has a scheme, starts at the root or has no path.
fn is_relative_url(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let has_scheme = path.split('/').next().is_some_and(|segment| segment.contains(':'));
    !has_scheme && !path.starts_with(['/', '\\']) && !path.is_empty()
}
