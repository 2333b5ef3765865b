//! Lowers each generator to a state machine: a function that `__generator` calls repeatedly, with a `switch` on the
//! label at which to resume.
//!
//! Earlier passes leave each generator as the argument of a final `return __generator(function* () { … })`. Its body
//! is ES5 except for `yield`, and uses neither `this` nor `arguments`. Its variables move to the enclosing function.

mod analysis;
mod expressions;
mod statements;

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use self::analysis::YieldLocations;
use super::context::Context;
use crate::js::ast::*;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    module.visit_mut_with(&mut GeneratorLowering { cx });
}

struct GeneratorLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
}

fn find_generator(stmt: &mut Stmt) -> Option<&mut Function> {
    let call = stmt.as_mut_return_stmt()?.arg.as_mut()?.as_mut_call()?;
    if get_called_helper(call) != Some("__generator") {
        return None;
    }
    Some(&mut call.args.first_mut()?.expr.as_mut_fn_expr()?.function)
}

impl VisitMut for GeneratorLowering<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        body.visit_mut_children_with(self);
        let Some(generator) = body.stmts.last_mut().and_then(find_generator) else { return };
        let mut stmts = generator.body.take().map(|body| body.stmts).unwrap_or_default();
        let (variables, functions) = analysis::hoist_declarations(&mut stmts);
        let mut machine = StateMachine::new(self.cx, variables, YieldLocations::analyze_body(&stmts));
        machine.lower_stmts(&mut stmts);
        let mut variables = machine.finish_function(generator);
        let mut seen = FxHashSet::default();
        variables.retain(|variable| seen.insert(variable.binding_key()));
        let declarations = declare_names(VarDeclKind::Var, variables).into_iter().chain(functions);
        let return_index = body.stmts.len() - 1;
        body.stmts.splice(return_index..return_index, declarations);
    }
}

/// The value of a `case`. Label 0 is the entry point and is never a jump target.
type Label = usize;

/// The target of a `break` or `continue`.
struct JumpTarget {
    names: Vec<Atom>,
    /// Whether this is a loop or a `switch`, which an unlabeled `break` exits.
    accepts_unlabeled_break: bool,
    break_label: Label,
    continue_label: Option<Label>,
    try_depth: usize,
}

struct StateMachine<'c, 'a> {
    cx: &'c mut Context<'a>,
    /// The parameter whose methods (`jump`, `yield`, …) control the state machine.
    state: Ident,
    /// The parameter that holds the argument of `next`, or the caught exception, until the next jump.
    sent: Ident,
    yields: YieldLocations,
    variables: Vec<Ident>,
    cases: Vec<SwitchCase>,
    is_reachable: bool,
    last_label: Label,
    jump_targets: Vec<JumpTarget>,
    try_depth: usize,
    with_objects: Vec<Expr>,
}

impl<'c, 'a> StateMachine<'c, 'a> {
    fn new(cx: &'c mut Context<'a>, variables: Vec<Ident>, yields: YieldLocations) -> Self {
        let mut machine = Self {
            state: cx.create_variable("_state"),
            sent: cx.create_variable("_sent"),
            cx,
            yields,
            variables,
            cases: Vec::new(),
            is_reachable: true,
            last_label: 0,
            jump_targets: Vec::new(),
            try_depth: 0,
            with_objects: Vec::new(),
        };
        machine.mark_label(0);
        machine
    }

    /// Replaces `generator` with the state machine. Returns the variables that the enclosing function must declare.
    fn finish_function(mut self, generator: &mut Function) -> Vec<Ident> {
        let span = generator.span;
        *generator = *match self.cases.as_mut_slice() {
            [case] => function_node(Vec::new(), case.cons.take(), span),
            _ => {
                let current_label = member_expr(identifier_expr(&self.state), "at");
                let switch = switch_stmt(Box::new(current_label), self.cases, DUMMY_SP);
                function_node(identifier_patterns([self.state, self.sent]), vec![switch], span)
            }
        };
        self.variables
    }

    fn create_label(&mut self) -> Label {
        self.last_label += 1;
        self.last_label
    }

    fn mark_label(&mut self, label: Label) {
        self.cases.push(SwitchCase { span: DUMMY_SP, test: Some(Box::new(integer_literal(label))), cons: Vec::new() });
        self.is_reachable = true;
    }

    fn emit_stmt(&mut self, stmt: Stmt) {
        if !self.is_reachable || stmt.is_empty() {
            return;
        }
        let Some(case) = self.cases.last_mut() else { return };
        self.is_reachable = !matches!(stmt, Stmt::Return(_) | Stmt::Throw(_));
        let wrap_in_with = |body, object: &Expr| {
            WithStmt { span: DUMMY_SP, obj: Box::new(object.clone()), body: Box::new(body) }.into()
        };
        case.cons.push(self.with_objects.iter().rfold(stmt, wrap_in_with));
    }

    /// Returns the statement `return _state.name(...args)`.
    fn create_command(&self, name: &str, args: impl IntoIterator<Item = Expr>, span: Span) -> Stmt {
        ReturnStmt { span, arg: Some(Box::new(method_call(&self.state, name, args))) }.into()
    }

    /// Returns a jump to `label`, which is nested in the outermost `try_depth` active `try` statements.
    fn create_jump(&self, label: Label, try_depth: usize, span: Span) -> Stmt {
        let depth = (try_depth < self.try_depth).then(|| integer_literal(try_depth));
        self.create_command("jump", [integer_literal(label)].into_iter().chain(depth), span)
    }

    fn emit_jump(&mut self, label: Label) {
        self.emit_stmt(self.create_jump(label, self.try_depth, DUMMY_SP));
    }

    fn emit_jump_if(&mut self, test: Expr, label: Label) {
        let cons = Box::new(self.create_jump(label, self.try_depth, DUMMY_SP));
        self.emit_stmt(IfStmt { span: DUMMY_SP, test: Box::new(test), cons, alt: None }.into());
    }

    fn emit_jump_unless(&mut self, test: Expr, label: Label) {
        match test {
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) => self.emit_jump_if(*arg, label),
            Expr::Lit(Lit::Bool(Bool { value: true, .. })) => {}
            _ => self.emit_jump_if(unary_expr(UnaryOp::Bang, test), label),
        }
    }

    fn create_temporary(&mut self) -> Ident {
        let variable = self.cx.create_short_variable();
        self.variables.push(variable.clone());
        variable
    }
}
