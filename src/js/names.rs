//! Assigns the output name of every binding that the linker does not name.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

use super::minify::{self, ShortNames, TopLevel};
use super::semantic::scopes::*;
use crate::base::escape;
use crate::options::{CompileOptions, Format, Platform};

pub(super) struct Names {
    /// `Some` with `minifyIdentifiers`.
    short_names: Option<ShortNames>,
    /// Without `minifyIdentifiers`, the new names of the bindings that could not keep their source name.
    renamed: FxHashMap<BindingId, Atom>,
}

impl Names {
    pub fn assign(scopes: &Scopes, options: &CompileOptions, top_level: TopLevel) -> Self {
        if options.minify.identifiers {
            Self { short_names: Some(minify::assign_short_names(scopes, top_level)), renamed: FxHashMap::default() }
        } else {
            Self { short_names: None, renamed: rename_conflicting_bindings(scopes, options, top_level) }
        }
    }

    /// Returns the name of the binding `id` if it differs from the source name.
    #[inline]
    pub fn get_new_name(&self, id: BindingId) -> Option<&str> {
        match &self.short_names {
            Some(short_names) => short_names.get_name(id),
            None if self.renamed.is_empty() => None,
            None => self.renamed.get(&id).map(Atom::as_str),
        }
    }
    /// See [`ShortNames::get_first_free_name`].
    pub fn get_first_free_name(&self, id: BindingId) -> u32 {
        self.short_names.as_ref().map_or(0, |short_names| short_names.get_first_free_name(id))
    }

    pub fn get_first_free_helper_name(&self) -> u32 {
        self.short_names.as_ref().map_or(0, ShortNames::get_first_free_helper_name)
    }
}

/// Adds a numeric suffix to each binding whose name is reserved in the output or collides with another name.
fn rename_conflicting_bindings(
    scopes: &Scopes,
    options: &CompileOptions,
    top_level: TopLevel,
) -> FxHashMap<BindingId, Atom> {
    let may_become_strict = options.format == Format::Esm;
    // Node treats every `exports.a = …` in a file as a named export, even if `exports` is a local variable.
    let reserves_exports =
        options.format == Format::Cjs && options.platform == Platform::Node && top_level == TopLevel::Parts;
    let is_reserved = |binding: &Binding| {
        may_become_strict && !scopes[binding.scope].is_strict && escape::is_reserved_word(&binding.name)
            || reserves_exports && binding.scope != ScopeId::MODULE && binding.name == "exports"
            || options.format != Format::Preserve
                && binding.scope == ScopeId::MODULE
                && (binding.name == "module" || binding.name == "exports")
    };
    let mut conflicting_indexes = Vec::new();
    for (index, binding) in scopes.bindings.iter().enumerate() {
        let is_named_by_linker = binding.scope == ScopeId::MODULE
            && (top_level == TopLevel::Parts || binding.kind == BindingKind::Parameter);
        if (binding.flags.contains(BindingFlags::NEEDS_UNIQUE_NAME) || is_reserved(binding))
            && !binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED)
            && !is_named_by_linker
        {
            conflicting_indexes.push(index);
        }
    }
    let mut renamed = FxHashMap::default();
    if conflicting_indexes.is_empty() {
        return renamed;
    }

    let mut used_names: FxHashSet<Atom> = scopes.globals.clone();
    if reserves_exports {
        used_names.insert("exports".into());
    }
    let mut remaining_indexes = conflicting_indexes.iter().copied().peekable();
    for (index, binding) in scopes.bindings.iter().enumerate() {
        if remaining_indexes.next_if_eq(&index).is_none() {
            used_names.insert(binding.name.clone());
        }
    }
    let mut last_suffixes: FxHashMap<&Atom, u32> = FxHashMap::default();
    for index in conflicting_indexes {
        let binding = &scopes.bindings[index];
        let mut name = binding.name.clone();
        let suffix = last_suffixes.entry(&binding.name).or_insert(1);
        while escape::is_reserved_word(&name) || !used_names.insert(name.clone()) {
            *suffix += 1;
            name = format!("{}{suffix}", binding.name).into();
        }
        if name != binding.name {
            renamed.insert(BindingId(index as u32), name);
        }
    }
    renamed
}
