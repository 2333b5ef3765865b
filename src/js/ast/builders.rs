//! Node constructors.
//!
//! A `*_node` constructor returns the node's struct, for callers that set further fields. A `*_at`
//! constructor takes the span that its counterpart leaves empty or derives from an operand.

use swc_core::atoms::{Atom, Wtf8Atom};
use swc_core::common::{DUMMY_SP, Span, Spanned, SyntaxContext};
use swc_core::ecma::ast::*;

use super::bindings::{BindingKey, bound_identifier};
use super::matchers::get_string_value;

// Identifiers and literals.

/// An unresolved identifier.
#[inline]
pub(crate) fn identifier(name: impl Into<Atom>, span: Span) -> Ident {
    Ident::new_no_ctxt(name.into(), span)
}

pub(crate) fn identifier_expr(variable: &Ident) -> Expr {
    Expr::Ident(variable.clone())
}

/// A reference to the global `name`.
pub(crate) fn global_expr(name: &str) -> Expr {
    Expr::Ident(bound_identifier(name, BindingKey::UNBOUND, DUMMY_SP))
}

/// A reference to the runtime's export `name`.
pub(crate) fn helper_expr(name: &str, span: Span) -> Expr {
    Expr::Ident(bound_identifier(name, BindingKey::HELPER, span))
}

pub(crate) fn this_expr() -> Expr {
    Expr::This(ThisExpr { span: DUMMY_SP })
}

pub(crate) fn string_literal(value: impl Into<Wtf8Atom>) -> Expr {
    string_literal_at(value, DUMMY_SP)
}

pub(crate) fn string_literal_at(value: impl Into<Wtf8Atom>, span: Span) -> Expr {
    Expr::Lit(Lit::Str(Str { span, value: value.into(), raw: None }))
}

pub(crate) fn number_literal(value: f64, span: Span) -> Expr {
    Expr::Lit(Lit::Num(Number { span, value, raw: None }))
}

pub(crate) fn integer_literal(value: usize) -> Expr {
    number_literal(value as f64, DUMMY_SP)
}

pub(crate) fn boolean_literal(value: bool) -> Expr {
    Expr::Lit(Lit::Bool(Bool { span: DUMMY_SP, value }))
}

pub(crate) fn null_literal() -> Expr {
    Expr::Lit(Lit::Null(Null { span: DUMMY_SP }))
}

/// `void 0`
pub(crate) fn undefined_expr() -> Expr {
    undefined_expr_at(DUMMY_SP)
}

pub(crate) fn undefined_expr_at(span: Span) -> Expr {
    Expr::Unary(UnaryExpr { span, op: UnaryOp::Void, arg: Box::new(integer_literal(0)) })
}

pub(crate) fn array_literal(elements: impl IntoIterator<Item = Expr>) -> Expr {
    let elems = elements.into_iter().map(|element| Some(argument(element))).collect();
    ArrayLit { span: DUMMY_SP, elems }.into()
}

pub(crate) fn object_literal(entries: impl IntoIterator<Item = (Expr, Expr)>) -> Expr {
    let props = entries.into_iter().map(|(key, value)| key_value_property(expr_to_key(key), value)).collect();
    ObjectLit { span: DUMMY_SP, props }.into()
}

// Properties and member accesses.

pub(crate) fn key_value_property(key: PropName, value: Expr) -> PropOrSpread {
    PropOrSpread::Prop(Box::new(Prop::KeyValue(KeyValueProp { key, value: Box::new(value) })))
}

pub(crate) fn computed_key(key: Expr) -> PropName {
    PropName::Computed(ComputedPropName { span: key.span(), expr: Box::new(key) })
}

pub(crate) fn key_to_expr(key: PropName) -> Expr {
    match key {
        PropName::Ident(name) => string_literal_at(name.sym, name.span),
        PropName::Str(literal) => literal.into(),
        PropName::Num(literal) => literal.into(),
        PropName::BigInt(literal) => string_literal_at(literal.value.to_string(), literal.span),
        PropName::Computed(key) => *key.expr,
    }
}

/// Returns a key that defines an own property. `__proto__` stays computed, because it would otherwise
/// set the prototype.
pub(crate) fn expr_to_key(key: Expr) -> PropName {
    match (to_identifier_name(&key), key) {
        (Some(name), _) if name.sym != "__proto__" => PropName::Ident(name),
        (None, Expr::Lit(Lit::Str(literal))) => PropName::Str(literal),
        (_, Expr::Lit(Lit::Num(literal))) if literal.value.is_finite() && literal.value.is_sign_positive() => {
            PropName::Num(literal)
        }
        (_, key) => computed_key(key),
    }
}

fn to_identifier_name(key: &Expr) -> Option<IdentName> {
    let name = get_string_value(key)?.as_atom()?;
    let mut chars = name.chars();
    let is_valid = chars.next().is_some_and(Ident::is_valid_start) && chars.all(Ident::is_valid_continue);
    is_valid.then(|| IdentName::new(name.clone(), key.span()))
}

/// `object.name`
pub(crate) fn member_node(object: Expr, name: impl Into<Atom>, span: Span) -> MemberExpr {
    MemberExpr { span, obj: Box::new(object), prop: MemberProp::Ident(IdentName::new(name.into(), span)) }
}

/// `object[key]`
pub(crate) fn computed_member_node(object: Expr, key: Expr, span: Span) -> MemberExpr {
    let prop = MemberProp::Computed(ComputedPropName { span, expr: Box::new(key) });
    MemberExpr { span, obj: Box::new(object), prop }
}

/// `object.name`
pub(crate) fn member_expr(object: Expr, name: &str) -> Expr {
    member_node(object, name, DUMMY_SP).into()
}

/// `object[key]`, or `object.key` if `key` is a string that is a valid identifier.
pub(crate) fn keyed_member_expr(object: Expr, key: Expr) -> Expr {
    let span = key.span();
    match to_identifier_name(&key) {
        Some(name) => member_node(object, name.sym, span).into(),
        None => computed_member_node(object, key, span).into(),
    }
}

// Calls.

pub(crate) fn argument(expr: Expr) -> ExprOrSpread {
    ExprOrSpread { spread: None, expr: Box::new(expr) }
}

pub(crate) fn spread_argument(expr: Expr) -> ExprOrSpread {
    ExprOrSpread { spread: Some(DUMMY_SP), expr: Box::new(expr) }
}

#[inline]
pub(crate) fn call_node_from_parts(callee: Callee, args: Vec<ExprOrSpread>, span: Span) -> CallExpr {
    CallExpr { span, ctxt: SyntaxContext::empty(), callee, args, type_args: None }
}

pub(crate) fn call_node(callee: Expr, args: impl IntoIterator<Item = Expr>, span: Span) -> CallExpr {
    call_node_from_parts(Callee::Expr(Box::new(callee)), args.into_iter().map(argument).collect(), span)
}

#[inline]
pub(crate) fn optional_call_node(callee: Box<Expr>, args: Vec<ExprOrSpread>, span: Span) -> OptCall {
    OptCall { span, ctxt: SyntaxContext::empty(), callee, args, type_args: None }
}

#[inline]
pub(crate) fn new_node(callee: Box<Expr>, args: Option<Vec<ExprOrSpread>>, span: Span) -> NewExpr {
    NewExpr { span, ctxt: SyntaxContext::empty(), callee, args, type_args: None }
}

#[inline]
pub(crate) fn tagged_template_node(tag: Box<Expr>, tpl: Box<Tpl>, span: Span) -> TaggedTpl {
    TaggedTpl { span, ctxt: SyntaxContext::empty(), tag, type_params: None, tpl }
}

pub(crate) fn call_expr(callee: Expr, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    call_node(callee, args, span).into()
}

/// A call of the runtime's export `name`.
pub(crate) fn helper_call(name: &str, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    call_expr(helper_expr(name, span), args, span)
}

/// `object.name(...args)`
pub(crate) fn method_call(object: &Ident, name: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
    call_expr(member_expr(identifier_expr(object), name), args, DUMMY_SP)
}

pub(crate) fn new_expr(callee: Expr, args: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    new_node(Box::new(callee), Some(args.into_iter().map(argument).collect()), span).into()
}

// Operators.

pub(crate) fn unary_expr(op: UnaryOp, operand: Expr) -> Expr {
    UnaryExpr { span: DUMMY_SP, op, arg: Box::new(operand) }.into()
}

/// Reuses the allocation and the span of `operand`.
pub(crate) fn boxed_unary_expr(op: UnaryOp, operand: Box<Expr>) -> Box<Expr> {
    Box::new(Expr::Unary(UnaryExpr { span: operand.span(), op, arg: operand }))
}

pub(crate) fn binary_expr(op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
    Expr::Bin(BinExpr { span, op, left: Box::new(left), right: Box::new(right) })
}

pub(crate) fn conditional_expr(test: Expr, consequent: Expr, alternate: Expr, span: Span) -> Expr {
    CondExpr { span, test: Box::new(test), cons: Box::new(consequent), alt: Box::new(alternate) }.into()
}

/// Reuses the allocations of the operands.
pub(crate) fn boxed_conditional_expr(span: Span, test: Box<Expr>, cons: Box<Expr>, alt: Box<Expr>) -> Box<Expr> {
    Box::new(Expr::Cond(CondExpr { span, test, cons, alt }))
}

pub(crate) fn await_expr(operand: Expr) -> Expr {
    AwaitExpr { span: DUMMY_SP, arg: Box::new(operand) }.into()
}

/// A comma expression, or the only element of `exprs`.
pub(crate) fn sequence_expr(mut exprs: Vec<Expr>) -> Expr {
    match exprs.len() {
        1 => exprs.remove(0),
        _ => SeqExpr { span: DUMMY_SP, exprs: exprs.into_iter().map(Box::new).collect() }.into(),
    }
}

/// `(0, reference)`, which evaluates to the value of `reference` and passes no `this` when called.
pub(crate) fn indirect_expr(reference: Expr, span: Span) -> Expr {
    Expr::Seq(SeqExpr { span, exprs: vec![Box::new(integer_literal(0)), Box::new(reference)] })
}

// Assignments.

pub(crate) fn assign_expr(target: impl Into<AssignTarget>, value: Expr, span: Span) -> Expr {
    Expr::Assign(AssignExpr { span, op: AssignOp::Assign, left: target.into(), right: Box::new(value) })
}

pub(crate) fn assign_variable(variable: &Ident, value: Expr) -> Expr {
    assign_expr(BindingIdent::from(variable.clone()), value, variable.span)
}

/// `reference` must be an identifier or a member expression.
pub(crate) fn assign_reference(reference: Expr, value: Expr, span: Span) -> Expr {
    assign_pattern(Pat::Expr(Box::new(reference)), value, span)
}

pub(crate) fn assign_pattern(pattern: Pat, value: Expr, span: Span) -> Expr {
    assign_expr(AssignTarget::try_from(pattern).expect("the binder checks assignment targets"), value, span)
}

// Functions.

pub(crate) fn function_node(params: Vec<Pat>, stmts: Vec<Stmt>, span: Span) -> Box<Function> {
    let params = params.into_iter().map(Param::from).collect();
    Box::new(Function { span, params, body: Some(FunctionBody { span, stmts }), ..Default::default() })
}

/// An anonymous function expression.
pub(crate) fn function_expr(function: Box<Function>) -> Expr {
    FnExpr { ident: None, function }.into()
}

pub(crate) fn identifier_patterns(variables: impl IntoIterator<Item = Ident>) -> Vec<Pat> {
    variables.into_iter().map(Pat::from).collect()
}

// Statements.

/// Accepts an `Expr` or a `Box<Expr>`.
pub(crate) fn expr_stmt(expr: impl Into<Box<Expr>>) -> Stmt {
    let expr = expr.into();
    Stmt::Expr(ExprStmt { span: expr.span(), expr })
}

pub(crate) fn expr_stmt_at(expr: Expr, span: Span) -> Stmt {
    Stmt::Expr(ExprStmt { span, expr: Box::new(expr) })
}

pub(crate) fn empty_stmt() -> Stmt {
    Stmt::Empty(EmptyStmt { span: DUMMY_SP })
}

pub(crate) fn return_stmt(value: Expr) -> Stmt {
    ReturnStmt { span: value.span(), arg: Some(Box::new(value)) }.into()
}

pub(crate) fn block_node(stmts: Vec<Stmt>) -> BlockStmt {
    BlockStmt { stmts, ..Default::default() }
}

pub(crate) fn block_stmt(stmts: Vec<Stmt>, span: Span) -> Stmt {
    Stmt::Block(BlockStmt { span, stmts, ..Default::default() })
}

#[inline]
pub(crate) fn switch_stmt(discriminant: Box<Expr>, cases: Vec<SwitchCase>, span: Span) -> Stmt {
    SwitchStmt { span, body_ctxt: SyntaxContext::empty(), discriminant, cases }.into()
}

/// `handler` is the parameter and the body of the `catch` clause. An empty `finalizer` is omitted.
pub(crate) fn try_stmt(body: Vec<Stmt>, handler: Option<(Ident, Stmt)>, finalizer: Vec<Stmt>) -> Stmt {
    let handler = handler.map(|(param, stmt)| CatchClause {
        span: DUMMY_SP,
        param: Some(param.into()),
        body: block_node(vec![stmt]),
    });
    let finalizer = (!finalizer.is_empty()).then(|| block_node(finalizer));
    TryStmt { span: DUMMY_SP, block: block_node(body), handler, finalizer }.into()
}

// Declarations.

pub(crate) fn var_declarator(name: Ident, init: Option<Expr>) -> VarDeclarator {
    VarDeclarator { span: name.span, name: name.into(), init: init.map(Box::new), definite: false }
}

pub(crate) fn pattern_declarator(pattern: Pat, init: Expr) -> VarDeclarator {
    VarDeclarator { span: pattern.span(), name: pattern, init: Some(Box::new(init)), definite: false }
}

pub(crate) fn var_decl(kind: VarDeclKind, decls: Vec<VarDeclarator>, span: Span) -> Decl {
    Decl::Var(Box::new(VarDecl { span, kind, decls, ..Default::default() }))
}

pub(crate) fn var_stmt(kind: VarDeclKind, decls: Vec<VarDeclarator>) -> Stmt {
    let span = decls.first().map_or(DUMMY_SP, |first| first.span);
    Stmt::Decl(var_decl(kind, decls, span))
}

pub(crate) fn declare_variable(kind: VarDeclKind, name: &Ident, init: Expr) -> Stmt {
    var_stmt(kind, vec![var_declarator(name.clone(), Some(init))])
}

/// Declares `names` without initializers. Returns `None` if `names` is empty.
pub(crate) fn declare_names(kind: VarDeclKind, names: Vec<Ident>) -> Option<Stmt> {
    if names.is_empty() {
        return None;
    }
    Some(var_stmt(kind, names.into_iter().map(|name| var_declarator(name, None)).collect()))
}

/// `export { local as default }`
pub(crate) fn default_export(local: &Ident) -> ModuleItem {
    named_export(local, Some(ModuleExportName::Ident(identifier("default", DUMMY_SP))))
}

/// `export { local as exported }`
pub(crate) fn named_export(local: &Ident, exported: Option<ModuleExportName>) -> ModuleItem {
    let orig = ModuleExportName::Ident(local.clone());
    let specifiers = vec![ExportNamedSpecifier { span: DUMMY_SP, orig, exported, is_type_only: false }.into()];
    ModuleDecl::ExportNamed(NamedExport { span: DUMMY_SP, specifiers, src: None, type_only: false, with: None }).into()
}
