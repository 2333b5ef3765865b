//! Converts types, which only decorator metadata reads. A signature's parameters are left out: no metadata depends
//! on them.

use swc_core::common::Span;
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, SubRange, TsLiteralData, TsQualifiedNameLeftData, TsTupleElementData, TsTypeData, TsTypeElementData,
    TsTypeNameData, TsTypeOperatorKind, TsTypeQueryExprNameData,
};

use super::{Converter, iter_nodes};
use crate::js::ast;

impl Converter<'_> {
    #[inline(always)]
    pub(super) fn convert_annotation(&mut self, node: Option<flat::TsTypeAnnotation>) -> Option<Box<TsTypeAnn>> {
        if self.keeps_types { Some(self.convert_required_annotation(node?)) } else { None }
    }

    fn convert_required_annotation(&mut self, node: flat::TsTypeAnnotation) -> Box<TsTypeAnn> {
        Box::new(TsTypeAnn { span: self.get_span(node), type_ann: self.convert_type(node.type_annotation(self.ast)) })
    }

    pub(super) fn annotate_pattern(
        &mut self,
        pattern: &mut Pat,
        node: Option<flat::TsTypeAnnotation>,
        is_optional: bool,
    ) {
        if let Pat::Ident(BindingIdent { id: Ident { optional, .. }, type_ann })
        | Pat::Array(ArrayPat { optional, type_ann, .. })
        | Pat::Object(ObjectPat { optional, type_ann, .. }) = pattern
        {
            (*optional, *type_ann) = (is_optional, self.convert_annotation(node));
        }
    }

    #[inline]
    pub(super) fn convert_type_parameters(
        &mut self,
        node: Option<flat::TsTypeParameterDeclaration>,
    ) -> Option<Box<TsTypeParamDecl>> {
        if !self.keeps_types {
            return None;
        }
        let params = self.convert_list(node?.params(self.ast), Self::convert_type_parameter);
        Some(Box::new(TsTypeParamDecl { span: self.get_span(node), params }))
    }

    fn convert_type_parameter(&mut self, node: flat::TsTypeParameter) -> TsTypeParam {
        let ast = self.ast;
        let parameter = self.create_type_parameter(node.name(ast), node.constraint(ast));
        TsTypeParam { default: node.default(ast).map(|default| self.convert_type(default)), ..parameter }
    }

    fn create_type_parameter(
        &mut self,
        name: flat::BindingIdentifier,
        constraint: Option<flat::TsType>,
    ) -> TsTypeParam {
        TsTypeParam {
            span: self.get_span(name),
            name: self.convert_type_name(name),
            is_in: false,
            is_out: false,
            is_const: false,
            constraint: constraint.map(|constraint| self.convert_type(constraint)),
            default: None,
        }
    }

    pub(super) fn convert_type_arguments(
        &mut self,
        node: Option<flat::TsTypeParameterInstantiation>,
    ) -> Option<Box<TsTypeParamInstantiation>> {
        let params = self.convert_list(node?.params(self.ast), Self::convert_type);
        Some(Box::new(TsTypeParamInstantiation { span: self.get_span(node), params }))
    }

    /// Converts `node`, a wrapper around `operand`. Of the wrappers, only a type assertion changes the type.
    #[inline(never)]
    pub(super) fn convert_assertion(&mut self, node: flat::Expr, operand: flat::Expr) -> Box<Expr> {
        let (ast, span, expr) = (self.ast, self.get_span(node), self.convert_link(operand));
        let asserted_type = match ast.expr_data(node) {
            flat::ExprData::TsAsExpression(assertion) => assertion.type_annotation(ast),
            flat::ExprData::TsTypeAssertion(assertion) => assertion.type_annotation(ast),
            _ => return expr,
        };
        if self.get_source(self.get_span(asserted_type)) == "const" {
            return Box::new(TsConstAssertion { span, expr }.into());
        }
        Box::new(TsAsExpr { span, expr, type_ann: self.convert_type(asserted_type) }.into())
    }

    /// Converts an assignment target, which cannot hold a type assertion.
    pub(super) fn convert_untyped_expr(&mut self, node: flat::Expr) -> Box<Expr> {
        let keeps_types = std::mem::take(&mut self.keeps_types);
        let expr = self.convert_expr(node);
        self.keeps_types = keeps_types;
        expr
    }

    pub(super) fn convert_type(&mut self, node: flat::TsType) -> Box<TsType> {
        let converted = self.convert_nested(node, |converter| converter.convert_known_type(node)).flatten();
        Box::new(converted.unwrap_or_else(|| create_keyword_type(TsKeywordTypeKind::TsAnyKeyword, self.get_span(node))))
    }

    /// Returns `None` for a type that swc_core has no node for, such as a JSDoc type.
    fn convert_known_type(&mut self, node: flat::TsType) -> Option<TsType> {
        use TsKeywordTypeKind::*;
        let (ast, span) = (self.ast, self.get_span(node));
        let keyword = |kind| create_keyword_type(kind, span);
        Some(match ast.ts_type_data(node) {
            TsTypeData::TsAnyKeyword(_) => keyword(TsAnyKeyword),
            TsTypeData::TsUnknownKeyword(_) => keyword(TsUnknownKeyword),
            TsTypeData::TsNeverKeyword(_) => keyword(TsNeverKeyword),
            TsTypeData::TsVoidKeyword(_) => keyword(TsVoidKeyword),
            TsTypeData::TsNullKeyword(_) => keyword(TsNullKeyword),
            TsTypeData::TsUndefinedKeyword(_) => keyword(TsUndefinedKeyword),
            TsTypeData::TsStringKeyword(_) => keyword(TsStringKeyword),
            TsTypeData::TsNumberKeyword(_) => keyword(TsNumberKeyword),
            TsTypeData::TsBigIntKeyword(_) => keyword(TsBigIntKeyword),
            TsTypeData::TsBooleanKeyword(_) => keyword(TsBooleanKeyword),
            TsTypeData::TsSymbolKeyword(_) => keyword(TsSymbolKeyword),
            TsTypeData::TsObjectKeyword(_) => keyword(TsObjectKeyword),
            TsTypeData::TsIntrinsicKeyword(_) => keyword(TsIntrinsicKeyword),
            TsTypeData::TsThisType(_) => TsThisType { span }.into(),
            TsTypeData::TsTypeReference(reference) => {
                let type_name = self.convert_entity_name(reference.type_name(ast));
                TsTypeRef { span, type_name, type_params: self.convert_type_arguments(reference.type_arguments(ast)) }
                    .into()
            }
            TsTypeData::TsTypeQuery(query) => {
                let TsTypeQueryExprNameData::TsTypeName(name) = ast.ts_type_query_expr_name_data(query.expr_name(ast))
                else {
                    return None;
                };
                TsTypeQuery { span, expr_name: self.convert_entity_name(name).into(), type_args: None }.into()
            }
            TsTypeData::TsLiteralType(literal) => TsLitType { span, lit: self.convert_literal_type(literal)? }.into(),
            TsTypeData::TsTemplateLiteralType(template) => {
                let types = self.convert_list(template.types(ast), Self::convert_type);
                TsLitType { span, lit: TsTplLitType { span, types, quasis: Vec::new() }.into() }.into()
            }
            TsTypeData::TsArrayType(array) => {
                TsArrayType { span, elem_type: self.convert_type(array.element_type(ast)) }.into()
            }
            TsTypeData::TsTupleType(tuple) => {
                let elem_types = self.convert_list(tuple.element_types(ast), |converter, element| TsTupleElement {
                    span: converter.get_span(element),
                    label: None,
                    ty: converter.convert_tuple_element(element),
                });
                TsTupleType { span, elem_types }.into()
            }
            TsTypeData::TsOptionalType(optional) => {
                TsOptionalType { span, type_ann: self.convert_type(optional.type_annotation(ast)) }.into()
            }
            TsTypeData::TsRestType(rest) => {
                TsRestType { span, type_ann: self.convert_tuple_element(rest.type_annotation(ast)) }.into()
            }
            TsTypeData::TsIndexedAccessType(access) => {
                let obj_type = self.convert_type(access.object_type(ast));
                let index_type = self.convert_type(access.index_type(ast));
                TsIndexedAccessType { span, readonly: false, obj_type, index_type }.into()
            }
            TsTypeData::TsUnionType(union) => {
                TsUnionType { span, types: self.convert_list(union.types(ast), Self::convert_type) }.into()
            }
            TsTypeData::TsIntersectionType(intersection) => {
                TsIntersectionType { span, types: self.convert_list(intersection.types(ast), Self::convert_type) }
                    .into()
            }
            TsTypeData::TsConditionalType(conditional) => TsConditionalType {
                span,
                check_type: self.convert_type(conditional.check_type(ast)),
                extends_type: self.convert_type(conditional.extends_type(ast)),
                true_type: self.convert_type(conditional.true_type(ast)),
                false_type: self.convert_type(conditional.false_type(ast)),
            }
            .into(),
            TsTypeData::TsInferType(infer) => {
                TsInferType { span, type_param: self.convert_type_parameter(infer.type_parameter(ast)) }.into()
            }
            TsTypeData::TsTypeOperator(operator) => {
                let op = match operator.operator(ast) {
                    TsTypeOperatorKind::Keyof => TsTypeOperatorOp::KeyOf,
                    TsTypeOperatorKind::Unique => TsTypeOperatorOp::Unique,
                    TsTypeOperatorKind::Readonly => TsTypeOperatorOp::ReadOnly,
                };
                TsTypeOperator { span, op, type_ann: self.convert_type(operator.type_annotation(ast)) }.into()
            }
            TsTypeData::TsParenthesizedType(inner) => {
                TsParenthesizedType { span, type_ann: self.convert_type(inner.type_annotation(ast)) }.into()
            }
            TsTypeData::TsFunctionType(function) => {
                let type_ann = self.convert_required_annotation(function.return_type(ast));
                TsFnType { span, params: Vec::new(), type_params: None, type_ann }.into()
            }
            TsTypeData::TsConstructorType(constructor) => {
                let type_ann = self.convert_required_annotation(constructor.return_type(ast));
                TsConstructorType { span, params: Vec::new(), type_params: None, type_ann, is_abstract: false }.into()
            }
            TsTypeData::TsTypePredicate(predicate) => {
                let param_name = TsThisType { span }.into();
                TsTypePredicate { span, asserts: predicate.asserts(ast), param_name, type_ann: None }.into()
            }
            TsTypeData::TsTypeLiteral(literal) => {
                TsTypeLit { span, members: self.convert_type_members(literal.members(ast)) }.into()
            }
            TsTypeData::TsMappedType(mapped) => {
                let type_param = self.create_type_parameter(mapped.key(ast), Some(mapped.constraint(ast)));
                TsMappedType { span, readonly: None, type_param, name_type: None, optional: None, type_ann: None }
                    .into()
            }
            TsTypeData::TsImportType(import) => {
                let qualifier = import.qualifier(ast).map(|name| match ast.ts_import_type_qualifier_data(name) {
                    flat::TsImportTypeQualifierData::IdentifierName(name) => {
                        Ident::from(self.convert_name(name)).into()
                    }
                    flat::TsImportTypeQualifierData::TsQualifiedName(name) => self.convert_qualified_name(name),
                });
                let (arg, type_args) =
                    (self.convert_string(import.source(ast)), self.convert_type_arguments(import.type_arguments(ast)));
                TsImportType { span, arg, qualifier, type_args, attributes: None }.into()
            }
            TsTypeData::TsJsDocNullableType(_)
            | TsTypeData::TsJsDocNonNullableType(_)
            | TsTypeData::TsJsDocUnknownType(_) => return None,
        })
    }

    fn convert_tuple_element(&mut self, node: flat::TsTupleElement) -> Box<TsType> {
        self.convert_type(match self.ast.ts_tuple_element_data(node) {
            TsTupleElementData::TsType(element) => element,
            TsTupleElementData::TsNamedTupleMember(member) => member.element_type(self.ast),
        })
    }

    fn convert_literal_type(&mut self, node: flat::TsLiteralType) -> Option<TsLit> {
        let (ast, span) = (self.ast, self.get_span(node));
        Some(match ast.ts_literal_data(node.literal(ast)) {
            TsLiteralData::StringLiteral(text) => self.convert_string(text).into(),
            TsLiteralData::NumericLiteral(number) => self.convert_number(number).into(),
            TsLiteralData::BigIntLiteral(integer) => self.convert_bigint(integer).into(),
            TsLiteralData::BooleanLiteral(flag) => Bool { span, value: flag.value(ast) }.into(),
            TsLiteralData::TemplateLiteral(template) => {
                TsTplLitType { span, types: Vec::new(), quasis: self.convert_template(template, false).quasis }.into()
            }
            TsLiteralData::UnaryExpression(negation) => match *self.convert_expr(negation.argument(ast)) {
                Expr::Lit(Lit::Num(number)) => Number { span, value: -number.value, raw: None }.into(),
                Expr::Lit(Lit::BigInt(integer)) => BigInt { span, value: Box::new(-*integer.value), raw: None }.into(),
                _ => return None,
            },
        })
    }

    pub(super) fn convert_type_members(&mut self, list: SubRange<flat::TsTypeElement>) -> Vec<TsTypeElement> {
        let ast = self.ast;
        let mut members = Vec::with_capacity(list.len());
        for member in iter_nodes(ast, list) {
            let (span, params, type_params) = (self.get_span(member), Vec::new(), None);
            members.push(match ast.ts_type_element_data(member) {
                TsTypeElementData::TsCallSignatureDeclaration(_) => {
                    TsCallSignatureDecl { span, params, type_ann: None, type_params }.into()
                }
                TsTypeElementData::TsConstructSignatureDeclaration(_) => {
                    TsConstructSignatureDecl { span, params, type_ann: None, type_params }.into()
                }
                TsTypeElementData::TsPropertySignature(property) => TsPropertySignature {
                    span,
                    readonly: property.readonly(ast),
                    key: self.convert_signature_key(property.key(ast)),
                    computed: property.computed(ast),
                    optional: property.optional(ast),
                    type_ann: self.convert_annotation(property.type_annotation(ast)),
                }
                .into(),
                TsTypeElementData::TsMethodSignature(method) => {
                    let key = self.convert_signature_key(method.key(ast));
                    let (computed, optional) = (method.computed(ast), method.optional(ast));
                    TsMethodSignature { span, key, computed, optional, params, type_ann: None, type_params }.into()
                }
                TsTypeElementData::TsIndexSignature(signature) => {
                    let type_ann = Some(self.convert_required_annotation(signature.type_annotation(ast)));
                    TsIndexSignature { span, params, type_ann, readonly: false, is_static: false }.into()
                }
            });
        }
        members
    }

    fn convert_signature_key(&mut self, key: flat::PropertyKey) -> Box<Expr> {
        match self.ast.property_key_data(key) {
            flat::PropertyKeyData::IdentifierName(name) => Box::new(Ident::from(self.convert_name(name)).into()),
            flat::PropertyKeyData::Expr(key) => self.convert_expr(key),
        }
    }

    pub(super) fn convert_entity_name(&mut self, node: flat::TsTypeName) -> TsEntityName {
        match self.ast.ts_type_name_data(node) {
            TsTypeNameData::IdentifierReference(name) => {
                ast::identifier(self.intern(name.name(self.ast)), self.get_span(name)).into()
            }
            TsTypeNameData::TsQualifiedName(name) => self.convert_qualified_name(name),
        }
    }

    pub(super) fn convert_qualified_name(&mut self, node: flat::TsQualifiedName) -> TsEntityName {
        let (ast, left) = (self.ast, node.left(self.ast));
        let left_span = self.get_span(left);
        let left = match ast.ts_qualified_name_left_data(left) {
            TsQualifiedNameLeftData::IdentifierReference(name) => {
                ast::identifier(self.intern(name.name(ast)), left_span).into()
            }
            TsQualifiedNameLeftData::IdentifierName(name) => Ident::from(self.convert_name(name)).into(),
            TsQualifiedNameLeftData::BindingIdentifier(name) => self.convert_type_name(name).into(),
            TsQualifiedNameLeftData::ThisExpression(_) => ast::identifier("this", left_span).into(),
            TsQualifiedNameLeftData::TsQualifiedName(name) => self
                .convert_nested(name, |converter| converter.convert_qualified_name(name))
                .unwrap_or_else(|| Ident::default().into()),
        };
        let right = self.convert_name(node.right(ast));
        TsEntityName::TsQualifiedName(Box::new(TsQualifiedName { span: self.get_span(node), left, right }))
    }
}

pub(super) fn create_keyword_type(kind: TsKeywordTypeKind, span: Span) -> TsType {
    TsKeywordType { span, kind }.into()
}
