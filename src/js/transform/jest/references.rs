//! Rewrites the uses of imported and exported bindings, and `import()`, for CommonJS output.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use crate::base::escape;
use crate::js::ast::{self, BindingKey, HasBinding};
use crate::js::semantic::scopes::{BindingId, Scopes};

/// `object.name`
pub(super) struct PropertyReference {
    pub object: Ident,
    pub name: Atom,
}

impl PropertyReference {
    fn create_member(&self, span: Span) -> MemberExpr {
        let object = Ident { span, ..self.object.clone() }.into();
        if escape::is_identifier_name(&self.name) {
            ast::member_node(object, self.name.clone(), span)
        } else {
            ast::computed_member_node(object, ast::string_literal_at(self.name.clone(), span), span)
        }
    }
}

/// Returns a reference to the global `name`. Rebinding renames any declaration that would shadow it.
pub(super) fn create_global(name: &str) -> Ident {
    ast::bound_identifier(name, BindingKey::UNBOUND, DUMMY_SP)
}

/// `exports.name = value`
pub(super) fn create_export_assignment(name: &Atom, value: Expr) -> Expr {
    let property = PropertyReference { object: create_global("exports"), name: name.clone() };
    ast::assign_expr(property.create_member(DUMMY_SP), value, DUMMY_SP)
}

pub(super) struct ReferenceRewriter<'a> {
    pub scopes: &'a Scopes,
    /// The bindings whose references become property accesses.
    pub properties: FxHashMap<BindingId, PropertyReference>,
    /// The properties of `exports` that hold a copy of each binding.
    pub export_names: FxHashMap<BindingId, Vec<Atom>>,
    pub lowers_dynamic_import: bool,
    pub prefers_default_property: bool,
    /// The variables that the current assignment target writes. `None` outside a target.
    pub written_bindings: Option<Vec<BindingId>>,
}

impl ReferenceRewriter<'_> {
    pub fn get_export_names(&self, id: BindingId) -> &[Atom] {
        self.export_names.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Returns an assignment to each export of `bindings`.
    pub fn create_export_updates(&self, bindings: impl IntoIterator<Item = BindingId>) -> Vec<Expr> {
        let mut assignments = Vec::new();
        for id in bindings {
            for name in self.get_export_names(id) {
                let variable = self.scopes.create_identifier(id, DUMMY_SP);
                assignments.push(create_export_assignment(name, variable.into()));
            }
        }
        assignments
    }

    pub fn create_interop_call(&self, helper: &str, required: &Ident) -> Expr {
        self.create_helper_call(helper, vec![required.clone().into()], DUMMY_SP)
    }

    fn create_helper_call(&self, helper: &str, mut arguments: Vec<Expr>, span: Span) -> Expr {
        if self.prefers_default_property {
            arguments.push(ast::boolean_literal(true));
        }
        ast::helper_call(helper, arguments, span)
    }

    fn get_property(&self, ident: &Ident) -> Option<&PropertyReference> {
        self.properties.get(&ident.binding_id()?)
    }

    fn create_replacement(&self, ident: &Ident) -> Option<MemberExpr> {
        Some(self.get_property(ident)?.create_member(ident.span))
    }

    /// Returns the replacement of `ident` if it is inside an assignment target. Records the write if there is none.
    fn rewrite_target(&mut self, ident: &Ident) -> Option<MemberExpr> {
        let replacement = self.create_replacement(ident);
        let written_bindings = self.written_bindings.as_mut()?;
        if replacement.is_none() {
            written_bindings.extend(ident.binding_id());
        }
        replacement
    }

    /// Calls `visit` for an assignment target, and returns the export updates that must follow the assignment.
    fn visit_target(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Expr> {
        let outer_bindings = self.written_bindings.replace(Vec::new());
        visit(self);
        let bindings = std::mem::replace(&mut self.written_bindings, outer_bindings);
        self.create_export_updates(bindings.unwrap_or_default())
    }

    /// Rewrites an expression that is read or, directly within an assignment target, written.
    fn rewrite_operand(&mut self, operand: &mut Expr) {
        if let Expr::Ident(ident) = operand
            && self.written_bindings.is_some()
        {
            if let Some(member) = self.rewrite_target(ident) {
                *operand = member.into();
            }
        } else {
            self.visit_mut_expr(operand);
        }
    }

    /// Wraps `callee` as `(0, callee)` if it becomes a property access, so that the call does not pass the module as
    /// `this`.
    fn make_callee_indirect(&self, callee: &mut Expr) {
        if callee.as_ident().is_some_and(|ident| self.get_property(ident).is_some()) {
            let span = callee.span();
            *callee = ast::indirect_expr(callee.take(), span);
        }
    }

    fn rewrite_loop(&mut self, head: &mut ForHead, iterable: &mut Expr, body: &mut Stmt) {
        let updates = match head {
            ForHead::Pat(target) => self.visit_target(|rewriter| rewriter.visit_mut_pat(target)),
            _ => {
                head.visit_mut_with(self);
                Vec::new()
            }
        };
        self.visit_mut_expr(iterable);
        self.visit_mut_stmt(body);
        if !updates.is_empty() {
            let updates = updates.into_iter().map(|update| ast::expr_stmt_at(update, DUMMY_SP));
            *body = ast::block_stmt(updates.chain([body.take()]).collect(), DUMMY_SP);
        }
    }

    fn create_jsx_replacement(&self, ident: &Ident) -> Option<JSXMemberExpr> {
        let PropertyReference { object, name } = self.get_property(ident)?;
        let prop = IdentName::new(name.clone(), ident.span);
        Some(JSXMemberExpr { span: ident.span, obj: JSXObject::Ident(object.clone()), prop })
    }
}

impl VisitMut for ReferenceRewriter<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let outer_bindings = self.written_bindings.take();
        let mut updates = Vec::new();
        match expr {
            Expr::Ident(ident) => {
                if let Some(member) = self.create_replacement(ident) {
                    *expr = member.into();
                }
            }
            Expr::Assign(assignment) => {
                updates = self.visit_target(|rewriter| assignment.left.visit_mut_with(rewriter));
                self.visit_mut_expr(&mut assignment.right);
            }
            Expr::Update(update) => updates = self.visit_target(|rewriter| rewriter.rewrite_operand(&mut update.arg)),
            Expr::Call(CallExpr { callee: Callee::Import(keyword), args, span, .. })
                if self.lowers_dynamic_import && keyword.phase == ImportPhase::Evaluation && !args.is_empty() =>
            {
                let mut specifier = *args[0].expr.take();
                self.visit_mut_expr(&mut specifier);
                *expr =
                    self.create_helper_call("__importLater", vec![create_global("require").into(), specifier], *span);
            }
            _ => expr.visit_mut_children_with(self),
        }
        if !updates.is_empty() {
            // `[x++, exports.x = x][0]` keeps the value of the expression without a temporary variable.
            let span = expr.span();
            let array = ast::array_literal([expr.take()].into_iter().chain(updates));
            *expr = ast::computed_member_node(array, ast::integer_literal(0), span).into();
        }
        self.written_bindings = outer_bindings;
    }

    fn visit_mut_callee(&mut self, callee: &mut Callee) {
        if let Callee::Expr(callee) = callee {
            self.make_callee_indirect(callee);
            self.visit_mut_expr(callee);
        }
    }

    fn visit_mut_opt_call(&mut self, call: &mut OptCall) {
        self.make_callee_indirect(&mut call.callee);
        call.visit_mut_children_with(self);
    }

    fn visit_mut_tagged_tpl(&mut self, template: &mut TaggedTpl) {
        self.make_callee_indirect(&mut template.tag);
        template.visit_mut_children_with(self);
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        if let Prop::Shorthand(ident) = prop
            && let Some(member) = self.create_replacement(ident)
        {
            // `__proto__: value` would set the prototype, which the shorthand does not.
            let key = match ident.sym.as_str() {
                "__proto__" => ast::computed_key(ast::string_literal_at("__proto__", ident.span)),
                _ => PropName::Ident(ident.clone().into()),
            };
            *prop = Prop::KeyValue(KeyValueProp { key, value: member.into() });
        } else {
            prop.visit_mut_children_with(self);
        }
    }

    fn visit_mut_simple_assign_target(&mut self, target: &mut SimpleAssignTarget) {
        if let SimpleAssignTarget::Ident(ident) = target
            && let Some(member) = self.rewrite_target(ident)
        {
            *target = member.into();
        } else {
            target.visit_mut_children_with(self);
        }
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Ident(ident) => {
                if let Some(member) = self.rewrite_target(ident) {
                    *pattern = Pat::Expr(member.into());
                }
            }
            Pat::Expr(target) => self.rewrite_operand(target),
            _ => pattern.visit_mut_children_with(self),
        }
    }

    fn visit_mut_object_pat_prop(&mut self, prop: &mut ObjectPatProp) {
        prop.visit_mut_children_with(self);
        if let ObjectPatProp::Assign(AssignPatProp { span, key, value }) = prop
            && let Some(member) = self.rewrite_target(key)
        {
            let mut target = Pat::Expr(member.into());
            if let Some(right) = value.take() {
                target = AssignPat { span: *span, left: Box::new(target), right }.into();
            }
            let key = PropName::Ident(key.id.clone().into());
            *prop = ObjectPatProp::KeyValue(KeyValuePatProp { key, value: Box::new(target) });
        }
    }

    fn visit_mut_for_in_stmt(&mut self, stmt: &mut ForInStmt) {
        self.rewrite_loop(&mut stmt.left, &mut stmt.right, &mut stmt.body);
    }

    fn visit_mut_for_of_stmt(&mut self, stmt: &mut ForOfStmt) {
        self.rewrite_loop(&mut stmt.left, &mut stmt.right, &mut stmt.body);
    }

    fn visit_mut_jsx_element_name(&mut self, name: &mut JSXElementName) {
        if let JSXElementName::Ident(ident) = name
            && let Some(member) = self.create_jsx_replacement(ident)
        {
            *name = member.into();
        } else {
            name.visit_mut_children_with(self);
        }
    }

    fn visit_mut_jsx_object(&mut self, object: &mut JSXObject) {
        if let JSXObject::Ident(ident) = object
            && let Some(member) = self.create_jsx_replacement(ident)
        {
            *object = JSXObject::JSXMemberExpr(Box::new(member));
        } else {
            object.visit_mut_children_with(self);
        }
    }
}
