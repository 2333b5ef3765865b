//! Which of the parser's diagnostics are reported, and in what words. The common ones read as esbuild's do.

use swc_next_ecma_ast::{Diagnostic as ParserDiagnostic, Lang};

use crate::base::diagnostics::Diagnostic;
use crate::base::source::{Source, TextRange};

/// The starts of the type checker's errors that the parser reports too, in code that has one meaning without its
/// types. The parser still builds the whole tree.
const IGNORED_PREFIXES: [&str; 9] = [
    "An implementation cannot be declared in ambient contexts",
    "A 'set' accessor cannot have a return type annotation",
    "A definite assignment assertion is not permitted",
    "A parameter initializer is only allowed",
    "An index signature must have exactly one parameter",
    "An unparenthesized `as` or `satisfies` expression",
    "'in' modifier must precede",
    "Duplicate or incompatible class member modifier",
    "A type parameter list cannot be empty",
];

/// The starts of the parser's diagnostics, each with esbuild's text for it.
const REWORDINGS: [(&str, &str); 8] = [
    ("Unterminated template literal", "Unterminated string literal"),
    ("Unterminated regular expression", "Unterminated regular expression"),
    ("Line terminator not allowed in regular expression", "Unterminated regular expression"),
    ("Unterminated multi-line comment", "Expected \"*/\" to terminate multi-line comment"),
    ("Invalid operand for increment", "Invalid assignment target"),
    ("Invalid assignment target", "Invalid assignment target"),
    ("Await expressions are only allowed", "\"await\" can only be used inside an \"async\" function"),
    ("Shorthand property cannot have a default value", "Unexpected \"=\""),
];

pub(super) fn is_ignored(diagnostic: &ParserDiagnostic, lang: Lang) -> bool {
    // The binder knows whether the module is CommonJS.
    diagnostic.message.starts_with("'return' statement is only valid")
        || lang.is_typescript() && IGNORED_PREFIXES.iter().any(|prefix| diagnostic.message.starts_with(prefix))
}

pub(super) fn convert_diagnostic(diagnostic: &ParserDiagnostic, source: &Source, lang: Lang) -> Diagnostic {
    let start = source.text.floor_char_boundary(diagnostic.span.start as usize);
    let end = source.text.ceil_char_boundary(diagnostic.span.end as usize).max(start);
    let (token, message) = (&source.text[start..end], &*diagnostic.message);
    let mut location = source.get_location(TextRange::new(start, end));
    let found = if start == source.text.len() { "end of file".to_owned() } else { format!("{token:?}") };
    let text = if message.starts_with("Unexpected token") {
        if token == "<" && lang == Lang::Js {
            let note = "Use the \"jsx\" loader for this file, for example with `loader: { '.js': 'jsx' }`.";
            return Diagnostic::error("The JSX syntax extension is not currently enabled")
                .with_location(location)
                .with_note(note, None);
        }
        format!("Unexpected {found}")
    } else if let Some(expected) = get_expected_token(message) {
        location.suggestion = expected.to_owned();
        format!("Expected {expected:?} but found {found}")
    } else if ["Expected an identifier", "is reserved", "'await' cannot be used as"]
        .iter()
        .any(|part| message.contains(part))
    {
        format!("Expected identifier but found {found}")
    } else if let Some((_, text)) = REWORDINGS.iter().find(|(prefix, _)| message.starts_with(prefix)) {
        (*text).to_owned()
    } else {
        message.to_owned()
    };
    Diagnostic::error(text).with_location(location)
}

/// The token that `message` reports as missing. Of `',' or ')'`, it is the bracket.
fn get_expected_token(message: &str) -> Option<&str> {
    if message.starts_with("Expected a semicolon") {
        return Some(";");
    }
    let quoted = message.strip_prefix("Expected ',' or '").or_else(|| message.strip_prefix("Expected '"))?;
    Some(quoted.split_once('\'')?.0)
}
