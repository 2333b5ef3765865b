//! The `exports` and `imports` maps of package.json, as Node's documentation specifies them.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::package::Package;
use super::specifier::match_wildcard;
use crate::base::diagnostics::Note;
use crate::base::escape::quote;
use crate::base::paths;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MapField {
    Exports,
    Imports,
}

impl MapField {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Exports => "exports",
            Self::Imports => "imports",
        }
    }
}

pub(super) enum MapTarget {
    /// A path in the package that must name a file exactly.
    ExactPath(String),
    /// A path in the package from a key that ends in `/`. Extensions and `index` files are still tried.
    InexactPath(String),
    /// A bare specifier, which only `imports` allows.
    Package(String),
}

enum LookupError<'a> {
    NoMatchingKey,
    NullTarget,
    NoMatchingCondition { offered: Vec<&'a str> },
    InvalidTarget { target: String, reason: &'static str },
    InvalidSubpath,
}

/// How a key matched the subpath.
#[derive(Clone, Copy)]
enum KeyMatch<'a> {
    Exact,
    /// Holds the text that `*` matched.
    Wildcard(&'a str),
    /// Holds the text after a key that ends in `/`.
    Prefix(&'a str),
}

pub(super) struct MapLookup<'a> {
    pub package: &'a Package,
    pub field: MapField,
    /// `.`, `./x` or `#x`.
    pub subpath: &'a str,
    /// The active conditions, sorted.
    pub conditions: &'a [String],
}

/// Returns the keys of `map` that can match more than one subpath, the most specific first.
pub(super) fn collect_pattern_keys(map: &Value) -> Vec<String> {
    let Some(map) = map.as_object() else { return Vec::new() };
    let mut keys: Vec<_> = map.keys().filter(|key| key.ends_with('/') || key.contains('*')).cloned().collect();
    keys.sort_by_key(|key| {
        let base_length = key.find('*').map_or(key.len(), |star_index| star_index + 1);
        Reverse((base_length, key.len()))
    });
    keys
}

impl<'a> MapLookup<'a> {
    /// The error holds the notes that explain the failure.
    pub fn resolve(&self) -> Result<MapTarget, Vec<Note>> {
        self.resolve_subpath().map_err(|error| self.explain_error(error))
    }

    fn resolve_subpath(&self) -> Result<MapTarget, LookupError<'a>> {
        let value = self.package.json.root.get(self.field.as_str()).ok_or(LookupError::NoMatchingKey)?;
        let map = match value {
            Value::Object(map) if self.field == MapField::Imports => map,
            Value::Object(map) if map.keys().next().is_some_and(|key| key.starts_with('.')) => map,
            // Any other value is shorthand for `{ ".": value }`.
            _ if self.subpath == "." => return self.resolve_target(value, KeyMatch::Exact),
            _ => return Err(LookupError::NoMatchingKey),
        };
        if let Some(target) = map.get(self.subpath)
            && !self.subpath.ends_with('/')
            && !self.subpath.contains('*')
        {
            return self.resolve_target(target, KeyMatch::Exact);
        }
        for key in self.package.get_pattern_keys(self.field) {
            let key_match = if key.contains('*') {
                match_wildcard(key, self.subpath).filter(|matched| !matched.is_empty()).map(KeyMatch::Wildcard)
            } else {
                self.subpath.strip_prefix(key.as_str()).map(KeyMatch::Prefix)
            };
            if let Some(key_match) = key_match {
                return self.resolve_target(&map[key], key_match);
            }
        }
        Err(LookupError::NoMatchingKey)
    }

    fn resolve_target(&self, target: &'a Value, key_match: KeyMatch) -> Result<MapTarget, LookupError<'a>> {
        match target {
            Value::String(target) => self.substitute_match(target, key_match),
            Value::Object(branches) => {
                let mut nested_error = None;
                for (condition, branch) in branches {
                    if self.conditions.binary_search(condition).is_ok() {
                        match self.resolve_target(branch, key_match) {
                            Err(error @ LookupError::NoMatchingCondition { .. }) => nested_error = Some(error),
                            result => return result,
                        }
                    }
                }
                Err(nested_error.unwrap_or_else(|| LookupError::NoMatchingCondition {
                    offered: branches.keys().map(String::as_str).collect(),
                }))
            }
            Value::Array(fallbacks) => {
                let mut last_error = LookupError::NullTarget;
                for fallback in fallbacks {
                    match self.resolve_target(fallback, key_match) {
                        Ok(target) => return Ok(target),
                        Err(error) => last_error = error,
                    }
                }
                Err(last_error)
            }
            Value::Null => Err(LookupError::NullTarget),
            other => Err(LookupError::InvalidTarget { target: other.to_string(), reason: "it is not a string" }),
        }
    }

    fn substitute_match(&self, target: &str, key_match: KeyMatch) -> Result<MapTarget, LookupError<'a>> {
        let reject_target = |reason| Err(LookupError::InvalidTarget { target: target.to_owned(), reason });
        let (substituted, matched) = match key_match {
            KeyMatch::Exact => (target.to_owned(), ""),
            KeyMatch::Wildcard(matched) => (target.replace('*', matched), matched),
            KeyMatch::Prefix(_) if !target.ends_with('/') => return reject_target("it doesn't end in \"/\""),
            KeyMatch::Prefix(matched) => (format!("{target}{matched}"), matched),
        };
        let Some(relative_target) = target.strip_prefix("./") else {
            if self.field == MapField::Imports && paths::is_bare(target) {
                return Ok(MapTarget::Package(substituted));
            }
            return reject_target("it doesn't start with \"./\"");
        };
        if has_forbidden_segment(relative_target) {
            return reject_target("it has a \".\", \"..\" or \"node_modules\" segment");
        }
        if has_forbidden_segment(matched) {
            return Err(LookupError::InvalidSubpath);
        }
        let path = percent_decode_str(&substituted).decode_utf8_lossy().into_owned();
        Ok(match key_match {
            KeyMatch::Prefix(_) => MapTarget::InexactPath(path),
            KeyMatch::Exact | KeyMatch::Wildcard(_) => MapTarget::ExactPath(path),
        })
    }

    /// Creates a note located at `key_path`, which is relative to the map.
    pub fn create_note(&self, text: String, key_path: &[&str]) -> Note {
        let key_path = [&[self.field.as_str()], key_path].concat();
        Note { text, location: Some(self.package.json.find_location(&key_path)) }
    }

    fn explain_error(&self, error: LookupError) -> Vec<Note> {
        let subpath = quote(self.subpath);
        let package = quote(self.package.name.as_deref().unwrap_or(paths::get_base_name(&self.package.directory)));
        let text = match &error {
            LookupError::NoMatchingKey if self.field == MapField::Imports => {
                format!("The package import {subpath} is not defined in this \"imports\" map:")
            }
            LookupError::NoMatchingKey => format!("The path {subpath} is not exported by package {package}:"),
            LookupError::NullTarget => format!(
                "The path {subpath} cannot be imported from package {package} because it was explicitly disabled by \
                 the package author here:"
            ),
            LookupError::NoMatchingCondition { .. } => {
                format!("The path {subpath} is not currently exported by package {package}:")
            }
            LookupError::InvalidTarget { target, reason } => {
                let text = format!("The package target {} is invalid because {reason}:", quote(target));
                return vec![self.create_note(text, &[self.subpath, target])];
            }
            LookupError::InvalidSubpath => format!(
                "The module specifier {subpath} is invalid because it has a \".\", \"..\" or \"node_modules\" segment:"
            ),
        };
        let mut notes = vec![self.create_note(text, &[self.subpath])];
        if let LookupError::NoMatchingCondition { offered } = error {
            self.explain_conditions(&offered, &mut notes);
        }
        notes
    }

    fn explain_conditions(&self, offered: &[&str], notes: &mut Vec<Note>) {
        let text = format!(
            "None of the conditions in the package definition ({}) match any of the currently active conditions ({}):",
            format_quoted_list(offered),
            format_quoted_list(self.conditions),
        );
        notes.push(self.create_note(text, &[self.subpath]));
        if let Some(condition) = offered.iter().find(|name| !matches!(**name, "import" | "require" | "types")) {
            let text = format!(
                "Consider enabling the {} condition if this package expects it to be enabled. You can use \
                 \"conditions: ['{condition}']\" to do that:",
                quote(condition)
            );
            notes.push(self.create_note(text, &[self.subpath, condition]));
        }
    }
}

fn format_quoted_list(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| quote(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Node forbids the segments through which `path` could leave its package.
fn has_forbidden_segment(path: &str) -> bool {
    let path = percent_decode_str(path).decode_utf8_lossy();
    path.split(['/', '\\']).any(|segment| matches!(segment, "." | "..") || segment.eq_ignore_ascii_case("node_modules"))
}
