//! The options that a tsconfig can change for each file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum JsxMode {
    #[default]
    Transform,
    Preserve,
    Automatic,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct JsxOptions {
    pub mode: JsxMode,
    /// A dotted name; `React.createElement` if `None`.
    pub factory: Option<String>,
    /// A dotted name or a primitive literal; `React.Fragment` if `None`.
    pub fragment: Option<String>,
    /// `react` if `None`.
    pub import_source: Option<String>,
    pub development: bool,
    pub side_effects: bool,
}

/// The value that decorator metadata emits for a type reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum TypeReferenceKind {
    /// The value of the same name.
    Constructor,
    /// The declaration is unavailable, so the emitted code inspects the value of the same name at run time.
    Unknown,
    Undefined,
    // Each remaining variant is the global of the same name.
    Array,
    BigInt,
    Boolean,
    Function,
    Number,
    Object,
    Promise,
    String,
    Symbol,
}

/// The kind of each type reference in the decorated signatures of one file, by source position.
pub(crate) type MetadataTypes = BTreeMap<u32, TypeReferenceKind>;

/// The options that can differ between files: the build's options, overridden by the file's tsconfig.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FileOptions {
    pub jsx: JsxOptions,
    /// `useDefineForClassFields` is false, explicitly or by default for the tsconfig's `target`.
    pub assign_class_fields: bool,
    pub experimental_decorators: bool,
    pub emit_decorator_metadata: bool,
    /// `Some` if the scanner could read the modules that declare the types.
    pub metadata_types: Option<MetadataTypes>,
    /// `strictNullChecks` or `strict`, which are on by default. Affects only decorator metadata.
    pub strict_null_checks: bool,
    /// `rewriteRelativeImportExtensions`.
    pub rewrite_import_extensions: bool,
    /// `alwaysStrict` or `strict`.
    pub always_strict: bool,
    /// `verbatimModuleSyntax` or `preserveValueImports`.
    pub keep_unused_import_names: bool,
    /// `verbatimModuleSyntax`, or `importsNotUsedAsValues` other than `remove`.
    pub keep_unused_import_statements: bool,
    /// The file is listed in `inject`, so it is linked into other modules even without `bundle`.
    pub is_injected: bool,
    /// A page loads the file as a classic script, so it is compiled with `CompileOptions::to_classic_script_options`.
    pub is_classic_script: bool,
}

impl FileOptions {
    pub fn emits_metadata(&self) -> bool {
        self.experimental_decorators && self.emit_decorator_metadata
    }
}
