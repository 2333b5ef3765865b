//! Links a module graph into output files. The linker holds no syntax tree and writes no file.
//!
//! [`link`] partitions the entries into bundles, renders each bundle, and finalizes all outputs in one
//! [`OutputGraph`]. `passes` lists the steps that link the JavaScript of one bundle.

mod analyze;
mod bundle;
mod chunk;
mod directives;
mod graph;
pub(crate) mod hot;
mod output;
mod passes;
mod preserve_modules;
mod rename;
mod render;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::bundle::BundleLinker;
use self::graph::RuntimeModules;
pub(crate) use self::output::contents::FileContents;
use self::output::graph::OutputGraph;
use self::output::urls::UrlOutputs;
use self::output::{merge, metafile};
use self::rename::properties::{self, MangledProperties};
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::ir::graph::{Graph, ModuleId};
use crate::options::{LinkOptions, MangleCache};

#[derive(Debug)]
pub(crate) struct OutputFile {
    pub path: PathBuf,
    pub contents: FileContents,
    /// Whether `contents` starts with a hashbang.
    pub is_executable: bool,
}

#[derive(Debug, Default)]
pub(crate) struct LinkResult {
    /// In esbuild's order. Empty if there are errors.
    pub files: Vec<OutputFile>,
    /// With `dts`, the path of each output that has an entry module.
    pub entry_outputs: Vec<(ModuleId, PathBuf)>,
    /// JSON text.
    pub metafile: Option<String>,
    pub mangle_cache: Option<MangleCache>,
    pub diagnostics: Vec<Diagnostic>,
}

impl LinkResult {
    fn from_errors(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }
}

/// Runs on the calling thread if `graph` is small, and on the thread pool otherwise.
pub(crate) fn link(graph: &Graph, options: &LinkOptions) -> LinkResult {
    let runtime = match RuntimeModules::from_graph(graph, &options.compile) {
        Ok(runtime) => runtime,
        Err(errors) => return LinkResult::from_errors(errors),
    };
    let (mangled_properties, mangle_cache) = assign_property_names(graph, options);
    let urls = UrlOutputs::new(graph, options);
    let linker = BundleLinker { graph, options, urls: &urls, mangled_properties: &mangled_properties };

    let mut outputs = OutputGraph::default();
    let mut diagnostics = urls.errors.clone();
    diagnostics.extend(render::html_checks::check_pages(graph, options));
    linker.link_entries(&runtime, &mut outputs, &mut diagnostics);
    linker.link_page_assets(&mut outputs);
    linker.link_url_targets(&mut outputs, &mut diagnostics);
    remove_duplicate_diagnostics(&mut diagnostics);
    if has_errors(&diagnostics) {
        return LinkResult::from_errors(diagnostics);
    }

    let mut outputs = outputs.finalize(options);
    if options.is_app {
        outputs.extend(render::html::render_pages(graph, &outputs, &urls, options));
    }
    let outputs = match merge::merge_equal_outputs(outputs, &options.working_dir) {
        Ok(outputs) => outputs,
        Err(conflict) => {
            diagnostics.push(conflict);
            return LinkResult::from_errors(diagnostics);
        }
    };
    let metafile = options.metafile.then(|| metafile::generate_metafile(graph, &outputs, options));
    let mut entry_outputs = Vec::new();
    if options.declaration_command.is_some() {
        entry_outputs
            .extend(outputs.iter().filter_map(|output| Some((output.metadata.entry?, output.file.path.clone()))));
    }
    let files = outputs.into_iter().map(|output| output.file).collect();
    LinkResult { files, entry_outputs, metafile, mangle_cache, diagnostics }
}

/// Returns the names for `mangleProps`, and the updated cache if the `mangleCache` option is set.
fn assign_property_names(graph: &Graph, options: &LinkOptions) -> (MangledProperties, Option<MangleCache>) {
    let mut cache = options.mangle_cache.clone();
    if options.compile.mangle_props.is_none() {
        return (MangledProperties::default(), cache);
    }
    let names = properties::mangle_properties(graph, cache.as_mut().unwrap_or(&mut MangleCache::default()));
    (names, cache)
}

/// Bundles that share a module each report its diagnostics.
fn remove_duplicate_diagnostics(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = BTreeSet::new();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.location.clone(), diagnostic.text.clone())));
}

pub(crate) fn create_path_conflict_error(path: &Path, working_directory: &Path) -> Diagnostic {
    let path = crate::base::paths::relative(working_directory, path);
    Diagnostic::error(format!("Two output files share the same path but have different contents: {path}"))
}
