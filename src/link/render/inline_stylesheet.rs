//! Links a style sheet that a script imports as a string, with `?inline`.

use std::sync::Arc;

use super::css::StylesheetLinker;
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, ModuleId};
use crate::link::output::paths::PathTemplate;
use crate::link::output::urls::{UrlDestination, UrlOutputs};
use crate::options::{CompileOptions, LinkOptions, SourceMapMode};

/// Without `publicPath`, the URLs in the text are relative to the output directory.
pub(crate) fn link_inline_stylesheet(
    root: ModuleId,
    graph: &Graph,
    urls: &UrlOutputs,
    options: &LinkOptions,
) -> Result<UrlDestination, Box<Diagnostic>> {
    let compile = Arc::new(CompileOptions { source_map: SourceMapMode::None, ..(*options.compile).clone() });
    let options = &LinkOptions { compile, banner: Default::default(), ..options.clone() };
    let output =
        StylesheetLinker { graph, options, urls }.link(&[root], PathTemplate::new("[name]", "inline", ".css"))?;
    let mut text = String::from_utf8_lossy_owned(output.contents.into_vec());
    text.extend(output.code_info.map(|code_info| code_info.legal_comments));
    Ok(UrlDestination::Text { text, assets: output.assets })
}
