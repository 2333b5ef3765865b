//! Converts JSX.

use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, JsxAttributeItemData, JsxAttributeNameData, JsxAttributeValueData, JsxChildData, JsxElementNameData,
    JsxExpressionData, JsxMemberExpressionObjectData, SubRange,
};

use super::{Converter, iter_nodes};
use crate::js::ast;
use crate::js::parse::jsx_text::{decode_attribute, decode_text};

impl Converter<'_> {
    #[inline(never)]
    pub(super) fn convert_jsx_element(&mut self, node: flat::JsxElement) -> Box<JSXElement> {
        let (ast, opening) = (self.ast, node.opening_element(self.ast));
        let opening = JSXOpeningElement {
            span: self.get_span(opening),
            name: self.convert_jsx_tag(opening.name(ast)),
            attrs: self.convert_list(opening.attributes(ast), Self::convert_jsx_attribute),
            self_closing: opening.self_closing(ast),
            type_args: None,
        };
        // The closing tag repeats the opening one.
        let children = self.convert_jsx_children(node.children(ast));
        Box::new(JSXElement { span: self.get_span(node), opening, children, closing: None })
    }

    pub(super) fn convert_jsx_fragment(&mut self, node: flat::JsxFragment) -> JSXFragment {
        let ast = self.ast;
        JSXFragment {
            span: self.get_span(node),
            opening: JSXOpeningFragment { span: self.get_span(node.opening_fragment(ast)) },
            children: self.convert_jsx_children(node.children(ast)),
            closing: JSXClosingFragment { span: self.get_span(node.closing_fragment(ast)) },
        }
    }

    fn convert_jsx_name(&mut self, node: flat::JsxIdentifier) -> IdentName {
        IdentName { span: self.get_span(node), sym: self.intern(node.name(self.ast)) }
    }

    fn convert_jsx_namespaced_name(&mut self, node: flat::JsxNamespacedName) -> JSXNamespacedName {
        let ns = self.convert_jsx_name(node.namespace(self.ast));
        JSXNamespacedName { span: self.get_span(node), ns, name: self.convert_jsx_name(node.name(self.ast)) }
    }

    fn convert_jsx_tag(&mut self, node: flat::JsxElementName) -> JSXElementName {
        match self.ast.jsx_element_name_data(node) {
            JsxElementNameData::JsxIdentifier(name) => JSXElementName::Ident(self.convert_jsx_name(name).into()),
            JsxElementNameData::JsxNamespacedName(name) => self.convert_jsx_namespaced_name(name).into(),
            JsxElementNameData::JsxMemberExpression(access) => self.convert_jsx_member(access).into(),
        }
    }

    fn convert_jsx_member(&mut self, node: flat::JsxMemberExpression) -> JSXMemberExpr {
        let ast = self.ast;
        let obj = match ast.jsx_member_expression_object_data(node.object(ast)) {
            JsxMemberExpressionObjectData::JsxIdentifier(name) => {
                JSXObject::Ident(self.convert_jsx_member_name(name).into())
            }
            JsxMemberExpressionObjectData::JsxMemberExpression(inner) => self
                .convert_nested(inner, |converter| {
                    JSXObject::JSXMemberExpr(Box::new(converter.convert_jsx_member(inner)))
                })
                .unwrap_or_else(|| Ident::default().into()),
        };
        JSXMemberExpr { span: self.get_span(node), obj, prop: self.convert_jsx_member_name(node.property(ast)) }
    }

    fn convert_jsx_member_name(&mut self, node: flat::JsxIdentifier) -> IdentName {
        let name = self.convert_jsx_name(node);
        if name.sym.contains('-') {
            self.report_error(name.span, "Unexpected \"-\"");
        }
        name
    }

    fn convert_jsx_attribute(&mut self, node: flat::JsxAttributeItem) -> JSXAttrOrSpread {
        let (ast, span) = (self.ast, self.get_span(node));
        let attribute = match ast.jsx_attribute_item_data(node) {
            JsxAttributeItemData::JsxAttribute(attribute) => attribute,
            JsxAttributeItemData::JsxSpreadAttribute(spread) => {
                let expr = self.convert_expr(spread.argument(ast));
                return SpreadElement { dot3_token: ast::get_span_prefix(span, 1), expr }.into();
            }
        };
        let name = match ast.jsx_attribute_name_data(attribute.name(ast)) {
            JsxAttributeNameData::JsxIdentifier(name) => JSXAttrName::Ident(self.convert_jsx_name(name)),
            JsxAttributeNameData::JsxNamespacedName(name) => self.convert_jsx_namespaced_name(name).into(),
        };
        let value = attribute
            .value(ast)
            .and_then(|value| self.convert_nested(value, |converter| converter.convert_jsx_attribute_value(value)));
        JSXAttr { span, name, value }.into()
    }

    fn convert_jsx_attribute_value(&mut self, node: flat::JsxAttributeValue) -> JSXAttrValue {
        let span = self.get_span(node);
        match self.ast.jsx_attribute_value_data(node) {
            JsxAttributeValueData::StringLiteral(_) => {
                let quoted = self.get_source(span);
                let value = self
                    .bump_allocator
                    .run_disabled(|| self.atoms.wtf8_atom(decode_attribute(&quoted[1..quoted.len() - 1])));
                JSXAttrValue::Str(Str { span, value, raw: None })
            }
            JsxAttributeValueData::JsxExpressionContainer(container) => self.convert_jsx_container(container).into(),
            JsxAttributeValueData::JsxElement(element) => JSXAttrValue::JSXElement(self.convert_jsx_element(element)),
            JsxAttributeValueData::JsxFragment(fragment) => self.convert_jsx_fragment(fragment).into(),
        }
    }

    fn convert_jsx_container(&mut self, node: flat::JsxExpressionContainer) -> JSXExprContainer {
        let expr = match self.ast.jsx_expression_data(node.expression(self.ast)) {
            JsxExpressionData::Expr(expr) => JSXExpr::Expr(self.convert_expr(expr)),
            JsxExpressionData::JsxEmptyExpression(empty) => JSXEmptyExpr { span: self.get_span(empty) }.into(),
        };
        JSXExprContainer { span: self.get_span(node), expr }
    }

    fn convert_jsx_children(&mut self, list: SubRange<flat::JsxChild>) -> Vec<JSXElementChild> {
        let mut children = Vec::with_capacity(list.len());
        self.enter_list(list.len());
        for child in iter_nodes(self.ast, list) {
            children.extend(self.convert_nested(child, |converter| converter.convert_jsx_child(child)));
        }
        self.leave_list(list.len());
        children
    }

    fn convert_jsx_child(&mut self, node: flat::JsxChild) -> JSXElementChild {
        let (ast, span) = (self.ast, self.get_span(node));
        match ast.jsx_child_data(node) {
            JsxChildData::JsxText(text) => {
                let value = self
                    .bump_allocator
                    .run_disabled(|| self.atoms.wtf8_atom(decode_text(ast.get_utf8(text.value(ast)))));
                JSXText { span, value, raw: Default::default() }.into()
            }
            JsxChildData::JsxExpressionContainer(container) => self.convert_jsx_container(container).into(),
            JsxChildData::JsxSpreadChild(spread) => {
                JSXSpreadChild { span, expr: self.convert_expr(spread.expression(ast)) }.into()
            }
            JsxChildData::JsxElement(element) => JSXElementChild::JSXElement(self.convert_jsx_element(element)),
            JsxChildData::JsxFragment(fragment) => self.convert_jsx_fragment(fragment).into(),
        }
    }
}
