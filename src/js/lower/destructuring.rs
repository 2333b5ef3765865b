//! Lowers destructuring patterns to lists of plain bindings or assignments, in the specified evaluation order.

use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::context::Context;
use super::temporaries::declare_temporaries;
use super::{for_of, function_names, queries};
use crate::js::ast::*;
use crate::options::target::Feature;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    module.visit_mut_with(&mut DestructuringLowering { cx, yield_count: 0 });
}

/// Whether `predicate` holds for `pattern` or a nested pattern.
fn contains_pattern(pattern: &Pat, predicate: &impl Fn(&Pat) -> bool) -> bool {
    predicate(pattern)
        || match pattern {
            Pat::Array(array) => array.elems.iter().flatten().any(|element| contains_pattern(element, predicate)),
            Pat::Object(object) => object
                .props
                .iter()
                .filter_map(ObjectPatProp::as_key_value)
                .any(|pair| contains_pattern(&pair.value, predicate)),
            Pat::Assign(AssignPat { left: inner, .. }) | Pat::Rest(RestPat { arg: inner, .. }) => {
                contains_pattern(inner, predicate)
            }
            _ => false,
        }
}

pub(super) fn must_lower(pattern: &Pat, cx: &Context) -> bool {
    contains_pattern(pattern, &|pattern| match pattern {
        Pat::Array(_) => cx.should_lower(Feature::Destructuring),
        Pat::Object(object) => {
            cx.should_lower(Feature::Destructuring)
                || cx.should_lower(Feature::ObjectRestSpread) && object.props.last().is_some_and(ObjectPatProp::is_rest)
        }
        Pat::Rest(rest) => {
            cx.should_lower(Feature::NestedRestBinding) && matches!(*rest.arg, Pat::Array(_) | Pat::Object(_))
        }
        _ => false,
    })
}

/// Returns the target of `pattern` and its value, `value === void 0 ? default : cached_value`.
pub(super) fn expand_default(pattern: AssignPat, value: Expr, cached_value: Expr, cx: &mut Context) -> (Pat, Expr) {
    let default = cx.apply_name(*pattern.right, function_names::infer_pattern_name(&pattern.left));
    let is_missing = binary_expr(BinaryOp::EqEqEq, value, undefined_expr(), DUMMY_SP);
    (*pattern.left, conditional_expr(is_missing, default, cached_value, pattern.span))
}

/// Whether user code can run between two steps of the iterator, so that the values cannot be read in advance.
fn has_interleaved_effects(pattern: &ArrayPat) -> bool {
    let is_effect_free = |value: &Expr| match value {
        Expr::Array(array) => array.elems.is_empty(),
        Expr::Object(object) => object.props.is_empty(),
        _ => matches!(value, Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_)),
    };
    pattern.elems.iter().flatten().any(|element| match element {
        Pat::Assign(default) => !default.left.is_ident() || !is_effect_free(&default.right),
        Pat::Rest(rest) => rest.arg.is_expr(),
        _ => !element.is_ident(),
    })
}

/// Expands one pattern into `steps`, each of which is a value and an optional target for it.
struct PatternExpander<'c, 'a> {
    cx: &'c mut Context<'a>,
    /// Whether the steps become declarators, each of which needs a target and may declare a variable.
    is_declaration: bool,
    steps: Vec<(Option<Pat>, Expr)>,
}

impl PatternExpander<'_, '_> {
    fn store_unless_constant(&mut self, value: Expr) -> Expr {
        if self.cx.is_constant(&value) { value } else { self.store_value(value).into() }
    }

    fn store_value(&mut self, value: Expr) -> Ident {
        let variable = if self.is_declaration { self.cx.create_short_variable() } else { self.cx.create_temporary() };
        self.steps.push((Some(variable.clone().into()), value));
        variable
    }

    fn push_effect(&mut self, effect: Expr) {
        if self.is_declaration {
            self.store_value(effect);
        } else {
            self.steps.push((None, effect));
        }
    }

    fn expand_pattern(&mut self, target: Pat, mut value: Expr) {
        match target {
            Pat::Array(array) if has_interleaved_effects(&array) => self.expand_array_lazily(array, value),
            Pat::Array(array) => self.expand_array_eagerly(array, value),
            Pat::Object(object) => self.expand_object(object, value),
            Pat::Assign(default) => {
                let cached_value = self.cx.cache_for_immediate_use(&mut value);
                let (target, value) = expand_default(default, value, cached_value, self.cx);
                self.expand_pattern(target, value);
            }
            _ => self.steps.push((Some(target), value)),
        }
    }

    fn expand_array_eagerly(&mut self, pattern: ArrayPat, value: Expr) {
        let values = match pattern.elems.last() {
            Some(Some(Pat::Rest(_))) => helper_call("__toArray", [value], pattern.span),
            _ => helper_call("__take", [value, integer_literal(pattern.elems.len())], pattern.span),
        };
        let values = if pattern.elems.len() == 1 && pattern.elems[0].is_some() {
            values
        } else {
            self.store_unless_constant(values)
        };
        let mut values = Some(values);
        let last_index = pattern.elems.len().saturating_sub(1);
        for (index, element) in pattern.elems.into_iter().enumerate() {
            let source = if index == last_index { values.take() } else { values.clone() }.unwrap_or_default();
            match element {
                Some(Pat::Rest(rest)) if index == 0 => self.expand_pattern(*rest.arg, source),
                Some(Pat::Rest(rest)) => {
                    let slice = call_expr(member_expr(source, "slice"), [integer_literal(index)], rest.span);
                    self.expand_pattern(*rest.arg, slice);
                }
                Some(element) => self.expand_pattern(element, keyed_member_expr(source, integer_literal(index))),
                None => {}
            }
        }
    }

    fn expand_array_lazily(&mut self, pattern: ArrayPat, value: Expr) {
        let iterator = self.store_value(helper_call("__iterate", [value], pattern.span));
        if !self.is_declaration {
            self.cx.frame.iterators.push(iterator.clone());
        }
        for element in pattern.elems {
            match element {
                Some(Pat::Rest(rest)) => return self.expand_pattern(*rest.arg, method_call(&iterator, "rest", [])),
                Some(element) => self.expand_pattern(element, method_call(&iterator, "take", [])),
                None => self.push_effect(method_call(&iterator, "take", [])),
            }
        }
        self.push_effect(helper_call("__close", [iterator.into()], DUMMY_SP));
    }

    fn expand_object(&mut self, mut pattern: ObjectPat, value: Expr) {
        let is_property = |target: &Pat| target.as_assign().map_or(target, |default| &default.left).is_expr();
        // Reading a property of a nullish `value` throws, so `value` needs no check if the read comes first.
        let begins_with_read = match pattern.props.first() {
            Some(ObjectPatProp::KeyValue(pair)) => !pair.key.is_computed() && !is_property(&pair.value),
            Some(ObjectPatProp::Rest(rest)) => !is_property(&rest.arg),
            _ => false,
        };
        if begins_with_read && let [ObjectPatProp::KeyValue(pair)] = pattern.props.as_mut_slice() {
            return self.expand_pattern(*pair.value.take(), keyed_member_expr(value, key_to_expr(pair.key.take())));
        }
        let checked_value =
            if begins_with_read { value } else { helper_call("__destructurable", [value], pattern.span) };
        let source = self.store_unless_constant(checked_value);
        let has_rest = pattern.props.last().is_some_and(ObjectPatProp::is_rest);
        let mut excluded_keys = Vec::new();
        for prop in pattern.props {
            match prop {
                ObjectPatProp::KeyValue(pair) => {
                    let mut key = key_to_expr(pair.key);
                    if !key.is_lit() && (has_rest || is_property(&pair.value)) {
                        key = self.store_unless_constant(helper_call("__toKey", [key], DUMMY_SP));
                    }
                    if has_rest {
                        excluded_keys.push(key.clone());
                    }
                    self.expand_pattern(*pair.value, keyed_member_expr(source.clone(), key));
                }
                ObjectPatProp::Rest(rest) => {
                    let args = [source.clone(), array_literal(excluded_keys.take())];
                    self.expand_pattern(*rest.arg, helper_call("__objRest", args, rest.span));
                }
                ObjectPatProp::Assign(_) => unreachable!("the binder expands shorthand properties"),
            }
        }
    }
}

struct DestructuringLowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    /// The number of `yield` expressions visited so far.
    yield_count: usize,
}

impl DestructuringLowering<'_, '_> {
    fn lower_expr(&mut self, expr: &mut Expr) {
        self.yield_count += usize::from(expr.is_yield_expr());
        expr.visit_mut_children_with(self);
        self.lower_assignment(expr, true);
    }

    /// Visits an expression whose value is not used.
    fn lower_unused_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Seq(sequence) => {
                for operand in &mut sequence.exprs {
                    self.lower_unused_expr(operand);
                }
            }
            Expr::Assign(assignment) => {
                assignment.visit_mut_children_with(self);
                self.lower_assignment(expr, false);
            }
            _ => self.lower_expr(expr),
        }
    }

    #[inline(never)]
    fn lower_assignment(&mut self, expr: &mut Expr, needs_value: bool) {
        let Expr::Assign(AssignExpr { left: AssignTarget::Pat(target), right, span, .. }) = expr else { return };
        let (pattern, span) = (Pat::from(target.take()), *span);
        let mut value = Expr::take(right);
        if !must_lower(&pattern, self.cx) {
            *expr = assign_pattern(pattern, value, span);
            return;
        }
        let mut expander = PatternExpander { cx: self.cx, is_declaration: false, steps: Vec::new() };
        if needs_value {
            value = expander.store_unless_constant(value);
        }
        let result = needs_value.then(|| value.clone());
        expander.expand_pattern(pattern, value);
        let exprs = expander.steps.into_iter().map(|(target, value)| match target {
            Some(target) => assign_pattern(target, value, span),
            None => value,
        });
        *expr = sequence_expr(exprs.chain(result).collect());
    }

    /// Splits `decl` into a declaration without initializers and the returned assignment, if it is exported (and so
    /// cannot declare temporary variables) or must be wrapped in a `try`.
    fn split_declaration(&mut self, decl: &mut Decl, is_exported: bool) -> Option<Stmt> {
        let Decl::Var(decl) = decl else { return None };
        let must_split = |pattern: &Pat| {
            if is_exported {
                return must_lower(pattern, self.cx);
            }
            self.cx.should_lower(Feature::Destructuring)
                && contains_pattern(pattern, &|nested| nested.as_array().is_some_and(has_interleaved_effects))
        };
        if !decl.decls.iter().any(|declarator| must_split(&declarator.name)) {
            return None;
        }
        let mut names = Vec::new();
        let assignments = declarators_to_assignments(decl.decls.take(), &mut names);
        decl.decls = names.into_iter().map(|name| var_declarator(name, None)).collect();
        if decl.kind == VarDeclKind::Const {
            decl.kind = VarDeclKind::Let;
        }
        assignments.map(expr_stmt)
    }

    fn lower_loop_head(&mut self, head: &mut ForHead, body: &mut Stmt) {
        let pattern = match &*head {
            ForHead::VarDecl(decl) => &decl.decls[0].name,
            ForHead::Pat(pattern) => pattern,
            ForHead::UsingDecl(_) => return,
        };
        if must_lower(pattern, self.cx) {
            move_head_into_body(head, body, &self.cx.create_short_variable());
        }
    }
}

fn is_empty_declaration(decl: &Decl) -> bool {
    decl.as_var().is_some_and(|decl| decl.decls.is_empty())
}

impl VisitMut for DestructuringLowering<'_, '_> {
    declare_temporaries!();

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        insert_after_each(items, |item| match item {
            ModuleItem::Stmt(Stmt::Decl(decl)) => self.split_declaration(decl, false).map(Into::into),
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => {
                self.split_declaration(&mut export.decl, true).map(Into::into)
            }
            _ => None,
        });
        items.retain(|item| match item {
            ModuleItem::Stmt(Stmt::Decl(decl))
            | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => !is_empty_declaration(decl),
            _ => true,
        });
        items.visit_mut_children_with(self);
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        insert_after_each(stmts, |stmt| stmt.as_mut_decl().and_then(|decl| self.split_declaration(decl, false)));
        stmts.retain(|stmt| !stmt.as_decl().is_some_and(is_empty_declaration));
        stmts.visit_mut_children_with(self);
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let (outer_iterator_count, previous_yield_count) = (self.cx.frame.iterators.len(), self.yield_count);
        if let Stmt::ForIn(ForInStmt { left, body, .. }) | Stmt::ForOf(ForOfStmt { left, body, .. }) = stmt {
            self.lower_loop_head(left, body);
        }
        match stmt {
            Stmt::Expr(statement) => self.lower_unused_expr(&mut statement.expr),
            _ => stmt.visit_mut_children_with(self),
        }
        let mut iterators = self.cx.frame.iterators.split_off(outer_iterator_count);
        let is_lexical =
            matches!(stmt, Stmt::Decl(decl) if decl.as_var().is_none_or(|var| var.kind != VarDeclKind::Var));
        // A `try` would change the scope of a lexical declaration, or separate a loop from its label.
        if !iterators.is_empty() && !is_lexical && !is_loop(stmt) {
            iterators.reverse();
            let has_yield = self.yield_count > previous_yield_count;
            *stmt = for_of::wrap_with_iterator_close(stmt.take(), &iterators, has_yield, self.cx);
        }
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        // The `try` that closes an iterator needs a statement to wrap.
        let assigns_pattern = |expr: &Expr| expr.as_assign().is_some_and(|assignment| assignment.left.is_pat());
        if self.cx.should_lower(Feature::Destructuring)
            && arrow.body.as_expr().is_some_and(|body| queries::may_evaluate(&**body, assigns_pattern))
        {
            ensure_arrow_block(&mut arrow.body);
        }
        arrow.visit_mut_children_with(self);
    }

    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        if let Some(param) = &mut clause.param
            && must_lower(param, self.cx)
        {
            let error = Ident { span: param.span(), ..self.cx.create_variable("_error") };
            let pattern = std::mem::replace(param, error.clone().into());
            self.cx.record_feature(Feature::ConstAndLet);
            clause.body.stmts.insert(0, var_stmt(VarDeclKind::Let, vec![pattern_declarator(pattern, error.into())]));
        }
        clause.visit_mut_children_with(self);
    }

    fn visit_mut_var_decl(&mut self, decl: &mut VarDecl) {
        decl.visit_mut_children_with(self);
        if !decl.decls.iter().any(|declarator| must_lower(&declarator.name, self.cx)) {
            return;
        }
        for declarator in decl.decls.take() {
            match declarator.init {
                Some(value) if must_lower(&declarator.name, self.cx) => {
                    let mut expander = PatternExpander { cx: self.cx, is_declaration: true, steps: Vec::new() };
                    expander.expand_pattern(declarator.name, *value);
                    for (target, value) in expander.steps {
                        decl.decls.extend(target.map(|target| pattern_declarator(target, value)));
                    }
                }
                _ => decl.decls.push(declarator),
            }
        }
    }
}
