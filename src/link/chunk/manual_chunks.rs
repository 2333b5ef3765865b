//! The `manualChunks` option.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::base::diagnostics::Diagnostic;
use crate::link::analyze::shake::Liveness;
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId};

/// Maps modules to indices into `manualChunks`. The dependencies of a matching module go into the same chunk, unless
/// they match a pattern themselves.
pub(super) fn assign_manual_chunks(
    graph: &LinkGraph,
    liveness: &Liveness,
    modules: &[LinkModuleId],
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashMap<LinkModuleId, usize> {
    let rules = &graph.options.manual_chunks;
    let mut rule_indices = FxHashMap::default();
    if rules.is_empty() {
        return rule_indices;
    }
    for &module in modules {
        let is_match = |pattern: &String| matches_pattern(pattern, &graph.get_module(module).source.display_path);
        if let Some(index) = rules.iter().position(|(_, patterns)| patterns.iter().any(is_match)) {
            rule_indices.insert(module, index);
        }
    }
    let injected_modules: Vec<LinkModuleId> = graph
        .iter_injected()
        .filter_map(ImportTarget::as_module)
        .filter(|&module| liveness.is_included(module))
        .collect();
    for (index, (name, _)) in rules.iter().enumerate() {
        let mut worklist: Vec<LinkModuleId> =
            modules.iter().copied().filter(|module| rule_indices.get(module) == Some(&index)).collect();
        if worklist.is_empty() {
            let text = format!("No module matches the manual chunk {name:?}");
            diagnostics.push(Diagnostic::warning("empty-manual-chunk", text));
        }
        while let Some(module) = worklist.pop() {
            for dependency in liveness.iter_dependencies(module).chain(injected_modules.iter().copied()) {
                if let Entry::Vacant(entry) = rule_indices.entry(dependency) {
                    entry.insert(index);
                    worklist.push(dependency);
                }
            }
        }
    }
    rule_indices
}

/// `pattern` is a package name, or a path or glob relative to the working directory.
fn matches_pattern(pattern: &str, module_path: &str) -> bool {
    let is_relative = pattern.starts_with('.');
    let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
    let matches_path = |path: &str| {
        let suffix = path.strip_prefix(pattern.trim_end_matches('/'));
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('/'))
            || fast_glob::glob_match(pattern, path)
            || fast_glob::glob_match(format!("{pattern}/**"), path)
    };
    matches_path(module_path)
        || !is_relative
            && module_path.rsplit_once("node_modules/").is_some_and(|(_, package_path)| matches_path(package_path))
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn a_package_name_matches_only_the_innermost_package() {
        assert!(matches_pattern("react", "node_modules/react/index.js"));
        assert!(matches_pattern("@scope/*", "../node_modules/@scope/ui/index.js"));
        assert!(!matches_pattern("react", "node_modules/react-dom/index.js"));
        assert!(!matches_pattern("react", "node_modules/react/node_modules/scheduler/index.js"));
    }

    #[test]
    fn a_relative_pattern_matches_from_the_working_directory() {
        assert!(matches_pattern("./src/ui/", "src/ui/button.js"));
        assert!(matches_pattern("./src/**/*.js", "src/ui/button.js"));
        assert!(!matches_pattern("./react", "node_modules/react/index.js"));
    }
}
