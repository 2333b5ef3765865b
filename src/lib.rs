//! rbundle: modules compile in parallel to objects, and a linker joins them.
//!
//! Dependencies point one way: node → api → scan, link → compile → object. See `docs/architecture.md`.

mod api;
mod base;
mod css;
mod html;
mod ir;
mod js;
mod link;
mod node;
mod options;
mod resolve;
mod runtime;
mod scan;

#[global_allocator]
static ALLOCATOR: base::allocator::Allocator = base::allocator::Allocator;
