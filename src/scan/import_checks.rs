//! The diagnostics for an import that depend on the loader or the purity of its target.

use super::compiled::{CompiledContent, CompiledModule};
use super::key::ImportMetadata;
use super::session::ScanSession;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::ir::object::{ImportKind, UrlUsage};
use crate::ir::page::PageUsage;
use crate::options::Loader;
use crate::resolve::ResolveKind;

pub(super) struct ImportSite<'a> {
    pub importer: &'a CompiledModule,
    /// An index into the import requests of `importer`.
    pub request_index: usize,
    pub metadata: &'a ImportMetadata,
    pub target: &'a CompiledModule,
    /// The `sideEffects` field of package.json excludes `target`.
    pub is_pure_in_package: bool,
}

impl ImportSite<'_> {
    pub fn check_import(&self, session: &ScanSession) -> Option<Diagnostic> {
        if self.importer.cache_key.is_unused || self.target.cache_key.is_unused {
            return None;
        }
        let diagnostic = match self.importer.content {
            _ if self.target.loader() == Loader::Html => {
                Some(Diagnostic::error(format!("Cannot import the page {}", self.quote_target_path())))
            }
            CompiledContent::Page(ref page) => self.check_page_reference(page.references[self.request_index].usage),
            CompiledContent::Stylesheet(_) => self.check_css_import(),
            _ => self.check_script_import(session).or_else(|| self.check_bare_import(session)),
        };
        Some(diagnostic?.with_location(self.importer.get_import_location(self.request_index)))
    }

    fn quote_target_path(&self) -> String {
        quote(&self.target.source.display_path)
    }

    fn check_page_reference(&self, usage: PageUsage) -> Option<Diagnostic> {
        let loader = self.target.loader();
        let (is_valid, expected) = match usage {
            PageUsage::Asset | PageUsage::Link => (false, "an asset"),
            PageUsage::Stylesheet => (loader.is_css(), "a style sheet"),
            _ => (loader.is_script() || loader == Loader::Empty, "a script"),
        };
        if is_valid || loader.is_asset() {
            return None;
        }
        let (path, loader_name) = (self.quote_target_path(), loader.to_quoted_name());
        Some(Diagnostic::error(format!("Cannot use {path} as {expected} because it has the {loader_name} loader")))
    }

    fn check_css_import(&self) -> Option<Diagnostic> {
        let loader = self.target.loader();
        let is_stylesheet = loader.is_css() || loader == Loader::Empty;
        let path = self.quote_target_path();
        let loaded_with = format!("loaded with the {} loader", loader.to_quoted_name());
        let (text, note) = match self.metadata.kind {
            ResolveKind::ImportRule if !is_stylesheet && loader != Loader::Copy => (
                format!("Cannot import {path} into a CSS file"),
                format!(
                    "An \"@import\" rule can only be used to import another CSS file and {path} is not a CSS file (it was \
                     {loaded_with})."
                ),
            ),
            ResolveKind::ComposesFrom if !is_stylesheet => (
                format!("Cannot use \"composes\" with {path}"),
                format!(
                    "You can only use \"composes\" with CSS files and {path} is not a CSS file (it was {loaded_with})."
                ),
            ),
            ResolveKind::UrlToken if !self.target.provides_url() => (
                format!("Cannot use {path} as a URL"),
                format!(
                    "You can't use a \"url()\" token to reference the file {path} because it was {loaded_with}, which \
                     doesn't provide a URL to embed in the resulting CSS."
                ),
            ),
            _ => return None,
        };
        Some(Diagnostic::error(text).with_note(note, None))
    }

    fn check_script_import(&self, session: &ScanSession) -> Option<Diagnostic> {
        let loader = self.target.loader();
        let is_inlined =
            self.importer.object.imports[self.request_index].kind == ImportKind::Url(UrlUsage::StylesheetText);
        if loader.is_css() && !is_inlined && session.scanner.options.outdir.is_none() {
            let path = self.quote_target_path();
            let text = format!("Cannot import {path} into a JavaScript file without an output path configured");
            return Some(Diagnostic::error(text));
        }
        let attributes = self.importer.object.imports[self.request_index].attributes.as_ref()?;
        let asserts_json =
            attributes.is_assertion && attributes.entries.iter().any(|(key, value)| key == "type" && value == "json");
        if !asserts_json || matches!(loader, Loader::Json | Loader::Copy) {
            return None;
        }
        let text =
            format!("The file {} was loaded with the {} loader", self.quote_target_path(), loader.to_quoted_name());
        Some(
            Diagnostic::error(text)
                .with_note("This import assertion requires the loader to be \"json\" instead.", None),
        )
    }

    /// Warns if tree shaking drops an `import 'x'` statement in the user's code.
    fn check_bare_import(&self, session: &ScanSession) -> Option<Diagnostic> {
        let is_dropped = self.importer.object.imports[self.request_index].is_bare
            && self.target.loader().is_script()
            && session.is_pure_import(self.metadata, self.is_pure_in_package)
            && session.scanner.options.compile.tree_shaking;
        if !is_dropped || self.importer.source.is_in_node_modules() || self.target.object.text.is_empty() {
            return None;
        }
        let text =
            format!("Ignoring this import because {} was marked as having no side effects", self.quote_target_path());
        if let Some(plugin_name) = &self.metadata.marked_pure_by {
            return Some(Diagnostic::warning(
                "ignored-bare-import",
                format!("{text} by plugin {}", quote(plugin_name)),
            ));
        }
        let directory = session.resolver.fs.get_parent_directory(&self.target.source.path)?;
        let json = &session.resolver.find_package_scope(&directory)?.json;
        let note = if json.root.get("sideEffects")?.is_array() {
            "It was excluded from the \"sideEffects\" array in the enclosing \"package.json\" file:"
        } else {
            "\"sideEffects\" is false in the enclosing \"package.json\" file:"
        };
        Some(
            Diagnostic::warning("ignored-bare-import", text)
                .with_note(note, Some(json.find_location(&["sideEffects"]))),
        )
    }
}
