//! A tsconfig.json merged with its bases: the options that affect compilation, `paths` and `references`.

mod compiler_options;
mod declarations;
mod extends;
mod inputs;
mod projects;

use std::cmp::Reverse;
use std::sync::Arc;

use serde_json::{Map, Value};

use self::extends::{BaseLoader, ConfigMerger, expand_config_dir};
use self::inputs::ProjectInputs;
pub(super) use self::projects::{DirectoryProjects, Solution};
use super::json::JsonFile;
use super::specifier::match_wildcard;
use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::Source;
use crate::options::FileOptions;

pub(crate) struct Tsconfig {
    pub file_options: Arc<FileOptions>,
    /// Merged through `extends`.
    pub compiler_options: Map<String, Value>,
    pub(super) base_url: Option<String>,
    /// The directory that the targets of `path_mappings` are relative to.
    paths_base: String,
    /// The `paths` option, in source order.
    path_mappings: Vec<PathMapping>,
    /// The paths of this file and of its bases.
    config_files: Vec<String>,
    inputs: ProjectInputs,
    allows_javascript: bool,
    references: Vec<ProjectReference>,
}

struct PathMapping {
    pattern: String,
    targets: Vec<String>,
}

struct ProjectReference {
    /// The absolute path of the referenced tsconfig.
    path: String,
    /// Reported if there is no file at `path`.
    missing_warning: Option<Diagnostic>,
}

/// Parses the `tsconfigRaw` option.
pub(crate) fn parse_raw_tsconfig(text: &str) -> Result<JsonFile, Box<Diagnostic>> {
    let name = "<tsconfig.json>";
    let text = text.trim_start_matches('\u{FEFF}');
    JsonFile::parse_jsonc(Source::new(String::new(), name.into(), name.into(), text.into()))
}

impl Tsconfig {
    /// `directory` is the base of the relative paths in `file`. Without `load_base`, `extends` is ignored.
    pub fn new(
        file: &JsonFile,
        directory: &str,
        build_options: &FileOptions,
        load_base: Option<BaseLoader>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let merged = ConfigMerger::merge(file, directory, load_base, diagnostics);
        let options = merged.compiler_options;
        let get_string = |name| options.get(name).and_then(Value::as_str).map(str::to_owned);
        let base_url = get_string("baseUrl");
        let output_directories = ["outDir", "declarationDir"].into_iter().filter_map(get_string).collect();
        let allow_js = options.get("allowJs").or(options.get("checkJs")).and_then(Value::as_bool);
        Self {
            file_options: Arc::new(compiler_options::apply_options(build_options, &options)),
            paths_base: base_url.clone().unwrap_or(merged.paths_directory),
            path_mappings: read_path_mappings(&options, directory),
            base_url,
            config_files: merged.config_files,
            inputs: ProjectInputs::new(merged.inputs, directory, output_directories),
            allows_javascript: allow_js.unwrap_or(paths::get_base_name(&file.source.path) == "jsconfig.json"),
            references: read_references(file, directory),
            compiler_options: options,
        }
    }

    /// Yields the absolute paths that the `paths` option maps `specifier` to, in priority order.
    pub(super) fn iter_mapped_paths(&self, specifier: &str) -> impl Iterator<Item = String> {
        let (targets, matched) = self.find_path_mapping(specifier).unwrap_or_default();
        targets.iter().map(move |target| paths::join(&self.paths_base, &target.replacen('*', matched, 1)))
    }

    /// Returns the targets of the best pattern for `specifier`, and the text that its `*` matches.
    fn find_path_mapping<'s>(&self, specifier: &'s str) -> Option<(&[String], &'s str)> {
        if let Some(mapping) = self.path_mappings.iter().find(|mapping| mapping.pattern == specifier) {
            return Some((&mapping.targets, ""));
        }
        let matches = self
            .path_mappings
            .iter()
            .filter_map(|mapping| Some((mapping, match_wildcard(&mapping.pattern, specifier)?)));
        // Selects the longest prefix. Unlike `max_by_key`, `min_by_key` returns the first of equal elements.
        let (mapping, matched) = matches.min_by_key(|(mapping, _)| Reverse(mapping.pattern.find('*')))?;
        Some((&mapping.targets, matched))
    }
}

/// Returns `None` for a file in `node_modules`, which the user cannot fix.
fn create_warning(file: &JsonFile, text: String, location: Location) -> Option<Diagnostic> {
    (!file.source.is_in_node_modules()).then(|| Diagnostic::warning("tsconfig.json", text).with_location(location))
}

fn read_path_mappings(options: &Map<String, Value>, directory: &str) -> Vec<PathMapping> {
    let Some(Value::Object(mappings)) = options.get("paths") else { return Vec::new() };
    let read_mapping = |(pattern, targets): (&String, &Value)| {
        let targets = targets.as_array().into_iter().flatten().filter_map(Value::as_str);
        let targets = targets.map(|target| expand_config_dir(target, directory)).collect();
        PathMapping { pattern: pattern.clone(), targets }
    };
    mappings.iter().map(read_mapping).collect()
}

/// `references` is not inherited through `extends`.
fn read_references(file: &JsonFile, directory: &str) -> Vec<ProjectReference> {
    let Some(Value::Array(references)) = file.root.get("references") else { return Vec::new() };
    let read_reference = |relative_path: &str| {
        let path = paths::join(directory, &relative_path.replace('\\', "/"));
        let text = format!("Cannot find referenced project {}", quote(relative_path));
        ProjectReference {
            path: if path.ends_with(".json") { path } else { paths::join_name(&path, "tsconfig.json") },
            missing_warning: create_warning(file, text, file.find_location(&["references", relative_path])),
        }
    };
    references.iter().filter_map(|reference| reference.get("path")?.as_str()).map(read_reference).collect()
}
