//! The names of animations, counter styles and containers, in preludes and values.

use super::Localizer;
use crate::css::token::{Kind, Token, get_arguments, get_component_length, iter_components};
use crate::css::tree::{AtRule, CSS_WIDE_KEYWORDS, Node, Span, Text, strip_vendor_prefix};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Animation,
    CounterStyle,
    Container,
}

/// The longhands of a shorthand that take keywords. The first value that fits a longhand sets it, and only a later
/// one can be a name. An entry is a keyword, a function, `<number>` or `<dimension>`.
type Longhands = &'static [&'static [&'static str]];

const ANIMATION: Longhands = &[
    &["auto", "<dimension>"],
    &[
        "linear",
        "ease",
        "ease-in",
        "ease-out",
        "ease-in-out",
        "step-start",
        "step-end",
        "linear(",
        "steps(",
        "cubic-bezier(",
    ],
    &["infinite", "<number>"],
    &["normal", "reverse", "alternate", "alternate-reverse"],
    &["none", "forwards", "backwards", "both"],
    &["running", "paused"],
];
const LIST_STYLE: Longhands = &[&["inside", "outside"]];
const SYSTEM: Longhands = &[&["cyclic", "numeric", "alphabetic", "symbolic", "additive", "fixed", "extends"]];
const SPEAK_AS: Longhands = &[&["auto", "bullets", "numbers", "words", "spell-out"]];

impl Namespace {
    /// Whether `token` is a name that a rule or property can declare.
    fn accepts_name(self, text: &Text, token: Token) -> bool {
        let reserved: &[&str] = match self {
            Self::Animation if token.kind == Kind::String => return true,
            Self::Animation => &["none", "default"],
            Self::Container => &["none", "default", "and", "not", "or"],
            Self::CounterStyle => {
                &["none", "default", "decimal", "disc", "square", "circle", "disclosure-open", "disclosure-closed"]
            }
        };
        token.kind == Kind::Ident && !text.is_any_ident(token, reserved) && !text.is_any_ident(token, CSS_WIDE_KEYWORDS)
    }
}

impl Localizer<'_, '_> {
    fn declare_name(&mut self, namespace: Namespace, index: usize, is_local: bool) {
        let token = self.compilation.tree.tokens[index];
        if namespace.accepts_name(&self.compilation.tree.text, token) {
            let name = self.localize_name(token, is_local);
            self.compilation.tree.tokens[index] = name;
            if is_local {
                self.declarations.insert((namespace, name.get_placeholder_index()));
            }
        }
    }

    pub(super) fn localize_prelude(&mut self, rule: AtRule, node: &mut Node, mut is_local: bool) {
        let namespace = match rule {
            AtRule::Keyframes => Namespace::Animation,
            AtRule::CounterStyle => Namespace::CounterStyle,
            AtRule::Container => return self.record_references(Namespace::Container, node.tokens, &[]),
            _ => return,
        };
        if let [Token { kind: Kind::Colon, .. }, function, _, _] = self.compilation.tree[node.tokens]
            && function.kind == Kind::Function
            && let Some(scope) = self.parse_scope_keyword(function)
        {
            is_local = scope;
            node.tokens = Span { start: node.tokens.start + 2, end: node.tokens.end - 1 };
        }
        if node.tokens.to_range().len() == 1 {
            self.declare_name(namespace, node.tokens.start as usize, is_local);
        }
    }

    pub(super) fn localize_declaration(&mut self, declaration: &Node, is_local: bool) {
        let (tree, value) = (&self.compilation.tree, declaration.tokens);
        let (namespace, longhands) = match strip_vendor_prefix(&tree.text.decode_lowercase(declaration.name)) {
            "animation" => (Namespace::Animation, ANIMATION),
            "animation-name" => (Namespace::Animation, Longhands::default()),
            "list-style" => (Namespace::CounterStyle, LIST_STYLE),
            "list-style-type" | "fallback" => (Namespace::CounterStyle, Longhands::default()),
            "system" => (Namespace::CounterStyle, SYSTEM),
            "speak-as" => (Namespace::CounterStyle, SPEAK_AS),
            "content" => return self.record_counter_styles(value),
            "container" | "container-name" => {
                let name_count = tree[value].iter().take_while(|token| token.kind == Kind::Ident).count();
                for index in value.to_range().take(name_count) {
                    self.declare_name(Namespace::Container, index, is_local);
                }
                return;
            }
            _ => return,
        };
        self.record_references(namespace, value, longhands);
    }

    fn record_references(&mut self, namespace: Namespace, value: Span, longhands: Longhands) {
        let tree = &self.compilation.tree;
        let mut is_set = [false; ANIMATION.len()];
        let mut index = value.start as usize;
        while index < value.end as usize {
            let rest = &tree.tokens[index..value.end as usize];
            let token = rest[0];
            // The fallback of `var(--a, b)` is read as part of the value.
            if tree.text.is_function(token, "var") {
                index += if rest.get(2).is_some_and(|next| next.kind == Kind::Comma) { 3 } else { 2 };
                continue;
            }
            let entry = match token.kind {
                Kind::Number => "<number>".into(),
                Kind::Dimension => "<dimension>".into(),
                Kind::Function => tree.text.decode_lowercase(token) + "(",
                Kind::Ident => tree.text.decode_lowercase(token),
                _ => "".into(),
            };
            match longhands.iter().position(|entries| entries.contains(&&*entry)) {
                Some(longhand) if !is_set[longhand] => is_set[longhand] = true,
                _ if token.kind == Kind::Comma => is_set.fill(false),
                _ if namespace.accepts_name(&tree.text, token) => self.references.push((namespace, index)),
                _ => {}
            }
            index += get_component_length(rest);
        }
    }

    /// The style is the last argument of `counter()` or `counters()`, and never the first.
    fn record_counter_styles(&mut self, value: Span) {
        let tree = &self.compilation.tree;
        let mut end = value.start as usize;
        for component in iter_components(&tree[value]) {
            end += component.len();
            if (tree.text.is_function(component[0], "counter") || tree.text.is_function(component[0], "counters"))
                && let [.., Token { kind: Kind::Comma, .. }, Token { kind: Kind::Ident, .. }] = get_arguments(component)
            {
                self.references.push((Namespace::CounterStyle, end - 2));
            }
        }
    }

    pub(super) fn resolve_references(&mut self) {
        for (namespace, index) in std::mem::take(&mut self.references) {
            let token = self.compilation.tree.tokens[index];
            let local = self.compilation.sheet.locals.get_index_of(&*self.compilation.tree.text.decode(token));
            let is_local = local.is_some_and(|local| self.declarations.contains(&(namespace, local as u32)));
            // A local that is renamed to a global name would capture the references to that name.
            self.compilation.tree.tokens[index] = self.localize_name(token, is_local);
        }
    }
}
