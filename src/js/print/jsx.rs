//! Prints JSX for `jsx: "preserve"`.

use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::Printer;
use crate::ir::object::ReferenceContext;
use crate::js::span_to_range;

impl Printer<'_> {
    pub(super) fn print_jsx_element(&mut self, element: &JSXElement) {
        let opening = &element.opening;
        self.print_mapped_char('<', element.span);
        self.print_jsx_element_name(&opening.name);
        for attribute in &opening.attrs {
            self.write_char(' ');
            match attribute {
                JSXAttrOrSpread::SpreadElement(spread) => self.print_jsx_braced_expr("{...", &spread.expr),
                JSXAttrOrSpread::JSXAttr(attribute) => self.print_jsx_attribute(attribute),
            }
        }
        if opening.self_closing {
            return self.print_spaced_or_compact(" />", "/>");
        }
        self.write_char('>');
        self.print_jsx_children(&element.children);
        self.write_str("</");
        self.print_jsx_element_name(&opening.name);
        self.print_closing_bracket('>', element.span);
    }

    pub(super) fn print_jsx_fragment(&mut self, fragment: &JSXFragment) {
        self.print_mapped_char('<', fragment.span);
        self.write_char('>');
        self.print_jsx_children(&fragment.children);
        self.write_str("</>");
    }

    fn print_jsx_element_name(&mut self, name: &JSXElementName) {
        match name {
            JSXElementName::Ident(ident) => self.print_jsx_ident(ident),
            JSXElementName::JSXMemberExpr(member) => self.print_jsx_member(member),
            JSXElementName::JSXNamespacedName(name) => self.print_jsx_namespaced_name(name),
        }
    }

    /// A JSX name cannot contain escapes, and the linker must not replace it with a literal.
    fn print_jsx_ident(&mut self, ident: &Ident) {
        let ascii_only = std::mem::take(&mut self.escaper.ascii_only);
        self.print_ident(ident, ReferenceContext::Target);
        self.escaper.ascii_only = ascii_only;
    }

    fn print_jsx_member(&mut self, member: &JSXMemberExpr) {
        match &member.obj {
            JSXObject::Ident(root) => self.print_jsx_ident(root),
            JSXObject::JSXMemberExpr(inner) => self.print_jsx_member(inner),
        }
        self.write_char('.');
        self.write_str(&member.prop.sym);
    }

    fn print_jsx_namespaced_name(&mut self, name: &JSXNamespacedName) {
        self.add_mapping(name.span.lo);
        self.write_str(&format!("{}:{}", name.ns.sym, name.name.sym));
    }

    fn print_jsx_attribute(&mut self, attribute: &JSXAttr) {
        match &attribute.name {
            JSXAttrName::Ident(name) => self.print_mapped_word(&name.sym, name.span),
            JSXAttrName::JSXNamespacedName(name) => self.print_jsx_namespaced_name(name),
        }
        let Some(value) = &attribute.value else { return };
        self.write_char('=');
        match value {
            JSXAttrValue::Str(text) => self.print_jsx_text(text.span),
            JSXAttrValue::JSXExprContainer(container) => self.print_jsx_container(container),
            JSXAttrValue::JSXElement(element) => self.print_jsx_element(element),
            JSXAttrValue::JSXFragment(fragment) => self.print_jsx_fragment(fragment),
        }
    }

    fn print_jsx_children(&mut self, children: &[JSXElementChild]) {
        for child in children {
            match child {
                JSXElementChild::JSXText(text) => self.print_jsx_text(text.span),
                JSXElementChild::JSXExprContainer(container) => self.print_jsx_container(container),
                JSXElementChild::JSXSpreadChild(spread) => self.print_jsx_braced_expr("{...", &spread.expr),
                JSXElementChild::JSXElement(element) => self.print_jsx_element(element),
                JSXElementChild::JSXFragment(fragment) => self.print_jsx_fragment(fragment),
            }
        }
    }

    /// Copies the source text at `span` verbatim, including entities and whitespace.
    fn print_jsx_text(&mut self, span: Span) {
        self.add_mapping(span.lo);
        let start = self.offset();
        self.write_str(&self.context.source[span_to_range(span).to_range()].replace("\r\n", "\n"));
        self.record_verbatim_range(start);
    }

    fn print_jsx_container(&mut self, container: &JSXExprContainer) {
        match &container.expr {
            JSXExpr::Expr(expr) => self.print_jsx_braced_expr("{", expr),
            JSXExpr::JSXEmptyExpr(_) => self.write_str("{}"),
        }
    }

    fn print_jsx_braced_expr(&mut self, opening: &str, expr: &Expr) {
        self.write_str(opening);
        self.print_assignment_level_expr(expr);
        self.write_char('}');
    }
}
