//! Imports that the source does not contain, such as those of the JSX runtime and of `inject`.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span};
use swc_core::ecma::ast::*;

use crate::base::escape;
use crate::ir::meta_glob::MetaGlob;
use crate::js::ast;
use crate::js::semantic::scope_builder::{Access, ScopeBuilder};
use crate::js::semantic::scopes::{BindingId, BindingKind, ScopeId, Scopes};

struct GeneratedImport {
    specifier: String,
    export_name: String,
    binding: BindingId,
}

impl GeneratedImport {
    fn new(specifier: &str, export_name: &str, span: Span, scopes: &mut ScopeBuilder) -> Self {
        let local_name = if escape::is_identifier_name(export_name) && !escape::is_reserved_word(export_name) {
            export_name.to_owned()
        } else {
            format!("_{}", escape::sanitize_identifier(export_name))
        };
        let local = scopes.generate_identifier(local_name, span);
        let binding = scopes.create_binding(&local, BindingKind::Import, ScopeId::MODULE);
        Self { specifier: specifier.to_owned(), export_name: export_name.to_owned(), binding }
    }
}

#[derive(Default)]
pub(crate) struct GeneratedImports {
    imports: Vec<GeneratedImport>,
    /// In source order, which is the evaluation order of eager matches.
    globs: Vec<GeneratedImport>,
}

impl GeneratedImports {
    /// Returns a bound reference to `export_name` of the module `specifier`, and adds the import on first use.
    pub fn create_reference(
        &mut self,
        specifier: &str,
        export_name: &str,
        span: Span,
        scopes: &mut ScopeBuilder,
    ) -> Expr {
        let existing =
            self.imports.iter().find(|import| import.export_name == export_name && import.specifier == specifier);
        let binding = match existing {
            Some(import) => import.binding,
            None => self.imports.push_mut(GeneratedImport::new(specifier, export_name, span, scopes)).binding,
        };
        scopes.record_helper_use();
        scopes.create_reference(binding, span, Access::Read).into()
    }

    /// Returns a bound reference to the function that creates the result of `glob`.
    pub fn create_glob_reference(&mut self, glob: &MetaGlob, span: Span, scopes: &mut ScopeBuilder) -> Expr {
        let binding = self.globs.push_mut(GeneratedImport::new(&glob.to_specifier(), "glob", span, scopes)).binding;
        scopes.record_helper_use();
        scopes.create_reference(binding, span, Access::Read).into()
    }

    /// Inserts one import statement for each specifier at the start of `items`.
    pub fn prepend_statements(&mut self, items: &mut Vec<ModuleItem>, scopes: &Scopes) {
        self.imports.sort_by(|a, b| b.specifier.cmp(&a.specifier).then(a.export_name.cmp(&b.export_name)));
        let groups = self.imports.chunk_by(|a, b| a.specifier == b.specifier).chain(self.globs.chunks(1));
        let statements: Vec<_> = groups.map(|group| create_import_statement(group, scopes)).collect();
        items.splice(..0, statements);
    }
}

/// All of `imports` have the same specifier.
fn create_import_statement(imports: &[GeneratedImport], scopes: &Scopes) -> ModuleItem {
    let create_specifier = |import: &GeneratedImport| {
        ImportSpecifier::Named(ImportNamedSpecifier {
            span: DUMMY_SP,
            local: scopes.create_identifier(import.binding, DUMMY_SP),
            imported: Some(ast::identifier(import.export_name.as_str(), scopes[import.binding].span).into()),
            is_type_only: false,
        })
    };
    let first = &imports[0];
    let src = Box::new(Str { span: scopes[first.binding].span, value: first.specifier.as_str().into(), raw: None });
    ImportDecl { specifiers: imports.iter().map(create_specifier).collect(), src, ..ImportDecl::dummy() }.into()
}
