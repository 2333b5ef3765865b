//! Resolves and prints the URLs of `url()` tokens and of preserved `@import` rules.

use std::path::{Path, PathBuf};

use super::sections::get_stylesheet;
use crate::css::print::Escaper;
use crate::ir::graph::{Graph, ModuleId, Resolution};
use crate::ir::stylesheet::StyleImportKind;
use crate::link::output::paths;
use crate::link::output::urls::UrlOutputs;
use crate::options::LinkOptions;

pub(super) struct ResolvedUrl {
    pub kind: StyleImportKind,
    pub url: String,
    pub target: UrlTargetKind,
}

pub(super) enum UrlTargetKind {
    /// An asset, with its output path.
    Asset(ModuleId, PathBuf),
    /// A file that is inlined as a data URL.
    Inline,
    External,
}

pub(super) struct UrlRenderer<'a> {
    graph: &'a Graph,
    options: &'a LinkOptions,
    urls: &'a UrlOutputs<'a>,
    /// The provisional path of the CSS output.
    output_path: &'a Path,
    escaper: Escaper,
}

impl<'a> UrlRenderer<'a> {
    pub fn new(graph: &'a Graph, options: &'a LinkOptions, urls: &'a UrlOutputs<'a>, output_path: &'a Path) -> Self {
        Self { graph, options, urls, output_path, escaper: Escaper::from_options(&options.compile) }
    }

    pub fn resolve_import(&self, importer: ModuleId, import_index: usize) -> ResolvedUrl {
        let style = get_stylesheet(self.graph, importer);
        let link = &style.resolved_imports[import_index];
        let (url, target) = match (&link.inline_url, &link.resolution) {
            (Some(data_url), _) => (data_url.clone(), UrlTargetKind::Inline),
            (None, &Resolution::Module(id)) => {
                let path = self.urls.get_asset_path(id);
                (self.get_asset_url(id, &path), UrlTargetKind::Asset(id, path))
            }
            (None, Resolution::External { path, .. }) => (path.to_string(), UrlTargetKind::External),
        };
        ResolvedUrl { kind: style.sheet.imports[import_index].kind, url, target }
    }

    /// Escapes the file name, in which `#`, `?` and `%` are not URL syntax.
    fn get_asset_url(&self, id: ModuleId, asset_path: &Path) -> String {
        let url = paths::get_url(self.output_path, asset_path, self.options);
        let (directory, name) = url.split_at(url.rfind('/').map_or(0, |slash_index| slash_index + 1));
        [directory, &paths::escape_url_path(name), self.urls.get_asset_suffix(id)].concat()
    }

    /// Returns a `url()` token. The URL of an asset is always quoted, and any other only if that is shorter or required.
    pub fn format_url_token(&self, ResolvedUrl { url, target, .. }: &ResolvedUrl) -> String {
        let needs_escape = |byte: &u8| matches!(byte, b' ' | b'"' | b'\'' | b'(' | b')' | b'\\');
        // One backslash is shorter than two quotes.
        let needs_quotes = matches!(target, UrlTargetKind::Asset(..))
            || url.bytes().filter(needs_escape).nth(1).is_some()
            || url.bytes().any(|byte| byte.is_ascii_control());
        if needs_quotes {
            return format!("url({})", self.quote_string(url));
        }
        self.escaper.escape_token(match url.as_bytes().iter().position(needs_escape) {
            Some(index) => format!("url({}\\{})", &url[..index], &url[index..]),
            None => format!("url({url})"),
        })
    }

    /// Uses single quotes if that avoids every escape.
    pub fn quote_string(&self, text: &str) -> String {
        let needs_escape = |character: char| matches!(character, '\'' | '\\') || character.is_ascii_control();
        let mut quoted = String::with_capacity(text.len() + 2);
        if text.contains('"') && !text.contains(needs_escape) {
            quoted.extend(["'", text, "'"]);
        } else {
            cssparser::serialize_string(text, &mut quoted).expect("writing to a `String` cannot fail");
        }
        self.escaper.escape_token(quoted)
    }
}
