//! Shortens `calc()`: nested calls become parentheses, and a product of literals becomes its exact value.

use super::Minifier;
use crate::css::numbers::{divide_by_power_of_ten, is_portable_length, split_unit};
use crate::css::token::{Flags, Kind, KindSet, Token};
use crate::css::tree::{Span, Text};

const MAX_DECIMAL_DIGITS: u32 = 6;

/// An open function or block.
struct Group {
    start: usize,
    is_calculation: bool,
}

/// `number` as a numerator and a denominator.
fn parse_fraction(number: &str) -> Option<(i64, i64)> {
    let (integer, fraction) = number.split_once('.').unwrap_or((number, ""));
    Some(([integer, fraction].concat().parse().ok()?, 10i64.checked_pow(fraction.len().try_into().ok()?)?))
}

/// The value of `a * b / c`, if at most one factor has a unit and the result has an exact, shorter decimal form.
fn fold_product(text: &Text, tokens: &[Token]) -> Option<(Kind, String)> {
    let (mut numerator, mut denominator) = (10i64.pow(MAX_DECIMAL_DIGITS), 1i64);
    let (mut kind, mut unit) = (Kind::Number, "");
    let (mut operator, mut rest) = (Kind::Star, tokens);
    loop {
        let factor = *rest.split_off_first()?;
        if !KindSet::NUMERIC.contains(factor.kind) || factor.flags.contains(Flags::NEEDS_ESCAPING) {
            return None;
        }
        let (number, factor_unit) = split_unit(text, factor);
        let (multiplier, divisor) = match (operator, parse_fraction(number)?, factor.kind) {
            (Kind::Star, fraction, Kind::Number) => fraction,
            (Kind::Slash, (top, bottom), Kind::Number) => (bottom, top),
            (Kind::Star, fraction, _) if kind == Kind::Number => {
                (kind, unit) = (factor.kind, factor_unit);
                fraction
            }
            _ => return None,
        };
        (numerator, denominator) = (numerator.checked_mul(multiplier)?, denominator.checked_mul(divisor)?);
        let Some(next) = rest.split_off_first() else { break };
        operator = next.kind;
    }
    // The sign of a zero is observable in a division.
    if numerator == 0 || numerator.checked_rem(denominator)? != 0 {
        return None;
    }
    let result = divide_by_power_of_ten(&(numerator / denominator).to_string(), MAX_DECIMAL_DIGITS as usize)? + unit;
    (result.len() <= tokens.iter().map(|token| token.len()).sum::<usize>()).then_some((kind, result))
}

impl Minifier<'_> {
    /// If `takes_lengths`, the property accepts any positive length, so a `calc()` of one is not needed to clamp it.
    pub(super) fn minify_calculations(&mut self, span: &mut Span, takes_lengths: bool) {
        const BEFORE: KindSet = KindSet::OPENING.with(&[Kind::Star, Kind::Slash, Kind::Comma]);
        const AFTER: KindSet = KindSet::CLOSING.with(&[Kind::Star, Kind::Slash, Kind::Comma]);
        let (text, tokens) = (&mut self.tree.text, &mut self.tree.tokens[span.to_range()]);
        let (mut groups, mut length) = (Vec::<Group>::new(), 0);
        for index in 0..tokens.len() {
            let mut token = tokens[index];
            let is_separated = |tokens: &[Token], start: usize, first: Token| {
                start == 0 || first.has_space_before() || BEFORE.contains(tokens[start - 1].kind)
            };
            if KindSet::OPENING.contains(token.kind) {
                let is_nested = groups.last().is_some_and(|group| group.is_calculation);
                let is_calc = text.get_bytes(token) == b"calc(";
                // Directly inside `calc()`, the two forms are defined as equal.
                if is_nested && is_calc && is_separated(tokens, length, token) {
                    (token.kind, token.start) = (Kind::OpenParen, token.end - 1);
                }
                groups.push(Group {
                    start: length,
                    is_calculation: is_calc || is_nested && token.kind == Kind::OpenParen,
                });
            } else if KindSet::CLOSING.contains(token.kind)
                && let Some(Group { start, is_calculation: true }) = groups.pop()
                && let Some((kind, result)) = fold_product(text, &tokens[start + 1..length])
            {
                let opening = tokens[start];
                let value = text.create_token(kind, &result, opening);
                let is_length = takes_lengths
                    && kind != Kind::Number
                    && is_portable_length(text, value)
                    && !result.starts_with('-');
                if (opening.kind == Kind::OpenParen || groups.is_empty() && is_length)
                    && is_separated(tokens, start, opening)
                    && tokens.get(index + 1).is_none_or(|next| next.has_space_before() || AFTER.contains(next.kind))
                {
                    (token, length) = (value, start);
                } else {
                    tokens[start + 1] = value.with_space_before(false);
                    length = start + 2;
                }
            }
            tokens[length] = token;
            length += 1;
        }
        span.end = span.start + length as u32;
    }
}
