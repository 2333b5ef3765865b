//! Visits expressions, functions and classes. `statements` visits statements.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::inline::is_module_call;
use super::references::BindingFacts;
use super::statements::{ImplicitJump, ListKind};
use super::{Context, Minifier};
use crate::base::prefetch::prefetch_after;
use crate::js::ast::{self, HasBinding, Operand, is_undefined};
use crate::js::semantic::scopes::BindingId;
use crate::options::{Format, Platform};

impl Minifier<'_> {
    /// Applies the rewrites for `expr`, whose children are already minified.
    #[inline(never)]
    pub(super) fn rewrite_expr(&mut self, expr: &mut Expr) {
        let rewritten = match expr {
            Expr::Unary(unary) => self.rewrite_unary(unary),
            Expr::Bin(binary) if binary.op.may_short_circuit() => self.rewrite_logical(binary),
            Expr::Bin(binary) => self.rewrite_binary(binary),
            Expr::Assign(assign) => self.rewrite_assignment(assign),
            Expr::Cond(conditional) => self.rewrite_conditional(conditional),
            Expr::Seq(sequence) => self.rewrite_sequence(sequence),
            Expr::Tpl(template) => self.rewrite_template(template),
            Expr::Call(call) => self.rewrite_call(call),
            Expr::New(new) => self.rewrite_new(new),
            Expr::Yield(yield_expr) => {
                yield_expr.arg.take_if(|arg| !yield_expr.delegate && is_undefined(arg));
                None
            }
            _ => None,
        };
        if let Some(rewritten) = rewritten {
            *expr = *rewritten;
        }
    }

    pub(super) fn rewrite_boxed(&mut self, mut expr: Box<Expr>) -> Box<Expr> {
        self.rewrite_expr(&mut expr);
        expr
    }

    /// Visits an operand for which a reference and a value behave differently, and keeps a value from becoming a
    /// reference.
    fn visit_operand(&mut self, expr: &mut Box<Expr>, operand: Operand) {
        let was_reference = operand.is_reference(expr);
        if operand == Operand::Delete && expr.is_ident() {
            return;
        }
        self.visit_mut_expr(expr);
        if !was_reference {
            operand.keep_as_value(expr);
        }
    }

    /// Records a read of the binding `id`, and replaces `expr` if the binding is an inlinable constant.
    #[inline(never)]
    fn visit_binding_read(&mut self, expr: &mut Expr, id: BindingId) {
        self.record_reference(id);
        if self.facts.bindings[id.index()].contains(BindingFacts::CONSTANT) && !self.context.is_in_module_call {
            self.discard_references(expr);
            *expr = self.facts.constants[&id].clone().into_expr(expr.span());
        }
    }

    /// Whether `assign` is `module.exports = { a, b }`, in output where Node may detect the export names from the text.
    fn is_commonjs_export_list(&self, assign: &AssignExpr) -> bool {
        let is_module_exports =
            |target: &MemberExpr| target.prop.is_ident_with("exports") && target.obj.is_ident_ref_to("module");
        assign.right.is_object()
            && self.config.options.platform != Platform::Browser
            && matches!(self.config.options.format, Format::Cjs | Format::Preserve)
            && assign.left.as_simple().and_then(SimpleAssignTarget::as_member).is_some_and(is_module_exports)
    }

    /// Node's detection stops at the first value that is not an identifier, so each variable gets an extra read to
    /// prevent inlining.
    fn visit_commonjs_export_list(&mut self, assign: &mut AssignExpr) {
        let Expr::Object(object) = &mut *assign.right else { return };
        for property in &mut object.props {
            match property.as_prop().and_then(|prop| prop.as_key_value()?.value.as_ident()?.binding_id()) {
                Some(id) => {
                    self.record_reference(id);
                    self.scopes[id].read_count += 1;
                }
                None => property.visit_mut_with(self),
            }
        }
    }

    fn with_context(&mut self, context: Context, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        visit(self);
        self.context = outer;
    }

    fn get_function_context(&self, is_async: bool, is_generator: bool) -> Context {
        Context {
            is_in_try: self.context.is_in_try,
            is_in_derived_constructor: false,
            is_in_async_generator: is_async && is_generator,
            is_in_generator: is_generator || self.context.is_in_generator,
            is_in_async_function: is_async,
            is_in_module_call: false,
        }
    }

    /// Removes the name of a function or class expression that does not refer to itself.
    fn remove_unused_own_name(&mut self, name: &mut Option<Ident>) {
        if let Some(name) = name.take_if(|name| !self.config.options.keep_names && self.is_unused(name)) {
            self.remove_declaration(&name);
        }
    }
}

impl VisitMut for Minifier<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        prefetch_after(expr);
        match expr {
            Expr::Ident(ident) => {
                if let Some(id) = ident.binding_id() {
                    self.visit_binding_read(expr, id);
                }
                return;
            }
            Expr::Lit(_) | Expr::This(_) => return,
            Expr::Member(member) => return self.visit_mut_member_expr(member),
            Expr::Unary(unary) => match Operand::from_unary_op(unary.op) {
                Some(operand) => self.visit_operand(&mut unary.arg, operand),
                None => self.visit_mut_expr(&mut unary.arg),
            },
            Expr::Bin(binary) => {
                self.visit_mut_expr(&mut binary.left);
                self.visit_mut_expr(&mut binary.right);
            }
            Expr::Call(call) if is_module_call(call) => {
                self.with_context(Context { is_in_module_call: true, ..self.context }, |minifier| {
                    call.args.visit_mut_with(minifier)
                });
            }
            Expr::Assign(assign) if self.is_commonjs_export_list(assign) => {
                return self.visit_commonjs_export_list(assign);
            }
            Expr::Fn(function) => {
                self.visit_mut_function(&mut function.function);
                self.remove_unused_own_name(&mut function.ident);
            }
            Expr::Class(class) => {
                self.visit_mut_class(&mut class.class);
                self.remove_unused_own_name(&mut class.ident);
            }
            _ => expr.visit_mut_children_with(self),
        }
        self.rewrite_expr(expr);
    }

    /// Reached for assignment targets, declarations and JSX names. `visit_mut_expr` handles reads.
    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if let Some(id) = ident.binding_id() {
            self.record_reference(id);
        }
    }

    fn visit_mut_callee(&mut self, callee: &mut Callee) {
        if let Callee::Expr(callee) = callee {
            self.visit_operand(callee, Operand::Callee);
        }
    }

    fn visit_mut_opt_call(&mut self, call: &mut OptCall) {
        self.visit_operand(&mut call.callee, Operand::Callee);
        call.args.visit_mut_with(self);
    }

    fn visit_mut_tagged_tpl(&mut self, tagged: &mut TaggedTpl) {
        self.visit_operand(&mut tagged.tag, Operand::Callee);
        tagged.tpl.exprs.visit_mut_with(self);
    }

    fn visit_mut_member_prop(&mut self, property: &mut MemberProp) {
        if let MemberProp::Computed(key) = property {
            let was_literal = ast::get_string_value(&key.expr).is_some();
            self.visit_mut_expr(&mut key.expr);
            // An empty span tells the linker that the name is not in the source, which suppresses the missing export
            // warning.
            if !was_literal && let Expr::Lit(Lit::Str(name)) = &mut *key.expr {
                name.span = name.span.shrink_to_lo();
                key.span = name.span;
            }
            self.shorten_member_prop(property);
        }
    }

    fn visit_mut_prop_name(&mut self, key: &mut PropName) {
        key.visit_mut_children_with(self);
        self.shorten_property_key(key);
    }

    fn visit_mut_function(&mut self, function: &mut Function) {
        function.decorators.visit_mut_with(self);
        self.with_context(self.get_function_context(function.is_async, function.is_generator), |minifier| {
            function.params.visit_mut_with(minifier);
            function.body.visit_mut_with(minifier);
        });
    }

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        self.minify_stmts(&mut body.stmts, ListKind::Body, ImplicitJump::Return);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        let in_derived_constructor = self.context.is_in_derived_constructor;
        let context = Context {
            is_in_derived_constructor: in_derived_constructor,
            ..self.get_function_context(arrow.is_async, false)
        };
        self.with_context(context, |minifier| arrow.visit_mut_children_with(minifier));
        match &mut *arrow.body {
            ArrowFunctionBody::FunctionBody(body) => {
                if let [Stmt::Return(ReturnStmt { arg: Some(value), .. })] = &mut *body.stmts {
                    *arrow.body = ArrowFunctionBody::Expr(value.take());
                }
            }
            ArrowFunctionBody::Expr(value) if is_undefined(value) => {
                *arrow.body = ArrowFunctionBody::FunctionBody(FunctionBody { span: value.span(), stmts: Vec::new() });
            }
            ArrowFunctionBody::Expr(_) => {}
        }
    }

    fn visit_mut_class(&mut self, class: &mut Class) {
        class.decorators.visit_mut_with(self);
        class.super_class.visit_mut_with(self);
        let in_derived_constructor = class.super_class.is_some();
        for member in &mut class.body {
            match member {
                ClassMember::Constructor(constructor) => {
                    let context = Context {
                        is_in_derived_constructor: in_derived_constructor,
                        ..self.get_function_context(false, false)
                    };
                    self.with_context(context, |minifier| {
                        constructor.params.visit_mut_with(minifier);
                        constructor.body.visit_mut_with(minifier);
                    });
                }
                ClassMember::StaticBlock(block) => {
                    self.minify_stmts(&mut block.body.stmts, ListKind::Block, ImplicitJump::None)
                }
                _ => member.visit_mut_children_with(self),
            }
        }
        class.body.retain(|member| match member {
            ClassMember::StaticBlock(block) => !block.body.stmts.is_empty(),
            _ => !member.is_empty(),
        });
    }
}
