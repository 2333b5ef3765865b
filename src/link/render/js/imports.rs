//! Collects the edges from a chunk to other outputs and to external modules.

use crate::ir::graph::ModuleId;
use crate::ir::object::ImportKind;
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{ExternalTarget, ImportTarget, SymbolSlot};
use crate::link::output::OutputKey;
use crate::link::output::metafile::{OutputImport, OutputReference};
use crate::link::output::urls::{UrlDestination, UrlOutputs, UrlTarget};
use crate::link::render::RenderContext;

/// The fields have the meaning of those in `PreliminaryOutput`.
#[derive(Default)]
pub(super) struct ChunkImports {
    pub hash_dependencies: Vec<OutputKey>,
    pub assets: Vec<ModuleId>,
    pub url_targets: Vec<OutputKey>,
    /// Empty without the `metafile` option.
    pub metafile_imports: Vec<OutputImport>,
}

struct ImportCollector<'a> {
    urls: &'a UrlOutputs<'a>,
    has_metafile: bool,
    imports: ChunkImports,
}

impl ImportCollector<'_> {
    fn add_metafile_import(&mut self, kind: &'static str, get_target: impl FnOnce(&UrlOutputs) -> OutputReference) {
        if self.has_metafile {
            self.imports.metafile_imports.push(OutputImport { target: get_target(self.urls), kind });
        }
    }

    fn add_chunk(&mut self, chunk: ChunkId, kind: &'static str) {
        self.add_metafile_import(kind, |_| OutputReference::Key(OutputKey::Chunk(chunk)));
    }

    fn add_asset(&mut self, id: ModuleId, kind: &'static str) {
        self.imports.assets.push(id);
        self.add_metafile_import(kind, |urls| OutputReference::Path(urls.get_asset_path(id)));
    }

    fn add_url_target(&mut self, target: UrlTarget, kind: &'static str) {
        match *self.urls.get_destination(target) {
            UrlDestination::Entry(ref path) => self.add_metafile_import(kind, |_| OutputReference::Path(path.clone())),
            UrlDestination::Text { ref assets, .. } => {
                self.imports.url_targets.extend(assets.iter().copied().map(OutputKey::Asset));
            }
            UrlDestination::Asset(id) => {
                self.imports.url_targets.push(OutputKey::Asset(id));
                self.add_metafile_import(kind, |urls| OutputReference::Path(urls.get_asset_path(id)));
            }
            UrlDestination::Worker(worker) => {
                let key = OutputKey::Worker(worker);
                self.imports.url_targets.push(key);
                // A worker whose path has no hash has no placeholder either.
                self.imports.hash_dependencies.push(key);
                self.add_metafile_import(kind, |_| OutputReference::Key(key));
            }
        }
    }
}

impl RenderContext<'_> {
    /// `dependencies` are the chunks that `chunk` imports statically.
    pub(super) fn collect_chunk_imports(&self, chunk: ChunkId, dependencies: &[ChunkId]) -> ChunkImports {
        let graph = self.graph;
        let static_kind = if graph.compile_options.format.keeps_module_syntax() {
            ImportKind::Statement
        } else {
            ImportKind::Require
        };
        let mut collector = ImportCollector {
            urls: graph.urls,
            // A page finds the chunks to preload in the metafile imports.
            has_metafile: graph.options.metafile || graph.options.is_app,
            imports: ChunkImports::default(),
        };
        for &dependency in dependencies {
            collector.imports.hash_dependencies.push(OutputKey::Chunk(dependency));
            collector.add_chunk(dependency, static_kind.as_str());
        }
        for (module, id) in self.iter_input_modules(chunk) {
            if graph.get_module(module).as_asset().is_some() && self.liveness.iter_live_parts(module).next().is_some() {
                collector.add_asset(id, "file-loader");
            }
            for (import, kind, target) in graph.iter_imports(module) {
                if kind != ImportKind::Statement && self.liveness.get_use_count(module, SymbolSlot::Import(import)) == 0
                {
                    continue;
                }
                let kind_name = if kind == ImportKind::Statement { static_kind } else { kind }.as_str();
                match (target, kind) {
                    (ImportTarget::External(ExternalTarget::File(module)), ImportKind::Url(usage)) => {
                        collector.add_url_target(UrlTarget { module, usage }, kind_name);
                    }
                    (ImportTarget::External(ExternalTarget::File(asset)), _) => collector.add_asset(asset, kind_name),
                    (ImportTarget::External(ExternalTarget::Path { path, .. }), _) if !path.is_empty() => {
                        collector.add_metafile_import(kind_name, |_| OutputReference::External(path.to_owned()));
                    }
                    (ImportTarget::Module(target), ImportKind::Dynamic) if graph.compile_options.splitting => {
                        if let Some(&dynamic_chunk) = self.chunks.dynamic_chunks.get(&target) {
                            collector.add_chunk(dynamic_chunk, kind_name);
                        }
                    }
                    _ => {}
                }
            }
        }
        collector.imports
    }
}
