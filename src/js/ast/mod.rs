//! Constructors, matchers and accessors for the swc AST.
//!
//! Invariant: only this module knows how binding ids, purity and layout hints are encoded in the
//! `ctxt` fields, spans and names of the nodes.

mod annotations;
mod bindings;
mod builders;
mod declarations;
mod matchers;
mod names;
mod operand;
mod rewrites;
mod sequences;
mod spans;

pub(super) use self::annotations::*;
pub(super) use self::bindings::*;
pub(super) use self::builders::*;
pub(super) use self::declarations::*;
pub(super) use self::matchers::*;
pub(super) use self::names::*;
pub(super) use self::operand::*;
pub(super) use self::rewrites::*;
pub(super) use self::sequences::*;
pub(super) use self::spans::*;
