//! The traversal that decides whether a node can be removed.

use swc_core::ecma::ast::*;

use super::builtins::{self, is_primitive_key};
use super::{AssumedGlobals, Callable, EffectSummary, SideEffectOptions};
use crate::js::ast::{self, HasBinding, HasPurity, get_global_name};
use crate::js::semantic::fold::{self, Types, Value};
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, Scopes};

/// Each `check_*` method returns whether its node is removable, and records the state it reads and the imports it
/// calls.
pub(super) struct Analyzer<'a> {
    scopes: &'a Scopes,
    options: SideEffectOptions,
    reads_state: bool,
    called_imports: Vec<BindingId>,
    /// The global that the innermost enclosing `typeof` test proves to exist.
    guarded_global: Option<&'a str>,
    /// In the body of a called function, where `return` has no effect outside the call.
    is_in_call: bool,
}

impl<'a> Analyzer<'a> {
    pub fn new(scopes: &'a Scopes, options: SideEffectOptions) -> Self {
        Self {
            scopes,
            options,
            reads_state: false,
            called_imports: Vec::new(),
            guarded_global: None,
            is_in_call: false,
        }
    }

    pub fn summarize(mut self, check: impl FnOnce(&mut Self) -> bool) -> EffectSummary {
        if !check(&mut self) {
            EffectSummary::WritesState
        } else if !self.called_imports.is_empty() {
            EffectSummary::CallsImports(self.called_imports)
        } else if self.reads_state {
            EffectSummary::ReadsState
        } else {
            EffectSummary::None
        }
    }

    /// Records that the node reads mutable state, and returns `is_removable`.
    fn record_state_read(&mut self, is_removable: bool) -> bool {
        self.reads_state = true;
        is_removable
    }

    fn is_marked_pure(&self, call: &impl HasPurity) -> bool {
        call.is_pure() && self.options.trusts_annotations
    }

    fn check_stmts(&mut self, stmts: &'a [Stmt]) -> bool {
        stmts.iter().all(|stmt| self.check_stmt(stmt))
    }

    pub fn check_stmt(&mut self, stmt: &'a Stmt) -> bool {
        match stmt {
            Stmt::Empty(_) | Stmt::Decl(Decl::Fn(_)) => true,
            Stmt::Expr(stmt) => self.check_expr(&stmt.expr),
            Stmt::Decl(Decl::Class(decl)) => self.check_class(&decl.class),
            Stmt::Decl(Decl::Var(decl)) => decl.decls.iter().all(|declarator| self.check_declarator(declarator)),
            Stmt::Decl(Decl::Using(decl)) if !decl.is_await => decl.decls.iter().all(|declarator| {
                declarator
                    .init
                    .as_ref()
                    .is_some_and(|init| Types::infer(init).is_subset_of(Types::NULLISH) && self.check_expr(init))
            }),
            Stmt::Return(stmt) => self.is_in_call && stmt.arg.as_ref().is_none_or(|value| self.check_expr(value)),
            Stmt::Block(block) => self.check_stmts(&block.stmts),
            Stmt::If(stmt) => {
                self.check_expr(&stmt.test)
                    && self.check_stmt(&stmt.cons)
                    && stmt.alt.as_ref().is_none_or(|alt| self.check_stmt(alt))
            }
            Stmt::Try(stmt) => {
                let globals = std::mem::replace(&mut self.options.globals, AssumedGlobals::None);
                let cannot_throw = self.check_stmts(&stmt.block.stmts);
                self.options.globals = globals;
                cannot_throw && stmt.finalizer.as_ref().is_none_or(|block| self.check_stmts(&block.stmts))
            }
            _ => false,
        }
    }

    pub fn check_declarator(&mut self, declarator: &'a VarDeclarator) -> bool {
        let init = declarator.init.as_deref();
        let is_removable_target = match &declarator.name {
            Pat::Ident(_) => true,
            Pat::Array(pattern) if init.is_some_and(Expr::is_array) => {
                pattern.elems.iter().flatten().all(|element| match element {
                    Pat::Assign(element) => element.left.is_ident() && self.check_expr(&element.right),
                    _ => element.is_ident(),
                })
            }
            _ => false,
        };
        is_removable_target && init.is_none_or(|init| self.check_expr(init))
    }

    pub fn check_class(&mut self, class: &'a Class) -> bool {
        let assumes_constructor = self.options.globals == AssumedGlobals::Host;
        let extends_constructor =
            |superclass: &Expr| assumes_constructor && Types::infer(superclass).intersects(Types::OBJECT | Types::NULL);
        class.decorators.is_empty()
            && class
                .super_class
                .as_ref()
                .is_none_or(|superclass| extends_constructor(superclass) && self.check_expr(superclass))
            && class.body.iter().all(|member| self.check_class_member(member))
    }

    fn check_class_member(&mut self, member: &'a ClassMember) -> bool {
        let (decorators, key, value, is_static) = match member {
            ClassMember::Method(method) => (&method.function.decorators, Some(&method.key), &None, method.is_static),
            ClassMember::PrivateMethod(method) => (&method.function.decorators, None, &None, false),
            ClassMember::ClassProp(field) => (&field.decorators, Some(&field.key), &field.value, field.is_static),
            ClassMember::PrivateProp(field) => (&field.decorators, None, &field.value, field.is_static),
            ClassMember::AutoAccessor(accessor) => {
                (&accessor.decorators, Key::as_public(&accessor.key), &accessor.value, accessor.is_static)
            }
            ClassMember::StaticBlock(block) => return self.check_stmts(&block.body.stmts),
            ClassMember::Constructor(_) | ClassMember::Empty(_) | ClassMember::TsIndexSignature(_) => return true,
        };
        // Defining a static member named `prototype` throws.
        let is_prototype = |key: &PropName| {
            key.as_computed().and_then(|key| ast::get_string_value(&key.expr)).is_some_and(|name| *name == "prototype")
        };
        decorators.is_empty()
            && key.is_none_or(|key| !(is_static && is_prototype(key)) && self.check_key(key))
            && (!is_static || value.as_ref().is_none_or(|value| self.check_expr(value)))
    }

    fn check_key(&mut self, key: &'a PropName) -> bool {
        key.as_computed().is_none_or(|key| is_primitive_key(&key.expr) && self.check_expr(&key.expr))
    }

    pub fn check_expr(&mut self, expr: &'a Expr) -> bool {
        if self.options.max_depth == 0 {
            return false;
        }
        self.options.max_depth -= 1;
        let is_removable = self.check_expr_kind(expr);
        self.options.max_depth += 1;
        is_removable
    }

    fn check_expr_kind(&mut self, expr: &'a Expr) -> bool {
        match expr {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) | Expr::MetaProp(_) => true,
            Expr::This(_) => !self.options.this_may_throw,
            Expr::Ident(ident) => self.check_ident(ident),
            Expr::Class(class) => self.check_class(&class.class),
            Expr::Array(array) => array.elems.iter().flatten().all(|element| self.check_element(element)),
            Expr::Object(object) => object.props.iter().all(|property| self.check_property(property)),
            Expr::Tpl(template) => template
                .exprs
                .iter()
                .all(|part| Types::infer(part).is_subset_of(Types::COERCIBLE | Types::BIGINT) && self.check_expr(part)),
            Expr::Seq(sequence) => sequence.exprs.iter().all(|expr| self.check_expr(expr)),
            Expr::Cond(conditional) => {
                self.check_expr(&conditional.test)
                    && self.check_guarded_expr(&conditional.test, true, &conditional.cons)
                    && self.check_guarded_expr(&conditional.test, false, &conditional.alt)
            }
            Expr::Unary(unary) => match unary.op {
                UnaryOp::TypeOf if get_global_name(&unary.arg).is_some() => self.record_state_read(true),
                UnaryOp::TypeOf | UnaryOp::Void | UnaryOp::Bang => self.check_expr(&unary.arg),
                UnaryOp::Plus => Types::infer(&unary.arg).is_subset_of(Types::COERCIBLE) && self.check_expr(&unary.arg),
                UnaryOp::Minus | UnaryOp::Tilde => {
                    Types::infer(&unary.arg).is_subset_of(Types::COERCIBLE | Types::BIGINT)
                        && self.check_expr(&unary.arg)
                }
                UnaryOp::Delete => false,
            },
            Expr::Bin(binary) => match binary.op {
                BinaryOp::LogicalAnd | BinaryOp::LogicalOr => {
                    self.check_guarded_expr(&binary.left, binary.op == BinaryOp::LogicalAnd, &binary.right)
                        && self.check_expr(&binary.left)
                }
                _ => is_pure_operation(binary) && self.check_expr(&binary.right) && self.check_expr(&binary.left),
            },
            Expr::Member(member) => {
                let object = member.obj.as_ident().and_then(|object| self.scopes.get_binding(object));
                if object.is_some_and(|object| object.flags.contains(BindingFlags::NAMESPACE)) {
                    return match &member.prop {
                        MemberProp::Computed(key) => Value::from_expr(&key.expr).is_some(),
                        prop => prop.is_ident(),
                    };
                }
                self.record_state_read(
                    self.options.globals > AssumedGlobals::None && builtins::is_standard_member(expr),
                )
            }
            Expr::Call(call) => match &call.callee {
                Callee::Expr(callee) => {
                    (self.is_marked_pure(call) || self.check_callee(callee, &call.args))
                        && self.check_arguments(&call.args)
                }
                Callee::Super(_) | Callee::Import(_) => false,
            },
            Expr::New(new) => {
                let arguments = new.args.as_deref().unwrap_or_default();
                let is_builtin = || {
                    self.options.globals > AssumedGlobals::None
                        && builtins::is_pure_constructor_call(&new.callee, arguments)
                };
                (self.is_marked_pure(new) || is_builtin()) && self.check_arguments(arguments)
            }
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Call(call) => self.is_marked_pure(call) && self.check_arguments(&call.args),
                OptChainBase::Member(_) => false,
            },
            Expr::TaggedTpl(tagged_template) => {
                self.record_state_read(self.is_marked_pure(tagged_template))
                    && tagged_template.tpl.exprs.iter().all(|part| self.check_expr(part))
            }
            _ => false,
        }
    }

    fn check_ident(&mut self, ident: &Ident) -> bool {
        let Some(binding) = self.scopes.get_binding(ident) else {
            let name = &*ident.sym;
            if ident.is_helper() || (ident.is_unbound() && matches!(name, "NaN" | "Infinity")) {
                return true;
            }
            return self.record_state_read(
                self.guarded_global == Some(name)
                    || (self.options.globals >= AssumedGlobals::Standard && builtins::is_standard_global(name))
                    || (self.options.globals >= AssumedGlobals::Host && builtins::is_host_global(name)),
            );
        };
        self.reads_state |= binding.write_count > 0
            || binding.flags.intersects(BindingFlags::MUST_NOT_BE_RENAMED | BindingFlags::REDECLARED);
        // Reading a lexical binding before its declaration may throw.
        let is_lexical = matches!(binding.kind, BindingKind::Let | BindingKind::Const | BindingKind::Class);
        !(is_lexical && !ident.span.is_dummy() && ident.span.lo < binding.span.lo)
    }

    pub fn check_function_call(&mut self, function: Callable<'a>) -> bool {
        let was_in_call = std::mem::replace(&mut self.is_in_call, true);
        let is_removable = function.is_simple()
            && match function {
                Callable::Arrow(ArrowExpr { body, .. }) if let ArrowFunctionBody::Expr(value) = &**body => {
                    self.check_expr(value)
                }
                _ => function.get_body_stmts().is_some_and(|stmts| self.check_stmts(stmts)),
            };
        self.is_in_call = was_in_call;
        is_removable
    }

    fn check_callee(&mut self, callee: &'a Expr, arguments: &[ExprOrSpread]) -> bool {
        if let Some(function) = Callable::from_expr(callee) {
            return self.check_function_call(function);
        }
        if self.options.globals == AssumedGlobals::None {
            return false;
        }
        let Some(id) = callee.as_ident().and_then(Ident::binding_id) else {
            return builtins::is_pure_call(callee, arguments);
        };
        let binding = &self.scopes[id];
        if binding.kind == BindingKind::Import {
            self.called_imports.push(id);
            return true;
        }
        binding.flags.contains(BindingFlags::NO_SIDE_EFFECTS)
            && binding.write_count == 0
            && self.options.trusts_annotations
    }

    fn check_arguments(&mut self, arguments: &'a [ExprOrSpread]) -> bool {
        self.reads_state = true;
        arguments.iter().all(|argument| self.check_element(argument))
    }

    fn check_element(&mut self, element: &'a ExprOrSpread) -> bool {
        (element.spread.is_none() || element.expr.is_array()) && self.check_expr(&element.expr)
    }

    fn check_property(&mut self, property: &'a PropOrSpread) -> bool {
        let PropOrSpread::Prop(property) = property else { return false };
        match &**property {
            Prop::Shorthand(ident) => self.check_ident(ident),
            Prop::KeyValue(pair) => self.check_key(&pair.key) && self.check_expr(&pair.value),
            Prop::Getter(getter) => self.check_key(&getter.key),
            Prop::Setter(setter) => self.check_key(&setter.key),
            Prop::Method(method) => self.check_key(&method.key),
            Prop::Assign(_) => false,
        }
    }

    /// Checks `expr`, which is evaluated only if the truthiness of `test` is `test_result`.
    fn check_guarded_expr(&mut self, test: &'a Expr, test_result: bool, expr: &'a Expr) -> bool {
        let outer_global = self.guarded_global;
        self.guarded_global = find_guarded_global(test, test_result).or(outer_global);
        let is_removable = self.check_expr(expr);
        self.guarded_global = outer_global;
        is_removable
    }
}

/// Whether the operator of `binary` can neither run code nor throw, given the types of its operands.
pub(crate) fn is_pure_operation(binary: &BinExpr) -> bool {
    let both_are =
        |types| Types::infer(&binary.right).is_subset_of(types) && Types::infer(&binary.left).is_subset_of(types);
    match binary.op {
        BinaryOp::EqEqEq
        | BinaryOp::NotEqEq
        | BinaryOp::LogicalAnd
        | BinaryOp::LogicalOr
        | BinaryOp::NullishCoalescing => true,
        BinaryOp::EqEq | BinaryOp::NotEq => {
            [&binary.right, &binary.left].iter().any(|side| Types::infer(side).is_subset_of(Types::NULLISH))
                || both_are(Types::PRIMITIVE)
        }
        BinaryOp::Lt | BinaryOp::LtEq | BinaryOp::Gt | BinaryOp::GtEq => both_are(Types::COERCIBLE | Types::BIGINT),
        BinaryOp::In | BinaryOp::InstanceOf => false,
        _ => both_are(Types::COERCIBLE),
    }
}

/// Returns the global that must exist if `test`, a comparison of its `typeof`, evaluates to `test_result`.
fn find_guarded_global(test: &Expr, test_result: bool) -> Option<&str> {
    let binary = test.as_bin()?;
    let is_swapped = binary.left.is_lit();
    let (operand, literal) = if is_swapped { (&binary.right, &binary.left) } else { (&binary.left, &binary.right) };
    let name = get_global_name(&operand.as_unary().filter(|unary| unary.op == UnaryOp::TypeOf)?.arg)?;
    let (missing_type, compared) = (Value::String("undefined".into()), Value::from_expr(literal)?);
    let (left, right) = if is_swapped { (&compared, &missing_type) } else { (&missing_type, &compared) };
    let result_if_missing = fold::evaluate_binary(binary.op, left, right)?;
    (result_if_missing == Value::Bool(!test_result)).then_some(name)
}
