//! The scan for `transform`: one module, on the calling thread, without file system access.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ScanResult;
use super::compiled::{CompileCacheKey, CompileEnvironment, CompiledModule, ModuleUsage, SourceName};
use super::entries::get_stdin_path;
use super::input_map::load_input_map;
use super::project_reader::METADATA_TYPES_KEY;
use super::task_output::TaskOutput;
use crate::base::diagnostics::Diagnostic;
use crate::css;
use crate::ir::graph::{Entry, Graph, ModuleId, Resolution};
use crate::js::DeclaredModuleKind;
use crate::options::loader::LoaderMap;
use crate::options::{CompileOptions, FileOptions, Loader, SourceMapMode, Stdin};
use crate::resolve::{Tsconfig, parse_raw_tsconfig};

pub(crate) fn scan_single_module(
    input: Stdin,
    options: &CompileOptions,
    file_options: &FileOptions,
    tsconfig_raw: Option<&str>,
) -> ScanResult {
    try_scan(input, options, file_options, tsconfig_raw).unwrap_or_else(|error| ScanResult::from_error(*error))
}

fn try_scan(
    input: Stdin,
    options: &CompileOptions,
    file_options: &FileOptions,
    tsconfig_raw: Option<&str>,
) -> Result<ScanResult, Box<Diagnostic>> {
    let mut output = TaskOutput::default();
    let file_options = match tsconfig_raw {
        Some(text) => apply_raw_tsconfig(text, file_options, &mut output.diagnostics)?,
        None => Arc::new(file_options.clone()),
    };
    let path = get_stdin_path(&input, "");
    let cache_key = CompileCacheKey {
        loader: LoaderMap::default().select_loader(input.loader.unwrap_or(Loader::Js), &path, &path)?,
        is_unused: false,
        content_hash: 0,
        file_options,
        has_json_attribute: false,
        package_kind: DeclaredModuleKind::Unknown,
        injections_hash: 0,
    };
    let name = SourceName { namespace: String::new(), display_path: path.clone(), path };
    let usage = ModuleUsage { is_entry: true, ..ModuleUsage::default() };
    let environment = CompileEnvironment { options, injections: &[], page_variables: &BTreeMap::new() };
    let compiled = CompiledModule::new(name, input.contents, cache_key, usage, environment)?;

    let requests = compiled.collect_import_requests().into_iter();
    let resolutions =
        requests.map(|request| Resolution::External { path: request.specifier.into(), has_side_effects: true });
    let mut modules = vec![compiled.to_module(resolutions.collect(), "", |_| None)];
    css::name_locals(&mut modules, options);
    if options.source_map != SourceMapMode::None {
        modules[0].input_map = load_input_map(&compiled, None, None, &mut output).map(Arc::new);
    }
    output.diagnostics.extend(compiled.iter_diagnostics().cloned());
    let entries = vec![Entry { module: ModuleId(0), output_stem: "stdin".into(), is_page_resource: false }];
    Ok(ScanResult { graph: Graph { modules, entries, ..Graph::default() }, diagnostics: output.diagnostics })
}

fn apply_raw_tsconfig(
    text: &str,
    build_options: &FileOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Arc<FileOptions>, Box<Diagnostic>> {
    let mut json = parse_raw_tsconfig(text)?;
    let mut file_options = Tsconfig::new(&json, "", build_options, None, diagnostics).file_options;
    let metadata_types = json.root.remove(METADATA_TYPES_KEY).and_then(|value| serde_json::from_value(value).ok());
    Arc::make_mut(&mut file_options).metadata_types = metadata_types;
    Ok(file_options)
}
