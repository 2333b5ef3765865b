//! Enumerates the names that patterns, declarations and statements declare.

use std::slice;

use swc_core::ecma::ast::*;

/// Calls `visit` with each name that `pattern` declares.
pub(crate) fn for_each_pattern_name<'a>(pattern: &'a Pat, visit: &mut impl FnMut(&'a Ident)) {
    match pattern {
        Pat::Ident(name) => visit(&name.id),
        Pat::Array(array) => {
            for element in array.elems.iter().flatten() {
                for_each_pattern_name(element, visit);
            }
        }
        Pat::Rest(rest) => for_each_pattern_name(&rest.arg, visit),
        Pat::Assign(default) => for_each_pattern_name(&default.left, visit),
        Pat::Object(object) => {
            for prop in &object.props {
                match prop {
                    ObjectPatProp::KeyValue(pair) => for_each_pattern_name(&pair.value, visit),
                    ObjectPatProp::Assign(shorthand) => visit(&shorthand.key.id),
                    ObjectPatProp::Rest(rest) => for_each_pattern_name(&rest.arg, visit),
                }
            }
        }
        Pat::Expr(_) | Pat::Invalid(_) => {}
    }
}

/// Calls `visit` with each name that `declarators` declare.
pub(crate) fn for_each_declarator_name<'a>(declarators: &'a [VarDeclarator], visit: &mut impl FnMut(&'a Ident)) {
    for declarator in declarators {
        for_each_pattern_name(&declarator.name, visit);
    }
}

/// Calls `visit` with each name that `decl` declares.
pub(crate) fn for_each_declared_name<'a>(decl: &'a Decl, visit: &mut impl FnMut(&'a Ident)) {
    match decl {
        Decl::Var(var) => for_each_declarator_name(&var.decls, visit),
        Decl::Using(using) => for_each_declarator_name(&using.decls, visit),
        Decl::Fn(function) => visit(&function.ident),
        Decl::Class(class) => visit(&class.ident),
        _ => {}
    }
}

/// Calls `visit` with each name that `var` declares in `stmt`, outside nested functions.
pub(crate) fn for_each_var_name<'a>(stmt: &'a Stmt, visit: &mut impl FnMut(&'a Ident)) {
    match stmt {
        Stmt::Decl(Decl::Var(decl))
        | Stmt::For(ForStmt { init: Some(VarDeclOrExpr::VarDecl(decl)), .. })
        | Stmt::ForIn(ForInStmt { left: ForHead::VarDecl(decl), .. })
        | Stmt::ForOf(ForOfStmt { left: ForHead::VarDecl(decl), .. })
            if decl.kind == VarDeclKind::Var && !decl.declare =>
        {
            for_each_declarator_name(&decl.decls, visit);
        }
        _ => {}
    }
    for_each_child_list(stmt, &mut |children| {
        for child in children {
            for_each_var_name(child, visit);
        }
    });
}

/// Calls `visit` with each statement list directly inside `stmt`. A single body is a list of length 1.
pub(crate) fn for_each_child_list<'a>(stmt: &'a Stmt, visit: &mut impl FnMut(&'a [Stmt])) {
    match stmt {
        Stmt::Block(block) => visit(&block.stmts),
        Stmt::If(if_stmt) => {
            visit(slice::from_ref(&*if_stmt.cons));
            if let Some(alternate) = &if_stmt.alt {
                visit(slice::from_ref(&**alternate));
            }
        }
        Stmt::For(ForStmt { body, .. })
        | Stmt::ForIn(ForInStmt { body, .. })
        | Stmt::ForOf(ForOfStmt { body, .. })
        | Stmt::While(WhileStmt { body, .. })
        | Stmt::DoWhile(DoWhileStmt { body, .. })
        | Stmt::With(WithStmt { body, .. })
        | Stmt::Labeled(LabeledStmt { body, .. }) => visit(slice::from_ref(&**body)),
        Stmt::Switch(switch) => {
            for case in &switch.cases {
                visit(&case.cons);
            }
        }
        Stmt::Try(try_stmt) => {
            visit(&try_stmt.block.stmts);
            if let Some(handler) = &try_stmt.handler {
                visit(&handler.body.stmts);
            }
            if let Some(finalizer) = &try_stmt.finalizer {
                visit(&finalizer.stmts);
            }
        }
        _ => {}
    }
}
