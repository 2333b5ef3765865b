//! Lowers classes, and the expressions that depend on the enclosing class or method: `super`, private names,
//! `new.target`, and `this` in code that is moved.
//!
//! This traversal rewrites those expressions in place. [`definition`] then restructures the class.

mod constructor;
mod decorators;
mod definition;
mod members;
mod plan;
mod references;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{BytePos, DUMMY_SP, Span};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

pub(super) use self::plan::{
    FEATURES, PRIVATE_FEATURES, get_decorators_mut, get_dynamic_key_mut, get_member_feature, get_public_key_mut,
};
use self::references::LoweredPrivate;
use super::context::Context;
use super::expressions::optional_chains;
use super::feature_usage::FeatureUsage;
use super::function_names;
use super::function_names::set_name_hints;
use super::temporaries::declare_temporaries;
use super::{functions, queries};
use crate::js::ast::*;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, usage: &FeatureUsage, cx: &mut Context) {
    module.visit_mut_with(&mut ClassLowering {
        is_strict: cx.is_strict_module(),
        cx,
        usage,
        method: MethodContext::default(),
        is_top_level: true,
        privates: FxHashMap::default(),
        lowered_private_count: 0,
        referenced_names: FxHashSet::default(),
    });
}

/// A pass whose lowering of a declaration can add statements after it.
pub(super) trait DeclarationLowering: VisitMut + Sized {
    /// Visits `decl`, and returns the statements to insert after it.
    fn lower_decl(&mut self, decl: &mut Decl) -> Vec<Stmt>;

    fn lower_stmt_list(&mut self, stmts: &mut Vec<Stmt>) {
        insert_after_each(stmts, |stmt| match stmt {
            Stmt::Decl(decl) => self.lower_decl(decl),
            _ => {
                stmt.visit_mut_with(self);
                Vec::new()
            }
        });
    }
}

struct ClassLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    usage: &'c FeatureUsage,
    method: MethodContext,
    is_strict: bool,
    is_top_level: bool,
    /// The declarations of each private name in the enclosing classes, innermost last. `None` is not lowered.
    privates: FxHashMap<Atom, Vec<Option<LoweredPrivate>>>,
    lowered_private_count: usize,
    /// The variables for a class, an object or a function that lowered code references.
    referenced_names: FxHashSet<BindingKey>,
}

/// How `this`, `super` and `new.target` are lowered in the current function or initializer.
#[derive(Clone, Default)]
struct MethodContext {
    this: Option<Ident>,
    /// Before this position, `super()` may not have been called.
    this_init_position: BytePos,
    home: Option<HomeObject>,
    lowers_super: bool,
    new_target: NewTargetLowering,
}

/// The `[[HomeObject]]` of a method, whose prototype `super` references: `owner` or `owner.prototype`.
#[derive(Clone)]
struct HomeObject {
    owner: Ident,
    is_prototype: bool,
}

#[derive(Clone, Default)]
enum NewTargetLowering {
    #[default]
    None,
    Undefined,
    InConstructor,
    InFunction(Ident),
}

impl ClassLowering<'_, '_> {
    fn visit_method_scope(&mut self, method: MethodContext, visit: impl FnOnce(&mut Self)) {
        let outer = (std::mem::replace(&mut self.method, method), std::mem::take(&mut self.is_top_level));
        visit(self);
        (self.method, self.is_top_level) = outer;
    }

    /// `new_target` is used only if `new.target` is lowered.
    fn visit_function(&mut self, function: &mut Function, mut method: MethodContext, new_target: NewTargetLowering) {
        method.lowers_super |= functions::will_move_body(function, self.cx);
        if self.cx.should_lower(Feature::NewTarget) {
            method.new_target =
                if function.is_async || function.is_generator { NewTargetLowering::Undefined } else { new_target };
        }
        let was_strict = self.is_strict;
        self.is_strict |= function.body.as_ref().is_some_and(|body| has_use_strict(&body.stmts));
        self.visit_method_scope(method, |pass| {
            function.params.visit_mut_with(pass);
            function.body.visit_mut_with(pass);
        });
        self.is_strict = was_strict;
    }

    fn reference_name(&mut self, name: &Ident) -> Expr {
        self.referenced_names.insert(name.binding_key());
        identifier_expr(name)
    }

    fn lower_this(&mut self, span: Span) -> Expr {
        let Some(name) = self.method.this.clone() else { return ThisExpr { span }.into() };
        let this = self.reference_name(&Ident { span, ..name });
        if span.lo < self.method.this_init_position { helper_call("__assertThis", [this], span) } else { this }
    }

    fn lower_expr(&mut self, expr: &mut Expr) {
        let name = self.cx.name_hint.take();
        let lowers_references = self.lowered_private_count > 0 || self.method.lowers_super;
        if self.usage.has_class_member_in_chain && lowers_references {
            optional_chains::lower_chain(expr, self.cx);
        }
        match expr {
            Expr::This(this) => *expr = self.lower_this(this.span),
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::NewTarget, .. }) => self.lower_new_target(expr),
            Expr::Class(_) => self.lower_class_expr_in_place(expr, name),
            Expr::Object(_) => self.lower_object(expr),
            _ => {
                if !(lowers_references && self.lower_reference(expr)) {
                    expr.visit_mut_children_with(self);
                }
            }
        }
    }

    #[inline(never)]
    fn lower_new_target(&mut self, expr: &mut Expr) {
        *expr = match self.method.new_target.clone() {
            NewTargetLowering::None => return,
            NewTargetLowering::Undefined => undefined_expr(),
            NewTargetLowering::InConstructor => member_expr(this_expr(), "constructor"),
            NewTargetLowering::InFunction(name) => {
                let is_constructing =
                    binary_expr(BinaryOp::InstanceOf, this_expr(), self.reference_name(&name), DUMMY_SP);
                conditional_expr(is_constructing, member_expr(this_expr(), "constructor"), undefined_expr(), DUMMY_SP)
            }
        };
    }

    /// Stores an object literal in a variable if its methods contain a lowered `super` reference.
    #[inline(never)]
    fn lower_object(&mut self, expr: &mut Expr) {
        let Expr::Object(literal) = expr else { return };
        let owner = self.usage.has_super_property.then(|| self.cx.create_variable("_object"));
        let lowers_super = self.cx.should_lower(Feature::ObjectExtensions)
            || self.cx.should_lower(Feature::ObjectAccessors)
            || self.cx.should_lower(Feature::ObjectRestSpread) && literal.props.iter().any(PropOrSpread::is_spread)
            // `block_scoping` splits an object literal that contains `yield` or `await` in a loop.
            || owner.is_some() && self.cx.should_lower(Feature::ConstAndLet) && queries::may_suspend(&*literal);
        for prop in &mut literal.props {
            match prop.as_mut_prop().map(|prop| &mut **prop) {
                Some(
                    Prop::Method(MethodProp { key, function })
                    | Prop::Getter(GetterProp { key, function, .. })
                    | Prop::Setter(SetterProp { key, function, .. }),
                ) => {
                    key.visit_mut_with(self);
                    let home = owner.clone().map(|owner| HomeObject { owner, is_prototype: false });
                    let method = MethodContext { home, lowers_super, ..MethodContext::default() };
                    self.visit_function(function, method, NewTargetLowering::Undefined);
                }
                Some(Prop::KeyValue(KeyValueProp { key: PropName::Computed(key), value }))
                    if !key.expr.is_lit() && value.as_class().is_some_and(|class| class.ident.is_none()) =>
                {
                    self.lower_class_with_computed_name(&mut key.expr, value);
                }
                _ => prop.visit_mut_with(self),
            }
        }
        let Some(owner) = owner else { return };
        if !self.referenced_names.contains(&owner.binding_key()) {
            return;
        }
        *expr = if queries::may_suspend(&*expr) {
            self.cx.frame.block_variables.push(owner.clone());
            assign_variable(&owner, expr.take())
        } else {
            self.cx.create_iife(vec![owner.clone()], assign_variable(&owner, expr.take()), Vec::new())
        };
    }

    /// In `{ [key]: class {} }` the class is named after `key`, so `key` must be stored in a variable.
    fn lower_class_with_computed_name(&mut self, key: &mut Expr, class: &mut Expr) {
        self.visit_mut_expr(key);
        let name = self.cx.create_short_variable();
        self.lower_class_expr_in_place(class, Some(identifier_expr(&name)));
        if !class.is_class() {
            *key = assign_variable(&name, helper_call("__toKey", [key.take()], DUMMY_SP));
            self.cx.frame.variables.push(name);
        }
    }

    #[inline(never)]
    fn lower_class_expr_in_place(&mut self, expr: &mut Expr, hint: Option<Expr>) {
        let ClassExpr { ident, class } = expr.take().expect_class();
        *expr = self.lower_class_expr(class, ident, hint);
    }

    fn lower_default_export(&mut self, span: Span, class: ClassExpr, items: &mut Vec<ModuleItem>) {
        let create_export =
            |class| ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { span, decl: DefaultDecl::Class(class) }).into();
        let Some(name) = class.ident else {
            return items.push(match self.lower_class_expr(class.class, None, Some(string_literal("default"))) {
                Expr::Class(class) => create_export(class),
                expr => ModuleDecl::ExportDefaultExpr(ExportDefaultExpr { span, expr: Box::new(expr) }).into(),
            });
        };
        let (decl, trailing_stmts) = self.lower_class_decl(class.class, name.clone());
        match decl {
            Decl::Class(decl) => items.push(create_export(ClassExpr { ident: Some(decl.ident), class: decl.class })),
            decl => items.extend([Stmt::Decl(decl).into(), default_export(&name)]),
        }
        items.extend(trailing_stmts.into_iter().map(ModuleItem::Stmt));
    }
}

impl DeclarationLowering for ClassLowering<'_, '_> {
    fn lower_decl(&mut self, decl: &mut Decl) -> Vec<Stmt> {
        let Decl::Class(ClassDecl { ident, class, .. }) = decl else {
            decl.visit_mut_with(self);
            return Vec::new();
        };
        let (lowered, trailing_stmts) = self.lower_class_decl(class.take(), ident.take());
        *decl = lowered;
        trailing_stmts
    }
}

impl VisitMut for ClassLowering<'_, '_> {
    declare_temporaries!();
    set_name_hints!();

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        for mut item in std::mem::replace(items, Vec::with_capacity(items.len())) {
            match &mut item {
                ModuleItem::Stmt(Stmt::Decl(decl))
                | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => {
                    let trailing_stmts = self.lower_decl(decl);
                    items.push(item);
                    items.extend(trailing_stmts.into_iter().map(ModuleItem::Stmt));
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
                    span,
                    decl: DefaultDecl::Class(class),
                })) => self.lower_default_export(*span, class.take(), items),
                _ => {
                    item.visit_mut_with(self);
                    items.push(item);
                }
            }
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        let outer_count = self.cx.frame.block_variables.len();
        self.lower_stmt_list(stmts);
        let block_variables = self.cx.frame.block_variables.split_off(outer_count);
        if let Some(declaration) = declare_names(VarDeclKind::Let, block_variables) {
            self.cx.record_feature(Feature::ConstAndLet);
            prepend_stmts(stmts, [declaration]);
        }
    }

    fn visit_mut_fn_decl(&mut self, decl: &mut FnDecl) {
        let new_target = NewTargetLowering::InFunction(decl.ident.clone());
        self.visit_function(&mut decl.function, MethodContext::default(), new_target);
    }

    fn visit_mut_fn_expr(&mut self, expr: &mut FnExpr) {
        if !self.cx.needs_lowering(&[Feature::NewTarget]) {
            return self.visit_function(&mut expr.function, MethodContext::default(), NewTargetLowering::None);
        }
        let name = expr.ident.clone().unwrap_or_else(|| self.cx.create_variable("_function"));
        self.visit_function(&mut expr.function, MethodContext::default(), NewTargetLowering::InFunction(name.clone()));
        if self.referenced_names.contains(&name.binding_key()) {
            expr.ident = Some(name);
        }
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        let outer = (self.method.lowers_super, std::mem::take(&mut self.is_top_level));
        self.method.lowers_super |=
            self.cx.should_lower(Feature::Arrow) || self.cx.should_lower_async(arrow.is_async, false);
        arrow.visit_mut_children_with(self);
        (self.method.lowers_super, self.is_top_level) = outer;
    }

    fn visit_mut_expr_stmt(&mut self, stmt: &mut ExprStmt) {
        // The prefix form lowers to less code, and the result is unused.
        if let Expr::Update(update) = &mut *stmt.expr
            && let Expr::Member(MemberExpr { prop: MemberProp::PrivateName(name), .. }) = &*update.arg
            && self.find_private(name).is_some()
        {
            update.prefix = true;
        }
        self.visit_mut_expr(&mut stmt.expr);
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Expr(target) => self.lower_target(target),
            _ => pattern.visit_mut_children_with(self),
        }
    }

    fn visit_mut_jsx_object(&mut self, object: &mut JSXObject) {
        match (&mut *object, self.method.this.clone()) {
            (JSXObject::Ident(name), Some(this)) if name.sym == "this" => *name = this,
            _ => object.visit_mut_children_with(self),
        }
    }
}
