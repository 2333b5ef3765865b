//! Binds the top level of a module: its directives, imports and exports.

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;

use super::function::{get_directive_text, is_use_strict};
use super::module_kind::ModuleState;
use super::{Binder, Resolution, is_removed_stmt};
use crate::ir::object::ModuleKind;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scope_builder::{Access, EntryKind};
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, ScopeId, ScopeKind, Scopes};
use crate::js::transform::default_export;
use crate::options::Format;

type ExportNames = FxHashSet<Atom>;

impl Binder<'_> {
    pub(super) fn bind_top_level(&mut self, module: &mut Module, is_parsed_as_module: bool) {
        let converts_format = self.input.get_format() != Format::Preserve;
        self.scopes.enter_scope(ScopeKind::Module);
        self.module = ModuleState::new(module, is_parsed_as_module, self.input);
        self.info.has_export_keyword = self.module.has_exports && converts_format;
        self.extract_directives(module);

        let locals = self.convert_typescript_module(module);
        if converts_format {
            default_export::convert_to_declaration(&mut module.body, self.input.source, &mut self.scopes);
        }
        self.declare_items(&mut module.body);
        self.typescript.members.attach_to_entries(locals, &mut self.scopes);
        if self.module.may_be_commonjs {
            self.declare_commonjs_parameters(module.span.shrink_to_lo());
        }

        self.bind_items(&mut module.body);

        if self.typescript.is_enabled {
            self.typescript.imports.elide_unused(&mut module.body, self.input, &mut self.scopes);
        }
        self.typescript.rewrite_import_extensions(module, self.input);
        self.generated_imports.prepend_statements(&mut module.body, &self.scopes);
        if self.input.options.bundle {
            default_export::remove_redundant_variable(&mut module.body, &mut self.scopes);
        }
        self.info.kind = self.module.get_kind(self.input.declared_kind, self.info.top_level_await.is_some());
        self.info.has_use_strict |= self.info.kind == ModuleKind::CommonJs && self.module.has_module_syntax;
        self.preserve_external_names();
        self.block_functions.resolve_name_collisions(&mut self.scopes);
    }

    pub(super) fn rebind_top_level(&mut self, module: &mut Module, previous: &Scopes) {
        self.scopes.enter_scope(ScopeKind::Module);
        self.scopes.set_strict(previous[ScopeId::MODULE].is_strict);
        for (index, binding) in previous.bindings.iter().enumerate() {
            if binding.scope == ScopeId::MODULE && binding.kind == BindingKind::Parameter {
                self.module.may_be_commonjs = true;
                self.declare_name(&previous.create_identifier(BindingId(index as u32), DUMMY_SP), binding.kind);
            }
        }
        self.declare_items(&mut module.body);
        self.bind_items(&mut module.body);
    }

    /// Moves the directives of `module` to `self.info`, because the linker decides where to print them.
    fn extract_directives(&mut self, module: &mut Module) {
        let mut directive_count = 0;
        self.info.has_use_strict = self.input.file.always_strict;
        while let Some(ModuleItem::Stmt(stmt @ Stmt::Expr(directive))) = module.body.get(directive_count)
            && get_directive_text(stmt).is_some()
        {
            let text = self.reporter.get_source_text(directive.expr.span());
            if is_use_strict(text) {
                self.info.has_use_strict = true;
            } else {
                self.info.directives.push(text.to_owned());
            }
            directive_count += 1;
        }
        module.body.drain(..directive_count);
        self.scopes.set_strict(self.info.has_use_strict || self.module.has_module_syntax);
    }

    fn declare_items(&mut self, items: &mut [ModuleItem]) {
        for item in items.iter_mut() {
            match item {
                ModuleItem::Stmt(stmt) => {
                    self.declare_statement(stmt);
                    self.declare_vars(stmt);
                }
                ModuleItem::ModuleDecl(decl) => self.declare_module_decl(decl),
            }
        }
        for stmt in items.iter().filter_map(ModuleItem::as_stmt) {
            self.hoist_block_functions(stmt);
        }
    }

    fn declare_module_decl(&mut self, decl: &ModuleDecl) {
        match decl {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let id = self.declare_name(specifier.local(), BindingKind::Import);
                    self.scopes[id].flags.set(BindingFlags::NAMESPACE, specifier.is_namespace());
                }
            }
            ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(var), .. }) if var.kind == VarDeclKind::Var => {
                for declarator in &var.decls {
                    self.declare_pattern(&declarator.name, BindingKind::Var);
                }
            }
            ModuleDecl::ExportDecl(export) => self.declare_lexical_names(&export.decl),
            ModuleDecl::ExportDefaultDecl(export) => match &export.decl {
                DefaultDecl::Fn(FnExpr { ident: Some(ident), .. }) => {
                    self.declare_name(ident, BindingKind::Function);
                }
                DefaultDecl::Class(ClassExpr { ident: Some(ident), .. }) => {
                    self.declare_name(ident, BindingKind::Class);
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Declares `exports` and `module` as parameters of the CommonJS wrapper. A `var` of the same name is the same
    /// variable, and any other declaration shadows the parameter.
    fn declare_commonjs_parameters(&mut self, span: Span) {
        for name in ["exports", "module"] {
            let mut ident = ast::identifier(name, span);
            let id = match self.scopes.find_binding(&ident) {
                Some(id) if self.scopes[id].kind == BindingKind::Var && !self.module.has_module_syntax => {
                    self.scopes[id].kind = BindingKind::Parameter;
                    self.scopes[id].flags |= BindingFlags::REDECLARED;
                    id
                }
                shadowing => {
                    if shadowing.is_some() {
                        let key = self.module.shadowed_module_key.unwrap_or_else(|| self.scopes.generate_key());
                        ident.set_binding_key(key);
                    }
                    let id = self.scopes.create_binding(&ident, BindingKind::Parameter, ScopeId::MODULE);
                    self.scopes.push_entry(&ident.sym, ident.binding_key(), EntryKind::Binding(id), None);
                    id
                }
            };
            self.module.exports_parameter.get_or_insert(id);
        }
    }

    fn bind_items(&mut self, items: &mut Vec<ModuleItem>) {
        let mut export_names = ExportNames::default();
        for item in items.iter_mut() {
            match item {
                ModuleItem::Stmt(stmt) => self.bind_stmt(stmt),
                ModuleItem::ModuleDecl(decl) => self.bind_module_decl(decl, &mut export_names),
            }
        }
        items.retain(|item| !item.as_stmt().is_some_and(is_removed_stmt));
        if self.module.may_be_commonjs {
            self.scopes.record_helper_use();
        }
    }

    fn bind_module_decl(&mut self, decl: &mut ModuleDecl, export_names: &mut ExportNames) {
        match decl {
            ModuleDecl::Import(import) => {
                for specifier in &mut import.specifiers {
                    // The imported name must be explicit, because the local may be renamed.
                    if let ImportSpecifier::Named(named) = specifier {
                        named.imported.get_or_insert_with(|| named.local.clone().into());
                    }
                    if !self.typescript.imports.shadowed_names.contains(&specifier.local().sym) {
                        self.resolve_identifier(specifier.local_mut(), Access::Declare);
                    }
                }
            }
            ModuleDecl::ExportDecl(export) => {
                self.bind_decl(&mut export.decl);
                ast::for_each_declared_name(&export.decl, &mut |ident| {
                    self.add_export_name(export_names, ident.sym.clone(), ident.span);
                    self.mark_exported(ident, self.input.get_format() == Format::Preserve);
                });
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                self.add_export_name(export_names, "default".into(), export.span);
                self.bind_default_decl(&mut export.decl);
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                self.add_export_name(export_names, "default".into(), export.span);
                self.bind_expr(&mut export.expr);
            }
            ModuleDecl::ExportNamed(export) => {
                let is_local = export.src.is_none();
                export.specifiers.retain_mut(|specifier| self.bind_export_specifier(specifier, is_local, export_names));
            }
            _ => {}
        }
    }

    fn bind_default_decl(&mut self, decl: &mut DefaultDecl) {
        match decl {
            DefaultDecl::Fn(FnExpr { ident: Some(ident), function }) => {
                self.bind_function_decl(ident, function);
                self.mark_exported(ident, self.input.options.keep_names);
            }
            DefaultDecl::Class(ClassExpr { ident: Some(ident), class }) => {
                self.bind_class_decl(ident, class);
                self.mark_exported(ident, self.keeps_class_name(ident));
            }
            DefaultDecl::Fn(anonymous) => self.bind_function_expr(anonymous),
            DefaultDecl::Class(anonymous) => self.bind_class_expr(anonymous),
            DefaultDecl::TsInterfaceDecl(_) => {}
        }
    }

    fn mark_exported(&mut self, ident: &Ident, keeps_name: bool) {
        if let Some(id) = ident.binding_id() {
            self.scopes[id].flags |= BindingFlags::EXPORTED;
            if keeps_name {
                self.scopes[id].flags |= BindingFlags::MUST_NOT_BE_RENAMED;
            }
        }
    }

    /// Returns whether to keep `specifier`. `is_local` is false for a re-export.
    fn bind_export_specifier(
        &mut self,
        specifier: &mut ExportSpecifier,
        is_local: bool,
        export_names: &mut ExportNames,
    ) -> bool {
        let exported = match specifier {
            ExportSpecifier::Namespace(namespace) => &namespace.name,
            ExportSpecifier::Default(_) => return false,
            ExportSpecifier::Named(named) => {
                let exported = named.exported.get_or_insert_with(|| named.orig.clone());
                if is_local
                    && let ModuleExportName::Ident(local) = &mut named.orig
                    && !self.try_bind_exported_local(local)
                {
                    return false;
                }
                &*exported
            }
        };
        self.add_export_name(export_names, ast::get_export_name(exported), exported.span());
        true
    }

    /// Returns false if `local` is not a variable. In TypeScript it is then a type, and in JavaScript an error.
    fn try_bind_exported_local(&mut self, local: &mut Ident) -> bool {
        let is_generated = !local.is_unresolved() && self.is_first_pass();
        let Resolution::Binding(id) = self.resolve_identifier(local, Access::Read) else {
            if !self.typescript.is_enabled {
                self.reporter.report_error(local.span, format!("\"{}\" is not declared in this file", local.sym));
            }
            return false;
        };
        self.scopes[id].flags |= BindingFlags::EXPORTED;
        if is_generated {
            self.scopes[id].flags |= BindingFlags::DEFAULT_EXPORT;
        }
        if self.typescript.is_enabled {
            self.typescript.imports.record_export_reference(id);
        }
        true
    }

    fn add_export_name(&mut self, export_names: &mut ExportNames, name: Atom, span: Span) {
        if !export_names.insert(name.clone()) {
            self.reporter.report_error(span, format!("Multiple exports with the same name \"{name}\""));
        }
    }

    /// `span` starts at the `await` keyword, or at the `for` of `for await`.
    pub(super) fn record_await(&mut self, span: Span) {
        if self.scopes.is_outside_functions() && !self.is_in_dead_code {
            self.info.top_level_await.get_or_insert(ast::get_span_prefix(span, "await".len() as u32));
        }
    }

    /// Keeps the top-level names that code outside the module can see: the declarations of a script, and `module` and
    /// `exports` if no wrapper declares them.
    fn preserve_external_names(&mut self) {
        let is_script = self.input.get_format() == Format::Preserve && self.info.kind != ModuleKind::Esm;
        let has_wrapper = self.info.kind == ModuleKind::CommonJs;
        for binding in self.scopes.bindings.iter_mut().filter(|binding| binding.scope == ScopeId::MODULE) {
            if is_script && binding.kind != BindingKind::Import
                || binding.kind == BindingKind::Parameter && !has_wrapper
            {
                binding.flags |= BindingFlags::MUST_NOT_BE_RENAMED;
            }
        }
    }
}
