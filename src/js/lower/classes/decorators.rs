//! Generates the calls that apply standard decorators after the class is defined.

use swc_core::common::DUMMY_SP;
use swc_core::ecma::ast::*;

use super::ClassLowering;
use super::definition::ClassParts;
use super::references::LoweredPrivate;
use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::options::target::Feature;

pub(super) struct Decorations {
    /// Holds the class's metadata and the initializers that decorators add.
    state: Ident,
    class_decorators: Option<Ident>,
    /// In application order: static methods and accessors, instance methods and accessors, static fields, instance
    /// fields.
    calls: [Vec<Stmt>; 4],
}

/// A decorated member.
pub(super) struct DecoratedElement {
    /// The value of the decorator's `context.kind`.
    pub kind: &'static str,
    pub is_static: bool,
    pub key: Expr,
    /// The variable that holds the array of decorators.
    pub decorators: Ident,
    pub private: Option<LoweredPrivate>,
}

impl Decorations {
    pub fn new(class_decorators: Vec<Decorator>, parts: &mut ClassParts, cx: &mut Context) -> Self {
        let mut array_variable = None;
        if !class_decorators.is_empty() {
            let variable = cx.create_short_variable();
            parts
                .inputs
                .push((variable.clone(), array_literal(class_decorators.into_iter().map(|decorator| *decorator.expr))));
            array_variable = Some(variable);
        }
        let decorations = Self {
            state: cx.create_variable("_decorations"),
            class_decorators: array_variable,
            calls: Default::default(),
        };
        parts.static_setup.push(decorations.run_initializers("statics", identifier_expr(&parts.name)));
        parts.instance_setup.push(decorations.run_initializers("instances", parts.create_instance_expr()));
        decorations
    }

    fn run_initializers(&self, initializers: &str, target: Expr) -> Stmt {
        let initializers = member_expr(identifier_expr(&self.state), initializers);
        expr_stmt(helper_call("__runInitializers", [initializers, target], DUMMY_SP))
    }

    /// Appends the decorator calls to `stmts`. Returns the statement to run after the static fields are initialized.
    pub fn append_calls(
        self,
        parts: &ClassParts,
        has_superclass: bool,
        name: Option<Expr>,
        stmts: &mut Vec<Stmt>,
        cx: &mut Context,
    ) -> Option<Stmt> {
        let epilogue =
            self.class_decorators.is_some().then(|| self.run_initializers("extras", identifier_expr(&parts.name)));
        let start_args = [identifier_expr(&parts.original), boolean_literal(has_superclass)];
        let start = helper_call("__decoratorStart", start_args, DUMMY_SP);
        stmts.push(declare_variable(VarDeclKind::Var, &self.state, start));
        stmts.extend(self.calls.into_iter().flatten());
        stmts.push(match self.class_decorators {
            Some(array_variable) => {
                cx.record_feature(Feature::ConstAndLet);
                let args = [self.state.into(), array_variable.into()].into_iter().chain(name);
                declare_variable(VarDeclKind::Const, &parts.name, helper_call("__decoratorEnd", args, DUMMY_SP))
            }
            None => expr_stmt(helper_call("__decoratorEnd", [self.state.into(), array_literal([])], DUMMY_SP)),
        });
        epilogue
    }
}

impl ClassLowering<'_, '_> {
    /// Generates the call that decorates `element`. Returns the variable that holds its result.
    pub(super) fn decorate_element(
        &mut self,
        element: Option<DecoratedElement>,
        parts: &mut ClassParts,
    ) -> Option<Ident> {
        let DecoratedElement { kind, is_static, key, decorators, private } = element?;
        let decorations = parts.decorations.as_mut()?;
        let mut args = vec![
            identifier_expr(&decorations.state),
            string_literal(kind),
            boolean_literal(is_static),
            key,
            decorators.into(),
        ];
        let mut functions = Vec::new();
        if let Some(private) = private {
            functions.extend(private.method.map(|function| ("value", function)));
            if kind != "setter" {
                functions.extend(private.getter.map(|function| ("get", function)));
            }
            if kind != "getter" {
                functions.extend(private.setter.map(|function| ("set", function)));
            }
            let entries =
                functions.iter().map(|(property, function)| (string_literal(*property), identifier_expr(function)));
            args.extend([private.store.into(), object_literal(entries)]);
        }
        let result = self.cx.create_short_variable();
        let calls = &mut decorations.calls[2 * usize::from(kind == "field") + usize::from(!is_static)];
        calls.push(declare_variable(VarDeclKind::Var, &result, helper_call("__decorateElement", args, DUMMY_SP)));
        for (property, function) in &functions {
            calls.push(expr_stmt(assign_variable(function, member_expr(identifier_expr(&result), property))));
        }
        Some(result)
    }
}
