//! Binds expressions, removes the type assertions around them, and folds their constants.

use std::mem;

use swc_core::common::{Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::{Binder, Resolution};
use crate::base::prefetch::prefetch_after;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::early_errors::AllowedSyntax;
use crate::js::semantic::fold::{self, FoldMode};
use crate::js::semantic::regexp;
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::{BindingFlags, BindingKind};

/// How the parent node uses an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExprContext {
    Value,
    Callee,
    TypeOf,
    Delete,
    AssignmentTarget(Access),
}

impl ExprContext {
    pub fn to_access(self) -> Access {
        match self {
            Self::AssignmentTarget(access) => access,
            Self::Delete => Access::ReadWrite,
            Self::Value | Self::Callee | Self::TypeOf => Access::Read,
        }
    }

    pub fn is_assignment_target(self) -> bool {
        matches!(self, Self::AssignmentTarget(_))
    }

    /// Whether the expression is assigned or deleted.
    pub fn is_mutation(self) -> bool {
        matches!(self, Self::AssignmentTarget(_) | Self::Delete)
    }
}

impl Binder<'_> {
    #[inline]
    pub fn bind_expr(&mut self, expr: &mut Expr) {
        self.bind_expr_in(expr, ExprContext::Value);
    }

    #[inline]
    pub(super) fn bind_optional_expr(&mut self, expr: &mut Option<Box<Expr>>) {
        if let Some(expr) = expr {
            self.bind_expr(expr);
        }
    }

    #[inline]
    fn bind_exprs(&mut self, exprs: &mut [Box<Expr>]) {
        for expr in exprs {
            self.bind_expr(expr);
        }
    }

    pub fn bind_expr_in(&mut self, expr: &mut Expr, context: ExprContext) {
        prefetch_after(expr);
        // A failed write to a property throws only in strict mode.
        self.info.is_strict_mode_sensitive |= context.is_mutation() && !expr.is_ident();
        match expr {
            Expr::Ident(_) => self.bind_identifier(expr, context),
            Expr::Member(_) => self.bind_member(expr, context),
            Expr::Lit(literal) => self.bind_literal(literal),
            Expr::Call(_) => self.bind_call(expr),
            Expr::This(_) if self.scopes.has_top_level_this() => self.transform_top_level_this(expr),
            Expr::This(_) => {
                self.receivers.uses_this = true;
                self.info.is_strict_mode_sensitive = true;
            }
            Expr::Bin(_) => self.bind_binary(expr, context),
            Expr::Assign(assignment) => {
                let access = if assignment.op == AssignOp::Assign { Access::Write } else { Access::ReadWrite };
                self.bind_assignment_target(&mut assignment.left, access);
                self.bind_assigned_value(assignment);
            }
            Expr::Unary(_) => self.bind_unary(expr),
            Expr::Update(update) => self.bind_simple_target(&mut update.arg, Access::ReadWrite),
            Expr::Cond(_) => self.bind_conditional(expr, context),
            Expr::Object(object) => self.bind_object(object),
            Expr::Array(array) => {
                for element in array.elems.iter_mut().flatten() {
                    self.bind_expr(&mut element.expr);
                }
            }
            Expr::Arrow(arrow) => self.bind_arrow(arrow),
            Expr::Fn(function) => self.bind_function_expr(function),
            Expr::Class(class) => self.bind_class_expr(class),
            Expr::New(new) => self.bind_new(new),
            Expr::Seq(sequence) => self.bind_exprs(&mut sequence.exprs),
            Expr::Tpl(template) => {
                self.bind_exprs(&mut template.exprs);
                fold::fold_expr(expr, FoldMode::Basic);
            }
            Expr::TaggedTpl(tagged) => {
                self.apply_pure_option(tagged, |tagged| Some(&tagged.tag));
                self.bind_expr_in(&mut tagged.tag, ExprContext::Callee);
                self.bind_exprs(&mut tagged.tpl.exprs);
            }
            Expr::OptChain(_) => self.bind_optional_chain(expr, context),
            Expr::SuperProp(member) => self.bind_super_property(member),
            Expr::Await(await_expr) => {
                self.record_await(await_expr.span);
                self.bind_expr(&mut await_expr.arg);
            }
            Expr::Yield(yield_expr) => self.bind_optional_expr(&mut yield_expr.arg),
            Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta => self.bind_import_meta_value(expr, context),
            Expr::PrivateName(name) => self.early_errors.check_private_name(name, Access::Declare, &mut self.reporter),
            Expr::JSXElement(_) | Expr::JSXFragment(_) => self.transform_jsx(expr),
            Expr::Paren(_)
            | Expr::TsAs(_)
            | Expr::TsNonNull(_)
            | Expr::TsSatisfies(_)
            | Expr::TsConstAssertion(_)
            | Expr::TsTypeAssertion(_)
            | Expr::TsInstantiation(_) => {
                strip_wrappers(expr);
                self.bind_expr_in(expr, context);
            }
            Expr::MetaProp(_)
            | Expr::JSXMember(_)
            | Expr::JSXNamespacedName(_)
            | Expr::JSXEmpty(_)
            | Expr::Invalid(_) => {}
        }
    }

    #[inline]
    fn bind_identifier(&mut self, expr: &mut Expr, context: ExprContext) {
        let Expr::Ident(ident) = expr else { return };
        match self.resolve_identifier(ident, context.to_access()) {
            Resolution::Binding(id) => {
                if context.is_assignment_target() {
                    let kind = self.scopes[id].kind;
                    self.info.is_strict_mode_sensitive |= matches!(kind, BindingKind::InnerName | BindingKind::Import);
                    self.check_variable_assignment(id, ident.span);
                }
                // A variable named `arguments` may hold the arguments object, or be shadowed by it.
                if self.scopes[id].flags.contains(BindingFlags::MUST_NOT_BE_RENAMED) && ident.sym == "arguments" {
                    self.scopes.record_arguments_use();
                }
                if self.scopes.is_commonjs_parameter(id) {
                    self.transform_commonjs_parameter(expr, id, context);
                } else if self.module.may_be_commonjs && self.scopes[id].kind == BindingKind::Import {
                    self.scopes.record_helper_use();
                }
            }
            Resolution::Global => {
                self.info.is_strict_mode_sensitive |= context.is_assignment_target() && self.scopes.is_strict();
                if ident.sym == "arguments" {
                    self.info.is_strict_mode_sensitive = true;
                    self.scopes.record_arguments_use();
                }
                self.transform_global(expr, context);
            }
            Resolution::MemberOf(object) => self.qualify_member_reference(expr, object, context),
            Resolution::Helper => {}
        }
    }

    fn bind_literal(&mut self, literal: &mut Lit) {
        match literal {
            Lit::Regex(regex) if self.is_first_pass() => {
                if let Err(text) = regexp::validate_regexp(regex) {
                    self.reporter.report_error(regex.span, text);
                }
            }
            Lit::Str(literal)
                if self.mangler.is_enabled() && self.info.comments.has_key_annotation(literal.span.lo) =>
            {
                self.mangler.mark_string(literal, &mut self.reporter);
            }
            _ => {}
        }
    }

    fn bind_member(&mut self, expr: &mut Expr, context: ExprContext) {
        if self.try_substitute_global(expr, context)
            || self.try_inline_enum_member(expr, context)
            || self.try_bind_main_module_member(expr, context)
        {
            return;
        }
        let Expr::Member(member) = expr else { return };
        self.bind_member_operands(member, context);
        if context.is_mutation() {
            self.check_member_assignment(member);
        }
    }

    fn bind_member_operands(&mut self, member: &mut MemberExpr, context: ExprContext) {
        self.bind_expr(&mut member.obj);
        self.record_this_property(member, context);
        self.bind_member_property(&mut member.prop, context);
    }

    #[inline]
    pub fn bind_member_property(&mut self, property: &mut MemberProp, context: ExprContext) {
        match property {
            MemberProp::Ident(name) => self.mangler.mark_name(&mut name.sym, &mut self.reporter),
            MemberProp::Computed(key) => self.bind_computed_key(&mut key.expr),
            MemberProp::PrivateName(name) => {
                self.early_errors.check_private_name(name, context.to_access(), &mut self.reporter);
            }
        }
    }

    fn bind_super_property(&mut self, member: &mut SuperPropExpr) {
        self.early_errors.check_super(member.obj.span, AllowedSyntax::SUPER_PROPERTY, &mut self.reporter);
        self.receivers.uses_this = true;
        match &mut member.prop {
            SuperProp::Ident(name) => self.mangler.mark_name(&mut name.sym, &mut self.reporter),
            SuperProp::Computed(key) => self.bind_computed_key(&mut key.expr),
        }
    }

    fn bind_optional_chain(&mut self, expr: &mut Expr, context: ExprContext) {
        if self.try_substitute_global(expr, context)
            || self.try_bind_main_module_member(expr, context)
            || self.try_drop_hot_chain(expr)
        {
            return;
        }
        let Expr::OptChain(chain) = expr else { return };
        let operand = match &mut *chain.base {
            OptChainBase::Member(member) => {
                self.bind_member_operands(member, context);
                &member.obj
            }
            OptChainBase::Call(call) => {
                if self.input.options.drop_console && self.drop_console_callee(&mut call.callee) {
                    *expr = ast::undefined_expr_at(call.span);
                    return;
                }
                self.apply_pure_option(call, |call| Some(&call.callee));
                self.bind_expr_in(&mut call.callee, ExprContext::Callee);
                self.bind_arguments(&mut call.args);
                &call.callee
            }
        };
        // `define` may have replaced the part of the chain that has the `?.`.
        if !chain.optional && !operand.is_opt_chain() {
            *expr = match &mut *chain.base {
                OptChainBase::Member(member) => Expr::Member(member.take()),
                OptChainBase::Call(call) => Expr::Call(call.take().into()),
            };
        }
    }

    fn bind_unary(&mut self, expr: &mut Expr) {
        let Expr::Unary(unary) = expr else { return };
        let context = match unary.op {
            UnaryOp::TypeOf => ExprContext::TypeOf,
            UnaryOp::Delete => ExprContext::Delete,
            _ => ExprContext::Value,
        };
        self.bind_expr_in(&mut unary.arg, context);
        if context == ExprContext::Delete {
            self.check_delete_operand(&unary.arg);
        } else if context == ExprContext::TypeOf && self.is_require_shim(&unary.arg) {
            *expr = ast::string_literal_at("function", unary.span);
        } else {
            fold::fold_expr(expr, FoldMode::Basic);
        }
    }

    fn bind_binary(&mut self, expr: &mut Expr, context: ExprContext) {
        if self.try_bind_main_module_comparison(expr) {
            return;
        }
        let Expr::Bin(binary) = expr else { return };
        if self.reporter.warnings_enabled {
            self.lint_binary(binary);
        }
        let arrow = self.comparison_like_arrow.take_if(|(body, _)| *body == binary.span);
        let arrow = arrow.map(|(_, arrow_token)| (binary.left.span_hi(), arrow_token));
        self.bind_expr(&mut binary.left);
        if let Some((left_end, arrow_token)) = arrow {
            self.reporter.lint_logical_arrow_body(binary, left_end, arrow_token);
        }
        let is_right_dead = match binary.op {
            BinaryOp::LogicalAnd => fold::get_truthiness(&binary.left) == Some(false),
            BinaryOp::LogicalOr => fold::get_truthiness(&binary.left) == Some(true),
            BinaryOp::In => {
                self.mangler.mark_computed_key(&mut binary.left, &mut self.reporter);
                false
            }
            _ => false,
        };
        self.bind_branch(&mut binary.right, is_right_dead);
        self.fold_to_value(expr, context);
    }

    fn bind_conditional(&mut self, expr: &mut Expr, context: ExprContext) {
        let Expr::Cond(conditional) = expr else { return };
        self.bind_expr(&mut conditional.test);
        let test_value = fold::get_truthiness(&conditional.test);
        self.bind_branch(&mut conditional.cons, test_value == Some(false));
        self.bind_branch(&mut conditional.alt, test_value == Some(true));
        self.fold_to_value(expr, context);
    }

    #[inline]
    fn bind_branch(&mut self, branch: &mut Expr, is_dead: bool) {
        let was_in_dead_code = self.is_in_dead_code;
        self.is_in_dead_code |= is_dead;
        self.bind_expr(branch);
        self.is_in_dead_code = was_in_dead_code;
    }

    /// Folds `expr` and keeps the result a value, not a reference: `(true && a.b)()` becomes `(0, a.b)()`.
    #[inline]
    fn fold_to_value(&mut self, expr: &mut Expr, context: ExprContext) {
        fold::fold_expr(expr, FoldMode::Basic);
        let is_reference = match expr {
            Expr::Member(_) | Expr::OptChain(_) | Expr::SuperProp(_) => {
                matches!(context, ExprContext::Callee | ExprContext::Delete)
            }
            Expr::Ident(ident) => {
                context == ExprContext::Delete || context == ExprContext::TypeOf && ident.is_unbound()
            }
            _ => false,
        };
        if is_reference {
            let span = expr.span();
            *expr = ast::indirect_expr(expr.take(), span);
        }
    }

    fn bind_object(&mut self, object: &mut ObjectLit) {
        let mut sets_prototype = false;
        for prop in &mut object.props {
            let prop = match prop {
                PropOrSpread::Spread(spread) => {
                    self.bind_expr(&mut spread.expr);
                    continue;
                }
                PropOrSpread::Prop(prop) => &mut **prop,
            };
            if let Prop::Shorthand(ident) = prop {
                // `__proto__: value` would set the prototype, unlike the shorthand.
                let key = match &*ident.sym {
                    "__proto__" => ast::computed_key(ast::string_literal_at("__proto__", ident.span)),
                    _ => PropName::Ident(IdentName::new(ident.sym.clone(), ident.span)),
                };
                *prop = Prop::KeyValue(KeyValueProp { key, value: Box::new(Expr::Ident(ident.take())) });
            }
            match prop {
                Prop::KeyValue(KeyValueProp { key, value }) => {
                    if ast::get_static_key(key).is_some_and(|name| name == "__proto__")
                        && mem::replace(&mut sets_prototype, true)
                    {
                        let text = "Cannot specify the \"__proto__\" property more than once per object";
                        self.reporter.report_error(key.span(), text);
                    }
                    self.bind_property_key(key);
                    self.bind_expr(value);
                }
                Prop::Method(MethodProp { key, function })
                | Prop::Getter(GetterProp { key, function, .. })
                | Prop::Setter(SetterProp { key, function, .. }) => {
                    self.bind_property_key(key);
                    self.bind_function(function, true);
                }
                Prop::Assign(_) | Prop::Shorthand(_) => {}
            }
        }
        if self.reporter.warnings_enabled {
            self.reporter.lint_object(object);
        }
    }

    pub fn bind_property_key(&mut self, key: &mut PropName) {
        match key {
            PropName::Ident(name) => self.mangler.mark_name(&mut name.sym, &mut self.reporter),
            PropName::Str(literal) => self.mangler.mark_quoted_key(literal, &mut self.reporter),
            PropName::Computed(key) => self.bind_computed_key(&mut key.expr),
            PropName::Num(_) | PropName::BigInt(_) => {}
        }
    }

    fn bind_computed_key(&mut self, key: &mut Expr) {
        self.bind_expr(key);
        self.mangler.mark_computed_key(key, &mut self.reporter);
    }
}

/// Matches parentheses and the TypeScript expressions that have no run-time effect, and binds their `$operand`.
macro_rules! wrapper_pattern {
    ($operand:ident) => {
        Expr::Paren(ParenExpr { expr: $operand, .. })
            | Expr::TsAs(TsAsExpr { expr: $operand, .. })
            | Expr::TsNonNull(TsNonNullExpr { expr: $operand, .. })
            | Expr::TsSatisfies(TsSatisfiesExpr { expr: $operand, .. })
            | Expr::TsConstAssertion(TsConstAssertion { expr: $operand, .. })
            | Expr::TsTypeAssertion(TsTypeAssertion { expr: $operand, .. })
            | Expr::TsInstantiation(TsInstantiation { expr: $operand, .. })
    };
}

/// Returns the operand of parentheses or of a type assertion.
pub(crate) fn get_wrapped_expr(expr: &Expr) -> Option<&Expr> {
    match expr {
        wrapper_pattern!(operand) => Some(operand),
        _ => None,
    }
}

/// Removes the parentheses and type assertions around `expr`.
#[inline]
pub(crate) fn strip_wrappers(expr: &mut Expr) {
    while let wrapper_pattern!(operand) = expr {
        *expr = Expr::take(operand);
    }
}
