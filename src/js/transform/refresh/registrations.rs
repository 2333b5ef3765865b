//! Registers the top-level values that may be components, each under a name that is the same in every version of the
//! module. The client decides from the values which are components, and whether the module is an update boundary.

use swc_core::atoms::Atom;
use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::{create_client_call, get_client_call_arguments, get_wrapped_component};
use crate::js::ast;

/// Appends `registerModule(import.meta.hot, { ...components }, definesDefault, usesReact)`.
pub(super) fn add_registrations(module: &mut Module, uses_react: bool) {
    // `import.meta` would make a CommonJS module an ES module, and a module without exports is never a boundary.
    if !module.body.iter().any(is_export) {
        return;
    }
    let mut names = Vec::new();
    let mut defines_default = false;
    for item in &mut module.body {
        match item {
            ModuleItem::Stmt(Stmt::Decl(decl))
            | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => {
                register_declaration(decl, &mut names);
            }
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => {
                defines_default |= !export.decl.is_ts_interface_decl()
            }
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) if may_create_component(&export.expr) => {
                defines_default = true;
                register_wrapped_components(&mut export.expr, "default");
            }
            _ => {}
        }
    }
    if names.is_empty() && !defines_default {
        return;
    }
    names.sort();
    names.dedup();
    let entries =
        names.into_iter().map(|name| (ast::string_literal(name.as_str()), ast::identifier(name, DUMMY_SP).into()));
    let args = [
        create_hot_context(),
        ast::object_literal(entries),
        ast::boolean_literal(defines_default),
        ast::boolean_literal(uses_react),
    ];
    module.body.push(ast::expr_stmt(create_client_call("registerModule", args)).into());
}

fn is_export(item: &ModuleItem) -> bool {
    use ModuleDecl::{ExportDecl, ExportDefaultDecl, ExportDefaultExpr, ExportNamed};
    matches!(item, ModuleItem::ModuleDecl(ExportDecl(_) | ExportNamed(_) | ExportDefaultDecl(_) | ExportDefaultExpr(_)))
}

/// `import.meta.hot`
fn create_hot_context() -> Expr {
    ast::member_expr(MetaPropExpr { span: DUMMY_SP, kind: MetaPropKind::ImportMeta }.into(), "hot")
}

fn is_component_name(name: &Atom) -> bool {
    name.starts_with(char::is_uppercase)
}

/// An alias such as `const Button = Library.Button` is excluded: an edit would replace every use of the original.
fn may_create_component(expr: &Expr) -> bool {
    matches!(expr.unwrap_parens(), Expr::Arrow(_) | Expr::Fn(_) | Expr::Class(_) | Expr::Call(_) | Expr::TaggedTpl(_))
}

fn register_declaration(decl: &mut Decl, names: &mut Vec<Atom>) {
    match decl {
        Decl::Fn(FnDecl { ident, function, .. }) if function.body.is_some() && is_component_name(&ident.sym) => {
            names.push(ident.sym.clone());
        }
        Decl::Class(ClassDecl { ident, class, declare: false }) if class.super_class.is_some() => {
            names.push(ident.sym.clone());
        }
        Decl::Var(var) => {
            for declarator in &mut var.decls {
                if let VarDeclarator { name: Pat::Ident(name), init: Some(init), .. } = declarator
                    && is_component_name(&name.sym)
                    && may_create_component(init)
                {
                    register_wrapped_components(init, &name.sym);
                    names.push(name.sym.clone());
                }
            }
        }
        _ => {}
    }
}

/// In `outer(inner(() => …))`, registers the two arguments, which no variable holds.
fn register_wrapped_components(expr: &mut Expr, parent_name: &str) {
    let is_signed = get_client_call_arguments(expr.unwrap_parens()).is_some();
    let Some(argument) = get_wrapped_component(expr) else { return };
    if is_signed {
        return register_wrapped_components(argument, parent_name);
    }
    if may_create_component(argument) {
        let name = format!("{parent_name}$argument");
        register_wrapped_components(argument, &name);
        *argument = create_client_call("register", [argument.take(), create_hot_context(), ast::string_literal(name)]);
    }
}
