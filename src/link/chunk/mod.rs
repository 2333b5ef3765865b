//! Assigns modules to chunks, keeps the evaluation order across chunks, and connects the chunks.

mod app_groups;
mod coalesce;
pub(super) mod cross_chunk;
pub(super) mod entry_graph;
pub(super) mod hoist;
mod manual_chunks;
mod merge;
pub(super) mod order;
pub(super) mod runtime_chunk;
pub(super) mod split;
pub(super) mod stylesheets;
