//! Lowers arrow functions, and generated functions that have a [`LexicalCapture`], to plain functions that read
//! `this`, `arguments` and `new.target` from alias variables.

use swc_core::common::util::take::Take;
use swc_core::common::{BytePos, DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use super::function_names;
use super::function_names::set_name_hints;
use super::queries;
use crate::js::ast::*;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    let mut pass = ArrowLowering { cx, slots: Default::default(), is_in_initializer: false };
    module.visit_mut_with(&mut pass);
    let mut aliases = collect_aliases(pass.slots);
    for (_, value) in &mut aliases {
        if !value.is_ident() {
            continue;
        }
        // Only a CommonJS module has `arguments`.
        let type_name = unary_expr(UnaryOp::TypeOf, value.clone());
        let is_missing = binary_expr(BinaryOp::EqEqEq, type_name, string_literal("undefined"), DUMMY_SP);
        *value = conditional_expr(is_missing, undefined_expr(), value.take(), DUMMY_SP);
    }
    prepend_to_module(&mut module.body, declare_aliases(aliases));
}

#[derive(Clone, Copy)]
enum ImplicitBinding {
    This,
    Arguments,
    NewTarget,
}

impl ImplicitBinding {
    const ALL: [Self; 3] = [Self::This, Self::Arguments, Self::NewTarget];

    fn alias_name(self) -> &'static str {
        match self {
            Self::This => "_this",
            Self::Arguments => "_arguments",
            Self::NewTarget => "_newTarget",
        }
    }

    fn to_expr(self) -> Expr {
        match self {
            Self::This => this_expr(),
            Self::Arguments => global_expr("arguments"),
            Self::NewTarget => MetaPropExpr { span: DUMMY_SP, kind: MetaPropKind::NewTarget }.into(),
        }
    }
}

#[derive(Default)]
struct Slot {
    alias: Option<Ident>,
    /// Whether a lowered function between the current node and the owning function shadows the binding.
    is_shadowed: bool,
    /// Before this position, `super()` may not have been called.
    init_position: BytePos,
}

/// Indexed by [`ImplicitBinding`].
type Slots = [Slot; 3];

fn collect_aliases(slots: Slots) -> Vec<(Ident, Expr)> {
    slots
        .into_iter()
        .zip(ImplicitBinding::ALL)
        .filter_map(|(slot, implicit)| Some((slot.alias?, implicit.to_expr())))
        .collect()
}

fn declare_aliases(aliases: Vec<(Ident, Expr)>) -> Option<Stmt> {
    let decls: Vec<_> = aliases.into_iter().map(|(alias, value)| var_declarator(alias, Some(value))).collect();
    (!decls.is_empty()).then(|| var_stmt(VarDeclKind::Var, decls))
}

struct ArrowLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    slots: Slots,
    /// Whether the current node is in a parameter list or a field initializer, where the variables of the owning
    /// function's body are not in scope.
    is_in_initializer: bool,
}

impl ArrowLowering<'_, '_> {
    fn get_alias(&mut self, implicit: ImplicitBinding) -> Option<Ident> {
        let slot = &mut self.slots[implicit as usize];
        if !slot.is_shadowed {
            return None;
        }
        Some(slot.alias.get_or_insert_with(|| self.cx.create_variable(implicit.alias_name())).clone())
    }

    /// Calls `visit` for code that binds `this`. Returns each alias that the code needs, with its value.
    fn visit_this_scope(&mut self, is_in_initializer: bool, visit: impl FnOnce(&mut Self)) -> Vec<(Ident, Expr)> {
        let outer_slots = std::mem::take(&mut self.slots);
        let was_in_initializer = std::mem::replace(&mut self.is_in_initializer, is_in_initializer);
        visit(self);
        self.is_in_initializer = was_in_initializer;
        collect_aliases(std::mem::replace(&mut self.slots, outer_slots))
    }

    fn is_lexical_function(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Arrow(_) => self.cx.should_lower(Feature::Arrow),
            Expr::Fn(expr) => get_lexical_capture(&expr.function).is_some(),
            _ => false,
        }
    }

    #[inline(never)]
    fn lower_lexical_function(&mut self, expr: &mut Expr, name: Option<Expr>) {
        if self.is_in_initializer {
            let aliases = self.visit_this_scope(false, |pass| pass.lower_lexical_function(expr, None));
            if !aliases.is_empty() {
                let (names, mut values): (Vec<_>, Vec<_>) = aliases.into_iter().unzip();
                for value in &mut values {
                    self.visit_mut_expr(value);
                }
                let span = expr.span();
                let body = vec![return_stmt(self.cx.apply_name(expr.take(), name))];
                *expr = call_expr(function_expr(function_node(identifier_patterns(names), body, span)), values, span);
            }
            return;
        }
        if let Expr::Arrow(arrow) = expr {
            let mut function =
                function_node(arrow.params.take(), ensure_arrow_block(&mut arrow.body).take(), arrow.span);
            function.is_async = arrow.is_async;
            if let Some(body) = &mut function.body {
                body.span = arrow.body.span();
            }
            *expr = function_expr(function);
        }
        let Expr::Fn(FnExpr { function, .. }) = expr else { return };
        let was_shadowed = self.slots.each_mut().map(|slot| std::mem::replace(&mut slot.is_shadowed, true));
        let capture = get_lexical_capture(function);
        set_lexical_capture(function, None);
        if capture == Some(LexicalCapture::ExceptThis) {
            let outer = std::mem::take(&mut self.slots[ImplicitBinding::This as usize]);
            self.visit_params_and_body(&mut function.params, &mut function.body);
            let inner = std::mem::replace(&mut self.slots[ImplicitBinding::This as usize], outer);
            if let (Some(body), Some(alias)) = (&mut function.body, inner.alias) {
                prepend_stmts(&mut body.stmts, [declare_variable(VarDeclKind::Var, &alias, this_expr())]);
            }
        } else {
            function.visit_mut_children_with(self);
        }
        for (slot, was_shadowed) in self.slots.iter_mut().zip(was_shadowed) {
            slot.is_shadowed = was_shadowed;
        }
    }

    fn visit_params_and_body(&mut self, params: &mut impl VisitMutWith<Self>, body: &mut Option<FunctionBody>) {
        self.is_in_initializer = true;
        params.visit_mut_with(self);
        self.is_in_initializer = false;
        body.visit_mut_with(self);
    }
}

impl VisitMut for ArrowLowering<'_, '_> {
    noop_visit_mut_type!();
    set_name_hints!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let name = self.cx.name_hint.take();
        let (implicit, span) = match expr {
            Expr::This(this) => (ImplicitBinding::This, this.span),
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::NewTarget, span }) => (ImplicitBinding::NewTarget, *span),
            _ if self.is_lexical_function(expr) => return self.lower_lexical_function(expr, name),
            _ => return expr.visit_mut_children_with(self),
        };
        if let Some(alias) = self.get_alias(implicit) {
            *expr = Ident { span, ..alias }.into();
            if span.lo < self.slots[implicit as usize].init_position {
                *expr = helper_call("__assertThis", [expr.take()], span);
            }
        }
    }

    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if ident.is_unbound()
            && ident.sym == "arguments"
            && let Some(alias) = self.get_alias(ImplicitBinding::Arguments)
        {
            *ident = Ident { span: ident.span, ..alias };
        }
    }

    fn visit_mut_jsx_object(&mut self, object: &mut JSXObject) {
        match object {
            JSXObject::Ident(name) if name.sym == "this" => {
                if let Some(alias) = self.get_alias(ImplicitBinding::This) {
                    *name = alias;
                }
            }
            _ => object.visit_mut_children_with(self),
        }
    }

    fn visit_mut_function(&mut self, function: &mut Function) {
        function.decorators.visit_mut_with(self);
        let aliases =
            self.visit_this_scope(false, |pass| pass.visit_params_and_body(&mut function.params, &mut function.body));
        if let (Some(body), Some(declaration)) = (&mut function.body, declare_aliases(aliases)) {
            prepend_stmts(&mut body.stmts, [declaration]);
        }
    }

    fn visit_mut_constructor(&mut self, constructor: &mut Constructor) {
        let mut aliases = self.visit_this_scope(false, |pass| {
            if queries::contains_expr(&constructor.body, queries::is_super_call) {
                pass.slots[ImplicitBinding::This as usize].init_position =
                    queries::find_this_init_position(constructor);
            }
            pass.visit_params_and_body(&mut constructor.params, &mut constructor.body);
        });
        if let Some((alias, value @ Expr::This(_))) = aliases.first_mut() {
            queries::for_each_super_call(constructor, |call| {
                *call = assign_variable(alias, call.take());
                *value = undefined_expr();
            });
        }
        if let Some(body) = &mut constructor.body {
            prepend_stmts(&mut body.stmts, declare_aliases(aliases));
        }
    }

    fn visit_mut_class_member(&mut self, member: &mut ClassMember) {
        let mut value = match member {
            ClassMember::ClassProp(ClassProp { value, .. })
            | ClassMember::PrivateProp(PrivateProp { value, .. })
            | ClassMember::AutoAccessor(AutoAccessor { value, .. }) => value.take(),
            ClassMember::StaticBlock(block) => {
                let aliases = self.visit_this_scope(false, |pass| block.visit_mut_children_with(pass));
                return prepend_stmts(&mut block.body.stmts, declare_aliases(aliases));
            }
            _ => None,
        };
        member.visit_mut_children_with(self);
        let name = member.as_class_prop().and_then(|field| function_names::infer_key_name(&field.key));
        if let ClassMember::ClassProp(ClassProp { value: initializer, .. })
        | ClassMember::PrivateProp(PrivateProp { value: initializer, .. })
        | ClassMember::AutoAccessor(AutoAccessor { value: initializer, .. }) = member
        {
            self.cx.name_hint = if value.is_some() { name } else { None };
            self.visit_this_scope(true, |pass| value.visit_mut_with(pass));
            *initializer = value;
        }
    }
}
