//! Hook signatures. React keeps a component's state across an update only if its signature, and those of the custom
//! hooks that it calls, are unchanged.

use std::mem;

use swc_core::atoms::Atom;
use swc_core::common::util::take::Take;
use swc_core::common::{DUMMY_SP, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};
use xxhash_rust::xxh3::xxh3_64;

use super::{create_arrow, create_client_call, get_client_call_arguments, get_wrapped_component};
use crate::js::{ast, span_to_range};

/// These have no signature of their own, so the client need not look them up.
const BUILTIN_HOOKS: [&str; 18] = [
    "useActionState",
    "useCallback",
    "useContext",
    "useDebugValue",
    "useDeferredValue",
    "useEffect",
    "useEffectEvent",
    "useFormStatus",
    "useId",
    "useImperativeHandle",
    "useInsertionEffect",
    "useLayoutEffect",
    "useMemo",
    "useOptimistic",
    "useReducer",
    "useRef",
    "useState",
    "useSyncExternalStore",
];

/// Signs each function that calls hooks. Returns whether `module` has JSX or imports React.
pub(super) fn add_signatures(module: &mut Module, text: &str, forces_reset: bool) -> bool {
    let mut signer =
        Signer { text, forces_reset, current: Signature::default(), declared: Vec::new(), uses_react: false };
    module.visit_mut_with(&mut signer);
    signer.uses_react
}

/// The hook calls of one function, without those of its nested functions.
#[derive(Default)]
struct Signature {
    /// The name, the assigned pattern and the initial state of each call.
    key: String,
    custom_hooks: Vec<Expr>,
}

struct Signer<'a> {
    text: &'a str,
    /// The module has a `@refresh reset` comment.
    forces_reset: bool,
    current: Signature,
    /// The statements that sign the function declarations of the current statement list.
    declared: Vec<Stmt>,
    uses_react: bool,
}

/// Returns the name of the hook that `callee` refers to: `useName` or `object.useName`.
fn get_hook_name(callee: &Expr) -> Option<&Atom> {
    let name = match callee {
        Expr::Ident(ident) => &ident.sym,
        Expr::Member(member) => ast::get_static_property(&member.prop)?,
        _ => return None,
    };
    name.strip_prefix("use")?
        .starts_with(|first: char| first.is_ascii_uppercase() || first.is_ascii_digit())
        .then_some(name)
}

/// Copies `callee`, without source positions, if evaluating it outside its function calls nothing.
fn copy_reference(callee: &Expr) -> Option<Expr> {
    match callee {
        Expr::Ident(ident) => Some(ast::identifier(ident.sym.clone(), DUMMY_SP).into()),
        Expr::Member(member) => {
            Some(ast::member_expr(copy_reference(&member.obj)?, ast::get_static_property(&member.prop)?))
        }
        _ => None,
    }
}

impl<'a> Signer<'a> {
    fn get_source_text(&self, span: Span) -> &'a str {
        self.text.get(span_to_range(span).to_range()).unwrap_or_default()
    }

    fn record_hook_call(&mut self, call: &CallExpr) {
        let Callee::Expr(callee) = &call.callee else { return };
        let callee = callee.unwrap_parens();
        let Some(name) = get_hook_name(callee) else { return };
        let initial_state = match name.as_str() {
            "useState" => call.args.first(),
            "useReducer" => call.args.get(1),
            _ => None,
        };
        let initial_text = initial_state.map_or("", |argument| self.get_source_text(argument.expr.span()));
        self.current.key.extend([name.as_str(), "(", initial_text, ")\n"]);
        if !BUILTIN_HOOKS.contains(&name.as_str()) {
            self.current.custom_hooks.extend(copy_reference(callee));
        }
    }

    /// Visits `function`. If it calls hooks, returns the arguments that follow it in a call of `sign`.
    fn visit_function(&mut self, function: &mut impl VisitMutWith<Self>) -> Option<Vec<Expr>> {
        let outer = mem::take(&mut self.current);
        function.visit_mut_children_with(self);
        let Signature { key, custom_hooks } = mem::replace(&mut self.current, outer);
        if key.is_empty() {
            return None;
        }
        // A hook that is local to `function` throws in this closure, and React then resets the state.
        let get_custom_hooks = if custom_hooks.is_empty() {
            ast::undefined_expr()
        } else {
            create_arrow(Vec::new(), ast::array_literal(custom_hooks))
        };
        let hash = ast::string_literal(format!("{:x}", xxh3_64(key.as_bytes())));
        Some(vec![hash, ast::boolean_literal(self.forces_reset), get_custom_hooks])
    }

    fn sign_declaration(&mut self, name: &Ident, function: &mut Function) {
        let Some(mut args) = self.visit_function(function) else { return };
        args.insert(0, ast::identifier(name.sym.clone(), DUMMY_SP).into());
        self.declared.push(ast::expr_stmt(create_client_call("sign", args)));
    }

    /// `inferred_name` is the name that an anonymous function gets in this position, and would lose as an argument.
    fn sign_expr(&mut self, expr: &mut Expr, inferred_name: Option<&Atom>) {
        let expr = expr.unwrap_parens_mut();
        let args = match expr {
            Expr::Arrow(arrow) => self.visit_function(arrow),
            Expr::Fn(function) => self.visit_function(&mut *function.function),
            _ => {
                expr.visit_mut_children_with(self);
                // A higher-order component may call the function itself, and then owns its hooks.
                let inner_args = get_wrapped_component(expr).and_then(|inner| get_client_call_arguments(inner));
                inner_args.map(|args| args[1..].iter().map(|argument| (*argument.expr).clone()).collect())
            }
        };
        let Some(mut args) = args else { return };
        if let Some(name) = inferred_name
            && matches!(expr, Expr::Arrow(_) | Expr::Fn(FnExpr { ident: None, .. }))
        {
            args.push(ast::string_literal(name.as_str()));
        }
        args.insert(0, expr.take());
        *expr = create_client_call("sign", args);
    }

    /// Declarations are hoisted, so they are signed first in their list, which precedes any `return`.
    fn visit_statement_list<T: VisitMutWith<Self> + From<Stmt>>(&mut self, list: &mut Vec<T>, directive_count: usize) {
        let outer = mem::take(&mut self.declared);
        for item in list.iter_mut() {
            item.visit_mut_with(self);
        }
        let statements = mem::replace(&mut self.declared, outer);
        list.splice(directive_count..directive_count, statements.into_iter().map(T::from));
    }
}

impl VisitMut for Signer<'_> {
    fn visit_mut_ts_type(&mut self, _: &mut TsType) {}

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        let directive_count = items.iter().take_while(|item| item.as_stmt().is_some_and(ast::is_directive)).count();
        self.visit_statement_list(items, directive_count);
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        let directive_count = stmts.iter().take_while(|stmt| ast::is_directive(stmt)).count();
        self.visit_statement_list(stmts, directive_count);
    }

    fn visit_mut_import_decl(&mut self, import: &mut ImportDecl) {
        self.uses_react |= import.src.value == "react";
    }

    fn visit_mut_jsx_element(&mut self, element: &mut JSXElement) {
        self.uses_react = true;
        element.visit_mut_children_with(self);
    }

    fn visit_mut_jsx_fragment(&mut self, fragment: &mut JSXFragment) {
        self.uses_react = true;
        fragment.visit_mut_children_with(self);
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        call.visit_mut_children_with(self);
        self.record_hook_call(call);
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        self.sign_expr(expr, None);
    }

    /// A method has no expression to sign, but its hook calls are not those of the enclosing function.
    fn visit_mut_function(&mut self, function: &mut Function) {
        self.visit_function(function);
    }

    fn visit_mut_fn_decl(&mut self, decl: &mut FnDecl) {
        self.sign_declaration(&decl.ident, &mut decl.function);
    }

    fn visit_mut_module_decl(&mut self, decl: &mut ModuleDecl) {
        let default_name = Atom::from("default");
        match decl {
            ModuleDecl::ExportDefaultExpr(export) => self.sign_expr(&mut export.expr, Some(&default_name)),
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Fn(function), span }) => {
                if let Some(name) = &function.ident {
                    return self.sign_declaration(name, &mut function.function);
                }
                let Some(mut args) = self.visit_function(&mut *function.function) else { return };
                args.insert(0, function.take().into());
                args.push(ast::string_literal("default"));
                *decl = ExportDefaultExpr { span: *span, expr: Box::new(create_client_call("sign", args)) }.into();
            }
            _ => decl.visit_mut_children_with(self),
        }
    }

    fn visit_mut_var_declarator(&mut self, declarator: &mut VarDeclarator) {
        declarator.name.visit_mut_with(self);
        let Some(init) = &mut declarator.init else { return };
        let variable = declarator.name.as_ident().map(|name| &name.sym);
        let callee = init.unwrap_parens().as_call().and_then(|call| call.callee.as_expr());
        // Without the pattern, swapping two `useState` calls would swap their states.
        if callee.is_some_and(|callee| get_hook_name(callee.unwrap_parens()).is_some()) {
            let pattern_text = self.get_source_text(declarator.name.span());
            self.current.key.extend([pattern_text, "="]);
        }
        self.sign_expr(init, variable);
    }

    fn visit_mut_assign_expr(&mut self, assignment: &mut AssignExpr) {
        assignment.left.visit_mut_with(self);
        self.sign_expr(&mut assignment.right, assignment.left.as_ident().map(|name| &name.sym));
    }

    fn visit_mut_assign_pat(&mut self, pattern: &mut AssignPat) {
        pattern.left.visit_mut_with(self);
        self.sign_expr(&mut pattern.right, pattern.left.as_ident().map(|name| &name.sym));
    }

    fn visit_mut_key_value_prop(&mut self, prop: &mut KeyValueProp) {
        prop.key.visit_mut_with(self);
        self.sign_expr(&mut prop.value, ast::get_static_key(&prop.key));
    }

    fn visit_mut_class_prop(&mut self, prop: &mut ClassProp) {
        if let Some(value) = &mut prop.value {
            self.sign_expr(value, ast::get_static_key(&prop.key));
        }
    }
}
