//! Keeps the order of side effects across chunks.
//!
//! A shared chunk runs when it is loaded, before any code of the entry chunk that loads it. This pass simulates the
//! loading of every entry chunk, and makes a shared module lazy if it would be reordered with a module that it does
//! not commute with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry_graph::ChunkCoverage;
use super::split::{ChunkId, ChunkKind, Chunks};
use crate::ir::object::{Intrinsic, PartKind, Relocation, RelocationKind, SideEffects, SymbolFlags};
use crate::link::analyze::bind::{Binding, Bindings};
use crate::link::analyze::shake::Liveness;
use crate::link::analyze::wrap::WrapKinds;
use crate::link::graph::{LinkGraph, LinkModuleId};
use crate::link::walk;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SideEffectLevel {
    /// The module only has to run after its own imports.
    None,
    /// The module may read what other modules write, but writes nothing that they read.
    ReadsState,
    WritesState,
}

/// Returns, for each chunk, the chunks that it loads directly, in order.
pub(crate) fn find_chunk_dependencies(liveness: &Liveness, chunks: &Chunks) -> Vec<Vec<ChunkId>> {
    if chunks.list.len() == chunks.entry_count {
        return vec![Vec::new(); chunks.list.len()];
    }
    let list_dependencies = |chunk: ChunkId| {
        let modules: Vec<LinkModuleId> = match chunks[chunk].entry_module() {
            // An entry chunk lists its transitive dependencies, so that they can be fetched in parallel.
            Some(entry) => {
                let mut modules = get_evaluation_order(liveness, entry);
                modules.extend(walk::collect_post_order(liveness.get_roots(entry), |module| {
                    liveness.iter_dependencies(module)
                }));
                modules
            }
            None => chunks[chunk].modules.iter().flat_map(|&module| liveness.iter_dependencies(module)).collect(),
        };
        let mut listed = FxHashSet::from_iter([chunk]);
        modules.into_iter().filter_map(|module| chunks.find_chunk(module)).filter(|&id| listed.insert(id)).collect()
    };
    chunks.iter_ids().map(list_dependencies).collect()
}

/// The chunks that run before `root`, in order.
pub(crate) fn get_load_order(dependencies: &[Vec<ChunkId>], root: ChunkId) -> Vec<ChunkId> {
    let mut order = walk::collect_post_order([root], |chunk| dependencies[chunk.index()].iter().copied());
    order.retain(|&chunk| chunk != root);
    order
}

/// The modules that `entry` evaluates, in the order of the specification.
fn get_evaluation_order(liveness: &Liveness, entry: LinkModuleId) -> Vec<LinkModuleId> {
    walk::collect_post_order(liveness.get_roots(entry), |module| liveness.iter_imported_modules(module))
}

/// Makes lazy each module of a shared chunk that must not run when its chunk loads.
pub(crate) fn wrap_reordered_modules(
    graph: &LinkGraph,
    bindings: &Bindings,
    liveness: &Liveness,
    chunks: &Chunks,
    dependencies: &[Vec<ChunkId>],
    coverage: &ChunkCoverage,
    wraps: &mut WrapKinds,
) {
    if chunks.list.len() == chunks.entry_count {
        return;
    }
    let levels = graph.iter_modules().map(|module| get_side_effect_level(graph, bindings, liveness, module)).collect();
    let simulator = LoadSimulator { liveness, chunks, coverage, levels };
    let entry_orders: Vec<_> = chunks
        .iter_entry_modules()
        .map(|(chunk, entry)| {
            let mut loaded_chunks = get_load_order(dependencies, chunk);
            loaded_chunks.retain(|&loaded| !coverage.is_evaluated_before(loaded, chunk));
            (chunk, get_evaluation_order(liveness, entry), loaded_chunks)
        })
        .filter(|(_, _, loaded_chunks)| !loaded_chunks.is_empty())
        .collect();
    let mut is_lazy = vec![false; graph.module_count()];
    // Chunks that import each other must not run anything while they load.
    for chunk in chunks.iter_ids().filter(|&chunk| matches!(chunks[chunk].kind, ChunkKind::Manual(_))) {
        if dependencies[chunk.index()].iter().any(|&imported| get_load_order(dependencies, imported).contains(&chunk)) {
            for module in &chunks[chunk].modules {
                is_lazy[module.index()] = true;
            }
        }
    }
    // Whether an entry point is the main module is known only once its own chunk runs.
    for &(entry, _) in &graph.entries {
        is_lazy[entry.index()] |= chunks.is_in_shared_chunk(entry) && liveness.has_intrinsic(entry, Intrinsic::IsMain);
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        // An eager importer in a shared chunk would run a lazy module at load time, so it becomes lazy too.
        walk::mark_ancestors_within(
            &mut is_lazy,
            |module| chunks.is_in_shared_chunk(module),
            |module| liveness.iter_imported_modules(module),
        );
        for module in graph.iter_modules() {
            if is_lazy[module.index()] && !wraps.is_wrapped(module) {
                wraps.make_lazy(module);
            }
        }
        let evaluating_chunks = simulator.find_evaluating_chunks(wraps);
        for (entry_chunk, expected_order, loaded_chunks) in &entry_orders {
            let is_evaluated = |module: LinkModuleId| {
                let mut chunks = evaluating_chunks.get(&module).into_iter().flatten();
                chunks.any(|&chunk| coverage.is_evaluated_before(chunk, *entry_chunk))
            };
            for module in simulator.find_order_violations(expected_order, loaded_chunks, is_evaluated, wraps) {
                has_changed |= !std::mem::replace(&mut is_lazy[module.index()], true);
            }
        }
    }
}

struct LoadSimulator<'a> {
    liveness: &'a Liveness<'a>,
    chunks: &'a Chunks<'a>,
    coverage: &'a ChunkCoverage,
    /// By module.
    levels: Vec<SideEffectLevel>,
}

impl LoadSimulator<'_> {
    /// For each module, the chunks that run it when they load, among those that precede other chunks.
    fn find_evaluating_chunks(&self, wraps: &WrapKinds) -> FxHashMap<LinkModuleId, Vec<ChunkId>> {
        let mut evaluating_chunks = FxHashMap::<_, Vec<_>>::default();
        for chunk in self.coverage.iter_early_chunks() {
            for (module, _) in self.list_load_time_modules(chunk, wraps) {
                let chunks = evaluating_chunks.entry(module).or_default();
                if chunks.last() != Some(&chunk) {
                    chunks.push(chunk);
                }
            }
        }
        evaluating_chunks
    }

    /// The unwrapped modules that run too early, or make a wrapped module do so, when an entry chunk loads
    /// `loaded_chunks`. `expected_order` is the evaluation order of its entry module. `is_evaluated` accepts the
    /// modules that have run before the entry chunk is requested.
    fn find_order_violations(
        &self,
        expected_order: &[LinkModuleId],
        loaded_chunks: &[ChunkId],
        is_evaluated: impl Fn(LinkModuleId) -> bool,
        wraps: &WrapKinds,
    ) -> Vec<LinkModuleId> {
        let expected_order: Vec<_> = expected_order.iter().copied().filter(|&module| !is_evaluated(module)).collect();
        let positions: FxHashMap<LinkModuleId, usize> = expected_order.iter().copied().zip(0..).collect();
        let mut has_run = vec![false; expected_order.len()];
        // The modules outside `expected_order` that have run without any effect.
        let mut extra_modules = FxHashSet::default();
        // Lower bounds for the position of the first module that has not run, and that writes or accesses state.
        let (mut next_writer, mut next_accessor) = (0, 0);
        let mut violations = Vec::new();
        for (module, trigger) in loaded_chunks.iter().flat_map(|&chunk| self.list_load_time_modules(chunk, wraps)) {
            if is_evaluated(module) {
                continue;
            }
            let level = self.levels[module.index()];
            let mut imports = self.liveness.iter_imported_modules(module).filter(|&import| !is_evaluated(import));
            let Some(&position) = positions.get(&module) else {
                let has_import_run = |import: LinkModuleId| {
                    extra_modules.contains(&import) || positions.get(&import).is_some_and(|&index| has_run[index])
                };
                if level == SideEffectLevel::None && imports.all(has_import_run) {
                    extra_modules.insert(module);
                } else {
                    violations.push(trigger);
                }
                continue;
            };
            if has_run[position] {
                continue;
            }
            let has_pending_predecessor = |cursor: &mut usize, min_level: SideEffectLevel| {
                while *cursor < position
                    && (has_run[*cursor] || self.levels[expected_order[*cursor].index()] < min_level)
                {
                    *cursor += 1;
                }
                *cursor < position
            };
            let is_too_early = match level {
                SideEffectLevel::None => false,
                SideEffectLevel::ReadsState => has_pending_predecessor(&mut next_writer, SideEffectLevel::WritesState),
                SideEffectLevel::WritesState => {
                    has_pending_predecessor(&mut next_accessor, SideEffectLevel::ReadsState)
                }
            };
            // In an import cycle, the entry point determines which module runs first.
            let is_misordered = |import: LinkModuleId| {
                positions.get(&import).is_some_and(|&index| index != position && (index < position) != has_run[index])
            };
            if is_too_early || imports.any(is_misordered) {
                violations.push(trigger);
            } else {
                has_run[position] = true;
            }
        }
        violations
    }

    /// The modules that run when `chunk` loads, each with the unwrapped module that triggers it.
    fn list_load_time_modules(&self, chunk: ChunkId, wraps: &WrapKinds) -> Vec<(LinkModuleId, LinkModuleId)> {
        let iter_wrapped_imports =
            |module| self.liveness.iter_imported_modules(module).filter(|&import| wraps.is_wrapped(import));
        let mut order = Vec::new();
        for &trigger in self.chunks[chunk].modules.iter().filter(|&&module| !wraps.is_wrapped(module)) {
            if iter_wrapped_imports(trigger).next().is_some() {
                let modules = walk::collect_post_order([trigger], iter_wrapped_imports);
                order.extend(modules.into_iter().map(|module| (module, trigger)));
            } else {
                order.push((trigger, trigger));
            }
        }
        order
    }
}

/// Whether `module` can run at any time after its own imports.
pub(super) fn is_order_independent(
    graph: &LinkGraph,
    bindings: &Bindings,
    liveness: &Liveness,
    module: LinkModuleId,
) -> bool {
    get_side_effect_level(graph, bindings, liveness, module) == SideEffectLevel::None
}

fn get_side_effect_level(
    graph: &LinkGraph,
    bindings: &Bindings,
    liveness: &Liveness,
    module: LinkModuleId,
) -> SideEffectLevel {
    let object = graph.get_object(module);
    let max_level = if graph.get_module(module).has_side_effects {
        SideEffectLevel::WritesState
    } else {
        SideEffectLevel::ReadsState
    };
    if liveness.imports_kept_external(module) && !graph.keeps_imports(module) {
        return max_level;
    }
    let reads_mutable_import = |relocation: &Relocation| {
        let RelocationKind::Symbol(symbol, _) = relocation.kind else { return false };
        let is_imported = bindings.find_reexport_step(module, symbol).is_some()
            || !matches!(bindings.get_binding(module, symbol), Binding::Symbol(_));
        is_imported
            && bindings
                .find_declaration(bindings.resolve_reference(module, symbol, false).binding)
                .is_none_or(|declaration| declaration.flags.contains(SymbolFlags::REASSIGNED))
    };
    let get_part_level = |index: usize| {
        let part = &object.parts[index];
        if part.kind == PartKind::Function {
            SideEffectLevel::None
        } else if liveness.writes_state(module, &part.side_effects) {
            max_level
        } else if part.side_effects != SideEffects::None
            || object.get_part_relocations(index).iter().any(reads_mutable_import)
        {
            SideEffectLevel::ReadsState
        } else {
            SideEffectLevel::None
        }
    };
    liveness.iter_live_parts(module).map(get_part_level).max().unwrap_or(SideEffectLevel::None)
}
