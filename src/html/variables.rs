//! Finds the `%NAME%` variables of a page.

use std::collections::BTreeMap;
use std::ops::Range;

/// A name with one of these prefixes is meant as a variable even if it has no value.
const DEFAULT_PREFIXES: [&str; 2] = ["VITE_", "PUBLIC_"];

pub(super) struct Variable<'a> {
    /// Includes the percent signs.
    pub range: Range<usize>,
    /// `None` if the variable is undefined.
    pub value: Option<&'a str>,
}

pub(super) fn find_variables<'a>(text: &[u8], values: &'a BTreeMap<String, String>) -> Vec<Variable<'a>> {
    let mut variables: Vec<Variable> = Vec::new();
    for start in memchr::memchr_iter(b'%', text) {
        let rest = &text[start + 1..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        if rest.get(length) != Some(&b'%') || variables.last().is_some_and(|previous| previous.range.end > start) {
            continue;
        }
        let name = String::from_utf8_lossy(&rest[..length]);
        let value = values.get(&*name).map(String::as_str);
        if value.is_some() || DEFAULT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            variables.push(Variable { range: start..start + length + 2, value });
        }
    }
    variables
}

/// Replaces each defined variable in `text` with the result of `format_value`.
pub(super) fn substitute_variables(
    text: &[u8],
    values: &BTreeMap<String, String>,
    format_value: impl Fn(&str) -> String,
) -> Vec<u8> {
    let (mut result, mut offset) = (Vec::with_capacity(text.len()), 0);
    for Variable { range, value } in find_variables(text, values) {
        if let Some(value) = value {
            result.extend(&text[offset..range.start]);
            result.extend(format_value(value).bytes());
            offset = range.end;
        }
    }
    result.extend(&text[offset..]);
    result
}
