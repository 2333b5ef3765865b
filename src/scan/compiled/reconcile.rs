//! Corrects the objects that depend on all the imports of their file, which are known only at the end of a scan.

use std::sync::Arc;

use super::{CompiledModule, ModuleUsage};
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::pool::par_map_if;
use crate::js::DeclaredModuleKind;
use crate::options::Loader;
use crate::resolve::ResolveKind;
use crate::scan::key::{Edge, ImportMetadata};
use crate::scan::session::ScanSession;
use crate::scan::table::{ModuleTable, SlotIndex};

/// Modules whose kinds depend on each other's imports could otherwise cause an infinite loop of rescans.
const MAX_RESCANS: u32 = 8;
const MIN_PARALLEL_RECOMPILATIONS: usize = 32;

impl ScanSession {
    /// Returns false if the imports of a module changed, so that the scan must be repeated.
    pub fn reconcile_modules<'a>(&self, roots: impl Iterator<Item = &'a Edge>, rescan_count: u32) -> bool {
        // The table is moved out of its lock, because a thread that waits for the pool runs other jobs.
        let mut table = std::mem::take(&mut *self.scanner.table.lock());
        let has_resolve_hooks = self.scanner.plugins.as_ref().is_some_and(|plugins| !plugins.on_resolve.is_empty());
        let is_complete = !has_resolve_hooks || self.correct_module_kinds(&mut table, roots, rescan_count);
        if is_complete {
            self.deduplicate_json_modules(&mut table);
        }
        *self.scanner.table.lock() = table;
        is_complete
    }

    /// The `type` field of package.json applies if the built-in resolver, not a plugin, resolved any import of a file.
    /// The first compilation knew only the first import.
    fn correct_module_kinds<'a>(
        &self,
        table: &mut ModuleTable,
        roots: impl Iterator<Item = &'a Edge>,
        rescan_count: u32,
    ) -> bool {
        let mut outdated = Vec::new();
        for (slot, usage) in table.iter_slots().zip(collect_usages(table, roots)) {
            if table.is_reached(slot)
                && let Some(compiled) = table.get_compiled(slot)
                && compiled.loader().is_script()
                && !compiled.cache_key.is_unused
                && !compiled.has_kind_for_usage(usage, &self.scanner.options.compile)
            {
                outdated.push((slot, compiled, usage));
            }
        }
        let recompile = |(slot, previous, usage): (SlotIndex, &CompiledModule, ModuleUsage)| {
            let compiled =
                previous.recompile(usage, None, self.get_compile_environment(&previous.cache_key.file_options));
            let has_same_imports = compiled.collect_import_requests() == previous.collect_import_requests();
            (slot, compiled, has_same_imports)
        };
        let recompiled = par_map_if(outdated.len() >= MIN_PARALLEL_RECOMPILATIONS, outdated, recompile);
        let mut is_complete = true;
        for (slot, compiled, has_same_imports) in recompiled {
            if (has_same_imports || rescan_count < MAX_RESCANS)
                && let Some(module) = table.get_module_mut(slot)
            {
                // The next task for this module reuses `compiled`, and resolves its imports again.
                module.compiled = Some(Arc::new(compiled));
                module.reuse_key = None;
                is_complete &= has_same_imports;
            }
        }
        is_complete
    }

    /// `with { type: 'json' }` creates a separate module, which has no named exports. If the same JSON is also loaded
    /// without the attribute, the module with the attribute re-exports that value, so that there is one instance.
    fn deduplicate_json_modules(&self, table: &mut ModuleTable) {
        let is_valid_json =
            |module: &CompiledModule| module.loader() == Loader::Json && module.object_diagnostics.is_empty();
        for slot in table.iter_slots() {
            let key = table.get_key(slot);
            if !key.attributes.is_empty()
                && key.suffix.is_empty()
                && table.is_reached(slot)
                && let Some(plain_slot) = table.find_fully_scanned_file(&key.path)
                && let (Some(attributed), Some(plain)) = (table.get_compiled(slot), table.get_compiled(plain_slot))
                && is_valid_json(attributed)
                && is_valid_json(plain)
                && attributed.source.text == plain.source.text
            {
                let reexport = self.compile_reexport(attributed);
                if let Some(module) = table.get_module_mut(slot) {
                    module.compiled = Some(Arc::new(reexport));
                    module.edges = vec![Edge::Module(plain_slot, ImportMetadata::new(ResolveKind::ImportStatement))];
                    module.is_pure_in_package = true;
                    module.reuse_key = None;
                }
            }
        }
    }

    fn compile_reexport(&self, json_module: &CompiledModule) -> CompiledModule {
        let mut compiled = CompiledModule { declared_kind: DeclaredModuleKind::Unknown, ..json_module.clone() };
        // The changed cache key also keeps the next build from reusing this object.
        compiled.cache_key.loader = Loader::Js;
        let specifier = quote(&format!("./{}", paths::get_base_name(&compiled.source.path)));
        let environment = self.get_compile_environment(&compiled.cache_key.file_options);
        let (object, _) =
            compiled.compile_generated_text(format!("export {{ default }} from {specifier}"), environment);
        compiled.object = Arc::new(object);
        compiled
    }
}

/// Returns one element for each slot of `table`.
fn collect_usages<'a>(table: &ModuleTable, roots: impl Iterator<Item = &'a Edge>) -> Vec<ModuleUsage> {
    let mut usages = vec![ModuleUsage::default(); table.slot_count()];
    let mut record_usage = |edge: &Edge| {
        if let Edge::Module(slot, metadata) = edge {
            usages[slot.index()] |= metadata.into();
        }
    };
    for edge in roots {
        record_usage(edge);
    }
    for edge in table.iter_reached_modules().flat_map(|module| &module.edges) {
        record_usage(edge);
    }
    usages
}
