//! Lowers `let`, `const` and block-level functions to `var`.
//!
//! This is sufficient unless a closure captures a loop variable, which has a separate binding in each iteration. Such
//! a closure is wrapped in a function that takes the variable: `(i => () => i)(i)`. If the variable can change after
//! the capture, it is stored in a box, `{ v: … }`, that each iteration allocates. The loop body is not moved into a
//! function, so `break`, `return` and `yield` need no rewriting.

mod closures;
mod duplicate_names;

use rustc_hash::FxHashMap;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use self::duplicate_names::DuplicateNames;
use super::context::Context;
use super::expressions::objects;
use super::queries;
use crate::js::ast::*;
use crate::js::semantic::scopes::{Binding, BindingFlags, BindingKind};
use crate::options::Format;
use crate::options::target::Feature;

const BOX_FIELD: &str = "v";

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    let mut duplicate_names = DuplicateNames::default();
    duplicate_names.is_global_scope =
        cx.input.get_format() == Format::Preserve && module.body.iter().all(ModuleItem::is_stmt);
    let mut rewriter =
        DeclarationRewriter { cx, variables: FxHashMap::default(), duplicate_names, depth: 0, in_loop: false };
    module.visit_mut_with(&mut rewriter);
    let mut variables = rewriter.variables;
    variables.retain(|_, variable| variable.is_captured);
    if !variables.is_empty() {
        closures::wrap_closures(module, variables, cx);
    }
}

/// A variable that has a separate binding in each loop iteration.
#[derive(Default)]
struct LoopVariable {
    /// The number of closures that enclose the declaration.
    depth: usize,
    is_initialized: bool,
    is_captured: bool,
    /// Whether the variable may be assigned after a closure has captured it.
    is_reassigned: bool,
    box_variable: Option<Ident>,
}

/// Whether `expr` is a function, or an object literal with methods, which can only be wrapped as a whole.
fn is_closure(expr: &Expr) -> bool {
    match expr {
        Expr::Fn(_) | Expr::Arrow(_) => true,
        Expr::Object(object) => object.props.iter().filter_map(PropOrSpread::as_prop).any(|prop| !prop.is_key_value()),
        _ => false,
    }
}

fn as_lexical_declaration(stmt: &mut Stmt) -> Option<&mut VarDecl> {
    stmt.as_mut_decl()?.as_mut_var().map(|decl| &mut **decl).filter(|decl| decl.kind != VarDeclKind::Var)
}

fn create_box(value: Option<Expr>) -> Expr {
    object_literal(value.map(|value| (string_literal(BOX_FIELD), value)))
}

/// The first traversal: rewrites declarations, and records how loop variables are used.
struct DeclarationRewriter<'c, 'a> {
    cx: &'c mut Context<'a>,
    variables: FxHashMap<BindingKey, LoopVariable>,
    duplicate_names: DuplicateNames,
    depth: usize,
    in_loop: bool,
}

impl DeclarationRewriter<'_, '_> {
    /// Moves the function declarations in `stmts` to `functions`. In sloppy mode, one that cannot be renamed stays.
    fn take_functions(&self, stmts: &mut [Stmt], functions: &mut Vec<VarDeclarator>) {
        for stmt in stmts {
            // A generator or an async function is bound like a `let`, even in sloppy code.
            let must_stay = |binding: &Binding| {
                binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED) && binding.kind != BindingKind::Let
            };
            if let Stmt::Decl(Decl::Fn(decl)) = stmt
                && (self.cx.is_strict_module() || !self.cx.get_binding(&decl.ident).is_some_and(must_stay))
            {
                functions.push(var_declarator(decl.ident.clone(), Some(function_expr(decl.function.take()))));
                *stmt = Stmt::dummy();
            }
        }
    }

    /// Registers `decl` on entry to its scope. In a loop, appends the declared names to `names`.
    fn register_declaration(&mut self, decl: &mut VarDecl, names: &mut Vec<Ident>) {
        self.duplicate_names.rename_declaration(decl, self.cx);
        if !self.in_loop {
            return;
        }
        for name in decl.decls.iter().filter_map(|declarator| declarator.name.as_ident()) {
            self.variables.insert(name.binding_key(), LoopVariable { depth: self.depth, ..Default::default() });
            names.push(name.id.clone());
        }
    }

    fn register_declarations(&mut self, stmts: &mut [Stmt], names: &mut Vec<Ident>) {
        for decl in stmts.iter_mut().filter_map(as_lexical_declaration) {
            self.register_declaration(decl, names);
        }
    }

    /// Boxes those of `names` that need it, and returns the box variables. Call this after visiting their scope.
    fn create_box_variables(&mut self, names: &[Ident]) -> Vec<Ident> {
        let mut boxes = Vec::new();
        for name in names {
            if let Some(variable) = self.variables.get_mut(&name.binding_key())
                && variable.is_captured
                && variable.is_reassigned
            {
                boxes.push(variable.box_variable.insert(self.cx.create_variable(name.sym.clone())).clone());
            }
        }
        boxes
    }

    fn is_boxed(&self, name: &Ident) -> bool {
        self.variables.get(&name.binding_key()).is_some_and(|variable| variable.box_variable.is_some())
    }

    /// If `decl` declares a boxed variable, converts it to assignments and appends its unboxed names to `decls`.
    fn rewrite_boxed_declaration(&self, decl: &mut VarDecl, decls: &mut Vec<VarDeclarator>) -> Option<Expr> {
        if !decl.decls.iter().filter_map(|declarator| declarator.name.as_ident()).any(|name| self.is_boxed(name)) {
            return None;
        }
        let mut names = Vec::new();
        let assignments = declarators_to_assignments(decl.decls.take(), &mut names);
        decls.extend(names.into_iter().filter(|name| !self.is_boxed(name)).map(|name| var_declarator(name, None)));
        assignments
    }

    /// Returns the statement that allocates the boxes on entry to the scope that consists of `stmts`.
    fn allocate_boxes<'s>(&mut self, names: &[Ident], stmts: impl Iterator<Item = &'s mut Stmt>) -> Option<Stmt> {
        let mut decls: Vec<_> = self
            .create_box_variables(names)
            .into_iter()
            .map(|name| var_declarator(name, Some(create_box(None))))
            .collect();
        if decls.is_empty() {
            return None;
        }
        for stmt in stmts {
            if let Stmt::Decl(Decl::Var(decl)) = stmt
                && let Some(assignments) = self.rewrite_boxed_declaration(decl, &mut decls)
            {
                *stmt = expr_stmt(assignments);
            }
        }
        Some(var_stmt(VarDeclKind::Var, decls))
    }

    fn lower_switch(&mut self, stmt: &mut Stmt) {
        let Stmt::Switch(switch) = stmt else { return };
        let (mut functions, mut names) = (Vec::new(), Vec::new());
        for case in &mut switch.cases {
            self.take_functions(&mut case.cons, &mut functions);
            self.register_declarations(&mut case.cons, &mut names);
        }
        let mut prologue = Vec::new();
        if !functions.is_empty() {
            prologue.push(var_stmt(VarDeclKind::Let, functions));
        }
        self.register_declarations(&mut prologue, &mut names);
        prologue.visit_mut_with(self);
        switch.visit_mut_children_with(self);
        let boxes = self
            .allocate_boxes(&names, prologue.iter_mut().chain(switch.cases.iter_mut().flat_map(|case| &mut case.cons)));
        if boxes.is_some() || !prologue.is_empty() {
            *stmt = block_node(boxes.into_iter().chain(prologue).chain([stmt.take()]).collect()).into();
        }
    }

    fn lower_for(&mut self, for_stmt: &mut ForStmt) {
        let mut names = Vec::new();
        if let Some(VarDeclOrExpr::VarDecl(decl)) = &mut for_stmt.init
            && decl.kind != VarDeclKind::Var
        {
            self.register_declaration(decl, &mut names);
        }
        for_stmt.init.visit_mut_with(self);
        for_stmt.test.visit_mut_with(self);
        // The update modifies the next iteration's copy, so only a closure in the loop header can observe it.
        let was_reassigned: Vec<bool> =
            names.iter().map(|name| self.variables[&name.binding_key()].is_reassigned).collect();
        for_stmt.update.visit_mut_with(self);
        for (name, was_reassigned) in names.iter().zip(was_reassigned) {
            if let Some(variable) = self.variables.get_mut(&name.binding_key()) {
                variable.is_reassigned = was_reassigned || variable.is_reassigned && variable.is_captured;
            }
        }
        for_stmt.body.visit_mut_with(self);

        let boxes = self.create_box_variables(&names);
        if boxes.is_empty() {
            return;
        }
        let Some(VarDeclOrExpr::VarDecl(decl)) = &mut for_stmt.init else { return };
        let copy_boxes = || {
            boxes
                .iter()
                .map(|name| assign_variable(name, create_box(Some(member_expr(identifier_expr(name), BOX_FIELD)))))
        };
        let mut decls: Vec<_> = boxes.iter().map(|name| var_declarator(name.clone(), Some(create_box(None)))).collect();
        let initializers = self.rewrite_boxed_declaration(decl, &mut decls).into_iter().chain(copy_boxes()).collect();
        decls.push(var_declarator(self.cx.create_short_variable(), Some(sequence_expr(initializers))));
        decl.decls = decls;
        let update = for_stmt.update.take().map(|update| *update);
        for_stmt.update = Some(Box::new(sequence_expr(copy_boxes().chain(update).collect())));
    }

    fn lower_for_in(&mut self, for_in: &mut ForInStmt) {
        let mut names = Vec::new();
        for_in.right.visit_mut_with(self);
        match &mut for_in.left {
            ForHead::VarDecl(decl) if decl.kind != VarDeclKind::Var => {
                self.register_declaration(decl, &mut names);
                decl.kind = VarDeclKind::Var;
                decl.visit_mut_with(self);
            }
            head => head.visit_mut_with(self),
        }
        for_in.body.visit_mut_with(self);
        for name in self.create_box_variables(&names) {
            let key = self.cx.create_short_variable();
            replace_loop_head(&mut for_in.left, &key);
            ensure_block(&mut for_in.body)
                .insert(0, declare_variable(VarDeclKind::Var, &name, create_box(Some(key.into()))));
        }
    }

    fn record_reference(&mut self, ident: &mut Ident, is_write: bool) {
        self.duplicate_names.rename_reference(ident);
        if let Some(variable) = self.variables.get_mut(&ident.binding_key()) {
            let is_capture = self.depth > variable.depth;
            variable.is_captured |= is_capture;
            variable.is_reassigned |= is_write || is_capture && !variable.is_initialized;
        }
    }
}

impl VisitMut for DeclarationRewriter<'_, '_> {
    noop_visit_mut_type!();

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let was_in_loop = self.in_loop;
        self.in_loop |= is_loop(stmt);
        match stmt {
            Stmt::Switch(_) => self.lower_switch(stmt),
            Stmt::For(for_stmt) => self.lower_for(for_stmt),
            Stmt::ForIn(for_in) => self.lower_for_in(for_in),
            _ => stmt.visit_mut_children_with(self),
        }
        self.in_loop = was_in_loop;
    }

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        let outer_counts = std::mem::take(&mut self.duplicate_names.counts);
        let was_global_scope = std::mem::take(&mut self.duplicate_names.is_global_scope);
        body.visit_mut_children_with(self);
        self.duplicate_names.counts = outer_counts;
        self.duplicate_names.is_global_scope = was_global_scope;
    }

    fn visit_mut_block_stmt(&mut self, block: &mut BlockStmt) {
        let (mut functions, mut names) = (Vec::new(), Vec::new());
        self.take_functions(&mut block.stmts, &mut functions);
        if !functions.is_empty() {
            block.stmts.insert(0, var_stmt(VarDeclKind::Let, functions));
        }
        self.register_declarations(&mut block.stmts, &mut names);
        block.stmts.visit_mut_with(self);
        if let Some(boxes) = self.allocate_boxes(&names, block.stmts.iter_mut()) {
            block.stmts.insert(0, boxes);
        }
    }

    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        // In a state machine the parameter becomes a `var`, which all iterations would share.
        if let Some(Pat::Ident(name)) = &mut clause.param
            && self.in_loop
            && self.cx.needs_lowering(&[Feature::Generator])
            && self.cx.has_flag(name, BindingFlags::CAPTURED)
        {
            let error = self.cx.create_short_variable();
            clause.body.stmts.insert(0, declare_variable(VarDeclKind::Let, name, identifier_expr(&error)));
            name.id = error;
        }
        self.visit_mut_block_stmt(&mut clause.body);
    }

    fn visit_mut_var_decl(&mut self, decl: &mut VarDecl) {
        let needs_reset = self.in_loop && decl.kind != VarDeclKind::Var;
        decl.kind = VarDeclKind::Var;
        for declarator in &mut decl.decls {
            match &mut declarator.init {
                Some(value) => self.visit_mut_expr(value),
                None if needs_reset => declarator.init = Some(Box::new(undefined_expr())),
                None => {}
            }
            if let Some(variable) =
                declarator.name.as_ident().and_then(|name| self.variables.get_mut(&name.binding_key()))
            {
                variable.is_initialized = true;
            }
        }
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(ident) => self.record_reference(ident, false),
            Expr::Update(UpdateExpr { arg, .. }) if arg.is_ident() => {
                if let Expr::Ident(ident) = &mut **arg {
                    self.record_reference(ident, true);
                }
            }
            _ if !is_closure(expr) => expr.visit_mut_children_with(self),
            Expr::Object(literal) if self.in_loop && queries::may_suspend(&*literal) => {
                *expr = objects::define_properties(object_literal([]), literal.props.take(), literal.span);
                expr.visit_mut_children_with(self);
            }
            _ => {
                let was_in_loop = std::mem::take(&mut self.in_loop);
                self.depth += 1;
                expr.visit_mut_children_with(self);
                self.depth -= 1;
                self.in_loop = was_in_loop;
            }
        }
    }

    fn visit_mut_binding_ident(&mut self, name: &mut BindingIdent) {
        self.record_reference(name, true);
    }

    /// Visits the remaining identifiers, such as those in preserved JSX.
    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        self.record_reference(ident, false);
    }
}
