//! The patterns of `import.meta.glob`, which have `*`, `**`, `?`, `[a-z]`, `{a,b}` and backslash escapes.

use std::collections::BTreeSet;

use super::walk::find_directories;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::resolve::Resolver;

/// Brace expansion is exponential in the number of groups.
const MAX_ALTERNATIVES: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct PatternOptions {
    /// Wildcards also match `node_modules` and names that start with a dot.
    pub is_exhaustive: bool,
    pub ignores_case: bool,
}

/// A pattern without braces.
struct Alternative {
    /// The absolute path of the literal prefix. `None` matches from the root of any path.
    directory: Option<String>,
    wildcard_part: String,
}

pub(super) struct Pattern {
    alternatives: Vec<Alternative>,
    options: PatternOptions,
}

impl Pattern {
    /// `text` is relative to `base`.
    pub fn new(base: Option<&str>, text: &str, options: PatternOptions) -> Result<Self, Box<Diagnostic>> {
        let create_error =
            |reason: String| Diagnostic::error(format!("Invalid glob pattern {}: {reason}", quote(text)));
        let expanded = expand_braces(text)
            .ok_or_else(|| create_error(format!("its braces have more than {MAX_ALTERNATIVES} combinations")))?;
        let mut alternatives = Vec::new();
        for alternative in &expanded {
            let (prefix, wildcard_part) = Self::split_literal_prefix(alternative);
            // With `ignores_case`, only the leading `./` and `../` are literal.
            let (prefix, wildcard_part) = if options.ignores_case {
                let dot_segments = prefix.split_inclusive('/').take_while(|segment| matches!(*segment, "./" | "../"));
                alternative.split_at(dot_segments.map(str::len).sum())
            } else {
                (prefix, wildcard_part)
            };
            fast_glob::validate(wildcard_part).map_err(|error| create_error(error.to_string()))?;
            let directory = base.map(|base| paths::join(base, prefix));
            alternatives.push(Alternative { directory, wildcard_part: wildcard_part.to_owned() });
        }
        Ok(Self { alternatives, options })
    }

    /// Splits `text` after the last `/` that precedes every wildcard.
    pub fn split_literal_prefix(text: &str) -> (&str, &str) {
        let first_wildcard = text.find(['*', '?', '[', '{', '\\']).unwrap_or(text.len());
        text.split_at(text[..first_wildcard].rfind('/').map_or(0, |slash_index| slash_index + 1))
    }

    /// Adds the absolute path of each match to `files`. Symbolic links in those paths are not resolved.
    pub fn collect_files(&self, resolver: &Resolver, files: &mut BTreeSet<String>) {
        let matches_segment = |segment: &str, name: &str| self.matches_segment(segment, name);
        for Alternative { directory, wildcard_part } in &self.alternatives {
            let Some(root_path) = directory else { continue };
            let Some(root) = resolver.fs.get_directory(root_path) else { continue };
            let mut segments: Vec<_> = wildcard_part.split('/').collect();
            let last_segment = segments.pop_if(|segment| *segment != "**").unwrap_or("*");
            for matched in find_directories(resolver, root, "", &segments, 1, matches_segment) {
                for name in matched.names.iter().filter(|name| matches_segment(last_segment, name)) {
                    if resolver.fs.find_file(&matched.directory, name).is_some() {
                        files.insert(paths::join(root_path, &format!("{}{name}", matched.specifier)));
                    }
                }
            }
        }
    }

    pub fn matches_path(&self, path: &str) -> bool {
        self.alternatives.iter().any(|Alternative { directory, wildcard_part }| {
            let relative_path = match directory {
                Some(directory) => paths::strip_directory(directory, path),
                None => Some(path.replace(std::path::MAIN_SEPARATOR, "/").into()),
            };
            relative_path.is_some_and(|path| self.matches_text(wildcard_part, &path))
        })
    }

    fn matches_segment(&self, segment: &str, name: &str) -> bool {
        let is_hidden = name.starts_with('.') && !segment.starts_with('.') || name == "node_modules" && segment != name;
        (self.options.is_exhaustive || !is_hidden) && self.matches_text(segment, name)
    }

    fn matches_text(&self, glob: &str, text: &str) -> bool {
        // `fast_glob` would negate a pattern that starts with `!`.
        let escaped_glob = glob.starts_with('!').then(|| format!("\\{glob}"));
        let glob = escaped_glob.as_deref().unwrap_or(glob);
        if self.options.ignores_case {
            return fast_glob::glob_match(glob.to_lowercase(), text.to_lowercase());
        }
        fast_glob::glob_match(glob, text)
    }
}

/// Braces are expanded before matching, because they may contain `/`. Returns `None` above [`MAX_ALTERNATIVES`].
fn expand_braces(text: &str) -> Option<Vec<String>> {
    let (mut worklist, mut expanded) = (vec![text.to_owned()], Vec::new());
    let mut group_count = 0;
    while let Some(text) = worklist.pop() {
        let Some(delimiters) = find_brace_group(&text) else {
            expanded.push(text);
            continue;
        };
        group_count += 1;
        if group_count.max(expanded.len() + worklist.len() + delimiters.len() - 1) > MAX_ALTERNATIVES {
            return None;
        }
        let (prefix, suffix) = (&text[..delimiters[0]], &text[delimiters[delimiters.len() - 1] + 1..]);
        worklist
            .extend(delimiters.array_windows().map(|&[start, end]| [prefix, &text[start + 1..end], suffix].concat()));
    }
    Some(expanded)
}

/// Returns the offsets of the `{`, the commas and the `}` of the first group in `text`.
fn find_brace_group(text: &str) -> Option<Vec<usize>> {
    let (mut delimiters, mut depth) = (Vec::new(), 0_usize);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, depth) {
            (b'\\', _) => _ = bytes.next(),
            (b'{', 0) | (b',', 1) => {
                delimiters.push(offset);
                depth = 1;
            }
            (b'{', _) => depth += 1,
            (b'}', 1) => {
                delimiters.push(offset);
                return Some(delimiters);
            }
            (b'}', 2..) => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_nested_and_escaped_braces() {
        let expand = |text| BTreeSet::from_iter(expand_braces(text).unwrap()).into_iter().collect::<Vec<_>>();
        assert_eq!(expand("{a,b/{c,d}}.js"), ["a.js", "b/c.js", "b/d.js"]);
        assert_eq!(expand("a{,x}\\{b,c\\}"), ["a\\{b,c\\}", "ax\\{b,c\\}"]);
        assert_eq!(expand_braces(&"{a,b}".repeat(10)).map(|expanded| expanded.len()), Some(MAX_ALTERNATIVES));
        assert_eq!(expand_braces(&"{a,b}".repeat(11)), None);
    }
}
