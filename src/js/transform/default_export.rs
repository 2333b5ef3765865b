//! Rewrites `export default`, because the linker needs a variable for every export.

use swc_core::common::util::take::Take;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use crate::base::escape;
use crate::base::source::Source;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scope_builder::ScopeBuilder;
use crate::js::semantic::scopes::{BindingFlags, BindingKind};

/// Replaces each `export default` in the unbound `items` with a declaration and an export clause.
pub(crate) fn convert_to_declaration(items: &mut Vec<ModuleItem>, source: &Source, scopes: &mut ScopeBuilder) {
    let is_default_export = |item: &ModuleItem| {
        matches!(item, ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(_) | ModuleDecl::ExportDefaultDecl(_)))
    };
    while let Some(index) = items.iter().position(is_default_export) {
        let span = items[index].span();
        let stem = escape::derive_module_identifier(source.get_naming_path());
        let generated = scopes.generate_identifier(format!("{stem}_default"), span.shrink_to_lo());
        let (local, decl) = match items[index].take().expect_module_decl() {
            ModuleDecl::ExportDefaultExpr(export) => {
                let declarator = ast::var_declarator(generated.clone(), Some(*export.expr));
                (generated, ast::var_decl(VarDeclKind::Var, vec![declarator], span))
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Fn(expr), .. }) => {
                let ident = expr.ident.unwrap_or(generated);
                (ident.clone(), Decl::Fn(FnDecl { ident, declare: false, function: expr.function }))
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Class(expr), .. }) => {
                let ident = expr.ident.unwrap_or(generated);
                (ident.clone(), Decl::Class(ClassDecl { ident, declare: false, class: expr.class }))
            }
            _ => continue,
        };
        items[index] = Stmt::Decl(decl).into();
        items.insert(index + 1, create_export_clause(local, span.shrink_to_hi()));
    }
}

/// `export { local as default }`, with source positions.
fn create_export_clause(local: Ident, span: Span) -> ModuleItem {
    let exported = Some(ast::identifier("default", local.span).into());
    let specifier = ExportNamedSpecifier { span, orig: local.into(), exported, is_type_only: false };
    ModuleDecl::ExportNamed(NamedExport { span, specifiers: vec![specifier.into()], ..NamedExport::dummy() }).into()
}

/// Makes `export default a` export the variable `a` itself, if `a` is initialized earlier and never reassigned.
pub(crate) fn remove_redundant_variable(items: &mut Vec<ModuleItem>, scopes: &mut ScopeBuilder) {
    for index in 1..items.len() {
        if let [ModuleItem::Stmt(Stmt::Decl(Decl::Var(var))), ModuleItem::ModuleDecl(ModuleDecl::ExportNamed(export))] =
            &mut items[index - 1..=index]
            && let [VarDeclarator { name: Pat::Ident(name), init: Some(initializer), .. }] = &var.decls[..]
            && scopes.has_flag(name, BindingFlags::DEFAULT_EXPORT)
            && let Expr::Ident(value) = &**initializer
            && let Some(id) = value.binding_id()
            && let binding = &mut scopes[id]
            && binding.kind != BindingKind::Import
            && binding.write_count == 0
            && !binding.flags.intersects(BindingFlags::REDECLARED | BindingFlags::MUST_NOT_BE_RENAMED)
            && (binding.kind == BindingKind::Function || binding.span.lo < value.span.lo)
            && let [ExportSpecifier::Named(specifier)] = &mut export.specifiers[..]
        {
            binding.flags |= BindingFlags::EXPORTED;
            specifier.orig = value.clone().into();
            items.remove(index - 1);
            return;
        }
    }
}
