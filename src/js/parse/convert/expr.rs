//! Converts expressions.

use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, ArgumentData, Ast, ExprData, GetSpan, ObjectPropertyKindData, PropertyKeyData, SubRange,
};

use super::Converter;
use crate::base::source::TextRange;
use crate::js::ast::{self, HasPurity};
use crate::js::parse::comments::AttachedComment;
use crate::js::parse::limits::{LINK_DEPTH, NESTING_DEPTH};

impl Converter<'_> {
    #[inline(always)]
    pub fn convert_expr(&mut self, node: flat::Expr) -> Box<Expr> {
        self.convert_expr_at_cost(node, NESTING_DEPTH)
    }

    /// Converts the left operand of a chain such as `a + b + c` or `a.b().c()`.
    #[inline(always)]
    pub(super) fn convert_link(&mut self, node: flat::Expr) -> Box<Expr> {
        self.convert_expr_at_cost(node, LINK_DEPTH)
    }

    #[inline(always)]
    pub(super) fn convert_optional_expr(&mut self, node: Option<flat::Expr>) -> Option<Box<Expr>> {
        Some(self.convert_expr(node?))
    }

    fn convert_expr_at_cost(&mut self, node: flat::Expr, cost: u32) -> Box<Expr> {
        let ast = self.ast;
        if let ExprData::IdentifierReference(name) = ast.expr_data(node) {
            return self.convert_reference_expr(name);
        }
        if !self.descend(node, cost) {
            return Box::default();
        }
        let is_pure = self.state.pure_offsets.first().is_some_and(|&offset| offset <= node.span_lo(ast))
            && self.take_pure_annotation(node);
        let mut expr = match ast.expr_data(node) {
            ExprData::MemberExpression(member) => self.convert_member_expr(member),
            ExprData::CallExpression(call) => self.convert_call(call),
            ExprData::BinaryExpression(binary) => {
                let op = get_binary_op(binary.operator(ast));
                self.convert_binary(node, op, binary.left(ast), binary.right(ast))
            }
            ExprData::LogicalExpression(logical) => {
                let op = get_logical_op(logical.operator(ast));
                self.convert_binary(node, op, logical.left(ast), logical.right(ast))
            }
            ExprData::AssignmentExpression(assignment) => self.convert_assignment(assignment),
            ExprData::ConditionalExpression(conditional) => self.convert_conditional(conditional),
            ExprData::UnaryExpression(unary) => self.convert_unary(unary),
            ExprData::ObjectExpression(object) => self.convert_object(object),
            ExprData::ArrayExpression(array) => self.convert_array(array),
            ExprData::ArrowFunctionExpression(arrow) => self.convert_arrow(arrow),
            ExprData::TaggedTemplateExpression(tagged) => self.convert_tagged_template(tagged),
            ExprData::ChainExpression(chain) => self.convert_chain(chain.expression(ast)).0,
            _ => match get_wrapped_expr(ast, node) {
                Some(inner) if self.keeps_types => self.convert_assertion(node, inner),
                Some(inner) => self.convert_link(inner),
                None => self.convert_other_expr(node),
            },
        };
        if is_pure {
            mark_pure(&mut expr);
        }
        self.state.depth -= cost;
        expr
    }

    #[inline(never)]
    fn convert_reference_expr(&mut self, node: flat::IdentifierReference) -> Box<Expr> {
        Box::new(Expr::Ident(self.convert_reference(node)))
    }

    /// Separate from `convert_expr_at_cost` to keep that function's stack frame small, since it recurses for each link.
    #[inline(never)]
    fn convert_other_expr(&mut self, node: flat::Expr) -> Box<Expr> {
        let (ast, span) = (self.ast, self.get_span(node));
        Box::new(match ast.expr_data(node) {
            ExprData::ThisExpression(_) => ThisExpr { span }.into(),
            ExprData::StringLiteral(text) => Lit::Str(self.convert_string(text)).into(),
            ExprData::NumericLiteral(number) => Lit::Num(self.convert_number(number)).into(),
            ExprData::BigIntLiteral(integer) => Lit::BigInt(self.convert_bigint(integer)).into(),
            ExprData::BooleanLiteral(boolean) => Lit::Bool(Bool { span, value: boolean.value(ast) }).into(),
            ExprData::NullLiteral(_) => Lit::Null(Null { span }).into(),
            ExprData::RegExpLiteral(regex) => Lit::Regex(self.convert_regex(regex)).into(),
            ExprData::TemplateLiteral(template) => self.convert_template(template, false).into(),
            ExprData::PrivateIdentifier(name) => self.convert_private_name(name).into(),
            ExprData::Function(function) => self.convert_function_expr(function).into(),
            ExprData::Class(class) => self.convert_class_expr(class).into(),
            ExprData::NewExpression(new_expr) => self.convert_new(new_expr).into(),
            ExprData::UpdateExpression(update) => self.convert_update(update).into(),
            ExprData::ImportExpression(import) => self.convert_import_call(import).into(),
            ExprData::JsxElement(element) => Expr::JSXElement(self.convert_jsx_element(element)),
            ExprData::JsxFragment(fragment) => self.convert_jsx_fragment(fragment).into(),
            ExprData::SequenceExpression(sequence) => {
                SeqExpr { span, exprs: self.convert_list(sequence.expressions(ast), Self::convert_expr) }.into()
            }
            ExprData::AwaitExpression(await_expr) => {
                self.record_await(ast::get_span_prefix(span, "await".len() as u32));
                AwaitExpr { span, arg: self.convert_expr(await_expr.argument(ast)) }.into()
            }
            ExprData::YieldExpression(yield_expr) => {
                self.check_suspension("yield", ast::get_span_prefix(span, "yield".len() as u32));
                let arg = self.convert_optional_expr(yield_expr.argument(ast));
                YieldExpr { span, arg, delegate: yield_expr.delegate(ast) }.into()
            }
            ExprData::MetaProperty(meta) => {
                let is_import = ast.get_utf8(meta.meta(ast).name(ast)) == "import";
                self.summary.has_module_syntax |= is_import;
                let kind = if is_import { MetaPropKind::ImportMeta } else { MetaPropKind::NewTarget };
                MetaPropExpr { span, kind }.into()
            }
            // Only `super` remains. `convert_member_expr` and `convert_call` handle the positions where it is valid.
            _ => {
                self.report_error(span, "Unexpected \"super\"");
                Invalid { span }.into()
            }
        })
    }

    /// Returns whether a `@__PURE__` annotation applies to `node`. It applies to the longest chain of calls and
    /// member accesses that follows it, so in `a().b` it applies to no call.
    #[cold]
    fn take_pure_annotation(&mut self, node: flat::Expr) -> bool {
        let start = node.span_lo(self.ast);
        while let [offset, rest @ ..] = self.state.pure_offsets
            && *offset < start
        {
            self.state.pure_offsets = rest;
        }
        let applies = self.state.pure_offsets.first() == Some(&start)
            && matches!(
                self.ast.expr_data(node),
                ExprData::CallExpression(_)
                    | ExprData::NewExpression(_)
                    | ExprData::MemberExpression(_)
                    | ExprData::ChainExpression(_)
                    | ExprData::TaggedTemplateExpression(_)
                    | ExprData::ParenthesizedExpression(_)
                    | ExprData::TsTypeAssertion(_)
            );
        self.state.pure_offsets = &self.state.pure_offsets[usize::from(applies)..];
        applies
    }

    #[inline(never)]
    pub(super) fn convert_member_expr(&mut self, node: flat::MemberExpression) -> Box<Expr> {
        let (span, object) = (self.get_span(node), node.object(self.ast));
        if object.is_super(self.ast) {
            return self.convert_super_property(node);
        }
        let obj = self.convert_link(object);
        Box::new(Expr::Member(MemberExpr { span, obj, prop: self.convert_member_property(node) }))
    }

    #[inline(always)]
    fn convert_member_property(&mut self, node: flat::MemberExpression) -> MemberProp {
        let ast = self.ast;
        match ast.property_key_data(node.property(ast)) {
            PropertyKeyData::IdentifierName(name) => MemberProp::Ident(self.convert_name(name)),
            PropertyKeyData::Expr(key) => match key.as_private_identifier(ast) {
                Some(name) => MemberProp::PrivateName(self.convert_private_name(name)),
                None => MemberProp::Computed(self.convert_computed_key(key)),
            },
        }
    }

    #[inline(never)]
    fn convert_super_property(&mut self, node: flat::MemberExpression) -> Box<Expr> {
        let (span, obj) = (self.get_span(node), Super { span: self.get_span(node.object(self.ast)) });
        let prop = match self.convert_member_property(node) {
            MemberProp::Ident(name) => SuperProp::Ident(name),
            MemberProp::Computed(key) => SuperProp::Computed(key),
            MemberProp::PrivateName(name) => {
                self.report_error(name.span, format!("Expected identifier but found \"#{}\"", name.name));
                return Box::default();
            }
        };
        Box::new(SuperPropExpr { span, obj, prop }.into())
    }

    #[inline(never)]
    fn convert_call(&mut self, node: flat::CallExpression) -> Box<Expr> {
        let callee = node.callee(self.ast);
        let callee = if callee.is_super(self.ast) {
            Callee::Super(Super { span: self.get_span(callee) })
        } else {
            Callee::Expr(self.convert_link(callee))
        };
        self.build_call(node, callee)
    }

    #[inline]
    fn build_call(&mut self, node: flat::CallExpression, callee: Callee) -> Box<Expr> {
        let (span, args) = (self.get_span(node), self.convert_arguments(node.arguments(self.ast)));
        Box::new(Expr::Call(ast::call_node_from_parts(callee, args, span)))
    }

    /// Converts a link of an optional chain. Also returns whether it, or a link before it, is optional.
    fn convert_chain(&mut self, node: flat::Expr) -> (Box<Expr>, bool) {
        let ast = self.ast;
        let head = match ast.expr_data(node) {
            ExprData::MemberExpression(member) => Some(member.object(ast)),
            ExprData::CallExpression(call) => Some(call.callee(ast)),
            ExprData::TsNonNullExpression(assertion) => Some(assertion.expression(ast)),
            ExprData::TsInstantiationExpression(instantiation) => Some(instantiation.expression(ast)),
            _ => None,
        };
        let Some(head) = head.filter(|head| !head.is_super(ast)) else { return (self.convert_link(node), false) };
        if !self.descend(node, LINK_DEPTH) {
            return (Box::default(), false);
        }
        let (head, follows_optional) = self.convert_chain(head);
        let link = self.build_chain_link(node, head, follows_optional);
        self.state.depth -= LINK_DEPTH;
        link
    }

    #[inline(never)]
    fn build_chain_link(&mut self, node: flat::Expr, head: Box<Expr>, follows_optional: bool) -> (Box<Expr>, bool) {
        let (ast, span) = (self.ast, self.get_span(node));
        let (optional, base) = match ast.expr_data(node) {
            ExprData::MemberExpression(access) => {
                let member = MemberExpr { span, obj: head, prop: self.convert_member_property(access) };
                if !follows_optional && !access.optional(ast) {
                    return (Box::new(member.into()), false);
                }
                (access.optional(ast), OptChainBase::Member(member))
            }
            ExprData::CallExpression(call) => {
                if !follows_optional && !call.optional(ast) {
                    return (self.build_call(call, Callee::Expr(head)), false);
                }
                let args = self.convert_arguments(call.arguments(ast));
                (call.optional(ast), OptChainBase::Call(ast::optional_call_node(head, args, span)))
            }
            _ => return (head, follows_optional),
        };
        (Box::new(OptChainExpr { span, optional, base: Box::new(base) }.into()), true)
    }

    #[inline(always)]
    fn convert_arguments(&mut self, list: SubRange<flat::Argument>) -> Vec<ExprOrSpread> {
        self.convert_list(list, Self::convert_argument)
    }

    #[inline(always)]
    fn convert_argument(&mut self, node: flat::Argument) -> ExprOrSpread {
        match self.ast.argument_data(node) {
            ArgumentData::Expr(expr) => ExprOrSpread { spread: None, expr: self.convert_expr(expr) },
            ArgumentData::SpreadElement(spread) => {
                let SpreadElement { dot3_token, expr } = self.convert_spread(spread);
                ExprOrSpread { spread: Some(dot3_token), expr }
            }
        }
    }

    fn convert_spread(&mut self, node: flat::SpreadElement) -> SpreadElement {
        SpreadElement {
            dot3_token: ast::get_span_prefix(self.get_span(node), 3),
            expr: self.convert_expr(node.argument(self.ast)),
        }
    }

    fn convert_new(&mut self, node: flat::NewExpression) -> NewExpr {
        let (ast, span) = (self.ast, self.get_span(node));
        let callee = self.convert_expr(node.callee(ast));
        let args = Some(self.convert_arguments(node.arguments(ast)));
        ast::new_node(callee, args, span)
    }

    fn convert_import_call(&mut self, node: flat::ImportExpression) -> CallExpr {
        let (ast, span) = (self.ast, self.get_span(node));
        if node.sync(ast) {
            self.report_error(span, "\"import.sync()\" is not supported");
        }
        let (call_offset, path_offset) = (node.span_lo(ast), node.source(ast).span_lo(ast));
        let later_comments =
            &ast.comments()[ast.comments().partition_point(|comment| comment.span.start < call_offset)..];
        for comment in later_comments.iter().take_while(|comment| comment.span.end <= path_offset) {
            let range = TextRange { start: comment.span.start, end: comment.span.end };
            self.summary.import_call_comments.push(AttachedComment { range, token_offset: call_offset });
        }
        let args = std::iter::once(node.source(ast)).chain(node.options(ast));
        let args = args.map(|argument| ExprOrSpread { spread: None, expr: self.convert_expr(argument) }).collect();
        let callee =
            Callee::Import(Import { span: ast::get_span_prefix(span, 6), phase: get_import_phase(node.phase(ast)) });
        ast::call_node_from_parts(callee, args, span)
    }

    #[inline(never)]
    fn convert_tagged_template(&mut self, node: flat::TaggedTemplateExpression) -> Box<Expr> {
        let (span, tag) = (self.get_span(node), self.convert_link(node.tag(self.ast)));
        let tpl = Box::new(self.convert_template(node.quasi(self.ast), true));
        Box::new(ast::tagged_template_node(tag, tpl, span).into())
    }

    #[inline(never)]
    fn convert_binary(&mut self, node: flat::Expr, op: BinaryOp, left: flat::Expr, right: flat::Expr) -> Box<Expr> {
        let (left, right) = (self.convert_link(left), self.convert_expr(right));
        Box::new(Expr::Bin(BinExpr { span: self.get_span(node), op, left, right }))
    }

    #[inline(never)]
    fn convert_assignment(&mut self, node: flat::AssignmentExpression) -> Box<Expr> {
        let (ast, span) = (self.ast, self.get_span(node));
        let left = self.convert_assignment_target(node.left(ast));
        let right = self.convert_expr(node.right(ast));
        Box::new(Expr::Assign(AssignExpr { span, op: get_assign_op(node.operator(ast)), left, right }))
    }

    #[inline(never)]
    fn convert_conditional(&mut self, node: flat::ConditionalExpression) -> Box<Expr> {
        let ast = self.ast;
        let test = self.convert_expr(node.test(ast));
        let cons = self.convert_expr(node.consequent(ast));
        let alt = self.convert_expr(node.alternate(ast));
        Box::new(Expr::Cond(CondExpr { span: self.get_span(node), test, cons, alt }))
    }

    #[inline(never)]
    fn convert_unary(&mut self, node: flat::UnaryExpression) -> Box<Expr> {
        let op = match node.operator(self.ast) {
            flat::UnaryOperator::Negate => UnaryOp::Minus,
            flat::UnaryOperator::Positive => UnaryOp::Plus,
            flat::UnaryOperator::LogicalNot => UnaryOp::Bang,
            flat::UnaryOperator::BitwiseNot => UnaryOp::Tilde,
            flat::UnaryOperator::Typeof => UnaryOp::TypeOf,
            flat::UnaryOperator::Void => UnaryOp::Void,
            flat::UnaryOperator::Delete => UnaryOp::Delete,
        };
        let arg = self.convert_expr(node.argument(self.ast));
        Box::new(Expr::Unary(UnaryExpr { span: self.get_span(node), op, arg }))
    }

    fn convert_update(&mut self, node: flat::UpdateExpression) -> UpdateExpr {
        let (ast, span) = (self.ast, self.get_span(node));
        let op = match node.operator(ast) {
            flat::UpdateOperator::Increment => UpdateOp::PlusPlus,
            flat::UpdateOperator::Decrement => UpdateOp::MinusMinus,
        };
        UpdateExpr { span, op, prefix: node.prefix(ast), arg: self.convert_simple_target(node.argument(ast)) }
    }

    #[inline(never)]
    fn convert_array(&mut self, node: flat::ArrayExpression) -> Box<Expr> {
        let elems =
            self.convert_list(node.elements(self.ast), |converter, element| Some(converter.convert_argument(element?)));
        Box::new(Expr::Array(ArrayLit { span: self.get_span(node), elems }))
    }

    #[inline(never)]
    fn convert_object(&mut self, node: flat::ObjectExpression) -> Box<Expr> {
        let ast = self.ast;
        let props = self.convert_list(node.properties(ast), |converter, property| {
            match ast.object_property_kind_data(property) {
                ObjectPropertyKindData::ObjectProperty(property) => converter.convert_property(property).into(),
                ObjectPropertyKindData::SpreadElement(spread) => converter.convert_spread(spread).into(),
            }
        });
        Box::new(Expr::Object(ObjectLit { span: self.get_span(node), props }))
    }

    fn convert_property(&mut self, node: flat::ObjectProperty) -> Box<Prop> {
        let (ast, span) = (self.ast, self.get_span(node));
        let (value, kind) = (node.value(ast), node.kind(ast));
        if node.shorthand(ast)
            && let Some(name) = value.as_identifier_reference(ast)
        {
            return Box::new(Prop::Shorthand(self.convert_reference(name)));
        }
        let key = self.convert_key(node.key(ast), node.computed(ast));
        let is_method = node.method(ast) || kind != flat::PropertyKind::Init;
        let method = if is_method { value.as_function(ast) } else { None };
        let Some(function) = method else {
            return Box::new(Prop::KeyValue(KeyValueProp { key, value: self.convert_expr(value) }));
        };
        let function = self.convert_function(function, span).1;
        Box::new(match kind {
            flat::PropertyKind::Init => Prop::Method(MethodProp { key, function }),
            flat::PropertyKind::Get => Prop::Getter(GetterProp { span, key, function }),
            flat::PropertyKind::Set => Prop::Setter(SetterProp { span, key, function }),
        })
    }
}

/// The operand of parentheses, or of TypeScript syntax that has no effect at run time.
#[inline(always)]
fn get_wrapped_expr(ast: &Ast, node: flat::Expr) -> Option<flat::Expr> {
    Some(match ast.expr_data(node) {
        ExprData::ParenthesizedExpression(wrapper) => wrapper.expression(ast),
        ExprData::TsAsExpression(wrapper) => wrapper.expression(ast),
        ExprData::TsSatisfiesExpression(wrapper) => wrapper.expression(ast),
        ExprData::TsTypeAssertion(wrapper) => wrapper.expression(ast),
        ExprData::TsNonNullExpression(wrapper) => wrapper.expression(ast),
        ExprData::TsInstantiationExpression(wrapper) => wrapper.expression(ast),
        _ => return None,
    })
}

#[cold]
fn mark_pure(expr: &mut Expr) {
    match expr {
        Expr::Call(call) if call.callee.is_expr() => call.set_pure(true),
        Expr::New(new_expr) => new_expr.set_pure(true),
        Expr::TaggedTpl(tagged_template) => tagged_template.set_pure(true),
        Expr::TsAs(TsAsExpr { expr, .. }) | Expr::TsConstAssertion(TsConstAssertion { expr, .. }) => mark_pure(expr),
        Expr::OptChain(chain) => {
            if let OptChainBase::Call(call) = &mut *chain.base {
                call.set_pure(true);
            }
        }
        _ => {}
    }
}

pub(super) fn get_import_phase(phase: Option<flat::ImportPhase>) -> ImportPhase {
    match phase {
        None => ImportPhase::Evaluation,
        Some(flat::ImportPhase::Source) => ImportPhase::Source,
        Some(flat::ImportPhase::Defer) => ImportPhase::Defer,
    }
}

fn get_logical_op(operator: flat::LogicalOperator) -> BinaryOp {
    match operator {
        flat::LogicalOperator::And => BinaryOp::LogicalAnd,
        flat::LogicalOperator::Or => BinaryOp::LogicalOr,
        flat::LogicalOperator::NullishCoalescing => BinaryOp::NullishCoalescing,
    }
}

fn get_binary_op(operator: flat::BinaryOperator) -> BinaryOp {
    use flat::BinaryOperator::*;
    match operator {
        Equal => BinaryOp::EqEq,
        NotEqual => BinaryOp::NotEq,
        StrictEqual => BinaryOp::EqEqEq,
        StrictNotEqual => BinaryOp::NotEqEq,
        LessThan => BinaryOp::Lt,
        LessThanOrEqual => BinaryOp::LtEq,
        GreaterThan => BinaryOp::Gt,
        GreaterThanOrEqual => BinaryOp::GtEq,
        Add => BinaryOp::Add,
        Subtract => BinaryOp::Sub,
        Multiply => BinaryOp::Mul,
        Divide => BinaryOp::Div,
        Modulo => BinaryOp::Mod,
        Exponent => BinaryOp::Exp,
        BitwiseOr => BinaryOp::BitOr,
        BitwiseXor => BinaryOp::BitXor,
        BitwiseAnd => BinaryOp::BitAnd,
        LeftShift => BinaryOp::LShift,
        RightShift => BinaryOp::RShift,
        UnsignedRightShift => BinaryOp::ZeroFillRShift,
        In => BinaryOp::In,
        Instanceof => BinaryOp::InstanceOf,
    }
}

fn get_assign_op(operator: flat::AssignmentOperator) -> AssignOp {
    use flat::AssignmentOperator::*;
    match operator {
        Assign => AssignOp::Assign,
        AddAssign => AssignOp::AddAssign,
        SubtractAssign => AssignOp::SubAssign,
        MultiplyAssign => AssignOp::MulAssign,
        DivideAssign => AssignOp::DivAssign,
        ModuloAssign => AssignOp::ModAssign,
        ExponentAssign => AssignOp::ExpAssign,
        LeftShiftAssign => AssignOp::LShiftAssign,
        RightShiftAssign => AssignOp::RShiftAssign,
        UnsignedRightShiftAssign => AssignOp::ZeroFillRShiftAssign,
        BitwiseOrAssign => AssignOp::BitOrAssign,
        BitwiseXorAssign => AssignOp::BitXorAssign,
        BitwiseAndAssign => AssignOp::BitAndAssign,
        LogicalOrAssign => AssignOp::OrAssign,
        LogicalAndAssign => AssignOp::AndAssign,
        NullishAssign => AssignOp::NullishAssign,
    }
}
