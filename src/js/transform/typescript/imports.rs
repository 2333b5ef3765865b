//! Import elision: an import that no code references may name only types, so TypeScript removes it.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;
use swc_core::common::{BytePos, DUMMY_SP};
use swc_core::ecma::ast::*;

use super::namespaces::get_closure_body;
use super::type_metadata::syntax;
use crate::js::CompileInput;
use crate::js::ast::{self, HasBinding};
use crate::js::semantic::bind::is_removed_stmt;
use crate::js::semantic::scope_builder::ScopeBuilder;
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, ScopeId, Scopes};

#[derive(Default)]
pub(crate) struct ImportElision {
    /// The imported names that the module also declares as values.
    pub shadowed_names: FxHashSet<Atom>,
    /// The position of the name of each `import a = …` that is removed if it is unused.
    pub(super) removable_aliases: FxHashSet<BytePos>,
    /// For each binding, the number of its references in export clauses, where a type is valid too.
    export_reference_counts: FxHashMap<BindingId, u32>,
    /// The imported name of each named or default import, by its local name. Filled only for decorator metadata.
    pub(super) imported_names: FxHashMap<Atom, Atom>,
    /// For each import that may be only a type, the `import * as` through which decorator metadata reads it.
    metadata_namespaces: FxHashMap<BindingId, BindingId>,
}

impl ImportElision {
    pub fn record_export_reference(&mut self, id: BindingId) {
        *self.export_reference_counts.entry(id).or_default() += 1;
    }

    /// Returns a namespace binding for the module that `import` comes from. [`Self::elide_unused`] declares it.
    pub(super) fn get_or_create_namespace(&mut self, import: BindingId, scopes: &mut ScopeBuilder) -> BindingId {
        *self.metadata_namespaces.entry(import).or_insert_with(|| {
            let name = format!("{}_module", scopes[import].name);
            let ident = scopes.generate_identifier(name, DUMMY_SP);
            let namespace = scopes.create_binding(&ident, BindingKind::Import, ScopeId::MODULE);
            scopes[namespace].flags |= BindingFlags::NAMESPACE;
            namespace
        })
    }

    /// Removes the unused imports and aliases from the bound `items`, and adds the imports of decorator metadata.
    pub fn elide_unused(&self, items: &mut Vec<ModuleItem>, input: CompileInput, scopes: &mut Scopes) {
        if !self.removable_aliases.is_empty() && !scopes[ScopeId::MODULE].has_direct_eval {
            // In reverse, because removing an alias can leave an earlier one unused.
            for stmt in items.iter_mut().rev().filter_map(ModuleItem::as_mut_stmt) {
                self.remove_unused_aliases(stmt, scopes);
            }
        }
        if !self.metadata_namespaces.is_empty() {
            ast::insert_after_each(items, |item| match item {
                ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => self.create_namespace_imports(import, scopes),
                _ => Vec::new(),
            });
        }
        let keeps_unused_statements = input.file.keep_unused_import_statements || input.file.keep_unused_import_names;
        let keeps_unused_names = input.file.keep_unused_import_names && !input.options.minify.identifiers
            || scopes[ScopeId::MODULE].has_direct_eval;
        items.retain_mut(|item| match item {
            ModuleItem::ModuleDecl(ModuleDecl::Import(import)) if !import.specifiers.is_empty() => {
                self.remove_unused_specifiers(import, keeps_unused_names, scopes);
                !import.specifiers.is_empty() || keeps_unused_statements
            }
            _ => !item.as_stmt().is_some_and(is_removed_stmt),
        });
    }

    fn remove_unused_specifiers(&self, import: &mut ImportDecl, keeps_unused_names: bool, scopes: &mut Scopes) {
        import.specifiers.retain(|specifier| {
            // A specifier in `shadowed_names` has no binding.
            let Some(id) = specifier.local().binding_id() else { return false };
            let binding = &mut scopes[id];
            let export_reference_count = self.export_reference_counts.get(&id).copied().unwrap_or(0);
            binding.flags.set(BindingFlags::MAY_BE_TYPE, binding.read_count == export_reference_count);
            binding.is_referenced() || keeps_unused_names
        });
    }

    /// Returns the `import * as` statements that decorator metadata needs for the specifiers of `import`.
    fn create_namespace_imports(&self, import: &ImportDecl, scopes: &Scopes) -> Vec<ModuleItem> {
        let create_import = |specifier: &ImportSpecifier| {
            let namespace = *self.metadata_namespaces.get(&specifier.local().binding_id()?)?;
            let local = scopes.create_identifier(namespace, DUMMY_SP);
            let specifiers = vec![ImportStarAsSpecifier { span: DUMMY_SP, local }.into()];
            Some(ImportDecl { specifiers, src: import.src.clone(), with: import.with.clone(), ..*import }.into())
        };
        import.specifiers.iter().filter_map(create_import).collect()
    }

    /// Removes `stmt` if it is an unused `import a = …`, or the unused aliases in `stmt` if it is a namespace.
    fn remove_unused_aliases(&self, stmt: &mut Stmt, scopes: &mut Scopes) {
        if let Some(body) = get_closure_body(stmt) {
            for stmt in body.iter_mut().rev() {
                self.remove_unused_aliases(stmt, scopes);
            }
            body.retain(|stmt| !is_removed_stmt(stmt));
        } else if let Stmt::Decl(Decl::Var(var)) = stmt
            && let [VarDeclarator { name: Pat::Ident(name), init: Some(value), .. }] = &var.decls[..]
            && self.removable_aliases.contains(&name.span.lo)
            && scopes.get_binding(name).is_some_and(|binding| binding.read_count == 0)
        {
            if let Some(root) = syntax::get_root_identifier(value).and_then(Ident::binding_id) {
                scopes[root].read_count -= 1;
            }
            *stmt = ast::empty_stmt();
        }
    }
}
