//! Predicates and getters that recognize node shapes.

use swc_core::atoms::{Atom, Wtf8Atom};
use swc_core::ecma::ast::*;

use super::bindings::HasBinding;

/// Whether `expr` references the global `name`.
#[inline]
pub(crate) fn is_global(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Ident(ident) if ident.is_unbound() && ident.sym == name)
}

/// Returns the name of the global that `expr` references.
#[inline]
pub(crate) fn get_global_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Ident(ident) if ident.is_unbound() => Some(&ident.sym),
        _ => None,
    }
}

/// Returns the name of the runtime helper that `call` invokes.
#[inline]
pub(crate) fn get_called_helper(call: &CallExpr) -> Option<&str> {
    match &**call.callee.as_expr()? {
        Expr::Ident(callee) if callee.is_helper() => Some(&callee.sym),
        _ => None,
    }
}

/// Whether `class`, one of its members or one of their parameters has a decorator.
pub(crate) fn is_decorated_class(class: &Class) -> bool {
    let is_decorated_member = |member: &ClassMember| match member {
        ClassMember::Method(ClassMethod { function, .. })
        | ClassMember::PrivateMethod(PrivateMethod { function, .. }) => {
            !function.decorators.is_empty() || function.params.iter().any(|param| !param.decorators.is_empty())
        }
        ClassMember::Constructor(constructor) => constructor.params.iter().any(|param| match param {
            ParamOrTsParamProp::Param(Param { decorators, .. })
            | ParamOrTsParamProp::TsParamProp(TsParamProp { decorators, .. }) => !decorators.is_empty(),
        }),
        ClassMember::ClassProp(ClassProp { decorators, .. })
        | ClassMember::PrivateProp(PrivateProp { decorators, .. })
        | ClassMember::AutoAccessor(AutoAccessor { decorators, .. }) => !decorators.is_empty(),
        ClassMember::StaticBlock(_) | ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => false,
    };
    !class.decorators.is_empty() || class.body.iter().any(is_decorated_member)
}

/// Whether `expr` is a class with decorators that infers its name from its parent node.
#[inline]
pub(crate) fn is_anonymous_decorated_class(expr: &Expr) -> bool {
    matches!(expr, Expr::Class(ClassExpr { ident: None, class }) if is_decorated_class(class))
}

/// Whether `expr` is `void` applied to a literal.
pub(crate) fn is_undefined(expr: &Expr) -> bool {
    matches!(expr, Expr::Unary(unary) if unary.op == UnaryOp::Void && unary.arg.is_lit())
}

pub(crate) fn is_unary(expr: &Expr, op: UnaryOp) -> bool {
    matches!(expr, Expr::Unary(unary) if unary.op == op)
}

pub(crate) fn is_binary(expr: &Expr, op: BinaryOp) -> bool {
    matches!(expr, Expr::Bin(binary) if binary.op == op)
}

pub(crate) fn as_boolean_literal(expr: &Expr) -> Option<bool> {
    Some(expr.as_lit()?.as_bool()?.value)
}

/// Returns `None` for a string literal that contains a lone surrogate.
pub(crate) fn as_string_literal(expr: &Expr) -> Option<&str> {
    expr.as_lit()?.as_str()?.value.as_str()
}

/// Returns the value of a string literal, or of a template literal without substitutions.
pub(crate) fn get_string_value(expr: &Expr) -> Option<&Wtf8Atom> {
    match expr {
        Expr::Lit(Lit::Str(literal)) => Some(&literal.value),
        Expr::Tpl(template) if template.exprs.is_empty() => template.quasis[0].cooked.as_ref(),
        _ => None,
    }
}

/// Returns the `b` of `a.b` or `a["b"]`.
pub(crate) fn get_static_property(prop: &MemberProp) -> Option<&Atom> {
    match prop {
        MemberProp::Ident(name) => Some(&name.sym),
        MemberProp::Computed(key) => get_string_value(&key.expr)?.as_atom(),
        MemberProp::PrivateName(_) => None,
    }
}

/// Returns the name of a `key` that is an identifier or a string.
pub(crate) fn get_static_key(key: &PropName) -> Option<&Atom> {
    match key {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(literal) => literal.value.as_atom(),
        _ => None,
    }
}

pub(crate) fn get_export_name(name: &ModuleExportName) -> Atom {
    match name {
        ModuleExportName::Ident(ident) => ident.sym.clone(),
        ModuleExportName::Str(literal) => literal.value.to_atom_lossy().into_owned(),
    }
}

/// Matches `a.b` and `a?.b`.
pub(crate) fn as_member(expr: &Expr) -> Option<&MemberExpr> {
    match expr {
        Expr::Member(member) => Some(member),
        Expr::OptChain(chain) => chain.base.as_member(),
        _ => None,
    }
}

/// Matches `a.b` and `a?.b`.
pub(crate) fn as_member_mut(expr: &mut Expr) -> Option<&mut MemberExpr> {
    match expr {
        Expr::Member(member) => Some(member),
        Expr::OptChain(chain) => chain.base.as_mut_member(),
        _ => None,
    }
}

/// Returns the callee of a call, or the tag of a tagged template.
pub(crate) fn get_callee_mut(expr: &mut Expr) -> Option<&mut Expr> {
    match expr {
        Expr::Call(CallExpr { callee: Callee::Expr(callee), .. }) | Expr::TaggedTpl(TaggedTpl { tag: callee, .. }) => {
            Some(callee)
        }
        _ => None,
    }
}

/// Returns the declaration in `item`, exported or not.
pub(crate) fn get_declaration(item: &ModuleItem) -> Option<&Decl> {
    match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => Some(decl),
        _ => None,
    }
}

#[inline]
pub(crate) fn is_loop(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_))
}

/// Valid only after binding, which removes every other statement that consists of a string literal.
pub(crate) fn is_directive(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Expr(statement) if matches!(*statement.expr, Expr::Lit(Lit::Str(_))))
}

pub(crate) fn has_use_strict(stmts: &[Stmt]) -> bool {
    let mut directives = stmts.iter().map_while(|stmt| stmt.as_expr()?.expr.as_lit()?.as_str());
    directives.any(|directive| directive.value == "use strict")
}

/// Whether a function declaration in `stmts` declares the variable `name`.
pub(crate) fn declares_function(stmts: &[Stmt], name: &Ident) -> bool {
    stmts.iter().any(|stmt| matches!(stmt, Stmt::Decl(Decl::Fn(decl)) if decl.ident.has_same_binding(name)))
}
