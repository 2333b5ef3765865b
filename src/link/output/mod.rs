//! The output graph: the outputs of every kind, their paths and hashes, and the files that accompany them.
//!
//! A renderer produces a `PreliminaryOutput` that refers to other outputs by [`OutputKey`]. `graph` then computes the
//! hashes and fills the placeholders.
//!
//! Invariant: a hash is as long as its placeholder, so filling one moves no text and no source mapping.

pub(super) mod contents;
pub(super) mod graph;
mod hashes;
pub(super) mod legal_comments;
pub(super) mod merge;
pub(super) mod metafile;
pub(super) mod paths;
pub(super) mod source_map;
mod trailer;
pub(super) mod urls;

use self::contents::FileContents;
use self::metafile::OutputMetadata;
use self::paths::PathTemplate;
use self::urls::WorkerId;
use super::OutputFile;
use super::chunk::split::ChunkId;
use super::chunk::stylesheets::StylesheetId;
use crate::ir::graph::ModuleId;
use crate::options::LinkOptions;

/// Identifies an output before its path is known. `Chunk` and `Stylesheet` are local to one bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OutputKey {
    Chunk(ChunkId),
    /// CSS that chunks import.
    Stylesheet(StylesheetId),
    Asset(ModuleId),
    /// The entry chunk of a worker's bundle.
    Worker(WorkerId),
}

/// An output whose contents are rendered, except for its hash placeholders and its trailing comments.
pub(crate) struct PreliminaryOutput {
    /// `None` if no other output can refer to this one.
    pub key: Option<OutputKey>,
    pub template: PathTemplate,
    pub contents: FileContents,
    pub placeholders: Vec<HashPlaceholder>,
    /// The outputs that the hash of this one covers, in addition to the targets of `placeholders`.
    pub hash_dependencies: Vec<OutputKey>,
    /// The assets that this output imports. They precede it in the result.
    pub assets: Vec<ModuleId>,
    /// The assets and workers that this output refers to with `new URL`. They follow the outputs of all entries.
    pub url_targets: Vec<OutputKey>,
    /// `None` for an asset, which is copied unchanged.
    pub code_info: Option<CodeInfo>,
    /// The output is an asset that a dependency may spawn.
    pub is_executable: bool,
    pub metadata: OutputMetadata,
}

impl PreliminaryOutput {
    /// Creates an output that refers to no other.
    pub fn new(template: PathTemplate, contents: FileContents, metadata: OutputMetadata) -> Self {
        Self {
            key: None,
            template,
            contents,
            placeholders: Vec::new(),
            hash_dependencies: Vec::new(),
            assets: Vec::new(),
            url_targets: Vec::new(),
            code_info: None,
            is_executable: false,
            metadata,
        }
    }
}

/// The bytes in the contents of an output that receive the hash of `target`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HashPlaceholder {
    pub segment_index: usize,
    pub offset: usize,
    pub target: OutputKey,
}

/// The data that only a JavaScript or CSS output has.
pub(crate) struct CodeInfo {
    pub language: Language,
    /// Hashed with the contents, so that two chunks with equal text stay two module instances.
    pub identity: String,
    pub legal_comments: String,
    pub source_map: Option<FileContents>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    JavaScript,
    Css,
}

impl Language {
    /// Returns the file extension, with its dot.
    pub fn get_extension(self, options: &LinkOptions) -> &str {
        let (configured, default) = match self {
            Self::JavaScript => (&options.out_extension.js, ".js"),
            Self::Css => (&options.out_extension.css, ".css"),
        };
        if configured.is_empty() { default } else { configured }
    }

    fn get_footer(self, options: &LinkOptions) -> &str {
        match self {
            Self::JavaScript => &options.footer.js,
            Self::Css => &options.footer.css,
        }
    }
}

/// A complete file, with its description for the metafile.
pub(super) struct FinalOutput {
    pub file: OutputFile,
    pub metadata: OutputMetadata,
}
