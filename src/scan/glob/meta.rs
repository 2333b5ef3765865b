//! Generates the module behind an `import.meta.glob` call.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::pattern::{Pattern, PatternOptions};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::ir::meta_glob::MetaGlob;
use crate::resolve::Resolver;
use crate::scan::generated::format_specifier;

/// Equal values with the same importer share one generated module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::scan) struct MetaGlobImport {
    pub glob: MetaGlob,
    /// The resolve directory of the importer. Empty if it has none.
    pub resolve_dir: String,
}

impl MetaGlobImport {
    /// Returns the directory that the generated module resolves its imports in.
    pub fn get_directory<'a>(&'a self, resolver: &'a Resolver) -> &'a str {
        if self.resolve_dir.is_empty() { &resolver.settings.working_dir } else { &self.resolve_dir }
    }

    /// The default export is a function declaration, so that it can be called in an import cycle. Each call creates a
    /// new object from the current values of the imports.
    pub fn generate_module(&self, resolver: &Resolver, importer_path: &str) -> Result<String, Box<Diagnostic>> {
        let MetaGlob { is_eager, export_name, query, .. } = &self.glob;
        let (directory, root) = (self.get_directory(resolver), &resolver.settings.working_dir);
        let base = self.glob.base.as_ref().map(|base| match base.strip_prefix('/') {
            Some(path) => paths::join(root, path),
            None => paths::join(directory, base),
        });
        let is_relative = |pattern: &String| pattern.starts_with('!') || paths::is_relative(pattern);
        let has_relative_keys = base.is_some() || self.glob.patterns.iter().all(is_relative);
        let base = base.as_deref().unwrap_or(directory);

        let (mut imports, mut properties) = (String::new(), String::new());
        for (index, path) in self.find_files(resolver, base, importer_path)?.iter().enumerate() {
            let key = match paths::strip_directory(root, path) {
                _ if has_relative_keys => format_relative_path(base, path),
                Some(path_in_root) => format!("/{path_in_root}"),
                None => format_relative_path(root, path),
            };
            let specifier = format_specifier(&format_relative_path(directory, path), query);
            let value = match (is_eager, export_name.as_deref().map(quote)) {
                (true, name) => {
                    let local = format!("glob_{index}");
                    let clause = name.map_or(format!("* as {local}"), |name| format!("{{ {name} as {local} }}"));
                    _ = writeln!(imports, "import {clause} from {specifier};");
                    local
                }
                (false, Some(name)) => format!("() => import({specifier}).then((namespace) => namespace[{name}])"),
                (false, None) => format!("() => import({specifier})"),
            };
            _ = writeln!(properties, "    {}: {value},", quote(&key));
        }
        Ok(format!("{imports}export function glob() {{\n  return {{\n{properties}  }};\n}}\n"))
    }

    /// Returns the absolute paths of the matches. `base` is the directory of the relative patterns.
    fn find_files(
        &self,
        resolver: &Resolver,
        base: &str,
        importer_path: &str,
    ) -> Result<BTreeSet<String>, Box<Diagnostic>> {
        let options = PatternOptions { is_exhaustive: self.glob.is_exhaustive, ignores_case: self.glob.ignores_case };
        let (mut files, mut exclusions) = (BTreeSet::new(), Vec::new());
        for text in &self.glob.patterns {
            match text.strip_prefix('!') {
                // Such a pattern also applies outside the root directory.
                Some(text) if text.starts_with("**") => exclusions.push(Pattern::new(None, text, options)?),
                Some(text) => exclusions.push(self.parse_pattern(resolver, text, base, importer_path, options)?),
                None => self
                    .parse_pattern(resolver, text, base, importer_path, options)?
                    .collect_files(resolver, &mut files),
            }
        }
        files.retain(|path| path != importer_path && !exclusions.iter().any(|pattern| pattern.matches_path(path)));
        Ok(files)
    }

    fn parse_pattern(
        &self,
        resolver: &Resolver,
        text: &str,
        base: &str,
        importer_path: &str,
        options: PatternOptions,
    ) -> Result<Pattern, Box<Diagnostic>> {
        let create_error =
            |reason| Box::new(Diagnostic::error(format!("Invalid glob pattern {}: {reason}", quote(text))));
        if text.starts_with('/') || text.starts_with("**") {
            return Pattern::new(Some(&resolver.settings.working_dir), text.trim_start_matches('/'), options);
        }
        if paths::is_relative(text) {
            if self.resolve_dir.is_empty() && !self.glob.base.as_ref().is_some_and(|base| base.starts_with('/')) {
                return Err(create_error("it is relative, and the importer has no resolve directory"));
            }
            return Pattern::new(Some(base), text, options);
        }
        // Only the literal prefix is mapped, so that wildcard characters in the target directory stay literal.
        let (prefix, wildcard_part) = Pattern::split_literal_prefix(text);
        let directory = resolver.fs.get_directory(self.get_directory(resolver));
        let path =
            directory.and_then(|directory| resolver.expand_alias(&directory, &format!("{prefix}_"), importer_path));
        match path.as_deref().and_then(paths::split_name) {
            Some((directory, "_")) => Pattern::new(Some(directory), wildcard_part, options),
            _ => Err(create_error("it must start with \"./\", \"../\", \"/\" or an alias of a directory")),
        }
    }
}

/// The result starts with `./` or `../`.
fn format_relative_path(directory: &str, path: &str) -> String {
    let relative_path = paths::relative_file(directory, path);
    if relative_path.starts_with("../") {
        relative_path
    } else {
        format!("./{}", relative_path.trim_start_matches('/'))
    }
}
