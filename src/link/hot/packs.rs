//! Partitions the modules of a hot build into packs: scripts that each hold the definitions of some modules.
//!
//! An edit changes one pack. The others are not rendered again, and the browser keeps their compiled code.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::registry::{Registry, RegistryImport};
use crate::ir::graph::{ModuleId, Resolution};
use crate::link::walk;

/// A pack ends after a module whose name has a hash that is a multiple of this. Unlike a limit on the size of a pack,
/// that keeps an edit from moving the boundaries of the following packs.
const AVERAGE_PACK_MODULE_COUNT: u64 = 256;
/// A pack also ends after a module of this size.
const LARGE_MODULE_BYTES: usize = 128 << 10;

pub(super) struct Pack {
    pub path: PathBuf,
    pub modules: Vec<ModuleId>,
    pub fingerprint: u64,
}

/// The packs of the modules that one entry or one `import()` is the first to reach.
pub(super) type PackGroup = Vec<Pack>;

/// Returns the modules that must be defined before `roots` run, except those that `is_excluded` accepts.
pub(super) fn collect_eager_modules(
    registry: &Registry,
    roots: impl IntoIterator<Item = ModuleId>,
    is_excluded: impl Fn(ModuleId) -> bool,
    mut on_import: impl FnMut(&RegistryImport),
) -> Vec<ModuleId> {
    let on_import = std::cell::RefCell::new(&mut on_import);
    walk::collect_post_order(roots.into_iter().filter(|&id| !is_excluded(id)), |id| {
        let imports = registry.list_imports(id).into_iter().inspect(|import| on_import.borrow_mut()(import));
        imports
            .filter(|import| !import.kind.is_dynamic())
            .filter_map(|import| import.module)
            .filter(|&id| !is_excluded(id))
    })
}

pub(super) fn iter_injected_modules(registry: &Registry) -> impl Iterator<Item = ModuleId> {
    registry.graph.injected.iter().filter_map(|resolution| match resolution {
        &Resolution::Module(id) if registry.is_defined(id) => Some(id),
        _ => None,
    })
}

pub(super) fn partition_modules(registry: &Registry, entries: impl Iterator<Item = ModuleId>) -> Vec<PackGroup> {
    let mut roots: Vec<ModuleId> = iter_injected_modules(registry).chain(entries).collect();
    let (mut groups, mut assigned) = (Vec::new(), FxHashSet::default());
    let mut root_index = 0;
    while let Some(&root) = roots.get(root_index) {
        root_index += 1;
        let add_lazy_root = |import: &RegistryImport| {
            if import.kind.is_dynamic() {
                roots.extend(import.module);
            }
        };
        let modules = collect_eager_modules(registry, [root], |id| assigned.contains(&id), add_lazy_root);
        assigned.extend(modules.iter().copied());
        if !modules.is_empty() {
            groups.push(split_into_packs(registry, modules));
        }
    }
    groups
}

fn split_into_packs(registry: &Registry, modules: Vec<ModuleId>) -> PackGroup {
    let ends_pack = |&id: &ModuleId| {
        xxh3_64(registry.get_name(id).as_bytes()).is_multiple_of(AVERAGE_PACK_MODULE_COUNT)
            || registry.graph[id].object.text.len() >= LARGE_MODULE_BYTES
    };
    let (packages, sources): (Vec<_>, Vec<_>) =
        modules.into_iter().partition(|&id| registry.graph[id].source.is_in_node_modules());
    let create_pack = |modules: &[ModuleId]| Pack {
        path: registry.get_stable_path(modules[modules.len() - 1], ".js"),
        modules: modules.to_vec(),
        fingerprint: registry.combine_fingerprints(modules),
    };
    packages.split_inclusive(ends_pack).chain(sources.split_inclusive(ends_pack)).map(create_pack).collect()
}
