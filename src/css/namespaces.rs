//! Makes a file's `@namespace` rules safe to share with the other files of a bundle.
//!
//! A rule applies to its whole file. So each gets a prefix that is derived from its URL, and the selectors that
//! relied on the default namespace get that prefix.

use rustc_hash::FxHashMap;

use super::parse::get_url;
use super::token::{Kind, KindSet, Token, append_tokens, get_arguments, iter_components};
use super::tree::{AtRule, Node, NodeKind, Text, Tree};
use crate::ir::object::hash_name;

/// The new prefix for each declared one. The default namespace has the empty key.
struct Prefixes(FxHashMap<String, String>);

pub(super) fn isolate_namespaces(tree: &mut Tree, rules: &mut Vec<Node>) {
    let mut prefixes = Prefixes(FxHashMap::default());
    rules.retain_mut(|rule| {
        if rule.kind != NodeKind::AtStatement(AtRule::Namespace) {
            return true;
        }
        let prelude = tree[rule.tokens].to_vec();
        let (prefix, url) = match &prelude[..] {
            [prefix, url @ ..] if prefix.kind == Kind::Ident => (tree.text.decode(*prefix).into(), url),
            url => (String::new(), url),
        };
        let Some(decoded_url) = get_url(&tree.text, url) else { return false };
        let new_prefix = format!("ns{:x}", hash_name(&decoded_url));
        let mut tokens = vec![tree.text.create_token(Kind::Ident, &new_prefix, rule.name)];
        append_tokens(&mut tokens, url, true);
        rule.tokens = tree.add_tokens(&tokens);
        prefixes.0.insert(prefix, new_prefix);
        true
    });
    if !prefixes.0.is_empty() {
        prefixes.rewrite_block(tree, rules);
    }
}

impl Prefixes {
    fn rewrite_block(&self, tree: &mut Tree, nodes: &mut [Node]) {
        for node in nodes {
            let (tokens, mut output) = (tree[node.tokens].to_vec(), Vec::new());
            match node.kind {
                NodeKind::StyleRule => self.rewrite_selectors(&mut tree.text, &tokens, false, &mut output),
                NodeKind::AtBlock(AtRule::Scope) => {
                    for component in iter_components(&tokens) {
                        self.rewrite_arguments(&mut tree.text, component, false, &mut output);
                    }
                }
                _ => output = tokens,
            }
            node.tokens = tree.add_tokens(&output);
            self.rename_prefixes(tree, node);
            self.rewrite_block(tree, &mut node.children);
        }
    }

    /// Also in attribute selectors, `attr()` and `@supports selector()`.
    fn rename_prefixes(&self, tree: &mut Tree, node: &Node) {
        for index in node.tokens.to_range() {
            if let [prefix, Token { kind: Kind::Bar, .. }, next, ..] = tree.tokens[index..node.tokens.end as usize]
                && prefix.kind == Kind::Ident
                && next.kind != Kind::Equals
                && let Some(new_prefix) = self.0.get(&*tree.text.decode(prefix))
            {
                tree.tokens[index] = tree.text.create_token(Kind::Ident, new_prefix, prefix);
            }
        }
    }

    fn rewrite_arguments(
        &self,
        text: &mut Text,
        component: &[Token],
        is_subject_exempt: bool,
        output: &mut Vec<Token>,
    ) {
        output.push(component[0]);
        self.rewrite_selectors(text, get_arguments(component), is_subject_exempt, output);
        output.extend(component[1..].last());
    }

    /// In the argument of `:is()` and its like, `is_subject_exempt`: the default namespace does not apply to the last
    /// compound selector, unless that has a type selector.
    fn rewrite_selectors(&self, text: &mut Text, tokens: &[Token], is_subject_exempt: bool, output: &mut Vec<Token>) {
        const SEPARATORS: KindSet = KindSet::COMBINATORS.with(&[Kind::Comma]);
        let Some(default_prefix) = self.0.get("") else { return output.extend_from_slice(tokens) };
        let components: Vec<_> = iter_components(tokens).collect();
        let is_attached = |left: &&[Token], right: &&[Token]| {
            !SEPARATORS.contains(left[0].kind) && !SEPARATORS.contains(right[0].kind) && !right[0].has_space_before()
        };
        let mut compounds = components.chunk_by(is_attached).peekable();
        while let Some(compound) = compounds.next() {
            let first = compound[0][0];
            let has_kind = |kind| compound.iter().any(|component| component[0].kind == kind);
            let is_subject = compounds.peek().is_none_or(|next| next[0][0].kind == Kind::Comma);
            // `:host` has no namespace, and `&` has that of the parent rule's selectors.
            let is_host = first.kind == Kind::Colon
                && compound.get(1).is_some_and(|name| text.decode_lowercase(name[0]).starts_with("host"));
            let qualifier = match first.kind {
                _ if SEPARATORS.contains(first.kind) || has_kind(Kind::Bar) => None,
                Kind::Ident | Kind::Star => Some("|"),
                _ if is_host || has_kind(Kind::Ampersand) || is_subject && is_subject_exempt => None,
                _ => Some("|*"),
            };
            let start = output.len();
            for &component in compound {
                self.rewrite_component(text, component, output);
            }
            if let Some(qualifier) = qualifier {
                let mut tokens = text.create_tokens(&format!("{default_prefix}{qualifier}"), first);
                tokens[0] = tokens[0].with_space_before(first.has_space_before());
                output[start] = first.with_space_before(false);
                output.splice(start..start, tokens);
            }
        }
    }

    fn rewrite_component(&self, text: &mut Text, component: &[Token], output: &mut Vec<Token>) {
        let name = if component[0].kind == Kind::Function { text.decode_lowercase(component[0]) } else { "".into() };
        match &*name {
            "is" | "not" | "where" | "has" | "host" | "host-context" | "slotted" => {
                self.rewrite_arguments(text, component, true, output);
            }
            "nth-child" | "nth-last-child"
                if let Some(index) = component.iter().position(|&token| text.is_ident(token, "of")) =>
            {
                output.extend_from_slice(&component[..index]);
                self.rewrite_arguments(text, &component[index..], true, output);
            }
            _ => output.extend_from_slice(component),
        }
    }
}
