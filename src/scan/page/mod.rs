//! Scans what pages load. Their scripts and style sheets become entries, and all other files become assets.

mod public_files;
mod resolve;

use std::path::Path;

use rustc_hash::FxHashSet;

pub(super) use self::public_files::list_public_files;
pub(super) use self::resolve::UrlResolver;
use super::entries::{escape_parent_segments, sanitize_file_name};
use super::imports::ImportRequest;
use crate::base::paths;
use crate::ir::graph::{Entry, Graph};
use crate::ir::page::{PageReference, PageUsage};
use crate::resolve::ResolveKind;

impl<'a> From<&'a PageReference> for ImportRequest<'a> {
    fn from(reference: &'a PageReference) -> Self {
        let kind = match reference.usage {
            PageUsage::ModuleScript | PageUsage::ModulePreload | PageUsage::ClassicScript => {
                ResolveKind::ImportStatement
            }
            PageUsage::DynamicImport => ResolveKind::DynamicImport,
            PageUsage::Stylesheet => ResolveKind::ImportRule,
            PageUsage::Asset | PageUsage::Link => ResolveKind::UrlToken,
        };
        Self {
            range: reference.source,
            page_usage: Some(reference.usage),
            inline_code: reference.inline_code.as_ref(),
            ..Self::new(&reference.specifier, kind)
        }
    }
}

impl ImportRequest<'_> {
    /// An inline script and a hyperlink are not imports.
    pub fn is_hidden_from_plugins(&self) -> bool {
        self.inline_code.is_some() || self.page_usage == Some(PageUsage::Link)
    }
}

/// Adds an entry for each script and style sheet that a page loads, unless the module is an entry already.
pub(super) fn add_page_entries(graph: &mut Graph) {
    let mut entry_modules: FxHashSet<_> = graph.entries.iter().map(|entry| entry.module).collect();
    let targets = graph.iter_pages().flat_map(|(_, page)| page.iter_targets());
    let dynamic_targets: FxHashSet<_> =
        targets.filter(|(reference, _)| reference.usage == PageUsage::DynamicImport).map(|(_, id)| id).collect();
    let mut entries = Vec::new();
    for (page_entry, page) in graph.iter_pages() {
        for (reference, module) in page.iter_targets() {
            if graph[module].as_asset().is_some() || !entry_modules.insert(module) {
                continue;
            }
            let output_stem = if reference.inline_code.is_some() {
                format!("{}{}", page_entry.output_stem, reference.specifier.replace('#', "-"))
            } else {
                let source = &graph[module].source;
                let path = if source.is_file() {
                    paths::relative(&graph.outbase, Path::new(&source.path))
                } else {
                    sanitize_file_name(paths::get_base_name(&source.path))
                };
                escape_parent_segments(&path[..path.len() - paths::get_extension(&path).len()])
            };
            entries.push(Entry { module, output_stem, is_page_resource: !dynamic_targets.contains(&module) });
        }
    }
    graph.entries.append(&mut entries);
    exclude_pages_from_public_files(graph);
}

/// A page that is in the public directory is built, not copied.
fn exclude_pages_from_public_files(graph: &mut Graph) {
    let Graph { modules, entries, public_files, .. } = graph;
    let pages = entries.iter().map(|entry| &modules[entry.module.index()]).filter(|module| module.as_page().is_some());
    let page_paths: FxHashSet<&str> = pages.map(|page| page.source.path.as_str()).collect();
    public_files.retain(|id| !page_paths.contains(modules[id.index()].source.path.as_str()));
}
