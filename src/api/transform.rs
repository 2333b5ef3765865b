//! `transform`: compiles and links one module as a build would, without access to the file system.

use super::EXPRESSION_PARSERS;
use super::log::Log;
use super::panic::{catch_panic_as_error, create_internal_error};
use crate::base::diagnostics::Diagnostic;
use crate::link::{self, LinkResult};
use crate::options::MangleCache;
use crate::options::validate::TransformOptions;
use crate::scan;

#[derive(Debug, Default)]
pub(crate) struct TransformResult {
    pub code: String,
    pub map: String,
    pub legal_comments: Option<String>,
    pub mangle_cache: Option<MangleCache>,
    pub log: Log,
}

/// Runs on the calling thread.
pub(crate) fn transform(contents: Vec<u8>, options_json: &str) -> TransformResult {
    catch_panic_as_error(|| try_transform(contents, options_json).map_err(|error| vec![error]))
        .unwrap_or_else(|errors| TransformResult { log: Log::from_errors(errors), ..TransformResult::default() })
}

fn try_transform(contents: Vec<u8>, options_json: &str) -> Result<TransformResult, Diagnostic> {
    let options = TransformOptions::from_json(options_json, contents, &EXPRESSION_PARSERS)?;
    let tsconfig_raw = options.tsconfig_raw.as_deref();
    let scan_result = scan::scan_single_module(options.input, &options.link.compile, &options.file, tsconfig_raw);
    let mut diagnostics = scan_result.diagnostics;
    diagnostics.extend(options.warning);
    let link_result = if options.log.has_errors(&diagnostics) {
        LinkResult::default()
    } else {
        link::link(&scan_result.graph, &options.link)
    };
    diagnostics.extend(link_result.diagnostics);

    let log = Log::new(diagnostics, &options.log);
    let mut result = TransformResult { mangle_cache: link_result.mangle_cache, log, ..TransformResult::default() };
    for file in link_result.files {
        let text =
            String::from_utf8(file.contents.into_vec()).map_err(|_| create_internal_error("output is not UTF-8"))?;
        match file.path.extension() {
            None => result.code = text,
            Some(extension) if extension == "map" => result.map = text,
            Some(_) => result.legal_comments = Some(text),
        }
    }
    Ok(result)
}
