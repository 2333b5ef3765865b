//! Resolves a name to its symbol, through scopes, namespaces, imports and re-exports.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

use super::evaluate::Evaluator;
use super::model::{EntityName, ImportId, ModuleTypes, Root, ScopeId, StarExport, Symbol, TableId};

/// TypeScript's declaration spaces. A name can have a separate declaration in each.
#[derive(Clone, Copy)]
pub(super) enum DeclarationSpace {
    Type,
    Value,
    Namespace,
}

pub(super) struct SymbolRef {
    pub module: Arc<ModuleTypes>,
    table: TableId,
    name: Atom,
}

impl SymbolRef {
    pub fn symbol(&self) -> &Symbol {
        &self.module.tables[self.table.0 as usize][&self.name]
    }
}

pub(super) enum Entity {
    Symbol(SymbolRef),
    Module(Arc<ModuleTypes>),
    /// No scope declares the first segment of the name.
    Global,
    /// The name resolves to a module that is not available, or to a member that it does not declare.
    Unresolved,
}

pub(super) struct Resolution {
    pub entity: Entity,
    /// The name passes through `import type` or `export type`, so it has no value at run time.
    pub is_type_only: bool,
}

impl From<Entity> for Resolution {
    fn from(entity: Entity) -> Self {
        Self { entity, is_type_only: false }
    }
}

impl Resolution {
    fn or_type_only(self, is_type_only: bool) -> Self {
        Self { is_type_only: self.is_type_only || is_type_only, ..self }
    }
}

impl Evaluator<'_> {
    pub fn resolve_name(
        &mut self,
        module: &Arc<ModuleTypes>,
        name: &EntityName,
        space: DeclarationSpace,
    ) -> Resolution {
        let resolution = self.with_depth_limit(|this| this.resolve_path(module, name.root, &name.path, space));
        resolution.flatten().unwrap_or(Entity::Unresolved.into())
    }

    /// Returns `None` if the last segment of `path` is declared, but not in `space`.
    pub fn resolve_path(
        &mut self,
        module: &Arc<ModuleTypes>,
        root: Root,
        path: &[Atom],
        space: DeclarationSpace,
    ) -> Option<Resolution> {
        let Some((name, prefix)) = path.split_last() else {
            let Root::Import(import) = root else { return None };
            let Some(imported) = self.load_import(module, import) else { return Some(Entity::Unresolved.into()) };
            return match &imported.export_assignment {
                Some(target) => self.follow_alias(&imported, target, space),
                None => Some(Entity::Module(imported).into()),
            };
        };
        match (root, prefix) {
            (Root::Scope(scope), []) => {
                let get_scope = |scope: ScopeId| &module.scopes[scope.0 as usize];
                let mut scopes = std::iter::successors(Some(get_scope(scope)), |scope| scope.parent.map(get_scope));
                scopes
                    .find_map(|scope| self.find_symbol(module, scope.table, name, space))
                    .or(Some(Entity::Global.into()))
            }
            (Root::Import(import), [])
                if name == "default"
                    && self
                        .load_import(module, import)
                        .is_some_and(|imported| imported.export_assignment.is_some()) =>
            {
                self.resolve_path(module, root, &[], space)
            }
            _ => {
                let parent = self
                    .with_depth_limit(|this| this.resolve_path(module, root, prefix, DeclarationSpace::Namespace))
                    .flatten();
                let parent = parent.unwrap_or(Entity::Unresolved.into());
                let member = match parent.entity {
                    Entity::Symbol(parent) => self.find_member(&parent.module, parent.symbol().members?, name, space),
                    Entity::Module(parent) => self.find_export(&parent, name, space),
                    other => Some(other.into()),
                };
                Some(member?.or_type_only(parent.is_type_only))
            }
        }
    }

    fn follow_alias(
        &mut self,
        module: &Arc<ModuleTypes>,
        target: &EntityName,
        space: DeclarationSpace,
    ) -> Option<Resolution> {
        let resolution = self.with_depth_limit(|this| this.resolve_path(module, target.root, &target.path, space));
        match resolution {
            // The alias declares the name, so a global of the same name is shadowed.
            Some(Some(Resolution { entity: Entity::Global, .. })) | None => Some(Entity::Unresolved.into()),
            Some(resolution) => resolution,
        }
    }

    fn find_symbol(
        &mut self,
        module: &Arc<ModuleTypes>,
        table: TableId,
        name: &Atom,
        space: DeclarationSpace,
    ) -> Option<Resolution> {
        let symbol = module.get_symbol(table, name)?;
        let is_declared = match space {
            DeclarationSpace::Type => !symbol.declared_types.is_empty(),
            DeclarationSpace::Value => symbol.value_type.is_some(),
            DeclarationSpace::Namespace => symbol.members.is_some(),
        };
        if is_declared {
            return Some(Entity::Symbol(SymbolRef { module: module.clone(), table, name: name.clone() }).into());
        }
        let alias = symbol.alias.as_ref()?;
        Some(self.follow_alias(module, &alias.target, space)?.or_type_only(alias.is_type_only))
    }

    fn find_member(
        &mut self,
        module: &Arc<ModuleTypes>,
        table: TableId,
        name: &Atom,
        space: DeclarationSpace,
    ) -> Option<Resolution> {
        match module.get_symbol(table, name) {
            Some(_) => self.find_symbol(module, table, name, space),
            None => Some(Entity::Unresolved.into()),
        }
    }

    fn find_export(&mut self, module: &Arc<ModuleTypes>, name: &Atom, space: DeclarationSpace) -> Option<Resolution> {
        if module.get_symbol(ModuleTypes::EXPORTS, name).is_some() {
            return self.find_symbol(module, ModuleTypes::EXPORTS, name, space);
        }
        if module.star_exports.get().is_none() {
            // Not `get_or_init`, which would block other threads while files are parsed.
            _ = module.star_exports.set(self.collect_star_exports(module));
        }
        match module.star_exports.get()?.get(name) {
            Some(star) => {
                let resolution = self.find_symbol(&star.module.upgrade()?, ModuleTypes::EXPORTS, name, space)?;
                Some(resolution.or_type_only(star.is_type_only))
            }
            // A declaration file exports its declarations without `export`, too.
            None => self.find_member(module, ModuleTypes::TOP_LEVEL, name, space),
        }
    }

    fn collect_star_exports(&self, root: &Arc<ModuleTypes>) -> FxHashMap<Atom, StarExport> {
        let mut exports = FxHashMap::<Atom, StarExport>::default();
        let mut visited = FxHashSet::from_iter([(Arc::as_ptr(root), false)]);
        let mut pending = std::collections::VecDeque::from([(root.clone(), false)]);
        while let Some((module, is_type_only)) = pending.pop_front() {
            for name in module.tables[ModuleTypes::EXPORTS.0 as usize].keys().filter(|name| *name != "default") {
                if exports.get(name).is_none_or(|existing| existing.is_type_only && !is_type_only) {
                    exports.insert(name.clone(), StarExport { module: Arc::downgrade(&module), is_type_only });
                }
            }
            for &(import, is_type_only_star) in &module.star_imports {
                let is_type_only = is_type_only || is_type_only_star;
                if let Some(target) = self.load_import(&module, import)
                    && visited.insert((Arc::as_ptr(&target), is_type_only))
                {
                    pending.push_back((target, is_type_only));
                }
            }
        }
        exports
    }

    fn load_import(&self, module: &ModuleTypes, import: ImportId) -> Option<Arc<ModuleTypes>> {
        let import = &module.imports[import.0 as usize];
        if let Some(cached) = import.module.get() {
            return cached.as_ref()?.upgrade();
        }
        let loaded = self.loader.load_types(&module.path, &import.specifier);
        // Another thread may have stored the same result first.
        _ = import.module.set(loaded.as_ref().map(Arc::downgrade));
        loaded
    }
}
