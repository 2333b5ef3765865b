//! Validates the options of `transform`.

use std::path::PathBuf;

use super::{ExpressionParsers, common, reject_if};
use crate::base::diagnostics::Diagnostic;
use crate::options::schema::RawOptions;
use crate::options::{FileOptions, LegalComments, LinkOptions, LogOptions, SourceMapMode, Stdin};

/// The linker needs a path for every output. `OUTPUT_PATH` has no extension, which distinguishes the code from its
/// source map and its legal comments.
const OUTPUT_DIRECTORY: &str = "/";
const OUTPUT_PATH: &str = "/output";

pub(crate) struct TransformOptions {
    pub input: Stdin,
    pub file: FileOptions,
    pub tsconfig_raw: Option<String>,
    pub link: LinkOptions,
    pub log: LogOptions,
    /// A warning about the options themselves.
    pub warning: Option<Diagnostic>,
}

impl TransformOptions {
    pub fn from_json(json: &str, contents: Vec<u8>, parsers: &ExpressionParsers) -> Result<Self, Diagnostic> {
        let options = &mut RawOptions::from_json(json)?;
        let source_map = options.sourcemap.to_mode(SourceMapMode::External);
        reject_if(
            options.legal_comments == Some(LegalComments::Linked),
            "Cannot transform with linked legal comments",
        )?;
        reject_if(source_map == SourceMapMode::Linked, "Cannot transform with linked source maps")?;
        let compile = common::create_compile_options(options, source_map, parsers)?;
        Ok(Self {
            link: LinkOptions {
                working_dir: PathBuf::from(OUTPUT_DIRECTORY),
                outdir: PathBuf::from(OUTPUT_DIRECTORY),
                outfile: Some(PathBuf::from(OUTPUT_PATH)),
                ..common::create_link_options(options, compile, parsers)?
            },
            file: common::create_file_options(options, parsers)?,
            input: common::create_stdin(options.stdin.take().unwrap_or_default(), contents)?,
            tsconfig_raw: options.tsconfig_raw.take(),
            log: common::create_log_options(options),
            warning: common::find_suspicious_define(options, parsers),
        })
    }
}
