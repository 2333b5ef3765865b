//! Converts imports and exports to CommonJS with the semantics that test suites written for Babel and ts-jest rely on.
//!
//! An export is a data property of `exports`, which is `undefined` until its declaration has run. Reading an
//! export in an import cycle therefore does not throw, and `jest.spyOn` and `jest.replaceProperty` can replace it.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::{DUMMY_SP, Span};
use swc_core::ecma::ast::*;
use swc_ecma_visit::VisitMutWith;

use super::references::{PropertyReference, ReferenceRewriter, create_export_assignment, create_global};
use super::usage::collect_declared_bindings;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape;
use crate::js::CompileInput;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scopes::{BindingId, BindingKind, Scopes};
use crate::options::JestOptions;
use crate::options::target::Feature;

pub(super) fn convert_module(
    module: &mut Module,
    scopes: &Scopes,
    has_exports: bool,
    options: JestOptions,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let rewriter = ReferenceRewriter {
        scopes,
        properties: FxHashMap::default(),
        export_names: FxHashMap::default(),
        lowers_dynamic_import: !input.options.target.supports(Feature::DynamicImport),
        prefers_default_property: options.prefers_default_property,
        written_bindings: None,
    };
    let mut converter = Converter { rewriter, next_binding_index: scopes.bindings.len() as u32, stmts: Vec::new() };
    let names = converter.collect_exports(module, options.ts_jest);
    if has_exports {
        converter.declare_exports(module, names);
    }
    for item in std::mem::take(&mut module.body) {
        if let ModuleItem::ModuleDecl(ModuleDecl::Import(import)) = &item
            && import.phase != ImportPhase::Evaluation
        {
            diagnostics
                .push(input.create_error(import.span, "Import phases are not supported in CommonJS output for Jest"));
        }
        converter.convert_item(item);
    }
    let Converter { mut rewriter, stmts, .. } = converter;
    for (mut stmt, is_generated) in stmts {
        if !is_generated {
            stmt.visit_mut_with(&mut rewriter);
        }
        module.body.push(stmt.into());
    }
}

struct Converter<'a> {
    rewriter: ReferenceRewriter<'a>,
    /// Numbers the generated variables, after the bindings of the source.
    next_binding_index: u32,
    /// The new module body. The flag is true for a generated statement, which `rewriter` must skip.
    stmts: Vec<(Stmt, bool)>,
}

/// Returns the imported name (`None` for the namespace) and the exported name.
fn split_export_specifier(specifier: &ExportSpecifier) -> (Option<Atom>, Atom) {
    match specifier {
        ExportSpecifier::Named(named) => (
            Some(ast::get_export_name(&named.orig)),
            ast::get_export_name(named.exported.as_ref().unwrap_or(&named.orig)),
        ),
        ExportSpecifier::Namespace(namespace) => (None, ast::get_export_name(&namespace.name)),
        ExportSpecifier::Default(default) => (Some("default".into()), default.exported.sym.clone()),
    }
}

impl Converter<'_> {
    /// Records the export names of each binding, and returns all export names. With `reads_through_exports`, the
    /// module's references to an `export const` or `export let` use the property, as in TypeScript's output.
    fn collect_exports(&mut self, module: &Module, reads_through_exports: bool) -> Vec<Atom> {
        let (mut names, mut variables) = (Vec::new(), Vec::new());
        let mut add_export = |local: Option<&Ident>, name: Atom| {
            if let Some(id) = local.and_then(Ident::binding_id) {
                self.rewriter.export_names.entry(id).or_default().push(name.clone());
            }
            names.push(name);
        };
        for decl in module.body.iter().filter_map(ModuleItem::as_module_decl) {
            match decl {
                ModuleDecl::ExportDecl(export) => {
                    ast::for_each_declared_name(&export.decl, &mut |local| add_export(Some(local), local.sym.clone()));
                    if let Decl::Var(var) = &export.decl
                        && reads_through_exports
                        && var.kind != VarDeclKind::Var
                    {
                        variables
                            .extend(var.decls.iter().filter_map(|declarator| declarator.name.as_ident()?.binding_id()));
                    }
                }
                ModuleDecl::ExportNamed(export) => {
                    for specifier in &export.specifiers {
                        let local = match specifier.as_named().map(|named| &named.orig) {
                            Some(ModuleExportName::Ident(local)) if export.src.is_none() => Some(local),
                            _ => None,
                        };
                        add_export(local, split_export_specifier(specifier).1);
                    }
                }
                _ => {}
            }
        }
        for id in variables {
            if let [name] = self.rewriter.get_export_names(id) {
                let property = PropertyReference { object: create_global("exports"), name: name.clone() };
                self.rewriter.properties.insert(id, property);
            }
        }
        names
    }

    /// Function declarations are hoisted, so their exports are set before any import runs.
    fn declare_exports(&mut self, module: &Module, names: Vec<Atom>) {
        let names = ast::array_literal(names.into_iter().map(ast::string_literal));
        self.push_export_helper("__declareExports", [names], DUMMY_SP);
        for function in module.body.iter().filter_map(|item| ast::get_declaration(item)?.as_fn_decl()) {
            self.assign_exports(function.ident.binding_id());
        }
    }

    fn convert_item(&mut self, item: ModuleItem) {
        match item {
            ModuleItem::Stmt(Stmt::Decl(decl))
            | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => self.convert_declaration(decl),
            ModuleItem::Stmt(stmt) => self.push_source_statement(stmt),
            ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => self.convert_import(&import),
            ModuleItem::ModuleDecl(ModuleDecl::ExportAll(export)) => {
                self.push_export_helper("__forwardExports", [create_require(&export.src, export.span)], export.span);
            }
            ModuleItem::ModuleDecl(ModuleDecl::ExportNamed(NamedExport {
                src: Some(src), specifiers, span, ..
            })) => {
                let required = self.declare_required_module(&src, span);
                for (imported, exported) in specifiers.iter().map(split_export_specifier) {
                    match imported {
                        Some(imported) => {
                            let property = self.resolve_import(&required, imported);
                            self.forward_export(&exported, &property);
                        }
                        None => {
                            let namespace = self.rewriter.create_interop_call("__importNamespace", &required);
                            self.push_expression(create_export_assignment(&exported, namespace), DUMMY_SP);
                        }
                    }
                }
            }
            // The binder has turned `export default` into a declaration and an export clause.
            ModuleItem::ModuleDecl(_) => {}
        }
    }

    /// Splits a variable declaration, so that an export is set before the next declarator runs.
    fn convert_declaration(&mut self, decl: Decl) {
        match decl {
            Decl::Var(var) => {
                for (index, declarator) in var.decls.into_iter().enumerate() {
                    let span = if index == 0 { var.span } else { declarator.span };
                    self.push_source_statement(Stmt::Decl(ast::var_decl(var.kind, vec![declarator], span)));
                }
            }
            decl => self.push_source_statement(Stmt::Decl(decl)),
        }
    }

    fn push_source_statement(&mut self, stmt: Stmt) {
        let item = ModuleItem::Stmt(stmt);
        let mut bindings = collect_declared_bindings(&item);
        bindings.retain(|&id| self.rewriter.scopes[id].kind != BindingKind::Function);
        self.stmts.push((item.expect_stmt(), false));
        self.assign_exports(bindings);
    }

    fn convert_import(&mut self, import: &ImportDecl) {
        if import.specifiers.is_empty() {
            return self.push_expression(create_require(&import.src, import.span), import.span);
        }
        let required = self.declare_required_module(&import.src, import.span);
        for specifier in &import.specifiers {
            let Some(id) = specifier.local().binding_id() else { continue };
            let imported = match specifier {
                ImportSpecifier::Named(named) => {
                    named.imported.as_ref().map_or_else(|| named.local.sym.clone(), ast::get_export_name)
                }
                ImportSpecifier::Default(_) => "default".into(),
                ImportSpecifier::Namespace(namespace) => {
                    let value = self.rewriter.create_interop_call("__importNamespace", &required);
                    self.push_variable(namespace.local.clone(), value, DUMMY_SP);
                    self.assign_exports([id]);
                    continue;
                }
            };
            let property = self.resolve_import(&required, imported);
            for name in self.rewriter.export_names.remove(&id).unwrap_or_default() {
                self.forward_export(&name, &property);
            }
            self.rewriter.properties.insert(id, property);
        }
    }

    /// `var import_a = require("a")`
    fn declare_required_module(&mut self, specifier: &Str, span: Span) -> Ident {
        let name = format!("import_{}", escape::derive_module_identifier(&specifier.value.to_string_lossy()));
        self.declare_variable(name, create_require(specifier, span), span)
    }

    /// Returns the property that holds the export `name` of the module in the variable `required`.
    fn resolve_import(&mut self, required: &Ident, name: Atom) -> PropertyReference {
        if name != "default" {
            return PropertyReference { object: required.clone(), name };
        }
        let value = self.rewriter.create_interop_call("__importDefault", required);
        PropertyReference { object: self.declare_variable(format!("{}_default", required.sym), value, DUMMY_SP), name }
    }

    fn forward_export(&mut self, name: &Atom, source: &PropertyReference) {
        let arguments =
            [ast::string_literal(name.clone()), source.object.clone().into(), ast::string_literal(source.name.clone())];
        self.push_export_helper("__forwardExport", arguments, DUMMY_SP);
    }

    fn assign_exports(&mut self, bindings: impl IntoIterator<Item = BindingId>) {
        for assignment in self.rewriter.create_export_updates(bindings) {
            self.push_expression(assignment, DUMMY_SP);
        }
    }

    fn declare_variable(&mut self, name: String, value: Expr, span: Span) -> Ident {
        let variable = ast::bound_identifier(name, BindingId(self.next_binding_index), DUMMY_SP);
        self.next_binding_index += 1;
        self.push_variable(variable.clone(), value, span);
        variable
    }

    fn push_variable(&mut self, variable: Ident, value: Expr, span: Span) {
        let decl = ast::var_decl(VarDeclKind::Var, vec![ast::var_declarator(variable, Some(value))], span);
        self.stmts.push((Stmt::Decl(decl), true));
    }

    /// `helper(exports, ...arguments)`
    fn push_export_helper(&mut self, helper: &str, arguments: impl IntoIterator<Item = Expr>, span: Span) {
        let arguments = [create_global("exports").into()].into_iter().chain(arguments);
        self.push_expression(ast::helper_call(helper, arguments, span), span);
    }

    fn push_expression(&mut self, expr: Expr, span: Span) {
        self.stmts.push((ast::expr_stmt_at(expr, span), true));
    }
}

fn create_require(specifier: &Str, span: Span) -> Expr {
    let callee = Ident { span, ..create_global("require") };
    ast::call_expr(callee.into(), [specifier.clone().into()], span)
}
