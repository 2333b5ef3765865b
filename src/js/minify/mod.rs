//! Minifies a bound module: first its syntax, then its local names.
//!
//! Syntax is minified in one traversal (`visit` and `statements`), which rewrites each node after its children. A
//! rewrite inspects only a bounded depth of the tree, so the total work is linear. Each family of rewrites has its own
//! file, and each rewrite states the condition under which it is safe.

mod branches;
mod calls;
mod conditionals;
mod conditions;
mod declarations;
mod inline;
mod loops;
mod names;
mod nullish;
mod operators;
mod parallel;
mod properties;
mod references;
mod reordering;
mod sinking;
mod statement_fusion;
mod statements;
mod strings;
mod unused;
mod visit;

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::{Expr, Module, Stmt};

pub(super) use self::names::{ShortNames, assign_short_names};
use self::references::FlowFacts;
use super::semantic::scopes::Scopes;
use super::semantic::side_effects::{AssumedGlobals, SideEffectOptions, analyze_expr_with};
use super::{MIN_PARALLEL_SOURCE_BYTES, span_to_range};
use crate::options::CompileOptions;
use crate::options::target::Feature;

/// The depth to which a rewrite inspects an expression or a statement.
const MAX_ANALYSIS_DEPTH: u32 = 16;
/// The maximum nesting that the rewrites create from a flat list, because engines parse recursively.
const MAX_GENERATED_NESTING: u32 = 48;

/// How the module's top-level scope is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TopLevel {
    /// The module is split into parts, which the linker removes individually. The linker names the top-level bindings.
    Parts,
    /// The top level is treated as a function body, except for pinned and exported bindings.
    Local,
}

pub(super) fn minify_syntax(module: &mut Module, scopes: &mut Scopes, options: &CompileOptions, top_level: TopLevel) {
    let config =
        Config { options, top_level, has_exported_function: statements::has_exported_function(module, scopes) };
    let facts = FlowFacts::new(scopes);
    let may_partition = span_to_range(module.span).to_range().len() >= MIN_PARALLEL_SOURCE_BYTES;
    Minifier::new(config, Context::default(), scopes, facts, may_partition).minify_module(module);
}

/// A minifier on another thread shares `config`, copies `context`, and returns its changes to `scopes` and `facts`.
struct Minifier<'a> {
    config: Config<'a>,
    context: Context,
    scopes: &'a mut Scopes,
    facts: FlowFacts,
    /// The number of visited jumps to each label. Labels do not cross functions, so this is not merged.
    label_use_counts: FxHashMap<Atom, u32>,
    /// Empty vectors, kept to reuse their allocations.
    spare_lists: Vec<Vec<Stmt>>,
    /// Whether the code being visited is large enough to contain a list for several threads.
    may_partition: bool,
}

/// The read-only inputs of the minifier.
#[derive(Clone, Copy)]
struct Config<'a> {
    options: &'a CompileOptions,
    top_level: TopLevel,
    /// In an import cycle, another module can call such a function before this module has run.
    has_exported_function: bool,
}

/// The state that a node inherits from its ancestors.
#[derive(Clone, Copy, Default)]
struct Context {
    is_in_try: bool,
    is_in_derived_constructor: bool,
    /// In an async generator `return undefined` takes an extra microtask, unlike `return`.
    is_in_async_generator: bool,
    /// Also true in a function nested in a generator.
    is_in_generator: bool,
    is_in_async_function: bool,
    /// In the arguments of `require()`, `require.resolve()` or `import()`.
    is_in_module_call: bool,
}

impl<'a> Minifier<'a> {
    fn new(
        config: Config<'a>,
        context: Context,
        scopes: &'a mut Scopes,
        facts: FlowFacts,
        may_partition: bool,
    ) -> Self {
        Self {
            config,
            context,
            scopes,
            facts,
            label_use_counts: FxHashMap::default(),
            spare_lists: Vec::new(),
            may_partition,
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        self.config.options.target.supports(feature)
    }

    fn get_side_effect_options(&self) -> SideEffectOptions {
        SideEffectOptions {
            max_depth: MAX_ANALYSIS_DEPTH,
            globals: if self.context.is_in_try { AssumedGlobals::None } else { AssumedGlobals::Standard },
            this_may_throw: self.context.is_in_derived_constructor,
            trusts_annotations: true,
        }
    }

    /// Whether `expr` can be removed if its value is unused.
    fn is_removable(&self, expr: &Expr) -> bool {
        analyze_expr_with(expr, self.scopes, self.get_side_effect_options()).is_removable()
    }

    /// Stricter than [`Self::is_removable`]: a call that is only annotated as pure may still write state.
    fn is_side_effect_free(&self, expr: &Expr) -> bool {
        let options = SideEffectOptions { trusts_annotations: false, ..self.get_side_effect_options() };
        analyze_expr_with(expr, self.scopes, options).is_removable()
    }

    /// Whether `expr` is an anonymous function or class that infers a name from its position, and `keepNames` or a
    /// decorator makes that name observable.
    fn has_observable_inferred_name(&self, expr: &Expr) -> bool {
        (self.config.options.keep_names || crate::js::ast::is_anonymous_decorated_class(expr))
            && match expr {
                Expr::Arrow(_) => true,
                Expr::Fn(function) => function.ident.is_none(),
                Expr::Class(class) => class.ident.is_none(),
                _ => false,
            }
    }
}
