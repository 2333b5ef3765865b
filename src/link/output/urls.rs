//! Decides which output each asset import and each `new URL(specifier, import.meta.url)` refers to: an asset, the
//! output of an entry, or the bundle of a worker.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::contents::{FileContents, Segment};
use super::metafile::OutputMetadata;
use super::paths::{self, PathTemplate};
use super::{Language, OutputKey, PreliminaryOutput};
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Entry, Graph, ModuleId, Resolution};
use crate::ir::object::{ImportKind, UrlUsage};
use crate::link::bundle::has_script_output;
use crate::link::render::inline_stylesheet::link_inline_stylesheet;
use crate::options::{CompileOptions, Format, LinkOptions, PerOutputKind, Platform};

/// The first bytes of a script, an ELF file, a 64-bit Mach-O file and a universal Mach-O file.
const EXECUTABLE_SIGNATURES: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UrlTarget {
    pub module: ModuleId,
    pub usage: UrlUsage,
}

/// An index into `UrlOutputs::workers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WorkerId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Worker {
    entry: ModuleId,
    format: Format,
    is_service_worker: bool,
}

pub(crate) enum UrlDestination {
    /// The output of an entry whose path has no hash.
    Entry(PathBuf),
    Asset(ModuleId),
    /// The bundle of a worker, or of a style sheet that is imported with `?url`.
    Worker(WorkerId),
    /// A style sheet that is imported with `?inline`, and the assets that it refers to.
    Text {
        text: String,
        assets: Vec<ModuleId>,
    },
}

/// The destination of every URL in a build. It is computed before any bundle is linked, and shared by all of them.
pub(crate) struct UrlOutputs<'a> {
    graph: &'a Graph,
    /// The options of the build. Paths never depend on the options of a worker's bundle.
    options: &'a LinkOptions,
    destinations: FxHashMap<UrlTarget, UrlDestination>,
    workers: IndexSet<Worker, FxBuildHasher>,
    /// From linking the style sheets of `UrlDestination::Text`.
    pub errors: Vec<Diagnostic>,
}

impl<'a> UrlOutputs<'a> {
    pub fn new(graph: &'a Graph, options: &'a LinkOptions) -> Self {
        let mut urls = Self::for_assets(graph, options);
        for importer in &graph.modules {
            for (import, resolution) in importer.object.imports.iter().zip(&importer.resolutions) {
                if let (ImportKind::Url(usage), &Resolution::Module(module)) = (import.kind, resolution)
                    && let target = (UrlTarget { module, usage })
                    && !urls.destinations.contains_key(&target)
                {
                    let destination = urls.choose_destination(target);
                    urls.destinations.insert(target, destination);
                }
            }
        }
        urls
    }

    /// Takes constant time. The result has no destinations, so it serves only the methods for assets.
    pub fn for_assets(graph: &'a Graph, options: &'a LinkOptions) -> Self {
        Self { graph, options, destinations: FxHashMap::default(), workers: IndexSet::default(), errors: Vec::new() }
    }

    pub fn has_workers(&self) -> bool {
        !self.workers.is_empty()
    }

    pub fn get_destination(&self, target: UrlTarget) -> &UrlDestination {
        &self.destinations[&target]
    }

    fn choose_destination(&mut self, UrlTarget { mut module, usage }: UrlTarget) -> UrlDestination {
        let options = self.options;
        let is_stylesheet = self.graph[module].as_stylesheet().is_some();
        if usage == UrlUsage::StylesheetText {
            let result = is_stylesheet.then(|| link_inline_stylesheet(module, self.graph, self, options)).transpose();
            let destination = result.map_err(|error| self.errors.push(*error)).ok().flatten();
            return destination.unwrap_or(UrlDestination::Text { text: String::new(), assets: Vec::new() });
        }
        if let Some(entry) = self.find_script_entry(module) {
            let extension = Language::JavaScript.get_extension(options);
            let template = PathTemplate::for_entry(&entry.output_stem, extension, options);
            if !template.has_hash() {
                return UrlDestination::Entry(template.to_path("", options));
            }
            module = entry.module;
        } else if !has_script_output(&self.graph[module]) && !(is_stylesheet && usage == UrlUsage::Stylesheet) {
            return UrlDestination::Asset(module);
        }
        let worker = Worker {
            entry: module,
            format: choose_worker_format(usage, &options.compile),
            is_service_worker: matches!(usage, UrlUsage::ServiceWorker { .. }),
        };
        UrlDestination::Worker(WorkerId(self.workers.insert_full(worker).0))
    }

    /// Compares sources, not ids, because a file that `new URL` loads as an asset is a second module.
    fn find_script_entry(&self, module: ModuleId) -> Option<&'a Entry> {
        let graph = self.graph;
        let source = &graph[module].source;
        graph.entries.iter().find(|entry| {
            let candidate = &graph[entry.module];
            has_script_output(candidate)
                && candidate.source.path == source.path
                && candidate.source.namespace == source.namespace
        })
    }

    pub fn get_asset_path(&self, id: ModuleId) -> PathBuf {
        PathTemplate::for_asset(self.graph, id, self.options).to_path("", self.options)
    }

    /// Returns the `?query` or `#fragment` that the URL of the asset `id` keeps.
    pub fn get_asset_suffix(&self, id: ModuleId) -> &'a str {
        self.graph[id].as_asset().map_or("", |asset| &asset.suffix)
    }

    /// Returns `None` if the module `id` is not an asset.
    pub fn create_asset_output(&self, id: ModuleId) -> Option<PreliminaryOutput> {
        let asset = self.graph[id].as_asset()?;
        let bytes = asset.contents.clone();
        let is_executable = asset.output_path.is_some()
            && self.graph[id].source.is_in_node_modules()
            && EXECUTABLE_SIGNATURES.iter().any(|signature| bytes.starts_with(signature));
        let metadata = OutputMetadata {
            entry: paths::find_copied_entry(self.graph, id).map(|entry| entry.module),
            inputs: vec![(id, bytes.len())],
            ..OutputMetadata::default()
        };
        let template = PathTemplate::for_asset(self.graph, id, self.options);
        let contents = FileContents::from_iter([Segment::Shared(bytes)]);
        Some(PreliminaryOutput {
            key: Some(OutputKey::Asset(id)),
            is_executable,
            ..PreliminaryOutput::new(template, contents, metadata)
        })
    }

    pub fn get_worker_template(&self, id: WorkerId) -> PathTemplate {
        if self.graph[self.workers[id.0].entry].as_stylesheet().is_some() {
            let extension = Language::Css.get_extension(self.options);
            return PathTemplate::for_chunk(&self.get_worker_name(id), extension, self.options);
        }
        PathTemplate::new(self.get_worker_pattern(id), &self.get_worker_name(id), &self.get_worker_extension())
    }

    /// Returns the entry and the options that link the worker `id` into an output with `get_worker_template(id)`.
    pub fn get_worker_inputs(&self, id: WorkerId) -> (Entry, LinkOptions) {
        let worker = self.workers[id.0];
        let compile = CompileOptions { format: worker.format, splitting: false, ..(*self.options.compile).clone() };
        let options = LinkOptions {
            compile: Arc::new(compile),
            outfile: None,
            entry_names: self.get_worker_pattern(id).to_owned(),
            global_name: Vec::new(),
            manual_chunks: Vec::new(),
            preserve_modules: false,
            out_extension: PerOutputKind { js: self.get_worker_extension(), ..self.options.out_extension.clone() },
            ..self.options.clone()
        };
        (Entry { module: worker.entry, output_stem: self.get_worker_name(id), is_page_resource: false }, options)
    }

    fn get_worker_pattern(&self, id: WorkerId) -> &str {
        // The URL of a service worker is its identity, and its directory limits its scope.
        if self.workers[id.0].is_service_worker { "[name]" } else { paths::get_chunk_pattern(self.options) }
    }

    fn get_worker_name(&self, id: WorkerId) -> String {
        paths::get_chunk_name(&self.graph[self.workers[id.0].entry].source)
    }

    /// Node derives the format of a worker from its extension, which must therefore follow that of `outfile`.
    fn get_worker_extension(&self) -> String {
        match self.options.outfile.as_deref().and_then(Path::extension) {
            Some(extension) if extension == "mjs" || extension == "cjs" => format!(".{}", extension.display()),
            _ => Language::JavaScript.get_extension(self.options).to_owned(),
        }
    }
}

fn choose_worker_format(usage: UrlUsage, options: &CompileOptions) -> Format {
    let is_classic =
        matches!(usage, UrlUsage::Worker { is_classic: true } | UrlUsage::ServiceWorker { is_classic: true });
    match (options.format, options.platform) {
        (Format::Esm | Format::Cjs, Platform::Node) => options.format,
        (Format::Esm, _) | (Format::Cjs, Platform::Neutral) if !is_classic => options.format,
        // An IIFE loads both as a classic worker and as a module worker.
        _ => Format::Iife,
    }
}
