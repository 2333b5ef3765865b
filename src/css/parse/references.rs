//! What a style sheet refers to: URLs, class names and ids, and the comments that tools read.

use std::ops::Range;

use crate::base::source::TextRange;
use crate::css::Scoping;
use crate::css::compile::Compilation;
use crate::css::token::{Kind, Token, get_first_component, iter_components};
use crate::css::tree::{Node, NodeKind, Span, Text, strip_vendor_prefix};
use crate::ir::object::hash_name;
use crate::ir::stylesheet::{ImportConditions, StyleImport, StyleImportKind};

/// The URL that `component` denotes, as `url(a)`, `url("a")` or `"a"`.
pub(crate) fn get_url(text: &Text, component: &[Token]) -> Option<String> {
    match *component {
        [url] if matches!(url.kind, Kind::Url | Kind::String) => Some(text.decode(url).into()),
        [function, url, _] if url.kind == Kind::String && text.is_function(function, "url") => {
            Some(text.decode(url).into())
        }
        _ => None,
    }
}

/// One token that covers the source text of `component`.
fn merge_tokens(component: &[Token], source_length: usize) -> Token {
    // The closing token is generated if the file ends before it.
    let end = source_length.min(component[component.len() - 1].end as usize);
    Token::new(component[0].kind, component[0].start as usize, end, component[0].flags)
}

/// Replaces the URL of an `@import` rule with a placeholder. Returns false if the rule has no URL.
pub(super) fn record_import_rule(compilation: &mut Compilation, rule: &mut Node) -> bool {
    let tree = &mut compilation.tree;
    let component = get_first_component(&tree[rule.tokens]);
    let Some(specifier) = get_url(&tree.text, component) else { return false };
    let url = merge_tokens(component, compilation.source.text.len());
    rule.tokens.start += component.len() as u32 - 1;
    let imports = &mut compilation.sheet.imports;
    tree[rule.tokens][0] = url.into_placeholder(Kind::ImportedUrl, imports.len() as u32);
    let source = TextRange { start: url.start, end: url.end };
    imports.push(StyleImport {
        specifier,
        kind: StyleImportKind::Rule,
        source,
        conditions: ImportConditions::default(),
    });
    true
}

/// Replaces each URL in a value with a placeholder, and detects the functions whose arguments are verbatim.
pub(super) fn record_functions(compilation: &mut Compilation, node: &mut Node) {
    let tree = &compilation.tree;
    let mut has_url = false;
    for &token in &tree[node.tokens] {
        match token.kind {
            Kind::Url => has_url = true,
            Kind::Function if tree.text.get_bytes(token) == b"var(" => {}
            Kind::Function => match strip_vendor_prefix(&tree.text.decode_lowercase(token)) {
                "url" | "image-set" => has_url = true,
                "style" | "expression" => node.is_verbatim = true,
                _ => {}
            },
            _ => {}
        }
    }
    let is_composes = compilation.scoping != Scoping::None && tree.text.is_ident(node.name, "composes");
    if has_url && !is_composes && matches!(node.kind, NodeKind::Declaration | NodeKind::Unknown) {
        let (value, mut output) = (tree[node.tokens].to_vec(), Vec::new());
        replace_urls(compilation, &value, false, &mut output);
        node.tokens.end = node.tokens.start + output.len() as u32;
        compilation.tree[node.tokens].copy_from_slice(&output);
    }
}

fn replace_urls(compilation: &mut Compilation, tokens: &[Token], are_strings_urls: bool, output: &mut Vec<Token>) {
    for component in iter_components(tokens) {
        let text = &compilation.tree.text;
        if (are_strings_urls || component[0].kind != Kind::String)
            && let Some(specifier) = get_url(text, component)
        {
            let url = merge_tokens(component, compilation.source.text.len());
            let index = compilation.add_import(specifier, StyleImportKind::Url, url);
            output.push(url.into_placeholder(Kind::ImportedUrl, index));
        } else if let [opening, arguments @ .., closing] = component {
            let is_image_set = strip_vendor_prefix(&text.decode_lowercase(*opening)) == "image-set";
            output.push(*opening);
            replace_urls(compilation, arguments, is_image_set, output);
            output.push(*closing);
        } else {
            output.extend_from_slice(component);
        }
    }
}

/// Warns about the first token that no selector can contain. Without CSS modules, also records the global names.
pub(super) fn check_selectors(compilation: &mut Compilation, span: Span) {
    let (text, tokens) = (&compilation.tree.text, &compilation.tree[span]);
    let mut warning = None;
    for (index, &token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).copied();
        let name = match token.kind {
            Kind::Hash => token,
            Kind::Dot => match next.filter(|next| !next.has_space_before()) {
                Some(next) if next.kind == Kind::Ident => next,
                next => {
                    let found = next.map_or_else(|| "whitespace".into(), |next| format!("{:?}", text.get(next)));
                    let location = Token::new(token.kind, token.end as usize, token.end as usize + 1, token.flags);
                    warning = warning.or(Some((location, format!("Expected identifier but found {found}"))));
                    continue;
                }
            },
            Kind::Ampersand if next.is_some_and(|next| next.kind == Kind::Ident && !next.has_space_before()) => {
                let text = "A name directly after \"&\" is invalid, since CSS nesting does not concatenate names";
                warning = warning.or_else(|| Some((token, text.into())));
                continue;
            }
            Kind::Delim if next.is_some_and(|next| next.kind == Kind::Equals) || text.get(token) == "-" => continue,
            Kind::Delim | Kind::Semicolon | Kind::Bang | Kind::AtKeyword => {
                warning = warning.or_else(|| Some((token, format!("Unexpected {:?} in a selector", text.get(token)))));
                continue;
            }
            _ => continue,
        };
        if compilation.scoping == Scoping::None {
            compilation.sheet.global_names.push(hash_name(&text.decode(name)));
        }
    }
    if let Some((token, text)) = warning {
        compilation.add_warning(token, &text);
    }
}

pub(super) fn record_comments(compilation: &mut Compilation, comments: &[Range<usize>]) {
    for range in comments {
        let comment = &compilation.source.text[range.clone()];
        let body = &comment[2..comment.len() - 2];
        if body.starts_with('!') || body.contains("@license") || body.contains("@preserve") {
            compilation.sheet.legal_comments.insert(comment.replace("\r\n", "\n"));
        } else if let Some(url) = body.strip_prefix(['#', '@']).and_then(|rest| rest.strip_prefix(" sourceMappingURL="))
        {
            let start = range.end - 2 - url.len();
            compilation.sheet.source_map_url = Some(TextRange::new(start, start + url.trim_end().len()));
        }
    }
}
