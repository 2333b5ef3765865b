//! Resolves entry points and injected files, and derives the output name of each entry point.

use std::path::Path;

use super::glob;
use super::imports::{self, ImportRequest, Importer};
use super::key::{Edge, ImportMetadata, ModuleKey, Origin};
use super::session::ScanSession;
use super::task_output::TaskOutput;
use crate::base::diagnostics::{Diagnostic, has_errors};
use crate::base::escape::quote;
use crate::base::paths;
use crate::options::{EntryPoint, Stdin};
use crate::resolve::{ResolveKind, Resolver};

pub(super) struct ResolvedEntries {
    pub edges: Vec<Edge<ModuleKey>>,
    /// One for each of `edges`.
    pub output_stems: Vec<String>,
    pub outbase: String,
}

pub(super) async fn resolve_injected_files(session: &ScanSession, output: &mut TaskOutput) -> Vec<Edge<ModuleKey>> {
    resolve_roots(session, session.scanner.options.inject.iter().map(String::as_str).collect(), output).await
}

pub(super) async fn resolve_entry_points(session: &ScanSession, output: &mut TaskOutput) -> ResolvedEntries {
    let (options, settings) = (&session.scanner.options, &session.resolver.settings);
    let working_dir = &settings.working_dir;
    let entry_points = expand_patterns(session, &mut output.diagnostics);
    let inputs = entry_points.iter().map(|entry| entry.input.as_str()).collect();
    let mut edges = resolve_roots(session, inputs, output).await;
    // An entry point that failed to resolve is external too.
    if !has_errors(&output.diagnostics) {
        for (entry, edge) in entry_points.iter().zip(&edges) {
            if let Edge::External { .. } = edge {
                let text = format!("The entry point {} cannot be marked as external", quote(&entry.input));
                output.diagnostics.push(Diagnostic::error(text));
            }
        }
    }

    let input_stems: Vec<_> =
        entry_points.iter().zip(&edges).map(|(entry, edge)| get_input_stem(entry, edge, working_dir)).collect();
    let outbase = match &options.outbase {
        Some(outbase) => settings.to_absolute(outbase),
        None => find_common_directory(input_stems.iter().flatten()).unwrap_or_else(|| working_dir.clone()),
    };
    let mut output_stems = Vec::with_capacity(entry_points.len());
    for (entry, input_stem) in entry_points.iter().zip(&input_stems) {
        let (base, stem) = match input_stem {
            Some(stem) => (&outbase, stem.as_str()),
            None => (&settings.outdir, entry.output.as_deref().unwrap_or_default()),
        };
        output_stems.push(escape_parent_segments(&paths::relative_file(base, &paths::join(base, stem))));
    }

    if let Some(stdin) = &options.stdin {
        let key = ModuleKey::new(Origin::Stdin, get_stdin_path(stdin, working_dir).into());
        edges.insert(0, Edge::Module(key, ImportMetadata::new(ResolveKind::EntryPoint)));
        output_stems.insert(0, "stdin".into());
    }
    ResolvedEntries { edges, output_stems, outbase }
}

/// An input that names a file in the working directory resolves to that file, even without `./`.
async fn resolve_roots(session: &ScanSession, inputs: Vec<&str>, output: &mut TaskOutput) -> Vec<Edge<ModuleKey>> {
    if inputs.is_empty() {
        return Vec::new();
    }
    let resolver = &*session.resolver;
    let mut specifiers = Vec::with_capacity(inputs.len());
    for input in inputs {
        let is_file = is_existing_file(resolver, input);
        let specifier = if is_file && paths::is_bare(input) { format!("./{input}") } else { input.to_owned() };
        specifiers.push((specifier, if is_file { "file" } else { "" }));
    }
    let mut requests = Vec::with_capacity(specifiers.len());
    for (specifier, namespace) in &specifiers {
        requests.push(ImportRequest {
            namespace: Some(namespace),
            ..ImportRequest::new(specifier, ResolveKind::EntryPoint)
        });
    }
    let working_dir = &resolver.settings.working_dir;
    let directory = resolver.fs.get_directory(working_dir);
    let importer = Importer { resolve_dir: working_dir, directory: directory.as_deref(), ..Importer::default() };
    imports::resolve_imports(&session.scanner, resolver, &importer, &requests, output).await
}

fn is_existing_file(resolver: &Resolver, input: &str) -> bool {
    resolver.fs.find_file_at(&paths::join(&resolver.settings.working_dir, input)).is_some()
}

/// Returns `entry.input`, not the path that it resolves to, as an absolute path without its extension.
/// Returns `None` if `entry` has an explicit output name.
fn get_input_stem(entry: &EntryPoint, edge: &Edge<ModuleKey>, working_dir: &str) -> Option<String> {
    if entry.output.is_some() {
        return None;
    }
    let is_file =
        matches!(edge, Edge::Module(key, metadata) if key.origin == Origin::File && !metadata.is_resolved_by_plugin);
    let mut path = if is_file || paths::is_absolute(&entry.input) {
        paths::join(working_dir, &entry.input)
    } else {
        paths::join(working_dir, &sanitize_file_name(&entry.input))
    };
    path.truncate(path.len() - paths::get_extension(&path).len());
    Some(path)
}

pub(super) fn get_stdin_path(stdin: &Stdin, working_dir: &str) -> String {
    match (stdin.sourcefile.as_deref(), &stdin.resolve_dir) {
        (None | Some(""), _) => "<stdin>".into(),
        (Some(name), None) => name.into(),
        (Some(name), Some(resolve_dir)) => paths::join(&paths::join(working_dir, &paths::to_string(resolve_dir)), name),
    }
}

fn expand_patterns(session: &ScanSession, diagnostics: &mut Vec<Diagnostic>) -> Vec<EntryPoint> {
    let mut expanded = Vec::new();
    for entry in &session.scanner.options.entry_points {
        if !entry.input.contains('*') || is_existing_file(&session.resolver, &entry.input) {
            expanded.push(entry.clone());
            continue;
        }
        let pattern = if cfg!(windows) { entry.input.replace('\\', "/") } else { entry.input.clone() };
        match glob::expand_entry_point(&session.resolver, &pattern, diagnostics) {
            Ok(inputs) => {
                expanded.extend(inputs.into_iter().map(|input| EntryPoint { input, output: entry.output.clone() }));
            }
            Err(error) => diagnostics.push(*error),
        }
    }
    expanded
}

/// Returns the deepest directory that contains all of `files`.
fn find_common_directory<'a>(files: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut directories = files.filter_map(|file| Path::new(file).parent());
    let mut common = directories.next()?;
    for directory in directories {
        common = common.ancestors().find(|ancestor| directory.starts_with(ancestor)).unwrap_or(common);
    }
    Some(paths::to_string(common))
}

/// Keeps an output inside the output directory.
pub(super) fn escape_parent_segments(path: &str) -> String {
    path.split('/').map(|segment| if segment == ".." { "_.._" } else { segment }).collect::<Vec<_>>().join("/")
}

/// Replaces each run of characters that some file system forbids with `_`, and trims such runs from both ends.
pub(super) fn sanitize_file_name(name: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || "<>:\"|?*".contains(character);
    let parts: Vec<_> = name.split(is_forbidden).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "_".into() } else { parts.join("_") }
}
