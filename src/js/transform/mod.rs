//! Source transforms that do not depend on the target.
//!
//! All except `jest`, `package_paths` and `refresh` run inside the binder's traversal. Each keeps its state in its own
//! struct, and extends `Binder` with the methods that also need the scopes or must bind the nodes that they create.

pub(super) mod default_export;
pub(super) mod define;
pub(super) mod generated_imports;
mod globals;
mod import_meta;
mod import_meta_glob;
mod import_meta_hot;
pub(super) mod jest;
pub(super) mod jsx;
mod main_module;
pub(super) mod mangle_props;
pub(super) mod package_paths;
pub(super) mod refresh;
pub(crate) mod typescript;
pub(crate) mod urls;
