//! Inserts instance initialization into constructors, and converts constructors to plain functions.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::definition::ClassParts;
use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::js::lower::queries;
use crate::js::lower::queries::{find_super_statement, is_super_call};
use crate::options::target::Feature;

fn call_with_all_arguments(callee: Callee, cx: &mut Context) -> Expr {
    cx.record_feature(Feature::ArraySpread);
    call_node_from_parts(callee, vec![spread_argument(global_expr("arguments"))], DUMMY_SP).into()
}

pub(super) fn create_default(is_derived: bool, cx: &mut Context) -> Constructor {
    let stmts = is_derived.then(|| expr_stmt(call_with_all_arguments(Callee::Super(Super { span: DUMMY_SP }), cx)));
    Constructor {
        key: PropName::Ident(IdentName::new("constructor".into(), DUMMY_SP)),
        body: Some(FunctionBody { span: DUMMY_SP, stmts: stmts.into_iter().collect() }),
        ..Default::default()
    }
}

/// Converts TypeScript's parameter properties to plain parameters, and returns their names.
fn take_parameter_properties(constructor: &mut Constructor) -> Vec<Ident> {
    let mut names = Vec::new();
    for param in &mut constructor.params {
        let ParamOrTsParamProp::TsParamProp(property) = param else { continue };
        let pattern = match std::mem::replace(&mut property.param, TsParamPropParam::Ident(Default::default())) {
            TsParamPropParam::Ident(name) => Pat::Ident(name),
            TsParamPropParam::Assign(default) => Pat::Assign(default),
        };
        for_each_pattern_name(&pattern, &mut |name| names.push(name.clone()));
        *param = ParamOrTsParamProp::Param(Param { span: property.span, decorators: Vec::new(), pat: pattern });
    }
    names
}

/// Moves `parts.instance_setup` into the constructor, after the private methods and the parameter properties.
pub(super) fn insert_instance_setup(class: &mut Class, parts: &mut ClassParts, cx: &mut Context) {
    let is_derived = class.super_class.is_some();
    let constructor_index = class.body.iter().position(ClassMember::is_constructor);
    let constructor = constructor_index.and_then(|index| class.body[index].as_mut_constructor());
    let properties = constructor.map(take_parameter_properties).unwrap_or_default();
    let keys: Vec<_> = properties.iter().map(|name| string_literal_at(name.sym.clone(), name.span)).collect();

    let plan = parts.plan;
    let declares_fields = !plan.assigns_fields && !plan.lowers_members && !cx.should_lower(Feature::ClassField);
    let mut setup = Vec::new();
    if let [Some(instance_brand), _] = &parts.brands {
        let args = [parts.create_instance_expr(), identifier_expr(instance_brand)];
        setup.push(expr_stmt(helper_call("__privateAdd", args, DUMMY_SP)));
    }
    for (name, key) in properties.iter().zip(keys.iter().cloned()) {
        setup.push(expr_stmt(if plan.assigns_fields || declares_fields {
            assign_reference(keyed_member_expr(parts.create_instance_expr(), key), identifier_expr(name), name.span)
        } else {
            helper_call("__publicField", [parts.create_instance_expr(), key, identifier_expr(name)], name.span)
        }));
    }
    setup.append(&mut parts.instance_setup);
    if setup.is_empty() {
        return;
    }
    if constructor_index.is_none() {
        class.body.insert(0, create_default(is_derived, cx).into());
    }
    let Some(constructor) = class.body[constructor_index.unwrap_or(0)].as_mut_constructor() else { return };
    let uses_instance: fn(&Expr) -> bool =
        if is_derived { is_super_call } else { |expr| expr.is_this() || expr.is_super_prop() };
    // A base class initializes its fields before its parameters. Fields that TypeScript assigns come after them.
    let is_order_observable = !is_derived && !plan.assigns_fields && can_interfere(&constructor.params, &setup, cx);
    if properties.is_empty() && (is_order_observable || queries::contains_expr(&constructor.params, uses_instance)) {
        move_parameters_into_body(constructor, cx);
    }
    if is_derived {
        insert_after_super(constructor, setup, parts, cx);
    } else if let Some(body) = &mut constructor.body {
        prepend_stmts(&mut body.stmts, setup);
    }
    if declares_fields {
        let fields = keys.into_iter().map(|key| ClassProp { key: expr_to_key(key), ..Default::default() }.into());
        class.body.splice(..0, fields);
    }
}

/// Whether the default values in `params` can change what `setup` reads, or the reverse.
fn can_interfere(params: &Vec<ParamOrTsParamProp>, setup: &Vec<Stmt>, cx: &Context) -> bool {
    let is_global = |expr: &Expr| get_global_name(expr).is_some();
    let writes_state = |expr: &Expr| match expr {
        Expr::Call(call) => get_called_helper(call).is_none(),
        Expr::New(new) => !is_global(&new.callee),
        _ => matches!(expr, Expr::Assign(_) | Expr::Update(_) | Expr::TaggedTpl(_) | Expr::OptChain(_)),
    };
    let accesses_state = |expr: &Expr| match expr {
        Expr::Ident(_) => !is_global(expr) && !cx.is_constant(expr),
        _ => expr.is_member() || writes_state(expr),
    };
    queries::may_evaluate(params, writes_state) && queries::may_evaluate(setup, accesses_state)
        || queries::may_evaluate(params, accesses_state) && queries::may_evaluate(setup, writes_state)
}

/// Rewrites the body to `return ((a) => { … })(...arguments)`, so that the parameters are evaluated after the
/// instance is initialized.
fn move_parameters_into_body(constructor: &mut Constructor, cx: &mut Context) {
    let Some(body) = &mut constructor.body else { return };
    let params: Vec<Pat> = constructor.params.drain(..).filter_map(|param| Some(param.param()?.pat)).collect();
    let required_params = params.iter().take_while(|param| !param.is_assign() && !param.is_rest());
    constructor.params =
        required_params.map(|_| ParamOrTsParamProp::Param(Pat::from(cx.create_short_variable()).into())).collect();
    let inner = cx.create_arrow(params, body.stmts.take(), body.span);
    body.stmts.push(return_stmt(call_with_all_arguments(Callee::Expr(Box::new(inner)), cx)));
}

fn insert_after_super(constructor: &mut Constructor, mut setup: Vec<Stmt>, parts: &ClassParts, cx: &mut Context) {
    let mut call_count = 0;
    queries::for_each_super_call(constructor, |_| call_count += 1);
    let Some(body) = &mut constructor.body else { return };
    if call_count == 1
        && let Some(index) = find_super_statement(body)
    {
        body.stmts.splice(index + 1..index + 1, setup);
        return;
    }
    let setup_function = cx.create_variable("_setUp");
    setup.push(return_stmt(parts.create_instance_expr()));
    let declaration = declare_variable(VarDeclKind::Var, &setup_function, cx.create_arrow(Vec::new(), setup, DUMMY_SP));
    queries::for_each_super_call(constructor, |expr| {
        *expr = call_expr(identifier_expr(&setup_function), [expr.take()], DUMMY_SP)
    });
    if let Some(body) = &mut constructor.body {
        prepend_stmts(&mut body.stmts, [declaration]);
    }
}

pub(super) fn into_function(mut constructor: Constructor, parts: &ClassParts, cx: &mut Context) -> Box<Function> {
    let class = Ident { span: DUMMY_SP, ..parts.original.clone() };
    let mut prologue = vec![expr_stmt(helper_call("__classCheck", [this_expr(), identifier_expr(&class)], DUMMY_SP))];
    let mut epilogue = None;
    if let Some(instance) = &parts.instance {
        let always_calls_super = constructor.body.as_ref().and_then(find_super_statement).is_some();
        let mut call_count = 0;
        queries::for_each_super_call(&mut constructor, |_| call_count += 1);
        let may_call_twice = call_count > 1 || !always_calls_super;
        queries::for_each_super_call(&mut constructor, |expr| {
            let (span, mut args) = (expr.span(), expr.take().expect_call().args);
            let argument_array = match args.as_mut_slice() {
                [argument] if argument.spread.is_some() && is_global(&argument.expr, "arguments") => {
                    *argument.expr.take()
                }
                _ => ArrayLit { span: DUMMY_SP, elems: args.into_iter().map(Some).collect() }.into(),
            };
            let mut value = helper_call("__superCall", [identifier_expr(&class), this_expr(), argument_array], span);
            if may_call_twice {
                value = helper_call("__bindThis", [value, identifier_expr(instance)], span);
            }
            *expr = assign_variable(instance, value);
        });
        constructor.body.visit_mut_with(&mut ReturnRewriter(instance));
        prologue.extend(declare_names(VarDeclKind::Var, vec![instance.clone()]));
        let result = if always_calls_super {
            identifier_expr(instance)
        } else {
            helper_call("__assertThis", [identifier_expr(instance)], DUMMY_SP)
        };
        epilogue = Some(return_stmt(result));
        cx.record_feature(Feature::ArraySpread);
    }
    let mut body = constructor.body.unwrap_or_default();
    prepend_stmts(&mut body.stmts, prologue);
    body.stmts.extend(epilogue);
    let params = constructor.params.into_iter().filter_map(ParamOrTsParamProp::param).collect();
    Box::new(Function { span: constructor.span, params, body: Some(body), ..Default::default() })
}

/// Makes each `return` in a derived constructor return the instance, unless its operand is an object.
struct ReturnRewriter<'a>(&'a Ident);

impl VisitMut for ReturnRewriter<'_> {
    fn visit_mut_expr(&mut self, _: &mut Expr) {}
    fn visit_mut_decl(&mut self, _: &mut Decl) {}

    fn visit_mut_return_stmt(&mut self, stmt: &mut ReturnStmt) {
        stmt.arg = Some(Box::new(match stmt.arg.take() {
            Some(value) => helper_call("__constructorResult", [*value, identifier_expr(self.0)], stmt.span),
            None => helper_call("__assertThis", [identifier_expr(self.0)], stmt.span),
        }));
    }
}
