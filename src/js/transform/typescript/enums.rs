//! Converts enums to objects, evaluates their constant members and inlines the references to those.

use swc_core::atoms::Atom;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::members::{Closure, Member, OpenTable};
use super::statements::StatementList;
use super::type_metadata::syntax;
use crate::base::escape;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::bind::{Binder, ExprContext, get_wrapped_expr};
use crate::js::semantic::fold::{self, FoldMode, Value};
use crate::js::semantic::scope_builder::Access;

/// Initializers that are nested more deeply are evaluated at run time.
const MAX_CONSTANT_DEPTH: u32 = 1000;
/// Longer strings are concatenated at run time, because each constant can double the length of the previous one.
const MAX_COMPUTED_STRING_BYTES: usize = 4096;

/// Only a number gets a reverse mapping from the value to the member's name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InitializerKind {
    Number,
    String,
    /// The initializer may refer to a string constant of another module.
    Unknown,
}

impl Binder<'_> {
    pub(super) fn convert_enum(&mut self, decl: TsEnumDecl, is_exported: bool, span: Span, list: &mut StatementList) {
        let is_ambient = decl.declare || list.context.is_ambient;
        if is_ambient && !decl.is_const {
            return;
        }
        let object = self.declare_object(decl.id, is_exported, span, list);
        let tables = &mut self.typescript.members;
        tables.has_enums = true;
        tables.closures.insert(object.parameter.binding_key(), Closure { members: object.members, locals: None });
        if list.context.is_top_level {
            tables.top_level_enums.insert(object.name.sym.clone(), object.members);
        }
        tables.enclosing_tables.push(OpenTable { id: object.members, is_enum: true });

        let mut stmts = Vec::with_capacity(decl.members.len() + 1);
        let mut previous: Option<(Atom, Option<Value>)> = None;
        let mut is_pure = true;
        for TsEnumMember { span, id, init: initializer } in decl.members {
            let name = syntax::get_enum_member_name(&id);
            let constant = match (&initializer, &previous) {
                (Some(initializer), _) => self.evaluate_constant(initializer),
                (None, None) => Some(Value::Number(0.0)),
                (None, Some((_, Some(Value::Number(previous_value))))) => Some(Value::Number(previous_value + 1.0)),
                (None, _) => None,
            };
            let kind = match (&constant, &initializer) {
                (Some(Value::String(_)), _) => InitializerKind::String,
                (None, Some(initializer)) => classify_initializer(initializer),
                _ => InitializerKind::Number,
            };
            is_pure &= constant.is_some() || initializer.as_deref().is_none_or(Expr::is_ident);
            let value = match (constant.clone(), initializer, &previous) {
                (Some(value), ..) => value.into_expr(span),
                (None, Some(initializer), _) => *initializer,
                (None, None, Some((previous_name, None))) => {
                    let previous_value = create_member_access(&object.parameter, previous_name, span).into();
                    ast::binary_expr(BinaryOp::Add, previous_value, ast::number_literal(1.0, span), span)
                }
                (None, None, _) => ast::undefined_expr_at(span),
            };
            stmts.push(ast::expr_stmt_at(create_member_definition(&object.parameter, &name, value, kind, span), span));
            let member = constant.clone().map_or(Member::EnumComputed, Member::EnumConstant);
            self.typescript.members.insert_member(object.members, name.clone(), member);
            previous = Some((name, constant));
        }
        self.typescript.members.enclosing_tables.pop();

        // Another module can use an ambient enum only through an object. Tree shaking removes the object once every
        // reference is inlined.
        if list.context.is_top_level && (!is_ambient || self.input.options.bundle) {
            list.push_top_level_enum(object, stmts, is_pure);
        } else if !is_ambient {
            list.push_object(object, stmts);
        }
    }

    /// Returns the value of the unbound `expr` if it is a constant enum expression.
    pub(super) fn evaluate_constant(&self, expr: &Expr) -> Option<Value> {
        let value = self.evaluate_operand(expr, MAX_CONSTANT_DEPTH)?;
        matches!(value, Value::Number(_) | Value::String(_)).then_some(value)
    }

    fn evaluate_operand(&self, expr: &Expr, remaining_depth: u32) -> Option<Value> {
        let remaining_depth = remaining_depth.checked_sub(1)?;
        let to_literal =
            |operand: &Expr| Some(Box::new(self.evaluate_operand(operand, remaining_depth)?.into_expr(operand.span())));
        let mut folded: Expr = match expr {
            Expr::Lit(_) => return Value::from_expr(expr),
            Expr::Ident(_) | Expr::Member(_) => return self.evaluate_dotted_name(expr),
            Expr::Unary(unary) => UnaryExpr { arg: to_literal(&unary.arg)?, ..*unary }.into(),
            Expr::Bin(binary) => {
                BinExpr { left: to_literal(&binary.left)?, right: to_literal(&binary.right)?, ..*binary }.into()
            }
            Expr::Tpl(template) => {
                let exprs = template.exprs.iter().map(|part| to_literal(part)).collect::<Option<_>>()?;
                Tpl { span: template.span, exprs, quasis: template.quasis.clone() }.into()
            }
            _ => return self.evaluate_operand(get_wrapped_expr(expr)?, remaining_depth),
        };
        fold::fold_expr(&mut folded, FoldMode::Full);
        match Value::from_expr(&folded).or_else(|| ast::get_string_value(&folded).cloned().map(Value::String))? {
            Value::String(text) if text.len() > MAX_COMPUTED_STRING_BYTES => None,
            value => Some(value),
        }
    }

    fn evaluate_dotted_name(&self, expr: &Expr) -> Option<Value> {
        match (self.typescript.members.resolve_dotted_name(expr, &self.scopes), expr) {
            (Some(Member::EnumConstant(value) | Member::Variable(Some(value))), _) => Some(value.clone()),
            (None, Expr::Ident(name)) if name.sym == "NaN" && self.resolves_to_global(name) => {
                Some(Value::Number(f64::NAN))
            }
            (None, Expr::Ident(name)) if name.sym == "Infinity" && self.resolves_to_global(name) => {
                Some(Value::Number(f64::INFINITY))
            }
            _ => None,
        }
    }

    /// Replaces `expr` with its value and returns true if it reads a constant enum member.
    #[inline]
    pub fn try_inline_enum_member(&mut self, expr: &mut Expr, context: ExprContext) -> bool {
        let tables = &self.typescript.members;
        if !tables.has_enums || context.to_access() != Access::Read {
            return false;
        }
        let Some(Member::EnumConstant(value)) = tables.resolve_dotted_name(expr, &self.scopes) else { return false };
        let name = match &*expr {
            Expr::Member(member) => ast::get_static_property(&member.prop),
            other => other.as_ident().map(|ident| &ident.sym),
        };
        // The printer writes a `raw` that is a comment after the literal.
        let raw = match name {
            Some(name) if escape::is_identifier_name(name) => Some(format!("/* {name} */").into()),
            _ => None,
        };
        let span = expr.span();
        *expr = match value {
            Value::Number(value) => Expr::Lit(Lit::Num(Number { span, value: *value, raw })),
            Value::String(value) => Expr::Lit(Lit::Str(Str { span, value: value.clone(), raw })),
            other => other.clone().into_expr(span),
        };
        true
    }
}

/// `object["name"]`
fn create_member_access(object: &Ident, name: &Atom, span: Span) -> MemberExpr {
    ast::computed_member_node(object.clone().into(), ast::string_literal_at(name.clone(), span), span)
}

/// `object["name"] = value`, with the reverse mapping if `kind` calls for one.
fn create_member_definition(object: &Ident, name: &Atom, value: Expr, kind: InitializerKind, span: Span) -> Expr {
    let assignment = ast::assign_expr(create_member_access(object, name, span), value, span);
    let create_reverse_mapping = |key: Expr| {
        let target = ast::computed_member_node(object.clone().into(), key, span);
        ast::assign_expr(target, ast::string_literal_at(name.clone(), span), span)
    };
    match kind {
        InitializerKind::String => assignment,
        InitializerKind::Number => create_reverse_mapping(assignment),
        InitializerKind::Unknown => {
            let value_type = UnaryExpr { span, op: UnaryOp::TypeOf, arg: Box::new(assignment) }.into();
            let is_string =
                ast::binary_expr(BinaryOp::EqEqEq, value_type, ast::string_literal_at("string", span), span);
            let reverse_mapping = create_reverse_mapping(create_member_access(object, name, span).into());
            ast::binary_expr(BinaryOp::LogicalOr, is_string, reverse_mapping, span)
        }
    }
}

fn classify_initializer(initializer: &Expr) -> InitializerKind {
    let mut kind = InitializerKind::Number;
    let mut operands = vec![initializer];
    while let Some(operand) = operands.pop() {
        match operand {
            Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) => return InitializerKind::String,
            Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) => operands.extend([&**left, &**right]),
            _ if is_dotted_name(operand) => kind = InitializerKind::Unknown,
            _ => operands.extend(get_wrapped_expr(operand)),
        }
    }
    kind
}

fn is_dotted_name(mut expr: &Expr) -> bool {
    while let Expr::Member(member) = expr
        && ast::get_static_property(&member.prop).is_some()
    {
        expr = &member.obj;
    }
    expr.is_ident()
}
