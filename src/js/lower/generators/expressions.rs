//! Extracts each `yield` from an expression, and spills the operands that are evaluated before it to variables.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::StateMachine;
use crate::js::ast::*;

fn get_member_operands(member: &mut MemberExpr) -> Vec<&mut Expr> {
    [&mut *member.obj].into_iter().chain(member.prop.as_mut_computed().map(|key| &mut *key.expr)).collect()
}

fn iter_argument_values(args: &mut [ExprOrSpread]) -> impl Iterator<Item = &mut Expr> {
    args.iter_mut().map(|arg| &mut *arg.expr)
}

impl StateMachine<'_, '_> {
    /// Emits the code for each `yield` in `expr`. Returns the remaining expression, which must be evaluated before
    /// any other emitted code.
    pub(super) fn lower_value(&mut self, expr: &mut Expr) -> Expr {
        self.extract_yields(expr);
        expr.take()
    }

    pub(super) fn lower_unused_expr(&mut self, expr: &mut Expr) {
        let remainder = self.lower_value(expr);
        if !self.cx.is_constant(&remainder) {
            self.emit_stmt(expr_stmt(remainder));
        }
    }

    /// Emits the evaluation of `expr`, and replaces it with an expression that holds its value.
    pub(super) fn spill_operand(&mut self, expr: &mut Expr) {
        self.extract_yields(expr);
        let is_sent = expr.as_ident().is_some_and(|name| name.has_same_binding(&self.sent));
        let is_stable =
            self.cx.is_constant(expr) || matches!(expr, Expr::Fn(_) | Expr::Arrow(_) | Expr::PrivateName(_));
        if is_sent || !is_stable {
            let variable = self.create_temporary();
            self.emit_stmt(expr_stmt(assign_variable(&variable, std::mem::replace(expr, identifier_expr(&variable)))));
        }
    }

    fn store_value(&mut self, variable: &Ident, expr: &mut Expr) {
        let value = self.lower_value(expr);
        self.emit_stmt(expr_stmt(assign_variable(variable, value)));
    }

    /// `operands` must be in evaluation order.
    fn extract_from_operands(&mut self, mut operands: Vec<&mut Expr>) {
        let Some(last) = operands.iter().rposition(|operand| self.yields.is_in_expr(operand)) else { return };
        for operand in &mut operands[..last] {
            self.spill_operand(operand);
        }
        self.extract_yields(operands[last]);
    }

    pub(super) fn extract_from_target(&mut self, target: &mut Pat) {
        if let Pat::Expr(target) = target {
            self.extract_yields(target);
        }
    }

    fn extract_yields(&mut self, expr: &mut Expr) {
        if !self.yields.is_in_expr(expr) {
            return;
        }
        match expr {
            Expr::Yield(_) => self.lower_yield(expr),
            Expr::Bin(binary) if binary.op.may_short_circuit() && self.yields.is_in_expr(&binary.right) => {
                self.lower_logical(expr);
            }
            Expr::Bin(binary) => self.extract_from_operands(vec![&mut binary.left, &mut binary.right]),
            Expr::Cond(conditional)
                if self.yields.is_in_expr(&conditional.cons) || self.yields.is_in_expr(&conditional.alt) =>
            {
                self.lower_conditional(expr);
            }
            Expr::Cond(CondExpr { test: operand, .. })
            | Expr::Unary(UnaryExpr { arg: operand, .. })
            | Expr::Update(UpdateExpr { arg: operand, .. }) => self.extract_yields(operand),
            Expr::Seq(sequence) => {
                let Some((last, leading)) = sequence.exprs.split_last_mut() else { return };
                for operand in leading {
                    self.lower_unused_expr(operand);
                }
                // If the sequence is a callee, the call must not gain a `this` argument.
                *expr = match self.lower_value(last) {
                    reference @ Expr::Member(MemberExpr { span, .. }) => indirect_expr(reference, span),
                    value => value,
                };
            }
            Expr::Assign(assignment) => self.lower_assignment(assignment),
            Expr::Call(_) => self.lower_call(expr),
            Expr::New(NewExpr { callee, args, .. }) => {
                let args = args.iter_mut().flat_map(|args| iter_argument_values(args));
                self.extract_from_operands([&mut **callee].into_iter().chain(args).collect());
            }
            Expr::Member(member) => self.extract_from_operands(get_member_operands(member)),
            Expr::Array(array) => {
                self.extract_from_operands(array.elems.iter_mut().flatten().map(|item| &mut *item.expr).collect())
            }
            Expr::Object(object) => {
                let pairs = object.props.iter_mut().filter_map(|prop| prop.as_mut_prop()?.as_mut_key_value());
                self.extract_from_operands(pairs.map(|pair| &mut *pair.value).collect());
            }
            _ => self.report_unsupported(expr),
        }
    }

    #[cold]
    fn report_unsupported(&mut self, expr: &Expr) {
        let target = &self.cx.input.options.target.description;
        let text = format!("Transforming \"yield\" or \"await\" in preserved JSX to {target} is not supported");
        self.cx.report_error(expr.span(), text);
    }

    #[inline(never)]
    fn lower_yield(&mut self, expr: &mut Expr) {
        let Expr::Yield(YieldExpr { arg, delegate, span }) = expr else { return };
        let value = arg.as_mut().map(|arg| self.lower_value(arg));
        let resume_label = self.create_label();
        let name = if *delegate { "delegate" } else { "yield" };
        self.emit_stmt(self.create_command(name, [integer_literal(resume_label)].into_iter().chain(value), *span));
        self.mark_label(resume_label);
        *expr = identifier_expr(&self.sent);
    }

    #[inline(never)]
    fn lower_logical(&mut self, expr: &mut Expr) {
        let Expr::Bin(binary) = expr else { return };
        let (result, end_label) = (self.create_temporary(), self.create_label());
        self.store_value(&result, &mut binary.left);
        match binary.op {
            BinaryOp::LogicalOr => self.emit_jump_if(identifier_expr(&result), end_label),
            _ => self.emit_jump_unless(identifier_expr(&result), end_label),
        }
        self.store_value(&result, &mut binary.right);
        self.mark_label(end_label);
        *expr = result.into();
    }

    #[inline(never)]
    fn lower_conditional(&mut self, expr: &mut Expr) {
        let Expr::Cond(conditional) = expr else { return };
        let (result, else_label, end_label) = (self.create_temporary(), self.create_label(), self.create_label());
        let test = self.lower_value(&mut conditional.test);
        self.emit_jump_unless(test, else_label);
        self.store_value(&result, &mut conditional.cons);
        self.emit_jump(end_label);
        self.mark_label(else_label);
        self.store_value(&result, &mut conditional.alt);
        self.mark_label(end_label);
        *expr = result.into();
    }

    #[inline(never)]
    fn lower_assignment(&mut self, assignment: &mut AssignExpr) {
        let AssignExpr { op, left: AssignTarget::Simple(target), right, span } = assignment else { return };
        let operands = target.as_mut_member().map(get_member_operands).unwrap_or_default();
        if !self.yields.is_in_expr(right) {
            return self.extract_from_operands(operands);
        }
        for operand in operands {
            self.spill_operand(operand);
        }
        let Some(binary_op) = op.to_update() else { return self.extract_yields(right) };
        // The target is read before the right side suspends.
        let old_value = self.create_temporary();
        self.emit_stmt(expr_stmt(assign_variable(&old_value, take_target_as_expr(&mut target.clone()))));
        **right = binary_expr(binary_op, old_value.into(), self.lower_value(right), *span);
        *op = AssignOp::Assign;
    }

    #[inline(never)]
    fn lower_call(&mut self, expr: &mut Expr) {
        let Expr::Call(CallExpr { callee, args, .. }) = expr else { return };
        let Callee::Expr(callee) = callee else {
            return self.extract_from_operands(iter_argument_values(args).collect());
        };
        if !args.iter().any(|arg| self.yields.is_in_expr(&arg.expr)) {
            return self.extract_yields(callee);
        }
        let mut receiver = None;
        match &mut **callee {
            // A direct call of `eval` or `require` differs from a call through a variable.
            Expr::Ident(name) if name.sym == "eval" || name.sym == "require" => {}
            Expr::Member(member) => {
                for operand in get_member_operands(member) {
                    self.spill_operand(operand);
                }
                receiver = Some((*member.obj).clone());
                let function = self.create_temporary();
                let method = std::mem::replace(&mut **callee, identifier_expr(&function));
                self.emit_stmt(expr_stmt(assign_variable(&function, method)));
            }
            _ => self.spill_operand(callee),
        }
        self.extract_from_operands(iter_argument_values(args).collect());
        if let Some(receiver) = receiver {
            pass_receiver(expr, receiver);
        }
    }
}
