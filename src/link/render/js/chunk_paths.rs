//! Writes the string literals by which a chunk refers to other outputs, with a placeholder for each unknown hash.

use std::path::{Path, PathBuf};

use crate::base::escape::Escaper;
use crate::ir::graph::ModuleId;
use crate::ir::object::UrlUsage;
use crate::link::chunk::order::get_load_order;
use crate::link::chunk::split::ChunkId;
use crate::link::graph::LinkGraph;
use crate::link::output::OutputKey;
use crate::link::output::paths::{self, PathTemplate, UNFILLED_HASH};
use crate::link::output::urls::{UrlDestination, UrlOutputs, UrlTarget};
use crate::link::render::code::PathPlaceholder;
use crate::link::render::emit::EmittedBatch;
use crate::options::{Format, LinkOptions};

/// If dynamic chunks have more dependencies than this in total, importers list those by index, which is shorter.
const MAX_INLINE_CHUNK_IDS: usize = 500;

/// Whether each call of the script loader lists the ids of its chunk's dependencies. Otherwise the chunk lists them,
/// and `add_preloads` requests them early. The first `entry_count` elements of `dependencies` are those of entry points.
pub(crate) fn has_inline_dependencies(dependencies: &[Vec<ChunkId>], entry_count: usize) -> bool {
    dependencies[entry_count..].iter().map(Vec::len).sum::<usize>() <= MAX_INLINE_CHUNK_IDS
}

/// The path of an output whose hash is not known yet.
struct ProvisionalPath {
    key: OutputKey,
    /// Takes the position of each `[hash]` in `path`. URL escaping and string quoting do not change it.
    marker: String,
    path: PathBuf,
}

impl ProvisionalPath {
    /// Two outputs need different values of `marker_number`, because `[hash]` can be part of a directory name.
    fn new(key: OutputKey, template: &PathTemplate, marker_number: usize, options: &LinkOptions) -> Self {
        let marker = format!("\x01{marker_number:07}");
        Self { key, path: template.to_path(&marker, options), marker }
    }
}

/// The paths of the chunks of one bundle. The vectors are indexed by `ChunkId`.
pub(crate) struct ChunkPaths<'a> {
    options: &'a LinkOptions,
    urls: &'a UrlOutputs<'a>,
    templates: Vec<PathTemplate>,
    provisional_paths: Vec<ProvisionalPath>,
    /// By `StylesheetId`.
    stylesheet_templates: &'a [PathTemplate],
    /// The chunks that each chunk imports statically.
    dependencies: Vec<Vec<ChunkId>>,
    /// The number of chunks of user entries, which precede the others.
    entry_count: usize,
    has_inline_dependencies: bool,
}

impl<'a> ChunkPaths<'a> {
    pub(super) fn new(
        graph: &LinkGraph<'a>,
        templates: Vec<PathTemplate>,
        stylesheet_templates: &'a [PathTemplate],
        dependencies: Vec<Vec<ChunkId>>,
    ) -> Self {
        let options = graph.options;
        let create_path =
            |(index, template)| ProvisionalPath::new(OutputKey::Chunk(ChunkId(index as u32)), template, index, options);
        let provisional_paths = templates.iter().enumerate().map(create_path).collect();
        let entry_count = graph.entries.len();
        let has_inline_dependencies = has_inline_dependencies(&dependencies, entry_count);
        Self {
            options,
            urls: graph.urls,
            templates,
            provisional_paths,
            stylesheet_templates,
            dependencies,
            entry_count,
            has_inline_dependencies,
        }
    }

    pub(super) fn get_template(&self, chunk: ChunkId) -> &PathTemplate {
        &self.templates[chunk.index()]
    }

    /// Appends the value of `placeholder` to `batch`, which is part of the chunk `importer`.
    pub fn write_path(&self, placeholder: PathPlaceholder, importer: ChunkId, batch: &mut EmittedBatch) {
        let options = self.options;
        let importer_path = &self.provisional_paths[importer.index()].path;
        match placeholder {
            PathPlaceholder::Chunk(chunk) => {
                let target = &self.provisional_paths[chunk.index()];
                // The specifier of `import` is a URL, and that of `require` is a path.
                let specifier = if options.preserve_modules {
                    paths::get_relative_specifier(importer_path, &target.path, options)
                } else if options.compile.format == Format::Esm {
                    paths::get_escaped_url(importer_path, &target.path, options)
                } else {
                    paths::get_url(importer_path, &target.path, options)
                };
                self.write_provisional_string(&specifier, target, batch);
            }
            PathPlaceholder::Stylesheet(id) => {
                let target =
                    self.create_foreign_path(OutputKey::Stylesheet(id), &self.stylesheet_templates[id.0 as usize]);
                self.write_provisional_string(
                    &paths::get_escaped_url(importer_path, &target.path, options),
                    &target,
                    batch,
                );
            }
            PathPlaceholder::ChunkId(chunk) => self.write_chunk_id(chunk, batch),
            PathPlaceholder::ChunkList(chunk) => self.write_chunk_ids(&self.list_preloaded_chunks(chunk), batch),
            PathPlaceholder::RemainingChunkList(chunk) => {
                if !self.has_inline_dependencies {
                    batch.text.push(',');
                    self.write_chunk_ids(&get_load_order(&self.dependencies, chunk), batch);
                }
            }
            PathPlaceholder::Root => self.write_string(&paths::get_root_url(importer_path, options), batch),
            PathPlaceholder::Asset(id) if options.is_app => self.write_app_asset_url(id, importer_path, batch),
            PathPlaceholder::Asset(id) => {
                let url = paths::get_url(importer_path, &self.urls.get_asset_path(id), options);
                self.write_string(&(url + self.urls.get_asset_suffix(id)), batch);
            }
            PathPlaceholder::Url { target, is_from_root } => self.write_url(target, is_from_root, importer_path, batch),
        }
    }

    /// The path of an output that is not one of the chunks, with a marker that no chunk has.
    fn create_foreign_path(&self, key: OutputKey, template: &PathTemplate) -> ProvisionalPath {
        ProvisionalPath::new(key, template, self.templates.len(), self.options)
    }

    /// Returns the chunks that the loader call for `chunk` fetches at once.
    fn list_preloaded_chunks(&self, chunk: ChunkId) -> Vec<ChunkId> {
        if chunk.index() < self.entry_count {
            return get_load_order(&self.dependencies, chunk);
        }
        let mut chunks = vec![chunk];
        if self.has_inline_dependencies {
            chunks.extend(get_load_order(&self.dependencies, chunk));
        }
        chunks
    }

    /// A page resolves a relative URL against its own, so without `publicPath` the URL is made absolute at run time.
    fn write_app_asset_url(&self, id: ModuleId, importer_path: &Path, batch: &mut EmittedBatch) {
        let options = self.options;
        let url = paths::get_escaped_url(importer_path, &self.urls.get_asset_path(id), options);
        let literal = self.quote_string(&(url + self.urls.get_asset_suffix(id)));
        if options.public_path.is_empty() && options.compile.format == Format::Esm {
            batch.text.push_str(&format!("(new URL({literal},import.meta.url).href)"));
        } else {
            batch.text.push_str(&literal);
        }
    }

    /// Writes the first argument of a `new URL` call.
    fn write_url(&self, target: UrlTarget, is_from_root: bool, importer_path: &Path, batch: &mut EmittedBatch) {
        let options = self.options;
        let format_url = |path: &Path| {
            if is_from_root {
                paths::escape_url_path(&paths::get_root_relative_path(path, options))
            } else if paths::has_absolute_public_path(options) || target.usage == UrlUsage::Stylesheet {
                paths::get_escaped_url(importer_path, path, options)
            } else {
                paths::escape_url_path(&paths::get_relative_url(importer_path, path))
            }
        };
        match *self.urls.get_destination(target) {
            UrlDestination::Entry(ref path) => self.write_string(&format_url(path), batch),
            UrlDestination::Text { ref text, .. } => self.write_string(text, batch),
            UrlDestination::Asset(id) => self.write_string(&format_url(&self.urls.get_asset_path(id)), batch),
            UrlDestination::Worker(id) => {
                let worker = self.create_foreign_path(OutputKey::Worker(id), &self.urls.get_worker_template(id));
                self.write_provisional_string(&format_url(&worker.path), &worker, batch);
            }
        }
    }

    fn write_chunk_ids(&self, chunks: &[ChunkId], batch: &mut EmittedBatch) {
        batch.text.push('[');
        for (index, &chunk) in chunks.iter().enumerate() {
            if index > 0 {
                batch.text.push(',');
            }
            self.write_chunk_id(chunk, batch);
        }
        batch.text.push(']');
    }

    /// The chunk loader identifies a chunk by its URL relative to the output directory.
    fn write_chunk_id(&self, chunk: ChunkId, batch: &mut EmittedBatch) {
        let target = &self.provisional_paths[chunk.index()];
        let id = paths::escape_url_path(&paths::get_root_relative_path(&target.path, self.options));
        self.write_provisional_string(&id, target, batch);
    }

    fn quote_string(&self, text: &str) -> String {
        Escaper::from(&*self.options.compile).quote_string(text)
    }

    fn write_string(&self, text: &str, batch: &mut EmittedBatch) {
        batch.text.push_str(&self.quote_string(text));
    }

    /// Writes `text` as a string literal, with a hash placeholder for each marker of `target`.
    fn write_provisional_string(&self, text: &str, target: &ProvisionalPath, batch: &mut EmittedBatch) {
        for (index, part) in self.quote_string(text).split(&target.marker).enumerate() {
            if index > 0 {
                batch.placeholders.push((batch.text.len(), target.key));
                batch.text.push_str(UNFILLED_HASH);
            }
            batch.text.push_str(part);
        }
    }
}
