//! Lowers syntax that the target does not support, and TypeScript's class features.
//!
//! [`FeatureUsage`] finds the features that the module uses, and only their passes run. A pass that generates
//! syntax for a later pass to lower calls [`Context::record_feature`]. Each generated variable has a unique binding
//! key, and binding the module again resolves name collisions.

mod arguments;
mod arrow_functions;
mod block_scoping;
mod classes;
mod context;
mod destructuring;
mod experimental_decorators;
mod exports;
mod expressions;
mod feature_usage;
mod for_of;
mod function_names;
mod functions;
mod generators;
mod hoisting;
mod invalid_names;
mod queries;
mod tdz_checks;
mod temporaries;
mod using;

use swc_core::ecma::ast::Module;

use self::context::Context;
use self::feature_usage::FeatureUsage;
pub(super) use self::hoisting::hoist_variables;
use super::CompileInput;
use super::semantic::scopes::Scopes;
use crate::base::diagnostics::Diagnostic;
use crate::options::target::Feature::*;
use crate::options::target::{Feature, FeatureSet};

/// The lowering that a module requires for every target.
pub(super) struct Requirements {
    /// The module has parameter properties, assigned fields or experimental decorators.
    pub typescript_classes: bool,
}

const PATTERN_FEATURES: &[Feature] = &[Destructuring, NestedRestBinding, ObjectRestSpread];
const ASYNC_FEATURES: &[Feature] = &[AsyncAwait, AsyncGenerator];
const PARAMETER_FEATURES: &[Feature] = &[DefaultArgument, RestArgument];

/// The features that must be lowered before a generator is converted to a state machine.
const GENERATOR_PREREQUISITES: &[Feature] = &[
    ArraySpread,
    Class,
    ConstAndLet,
    ExponentOperator,
    LogicalAssignment,
    NullishCoalescing,
    ObjectExtensions,
    ObjectRestSpread,
    OptionalChain,
    TemplateLiteral,
];

/// Returns whether `module` changed, in which case the caller must bind it again.
pub(super) fn lower_module(
    module: &mut Module,
    scopes: &Scopes,
    input: CompileInput,
    requirements: Requirements,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let mut unsupported = input.options.target.unsupported;
    // In a bundle, a native top-level `using` would not be disposed of until the end of the output file.
    if input.options.bundle && module.body.iter().filter_map(|item| item.as_stmt()).any(using::is_using) {
        unsupported.set(Using, true);
    }
    let usage = if unsupported.is_empty() {
        FeatureUsage::default()
    } else {
        FeatureUsage::analyze_module(module, scopes, input, diagnostics)
    };
    let used_unsupported = usage.features & unsupported;
    let is_yield_reserved = used_unsupported.contains(AsyncAwait);
    let has_renamed = invalid_names::rename_variables(module, is_yield_reserved, scopes, input, diagnostics);
    if used_unsupported.is_empty() && !requirements.typescript_classes {
        return has_renamed;
    }
    let lowered = select_lowered_features(unsupported, &usage);
    let cx = &mut Context::new(input, scopes, diagnostics, lowered, usage.features);

    tdz_checks::insert_checks(module, &usage.tdz_references, cx);
    arguments::rename_variables(module, cx);
    if requirements.typescript_classes && input.file.experimental_decorators {
        experimental_decorators::lower_module(module, cx);
    }
    let has_class_features = cx.needs_lowering(classes::FEATURES) || cx.needs_lowering(classes::PRIVATE_FEATURES);
    if requirements.typescript_classes || has_class_features || usage.has_super_property {
        classes::lower_module(module, &usage, cx);
    }
    if cx.needs_lowering(&[ExportStarAs]) {
        exports::lower_module(module, cx);
    }
    if cx.needs_lowering(&[Using]) {
        using::lower_module(module, cx);
    }
    if cx.needs_lowering(&[ForOf, ForAwait]) {
        for_of::lower_module(module, cx);
    }
    if cx.needs_lowering(ASYNC_FEATURES)
        || cx.needs_lowering(&[Generator])
        || cx.needs_lowering(PARAMETER_FEATURES)
        || cx.needs_lowering(PATTERN_FEATURES)
    {
        functions::lower_module(module, cx);
    }
    if cx.needs_lowering(PATTERN_FEATURES) {
        destructuring::lower_module(module, cx);
    }
    if cx.needs_lowering(expressions::FEATURES) {
        expressions::lower_module(module, cx);
    }
    if cx.needs_lowering(&[ConstAndLet]) {
        block_scoping::lower_module(module, cx);
    }
    if cx.needs_lowering(&[Arrow]) || cx.has_lexical_functions {
        arrow_functions::lower_module(module, cx);
    }
    if cx.needs_lowering(&[Generator]) {
        generators::lower_module(module, cx);
    }
    true
}

/// Extends `unsupported` with the supported features that must be lowered together with it.
fn select_lowered_features(unsupported: FeatureSet, usage: &FeatureUsage) -> FeatureSet {
    let mut lowered = unsupported;
    let uses_any = |lowered: FeatureSet, features: &[Feature]| (lowered & usage.features).contains_any(features);

    if lowered.contains(AsyncAwait) {
        lowered.insert_all(ASYNC_FEATURES);
    }
    let lowers_async = uses_any(lowered, ASYNC_FEATURES);
    if lowers_async {
        lowered.insert_all(&[ForAwait, Using]);
    }
    if uses_any(lowered, &[Generator]) || lowers_async && lowered.contains(Generator) {
        lowered.insert_all(GENERATOR_PREREQUISITES);
    }
    if lowered.contains(ConstAndLet) {
        lowered.insert_all(&[Destructuring, ForOf, ForAwait, Using]);
    }
    // Lowered parameters are read from `arguments`, which an arrow function does not have.
    if uses_any(lowered, PARAMETER_FEATURES) || lowers_async && lowered.contains_any(PARAMETER_FEATURES) {
        lowered.set(Arrow, true);
    }
    let lowers_spread = lowered.contains_any(&[ArraySpread, RestArgument]);
    if lowers_spread && usage.features.contains(ArraySpread) {
        lowered.insert_all(&[ArraySpread, OptionalChain]);
    }
    if usage.has_super_call_in_arrow && lowered.contains_any(&[Arrow, AsyncAwait])
        || usage.has_derived_class && lowers_spread
        || usage.has_class_in_loop && lowered.contains(ConstAndLet)
    {
        lowered.set(Class, true);
    }
    // The variable that replaces `this` in a derived constructor must be in scope in the parameter initializers.
    if uses_any(lowered, &[Class]) && usage.has_derived_class {
        lowered.insert_all(&[DefaultArgument, Destructuring, Arrow]);
    }
    if uses_any(lowered, &[ClassPrivateBrandCheck]) {
        lowered.insert_all(classes::PRIVATE_FEATURES);
    }
    lowered
}
