//! The options of the compilers.

use serde::Deserialize;

use super::defines::Defines;
use super::target::Feature;
use super::target::Target;
use crate::base::escape::Escaper;
use crate::base::regexp::RegExp;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    /// No bundling and no `format`: imports and exports are printed unchanged.
    #[default]
    #[serde(skip)]
    Preserve,
    Esm,
    Cjs,
    Iife,
    Umd,
}

impl Format {
    pub fn keeps_module_syntax(self) -> bool {
        matches!(self, Self::Preserve | Self::Esm)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Preserve | Self::Esm => "esm",
            Self::Cjs => "cjs",
            Self::Iife => "iife",
            Self::Umd => "umd",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Platform {
    #[default]
    Browser,
    Node,
    Neutral,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SourceMapMode {
    #[default]
    #[serde(skip)]
    None,
    Linked,
    External,
    Inline,
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LegalComments {
    None,
    #[default]
    Inline,
    Eof,
    Linked,
    External,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MinifyOptions {
    pub whitespace: bool,
    pub identifiers: bool,
    pub syntax: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct MangleProps {
    pub pattern: RegExp,
    pub reserve: Option<RegExp>,
    pub quoted: bool,
}

/// A global that `inject` replaces with an import.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Injection {
    /// The export's name, which may be dotted (`process.env`).
    pub name: String,
    /// The index in `Graph::injected` of the module that exports `name`.
    pub file_index: u32,
}

/// The compiler options that are the same for every module of a build.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompileOptions {
    pub bundle: bool,
    pub splitting: bool,
    pub format: Format,
    pub platform: Platform,
    pub target: Target,
    pub minify: MinifyOptions,
    pub tree_shaking: bool,
    pub ignore_annotations: bool,
    /// `define` and `pure`.
    pub defines: Defines,
    pub drop_console: bool,
    pub drop_debugger: bool,
    pub drop_labels: Vec<String>,
    pub keep_names: bool,
    pub mangle_props: Option<MangleProps>,
    /// `charset` is `ascii`.
    pub ascii_only: bool,
    /// 0 for no limit.
    pub line_limit: usize,
    pub legal_comments: LegalComments,
    pub source_map: SourceMapMode,
    /// The extension of a build's JavaScript outputs. `None` in `transform`, which does not name its output.
    pub script_extension: Option<String>,
    /// `helpers: 'external'`: import helpers from `rbundle/helpers`.
    pub external_helpers: bool,
    pub jest: Option<JestOptions>,
    /// The build serves hot updates: each module is rendered alone, in the registry format.
    pub hot: bool,
}

impl CompileOptions {
    /// Returns the options for a classic script, whose top-level names are global and which imports nothing.
    pub fn to_classic_script_options(&self) -> Self {
        let options = Self { bundle: false, splitting: false, format: Format::Preserve, ..self.clone() };
        Self { tree_shaking: false, external_helpers: false, ..options }
    }

    /// Whether the output may run in an environment without `require`.
    pub fn needs_require_shim(&self) -> bool {
        self.bundle && self.format != Format::Cjs
    }
}

/// The `jest` option of `transform`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct JestOptions {
    /// Insert Istanbul's coverage counters.
    pub coverage: bool,
    /// Follow ts-jest where it conflicts with Babel: imports stay in position, and a module reads its own exported
    /// variables from `exports`.
    pub ts_jest: bool,
    /// A default import is the `default` property of any CommonJS module that has one, even without `__esModule`.
    pub prefers_default_property: bool,
}

impl From<&CompileOptions> for Escaper {
    fn from(options: &CompileOptions) -> Self {
        Self {
            ascii_only: options.ascii_only,
            code_point_escapes: options.target.supports(Feature::UnicodeEscapes),
            inline_script: options.target.supports(Feature::InlineScript),
        }
    }
}
