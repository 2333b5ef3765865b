//! Small in-place rewrites that several passes share.

use swc_core::common::Spanned;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::builders::*;
use super::declarations::for_each_pattern_name;
use super::matchers::is_directive;

/// Makes the call or tagged template `expr` pass `receiver` as `this`.
pub(crate) fn pass_receiver(expr: &mut Expr, receiver: Expr) {
    match expr {
        Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) => {
            **callee = member_expr(Expr::take(callee), "call");
            args.insert(0, argument(receiver));
        }
        Expr::TaggedTpl(tagged) => {
            *tagged.tag = call_expr(member_expr(*tagged.tag.take(), "bind"), [receiver], tagged.span);
        }
        _ => {}
    }
}

pub(crate) fn take_target_as_expr(target: &mut SimpleAssignTarget) -> Expr {
    *Box::<Expr>::from(target.take())
}

/// Converts `declarators` to a sequence of assignments, and appends the declared names to `names`.
pub(crate) fn declarators_to_assignments(declarators: Vec<VarDeclarator>, names: &mut Vec<Ident>) -> Option<Expr> {
    let mut assignments = Vec::new();
    for declarator in declarators {
        for_each_pattern_name(&declarator.name, &mut |name| names.push(name.clone()));
        if let Some(init) = declarator.init {
            assignments.push(assign_pattern(declarator.name, *init, declarator.span));
        }
    }
    (!assignments.is_empty()).then(|| sequence_expr(assignments))
}

fn count_directives(stmts: &[Stmt]) -> usize {
    stmts.iter().take_while(|stmt| is_directive(stmt)).count()
}

/// Inserts `new_stmts` into `body`, after its directives.
pub(crate) fn prepend_stmts(body: &mut Vec<Stmt>, new_stmts: impl IntoIterator<Item = Stmt>) {
    let start = count_directives(body);
    body.splice(start..start, new_stmts);
}

/// Inserts `stmt` into `items`, after the directives.
pub(crate) fn prepend_to_module(items: &mut Vec<ModuleItem>, stmt: Option<Stmt>) {
    let start = items.iter().take_while(|item| item.as_stmt().is_some_and(is_directive)).count();
    items.splice(start..start, stmt.map(ModuleItem::Stmt));
}

pub(crate) fn take_stmts_after_directives(body: &mut Vec<Stmt>) -> Vec<Stmt> {
    body.split_off(count_directives(body))
}

/// Wraps `body` in a block unless it is one, and returns the block's statements.
pub(crate) fn ensure_block(body: &mut Stmt) -> &mut Vec<Stmt> {
    if !body.is_block() {
        *body = block_node(vec![body.take()]).into();
    }
    &mut body.as_mut_block().expect("`body` is a block").stmts
}

/// Converts an expression `body` to a block that returns it, and returns the block's statements.
pub(crate) fn ensure_arrow_block(body: &mut ArrowFunctionBody) -> &mut Vec<Stmt> {
    if let ArrowFunctionBody::Expr(value) = body {
        let span = value.span();
        *body = ArrowFunctionBody::FunctionBody(FunctionBody { span, stmts: vec![return_stmt(Expr::take(value))] });
    }
    let ArrowFunctionBody::FunctionBody(body) = body else { unreachable!("`body` is a block") };
    &mut body.stmts
}

/// Returns a statement that binds or assigns `value` to the `head` of a `for-in` or `for-of` loop.
pub(crate) fn bind_loop_head(head: ForHead, value: Expr) -> Stmt {
    match head {
        ForHead::VarDecl(mut decl) => {
            decl.decls[0].init = Some(Box::new(value));
            Stmt::Decl(Decl::Var(decl))
        }
        ForHead::UsingDecl(mut decl) => {
            decl.decls[0].init = Some(Box::new(value));
            Stmt::Decl(Decl::Using(decl))
        }
        ForHead::Pat(target) => {
            let span = target.span();
            expr_stmt(assign_pattern(*target, value, span))
        }
    }
}

/// Replaces `head` with `var variable`, and returns the previous head.
pub(crate) fn replace_loop_head(head: &mut ForHead, variable: &Ident) -> ForHead {
    let decls = vec![var_declarator(variable.clone(), None)];
    std::mem::replace(head, ForHead::VarDecl(Box::new(VarDecl { decls, ..Default::default() })))
}

/// Rewrites `for (head of x) body` to `for (var variable of x) { head = variable; body }`, so that
/// later passes see the head as an ordinary statement.
pub(crate) fn move_head_into_body(head: &mut ForHead, body: &mut Stmt, variable: &Ident) {
    let binding = bind_loop_head(replace_loop_head(head, variable), identifier_expr(variable));
    ensure_block(body).insert(0, binding);
}

/// Calls `visit` with each element of `items`, and inserts the elements that it returns after that element.
pub(crate) fn insert_after_each<T, I: IntoIterator<Item = T>>(items: &mut Vec<T>, mut visit: impl FnMut(&mut T) -> I) {
    let mut insertions = Vec::new();
    for (index, item) in items.iter_mut().enumerate() {
        insertions.extend(visit(item).into_iter().map(|inserted| (index, inserted)));
    }
    if insertions.is_empty() {
        return;
    }
    let mut insertions = insertions.into_iter().peekable();
    for (index, item) in items.take().into_iter().enumerate() {
        items.push(item);
        while let Some((_, inserted)) = insertions.next_if(|(after_index, _)| *after_index == index) {
            items.push(inserted);
        }
    }
}
