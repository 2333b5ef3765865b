//! Decides which modules cannot be concatenated in evaluation order, and so are wrapped in a function.

mod top_level_await;

use crate::base::diagnostics::Diagnostic;
use crate::ir::object::{ImportKind, ModuleKind, SideEffects, SymbolKind};
use crate::link::graph::{ImportTarget, LinkGraph, LinkModuleId};
use crate::link::walk;
use crate::options::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrapKind {
    None,
    /// A module that runs when its `require_` function is first called.
    CommonJs,
    /// An ES module that runs when its `init_` function is first called.
    Lazy,
    /// A lazy module whose evaluation cannot be observed. Its code takes the position of its wrapper.
    Hoisted,
}

pub(crate) struct WrapKinds {
    kinds: Vec<WrapKind>,
    is_async: Vec<bool>,
}

impl WrapKinds {
    #[inline]
    pub fn get_kind(&self, module: LinkModuleId) -> WrapKind {
        self.kinds[module.index()]
    }

    #[inline]
    pub fn is_wrapped(&self, module: LinkModuleId) -> bool {
        self.get_kind(module) != WrapKind::None
    }

    #[inline]
    pub fn is_commonjs(&self, module: LinkModuleId) -> bool {
        self.get_kind(module) == WrapKind::CommonJs
    }

    /// Whether `module` or one of its transitive static imports has a top-level `await`.
    pub fn is_async(&self, module: LinkModuleId) -> bool {
        self.is_async[module.index()]
    }

    pub fn make_hoisted(&mut self, module: LinkModuleId) {
        self.kinds[module.index()] = WrapKind::Hoisted;
    }

    pub fn make_lazy(&mut self, module: LinkModuleId) {
        self.kinds[module.index()] = WrapKind::Lazy;
    }
}

pub(crate) fn choose_wrap_kinds(graph: &LinkGraph, diagnostics: &mut Vec<Diagnostic>) -> WrapKinds {
    let iter_imported = |module| graph.iter_imported_modules(module);
    let is_commonjs = find_commonjs_modules(graph);
    let mut is_async: Vec<bool> =
        graph.iter_modules().map(|module| graph.get_object(module).top_level_await.is_some()).collect();
    walk::mark_ancestors(&mut is_async, iter_imported);

    let mut is_wrapped = is_commonjs.clone();
    for (_, kind, target) in graph.iter_modules().flat_map(|module| graph.iter_imports(module)) {
        if let ImportTarget::Module(target) = target {
            is_wrapped[target.index()] |= is_evaluated_by_call(graph, kind);
        }
    }
    walk::mark_reachable(&mut is_wrapped, iter_imported);
    if is_async.contains(&true) {
        top_level_await::check_output_support(graph, &is_async, &is_commonjs, diagnostics);
        if top_level_await::needs_scheduler(graph, &is_async, &is_wrapped) {
            for module in graph.iter_modules() {
                is_wrapped[module.index()] |= is_async[module.index()];
            }
            walk::mark_reachable(&mut is_wrapped, iter_imported);
        }
    }
    let get_kind = |module: LinkModuleId| match (is_wrapped[module.index()], graph.get_object(module).kind) {
        (false, _) => WrapKind::None,
        (true, ModuleKind::Esm) => WrapKind::Lazy,
        (true, _) => WrapKind::CommonJs,
    };
    WrapKinds { kinds: graph.iter_modules().map(get_kind).collect(), is_async }
}

/// Whether an import of this kind becomes a call of the target's wrapper.
fn is_evaluated_by_call(graph: &LinkGraph, kind: ImportKind) -> bool {
    kind == ImportKind::Require || kind == ImportKind::Dynamic && !graph.compile_options.splitting
}

/// For each module, whether it needs its own `module` and `exports` objects.
fn find_commonjs_modules(graph: &LinkGraph) -> Vec<bool> {
    let format = graph.compile_options.format;
    let mut is_commonjs = vec![false; graph.module_count()];
    // Beside strict code, a script stays in sloppy mode only inside a function of its own.
    let has_strict_modules = !format.keeps_module_syntax()
        && graph.iter_modules().any(|module| !graph.is_runtime(module) && graph.get_object(module).is_strict());
    let mut record_import = |target: ImportTarget, needs_exports: bool| {
        let ImportTarget::Module(target) = target else { return };
        let object = graph.get_object(target);
        is_commonjs[target.index()] |= match object.kind {
            ModuleKind::Esm => false,
            ModuleKind::CommonJs => true,
            ModuleKind::Plain => {
                needs_exports
                    || has_strict_modules
                        && !object.has_use_strict
                        && object.parts.iter().any(|part| part.side_effects == SideEffects::WritesState)
            }
        };
    };
    for target in graph.iter_injected() {
        record_import(target, false);
    }
    for module in graph.iter_modules() {
        let mut imports_script = false;
        for (_, kind, target) in graph.iter_imports(module) {
            record_import(target, is_evaluated_by_call(graph, kind));
            imports_script |=
                target.as_module().is_some_and(|target| graph.get_object(target).kind == ModuleKind::Plain);
        }
        if imports_script {
            for symbol in &graph.get_object(module).symbols {
                if let SymbolKind::Import { import, .. } = symbol.kind {
                    record_import(graph.get_target(module, import), true);
                }
            }
        }
    }
    // Otherwise a CommonJS entry point uses the `module` and `exports` of the output file.
    if format != Format::Cjs || !graph.options.manual_chunks.is_empty() {
        for &(entry, _) in &graph.entries {
            is_commonjs[entry.index()] |= graph.get_object(entry).kind == ModuleKind::CommonJs;
        }
    }
    is_commonjs
}
