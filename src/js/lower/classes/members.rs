//! Visits the members of a class, and moves fields, static blocks and private methods out of the class body.

use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::decorators::DecoratedElement;
use super::definition::ClassParts;
use super::plan::{ClassPlan, get_decorators_mut, get_dynamic_key_mut, get_public_key_mut};
use super::references::LoweredPrivate;
use super::{ClassLowering, HomeObject, MethodContext, NewTargetLowering};
use crate::js::ast::*;
use crate::js::lower::{function_names, queries};
use crate::options::target::Feature;

fn private_name_to_string(name: &PrivateName) -> Expr {
    string_literal(format!("#{}", name.name))
}

/// A field, or the storage of an auto-accessor.
struct Field {
    span: Span,
    /// The property key, or the private name as a string.
    key: Expr,
    /// The `WeakMap` that stores the value. `None` for a public property.
    store: Option<Ident>,
    value: Option<Box<Expr>>,
    is_static: bool,
    /// The variable that holds the result of the field's decorators.
    decoration: Option<Ident>,
}

impl ClassLowering<'_, '_> {
    fn declare_weak_collection(&mut self, name: String, class: &str, parts: &mut ClassParts) -> Ident {
        let variable = self.cx.create_variable(name);
        let collection = new_expr(self.cx.reference_global(class), [], DUMMY_SP);
        parts.privates.push(var_declarator(variable.clone(), Some(collection)));
        variable
    }

    fn get_or_declare_brand(&mut self, is_static: bool, parts: &mut ClassParts) -> Ident {
        let name = if is_static { "_static" } else { "_instances" };
        let existing = parts.brands[usize::from(is_static)].clone();
        let brand = existing.unwrap_or_else(|| self.declare_weak_collection(name.to_owned(), "WeakSet", parts));
        parts.brands[usize::from(is_static)].insert(brand).clone()
    }

    /// Brings the private names of a class into scope, and returns them.
    pub(super) fn declare_privates(&mut self, class: &Class, parts: &mut ClassParts) -> Vec<Atom> {
        let mut declared: indexmap::IndexMap<Atom, Option<LoweredPrivate>> = Default::default();
        for member in &class.body {
            let (name, is_static, kinds): (_, _, &[MethodKind]) = match member {
                ClassMember::PrivateProp(field) => (&field.key.name, field.is_static, &[]),
                ClassMember::PrivateMethod(method) => {
                    (&method.key.name, method.is_static, std::slice::from_ref(&method.kind))
                }
                ClassMember::AutoAccessor(AutoAccessor { key: Key::Private(key), is_static, .. }) => {
                    (&key.name, *is_static, &[MethodKind::Getter, MethodKind::Setter])
                }
                _ => continue,
            };
            let index = declared.len();
            let entry = declared.entry(name.clone()).or_default();
            if !parts.plan.lowers_members {
                continue;
            }
            // ES5 does not allow every non-ASCII name. `index` keeps the replacements distinct, so that rebinding
            // does not compare each one with all the others.
            let name = if name.is_ascii() { name.to_string() } else { format!("private{index}") };
            let store = match kinds {
                [] => self.declare_weak_collection(format!("_{name}"), "WeakMap", parts),
                _ => self.get_or_declare_brand(is_static, parts),
            };
            let private = entry.get_or_insert(LoweredPrivate { store, method: None, getter: None, setter: None });
            for kind in kinds {
                match kind {
                    MethodKind::Method => private.method = Some(self.cx.create_variable(format!("_{name}"))),
                    MethodKind::Getter => private.getter = Some(self.cx.create_variable(format!("_get_{name}"))),
                    MethodKind::Setter => private.setter = Some(self.cx.create_variable(format!("_set_{name}"))),
                }
            }
        }
        if parts.plan.lowers_members {
            self.lowered_private_count += declared.len();
        }
        let names = declared.keys().cloned().collect();
        for (name, private) in declared {
            self.privates.entry(name).or_default().push(private);
        }
        names
    }

    pub(super) fn undeclare_privates(&mut self, names: Vec<Atom>, plan: ClassPlan) {
        if plan.lowers_members {
            self.lowered_private_count -= names.len();
        }
        for name in names {
            if let Some(declarations) = self.privates.get_mut(&name) {
                declarations.pop();
            }
        }
    }

    /// Binds each decorator that is a member expression, because it is called with its object as `this`.
    pub(super) fn visit_decorators(&mut self, decorators: &mut [Decorator], plan: ClassPlan) {
        for Decorator { span, expr } in decorators {
            if plan.is_decorated
                && let Some(receiver) = self.cx.cache_receiver(expr)
            {
                **expr = call_expr(member_expr(Expr::take(expr), "bind"), [receiver], *span);
            }
            self.visit_mut_expr(expr);
        }
    }

    pub(super) fn visit_member(&mut self, member: &mut ClassMember, parts: &ClassParts) {
        let plan = parts.plan;
        if let Some(decorators) = get_decorators_mut(member) {
            self.visit_decorators(decorators, plan);
        }
        let mut key_name = None;
        if let Some(key) = get_public_key_mut(member) {
            key.visit_mut_with(self);
            key_name = function_names::infer_key_name(key);
        }
        let create_method_context = |is_static: bool, lowers_super: bool| {
            let home = Some(HomeObject { owner: parts.original.clone(), is_prototype: !is_static });
            MethodContext { home, lowers_super, ..MethodContext::default() }
        };
        let create_initializer_context = |is_static: bool| {
            let (this, lowers_super) = if is_static {
                (plan.lowers_members.then(|| parts.name.clone()), plan.lowers_members)
            } else {
                (parts.instance.clone(), plan.becomes_function)
            };
            MethodContext {
                this,
                new_target: NewTargetLowering::Undefined,
                ..create_method_context(is_static, lowers_super)
            }
        };
        let (value, is_static, name) = match member {
            ClassMember::Constructor(constructor) => {
                let mut method = create_method_context(false, plan.becomes_function);
                if let Some(instance) = &parts.instance {
                    method.this = Some(instance.clone());
                    method.this_init_position = queries::find_this_init_position(constructor);
                }
                if self.cx.should_lower(Feature::NewTarget) {
                    method.new_target = NewTargetLowering::InConstructor;
                }
                return self.visit_method_scope(method, |pass| constructor.visit_mut_children_with(pass));
            }
            ClassMember::Method(ClassMethod { function, is_static, .. }) => {
                let method = create_method_context(*is_static, plan.becomes_function);
                return self.visit_function(function, method, NewTargetLowering::Undefined);
            }
            ClassMember::PrivateMethod(PrivateMethod { function, is_static, .. }) => {
                let method = create_method_context(*is_static, plan.lowers_members);
                return self.visit_function(function, method, NewTargetLowering::Undefined);
            }
            ClassMember::StaticBlock(block) => {
                return self
                    .visit_method_scope(create_initializer_context(true), |pass| pass.visit_mut_static_block(block));
            }
            ClassMember::ClassProp(field) => (&mut field.value, field.is_static, key_name),
            ClassMember::PrivateProp(field) => {
                (&mut field.value, field.is_static, Some(private_name_to_string(&field.key)))
            }
            ClassMember::AutoAccessor(field) => {
                (&mut field.value, field.is_static, field.key.as_private().map(private_name_to_string).or(key_name))
            }
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => return,
        };
        let Some(value) = value else { return };
        self.visit_method_scope(create_initializer_context(is_static), |pass| {
            let was_in_initializer = std::mem::replace(&mut pass.cx.frame.is_in_initializer, true);
            pass.cx.name_hint = name;
            pass.visit_mut_expr(value);
            pass.cx.frame.is_in_initializer = was_in_initializer;
        });
    }

    /// Appends `member` to the body of `class`, or its lowered form to `parts`.
    pub(super) fn lower_member(
        &mut self,
        mut member: ClassMember,
        hoists_inputs: bool,
        class: &mut Class,
        parts: &mut ClassParts,
    ) {
        let plan = parts.plan;
        let mut decorators = None;
        if plan.is_decorated
            && let Some(list) = get_decorators_mut(&mut member)
            && !list.is_empty()
        {
            let variable = self.cx.create_short_variable();
            parts.inputs.push((variable.clone(), array_literal(list.drain(..).map(|decorator| *decorator.expr))));
            decorators = Some(variable);
        }
        if hoists_inputs && let Some(key) = get_dynamic_key_mut(&mut member) {
            self.hoist_key(key, parts);
        }
        let create_element = |kind, is_static, key: &Expr, private: Option<&LoweredPrivate>| {
            Some(DecoratedElement {
                kind,
                is_static,
                key: key.clone(),
                decorators: decorators.clone()?,
                private: private.cloned(),
            })
        };
        match member {
            ClassMember::Method(method) => {
                if decorators.is_some() {
                    let key = key_to_expr(method.key.clone());
                    let element = create_element(get_kind_name(method.kind), method.is_static, &key, None);
                    self.decorate_element(element, parts);
                }
                class.body.push(method.into());
            }
            ClassMember::PrivateMethod(PrivateMethod { key, function, kind, is_static, .. }) if plan.lowers_members => {
                self.define_private_function(&key, kind, function, parts);
                let name = private_name_to_string(&key);
                let element = create_element(get_kind_name(kind), is_static, &name, self.find_private(&key));
                self.decorate_element(element, parts);
            }
            ClassMember::ClassProp(ClassProp { span, key, value, is_static, .. })
                if plan.lowers_members || plan.assigns_fields =>
            {
                let key = key_to_expr(key);
                let decoration = self.decorate_element(create_element("field", is_static, &key, None), parts);
                let field = Field { span, key, store: None, value, is_static, decoration };
                self.initialize_field(field, class, parts);
            }
            ClassMember::PrivateProp(PrivateProp { span, key, value, is_static, .. }) if plan.lowers_members => {
                let private = self.find_private(&key);
                let store = private.map(|private| private.store.clone());
                let key = private_name_to_string(&key);
                let element = create_element("field", is_static, &key, private);
                let decoration = self.decorate_element(element, parts);
                let field = Field { span, key, store, value, is_static, decoration };
                self.initialize_field(field, class, parts);
            }
            ClassMember::PrivateProp(mut field) if plan.moves_instance_fields && !field.is_static => {
                if let Some(value) = field.value.take() {
                    let target =
                        MemberExpr { span: field.span, obj: Box::new(this_expr()), prop: field.key.clone().into() };
                    parts.instance_setup.push(expr_stmt(assign_reference(target.into(), *value, field.span)));
                }
                class.body.push(field.into());
            }
            ClassMember::AutoAccessor(AutoAccessor { span, key, value, is_static, .. }) if plan.lowers_members => {
                let private = key.as_private().and_then(|name| self.find_private(name)).cloned();
                let (key, store) = self.define_accessors(key, is_static, class, parts);
                let decoration =
                    self.decorate_element(create_element("accessor", is_static, &key, private.as_ref()), parts);
                let field = Field { span, key, store: Some(store), value, is_static, decoration };
                self.initialize_field(field, class, parts);
            }
            ClassMember::StaticBlock(StaticBlock { span, body }) if plan.lowers_members => {
                if body.stmts.iter().all(Stmt::is_expr) {
                    parts.static_setup.extend(body.stmts);
                } else {
                    let arrow = self.cx.create_arrow(Vec::new(), body.stmts, span);
                    parts.static_setup.push(expr_stmt(call_expr(arrow, [], span)));
                }
            }
            member => class.body.push(member),
        }
    }

    fn define_private_function(
        &mut self,
        key: &PrivateName,
        kind: MethodKind,
        function: Box<Function>,
        parts: &mut ClassParts,
    ) {
        let Some(private) = self.find_private(key).cloned() else { return };
        let (variable, prefix) = match kind {
            MethodKind::Method => (private.method, ""),
            MethodKind::Getter => (private.getter, "get "),
            MethodKind::Setter => (private.setter, "set "),
        };
        let value = self.cx.apply_name(function_expr(function), Some(string_literal(format!("{prefix}#{}", key.name))));
        parts.privates.extend(variable.map(|variable| var_declarator(variable, Some(value))));
    }

    /// Defines the getter and the setter of an auto-accessor. Returns its key and the `WeakMap` that stores its
    /// value.
    fn define_accessors(
        &mut self,
        key: Key,
        is_static: bool,
        class: &mut Class,
        parts: &mut ClassParts,
    ) -> (Expr, Ident) {
        let (store, value) =
            (self.declare_weak_collection("_storage".to_owned(), "WeakMap", parts), self.cx.create_variable("value"));
        let getter_body = return_stmt(helper_call("__privateGet", [this_expr(), identifier_expr(&store)], DUMMY_SP));
        let setter_args = [this_expr(), identifier_expr(&store), identifier_expr(&value)];
        let setter_body = expr_stmt(helper_call("__privateSet", setter_args, DUMMY_SP));
        for (kind, params, body) in [
            (MethodKind::Getter, Vec::new(), getter_body),
            (MethodKind::Setter, identifier_patterns([value]), setter_body),
        ] {
            let function = function_node(params, vec![body], DUMMY_SP);
            match &key {
                Key::Private(name) => self.define_private_function(name, kind, function, parts),
                Key::Public(key) => {
                    let method = ClassMethod { key: key.clone(), function, kind, is_static, ..Default::default() };
                    class.body.push(method.into());
                }
            }
        }
        match key {
            Key::Private(name) => (private_name_to_string(&name), store),
            Key::Public(key) => (key_to_expr(key), store),
        }
    }

    fn initialize_field(&mut self, field: Field, class: &mut Class, parts: &mut ClassParts) {
        let Field { span, key, store, value, is_static, decoration } = field;
        let mut value = value.map(|value| *value);
        let is_assigned = store.is_none() && parts.plan.assigns_fields;
        let stays_in_class = is_static && !parts.plan.lowers_members;
        let target = if stays_in_class {
            this_expr()
        } else if is_static {
            Ident { span: DUMMY_SP, ..parts.name.clone() }.into()
        } else {
            parts.create_instance_expr()
        };
        if !is_assigned {
            value = value.map(|value| self.cx.apply_name(value, Some(key.clone())));
        }
        if let Some(decoration) = &decoration {
            let args = [identifier_expr(decoration), target.clone()].into_iter().chain(value);
            value = Some(helper_call("__initializeField", args, span));
        }
        let extra_initializers = decoration.map(|decoration| {
            helper_call("__runInitializers", [member_expr(decoration.into(), "extras"), target.clone()], DUMMY_SP)
        });
        let definition = match (store, value) {
            (Some(store), value) => helper_call("__privateAdd", [target, store.into()].into_iter().chain(value), span),
            (None, None) if is_assigned => return,
            (None, Some(value)) if is_assigned => assign_reference(keyed_member_expr(target, key), value, span),
            (None, value) => helper_call("__publicField", [target, key].into_iter().chain(value), span),
        };
        let stmts = [expr_stmt_at(definition, span)].into_iter().chain(extra_initializers.map(expr_stmt));
        if stays_in_class {
            class.body.push(StaticBlock { span, body: block_node(stmts.collect()) }.into());
        } else if is_static {
            parts.static_setup.extend(stmts);
        } else {
            parts.instance_setup.extend(stmts);
        }
    }
}

fn get_kind_name(kind: MethodKind) -> &'static str {
    match kind {
        MethodKind::Method => "method",
        MethodKind::Getter => "getter",
        MethodKind::Setter => "setter",
    }
}
