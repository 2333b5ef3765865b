//! The subset of a type checker that tsc's output depends on: whether an aliased name has a value and, for
//! `emitDecoratorMetadata`, whether a type name is a class, a primitive, an array or a function.
//!
//! `collect` reduces a syntax tree to [`ModuleTypes`], which `lookup` and `evaluate` follow across modules. The
//! scanner does that before it compiles a module, and passes the results in its options. Without a file system, the
//! binder does it within one module.

mod collect;
mod convert;
mod evaluate;
mod lookup;
pub(crate) mod metadata;
mod model;
pub(super) mod syntax;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use swc_core::ecma::ast::Module;

use self::evaluate::Evaluator;
pub(crate) use self::model::ModuleTypes;
use crate::base::source::Source;
use crate::js::deferred_drop::drop_module;
use crate::js::{Syntax, parse};
use crate::options::MetadataTypes;

pub(crate) trait TypeLoader {
    /// Returns the types of the module that `specifier` resolves to from `importer`. The loader must keep them alive.
    fn load_types(&self, importer: &str, specifier: &str) -> Option<Arc<ModuleTypes>>;
}

struct NoImports;

impl TypeLoader for NoImports {
    fn load_types(&self, _: &str, _: &str) -> Option<Arc<ModuleTypes>> {
        None
    }
}

/// Returns `None` if `source` has a syntax error, which is reported only if the module is also compiled.
pub(crate) fn parse_types(source: &Source, syntax: Syntax) -> Option<Arc<ModuleTypes>> {
    let types = parse::parse_with_types(source, syntax).and_then(|parsed| {
        parsed.consume(source, |parsed| {
            let types = collect::collect_types(&parsed.tree, &source.path);
            drop_module(parsed.tree, &source.text);
            Arc::new(types)
        })
    });
    swc_core::atoms::hstr::drop_global_atom_store();
    types.ok()
}

/// Classifies each type name in the decorated signatures of `module`.
pub(crate) fn classify_references(
    module: &Arc<ModuleTypes>,
    loader: &dyn TypeLoader,
    strict_null_checks: bool,
) -> MetadataTypes {
    let mut evaluator = Evaluator::new(loader, strict_null_checks);
    module.references.iter().map(|(position, name)| (*position, evaluator.classify_name(module, name))).collect()
}

/// As [`classify_references`], with every import unresolved.
pub(super) fn classify_local_references(module: &Module, strict_null_checks: bool) -> MetadataTypes {
    classify_references(&Arc::new(collect::collect_types(module, "")), &NoImports, strict_null_checks)
}

/// Returns the positions of the `import a =`, `export default` and `export =` statements that name a type.
pub(super) fn find_type_aliases(module: &Module) -> FxHashSet<u32> {
    let types = Arc::new(collect::collect_types(module, ""));
    let mut evaluator = Evaluator::new(&NoImports, true);
    let aliases = types.alias_targets.iter().filter(|(_, target)| evaluator.is_type_only(&types, target));
    aliases.map(|(position, _)| *position).collect()
}
