//! `preserveModules`: links each source module to an output of its own.
//!
//! The whole graph is analyzed and shaken once, as for a bundle. Each surviving module then becomes an entry point of
//! a second graph, in which its imports of other modules are external imports of their outputs. So the host evaluates
//! the outputs in the order of the sources, and the ordinary passes render them.
//!
//! An ES module cannot load another synchronously. In that format, the target of a `require()` keeps its wrapper
//! function, in a shared chunk that the caller imports.

mod chunks;
mod cycles;
mod implicit_imports;
mod isolate;
mod names;
mod plan;
mod requests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

pub(super) use self::chunks::assign_chunks;
use self::implicit_imports::add_implicit_imports;
use self::isolate::{IsolatedGraph, isolate_modules};
use self::names::OutputNames;
use self::plan::ModulePlan;
use super::analyze::bind::bind_imports;
use super::analyze::import_phases::check_import_phases;
use super::analyze::shake::shake_tree;
use super::analyze::wrap::choose_wrap_kinds;
use super::bundle::BundleLinker;
use super::graph::{InteropMode, LinkGraph, LinkModuleId, RuntimeModules};
use super::output::metafile::OutputReference;
use super::output::paths::PathTemplate;
use super::output::{Language, PreliminaryOutput};
use super::passes::link_scripts;
use super::render::css::StylesheetLinker;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::pool::par_map_if;
use crate::ir::graph::{Entry, ModuleId};
use crate::ir::object::{ImportRecordId, ModuleKind};
use crate::options::Format;

/// How an import record reads the output of a preserved module.
#[derive(Clone, Copy)]
pub(crate) struct OutputLink {
    /// In CommonJS output, the conversion of the result of `require()` to a namespace.
    pub interop_mode: InteropMode,
    /// The export of the output that the record receives, instead of all of its exports.
    pub member: Option<&'static str>,
    /// The record is an `import.defer()` call.
    pub is_deferred: bool,
    /// In CommonJS output, an import cycle can read the bindings of the statement before its `require()` has returned.
    pub may_be_read_early: bool,
}

/// A value that an ES module output exports, although its name or existence is known only at run time.
#[derive(Clone)]
pub(crate) struct RuntimeExport {
    /// The conversion of `module.exports` to a namespace. `Direct` for the namespace of an ES module.
    pub interop_mode: InteropMode,
    /// `None` for the namespace itself.
    pub property: Option<Atom>,
}

/// What the linker passes need to know about the second graph, besides its modules.
#[derive(Default)]
pub(crate) struct PreservedModules {
    links: FxHashMap<(ModuleId, ImportRecordId), OutputLink>,
    runtime_exports: FxHashMap<ModuleId, BTreeMap<Atom, RuntimeExport>>,
    /// The modules whose code is in a wrapper chunk, with the value of `[dir]/[name]` for that chunk.
    wrapper_stems: FxHashMap<ModuleId, String>,
    /// For the metafile: the output that each generated specifier of a module refers to.
    specifier_paths: FxHashMap<(ModuleId, Arc<str>), PathBuf>,
}

impl<'a> LinkGraph<'a> {
    /// Returns `None` unless `import` refers to the output of a preserved module.
    pub(crate) fn find_output_link(&self, module: LinkModuleId, import: ImportRecordId) -> Option<OutputLink> {
        self.preserved_modules?.links.get(&(self.get_module_id(module)?, import)).copied()
    }

    /// The additional exports of the output of `module`, by name.
    pub(crate) fn find_runtime_exports(&self, module: LinkModuleId) -> Option<&'a BTreeMap<Atom, RuntimeExport>> {
        self.preserved_modules?.runtime_exports.get(&self.get_module_id(module)?)
    }
}

pub(super) fn link_preserved_modules(
    linker: &BundleLinker,
    entries: &[&Entry],
    runtime: &RuntimeModules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<PreliminaryOutput> {
    let Some(isolated) = analyze_and_isolate(linker, entries, runtime, diagnostics) else { return Vec::new() };
    let module_entries: Vec<&Entry> = isolated.graph.entries.iter().collect();
    let mut graph = LinkGraph::new(&isolated.graph, &module_entries, runtime, linker.urls, linker.options);
    graph.preserved_modules = Some(&isolated.modules);
    let mut outputs = link_scripts(&graph, linker.mangled_properties, diagnostics);
    if linker.options.metafile {
        resolve_metafile_imports(&mut outputs, &isolated.modules);
    }
    outputs.extend(link_stylesheets(linker, isolated.stylesheets, diagnostics));
    outputs
}

/// Returns `None` if there are errors.
fn analyze_and_isolate(
    linker: &BundleLinker,
    entries: &[&Entry],
    runtime: &RuntimeModules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<IsolatedGraph> {
    let source_graph = add_implicit_imports(linker.graph);
    let graph = LinkGraph::new(&source_graph, entries, runtime, linker.urls, linker.options);
    check_module_support(&graph, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    let wraps = choose_wrap_kinds(&graph, diagnostics);
    check_import_phases(&graph, &wraps, diagnostics);
    let bindings = bind_imports(&graph, &wraps, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    let liveness = shake_tree(&graph, &bindings, &wraps, graph.compile_options.keep_names);
    let plan = ModulePlan::new(&graph, &wraps, &bindings, &liveness);
    Some(isolate_modules(&plan, &OutputNames::new(&plan)))
}

/// Reports the modules that cannot have exactly one output that behaves as the source does.
fn check_module_support(graph: &LinkGraph, diagnostics: &mut Vec<Diagnostic>) {
    let mut entry_modules = FxHashSet::default();
    for &(entry, _) in &graph.entries {
        if !entry_modules.insert(entry) {
            let path = &graph.get_module(entry).source.display_path;
            let text = format!("Cannot use {path:?} as more than one entry point with \"preserveModules\"");
            diagnostics.push(Diagnostic::error(text));
        }
    }
    if graph.compile_options.format != Format::Cjs {
        return;
    }
    for module in graph.iter_modules() {
        let object = graph.get_object(module);
        if let (ModuleKind::Esm, Some(range)) = (object.kind, object.top_level_await) {
            let text = "Top-level await is not supported with \"preserveModules\" and the \"cjs\" output format";
            diagnostics.push(graph.create_error(module, range, text.to_owned()));
        }
    }
}

/// The imports of other outputs are external only in the second graph.
fn resolve_metafile_imports(outputs: &mut [PreliminaryOutput], modules: &PreservedModules) {
    for PreliminaryOutput { metadata, .. } in outputs {
        let Some(module) = metadata.entry.or(metadata.inputs.first().map(|&(module, _)| module)) else { continue };
        for import in &mut metadata.imports {
            if let OutputReference::External(specifier) = &import.target
                && let Some(path) = modules.specifier_paths.get(&(module, specifier.as_str().into()))
            {
                import.target = OutputReference::Path(path.clone());
            }
        }
    }
}

/// Links each of `stylesheets`, with those that it imports, to an output of its own.
fn link_stylesheets(
    linker: &BundleLinker,
    stylesheets: Vec<Entry>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<PreliminaryOutput> {
    let BundleLinker { graph, options, urls, .. } = *linker;
    let link_stylesheet = |entry: Entry| {
        let template = PathTemplate::for_entry(&entry.output_stem, Language::Css.get_extension(options), options);
        StylesheetLinker { graph, options, urls }.link(&[entry.module], template)
    };
    let mut outputs = Vec::new();
    for result in par_map_if(stylesheets.len() > 1, stylesheets, link_stylesheet) {
        match result {
            Ok(output) => outputs.push(output),
            Err(error) => diagnostics.push(*error),
        }
    }
    outputs
}
