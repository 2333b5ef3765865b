//! Applies edits of files to the graph of the last scan, in time that depends only on the edited and the new modules.
//!
//! A patch keeps every `ModuleId` and appends new modules. Modules that it makes unreachable stay until the next scan.
//! A scan must follow if a module that was not edited would have to change, or if an error may be in an unused module.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Assembler, ExternalPackages, Roots, SlotState};
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::css;
use crate::ir::graph::{Graph, ModuleId};
use crate::ir::object::Object;
use crate::resolve::ResolveKind;
use crate::resolve::fs::Snapshot;
use crate::scan::compiled::CompiledContent;
use crate::scan::executor::{Executor, catch_async_panic};
use crate::scan::key::{Edge, ImportMetadata};
use crate::scan::module_task::ScannedModule;
use crate::scan::session::{Injections, ScanSession};
use crate::scan::table::{ModuleTable, SlotIndex};
use crate::scan::{Callback, Scanner};

/// What a patch needs of the last scan. It exists only if that scan succeeded, and no patch has required another.
pub(in crate::scan) struct PatchIndex {
    states: Vec<SlotState>,
    injections: Injections,
    /// The modules that were loaded from each path, or that a plugin declared to depend on it.
    dependents: FxHashMap<Arc<str>, SmallVec<SlotIndex, 1>>,
    /// Indexed by [`SlotIndex`].
    imports: Vec<ImportSummary>,
    /// The modules of the last patch if it had errors, each with its version in the graph.
    unapplied_modules: IndexMap<SlotIndex, Arc<ScannedModule>>,
    may_have_unreachable_modules: bool,
}

/// The imports of one module.
#[derive(Clone, Default)]
struct ImportSummary {
    /// That of the import that determines how the module is compiled.
    metadata: Option<ImportMetadata>,
    /// More than this module is derived from its contents: it is injected, a page or the target of a URL.
    is_embedded: bool,
    /// The class maps of other style sheets include its class map.
    is_composed: bool,
}

/// The modules to load again for a list of changed paths.
#[derive(Default)]
pub(crate) struct PatchPlan {
    slots: IndexSet<SlotIndex>,
    /// The first path that caused an element of `slots`.
    pub changed_path: Option<String>,
    /// If false, the paths may have effects that only `Scanner::find_change` finds.
    pub is_exhaustive: bool,
}

pub(crate) struct GraphPatch {
    pub graph: Graph,
    /// Each module that was loaded again, with its previous object.
    pub replaced: Vec<(ModuleId, Arc<Object>)>,
    /// Those of the edited and the new modules. If there is an error, `graph` is unchanged.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the patch depends on paths that may not be watched yet.
    pub has_new_dependencies: bool,
}

impl PatchIndex {
    pub(super) fn new(assembler: &Assembler, roots: &Roots) -> Option<Self> {
        let mut index = Self {
            states: assembler.states.clone(),
            injections: assembler.session.injections.get()?.clone(),
            dependents: FxHashMap::default(),
            imports: vec![ImportSummary::default(); assembler.states.len()],
            unapplied_modules: IndexMap::default(),
            may_have_unreachable_modules: false,
        };
        for edge in roots.injected.iter().chain(&roots.entries) {
            index.add_import(edge);
        }
        for edge in &roots.injected {
            if let Edge::Module(slot, _) = edge {
                index.imports[slot.index()].is_embedded = true;
            }
        }
        for &slot in &assembler.post_order {
            index.add_module(slot, assembler.table.get_module(slot)?);
        }
        Some(index)
    }

    fn add_module(&mut self, slot: SlotIndex, module: &ScannedModule) {
        for path in module.dependencies.files.iter().map(|(path, _)| path).chain(&module.dependencies.plugin_paths) {
            let slots = self.dependents.entry(path.clone()).or_default();
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        // The references of a page determine the entries.
        let is_page =
            module.compiled.as_ref().is_some_and(|compiled| matches!(compiled.content, CompiledContent::Page(_)));
        self.imports[slot.index()].is_embedded |= is_page;
        for edge in &module.edges {
            self.add_import(edge);
        }
    }

    fn add_import(&mut self, edge: &Edge) {
        let Edge::Module(slot, metadata) = edge else { return };
        let summary = &mut self.imports[slot.index()];
        summary.is_embedded |= metadata.kind == ResolveKind::UrlToken;
        summary.is_composed |= metadata.kind == ResolveKind::ComposesFrom;
        let get_priority =
            |metadata: &ImportMetadata| (!metadata.is_resolved_by_plugin, metadata.kind == ResolveKind::RequireCall);
        if summary.metadata.as_ref().is_none_or(|current| get_priority(metadata) > get_priority(current)) {
            summary.metadata = Some(metadata.clone());
        }
    }
}

impl Scanner {
    /// Reads only `paths`. The plan has no modules if nothing has changed, or if a scan is required.
    pub fn plan_patch(&self, paths: &[String]) -> PatchPlan {
        let Some(resolver) = self.state.lock().resolver.clone() else { return PatchPlan::default() };
        let (index, table) = (self.patch_index.lock(), self.table.lock());
        let Some(index) = &*index else { return PatchPlan::default() };
        resolver.fs.expire_listings();
        let mut plan = PatchPlan { is_exhaustive: true, ..PatchPlan::default() };
        for path in paths {
            if resolver.fs.affects_resolution(path) {
                return PatchPlan::default();
            }
            let slots = index.dependents.get(path.as_str()).map_or(&[][..], |slots| slots);
            plan.is_exhaustive &= !slots.is_empty();
            for &slot in slots {
                let is_current =
                    |(file, snapshot): &(Arc<str>, Snapshot)| **file == **path && { *snapshot }.revalidate(path);
                if table.get_module(slot).is_some_and(|module| module.dependencies.files.iter().any(is_current)) {
                    continue;
                }
                if index.imports[slot.index()].is_embedded {
                    return PatchPlan::default();
                }
                plan.slots.insert(slot);
                plan.changed_path.get_or_insert_with(|| path.clone());
            }
        }
        plan
    }

    /// Returns immediately. `graph` is that of the last scan or patch. If the result is `None`, a scan must follow.
    pub fn patch_graph(self: &Arc<Self>, graph: Graph, plan: PatchPlan, on_complete: Callback<Option<GraphPatch>>) {
        let (scanner, executor) = (self.clone(), Arc::<Executor>::default());
        executor.clone().spawn(async move {
            let patch = catch_async_panic(run_patch(&scanner, executor, graph, plan)).await;
            scanner.state.lock().is_running = false;
            on_complete(patch.ok().flatten());
        });
    }
}

async fn run_patch(
    scanner: &Arc<Scanner>,
    executor: Arc<Executor>,
    graph: Graph,
    mut plan: PatchPlan,
) -> Option<GraphPatch> {
    let mut index = scanner.patch_index.lock().take()?;
    let session = ScanSession::resume(scanner.clone(), executor, index.injections.clone())?;
    let (mut tasks, mut previous_modules) = (Vec::new(), std::mem::take(&mut index.unapplied_modules));
    plan.slots.extend(previous_modules.keys());
    for slot in plan.slots {
        let task = scanner.table.lock().create_reload_task(slot, index.imports[slot.index()].metadata.clone()?);
        previous_modules.entry(slot).or_insert(task.previous.clone()?);
        tasks.push(task);
    }
    session.reload_modules(tasks).await;
    if !session.resolver.diagnostics.lock().is_empty() {
        return None;
    }
    // The table is moved out of its lock, because a thread that waits for the pool runs other jobs.
    let mut table = std::mem::take(&mut *scanner.table.lock());
    let patch = apply_patch(&session, &mut table, &mut index, graph, previous_modules);
    *scanner.table.lock() = table;
    *scanner.patch_index.lock() = patch.is_some().then_some(index);
    patch
}

fn apply_patch(
    session: &ScanSession,
    table: &mut ModuleTable,
    index: &mut PatchIndex,
    mut graph: Graph,
    previous_modules: IndexMap<SlotIndex, Arc<ScannedModule>>,
) -> Option<GraphPatch> {
    let (mut errors, mut has_changed_imports) = (Vec::new(), false);
    for (&slot, previous) in &previous_modules {
        let (module, error_count) = (table.get_module(slot)?, errors.len());
        let diagnostics = module.diagnostics.iter().chain(module.compiled.as_ref()?.iter_diagnostics());
        errors.extend(diagnostics.filter(|diagnostic| diagnostic.is_error()).cloned());
        has_changed_imports |= errors.len() == error_count && !has_same_specifiers(previous, module);
    }
    index.may_have_unreachable_modules |= has_changed_imports;
    if !errors.is_empty() {
        index.unapplied_modules = previous_modules;
        let patch = GraphPatch { graph, replaced: Vec::new(), diagnostics: errors, has_new_dependencies: true };
        return (!index.may_have_unreachable_modules).then_some(patch);
    }

    index.states.resize(table.slot_count(), SlotState::default());
    index.imports.resize(table.slot_count(), ImportSummary::default());
    let states = std::mem::take(&mut index.states);
    let post_order = previous_modules.keys().copied().collect();
    let external_packages = ExternalPackages::default();
    let mut assembler = Assembler { session, table, external_packages, states, post_order, diagnostics: Vec::new() };
    assembler.number_new_modules(graph.modules.len())?;
    let (modules, unfinished_slots) = assembler.prepare_modules();
    if has_errors(&assembler.diagnostics) || modules.len() != assembler.post_order.len() {
        return None;
    }

    let mut replaced = Vec::new();
    for (mut module, &slot) in modules.into_iter().zip(&assembler.post_order) {
        let scanned = table.get_module(slot)?;
        // A scan records the snapshots of the paths that plugins report.
        let has_new_plugin_path =
            scanned.dependencies.plugin_paths.iter().any(|path| !index.dependents.contains_key(path));
        if has_new_plugin_path || !module.attributes.is_empty() {
            return None;
        }
        index.add_module(slot, scanned);
        css::name_locals(std::slice::from_mut(&mut module), &session.scanner.options.compile);
        let id = assembler.get_module_id(slot);
        match graph.modules.get_mut(id.index()) {
            Some(previous) => replaced.push((id, std::mem::replace(previous, module).object)),
            None => graph.modules.push(module),
        }
    }
    let recompiled = assembler.recompile_outdated(&mut graph.modules, &unfinished_slots);
    let has_new_dependencies = has_changed_imports || assembler.post_order.len() > previous_modules.len();
    for (slot, (id, previous_object)) in previous_modules.keys().zip(&replaced) {
        if index.imports[slot.index()].is_composed && graph[*id].object.text != previous_object.text {
            return None;
        }
    }

    let Assembler { states, mut diagnostics, .. } = assembler;
    index.states = states;
    super::finish_modules(table, recompiled, &unfinished_slots, &mut diagnostics);
    (!has_errors(&diagnostics)).then_some(GraphPatch { graph, replaced, diagnostics, has_new_dependencies })
}

fn has_same_specifiers(previous: &ScannedModule, current: &ScannedModule) -> bool {
    let (Some(previous), Some(current)) = (&previous.compiled, &current.compiled) else { return false };
    let [previous, current] = [previous, current].map(|compiled| compiled.collect_import_requests());
    previous.iter().map(|request| request.specifier).eq(current.iter().map(|request| request.specifier))
}

impl Assembler<'_> {
    /// Appends to `post_order` the modules that it reaches for the first time, and numbers them from `first_index`.
    /// Returns `None` if an import changes how an existing module must be compiled.
    fn number_new_modules(&mut self, first_index: usize) -> Option<()> {
        let (table, replaced_count) = (self.table, self.post_order.len());
        let mut position = 0;
        while let Some(&slot) = self.post_order.get(position) {
            let module = table.get_module(slot)?;
            if position < replaced_count {
                self.diagnostics.extend_from_slice(&module.diagnostics);
            }
            position += 1;
            for (edge_index, edge) in module.edges.iter().enumerate() {
                let Some((target, _)) = self.get_target(edge) else { continue };
                let was_required = self.states[target.index()].usage.is_required;
                let is_new = self.visit_edge(edge, Some((slot, edge_index))).is_some();
                let (state, compiled) = (&mut self.states[target.index()], table.get_compiled(target)?);
                if is_new {
                    state.module_index = (first_index + self.post_order.len() - replaced_count) as u32;
                    self.post_order.push(target);
                } else if state.usage.is_required != was_required && !compiled.loader().is_script() {
                    return None;
                }
            }
        }
        Some(())
    }
}
