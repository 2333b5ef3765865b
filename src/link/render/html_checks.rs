//! Rejects the pages whose scripts would not behave as their sources do.

use rustc_hash::FxHashMap;

use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::Source;
use crate::ir::graph::{Content, Graph, Module, ModuleId, Resolution};
use crate::ir::object::{ImportKind, ModuleKind};
use crate::ir::page::{PageModule, PageReference, PageUsage};
use crate::link::walk;
use crate::options::{Format, LinkOptions};

pub(in crate::link) fn check_pages(graph: &Graph, options: &LinkOptions) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (entry, page) in graph.iter_pages() {
        let source = &graph[entry.module].source;
        for (reference, id) in page.iter_targets() {
            if let Content::ClassicScript = graph[id].content {
                errors.extend(check_classic_script(&graph[id], reference, source));
            } else if reference.usage == PageUsage::DynamicImport
                && graph[id].as_asset().is_none()
                && options.compile.format != Format::Esm
            {
                let error = Diagnostic::error("Must use the \"esm\" format for \"import()\" in a classic script");
                errors.push(error.with_location(source.get_location(reference.source)));
            }
        }
        if !options.compile.splitting {
            errors.extend(check_shared_modules(graph, page, source));
        }
    }
    errors
}

/// A classic script is not bundled, so the files that it would import are not in the output.
fn check_classic_script(script: &Module, reference: &PageReference, page_source: &Source) -> Option<Diagnostic> {
    let mut imports = script.object.imports.iter();
    let relative_import =
        imports.find(|import| import.kind == ImportKind::Dynamic && paths::is_relative(&import.specifier));
    let reason = match relative_import {
        _ if script.object.kind == ModuleKind::Esm => "it is an ES module".to_owned(),
        Some(import) => format!("it imports {}", quote(&import.specifier)),
        None => return None,
    };
    let text = format!("Cannot load {} as a classic script because {reason}", quote(&script.source.display_path));
    let error = Diagnostic::error(text).with_location(page_source.get_location(reference.source));
    Some(error.with_note("Add type=\"module\" to its <script> element.", None))
}

/// Without `splitting`, each script has its own copy of the modules that it imports.
fn check_shared_modules(graph: &Graph, page: &PageModule, page_source: &Source) -> Option<Diagnostic> {
    let iter_imports = |id: ModuleId| {
        let imports = graph[id].object.imports.iter().zip(&graph[id].resolutions);
        imports.filter_map(|(import, resolution)| match resolution {
            Resolution::Module(target) if !matches!(import.kind, ImportKind::Url(_)) => Some(*target),
            _ => None,
        })
    };
    let mut scripts_by_module = FxHashMap::default();
    let is_evaluated = |usage| matches!(usage, PageUsage::ModuleScript | PageUsage::DynamicImport);
    for (reference, script) in page.iter_targets().filter(|(reference, _)| is_evaluated(reference.usage)) {
        for id in walk::collect_post_order([script], iter_imports) {
            let has_state = matches!(graph[id].content, Content::Script) && !graph[id].is_unused;
            if has_state && *scripts_by_module.entry(id).or_insert(script) != script {
                let path = quote(&graph[id].source.display_path);
                let text = format!("Must use \"splitting\" when two scripts of a page share the module {path}");
                return Some(Diagnostic::error(text).with_location(page_source.get_location(reference.source)));
            }
        }
    }
    None
}
