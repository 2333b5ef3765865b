//! Implements `rewriteRelativeImportExtensions` on a bound module.

use rustc_hash::FxHashSet;
use swc_core::common::{BytePos, DUMMY_SP, util::take::Take};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::TypeScriptState;
use crate::js::{CompileInput, ast};
use crate::options::JsxMode;

impl TypeScriptState {
    pub fn rewrite_import_extensions(&self, module: &mut Module, CompileInput { file, options, .. }: CompileInput) {
        // A bundle and Jest load the source files, so their specifiers must stay.
        if !file.rewrite_import_extensions || options.bundle || options.jest.is_some() {
            return;
        }
        let tsx_extension = if file.jsx.mode == JsxMode::Preserve { ".jsx" } else { ".js" };
        let extensions = [("ts", ".js"), ("tsx", tsx_extension), ("mts", ".mjs"), ("cts", ".cjs")];
        module.visit_mut_with(&mut ExtensionRewriter {
            extensions: extensions.map(|(from, to)| (from, options.script_extension.as_deref().unwrap_or(to))),
            is_typescript: self.is_enabled,
            require_aliases: &self.require_aliases,
        });
    }
}

struct ExtensionRewriter<'a> {
    /// Each source extension, without its dot, with its output extension.
    extensions: [(&'static str, &'a str); 4],
    is_typescript: bool,
    require_aliases: &'a FxHashSet<BytePos>,
}

impl ExtensionRewriter<'_> {
    /// Must agree with the helper `__rewriteExtension`.
    fn rewrite_specifier(&self, specifier: &str) -> Option<String> {
        let (stem, extension) = specifier.rsplit_once('.')?;
        let (_, replacement) = self.extensions.iter().find(|(from, _)| *from == extension)?;
        let is_relative = specifier.starts_with("./") || specifier.starts_with("../");
        let is_declaration_file = extension != "tsx" && stem.ends_with(".d")
            || extension == "ts" && stem.rsplit('/').next().is_some_and(|name| name.contains(".d."));
        (is_relative && !is_declaration_file).then(|| format!("{stem}{replacement}"))
    }

    fn rewrite_literal(&self, literal: &mut Str) {
        if let Some(rewritten) = literal.value.as_str().and_then(|specifier| self.rewrite_specifier(specifier)) {
            *literal = Str { span: literal.span, value: rewritten.into(), raw: None };
        }
    }

    fn rewrite_argument(&self, argument: &mut Expr) {
        if let Expr::Lit(Lit::Str(literal)) = argument {
            return self.rewrite_literal(literal);
        }
        let create_property = |(from, to): &(&str, &str)| {
            ast::key_value_property(IdentName::from(*from).into(), ast::string_literal(*to))
        };
        let extensions = ObjectLit { span: DUMMY_SP, props: self.extensions.iter().map(create_property).collect() };
        let arguments = [argument.take(), extensions.into()];
        *argument = ast::helper_call("__rewriteExtension", arguments, DUMMY_SP);
    }
}

impl VisitMut for ExtensionRewriter<'_> {
    noop_visit_mut_type!();

    fn visit_mut_module_decl(&mut self, decl: &mut ModuleDecl) {
        match decl {
            ModuleDecl::Import(ImportDecl { src, .. })
            | ModuleDecl::ExportAll(ExportAll { src, .. })
            | ModuleDecl::ExportNamed(NamedExport { src: Some(src), .. }) => self.rewrite_literal(src),
            _ => decl.visit_mut_children_with(self),
        }
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        call.visit_mut_children_with(self);
        // In TypeScript, tsc rewrites `require` only in `import a = require(…)`.
        let is_require = call.callee.as_expr().is_some_and(|callee| ast::is_global(callee, "require"))
            && (!self.is_typescript || self.require_aliases.contains(&call.span.lo));
        if let Some(ExprOrSpread { spread: None, expr }) = call.args.first_mut()
            && (is_require || call.callee.is_import())
        {
            self.rewrite_argument(expr);
        }
    }
}
