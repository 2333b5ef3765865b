//! Writes each sRGB colour in the shortest form that has the same 8-bit channels.

use std::sync::LazyLock;

use cssparser::color::{all_named_colors, parse_hash_color, parse_named_color};
use rustc_hash::FxHashMap;

use super::Minifier;
use crate::css::numbers::split_unit;
use crate::css::token::{Flags, Kind, KindSet, Token, get_arguments, get_component_length};
use crate::css::tree::{Span, Text};

type Rgba = [u8; 4];

/// The names that are shorter than their hexadecimal form.
static SHORT_NAMES: LazyLock<FxHashMap<Rgba, &str>> = LazyLock::new(|| {
    let mut names: Vec<_> =
        all_named_colors().map(|(name, (red, green, blue))| ([red, green, blue, 255], name)).collect();
    names.retain(|&(color, name)| name.len() < format_hex(color).len());
    // Of two names for one colour, the first in alphabetical order is inserted last.
    names.sort_unstable_by(|left, right| right.1.cmp(left.1));
    names.into_iter().collect()
});

fn format_hex(color: Rgba) -> String {
    let channels = if color[3] == 255 { &color[..3] } else { &color[..] };
    let digit_count = if channels.iter().all(|channel| channel % 17 == 0) { 1 } else { 2 };
    let digits = channels.iter().flat_map(|channel| [channel / 16, channel % 16].into_iter().take(digit_count));
    std::iter::once('#').chain(digits.filter_map(|digit| char::from_digit(digit.into(), 16))).collect()
}

/// `token` on a scale to 255, if it is in range. A number is on a scale to `maximum`.
fn parse_channel(text: &Text, token: Token, maximum: f64) -> Option<f64> {
    let channel = match token.kind {
        Kind::Number => text.get(token).parse::<f64>().ok()? * 255.0 / maximum,
        Kind::Percentage => split_unit(text, token).0.parse::<f64>().ok()? * 255.0 / 100.0,
        _ => return None,
    };
    (0.0..=255.0).contains(&channel).then_some(channel)
}

/// Browsers round the red, green and blue of `rgb()` to 8 bits, as CSS Color 4 allows. They differ in the precision
/// of the alpha, and in how they round a tie, so those are not rounded here.
fn parse_rgb_arguments(text: &Text, arguments: &[Token]) -> Option<Rgba> {
    let are_commas = |tokens: &[Token]| tokens.iter().all(|token| token.kind == Kind::Comma);
    let (channels, alpha) = match *arguments {
        [red, green, blue] => ([red, green, blue], None),
        [red, green, blue, Token { kind: Kind::Slash, .. }, alpha] => ([red, green, blue], Some(alpha)),
        [red, first, green, second, blue] if are_commas(&[first, second]) => ([red, green, blue], None),
        [red, first, green, second, blue, third, alpha] if are_commas(&[first, second, third]) => {
            ([red, green, blue], Some(alpha))
        }
        _ => return None,
    };
    let round =
        |channel: f64, tolerance: f64| ((channel - channel.round()).abs() < tolerance).then_some(channel.round() as u8);
    if channels.iter().any(|channel| channel.kind != channels[0].kind) {
        return None;
    }
    let alpha = alpha.map_or(Some(255), |alpha| round(parse_channel(text, alpha, 1.0)?, 1e-9))?;
    let [red, green, blue] = channels.map(|channel| round(parse_channel(text, channel, 255.0)?, 0.499));
    Some([red?, green?, blue?, alpha])
}

fn parse_color(text: &Text, component: &[Token]) -> Option<Rgba> {
    let first = component[0];
    match (first.kind, text.get(first)) {
        _ if first.flags.contains(Flags::NEEDS_ESCAPING) => None,
        (Kind::Ident, "transparent") => Some([0; 4]),
        (Kind::Ident, name) => parse_named_color(name).ok().map(|(red, green, blue)| [red, green, blue, 255]),
        (Kind::Hash, hash) => {
            let (red, green, blue, alpha) = parse_hash_color(&hash.as_bytes()[1..]).ok()?;
            Some([red, green, blue, (alpha * 255.0).round() as u8])
        }
        (Kind::Function, "rgb(" | "rgba(") => parse_rgb_arguments(text, get_arguments(component)),
        _ => None,
    }
}

/// Whether each hash and colour name directly inside `function` is a colour.
fn takes_colors(function: &str) -> bool {
    function.ends_with("-gradient(") || matches!(function, "var(" | "color-mix(" | "light-dark(")
}

impl Minifier<'_> {
    pub(super) fn minify_colors(&mut self, span: &mut Span) {
        const BEFORE: KindSet = KindSet::OPENING.with(&[Kind::Comma]);
        const AFTER: KindSet = KindSet::CLOSING.with(&[Kind::Comma]);
        let (text, tokens) = (&mut self.tree.text, &mut self.tree.tokens[span.to_range()]);
        let (mut read_index, mut length) = (0, 0);
        while let Some(&first) = tokens.get(read_index) {
            let is_entered = first.kind == Kind::Function && takes_colors(text.get(first));
            let end = read_index + if is_entered { 1 } else { get_component_length(&tokens[read_index..]) };
            // A replacement must not merge with an adjacent token.
            let is_separated = || {
                (first.has_space_before() || tokens[..length].last().is_none_or(|last| BEFORE.contains(last.kind)))
                    && tokens.get(end).is_none_or(|next| next.has_space_before() || AFTER.contains(next.kind))
            };
            if let Some(color) = parse_color(text, &tokens[read_index..end])
                && (color[3] == 255 || self.has_hex_alpha)
                && is_separated()
            {
                tokens[length] = match SHORT_NAMES.get(&color) {
                    Some(name) => text.create_token(Kind::Ident, name, first),
                    None => match format_hex(color) {
                        hex if first.kind == Kind::Ident && first.len() <= hex.len() => first,
                        hex => text.create_token(Kind::Hash, &hex, first),
                    },
                };
                length += 1;
            } else {
                tokens.copy_within(read_index..end, length);
                length += end - read_index;
            }
            read_index = end;
        }
        span.end = span.start + length as u32;
    }
}
