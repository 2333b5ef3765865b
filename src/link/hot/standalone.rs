//! The outputs that a running page cannot replace: pages, classic scripts, workers and copied entries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::definitions::add_asset_files;
use super::packs::iter_injected_modules;
use super::registry::Registry;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::ir::graph::{Content, Entry, ModuleId};
use crate::ir::object::UrlUsage;
use crate::link::output::paths;
use crate::link::{self, OutputFile};
use crate::options::{CompileOptions, Format, LinkOptions};

pub(super) struct StandaloneOutput {
    module: ModuleId,
    format: Format,
    /// The modules that the output is linked from.
    pub modules: Vec<ModuleId>,
    pub fingerprint: u64,
}

/// By output path.
pub(super) type StandaloneOutputs = IndexMap<PathBuf, StandaloneOutput>;

pub(super) fn list_standalone_outputs(registry: &Registry) -> StandaloneOutputs {
    let graph = &registry.graph;
    let create_output = |module, format, modules: Vec<ModuleId>| StandaloneOutput {
        module,
        format,
        fingerprint: registry.combine_fingerprints(&modules),
        modules,
    };
    let mut outputs = StandaloneOutputs::default();
    for entry in graph.entries.iter().filter(|entry| !registry.is_defined(entry.module)) {
        let targets = graph[entry.module].as_page().into_iter().flat_map(|page| page.iter_targets()).map(|(_, id)| id);
        let modules = targets.filter(|&id| graph[id].as_asset().is_some()).chain([entry.module]).collect();
        outputs.insert(registry.get_entry_path(entry), create_output(entry.module, Format::Esm, modules));
    }
    let iter_injected = || iter_injected_modules(registry);
    for id in registry.collect_closure(iter_injected().chain(graph.entries.iter().map(|entry| entry.module))) {
        for (worker, usage) in registry.iter_workers(id) {
            outputs.entry(registry.get_worker_path(worker, usage)).or_insert_with(|| {
                let is_classic = matches!(
                    usage,
                    UrlUsage::Worker { is_classic: true } | UrlUsage::ServiceWorker { is_classic: true }
                );
                let format = if is_classic { Format::Iife } else { Format::Esm };
                create_output(worker, format, registry.collect_closure(iter_injected().chain([worker])))
            });
        }
    }
    outputs
}

impl StandaloneOutput {
    /// Returns the files of the output whose key is `path`. For a page, these are only its assets.
    pub fn link(&self, registry: &mut Registry, path: &Path) -> Result<Vec<OutputFile>, Vec<Diagnostic>> {
        if matches!(registry.graph[self.module].content, Content::Page(_) | Content::Asset(_)) {
            let mut files = Vec::new();
            add_asset_files(registry, self.modules.iter().copied(), &mut files);
            return Ok(files);
        }
        let compile = CompileOptions { format: self.format, ..(*registry.options.compile).clone() };
        let options = LinkOptions { compile: Arc::new(compile), ..(*registry.options).clone() };
        let output_stem = paths::get_root_relative_path(&path.with_extension(""), &options);
        let entry = Entry { module: self.module, output_stem, is_page_resource: false };
        let entries = std::mem::replace(&mut registry.graph.entries, vec![entry]);
        let result = link::link(&registry.graph, &options);
        registry.graph.entries = entries;
        if has_errors(&result.diagnostics) { Err(result.diagnostics) } else { Ok(result.files) }
    }
}
