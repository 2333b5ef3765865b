//! Expands `:is()`, and adds the prefixed forms of pseudo-classes and pseudo-elements.

use super::{Feature, Lowerer};
use crate::css::selectors::{
    ends_at_compound_start, get_portable_specificity, has_combinator, has_pseudo_element, starts_with_type_selector,
};
use crate::css::token::{Kind, KindSet, Token, append_tokens, get_arguments, get_first_component, split_commas};
use crate::css::tree::{Node, Text};

/// Of the selectors that one selector expands to.
const MAX_EXPANDED_TOKENS: usize = 1 << 14;

/// How the elements that a selector matches change when the argument of an `:is()` in it is inlined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    Subset,
    Invalid,
}

/// `preceding` is the selector up to the `:is()`, and `next` is the token after it.
pub(super) fn get_fit(preceding: &[Token], has_space_before: bool, argument: &[Token], next: Option<&Token>) -> Fit {
    let is_before_type = next.is_some_and(|&next| !next.has_space_before() && starts_with_type_selector(&[next]));
    let is_after_punctuation = preceding.last().is_some_and(|last| matches!(last.kind, Kind::Dot | Kind::Colon));
    let is_after_combinator = ends_at_compound_start(preceding);
    if is_before_type || is_after_punctuation {
        Fit::Invalid
    } else if preceding.is_empty() {
        Fit::Exact
    } else if has_combinator(argument) {
        // `a :is(b c)` also matches when `b` is an ancestor of `a`.
        if has_space_before && !is_after_combinator { Fit::Subset } else { Fit::Invalid }
    } else if starts_with_type_selector(argument) && !has_space_before && !is_after_combinator {
        Fit::Invalid
    } else {
        Fit::Exact
    }
}

/// False if `selector` is empty, starts or ends with a combinator, or has a type selector directly after a function.
pub(super) fn is_well_formed(selector: &[Token]) -> bool {
    let is_operand = |token: &Token| !KindSet::COMBINATORS.contains(token.kind);
    let is_misplaced_type = |&[previous, next]: &[Token; 2]| {
        previous.kind == Kind::CloseParen && next.kind == Kind::Ident && !next.has_space_before()
    };
    selector.first().is_some_and(is_operand)
        && selector.last().is_some_and(is_operand)
        && !selector.array_windows().any(is_misplaced_type)
}

fn starts_with_is(text: &Text, tokens: &[Token]) -> bool {
    matches!(*tokens, [colon, function, ..] if colon.kind == Kind::Colon && text.is_function(function, "is"))
}

/// The selectors without a top-level `:is()` that match what `selector` matches, with no higher specificity. Clears
/// `is_exact` if they may match fewer elements, have a lower specificity or be invalid.
fn expand_is(text: &Text, mut selector: &[Token], is_exact: &mut bool) -> Option<Vec<Vec<Token>>> {
    let mut expansions = vec![Vec::new()];
    while let Some(&first) = selector.first() {
        if !starts_with_is(text, selector) {
            let component = get_first_component(selector);
            selector = &selector[component.len()..];
            for expansion in &mut expansions {
                expansion.extend_from_slice(component);
            }
            if expansions.len() * expansions[0].len() > MAX_EXPANDED_TOKENS {
                return None;
            }
            continue;
        }
        let function = get_first_component(&selector[1..]);
        selector = &selector[1 + function.len()..];
        let alternatives = expand_arguments(text, get_arguments(function), is_exact)?;
        let mut token_count = 0;
        for preceding in std::mem::take(&mut expansions) {
            for alternative in &alternatives {
                let fit = get_fit(&preceding, first.has_space_before(), alternative, selector.first());
                token_count += preceding.len() + alternative.len();
                if fit == Fit::Invalid || token_count > MAX_EXPANDED_TOKENS {
                    return None;
                }
                *is_exact &= fit == Fit::Exact;
                append_tokens(expansions.push_mut(preceding.clone()), alternative, first.has_space_before());
            }
        }
    }
    Some(expansions)
}

fn expand_arguments(text: &Text, arguments: &[Token], is_exact: &mut bool) -> Option<Vec<Vec<Token>>> {
    let mut alternatives = Vec::new();
    for argument in split_commas(arguments) {
        if !is_well_formed(argument) || has_pseudo_element(text, argument) || alternatives.len() > MAX_EXPANDED_TOKENS {
            return None;
        }
        alternatives.extend(expand_is(text, argument, is_exact)?);
    }
    let specificity = get_portable_specificity(text, &alternatives[0]);
    *is_exact &=
        specificity.is_some() && alternatives.iter().all(|other| get_portable_specificity(text, other) == specificity);
    Some(alternatives)
}

impl Lowerer<'_, '_> {
    /// Appends `rule` to `output`, after the copies of it that older browsers need.
    pub(super) fn lower_selectors(&mut self, mut rule: Node, output: &mut Vec<Node>) {
        let mut is_token = None;
        for index in rule.tokens.to_range().skip(1) {
            let tree = &self.compilation.tree;
            let (colon, rest) = (tree.tokens[index - 1], &tree.tokens[index..rule.tokens.end as usize]);
            if colon.kind == Kind::Colon && rest[0].kind == Kind::Function {
                let is_list = || split_commas(get_arguments(get_first_component(rest))).nth(1).is_some();
                match &*tree.text.decode_lowercase(rest[0]) {
                    "is" => is_token = is_token.or(Some(colon)),
                    "dir" => self.report_feature(Feature::DirSelector, "\":dir()\"", colon),
                    "not" if self.lacks_feature(Feature::NotList) && is_list() => {
                        self.report_feature(Feature::NotList, "A selector list in \":not()\"", colon);
                    }
                    "lang" if is_list() => self.report_feature(Feature::LangList, "A list in \":lang()\"", colon),
                    _ => {}
                }
            }
        }
        if let Some(is_token) = is_token
            && self.lacks_feature(Feature::IsSelector)
        {
            let mut is_exact = true;
            let expanded = self.expand_selector_list(&rule, &mut is_exact);
            match expanded {
                Some(selectors) if is_exact && !rule.has_nested_rules() => {
                    rule.tokens = self.compilation.tree.add_tokens(&selectors);
                }
                _ => {
                    self.report_feature(Feature::IsSelector, "\":is()\"", is_token);
                    if let Some(fallback) = expanded.and_then(|selectors| self.copy_rule(&rule, &selectors)) {
                        self.append_with_prefixes(fallback, output);
                    }
                }
            }
        }
        self.append_with_prefixes(rule, output);
    }

    fn expand_selector_list(&mut self, rule: &Node, is_exact: &mut bool) -> Option<Vec<Token>> {
        let comma = self.compilation.tree.text.create_comma(rule.name);
        let (tree, mut output) = (&self.compilation.tree, Vec::new());
        for selector in split_commas(&tree[rule.tokens]) {
            for expansion in expand_is(&tree.text, selector, is_exact)? {
                append_tokens(&mut output, &expansion, true);
                output.push(comma);
            }
            self.check_token_count(output.len(), rule.name).ok()?;
        }
        output.pop();
        (!(0..output.len()).any(|index| starts_with_is(&tree.text, &output[index..]))).then_some(output)
    }

    /// `None` if `rule` has nested rules, since copies at each level would grow exponentially.
    fn copy_rule(&mut self, rule: &Node, selectors: &[Token]) -> Option<Node> {
        let tree = &mut self.compilation.tree;
        (!rule.has_nested_rules())
            .then(|| rule.with_contents(tree.add_tokens(selectors), tree.copy_nodes(&rule.children)))
    }

    /// Each synonym gets its own rule, because a browser ignores a list that has a selector it does not know.
    fn append_with_prefixes(&mut self, rule: Node, output: &mut Vec<Node>) {
        let tree = &self.compilation.tree;
        let mut replacements = Vec::new();
        for &[colon, name] in tree[rule.tokens].array_windows() {
            if colon.kind == Kind::Colon && name.kind == Kind::Ident {
                for synonym in self.targets.get_synonyms("", tree.text.get(name)) {
                    if replacements.iter().all(|&(_, known)| known != synonym) {
                        replacements.push((name, synonym));
                    }
                }
            }
        }
        for (name, synonym) in replacements {
            let (tree, mut selectors) = (&mut self.compilation.tree, Vec::<Token>::new());
            let synonym = tree.text.create_tokens(synonym, name);
            for &token in &tree[rule.tokens] {
                if selectors.last().is_some_and(|last| last.kind == Kind::Colon)
                    && tree.text.are_equal(&[token], &[name])
                {
                    let colons = std::iter::from_fn(|| selectors.pop_if(|last| last.kind == Kind::Colon));
                    let has_space = colons.last().is_some_and(Token::has_space_before);
                    append_tokens(&mut selectors, &synonym, has_space);
                } else {
                    selectors.push(token);
                }
            }
            output.extend(self.copy_rule(&rule, &selectors));
        }
        output.push(rule);
    }
}
