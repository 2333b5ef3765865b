//! Binds functions: their parameters, directives and bodies.

use std::mem;

use swc_core::ecma::ast::*;

use super::Binder;
use super::pattern::PatternKind;
use crate::js::semantic::early_errors::{AllowedSyntax, FunctionContext};
use crate::js::semantic::scope_builder::{Access, FunctionScopes, ScopeCheckpoint};
use crate::js::semantic::scopes::{BindingFlags, BindingKind, ScopeId, ScopeKind};

pub(super) enum Body<'a> {
    Block(&'a mut Vec<Stmt>),
    Expr(&'a mut Expr),
}

/// The state of the enclosing function, which [`Binder::leave_function`] restores.
pub(super) struct FunctionCheckpoint {
    scope: ScopeCheckpoint,
    function_scopes: FunctionScopes,
    context: FunctionContext,
    /// `None` for an arrow function, which shares `this` with the enclosing function.
    uses_this: Option<bool>,
}

/// A node type that holds a parameter.
pub(super) trait Parameter {
    fn with_pattern(&mut self, visit: &mut dyn FnMut(&mut Pat));
}

impl Parameter for Pat {
    fn with_pattern(&mut self, visit: &mut dyn FnMut(&mut Pat)) {
        visit(self);
    }
}

impl Parameter for Param {
    fn with_pattern(&mut self, visit: &mut dyn FnMut(&mut Pat)) {
        visit(&mut self.pat);
    }
}

impl Parameter for ParamOrTsParamProp {
    fn with_pattern(&mut self, visit: &mut dyn FnMut(&mut Pat)) {
        let property = match self {
            Self::Param(param) => return visit(&mut param.pat),
            Self::TsParamProp(property) => &mut property.param,
        };
        let mut pattern = match mem::replace(property, TsParamPropParam::Ident(Default::default())) {
            TsParamPropParam::Ident(name) => Pat::Ident(name),
            TsParamPropParam::Assign(default) => Pat::Assign(default),
        };
        visit(&mut pattern);
        match pattern {
            Pat::Ident(name) => *property = TsParamPropParam::Ident(name),
            Pat::Assign(default) => *property = TsParamPropParam::Assign(default),
            _ => {}
        }
    }
}

impl Binder<'_> {
    pub(super) fn enter_function(&mut self, is_arrow: bool, allowed: AllowedSyntax) -> FunctionCheckpoint {
        let outer = self.scopes.function;
        let checkpoint = self.scopes.enter_scope(ScopeKind::Function);
        let scope = self.scopes.current;
        let this_scope = if is_arrow { outer.this_scope } else { scope };
        self.scopes.function = FunctionScopes { scope, var_scope: scope, this_scope };
        FunctionCheckpoint {
            scope: checkpoint,
            function_scopes: outer,
            context: self.early_errors.enter_function(allowed),
            uses_this: if is_arrow { None } else { Some(mem::take(&mut self.receivers.uses_this)) },
        }
    }

    pub(super) fn leave_function(&mut self, outer: FunctionCheckpoint) {
        if let Some(outer_uses_this) = outer.uses_this
            && mem::replace(&mut self.receivers.uses_this, outer_uses_this)
        {
            self.record_this_reader(outer.function_scopes.scope == ScopeId::MODULE);
        }
        self.leave_scope(outer.scope);
        self.scopes.function = outer.function_scopes;
        self.early_errors.function = outer.context;
    }

    pub(super) fn bind_function(&mut self, function: &mut Function, is_method: bool) {
        let Some(body) = &mut function.body else { return };
        let allowed = if is_method { AllowedSyntax::SUPER_PROPERTY } else { AllowedSyntax::empty() };
        let checkpoint = self.enter_function(false, allowed);
        self.bind_parameters_and_body(&mut function.params, Body::Block(&mut body.stmts), is_method);
        self.leave_function(checkpoint);
    }

    pub(super) fn bind_function_expr(&mut self, expr: &mut FnExpr) {
        let name_scope = expr.ident.as_mut().map(|ident| self.enter_name_scope(ident));
        self.bind_function(&mut expr.function, false);
        if let Some(checkpoint) = name_scope {
            self.leave_scope(checkpoint);
        }
    }

    /// Enters the scope that holds `ident`, the name of a function expression or a class expression.
    pub(super) fn enter_name_scope(&mut self, ident: &mut Ident) -> ScopeCheckpoint {
        let checkpoint = self.scopes.enter_scope(ScopeKind::InnerName);
        self.declare_name(ident, BindingKind::InnerName);
        self.resolve_identifier(ident, Access::Declare);
        checkpoint
    }

    pub(super) fn bind_function_decl(&mut self, ident: &mut Ident, function: &mut Function) {
        self.bind_declared_name(ident, PatternKind::Lexical);
        let counts_before = self.receivers.counts;
        self.bind_function(function, false);
        self.receivers.classify_function(ident, counts_before, &mut self.scopes);
    }

    pub(super) fn bind_arrow(&mut self, arrow: &mut ArrowExpr) {
        let inherited = AllowedSyntax::SUPER_CALL | AllowedSyntax::SUPER_PROPERTY;
        let checkpoint = self.enter_function(true, self.early_errors.function.allowed & inherited);
        self.comparison_like_arrow = self.reporter.find_comparison_like_arrow(arrow);
        let body = match &mut *arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Body::Block(&mut body.stmts),
            ArrowFunctionBody::Expr(expr) => Body::Expr(expr),
        };
        self.bind_parameters_and_body(&mut arrow.params, body, true);
        self.leave_function(checkpoint);
    }

    /// `requires_unique_names` is true for arrow functions and methods, which reject duplicate parameters even in
    /// sloppy mode.
    pub(super) fn bind_parameters_and_body(
        &mut self,
        params: &mut [impl Parameter],
        body: Body,
        requires_unique_names: bool,
    ) {
        if let Body::Block(stmts) = &body
            && stmts.iter().map_while(get_directive_text).any(is_use_strict)
        {
            self.scopes.set_strict(true);
        }
        let first_binding = self.scopes.bindings.len();
        let mut is_simple_list = true;
        for param in params.iter_mut() {
            param.with_pattern(&mut |pattern| {
                is_simple_list &= pattern.is_ident();
                self.declare_pattern(pattern, BindingKind::Parameter);
                if self.typescript.is_enabled {
                    self.typescript.members.open_object(pattern, &self.scopes);
                }
            });
        }
        if (requires_unique_names || !is_simple_list) && !self.scopes.is_strict() {
            self.reject_duplicate_parameters(first_binding);
        }
        let mut has_expressions = false;
        for param in params {
            param.with_pattern(&mut |pattern| {
                has_expressions |= !is_simple_list && contains_expression(pattern);
                self.bind_pattern(pattern, PatternKind::Lexical);
            });
        }
        match body {
            Body::Expr(expr) => self.bind_expr(expr),
            Body::Block(stmts) if has_expressions => {
                let checkpoint = self.scopes.enter_scope(ScopeKind::FunctionBody);
                self.scopes.function.var_scope = self.scopes.current;
                self.bind_function_body(stmts);
                self.leave_scope(checkpoint);
            }
            Body::Block(stmts) => self.bind_function_body(stmts),
        }
    }

    fn reject_duplicate_parameters(&mut self, first_binding: usize) {
        let parameters = &self.scopes.bindings[first_binding..];
        if let Some(duplicate) = parameters.iter().find(|binding| binding.flags.contains(BindingFlags::REDECLARED)) {
            let text = format!("\"{}\" cannot be bound multiple times in the same parameter list", duplicate.name);
            self.reporter.report_error(duplicate.span, text);
        }
    }

    pub(super) fn bind_function_body(&mut self, stmts: &mut Vec<Stmt>) {
        let locals = self.convert_typescript_stmts(stmts);
        for stmt in stmts.iter_mut() {
            self.declare_statement(stmt);
            self.declare_vars(stmt);
        }
        for stmt in stmts.iter() {
            self.hoist_block_functions(stmt);
        }
        self.typescript.members.attach_to_entries(locals, &mut self.scopes);
        let directive_count = stmts.iter().map_while(get_directive_text).count();
        self.bind_stmts(stmts, directive_count);
    }
}

/// Returns the text of `stmt`, including the quotes, if it is a string literal without parentheses.
pub(crate) fn get_directive_text(stmt: &Stmt) -> Option<&str> {
    let Stmt::Expr(ExprStmt { expr, span }) = stmt else { return None };
    let Expr::Lit(Lit::Str(literal)) = &**expr else { return None };
    if span.lo != literal.span.lo {
        return None;
    }
    match &literal.raw {
        Some(raw) => Some(raw),
        // A generated literal has no source text, and only `"use strict"` has an effect.
        None if literal.value == "use strict" => Some("\"use strict\""),
        None => Some("\"\""),
    }
}

pub(super) fn is_use_strict(directive: &str) -> bool {
    matches!(directive, "\"use strict\"" | "'use strict'")
}

fn contains_expression(pattern: &Pat) -> bool {
    match pattern {
        Pat::Assign(_) | Pat::Expr(_) => true,
        Pat::Array(array) => array.elems.iter().flatten().any(contains_expression),
        Pat::Rest(rest) => contains_expression(&rest.arg),
        Pat::Object(object) => object.props.iter().any(|prop| match prop {
            ObjectPatProp::KeyValue(pair) => pair.key.is_computed() || contains_expression(&pair.value),
            ObjectPatProp::Assign(shorthand) => shorthand.value.is_some(),
            ObjectPatProp::Rest(_) => false,
        }),
        Pat::Ident(_) | Pat::Invalid(_) => false,
    }
}
