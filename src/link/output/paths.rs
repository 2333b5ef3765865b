//! The path templates of outputs, and the URLs by which one output refers to another.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::paths;
use crate::base::source::Source;
use crate::ir::graph::{Entry, Graph, ModuleId};
use crate::options::{Format, LinkOptions, Platform};

/// The text of an unfilled `HashPlaceholder`. Every hash has this length.
pub(crate) const UNFILLED_HASH: &str = "00000000";
const BASE32_DIGITS: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

const DEFAULT_ENTRY_PATTERN: &str = "[dir]/[name]";
const DEFAULT_HASHED_PATTERN: &str = "[name]-[hash]";

const UNSAFE_IN_COMMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'*').add(b'\\').add(b'`');
/// For a path that becomes a URL in a comment or in a source map.
pub(super) const UNSAFE_IN_URL: &AsciiSet = &UNSAFE_IN_COMMENT.add(b'#').add(b'%').add(b'?');

/// Returns the low 40 bits of `hash` in base 32, least significant digit first.
pub(crate) fn format_hash(hash: u64) -> String {
    (0..UNFILLED_HASH.len()).map(|digit| char::from(BASE32_DIGITS[(hash >> (5 * digit)) as usize & 31])).collect()
}

/// A path relative to the output directory, with `/` separators, split at each `[hash]`.
#[derive(Clone, Debug, Hash)]
pub(crate) struct PathTemplate(Vec<String>);

impl PathTemplate {
    /// `stem` is the value of `[dir]/[name]`. `extension` includes its dot.
    pub fn new(pattern: &str, stem: &str, extension: &str) -> Self {
        let (directory, name) = stem.rsplit_once('/').unwrap_or(("", stem));
        let directory = format!("/{directory}");
        let variables = [("[dir]", directory.as_str()), ("[name]", name), ("[ext]", extension.trim_start_matches('.'))];
        let mut parts: Vec<String> =
            pattern.replace('\\', "/").split("[hash]").map(|part| substitute_variables(part, &variables)).collect();
        if let Some(last_part) = parts.last_mut() {
            last_part.push_str(extension);
        }
        Self(parts)
    }

    /// The template of the output of an entry. `outfile` overrides `stem` and `extension`.
    pub fn for_entry(stem: &str, extension: &str, options: &LinkOptions) -> Self {
        let outfile_extension = split_outfile_name(options).map(|(_, extension)| extension);
        Self::for_entry_sibling(stem, outfile_extension.as_deref().unwrap_or(extension), options)
    }

    /// The template of an additional output of an entry, such as the CSS of a script. `outfile` overrides `stem`.
    pub fn for_entry_sibling(stem: &str, extension: &str, options: &LinkOptions) -> Self {
        let outfile_stem = split_outfile_name(options).map(|(stem, _)| stem);
        let pattern = get_pattern_or(&options.entry_names, DEFAULT_ENTRY_PATTERN);
        Self::new(pattern, outfile_stem.as_deref().unwrap_or(stem), extension)
    }

    pub fn for_chunk(name: &str, extension: &str, options: &LinkOptions) -> Self {
        Self::new(get_chunk_pattern(options), name, extension)
    }

    /// The result has no `[hash]` left: the hash of an asset depends only on its bytes, so it is known before any
    /// output is rendered.
    pub(super) fn for_asset(graph: &Graph, id: ModuleId, options: &LinkOptions) -> Self {
        let module = &graph[id];
        if let Some(name) = module.as_asset().and_then(|asset| asset.output_path.as_deref()) {
            return Self(vec![name.to_owned()]);
        }
        let path = Path::new(&module.source.path);
        let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        let template = if let Some(entry) = find_copied_entry(graph, id) {
            Self::for_entry(&entry.output_stem, &extension, options)
        } else {
            let relative_path = if module.source.is_file() {
                paths::relative(&graph.outbase, path)
            } else {
                sanitize_file_name(&path.file_name().unwrap_or_default().to_string_lossy())
            };
            let stem = relative_path.strip_suffix(&extension).unwrap_or(&relative_path).replace("../", "_.._/");
            Self::new(get_pattern_or(&options.asset_names, DEFAULT_HASHED_PATTERN), &stem, &extension)
        };
        if !template.has_hash() {
            return template;
        }
        let hash = module.as_asset().map_or(0, |asset| xxh3_64(&asset.contents));
        Self(vec![template.0.join(&format_hash(hash))])
    }

    pub fn has_hash(&self) -> bool {
        self.0.len() > 1
    }

    /// Returns the absolute path, with `hash` for each `[hash]`.
    pub fn to_path(&self, hash: &str, options: &LinkOptions) -> PathBuf {
        paths::absolute(&options.outdir, format!("./{}", self.0.join(hash)))
    }

    /// Returns a path from which the URLs of files with known paths are the same as from the final path.
    pub fn to_provisional_path(&self, options: &LinkOptions) -> PathBuf {
        self.to_path(UNFILLED_HASH, options)
    }
}

/// Substitutes in one pass, so that a file named `[ext]` keeps its name.
fn substitute_variables(pattern: &str, variables: &[(&str, &str)]) -> String {
    let mut result = String::new();
    for token in pattern.split_inclusive(']') {
        match variables.iter().find(|(variable, _)| token.ends_with(variable)) {
            Some((variable, value)) => result.extend([&token[..token.len() - variable.len()], value]),
            None => result.push_str(token),
        }
    }
    result
}

fn get_pattern_or<'a>(configured: &'a str, default: &'a str) -> &'a str {
    if configured.is_empty() { default } else { configured }
}

pub(super) fn get_chunk_pattern(options: &LinkOptions) -> &str {
    get_pattern_or(&options.chunk_names, DEFAULT_HASHED_PATTERN)
}

/// Returns the stem of `outfile`, and its extension with the dot.
fn split_outfile_name(options: &LinkOptions) -> Option<(String, String)> {
    let mut stem = options.outfile.as_ref()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let extension = stem.split_off(stem.rfind('.').unwrap_or(stem.len()));
    Some((stem, extension))
}

/// Finds the entry whose module is `id`, if that module has the `copy` loader.
pub(super) fn find_copied_entry(graph: &Graph, id: ModuleId) -> Option<&Entry> {
    if !graph[id].as_asset()?.is_copy {
        return None;
    }
    graph.entries.iter().find(|entry| entry.module == id)
}

/// Returns the value of `[name]` for a chunk whose entry module is `source`.
pub(crate) fn get_chunk_name(source: &Source) -> String {
    let path = Path::new(source.get_naming_path());
    let name = match path.file_stem() {
        Some(stem) if stem != "index" => Some(stem),
        _ => path.parent().and_then(Path::file_name),
    };
    sanitize_file_name(&name.unwrap_or("index".as_ref()).to_string_lossy())
}

/// Replaces the characters that Windows forbids. The path of a virtual module can contain any character.
fn sanitize_file_name(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "<>:\"|?*\\".contains(character), "_")
}

/// Returns the unescaped URL by which the file at `from` refers to the file at `to`.
pub(crate) fn get_url(from: &Path, to: &Path, options: &LinkOptions) -> String {
    if options.public_path.is_empty() {
        return get_relative_url(from, to);
    }
    format!("{}/{}", get_public_prefix(options), get_root_relative_path(to, options))
}

/// As [`get_url`], with [`escape_url_path`] applied to the part after `publicPath`.
pub(crate) fn get_escaped_url(from: &Path, to: &Path, options: &LinkOptions) -> String {
    let url = get_url(from, to, options);
    let (prefix, path) = url.split_at(get_public_prefix(options).len());
    format!("{prefix}{}", escape_url_path(path))
}

/// As [`get_url`], percent-encoded so that the URL cannot end the comment that contains it.
pub(crate) fn get_comment_url(from: &Path, to: &Path, options: &LinkOptions) -> String {
    let url = get_url(from, to, options);
    let (prefix, path) = url.split_at(get_public_prefix(options).len());
    let path = path.strip_prefix("./").unwrap_or(path);
    format!("{}{}", utf8_percent_encode(prefix, UNSAFE_IN_COMMENT), utf8_percent_encode(path, UNSAFE_IN_URL))
}

/// As [`get_url`], ignoring `publicPath`.
pub(crate) fn get_relative_url(from: &Path, to: &Path) -> String {
    let relative_path = paths::relative(from.parent().unwrap_or(from), to);
    if relative_path.starts_with("../") { relative_path } else { format!("./{relative_path}") }
}

/// The specifier by which the script at `from` imports the file at `to`, ignoring `publicPath`.
pub(crate) fn get_relative_specifier(from: &Path, to: &Path, options: &LinkOptions) -> String {
    let path = get_relative_url(from, to);
    // The specifier of `import` is a URL, and that of `require` is a path.
    if options.compile.format == Format::Esm { escape_url_path(&path) } else { path }
}

/// Returns `path` relative to the output directory.
pub(crate) fn get_root_relative_path(path: &Path, options: &LinkOptions) -> String {
    paths::relative(&options.outdir, path)
}

/// Returns the URL of the output directory from the file at `from`. It is empty or ends with `/`.
pub(crate) fn get_root_url(from: &Path, options: &LinkOptions) -> String {
    if options.public_path.is_empty() {
        return "../".repeat(get_root_relative_path(from, options).matches('/').count());
    }
    format!("{}/", get_public_prefix(options))
}

/// Percent-encodes the characters that would end the path of a URL or change its meaning.
pub(crate) fn escape_url_path(path: &str) -> String {
    path.replace('%', "%25").replace('#', "%23").replace('?', "%3F")
}

fn get_public_prefix(options: &LinkOptions) -> &str {
    options.public_path.trim_end_matches('/')
}

/// Whether `publicPath` resolves to the same URL against a script as against the page.
pub(crate) fn has_absolute_public_path(options: &LinkOptions) -> bool {
    options.compile.platform != Platform::Node
        && (options.public_path.starts_with('/') || options.public_path.contains("://"))
}

/// Returns the path that the comment before the code of `source` shows.
pub(crate) fn get_comment_path<'a>(source: &'a Source, options: &LinkOptions) -> &'a str {
    if options.absolute_paths_in_code && source.is_file() { &source.path } else { &source.display_path }
}
