//! Expands patterns with `*` and `**`: entry points, `require` or `import()` of a computed path, and
//! `import.meta.glob`.

mod meta;
mod pattern;
mod walk;

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexMap;

pub(super) use self::meta::MetaGlobImport;
use self::walk::{MatchedDirectory, find_directories, matches_segment};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::ir::object::ImportKind;
use crate::resolve::fs::CachedFileSystem;
use crate::resolve::{ResolveKind, Resolved, Resolver};

/// Replaces each segment in the path of a glob module whose actual name does not affect resolution.
const PLACEHOLDER_SEGMENT: &str = "<glob>";

/// A `require` or `import()` of a computed path. Equal values share one generated module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct GlobImport {
    kind: ImportKind,
    pattern: String,
    /// The base of `pattern`, with a placeholder for each segment that its leading `../` removes.
    pub directory: String,
    /// The caller handles a failure at run time, so `pattern` need not match a file or a directory.
    pub is_optional: bool,
}

impl GlobImport {
    /// `resolve_dir` is empty if the importer has no resolve directory.
    pub fn new(kind: ImportKind, pattern: &str, resolve_dir: &str) -> Self {
        let mut directory = String::new();
        if !resolve_dir.is_empty() {
            let parent_prefix = &pattern[..pattern.len() - pattern.trim_start_matches("../").len()];
            let ancestor = paths::join(resolve_dir, parent_prefix);
            directory = paths::join(&ancestor, &parent_prefix.replace("..", PLACEHOLDER_SEGMENT));
        }
        Self { kind, pattern: pattern.into(), directory, is_optional: false }
    }

    pub fn get_module_path(&self) -> String {
        paths::join_name(&self.directory, PLACEHOLDER_SEGMENT)
    }

    fn get_callee(&self) -> &'static str {
        if self.kind == ImportKind::Dynamic { "import" } else { "require" }
    }

    pub fn format_call(&self) -> String {
        format!("{}({})", self.get_callee(), quote(&self.pattern))
    }
}

/// The directories that match a pattern up to its last `/`, and the segment after that.
struct Expansion<'a> {
    directories: Vec<MatchedDirectory>,
    last_segment: &'a str,
}

impl<'a> Expansion<'a> {
    /// `description` names the pattern in diagnostics. See [`find_directories`] for `max_alias_links`.
    fn new(
        resolver: &Resolver,
        base: &str,
        pattern: &'a str,
        description: &str,
        max_alias_links: u32,
    ) -> Result<Self, Box<Diagnostic>> {
        let first_wildcard = pattern.find('*').unwrap_or(pattern.len());
        let prefix_length = pattern[..first_wildcard].rfind('/').map_or(0, |slash_index| slash_index + 1);
        let (literal_prefix, wildcard_part) = pattern.split_at(prefix_length);
        let root = if base.is_empty() { None } else { resolver.fs.get_directory(&paths::join(base, literal_prefix)) };
        let root = root.ok_or_else(|| Diagnostic::error(format!("Could not resolve {description}")))?;
        let mut segments: Vec<_> = wildcard_part.split('/').collect();
        let last_segment = segments.pop_if(|segment| *segment != "**").unwrap_or("*");
        let directories = find_directories(resolver, root, literal_prefix, &segments, max_alias_links, matches_segment);
        Ok(Self { directories, last_segment })
    }

    /// Yields the specifier and the absolute path of each matching file.
    fn iter_files(&self, fs: &CachedFileSystem) -> impl Iterator<Item = (String, String)> {
        self.directories.iter().flat_map(move |MatchedDirectory { specifier, directory, names }| {
            let matching_names = names.iter().filter(|name| matches_segment(self.last_segment, name));
            matching_names.filter_map(move |name| Some((format!("{specifier}{name}"), fs.find_file(directory, name)?)))
        })
    }

    /// Returns the matching specifiers that omit an extension or name a directory. Not all of them resolve.
    fn find_abbreviations(&self, fs: &CachedFileSystem, extensions: &[String]) -> BTreeSet<String> {
        let mut abbreviations = BTreeSet::new();
        for MatchedDirectory { specifier, directory, names } in &self.directories {
            if self.last_segment.is_empty() {
                abbreviations.insert(specifier.clone());
            }
            for name in names.iter() {
                if matches_segment(self.last_segment, name) && fs.get_subdirectory(directory, name).is_some() {
                    abbreviations.insert(format!("{specifier}{name}"));
                    if self.last_segment.ends_with('*') {
                        abbreviations.insert(format!("{specifier}{name}/"));
                    }
                }
                for stem in extensions.iter().filter_map(|extension| name.strip_suffix(extension)) {
                    if !stem.is_empty() && matches_segment(self.last_segment, stem) {
                        abbreviations.insert(format!("{specifier}{stem}"));
                    }
                }
            }
        }
        abbreviations
    }
}

fn create_no_match_warning(description: &str) -> Diagnostic {
    Diagnostic::warning("empty-glob", format!("The glob pattern {description} did not match any files"))
}

/// Returns the files that match the entry point `pattern`. Each path starts with the literal prefix of `pattern`.
pub(super) fn expand_entry_point(
    resolver: &Resolver,
    pattern: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Box<Diagnostic>> {
    let description = quote(pattern);
    let expansion = Expansion::new(resolver, &resolver.settings.working_dir, pattern, &description, 0)?;
    let matches: BTreeSet<_> = expansion.iter_files(&resolver.fs).map(|(specifier, _)| specifier).collect();
    if matches.is_empty() {
        warnings.push(create_no_match_warning(&description));
    }
    Ok(matches)
}

/// Generates a CommonJS module whose export maps each path that matches `glob` to a `require` or `import()` of that path.
pub(super) fn generate_module(
    resolver: &Resolver,
    glob: &GlobImport,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Box<Diagnostic>> {
    let (fs, description) = (&resolver.fs, glob.format_call());
    // The computed part may name a link to a sibling, such as `en-US` to `en`.
    let expansion = match Expansion::new(resolver, &glob.directory, &glob.pattern, &description, 1) {
        Err(_) if glob.is_optional => Expansion { directories: Vec::new(), last_segment: "" },
        result => result?,
    };
    let mut specifiers_by_file = IndexMap::<String, Vec<String>>::new();
    for (specifier, file) in expansion.iter_files(fs).collect::<BTreeSet<_>>() {
        specifiers_by_file.entry(file).or_default().push(specifier);
    }
    if glob.kind != ImportKind::Dynamic {
        for specifier in expansion.find_abbreviations(fs, &resolver.settings.extensions) {
            if let Some(Resolved::File { path, .. } | Resolved::Disabled(path) | Resolved::External { path, .. }) =
                resolver.resolve_relative(&glob.directory, &specifier, ResolveKind::RequireCall)
            {
                specifiers_by_file.entry(path.to_string()).or_default().push(specifier);
            }
        }
    }
    if specifiers_by_file.is_empty() && !glob.is_optional {
        warnings.push(create_no_match_warning(&description));
    }

    let mut text = String::from("\"use strict\";\nmodule.exports = function (path) {\n  switch (path) {\n");
    for specifiers in specifiers_by_file.values() {
        for alias in specifiers[1..].iter().filter(|alias| **alias != specifiers[0]) {
            _ = writeln!(text, "    case {}:", quote(alias));
        }
        _ = writeln!(text, "    case {0}: return {1}({0});", quote(&specifiers[0]), glob.get_callee());
    }
    text.push_str("  }\n  var error = new Error(\"Module not found in bundle: \" + path);\n");
    text.push_str(match glob.kind {
        ImportKind::Dynamic => "  return Promise.reject(error);\n};\n",
        _ => "  error.code = \"MODULE_NOT_FOUND\";\n  throw error;\n};\n",
    });
    Ok(text)
}
