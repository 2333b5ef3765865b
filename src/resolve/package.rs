//! A parsed package.json, and lookups in its `sideEffects` and `browser` fields.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::exports::{MapField, collect_pattern_keys};
use super::json::JsonFile;
use crate::base::paths;
use crate::js::DeclaredModuleKind;

pub(crate) struct Package {
    pub directory: Box<str>,
    pub json: JsonFile,
    pub name: Option<String>,
    /// The `type` field.
    pub module_kind: DeclaredModuleKind,
    pub has_exports: bool,
    /// Matches the files that have side effects. `None` if every file may have them.
    side_effect_globs: Option<Vec<String>>,
    browser_map: FxHashMap<String, BrowserTarget>,
    export_pattern_keys: OnceLock<Vec<String>>,
    import_pattern_keys: OnceLock<Vec<String>>,
}

/// A value of the `browser` map.
pub(super) enum BrowserTarget {
    Specifier(String),
    /// `false`, which replaces the module with an empty one.
    Disabled,
}

impl Package {
    pub fn new(directory: &str, json: JsonFile) -> Self {
        let fields = &json.root;
        Self {
            directory: directory.into(),
            name: fields.get("name").and_then(Value::as_str).map(str::to_owned),
            module_kind: match fields.get("type").and_then(Value::as_str) {
                Some("module") => DeclaredModuleKind::Esm,
                Some("commonjs") => DeclaredModuleKind::CommonJs,
                _ => DeclaredModuleKind::Unknown,
            },
            has_exports: fields.get("exports").is_some_and(|exports| !exports.is_null()),
            side_effect_globs: fields.get("sideEffects").and_then(parse_side_effects),
            browser_map: fields.get("browser").map(parse_browser_map).unwrap_or_default(),
            export_pattern_keys: OnceLock::new(),
            import_pattern_keys: OnceLock::new(),
            json,
        }
    }

    pub fn has_side_effects(&self, path: &str) -> bool {
        let Some(globs) = &self.side_effect_globs else { return true };
        let Some(file) = paths::strip_directory(&self.directory, path) else { return true };
        // A pattern such as `pages/[id].js` can also be the literal name of a file.
        let is_literal_match =
            |glob: &str| glob == file || glob.strip_prefix("**/") == Some(paths::get_base_name(&file));
        globs.iter().any(|glob| is_literal_match(glob) || fast_glob::glob_match(glob, &*file))
    }

    /// Whether a file in this package that imports `package_name` refers to this package's own `exports`.
    pub(super) fn is_self_reference(&self, package_name: &str) -> bool {
        self.has_exports && self.name.as_deref() == Some(package_name)
    }

    /// Cached, because a map can have thousands of keys of which few are patterns.
    pub(super) fn get_pattern_keys(&self, field: MapField) -> &[String] {
        let cache = match field {
            MapField::Exports => &self.export_pattern_keys,
            MapField::Imports => &self.import_pattern_keys,
        };
        cache.get_or_init(|| collect_pattern_keys(&self.json.root[field.as_str()]))
    }

    pub(super) fn has_browser_map(&self) -> bool {
        !self.browser_map.is_empty()
    }

    /// Looks up the absolute `path`, which may omit one of `extensions` or `/index`, in the `browser` map.
    pub(super) fn find_browser_file(&self, path: &str, extensions: &[String]) -> Option<&BrowserTarget> {
        self.find_browser_target(&paths::strip_directory(&self.directory, path)?, extensions, true)
    }

    /// Looks up the bare `specifier` in the `browser` map. As in Browserify, the key `./x` also matches the specifier
    /// `x` if the importer is in the same directory.
    pub(super) fn find_browser_package(
        &self,
        importer_directory: &str,
        specifier: &str,
        extensions: &[String],
    ) -> Option<&BrowserTarget> {
        self.find_browser_target(specifier, extensions, false).or_else(|| {
            let path = paths::join(importer_directory, specifier);
            self.browser_map.get(&format!("./{}", paths::strip_directory(&self.directory, &path)?))
        })
    }

    /// If `is_file` is true, the key may also start with `./`.
    fn find_browser_target(&self, name: &str, extensions: &[String], is_file: bool) -> Option<&BrowserTarget> {
        let mut key = String::new();
        for index_suffix in ["", "/index"] {
            for extension in std::iter::once("").chain(extensions.iter().map(String::as_str)) {
                key.clear();
                key.extend(["./", name, index_suffix, extension]);
                if let Some(target) = self.browser_map.get(&key["./".len()..]) {
                    return Some(target);
                }
                if is_file && let Some(target) = self.browser_map.get(&key) {
                    return Some(target);
                }
            }
        }
        None
    }
}

fn parse_side_effects(value: &Value) -> Option<Vec<String>> {
    let to_glob = |pattern: &str| {
        if pattern.contains('/') {
            pattern.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{pattern}")
        }
    };
    match value {
        Value::Bool(false) => Some(Vec::new()),
        Value::Array(patterns) => Some(patterns.iter().filter_map(Value::as_str).map(to_glob).collect()),
        _ => None,
    }
}

fn parse_browser_map(value: &Value) -> FxHashMap<String, BrowserTarget> {
    let mut map = FxHashMap::default();
    for (key, target) in value.as_object().into_iter().flatten() {
        let target = match target {
            Value::String(specifier) => BrowserTarget::Specifier(specifier.clone()),
            Value::Bool(false) => BrowserTarget::Disabled,
            _ => continue,
        };
        map.insert(key.clone(), target);
    }
    map
}
