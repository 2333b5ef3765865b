//! Assigns the final names of top-level symbols and of mangled properties.

mod name_pool;
pub(super) mod name_source;
pub(super) mod properties;
pub(super) mod shadowed_globals;
mod short_names;
pub(super) mod symbols;
pub(super) mod usage;
