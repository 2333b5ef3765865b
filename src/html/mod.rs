//! Compiles an HTML file to a [`Page`](crate::ir::page::Page).
//!
//! Invariant: every byte outside a URL, a `%NAME%` variable and an inline module script is copied unchanged, so a page
//! may be in any ASCII-compatible encoding.

mod compile;
mod elements;
mod escape;
mod tokenize;
mod urls;
mod variables;

pub(crate) use self::compile::compile_page;
