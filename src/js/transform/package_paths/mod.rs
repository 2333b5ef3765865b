//! Redirects the paths with which a dependency reaches the files of its own package, in a bundle for Node.
//!
//! An expression `path` becomes `require(reference).property || path`. The scanner generates the required module, which
//! exports the location of the copied files, or nothing if the reference matches no file.

mod analyze;
mod occurrences;
mod syntax;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use swc_core::common::{Span, Spanned, util::take::Take};
use swc_core::ecma::ast::{Expr, FnDecl, Module};
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use self::occurrences::may_contain_offset;
use crate::base::package_path::PackagePath;
use crate::base::source::TextRange;
use crate::ir::object::{ImportKind, Object, PackageReference};
use crate::js::semantic::scopes::Scopes;
use crate::js::{CompileInput, ast, span_to_range};
use crate::options::Platform;

/// A module whose text has none of these does not depend on its location.
const LOCATION_TOKENS: [&str; 5] = ["__dirname", "__filename", "import.meta", "require.resolve", "bindings"];

#[derive(Clone)]
enum Rewrite {
    /// `require(reference)[property] || original`.
    Redirect(PackageReference, &'static str),
    /// `require(specifier)`, which fails at run time if `specifier` does not resolve.
    Require(String),
}

/// The result of the analysis of one module.
#[derive(Default)]
pub(crate) struct PackagePaths {
    /// Keyed by the source range of the expression to rewrite.
    rewrites: FxHashMap<TextRange, Rewrite>,
    /// See [`Object::unknown_path`].
    unknown_path: Option<TextRange>,
}

impl PackagePaths {
    /// Rewrites the bound `module`, which must then be bound again if [`Self::has_rewrites`].
    pub fn transform_module(module: &mut Module, scopes: &Scopes, input: CompileInput) -> Self {
        let source = input.source;
        let has_token = |token: &&str| memchr::memmem::find(source.text.as_bytes(), token.as_bytes()).is_some();
        // `display_path` is relative, so a project that is itself inside `node_modules` is not a dependency.
        if input.options.bundle
            && input.options.platform == Platform::Node
            && source.is_file()
            && source.display_path.contains("node_modules/")
            && LOCATION_TOKENS.iter().any(has_token)
            && let Some(location) = PackagePath::parse(&source.path)
        {
            let paths = analyze::analyze_module(module, scopes, &source.text, &location.file);
            if paths.has_rewrites() {
                let offsets = paths.rewrites.keys().map(|range| range.start).collect();
                module.visit_mut_with(&mut Rewriter { pending: paths.rewrites.clone(), offsets });
            }
            return paths;
        }
        Self::default()
    }

    pub fn has_rewrites(&self) -> bool {
        !self.rewrites.is_empty()
    }

    /// Completes the import records of the generated `require` calls in `object`.
    pub fn annotate_object(&self, object: &mut Object) {
        object.unknown_path = self.unknown_path;
        if !self.has_rewrites() {
            return;
        }
        for import in &mut object.imports {
            match self.rewrites.get(&import.source) {
                Some(Rewrite::Redirect(reference, _)) => import.package_reference = Some(Box::new(reference.clone())),
                Some(Rewrite::Require(_)) => import.handles_errors = true,
                // The fallback of a redirected `require.resolve` needs no warning.
                None => {
                    import.handles_errors |=
                        import.kind == ImportKind::RequireResolve && import.specifier.starts_with('.')
                }
            }
        }
    }
}

struct Rewriter {
    pending: FxHashMap<TextRange, Rewrite>,
    /// The start of each range in `pending`.
    offsets: BTreeSet<u32>,
}

impl VisitMut for Rewriter {
    noop_visit_mut_type!();

    fn visit_mut_fn_decl(&mut self, declaration: &mut FnDecl) {
        if may_contain_offset(declaration.function.span, &self.offsets) {
            declaration.visit_mut_children_with(self);
        }
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let span = expr.span();
        let rewrite = if span.is_dummy() { None } else { self.pending.remove(&span_to_range(span)) };
        expr.visit_mut_children_with(self);
        match rewrite {
            Some(Rewrite::Redirect(_, property)) => {
                let location = ast::member_expr(create_require_call("", span), property);
                *expr = ast::binary_expr(swc_core::ecma::ast::BinaryOp::LogicalOr, location, expr.take(), span);
            }
            Some(Rewrite::Require(specifier)) => *expr = create_require_call(&specifier, span),
            None => {}
        }
    }
}

/// The literal has `span`, by which `annotate_object` identifies its import record.
fn create_require_call(specifier: &str, span: Span) -> Expr {
    ast::call_expr(ast::global_expr("require"), [ast::string_literal_at(specifier, span)], span)
}
