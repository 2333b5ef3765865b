//! The resolution options after validation, with the defaults of the platform applied.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::externals::Externals;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::options::loader::{LoaderMap, validate_extensions};
use crate::options::{CompileOptions, FileOptions, Loader, Platform, ScanOptions, TsconfigSource};

const DEFAULT_EXTENSIONS: [&str; 6] = [".tsx", ".ts", ".jsx", ".js", ".css", ".json"];

pub(crate) struct ResolverSettings {
    pub working_dir: String,
    /// Equals `working_dir` if the build has no output directory.
    pub outdir: String,
    pub preserve_symlinks: bool,
    /// `resolveExtensions`.
    pub extensions: Vec<String>,
    /// `extensions` with JavaScript before TypeScript, because a package that ships both expects its compiled files.
    pub(super) node_modules_extensions: Vec<String>,
    pub(super) css_extensions: Vec<String>,
    pub compile: Arc<CompileOptions>,
    pub(super) file_options: Arc<FileOptions>,
    pub(super) tsconfig: TsconfigSource,
    aliases: FxHashMap<String, String>,
    pub(super) external_specifiers: Externals,
    /// The entries of `external` that are paths, made absolute.
    pub(super) external_files: Externals,
    pub external_packages: bool,
    pub(super) import_conditions: Vec<String>,
    pub(super) require_conditions: Vec<String>,
    pub(super) main_fields: Vec<String>,
    /// `mainFields` is not set, so `main` replaces `module` for a package that the build also `require`s.
    pub(super) deduplicates_dual_packages: bool,
    pub(super) node_paths: Vec<String>,
}

impl ResolverSettings {
    pub fn new(options: &ScanOptions, loaders: &LoaderMap, errors: &mut Vec<Diagnostic>) -> Self {
        let resolution = &options.resolution;
        let working_dir = paths::join(&paths::to_string(&options.working_dir), ".");
        let to_absolute = |path: &PathBuf| paths::join(&working_dir, &paths::to_string(path));

        let extensions = resolution.resolve_extensions.clone().unwrap_or_else(|| to_strings(&DEFAULT_EXTENSIONS));
        validate_extensions(extensions.iter(), errors);
        let mut css_extensions = extensions.clone();
        css_extensions.retain(|extension| loaders.find_loader(extension).is_none_or(Loader::is_css));

        let (external_specifiers, external_files) = index_externals(&resolution.external, &working_dir, errors);
        validate_aliases(&resolution.alias, errors);
        let default_main_fields: &[&str] = match options.compile.platform {
            Platform::Browser => &["browser", "module", "main"],
            Platform::Node => &["main", "module"],
            Platform::Neutral => &[],
        };
        Self {
            outdir: options.outdir.as_ref().map_or_else(|| working_dir.clone(), to_absolute),
            preserve_symlinks: resolution.preserve_symlinks,
            node_modules_extensions: move_typescript_after_javascript(extensions.clone(), loaders),
            extensions,
            css_extensions,
            compile: options.compile.clone(),
            file_options: Arc::new(options.file.clone()),
            tsconfig: options.tsconfig.clone(),
            aliases: resolution.alias.iter().cloned().collect(),
            external_specifiers,
            external_files,
            external_packages: resolution.external_packages,
            import_conditions: collect_conditions(options, "import"),
            require_conditions: collect_conditions(options, "require"),
            main_fields: resolution.main_fields.clone().unwrap_or_else(|| to_strings(default_main_fields)),
            deduplicates_dual_packages: resolution.main_fields.is_none(),
            node_paths: resolution.node_paths.iter().map(to_absolute).collect(),
            working_dir,
        }
    }

    /// Replaces the longest prefix of the segments of a bare `specifier` that has an alias.
    pub(super) fn apply_alias(&self, specifier: &str) -> Option<String> {
        if self.aliases.is_empty() || !paths::is_bare(specifier) {
            return None;
        }
        let slash_indices = specifier.rmatch_indices('/').map(|(index, _)| index);
        for name_length in std::iter::once(specifier.len()).chain(slash_indices) {
            let (name, subpath) = specifier.split_at(name_length);
            if let Some(substitution) = self.aliases.get(name) {
                return Some(format!("{substitution}{}", if subpath == "/" { "" } else { subpath }));
            }
        }
        None
    }

    /// Resolves `path` against the working directory.
    pub fn to_absolute(&self, path: &Path) -> String {
        paths::join(&self.working_dir, &paths::to_string(path))
    }

    /// Returns the form of the absolute `path` that diagnostics and output comments show.
    pub fn get_display_path(&self, path: &str) -> String {
        paths::relative_file(&self.working_dir, path)
    }

    /// Returns the specifier by which the output imports the external file at the absolute `path`.
    pub fn get_external_path(&self, path: &str) -> String {
        let relative_path = paths::relative_file(&self.outdir, path);
        if paths::is_bare(&relative_path) { format!("./{relative_path}") } else { relative_path }
    }
}

fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn move_typescript_after_javascript(mut extensions: Vec<String>, loaders: &LoaderMap) -> Vec<String> {
    let is_javascript = |extension: &String| matches!(loaders.find_loader(extension), Some(Loader::Js | Loader::Jsx));
    let is_typescript = |extension: &String| matches!(loaders.find_loader(extension), Some(Loader::Ts | Loader::Tsx));
    if let Some(last_index) = extensions.iter().rposition(is_javascript) {
        extensions[..=last_index].sort_by_key(is_typescript);
    }
    extensions
}

/// Returns the index of all `entries` as specifiers, and the index of those that are paths as absolute paths.
fn index_externals(entries: &[String], working_dir: &str, errors: &mut Vec<Diagnostic>) -> (Externals, Externals) {
    let (mut specifiers, mut files) = (Externals::default(), Externals::default());
    for entry in entries {
        if entry.matches('*').count() > 1 {
            let text = format!("External path {} cannot have more than one \"*\" wildcard", quote(entry));
            errors.push(Diagnostic::error(text));
        }
        if !paths::is_bare(entry) {
            files.add_entry(paths::join(working_dir, entry));
        }
        specifiers.add_entry(entry.clone());
    }
    (specifiers, files)
}

fn validate_aliases(aliases: &[(String, String)], errors: &mut Vec<Diagnostic>) {
    for (name, substitution) in aliases {
        let is_normalized = name.split('/').all(|segment| !matches!(segment, "" | "." | ".."));
        if substitution.is_empty() {
            errors.push(Diagnostic::error("Invalid alias substitution: \"\""));
        } else if !is_normalized || name.starts_with('.') || name.contains('\\') || paths::is_absolute(name) {
            errors.push(Diagnostic::error(format!("Invalid alias name: {}", quote(name))));
        }
    }
}

/// Returns the sorted active conditions. `syntax_condition` is `import` or `require`.
fn collect_conditions(options: &ScanOptions, syntax_condition: &str) -> Vec<String> {
    // The `conditions` option replaces `default_conditions` only.
    let (platform_conditions, default_conditions): (&[&str], &[&str]) = match options.compile.platform {
        Platform::Browser => (&["browser"], &["module"]),
        Platform::Node => (&["node", "module-sync"], &["module"]),
        Platform::Neutral => (&[], &[]),
    };
    let mut conditions = options.resolution.conditions.clone().unwrap_or_else(|| to_strings(default_conditions));
    conditions.extend(to_strings(&["default", syntax_condition]));
    conditions.extend(to_strings(platform_conditions));
    conditions.sort();
    conditions.dedup();
    conditions
}
