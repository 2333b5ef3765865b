//! Converts names and literals.

use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{self as flat, ExprData, PropertyKeyData};

use super::Converter;
use crate::js::ast;

impl Converter<'_> {
    #[inline(always)]
    pub(super) fn convert_reference(&mut self, node: flat::IdentifierReference) -> Ident {
        let (name, span) = (self.ast.get_utf8(node.name(self.ast)), self.get_span(node));
        self.check_identifier(name, span);
        ast::identifier(self.intern_str(name), span)
    }

    #[inline]
    pub(super) fn convert_binding_name(&mut self, node: flat::BindingIdentifier) -> Ident {
        let (name, span) = (self.ast.get_utf8(node.name(self.ast)), self.get_span(node));
        self.check_identifier(name, span);
        self.check_written_name(name, span);
        ast::identifier(self.intern_str(name), span)
    }

    /// The name of a type, to which the restrictions on variable names do not apply.
    pub(super) fn convert_type_name(&mut self, node: flat::BindingIdentifier) -> Ident {
        ast::identifier(self.intern(node.name(self.ast)), self.get_span(node))
    }

    pub(super) fn convert_label(&mut self, node: flat::LabelIdentifier) -> Ident {
        let label = ast::identifier(self.intern(node.name(self.ast)), self.get_span(node));
        if label.sym != "arguments" {
            self.check_identifier(&label.sym, label.span);
        }
        label
    }

    #[inline(always)]
    pub(super) fn convert_name(&mut self, node: flat::IdentifierName) -> IdentName {
        IdentName { span: self.get_span(node), sym: self.intern(node.name(self.ast)) }
    }

    pub(super) fn convert_private_name(&mut self, node: flat::PrivateIdentifier) -> PrivateName {
        PrivateName { span: self.get_span(node), name: self.intern(node.name(self.ast)) }
    }

    #[inline]
    pub(super) fn convert_string(&mut self, node: flat::StringLiteral) -> Str {
        let (value, span) = (node.value(self.ast), self.get_span(node));
        // Every escape sequence is longer than its value.
        if value.len() + 2 != span.hi.0 - span.lo.0 {
            self.check_string_escapes(span);
        }
        Str { span, value: self.intern_wtf8(value), raw: None }
    }

    #[inline]
    pub(super) fn convert_number(&mut self, node: flat::NumericLiteral) -> Number {
        let span = self.get_span(node);
        if let [b'0', b'0'..=b'9', ..] = self.get_source(span).as_bytes() {
            self.report_strict_mode_error(span, "Legacy octal literals");
        }
        Number { span, value: node.value(self.ast), raw: None }
    }

    pub(super) fn convert_bigint(&mut self, node: flat::BigIntLiteral) -> BigInt {
        // The two trees use different major versions of `num-bigint`.
        let bytes = node.value(self.ast).unwrap_or_default().to_signed_bytes_le();
        BigInt { span: self.get_span(node), value: Box::new(BigIntValue::from_signed_bytes_le(&bytes)), raw: None }
    }

    pub(super) fn convert_regex(&mut self, node: flat::RegExpLiteral) -> Regex {
        let ast = self.ast;
        Regex { span: self.get_span(node), exp: self.intern(node.pattern(ast)), flags: self.intern(node.flags(ast)) }
    }

    pub(super) fn convert_template(&mut self, node: flat::TemplateLiteral, is_tagged: bool) -> Tpl {
        let ast = self.ast;
        let quasis = self.convert_list(node.quasis(ast), |converter, element| TplElement {
            span: converter.get_span(element),
            tail: element.tail(ast),
            cooked: (!element.is_cooked_undefined(ast)).then(|| converter.intern_wtf8(element.cooked(ast))),
            raw: if is_tagged { converter.intern(element.raw(ast)) } else { Default::default() },
        });
        Tpl { span: self.get_span(node), exprs: self.convert_list(node.expressions(ast), Self::convert_expr), quasis }
    }

    #[inline]
    pub(super) fn convert_key(&mut self, key: flat::PropertyKey, is_computed: bool) -> PropName {
        let expr = match self.ast.property_key_data(key) {
            PropertyKeyData::IdentifierName(name) => return PropName::Ident(self.convert_name(name)),
            PropertyKeyData::Expr(expr) => expr,
        };
        match self.ast.expr_data(expr) {
            ExprData::StringLiteral(text) if !is_computed => PropName::Str(self.convert_string(text)),
            ExprData::NumericLiteral(number) if !is_computed => PropName::Num(self.convert_number(number)),
            ExprData::BigIntLiteral(integer) if !is_computed => PropName::BigInt(self.convert_bigint(integer)),
            _ => PropName::Computed(self.convert_computed_key(expr)),
        }
    }

    /// The flat tree has no node for the brackets, so the span includes them only if they touch `key`.
    pub(super) fn convert_computed_key(&mut self, key: flat::Expr) -> ComputedPropName {
        let mut span = self.get_span(key);
        let source = self.ast.source().as_bytes();
        span.lo.0 -= u32::from(source[..ast::position_to_offset(span.lo) as usize].ends_with(b"["));
        span.hi.0 += u32::from(source[ast::position_to_offset(span.hi) as usize..].starts_with(b"]"));
        ComputedPropName { span, expr: self.convert_expr(key) }
    }
}
