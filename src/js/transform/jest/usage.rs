//! Collects what a top-level statement declares and references, to decide whether it can run before an import.

use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::WRAPPER_PARAMETERS;
use super::coverage_map::is_counter;
use super::hoisting::JestBindings;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scopes::{BindingId, ScopeId, Scopes};
use crate::js::semantic::side_effects;

const GLOBAL_OBJECTS: [&str; 4] = ["globalThis", "global", "window", "self"];

#[derive(Default)]
pub(super) struct References {
    /// The top-level bindings that are read or written.
    pub bindings: Vec<BindingId>,
    /// A property of the global object, or a global that another module may have defined, is read.
    pub reads_global_state: bool,
}

#[derive(Default)]
pub(super) struct Usage {
    /// The references outside functions.
    pub immediate: References,
    /// The references inside functions.
    pub deferred: References,
    /// Outside functions, there is an assignment, a read of `process`, or a call other than `jest.fn()`.
    pub has_effects: bool,
}

impl Usage {
    pub fn analyze(item: &ModuleItem, jest: &JestBindings, scopes: &Scopes) -> Self {
        let mut collector = UsageCollector { jest, scopes, usage: Self::default(), is_in_function: false };
        item.visit_with(&mut collector);
        collector.usage
    }
}

/// Returns the top-level bindings that `item` declares, including those of a `var` in a nested block.
pub(super) fn collect_declared_bindings(item: &ModuleItem) -> Vec<BindingId> {
    let mut bindings = Vec::new();
    let mut add_binding = |ident: &Ident| bindings.extend(ident.binding_id());
    if let Some(decl) = ast::get_declaration(item) {
        ast::for_each_declared_name(decl, &mut add_binding);
    } else if let ModuleItem::Stmt(stmt) = item {
        ast::for_each_var_name(stmt, &mut add_binding);
    } else if let ModuleItem::ModuleDecl(ModuleDecl::Import(import)) = item {
        for specifier in &import.specifiers {
            add_binding(specifier.local());
        }
    }
    bindings
}

struct UsageCollector<'a> {
    jest: &'a JestBindings,
    scopes: &'a Scopes,
    usage: Usage,
    is_in_function: bool,
}

impl UsageCollector<'_> {
    fn get_references_mut(&mut self) -> &mut References {
        if self.is_in_function { &mut self.usage.deferred } else { &mut self.usage.immediate }
    }

    fn record_binding(&mut self, ident: &Ident) {
        if let Some(id) = ident.binding_id()
            && self.scopes[id].scope == ScopeId::MODULE
        {
            self.get_references_mut().bindings.push(id);
        }
    }

    fn visit_deferred(&mut self, function: &impl VisitWith<Self>) {
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        function.visit_children_with(self);
        self.is_in_function = was_in_function;
    }

    fn is_global_state(&self, expr: &Expr) -> bool {
        if let Expr::Member(member) = expr {
            return ast::get_global_name(&member.obj).is_some_and(|name| GLOBAL_OBJECTS.contains(&name));
        }
        ast::get_global_name(expr).is_some_and(|name| {
            let is_provided = name == "process" || WRAPPER_PARAMETERS.contains(&name) || GLOBAL_OBJECTS.contains(&name);
            // Reading a global has an effect only if it is not a standard one, and so may throw.
            !is_provided
                && matches!(side_effects::analyze_expr(expr, self.scopes), side_effects::EffectSummary::WritesState)
        })
    }

    fn has_effect(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Call(_) => !self.jest.is_call_chain(expr, |method| method == "fn" || method.starts_with("mock")),
            Expr::New(_) | Expr::TaggedTpl(_) | Expr::OptChain(_) | Expr::Assign(_) | Expr::Update(_) => true,
            Expr::Unary(unary) => unary.op == UnaryOp::Delete,
            _ => ast::is_global(expr, "process"),
        }
    }
}

impl Visit for UsageCollector<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        if is_counter(expr) {
            return;
        }
        self.get_references_mut().reads_global_state |= self.is_global_state(expr);
        self.usage.has_effects |= !self.is_in_function && self.has_effect(expr);
        match expr {
            Expr::Ident(ident) => self.record_binding(ident),
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, prop: &Prop) {
        match prop {
            Prop::Shorthand(ident) => self.visit_expr(&ident.clone().into()),
            _ => prop.visit_children_with(self),
        }
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        match target {
            SimpleAssignTarget::Ident(ident) => self.record_binding(ident),
            _ => target.visit_children_with(self),
        }
    }

    fn visit_function(&mut self, function: &Function) {
        self.visit_deferred(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.visit_deferred(arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.visit_deferred(constructor);
    }
}
