//! The options of every stage. `schema` deserializes the caller's options, and `validate` converts them to the types
//! exported here, with defaults applied. The stages only read these types.

pub(crate) mod app;
mod compile;
pub(crate) mod defines;
mod file;
mod hot;
mod link;
pub(crate) mod loader;
mod log;
mod scan;
mod schema;
pub(crate) mod target;
pub(crate) mod validate;

pub(crate) use self::compile::{
    CompileOptions, Format, Injection, JestOptions, LegalComments, MangleProps, MinifyOptions, Platform, SourceMapMode,
};
pub(crate) use self::file::{FileOptions, JsxMode, JsxOptions, MetadataTypes, TypeReferenceKind};
pub(crate) use self::link::{LinkOptions, MangleCache, PerOutputKind};
pub(crate) use self::loader::Loader;
pub(crate) use self::log::{LogLevel, LogOptions};
pub(crate) use self::scan::{EntryPoint, ResolutionOptions, ScanOptions, Stdin, TsconfigSource};
