//! Lowers TypeScript's `experimentalDecorators` to helper calls after the class, in the same order as `tsc`.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::classes::{DeclarationLowering, get_decorators_mut, get_dynamic_key_mut, get_public_key_mut};
use super::context::Context;
use super::queries;
use super::temporaries::declare_temporaries;
use crate::js::ast::*;
use crate::js::transform::typescript::type_metadata::metadata::is_metadata_decorator;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    module.visit_mut_with(&mut DecoratorLowering { cx });
}

struct DecoratorLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
}

/// Returns the decorator list of each parameter of `member`.
fn get_parameter_decorators(member: &mut ClassMember) -> Vec<&mut Vec<Decorator>> {
    match member {
        ClassMember::Method(ClassMethod { function, .. })
        | ClassMember::PrivateMethod(PrivateMethod { function, .. }) => {
            function.params.iter_mut().map(|param| &mut param.decorators).collect()
        }
        ClassMember::Constructor(constructor) => constructor
            .params
            .iter_mut()
            .map(|param| match param {
                ParamOrTsParamProp::Param(param) => &mut param.decorators,
                ParamOrTsParamProp::TsParamProp(property) => &mut property.decorators,
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Orders the decorators of a declaration as `tsc` does: `decorators`, then those of the parameters of `member`, then
/// metadata.
fn order_decorators(decorators: Vec<Decorator>, member: Option<&mut ClassMember>) -> Vec<Expr> {
    let (metadata, decorators): (Vec<_>, Vec<_>) = decorators.into_iter().partition(is_metadata_decorator);
    let mut list: Vec<Expr> = decorators.into_iter().map(|decorator| *decorator.expr).collect();
    for (index, param_decorators) in member.into_iter().flat_map(get_parameter_decorators).enumerate() {
        for Decorator { expr, span } in param_decorators.drain(..) {
            list.push(helper_call("__decorateParam", [integer_literal(index), *expr], span));
        }
    }
    list.extend(metadata.into_iter().map(|decorator| *decorator.expr));
    list
}

fn is_static(member: &ClassMember) -> bool {
    matches!(
        member,
        ClassMember::Method(ClassMethod { is_static: true, .. })
            | ClassMember::ClassProp(ClassProp { is_static: true, .. })
            | ClassMember::AutoAccessor(AutoAccessor { is_static: true, .. })
    )
}

fn is_ambient_field(member: &ClassMember) -> bool {
    matches!(member, ClassMember::ClassProp(field) if field.declare || field.is_abstract)
}

fn create_decorator_array(decorators: Vec<Expr>) -> Expr {
    multiline_array(decorators.into_iter().map(argument))
}

impl DecoratorLowering<'_, '_> {
    fn lower_expr(&mut self, expr: &mut Expr) {
        if let Expr::Class(ClassExpr { class, .. }) = expr
            && is_decorated_class(class)
        {
            self.cx.report_error(class.span, "Experimental decorators can only be used with class declarations");
        }
        expr.visit_mut_children_with(self);
    }

    fn lower_member(&mut self, name: &Ident, member: &mut ClassMember) -> Option<Stmt> {
        let decorators = order_decorators(get_decorators_mut(member).map(Vec::take).unwrap_or_default(), Some(member));
        let span = decorators.first()?.span();
        let target =
            if is_static(member) { identifier_expr(name) } else { member_expr(identifier_expr(name), "prototype") };
        let kind = integer_literal(if member.is_class_prop() { 2 } else { 1 });
        let is_evaluated = !is_ambient_field(member);
        let key = if is_evaluated && let Some(key) = get_dynamic_key_mut(member) {
            self.cx.cache_value(key)
        } else if let Some(key) = get_public_key_mut(member) {
            key_to_expr(key.clone())
        } else {
            self.cx.report_error(span, "Experimental decorators cannot be used on private members");
            return None;
        };
        Some(expr_stmt(helper_call("__decorateClass", [create_decorator_array(decorators), target, key, kind], span)))
    }

    /// Returns the statements to insert after `class`.
    fn lower_class(&mut self, name: &Ident, class: &mut Class) -> Vec<Stmt> {
        class.visit_mut_children_with(self);
        let name = &Ident { span: DUMMY_SP, ..name.clone() };
        let is_replaceable = !class.decorators.iter().all(is_metadata_decorator);
        let constructor = class.body.iter_mut().find(|member| member.is_constructor());
        let class_decorators = order_decorators(class.decorators.take(), constructor);
        let (mut stmts, mut static_stmts) = (Vec::new(), Vec::new());
        for member in &mut class.body {
            let list = if is_static(member) { &mut static_stmts } else { &mut stmts };
            list.extend(self.lower_member(name, member));
        }
        class.body.retain(|member| !is_ambient_field(member));
        stmts.append(&mut static_stmts);
        // Private names are in scope only in the class body, where `name` must reference the inner binding.
        if queries::references_private_name(&stmts) {
            if !is_replaceable {
                if class.is_unresolved() {
                    class.set_binding_key(self.cx.create_variable(name.sym.clone()).binding_key());
                }
                let inner_name = rebind_identifier(name, class.binding_key());
                queries::replace_variable(&mut stmts, name.binding_key(), &inner_name);
            }
            class.body.push(StaticBlock { span: DUMMY_SP, body: block_node(stmts.take()) }.into());
        }
        if let Some(span) = class_decorators.first().map(Spanned::span) {
            let mut value =
                helper_call("__decorateClass", [create_decorator_array(class_decorators), identifier_expr(name)], span);
            // The inner name binding is constant, so the members reference the decorated class through an alias.
            let alias = self.cx.create_variable(format!("_{}", name.sym));
            if is_replaceable && queries::replace_variable(&mut class.body, name.binding_key(), &alias) {
                let body = block_node(vec![expr_stmt(assign_variable(&alias, this_expr()))]);
                class.body.insert(0, StaticBlock { span: DUMMY_SP, body }.into());
                value = assign_variable(&alias, value);
                stmts.extend(declare_names(VarDeclKind::Var, vec![alias]));
            }
            stmts.push(expr_stmt(assign_variable(name, value)));
        }
        if !class.is_unresolved() {
            queries::replace_variable(&mut stmts, class.binding_key(), name);
        }
        stmts
    }
}

impl DeclarationLowering for DecoratorLowering<'_, '_> {
    fn lower_decl(&mut self, decl: &mut Decl) -> Vec<Stmt> {
        match decl {
            Decl::Class(decl) => self.lower_class(&decl.ident, &mut decl.class),
            _ => {
                decl.visit_mut_with(self);
                Vec::new()
            }
        }
    }
}

impl VisitMut for DecoratorLowering<'_, '_> {
    declare_temporaries!();

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        insert_after_each(items, |item| {
            let trailing_stmts = match item {
                ModuleItem::Stmt(Stmt::Decl(decl))
                | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => self.lower_decl(decl),
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
                    decl: DefaultDecl::Class(ClassExpr { ident, class }),
                    ..
                })) => {
                    if ident.is_none() && is_decorated_class(class) {
                        *ident = Some(self.cx.create_variable("_default"));
                    }
                    self.lower_class(&ident.clone().unwrap_or_default(), class)
                }
                _ => {
                    item.visit_mut_with(self);
                    Vec::new()
                }
            };
            trailing_stmts.into_iter().map(ModuleItem::Stmt)
        });
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        self.lower_stmt_list(stmts);
    }
}
