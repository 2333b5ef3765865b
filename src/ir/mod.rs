//! The data that the stages exchange: compiled modules and the module graph.

pub(crate) mod graph;
pub(crate) mod meta_glob;
pub(crate) mod object;
pub(crate) mod page;
pub(crate) mod stylesheet;
