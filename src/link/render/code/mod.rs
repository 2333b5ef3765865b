//! The JavaScript that the linker generates: text with placeholders for names and paths that are assigned later.

mod builder;
mod fragments;
mod template;

pub(crate) use self::builder::CodeBuilder;
pub(crate) use self::fragments::{CodeFragment, ExportSpecifier, ImportSpecifier, Member, PropertyKey, StringLiteral};
pub(crate) use self::template::{Template, Token, code, template_argument, write_code};
use crate::ir::graph::ModuleId;
use crate::link::chunk::split::ChunkId;
use crate::link::chunk::stylesheets::StylesheetId;
use crate::link::graph::SymbolRef;
use crate::link::output::urls::UrlTarget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placeholder {
    Symbol(SymbolRef),
    /// `name` or `external as name`, where the index selects `external` from `Code::external_names`.
    Import(SymbolRef, u32),
    /// `name` or `name as external`, with the same index as `Import`.
    Export(SymbolRef, u32),
    Path(PathPlaceholder),
}

/// A placeholder for string literals that contain the paths of output files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PathPlaceholder {
    /// The specifier that imports the chunk.
    Chunk(ChunkId),
    /// The URL of a CSS output, relative to the current chunk.
    Stylesheet(StylesheetId),
    /// The chunk's id in the script loader, which is its path in the output directory.
    ChunkId(ChunkId),
    /// An array of the ids that the loader fetches at once: the chunk's, and usually those of all its dependencies.
    ChunkList(ChunkId),
    /// The ids that the chunk's `ChunkList` omits, as an additional array element. Empty if there are none.
    RemainingChunkList(ChunkId),
    /// The relative path from the current chunk's directory to the output directory.
    Root,
    Asset(ModuleId),
    /// A URL relative to the current chunk, or to the output directory if `is_from_root`.
    Url {
        target: UrlTarget,
        is_from_root: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    pub text: String,
    /// Each placeholder with its offset in `text`, sorted.
    pub placeholders: Vec<(u32, Placeholder)>,
    pub external_names: Vec<String>,
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.placeholders.is_empty()
    }

    pub fn append(&mut self, other: &Self) {
        let (text_len, name_count) = (self.text.len() as u32, self.external_names.len() as u32);
        self.placeholders.extend(other.placeholders.iter().map(|&(offset, placeholder)| {
            let placeholder = match placeholder {
                Placeholder::Import(symbol_ref, index) => Placeholder::Import(symbol_ref, name_count + index),
                Placeholder::Export(symbol_ref, index) => Placeholder::Export(symbol_ref, name_count + index),
                Placeholder::Symbol(_) | Placeholder::Path(_) => placeholder,
            };
            (text_len + offset, placeholder)
        }));
        self.external_names.extend_from_slice(&other.external_names);
        self.text.push_str(&other.text);
    }

    pub fn iter_symbol_refs(&self) -> impl Iterator<Item = SymbolRef> {
        self.placeholders.iter().filter_map(|&(_, placeholder)| match placeholder {
            Placeholder::Symbol(symbol_ref)
            | Placeholder::Import(symbol_ref, _)
            | Placeholder::Export(symbol_ref, _) => Some(symbol_ref),
            Placeholder::Path(_) => None,
        })
    }

    pub fn uses_chunk_loader(&self) -> bool {
        self.placeholders.iter().any(|(_, placeholder)| {
            matches!(
                placeholder,
                Placeholder::Path(PathPlaceholder::ChunkList(_) | PathPlaceholder::Url { is_from_root: true, .. })
            )
        })
    }

    fn push_placeholder(&mut self, placeholder: Placeholder) {
        self.placeholders.push((self.text.len() as u32, placeholder));
    }
}
