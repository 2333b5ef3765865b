//! The JavaScript compiler, from source text to an [`Object`]: parse, bind (which also runs the transforms and folds
//! constants), lower, minify, choose names, print.

mod ast;
mod deferred_drop;
mod lower;
mod minify;
mod names;
mod parse;
mod print;
mod semantic;
pub(crate) mod transform;

use swc_core::common::Span;
use swc_core::ecma::ast::Module;

use self::minify::TopLevel;
use self::names::Names;
use self::parse::{Parsed, value_module};
use self::semantic::bind;
pub(crate) use self::transform::define::{parse_defines, parse_global_name};
use self::transform::package_paths::PackagePaths;
use self::transform::{jest, refresh};
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::line_index::LineIndex;
use crate::base::source::{Source, TextRange};
use crate::base::{allocator, pool, stack};
use crate::ir::object::{ImportKind, ModuleKind, Object};
use crate::options::{CompileOptions, FileOptions, Format, Injection, SourceMapMode};

/// The tree of a larger source does not fit in the CPU cache, and the module is likely to be on the critical path.
const LARGE_SOURCE_BYTES: usize = 1 << 20;
/// From this size on, several threads compile one module.
const MIN_PARALLEL_SOURCE_BYTES: usize = 2 * LARGE_SOURCE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Syntax {
    Js,
    Jsx,
    Ts,
    Tsx,
    /// JSON. The value is the default export, and an object's keys are named exports.
    Json,
    /// As `Json`, with only the default export.
    JsonDefaultOnly,
    /// As `JsonDefaultOnly`, for a validated value of `define`, which may have JavaScript syntax such as BigInt.
    DefineValue,
    /// As `Json`, but any JavaScript expression, which can reference the runtime's helpers.
    Value,
    /// Exports the URL of the module's asset; the text is ignored.
    AssetUrl,
    /// JavaScript that can reference the runtime's helpers without importing them.
    Runtime,
}

impl Syntax {
    fn is_typescript(self) -> bool {
        matches!(self, Self::Ts | Self::Tsx)
    }

    fn has_jsx(self) -> bool {
        matches!(self, Self::Jsx | Self::Tsx)
    }

    fn is_value_module(self) -> bool {
        matches!(self, Self::Json | Self::JsonDefaultOnly | Self::DefineValue | Self::Value | Self::AssetUrl)
    }

    fn can_reference_helpers(self) -> bool {
        matches!(self, Self::Value | Self::Runtime)
    }
}

/// The module kind that a file's extension or package.json declares. For a value module, `CommonJs` selects
/// `module.exports = value`, which is needed if any module calls `require` for the value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum DeclaredModuleKind {
    #[default]
    Unknown,
    Esm,
    CommonJs,
}

#[derive(Clone, Copy)]
pub(crate) struct CompileInput<'a> {
    pub source: &'a Source,
    pub syntax: Syntax,
    pub declared_kind: DeclaredModuleKind,
    pub options: &'a CompileOptions,
    pub file: &'a FileOptions,
    pub injections: &'a [Injection],
}

impl CompileInput<'_> {
    /// An `inject` file is linked into other modules even when those preserve their format.
    fn get_format(&self) -> Format {
        if self.file.is_injected && self.options.format == Format::Preserve { Format::Esm } else { self.options.format }
    }

    fn create_error(&self, span: Span, text: impl Into<String>) -> Diagnostic {
        Diagnostic::error(text).with_location(self.source.get_location(span_to_range(span)))
    }
}

fn span_to_range(span: Span) -> TextRange {
    TextRange { start: ast::position_to_offset(span.lo), end: ast::position_to_offset(span.hi) }
}

/// Returns an empty object if there are errors. Never panics, and uses little of the caller's stack.
pub(crate) fn compile_source(input: CompileInput) -> (Object, Vec<Diagnostic>) {
    let parsed = if input.syntax.is_value_module() {
        value_module::parse_value_module(input)
    } else {
        parse::parse_module(input)
    };
    compile_parsed(parsed, input)
}

fn compile_parsed(parsed: Result<Parsed<Module>, Vec<Diagnostic>>, input: CompileInput) -> (Object, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let compile_tree = |parsed| compile_with_line_index(parsed, input, &mut diagnostics);
    let object = match parsed.and_then(|parsed| parsed.consume(input.source, compile_tree)) {
        Ok(object) => object,
        Err(errors) => {
            diagnostics.extend(errors);
            None
        }
    };
    // Generated names are interned in a thread-local table, which would otherwise grow without bound.
    swc_core::atoms::hstr::drop_global_atom_store();
    (object.unwrap_or_default(), diagnostics)
}

/// Returns an object that has only the import statements that `input` evaluates.
pub(crate) fn compile_imports(input: CompileInput) -> Object {
    // Depending on the rest of the code, TypeScript removes imports, and JSX and `inject` add them.
    let (Object { mut imports, .. }, _) = if input.syntax == Syntax::Js && input.injections.is_empty() {
        compile_parsed(parse::parse_import_statements(input.source), input)
    } else {
        compile_source(input)
    };
    imports.retain(|import| import.kind == ImportKind::Statement && import.phase.is_none());
    Object { kind: ModuleKind::Esm, imports, ..Object::default() }
}

/// Runs `work` on a stack of at least `stack_bytes`. A panic becomes an error in `source`.
fn run_on_compiler_stack<T>(
    source: &Source,
    stack_bytes: usize,
    work: impl FnOnce() -> T,
) -> Result<T, Vec<Diagnostic>> {
    stack::run_on_stack(stack_bytes, work).map_err(|reason| {
        let text = format!("Internal error while compiling {}: {reason}", source.display_path);
        vec![Diagnostic::error(text).with_location(source.get_location(TextRange::default()))]
    })
}

/// For a large source, another thread builds the line index and pre-faults memory during compilation.
fn compile_with_line_index(
    parsed: Parsed<Module>,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Object> {
    let text = &input.source.text;
    let has_source_map = input.options.source_map != SourceMapMode::None;
    let is_parallel = text.len() >= MIN_PARALLEL_SOURCE_BYTES;
    let build_line_index = || {
        let line_index = if has_source_map { LineIndex::from_script(text) } else { LineIndex::default() };
        if is_parallel {
            // An estimate of the memory that printing and linking need.
            allocator::prefault_pages(text.len() * if has_source_map { 5 } else { 3 }, || true);
        }
        line_index
    };
    let (object, line_index) =
        pool::run_with_worker(is_parallel, || compile_ast(parsed, input, diagnostics), build_line_index);
    Some(Object { line_index, ..object? })
}

fn compile_ast(parsed: Parsed<Module>, input: CompileInput, diagnostics: &mut Vec<Diagnostic>) -> Option<Object> {
    let Parsed { tree: mut module, is_module, comments, .. } = parsed;
    let options = input.options;
    let coverage = jest::instrument_module(&mut module, &comments, input);
    refresh::instrument_module(&mut module, &comments, input);
    let (mut scopes, mut info) = bind::bind_module(&mut module, is_module, comments, input, diagnostics);
    let package_paths = PackagePaths::transform_module(&mut module, &scopes, input);
    if package_paths.has_rewrites() && !has_errors(diagnostics) {
        scopes = bind::rebind_module(&mut module, &scopes, &mut info, input, diagnostics);
    }
    let may_need_lowering =
        options.target.has_unsupported_syntax() || info.has_typescript_classes || info.has_top_level_using;
    let needs = lower::Requirements { typescript_classes: info.has_typescript_classes };
    if may_need_lowering
        && !has_errors(diagnostics)
        && lower::lower_module(&mut module, &scopes, input, needs, diagnostics)
    {
        scopes = bind::rebind_module(&mut module, &scopes, &mut info, input, diagnostics);
    }
    if has_errors(diagnostics) {
        return None;
    }
    if let Some(jest_options) = options.jest {
        jest::transform_module(&mut module, &mut scopes, &mut info, jest_options, input, diagnostics);
    }
    let is_single_part =
        info.kind == ModuleKind::CommonJs || input.get_format() == Format::Preserve && !options.tree_shaking;
    let top_level = if is_single_part { TopLevel::Local } else { TopLevel::Parts };
    if options.minify.syntax {
        minify::minify_syntax(&mut module, &mut scopes, options, top_level);
    }
    let names = Names::assign(&scopes, options, top_level);
    let mut object = print::print_module(&module, &scopes, &names, info, top_level, input, diagnostics);
    package_paths.annotate_object(&mut object);
    if let Some(coverage) = coverage {
        coverage.append_accessor(&mut object);
    }
    deferred_drop::drop_module(module, &input.source.text);
    (!has_errors(diagnostics)).then_some(object)
}
