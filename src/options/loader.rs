//! Loaders, which select how the bytes of a file become a module, and the `loader` option.

use data_url::DataUrl;
use serde::{Deserialize, Serialize};

use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Loader {
    Base64,
    Binary,
    Copy,
    Css,
    Dataurl,
    /// Selects the loader by the file extension.
    Default,
    Empty,
    File,
    GlobalCss,
    /// A page. Only the scanner selects it, for an entry point.
    #[serde(skip_deserializing)]
    Html,
    Js,
    Json,
    Jsx,
    LocalCss,
    Text,
    Ts,
    Tsx,
}

impl Loader {
    fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "" | ".js" | ".mjs" | ".cjs" => Self::Js,
            ".jsx" => Self::Jsx,
            ".ts" | ".mts" | ".cts" => Self::Ts,
            ".tsx" => Self::Tsx,
            ".css" => Self::Css,
            ".module.css" => Self::LocalCss,
            ".json" => Self::Json,
            ".txt" => Self::Text,
            _ => return None,
        })
    }

    /// Returns `None` unless the MIME type of `url` is that of a module.
    pub fn from_data_url(url: &str) -> Option<Self> {
        let url = DataUrl::process(url).ok()?;
        match (url.mime_type().type_.as_str(), url.mime_type().subtype.as_str()) {
            ("text", "javascript") => Some(Self::Js),
            ("text", "css") => Some(Self::Css),
            ("application", "json") => Some(Self::Json),
            _ => None,
        }
    }

    pub fn is_css(self) -> bool {
        matches!(self, Self::Css | Self::GlobalCss | Self::LocalCss)
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Js | Self::Jsx | Self::Ts | Self::Tsx)
    }

    /// Whether the file is copied to the output directory unchanged.
    pub fn is_asset(self) -> bool {
        matches!(self, Self::File | Self::Copy)
    }

    pub fn to_quoted_name(self) -> String {
        serde_json::to_string(&self).unwrap_or_default()
    }
}

/// Maps file extensions to loaders: the `loader` option first, then the defaults.
#[derive(Default)]
pub(crate) struct LoaderMap {
    overrides: Vec<(String, Loader)>,
}

impl LoaderMap {
    pub fn new(overrides: &[(String, Loader)], errors: &mut Vec<Diagnostic>) -> Self {
        let extensions = overrides.iter().map(|(extension, _)| extension);
        validate_extensions(extensions.filter(|extension| !extension.is_empty()), errors);
        Self { overrides: overrides.to_vec() }
    }

    /// Returns the loader of the longest extension of `path` that has one: `.module.css` precedes `.css`.
    pub fn find_loader(&self, path: &str) -> Option<Loader> {
        let name = paths::get_base_name(path);
        let loader = if name.contains('.') {
            name.match_indices('.').find_map(|(dot_index, _)| self.find_by_extension(&name[dot_index..]))
        } else {
            self.find_by_extension("")
        };
        match loader {
            Some(Loader::Default) => None,
            // Cameras and Windows programs write `.JPG`.
            None if name.bytes().any(|byte| byte.is_ascii_uppercase()) => self.find_loader(&name.to_ascii_lowercase()),
            _ => loader,
        }
    }

    fn find_by_extension(&self, extension: &str) -> Option<Loader> {
        match self.overrides.iter().find(|(key, _)| key == extension) {
            Some(&(_, loader)) => Some(loader),
            None => Loader::from_extension(extension),
        }
    }

    /// Returns `requested`, or the loader of `path` if `requested` is `Loader::Default`.
    pub fn select_loader(&self, requested: Loader, path: &str, display_path: &str) -> Result<Loader, Box<Diagnostic>> {
        if requested != Loader::Default {
            return Ok(requested);
        }
        self.find_loader(path).ok_or_else(|| match paths::get_extension(path) {
            "" => create_unknown_path_error(display_path),
            extension => {
                let text = format!("No loader is configured for {} files: {display_path}", quote(extension));
                let hint = format!("Choose one with \"--loader:{extension}=LOADER\" or the \"loader\" option.");
                Box::new(Diagnostic::error(text).with_note(hint, None))
            }
        })
    }
}

pub(crate) fn create_unknown_path_error(display_path: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(format!("Do not know how to load path: {display_path}")))
}

pub(crate) fn validate_extensions<'a>(extensions: impl Iterator<Item = &'a String>, errors: &mut Vec<Diagnostic>) {
    for extension in extensions {
        if !extension.starts_with('.') || extension.ends_with('.') {
            errors.push(Diagnostic::error(format!("Invalid file extension: {}", quote(extension))));
        }
    }
}
