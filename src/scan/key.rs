//! The identity of a module, and the edges that imports form between modules.

use std::sync::Arc;

use super::PluginData;
use super::barrels::RequestedExports;
use super::glob::{GlobImport, MetaGlobImport};
use super::table::SlotIndex;
use crate::ir::object::PackageReference;
use crate::resolve::ResolveKind;

/// Imports with equal keys refer to the same module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModuleKey {
    pub origin: Origin,
    pub path: Arc<str>,
    /// A `?query` or `#hash`.
    pub suffix: Box<str>,
    /// The import attributes, sorted.
    pub attributes: Box<[(String, String)]>,
}

/// The source of the contents of a module, unless an `onLoad` hook supplies them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    File,
    /// A file that `new URL` refers to. It is copied unchanged, regardless of its loader.
    UrlAsset,
    /// A file that a page loads as a classic script.
    ClassicScript,
    /// The code of a module script in the page at `path`.
    InlineScript(Arc<str>),
    /// A file with this name in the public directory.
    PublicFile(Box<str>),
    /// A file that a dependency loads at run time. It is copied unchanged, and keeps its path in its package.
    PackageFile,
    /// Generated for a reference in the module at `path`.
    PackageReference(Box<PackageReference>),
    /// Generated for `import source` of the file at `path`.
    WasmSource,
    /// A plugin's namespace.
    Namespace(Box<str>),
    DataUrl,
    /// Mapped to `false` by a `browser` map.
    Disabled,
    Stdin,
    /// Generated for `require` or `import()` of a computed path.
    Glob(Box<GlobImport>),
    /// Generated for an `import.meta.glob` call in the module at `path`.
    MetaGlob(Box<MetaGlobImport>),
}

impl Origin {
    /// Whether the file is copied regardless of its loader and of plugins.
    pub fn is_copied(&self) -> bool {
        matches!(self, Self::UrlAsset | Self::PackageFile)
    }
}

impl ModuleKey {
    pub fn new(origin: Origin, path: Arc<str>) -> Self {
        Self { origin, path, suffix: Box::default(), attributes: Box::default() }
    }

    /// Returns an empty string for a module that plugins cannot load.
    pub fn get_namespace(&self) -> &str {
        match &self.origin {
            Origin::File | Origin::UrlAsset | Origin::PackageFile => "file",
            Origin::ClassicScript | Origin::PublicFile(_) => "file",
            Origin::InlineScript(_) => "",
            Origin::Namespace(namespace) => namespace,
            Origin::DataUrl => "dataurl",
            Origin::Disabled | Origin::Stdin | Origin::Glob(_) | Origin::MetaGlob(_) | Origin::WasmSource => "",
            Origin::PackageReference(_) => "",
        }
    }
}

/// The target of an import. `M` is a [`ModuleKey`] until the table interns the edge.
#[derive(Clone, Debug)]
pub(super) enum Edge<M = SlotIndex> {
    Module(M, ImportMetadata),
    External { path: Arc<str>, has_side_effects: bool },
}

/// The properties of one import that affect its target.
#[derive(Clone, Debug, Default)]
pub(super) struct ImportMetadata {
    pub kind: ResolveKind,
    /// If true, the `type` and `sideEffects` fields of package.json do not apply to the target.
    pub is_resolved_by_plugin: bool,
    pub plugin_data: PluginData,
    /// The name of the plugin that returned `sideEffects: false`.
    pub marked_pure_by: Option<Arc<str>>,
    /// See [`crate::resolve::Resolved::File`].
    pub require_path: Option<Arc<str>>,
    pub requested_exports: RequestedExports,
}

impl ImportMetadata {
    pub fn new(kind: ResolveKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Whether a plugin or package.json declares that the target has no side effects.
    pub fn is_marked_pure(&self, is_pure_in_package: bool) -> bool {
        is_pure_in_package && !self.is_resolved_by_plugin || self.marked_pure_by.is_some()
    }
}
