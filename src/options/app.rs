//! The options of a build that has pages.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Loader;

const ENV_PREFIX: &str = "import.meta.env.";

#[derive(Clone, Debug, Default)]
pub(crate) struct AppOptions {
    /// An entry point is a page, so a specifier that starts with `/` is relative to the working directory.
    pub has_pages: bool,
    /// Absolute. Its files are copied to the output directory.
    pub public_dir: Option<PathBuf>,
    /// The text that replaces each `%NAME%` in a page.
    pub variables: BTreeMap<String, String>,
}

/// Whether the entry point at `path` is a page. `loaders` is the `loader` option.
pub(crate) fn is_page_path(path: &str, loaders: &[(String, Loader)]) -> bool {
    path.ends_with(".html") && !loaders.iter().any(|(extension, _)| extension == ".html")
}

/// Returns the value of each `import.meta.env.NAME` in `defines` that is a JSON primitive.
pub(super) fn collect_page_variables(defines: &[(String, String)]) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (key, expression) in defines {
        let Some(name) = key.strip_prefix(ENV_PREFIX) else { continue };
        match serde_json::from_str(expression) {
            Ok(serde_json::Value::String(text)) => variables.insert(name.to_owned(), text),
            Ok(value) if value.is_boolean() || value.is_number() => {
                variables.insert(name.to_owned(), value.to_string())
            }
            _ => continue,
        };
    }
    variables
}
