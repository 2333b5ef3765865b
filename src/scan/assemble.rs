//! Converts the module table to a [`Graph`].
//!
//! Modules are numbered in depth-first post-order, so their ids do not depend on the order in which tasks finished.

mod patch;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::patch::PatchIndex;
pub(crate) use self::patch::{GraphPatch, PatchPlan};
use super::compiled::{CompiledContent, CompiledModule, ModuleUsage};
use super::import_checks::ImportSite;
use super::key::{Edge, ImportMetadata, Origin};
use super::package_files::{self, ExternalPackages};
use super::session::ScanSession;
use super::table::{ModuleTable, SlotIndex};
use super::{ScanResult, page};
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::pool::par_map_if;
use crate::css;
use crate::ir::graph::{Content, Entry, Graph, Module, ModuleId, Resolution};
use crate::options::Platform;
use crate::resolve::ResolveKind;

const MIN_PARALLEL_RECOMPILATIONS: usize = 32;
const MIN_PARALLEL_MODULES: usize = 512;

pub(super) struct Roots {
    pub injected: Vec<Edge>,
    pub entries: Vec<Edge>,
    /// One for each of `entries`.
    pub output_stems: Vec<String>,
    pub outbase: String,
    pub public_files: Vec<Edge>,
}

/// The results of the traversal for one slot.
#[derive(Clone, Copy, Default)]
struct SlotState {
    is_visited: bool,
    module_index: u32,
    usage: ModuleUsage,
    /// Determined by the first import in traversal order.
    is_pure: bool,
}

/// All that is derived from one module after numbering. It is computed in one pass, because each visit to a module
/// misses the processor's cache.
struct PreparedModule {
    /// `None` only if loading failed.
    module: Option<Module>,
    import_diagnostics: Vec<Diagnostic>,
    /// The module has no diagnostics, and its object cannot need recompiling.
    is_final: bool,
}

struct Assembler<'a> {
    session: &'a ScanSession,
    table: &'a ModuleTable,
    external_packages: ExternalPackages<'a>,
    /// Indexed by [`SlotIndex`].
    states: Vec<SlotState>,
    /// Indexed by [`ModuleId`].
    post_order: Vec<SlotIndex>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) fn assemble_graph(session: &ScanSession, roots: Roots, diagnostics: Vec<Diagnostic>) -> ScanResult {
    // The table is moved out of its lock, because a thread that waits for the pool runs other jobs.
    let mut table = std::mem::take(&mut *session.scanner.table.lock());
    let states = vec![SlotState::default(); table.slot_count()];
    let external_packages =
        ExternalPackages::find(&table, roots.injected.iter().chain(&roots.entries), &session.scanner.options);
    let mut assembler =
        Assembler { session, table: &table, external_packages, states, post_order: Vec::new(), diagnostics };
    for root in roots.injected.iter().chain(&roots.entries).chain(&roots.public_files) {
        assembler.number_modules(root);
    }
    let warnings = assembler.external_packages.create_warnings(|slot| assembler.states[slot.index()].is_visited);
    assembler.diagnostics.extend(warnings);
    let (modules, unfinished_slots) = assembler.prepare_modules();

    let (mut graph, mut recompiled) = (Graph::default(), Vec::new());
    let mut patch_index = None;
    if !has_errors(&assembler.diagnostics) {
        if session.scanner.options.compile.hot {
            patch_index = PatchIndex::new(&assembler, &roots);
        }
        graph = assembler.create_graph(modules, roots);
        css::name_locals(&mut graph.modules, &session.scanner.options.compile);
        recompiled = assembler.recompile_outdated(&mut graph.modules, &unfinished_slots);
        assembler.disambiguate_display_paths(&mut graph.modules);
        assembler.assign_package_file_paths(&mut graph.modules);
    }

    let mut diagnostics = assembler.diagnostics;
    finish_modules(&mut table, recompiled, &unfinished_slots, &mut diagnostics);
    // After an error, the next build probably needs the modules that this one did not reach.
    if session.scanner.options.incremental && !has_errors(&diagnostics) {
        table.evict_unreached();
        *session.scanner.patch_index.lock() = patch_index;
    }
    *session.scanner.table.lock() = table;
    diagnostics.sort_by(|a, b| (&a.location, a.severity, &a.text).cmp(&(&b.location, b.severity, &b.text)));
    diagnostics.dedup();
    ScanResult { graph, diagnostics }
}

/// Caches the `recompiled` modules in `table`, and adds the diagnostics from compiling `unfinished_slots`.
fn finish_modules(
    table: &mut ModuleTable,
    recompiled: Vec<(SlotIndex, CompiledModule)>,
    unfinished_slots: &[SlotIndex],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for (slot, compiled) in recompiled {
        if let Some(module) = table.get_module_mut(slot) {
            module.compiled = Some(Arc::new(compiled));
        }
    }
    for compiled in unfinished_slots.iter().filter_map(|&slot| table.get_compiled(slot)) {
        diagnostics.extend(compiled.iter_diagnostics().cloned());
    }
}

impl Assembler<'_> {
    /// Returns `None` if `edge` is external, or if its target is unused and absent from the graph.
    fn get_target<'e>(&self, edge: &'e Edge) -> Option<(SlotIndex, &'e ImportMetadata)> {
        let Edge::Module(slot, metadata) = edge else { return None };
        // A failure to load an unused module is not an error.
        let is_ignored =
            self.table.get_module(*slot).is_some_and(|module| module.is_unused && module.compiled.is_none());
        if is_ignored || !self.table.is_reached(*slot) || self.external_packages.contains(*slot) {
            return None;
        }
        let require_slot = metadata.require_path.as_ref().and_then(|path| self.table.find_fully_scanned_file(path));
        Some((require_slot.unwrap_or(*slot), metadata))
    }

    fn get_module_id(&self, slot: SlotIndex) -> ModuleId {
        ModuleId(self.states[slot.index()].module_index)
    }

    fn number_modules(&mut self, root: &Edge) {
        let Some(root_slot) = self.visit_edge(root, None) else { return };
        // An explicit stack, because a long import chain would overflow the call stack.
        let mut stack = vec![(root_slot, 0)];
        while let Some((slot, edge_index)) = stack.pop() {
            if let Some(edge) = self.table.get_module(slot).and_then(|module| module.edges.get(edge_index)) {
                stack.push((slot, edge_index + 1));
                if let Some(target) = self.visit_edge(edge, Some((slot, edge_index))) {
                    stack.push((target, 0));
                }
            } else {
                self.states[slot.index()].module_index = self.post_order.len() as u32;
                self.post_order.push(slot);
            }
        }
    }

    /// Returns the target of `edge` on the first visit to that target. `site` is the importer and the index of `edge`.
    fn visit_edge(&mut self, edge: &Edge, site: Option<(SlotIndex, usize)>) -> Option<SlotIndex> {
        let (slot, metadata) = self.get_target(edge)?;
        let module = self.table.get_module(slot)?;
        let state = &mut self.states[slot.index()];
        state.usage |= metadata.into();
        if state.is_visited {
            return None;
        }
        state.is_visited = true;
        state.is_pure = self.session.is_pure_import(metadata, module.is_pure_in_package);
        for mut diagnostic in module.diagnostics.iter().cloned() {
            if diagnostic.location.is_none()
                && let Some((importer_slot, edge_index)) = site
                && let Some(importer) = self.table.get_compiled(importer_slot)
            {
                diagnostic.location = Some(importer.get_import_location(edge_index));
            }
            self.diagnostics.push(diagnostic);
        }
        Some(slot)
    }

    /// Also returns the slots of the modules that are not [`PreparedModule::is_final`].
    fn prepare_modules(&mut self) -> (Vec<Module>, Vec<SlotIndex>) {
        let is_parallel = self.post_order.len() >= MIN_PARALLEL_MODULES;
        let prepared_modules = par_map_if(is_parallel, self.post_order.clone(), |slot| self.prepare_module(slot));
        let (mut modules, mut unfinished_slots) = (Vec::with_capacity(prepared_modules.len()), Vec::new());
        for (prepared, &slot) in prepared_modules.into_iter().zip(&self.post_order) {
            modules.extend(prepared.module);
            self.diagnostics.extend(prepared.import_diagnostics);
            if !prepared.is_final {
                unfinished_slots.push(slot);
            }
        }
        (modules, unfinished_slots)
    }

    fn prepare_module(&self, slot: SlotIndex) -> PreparedModule {
        let (Some(scanned), Some(compiled)) = (self.table.get_module(slot), self.table.get_compiled(slot)) else {
            return PreparedModule { module: None, import_diagnostics: Vec::new(), is_final: true };
        };
        let (key, state) = (self.table.get_key(slot), self.states[slot.index()]);
        let get_resolution = |(index, edge): (usize, &Edge)| match edge {
            Edge::Module(target, _) if self.external_packages.contains(*target) => {
                let path = compiled.object.imports[index].specifier.as_ref().into();
                Resolution::External { path, has_side_effects: true }
            }
            _ => self.get_resolution(edge),
        };
        let resolutions = scanned.edges.iter().enumerate().map(get_resolution).collect();
        let mut module =
            compiled.to_module(resolutions, &key.suffix, |index| self.get_inline_url(&scanned.edges[index]));
        if let (Origin::PublicFile(name), Content::Asset(asset)) = (&key.origin, &mut module.content) {
            asset.output_path = Some(name.clone());
        }
        module.attributes = key.attributes.to_vec();
        module.has_side_effects &= !state.is_pure;
        module.input_map.clone_from(&scanned.input_map);

        let edges = scanned.edges.iter().enumerate();
        let import_diagnostics = edges.filter_map(|(index, edge)| self.check_import(compiled, index, edge)).collect();
        let is_final = !matches!(compiled.content, CompiledContent::Stylesheet(_))
            && compiled.iter_diagnostics().next().is_none()
            && compiled.is_up_to_date(state.usage, None, &self.session.scanner.options.compile);
        PreparedModule { module: Some(module), import_diagnostics, is_final }
    }

    fn check_import(&self, importer: &CompiledModule, request_index: usize, edge: &Edge) -> Option<Diagnostic> {
        let (target_slot, metadata) = self.get_target(edge)?;
        let scanned = self.table.get_module(target_slot)?;
        let (target, is_pure_in_package) = (scanned.compiled.as_deref()?, scanned.is_pure_in_package);
        ImportSite { importer, request_index, metadata, target, is_pure_in_package }.check_import(self.session)
    }

    fn get_resolution(&self, edge: &Edge) -> Resolution {
        if let Edge::External { path, has_side_effects } = edge {
            return Resolution::External { path: path.clone(), has_side_effects: *has_side_effects };
        }
        match self.get_target(edge) {
            Some((slot, _)) => Resolution::Module(self.get_module_id(slot)),
            // The linker drops an unused external without side effects.
            None => Resolution::External { path: Arc::default(), has_side_effects: false },
        }
    }

    fn get_inline_url(&self, edge: &Edge) -> Option<String> {
        let (slot, metadata) = self.get_target(edge)?;
        if metadata.kind != ResolveKind::UrlToken {
            return None;
        }
        let url = self.table.get_compiled(slot)?.create_inline_url()?;
        // Only the fragment is kept, because a query would become part of the data.
        let suffix = &self.table.get_key(slot).suffix;
        Some(url + suffix.find('#').map_or("", |hash_index| &suffix[hash_index..]))
    }

    fn create_graph(&self, modules: Vec<Module>, roots: Roots) -> Graph {
        let mut entries = Vec::new();
        for (edge, output_stem) in roots.entries.iter().zip(roots.output_stems) {
            if let Resolution::Module(module) = self.get_resolution(edge) {
                entries.push(Entry { module, output_stem, is_page_resource: false });
            }
        }
        let injected = roots.injected.iter().map(|edge| self.get_resolution(edge)).collect();
        let public_slots = roots.public_files.iter().filter_map(|edge| self.get_target(edge));
        let public_files = public_slots.map(|(slot, _)| self.get_module_id(slot)).collect();
        let mut graph = Graph { modules, entries, injected, outbase: roots.outbase.into(), public_files };
        page::add_page_entries(&mut graph);
        graph
    }

    /// Updates the objects that depend on how a module is imported, or on the names in other stylesheets.
    /// Returns the recompiled modules, for the table to cache.
    fn recompile_outdated(&mut self, modules: &mut [Module], slots: &[SlotIndex]) -> Vec<(SlotIndex, CompiledModule)> {
        let session = self.session;
        let class_maps = css::ClassMaps::new(modules, &session.scanner.options.compile);
        let mut outdated = Vec::new();
        for &slot in slots {
            let usage = self.states[slot.index()].usage;
            let class_map = class_maps.create_json(self.get_module_id(slot), &mut self.diagnostics);
            if let Some(compiled) = self.table.get_compiled(slot)
                && !compiled.is_up_to_date(usage, class_map.as_deref(), &session.scanner.options.compile)
            {
                outdated.push((slot, compiled, usage, class_map));
            }
        }
        let is_parallel = outdated.len() >= MIN_PARALLEL_RECOMPILATIONS;
        let recompiled = par_map_if(is_parallel, outdated, |(slot, compiled, usage, class_map)| {
            let environment = session.get_compile_environment(&compiled.cache_key.file_options);
            (slot, compiled.recompile(usage, class_map, environment))
        });
        for (slot, compiled) in &recompiled {
            modules[self.get_module_id(*slot).index()].object = compiled.object.clone();
        }
        recompiled
    }

    fn assign_package_file_paths(&self, modules: &mut [Module]) {
        let scanner = &self.session.scanner;
        if scanner.options.compile.platform != Platform::Node {
            return;
        }
        let is_package_file = |slot| {
            let key = self.table.get_key(slot);
            key.origin == Origin::PackageFile || key.origin == Origin::File && scanner.is_copied_addon(&key.path)
        };
        let assets = modules.iter_mut().zip(&self.post_order).filter(|(_, slot)| is_package_file(**slot));
        package_files::assign_output_paths(assets.map(|(module, _)| module));
    }

    /// A file that is imported with different attributes becomes several modules, which need distinct display paths.
    fn disambiguate_display_paths(&self, modules: &mut [Module]) {
        if modules.iter().all(|module| module.attributes.is_empty()) {
            return;
        }
        let mut path_counts = FxHashMap::<String, u32>::default();
        for module in &*modules {
            *path_counts.entry(module.source.display_path.clone()).or_default() += 1;
        }
        for (module, &slot) in modules.iter_mut().zip(&self.post_order) {
            if !module.attributes.is_empty()
                && path_counts[&module.source.display_path] > 1
                && let Some(compiled) = self.table.get_compiled(slot)
            {
                let attributes: Vec<_> =
                    module.attributes.iter().map(|(key, value)| format!("{key}: '{value}'")).collect();
                let display_path = format!("{} with {{ {} }}", module.source.display_path, attributes.join(", "));
                module.source = Arc::new(compiled.derive_source(display_path, module.source.load_text().text.clone()));
            }
        }
    }
}
