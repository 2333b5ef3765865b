//! Tests of the linker as a whole: source texts and options in, output texts out.

mod chunks;
mod css;
mod hashes;
mod paths;
mod scripts;
mod source_maps;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::link;
use crate::base::diagnostics::has_errors;
use crate::js::{parse_defines, parse_global_name};
use crate::options::validate::{BuildOptions, ExpressionParsers};
use crate::scan::Scanner;

struct LinkedFiles {
    /// The text of each output by its path in the output directory, in the order of the result.
    texts: IndexMap<String, String>,
    diagnostics: Vec<String>,
}

impl LinkedFiles {
    fn list_paths(&self) -> Vec<&str> {
        self.texts.keys().map(String::as_str).collect()
    }

    /// Returns the path of the only output whose path starts with `prefix`.
    fn find_path(&self, prefix: &str) -> &str {
        let matches: Vec<&str> = self.list_paths().into_iter().filter(|path| path.starts_with(prefix)).collect();
        assert_eq!(matches.len(), 1, "outputs that start with {prefix:?} in {:?}", self.list_paths());
        matches[0]
    }

    fn get_text(&self, path: &str) -> &str {
        self.texts.get(path).unwrap_or_else(|| panic!("no {path:?} in {:?}: {:?}", self.list_paths(), self.diagnostics))
    }
}

/// Compiles `modules`, which are pairs of a path and a source text, into a graph and links it.
///
/// The modules whose file name starts with `entry` are the entries. `overrides` has options in the JSON form of the
/// binding. The defaults are `bundle` and the `esm` format.
fn link_modules(modules: &[(&str, &str)], overrides: Value) -> LinkedFiles {
    let directory = tempfile::tempdir().unwrap();
    let working_directory = dunce::canonicalize(directory.path()).unwrap();
    let mut entry_points = Vec::new();
    for &(path, text) in modules {
        let file = working_directory.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, text).unwrap();
        if file.file_name().unwrap().to_string_lossy().starts_with("entry") {
            entry_points.push(json!([format!("./{path}"), null]));
        }
    }

    let mut json = json!({ "bundle": true, "format": "esm", "outdir": "out" });
    json["absWorkingDir"] = json!(working_directory);
    json["entryPoints"] = json!(entry_points);
    for (name, value) in overrides.as_object().unwrap() {
        json[name] = value.clone();
    }
    let parsers = ExpressionParsers { parse_defines, parse_global_name };
    let BuildOptions { scan: scan_options, link: link_options, .. } =
        BuildOptions::from_json(&json.to_string(), Vec::new(), &parsers).unwrap();
    let scanned = Scanner::new(scan_options, None).unwrap().scan();
    assert!(!has_errors(&scanned.diagnostics), "{:?}", scanned.diagnostics);

    let result = link(&scanned.graph, &link_options);
    let mut texts = IndexMap::new();
    for file in result.files {
        let path = crate::base::paths::relative(&link_options.outdir, &file.path);
        texts.insert(path, String::from_utf8(file.contents.into_vec()).unwrap());
    }
    LinkedFiles { texts, diagnostics: result.diagnostics.into_iter().map(|diagnostic| diagnostic.text).collect() }
}

/// Asserts that `text` contains each of `fragments`, in that order.
#[track_caller]
fn assert_in_order(text: &str, fragments: &[&str]) {
    let mut remainder = text;
    for fragment in fragments {
        let Some((_, after)) = remainder.split_once(fragment) else {
            panic!("expected {fragments:?} in order, but {fragment:?} is missing from:\n{text}");
        };
        remainder = after;
    }
}
