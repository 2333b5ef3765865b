//! Generates the text of each output file from its chunk.

pub(super) mod code;
pub(super) mod css;
mod emit;
mod entry;
pub(super) mod formats;
pub(super) mod html;
pub(super) mod html_checks;
pub(super) mod inline_stylesheet;
mod interop;
mod intrinsics;
mod js;
pub(super) mod layout;

use self::code::CodeBuilder;
use self::formats::OutputFormat;
use super::analyze::bind::Bindings;
use super::analyze::shake::Liveness;
use super::analyze::wrap::WrapKinds;
use super::chunk::split::Chunks;
use super::graph::LinkGraph;

/// A read-only view of the results of analysis and chunking, from which JavaScript is generated.
pub(crate) struct RenderContext<'a> {
    graph: &'a LinkGraph<'a>,
    wraps: &'a WrapKinds,
    bindings: &'a Bindings<'a>,
    liveness: &'a Liveness<'a>,
    chunks: &'a Chunks<'a>,
    format: &'a dyn OutputFormat,
    builder: CodeBuilder<'a>,
}

impl<'a> RenderContext<'a> {
    pub fn new(
        graph: &'a LinkGraph<'a>,
        wraps: &'a WrapKinds,
        bindings: &'a Bindings<'a>,
        liveness: &'a Liveness<'a>,
        chunks: &'a Chunks<'a>,
        format: &'a dyn OutputFormat,
    ) -> Self {
        let builder = CodeBuilder::new(graph.compile_options, graph);
        Self { graph, wraps, bindings, liveness, chunks, format, builder }
    }

    fn is_parallel(&self) -> bool {
        self.graph.is_parallel()
    }
}
