//! Prints a bound tree in esbuild's format, and records parts, relocations and mappings in the same pass.
//!
//! The tree has no parentheses: the printer adds those that precedence and position require.

mod class;
mod expr;
mod function;
mod identifiers;
mod import_calls;
mod import_usage;
mod jsx;
mod keep_names;
mod literal;
mod mappings;
mod module;
mod module_syntax;
mod operators;
mod output;
mod parallel;
mod pattern;
mod static_imports;
mod stmt;
mod symbol_table;
mod symbols;
mod writer;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::Module;

use self::import_usage::ImportCallUsage;
use self::output::Output;
use self::symbol_table::SymbolTable;
use super::minify::TopLevel;
use super::names::Names;
use super::parse::comments::{self, Comments};
use super::semantic::bind::ModuleInfo;
use super::semantic::scopes::{BindingId, Scopes};
use super::{CompileInput, DeclaredModuleKind, LARGE_SOURCE_BYTES, span_to_range};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::Escaper;
use crate::base::source::TextRange;
use crate::ir::object::{ModuleKind, Object};
use crate::options::{CompileOptions, LegalComments, SourceMapMode};

/// A printer on another thread shares `context`, starts from a clone of `enclosing`, and returns its `output`.
struct Printer<'a> {
    context: PrintContext<'a>,
    enclosing: EnclosingState,
    output: Output,
    /// The module's metadata, parts and exports. Nothing that can be printed in parallel writes to it.
    object: Object,
    escaper: Escaper,
    offsets: TokenOffsets,
    line: LineTracker,
    /// The comments that are not printed yet, in reverse source order.
    pending_comments: Vec<TextRange>,
    import_call_usage: ImportCallUsage,
    /// Whether a binding is named `NaN` or `Infinity`. Computed on first use.
    shadows_number_globals: Option<bool>,
}

/// The read-only inputs of the printer.
#[derive(Clone, Copy)]
struct PrintContext<'a> {
    input: CompileInput<'a>,
    options: &'a CompileOptions,
    source: &'a str,
    source_comments: &'a Comments,
    scopes: &'a Scopes,
    names: &'a Names,
    module_kind: ModuleKind,
    top_level: TopLevel,
    /// `minifyWhitespace`.
    is_compact: bool,
    has_mappings: bool,
}

/// The state that a node inherits from its ancestors.
#[derive(Clone, Default)]
struct EnclosingState {
    indent: usize,
    /// The inner and outer binding of each enclosing class declaration. Both are printed with the outer one's name.
    class_bindings: Vec<(BindingId, BindingId)>,
    /// The private names in scope, by the index of their short name. A name that shadows another gets the same index,
    /// so it still shadows that name after minification.
    private_names: IndexSet<Atom, FxBuildHasher>,
    labels: Vec<Atom>,
    is_in_function: bool,
    is_in_with: bool,
    /// In the `try` block of a statement with a `catch` clause, within the current function.
    is_in_try: bool,
    /// In a statement list that is already being printed in parallel.
    is_in_partition: bool,
}

/// The latest output offsets at which some tokens need parentheses or a space to be parsed correctly.
struct TokenOffsets {
    statement_start: usize,
    arrow_body_start: usize,
    default_export_start: usize,
    loop_head_start: usize,
    /// The end of a regular expression, or of a name that ends in `\u{…}`. A following word would extend either.
    regex_end: usize,
    integer_end: usize,
}

impl TokenOffsets {
    const UNSET: Self = Self {
        statement_start: usize::MAX,
        arrow_body_start: usize::MAX,
        default_export_start: usize::MAX,
        loop_head_start: usize::MAX,
        regex_end: usize::MAX,
        integer_end: usize::MAX,
    };
}

/// Finds the start of the current output line incrementally, for `lineLimit`.
#[derive(Default)]
struct LineTracker {
    /// The start of the last line before `scanned_end`.
    start: usize,
    scanned_end: usize,
}

impl<'a> Printer<'a> {
    /// Reserves capacity for the output of `source_bytes` bytes of source, to avoid repeated reallocation.
    fn new(context: PrintContext<'a>, enclosing: EnclosingState, symbols: SymbolTable, source_bytes: usize) -> Self {
        Self {
            context,
            enclosing,
            output: Output::new(symbols, source_bytes, context.has_mappings),
            object: Object::default(),
            escaper: Escaper::from(context.options),
            offsets: TokenOffsets::UNSET,
            line: LineTracker::default(),
            pending_comments: Vec::new(),
            import_call_usage: ImportCallUsage::default(),
            shadows_number_globals: None,
        }
    }

    /// Selects the comments to print in their source position, and those that the linker collects as legal comments.
    fn select_comments(&mut self) {
        let PrintContext { options, source, source_comments, .. } = self.context;
        for &comment in &source_comments.between_statements {
            match (comments::is_legal(&source[comment.to_range()]), options.legal_comments) {
                (false, _) if options.bundle || options.minify.whitespace => {}
                (false, _) | (true, LegalComments::Inline) => self.pending_comments.push(comment),
                (true, LegalComments::None) => {}
                (true, _) => self.object.legal_comments.push(writer::dedent_comment(source, comment)),
            }
        }
        self.pending_comments.reverse();
    }
}

pub(super) fn print_module(
    module: &Module,
    scopes: &Scopes,
    names: &Names,
    mut facts: ModuleInfo,
    top_level: TopLevel,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) -> Object {
    let source_comments = std::mem::take(&mut facts.comments);
    let context = PrintContext {
        input,
        options: input.options,
        source: &input.source.text,
        source_comments: &source_comments,
        scopes,
        names,
        module_kind: facts.kind,
        top_level,
        is_compact: input.options.minify.whitespace,
        has_mappings: input.options.source_map != SourceMapMode::None,
    };
    let mut printer = Printer::new(context, EnclosingState::default(), SymbolTable::default(), context.source.len());
    printer.object = Object {
        kind: facts.kind,
        is_node_esm: input.declared_kind == DeclaredModuleKind::Esm,
        has_use_strict: facts.has_use_strict,
        has_export_keyword: facts.has_export_keyword,
        is_strict_mode_sensitive: facts.is_strict_mode_sensitive,
        is_data: input.syntax.is_value_module(),
        directives: std::mem::take(&mut facts.directives),
        hashbang: module.shebang.as_ref().map(|line| format!("#!{line}")),
        top_level_await: facts.top_level_await.map(span_to_range),
        reserved_props: std::mem::take(&mut facts.reserved_props),
        first_free_name: names.get_first_free_helper_name(),
        source_map_url: if context.has_mappings { source_comments.source_map_url } else { None },
        ..Object::default()
    };
    printer.select_comments();
    printer.add_top_level_symbols(module);
    printer.print_module_body(module);
    printer.finish_symbols(&facts);

    let Printer { mut object, output, .. } = printer;
    output.move_into(&mut object, diagnostics);
    facts.urls.assign_usages(&mut object.imports);
    // Shrinking copies the buffer, and the unused pages of a large buffer were never committed.
    if context.source.len() < LARGE_SOURCE_BYTES {
        object.text.shrink_to_fit();
        object.relocations.shrink_to_fit();
        object.mappings.shrink_to_fit();
    }
    object
}
