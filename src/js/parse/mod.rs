//! Source text to swc_core's syntax tree. SWC Next's parser builds a flat tree, which `convert` converts.
//!
//! Invariant: no other module knows the `swc_next_*` crates.

pub(crate) mod comments;
mod convert;
mod errors;
mod jsx_text;
mod limits;
mod private_type_queries;
pub(crate) mod value_module;

use std::mem::ManuallyDrop;

use swc_core::ecma::ast::{Expr, Module};
use swc_next_allocator::Allocator;
use swc_next_ecma_ast::{Ast, Diagnostic as ParserDiagnostic, Lang, SourceType};
use swc_next_ecma_parser::{CommentMode, FragmentContext, Options, Parser};

use self::comments::Comments;
use self::convert::{Converter, EarlyError, Summary};
use self::limits::{Budget, ExceededLimit, MAX_STACK_BYTES, PARSER_STACK_BYTES, SHALLOW_STACK_BYTES};
use super::{CompileInput, DeclaredModuleKind, LARGE_SOURCE_BYTES, Syntax, run_on_compiler_stack};
use crate::base::allocator::with_bump_allocator;
use crate::base::diagnostics::Diagnostic;
use crate::base::source::{Source, TextRange};
use crate::base::stack::StackLimit;

pub(super) struct Parsed<T> {
    pub tree: T,
    /// It is declared an ES module, or has `import`, `export`, `import.meta` or a top-level `await`.
    pub is_module: bool,
    pub comments: Comments,
    /// The stack that a walk over `tree` needs. Dropping it is such a walk.
    pub stack_bytes: usize,
}

/// A script is returned as a module with no imports or exports. Needs little of the caller's stack.
pub(super) fn parse_module(input: CompileInput) -> Result<Parsed<Module>, Vec<Diagnostic>> {
    let source = input.source;
    let is_declared_esm = input.declared_kind == DeclaredModuleKind::Esm;
    let request = Request {
        source_type: if is_declared_esm { SourceType::Module } else { SourceType::Unambiguous },
        is_strict: is_declared_esm || input.file.always_strict,
        ignores_annotations: input.options.ignore_annotations,
        ..Request::new(source, input.syntax, input.syntax.is_typescript() && input.file.emit_decorator_metadata)
    };
    let (mut parsed, has_await_identifier) = request.parse::<Module>()?;
    // In `await (a)` the parser takes `await` for a variable. It is the operator if the file is a valid module.
    if has_await_identifier && let Ok((module, _)) = (Request { source_type: SourceType::Module, ..request }).parse() {
        std::mem::replace(&mut parsed, module).consume(source, drop)?;
    }
    parsed.is_module |= is_declared_esm || parsed.tree.body.iter().any(|item| item.is_module_decl());
    Ok(parsed)
}

/// Parses the whole of `source` as one expression. Needs little of the caller's stack.
pub(super) fn parse_expression(source: &Source) -> Result<Parsed<Box<Expr>>, Vec<Diagnostic>> {
    Ok(Request { source_type: SourceType::Module, ..Request::new(source, Syntax::Js, false) }.parse()?.0)
}

/// Parses a JavaScript module, and converts only its `import` and `export … from` statements.
pub(super) fn parse_import_statements(source: &Source) -> Result<Parsed<Module>, Vec<Diagnostic>> {
    let (Parsed { tree: ImportStatements(tree), stack_bytes, .. }, _) =
        Request::new(source, Syntax::Js, false).parse()?;
    Ok(Parsed { tree, is_module: true, comments: Comments::default(), stack_bytes })
}

/// Parses a TypeScript module or declaration file with its types. Needs little of the caller's stack.
pub(super) fn parse_with_types(source: &Source, syntax: Syntax) -> Result<Parsed<Module>, Vec<Diagnostic>> {
    Ok(Request::new(source, syntax, true).parse()?.0)
}

impl<T> Parsed<T> {
    /// Runs `work` on a stack that is large enough for the tree.
    pub fn consume<R>(self, source: &Source, work: impl FnOnce(Self) -> R) -> Result<R, Vec<Diagnostic>> {
        // If that stack cannot be reserved, the tree is leaked: dropping it would overflow the caller's.
        let (stack_bytes, parsed) = (self.stack_bytes, ManuallyDrop::new(self));
        run_on_compiler_stack(source, stack_bytes, || work(ManuallyDrop::into_inner(parsed)))
    }
}

/// A goal symbol of the grammar.
trait Goal: Sized {
    fn parse_flat<'a>(parser: Parser<'a, &Budget>) -> Result<Ast<'a>, Vec<ParserDiagnostic<'a>>>;
    fn convert(converter: &mut Converter, ast: &Ast) -> Self;
}

impl Goal for Module {
    fn parse_flat<'a>(parser: Parser<'a, &Budget>) -> Result<Ast<'a>, Vec<ParserDiagnostic<'a>>> {
        let mut result = parser.parse();
        let lang = result.ast.lang();
        // After an error that it cannot recover from, the parser returns an empty program.
        if !result.ast.root_program().body(&result.ast).is_empty()
            || result.diagnostics.iter().any(|diagnostic| !errors::is_ignored(diagnostic, lang))
        {
            result.diagnostics.retain(|diagnostic| !errors::is_ignored(diagnostic, lang));
        }
        if result.diagnostics.is_empty() { Ok(result.ast) } else { Err(result.diagnostics) }
    }

    fn convert(converter: &mut Converter, ast: &Ast) -> Self {
        converter.convert_program(ast.root_program())
    }
}

struct ImportStatements(Module);

impl Goal for ImportStatements {
    fn parse_flat<'a>(parser: Parser<'a, &Budget>) -> Result<Ast<'a>, Vec<ParserDiagnostic<'a>>> {
        Module::parse_flat(parser)
    }

    fn convert(converter: &mut Converter, ast: &Ast) -> Self {
        Self(converter.convert_import_statements(ast.root_program()))
    }
}

impl Goal for Box<Expr> {
    fn parse_flat<'a>(parser: Parser<'a, &Budget>) -> Result<Ast<'a>, Vec<ParserDiagnostic<'a>>> {
        parser.parse_expression_fragment(FragmentContext::TopLevel)
    }

    fn convert(converter: &mut Converter, ast: &Ast) -> Self {
        converter.convert_expr(ast.root_expression())
    }
}

#[derive(Clone, Copy)]
struct Request<'a> {
    source: &'a Source,
    lang: Lang,
    source_type: SourceType,
    keeps_types: bool,
    /// The code is strict even without a directive or module syntax.
    is_strict: bool,
    ignores_annotations: bool,
}

enum Failure {
    Syntax(Diagnostic),
    /// The limit was exceeded in the parser, at an unknown offset.
    Parser(ExceededLimit),
    ConverterStack(Diagnostic),
}

impl<'s> Request<'s> {
    fn new(source: &'s Source, syntax: Syntax, keeps_types: bool) -> Self {
        let lang = match syntax {
            Syntax::Ts if keeps_types && Lang::from_path(&source.path) == Lang::Dts => Lang::Dts,
            Syntax::Ts => Lang::Ts,
            Syntax::Tsx => Lang::Tsx,
            Syntax::Jsx => Lang::Jsx,
            _ => Lang::Js,
        };
        let source_type = SourceType::Unambiguous;
        Self { source, lang, source_type, keeps_types, is_strict: false, ignores_annotations: false }
    }

    /// Also returns whether the code uses `await` as a name.
    fn parse<G: Goal>(self) -> Result<(Parsed<G>, bool), Vec<Diagnostic>> {
        let shallow_attempt = || self.parse_and_convert(SHALLOW_STACK_BYTES, SHALLOW_STACK_BYTES);
        let deep_attempt = || self.parse_and_convert(PARSER_STACK_BYTES, MAX_STACK_BYTES - SHALLOW_STACK_BYTES);
        let mut result = run_on_compiler_stack(self.source, 0, shallow_attempt)?;
        if let Err(Failure::Parser(ExceededLimit::Stack) | Failure::ConverterStack(_)) = result {
            result = run_on_compiler_stack(self.source, MAX_STACK_BYTES, deep_attempt)?;
        }
        match result {
            Ok(parsed) => Ok(parsed),
            Err(Failure::Syntax(diagnostic) | Failure::ConverterStack(diagnostic)) => Err(vec![diagnostic]),
            Err(Failure::Parser(limit)) => {
                // Only code that is nested thousands of levels deep exceeds a sixteenth, and it does so much sooner.
                let exceeds_limit =
                    |text: &str| self.run_parser::<G>(&Allocator::new(), text, PARSER_STACK_BYTES / 16).is_err();
                let offset = run_on_compiler_stack(self.source, MAX_STACK_BYTES, || {
                    limits::find_limit_offset(&self.source.text, exceeds_limit)
                })?;
                Err(vec![
                    Diagnostic::error(limit.get_text())
                        .with_location(self.source.get_location(TextRange::new(offset, offset))),
                ])
            }
        }
    }

    fn run_parser<'a, G: Goal>(
        self,
        arena: &'a Allocator,
        text: &'a str,
        stack_bytes: usize,
    ) -> Result<Result<Ast<'a>, Vec<ParserDiagnostic<'a>>>, ExceededLimit> {
        // Without `preserve_parens` the parser makes a second pass to remove them.
        let options = Options {
            source_type: self.source_type,
            lang: self.lang,
            preserve_parens: true,
            comments: CommentMode::Flat,
        };
        limits::run_within_limits(text.len(), stack_bytes, |budget| {
            G::parse_flat(Parser::init(arena, text, options, budget))
        })
    }

    /// Returns the text to parse if it differs from the source. See [`private_type_queries`].
    fn mask_private_type_queries<G: Goal>(self, stack_bytes: usize) -> Result<Option<String>, ExceededLimit> {
        let text = &self.source.text;
        let mut names =
            if self.lang.is_typescript() { private_type_queries::find_candidates(text) } else { Vec::new() };
        if names.is_empty() {
            return Ok(None);
        }
        let (arena, trial_text) = (Allocator::new(), private_type_queries::mask_names(text, &names));
        // After a syntax error every candidate stays masked, so that the same error is reported.
        if let Ok(trial_ast) = self.run_parser::<G>(&arena, &trial_text, stack_bytes)? {
            private_type_queries::retain_type_names(&mut names, &trial_ast);
        }
        Ok(Some(private_type_queries::mask_names(text, &names)))
    }

    fn parse_and_convert<G: Goal>(
        self,
        parser_stack_bytes: usize,
        converter_stack_bytes: usize,
    ) -> Result<(Parsed<G>, bool), Failure> {
        let masked_text = self.mask_private_type_queries::<G>(parser_stack_bytes).map_err(Failure::Parser)?;
        let (arena, text) = (Allocator::new(), masked_text.as_deref().unwrap_or(&self.source.text));
        let ast = self.run_parser::<G>(&arena, text, parser_stack_bytes).map_err(Failure::Parser)?.map_err(
            |diagnostics| Failure::Syntax(errors::convert_diagnostic(&diagnostics[0], self.source, self.lang)),
        )?;
        let ranges =
            ast.comments().iter().map(|comment| TextRange { start: comment.span.start, end: comment.span.end });
        let mut comments = Comments::classify(text, ranges.collect());
        if self.ignores_annotations {
            comments.clear_side_effect_annotations();
        }
        let (tree, summary): (G, Summary) = with_bump_allocator(text.len() < LARGE_SOURCE_BYTES, |bump_allocator| {
            let stack_limit = StackLimit::from_allowed_bytes(converter_stack_bytes);
            let mut converter = Converter::new(&ast, &comments, self.keeps_types, bump_allocator, stack_limit);
            (G::convert(&mut converter, &ast), converter.into_summary())
        });
        let is_strict = self.is_strict || summary.has_module_syntax;
        let strict_mode_error = if is_strict { summary.strict_mode_error } else { None };
        if let Some(EarlyError { range, text }) = summary.error.or(strict_mode_error) {
            let diagnostic = Diagnostic::error(text).with_location(self.source.get_location(range));
            return Err(if summary.exceeds_stack {
                Failure::ConverterStack(diagnostic)
            } else {
                Failure::Syntax(diagnostic)
            });
        }
        comments.between_statements = summary.statement_comments;
        comments.in_import_calls = summary.import_call_comments;
        let stack_bytes = limits::get_required_stack_bytes(summary.max_depth, summary.max_width);
        Ok((Parsed { tree, is_module: summary.has_module_syntax, comments, stack_bytes }, summary.has_await_identifier))
    }
}
