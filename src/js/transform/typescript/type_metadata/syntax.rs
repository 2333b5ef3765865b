//! Accessors for TypeScript's declarations.

use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;

use crate::js::ast;

pub(crate) fn get_enum_member_name(id: &TsEnumMemberId) -> Atom {
    match id {
        TsEnumMemberId::Ident(ident) => ident.sym.clone(),
        TsEnumMemberId::Str(literal) => literal.value.to_atom_lossy().into_owned(),
    }
}

/// Returns `None` for `import * as`.
pub(crate) fn get_imported_name(specifier: &ImportSpecifier) -> Option<Atom> {
    match specifier {
        ImportSpecifier::Named(named) => {
            Some(named.imported.as_ref().map_or(named.local.sym.clone(), ast::get_export_name))
        }
        ImportSpecifier::Default(_) => Some("default".into()),
        ImportSpecifier::Namespace(_) => None,
    }
}

/// Calls `visit` with each name that `decl` declares, whether as values, types or namespaces.
pub(crate) fn for_each_declared_name(decl: &Decl, visit: &mut impl FnMut(&Atom)) {
    match decl {
        Decl::TsInterface(interface) => visit(&interface.id.sym),
        Decl::TsTypeAlias(alias) => visit(&alias.id.sym),
        Decl::TsEnum(decl) => visit(&decl.id.sym),
        Decl::TsModule(decl) => {
            if let (TsModuleName::Ident(name), false) = (&decl.id, decl.global) {
                visit(&name.sym);
            }
        }
        _ => ast::for_each_declared_name(decl, &mut |ident| visit(&ident.sym)),
    }
}

/// Returns the `a` of `a` or `a.b[c]`.
pub(crate) fn get_root_identifier(mut expr: &Expr) -> Option<&Ident> {
    while let Expr::Member(member) = expr {
        expr = &member.obj;
    }
    expr.as_ident()
}
