//! Which attributes of which elements hold URLs, and how the browser uses each.

use super::tokenize::Tag;
use crate::ir::page::PageUsage;

/// The `property` or `name` of each `<meta>` whose `content` is the URL of a file.
const META_URL_NAMES: [&str; 7] = [
    "og:image",
    "og:image:url",
    "og:audio",
    "og:video",
    "twitter:image",
    "msapplication-tileimage",
    "msapplication-config",
];

/// The syntax of an attribute value that contains URLs.
#[derive(Clone, Copy)]
pub(super) enum UrlSyntax {
    Single(PageUsage),
    Srcset,
    Css,
}

/// Returns `None` for a data block, such as JSON or an import map.
pub(super) fn classify_script(tag: &Tag) -> Option<PageUsage> {
    let script_type = tag.get_keyword("type");
    match script_type.split_once('/') {
        None if script_type == "module" => Some(PageUsage::ModuleScript),
        None if script_type.is_empty() => Some(PageUsage::ClassicScript),
        Some(("text" | "application", "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript")) => {
            Some(PageUsage::ClassicScript)
        }
        _ => None,
    }
}

pub(super) fn classify_attribute(tag: &Tag, attribute_name: &str) -> Option<UrlSyntax> {
    let usage = match (tag.name.as_str(), attribute_name) {
        (_, "style") => return Some(UrlSyntax::Css),
        ("img" | "source", "srcset") | ("link", "imagesrcset") => return Some(UrlSyntax::Srcset),
        ("script", "src") => classify_script(tag).unwrap_or(PageUsage::Asset),
        ("link", "href") => classify_link(tag),
        ("img" | "source" | "video" | "audio" | "track" | "input", "src")
        | ("video", "poster")
        | ("image" | "use" | "feimage", "href" | "xlink:href") => PageUsage::Asset,
        ("a" | "area", "href") | ("iframe" | "embed", "src") | ("object", "data") => PageUsage::Link,
        ("meta", "content") if has_url_content(tag) => PageUsage::Link,
        _ => return None,
    };
    Some(UrlSyntax::Single(usage))
}

fn has_url_content(meta: &Tag) -> bool {
    ["property", "name"].iter().any(|name| META_URL_NAMES.contains(&meta.get_keyword(name).as_str()))
}

fn classify_link(tag: &Tag) -> PageUsage {
    let (relations, destination) = (tag.get_keyword("rel"), tag.get_keyword("as"));
    for relation in relations.split_ascii_whitespace() {
        return match (relation, destination.as_str()) {
            ("stylesheet", _) | ("preload" | "prefetch", "style") => PageUsage::Stylesheet,
            ("modulepreload", _) => PageUsage::ModulePreload,
            ("preload" | "prefetch", "script") => PageUsage::ClassicScript,
            ("preload", "font" | "image" | "track") | ("manifest", _) => PageUsage::Asset,
            ("icon" | "mask-icon", _) => PageUsage::Asset,
            _ if relation.starts_with("apple-touch-") => PageUsage::Asset,
            _ => continue,
        };
    }
    PageUsage::Link
}
