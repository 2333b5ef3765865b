//! Colours for older browsers. Lightning CSS converts between colour spaces, one colour at a time.

use cssparser::color::parse_hash_color;
use lightningcss::traits::Parse;
use lightningcss::values::color::{CssColor, RGBA};
use rustc_hash::FxHashSet;

use super::{Feature, Lowerer};
use crate::base::stack::catch_panic;
use crate::css::numbers::{divide_by_power_of_ten, split_unit};
use crate::css::token::{
    Kind, Token, append_tokens, get_arguments, get_first_component, iter_components, split_commas, split_top_level,
};
use crate::css::tree::{AtRule, Node, NodeKind, Text};

/// Lightning CSS takes twice as long for each level of nested functions that it fails to parse.
const MAX_COLOR_DEPTH: i32 = 7;
/// It also recurses once for each term of a sum.
pub(super) const MAX_COLOR_TOKENS: usize = 128;

/// The declarations of a style rule that go in an `@supports` rule after it.
///
/// A custom property, or a value with `var()`, is valid in every browser, so a fallback before it has no effect.
#[derive(Default)]
pub(super) struct Overrides {
    declarations: Vec<Node>,
    features: Vec<Feature>,
    custom_properties: FxHashSet<String>,
    has_standard_property: bool,
}

/// The feature that the function at the start of `tokens` needs, if it is a colour that can be outside sRGB.
pub(super) fn get_color_feature(text: &Text, tokens: &[Token]) -> Option<Feature> {
    let is_relative = tokens.get(1).is_some_and(|&first| text.is_ident(first, "from"));
    match &*text.decode_lowercase(tokens[0]) {
        "color-mix" => Some(Feature::ColorMix),
        "color" | "lab" | "lch" | "oklab" | "oklch" if !is_relative => Some(Feature::ColorFunctions),
        "color" | "lab" | "lch" | "oklab" | "oklch" | "rgb" | "rgba" | "hsl" | "hsla" | "hwb" => {
            is_relative.then_some(Feature::RelativeColors)
        }
        _ => None,
    }
}

/// The nearest sRGB colour, if `color` is a constant.
fn convert_to_srgb(text: &Text, color: &[Token]) -> Option<RGBA> {
    let mut depth = 0;
    for token in color {
        depth += token.get_depth_change();
        if depth > MAX_COLOR_DEPTH || color.len() > MAX_COLOR_TOKENS {
            return None;
        }
    }
    let color = text.join_tokens(color);
    // It panics on some invalid input, such as the sum of a percentage and a number.
    match catch_panic(|| CssColor::parse_string(&color).ok()?.to_rgb().ok()) {
        Ok(Some(CssColor::RGBA(rgba))) => Some(rgba),
        _ => None,
    }
}

/// With as few digits as give the same 8-bit alpha.
fn format_rgba(RGBA { red, green, blue, alpha }: RGBA) -> String {
    if alpha == 255 {
        return format!("rgb({red}, {green}, {blue})");
    }
    let hundredths = (f64::from(alpha) / 2.55).round();
    let is_precise = (hundredths * 255.0 / 100.0).round() == f64::from(alpha);
    let thousandths = if is_precise { hundredths * 10.0 } else { (f64::from(alpha) / 0.255).round() };
    let alpha = divide_by_power_of_ten(&thousandths.to_string(), 3).unwrap_or_default();
    format!("rgba({red}, {green}, {blue}, {alpha})")
}

/// The tokens of `name(a b c / alpha)` before the slash, and those after it.
fn split_alpha(function: &[Token]) -> Option<(&[Token], Option<&[Token]>)> {
    let mut parts = split_top_level(get_arguments(function), |token| token.kind == Kind::Slash);
    let (channels, alpha) = (parts.next()?, parts.next());
    let is_one_value = |alpha: &[Token]| iter_components(alpha).count() == 1 && alpha[0].kind != Kind::Ident;
    (parts.next().is_none() && alpha.is_none_or(is_one_value)).then_some((channels, alpha))
}

impl Lowerer<'_, '_> {
    pub(super) fn lower_hex_alpha(&mut self, hash: Token) -> Option<Vec<Token>> {
        let text = &mut self.compilation.tree.text;
        let digits = &text.get_bytes(hash)[1..];
        if !digits.len().is_multiple_of(4) {
            return None;
        }
        let (red, green, blue, alpha) = parse_hash_color(digits).ok()?;
        Some(text.create_tokens(&format_rgba(RGBA::new(red, green, blue, alpha)), hash))
    }

    /// `rgb()`, `hsl()` or `hwb()` in the syntax with commas. `None` if it stays as written.
    pub(super) fn lower_srgb_function(&mut self, name: &str, function: &[Token]) -> Option<Vec<Token>> {
        let feature = if name == "hwb" { Feature::Hwb } else { Feature::ModernRgbHsl };
        let text = &self.compilation.tree.text;
        if !self.lacks_feature(feature) || get_color_feature(text, function).is_some() {
            return None;
        }
        let arguments: Vec<_> = split_commas(get_arguments(function)).collect();
        let family = &name[..3];
        let lowered = match arguments[..] {
            [_] if iter_components(arguments[0]).nth(1).is_none() => return None,
            [_] => self.convert_modern_syntax(family, function),
            // The old syntax has a different name for the form with an alpha, which must be a number.
            [first, second, third, alpha]
                if name != "hwb" && (name == family || alpha.iter().any(|it| it.kind == Kind::Percentage)) =>
            {
                return Some(self.create_legacy_color(family, &[first, second, third], Some(alpha), function[0]));
            }
            _ => return None,
        };
        if lowered.is_none() {
            self.report_feature(feature, &format!("\"{name}()\" without commas"), function[0]);
        }
        lowered
    }

    /// Keeps the channels that the syntax with commas accepts, and converts any others to sRGB. The alpha is kept.
    fn convert_modern_syntax(&mut self, family: &str, function: &[Token]) -> Option<Vec<Token>> {
        let text = &mut self.compilation.tree.text;
        let (channel_tokens, alpha) = split_alpha(function)?;
        let channels: Vec<_> = iter_components(channel_tokens).collect();
        let kinds: Vec<_> = channels.iter().map(|channel| channel[0].kind).collect();
        let is_legacy = match (family, &kinds[..]) {
            ("rgb", [Kind::Number, Kind::Number, Kind::Number]) => {
                !text.join_tokens(channel_tokens).contains(['.', 'e'])
            }
            ("rgb", [Kind::Percentage, Kind::Percentage, Kind::Percentage]) => true,
            ("hsl", [Kind::Number, Kind::Percentage, Kind::Percentage]) => true,
            _ => false,
        };
        if is_legacy {
            return Some(self.create_legacy_color(family, &channels, alpha, function[0]));
        }
        // A missing channel takes the other colour's value in an interpolation, which sRGB cannot express.
        let is_missing = channels.iter().any(|channel| text.is_ident(channel[0], "none"));
        if is_missing && get_color_feature(text, function).is_none() {
            return None;
        }
        let opaque = [&function[..1], channel_tokens, &function[function.len() - 1..]].concat();
        let RGBA { red, green, blue, .. } = convert_to_srgb(text, &opaque)?;
        let channels = text.create_tokens(&format!("{red} {green} {blue}"), function[0]);
        Some(self.create_legacy_color("rgb", &Vec::from_iter(channels.chunks(1)), alpha, function[0]))
    }

    fn create_legacy_color(
        &mut self,
        family: &str,
        channels: &[&[Token]],
        alpha: Option<&[Token]>,
        origin: Token,
    ) -> Vec<Token> {
        let text = &mut self.compilation.tree.text;
        let name = format!("{family}{}(", if alpha.is_some() { "a" } else { "" });
        let mut output = vec![text.create_token(Kind::Function, &name, origin)];
        for (index, argument) in channels.iter().chain(&alpha).enumerate() {
            output.extend((index > 0).then(|| text.create_comma(origin)));
            append_tokens(&mut output, argument, index > 0);
        }
        if let Some(&[percentage]) = alpha
            && percentage.kind == Kind::Percentage
            && let Some(number) = divide_by_power_of_ten(split_unit(text, percentage).0, 2)
        {
            output.pop();
            output.push(text.create_token(Kind::Number, &number, percentage).with_space_before(true));
        }
        output.push(text.create_token(Kind::CloseParen, ")", origin).with_space_before(false));
        output
    }

    /// Returns `declaration`, after a copy with sRGB colours if the target needs one. If such a fallback would have
    /// no effect, returns only the copy, and moves `declaration` to `overrides`.
    pub(super) fn add_color_fallback(
        &mut self,
        declaration: Node,
        has_fallback: bool,
        overrides: Option<&mut Overrides>,
    ) -> [Option<Node>; 2] {
        let colors = self.list_unsupported_colors(&declaration);
        let tree = &self.compilation.tree;
        let is_custom = tree.text.is_custom_property(declaration.name);
        let needs_override = !colors.is_empty() && (is_custom || tree.text.has_substitution(&tree[declaration.tokens]));
        let mut fallback = None;
        if needs_override || !colors.is_empty() && !has_fallback {
            if overrides.is_some() || !needs_override {
                fallback = self.create_srgb_copy(&declaration, &colors);
            }
            if fallback.is_none() {
                self.report_colors(&declaration, &colors);
            }
        }
        let Some(overrides) = overrides else { return [fallback, Some(declaration)] };
        let tree = &mut self.compilation.tree;
        if fallback.is_some() && needs_override {
            if is_custom {
                overrides.custom_properties.insert(tree.text.decode(declaration.name).into());
            }
            overrides.has_standard_property |= !is_custom;
            for (_, feature) in colors {
                if !overrides.features.contains(&feature) {
                    overrides.features.push(feature);
                }
            }
            overrides.declarations.push(declaration);
            return [fallback, None];
        }
        // A declaration that may override a moved one must still follow it.
        if !is_custom && overrides.has_standard_property
            || is_custom && overrides.custom_properties.contains(&*tree.text.decode(declaration.name))
        {
            overrides.declarations.push(tree.copy_node(&declaration));
        }
        [fallback, Some(declaration)]
    }

    /// The outermost colours in the value that the target cannot read: the index of each, and its feature.
    fn list_unsupported_colors(&self, declaration: &Node) -> Vec<(usize, Feature)> {
        let tree = &self.compilation.tree;
        let (value, mut colors, mut index) = (&tree[declaration.tokens], Vec::new(), 0);
        while let Some(token) = value.get(index) {
            if token.kind == Kind::Function
                && let Some(feature) = get_color_feature(&tree.text, &value[index..])
                && self.lacks_feature(feature)
            {
                colors.push((index, feature));
                index += get_first_component(&value[index..]).len();
            } else {
                index += 1;
            }
        }
        colors
    }

    fn report_colors(&mut self, declaration: &Node, colors: &[(usize, Feature)]) {
        for &(index, feature) in colors {
            let name = self.compilation.tree[declaration.tokens][index];
            let subject = match feature {
                Feature::RelativeColors => "A relative colour".into(),
                _ => format!("\"{}()\"", self.compilation.tree.text.decode_lowercase(name)),
            };
            self.report_feature(feature, &subject, name);
        }
    }

    fn create_srgb_copy(&mut self, declaration: &Node, colors: &[(usize, Feature)]) -> Option<Node> {
        let value = self.compilation.tree[declaration.tokens].to_vec();
        let (mut output, mut copied_end) = (Vec::new(), 0);
        for &(index, feature) in colors {
            let (color, text) = (get_first_component(&value[index..]), &mut self.compilation.tree.text);
            let srgb = if feature == Feature::ColorFunctions {
                self.convert_modern_syntax("", color)?
            } else {
                text.create_tokens(&format_rgba(convert_to_srgb(text, color)?), color[0])
            };
            output.extend_from_slice(&value[copied_end..index]);
            append_tokens(&mut output, &srgb, color[0].has_space_before());
            copied_end = index + color.len();
        }
        output.extend_from_slice(&value[copied_end..]);
        Some(declaration.with_contents(self.compilation.tree.add_tokens(&output), Vec::new()))
    }

    pub(super) fn create_supports_rule(&mut self, rule: &Node, overrides: Overrides) -> Option<Node> {
        let get_test = |feature: &Feature| match feature {
            Feature::ColorMix => "(color: color-mix(in lab, red, red))",
            Feature::RelativeColors => "(color: rgb(from red r g b))",
            _ => "(color: oklch(0 0 0))",
        };
        let tests: Vec<_> = overrides.features.iter().map(get_test).collect();
        if tests.is_empty() {
            return None;
        }
        let tree = &mut self.compilation.tree;
        let tokens = tree.text.create_tokens(&format!("@supports {}", tests.join(" and ")), rule.name);
        let (condition, selectors) = (tree.add_tokens(&tokens[1..]), tree.copy_tokens(rule.tokens));
        let mut rules = Vec::new();
        self.lower_selectors(rule.with_contents(selectors, overrides.declarations), &mut rules);
        Some(Node::new(NodeKind::AtBlock(AtRule::Supports), tokens[0], condition, rules))
    }
}
