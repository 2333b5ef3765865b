//! Moves a function or an invariant literal that is read once down to that read, across any statements in between.
//!
//! The value must not depend on mutable state. The read must be directly in a statement of the same list, so that it is
//! in the same scope and is evaluated at most once.

use rustc_hash::FxHashMap;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::Minifier;
use super::inline::is_module_call;
use super::statement_fusion::get_first_evaluated_expr;
use crate::js::ast::{HasBinding, empty_stmt};
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind};

/// The maximum nesting of array and object literals in a value that is moved.
const MAX_LITERAL_DEPTH: u32 = 3;

#[derive(Clone, Copy)]
struct DeclarationIndex {
    stmt: usize,
    /// 0 for a function declaration.
    declarator: usize,
}

struct Sinker<'m, 'a> {
    minifier: &'m mut Minifier<'a>,
    stmts: &'m mut [Stmt],
    /// The declarations of the bindings whose read has not been found yet.
    candidates: FxHashMap<BindingId, DeclarationIndex>,
}

impl Minifier<'_> {
    pub(super) fn sink_values(&mut self, stmts: &mut [Stmt]) {
        // A moved function loses its name, which is acceptable only if it would be renamed anyway.
        if !self.config.options.minify.identifiers || self.config.options.keep_names {
            return;
        }
        let mut candidates = FxHashMap::default();
        for (index, stmt) in stmts.iter().enumerate() {
            if let Stmt::Decl(Decl::Fn(function)) = stmt
                && let Some(id) = self.get_sinkable_binding(&function.ident)
            {
                candidates.insert(id, DeclarationIndex { stmt: index, declarator: 0 });
            }
        }
        let mut sinker = Sinker { minifier: self, stmts, candidates };
        for index in 0..sinker.stmts.len() {
            sinker.sink_into_stmt(index);
        }
        for stmt in stmts {
            if let Stmt::Decl(Decl::Var(declaration)) = stmt {
                declaration.decls.retain(|declarator| !declarator.name.is_invalid());
            }
        }
    }

    fn get_sinkable_binding(&self, name: &Ident) -> Option<BindingId> {
        let id = name.binding_id()?;
        let binding = &self.scopes[id];
        (self.is_read_once(binding) && !binding.flags.contains(BindingFlags::CAPTURED)).then_some(id)
    }

    /// Whether `value` evaluates to the same result at any later time.
    fn is_invariant_expr(&self, value: &Expr, depth: u32) -> bool {
        match value {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
            Expr::Ident(name) => self.scopes.get_binding(name).is_some_and(|binding| {
                self.is_constant(binding) && matches!(binding.kind, BindingKind::Function | BindingKind::Parameter)
            }),
            Expr::Array(array) if depth > 0 => array
                .elems
                .iter()
                .flatten()
                .all(|element| element.spread.is_none() && self.is_invariant_expr(&element.expr, depth - 1)),
            Expr::Object(object) if depth > 0 => {
                object.props.iter().all(|property| match property.as_prop().map(Box::as_ref) {
                    Some(Prop::KeyValue(pair)) => {
                        !pair.key.is_computed() && self.is_invariant_expr(&pair.value, depth - 1)
                    }
                    Some(Prop::Method(method)) => !method.key.is_computed(),
                    _ => false,
                })
            }
            _ => false,
        }
    }
}

fn get_declarator(stmts: &mut [Stmt], index: DeclarationIndex) -> Option<&mut VarDeclarator> {
    stmts[index.stmt].as_mut_decl()?.as_mut_var()?.decls.get_mut(index.declarator)
}

impl Sinker<'_, '_> {
    /// Moves candidates into the statement at `index`, and adds its declarators as candidates.
    fn sink_into_stmt(&mut self, index: usize) {
        if !self.candidates.is_empty() && !self.stmts[index].is_decl() {
            let mut stmt = self.stmts[index].take();
            if let Some(expr) = get_first_evaluated_expr(&mut stmt) {
                self.visit_mut_expr(expr);
            }
            self.stmts[index] = stmt;
        }
        for declaration_index in (0..).map(|declarator| DeclarationIndex { stmt: index, declarator }) {
            let Some(declarator) = get_declarator(self.stmts, declaration_index) else { break };
            let mut value = declarator.init.take();
            if !self.candidates.is_empty() {
                value.visit_mut_with(self);
            }
            let Some(declarator) = get_declarator(self.stmts, declaration_index) else { break };
            if let (Pat::Ident(name), Some(value)) = (&declarator.name, &value)
                && let Some(id) = self.minifier.get_sinkable_binding(name)
                && self.minifier.is_invariant_expr(value, MAX_LITERAL_DEPTH)
            {
                self.candidates.insert(id, declaration_index);
            }
            declarator.init = value;
        }
    }

    /// Takes the value out of its declaration. A declarator is left with an invalid name, for `sink_values` to remove.
    fn take_value(&mut self, index: DeclarationIndex) -> Option<Expr> {
        if let Some(declarator) = get_declarator(self.stmts, index) {
            declarator.name.take();
            return declarator.init.take().map(|value| *value);
        }
        let function = std::mem::replace(&mut self.stmts[index.stmt], empty_stmt()).decl()?.fn_decl()?.function;
        Some(Expr::Fn(FnExpr { ident: None, function }))
    }
}

impl VisitMut for Sinker<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) => {
                if let Some(id) = name.binding_id()
                    && let Some(index) = self.candidates.remove(&id)
                    && let Some(value) = self.take_value(index)
                {
                    self.minifier.remove_declaration(name);
                    self.minifier.discard_references(&std::mem::replace(expr, value));
                }
            }
            Expr::Arrow(_) | Expr::Class(_) => {}
            // An inlined string would become an import that the source does not have.
            Expr::Call(call) if is_module_call(call) => {}
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_function(&mut self, _: &mut Function) {}
}
