//! Converts classes. Index signatures are left out, and so are methods without a body unless types are kept.

use swc_core::common::Span;
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{self as flat, ClassElementData, GetSpan, MethodDefinitionKind, PropertyKeyData, SubRange};

use super::{Context, Converter, iter_nodes};

impl Converter<'_> {
    #[inline(never)]
    pub(super) fn convert_class_expr(&mut self, node: flat::Class) -> ClassExpr {
        let ast = self.ast;
        let decorators = self.convert_decorators(node.decorators(ast));
        self.with_context(self.state.context | Context::STRICT, |converter| {
            let ident = node.id(ast).map(|name| converter.convert_binding_name(name));
            let class = Class {
                span: converter.get_span(node),
                ctxt: Default::default(),
                decorators,
                type_params: converter.convert_type_parameters(node.type_parameters(ast)),
                super_class: converter.convert_optional_expr(node.super_class(ast)),
                body: converter.convert_class_body(node.body(ast)),
                is_abstract: node.r#abstract(ast),
                super_type_params: None,
                implements: Vec::new(),
            };
            ClassExpr { ident, class: Box::new(class) }
        })
    }

    #[inline]
    pub(super) fn convert_decorators(&mut self, list: SubRange<flat::Decorator>) -> Vec<Decorator> {
        self.convert_list(list, |converter, decorator| Decorator {
            span: converter.get_span(decorator),
            expr: converter.convert_expr(decorator.expression(converter.ast)),
        })
    }

    fn convert_class_body(&mut self, node: flat::ClassBody) -> Vec<ClassMember> {
        let (ast, elements) = (self.ast, node.body(self.ast));
        let mut members = Vec::with_capacity(elements.len());
        let mut has_constructor = false;
        self.enter_list(elements.len());
        for element in iter_nodes(ast, elements) {
            self.keep_comments_before(element.span_lo(ast));
            let member = match ast.class_element_data(element) {
                ClassElementData::MethodDefinition(method) => self.convert_method(method),
                ClassElementData::PropertyDefinition(field) => self.convert_field(field),
                ClassElementData::StaticBlock(block) => self.convert_static_block(block),
                ClassElementData::TsMethodDefinition(method)
                    if self.keeps_types
                        && let Key::Public(key) = self.convert_class_key(method.key(ast), method.computed(ast)) =>
                {
                    let function = self.convert_signature(method.value(ast)).function;
                    let (kind, is_static) = (get_method_kind(method.kind(ast)), method.r#static(ast));
                    ClassMethod { span: self.get_span(method), key, function, kind, is_static, ..Default::default() }
                        .into()
                }
                ClassElementData::TsMethodDefinition(_) | ClassElementData::TsIndexSignature(_) => continue,
            };
            if let ClassMember::Constructor(constructor) = &member
                && std::mem::replace(&mut has_constructor, true)
            {
                self.report_error(constructor.span, "Classes cannot contain more than one constructor");
            }
            members.push(member);
        }
        self.leave_list(elements.len());
        self.keep_comments_before_brace(self.get_span(node));
        members
    }

    fn convert_class_key(&mut self, key: flat::PropertyKey, is_computed: bool) -> Key {
        if let PropertyKeyData::Expr(key) = self.ast.property_key_data(key)
            && let Some(name) = key.as_private_identifier(self.ast)
        {
            return Key::Private(self.convert_private_name(name));
        }
        Key::Public(self.convert_key(key, is_computed))
    }

    #[inline(never)]
    fn convert_method(&mut self, node: flat::MethodDefinition) -> ClassMember {
        let (ast, span) = (self.ast, self.get_span(node));
        let decorators = self.convert_decorators(node.decorators(ast));
        let key = self.convert_class_key(node.key(ast), node.computed(ast));
        if let (MethodDefinitionKind::Constructor, Key::Public(key)) = (node.kind(ast), &key) {
            if let Some(decorator) = decorators.first() {
                self.report_error(decorator.span, "Decorators are not allowed on class constructors");
            }
            return self.convert_constructor(node.value(ast), key.clone(), span).into();
        }
        let kind = get_method_kind(node.kind(ast));
        let mut function = self.convert_function(node.value(ast), span).1;
        function.decorators = decorators;
        let (is_static, is_optional) = (node.r#static(ast), node.optional(ast));
        let (accessibility, is_abstract, is_override) = (None, false, false);
        match key {
            Key::Public(key) => ClassMethod {
                span,
                key,
                function,
                kind,
                is_static,
                accessibility,
                is_abstract,
                is_optional,
                is_override,
            }
            .into(),
            Key::Private(key) => PrivateMethod {
                span,
                key,
                function,
                kind,
                is_static,
                accessibility,
                is_abstract,
                is_optional,
                is_override,
            }
            .into(),
        }
    }

    fn convert_constructor(&mut self, node: flat::Function, key: PropName, span: Span) -> Constructor {
        let (parameters, body) = (node.params(self.ast), node.body(self.ast));
        let context = self.get_function_context(parameters, Some(body));
        self.with_context(context, |converter| Constructor {
            span,
            ctxt: Default::default(),
            key,
            params: converter.convert_parameters(parameters, Self::convert_constructor_parameter, Into::into),
            body: Some(converter.convert_function_body(body)),
            accessibility: None,
            is_optional: false,
        })
    }

    #[inline(never)]
    fn convert_field(&mut self, node: flat::PropertyDefinition) -> ClassMember {
        let (ast, span) = (self.ast, self.get_span(node));
        let decorators = self.convert_decorators(node.decorators(ast));
        let key = self.convert_class_key(node.key(ast), node.computed(ast));
        let type_ann = self.convert_annotation(node.type_annotation(ast));
        let context = Context::STRICT | Context::IN_FUNCTION | Context::FORBIDS_ARGUMENTS;
        let value = self.with_context(context, |converter| converter.convert_optional_expr(node.value(ast)));
        let (is_static, is_optional) = (node.r#static(ast), node.optional(ast));
        let (is_abstract, declare) = (node.r#abstract(ast), node.declare(ast));
        match key {
            _ if node.accessor(ast) => {
                let is_abstract = is_abstract || declare;
                AutoAccessor { span, key, value, type_ann, is_static, decorators, is_abstract, ..Default::default() }
                    .into()
            }
            Key::Private(key) => {
                PrivateProp { span, key, value, type_ann, is_static, decorators, is_optional, ..Default::default() }
                    .into()
            }
            Key::Public(key) => ClassProp {
                span,
                key,
                value,
                type_ann,
                is_static,
                decorators,
                is_abstract,
                is_optional,
                declare,
                ..Default::default()
            }
            .into(),
        }
    }

    fn convert_static_block(&mut self, node: flat::StaticBlock) -> ClassMember {
        let (span, body) = (self.get_span(node), node.body(self.ast));
        let context = Context::STRICT
            | Context::IN_FUNCTION
            | Context::FORBIDS_ARGUMENTS
            | Context::FORBIDS_RETURN
            | Context::FORBIDS_SUSPENSION;
        let body = self.with_context(context, |converter| converter.convert_braced_list(body, span));
        StaticBlock { span, body }.into()
    }
}

fn get_method_kind(kind: MethodDefinitionKind) -> MethodKind {
    match kind {
        MethodDefinitionKind::Get => MethodKind::Getter,
        MethodDefinitionKind::Set => MethodKind::Setter,
        MethodDefinitionKind::Method | MethodDefinitionKind::Constructor => MethodKind::Method,
    }
}
