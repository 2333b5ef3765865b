//! Partitions a build into bundles, and adds the outputs of each to the output graph.
//!
//! A bundle is linked independently of the others. It is one entry, all script entries if `splitting` is set, or one
//! worker.

use std::sync::Arc;

use indexmap::IndexSet;

use super::graph::{LinkGraph, RuntimeModules};
use super::output::graph::OutputGraph;
use super::output::metafile::OutputMetadata;
use super::output::paths::PathTemplate;
use super::output::urls::{UrlOutputs, WorkerId};
use super::output::{Language, OutputKey, PreliminaryOutput};
use super::passes::link_scripts;
use super::preserve_modules::link_preserved_modules;
use super::rename::properties::MangledProperties;
use super::render::css::StylesheetLinker;
use crate::base::diagnostics::Diagnostic;
use crate::base::pool::par_map_if;
use crate::ir::graph::{Content, Entry, Graph, Module, ModuleId};
use crate::options::LinkOptions;

pub(super) struct BundleLinker<'a> {
    pub graph: &'a Graph,
    pub options: &'a LinkOptions,
    pub urls: &'a UrlOutputs<'a>,
    pub mangled_properties: &'a MangledProperties,
}

#[derive(Default)]
struct LinkedBundle {
    outputs: Vec<PreliminaryOutput>,
    diagnostics: Vec<Diagnostic>,
}

/// Whether the output of `module`, as an entry, is JavaScript. An asset of the `file` loader exports its URL.
pub(super) fn has_script_output(module: &Module) -> bool {
    match &module.content {
        Content::Script => true,
        Content::ClassicScript | Content::Stylesheet(_) | Content::Page(_) => false,
        Content::Asset(asset) => !asset.is_copy,
    }
}

impl BundleLinker<'_> {
    pub fn link_entries(&self, runtime: &RuntimeModules, outputs: &mut OutputGraph, diagnostics: &mut Vec<Diagnostic>) {
        for bundle in par_map_if(true, self.group_entries(), |entries| self.link_entry_group(&entries, runtime)) {
            outputs.add_bundle(bundle.outputs, None, self.urls);
            diagnostics.extend(bundle.diagnostics);
        }
    }

    /// Adds the assets that pages refer to, and the files of the public directory.
    pub fn link_page_assets(&self, outputs: &mut OutputGraph) {
        let targets = self.graph.iter_pages().flat_map(|(_, page)| page.iter_targets().map(|(_, id)| id));
        let ids: IndexSet<ModuleId> = targets.chain(self.graph.public_files.iter().copied()).collect();
        outputs.add_bundle(
            ids.into_iter().filter_map(|id| self.urls.create_asset_output(id)).collect(),
            None,
            self.urls,
        );
    }

    /// Adds the assets and workers that `outputs` refer to with `new URL`, transitively and breadth first.
    pub fn link_url_targets(&self, outputs: &mut OutputGraph, diagnostics: &mut Vec<Diagnostic>) {
        loop {
            let targets = outputs.take_missing_url_targets();
            if targets.is_empty() {
                return;
            }
            let worker_count = targets.iter().filter(|target| matches!(target, OutputKey::Worker(_))).count();
            let bundles = par_map_if(worker_count > 1, targets, |target| (target, self.link_global_output(target)));
            for (target, bundle) in bundles {
                outputs.add_bundle(bundle.outputs, Some(target), self.urls);
                diagnostics.extend(bundle.diagnostics);
            }
        }
    }

    /// Returns the entries of each bundle. No group is empty.
    fn group_entries(&self) -> Vec<Vec<&Entry>> {
        let shares_chunks =
            |entry: &&Entry| self.options.compile.splitting && has_script_output(&self.graph[entry.module]);
        let (shared_group, separate_entries): (Vec<_>, Vec<_>) = self.graph.entries.iter().partition(shares_chunks);
        let mut groups = Vec::with_capacity(separate_entries.len() + 1);
        if !shared_group.is_empty() {
            groups.push(shared_group);
        }
        groups.extend(separate_entries.into_iter().map(|entry| vec![entry]));
        groups
    }

    fn link_entry_group(&self, entries: &[&Entry], runtime: &RuntimeModules) -> LinkedBundle {
        let first_entry = entries[0];
        match &self.graph[first_entry.module].content {
            Content::Asset(asset) if asset.is_copy => self.link_global_output(OutputKey::Asset(first_entry.module)),
            Content::Script | Content::Asset(_) if self.options.preserve_modules => {
                let mut diagnostics = Vec::new();
                LinkedBundle { outputs: link_preserved_modules(self, entries, runtime, &mut diagnostics), diagnostics }
            }
            Content::Script | Content::Asset(_) => self.link_script_entries(entries, runtime, self.options),
            Content::ClassicScript => self.link_classic_script(first_entry),
            Content::Stylesheet(_) => self.link_stylesheet_entry(first_entry),
            // A page is rendered once the paths of the other outputs are final.
            Content::Page(_) => LinkedBundle::default(),
        }
    }

    /// Links the asset or the worker that `target` identifies.
    fn link_global_output(&self, target: OutputKey) -> LinkedBundle {
        match target {
            OutputKey::Asset(id) => {
                LinkedBundle { outputs: Vec::from_iter(self.urls.create_asset_output(id)), diagnostics: Vec::new() }
            }
            OutputKey::Worker(worker) => self.link_worker(worker),
            OutputKey::Chunk(_) | OutputKey::Stylesheet(_) => unreachable!("{target:?} is local to a bundle"),
        }
    }

    fn link_script_entries(&self, entries: &[&Entry], runtime: &RuntimeModules, options: &LinkOptions) -> LinkedBundle {
        let link_graph = LinkGraph::new(self.graph, entries, runtime, self.urls, options);
        let mut diagnostics = Vec::new();
        let outputs = link_scripts(&link_graph, self.mangled_properties, &mut diagnostics);
        LinkedBundle { outputs, diagnostics }
    }

    /// Links `entry` as the only module of a graph, as `transform` does, so that no injected module precedes it.
    fn link_classic_script(&self, entry: &Entry) -> LinkedBundle {
        let module = Module { content: Content::Script, ..self.graph[entry.module].clone() };
        let entries = vec![Entry { module: ModuleId(0), ..entry.clone() }];
        let graph = &Graph { modules: vec![module], entries, ..Graph::default() };
        let mut compile = self.options.compile.to_classic_script_options();
        // Helpers are global here, so a short name for one could replace a global of another script.
        compile.minify.identifiers = false;
        let compile = Arc::new(compile);
        let options = &LinkOptions { compile, manual_chunks: Vec::new(), is_app: false, ..self.options.clone() };
        let linker = BundleLinker { graph, options, urls: &UrlOutputs::new(graph, options), ..*self };
        let mut bundle = linker.link_standalone_entry(&graph.entries[0], options);
        for OutputMetadata { entry: entry_module, inputs, .. } in
            bundle.outputs.iter_mut().map(|output| &mut output.metadata)
        {
            for id in entry_module.iter_mut().chain(inputs.iter_mut().map(|(id, _)| id)) {
                *id = entry.module;
            }
        }
        bundle
    }

    fn link_stylesheet_entry(&self, entry: &Entry) -> LinkedBundle {
        let extension = Language::Css.get_extension(self.options);
        self.link_stylesheet(entry.module, PathTemplate::for_entry(&entry.output_stem, extension, self.options))
    }

    fn link_stylesheet(&self, root: ModuleId, template: PathTemplate) -> LinkedBundle {
        let Self { graph, options, urls, .. } = *self;
        match (StylesheetLinker { graph, options, urls }).link(&[root], template) {
            Ok(mut output) => {
                output.metadata.entry = Some(root);
                LinkedBundle { outputs: vec![output], diagnostics: Vec::new() }
            }
            Err(error) => LinkedBundle { outputs: Vec::new(), diagnostics: vec![*error] },
        }
    }

    fn link_worker(&self, worker: WorkerId) -> LinkedBundle {
        let (entry, options) = self.urls.get_worker_inputs(worker);
        if self.graph[entry.module].as_stylesheet().is_some() {
            let mut bundle = self.link_stylesheet(entry.module, self.urls.get_worker_template(worker));
            if let Some(output) = bundle.outputs.first_mut() {
                output.key = Some(OutputKey::Worker(worker));
            }
            return bundle;
        }
        self.link_standalone_entry(&entry, &options)
    }

    fn link_standalone_entry(&self, entry: &Entry, options: &LinkOptions) -> LinkedBundle {
        // The runtime depends on the format, which can differ from that of the build.
        match RuntimeModules::from_graph(self.graph, &options.compile) {
            Ok(runtime) => self.link_script_entries(&[entry], &runtime, options),
            Err(diagnostics) => LinkedBundle { outputs: Vec::new(), diagnostics },
        }
    }
}
