//! Assigns short names to local bindings.
//!
//! A binding *crosses* each scope between its own scope and a reference to it. It gets the first name that is not
//! declared in its own scope, declared in a scope that it crosses, or given to a binding that crosses its scope. That
//! rule is correct in any order, so the order is chosen for compression.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use swc_core::atoms::Atom;

use super::TopLevel;
use crate::base::name_generator::{generate_short_name, get_short_name_index};
use crate::js::semantic::scopes::{Binding, BindingFlags, BindingId, BindingKind, ScopeId, ScopeKind, Scopes};

/// Scopes nested deeper share one region, which bounds the number of regions that a reference crosses.
const MAX_REGION_DEPTH: u32 = 64;
/// A scope with more bindings is named after the scopes nested in it.
const LARGE_SCOPE_BINDING_COUNT: u32 = 30;
/// Names in declaration order compress better, so only bindings with this many references are moved ahead.
const FREQUENT_REFERENCE_COUNT: u32 = 6;
const UNNAMED: u32 = u32::MAX;

/// A name is identified by its index in the sequence of [`generate_short_name`].
pub(crate) struct ShortNames {
    /// Indexed by `BindingId`.
    name_indexes: Vec<u32>,
    /// Indexed by `BindingId`. Only set for the bindings that the linker names.
    first_free_names: Vec<u32>,
    first_free_helper_name: u32,
    generated_names: Vec<Atom>,
}

impl ShortNames {
    /// Returns `None` if `binding` keeps its source name or the linker names it.
    pub fn get_name(&self, binding: BindingId) -> Option<&str> {
        self.generated_names.get(*self.name_indexes.get(binding.index())? as usize).map(|name| &**name)
    }

    /// Returns the first name index from which no local shadows a name at any reference to the top-level `binding`.
    pub fn get_first_free_name(&self, binding: BindingId) -> u32 {
        self.first_free_names[binding.index()]
    }

    /// As [`Self::get_first_free_name`], for the references to all runtime helpers.
    pub fn get_first_free_helper_name(&self) -> u32 {
        self.first_free_helper_name
    }
}

/// A set of name indexes. Exact below 128; above that, it conservatively contains every index below `end`.
#[derive(Clone, Copy, Default)]
struct NameSet {
    low_bits: u128,
    /// One more than the largest index.
    end: u32,
}

impl NameSet {
    fn insert(&mut self, index: u32) {
        self.low_bits |= 1u128.checked_shl(index).unwrap_or(0);
        self.end = self.end.max(index + 1);
    }

    fn union(self, other: Self) -> Self {
        Self { low_bits: self.low_bits | other.low_bits, end: self.end.max(other.end) }
    }

    fn find_first_absent(self) -> u32 {
        if self.low_bits == u128::MAX { self.end } else { self.low_bits.trailing_ones() }
    }
}

/// A scope with bindings to name, together with the nested scopes that have none.
#[derive(Clone, Copy, Default)]
struct Region {
    parent: u32,
    depth: u32,
    binding_count: u32,
    declared_names: NameSet,
    crossing_names: NameSet,
    /// The last call of `find_crossed` that reached this region.
    last_search_id: u32,
}

struct Regions {
    /// The first region is the module scope.
    regions: Vec<Region>,
    /// The region of each scope, indexed by `ScopeId`.
    scope_regions: Vec<u32>,
    search_id: u32,
}

impl Regions {
    fn new(scopes: &Scopes, bindings: &[BindingId]) -> Self {
        let mut binding_counts = vec![0; scopes.scopes.len()];
        for &id in bindings {
            let scope = scopes[id].scope;
            binding_counts[scope.index()] += 1;
        }
        let mut regions = vec![Region { binding_count: binding_counts[0], ..Region::default() }];
        let mut scope_regions = vec![0; binding_counts.len()];
        for (index, scope) in scopes.scopes.iter().enumerate().skip(1) {
            let parent = scope_regions[scope.parent.index()];
            let depth = regions[parent as usize].depth + 1;
            // A function always starts a region, which its parameters and its body share.
            let starts_region = scope.kind == ScopeKind::Function
                || (binding_counts[index] > 0 && scope.kind != ScopeKind::FunctionBody);
            scope_regions[index] = if starts_region && depth <= MAX_REGION_DEPTH {
                regions.push(Region { parent, depth, ..Region::default() });
                regions.len() as u32 - 1
            } else {
                parent
            };
            regions[scope_regions[index] as usize].binding_count += binding_counts[index];
        }
        Self { regions, scope_regions, search_id: 0 }
    }

    /// Fills `crossed` with the regions from each scope in `use_scopes` up to, but excluding, `declaring_region`.
    fn find_crossed(
        &mut self,
        use_scopes: impl Iterator<Item = usize>,
        declaring_region: u32,
        crossed: &mut Vec<usize>,
    ) {
        self.search_id += 1;
        crossed.clear();
        for scope in use_scopes {
            let mut region = self.scope_regions[scope];
            while region > declaring_region && self.regions[region as usize].last_search_id != self.search_id {
                self.regions[region as usize].last_search_id = self.search_id;
                crossed.push(region as usize);
                region = self.regions[region as usize].parent;
            }
        }
    }

    fn get_declared_names(&self, crossed: &[usize]) -> NameSet {
        crossed.iter().fold(NameSet::default(), |names, &region| names.union(self.regions[region].declared_names))
    }
}

/// `Scopes::uses`, threaded into a linked list for each binding.
struct UseLists<'a> {
    scopes: &'a Scopes,
    last_uses: Vec<u32>,
    previous_uses: Vec<u32>,
}

impl<'a> UseLists<'a> {
    fn new(scopes: &'a Scopes) -> Self {
        let mut last_uses = vec![u32::MAX; scopes.bindings.len()];
        let mut previous_uses = Vec::with_capacity(scopes.uses.len());
        for (use_index, (id, _)) in scopes.uses.iter().enumerate() {
            previous_uses.push(std::mem::replace(&mut last_uses[id.index()], use_index as u32));
        }
        Self { scopes, last_uses, previous_uses }
    }

    fn iter_scopes(&self, id: BindingId) -> impl Iterator<Item = usize> {
        let mut use_index = self.last_uses[id.index()] as usize;
        std::iter::from_fn(move || {
            let (_, scope) = self.scopes.uses.get(use_index)?;
            use_index = self.previous_uses[use_index] as usize;
            Some(scope.index())
        })
    }
}

pub(crate) fn assign_short_names(scopes: &Scopes, top_level: TopLevel) -> ShortNames {
    let ids = (0..scopes.bindings.len() as u32).map(BindingId);
    let is_named_by_linker = |id: BindingId| top_level == TopLevel::Parts && scopes[id].scope == ScopeId::MODULE;
    let is_pinned = |binding: &Binding| binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED);
    let pinned_names = scopes.bindings.iter().filter(|binding| is_pinned(binding)).map(|binding| &binding.name);
    let reserved_indexes: FxHashSet<u32> =
        scopes.globals.iter().chain(pinned_names).filter_map(|name| get_short_name_index(name)).collect();

    let needs_name = |id: BindingId| {
        !is_named_by_linker(id)
            && !scopes[id].flags.intersects(BindingFlags::MUST_NOT_BE_RENAMED | BindingFlags::REMOVED)
    };
    let mut bindings_to_name: Vec<BindingId> = ids.clone().filter(|&id| needs_name(id)).collect();
    let mut regions = Regions::new(scopes, &bindings_to_name);
    sort_for_compression(&mut bindings_to_name, scopes, &regions);

    let uses = UseLists::new(scopes);
    let mut crossed = Vec::new();
    let mut name_indexes = vec![UNNAMED; scopes.bindings.len()];
    let mut name_count = 0;
    for id in bindings_to_name {
        let declaring_region = regions.scope_regions[scopes[id].scope.index()];
        regions.find_crossed(uses.iter_scopes(id), declaring_region, &mut crossed);
        let region = &regions.regions[declaring_region as usize];
        let mut unavailable =
            regions.get_declared_names(&crossed).union(region.declared_names).union(region.crossing_names);
        let is_component = scopes[id].flags.contains(BindingFlags::CAPITALIZED);
        let index = loop {
            let index = unavailable.find_first_absent();
            let is_invalid_component_name = is_component && generate_short_name(index).starts_with(char::is_lowercase);
            if !is_invalid_component_name && !reserved_indexes.contains(&index) {
                break index;
            }
            unavailable.insert(index);
        };
        name_indexes[id.index()] = index;
        name_count = name_count.max(index + 1);
        regions.regions[declaring_region as usize].declared_names.insert(index);
        for &region in &crossed {
            regions.regions[region].crossing_names.insert(index);
        }
    }

    let mut find_first_free = |uses: &mut dyn Iterator<Item = usize>| {
        regions.find_crossed(uses, 0, &mut crossed);
        regions.get_declared_names(&crossed).union(regions.regions[0].declared_names).end
    };
    ShortNames {
        first_free_names: ids
            .map(|id| if is_named_by_linker(id) { find_first_free(&mut uses.iter_scopes(id)) } else { 0 })
            .collect(),
        first_free_helper_name: find_first_free(&mut scopes.helper_uses.iter().map(|scope| scope.index())),
        name_indexes,
        generated_names: (0..name_count).map(generate_short_name).collect(),
    }
}

/// Ordinary scopes come first, outermost first and in declaration order, so that similar code gets similar names. A
/// large scope would exhaust the shortest names, so it comes after its nested scopes, most referenced bindings first.
fn sort_for_compression(bindings: &mut [BindingId], scopes: &Scopes, regions: &Regions) {
    bindings.sort_by_cached_key(|&id| {
        let binding = &scopes[id];
        let region = regions.scope_regions[binding.scope.index()];
        let is_large = region == 0 || regions.regions[region as usize].binding_count > LARGE_SCOPE_BINDING_COUNT;
        if is_large || binding.kind == BindingKind::InnerName {
            let reference_count = binding.read_count + binding.write_count;
            let priority = (reference_count >= FREQUENT_REFERENCE_COUNT).then_some(reference_count);
            (u32::MAX - region, Reverse(priority), binding.span.lo)
        } else {
            (region, Reverse(None), binding.span.lo)
        }
    });
}
