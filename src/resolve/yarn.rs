//! Finds packages through the manifest of Yarn Plug'n'Play.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Resolver;
use super::fs::DirectoryInfo;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;

const MANIFEST_NAMES: [&str; 3] = [".pnp.data.json", ".pnp.cjs", ".pnp.js"];

/// The code that precedes the manifest data in `.pnp.cjs` or `.pnp.js`, depending on the version of Yarn.
const DATA_PREFIXES: [&str; 3] =
    ["RAW_RUNTIME_STATE =", "hydrateRuntimeState(JSON.parse(", "return hydrateRuntimeState("];

impl Resolver {
    /// Returns the root directory of the package `name`, `None` if no manifest covers `start`, or Yarn's error message.
    pub(super) fn find_yarn_package(&self, start: &DirectoryInfo, name: &str) -> Result<Option<String>, String> {
        let Some(manifest) = self.yarn_manifest.get_or_init(|| self.read_yarn_manifest()) else { return Ok(None) };
        match pnp::resolve_to_unqualified_via_manifest(manifest, name, &Path::new(&*start.path).join("")) {
            Ok(pnp::Resolution::Resolved(root, _)) => Ok(Some(paths::join(&start.path, &paths::to_string(&root)))),
            Ok(pnp::Resolution::Skipped) => Ok(None),
            Err(error) => Err(error.to_string().lines().next().unwrap_or_default().to_owned()),
        }
    }

    fn read_yarn_manifest(&self) -> Option<pnp::Manifest> {
        let working_dir = self.fs.get_directory(&self.settings.working_dir)?;
        let find_manifest = |directory| MANIFEST_NAMES.iter().find_map(|name| self.fs.find_file(directory, name));
        let path = working_dir.iter_ancestors().find_map(find_manifest)?;
        let source = self.report_if_error(self.read_config_source(&path))?;
        let result = parse_manifest(&source.text).map_err(|error| {
            let text = format!("Cannot read the Yarn manifest {}: {error}", quote(&source.display_path));
            Box::new(Diagnostic::error(text))
        });
        let mut manifest = self.report_if_error(result)?;
        pnp::init_pnp_manifest(&mut manifest, Path::new(&path));
        Some(manifest)
    }
}

/// The data is either all of `text`, or an object or string literal after one of [`DATA_PREFIXES`].
fn parse_manifest(text: &str) -> serde_json::Result<pnp::Manifest> {
    let data = DATA_PREFIXES.iter().find_map(|prefix| text.split_once(prefix)).map_or(text, |(_, data)| data);
    let data = data.trim_start();
    let unescaped = data.strip_prefix('\'').map(unescape_string_literal);
    let mut values = serde_json::Deserializer::from_str(unescaped.as_deref().unwrap_or(data)).into_iter();
    let fields: Map<String, Value> = values.next().transpose()?.unwrap_or_default();
    // Older versions of Yarn omit these fields.
    let mut manifest = json!({
        "enableTopLevelFallback": false,
        "dependencyTreeRoots": [],
        "fallbackPool": [],
        "fallbackExclusionList": [],
    });
    for (name, value) in fields {
        manifest[name] = value;
    }
    serde_json::from_value(manifest)
}

/// `text` starts after the opening `'`.
fn unescape_string_literal(text: &str) -> String {
    let mut value = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\'' => break,
            '\\' => value.extend(characters.next()),
            _ => value.push(character),
        }
    }
    value
}
