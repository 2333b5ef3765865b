//! Style sheets: each is compiled alone to text with placeholders, which the linker fills.
//!
//! `parse` builds one token-level tree, `modules`, `lower` and `minify` edit it, and `print` writes it.
//!
//! Invariant: a pass may change how a value is written, never which declarations apply. So no value is parsed into
//! a type, and whatever a pass does not recognise stays as written.

mod compile;
mod lower;
mod minify;
mod modules;
mod namespaces;
mod numbers;
mod parse;
pub(crate) mod print;
mod selectors;
#[cfg(test)]
mod tests;
mod token;
mod tree;

pub(crate) use self::compile::compile_style;
pub(crate) use self::modules::{ClassMaps, name_locals};

/// Whether class names are renamed: never, inside `:local`, or outside `:global`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoping {
    None,
    Global,
    Local,
}
