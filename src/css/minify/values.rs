//! Shortens the value of a declaration, in place.

use super::Minifier;
use super::properties::{Grammar, get_grammar};
use super::selectors::is_plain_ident;
use crate::css::numbers::{divide_by_power_of_ten, is_portable_length, is_zero, split_unit};
use crate::css::token::{
    Flags, Kind, KindSet, Token, append_tokens, contains_kind, get_arguments, get_component_length, iter_components,
};
use crate::css::tree::{CSS_WIDE_KEYWORDS, Node, Span, Text};

/// Without quotes, each of these is a keyword in `font-family`.
const FONT_KEYWORDS: &[&str] = &[
    "blinkmacsystemfont",
    "cursive",
    "default",
    "emoji",
    "fangsong",
    "fantasy",
    "math",
    "monospace",
    "none",
    "sans-serif",
    "serif",
    "system-ui",
    "ui-monospace",
    "ui-rounded",
    "ui-sans-serif",
    "ui-serif",
];

impl Minifier<'_> {
    /// Returns whether the property has `Grammar::BOX`.
    pub(super) fn minify_declaration(&mut self, declaration: &mut Node) -> bool {
        if declaration.is_verbatim {
            return false;
        }
        let grammar = get_grammar(self.tree.text.get(declaration.name));
        let value = &mut declaration.tokens;
        self.minify_numbers(*value);
        if self.tree[*value]
            .iter()
            .any(|&token| token.kind == Kind::Function && self.tree.text.get_bytes(token) == b"calc(")
        {
            self.minify_calculations(value, grammar.contains(Grammar::LENGTH));
        }
        if grammar.contains(Grammar::LENGTH) {
            self.remove_zero_units(*value);
        }
        if grammar.contains(Grammar::COLOR) {
            self.minify_colors(value);
        }
        if grammar.contains(Grammar::SIDES) {
            value.end = value.start + count_required_sides(&self.tree.text, &self.tree[*value]) as u32;
        } else if grammar.contains(Grammar::FONT_WEIGHT) {
            self.minify_font_weight(*value);
        } else if grammar.intersects(Grammar::SHADOW | Grammar::FONT_FAMILY | Grammar::TRANSFORM) {
            let (text, tokens) = (&mut self.tree.text, &self.tree.tokens[value.to_range()]);
            let output = match grammar {
                Grammar::FONT_FAMILY => unquote_font_families(text, tokens),
                Grammar::TRANSFORM => minify_transforms(text, tokens),
                _ => minify_shadows(text, tokens),
            };
            *value = self.tree.add_tokens(&output);
        }
        grammar.contains(Grammar::BOX)
    }

    #[inline]
    pub(super) fn minify_numbers(&mut self, span: Span) {
        for token in &mut self.tree.tokens[span.to_range()] {
            if KindSet::NUMERIC.contains(token.kind) && token.len() > 2 {
                minify_number(&mut self.tree.text, token);
            }
        }
    }

    /// `0px` → `0` outside functions, for a unit that every browser accepts. `0%` is not a length.
    fn remove_zero_units(&mut self, span: Span) {
        let (text, mut tokens) = (&mut self.tree.text, &mut self.tree.tokens[span.to_range()]);
        while let Some([first, ..]) = tokens.split_off_mut(..get_component_length(tokens)) {
            if first.kind == Kind::Dimension
                && split_unit(text, *first).0 == "0"
                && is_portable_length(text, *first)
                && tokens.first().is_none_or(|next| next.has_space_before() || next.kind == Kind::Comma)
            {
                (first.kind, first.end) = (Kind::Number, first.start + 1);
            }
        }
    }

    fn minify_font_weight(&mut self, span: Span) {
        if let [keyword] = &mut self.tree.tokens[span.to_range()] {
            let weight = match self.tree.text.get(*keyword) {
                "normal" => "400",
                "bold" => "700",
                _ => return,
            };
            *keyword = self.tree.text.create_token(Kind::Number, weight, *keyword);
        }
    }
}

/// Removes leading and trailing zeros, and writes milliseconds as seconds if that is shorter.
fn minify_number(text: &mut Text, token: &mut Token) {
    if token.flags.contains(Flags::NEEDS_ESCAPING) {
        return;
    }
    let (number, unit) = split_unit(text, *token);
    let has_trailing_zero = number.ends_with('0') && number.contains('.');
    if number.starts_with("0.") && !has_trailing_zero && unit != "ms" {
        token.start += 1;
    } else if has_trailing_zero || number.starts_with("-0.") || unit == "ms" {
        let Some(mut shortest) = divide_by_power_of_ten(number, 0) else { return };
        // `1.0` is invalid where an integer is required, and `1` is not.
        if token.kind == Kind::Number && number.contains('.') && !shortest.contains('.') {
            return;
        }
        shortest += unit;
        if unit == "ms"
            && let Some(seconds) = divide_by_power_of_ten(number, 3)
            && seconds.len() + 1 < shortest.len()
        {
            shortest = seconds + "s";
        }
        *token = text.create_token(token.kind, &shortest, *token);
    }
}

/// How many of the top, right, bottom and left `values` are needed. Each must be a single token, since `var()` can
/// expand to several values.
pub(super) fn count_required_sides(text: &Text, values: &[Token]) -> usize {
    const SIDE_VALUES: KindSet = KindSet::NUMERIC.with(&[Kind::Ident, Kind::Hash]);
    let is_side = |&token: &Token| SIDE_VALUES.contains(token.kind) && !text.is_any_ident(token, CSS_WIDE_KEYWORDS);
    let mut count = values.len();
    if matches!(count, 2..=4) && values.iter().all(is_side) {
        while count > 1 && text.get(values[count - 1]) == text.get(values[count.saturating_sub(3)]) {
            count -= 1;
        }
    }
    count
}

/// Removes a blur or spread of 0 from the end of each shadow's lengths, unless a function may supply more lengths.
fn minify_shadows(text: &Text, value: &[Token]) -> Vec<Token> {
    let mut output = Vec::with_capacity(value.len());
    let is_length = |token: &Token| matches!(token.kind, Kind::Number | Kind::Dimension);
    let can_supply_length = |&token: &Token| {
        token.kind == Kind::Function && !matches!(text.get(token), "rgb(" | "rgba(" | "hsl(" | "hsla(")
    };
    if value.iter().any(can_supply_length) {
        return value.to_vec();
    }
    let mut depth = 0;
    for mut run in value.chunk_by(|left, right| is_length(left) && is_length(right)) {
        depth += run[0].get_depth_change();
        while let [rest @ .., last] = run
            && depth == 0
            && matches!(run.len(), 3 | 4)
            && text.get(*last) == "0"
        {
            run = rest;
        }
        output.extend_from_slice(run);
    }
    output
}

/// `"Segoe UI"` → `Segoe UI`, if the string is a whole list item and each word is an identifier but no keyword.
fn unquote_font_families(text: &mut Text, value: &[Token]) -> Vec<Token> {
    if contains_kind(value, Kind::Function) {
        return value.to_vec();
    }
    let is_name = |word: &str| {
        is_plain_ident(word) && !FONT_KEYWORDS.iter().chain(CSS_WIDE_KEYWORDS).any(|it| it.eq_ignore_ascii_case(word))
    };
    let mut output = Vec::with_capacity(value.len());
    for item in value.split_inclusive(|token| token.kind == Kind::Comma) {
        match *item {
            [string] | [string, Token { kind: Kind::Comma, .. }]
                if string.kind == Kind::String && text.decode(string).split(' ').all(is_name) =>
            {
                let words = text.decode(string).into_owned();
                append_tokens(&mut output, &text.create_tokens(&words, string), string.has_space_before());
                output.extend_from_slice(&item[1..]);
            }
            _ => output.extend_from_slice(item),
        }
    }
    output
}

/// Writes each transform function as a shorter one with the same primitive, so that interpolation does not change.
/// A 3D function stays 3D, since browsers composite those differently.
fn minify_transforms(text: &mut Text, value: &[Token]) -> Vec<Token> {
    let mut output = Vec::with_capacity(value.len());
    for component in iter_components(value) {
        let is_zero_length = |token: Token| {
            is_portable_length(text, token) && token.kind != Kind::Percentage && is_zero(split_unit(text, token).0)
        };
        let is_one = |token| text.get(token) == "1";
        let is_comma = |token: Token| token.kind == Kind::Comma;
        let replacement = match (text.get(component[0]), get_arguments(component)) {
            ("translateX(", &[x]) => Some(("translate(", x)),
            ("translate(", &[x, comma, y]) if is_comma(comma) && is_zero_length(y) => Some(("translate(", x)),
            ("translate(", &[x, comma, y]) if is_comma(comma) && is_zero_length(x) => Some(("translateY(", y)),
            ("scale(", &[x, comma, y]) if is_comma(comma) && text.get(x) == text.get(y) => Some(("scale(", x)),
            ("translate3d(", &[x, first, y, second, z])
                if is_comma(first) && is_comma(second) && is_zero_length(x) && is_zero_length(y) =>
            {
                Some(("translateZ(", z))
            }
            ("scale3d(", &[x, first, y, second, z])
                if is_comma(first) && is_comma(second) && is_one(x) && is_one(y) =>
            {
                Some(("scaleZ(", z))
            }
            _ => None,
        };
        match replacement {
            Some((name, argument)) => output.extend([
                text.create_token(Kind::Function, name, component[0]),
                argument.with_space_before(false),
                component[component.len() - 1],
            ]),
            None => output.extend_from_slice(component),
        }
    }
    output
}
