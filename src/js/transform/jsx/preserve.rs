//! Binds JSX that stays in the output.

use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::is_component_name;
use crate::js::ast;
use crate::js::semantic::bind::{Binder, Resolution};
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::BindingFlags;

impl Binder<'_> {
    pub(super) fn bind_preserved_jsx(&mut self, expr: &mut Expr) {
        match expr {
            Expr::JSXElement(element) => self.bind_jsx_element(element),
            Expr::JSXFragment(fragment) => self.bind_jsx_children(&mut fragment.children, fragment.span),
            _ => {}
        }
    }

    fn bind_jsx_element(&mut self, element: &mut JSXElement) {
        self.bind_jsx_tag(&mut element.opening.name);
        for attribute in &mut element.opening.attrs {
            match attribute {
                JSXAttrOrSpread::SpreadElement(spread) => self.bind_expr(&mut spread.expr),
                JSXAttrOrSpread::JSXAttr(JSXAttr { value: Some(value), .. }) => match value {
                    JSXAttrValue::JSXExprContainer(JSXExprContainer { expr: JSXExpr::Expr(expr), .. }) => {
                        self.bind_expr(expr);
                    }
                    JSXAttrValue::JSXElement(element) => self.bind_jsx_element(element),
                    JSXAttrValue::JSXFragment(fragment) => {
                        self.bind_jsx_children(&mut fragment.children, fragment.span)
                    }
                    _ => {}
                },
                JSXAttrOrSpread::JSXAttr(_) => {}
            }
        }
        self.bind_jsx_children(&mut element.children, element.span);
    }

    fn bind_jsx_tag(&mut self, tag: &mut JSXElementName) {
        match tag {
            JSXElementName::Ident(name) if is_component_name(name) => {
                if let Resolution::Binding(id) = self.resolve_identifier(name, Access::Read) {
                    self.scopes[id].flags |= BindingFlags::CAPITALIZED;
                }
            }
            JSXElementName::JSXMemberExpr(member) => {
                let mut object = &mut member.obj;
                while let JSXObject::JSXMemberExpr(member) = object {
                    object = &mut member.obj;
                }
                if let JSXObject::Ident(root) = object {
                    self.resolve_identifier(root, Access::Read);
                }
            }
            _ => {}
        }
    }

    fn bind_jsx_children(&mut self, children: &mut [JSXElementChild], span: Span) {
        // The tool that converts this JSX later needs the factory and the fragment, so their imports count as used.
        for dotted_name in [self.jsx.factory, self.jsx.fragment] {
            let mut root = ast::identifier(dotted_name.split('.').next().unwrap_or_default(), span);
            if self.scopes.find_entry(&root).is_some() {
                self.resolve_identifier(&mut root, Access::Read);
            }
        }
        for child in children {
            match child {
                JSXElementChild::JSXExprContainer(JSXExprContainer { expr: JSXExpr::Expr(expr), .. })
                | JSXElementChild::JSXSpreadChild(JSXSpreadChild { expr, .. }) => self.bind_expr(expr),
                JSXElementChild::JSXElement(element) => self.bind_jsx_element(element),
                JSXElementChild::JSXFragment(fragment) => self.bind_jsx_children(&mut fragment.children, fragment.span),
                _ => {}
            }
        }
    }
}
