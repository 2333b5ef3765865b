//! `mangleProps`: assigns one short name to each matching property, the same in every output file of the build.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

use crate::base::name_generator::generate_short_name;
use crate::ir::graph::Graph;
use crate::ir::object::RelocationKind;
use crate::options::MangleCache;

/// Maps original names to mangled names. A property that the mangle cache preserves has no entry.
pub(crate) type MangledProperties = FxHashMap<Atom, String>;

/// Reuses the names in `cache`, and adds the newly assigned names to it.
pub(crate) fn mangle_properties(graph: &Graph, cache: &mut MangleCache) -> MangledProperties {
    let iter_objects = || graph.modules.iter().map(|module| &module.object);
    let mut use_counts: IndexMap<&Atom, u32> = IndexMap::new();
    for object in iter_objects().filter(|object| !object.mangled_props.is_empty()) {
        for relocation in &object.relocations {
            if let RelocationKind::Property { index, .. } = relocation.kind {
                *use_counts.entry(&object.mangled_props[index as usize]).or_default() += 1;
            }
        }
    }
    let mut mangled_names = MangledProperties::default();
    if use_counts.is_empty() {
        return mangled_names;
    }
    use_counts.sort_by_key(|_, &count| Reverse(count));
    let cached_names = cache.iter().map(|(name, mangled)| Atom::from(mangled.as_deref().unwrap_or(name)));
    let reserved_names: FxHashSet<Atom> =
        iter_objects().flat_map(|object| object.reserved_props.iter().cloned()).chain(cached_names).collect();
    let mut free_names =
        (0..).map(generate_property_name).filter(|name| !reserved_names.contains(name)).map(|name| name.to_string());
    for name in use_counts.into_keys() {
        if let Some(mangled_name) = cache.entry(name.to_string()).or_insert_with(|| free_names.next()) {
            mangled_names.insert(name.clone(), mangled_name.clone());
        }
    }
    mangled_names
}

/// Users read these names in the mangle cache, so the one-letter names are in alphabetical order.
fn generate_property_name(index: u32) -> Atom {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$";
    LETTERS.get(index as usize..=index as usize).map_or_else(|| generate_short_name(index), Atom::from)
}
