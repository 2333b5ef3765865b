//! An object is one compiled module: printed text, and relocations, the ranges of that text that the linker may rewrite.
//!
//! Invariant: an object depends only on its source, path and compile options. It holds no AST
//! and no `ModuleId`, so a later build can reuse it however the graph has changed.

use std::sync::Arc;

use swc_core::atoms::Atom;

use crate::base::escape::Escaper;
use crate::base::line_index::LineIndex;
use crate::base::source::TextRange;
use crate::options::CompileOptions;
use crate::options::target::Feature;

/// An index into one object's `symbols`. Meaningless in any other object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolId(pub u32);

/// An index into one object's `imports`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ImportRecordId(pub u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ImportRecordId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ModuleKind {
    /// Neither module syntax nor `module` or `exports`: its importers decide how it is linked.
    #[default]
    Plain,
    Esm,
    CommonJs,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Object {
    pub kind: ModuleKind,
    /// An ES module by its extension or package.json, so a default import of CommonJS is `module.exports`.
    pub is_node_esm: bool,
    /// The source starts with `"use strict"`, or tsconfig sets `alwaysStrict`.
    pub has_use_strict: bool,
    /// The source has an `export` keyword, even if only for types or as `export {}`.
    pub has_export_keyword: bool,
    /// Some of the code behaves differently in strict mode and in sloppy mode.
    pub is_strict_mode_sensitive: bool,
    /// The module is a single value, such as JSON, to which strict mode is irrelevant.
    pub is_data: bool,
    /// The directives other than `"use strict"`, such as `"use client"`, with their quotes.
    pub directives: Vec<String>,
    pub hashbang: Option<String>,
    pub top_level_await: Option<TextRange>,
    pub has_direct_eval: bool,
    /// The first expression with which a dependency reaches files of its package that the build cannot identify.
    pub unknown_path: Option<TextRange>,
    /// One of `relocations` is an [`Intrinsic`].
    pub has_intrinsics: bool,
    /// Valid JavaScript without relocation; each relocation covers the text that it may replace.
    pub text: String,
    /// Consecutive ranges that cover all of `text`.
    pub parts: Vec<Part>,
    /// Sorted by offset.
    pub relocations: Vec<Relocation>,
    pub symbols: Vec<Symbol>,
    /// The symbols of kind [`SymbolKind::Helper`].
    pub helpers: Vec<SymbolId>,
    /// Each top-level symbol with a part that declares it, sorted.
    pub declarations: Vec<(SymbolId, u32)>,
    /// `import` and `export … from` first, in order of evaluation; then calls.
    pub imports: Vec<ImportRecord>,
    /// Sorted by name.
    pub exports: Vec<Export>,
    pub star_exports: Vec<ImportRecordId>,
    /// The names of the `export` statements that remain in `text` under `Format::Preserve`. They are not in `exports`.
    pub printed_export_names: Vec<Atom>,
    /// The referenced globals, which no top-level name may shadow.
    pub globals: Vec<Atom>,
    /// Sorted hashes of the names that are declared in nested scopes and could capture a top-level name.
    /// A name that ends in a digit also contributes its [`hash_numbered_name`].
    pub nested_names: Vec<u32>,
    /// The `name` of each `this.name` that is read outside classes, methods and prototypes.
    pub this_properties: Vec<Atom>,
    /// The top-level names that have no relocation. Unless the module is wrapped, the linker must avoid them.
    pub fixed_names: Vec<Atom>,
    /// The parameter list of the CommonJS wrapper, with the names that `text` uses.
    pub wrapper_parameters: String,
    /// When minifying: `Symbol::first_free_name` for the names that replace `require()` and `import()` calls.
    pub first_free_name: u32,
    /// The ranges of `text`, such as template literals, in which lines must not be indented.
    pub verbatim_ranges: Vec<TextRange>,
    /// The properties that `mangleProps` renames, and the properties that the new names must not collide with.
    pub mangled_props: Vec<Atom>,
    pub reserved_props: Vec<Atom>,
    /// Legal comments that are not printed inline.
    pub legal_comments: Vec<String>,
    /// Sorted by offset.
    pub mappings: Vec<Mapping>,
    pub mapping_names: Vec<Atom>,
    /// The line index of the source, if there are `mappings`.
    pub line_index: LineIndex,
    /// The source range of the URL in the `//# sourceMappingURL=` comment.
    pub source_map_url: Option<TextRange>,
}

/// A top-level statement or declarator: the unit of tree shaking. Its relocations are its dependencies.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The end indexes in `Object::text` and `Object::relocations`. A part starts where the previous part ends.
    pub text_end: u32,
    pub relocations_end: u32,
    pub kind: PartKind,
    pub side_effects: SideEffects,
    /// The final semicolon can be omitted before `}`.
    pub has_optional_semicolon: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    Statement,
    /// A function declaration, which stays outside a lazy module's wrapper.
    Function,
    /// A declaration that begins with this keyword, and can be merged with a following one of the same kind.
    Declaration(&'static str),
    /// A legal comment, which is live if any part of the module is.
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SideEffects {
    /// The part can be dropped when unused, and evaluated in any order.
    None,
    /// The part can be dropped when unused, but may read state that other modules change.
    ReadsState,
    /// As `ReadsState`, provided that these imported functions are marked `@__NO_SIDE_EFFECTS__`.
    CallsImports(Box<[SymbolId]>),
    WritesState,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Relocation {
    pub text: TextRange,
    pub kind: RelocationKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RelocationKind {
    Symbol(SymbolId, ReferenceContext),
    /// A whole `require()`, `require.resolve()` or `import()` call.
    Call(ImportRecordId),
    /// The keyword of a declaration of top-level names, which a lazy module turns into an assignment.
    /// An object pattern at the start of a statement then needs a prefix, so that it is not parsed as a block.
    Keyword {
        before_brace: bool,
    },
    /// Text that is needed only if the symbol is renamed. The relocations nested in that text follow this one.
    IfRenamed(SymbolId),
    /// An index into `mangled_props`.
    Property {
        index: u32,
        quoted: bool,
    },
    /// The quoted URL of the module's own asset.
    AssetUrl,
    Intrinsic(Intrinsic),
}

/// An expression whose value depends on the output file that a module ends up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Intrinsic {
    /// `import.meta` in ES module output, which the bundle of a classic worker cannot contain.
    ImportMeta,
    /// Whether the module is the entry point that the process was started with.
    IsMain,
}

impl Intrinsic {
    pub const ALL: [Self; 2] = [Self::ImportMeta, Self::IsMain];

    /// The text of the intrinsic in an object, and the helper name that represents it in the AST.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ImportMeta => "import.meta",
            Self::IsMain => "import.meta.main",
        }
    }
}

/// The syntax around a reference, which decides how a replacement has to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReferenceContext {
    Plain,
    /// A declaration, or the target of an assignment or of `delete`.
    Target,
    /// Called or used as a tag, so a property access would change `this`.
    Callee,
    /// Followed by `.` or `[`, or after `new`: a number needs parentheses.
    Object,
    /// After a sign or before `**`: a negative number needs parentheses.
    Operand,
    /// `{ a }`, in a literal or a pattern.
    Shorthand,
    /// `import { a }` and `export { a }`.
    ImportClause,
    ExportClause,
}

impl ReferenceContext {
    pub fn accepts_constant(self) -> bool {
        matches!(self, Self::Plain | Self::Object | Self::Operand)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub name: Atom,
    pub kind: SymbolKind,
    pub flags: SymbolFlags,
    /// When minifying: the index of the first short name that no local shadows at any reference to this symbol.
    pub first_free_name: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum SymbolKind {
    Declared,
    /// Declared, and always holds this primitive.
    Constant(Constant),
    /// Declared, and a TypeScript enum with these constant members, sorted by name.
    Enum(Box<[(Atom, Constant)]>),
    /// `export` is absent for `import * as`.
    Import {
        import: ImportRecordId,
        export: Option<Atom>,
        source: TextRange,
    },
    /// `object.name`, where `object` comes from an import and so may be a namespace or an enum.
    /// `object_len` is the length of the object in the text.
    Member {
        object: SymbolId,
        object_len: u32,
        source: TextRange,
    },
    /// `exports` or `module`, whose text is the wrapper's name for it.
    CommonJs,
    /// An export of the runtime.
    Helper,
    /// An export of a module in `Graph::injected`.
    Injected {
        file: u32,
        export: Atom,
    },
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct SymbolFlags: u16 {
        /// Visible to `eval`, `with` or other scripts.
        const MUST_NOT_BE_RENAMED = 1;
        const REASSIGNED = 1 << 1;
        const NO_SIDE_EFFECTS = 1 << 2;
        /// The declaration or an assigned value has a function that uses `this`, so `namespace.f()` differs from `f()`.
        const USES_THIS = 1 << 3;
        /// Declared as a function that never references `this`.
        const IGNORES_THIS = 1 << 15;
        /// An import in TypeScript that may name a type, so a missing export is not an error.
        const MAY_BE_TYPE = 1 << 4;
        /// Names a component in preserved JSX, so it must not begin with a lowercase letter.
        const CAPITALIZED = 1 << 5;
        /// Declared by a top-level function declaration, so it needs no `var` in a lazy module.
        const FUNCTION = 1 << 6;
        /// The name does not come from the source, so a nested scope could shadow it.
        const GENERATED = 1 << 7;
    }
}

/// A primitive, as it is printed.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub text: Box<str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Export {
    pub name: Atom,
    pub symbol: SymbolId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImportKind {
    Statement,
    Require,
    RequireResolve,
    Dynamic,
    /// `new URL(specifier, import.meta.url)`. The target is a separate output file, not a module of the importer's.
    Url(UrlUsage),
}

/// How the code uses `new URL(specifier, import.meta.url)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum UrlUsage {
    Asset,
    /// A worker, shared worker or worklet. `is_classic` is false only if it is known to load ES modules.
    Worker {
        is_classic: bool,
    },
    ServiceWorker {
        is_classic: bool,
    },
    /// `?url` on a style sheet, which is linked into a separate file.
    Stylesheet,
    /// `?inline` on a style sheet. The linked text replaces the specifier.
    StylesheetText,
}

impl ImportKind {
    /// The `kind` in plugin callbacks and in the metafile.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Statement => "import-statement",
            Self::Require => "require-call",
            Self::RequireResolve => "require-resolve",
            Self::Dynamic => "dynamic-import",
            Self::Url(_) => "url-token",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImportPhase {
    Defer,
    Source,
}

impl ImportPhase {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Defer => "defer",
            Self::Source => "source",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ImportRecord {
    pub specifier: Box<str>,
    pub kind: ImportKind,
    /// The specifier's literal in the source.
    pub source: TextRange,
    /// For a call, the specifier's literal in the text.
    pub printed_range: TextRange,
    /// The statement is part of `Object::text`, as under `Format::Preserve`.
    pub is_printed: bool,
    pub attributes: Option<Box<ImportAttributes>>,
    pub phase: Option<ImportPhase>,
    /// Inside `try`, or followed by `.catch`: an unresolved specifier fails at run time, not in the build.
    pub handles_errors: bool,
    /// `import "x"`, with no bindings as written.
    pub is_bare: bool,
    /// The specifier is a pattern with `*` and `**/*`, from a computed path in a call of this kind. The
    /// record is then a `Require` of a module that exports a function from a path to the result of that call.
    pub glob: Option<ImportKind>,
    /// For `import()`, the only exports that the caller can see, where that is certain.
    pub used_exports: Option<Box<[Atom]>>,
    /// Replaces `specifier`. The record is then a `Require` of a module that exports the location of these files.
    pub package_reference: Option<Box<PackageReference>>,
}

/// The files that a dependency reaches from its own location at run time. Paths are relative to its package's root.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PackageReference {
    /// Paths of files and directories, with `*` for each part that is computed at run time.
    Files(Arc<[String]>),
    /// The path of a script that may be run.
    Script(String),
    /// The argument of `require.resolve`.
    Resolved(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ImportAttributes {
    /// Written with `assert`, not `with`.
    pub is_assertion: bool,
    pub entries: Vec<(String, String)>,
}

impl ImportAttributes {
    /// Writes ` with { type: "json" }`, if the target supports that syntax.
    pub fn write(&self, out: &mut String, options: &CompileOptions) {
        let (keyword, feature) =
            if self.is_assertion { ("assert", Feature::ImportAssertions) } else { ("with", Feature::ImportAttributes) };
        if !options.target.supports(feature) {
            return;
        }
        let escaper = Escaper::from(options);
        let space = if options.minify.whitespace { "" } else { " " };
        let print_entry = |(key, value): &(String, String)| {
            let mut entry = String::new();
            escaper.write_key(&mut entry, key);
            format!("{entry}:{space}{}", escaper.quote_string(value))
        };
        let entries = self.entries.iter().map(print_entry).collect::<Vec<_>>().join(&format!(",{space}"));
        out.push_str(&format!("{space}{keyword}{space}{{{space}{entries}{space}}}"));
    }
}

/// Maps an offset in `Object::text` to an offset in the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapping {
    pub offset: u32,
    pub source_offset: u32,
    /// An index into `mapping_names`, perhaps with `IF_REPLACED`, or `NO_NAME`.
    pub name: u32,
}

impl Mapping {
    pub const NO_NAME: u32 = u32::MAX;
    /// The text has the original name, so the source map needs that name only if the linker renames the symbol.
    pub const IF_REPLACED: u32 = 1 << 31;
}

impl Object {
    pub fn get_symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    pub fn has_exports(&self) -> bool {
        !self.exports.is_empty() || !self.star_exports.is_empty() || self.has_export_keyword
    }

    /// Whether the code must run in strict mode.
    pub fn is_strict(&self) -> bool {
        self.is_strict_mode_sensitive && !self.is_data && !self.is_sloppy()
    }

    pub fn is_sloppy(&self) -> bool {
        !self.is_data && self.kind != ModuleKind::Esm && !self.has_use_strict
    }

    pub fn get_part_range(&self, part: usize) -> std::ops::Range<usize> {
        part.checked_sub(1).map_or(0, |previous| self.parts[previous].text_end as usize)
            ..self.parts[part].text_end as usize
    }

    pub fn get_part_relocations(&self, part: usize) -> &[Relocation] {
        let start = part.checked_sub(1).map_or(0, |previous| self.parts[previous].relocations_end);
        &self.relocations[start as usize..self.parts[part].relocations_end as usize]
    }

    pub fn iter_declaring_parts(&self, symbol: SymbolId) -> impl Iterator<Item = u32> {
        let first = self.declarations.partition_point(|&(declared, _)| declared < symbol);
        self.declarations[first..].iter().take_while(move |&&(declared, _)| declared == symbol).map(|&(_, part)| part)
    }

    pub fn find_export(&self, name: &str) -> Option<SymbolId> {
        let index = self.exports.binary_search_by(|export| export.name.as_str().cmp(name));
        Some(self.exports[index.ok()?].symbol)
    }
}

pub(crate) fn hash_name(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

/// One hash for all the names that differ from `name` only in a numeric suffix.
pub(crate) fn hash_numbered_name(name: &str) -> u32 {
    !hash_name(name.trim_end_matches(|c: char| c.is_ascii_digit()))
}
