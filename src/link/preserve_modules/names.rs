//! Names the outputs of each module after its source path.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::plan::ModulePlan;
use crate::base::paths;
use crate::base::source::Source;
use crate::link::bundle::has_script_output;
use crate::link::graph::LinkModuleId;
use crate::link::output::paths::get_chunk_name;

const SCRIPT_EXTENSIONS: [&str; 8] = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"];
/// Replaces `node_modules`, which npm does not publish.
const DEPENDENCY_DIRECTORY: &str = "_vendor";
/// For the modules that are not files.
const VIRTUAL_DIRECTORY: &str = "_virtual";

/// The values of `[dir]/[name]`, by module.
#[derive(Default)]
pub(super) struct OutputNames {
    pub entry_chunks: FxHashMap<LinkModuleId, String>,
    pub wrapper_chunks: FxHashMap<LinkModuleId, String>,
    pub stylesheets: FxHashMap<LinkModuleId, String>,
}

/// Maps each stem that is in use to the last numeric suffix that was tried for it. The keys are in lower case,
/// because a package is also installed on case-insensitive file systems.
#[derive(Default)]
struct StemPool(FxHashMap<String, u32>);

impl StemPool {
    fn reserve_stem(&mut self, stem: &str) {
        self.0.insert(stem.to_lowercase(), 1);
    }

    fn assign_unique_stem(&mut self, preferred_stem: String) -> String {
        let mut stem = preferred_stem.clone();
        while self.0.contains_key(&stem.to_lowercase()) {
            let suffix = self.0.entry(preferred_stem.to_lowercase()).or_default();
            *suffix += 1;
            stem = format!("{preferred_stem}{suffix}");
        }
        self.reserve_stem(&stem);
        stem
    }
}

impl OutputNames {
    pub fn new(plan: &ModulePlan) -> Self {
        let graph = plan.graph;
        let module_graph = graph.module_graph;
        let (mut script_stems, mut stylesheet_stems) = (StemPool::default(), StemPool::default());
        let mut entry_stems = FxHashMap::default();
        for entry in &module_graph.entries {
            let pool =
                if has_script_output(&module_graph[entry.module]) { &mut script_stems } else { &mut stylesheet_stems };
            pool.reserve_stem(&entry.output_stem);
            entry_stems.insert(entry.module, &entry.output_stem);
        }

        // Sorted by path, so that a suffix does not depend on the order of imports.
        let mut modules: Vec<_> = graph.iter_modules().filter(|&module| plan.is_emitted(module)).collect();
        modules.sort_by_key(|&module| &graph.get_module(module).source.display_path);
        let mut names = Self::default();
        for module in modules {
            let path = get_output_path(&graph.get_module(module).source, &module_graph.outbase);
            let mut entry_stem = graph.get_module_id(module).and_then(|id| entry_stems.get(&id).copied()).cloned();
            if graph.get_module(module).as_stylesheet().is_some() {
                let stem = entry_stem
                    .take()
                    .unwrap_or_else(|| stylesheet_stems.assign_unique_stem(get_stylesheet_stem(&path)));
                names.stylesheets.insert(module, stem);
            }
            let mut stem = get_script_stem(&path).to_owned();
            if plan.has_entry_chunk(module) {
                stem = entry_stem.unwrap_or_else(|| script_stems.assign_unique_stem(stem));
                names.entry_chunks.insert(module, stem.clone());
                stem.push_str(".wrapper");
            }
            if plan.has_wrapper_chunk(module) {
                names.wrapper_chunks.insert(module, script_stems.assign_unique_stem(stem));
            }
        }
        names
    }
}

/// The path of `source` inside the output directory, with its own extension.
fn get_output_path(source: &Source, outbase: &Path) -> String {
    if !source.is_file() {
        let name = if source.is_glob() { "glob".to_owned() } else { get_chunk_name(source) };
        return format!("{VIRTUAL_DIRECTORY}/{name}");
    }
    let path = paths::relative(outbase, Path::new(&source.path));
    let segments: Vec<&str> = path.split('/').map(|segment| if segment == ".." { "_.._" } else { segment }).collect();
    match segments.iter().rposition(|&segment| segment == "node_modules") {
        Some(index) => format!("{DEPENDENCY_DIRECTORY}/{}", segments[index + 1..].join("/")),
        None => segments.join("/"),
    }
}

/// Any other extension stays, so that `data.json` and `data.js` have different outputs.
fn get_script_stem(path: &str) -> &str {
    SCRIPT_EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension)).unwrap_or(path)
}

/// The consumer's bundler would rename the classes of a `.module.css` file again.
fn get_stylesheet_stem(path: &str) -> String {
    let stem = &path[..path.len() - paths::get_extension(path).len()];
    stem.strip_suffix(".module").map_or_else(|| stem.to_owned(), |stem| format!("{stem}_module"))
}
