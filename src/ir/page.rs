//! A compiled HTML page: its bytes, split at the URLs that the linker rewrites.

use std::sync::Arc;

use super::graph::{ModuleId, Resolution};
use crate::base::source::TextRange;

/// Precedes the number of an inline script, in its specifier and in the name of its module.
pub(crate) const INLINE_SCRIPT_PREFIX: &str = "#script-";

/// Returns the path of the page if `display_path` names one of its inline scripts.
pub(crate) fn strip_inline_script_suffix(display_path: &str) -> Option<&str> {
    let (page_path, number) = display_path.rsplit_once(INLINE_SCRIPT_PREFIX)?;
    (page_path.ends_with(".html") && number.parse::<u32>().is_ok()).then_some(page_path)
}

/// Like an object, a compiled page depends only on its source and the options.
#[derive(Debug, Default)]
pub(crate) struct Page {
    /// The output is the concatenation of these.
    pub parts: Vec<PagePart>,
    /// In document order.
    pub references: Vec<PageReference>,
}

/// Each `reference` is an index into `Page::references`.
#[derive(Debug)]
pub(crate) enum PagePart {
    Text(Vec<u8>),
    /// The URL of the target of `reference`, or `original` if that target is external.
    Url {
        reference: usize,
        original: Vec<u8>,
    },
    /// An `integrity` attribute, which is dropped if the target of `reference` is compiled.
    Integrity {
        reference: usize,
        original: Vec<u8>,
    },
    /// The `<link>` elements for the chunks and style sheets of the module scripts, each followed by `separator`.
    Links {
        separator: Vec<u8>,
    },
}

#[derive(Debug)]
pub(crate) struct PageReference {
    /// The decoded URL. For an inline script, a fragment that identifies it in the page.
    pub specifier: String,
    pub usage: PageUsage,
    pub source: TextRange,
    /// The code of an inline module script, after the whitespace that gives it its line and column in the page.
    pub inline_code: Option<Arc<str>>,
    /// For a module script, the serialized attributes that its `<link>` elements share with it.
    pub link_attributes: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PageUsage {
    ModuleScript,
    /// A module that the page fetches but does not run.
    ModulePreload,
    /// The target of `import()` in an inline classic script.
    DynamicImport,
    ClassicScript,
    Stylesheet,
    Asset,
    /// A hyperlink, which is rewritten only if it names an asset or a public file.
    Link,
}

impl PageUsage {
    /// Whether the target is compiled, as opposed to copied.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::Asset | Self::Link)
    }

    /// The `kind` in the metafile.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ModuleScript | Self::ModulePreload | Self::ClassicScript => "import-statement",
            Self::DynamicImport => "dynamic-import",
            Self::Stylesheet => "import-rule",
            Self::Asset | Self::Link => "url-token",
        }
    }
}

/// A page with the results of scanning.
#[derive(Clone, Debug)]
pub(crate) struct PageModule {
    pub page: Arc<Page>,
    /// One for each of `page.references`. An external with an empty path leaves the URL unchanged.
    pub resolutions: Vec<Resolution>,
}

impl PageModule {
    /// Yields the references whose target is in the graph, in document order.
    pub fn iter_targets(&self) -> impl Iterator<Item = (&PageReference, ModuleId)> {
        self.page.references.iter().zip(&self.resolutions).filter_map(|(reference, resolution)| match resolution {
            Resolution::Module(id) => Some((reference, *id)),
            Resolution::External { .. } => None,
        })
    }

    /// Yields the modules that the page runs, in document order. A public file among them is an asset, not an entry.
    pub fn iter_module_scripts(&self) -> impl Iterator<Item = ModuleId> {
        self.iter_targets().filter(|(reference, _)| reference.usage == PageUsage::ModuleScript).map(|(_, id)| id)
    }
}
