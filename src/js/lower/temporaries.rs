//! Temporary variables: caches values in them, and declares them in the enclosing function.

use std::mem;

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::context::Context;
use crate::js::ast::*;
use crate::js::semantic::scopes::{Binding, BindingFlags};

/// The temporary variables of the current function.
#[derive(Default)]
pub(super) struct Frame {
    pub variables: Vec<Ident>,
    /// Variables that a closure captures, so each loop iteration needs a separate binding. The pass declares them
    /// in the enclosing block, if there is one.
    pub block_variables: Vec<Ident>,
    /// Variables that hold an iterator which must be closed if the current statement throws.
    pub iterators: Vec<Ident>,
    /// Whether the current node is in a parameter list or a field initializer, where nothing can be declared.
    pub is_in_initializer: bool,
}

impl Context<'_> {
    /// Creates a variable that the current function declares.
    pub fn create_temporary(&mut self) -> Ident {
        let variable = self.create_short_variable();
        self.frame.variables.push(variable.clone());
        variable
    }

    /// Returns an expression that yields the value of `expr` again without evaluating it twice. Unless `expr` is
    /// constant, it is rewritten to assign to a temporary variable.
    pub fn cache_value(&mut self, expr: &mut Expr) -> Expr {
        if self.is_constant(expr) {
            return expr.clone();
        }
        let variable = self.create_temporary();
        *expr = assign_variable(&variable, expr.take());
        variable.into()
    }

    /// Like [`Self::cache_value`], for when at most a getter runs between the two uses.
    pub fn cache_for_immediate_use(&mut self, expr: &mut Expr) -> Expr {
        let is_volatile = |binding: &Binding| binding.write_count > 0 && binding.flags.contains(BindingFlags::CAPTURED);
        match expr {
            Expr::Ident(ident) if !self.get_binding(ident).is_some_and(is_volatile) => expr.clone(),
            _ => self.cache_value(expr),
        }
    }

    /// Caches and returns the `this` argument of a call of `callee`.
    pub fn cache_receiver(&mut self, callee: &mut Expr) -> Option<Expr> {
        match callee {
            Expr::Member(member) => Some(self.cache_member_object(member)),
            Expr::SuperProp(_) => Some(this_expr()),
            _ => None,
        }
    }

    /// Caches the object of `member` for use after its key has been evaluated.
    pub fn cache_member_object(&mut self, member: &mut MemberExpr) -> Expr {
        match &member.prop {
            MemberProp::Computed(key) if !matches!(*key.expr, Expr::Ident(_) | Expr::Lit(_)) => {
                self.cache_value(&mut member.obj)
            }
            _ => self.cache_for_immediate_use(&mut member.obj),
        }
    }

    /// Starts a new frame. Returns the outer frame, to be passed to one of the `exit_*` methods.
    pub fn enter_frame(&mut self) -> Frame {
        mem::take(&mut self.frame)
    }

    /// Restores `outer`, and returns the declaration of the finished frame's variables.
    pub fn exit_frame(&mut self, outer: Frame) -> Option<Stmt> {
        let Frame { mut variables, block_variables, .. } = mem::replace(&mut self.frame, outer);
        variables.extend(block_variables);
        declare_names(VarDeclKind::Var, variables)
    }

    /// Restores `outer`, and wraps `initializer` in an IIFE that declares the finished frame's variables.
    pub fn exit_initializer_frame(&mut self, outer: Frame, initializer: &mut Expr) {
        let variables = mem::replace(&mut self.frame, outer).variables;
        if !variables.is_empty() {
            *initializer = self.create_iife(variables, initializer.take(), Vec::new());
        }
    }
}

/// Implements the `VisitMut` methods that declare temporary variables. The pass must have a field `cx`, and a method
/// `lower_expr` in place of `visit_mut_expr`.
macro_rules! declare_temporaries {
    () => {
        noop_visit_mut_type!();

        fn visit_mut_expr(&mut self, expr: &mut Expr) {
            if !self.cx.frame.is_in_initializer {
                return self.lower_expr(expr);
            }
            let outer = self.cx.enter_frame();
            self.lower_expr(expr);
            self.cx.exit_initializer_frame(outer, expr);
        }

        fn visit_mut_module(&mut self, module: &mut Module) {
            let outer = self.cx.enter_frame();
            module.visit_mut_children_with(self);
            prepend_to_module(&mut module.body, self.cx.exit_frame(outer));
        }

        fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
            let outer = self.cx.enter_frame();
            body.visit_mut_children_with(self);
            prepend_stmts(&mut body.stmts, self.cx.exit_frame(outer));
        }

        fn visit_mut_static_block(&mut self, block: &mut StaticBlock) {
            let outer = self.cx.enter_frame();
            block.visit_mut_children_with(self);
            prepend_stmts(&mut block.body.stmts, self.cx.exit_frame(outer));
        }

        fn visit_mut_arrow_function_body(&mut self, body: &mut ArrowFunctionBody) {
            let outer = self.cx.enter_frame();
            body.visit_mut_children_with(self);
            if let Some(declaration) = self.cx.exit_frame(outer) {
                prepend_stmts(ensure_arrow_block(body), [declaration]);
            }
        }

        declare_temporaries!(params visit_mut_pats, Vec<Pat>);
        declare_temporaries!(params visit_mut_params, Vec<Param>);
        declare_temporaries!(params visit_mut_param_or_ts_param_props, Vec<ParamOrTsParamProp>);
        declare_temporaries!(field visit_mut_class_prop, ClassProp);
        declare_temporaries!(field visit_mut_private_prop, PrivateProp);
        declare_temporaries!(field visit_mut_auto_accessor, AutoAccessor);
    };
    (params $method:ident, $node:ty) => {
        fn $method(&mut self, params: &mut $node) {
            let was_in_initializer = std::mem::replace(&mut self.cx.frame.is_in_initializer, true);
            params.visit_mut_children_with(self);
            self.cx.frame.is_in_initializer = was_in_initializer;
        }
    };
    (field $method:ident, $node:ty) => {
        fn $method(&mut self, field: &mut $node) {
            field.decorators.visit_mut_with(self);
            field.key.visit_mut_with(self);
            let was_in_initializer = std::mem::replace(&mut self.cx.frame.is_in_initializer, true);
            field.value.visit_mut_with(self);
            self.cx.frame.is_in_initializer = was_in_initializer;
        }
    };
}
pub(super) use declare_temporaries;
