//! Builds the definition of a lowered class.
//!
//! A class that needs code before or after its body is defined in an IIFE. Each evaluation then has separate private
//! names and keys, moved code can reference the inner class name, and tree shaking can remove the whole definition:
//!
//! ```js
//! let A = /* @__PURE__ */ (() => { var _x = new WeakMap(); class A { … } __publicField(A, "y", 1); return A })();
//! ```

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::VisitMutWith;

use super::decorators::Decorations;
use super::plan::{ClassPlan, get_dynamic_key_mut};
use super::{ClassLowering, constructor};
use crate::js::ast::*;
use crate::js::lower::queries;
use crate::js::semantic::scopes::BindingFlags;
use crate::js::semantic::side_effects;
use crate::options::target::Feature;

/// The code and variables that are extracted from a class.
pub(super) struct ClassParts {
    pub plan: ClassPlan,
    /// The variable through which the members reference the class.
    pub name: Ident,
    /// The class had decorators, so its `name` is preserved even when minifying.
    pub keeps_name: bool,
    /// The variable that holds the class before class decorators replace it.
    pub original: Ident,
    /// The variable that replaces `this` in a derived constructor that is lowered to a function.
    pub instance: Option<Ident>,
    /// Decorators, the superclass and computed keys, in evaluation order.
    pub inputs: Vec<(Ident, Expr)>,
    pub privates: Vec<VarDeclarator>,
    /// The `WeakSet` brands for private methods, indexed by `is_static`.
    pub brands: [Option<Ident>; 2],
    pub decorations: Option<Decorations>,
    pub instance_setup: Vec<Stmt>,
    pub static_setup: Vec<Stmt>,
}

impl ClassParts {
    pub fn create_instance_expr(&self) -> Expr {
        self.instance.as_ref().map_or_else(this_expr, identifier_expr)
    }

    /// Whether the class needs an enclosing scope for generated variables.
    fn has_scope(&self) -> bool {
        self.plan.becomes_function || !self.inputs.is_empty() || !self.privates.is_empty()
    }
}

/// The assignments to the aliases that [`ClassLowering::alias_inner_variables`] creates.
#[derive(Default)]
struct Aliases {
    before_inputs: Vec<Expr>,
    after_class: Vec<Stmt>,
}

/// Whether `member` has static code that must stay in strict mode when it moves out of the class.
fn has_strict_static_code(member: &ClassMember) -> bool {
    match member {
        ClassMember::ClassProp(field) => {
            field.is_static && field.value.as_deref().is_some_and(queries::is_strict_mode_sensitive)
        }
        ClassMember::StaticBlock(block) => block.body.stmts.iter().any(|stmt| match stmt {
            Stmt::Expr(statement) => queries::is_strict_mode_sensitive(&statement.expr),
            _ => true,
        }),
        _ => false,
    }
}

impl ClassLowering<'_, '_> {
    pub(super) fn lower_class_expr(
        &mut self,
        mut class: Box<Class>,
        inner_name: Option<Ident>,
        hint: Option<Expr>,
    ) -> Expr {
        let (plan, is_pure) = self.plan_class(&mut class);
        let name = inner_name.clone().unwrap_or_else(|| self.cx.create_variable("_class"));
        let parts = self.extract_parts(&mut class, plan, name);
        let needs_inner_name = inner_name.is_none() && self.referenced_names.contains(&parts.name.binding_key());
        if !parts.has_scope() && parts.static_setup.is_empty() && !needs_inner_name {
            return ClassExpr { ident: inner_name, class }.into();
        }
        let hint = inner_name.is_none().then(|| hint.unwrap_or_else(|| string_literal("")));
        self.wrap_in_iife(class, parts, hint, is_pure)
    }

    /// Returns the lowered declaration and the statements to insert after it.
    pub(super) fn lower_class_decl(&mut self, mut class: Box<Class>, outer: Ident) -> (Decl, Vec<Stmt>) {
        let (plan, is_pure) = self.plan_class(&mut class);
        let has_inner_name = !class.is_unresolved();
        let is_plain = |member: &mut ClassMember| {
            let is_public = matches!(
                member,
                ClassMember::Constructor(_)
                    | ClassMember::Method(_)
                    | ClassMember::ClassProp(_)
                    | ClassMember::StaticBlock(_)
            );
            is_public && get_dynamic_key_mut(member).is_none()
        };
        let needs_strict_mode = !self.is_strict && plan.lowers_members && class.body.iter().any(has_strict_static_code);
        // Without an IIFE, the static initializers follow the declaration.
        let needs_iife = has_inner_name
            || plan.becomes_function
            || plan.is_decorated
            || needs_strict_mode
            || is_pure && self.cx.input.options.tree_shaking;
        let is_unwrapped = !needs_iife
            && self.cx.get_binding(&outer).is_none_or(|binding| binding.write_count == 0)
            && class.body.iter_mut().all(is_plain);
        let name = match (has_inner_name, is_unwrapped) {
            (true, _) => rebind_identifier(&outer, class.binding_key()),
            (false, true) => outer.clone(),
            (false, false) => Ident { span: outer.span, ..self.cx.create_variable(outer.sym.clone()) },
        };
        let mut parts = self.extract_parts(&mut class, plan, name);
        parts.keeps_name |= self.cx.has_flag(&outer, BindingFlags::KEEPS_CLASS_NAME);
        if is_unwrapped || !parts.has_scope() && parts.static_setup.is_empty() {
            if self.referenced_names.contains(&parts.name.binding_key()) {
                class.set_binding_key(parts.name.binding_key());
            }
            return (ClassDecl { ident: outer, declare: false, class }.into(), parts.static_setup);
        }
        let span = class.span;
        let hint = self.cx.has_flag(&outer, BindingFlags::DEFAULT_EXPORT).then(|| string_literal("default"));
        let value = self.wrap_in_iife(class, parts, hint, is_pure);
        self.cx.record_feature(Feature::ConstAndLet);
        (var_decl(VarDeclKind::Let, vec![var_declarator(outer, Some(value))], span), Vec::new())
    }

    /// Returns the plan for `class`, and whether it is a top-level class whose definition has no side effects.
    fn plan_class(&self, class: &mut Class) -> (ClassPlan, bool) {
        let is_pure = self.is_top_level && side_effects::analyze_class(class, self.cx.scopes).is_removable();
        (ClassPlan::analyze_class(class, self.cx), is_pure)
    }

    fn extract_parts(&mut self, class: &mut Class, plan: ClassPlan, name: Ident) -> ClassParts {
        let is_replaceable = plan.is_decorated && !class.decorators.is_empty();
        let mut parts = ClassParts {
            plan,
            original: if is_replaceable { self.cx.create_variable("_class") } else { name.clone() },
            name,
            keeps_name: is_decorated_class(class),
            instance: (plan.becomes_function && class.super_class.is_some()).then(|| self.cx.create_variable("_this")),
            inputs: Vec::new(),
            privates: Vec::new(),
            brands: [None, None],
            decorations: None,
            instance_setup: Vec::new(),
            static_setup: Vec::new(),
        };
        let outer = (std::mem::replace(&mut self.is_strict, true), std::mem::take(&mut self.is_top_level));
        self.visit_decorators(&mut class.decorators, plan);
        class.super_class.visit_mut_with(self);
        let private_names = self.declare_privates(class, &mut parts);
        for member in &mut class.body {
            self.visit_member(member, &parts);
        }

        if plan.is_decorated {
            parts.decorations = Some(Decorations::new(class.decorators.take(), &mut parts, self.cx));
        }
        let moves_key = |member: &mut ClassMember| {
            let moves = member.is_class_prop() && (plan.lowers_members || plan.assigns_fields)
                || member.is_auto_accessor() && plan.lowers_members;
            moves && get_dynamic_key_mut(member).is_some()
        };
        let hoists_inputs = plan.becomes_function || plan.is_decorated || class.body.iter_mut().any(moves_key);
        if hoists_inputs {
            self.hoist_superclass(class, &mut parts);
        }
        for member in class.body.take() {
            self.lower_member(member, hoists_inputs, class, &mut parts);
        }
        constructor::insert_instance_setup(class, &mut parts, self.cx);

        self.undeclare_privates(private_names, plan);
        (self.is_strict, self.is_top_level) = outer;
        parts
    }

    fn hoist_superclass(&mut self, class: &mut Class, parts: &mut ClassParts) {
        if let Some(superclass) = class.super_class.as_deref_mut() {
            let variable = self.cx.create_variable("_super");
            parts.inputs.push((variable.clone(), std::mem::replace(superclass, variable.into())));
        }
    }

    pub(super) fn hoist_key(&mut self, key: &mut Expr, parts: &mut ClassParts) {
        let (variable, span) = (self.cx.create_short_variable(), key.span());
        let value = std::mem::replace(key, identifier_expr(&variable));
        let value = if side_effects::is_primitive_key(&value) { value } else { helper_call("__toKey", [value], span) };
        parts.inputs.push((variable, value));
    }

    /// Wraps the definition of `class` in an IIFE. `hint` is the value of its `name`, or `None` if it can be declared
    /// as `parts.name`.
    fn wrap_in_iife(
        &mut self,
        mut class: Box<Class>,
        mut parts: ClassParts,
        hint: Option<Expr>,
        is_pure: bool,
    ) -> Expr {
        let span = class.span;
        let has_suspension = queries::may_suspend(&class.super_class)
            || class.body.iter_mut().filter_map(get_dynamic_key_mut).any(|key| queries::may_suspend(&*key));
        if has_suspension {
            self.hoist_superclass(&mut class, &mut parts);
            for key in class.body.iter_mut().filter_map(get_dynamic_key_mut) {
                self.hoist_key(key, &mut parts);
            }
        }
        // An input that contains `yield` or `await` cannot move into the IIFE, so the inputs become its arguments.
        let (mut params, mut args, mut aliases) = (Vec::new(), Vec::new(), Aliases::default());
        if parts.inputs.iter().any(|(_, value)| queries::may_suspend(value)) {
            aliases = self.alias_inner_variables(&mut parts);
            (params, args) = parts.inputs.drain(..).unzip();
        }
        let mut stmts = Vec::new();
        if !self.is_strict {
            stmts.push(expr_stmt(string_literal("use strict")));
        }
        let mut decls = parts.privates.take();
        decls.extend(parts.inputs.drain(..).map(|(name, value)| var_declarator(name, Some(value))));
        if !decls.is_empty() {
            stmts.push(var_stmt(VarDeclKind::Var, decls));
        }

        let is_replaceable = !parts.original.has_same_binding(&parts.name);
        let needs_name = is_replaceable || parts.keeps_name && !self.cx.should_keep_names();
        let hint = hint.or_else(|| needs_name.then(|| string_literal(parts.name.sym.clone())));
        let has_superclass = class.super_class.is_some();
        class.set_binding_key(BindingKey::UNRESOLVED);
        match hint.clone() {
            hint if parts.plan.becomes_function => self.define_function(*class, &parts, hint, &mut stmts),
            None => stmts.push(Stmt::Decl(ClassDecl { ident: parts.name.clone(), declare: false, class }.into())),
            hint => {
                let value = ClassExpr { ident: None, class }.into();
                let value = match hint {
                    Some(name) if parts.keeps_name => self.cx.create_naming_expr(value, name),
                    hint => self.cx.apply_name(value, hint),
                };
                stmts.push(declare_variable(VarDeclKind::Var, &parts.original, value));
            }
        }
        let mut epilogue = None;
        if let Some(decorations) = parts.decorations.take() {
            epilogue = decorations.append_calls(&parts, has_superclass, hint, &mut stmts, self.cx);
        }
        stmts.extend(aliases.after_class);
        if let [_, Some(static_brand)] = &parts.brands {
            let args = [identifier_expr(&parts.name), identifier_expr(static_brand)];
            stmts.push(expr_stmt(helper_call("__privateAdd", args, DUMMY_SP)));
        }
        stmts.extend(parts.static_setup);
        stmts.extend(epilogue);
        stmts.push(return_stmt(Ident { span: DUMMY_SP, ..parts.name }.into()));
        let definition = call_expr(self.cx.create_arrow(identifier_patterns(params), stmts, span), args, span);
        aliases.before_inputs.push(if is_pure { pure_expr(definition) } else { definition });
        sequence_expr(aliases.before_inputs)
    }

    /// Inputs that are evaluated outside the IIFE can still reference the class name and its private names. Creates
    /// an outer alias for each such variable.
    fn alias_inner_variables(&mut self, parts: &mut ClassParts) -> Aliases {
        let mut aliases = Aliases::default();
        let privates =
            parts.privates.iter_mut().filter_map(|decl| Some((&decl.name.as_ident()?.id, decl.init.as_deref_mut())));
        for (variable, value) in privates.chain([(&parts.name, None)]) {
            let alias = self.cx.create_variable(variable.sym.clone());
            let mut is_referenced = false;
            for (_, input) in &mut parts.inputs {
                is_referenced |= queries::replace_variable(input, variable.binding_key(), &alias);
            }
            if !is_referenced {
                continue;
            }
            match value {
                Some(store @ Expr::New(_)) => {
                    aliases
                        .before_inputs
                        .push(assign_variable(&alias, std::mem::replace(store, identifier_expr(&alias))));
                }
                _ => aliases.after_class.push(expr_stmt(assign_variable(&alias, identifier_expr(variable)))),
            }
            self.cx.frame.block_variables.push(alias);
        }
        aliases
    }

    /// Appends the ES5 form of `class` to `stmts`: a constructor function, and methods copied from object literals.
    fn define_function(&mut self, class: Class, parts: &ClassParts, hint: Option<Expr>, stmts: &mut Vec<Stmt>) {
        let name = Ident { span: DUMMY_SP, ..parts.original.clone() };
        let (mut constructor, mut methods) = (None, [Vec::new(), Vec::new()]);
        for member in class.body {
            match member {
                ClassMember::Constructor(member) => constructor = Some(member),
                ClassMember::Method(method) => methods[usize::from(method.is_static)].push(method_to_property(method)),
                _ => {}
            }
        }
        let constructor =
            constructor.unwrap_or_else(|| constructor::create_default(class.super_class.is_some(), self.cx));
        let function = constructor::into_function(constructor, parts, self.cx);
        stmts.push(Stmt::Decl(FnDecl { ident: parts.original.clone(), declare: false, function }.into()));
        let mut push_helper_call =
            |helper_name, args: [Expr; 2], span: Span| stmts.push(expr_stmt(helper_call(helper_name, args, span)));
        if let Some(hint) = hint
            && (parts.keeps_name || self.cx.should_keep_names())
        {
            push_helper_call("__setName", [identifier_expr(&name), hint], DUMMY_SP);
        }
        if let Some(superclass) = class.super_class {
            push_helper_call("__inherits", [identifier_expr(&name), *superclass], class.span);
        }
        let targets = [member_expr(identifier_expr(&name), "prototype"), identifier_expr(&name)];
        for (props, target) in methods.into_iter().zip(targets) {
            if !props.is_empty() {
                self.cx.record_feature(Feature::ObjectExtensions);
                self.cx.record_feature(Feature::ObjectAccessors);
                push_helper_call("__defineMethods", [target, multiline_object(props)], DUMMY_SP);
            }
        }
    }
}

fn method_to_property(ClassMethod { span, key, function, kind, .. }: ClassMethod) -> PropOrSpread {
    PropOrSpread::Prop(Box::new(match kind {
        MethodKind::Method => MethodProp { key, function }.into(),
        MethodKind::Getter => GetterProp { span, key, function }.into(),
        MethodKind::Setter => SetterProp { span, key, function }.into(),
    }))
}
