//! Decides whether a module is an ES module, a CommonJS module or a plain script.

use swc_core::common::Span;
use swc_core::ecma::ast::{Module, ModuleDecl, ModuleItem};

use crate::ir::object::ModuleKind;
use crate::js::ast::{self, BindingKey};
use crate::js::semantic::Reporter;
use crate::js::semantic::scopes::BindingId;
use crate::js::{CompileInput, DeclaredModuleKind};
use crate::options::Format;

#[derive(Default)]
pub(crate) struct ModuleState {
    pub is_parsed_as_module: bool,
    pub has_exports: bool,
    /// The module has an `import` statement, or `is_certainly_esm` is set.
    pub has_module_syntax: bool,
    /// The module cannot use `module.exports`. Import statements alone do not imply this.
    pub is_certainly_esm: bool,
    pub may_be_commonjs: bool,
    /// The module uses `module`, `exports`, a top-level `this` or `return`, or `export =`.
    pub uses_commonjs: bool,
    /// Some top-level names cannot be renamed, so the module cannot share a scope with other modules.
    pub needs_separate_scope: bool,
    pub exports_parameter: Option<BindingId>,
    /// The key of the CommonJS `module` parameter, if `export =` must reach it past a declaration of the same name.
    pub shadowed_module_key: Option<BindingKey>,
}

impl ModuleState {
    /// Computes what the top-level statements and the file type imply. Binding adds the rest.
    pub(super) fn new(module: &Module, is_parsed_as_module: bool, input: CompileInput) -> Self {
        let mut state = Self { is_parsed_as_module, ..Self::default() };
        let mut has_imports = false;
        let mut has_typescript_module_syntax = false;
        for decl in module.body.iter().filter_map(ModuleItem::as_module_decl) {
            match decl {
                ModuleDecl::Import(_) => has_imports = true,
                ModuleDecl::TsImportEquals(alias) if alias.is_export => state.has_exports = true,
                ModuleDecl::TsImportEquals(_) | ModuleDecl::TsNamespaceExport(_) => has_typescript_module_syntax = true,
                ModuleDecl::TsExportAssignment(_) => state.uses_commonjs = true,
                _ => state.has_exports = true,
            }
        }
        // Apart from these statements, only `import.meta` and a top-level `await` make the parser choose a module.
        let has_esm_expression = is_parsed_as_module && !has_imports && !has_typescript_module_syntax;
        let is_declared_esm = input.declared_kind == DeclaredModuleKind::Esm;
        state.is_certainly_esm = !state.uses_commonjs && (state.has_exports || has_esm_expression || is_declared_esm);
        state.has_module_syntax = state.is_certainly_esm || has_imports;
        state.may_be_commonjs = !state.is_certainly_esm && input.get_format() != Format::Preserve;
        state
    }

    pub(super) fn record_top_level_return(&mut self, span: Span, reporter: &mut Reporter) {
        if self.is_certainly_esm {
            let keyword = ast::get_span_prefix(span, "return".len() as u32);
            reporter.report_error(keyword, "Top-level return cannot be used inside an ECMAScript module");
        }
        self.uses_commonjs = true;
    }

    /// Valid once the whole module is bound.
    pub(super) fn get_kind(&self, declared_kind: DeclaredModuleKind, has_top_level_await: bool) -> ModuleKind {
        let needs_wrapper = declared_kind == DeclaredModuleKind::CommonJs || self.needs_separate_scope;
        let is_commonjs = self.uses_commonjs || !self.has_module_syntax && needs_wrapper;
        if self.may_be_commonjs && is_commonjs && !has_top_level_await {
            ModuleKind::CommonJs
        } else if self.has_module_syntax {
            ModuleKind::Esm
        } else {
            ModuleKind::Plain
        }
    }
}
