//! Reads the tsconfig of a file on behalf of a caller of `transform`, which has no file system access.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::paths;
use crate::options::loader::LoaderMap;
use crate::options::{Loader, ScanOptions, TsconfigSource};
use crate::resolve::{Resolver, ResolverSettings};

/// The key of `tsconfigRaw` that passes [`crate::options::FileOptions::metadata_types`] to `transform`.
pub(super) const METADATA_TYPES_KEY: &str = "rbundleMetadataTypes";

pub(crate) struct ProjectReader {
    resolver: Resolver,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileProject {
    tsconfig_raw: Value,
    config_files: Vec<String>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl ProjectReader {
    /// `tsconfig` overrides the nearest tsconfig of each file.
    pub fn new(working_dir: PathBuf, tsconfig: Option<PathBuf>) -> Self {
        let tsconfig = tsconfig.map_or(TsconfigSource::Nearest, TsconfigSource::File);
        let options = ScanOptions { working_dir, tsconfig, ..ScanOptions::default() };
        let settings = ResolverSettings::new(&options, &LoaderMap::default(), &mut Vec::new());
        Self { resolver: Resolver::new(Arc::new(settings), true) }
    }

    pub fn refresh_cache(&mut self) {
        self.resolver.refresh_cache();
    }

    /// Neither the file at `path` nor its directory needs to exist. `source` is the text of the file.
    pub fn read_project(&mut self, path: &str, source: &str) -> FileProject {
        let resolver = &self.resolver;
        let mut path = paths::join(&resolver.settings.working_dir, path);
        let directory = paths::iter_ancestors(&path).skip(1).find_map(|ancestor| resolver.fs.get_directory(ancestor));
        let (mut compiler_options, mut config_files) = Default::default();
        if let Some(directory) = &directory {
            path = paths::join_name(&directory.path, paths::get_base_name(&path));
            if let Some(tsconfig) = resolver.find_tsconfig(directory, &path) {
                compiler_options = tsconfig.compiler_options.clone();
            }
            config_files = resolver.list_tsconfig_files(directory);
        }
        let loader = LoaderMap::default().find_loader(&path).unwrap_or(Loader::Js);
        let file_options = resolver.get_file_options(directory.as_deref(), &path, loader, source.as_bytes());
        let diagnostics = std::mem::take(&mut *resolver.diagnostics.lock());
        let (errors, warnings): (Vec<_>, _) =
            diagnostics.into_iter().partition(|diagnostic| diagnostic.severity == Severity::Error);
        if !errors.is_empty() {
            // A cached failure would not be reported for the next file.
            self.resolver.clear_cache();
        }
        let tsconfig_raw =
            json!({ "compilerOptions": compiler_options, METADATA_TYPES_KEY: file_options.metadata_types });
        FileProject { tsconfig_raw, config_files, errors, warnings }
    }
}
