//! Lowers the range syntax of media queries, and adds the prefixed form of `resolution`.
//!
//! `(width < 1px)` has no `max-width` equivalent. It is the negation of `(min-width: 1px)`, and old browsers negate
//! only a whole query, so it may need a nested rule.

use super::{Feature, Lowerer};
use crate::css::numbers::split_unit;
use crate::css::token::{
    Kind, KindSet, Token, append_tokens, get_arguments, get_first_component, iter_components, split_commas,
    split_top_level,
};
use crate::css::tree::{Node, Span, Text};

const OPERATORS: KindSet = KindSet::new(&[Kind::Less, Kind::Greater, Kind::Equals]);
const RANGE_FEATURES: &[&str] = &[
    "aspect-ratio",
    "color",
    "color-index",
    "device-aspect-ratio",
    "device-height",
    "device-width",
    "height",
    "monochrome",
    "resolution",
    "width",
];

/// A query as the conditions that must be true, and those that must be false.
#[derive(Default)]
struct Conjunction {
    terms: Vec<String>,
    negated_terms: Vec<String>,
}

fn has_operator(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| OPERATORS.contains(token.kind))
}

impl Conjunction {
    /// `None` if a range in `query` is not an operand of a top-level `and`, or is invalid.
    fn from_query(text: &Text, query: &[Token]) -> Option<Self> {
        let mut conjunction = Self::default();
        for term in split_top_level(query, |token| text.is_ident(token, "and")) {
            if !has_operator(term) {
                conjunction.terms.push(text.join_tokens(term));
            } else if term[0].kind == Kind::OpenParen && get_first_component(term).len() == term.len() {
                conjunction.add_range(text, get_arguments(term))?;
            } else {
                return None;
            }
        }
        let is_negated = text.is_ident(*query.first()?, "not");
        (!is_negated || conjunction.negated_terms.is_empty()).then_some(conjunction)
    }

    fn add_range(&mut self, text: &Text, range: &[Token]) -> Option<()> {
        if iter_components(range).any(|component| has_operator(get_arguments(component))) {
            return None;
        }
        let parts = range.chunk_by(|left, right| OPERATORS.contains(left.kind) == OPERATORS.contains(right.kind));
        let parts: Vec<String> = parts.map(|tokens| text.join_tokens(tokens)).collect();
        let is_feature = |name: &String| RANGE_FEATURES.contains(&&*name.to_ascii_lowercase());
        let reverse = |operator: &str| {
            if operator.starts_with('<') { operator.replace('<', ">") } else { operator.replace('>', "<") }
        };
        match &parts[..] {
            [name, operator, value] if is_feature(name) => self.add_comparison(name, operator, value),
            [value, operator, name] if is_feature(name) => self.add_comparison(name, &reverse(operator), value),
            [first, left, name, right, second]
                if is_feature(name) && left != "=" && left.get(..1) == right.get(..1) =>
            {
                self.add_comparison(name, &reverse(left), first)?;
                self.add_comparison(name, right, second)
            }
            _ => None,
        }
    }

    fn add_comparison(&mut self, name: &str, operator: &str, value: &str) -> Option<()> {
        let (terms, prefix) = match operator {
            "=" => (&mut self.terms, ""),
            ">=" => (&mut self.terms, "min-"),
            "<=" => (&mut self.terms, "max-"),
            ">" => (&mut self.negated_terms, "max-"),
            "<" => (&mut self.negated_terms, "min-"),
            _ => return None,
        };
        terms.push(format!("({prefix}{name}: {value})"));
        Some(())
    }

    /// The queries that must all match.
    fn into_queries(self) -> Vec<String> {
        let positive = (!self.terms.is_empty()).then(|| self.terms.join(" and "));
        positive.into_iter().chain(self.negated_terms.iter().map(|term| format!("not all and {term}"))).collect()
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn lower_media_rule(&mut self, rule: &mut Node) {
        let list = self.compilation.tree[rule.tokens].to_vec();
        let mut preludes = self.lower_query_list(&list, true);
        rule.tokens = self.add_prelude(&preludes.remove(0));
        for prelude in preludes.iter().rev() {
            let children = std::mem::take(&mut rule.children);
            rule.children = vec![rule.with_contents(self.add_prelude(prelude), children)];
        }
    }

    pub(super) fn lower_import_media(&mut self, rule: &mut Node) {
        let tree = &self.compilation.tree;
        let (mut prelude, mut length) = (tree[rule.tokens].to_vec(), 1);
        while let Some(&next) = prelude.get(length)
            && (next.kind == Kind::Function || tree.text.is_ident(next, "layer"))
        {
            length += get_first_component(&prelude[length..]).len();
        }
        let list = prelude.split_off(length);
        append_tokens(&mut prelude, &self.lower_query_list(&list, false)[0], true);
        rule.tokens = self.compilation.tree.add_tokens(&prelude);
    }

    /// Returns the preludes of nested rules, outermost first. There is one unless `can_nest`.
    fn lower_query_list(&mut self, list: &[Token], can_nest: bool) -> Vec<Vec<Token>> {
        if !has_operator(list) || !self.lacks_feature(Feature::MediaRange) {
            return vec![list.to_vec()];
        }
        let can_nest = can_nest && split_commas(list).count() == 1;
        let mut output = Vec::new();
        for (index, query) in split_commas(list).enumerate() {
            let text = &mut self.compilation.tree.text;
            output.extend((index > 0).then(|| text.create_comma(list[0])));
            let lowered = Conjunction::from_query(text, query).map(Conjunction::into_queries).unwrap_or_default();
            match &lowered[..] {
                [only] => append_tokens(&mut output, &text.create_tokens(only, query[0]), true),
                [_, ..] if can_nest => return lowered.iter().map(|it| text.create_tokens(it, query[0])).collect(),
                _ => {
                    append_tokens(&mut output, query, true);
                    if has_operator(query) {
                        self.report_feature(Feature::MediaRange, "A range in a media query", query[0]);
                    }
                }
            }
        }
        vec![output]
    }

    /// Adds a copy of each query that tests `resolution` in `dppx`, which tests `-webkit-device-pixel-ratio`.
    fn add_prelude(&mut self, list: &[Token]) -> Span {
        if !self.lacks_feature(Feature::MediaResolution) {
            return self.compilation.tree.add_tokens(list);
        }
        let mut output = list.to_vec();
        let tree = &mut self.compilation.tree;
        for query in split_commas(list) {
            let mut copy = query.to_vec();
            for (index, &[name, colon, value]) in query.array_windows().enumerate() {
                if colon.kind == Kind::Colon
                    && value.kind == Kind::Dimension
                    && let Some(bound @ ("min-" | "max-" | "")) = tree.text.get(name).strip_suffix("resolution")
                    && let (number, "dppx" | "x") = split_unit(&tree.text, value)
                {
                    let (prefixed, number) = (format!("-webkit-{bound}device-pixel-ratio"), number.to_owned());
                    copy[index] = tree.text.create_token(Kind::Ident, &prefixed, name);
                    copy[index + 2] = tree.text.create_token(Kind::Number, &number, value);
                }
            }
            if !tree.text.are_equal(&copy, query) {
                output.push(tree.text.create_comma(query[0]));
                append_tokens(&mut output, &copy, true);
            }
        }
        tree.add_tokens(&output)
    }
}
