//! Renders the files that a page loads, except those that are unchanged since the last time.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::definitions::{create_file, render_definitions, render_stylesheet};
use super::packs::{Pack, PackGroup, collect_eager_modules, iter_injected_modules, partition_modules};
use super::registry::{LoadKind, Registry, RegistryImport};
use super::standalone::StandaloneOutputs;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::pool::par_map_if;
use crate::ir::graph::{Entry, ModuleId};
use crate::link::OutputFile;
use crate::link::bundle::has_script_output;
use crate::link::output::FinalOutput;
use crate::link::output::contents::FileContents;
use crate::link::output::metafile::OutputMetadata;
use crate::link::output::paths::{self, format_hash};
use crate::link::render::html::render_pages;
use crate::runtime;

const RUNTIME_FILE_NAME: &str = "rbundle-runtime.js";
/// `src/runtime/hot/loading.js` has the same name.
const MANIFEST_FILE_NAME: &str = "rbundle-manifest.js";

/// For each output, its fingerprint and the paths of the files that it consists of.
pub(super) type RenderedOutputs = FxHashMap<PathBuf, (u64, Vec<PathBuf>)>;

pub(super) struct OutputRenderer<'a> {
    previous: &'a RenderedOutputs,
    pub current: RenderedOutputs,
    /// The new and the changed files.
    pub files: Vec<OutputFile>,
    /// Those of the new and the changed packs.
    pub source_maps: Vec<(PathBuf, FileContents)>,
    /// Those of all packs.
    pub source_map_paths: FxHashSet<PathBuf>,
}

impl<'a> OutputRenderer<'a> {
    pub fn new(previous: &'a RenderedOutputs) -> Self {
        Self {
            previous,
            current: RenderedOutputs::default(),
            files: Vec::new(),
            source_maps: Vec::new(),
            source_map_paths: FxHashSet::default(),
        }
    }

    pub fn render_outputs(
        &mut self,
        registry: &mut Registry,
        standalone_outputs: &StandaloneOutputs,
    ) -> Result<(), Vec<Diagnostic>> {
        for (path, output) in standalone_outputs {
            if !self.reuse_output(path, output.fingerprint) {
                self.add_output(path.clone(), output.fingerprint, output.link(registry, path)?);
            }
        }
        let registry = &*registry;
        let graph = &registry.graph;
        let entries = graph.entries.iter().filter(|entry| has_script_output(&graph[entry.module]));
        let groups = partition_modules(registry, entries.clone().map(|entry| entry.module));
        self.render_packs(registry, &groups).map_err(|error| vec![*error])?;
        self.add_text(registry.get_generated_path(RUNTIME_FILE_NAME), runtime::get_hot_runtime_text());
        self.add_text(registry.get_generated_path(MANIFEST_FILE_NAME), render_manifest(registry, &groups));
        for entry in entries {
            let path = registry.get_entry_path(entry);
            let text = render_entry_script(registry, &groups, entry.module, &path);
            self.add_text(path, text);
        }
        for entry in graph.entries.iter().filter(|entry| graph[entry.module].as_stylesheet().is_some()) {
            let (path, fingerprint) = (registry.get_entry_path(entry), registry.get_fingerprint(entry.module));
            if !self.reuse_output(&path, fingerprint) {
                let mut files = Vec::new();
                render_stylesheet(registry, entry.module, &mut files).map_err(|error| vec![*error])?;
                self.add_output(path, fingerprint, files);
            }
        }
        self.render_pages(registry);
        Ok(())
    }

    /// Adds each page to its standalone output, which has only its assets so far.
    fn render_pages(&mut self, registry: &Registry) {
        let describe_entry = |entry: &Entry| FinalOutput {
            file: create_file(registry.get_entry_path(entry), Vec::new()),
            metadata: OutputMetadata { entry: Some(entry.module), ..OutputMetadata::default() },
        };
        let entries: Vec<_> = registry.graph.entries.iter().map(describe_entry).collect();
        for page in render_pages(&registry.graph, &entries, &registry.create_url_outputs(), &registry.options) {
            let (_, paths) = self.current.entry(page.file.path.clone()).or_default();
            if !paths.contains(&page.file.path) {
                paths.push(page.file.path.clone());
                self.files.push(page.file);
            }
        }
    }

    fn render_packs(&mut self, registry: &Registry, groups: &[PackGroup]) -> Result<(), Box<Diagnostic>> {
        let packs = groups.iter().flatten();
        let outdated: Vec<&Pack> = packs.filter(|pack| !self.reuse_output(&pack.path, pack.fingerprint)).collect();
        self.source_map_paths = groups.iter().flatten().map(get_source_map_path).collect();
        for (pack, result) in par_map_if(outdated.len() > 1, outdated, |pack| (pack, render_pack(registry, pack))) {
            let (files, source_map) = result?;
            self.add_output(pack.path.clone(), pack.fingerprint, files);
            self.source_maps.push((get_source_map_path(pack), source_map));
        }
        Ok(())
    }

    /// Returns false if the output at `path` must be rendered.
    fn reuse_output(&mut self, path: &Path, fingerprint: u64) -> bool {
        let Some(output) = self.previous.get(path).filter(|(previous, _)| *previous == fingerprint) else {
            return false;
        };
        self.current.insert(path.to_owned(), output.clone());
        true
    }

    fn add_output(&mut self, path: PathBuf, fingerprint: u64, files: Vec<OutputFile>) {
        self.current.insert(path, (fingerprint, files.iter().map(|file| file.path.clone()).collect()));
        self.files.extend(files);
    }

    fn add_text(&mut self, path: PathBuf, text: String) {
        let fingerprint = xxh3_64(text.as_bytes());
        if !self.reuse_output(&path, fingerprint) {
            self.add_output(path.clone(), fingerprint, vec![create_file(path, text.into_bytes())]);
        }
    }
}

fn get_source_map_path(pack: &Pack) -> PathBuf {
    pack.path.with_extension(format!("{}.js.map", format_hash(pack.fingerprint)))
}

/// Returns the files of `pack`, and its source map.
fn render_pack(registry: &Registry, pack: &Pack) -> Result<(Vec<OutputFile>, FileContents), Box<Diagnostic>> {
    let mut rendered = render_definitions(registry, &pack.modules, "export default ", &pack.path)?;
    let map_url = paths::get_comment_url(&pack.path, &get_source_map_path(pack), &registry.options);
    _ = writeln!(rendered.text, "//# sourceMappingURL={map_url}");
    rendered.files.push(create_file(pack.path.clone(), rendered.text.into_bytes()));
    Ok((rendered.files, rendered.source_map))
}

fn quote_specifier(importer: &Path, path: &Path, query: &str) -> String {
    quote(&(paths::escape_url_path(&paths::get_relative_url(importer, path)) + query))
}

/// The query keeps a page from getting an earlier version of `pack` from its module map.
fn quote_pack_specifier(importer: &Path, pack: &Pack) -> String {
    quote_specifier(importer, &pack.path, &format!("?{}", format_hash(pack.fingerprint)))
}

/// Lists the URLs and the modules of each group, for the runtime to find a module that it lacks.
fn render_manifest(registry: &Registry, groups: &[PackGroup]) -> String {
    let path = registry.get_generated_path(MANIFEST_FILE_NAME);
    let mut text = String::from("export default [\n");
    for group in groups {
        let urls: Vec<_> = group.iter().map(|pack| quote_pack_specifier(&path, pack)).collect();
        let ids: Vec<_> = group.iter().flat_map(|pack| &pack.modules).map(|&id| quote(registry.get_name(id))).collect();
        _ = writeln!(text, "{{urls:[{}],ids:[{}]}},", urls.join(","), ids.join(","));
    }
    text + "];\n"
}

/// Imports everything that `entry` needs statically, so that its modules run before `DOMContentLoaded`.
fn render_entry_script(registry: &Registry, groups: &[PackGroup], entry: ModuleId, path: &Path) -> String {
    let injected = registry.graph.injected.iter().map(|target| registry.create_import(target, LoadKind::Static, None));
    let root_names: Vec<_> = injected.map(|import| import.name).chain([registry.get_name(entry).clone()]).collect();
    let mut externals = IndexSet::new();
    let add_external = |import: &RegistryImport| {
        if import.module.is_none() {
            externals.insert(import.name.clone());
        }
    };
    let roots = iter_injected_modules(registry).chain([entry]);
    let modules = FxHashSet::from_iter(collect_eager_modules(registry, roots, |_| false, add_external));

    let runtime_url = quote_specifier(path, &registry.get_generated_path(RUNTIME_FILE_NAME), "");
    let mut text = format!("{}\nimport {{ startEntry }} from {runtime_url};\n", registry.options.banner.js);
    let (mut pack_list, mut external_list) = (String::new(), String::new());
    let packs = groups.iter().flatten().filter(|pack| pack.modules.iter().any(|id| modules.contains(id)));
    for (index, pack) in packs.enumerate() {
        _ = writeln!(text, "import pack{index} from {};", quote_pack_specifier(path, pack));
        _ = write!(pack_list, "pack{index},");
    }
    for (index, name) in externals.iter().enumerate() {
        let arguments: serde_json::Value = serde_json::from_str(&name[1..]).unwrap_or_default();
        let attributes = arguments.get(1).map(|options| format!(" with {}", options["with"])).unwrap_or_default();
        _ = writeln!(text, "import * as external{index} from {}{attributes};", arguments[0]);
        _ = write!(external_list, "[{},external{index}],", quote(name));
    }
    let ids = root_names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(",");
    _ = writeln!(text, "await startEntry([{ids}], [{pack_list}], [{external_list}], import.meta.main);");
    text + &registry.options.footer.js
}
