//! Semantic analysis: scopes and bindings, early errors, lint, side effects and constant folding.

pub(super) mod bind;
pub(super) mod early_errors;
pub(super) mod fold;
mod lint;
pub(super) mod receivers;
mod regexp;
mod reporter;
pub(super) mod scope_builder;
pub(super) mod scopes;
pub(super) mod side_effects;

pub(super) use self::reporter::Reporter;
