//! Avoids compiling the unused modules behind a barrel: a module in a package that re-exports many others.
//!
//! Tree shaking drops a module without side effects if none of its exports is used. So if a barrel only re-exports from
//! such a module, that module is compiled only when one of those names is requested. Otherwise only its import
//! statements are parsed, because they affect the evaluation order of the remaining modules.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use swc_core::atoms::Atom;

use super::key::{Edge, ModuleKey, Origin};
use super::session::ScanSession;
use super::table::SlotIndex;
use crate::ir::object::{ImportKind, ImportRecordId, ModuleKind, Object, RelocationKind, SymbolKind};

/// The exports that an import requires of its target.
#[derive(Clone, Debug, Default)]
pub(super) enum RequestedExports {
    #[default]
    All,
    Names(Arc<[Atom]>),
    /// The target is not even loaded until a name is requested through this import.
    Deferred,
    /// Any name that is requested of the barrel in this slot, which reaches the target through `export *`.
    ViaStar(SlotIndex),
}

impl RequestedExports {
    pub fn from_name(name: &Atom) -> Self {
        Self::Names(Arc::new([name.clone()]))
    }
}

/// How a module uses one of its import records.
#[derive(Clone)]
struct ImportUsage {
    /// The names that the module's own code uses. `None` stands for all names.
    used_names: Option<SmallVec<Atom, 2>>,
    /// A binding is re-exported by name and otherwise unused.
    has_reexports: bool,
}

/// Sets `requested_exports` on each of `edges` that targets a package. Returns whether `object` is a barrel.
pub(super) fn narrow_requests(
    session: &ScanSession,
    object: &Object,
    is_in_node_modules: bool,
    edges: &mut [Edge<ModuleKey>],
) -> bool {
    let options = &session.scanner.options.compile;
    if !options.tree_shaking || options.ignore_annotations || object.kind != ModuleKind::Esm || edges.is_empty() {
        return false;
    }
    let is_barrel =
        is_in_node_modules && has_reexports(object) && !object.has_direct_eval && session.injections.get().is_some();
    for ((edge, import), usage) in edges.iter_mut().zip(&object.imports).zip(analyze_imports(object, is_barrel)) {
        if let Edge::Module(key, metadata) = edge
            && let Some(names) = usage.used_names
            && import.kind == ImportKind::Statement
            && import.phase.is_none()
            && key.path.contains("node_modules")
        {
            let is_pure_in_package = || key.origin == Origin::File && !session.resolver.has_side_effects(&key.path);
            let can_defer = names.is_empty() && usage.has_reexports && metadata.is_marked_pure(is_pure_in_package());
            metadata.requested_exports =
                if can_defer { RequestedExports::Deferred } else { RequestedExports::Names(names[..].into()) };
        }
    }
    is_barrel
}

fn has_reexports(object: &Object) -> bool {
    let is_import = |symbol| matches!(object.get_symbol(symbol).kind, SymbolKind::Import { .. });
    !object.star_exports.is_empty() || object.exports.iter().any(|export| is_import(export.symbol))
}

/// Returns one element for each of `object.imports`.
fn analyze_imports(object: &Object, is_barrel: bool) -> Vec<ImportUsage> {
    let is_export_only = if is_barrel { find_export_only_symbols(object) } else { Vec::new() };
    let mut usages =
        vec![ImportUsage { used_names: Some(SmallVec::new()), has_reexports: false }; object.imports.len()];
    for (symbol_index, symbol) in object.symbols.iter().enumerate() {
        let SymbolKind::Import { import, export, .. } = &symbol.kind else { continue };
        let usage = &mut usages[import.index()];
        if is_barrel && is_export_only[symbol_index] {
            usage.has_reexports = true;
        } else if let (Some(names), Some(name)) = (&mut usage.used_names, export) {
            names.push(name.clone());
        } else {
            usage.used_names = None;
        }
    }
    for import in &object.star_exports {
        // The target of `export *` cannot be deferred, because its names are unknown until it is loaded.
        let usage = &mut usages[import.index()];
        usage.has_reexports = false;
        if !is_barrel {
            usage.used_names = None;
        }
    }
    usages
}

/// Returns, for each symbol, whether it is exported and has no other use.
fn find_export_only_symbols(object: &Object) -> Vec<bool> {
    let mut is_export_only = vec![false; object.symbols.len()];
    for export in &object.exports {
        is_export_only[export.symbol.index()] = true;
    }
    for relocation in &object.relocations {
        if let RelocationKind::Symbol(symbol, _) = relocation.kind {
            is_export_only[symbol.index()] = false;
        }
    }
    for symbol in &object.symbols {
        if let SymbolKind::Member { object: base_symbol, .. } = symbol.kind {
            is_export_only[base_symbol.index()] = false;
        }
    }
    is_export_only
}

/// Import records of a barrel, each with the exports that are requested through it.
pub(super) type ImportRequests = Vec<(ImportRecordId, RequestedExports)>;

/// Returns false if `barrel` can provide `name` only through `export *`.
pub(super) fn request_named_export(barrel: &Object, name: &Atom, requests: &mut ImportRequests) -> bool {
    let Some(symbol) = barrel.find_export(name) else { return false };
    if let SymbolKind::Import { import, export, .. } = &barrel.get_symbol(symbol).kind {
        requests.push((*import, export.as_ref().map_or(RequestedExports::All, RequestedExports::from_name)));
    }
    true
}

pub(super) fn request_star_exports(barrel: &Object, requested: &RequestedExports, requests: &mut ImportRequests) {
    requests.extend(barrel.star_exports.iter().map(|&import| (import, requested.clone())));
}

pub(super) fn request_all_exports(barrel: &Object, requests: &mut ImportRequests) {
    for export in &barrel.exports {
        request_named_export(barrel, &export.name, requests);
    }
    request_star_exports(barrel, &RequestedExports::All, requests);
}

/// Joins the names that are requested of one barrel with the barrels that it reaches through `export *`, in any order
/// of arrival. Sending every name to each of those barrels would take quadratic time.
#[derive(Default)]
pub(super) struct StarIndex {
    barrels: FxHashSet<SlotIndex>,
    requested_names: FxHashSet<Atom>,
    /// The barrels that export each name that has not been requested yet.
    providers: FxHashMap<Atom, SmallVec<SlotIndex, 1>>,
}

impl StarIndex {
    /// Returns the barrels added so far that export `name`.
    pub fn request_name(&mut self, name: &Atom) -> SmallVec<SlotIndex, 1> {
        self.requested_names.insert(name.clone());
        self.providers.remove(name).unwrap_or_default()
    }

    /// `root` is the barrel that owns this index.
    pub fn add_barrel(&mut self, slot: SlotIndex, barrel: &Object, root: SlotIndex, requests: &mut ImportRequests) {
        if !self.barrels.insert(slot) {
            return;
        }
        for export in &barrel.exports {
            if self.requested_names.contains(&export.name) {
                request_named_export(barrel, &export.name, requests);
            } else {
                self.providers.entry(export.name.clone()).or_default().push(slot);
            }
        }
        request_star_exports(barrel, &RequestedExports::ViaStar(root), requests);
    }
}
