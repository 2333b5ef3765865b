//! Converts functions: their parameters, directives and bodies.

use swc_core::common::Span;
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{self as flat, ArrowFunctionBodyData, FormalParameterItemData, GetSpan, SubRange};

use super::{Context, Converter, iter_nodes};
use crate::js::ast::HasPurity;

impl Converter<'_> {
    pub(super) fn convert_function_expr(&mut self, node: flat::Function) -> FnExpr {
        let (ident, function) = self.convert_function(node, self.get_span(node));
        for parameter in &function.params {
            self.reject_decorators(parameter);
        }
        FnExpr { ident, function }
    }

    /// Returns the function with its name. The `span` of a method includes its key.
    #[inline(never)]
    pub(super) fn convert_function(&mut self, node: flat::Function, span: Span) -> (Option<Ident>, Box<Function>) {
        let ast = self.ast;
        let context = self.get_function_context(node.params(ast), Some(node.body(ast)));
        self.with_context(context, |converter| {
            let name = node.id(ast).map(|name| converter.convert_binding_name(name));
            let function = Function {
                span,
                ctxt: Default::default(),
                decorators: Vec::new(),
                this_param: None,
                type_params: converter.convert_type_parameters(node.type_parameters(ast)),
                params: converter.convert_parameters(node.params(ast), Self::convert_plain_parameter, |rest| rest),
                return_type: converter.convert_annotation(node.return_type(ast)),
                body: Some(converter.convert_function_body(node.body(ast))),
                is_generator: node.generator(ast),
                is_async: node.r#async(ast),
            };
            (name, Box::new(function.with_pure(converter.comments.has_no_side_effects_annotation(span.lo))))
        })
    }

    #[inline(never)]
    pub(super) fn convert_arrow(&mut self, node: flat::ArrowFunctionExpression) -> Box<Expr> {
        let (ast, body) = (self.ast, node.body(self.ast));
        let inherited = self.state.context & Context::FORBIDS_ARGUMENTS;
        let context = self.get_function_context(node.params(ast), body.as_function_body(ast)) | inherited;
        self.with_context(context, |converter| {
            let type_params = converter.convert_type_parameters(node.type_parameters(ast));
            let convert_item = |converter: &mut Self, item| {
                let parameter = converter.convert_plain_parameter(item);
                converter.reject_decorators(&parameter);
                parameter.pat
            };
            let params = converter.convert_parameters(node.params(ast), convert_item, |rest| rest.pat);
            let body = Box::new(match ast.arrow_function_body_data(body) {
                ArrowFunctionBodyData::FunctionBody(body) => {
                    ArrowFunctionBody::FunctionBody(converter.convert_function_body(body))
                }
                ArrowFunctionBodyData::Expr(expr) => ArrowFunctionBody::Expr(converter.convert_expr(expr)),
            });
            let span = converter.get_span(node);
            let arrow = ArrowExpr {
                span,
                ctxt: Default::default(),
                params,
                body,
                is_async: node.r#async(ast),
                is_generator: false,
                type_params,
                return_type: None,
            };
            Box::new(Expr::Arrow(arrow.with_pure(converter.comments.has_no_side_effects_annotation(span.lo))))
        })
    }

    /// Applies a `@__NO_SIDE_EFFECTS__` annotation before `statement` to the first function that `decl` declares.
    #[inline]
    pub(super) fn annotate_declaration(&self, decl: &mut Decl, statement: Span) {
        if !self.comments.has_no_side_effects_annotation(statement.lo) {
            return;
        }
        match decl {
            Decl::Fn(decl) => decl.function.set_pure(true),
            Decl::Var(var) => match var.decls.first_mut().and_then(|first| first.init.as_deref_mut()) {
                Some(Expr::Arrow(arrow)) => arrow.set_pure(true),
                Some(Expr::Fn(expr)) => expr.function.set_pure(true),
                _ => {}
            },
            _ => {}
        }
    }

    /// A function's own `"use strict"` also governs its name and its parameters.
    #[inline]
    pub(super) fn get_function_context(
        &mut self,
        parameters: flat::FormalParameters,
        body: Option<flat::FunctionBody>,
    ) -> Context {
        let ast = self.ast;
        let context = self.state.context & (Context::STRICT | Context::AMBIENT) | Context::IN_FUNCTION;
        let Some(directive) = body.and_then(|body| self.find_use_strict(body.directives(ast))) else { return context };
        let is_simple = |item| {
            let parameter = get_parameter(ast, item);
            parameter.pattern(ast).is_binding_identifier(ast) && parameter.initializer(ast).is_none()
        };
        if parameters.rest(ast).is_some() || !iter_nodes(ast, parameters.items(ast)).all(is_simple) {
            let text = "Cannot use a \"use strict\" directive in a function with a non-simple parameter list";
            self.report_error(self.get_span(directive), text);
        }
        context | Context::STRICT
    }

    #[inline]
    pub(super) fn find_use_strict(&self, directives: SubRange<flat::Directive>) -> Option<flat::StringLiteral> {
        let ast = self.ast;
        iter_nodes(ast, directives)
            .map(|directive| directive.expression(ast))
            .find(|literal| matches!(ast.get_utf8(literal.raw(ast)), "\"use strict\"" | "'use strict'"))
    }

    /// A directive keeps its `raw` text: with an escape sequence it is not `"use strict"`, whatever its value.
    pub(super) fn convert_directive(&mut self, node: flat::Directive) -> Stmt {
        self.keep_comments_before(node.span_lo(self.ast));
        let literal = node.expression(self.ast);
        let text = Str { raw: Some(self.intern(literal.raw(self.ast))), ..self.convert_string(literal) };
        Stmt::Expr(ExprStmt { span: self.get_span(node), expr: Box::new(Lit::Str(text).into()) })
    }

    pub(super) fn convert_function_body(&mut self, node: flat::FunctionBody) -> FunctionBody {
        let (ast, span) = (self.ast, self.get_span(node));
        let stmts = self.convert_stmts(node.directives(ast), node.body(ast));
        self.keep_comments_before_brace(span);
        FunctionBody { span, stmts }
    }

    #[inline(always)]
    pub(super) fn convert_parameters<T>(
        &mut self,
        node: flat::FormalParameters,
        convert_item: impl FnMut(&mut Self, flat::FormalParameterItem) -> T,
        wrap_rest: impl FnOnce(Param) -> T,
    ) -> Vec<T> {
        let (ast, rest) = (self.ast, node.rest(self.ast));
        self.with_context(self.state.context | Context::FORBIDS_SUSPENSION, |converter| {
            let mut parameters =
                converter.convert_list_with_capacity(node.items(ast), rest.is_some().into(), convert_item);
            if let Some(rest) = rest {
                parameters.push(wrap_rest(converter.convert_rest_parameter(rest)));
            }
            parameters
        })
    }

    fn convert_rest_parameter(&mut self, node: flat::FormalParameterRest) -> Param {
        let (ast, span) = (self.ast, self.get_span(node));
        let decorators = self.convert_parameter_decorators(node.decorators(ast));
        let rest = self.convert_rest(span, node.argument(ast).into());
        let type_ann = self.convert_annotation(node.type_annotation(ast));
        Param { span, decorators, pat: RestPat { type_ann, ..rest }.into() }
    }

    #[inline]
    fn convert_plain_parameter(&mut self, item: flat::FormalParameterItem) -> Param {
        if item.is_ts_parameter_property(self.ast) {
            self.report_error(self.get_span(item), "A parameter property is only allowed in a constructor");
        }
        self.convert_parameter(get_parameter(self.ast, item))
    }

    #[inline]
    fn convert_parameter(&mut self, node: flat::FormalParameter) -> Param {
        let (ast, span) = (self.ast, self.get_span(node));
        let decorators = self.convert_parameter_decorators(node.decorators(ast));
        let mut pat = self.convert_pattern(node.pattern(ast).into());
        if self.keeps_types {
            self.annotate_pattern(&mut pat, node.type_annotation(ast), node.optional(ast));
        }
        if let Some(initializer) = node.initializer(ast) {
            let span = span.with_lo(self.get_span(node.pattern(ast)).lo);
            pat = AssignPat { span, left: Box::new(pat), right: self.convert_expr(initializer) }.into();
        }
        Param { span, decorators, pat }
    }

    /// The decorators of a parameter are evaluated with the class definition, not with the parameters.
    #[inline(always)]
    fn convert_parameter_decorators(&mut self, list: SubRange<flat::Decorator>) -> Vec<Decorator> {
        if list.is_empty() {
            return Vec::new();
        }
        self.with_context(self.state.context - Context::FORBIDS_SUSPENSION, |converter| {
            converter.convert_decorators(list)
        })
    }

    #[inline]
    fn reject_decorators(&mut self, parameter: &Param) {
        if let Some(decorator) = parameter.decorators.first() {
            self.report_error(decorator.span, "Decorators are not valid here");
        }
    }

    pub(super) fn convert_constructor_parameter(&mut self, item: flat::FormalParameterItem) -> ParamOrTsParamProp {
        let ast = self.ast;
        let Some(property) = item.as_ts_parameter_property(ast) else {
            return self.convert_plain_parameter(item).into();
        };
        let (span, decorators) = (self.get_span(item), self.convert_parameter_decorators(property.decorators(ast)));
        let param = match self.convert_parameter(property.parameter(ast)).pat {
            Pat::Ident(name) => TsParamPropParam::Ident(name),
            Pat::Assign(default) if default.left.is_ident() => TsParamPropParam::Assign(default),
            _ => {
                self.report_error(span, "A parameter property cannot be a destructuring pattern");
                TsParamPropParam::Ident(BindingIdent::default())
            }
        };
        TsParamProp { span, decorators, accessibility: None, is_override: false, readonly: false, param }.into()
    }
}

#[inline(always)]
fn get_parameter(ast: &flat::Ast, item: flat::FormalParameterItem) -> flat::FormalParameter {
    match ast.formal_parameter_item_data(item) {
        FormalParameterItemData::FormalParameter(parameter) => parameter,
        FormalParameterItemData::TsParameterProperty(property) => property.parameter(ast),
    }
}
