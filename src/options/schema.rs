//! The schema of the options that lib/api/options.js sends. That file has validated their types, and has encoded each
//! map as a list of entries.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Format, JestOptions, JsxMode, LegalComments, Loader, LogLevel, MinifyOptions, Platform, SourceMapMode};
use crate::base::diagnostics::Diagnostic;
use crate::base::regexp::RegExp;

/// The options of `build`. Those of `transform` are a subset, in which `stdin` describes the input.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct RawOptions {
    pub abs_paths: Vec<AbsolutePathScope>,
    pub abs_working_dir: Option<PathBuf>,
    pub alias: Vec<(String, String)>,
    pub allow_overwrite: bool,
    pub asset_names: String,
    pub banner: Vec<(String, String)>,
    pub bundle: bool,
    pub charset: Charset,
    pub chunk_load_timeout: Option<u32>,
    pub chunk_loading_global: Option<String>,
    pub chunk_names: String,
    pub conditions: Option<Vec<String>>,
    pub cross_origin: Option<CrossOrigin>,
    pub define: Vec<(String, String)>,
    pub drop: Vec<DropKind>,
    pub drop_labels: Vec<String>,
    /// The paths of Node and of the script that generates declarations.
    pub dts: Option<(PathBuf, PathBuf)>,
    pub entry_names: String,
    /// Each input path and its optional output name.
    pub entry_points: Vec<(String, Option<String>)>,
    pub external: Vec<String>,
    pub footer: Vec<(String, String)>,
    pub format: Format,
    pub global_name: Option<String>,
    pub globals: Vec<(String, String)>,
    pub helpers: HelperMode,
    /// Set by the development server, never by the user.
    pub hot: bool,
    pub ignore_annotations: bool,
    pub inject: Vec<String>,
    pub jest: Option<JestOptions>,
    pub jsx: JsxMode,
    pub jsx_dev: bool,
    pub jsx_factory: Option<String>,
    pub jsx_fragment: Option<String>,
    pub jsx_import_source: Option<String>,
    pub jsx_side_effects: bool,
    pub keep_names: bool,
    pub legal_comments: Option<LegalComments>,
    pub line_limit: usize,
    pub loader: Vec<(String, Loader)>,
    pub log_level: LogLevel,
    pub log_override: Vec<(String, LogLevel)>,
    pub main_fields: Option<Vec<String>>,
    pub mangle_cache: Option<Vec<(String, Option<String>)>>,
    pub mangle_props: Option<RawRegExp>,
    pub mangle_quoted: bool,
    pub manual_chunks: Vec<(String, Vec<String>)>,
    pub metafile: bool,
    pub min_chunk_size: Option<usize>,
    pub minify: bool,
    pub minify_identifiers: bool,
    pub minify_syntax: bool,
    pub minify_whitespace: bool,
    pub node_paths: Vec<PathBuf>,
    pub out_extension: Vec<(String, String)>,
    pub outbase: Option<PathBuf>,
    pub outdir: Option<PathBuf>,
    pub outfile: Option<PathBuf>,
    pub packages: Option<PackageMode>,
    pub platform: Platform,
    pub preserve_symlinks: bool,
    pub public_dir: Option<PathBuf>,
    pub public_path: String,
    pub pure: Vec<String>,
    pub reserve_props: Option<RawRegExp>,
    pub resolve_extensions: Option<Vec<String>>,
    pub source_root: Option<String>,
    #[serde(deserialize_with = "deserialize_source_map")]
    pub sourcemap: RawSourceMap,
    pub sources_content: Option<bool>,
    pub splitting: bool,
    pub preserve_modules: bool,
    pub stdin: Option<RawStdin>,
    pub supported: Vec<(String, bool)>,
    pub target: Vec<String>,
    pub tree_shaking: Option<bool>,
    pub tsconfig: Option<PathBuf>,
    pub tsconfig_raw: Option<String>,
    pub write: Option<bool>,
}

impl RawOptions {
    pub fn from_json(json: &str) -> Result<Self, Diagnostic> {
        if let Ok(options) = serde_json::from_str(json) {
            return Ok(options);
        }
        // Tracking the path allocates for each key, so `json` is parsed this way only to describe a failure.
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
            let path = error.path().to_string();
            let option_name = path.split('[').next().unwrap_or_default().trim_start_matches("stdin.");
            let reason = error.inner().to_string().replace("unknown variant", "found").replace('`', "\"");
            let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
            Diagnostic::error(format!("Invalid value for \"{option_name}\": {reason}"))
        })
    }

    /// Combines `minify` with the three specific options.
    pub(super) fn get_minify_options(&self) -> MinifyOptions {
        MinifyOptions {
            whitespace: self.minify || self.minify_whitespace,
            identifiers: self.minify || self.minify_identifiers,
            syntax: self.minify || self.minify_syntax,
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct RawStdin {
    pub loader: Option<Loader>,
    pub resolve_dir: Option<PathBuf>,
    pub sourcefile: Option<String>,
}

/// The source and flags of a JavaScript regular expression.
#[derive(Debug, Deserialize)]
pub(crate) struct RawRegExp(String, String);

impl RawRegExp {
    pub fn compile(&self) -> Result<RegExp, Diagnostic> {
        let Self(source, flags) = self;
        RegExp::new(source, flags).map_err(|error| *error)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RawSourceMap {
    #[default]
    Off,
    /// `true`, which selects a mode by the destination of the output.
    On,
    Mode(SourceMapMode),
}

impl RawSourceMap {
    /// `mode_if_true` is the meaning of `sourcemap: true`.
    pub fn to_mode(self, mode_if_true: SourceMapMode) -> SourceMapMode {
        match self {
            Self::Off => SourceMapMode::None,
            Self::On => mode_if_true,
            Self::Mode(mode) => mode,
        }
    }
}

fn deserialize_source_map<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<RawSourceMap, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Bool(false) => Ok(RawSourceMap::Off),
        serde_json::Value::Bool(true) => Ok(RawSourceMap::On),
        name => SourceMapMode::deserialize(name).map(RawSourceMap::Mode).map_err(serde::de::Error::custom),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AbsolutePathScope {
    Code,
    Log,
    Metafile,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Charset {
    #[default]
    Ascii,
    Utf8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CrossOrigin {
    Anonymous,
    UseCredentials,
}

impl CrossOrigin {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Anonymous => "anonymous",
            Self::UseCredentials => "use-credentials",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DropKind {
    Console,
    Debugger,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HelperMode {
    #[default]
    Inline,
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PackageMode {
    Bundle,
    External,
}
