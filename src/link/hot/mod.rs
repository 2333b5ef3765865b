//! Links for the development server. Each module is rendered alone, as a definition for the module registry in
//! `src/runtime/hot`, which binds and evaluates modules in the browser. So an update is the definitions that changed.

mod definitions;
mod exports;
mod factory;
mod outputs;
mod packs;
mod registry;
mod source_maps;
mod standalone;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::outputs::{OutputRenderer, RenderedOutputs};
use self::registry::Registry;
use self::source_maps::SourceMapStore;
use self::standalone::{StandaloneOutputs, list_standalone_outputs};
use super::OutputFile;
use super::output::paths;
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, ModuleId};
use crate::ir::object::Object;
use crate::options::LinkOptions;

/// `HotUpdate` in `lib/api/native.d.ts`.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HotUpdate {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reload: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
}

#[derive(Default)]
pub(crate) struct HotLinkResult {
    /// The new and the changed files.
    pub files: Vec<OutputFile>,
    /// `None` if nothing has changed, and the outputs were not requested.
    pub update: Option<HotUpdate>,
}

pub(crate) enum HotInput {
    /// The result of a scan.
    Graph(Graph),
    /// The result of `take_graph`, with new modules at its end. `replaced` has the previous object of each changed one.
    Patch { graph: Graph, replaced: Vec<(ModuleId, Arc<Object>)> },
}

pub(crate) struct HotLinker {
    options: Arc<LinkOptions>,
    /// That of the last successful build, unless a scan has failed since.
    registry: Option<Registry>,
    /// Whether edits with errors have been made since that build.
    has_errors: bool,
    /// 0 until a build has succeeded.
    version: u32,
    /// The fingerprint of each module at `version`, by name.
    fingerprints: FxHashMap<Arc<str>, u64>,
    standalone_outputs: StandaloneOutputs,
    standalone_modules: FxHashSet<ModuleId>,
    rendered_outputs: RenderedOutputs,
    /// The version of `rendered_outputs`.
    rendered_version: u32,
    source_maps: SourceMapStore,
}

impl HotLinker {
    pub fn new(options: LinkOptions) -> Self {
        Self {
            options: Arc::new(options),
            registry: None,
            has_errors: false,
            version: 0,
            fingerprints: FxHashMap::default(),
            standalone_outputs: StandaloneOutputs::default(),
            standalone_modules: FxHashSet::default(),
            rendered_outputs: RenderedOutputs::default(),
            rendered_version: 0,
            source_maps: SourceMapStore::default(),
        }
    }

    /// Returns the graph of the last successful build. One of `link`, `restore_graph` and `discard_graph` must follow.
    pub fn take_graph(&mut self) -> Option<Graph> {
        self.registry.as_mut().map(|registry| std::mem::take(&mut registry.graph))
    }

    /// Takes back the result of `take_graph` after a patch with errors.
    pub fn restore_graph(&mut self, graph: Graph) {
        self.has_errors = true;
        if let Some(registry) = &mut self.registry {
            registry.graph = graph;
        }
    }

    pub fn discard_graph(&mut self) {
        self.registry = None;
    }

    /// Whether the last build succeeded, and there have been updates since the outputs were rendered.
    pub fn has_outdated_outputs(&self) -> bool {
        self.registry.is_some() && !self.has_errors && self.rendered_version != self.version
    }

    /// Returns the source map at `path` of a current or a recent pack. These maps are not among the files of a result.
    pub fn read_source_map(&self, path: &Path) -> Option<Vec<u8>> {
        self.source_maps.serialize_map(path)
    }

    /// Returns the difference from the last successful call. Without `needs_outputs`, the time for a patch depends only
    /// on its modules, unless one of them loses an export or belongs to a standalone output.
    pub fn link(&mut self, input: HotInput, needs_outputs: bool) -> Result<HotLinkResult, Vec<Diagnostic>> {
        let is_patch = matches!(input, HotInput::Patch { .. });
        let (mut registry, replaced) = match (input, self.registry.take()) {
            (HotInput::Patch { graph, replaced }, Some(mut registry)) => {
                registry.graph = graph;
                (registry, replaced)
            }
            (HotInput::Graph(graph) | HotInput::Patch { graph, .. }, _) => {
                (Registry::new(graph, self.options.clone()), Vec::new())
            }
        };
        let ids = registry.refresh_modules(replaced.iter().map(|&(id, _)| id).collect())?;
        check_imports(&registry.graph, &ids, &replaced)?;
        let standalone_outputs =
            (!is_patch || self.affects_standalone_outputs(&registry, &ids)).then(|| list_standalone_outputs(&registry));

        let mut result = HotLinkResult::default();
        let mut update = HotUpdate { version: self.version.max(1), ..HotUpdate::default() };
        if self.version > 0 {
            self.add_changes(&registry, &ids, standalone_outputs.as_ref(), &mut update, &mut result.files)?;
        }
        if needs_outputs || self.version == 0 {
            let mut renderer = OutputRenderer::new(&self.rendered_outputs);
            renderer.render_outputs(&mut registry, standalone_outputs.as_ref().unwrap_or(&self.standalone_outputs))?;
            result.files.append(&mut renderer.files);
            self.source_maps.update(renderer.source_maps, |path| renderer.source_map_paths.contains(path));
            (self.rendered_outputs, self.rendered_version) = (renderer.current, update.version);
            update.paths = self.list_output_paths();
            update.is_complete = true;
        }

        if !is_patch {
            self.fingerprints.clear();
        }
        self.fingerprints.extend(ids.iter().map(|&id| (registry.get_name(id).clone(), registry.get_fingerprint(id))));
        if let Some(outputs) = standalone_outputs {
            self.standalone_modules = outputs.values().flat_map(|output| &output.modules).copied().collect();
            self.standalone_outputs = outputs;
        }
        (self.registry, self.has_errors) = (Some(registry), false);
        let has_changed = std::mem::replace(&mut self.version, update.version) != update.version;
        result.update = (has_changed || update.is_complete).then_some(update);
        let mut paths = FxHashSet::<PathBuf>::default();
        result.files.retain(|file| paths.insert(file.path.clone()));
        Ok(result)
    }

    fn affects_standalone_outputs(&self, registry: &Registry, ids: &[ModuleId]) -> bool {
        let is_new = |(worker, usage)| !self.standalone_outputs.contains_key(&registry.get_worker_path(worker, usage));
        ids.iter().any(|&id| self.standalone_modules.contains(&id) || registry.iter_workers(id).any(is_new))
    }

    /// Sets `reload` or `code` and increments `version` in `update`, if any of `ids` or `standalone_outputs` differs.
    fn add_changes(
        &self,
        registry: &Registry,
        ids: &[ModuleId],
        standalone_outputs: Option<&StandaloneOutputs>,
        update: &mut HotUpdate,
        files: &mut Vec<OutputFile>,
    ) -> Result<(), Vec<Diagnostic>> {
        update.reload = standalone_outputs.into_iter().flatten().any(|(path, output)| {
            self.standalone_outputs.get(path).is_some_and(|previous| previous.fingerprint != output.fingerprint)
        });
        let has_changed = |&id: &ModuleId| {
            registry.is_defined(id)
                && self.fingerprints.get(registry.get_name(id)) != Some(&registry.get_fingerprint(id))
        };
        let changed: Vec<ModuleId> = ids.iter().copied().filter(has_changed).collect();
        update.version += u32::from(update.reload || !changed.is_empty());
        if update.reload || changed.is_empty() {
            return Ok(());
        }
        let path = registry.get_generated_path(&format!("update-{}.js", update.version));
        let mut rendered = definitions::render_definitions(registry, &changed, "\"use strict\";", &path)
            .map_err(|error| vec![*error])?;
        _ = write!(
            rendered.text,
            "//# sourceURL={}\n//# sourceMappingURL=data:application/json;base64,{}\n",
            paths::get_comment_url(&path, &path, &self.options),
            BASE64_STANDARD.encode(rendered.source_map.into_vec()),
        );
        update.code = Some(rendered.text);
        files.append(&mut rendered.files);
        Ok(())
    }

    fn list_output_paths(&self) -> Vec<String> {
        let paths = self.rendered_outputs.values().flat_map(|(_, paths)| paths);
        let mut paths: Vec<String> = paths.map(|path| path.to_string_lossy().into_owned()).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

fn check_imports(graph: &Graph, ids: &[ModuleId], replaced: &[(ModuleId, Arc<Object>)]) -> Result<(), Vec<Diagnostic>> {
    let errors = if replaced.iter().any(|(id, previous)| exports::may_have_lost_exports(previous, &graph[*id].object)) {
        exports::find_missing_exports(graph, (0..graph.modules.len() as u32).map(ModuleId))
    } else {
        exports::find_missing_exports(graph, ids.iter().copied())
    };
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
