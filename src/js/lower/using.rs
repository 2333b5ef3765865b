//! Lowers `using` and `await using`: the enclosing block becomes a `try` that disposes of a stack of resources.

use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use super::function_names;
use crate::js::ast::*;
use crate::js::semantic::scopes::BindingFlags;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    cx.record_feature(Feature::ConstAndLet);
    module.visit_mut_with(&mut UsingLowering { cx });
}

struct UsingLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
}

pub(super) fn is_using(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Decl(Decl::Using(_)))
}

impl UsingLowering<'_, '_> {
    fn wrap_with_disposal(&mut self, mut stmts: Vec<Stmt>, kind: VarDeclKind) -> [Stmt; 2] {
        let stack = self.cx.create_short_variable();
        let mut is_async = false;
        for stmt in &mut stmts {
            let Stmt::Decl(Decl::Using(using)) = stmt else { continue };
            is_async |= using.is_await;
            for decl in &mut using.decls {
                let Some(value) = decl.init.take() else { continue };
                let args = [
                    identifier_expr(&stack),
                    self.cx.apply_name(*value, function_names::infer_pattern_name(&decl.name)),
                ];
                let args = args.into_iter().chain(using.is_await.then(|| boolean_literal(true)));
                decl.init = Some(Box::new(helper_call("__using", args, decl.span)));
            }
            *stmt = Stmt::Decl(var_decl(kind, using.decls.take(), using.span));
        }
        let error = self.cx.create_short_variable();
        let failure = member_expr(identifier_expr(&stack), "failure");
        let record_failure = assign_reference(failure, array_literal([identifier_expr(&error)]), DUMMY_SP);
        let disposal = helper_call("__callDispose", [identifier_expr(&stack)], DUMMY_SP);
        let finalizer = if is_async {
            let pending = self.cx.create_short_variable();
            let awaited = await_expr(identifier_expr(&pending));
            let await_if_pending = binary_expr(BinaryOp::LogicalAnd, identifier_expr(&pending), awaited, DUMMY_SP);
            vec![declare_variable(VarDeclKind::Var, &pending, disposal), expr_stmt(await_if_pending)]
        } else {
            vec![expr_stmt(disposal)]
        };
        [
            declare_variable(VarDeclKind::Var, &stack, array_literal([])),
            try_stmt(stmts, Some((error, expr_stmt(record_failure))), finalizer),
        ]
    }

    /// Converts a top-level `decl` to a `var`, which stays visible to exports and hoisted functions outside the
    /// `try`.
    fn convert_to_var(&mut self, decl: Decl) -> Stmt {
        match decl {
            Decl::Var(mut decl) => {
                decl.kind = VarDeclKind::Var;
                Stmt::Decl(Decl::Var(decl))
            }
            Decl::Class(ClassDecl { ident, class, .. }) => {
                let inner_name = (!class.is_unresolved()).then(|| rebind_identifier(&ident, class.binding_key()));
                declare_variable(VarDeclKind::Var, &ident, ClassExpr { ident: inner_name, class }.into())
            }
            other => Stmt::Decl(other),
        }
    }

    fn lower_top_level(&mut self, items: &mut Vec<ModuleItem>) {
        let (mut try_body, mut exports) = (Vec::new(), Vec::new());
        for item in items.take() {
            let default_value = match item {
                ModuleItem::Stmt(Stmt::Decl(Decl::Fn(_)))
                | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Fn(_), .. })) => {
                    items.push(item);
                    continue;
                }
                ModuleItem::Stmt(stmt) => {
                    match stmt {
                        Stmt::Decl(decl) => try_body.push(self.convert_to_var(decl)),
                        _ if is_directive(&stmt) => items.push(stmt.into()),
                        _ => try_body.push(stmt),
                    }
                    continue;
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => {
                    for_each_declared_name(&export.decl, &mut |name| exports.push(named_export(name, None)));
                    try_body.push(self.convert_to_var(export.decl));
                    continue;
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
                    decl: DefaultDecl::Class(expr),
                    ..
                })) => match expr.ident {
                    Some(ident) => {
                        exports.push(default_export(&ident));
                        try_body
                            .push(self.convert_to_var(ClassDecl { ident, declare: false, class: expr.class }.into()));
                        continue;
                    }
                    None => expr.into(),
                },
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => *export.expr,
                ModuleItem::ModuleDecl(_) => {
                    items.push(item);
                    continue;
                }
            };
            let name = self.cx.create_variable("_default");
            let value = self.cx.apply_name(default_value, Some(string_literal("default")));
            try_body.push(declare_variable(VarDeclKind::Var, &name, value));
            exports.push(default_export(&name));
        }
        items.extend(self.wrap_with_disposal(try_body, VarDeclKind::Var).map(ModuleItem::Stmt));
        items.append(&mut exports);
    }
}

impl VisitMut for UsingLowering<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        items.visit_mut_children_with(self);
        if items.iter().filter_map(ModuleItem::as_stmt).any(is_using) {
            self.lower_top_level(items);
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        if stmts.iter().any(is_using) {
            let mut body = take_stmts_after_directives(stmts);
            // A function body may declare a function name twice, but the `try` block may not.
            let mut functions = Vec::new();
            body.retain_mut(|stmt| match stmt {
                Stmt::Decl(Decl::Fn(decl)) if self.cx.has_flag(&decl.ident, BindingFlags::REDECLARED) => {
                    let function = function_expr(decl.function.take());
                    functions.push(declare_variable(VarDeclKind::Var, &decl.ident, function));
                    false
                }
                _ => true,
            });
            prepend_stmts(&mut body, functions);
            stmts.extend(self.wrap_with_disposal(body, VarDeclKind::Const));
        }
    }

    fn visit_mut_for_of_stmt(&mut self, for_of: &mut ForOfStmt) {
        if for_of.left.is_using_decl() {
            move_head_into_body(&mut for_of.left, &mut for_of.body, &self.cx.create_short_variable());
        }
        for_of.visit_mut_children_with(self);
    }
}
