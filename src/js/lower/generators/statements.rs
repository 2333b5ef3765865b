//! Splits the statements that contain a `yield` into the cases of the state machine. Other statements stay intact.

use swc_core::atoms::Atom;
use swc_core::common::DUMMY_SP;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::{JumpTarget, Label, StateMachine};
use crate::js::ast::*;

impl StateMachine<'_, '_> {
    fn lower_stmt(&mut self, stmt: &mut Stmt) {
        self.lower_labeled_stmt(stmt, Vec::new());
    }

    pub(super) fn lower_stmts(&mut self, stmts: &mut [Stmt]) {
        for stmt in stmts {
            self.lower_stmt(stmt);
        }
    }

    fn lower_labeled_stmt(&mut self, stmt: &mut Stmt, mut names: Vec<Atom>) {
        match stmt {
            Stmt::Block(block) if names.is_empty() => self.lower_stmts(&mut block.stmts),
            _ if !self.yields.is_in_stmt(stmt) => {
                stmt.visit_mut_with(&mut JumpRewriter { machine: self, in_loop: false, in_switch: false });
                self.emit_stmt(stmt.take());
            }
            Stmt::Labeled(labeled) => {
                names.push(labeled.label.sym.clone());
                self.lower_labeled_stmt(&mut labeled.body, names);
            }
            Stmt::While(loop_stmt) => self.lower_loop(Some(&mut loop_stmt.test), None, &mut loop_stmt.body, names),
            Stmt::For(loop_stmt) => {
                if let Some(VarDeclOrExpr::Expr(init)) = &mut loop_stmt.init {
                    self.lower_unused_expr(init);
                }
                let ForStmt { test, update, body, .. } = loop_stmt;
                self.lower_loop(test.as_deref_mut(), update.as_deref_mut(), body, names);
            }
            Stmt::DoWhile(loop_stmt) => self.lower_do_while(loop_stmt, names),
            Stmt::ForIn(for_in) => self.lower_for_in(for_in, names),
            Stmt::Switch(switch) => self.lower_switch(switch, names),
            _ if !names.is_empty() => {
                let break_label = self.create_label();
                self.jump_targets.push(JumpTarget {
                    names,
                    accepts_unlabeled_break: false,
                    break_label,
                    continue_label: None,
                    try_depth: self.try_depth,
                });
                self.lower_stmt(stmt);
                self.pop_jump_target();
            }
            Stmt::Expr(statement) => self.lower_unused_expr(&mut statement.expr),
            Stmt::Return(ReturnStmt { arg: Some(value), .. }) | Stmt::Throw(ThrowStmt { arg: value, .. }) => {
                **value = self.lower_value(value);
                self.emit_stmt(stmt.take());
            }
            Stmt::If(if_stmt) => self.lower_if(if_stmt),
            Stmt::Try(try_stmt) => self.lower_try(try_stmt),
            Stmt::With(with) => {
                self.spill_operand(&mut with.obj);
                self.with_objects.push(*with.obj.take());
                self.lower_stmt(&mut with.body);
                self.with_objects.pop();
            }
            _ => unreachable!("no other statement can contain a `yield`"),
        }
    }

    /// Pushes the jump target of a loop or a `switch`, and returns its `break` label.
    fn push_jump_target(&mut self, names: Vec<Atom>, continue_label: Option<Label>) -> Label {
        let break_label = self.create_label();
        self.jump_targets.push(JumpTarget {
            names,
            accepts_unlabeled_break: true,
            break_label,
            continue_label,
            try_depth: self.try_depth,
        });
        break_label
    }

    fn pop_jump_target(&mut self) {
        if let Some(target) = self.jump_targets.pop() {
            self.mark_label(target.break_label);
        }
    }

    fn lower_if(&mut self, if_stmt: &mut IfStmt) {
        let test = self.lower_value(&mut if_stmt.test);
        let else_label = self.create_label();
        self.emit_jump_unless(test, else_label);
        self.lower_stmt(&mut if_stmt.cons);
        let Some(alternate) = &mut if_stmt.alt else { return self.mark_label(else_label) };
        let end_label = self.create_label();
        self.emit_jump(end_label);
        self.mark_label(else_label);
        self.lower_stmt(alternate);
        self.mark_label(end_label);
    }

    fn lower_loop(&mut self, test: Option<&mut Expr>, update: Option<&mut Expr>, body: &mut Stmt, names: Vec<Atom>) {
        let start_label = self.create_label();
        let continue_label = if update.is_some() { self.create_label() } else { start_label };
        let break_label = self.push_jump_target(names, Some(continue_label));
        self.mark_label(start_label);
        if let Some(test) = test {
            let test = self.lower_value(test);
            self.emit_jump_unless(test, break_label);
        }
        self.lower_stmt(body);
        if let Some(update) = update {
            self.mark_label(continue_label);
            self.lower_unused_expr(update);
        }
        self.emit_jump(start_label);
        self.pop_jump_target();
    }

    fn lower_do_while(&mut self, loop_stmt: &mut DoWhileStmt, names: Vec<Atom>) {
        let (start_label, continue_label) = (self.create_label(), self.create_label());
        self.push_jump_target(names, Some(continue_label));
        self.mark_label(start_label);
        self.lower_stmt(&mut loop_stmt.body);
        self.mark_label(continue_label);
        let test = self.lower_value(&mut loop_stmt.test);
        self.emit_jump_if(test, start_label);
        self.pop_jump_target();
    }

    fn lower_for_in(&mut self, for_in: &mut ForInStmt, names: Vec<Atom>) {
        let (keys, start_label) = (self.create_temporary(), self.create_label());
        let object = self.lower_value(&mut for_in.right);
        self.emit_stmt(expr_stmt(assign_variable(&keys, helper_call("__forIn", [object], DUMMY_SP))));
        let break_label = self.push_jump_target(names, Some(start_label));
        self.mark_label(start_label);
        self.emit_jump_unless(method_call(&keys, "step", []), break_label);
        if let ForHead::Pat(target) = &mut for_in.left {
            self.extract_from_target(target);
        }
        self.emit_stmt(bind_loop_head(for_in.left.take(), member_expr(keys.into(), "value")));
        self.lower_stmt(&mut for_in.body);
        self.emit_jump(start_label);
        self.pop_jump_target();
    }

    fn lower_switch(&mut self, switch: &mut SwitchStmt, names: Vec<Atom>) {
        self.spill_operand(&mut switch.discriminant);
        let labels: Vec<Label> = switch.cases.iter().map(|_| self.create_label()).collect();
        let mut default_label = self.push_jump_target(names, None);
        for (case, &label) in switch.cases.iter_mut().zip(&labels) {
            match &mut case.test {
                Some(test) => {
                    let is_match =
                        binary_expr(BinaryOp::EqEqEq, (*switch.discriminant).clone(), self.lower_value(test), DUMMY_SP);
                    self.emit_jump_if(is_match, label);
                }
                None => default_label = label,
            }
        }
        self.emit_jump(default_label);
        for (case, label) in switch.cases.iter_mut().zip(labels) {
            self.mark_label(label);
            self.lower_stmts(&mut case.cons);
        }
        self.pop_jump_target();
    }

    fn lower_try(&mut self, try_stmt: &mut TryStmt) {
        let catch_label = if try_stmt.handler.is_some() { self.create_label() } else { 0 };
        let finally_label = if try_stmt.finalizer.is_some() { self.create_label() } else { 0 };
        let (end_label, outer_depth) = (self.create_label(), self.try_depth);
        let labels = [integer_literal(catch_label), integer_literal(finally_label)];
        self.emit_stmt(expr_stmt(method_call(&self.state, "enter", labels)));
        self.try_depth += 1;
        self.lower_stmts(&mut try_stmt.block.stmts);
        self.emit_stmt(self.create_jump(end_label, outer_depth, DUMMY_SP));
        if let Some(handler) = &mut try_stmt.handler {
            self.mark_label(catch_label);
            if let Some(Pat::Ident(error)) = &handler.param {
                self.variables.push(error.id.clone());
                self.emit_stmt(expr_stmt(assign_variable(error, identifier_expr(&self.sent))));
            }
            self.lower_stmts(&mut handler.body.stmts);
            self.emit_stmt(self.create_jump(end_label, outer_depth, DUMMY_SP));
        }
        if let Some(finalizer) = &mut try_stmt.finalizer {
            self.mark_label(finally_label);
            self.lower_stmts(&mut finalizer.stmts);
            self.emit_stmt(self.create_command("leave", [], DUMMY_SP));
        }
        self.try_depth = outer_depth;
        self.mark_label(end_label);
    }
}

/// Rewrites each `break` and `continue` that exits an intact statement to a jump of the state machine.
struct JumpRewriter<'m, 'c, 'a> {
    machine: &'m StateMachine<'c, 'a>,
    in_loop: bool,
    in_switch: bool,
}

impl VisitMut for JumpRewriter<'_, '_, '_> {
    fn visit_mut_expr(&mut self, _: &mut Expr) {}

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let (name, span, is_break) = match stmt {
            Stmt::Break(BreakStmt { label, span }) => (label, *span, true),
            Stmt::Continue(ContinueStmt { label, span }) => (label, *span, false),
            _ => {
                let (in_loop, in_switch) = (self.in_loop || is_loop(stmt), self.in_switch || stmt.is_switch());
                return stmt.visit_mut_children_with(&mut JumpRewriter { machine: self.machine, in_loop, in_switch });
            }
        };
        let target = self.machine.jump_targets.iter().rfind(|target| match name {
            Some(name) => target.names.contains(&name.sym),
            None if is_break => target.accepts_unlabeled_break && !self.in_loop && !self.in_switch,
            None => target.continue_label.is_some() && !self.in_loop,
        });
        if let Some(target) = target {
            let label = if is_break { target.break_label } else { target.continue_label.unwrap_or(target.break_label) };
            *stmt = self.machine.create_jump(label, target.try_depth, span);
        }
    }
}
