//! Lowers expressions that can be replaced in place: operators, literals, spread and templates.

mod literals;
pub(super) mod objects;
pub(super) mod optional_chains;
mod spread;

use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

pub(super) use self::literals::{INVALID_TEMPLATE_ESCAPES, find_unsupported_regexp_feature, has_invalid_escape};
use super::context::Context;
use super::temporaries::declare_temporaries;
use crate::js::ast::*;
use crate::options::target::Feature;

pub(super) const FEATURES: &[Feature] = &[
    Feature::ArraySpread,
    Feature::Bigint,
    Feature::ExponentOperator,
    Feature::LogicalAssignment,
    Feature::NullishCoalescing,
    Feature::ObjectAccessors,
    Feature::ObjectExtensions,
    Feature::ObjectRestSpread,
    Feature::OptionalCatchBinding,
    Feature::OptionalChain,
    Feature::RegexpBufferBoundaries,
    Feature::RegexpDotAllFlag,
    Feature::RegexpDuplicateNamedGroups,
    Feature::RegexpLookbehindAssertions,
    Feature::RegexpMatchIndices,
    Feature::RegexpModifiers,
    Feature::RegexpNamedCaptureGroups,
    Feature::RegexpSetNotation,
    Feature::RegexpStickyAndUnicodeFlags,
    Feature::RegexpUnicodePropertyEscapes,
    Feature::TemplateLiteral,
    INVALID_TEMPLATE_ESCAPES,
];

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    let mut pass = ExpressionLowering { cx, template_caches: Vec::new() };
    module.visit_mut_with(&mut pass);
    prepend_to_module(&mut module.body, declare_names(VarDeclKind::Var, pass.template_caches));
}

struct ExpressionLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    /// One variable per tagged template, because each evaluation must pass the same strings array to the tag.
    template_caches: Vec<Ident>,
}

impl ExpressionLowering<'_, '_> {
    fn lower_expr(&mut self, expr: &mut Expr) {
        if self.cx.should_lower(Feature::OptionalChain) {
            optional_chains::lower_chain(expr, self.cx);
        }
        expr.visit_mut_children_with(self);
        self.replace_node(expr);
    }

    #[inline(never)]
    fn replace_node(&mut self, expr: &mut Expr) {
        let cx = &mut *self.cx;
        match expr {
            Expr::Bin(_) => lower_binary(expr, cx),
            Expr::Assign(_) => lower_assignment(expr, cx),
            Expr::Object(_) => objects::lower_object(expr, cx),
            Expr::Array(_) | Expr::Call(_) | Expr::New(_) if cx.should_lower(Feature::ArraySpread) => {
                spread::lower_spread(expr, cx)
            }
            Expr::Lit(_) => literals::lower_literal(expr, cx),
            Expr::Tpl(template) if cx.should_lower(Feature::TemplateLiteral) => {
                *expr = literals::lower_template(template.take())
            }
            Expr::TaggedTpl(tagged)
                if cx.should_lower(Feature::TemplateLiteral)
                    || cx.should_lower(INVALID_TEMPLATE_ESCAPES) && has_invalid_escape(&tagged.tpl) =>
            {
                let cache = cx.create_short_variable();
                *expr = literals::lower_tagged_template(tagged.take(), &cache);
                self.template_caches.push(cache);
            }
            _ => {}
        }
    }
}

fn lower_binary(expr: &mut Expr, cx: &mut Context) {
    let Expr::Bin(BinExpr { op, left, right, span }) = expr else { return };
    match op {
        BinaryOp::Exp if cx.should_lower(Feature::ExponentOperator) => {
            *expr = helper_call("__pow", [Expr::take(left), Expr::take(right)], *span);
        }
        BinaryOp::NullishCoalescing if cx.should_lower(Feature::NullishCoalescing) => {
            let cached = cx.cache_for_immediate_use(left);
            let is_present = binary_expr(BinaryOp::NotEq, Expr::take(left), null_literal(), DUMMY_SP);
            *expr = conditional_expr(is_present, cached, Expr::take(right), *span);
        }
        _ => {}
    }
}

fn lower_assignment(expr: &mut Expr, cx: &mut Context) {
    let Expr::Assign(AssignExpr { op, left: AssignTarget::Simple(target), right, span }) = expr else { return };
    let Some(binary_op) = op.to_update() else { return };
    let is_logical = op.may_short_circuit();
    let must_lower = is_logical && cx.should_lower(Feature::LogicalAssignment)
        || binary_op == BinaryOp::Exp && cx.should_lower(Feature::ExponentOperator);
    if !must_lower {
        return;
    }
    let (mut reference, value, span) = (take_target_as_expr(target), Expr::take(right), *span);
    let cached = match &mut reference {
        Expr::Member(member) => {
            let obj = Box::new(cx.cache_member_object(member));
            let prop = match &mut member.prop {
                MemberProp::Computed(key) => MemberProp::Computed(cache_key(key, cx)),
                name => name.clone(),
            };
            MemberExpr { span: member.span, obj, prop }.into()
        }
        Expr::SuperProp(SuperPropExpr { span, obj, prop: SuperProp::Computed(key) }) => {
            SuperPropExpr { span: *span, obj: *obj, prop: SuperProp::Computed(cache_key(key, cx)) }.into()
        }
        other => other.clone(),
    };
    if is_logical {
        *expr = binary_expr(binary_op, reference, assign_reference(cached, value, span), span);
        lower_binary(expr, cx);
    } else {
        *expr = assign_reference(reference, helper_call("__pow", [cached, value], span), span);
    }
}

fn cache_key(key: &mut ComputedPropName, cx: &mut Context) -> ComputedPropName {
    ComputedPropName { span: key.span, expr: Box::new(cx.cache_for_immediate_use(&mut key.expr)) }
}

impl VisitMut for ExpressionLowering<'_, '_> {
    declare_temporaries!();

    fn visit_mut_prop_name(&mut self, key: &mut PropName) {
        match key {
            PropName::BigInt(_) if self.cx.should_lower(Feature::Bigint) => *key = expr_to_key(key_to_expr(key.take())),
            _ => key.visit_mut_children_with(self),
        }
    }

    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        if clause.param.is_none() && self.cx.should_lower(Feature::OptionalCatchBinding) {
            clause.param = Some(self.cx.create_variable("e").into());
        }
        clause.visit_mut_children_with(self);
    }
}
