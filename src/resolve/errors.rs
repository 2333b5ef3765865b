//! The "Could not resolve" error, and the notes that suggest a fix.

use super::fs::DirectoryInfo;
use super::search::Search;
use super::specifier::is_node_builtin;
use super::{ResolveKind, Resolved, Resolver};
use crate::base::diagnostics::{Diagnostic, Note};
use crate::base::escape::quote;
use crate::base::paths;

impl Resolver {
    /// `aliased` is `original_specifier` after the `alias` option, if that applied. `notes` come from the failed search.
    #[cold]
    pub(super) fn create_error(
        &self,
        directory: Option<&DirectoryInfo>,
        original_specifier: &str,
        aliased: Option<&str>,
        kind: ResolveKind,
        notes: Vec<Note>,
    ) -> Diagnostic {
        let specifier = aliased.unwrap_or(original_specifier);
        let quoted = quote(specifier);
        let mut error = Diagnostic { notes, ..Diagnostic::error(format!("Could not resolve {quoted}")) };
        if aliased.is_some() {
            let original = quote(original_specifier);
            error.text += &format!(" (originally {original})");
            let text = format!(
                "The path {original} was remapped to {quoted} using the alias feature, which then couldn't be resolved. \
                 Keep in mind that import path aliases are resolved in the current working directory."
            );
            error.notes.insert(0, Note { text, location: None });
        }
        let hint = directory
            .and_then(|directory| self.describe_broken_link(directory, specifier))
            .or_else(|| self.suggest_package_fix(directory, specifier, kind));
        if let Some(text) = hint {
            error.notes.push(Note { text, location: None });
        }
        error
    }

    fn describe_broken_link(&self, directory: &DirectoryInfo, specifier: &str) -> Option<String> {
        let describe_link_in = |base: &str| {
            let path = paths::join(base, specifier);
            let mut extensions = std::iter::once("").chain(self.settings.extensions.iter().map(String::as_str));
            let (link, cause) =
                extensions.find_map(|extension| self.fs.find_broken_link(&format!("{path}{extension}")))?;
            Some(format!("Cannot follow the symbolic link {}: {cause}", quote(&self.settings.get_display_path(&link))))
        };
        match describe_link_in(&directory.path) {
            None if paths::is_bare(specifier) => {
                self.iter_module_directories(directory).find_map(|base| describe_link_in(&base))
            }
            description => description,
        }
    }

    fn suggest_package_fix(
        &self,
        directory: Option<&DirectoryInfo>,
        specifier: &str,
        kind: ResolveKind,
    ) -> Option<String> {
        if !paths::is_bare(specifier) {
            return None;
        }
        let quoted = quote(specifier);
        if !kind.is_css() && is_node_builtin(specifier.strip_prefix("node:").unwrap_or(specifier)) {
            return Some(format!(
                "The package {quoted} wasn't found on the file system but is built into node. Are you trying to bundle \
                 for node? You can use \"platform: 'node'\" to do that, which will remove this error."
            ));
        }
        let relative_specifier = format!("./{specifier}");
        if let Some(directory) = directory
            && let Some(Resolved::File { path, .. }) =
                Search::new(self, kind, "").resolve_specifier(directory, &relative_specifier)
        {
            return Some(format!(
                "Use the relative path {} to reference the file {}. Without the leading \"./\", the path {quoted} is \
                 being interpreted as a package path instead.",
                quote(&relative_specifier),
                quote(&self.settings.get_display_path(&path)),
            ));
        }
        let runtime_fix = match kind {
            ResolveKind::EntryPoint => return None,
            ResolveKind::RequireCall => Some("surround this \"require\" call with a try/catch block"),
            ResolveKind::DynamicImport => Some("add \".catch()\" here"),
            _ => None,
        };
        let mut text = format!(
            "You can mark the path {quoted} as external to exclude it from the bundle, which will remove this error \
             and leave the unresolved path in the bundle."
        );
        if let Some(fix) = runtime_fix {
            text += &format!(" You can also {fix} to handle this failure at run-time instead of bundle-time.");
        }
        Some(text)
    }
}
