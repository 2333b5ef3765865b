//! Lowers parameters, and moves the body of an async function or a generator into an inner function.
//!
//! `async function f(a) { await a }` becomes `function f(a) { return __async(this, null, function* () { yield a })
//! }`. If generators are lowered too, the inner function is passed to `__generator`, and a later pass converts it to
//! a state machine.

mod parameters;

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use crate::js::ast::*;
use crate::js::semantic::scopes::BindingFlags;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    module.visit_mut_with(&mut FunctionLowering {
        cx,
        await_lowering: AwaitLowering::None,
        uses: ImplicitUses::default(),
        in_constructor: false,
    });
}

/// Whether this pass moves the body of `function` into an inner function.
pub(super) fn will_move_body(function: &Function, cx: &Context) -> bool {
    cx.should_lower_async(function.is_async, function.is_generator)
        || function.is_generator
            && (cx.should_lower(Feature::Generator)
                || function.params.iter().any(|param| parameters::must_lower(&param.pat, cx)))
}

/// How `await` is lowered in the current function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AwaitLowering {
    None,
    Async,
    AsyncGenerator,
}

#[derive(Clone, Copy, Default)]
struct ImplicitUses {
    this: bool,
    arguments: bool,
    new_target: bool,
}

struct FunctionLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    await_lowering: AwaitLowering,
    uses: ImplicitUses,
    /// In a constructor, `this` may be uninitialized, so it cannot be passed as an argument.
    in_constructor: bool,
}

fn yield_expr(value: Expr, span: Span) -> Expr {
    YieldExpr { span, arg: Some(Box::new(value)), delegate: false }.into()
}

impl FunctionLowering<'_, '_> {
    fn select_await_lowering(&self, is_async: bool, is_generator: bool) -> AwaitLowering {
        match (self.cx.should_lower_async(is_async, is_generator), is_generator) {
            (false, _) => AwaitLowering::None,
            (true, false) => AwaitLowering::Async,
            (true, true) => AwaitLowering::AsyncGenerator,
        }
    }

    /// Visits the parameters and the body of `node`, and returns the implicit bindings that they use.
    fn visit_function_scope(
        &mut self,
        await_lowering: AwaitLowering,
        in_constructor: bool,
        node: &mut impl VisitMutWith<Self>,
    ) -> ImplicitUses {
        let outer = (self.await_lowering, self.uses, self.in_constructor);
        (self.await_lowering, self.uses, self.in_constructor) =
            (await_lowering, ImplicitUses::default(), in_constructor);
        node.visit_mut_children_with(self);
        let uses = self.uses;
        (self.await_lowering, self.uses, self.in_constructor) = outer;
        uses
    }

    /// Parameters move to the inner function if they can throw, which must reject the promise, or if the body
    /// redeclares them.
    fn must_forward_params<'p>(&self, mut params: impl Iterator<Item = &'p Pat>) -> bool {
        params.any(|param| param.as_ident().is_none_or(|name| self.cx.has_flag(name, BindingFlags::REDECLARED)))
    }

    /// Creates one variable for each of `params` that counts towards the function's `length`.
    fn create_placeholder_params(&mut self, params: &[Pat]) -> Vec<Ident> {
        let length = params.iter().take_while(|param| !param.is_assign() && !param.is_rest()).count();
        (0..length).map(|index| self.cx.create_variable(format!("_{index}"))).collect()
    }

    fn create_generator(
        &mut self,
        params: Vec<Pat>,
        stmts: Vec<Stmt>,
        uses: ImplicitUses,
        span: Span,
    ) -> Box<Function> {
        self.cx.record_feature(Feature::Generator);
        let mut inner = function_node(params, stmts, span);
        inner.is_generator = true;
        self.lower_function(&mut inner, uses);
        inner
    }

    fn lower_async_function(&mut self, function: &mut Function, await_lowering: AwaitLowering, uses: ImplicitUses) {
        let forwards_arguments =
            uses.arguments || self.must_forward_params(function.params.iter().map(|param| &param.pat));
        let mut params = Vec::new();
        if forwards_arguments {
            params = function.params.drain(..).map(|param| param.pat).collect();
            function.params =
                self.create_placeholder_params(&params).into_iter().map(|name| Pat::from(name).into()).collect();
        }
        let Some(body) = &mut function.body else { return };
        let inner = self.create_generator(params, take_stmts_after_directives(&mut body.stmts), uses, body.span);
        let args = [
            this_expr(),
            if forwards_arguments { global_expr("arguments") } else { null_literal() },
            function_expr(inner),
        ];
        let helper_name = if await_lowering == AwaitLowering::Async { "__async" } else { "__asyncGenerator" };
        body.stmts.push(return_stmt(helper_call(helper_name, args, DUMMY_SP)));
        (function.is_async, function.is_generator) = (false, false);
    }

    fn lower_async_arrow(&mut self, arrow: &mut ArrowExpr, uses: ImplicitUses) {
        let (mut params, mut args) = (Vec::new(), null_literal());
        if self.must_forward_params(arrow.params.iter()) {
            params = arrow.params.take();
            let names = self.create_placeholder_params(&params);
            let mut elems: Vec<_> = names.iter().map(|name| Some(argument(identifier_expr(name)))).collect();
            arrow.params = identifier_patterns(names);
            if elems.len() < params.len() {
                let rest = self.cx.create_variable(format!("_{}", elems.len()));
                elems.push(Some(spread_argument(identifier_expr(&rest))));
                let arg = Box::new(rest.into());
                arrow.params.push(RestPat { span: DUMMY_SP, dot3_token: DUMMY_SP, arg, type_ann: None }.into());
                self.cx.record_feature(Feature::ArraySpread);
            }
            args = ArrayLit { span: DUMMY_SP, elems }.into();
        }
        let span = arrow.body.span();
        let mut inner = self.create_generator(params, ensure_arrow_block(&mut arrow.body).take(), uses, span);
        let capture = if self.in_constructor { LexicalCapture::All } else { LexicalCapture::ExceptThis };
        set_lexical_capture(&mut inner, Some(capture));
        self.cx.has_lexical_functions |= uses.arguments || uses.new_target || uses.this && self.in_constructor;
        let receiver = if uses.this && !self.in_constructor { this_expr() } else { null_literal() };
        *arrow.body =
            ArrowFunctionBody::Expr(Box::new(helper_call("__async", [receiver, args, function_expr(inner)], DUMMY_SP)));
        arrow.is_async = false;
    }

    /// Lowers the parameters of `function`. A generator evaluates them when it is called, so they stay outside the
    /// inner function that `next` runs.
    fn lower_function(&mut self, function: &mut Function, uses: ImplicitUses) {
        let Some(body) = &mut function.body else { return };
        let prologue = parameters::lower_params(&mut function.params, &body.stmts, uses.arguments, self.cx);
        let is_state_machine = !function.is_async && self.cx.should_lower(Feature::Generator);
        if function.is_generator && (is_state_machine || prologue.is_some()) {
            let mut inner = function_node(Vec::new(), take_stmts_after_directives(&mut body.stmts), body.span);
            (inner.is_async, inner.is_generator) = (function.is_async, true);
            set_lexical_capture(&mut inner, Some(LexicalCapture::All));
            self.cx.has_lexical_functions = true;
            body.stmts.push(return_stmt(if is_state_machine {
                helper_call("__generator", [function_expr(inner)], DUMMY_SP)
            } else {
                call_expr(function_expr(inner), [], DUMMY_SP)
            }));
            (function.is_async, function.is_generator) = (false, false);
        }
        prepend_stmts(&mut body.stmts, prologue);
    }

    /// Libraries use `Object.getPrototypeOf(function* () {})` to get the generator and iterator prototypes. A lowered
    /// generator is a plain function, so a helper call replaces the argument.
    fn replace_inspected_generator(&self, call: &mut CallExpr) {
        let [ExprOrSpread { spread: None, expr: argument }] = call.args.as_mut_slice() else { return };
        let Some(FnExpr { function, .. }) = argument.as_fn_expr().filter(|expr| expr.function.is_generator) else {
            return;
        };
        let Some(callee) = call.callee.as_expr().and_then(|callee| callee.as_member()) else { return };
        let (feature, helper_name) = if function.is_async {
            (Feature::AsyncGenerator, "__asyncGeneratorFunction")
        } else {
            (Feature::Generator, "__generatorFunction")
        };
        if self.cx.should_lower(feature)
            && get_static_property(&callee.prop).is_some_and(|name| name == "getPrototypeOf")
            && (is_global(&callee.obj, "Object") || is_global(&callee.obj, "Reflect"))
        {
            **argument = pure_expr(helper_call(helper_name, [], function.span));
        }
    }

    /// A setter must have one parameter, even if the lowered code reads the value from `arguments`.
    fn ensure_setter_parameter(&mut self, setter: &mut Function) {
        if setter.params.is_empty() {
            setter.params.push(Pat::from(self.cx.create_short_variable()).into());
        }
    }
}

impl VisitMut for FunctionLowering<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_function(&mut self, function: &mut Function) {
        let await_lowering = self.select_await_lowering(function.is_async, function.is_generator);
        let uses = self.visit_function_scope(await_lowering, false, function);
        match await_lowering {
            AwaitLowering::None => self.lower_function(function, uses),
            _ => self.lower_async_function(function, await_lowering, uses),
        }
    }

    fn visit_mut_constructor(&mut self, constructor: &mut Constructor) {
        let uses = self.visit_function_scope(AwaitLowering::None, true, constructor);
        let Some(body) = &mut constructor.body else { return };
        let prologue = parameters::lower_params(&mut constructor.params, &body.stmts, uses.arguments, self.cx);
        prepend_stmts(&mut body.stmts, prologue);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        let await_lowering = self.select_await_lowering(arrow.is_async, false);
        let uses = self.visit_function_scope(await_lowering, self.in_constructor, arrow);
        self.uses.this |= uses.this;
        self.uses.arguments |= uses.arguments;
        self.uses.new_target |= uses.new_target;
        if await_lowering == AwaitLowering::Async {
            self.lower_async_arrow(arrow, uses);
        }
        let stmts = arrow.body.as_function_body().map_or(&[][..], |body| &body.stmts);
        if let Some(prologue) = parameters::lower_params(&mut arrow.params, stmts, false, self.cx) {
            prepend_stmts(ensure_arrow_block(&mut arrow.body), [prologue]);
        }
    }

    fn visit_mut_setter_prop(&mut self, setter: &mut SetterProp) {
        setter.visit_mut_children_with(self);
        self.ensure_setter_parameter(&mut setter.function);
    }

    fn visit_mut_class_member(&mut self, member: &mut ClassMember) {
        member.visit_mut_children_with(self);
        if let ClassMember::Method(ClassMethod { kind: MethodKind::Setter, function, .. })
        | ClassMember::PrivateMethod(PrivateMethod { kind: MethodKind::Setter, function, .. }) = member
        {
            self.ensure_setter_parameter(function);
        }
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        match (expr, self.await_lowering) {
            (Expr::This(_), _) => self.uses.this = true,
            (Expr::MetaProp(meta), _) => self.uses.new_target |= meta.kind == MetaPropKind::NewTarget,
            (expr @ Expr::Await(_), AwaitLowering::Async | AwaitLowering::AsyncGenerator) => {
                let AwaitExpr { span, arg } = expr.take().expect_await_expr();
                let operand = if self.await_lowering == AwaitLowering::Async {
                    *arg
                } else {
                    helper_call("__await", [*arg], span)
                };
                *expr = yield_expr(operand, span);
            }
            (
                Expr::Yield(YieldExpr { arg: Some(arg), delegate: delegate @ true, span }),
                AwaitLowering::AsyncGenerator,
            ) => {
                **arg = helper_call("__yieldStar", [Expr::take(arg)], *span);
                *delegate = false;
            }
            _ => {}
        }
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        self.replace_inspected_generator(call);
        call.visit_mut_children_with(self);
    }

    fn visit_mut_return_stmt(&mut self, stmt: &mut ReturnStmt) {
        stmt.visit_mut_children_with(self);
        if let (Some(value), AwaitLowering::AsyncGenerator) = (&mut stmt.arg, self.await_lowering) {
            **value = yield_expr(helper_call("__await", [Expr::take(value)], DUMMY_SP), DUMMY_SP);
        }
    }

    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if ident.is_unbound() {
            let is_eval = ident.sym == "eval";
            self.uses.arguments |= is_eval || ident.sym == "arguments";
            self.uses.this |= is_eval;
        }
    }

    fn visit_mut_jsx_object(&mut self, object: &mut JSXObject) {
        self.uses.this |= object.as_ident().is_some_and(|name| name.sym == "this");
        object.visit_mut_children_with(self);
    }
}
