//! What the condition of an `@supports` rule implies for its block, and the prefixed forms that it must accept.

use super::colors::get_color_feature;
use super::{Feature, Lowerer};
use crate::css::token::{Kind, Token, append_tokens, get_arguments, iter_components};
use crate::css::tree::Node;

impl Lowerer<'_, '_> {
    /// A browser that applies the block of `rule` has each function that a condition without `not` or `or` uses.
    pub(super) fn record_guarded_features(&mut self, rule: &Node) {
        let tree = &self.compilation.tree;
        let condition = &tree[rule.tokens];
        if condition.iter().any(|&token| tree.text.is_any_ident(token, &["not", "or"])) {
            return;
        }
        let has_color_space = condition.iter().any(|&token| tree.text.is_ident(token, "in"));
        for (index, &token) in condition.iter().enumerate().filter(|(_, token)| token.kind == Kind::Function) {
            let features = match &*tree.text.decode_lowercase(token) {
                "light-dark" => vec![Feature::LightDark],
                "dir" => vec![Feature::DirSelector],
                "is" => vec![Feature::IsSelector],
                name if name.ends_with("-gradient") && has_color_space => vec![Feature::GradientInterpolation],
                // Every browser with `color-mix()` or relative colours has the other colour functions.
                _ => get_color_feature(&tree.text, &condition[index..])
                    .map_or_else(Vec::new, |feature| vec![feature, Feature::ColorFunctions]),
            };
            for feature in features {
                if !self.guarded_features.contains(&feature) {
                    self.guarded_features.push(feature);
                }
            }
        }
    }

    /// `(a: b)` → `((a: b) or (-webkit-a: b))`, since each declaration of `a` gets that prefix too. A condition that
    /// names a prefixed property distinguishes browsers on purpose, and stays as written.
    pub(super) fn prefix_supports_condition(&mut self, rule: &mut Node) {
        let tree = &self.compilation.tree;
        let condition = tree[rule.tokens].to_vec();
        if !condition.iter().any(|&token| matches!(tree.text.get_bytes(token), [b'-', b'a'..=b'z', ..])) {
            let mut output = Vec::with_capacity(condition.len());
            self.prefix_conditions(&condition, &mut output);
            rule.tokens = self.compilation.tree.add_tokens(&output);
        }
    }

    fn prefix_conditions(&mut self, tokens: &[Token], output: &mut Vec<Token>) {
        for component in iter_components(tokens) {
            let (opening, closing) = (component[0], component[component.len() - 1]);
            match get_arguments(component) {
                _ if opening.kind != Kind::OpenParen => output.extend_from_slice(component),
                [name, Token { kind: Kind::Colon, .. }, value @ ..] => {
                    let synonyms = self.list_property_synonyms(self.compilation.tree.text.get(*name), value);
                    output.extend((!synonyms.is_empty()).then_some(opening));
                    append_tokens(output, component, opening.has_space_before() && synonyms.is_empty());
                    for synonym in &synonyms {
                        output.extend(self.compilation.tree.text.create_tokens(&format!(" or ({synonym}"), *name));
                        output.extend_from_slice(&component[2..]);
                    }
                    output.extend((!synonyms.is_empty()).then_some(closing));
                }
                conditions => {
                    output.push(opening);
                    self.prefix_conditions(conditions, output);
                    output.push(closing);
                }
            }
        }
    }
}
