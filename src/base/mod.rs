//! Infrastructure that is independent of build options and of the module graph.

pub(crate) mod allocator;
pub(crate) mod diagnostics;
pub(crate) mod escape;
pub(crate) mod line_index;
pub(crate) mod name_generator;
pub(crate) mod package_path;
pub(crate) mod paths;
pub(crate) mod pool;
pub(crate) mod prefetch;
pub(crate) mod regexp;
pub(crate) mod source;
pub(crate) mod stack;
pub(crate) mod vlq;
