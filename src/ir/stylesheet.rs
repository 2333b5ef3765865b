//! A compiled style sheet: printed text with placeholders for URLs and local names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::graph::Resolution;
use crate::base::source::TextRange;

/// Like an object, a compiled style sheet depends only on its source and the options.
#[derive(Debug, Default)]
pub(crate) struct Stylesheet {
    pub imports: Vec<StyleImport>,
    /// The source range of the URL in the `sourceMappingURL` comment.
    pub source_map_url: Option<TextRange>,
    /// The `@layer` statements before the `@import` rules, printed.
    pub early_layers: String,
    /// The printed `@namespace` rules, if `bundle` is on.
    pub namespaces: Vec<String>,
    /// All other rules. Each placeholder occupies one byte.
    pub text: String,
    /// `placeholders` and `mappings` are sorted by offset in `text`.
    pub placeholders: Vec<(u32, Placeholder)>,
    pub mappings: Vec<Mapping>,
    pub layers: Layers,
    /// Each local name, with the names that it composes.
    pub locals: IndexMap<String, Vec<ComposedName>, FxBuildHasher>,
    /// Hashes of the names that are not renamed.
    pub global_names: Vec<u32>,
    pub legal_comments: IndexSet<String, FxBuildHasher>,
    pub has_charset: bool,
}

impl Stylesheet {
    pub fn has_rules(&self) -> bool {
        !self.text.is_empty()
    }
}

/// Maps a token in `Stylesheet::text` to the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapping {
    pub offset: u32,
    pub source_offset: u32,
}

#[derive(Debug)]
pub(crate) struct StyleImport {
    pub specifier: String,
    pub kind: StyleImportKind,
    pub source: TextRange,
    pub conditions: ImportConditions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StyleImportKind {
    Rule,
    Composes,
    Url,
}

impl StyleImportKind {
    /// The `kind` in plugin callbacks and in the metafile.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rule => "import-rule",
            Self::Composes => "composes-from",
            Self::Url => "url-token",
        }
    }
}

/// The printed conditions of an `@import` rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ImportConditions {
    /// Empty for an anonymous layer.
    pub layer: Option<String>,
    /// The prelude of the equivalent `@supports` rule.
    pub supports: Option<String>,
    pub media: Option<String>,
}

/// An index into `imports` or `locals`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Placeholder {
    Url(u32),
    Local(u32),
}

/// The cascade layers that a style sheet's `text` declares.
#[derive(Debug, Default)]
pub(crate) enum Layers {
    #[default]
    None,
    /// One `@layer` statement that declares the same layers.
    Statement(String),
    /// Some layers are anonymous or nested.
    Complex,
}

#[derive(Clone, Debug)]
pub(crate) enum ComposedName {
    Local(u32),
    Global(String),
    Imported { import: u32, name: String },
}

/// A style sheet with the results of scanning.
#[derive(Clone, Debug)]
pub(crate) struct StyleModule {
    pub sheet: Arc<Stylesheet>,
    /// One for each of `sheet.imports`.
    pub resolved_imports: Vec<ResolvedStyleImport>,
    /// The output name of each of `sheet.locals`.
    pub local_names: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct ResolvedStyleImport {
    pub resolution: Resolution,
    /// For `url()` of a module that is not an asset: its data URL.
    pub inline_url: Option<String>,
}
