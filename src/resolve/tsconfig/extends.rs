//! Finds the bases that a tsconfig `extends`, and merges them into one set of options.

use serde_json::{Map, Value};

use super::compiler_options::{SUPPORTED_OPTIONS, validate_option};
use super::create_warning;
use super::inputs::InputFields;
use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::escape::quote;
use crate::base::paths;
use crate::resolve::Resolver;
use crate::resolve::exports::{MapField, MapLookup, MapTarget};
use crate::resolve::json::JsonFile;
use crate::resolve::specifier::split_package_name;

/// Bounds the work for files that extend the same bases repeatedly, which can be exponential.
const MAX_BASE_FILES: usize = 256;

/// Takes the directory of a tsconfig and one of its `extends` specifiers. Returns `None` if there is no such file.
pub(super) type BaseLoader<'a> = &'a dyn Fn(&str, &str) -> Result<Option<JsonFile>, Box<Diagnostic>>;

#[derive(Default)]
pub(super) struct MergedConfig {
    pub compiler_options: Map<String, Value>,
    /// The directory of the file that set `paths`.
    pub paths_directory: String,
    pub inputs: InputFields,
    pub config_files: Vec<String>,
}

pub(super) struct ConfigMerger<'a> {
    load_base: Option<BaseLoader<'a>>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The value of `${configDir}`.
    root_directory: &'a str,
    /// The paths of the files that are being merged, for detecting cycles.
    path_stack: Vec<String>,
    base_count: usize,
    merged: MergedConfig,
}

pub(super) fn expand_config_dir(path: &str, root_directory: &str) -> String {
    match path.strip_prefix("${configDir}") {
        Some(rest) => format!("{root_directory}/{rest}"),
        None => path.to_owned(),
    }
}

impl ConfigMerger<'_> {
    pub fn merge(
        file: &JsonFile,
        directory: &str,
        load_base: Option<BaseLoader>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> MergedConfig {
        let mut merger = ConfigMerger {
            load_base,
            diagnostics,
            root_directory: directory,
            path_stack: Vec::new(),
            base_count: 0,
            merged: MergedConfig::default(),
        };
        merger.merge_file(file, directory);
        merger.merged
    }

    fn merge_file(&mut self, file: &JsonFile, directory: &str) {
        self.path_stack.push(file.source.path.clone());
        let specifiers = match file.root.get("extends") {
            Some(Value::Array(specifiers)) => specifiers.as_slice(),
            Some(specifier) => std::slice::from_ref(specifier),
            None => &[],
        };
        for specifier in specifiers.iter().filter_map(Value::as_str) {
            self.merge_base(file, directory, specifier);
        }
        self.merged.config_files.extend(self.path_stack.pop());
        self.merge_inputs(file, directory);
        self.merge_compiler_options(file, directory);
    }

    fn merge_base(&mut self, file: &JsonFile, directory: &str, specifier: &str) {
        let Some(load_base) = self.load_base else { return };
        let get_location = || file.find_location(&["extends", specifier]);
        self.base_count += 1;
        if self.base_count > MAX_BASE_FILES {
            let text = format!("A tsconfig file cannot extend more than {MAX_BASE_FILES} others");
            self.diagnostics.push(Diagnostic::error(text).with_location(get_location()));
            return;
        }
        match load_base(directory, specifier) {
            Ok(Some(base)) if self.path_stack.contains(&base.source.path) => {
                self.report_warning(file, format!("Base config file {} forms cycle", quote(specifier)), get_location());
            }
            Ok(Some(base)) => self.merge_file(&base, paths::get_parent(&base.source.path).unwrap_or(directory)),
            Ok(None) => {
                self.report_warning(file, format!("Cannot find base config file {}", quote(specifier)), get_location());
            }
            Err(error) if error.location.is_some() => self.diagnostics.push(*error),
            Err(error) => self.diagnostics.push(error.with_location(get_location())),
        }
    }

    fn merge_inputs(&mut self, file: &JsonFile, directory: &str) {
        let [files, include, exclude] = ["files", "include", "exclude"].map(|field| {
            let patterns = file.root.get(field)?.as_array()?.iter().filter_map(Value::as_str);
            Some(patterns.map(|pattern| self.resolve_path(directory, pattern)).collect())
        });
        let inherited = std::mem::take(&mut self.merged.inputs);
        self.merged.inputs = InputFields {
            files: files.or(inherited.files),
            include: include.or(inherited.include),
            exclude: exclude.or(inherited.exclude),
        };
    }

    fn merge_compiler_options(&mut self, file: &JsonFile, directory: &str) {
        if let Some(name) = SUPPORTED_OPTIONS.iter().find(|name| file.root.contains_key(**name)) {
            let text = format!("Expected the \"{name}\" option to be nested inside a \"compilerOptions\" object");
            self.report_warning(file, text, file.find_location(&[name]));
        }
        let Some(Value::Object(options)) = file.root.get("compilerOptions") else { return };
        for (name, value) in options {
            if let Err(error) = validate_option(name, value) {
                self.report_warning(file, error.text, file.find_location(&["compilerOptions", name, error.token]));
                // The valid entries of `paths` still apply.
                if name != "paths" {
                    continue;
                }
            }
            if name == "paths" {
                self.merged.paths_directory = directory.to_owned();
            }
            let value = match (name.as_str(), value) {
                ("baseUrl" | "outDir" | "declarationDir", Value::String(path)) => {
                    self.resolve_path(directory, path).into()
                }
                _ => value.clone(),
            };
            self.merged.compiler_options.insert(name.clone(), value);
        }
    }

    fn resolve_path(&self, directory: &str, path: &str) -> String {
        paths::join(directory, &expand_config_dir(path, self.root_directory).replace('\\', "/"))
    }

    fn report_warning(&mut self, file: &JsonFile, text: String, location: Location) {
        self.diagnostics.extend(create_warning(file, text, location));
    }
}

impl Resolver {
    /// The [`BaseLoader`] that reads the file system.
    pub(super) fn load_base_tsconfig(
        &self,
        directory: &str,
        specifier: &str,
    ) -> Result<Option<JsonFile>, Box<Diagnostic>> {
        let Some(path) = self.find_base_tsconfig(directory, specifier) else { return Ok(None) };
        JsonFile::parse_jsonc(self.read_config_source(&path)?).map(Some)
    }

    fn find_base_tsconfig(&self, directory: &str, specifier: &str) -> Option<String> {
        if paths::is_bare(specifier) {
            let (name, subpath) = split_package_name(specifier);
            let directory = self.fs.get_directory(directory)?;
            return self
                .search_package_roots(&directory, name, |root| self.find_package_tsconfig(root, subpath))
                .ok()?;
        }
        let path = paths::join(directory, specifier);
        self.find_tsconfig_file(&path).or_else(|| {
            // Reading a directory named `x.json` gives a more precise error than "Cannot find base config file".
            let is_misnamed_directory = self.fs.get_directory(&path).is_some() && specifier.ends_with(".json");
            is_misnamed_directory.then_some(path)
        })
    }

    fn find_package_tsconfig(&self, root: &str, subpath: &str) -> Option<String> {
        let directory = self.fs.get_directory(root);
        let mut relative_path = subpath.trim_start_matches('/');
        if let Some(package) = directory.as_ref().and_then(|directory| self.get_package(directory)) {
            let conditions = &self.settings.require_conditions;
            let lookup = MapLookup { package, field: MapField::Exports, subpath: &format!(".{subpath}"), conditions };
            if package.has_exports
                && let Ok(MapTarget::ExactPath(target) | MapTarget::InexactPath(target)) = lookup.resolve()
                && target.ends_with(".json")
            {
                return self.fs.find_file_at(&paths::join(root, &target));
            }
            if subpath.is_empty()
                && let Some(Value::String(path)) = package.json.root.get("tsconfig")
            {
                relative_path = path;
            }
        }
        self.find_tsconfig_file(&paths::join(root, relative_path))
    }

    /// Tries `path`, `path.json` and `path/tsconfig.json`.
    fn find_tsconfig_file(&self, path: &str) -> Option<String> {
        self.fs
            .find_file_at(path)
            .or_else(|| self.fs.find_file_at(&format!("{path}.json")))
            .or_else(|| self.fs.find_file_at(&paths::join_name(path, "tsconfig.json")))
    }
}
