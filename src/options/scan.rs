//! The options of the scanner and the resolver, which validate the meaning of each value.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::AppOptions;
use super::{CompileOptions, FileOptions, Loader};

#[derive(Clone, Debug, Default)]
pub(crate) struct ScanOptions {
    pub compile: Arc<CompileOptions>,
    /// The build's JSX settings, which the tsconfig of each file overrides.
    pub file: FileOptions,
    /// Absolute. The base of every relative path in these options.
    pub working_dir: PathBuf,
    pub entry_points: Vec<EntryPoint>,
    pub stdin: Option<Stdin>,
    /// Absolute: `outdir`, or the directory of `outfile`. `None` if the build has neither.
    pub outdir: Option<PathBuf>,
    pub outbase: Option<PathBuf>,
    /// The `loader` option. Each extension includes its dot.
    pub loaders: Vec<(String, Loader)>,
    pub inject: Vec<String>,
    pub tsconfig: TsconfigSource,
    pub resolution: ResolutionOptions,
    pub app: AppOptions,
    /// Output source maps have `sourcesContent`, so the sources that an input map omits are read from disk.
    pub sources_content: bool,
    /// The scanner belongs to a context: it caches objects between builds and tracks the files that it reads.
    pub incremental: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EntryPoint {
    /// A path, a package name or a glob pattern, as the user wrote it.
    pub input: String,
    /// The `out` of `{ in, out }`, or the key in an `entryPoints` object.
    pub output: Option<String>,
}

/// The `stdin` option, and the input of `transform`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stdin {
    pub contents: Vec<u8>,
    pub sourcefile: Option<String>,
    pub resolve_dir: Option<PathBuf>,
    /// `None` means `js`. `Loader::Default` selects by the extension of `sourcefile`.
    pub loader: Option<Loader>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum TsconfigSource {
    /// The nearest `tsconfig.json` or `jsconfig.json` of each file.
    #[default]
    Nearest,
    /// The `tsconfig` option.
    File(PathBuf),
    /// The JSON text of the `tsconfigRaw` option.
    Raw(String),
}

/// Each field is the build option of the same name. `None` selects the default of the platform.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResolutionOptions {
    pub alias: Vec<(String, String)>,
    pub external: Vec<String>,
    /// `packages: 'external'`.
    pub external_packages: bool,
    /// An explicit `packages: 'bundle'`.
    pub bundles_all_packages: bool,
    pub conditions: Option<Vec<String>>,
    pub main_fields: Option<Vec<String>>,
    pub node_paths: Vec<PathBuf>,
    pub resolve_extensions: Option<Vec<String>>,
    pub preserve_symlinks: bool,
}
