//! Converts binding patterns and assignment targets.

use swc_core::common::Span;
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{self as flat, AssignmentTargetData, BindingPatternData, SimpleAssignmentTargetData};

use super::Converter;
use crate::js::ast;

impl Converter<'_> {
    #[inline]
    pub(super) fn convert_pattern(&mut self, node: flat::BindingPattern) -> Pat {
        match node.as_binding_identifier(self.ast) {
            Some(name) => self.convert_binding_name(name).into(),
            None => self.convert_nested(node, |converter| converter.convert_compound_pattern(node)).unwrap_or_default(),
        }
    }

    #[inline(never)]
    fn convert_compound_pattern(&mut self, node: flat::BindingPattern) -> Pat {
        let ast = self.ast;
        match ast.binding_pattern_data(node) {
            BindingPatternData::BindingIdentifier(name) => self.convert_binding_name(name).into(),
            BindingPatternData::SimpleAssignmentTarget(target) => self.convert_target_pattern(target),
            BindingPatternData::ArrayPattern(array) => self.convert_array_pattern(array).into(),
            BindingPatternData::ObjectPattern(object) => self.convert_object_pattern(object).into(),
            BindingPatternData::BindingRestElement(rest) => self.convert_rest_element(rest).into(),
            BindingPatternData::AssignmentPattern(default) => {
                let left = Box::new(self.convert_pattern(default.left(ast)));
                AssignPat { span: self.get_span(node), left, right: self.convert_expr(default.right(ast)) }.into()
            }
        }
    }

    fn convert_array_pattern(&mut self, node: flat::ArrayPattern) -> ArrayPat {
        let rest = node.rest(self.ast);
        let mut elems =
            self.convert_list_with_capacity(node.elements(self.ast), rest.is_some().into(), |converter, element| {
                Some(converter.convert_pattern(element?))
            });
        if let Some(rest) = rest {
            elems.push(Some(self.convert_rest_element(rest).into()));
        }
        ArrayPat { span: self.get_span(node), elems, optional: false, type_ann: None }
    }

    /// A shorthand property becomes `a: a`, because its key and its variable can be renamed independently.
    fn convert_object_pattern(&mut self, node: flat::ObjectPattern) -> ObjectPat {
        let (ast, rest) = (self.ast, node.rest(self.ast));
        let mut props =
            self.convert_list_with_capacity(node.properties(ast), rest.is_some().into(), |converter, property| {
                let key = converter.convert_key(property.key(ast), property.computed(ast));
                let value = Box::new(converter.convert_pattern(property.value(ast)));
                ObjectPatProp::KeyValue(KeyValuePatProp { key, value })
            });
        if let Some(rest) = rest {
            props.push(ObjectPatProp::Rest(self.convert_rest_element(rest)));
        }
        ObjectPat { span: self.get_span(node), props, optional: false, type_ann: None }
    }

    fn convert_rest_element(&mut self, node: flat::BindingRestElement) -> RestPat {
        self.convert_rest(self.get_span(node), node.argument(self.ast))
    }

    pub(super) fn convert_rest(&mut self, span: Span, argument: flat::BindingPattern) -> RestPat {
        RestPat {
            span,
            dot3_token: ast::get_span_prefix(span, 3),
            arg: Box::new(self.convert_pattern(argument)),
            type_ann: None,
        }
    }

    pub(super) fn convert_simple_target(&mut self, node: flat::SimpleAssignmentTarget) -> Box<Expr> {
        let ast = self.ast;
        let target = match ast.simple_assignment_target_data(node) {
            SimpleAssignmentTargetData::MemberExpression(access) => return self.convert_member_expr(access),
            SimpleAssignmentTargetData::IdentifierReference(name) => Box::new(self.convert_reference(name).into()),
            SimpleAssignmentTargetData::TsAsExpression(wrapper) => self.convert_untyped_expr(wrapper.expression(ast)),
            SimpleAssignmentTargetData::TsSatisfiesExpression(wrapper) => {
                self.convert_untyped_expr(wrapper.expression(ast))
            }
            SimpleAssignmentTargetData::TsTypeAssertion(wrapper) => self.convert_untyped_expr(wrapper.expression(ast)),
            SimpleAssignmentTargetData::TsNonNullExpression(wrapper) => {
                self.convert_untyped_expr(wrapper.expression(ast))
            }
        };
        if let Expr::Ident(name) = &*target {
            self.check_written_name(&name.sym, name.span);
        }
        target
    }

    fn convert_target_pattern(&mut self, node: flat::SimpleAssignmentTarget) -> Pat {
        let target = self.convert_simple_target(node);
        match *target {
            Expr::Ident(name) => name.into(),
            _ => Pat::Expr(target),
        }
    }

    #[inline(always)]
    pub(super) fn convert_assignment_target(&mut self, node: flat::AssignmentTarget) -> AssignTarget {
        match self.ast.assignment_target_data(node) {
            AssignmentTargetData::ArrayAssignmentTarget(array) => self.convert_array_pattern(array).into(),
            AssignmentTargetData::ObjectAssignmentTarget(object) => self.convert_object_pattern(object).into(),
            AssignmentTargetData::SimpleAssignmentTarget(target) => {
                AssignTarget::Simple(match *self.convert_simple_target(target) {
                    Expr::Ident(name) => SimpleAssignTarget::Ident(name.into()),
                    Expr::Member(access) => SimpleAssignTarget::Member(access),
                    Expr::SuperProp(access) => SimpleAssignTarget::SuperProp(access),
                    _ => {
                        self.report_error(self.get_span(node), "Invalid assignment target");
                        SimpleAssignTarget::Invalid(Invalid::default())
                    }
                })
            }
        }
    }

    /// The target of a `for…in` or `for…of` loop.
    pub(super) fn convert_loop_target(&mut self, node: flat::AssignmentTarget) -> Pat {
        match self.ast.assignment_target_data(node) {
            AssignmentTargetData::ArrayAssignmentTarget(array) => self.convert_array_pattern(array).into(),
            AssignmentTargetData::ObjectAssignmentTarget(object) => self.convert_object_pattern(object).into(),
            AssignmentTargetData::SimpleAssignmentTarget(target) => self.convert_target_pattern(target),
        }
    }
}
