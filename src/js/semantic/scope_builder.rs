//! Builds the [`Scopes`] of a module during the binder's traversal, and looks names up in the open scopes.
//!
//! An identifier matches a declaration if both its name and its [`BindingKey`] are equal. Parsed identifiers all have
//! [`BindingKey::UNRESOLVED`], so a generated identifier with another key can neither capture nor be captured. When
//! rebinding, the keys are the binding ids of the previous pass.

use std::mem;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::Span;
use swc_core::ecma::ast::Ident;

use super::scopes::{Binding, BindingFlags, BindingId, BindingKind, Scope, ScopeId, ScopeKind, Scopes};
use crate::js::ast::{self, BindingKey, HasBinding};
use crate::js::transform::typescript::MemberId;
use crate::options::CompileOptions;

/// An entry index that is always out of range.
const NO_ENTRY: u32 = u32::MAX;
/// Keeps the keys that the binder generates distinct from those of the lowering passes, which count from 0.
const FIRST_GENERATED_KEY: u32 = 1 << 30;

/// The flags that rebinding copies from a binding of the previous pass.
const INHERITED_FLAGS: BindingFlags = BindingFlags::MUST_NOT_BE_RENAMED
    .union(BindingFlags::NO_SIDE_EFFECTS)
    .union(BindingFlags::USES_THIS)
    .union(BindingFlags::IGNORES_THIS)
    .union(BindingFlags::MAY_BE_TYPE)
    .union(BindingFlags::TYPESCRIPT_OBJECT)
    .union(BindingFlags::DEFAULT_EXPORT)
    .union(BindingFlags::KEEPS_CLASS_NAME)
    .union(BindingFlags::NEEDS_UNIQUE_NAME);

/// How an identifier uses its variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
    Declare,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    Binding(BindingId),
    /// The name of a class declaration, which has an `inner` binding in the class body and an `outer` one around it.
    ClassName {
        inner: BindingId,
        outer: BindingId,
        outer_key: BindingKey,
    },
    /// A TypeScript `declare`: a global that may have a known constant value.
    Ambient,
}

/// A declaration that is in scope.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    name_index: u32,
    key: BindingKey,
    /// The index of the next outer entry with the same name.
    shadowed_index: u32,
    pub scope: ScopeId,
    pub kind: EntryKind,
    /// The TypeScript constant, enum or namespace that the entry declares.
    pub member: Option<MemberId>,
}

impl Entry {
    pub fn matches_key(&self, key: BindingKey) -> bool {
        self.key == key || matches!(self.kind, EntryKind::ClassName { outer_key, .. } if outer_key == key)
    }

    pub fn binding_id(&self) -> Option<BindingId> {
        match self.kind {
            EntryKind::Binding(id) | EntryKind::ClassName { inner: id, .. } => Some(id),
            EntryKind::Ambient => None,
        }
    }
}

struct InternedName {
    innermost_entry: u32,
    /// The name is already in `Scopes::globals`.
    is_recorded_global: bool,
}

/// The result of [`ScopeBuilder::look_up`].
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    name_index: usize,
    /// `None` for a global.
    pub entry_index: Option<usize>,
}

/// The scopes that belong to the innermost function.
#[derive(Clone, Copy)]
pub(crate) struct FunctionScopes {
    /// The scope of the innermost function, including arrow functions.
    pub scope: ScopeId,
    /// The scope in which `var` declares.
    pub var_scope: ScopeId,
    /// The scope of the function or field initializer that provides `this` and `arguments`.
    pub this_scope: ScopeId,
}

/// The state that [`ScopeBuilder::leave_scope`] restores.
pub(crate) struct ScopeCheckpoint {
    parent: ScopeId,
    pub entry_count: usize,
}

/// Dereferences to the [`Scopes`] built so far.
pub(crate) struct ScopeBuilder<'a> {
    table: Scopes,
    /// The result of the previous pass, when rebinding.
    previous: Option<&'a Scopes>,
    pub current: ScopeId,
    pub function: FunctionScopes,
    /// The scope of the innermost `with` statement, or the module scope if there is none.
    pub with_scope: ScopeId,
    name_indices: FxHashMap<Atom, u32>,
    names: Vec<InternedName>,
    /// The declarations in scope, outermost first.
    pub entries: Vec<Entry>,
    /// Only the minifier reads `Scopes::uses` and `Scopes::helper_uses`.
    records_uses: bool,
    /// With `keepNames`, the printer may call a helper in any scope.
    uses_helper_in_every_scope: bool,
    /// For each binding, the scope of its last recorded use.
    last_use_scopes: Vec<ScopeId>,
    generated_key_count: u32,
}

impl Deref for ScopeBuilder<'_> {
    type Target = Scopes;

    #[inline]
    fn deref(&self) -> &Scopes {
        &self.table
    }
}

impl DerefMut for ScopeBuilder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scopes {
        &mut self.table
    }
}

impl<'a> ScopeBuilder<'a> {
    pub fn new(source_length: usize, options: &CompileOptions, previous: Option<&'a Scopes>) -> Self {
        let expected_name_count = (source_length / 128).clamp(16, 4096);
        let module = ScopeId::MODULE;
        Self {
            table: Scopes::default(),
            previous,
            current: module,
            function: FunctionScopes { scope: module, var_scope: module, this_scope: module },
            with_scope: module,
            name_indices: FxHashMap::with_capacity_and_hasher(expected_name_count, Default::default()),
            names: Vec::with_capacity(expected_name_count),
            entries: Vec::with_capacity(32),
            records_uses: options.minify.identifiers || options.minify.syntax,
            uses_helper_in_every_scope: options.keep_names,
            last_use_scopes: Vec::new(),
            generated_key_count: 0,
        }
    }

    /// Returns the table, in which the source bindings that a direct `eval` can reach keep their names.
    pub fn finish(mut self) -> Scopes {
        if self.table[ScopeId::MODULE].has_direct_eval {
            let Scopes { scopes, bindings, .. } = &mut self.table;
            for binding in bindings {
                if scopes[binding.scope.index()].has_direct_eval
                    && !binding.flags.contains(BindingFlags::NEEDS_UNIQUE_NAME)
                {
                    binding.flags |= BindingFlags::MUST_NOT_BE_RENAMED;
                }
            }
        }
        self.table
    }

    #[inline]
    pub fn is_first_pass(&self) -> bool {
        self.previous.is_none()
    }

    #[inline]
    pub fn get_current(&self) -> &Scope {
        &self.table[self.current]
    }

    #[inline]
    pub fn is_strict(&self) -> bool {
        self.get_current().is_strict
    }

    /// Returns the previous strictness of the current scope.
    pub fn set_strict(&mut self, is_strict: bool) -> bool {
        mem::replace(&mut self.table[self.current].is_strict, is_strict)
    }

    #[inline]
    pub fn is_outside_functions(&self) -> bool {
        self.function.scope == ScopeId::MODULE
    }

    #[inline]
    pub fn has_top_level_this(&self) -> bool {
        self.function.this_scope == ScopeId::MODULE
    }

    #[inline]
    pub fn is_inside_with(&self) -> bool {
        self.with_scope != ScopeId::MODULE
    }

    /// Whether `id` is the `exports` or `module` parameter of the CommonJS wrapper.
    #[inline]
    pub fn is_commonjs_parameter(&self, id: BindingId) -> bool {
        self.table[id].scope == ScopeId::MODULE && self.table[id].kind == BindingKind::Parameter
    }

    /// Whether `id` is a CommonJS parameter that no `var` redeclares.
    pub fn is_implicit_commonjs_parameter(&self, id: BindingId) -> bool {
        self.is_commonjs_parameter(id) && !self.table[id].flags.contains(BindingFlags::REDECLARED)
    }

    /// Whether the bound `ident` refers to a binding that has `flag`.
    pub fn has_flag(&self, ident: &Ident, flag: BindingFlags) -> bool {
        self.table.get_binding(ident).is_some_and(|binding| binding.flags.contains(flag))
    }

    pub fn enter_scope(&mut self, kind: ScopeKind) -> ScopeCheckpoint {
        let parent = self.current;
        let is_strict = self.table.scopes.get(parent.index()).is_some_and(|scope| scope.is_strict);
        self.current = ScopeId(self.table.scopes.len() as u32);
        self.table.scopes.push(Scope { parent, kind, is_strict, has_direct_eval: false, uses_arguments: false });
        if self.uses_helper_in_every_scope {
            self.record_helper_use();
        }
        ScopeCheckpoint { parent, entry_count: self.entries.len() }
    }

    pub fn leave_scope(&mut self, checkpoint: ScopeCheckpoint) {
        for entry in self.entries.drain(checkpoint.entry_count..).rev() {
            self.names[entry.name_index as usize].innermost_entry = entry.shadowed_index;
        }
        self.current = checkpoint.parent;
    }

    /// Returns a key that no other identifier has.
    pub fn generate_key(&mut self) -> BindingKey {
        self.generated_key_count += 1;
        BindingKey::generated(FIRST_GENERATED_KEY + self.generated_key_count)
    }

    /// Returns an identifier that can neither capture nor be captured by a name in the source.
    pub fn generate_identifier(&mut self, name: impl Into<Atom>, span: Span) -> Ident {
        ast::bound_identifier(name, self.generate_key(), span)
    }

    /// Creates a binding without bringing its name into scope.
    pub fn create_binding(&mut self, ident: &Ident, kind: BindingKind, scope: ScopeId) -> BindingId {
        let mut flags = match self.get_previous_binding(ident) {
            // A block-scoped variable that was lowered to a `var` may collide with another variable of the function,
            // so it must stay renamable even under a direct `eval`.
            Some(previous)
                if kind == BindingKind::Var && previous.kind != kind && previous.scope != ScopeId::MODULE =>
            {
                previous.flags & (INHERITED_FLAGS - BindingFlags::MUST_NOT_BE_RENAMED)
            }
            Some(previous) => previous.flags & INHERITED_FLAGS,
            None if self.is_first_pass() && !ident.is_unresolved() => BindingFlags::NEEDS_UNIQUE_NAME,
            None => BindingFlags::empty(),
        };
        if !self.is_strict() && ident.sym == "arguments" {
            flags |= BindingFlags::MUST_NOT_BE_RENAMED;
        }
        let id = BindingId(self.table.bindings.len() as u32);
        let name = ident.sym.clone();
        self.table.bindings.push(Binding { name, kind, flags, scope, span: ident.span, read_count: 0, write_count: 0 });
        if self.records_uses {
            self.last_use_scopes.push(scope);
        }
        id
    }

    /// When rebinding, returns the binding that `ident` had in the previous pass. A generated identifier has none.
    pub fn get_previous_binding(&self, ident: &Ident) -> Option<&Binding> {
        self.previous?.bindings.get(ident.binding_id()?.index())
    }

    #[inline]
    fn intern_name(&mut self, name: &Atom) -> u32 {
        if let Some(&index) = self.name_indices.get(name) {
            return index;
        }
        let index = self.names.len() as u32;
        self.names.push(InternedName { innermost_entry: NO_ENTRY, is_recorded_global: false });
        self.name_indices.insert(name.clone(), index);
        index
    }

    /// Brings `name` into the current scope.
    pub fn push_entry(&mut self, name: &Atom, key: BindingKey, kind: EntryKind, member: Option<MemberId>) {
        let name_index = self.intern_name(name);
        let entry_index = self.entries.len() as u32;
        let shadowed_index = mem::replace(&mut self.names[name_index as usize].innermost_entry, entry_index);
        self.entries.push(Entry { name_index, key, shadowed_index, scope: self.current, kind, member });
    }

    /// Iterates over the entries that are named `name`, with their indices, innermost first.
    pub fn iter_entries(&self, name: &Atom) -> impl Iterator<Item = (usize, &Entry)> {
        let innermost =
            self.name_indices.get(name).map_or(NO_ENTRY, |&index| self.names[index as usize].innermost_entry);
        let get_entry = |index: u32| self.entries.get(index as usize).map(|entry| (index as usize, entry));
        std::iter::successors(get_entry(innermost), move |(_, entry)| get_entry(entry.shadowed_index))
    }

    /// Returns the entry that `ident` would resolve to, with its index. Records no reference.
    pub fn find_entry(&self, ident: &Ident) -> Option<(usize, &Entry)> {
        self.iter_entries(&ident.sym).find(|(_, entry)| entry.matches_key(ident.binding_key()))
    }

    /// Returns the binding that `ident` would resolve to. Records no reference.
    pub fn find_binding(&self, ident: &Ident) -> Option<BindingId> {
        self.find_entry(ident)?.1.binding_id()
    }

    /// Finds the entry of `ident`. Pass the result to [`Self::bind_identifier`].
    #[inline]
    pub fn look_up(&mut self, ident: &Ident) -> Lookup {
        let name_index = self.intern_name(&ident.sym) as usize;
        let innermost = self.names[name_index].innermost_entry as usize;
        let entry_index = match self.entries.get(innermost) {
            Some(entry) if entry.key == ident.binding_key() => Some(innermost),
            Some(_) => self.look_up_shadowed(ident),
            None => None,
        };
        Lookup { name_index, entry_index }
    }

    /// The innermost entry with the name of `ident` is a different variable, which would capture the reference in the
    /// output. Marks one side for renaming, preferably the generated one.
    #[cold]
    fn look_up_shadowed(&mut self, ident: &Ident) -> Option<usize> {
        let entry_index = self.find_entry(ident).map(|(index, _)| index);
        let is_generated = self.get_previous_binding(ident).is_none() && !ident.is_unresolved();
        if is_generated
            && let Some(index) = entry_index
            && let EntryKind::Binding(id) = self.entries[index].kind
        {
            self.table[id].flags |= BindingFlags::NEEDS_UNIQUE_NAME;
        } else {
            let shadowing = self.iter_entries(&ident.sym).take_while(|(index, _)| Some(*index) != entry_index);
            for id in shadowing.filter_map(|(_, entry)| entry.binding_id()).collect::<Vec<_>>() {
                self.table[id].flags |= BindingFlags::NEEDS_UNIQUE_NAME;
            }
        }
        entry_index
    }

    /// Stores the result of `lookup` in `ident` and records the reference. Returns `None` for a global.
    #[inline]
    pub fn bind_identifier(&mut self, ident: &mut Ident, lookup: Lookup, access: Access) -> Option<BindingId> {
        let id = match lookup.entry_index.map(|index| &self.entries[index].kind) {
            Some(&EntryKind::Binding(id)) => id,
            Some(&EntryKind::ClassName { inner, outer, .. }) => {
                self.record_use(outer);
                inner
            }
            Some(EntryKind::Ambient) | None => {
                ident.set_binding_key(BindingKey::UNBOUND);
                if !mem::replace(&mut self.names[lookup.name_index].is_recorded_global, true) {
                    self.table.globals.insert(ident.sym.clone());
                }
                return None;
            }
        };
        self.record_reference(id, access);
        ident.set_binding_key(id);
        Some(id)
    }

    /// Returns a bound identifier for `id` and records the reference.
    pub fn create_reference(&mut self, id: BindingId, span: Span, access: Access) -> Ident {
        self.record_reference(id, access);
        self.table.create_identifier(id, span)
    }

    #[inline]
    fn record_reference(&mut self, id: BindingId, access: Access) {
        let binding = &mut self.table[id];
        binding.read_count += u32::from(matches!(access, Access::Read | Access::ReadWrite));
        binding.write_count += u32::from(matches!(access, Access::Write | Access::ReadWrite));
        if binding.scope < self.function.scope {
            binding.flags |= BindingFlags::CAPTURED;
        }
        if binding.scope < self.with_scope {
            binding.flags |= BindingFlags::MUST_NOT_BE_RENAMED;
        }
        self.record_use(id);
    }

    #[inline]
    fn record_use(&mut self, id: BindingId) {
        if self.records_uses
            && mem::replace(&mut self.last_use_scopes[id.index()], self.current) != self.current
            && self.table[id].scope != self.current
        {
            self.table.uses.push((id, self.current));
        }
    }

    /// Records that the linker will print a top-level name in the current scope, so no local may take that name.
    pub fn record_helper_use(&mut self) {
        if self.records_uses && self.table.helper_uses.last() != Some(&self.current) {
            self.table.helper_uses.push(self.current);
        }
    }

    pub fn record_arguments_use(&mut self) {
        self.table[self.function.this_scope].uses_arguments = true;
    }

    /// Marks the current scope and its ancestors as reachable by a direct `eval`.
    pub fn record_direct_eval(&mut self) {
        let mut scope = self.current;
        while !mem::replace(&mut self.table[scope].has_direct_eval, true) {
            scope = self.table[scope].parent;
        }
        self.record_arguments_use();
    }
}
