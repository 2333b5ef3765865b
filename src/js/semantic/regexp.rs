//! Validates regular expression literals.

use std::sync::LazyLock;

use regex_lite::Captures;
use swc_core::ecma::ast::Regex;

/// Matches every escape, and captures the valid ones that `swc_ecma_regexp` rejects. Each version of Unicode adds
/// scripts, so any script name is accepted.
static ESCAPE_PATTERN: LazyLock<regex_lite::Regex> = LazyLock::new(|| {
    let property = r"[pP]\{(?:(?:Script|sc|Script_Extensions|scx)=[A-Za-z_]+|WSpace)\}";
    regex_lite::Regex::new(&format!(r"\\(?:(?<property>{property})|(?<boundary>[AzZ])|.)"))
        .expect("the pattern is valid")
});

/// Returns the message of the first syntax error in `literal`.
pub(super) fn validate_regexp(literal: &Regex) -> Result<(), String> {
    let parse = |pattern: &str| {
        let parser = swc_ecma_regexp::LiteralParser::new(pattern, Some(&literal.flags), Default::default());
        parser.parse().map(drop).map_err(|error| error.to_string())
    };
    let replace_escape = |escape: &Captures| match (escape.name("property"), escape.name("boundary")) {
        (Some(_), _) => r"\p{L}".to_owned(),
        (_, Some(_)) => r"\b".to_owned(),
        _ => escape[0].to_owned(),
    };
    match parse(&literal.exp) {
        Err(_) if literal.flags.contains(['u', 'v']) => {
            parse(&ESCAPE_PATTERN.replace_all(&literal.exp, replace_escape))
        }
        result => result,
    }
}
