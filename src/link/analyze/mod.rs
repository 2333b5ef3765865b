//! The passes that decide what the output contains: wrapping, import binding and tree shaking.

pub(super) mod bind;
pub(super) mod exports;
pub(super) mod import_phases;
mod receivers;
pub(super) mod shake;
pub(super) mod wrap;
