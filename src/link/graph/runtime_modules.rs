//! Selects and compiles the runtime files that a build may need. Tree shaking removes their unused helpers.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, Module, Resolution};
use crate::ir::object::{ImportKind, Object};
use crate::options::target::Feature;
use crate::options::{CompileOptions, Format, Platform};
use crate::runtime;

#[derive(Default)]
pub(crate) struct RuntimeModules {
    /// Sorted by file, which is the order of emission.
    files: Vec<(runtime::File, Arc<Module>)>,
    /// The arrays and objects of the `define` option, by helper name.
    shared_defines: Vec<(String, Arc<Module>)>,
    inline_functions: Vec<(runtime::File, Arc<Module>)>,
}

impl RuntimeModules {
    pub fn from_graph(graph: &Graph, options: &CompileOptions) -> Result<Self, Vec<Diagnostic>> {
        let mut modules = Self::default();
        let mut worklist = list_files_for_generated_code(graph, options);
        let helper_names: IndexSet<&str, FxBuildHasher> =
            graph.modules.iter().flat_map(|module| iter_helper_names(&module.object)).collect();
        for name in helper_names {
            if let Some(value) = options.defines.shared_values.iter().find(|value| value.export == name) {
                let module = runtime::compile_shared_define(&value.key, &value.json, options)?;
                modules.shared_defines.push((value.export.clone(), module));
            } else {
                worklist.extend(runtime::find_helper_file(name, options));
            }
        }
        let fixed_names = runtime::find_fixed_names(graph);
        while let Some(file) = worklist.pop() {
            let is_external = options.external_helpers && file.is_for_lowering();
            if !is_external && modules.find_file_index(file).is_none() {
                let module = file.compile_for_scope(&fixed_names, options)?;
                worklist.extend(
                    iter_helper_names(&module.object).filter_map(|name| runtime::find_helper_file(name, options)),
                );
                modules.files.push((file, module));
            }
        }
        modules.files.sort_by_key(|(file, _)| *file);
        let inline_files: &[runtime::File] = match (options.splitting, options.format, options.platform) {
            (true, Format::Iife, _) => &[runtime::File::Loader, runtime::File::Prefetch],
            (true, Format::Esm, Platform::Browser) => &[runtime::File::Preload, runtime::File::Styles],
            _ => &[],
        };
        for &file in inline_files {
            modules.inline_functions.push((file, file.compile(options)?));
        }
        Ok(modules)
    }

    pub(super) fn iter_modules(&self) -> impl Iterator<Item = &Module> {
        let files = self.files.iter().map(|(_, module)| &**module);
        files.chain(self.shared_defines.iter().map(|(_, module)| &**module))
    }

    /// Returns the index in `iter_modules` of the module that defines `helper_name`, and the name of its export.
    pub(super) fn find_export<'n>(&self, helper_name: &'n str, options: &CompileOptions) -> Option<(usize, &'n str)> {
        if let Some(index) = self.shared_defines.iter().position(|(name, _)| name == helper_name) {
            return Some((self.files.len() + index, "default"));
        }
        Some((self.find_file_index(runtime::find_helper_file(helper_name, options)?)?, helper_name))
    }

    fn find_file_index(&self, file: runtime::File) -> Option<usize> {
        self.files.iter().position(|(compiled_file, _)| *compiled_file == file)
    }

    /// The function expression in `file`. Empty if the format and platform of the build never call it.
    pub(super) fn get_inline_function(&self, file: runtime::File) -> &str {
        let function = self.inline_functions.iter().find(|(compiled_file, _)| *compiled_file == file);
        let text = function.map_or("", |(_, module)| module.object.text.as_str());
        text.trim_start_matches("return").trim().trim_end_matches(';')
    }
}

fn iter_helper_names(object: &Object) -> impl Iterator<Item = &str> {
    object.helpers.iter().map(|&symbol| object.get_symbol(symbol).name.as_str())
}

/// The runtime files whose helpers the linker's generated code may call.
fn list_files_for_generated_code(graph: &Graph, options: &CompileOptions) -> Vec<runtime::File> {
    let iter_objects = || graph.modules.iter().map(|module| &*module.object);
    let has_intrinsics = iter_objects().any(|object| object.has_intrinsics);
    let mut files = Vec::new();
    if options.format != Format::Preserve
        || !options.target.supports(Feature::DynamicImport) && iter_objects().any(|object| !object.imports.is_empty())
    {
        files.push(runtime::File::Interop);
    }
    if has_intrinsics {
        files.push(runtime::File::Host);
    }
    let is_node_esm = options.format == Format::Esm && options.platform == Platform::Node;
    if is_node_esm && (has_intrinsics || iter_objects().any(|object| object.has_direct_eval)) {
        files.push(runtime::File::Node);
    }
    if options.bundle && iter_objects().any(|object| object.top_level_await.is_some()) {
        files.push(runtime::File::Modules);
    }
    if options.needs_require_shim() && may_require_external(graph, options.format) {
        files.extend(runtime::find_helper_file("__require", options));
    }
    files
}

/// Whether the output may load an external module or an asset with `require`.
fn may_require_external(graph: &Graph, format: Format) -> bool {
    let has_assets = graph.modules.iter().any(|module| module.as_asset().is_some());
    let is_bundled = |resolution: &Resolution| match resolution {
        Resolution::Module(id) => !has_assets || graph[*id].as_asset().is_none(),
        Resolution::External { .. } => false,
    };
    let mut imports = graph.modules.iter().flat_map(|module| module.resolutions.iter().zip(&module.object.imports));
    imports.any(|(resolution, record)| {
        !is_bundled(resolution) && (record.kind != ImportKind::Statement || format != Format::Esm)
    })
}
