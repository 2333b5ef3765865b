//! Source text to [`Stylesheet`].

use rustc_hash::FxHashMap;

use super::lower::Targets;
use super::token::Token;
use super::tree::{Text, Tree};
use super::{Scoping, lower, minify, modules, namespaces, parse, print};
use crate::base::diagnostics::{Diagnostic, Location, Severity};
use crate::base::source::{Source, TextRange};
use crate::base::stack::run_on_large_stack;
use crate::ir::stylesheet::{ImportConditions, StyleImport, StyleImportKind, Stylesheet};
use crate::options::CompileOptions;

/// The state that the passes over one file share.
pub(super) struct Compilation<'a> {
    pub source: &'a Source,
    pub scoping: Scoping,
    pub tree: Tree,
    pub sheet: Stylesheet,
    pub diagnostics: Vec<Diagnostic>,
    import_indices: FxHashMap<(String, StyleImportKind), u32>,
}

impl Compilation<'_> {
    pub fn get_location(&self, token: Token) -> Location {
        let start = token.get_source_offset() as usize;
        // The length of a generated token is not the length of anything in the source.
        let length = if token.start as usize == start { token.len() } else { 0 };
        self.source.get_location(TextRange::new(start, self.source.text.floor_char_boundary(start + length)))
    }

    #[cold]
    pub fn add_warning(&mut self, token: Token, text: &str) {
        self.diagnostics.push(Diagnostic::warning("css-syntax-error", text).with_location(self.get_location(token)));
    }

    /// Returns the index in `sheet.imports`, which has each `specifier` and `kind` once.
    pub fn add_import(&mut self, specifier: String, kind: StyleImportKind, token: Token) -> u32 {
        let imports = &mut self.sheet.imports;
        *self.import_indices.entry((specifier, kind)).or_insert_with_key(|(specifier, _)| {
            let source = TextRange { start: token.start, end: token.end };
            imports.push(StyleImport {
                specifier: specifier.clone(),
                kind,
                source,
                conditions: ImportConditions::default(),
            });
            imports.len() as u32 - 1
        })
    }
}

/// The style sheet is empty if there are errors. Never panics, and needs little of the caller's stack.
pub(crate) fn compile_style(
    source: &Source,
    scoping: Scoping,
    options: &CompileOptions,
) -> (Stylesheet, Vec<Diagnostic>) {
    let error = match run_on_large_stack(|| run_passes(source, scoping, options)) {
        Ok(Ok((sheet, mut warnings))) => {
            if source.is_in_node_modules() {
                for warning in &mut warnings {
                    warning.severity = Severity::Debug;
                }
            }
            return (sheet, warnings);
        }
        Ok(Err(error)) => error,
        Err(panic) => Diagnostic::error(format!("Internal error while compiling {}: {panic}", source.display_path)),
    };
    (Stylesheet::default(), vec![error])
}

fn run_passes(
    source: &Source,
    scoping: Scoping,
    options: &CompileOptions,
) -> Result<(Stylesheet, Vec<Diagnostic>), Diagnostic> {
    let mut compilation = Compilation {
        source,
        scoping,
        tree: Tree { text: Text::new(&source.text), tokens: Vec::with_capacity(source.text.len() / 5) },
        sheet: Stylesheet::default(),
        diagnostics: Vec::new(),
        import_indices: FxHashMap::default(),
    };
    let targets = Targets::from_options(options);
    let mut rules = parse::parse_stylesheet(&mut compilation)?;
    if scoping != Scoping::None {
        modules::localize_names(&mut compilation, &mut rules);
    }
    if targets.needs_lowering() {
        rules = lower::lower_rules(&mut compilation, &targets, rules)?;
    }
    if options.bundle {
        namespaces::isolate_namespaces(&mut compilation.tree, &mut rules);
    }
    if options.minify.syntax {
        minify::minify_rules(&mut compilation.tree, &targets, &mut rules);
    }
    print::print_stylesheet(&compilation.tree, &rules, options, &mut compilation.sheet);
    Ok((compilation.sheet, compilation.diagnostics))
}
