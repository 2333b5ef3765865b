//! Lowers one declaration: splits shorthands into exact longhands, and adds prefixed copies.

use rustc_hash::FxHashSet;

use super::colors::Overrides;
use super::values::is_numeric;
use super::{Feature, Lowerer};
use crate::css::numbers::{is_portable_length, split_unit};
use crate::css::token::{Kind, Token, iter_components};
use crate::css::tree::{Node, NodeKind, SIDES, expand_sides};

/// The prefixed property names of a block, and its prefixed values. No synonym in it is added again.
pub(super) type PrefixedNames = FxHashSet<String>;

impl Lowerer<'_, '_> {
    pub(super) fn list_prefixed_declarations(&self, nodes: &[Node]) -> PrefixedNames {
        let (tree, mut names) = (&self.compilation.tree, PrefixedNames::default());
        for node in nodes.iter().filter(|node| node.kind == NodeKind::Declaration && !node.is_verbatim) {
            let name = tree.text.get(node.name);
            if name.starts_with('-') {
                names.insert(name.to_owned());
            }
            for &token in &tree[node.tokens] {
                if matches!(token.kind, Kind::Ident | Kind::Function)
                    && matches!(tree.text.get_bytes(token), [b'-', b'a'..=b'z', ..])
                {
                    names.insert(format!("{name}:{}", tree.text.get(token)));
                }
            }
        }
        names
    }

    pub(super) fn lower_declaration(
        &mut self,
        mut declaration: Node,
        prefixed: &PrefixedNames,
        overrides: Option<&mut Overrides>,
        output: &mut Vec<Node>,
    ) {
        // An earlier declaration of the property is the author's own fallback.
        let text = &self.compilation.tree.text;
        let has_fallback = output.last().is_some_and(|last| text.are_equal(&[last.name], &[declaration.name]));
        self.lower_value(&mut declaration);
        for declaration in self.add_color_fallback(declaration, has_fallback, overrides).into_iter().flatten() {
            match self.split_shorthand(&declaration) {
                Some(longhands) => {
                    for longhand in longhands {
                        self.append_with_synonyms(longhand, prefixed, output);
                    }
                }
                None => self.append_with_synonyms(declaration, prefixed, output),
            }
        }
    }

    /// `None` if the target has the shorthand, or if splitting could change the meaning or validity of its value.
    fn split_shorthand(&mut self, declaration: &Node) -> Option<Vec<Node>> {
        let tree = &self.compilation.tree;
        let name = tree.text.decode_lowercase(declaration.name);
        let longhands: Vec<String> = match &*name {
            "inset" if self.lacks_feature(Feature::Inset) => SIDES.map(String::from).into(),
            "overflow" if self.lacks_feature(Feature::OverflowPair) && tree[declaration.tokens].len() == 2 => {
                vec!["overflow-x".into(), "overflow-y".into()]
            }
            _ if self.targets.get_property_cause(&name).is_none() => return None,
            _ => match name.split('-').collect::<Vec<_>>()[..] {
                ["place", subject] => vec![format!("align-{subject}"), format!("justify-{subject}")],
                [_, "inline" | "block"] => vec![format!("{name}-start"), format!("{name}-end")],
                ["border", axis @ ("inline" | "block"), part @ ("color" | "style" | "width")] => {
                    vec![format!("border-{axis}-start-{part}"), format!("border-{axis}-end-{part}")]
                }
                _ => return None,
            },
        };
        let value = tree[declaration.tokens].to_vec();
        let components: Vec<&[Token]> = iter_components(&value).collect();
        let is_valid_alone = |component: &&[Token]| self.is_valid_longhand_value(&name, component);
        let values: Vec<&[Token]> = if matches!(&*name, "border-inline" | "border-block") {
            vec![&value; 2]
        } else if tree.text.has_substitution(&value) || components.len() > longhands.len() {
            return None;
        } else if components.len() == 1 && !name.starts_with("place") || components.iter().all(is_valid_alone) {
            expand_sides(&components)?.into()
        } else {
            return None;
        };
        let tree = &mut self.compilation.tree;
        Some(
            longhands
                .iter()
                .zip(values)
                .map(|(name, value)| tree.create_declaration(declaration, name, value))
                .collect(),
        )
    }

    /// Whether `component` is certainly valid for each longhand of `shorthand`. An invalid value invalidates the
    /// whole shorthand, but only one of the longhands.
    fn is_valid_longhand_value(&self, shorthand: &str, component: &[Token]) -> bool {
        let (text, first) = (&self.compilation.tree.text, component[0]);
        let is_length = is_portable_length(text, first)
            || first.kind == Kind::Function && is_numeric(text, first)
            || first.kind == Kind::Dimension
                && matches!(split_unit(text, first).1, "vw" | "vh" | "vmin" | "vmax" | "ch");
        match shorthand.split('-').next() {
            Some("overflow") => text.is_any_ident(first, &["visible", "hidden", "scroll", "auto"]),
            Some("place") => {
                text.is_any_ident(first, &["normal", "stretch", "center", "start", "end", "flex-start", "flex-end"])
            }
            Some("inset" | "margin") => is_length || text.is_ident(first, "auto"),
            Some("padding") => is_length && !text.get(first).starts_with('-'),
            _ => false,
        }
    }

    fn append_with_synonyms(&mut self, declaration: Node, prefixed: &PrefixedNames, output: &mut Vec<Node>) {
        let tree = &self.compilation.tree;
        if tree.text.is_custom_property(declaration.name) {
            return output.push(declaration);
        }
        let name = tree.text.decode_lowercase(declaration.name).into_owned();
        let synonyms = self.list_property_synonyms(&name, &tree[declaration.tokens]);
        let cause = match &*name {
            "inset" => self.targets.get_feature_cause(Feature::Inset),
            _ if synonyms.is_empty() => self.targets.get_property_cause(&name),
            _ => None,
        };
        if let Some(cause) = cause {
            self.report_unsupported(&format!("{name:?}"), cause, declaration.name);
        }
        for synonym in synonyms.into_iter().filter(|&synonym| !prefixed.contains(synonym)) {
            let mut value = self.compilation.tree[declaration.tokens].to_vec();
            if name.starts_with("transition") {
                self.prefix_property_names(&mut value, synonym.trim_end_matches(&name));
            }
            output.push(self.compilation.tree.create_declaration(&declaration, synonym, &value));
        }
        for (index, synonym) in self.list_value_synonyms(&name, &declaration) {
            if !prefixed.contains(&format!("{name}:{synonym}")) {
                let tree = &mut self.compilation.tree;
                let (mut value, standard) = (tree[declaration.tokens].to_vec(), tree[declaration.tokens][index]);
                for token in &mut value {
                    if tree.text.are_equal(&[*token], &[standard]) {
                        *token = tree.text.create_token(token.kind, synonym, *token);
                    }
                }
                output.push(declaration.with_contents(tree.add_tokens(&value), Vec::new()));
            }
        }
        output.push(declaration);
    }

    pub(super) fn list_property_synonyms(&self, name: &str, value: &[Token]) -> Vec<&'static str> {
        let is_needed = match name {
            "background-clip" => value.iter().any(|&token| self.compilation.tree.text.is_ident(token, "text")),
            // Only the shorthand needs a prefix, and not the CSS 2 property.
            "text-decoration" => value.len() > 1,
            _ => true,
        };
        if is_needed { self.targets.get_synonyms(name, "") } else { Vec::new() }
    }

    /// Each synonym once, with the index of a token that it replaces.
    fn list_value_synonyms(&self, name: &str, declaration: &Node) -> Vec<(usize, &'static str)> {
        let (tree, mut found) = (&self.compilation.tree, Vec::new());
        for (index, &token) in tree[declaration.tokens].iter().enumerate() {
            let synonyms = match token.kind {
                Kind::Ident => self.targets.get_synonyms(name, tree.text.get(token)),
                Kind::Function => self.targets.get_synonyms(tree.text.get(token), ""),
                _ => continue,
            };
            for synonym in synonyms {
                if found.iter().all(|&(_, known)| known != synonym) {
                    found.push((index, synonym));
                }
            }
        }
        found
    }

    /// A browser that needs `-webkit-transition` also names the property `-webkit-transform` in it.
    fn prefix_property_names(&mut self, value: &mut [Token], prefix: &str) {
        let text = &mut self.compilation.tree.text;
        for token in value.iter_mut().filter(|token| token.kind == Kind::Ident) {
            let synonyms = self.targets.get_synonyms(text.get(*token), "");
            if let Some(synonym) = synonyms.into_iter().find(|synonym| synonym.starts_with(prefix)) {
                *token = text.create_token(Kind::Ident, synonym, *token);
            }
        }
    }
}
