//! Replaces the parts of a value that have an exact equivalent in older syntax, and reports the others.

use super::colors::MAX_COLOR_TOKENS;
use super::targets::Cause;
use super::{Feature, Lowerer};
use crate::base::diagnostics::Diagnostic;
use crate::css::token::{Kind, KindSet, Token, append_tokens, get_arguments, iter_components, split_commas};
use crate::css::tree::{Node, Text};

/// Whether the component value that starts with `token` is a number, a dimension or a percentage.
pub(super) fn is_numeric(text: &Text, token: Token) -> bool {
    KindSet::NUMERIC.contains(token.kind)
        || token.kind == Kind::Function && matches!(&*text.decode_lowercase(token), "calc" | "min" | "max" | "clamp")
}

impl Lowerer<'_, '_> {
    pub(super) fn lower_value(&mut self, declaration: &mut Node) {
        let tree = &self.compilation.tree;
        let value = &tree[declaration.tokens];
        let may_change =
            |&token: &Token| matches!(token.kind, Kind::Hash | Kind::Function) || token.len() == "rebeccapurple".len();
        // `filter: progid:…(color=#80000000)` has its own syntax.
        if !value.iter().any(may_change) || value.iter().any(|token| token.kind == Kind::Equals) {
            return;
        }
        // Elsewhere, `rebeccapurple` may name an animation, a font or a grid area.
        let name = tree.text.decode_lowercase(declaration.name);
        let takes_colors =
            ["color", "background", "border", "outline", "shadow", "fill", "stroke", "decoration", "rule", "filter"]
                .iter()
                .any(|part| name.contains(part));
        let (value, mut output) = (value.to_vec(), Vec::with_capacity(value.len()));
        self.lower_components(&value, takes_colors, &mut output);
        if !self.compilation.tree.text.are_equal(&value, &output) {
            declaration.tokens = self.compilation.tree.add_tokens(&output);
        }
    }

    fn lower_components(&mut self, tokens: &[Token], takes_colors: bool, output: &mut Vec<Token>) {
        for component in iter_components(tokens) {
            let first = component[0];
            let replacement = match first.kind {
                Kind::Hash if self.lacks_feature(Feature::HexAlpha) => self.lower_hex_alpha(first),
                Kind::Ident if takes_colors && self.lacks_feature(Feature::RebeccaPurple) => {
                    let text = &mut self.compilation.tree.text;
                    text.is_ident(first, "rebeccapurple").then(|| text.create_tokens("#639", first))
                }
                Kind::Function => Some(self.lower_function(component, takes_colors)),
                _ => None,
            };
            match replacement {
                Some(replacement) => {
                    // `a#0008` must not become `argba(`.
                    let is_attached = first.kind == Kind::Hash
                        && output.last().is_some_and(|last| !KindSet::OPENING.with(&[Kind::Comma]).contains(last.kind));
                    append_tokens(output, &replacement, first.has_space_before() || is_attached);
                }
                None => output.extend_from_slice(component),
            }
        }
    }

    fn lower_function(&mut self, function: &[Token], takes_colors: bool) -> Vec<Token> {
        let name = self.compilation.tree.text.decode_lowercase(function[0]).into_owned();
        // The hash in `element(#abcd)` is an id.
        if name.ends_with("element") || name == "style" {
            return function.to_vec();
        }
        let mut output = vec![function[0]];
        self.lower_components(get_arguments(function), takes_colors, &mut output);
        output.extend(function.last());
        let replacement = match &*name {
            "rgb" | "rgba" | "hsl" | "hsla" | "hwb" => self.lower_srgb_function(&name, &output),
            "clamp" if self.lacks_feature(Feature::Clamp) => self.lower_clamp(&output),
            "light-dark" => {
                self.report_feature(Feature::LightDark, "\"light-dark()\"", function[0]);
                None
            }
            _ if name.ends_with("-gradient") => Some(self.lower_gradient(&output)),
            _ => None,
        };
        replacement.unwrap_or(output)
    }

    /// `clamp(a, b, c)` is defined as `max(a, min(b, c))`.
    fn lower_clamp(&mut self, function: &[Token]) -> Option<Vec<Token>> {
        let text = &mut self.compilation.tree.text;
        let arguments: Vec<_> = split_commas(get_arguments(function)).collect();
        let [minimum, value, maximum] = arguments[..] else { return None };
        if function.iter().any(|&token| text.is_ident(token, "none")) {
            return None;
        }
        let [max, comma, min, _, closing, _] = text.create_tokens("max(, min(,))", function[0])[..] else {
            return None;
        };
        let mut output = vec![max];
        append_tokens(&mut output, minimum, false);
        output.extend([comma, min]);
        append_tokens(&mut output, value, false);
        output.push(comma);
        append_tokens(&mut output, maximum, true);
        output.extend([closing, closing]);
        Some(output)
    }

    /// `red 1px 2px` is defined as `red 1px, red 2px`.
    fn lower_gradient(&mut self, gradient: &[Token]) -> Vec<Token> {
        let name = gradient[0];
        let comma = self.compilation.tree.text.create_comma(name);
        let mut output = vec![name];
        for (index, argument) in split_commas(get_arguments(gradient)).enumerate() {
            let text = &self.compilation.tree.text;
            output.extend((index > 0).then_some(comma));
            let components: Vec<_> = iter_components(argument).collect();
            match components[..] {
                _ if components.iter().any(|component| text.is_ident(component[0], "in")) => {
                    self.report_gradient(Feature::GradientInterpolation, "A colour space", "colour spaces", name);
                }
                [position] if index > 0 && is_numeric(text, position[0]) => {
                    self.report_gradient(Feature::GradientMidpoints, "A midpoint", "midpoints", name);
                }
                [color, start, end]
                    if self.lacks_feature(Feature::GradientDoublePosition)
                        && is_numeric(text, start[0])
                        && is_numeric(text, end[0])
                        && !text.is_any_ident(color[0], &["at", "ellipse"]) =>
                {
                    // A substitution may hold several stops. A nested gradient is invalid, and would double at each level.
                    if text.has_substitution(&color[..1]) || color.len() > MAX_COLOR_TOKENS {
                        self.report_feature(Feature::GradientDoublePosition, "A colour stop with two positions", name);
                    } else {
                        output.extend([color, start, &[comma]].concat());
                        append_tokens(&mut output, color, true);
                        output.extend_from_slice(end);
                        continue;
                    }
                }
                _ => {}
            }
            output.extend_from_slice(argument);
        }
        output.extend(gradient.last());
        output
    }

    /// To disable these features in `supported` is to request a lowering that does not exist, which is an error.
    fn report_gradient(&mut self, feature: Feature, subject: &str, plural: &str, name: Token) {
        match self.targets.get_feature_cause(feature) {
            Some(Cause::Override(_)) if self.error.is_none() => {
                let error = Diagnostic::error(format!("Lowering {plural} in gradients is not supported"));
                self.error = Some(error.with_location(self.compilation.get_location(name)));
            }
            _ => self.report_feature(feature, &format!("{subject} in a gradient"), name),
        }
    }
}
