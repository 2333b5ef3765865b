//! The options of the linker.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::target::Feature;
use super::{CompileOptions, Format, Platform};

/// A value for each kind of output file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PerOutputKind {
    pub js: String,
    pub css: String,
}

/// Maps a property name to its mangled name. `None` (`false` in JavaScript) keeps the original name.
pub(crate) type MangleCache = BTreeMap<String, Option<String>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct LinkOptions {
    pub compile: Arc<CompileOptions>,
    pub working_dir: PathBuf,
    /// Absolute: `outdir`, the directory of `outfile`, or else the working directory.
    pub outdir: PathBuf,
    /// Absolute. The output path of the only entry point. Overrides `entry_names`.
    pub outfile: Option<PathBuf>,
    /// Templates with `[dir]`, `[name]`, `[hash]` and `[ext]`. An empty template selects esbuild's default.
    pub entry_names: String,
    pub chunk_names: String,
    pub asset_names: String,
    /// Includes the dot. An empty extension selects `.js` or `.css`.
    pub out_extension: PerOutputKind,
    pub public_path: String,
    /// An entry point is a page.
    pub is_app: bool,
    pub banner: PerOutputKind,
    pub footer: PerOutputKind,
    /// The segments of `globalName`.
    pub global_name: Vec<String>,
    /// Maps an external import path to the segments of the global that provides it.
    pub globals: BTreeMap<String, Vec<String>>,
    pub source_root: Option<String>,
    pub sources_content: bool,
    pub metafile: bool,
    /// `absPaths` contains `code`.
    pub absolute_paths_in_code: bool,
    /// `absPaths` contains `metafile`.
    pub absolute_paths_in_metafile: bool,
    pub mangle_cache: Option<MangleCache>,
    /// Implies `compile.bundle` and `compile.splitting`.
    pub preserve_modules: bool,
    /// For `dts`: the paths of Node and of the script that generates declarations.
    pub declaration_command: Option<(PathBuf, PathBuf)>,
    /// Each chunk name with its package names or path patterns, in the user's order.
    pub manual_chunks: Vec<(String, Vec<String>)>,
    pub min_chunk_size: Option<usize>,
    pub chunk_loading_global: Option<String>,
    /// In milliseconds.
    pub chunk_load_timeout: u32,
    pub cross_origin: Option<String>,
}

impl LinkOptions {
    /// Whether a chunk can add a `<link>` for another output, whose URL it resolves against `import.meta.url`.
    pub fn can_preload(&self) -> bool {
        let CompileOptions { splitting, format, platform, ref target, .. } = *self.compile;
        // Only an import map resolves a bare specifier.
        let has_bare_specifiers = !self.public_path.is_empty()
            && !self.public_path.starts_with(['/', '.'])
            && !self.public_path.contains("://");
        splitting
            && format == Format::Esm
            && platform == Platform::Browser
            && target.supports(Feature::ImportMeta)
            && target.supports(Feature::ModulePreload)
            && !has_bare_specifiers
    }
}
