//! The module graph, which scanning produces and linking reads: compiled modules and their resolved imports.
//!
//! Invariant: module ids depend only on the sources and options, never on the order in which files were loaded.

use std::ops::Index;
use std::path::PathBuf;
use std::sync::Arc;

use super::object::Object;
use super::page::PageModule;
use super::stylesheet::StyleModule;
use crate::base::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub u32);

impl ModuleId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The target of an import record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Module(ModuleId),
    /// Loaded at run time from `path`. Without `bundle`, every import is external.
    External {
        path: Arc<str>,
        has_side_effects: bool,
    },
}

/// A file that is copied to the output directory unchanged.
#[derive(Clone, Debug)]
pub(crate) struct Asset {
    pub contents: Arc<[u8]>,
    /// True for the `copy` loader, whose importers import the copy. Otherwise the module exports the copy's URL.
    pub is_copy: bool,
    /// A `?query` or `#hash` that is appended to the URL.
    pub suffix: String,
    /// The path in the output directory of a public file or of a file that a dependency loads. Replaces `assetNames`.
    pub output_path: Option<Box<str>>,
}

/// A module's input source map, from its `sourceMappingURL` or from plugins.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputSourceMap {
    /// Absolute paths for files, otherwise as written; `sourceRoot` is applied.
    pub sources: Vec<String>,
    pub sources_content: Vec<Option<String>>,
    /// For each source, whether `ignoreList` has it.
    pub is_source_ignored: Vec<bool>,
    pub names: Vec<String>,
    /// Sorted by generated line and column.
    pub segments: Vec<InputSegment>,
}

impl InputSourceMap {
    /// The segment that covers `position` in the generated text. `hint` is the index at which the last search ended.
    #[inline]
    pub fn find_segment(&self, position: (u32, u32), hint: &mut usize) -> Option<&InputSegment> {
        const LINEAR_SEARCH_LENGTH: usize = 24;
        let is_at_or_before = |segment: &InputSegment| segment.generated <= position;
        let start = hint.saturating_sub(LINEAR_SEARCH_LENGTH / 8);
        *hint = match self.segments[start..]
            .iter()
            .take(LINEAR_SEARCH_LENGTH)
            .take_while(|segment| is_at_or_before(segment))
            .count()
        {
            0 | LINEAR_SEARCH_LENGTH => self.segments.partition_point(is_at_or_before),
            skipped_count => start + skipped_count,
        };
        self.segments[..*hint].last().filter(|segment| segment.generated.0 == position.0)
    }
}

/// Positions are zero-based lines and UTF-16 columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InputSegment {
    pub generated: (u32, u32),
    pub source: u32,
    pub original: (u32, u32),
    pub name: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub source: Arc<Source>,
    /// The size of the input, for the metafile.
    pub input_byte_count: usize,
    /// The import attributes that the module was loaded with, for the metafile.
    pub attributes: Vec<(String, String)>,
    /// For a style sheet or an asset, the JavaScript module that importers receive.
    pub object: Arc<Object>,
    /// One for each of `object.imports`.
    pub resolutions: Vec<Resolution>,
    /// False for data modules, and when package.json or a plugin sets `sideEffects` to false.
    pub has_side_effects: bool,
    /// Re-exported by a barrel and never requested. `object` has only its import records, for evaluation order.
    pub is_unused: bool,
    pub content: Content,
    pub input_map: Option<Arc<InputSourceMap>>,
}

/// What a module contributes to the output besides its `object`.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    Script,
    /// A script of a page that is not a module. It is linked alone, so that its top-level names stay global.
    ClassicScript,
    Stylesheet(StyleModule),
    Asset(Asset),
    Page(PageModule),
}

impl Module {
    pub fn as_stylesheet(&self) -> Option<&StyleModule> {
        if let Content::Stylesheet(stylesheet) = &self.content { Some(stylesheet) } else { None }
    }

    pub fn as_page(&self) -> Option<&PageModule> {
        if let Content::Page(page) = &self.content { Some(page) } else { None }
    }

    pub fn as_asset(&self) -> Option<&Asset> {
        if let Content::Asset(asset) = &self.content { Some(asset) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub module: ModuleId,
    /// The value of `[dir]/[name]`: relative to `outdir`, with `/`, without an extension.
    pub output_stem: String,
    /// A page loads the module, and `entryPoints` does not list it, so nothing can observe its exports.
    pub is_page_resource: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub modules: Vec<Module>,
    pub entries: Vec<Entry>,
    /// The modules of `inject`, which run before every entry.
    pub injected: Vec<Resolution>,
    /// The absolute directory that an asset's `[dir]` is relative to.
    pub outbase: PathBuf,
    /// The assets that are copied from the public directory.
    pub public_files: Vec<ModuleId>,
}

impl Graph {
    pub fn iter_pages(&self) -> impl Iterator<Item = (&Entry, &PageModule)> {
        self.entries.iter().filter_map(|entry| Some((entry, self[entry.module].as_page()?)))
    }
}

impl Index<ModuleId> for Graph {
    type Output = Module;
    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id.index()]
    }
}
