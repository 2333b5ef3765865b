//! Stores every module that a scanner has seen, and decides which of them the current scan must process.
//!
//! Invariant: slot indices depend on thread timing, so they must not affect anything outside the scanner.

use std::sync::Arc;
use std::task::{Poll, Waker};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use swc_core::atoms::Atom;

use super::barrels::{self, ImportRequests, RequestedExports, StarIndex};
use super::compiled::CompiledModule;
use super::key::{Edge, ImportMetadata, ModuleKey, Origin};
use super::module_task::{ModuleTask, ScannedModule};
use crate::ir::object::Object;

/// An index into `ModuleTable::slots`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SlotIndex(u32);

impl SlotIndex {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

struct Slot {
    key: ModuleKey,
    /// `None` while the module's task is pending.
    module: Option<Arc<ScannedModule>>,
    /// The last scan that reached this module.
    scan_id: u64,
    /// The requests that arrived before the task finished, and so before the module was known to be a barrel.
    deferred_requests: SmallVec<RequestedExports, 1>,
    /// The export names that this barrel has propagated in this scan. `None` stands for all names.
    propagated_names: FxHashSet<Option<Atom>>,
    /// Created on the first request for a name that only `export *` can provide.
    star_index: Option<Box<StarIndex>>,
}

impl Slot {
    fn new(key: ModuleKey) -> Self {
        Self {
            key,
            module: None,
            scan_id: 0,
            deferred_requests: SmallVec::new(),
            propagated_names: FxHashSet::default(),
            star_index: None,
        }
    }
}

/// A worklist of scanned barrels, each with a request that it has yet to propagate.
type BarrelRequests = Vec<(SlotIndex, RequestedExports)>;

#[derive(Default)]
pub(super) struct ModuleTable {
    slots: Vec<Slot>,
    slots_by_key: FxHashMap<ModuleKey, SlotIndex>,
    free_slots: Vec<SlotIndex>,
    scan_id: u64,
    /// Every requested module has been scanned, so any further module is unused.
    is_scanning_unused: bool,
    pending_task_count: usize,
    idle_waker: Option<Waker>,
}

impl ModuleTable {
    pub fn begin_scan(&mut self) {
        self.scan_id += 1;
        self.pending_task_count = 0;
        self.is_scanning_unused = false;
    }

    /// Replaces the key in `edge` with its slot, which is allocated if the key is new.
    pub fn intern_edge(&mut self, edge: Edge<ModuleKey>) -> Edge {
        let (key, metadata) = match edge {
            Edge::External { path, has_side_effects } => return Edge::External { path, has_side_effects },
            Edge::Module(key, metadata) => (key, metadata),
        };
        let slot = *self.slots_by_key.entry(key).or_insert_with_key(|key| {
            if let Some(slot) = self.free_slots.pop() {
                self.slots[slot.index()] = Slot::new(key.clone());
                return slot;
            }
            self.slots.push(Slot::new(key.clone()));
            SlotIndex(self.slots.len() as u32 - 1)
        });
        Edge::Module(slot, metadata)
    }

    /// Creates a task for each module that `edges` require and this scan has not reached. The caller must pass each
    /// task to `finish_task`.
    pub fn create_tasks(&mut self, edges: &[Edge]) -> Vec<ModuleTask> {
        let (mut tasks, mut worklist) = (Vec::new(), Vec::new());
        for edge in edges {
            if let Edge::Module(slot, metadata) = edge {
                self.request_exports(*slot, metadata, &metadata.requested_exports, &mut tasks, &mut worklist);
            }
        }
        self.propagate_requests(worklist, &mut tasks);
        tasks
    }

    /// Creates a task for a module that the last scan reached. The caller must pass it to `finish_task`.
    pub fn create_reload_task(&mut self, slot: SlotIndex, metadata: ImportMetadata) -> ModuleTask {
        self.is_scanning_unused = false;
        self.pending_task_count += 1;
        let entry = &mut self.slots[slot.index()];
        ModuleTask { slot, key: entry.key.clone(), metadata, previous: entry.module.take(), is_unused: false }
    }

    /// Creates tasks for the modules that barrels re-export but nothing requested. No task may be pending.
    pub fn create_unused_tasks(&mut self) -> Vec<ModuleTask> {
        self.is_scanning_unused = true;
        let is_unreached = |edge: &&Edge| matches!(edge, Edge::Module(slot, _) if !self.is_reached(*slot));
        let edges: Vec<_> = self.iter_barrel_edges().filter(is_unreached).cloned().collect();
        self.create_tasks(&edges)
    }

    fn request_exports(
        &mut self,
        slot: SlotIndex,
        metadata: &ImportMetadata,
        requested: &RequestedExports,
        tasks: &mut Vec<ModuleTask>,
        worklist: &mut BarrelRequests,
    ) {
        let is_unused = self.is_scanning_unused;
        if matches!(requested, RequestedExports::Deferred) && !is_unused {
            return;
        }
        let entry = &mut self.slots[slot.index()];
        if entry.scan_id != self.scan_id {
            entry.scan_id = self.scan_id;
            entry.propagated_names.clear();
            entry.star_index = None;
            self.pending_task_count += 1;
            let previous = entry.module.take().filter(|previous| previous.is_unused == is_unused);
            tasks.push(ModuleTask { slot, key: entry.key.clone(), metadata: metadata.clone(), previous, is_unused });
        }
        if is_unused {
            return;
        }
        match &entry.module {
            None => entry.deferred_requests.push(requested.clone()),
            Some(module) if module.is_barrel => worklist.push((slot, requested.clone())),
            Some(_) => {}
        }
    }

    /// Forwards each request in `worklist` to the modules that its barrel re-exports from, transitively.
    fn propagate_requests(&mut self, mut worklist: BarrelRequests, tasks: &mut Vec<ModuleTask>) {
        let mut import_requests = Vec::new();
        while let Some((slot, requested)) = worklist.pop() {
            let Some(module) = self.slots[slot.index()].module.clone() else { continue };
            let Some(compiled) = &module.compiled else { continue };
            self.route_request(slot, &compiled.object, requested, &mut import_requests, &mut worklist);
            for (import, requested) in import_requests.drain(..) {
                if let Edge::Module(target, metadata) = &module.edges[import.index()] {
                    self.request_exports(*target, metadata, &requested, tasks, &mut worklist);
                }
            }
        }
    }

    /// Adds to `import_requests` the imports of `barrel` that may provide `requested`.
    fn route_request(
        &mut self,
        slot: SlotIndex,
        barrel: &Object,
        requested: RequestedExports,
        import_requests: &mut ImportRequests,
        worklist: &mut BarrelRequests,
    ) {
        let Slot { propagated_names, star_index, .. } = &mut self.slots[slot.index()];
        match requested {
            RequestedExports::Deferred => {}
            RequestedExports::All => {
                if propagated_names.insert(None) {
                    barrels::request_all_exports(barrel, import_requests);
                }
            }
            RequestedExports::Names(names) => {
                for name in names.iter() {
                    let is_new = propagated_names.insert(Some(name.clone()));
                    if !is_new || barrels::request_named_export(barrel, name, import_requests) {
                        continue;
                    }
                    let star_index = star_index.get_or_insert_with(|| {
                        barrels::request_star_exports(barrel, &RequestedExports::ViaStar(slot), import_requests);
                        Box::default()
                    });
                    for provider in star_index.request_name(name) {
                        worklist.push((provider, RequestedExports::from_name(name)));
                    }
                }
            }
            RequestedExports::ViaStar(root) => {
                if let Some(star_index) = &mut self.slots[root.index()].star_index {
                    star_index.add_barrel(slot, barrel, root, import_requests);
                }
            }
        }
    }

    /// Stores the result of a task. If `follows_imports` is true, returns the tasks for the imports of `module`.
    pub fn finish_task(
        &mut self,
        slot: SlotIndex,
        module: Option<Arc<ScannedModule>>,
        follows_imports: bool,
    ) -> Vec<ModuleTask> {
        let entry = &mut self.slots[slot.index()];
        let deferred_requests = std::mem::take(&mut entry.deferred_requests);
        entry.module.clone_from(&module);
        let mut tasks = Vec::new();
        if follows_imports && let Some(module) = module {
            tasks = self.create_tasks(&module.edges);
            if module.is_barrel {
                let worklist = deferred_requests.into_iter().map(|requested| (slot, requested)).collect();
                self.propagate_requests(worklist, &mut tasks);
            }
        }
        self.pending_task_count -= 1;
        if self.pending_task_count == 0
            && let Some(waker) = self.idle_waker.take()
        {
            waker.wake();
        }
        tasks
    }

    /// Ready when no task is pending.
    pub fn poll_idle(&mut self, waker: &Waker) -> Poll<()> {
        self.idle_waker = (self.pending_task_count > 0).then(|| waker.clone());
        if self.pending_task_count > 0 { Poll::Pending } else { Poll::Ready(()) }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn iter_slots(&self) -> impl Iterator<Item = SlotIndex> + use<> {
        (0..self.slots.len() as u32).map(SlotIndex)
    }

    pub fn get_key(&self, slot: SlotIndex) -> &ModuleKey {
        &self.slots[slot.index()].key
    }

    pub fn get_module(&self, slot: SlotIndex) -> Option<&ScannedModule> {
        self.slots[slot.index()].module.as_deref()
    }

    pub fn get_module_mut(&mut self, slot: SlotIndex) -> Option<&mut ScannedModule> {
        self.slots[slot.index()].module.as_mut().map(Arc::make_mut)
    }

    pub fn get_compiled(&self, slot: SlotIndex) -> Option<&CompiledModule> {
        self.get_module(slot)?.compiled.as_deref()
    }

    /// Returns the slot of the file at `path`, if this scan has reached it and every module that it re-exports.
    pub fn find_fully_scanned_file(&self, path: &Arc<str>) -> Option<SlotIndex> {
        let slot = *self.slots_by_key.get(&ModuleKey::new(Origin::File, path.clone()))?;
        let module = self.get_module(slot)?;
        let has_all_exports = !module.is_barrel || self.slots[slot.index()].propagated_names.contains(&None);
        (self.is_reached(slot) && has_all_exports && !module.is_unused).then_some(slot)
    }

    pub fn is_reached(&self, slot: SlotIndex) -> bool {
        self.slots[slot.index()].scan_id == self.scan_id
    }

    pub fn iter_reached_modules(&self) -> impl Iterator<Item = &ScannedModule> {
        self.slots.iter().filter(|slot| slot.scan_id == self.scan_id).filter_map(|slot| slot.module.as_deref())
    }

    fn iter_barrel_edges(&self) -> impl Iterator<Item = &Edge> {
        self.iter_reached_modules().filter(|module| module.is_barrel).flat_map(|module| &module.edges)
    }

    /// Evicts the modules that this scan did not reach. A slot that a barrel still refers to stays allocated.
    pub fn evict_unreached(&mut self) {
        if self.iter_slots().filter(|&slot| self.is_reached(slot)).count() == self.slots_by_key.len() {
            return;
        }
        let mut is_referenced: Vec<_> = self.iter_slots().map(|slot| self.is_reached(slot)).collect();
        for edge in self.iter_barrel_edges() {
            if let Edge::Module(slot, _) = edge {
                is_referenced[slot.index()] = true;
            }
        }
        self.slots_by_key.retain(|_, slot| {
            let entry = &mut self.slots[slot.index()];
            if entry.scan_id != self.scan_id {
                entry.module = None;
            }
            if !is_referenced[slot.index()] {
                self.free_slots.push(*slot);
            }
            is_referenced[slot.index()]
        });
    }
}
