//! Orders statements: `jest.mock` before the imports that it affects, and imports before the code that needs them.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::coverage_map::is_counter;
use super::usage::{Usage, collect_declared_bindings};
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::scopes::{BindingFlags, BindingId, Scopes};
use crate::js::semantic::side_effects;

const HOISTED_METHODS: [&str; 5] = ["mock", "unmock", "deepUnmock", "enableAutomock", "disableAutomock"];

/// The imports from `@jest/globals` that provide the `jest` object.
#[derive(Default)]
pub(super) struct JestBindings {
    objects: Vec<BindingId>,
    namespaces: Vec<BindingId>,
}

impl JestBindings {
    pub fn from_imports(module: &Module) -> Self {
        let mut bindings = Self::default();
        for specifier in module.body.iter().filter_map(as_jest_import).flat_map(|import| &import.specifiers) {
            match specifier {
                ImportSpecifier::Named(ImportNamedSpecifier { imported: Some(name), local, .. })
                    if ast::get_export_name(name) == "jest" =>
                {
                    bindings.objects.extend(local.binding_id());
                }
                ImportSpecifier::Namespace(namespace) => bindings.namespaces.extend(namespace.local.binding_id()),
                _ => {}
            }
        }
        bindings
    }

    /// Whether `expr` is a chain of calls such as `jest.a().b()`, in which `predicate` accepts every method name.
    pub fn is_call_chain(&self, mut expr: &Expr, predicate: impl Fn(&str) -> bool) -> bool {
        while let Expr::Call(call) = expr
            && let Some(member) = call.callee.as_expr().and_then(|callee| callee.as_member())
            && ast::get_static_property(&member.prop).is_some_and(|method| predicate(method))
        {
            expr = &member.obj;
            if self.is_jest_object(expr) {
                return true;
            }
        }
        false
    }

    fn is_jest_object(&self, expr: &Expr) -> bool {
        let is_one_of = |expr: &Expr, bindings: &[BindingId]| {
            expr.as_ident().and_then(Ident::binding_id).is_some_and(|id| bindings.contains(&id))
        };
        match expr {
            Expr::Member(member) => member.prop.is_ident_with("jest") && is_one_of(&member.obj, &self.namespaces),
            _ => ast::is_global(expr, "jest") || is_one_of(expr, &self.objects),
        }
    }

    fn is_mock_call(&self, stmt: &Stmt) -> bool {
        stmt.as_expr().is_some_and(|stmt| self.is_call_chain(&stmt.expr, |method| HOISTED_METHODS.contains(&method)))
    }
}

fn as_jest_import(item: &ModuleItem) -> Option<&ImportDecl> {
    item.as_module_decl()?.as_import().filter(|import| import.src.value == "@jest/globals")
}

/// Moves each mock call to the start of its statement list. At the top level, the `jest` import and the
/// independent constants stay before the calls.
pub(super) fn hoist_mock_calls(module: &mut Module, jest: &JestBindings, scopes: &Scopes) {
    module.visit_mut_children_with(&mut BlockHoister { jest });
    let is_mock_call = |item: &ModuleItem| item.as_stmt().is_some_and(|stmt| jest.is_mock_call(stmt));
    if module.body.iter().any(is_mock_call) {
        module.body.sort_by_cached_key(|item| {
            let is_prerequisite = as_jest_import(item).is_some() || is_independent_constant(item, jest, scopes);
            (!is_prerequisite, !is_mock_call(item))
        });
    }
}

/// Whether `item` declares only constants without side effects or dependencies. As with babel-jest, a mock factory may
/// read those.
fn is_independent_constant(item: &ModuleItem, jest: &JestBindings, scopes: &Scopes) -> bool {
    let ModuleItem::Stmt(Stmt::Decl(Decl::Var(var))) = item else { return false };
    let is_constant = |declarator: &VarDeclarator| {
        let binding = declarator.name.as_ident().and_then(|name| scopes.get_binding(name));
        binding.is_some_and(|binding| binding.write_count == 0 && !binding.flags.contains(BindingFlags::REDECLARED))
            && matches!(side_effects::analyze_declarator(declarator, scopes), side_effects::EffectSummary::None)
    };
    var.decls.iter().all(is_constant) && Usage::analyze(item, jest, scopes).immediate.bindings.is_empty()
}

struct BlockHoister<'a> {
    jest: &'a JestBindings,
}

impl VisitMut for BlockHoister<'_> {
    noop_visit_mut_type!();

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        let directive_count = stmts.iter().take_while(|stmt| super::coverage::is_directive(stmt)).count();
        stmts[directive_count..].sort_by_key(|stmt| !self.jest.is_mock_call(stmt));
    }
}

/// Whether `item` is an import or a re-export.
fn is_module_request(item: &ModuleItem) -> bool {
    matches!(
        item.as_module_decl(),
        Some(
            ModuleDecl::Import(_)
                | ModuleDecl::ExportAll(_)
                | ModuleDecl::ExportNamed(NamedExport { src: Some(_), .. })
        )
    )
}

/// ts-jest leaves imports in position and Babel runs them first. This leaves them in position up to the first
/// statement that may depend on a later import, and moves the remaining ones before that statement.
pub(super) fn hoist_imports(module: &mut Module, jest: &JestBindings, scopes: &Scopes, is_typescript: bool) {
    if let Some(index) = find_first_dependent(&module.body, jest, scopes, is_typescript) {
        module.body[index..].sort_by_key(|item| !is_module_request(item));
    }
}

/// Returns the index of the first of `items` that may depend on an import after it.
fn find_first_dependent(
    items: &[ModuleItem],
    jest: &JestBindings,
    scopes: &Scopes,
    is_typescript: bool,
) -> Option<usize> {
    let last_request = items.iter().rposition(is_module_request)?;
    let last_bare_import = items.iter().rposition(
        |item| matches!(item.as_module_decl(), Some(ModuleDecl::Import(import)) if import.specifiers.is_empty()),
    );
    let mut declaring_items = FxHashMap::default();
    for (index, item) in items.iter().enumerate() {
        declaring_items.extend(collect_declared_bindings(item).into_iter().map(|id| (id, index)));
    }
    // A declaration that needs no import after one statement needs none after a later one, so each is visited once.
    let mut visited_items = FxHashSet::default();
    for (index, item) in items[..last_request].iter().enumerate() {
        let is_export_clause = matches!(item.as_module_decl(), Some(ModuleDecl::ExportNamed(_)));
        let is_exempt =
            |stmt: &Stmt| jest.is_mock_call(stmt) || stmt.as_expr().is_some_and(|stmt| is_counter(&stmt.expr));
        if is_module_request(item) || is_export_clause || item.as_stmt().is_some_and(is_exempt) {
            continue;
        }
        let usage = Usage::analyze(item, jest, scopes);
        let is_plain_declaration = ast::get_declaration(item).is_some() && !usage.has_effects;
        // ts-jest seldom compiles JavaScript, so there only a declaration that no import can observe or affect
        // stays before the imports.
        if !is_typescript && (!is_plain_declaration || usage.immediate.reads_global_state) {
            return Some(index);
        }
        let mut pending = vec![usage.immediate];
        if !is_plain_declaration {
            pending.push(usage.deferred);
        }
        while let Some(references) = pending.pop() {
            if references.reads_global_state && last_bare_import > Some(index) {
                return Some(index);
            }
            for declaring_index in references.bindings.iter().filter_map(|id| declaring_items.get(id)) {
                let declaration = &items[*declaring_index];
                if is_module_request(declaration) {
                    if *declaring_index > index {
                        return Some(index);
                    }
                } else if visited_items.insert(*declaring_index) {
                    pending.push(Usage::analyze(declaration, jest, scopes).deferred);
                }
            }
        }
    }
    None
}
