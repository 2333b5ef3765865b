//! The syntactic form that a specifier appears in.

use serde::{Deserialize, Serialize};

use crate::ir::object::ImportKind;
use crate::ir::stylesheet::StyleImportKind;

/// Serialized as the `kind` that plugins and the metafile report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ResolveKind {
    #[default]
    EntryPoint,
    ImportStatement,
    RequireCall,
    DynamicImport,
    RequireResolve,
    ImportRule,
    ComposesFrom,
    UrlToken,
}

impl ResolveKind {
    pub fn is_require(self) -> bool {
        matches!(self, Self::RequireCall | Self::RequireResolve)
    }

    pub fn is_css(self) -> bool {
        matches!(self, Self::ImportRule | Self::ComposesFrom | Self::UrlToken)
    }
}

impl From<StyleImportKind> for ResolveKind {
    fn from(kind: StyleImportKind) -> Self {
        match kind {
            StyleImportKind::Rule => Self::ImportRule,
            StyleImportKind::Composes => Self::ComposesFrom,
            StyleImportKind::Url => Self::UrlToken,
        }
    }
}

impl From<ImportKind> for ResolveKind {
    fn from(kind: ImportKind) -> Self {
        match kind {
            ImportKind::Statement => Self::ImportStatement,
            ImportKind::Require => Self::RequireCall,
            ImportKind::RequireResolve => Self::RequireResolve,
            ImportKind::Dynamic => Self::DynamicImport,
            ImportKind::Url(_) => Self::UrlToken,
        }
    }
}
