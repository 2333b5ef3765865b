//! The input files of a TypeScript project: `files`, `include` and `exclude`.

use std::path::is_separator;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;

/// Absolute paths and patterns, merged through `extends`. `None` if no file sets the field.
#[derive(Default)]
pub(super) struct InputFields {
    pub files: Option<Vec<String>>,
    pub include: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
}

pub(super) struct ProjectInputs {
    /// The names in `files`, by directory.
    files: FxHashMap<String, FxHashSet<String>>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl ProjectInputs {
    /// `output_directories` are excluded unless `fields.exclude` is set.
    pub fn new(fields: InputFields, directory: &str, output_directories: Vec<String>) -> Self {
        let default_include =
            || if fields.files.is_none() { vec![paths::join_name(directory, "**/*")] } else { Vec::new() };
        let include = fields.include.unwrap_or_else(default_include);
        let mut files = FxHashMap::<String, FxHashSet<String>>::default();
        for (directory, name) in fields.files.iter().flatten().filter_map(|file| paths::split_name(file)) {
            files.entry(directory.into()).or_default().insert(name.into());
        }
        let exclude = fields.exclude.unwrap_or(output_directories);
        Self {
            files,
            include: include.iter().map(|pattern| Pattern::parse_include(pattern)).collect(),
            exclude: exclude.iter().map(|pattern| Pattern::parse_exclude(pattern)).collect(),
        }
    }

    /// Returns false if no file directly in `directory` can be an input.
    pub fn may_contain_directory(&self, directory: &str) -> bool {
        self.files.contains_key(directory)
            || self.include.iter().any(|pattern| !pattern.match_names(split_segments(directory)).is_empty())
    }

    pub fn contains(&self, directory: &str, name: &str) -> bool {
        let is_match = |pattern: &Pattern| {
            pattern.match_names(split_segments(directory).chain([name])).contains(&pattern.segments.len())
        };
        self.files.get(directory).is_some_and(|names| names.contains(name))
            || self.include.iter().any(is_match) && !self.exclude.iter().any(is_match)
    }
}

/// An absolute path in which `*`, `?` and `**` are the only wildcards.
struct Pattern {
    segments: Vec<String>,
    /// Wildcards match names that start with a dot, as they do in `exclude`.
    matches_hidden: bool,
}

fn split_segments(path: &str) -> impl Iterator<Item = &str> {
    path.split(is_separator).filter(|segment| !segment.is_empty())
}

impl Pattern {
    fn parse_include(text: &str) -> Self {
        let mut segments: Vec<String> = split_segments(text).map(str::to_owned).collect();
        let is_directory = segments.last().is_none_or(|last| !last.contains(['.', '*', '?']));
        if is_directory {
            segments.extend(["**".into(), "*".into()]);
        }
        Self { segments, matches_hidden: false }
    }

    fn parse_exclude(text: &str) -> Self {
        Self { segments: split_segments(text).chain(["**"]).map(str::to_owned).collect(), matches_hidden: true }
    }

    /// Returns the sorted indices into `segments` at which matching can continue after `names`.
    fn match_names<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let add_state = |states: &mut Vec<usize>, mut index: usize| {
            while states.last().is_none_or(|&last| last < index) {
                states.push(index);
                // `**` may match no segment.
                index += usize::from(self.segments.get(index).is_some_and(|segment| segment == "**"));
            }
        };
        let mut states = Vec::new();
        add_state(&mut states, 0);
        for name in names {
            let is_hidden = !self.matches_hidden && name.starts_with('.');
            for index in std::mem::take(&mut states) {
                match self.segments.get(index).map(String::as_str) {
                    Some(segment) if is_hidden && segment.starts_with(['*', '?']) => {}
                    Some("**") => add_state(&mut states, index),
                    Some(segment) if is_segment_match(segment, name) => add_state(&mut states, index + 1),
                    _ => {}
                }
            }
        }
        states
    }
}

fn is_segment_match(segment: &str, name: &str) -> bool {
    if !segment.contains(['*', '?']) {
        return segment == name;
    }
    let mut glob = String::with_capacity(segment.len());
    for character in segment.chars() {
        if matches!(character, '[' | ']' | '{' | '}' | '!' | '\\') {
            glob.push('\\');
        }
        glob.push(character);
    }
    fast_glob::glob_match(glob, name)
}
