//! Decides whether asynchronous modules can be concatenated, and reports those that the output cannot evaluate.

use crate::base::diagnostics::Diagnostic;
use crate::base::source::TextRange;
use crate::ir::object::{ImportKind, Part, PartKind, SideEffects};
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId};
use crate::link::walk;
use crate::options::Format;
use crate::options::target::Feature;

/// Whether the asynchronous modules have to be wrapped, so that `__esmAsync` can run them in the specified order.
pub(super) fn needs_scheduler(graph: &LinkGraph, is_async: &[bool], is_wrapped: &[bool]) -> bool {
    if let (false, &[(entry, _)]) = (graph.compile_options.splitting, &graph.entries[..]) {
        return is_async[entry.index()] && !can_await_sequentially(graph, entry, is_async, is_wrapped);
    }
    // The engine schedules ES module chunks. That is sufficient if no statement imports an asynchronous module.
    let mut imports = graph.iter_modules().flat_map(|module| graph.iter_imports(module));
    graph.compile_options.format != Format::Esm
        || imports.any(|(_, kind, target)| {
            kind == ImportKind::Statement && target.as_module().is_some_and(|target| is_async[target.index()])
        })
}

/// Whether running the modules of `entry` one after another, blocking at each `await`, matches the specification.
/// That requires that no code which could have run during an `await` comes after the awaiting module.
fn can_await_sequentially(graph: &LinkGraph, entry: LinkModuleId, is_async: &[bool], is_wrapped: &[bool]) -> bool {
    let mut is_evaluated = vec![false; graph.module_count()];
    let mut last_async_module = None;
    for module in walk::collect_post_order(graph.get_roots(entry), |module| graph.iter_imported_modules(module)) {
        let iter_imported = || graph.iter_imported_modules(module);
        if is_async[module.index()] {
            let is_in_cycle = iter_imported().any(|target| is_async[target.index()] && !is_evaluated[target.index()]);
            let imports_last = last_async_module.is_none_or(|last| iter_imported().any(|target| target == last));
            let requires_after_await = graph.compile_options.format != Format::Esm
                && graph
                    .iter_import_statements(module)
                    .skip_while(|(_, target)| target.as_module().is_none_or(|target| !is_async[target.index()]))
                    .any(|(_, target)| matches!(target, ImportTarget::External(_)));
            if is_in_cycle || !imports_last || requires_after_await || is_wrapped[module.index()] {
                return false;
            }
            last_async_module = Some(module);
        } else if last_async_module.is_some() && is_evaluation_observable(graph, module) {
            return false;
        }
        is_evaluated[module.index()] = true;
    }
    true
}

fn is_evaluation_observable(graph: &LinkGraph, module: LinkModuleId) -> bool {
    let object = graph.get_object(module);
    let is_pure = |part: &Part| {
        part.kind == PartKind::Function || part.side_effects == SideEffects::None && object.imports.is_empty()
    };
    !object.parts.iter().all(is_pure) || graph.iter_imported_externals(module).next().is_some()
}

/// Reports each top-level `await` that the target or format lacks, and each synchronous import of one.
pub(super) fn check_output_support(
    graph: &LinkGraph,
    is_async: &[bool],
    is_commonjs: &[bool],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let unsupported_text = describe_missing_support(graph, is_async);
    for module in graph.iter_modules() {
        let object = graph.get_object(module);
        if let (Some(text), Some(range)) = (&unsupported_text, object.top_level_await) {
            diagnostics.push(graph.create_error(module, range, text.clone()));
        }
        for (import, kind, target) in graph.iter_imports(module) {
            let is_synchronous = kind == ImportKind::Require && !graph.is_deferred(module, import)
                || kind == ImportKind::Statement && is_commonjs[module.index()];
            if is_synchronous
                && let ImportTarget::Module(target) = target
                && is_async[target.index()]
                && let Some((awaiting_module, await_range)) = find_top_level_await(graph, target)
            {
                let source = &graph.get_module(awaiting_module).source;
                let relation = if awaiting_module == target { "imported file" } else { "transitive dependency" };
                let text = format!(
                    "This require call is not allowed because the {relation} {:?} contains a top-level await",
                    source.display_path
                );
                let note = format!("The top-level await in {:?} is here:", source.display_path);
                let error = graph.create_error(module, object.imports[import.index()].source, text);
                diagnostics.push(error.with_note(note, Some(source.get_location(await_range))));
            }
        }
    }
}

fn describe_missing_support(graph: &LinkGraph, is_async: &[bool]) -> Option<String> {
    let options = graph.compile_options;
    let is_module = options.format.keeps_module_syntax();
    // A bundle in any other format runs inside an async function.
    let feature = if is_module || !options.bundle { Feature::TopLevelAwait } else { Feature::AsyncAwait };
    if !options.target.supports(feature) {
        return Some(format!("Top-level await is not available in {}", options.target.description));
    }
    let exposes_exports = options.format != Format::Iife || !graph.options.global_name.is_empty();
    let has_async_exports = exposes_exports
        && graph.entries.iter().any(|&(entry, _)| is_async[entry.index()] && graph.get_object(entry).has_exports());
    if !is_module && (!options.bundle || has_async_exports) {
        let format = options.format.as_str();
        return Some(format!("Top-level await is currently not supported with the \"{format}\" output format"));
    }
    None
}

/// Finds a top-level `await` in `root`, or else in one of its transitive static imports.
fn find_top_level_await(graph: &LinkGraph, root: LinkModuleId) -> Option<(LinkModuleId, TextRange)> {
    let order = walk::collect_post_order([root], |module| graph.iter_imported_modules(module));
    order.into_iter().rev().find_map(|module| Some((module, graph.get_object(module).top_level_await?)))
}
