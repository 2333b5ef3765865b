//! Binds classes.

use swc_core::ecma::ast::*;

use super::Binder;
use super::function::Body;
use super::pattern::PatternKind;
use crate::js::ast::{self, BindingKey, HasBinding};
use crate::js::semantic::early_errors::AllowedSyntax;
use crate::js::semantic::scope_builder::EntryKind;
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, ScopeKind};

impl Binder<'_> {
    pub(super) fn bind_class_decl(&mut self, ident: &mut Ident, class: &mut Class) {
        let outer_key = ident.binding_key();
        self.bind_declared_name(ident, PatternKind::Lexical);
        let Some(outer) = ident.binding_id() else { return };
        if self.must_protect_class_name(class) {
            self.scopes[outer].flags |= BindingFlags::KEEPS_CLASS_NAME;
        }
        self.bind_decorators(&mut class.decorators);
        // A legacy decorator may replace the class, and the members then refer to the replacement.
        if self.uses_legacy_decorators() && !class.decorators.is_empty() {
            class.set_binding_key(BindingKey::UNRESOLVED);
            return self.bind_class(class, Some(outer));
        }
        let checkpoint = self.scopes.enter_scope(ScopeKind::InnerName);
        let name_scope = self.scopes.current;
        let inner_key = if class.is_unresolved() { outer_key } else { class.binding_key() };
        let inner =
            self.scopes.create_binding(&ast::rebind_identifier(ident, inner_key), BindingKind::InnerName, name_scope);
        self.scopes.push_entry(&ident.sym, inner_key, EntryKind::ClassName { inner, outer, outer_key }, None);
        self.bind_class(class, Some(inner));

        let is_name_observable = self.keeps_class_name(ident) || self.scopes[name_scope].has_direct_eval;
        let binding = &mut self.scopes[inner];
        if is_name_observable {
            binding.flags |= BindingFlags::MUST_NOT_BE_RENAMED;
        }
        let is_used = is_name_observable || binding.is_referenced();
        class.set_binding_key(if is_used { inner.into() } else { BindingKey::UNRESOLVED });
        self.leave_scope(checkpoint);
    }

    pub(super) fn bind_class_expr(&mut self, expr: &mut ClassExpr) {
        self.bind_decorators(&mut expr.class.decorators);
        let name_scope = expr.ident.as_mut().map(|ident| self.enter_name_scope(ident));
        let name_binding = expr.ident.as_ref().and_then(Ident::binding_id);
        if let Some(id) = name_binding
            && (self.input.options.keep_names || self.must_protect_class_name(&expr.class))
        {
            self.scopes[id].flags |= BindingFlags::MUST_NOT_BE_RENAMED;
        }
        expr.class.set_binding_key(BindingKey::UNRESOLVED);
        self.bind_class(&mut expr.class, name_binding);
        if let Some(checkpoint) = name_scope {
            self.leave_scope(checkpoint);
        }
    }

    /// Whether the minifier could change the `name` of `class`, which its decorators may read.
    fn must_protect_class_name(&self, class: &Class) -> bool {
        let minify = self.input.options.minify;
        (minify.identifiers || minify.syntax) && ast::is_decorated_class(class)
    }

    /// `ident` is the bound name of a class declaration.
    pub(super) fn keeps_class_name(&self, ident: &Ident) -> bool {
        self.input.options.keep_names || self.scopes.has_flag(ident, BindingFlags::KEEPS_CLASS_NAME)
    }

    /// `name_binding` is the binding by which the members refer to `class`.
    fn bind_class(&mut self, class: &mut Class, name_binding: Option<BindingId>) {
        let was_strict = self.scopes.set_strict(true);
        if let Some(super_class) = &mut class.super_class {
            self.bind_expr(super_class);
        }
        self.erase_type_only_members(class);
        self.early_errors.enter_class(class, &mut self.reporter);
        if self.reporter.warnings_enabled {
            self.reporter.lint_class(class);
        }
        let has_legacy_decorators = self.uses_legacy_decorators();
        self.info.has_typescript_classes |= has_legacy_decorators && !class.decorators.is_empty();
        for member in &mut class.body {
            self.check_class_member_name(member);
            self.bind_typescript_member_syntax(member);
            self.bind_class_member(member, class.super_class.is_some());
            if self.reporter.warnings_enabled
                && let Some(id) = name_binding
            {
                self.reporter.lint_computed_key(member, id);
            }
        }
        if has_legacy_decorators && self.input.file.emit_decorator_metadata {
            self.add_decorator_metadata(class);
        }
        self.early_errors.leave_class();
        self.scopes.set_strict(was_strict);
    }

    fn bind_class_member(&mut self, member: &mut ClassMember, is_derived: bool) {
        match member {
            ClassMember::Constructor(constructor) => self.bind_constructor(constructor, is_derived),
            ClassMember::Method(method) => {
                self.bind_decorators(&mut method.function.decorators);
                self.bind_property_key(&mut method.key);
                self.bind_function(&mut method.function, true);
            }
            ClassMember::PrivateMethod(method) => {
                self.bind_decorators(&mut method.function.decorators);
                self.bind_function(&mut method.function, true);
            }
            ClassMember::ClassProp(field) => {
                self.bind_decorators(&mut field.decorators);
                self.bind_property_key(&mut field.key);
                self.bind_field_initializer(&mut field.value);
            }
            ClassMember::PrivateProp(field) => {
                self.bind_decorators(&mut field.decorators);
                self.bind_field_initializer(&mut field.value);
            }
            ClassMember::AutoAccessor(accessor) => {
                self.bind_decorators(&mut accessor.decorators);
                if let Key::Public(key) = &mut accessor.key {
                    self.bind_property_key(key);
                }
                self.bind_field_initializer(&mut accessor.value);
            }
            ClassMember::StaticBlock(block) => {
                let checkpoint = self.enter_function(false, AllowedSyntax::SUPER_PROPERTY);
                self.bind_function_body(&mut block.body.stmts);
                self.leave_function(checkpoint);
            }
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => {}
        }
    }

    fn bind_constructor(&mut self, constructor: &mut Constructor, is_derived: bool) {
        let Some(body) = &mut constructor.body else { return };
        let mut allowed = AllowedSyntax::SUPER_PROPERTY;
        allowed.set(AllowedSyntax::SUPER_CALL, is_derived);
        let checkpoint = self.enter_function(false, allowed);
        let outer_constructor = self.jsx.constructor_scope.replace(self.scopes.current);
        self.bind_parameters_and_body(&mut constructor.params, Body::Block(&mut body.stmts), true);
        self.jsx.constructor_scope = outer_constructor;
        self.leave_function(checkpoint);
    }

    fn bind_field_initializer(&mut self, initializer: &mut Option<Box<Expr>>) {
        if let Some(initializer) = initializer {
            let checkpoint = self.enter_function(false, AllowedSyntax::SUPER_PROPERTY);
            self.bind_expr(initializer);
            self.leave_function(checkpoint);
        }
    }

    pub fn bind_decorators(&mut self, decorators: &mut [Decorator]) {
        for decorator in decorators {
            self.bind_expr(&mut decorator.expr);
        }
    }
}
