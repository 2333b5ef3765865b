//! Shortens selectors without changing what they match, their specificity or their validity.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::{Minifier, hash_tokens, remove_duplicates};
use crate::css::selectors::{LEGACY_PSEUDO_ELEMENTS, ends_at_compound_start};
use crate::css::token::{Flags, Kind, Token, append_tokens, split_commas};
use crate::css::tree::Node;

/// Whether `text` is an identifier without escapes, in every level of CSS.
pub(super) fn is_plain_ident(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}

impl Minifier<'_> {
    pub(super) fn minify_selectors(&mut self, rule: &mut Node) {
        let (text, tokens) = (&mut self.tree.text, &mut self.tree.tokens[rule.tokens.to_range()]);
        let (mut length, mut has_comma) = (0, false);
        for index in 0..tokens.len() {
            let mut token = tokens[index];
            let previous = tokens[..length].last().map(|previous| previous.kind);
            match token.kind {
                Kind::Comma => has_comma = true,
                // `::before` → `:before`
                Kind::Colon
                    if previous == Some(Kind::Colon)
                        && token.flags.is_empty()
                        && tokens[..length - 1].last().is_none_or(|before| before.kind != Kind::Colon)
                        && tokens
                            .get(index + 1)
                            .is_some_and(|&name| text.is_any_ident(name, LEGACY_PSEUDO_ELEMENTS)) =>
                {
                    continue;
                }
                // `*.a` → `.a`, unless `*` is misplaced, follows a namespace, or keeps `:host` from matching
                Kind::Star
                    if previous != Some(Kind::Bar)
                        && (token.has_space_before() || ends_at_compound_start(&tokens[..length]))
                        && let Some(&next) = tokens.get(index + 1)
                        && !tokens.get(index + 2).is_some_and(|&name| text.get(name).starts_with("host"))
                        && matches!(next.kind, Kind::Dot | Kind::Colon | Kind::Hash | Kind::OpenBracket)
                        && !next.has_space_before() =>
                {
                    tokens[index + 1] = next.with_space_before(token.has_space_before());
                    continue;
                }
                // `:nth-child(even)` → `:nth-child(2n)`
                Kind::Ident
                    if previous == Some(Kind::Function)
                        && text.get(token) == "even"
                        && text.get(tokens[length - 1]).starts_with("nth-") =>
                {
                    token = text.create_token(Kind::Dimension, "2n", token);
                }
                // `[a="b"]` → `[a=b]`
                Kind::String
                    if previous == Some(Kind::Equals)
                        && tokens.get(index + 1).is_some_and(|next| next.kind == Kind::CloseBracket)
                        && !token.flags.contains(Flags::NEEDS_ESCAPING)
                        && is_plain_ident(&text.decode(token)) =>
                {
                    (token.kind, token.start, token.end) = (Kind::Ident, token.start + 1, token.end - 1);
                }
                _ => {}
            }
            tokens[length] = token;
            length += 1;
        }
        rule.tokens.end = rule.tokens.start + length as u32;
        if has_comma {
            self.remove_duplicate_selectors(rule);
        }
    }

    pub(super) fn remove_duplicate_selectors(&mut self, rule: &mut Node) {
        let (text, tokens) = (&self.tree.text, &self.tree[rule.tokens]);
        let add_hash = |selector| {
            let mut hasher = FxHasher::default();
            hash_tokens(&mut hasher, text, selector);
            (hasher.finish() as u32, selector)
        };
        let mut selectors: Vec<(u32, &[Token])> = split_commas(tokens).map(add_hash).collect();
        let (original_count, separator_index) = (selectors.len(), selectors[0].1.len());
        remove_duplicates(&mut selectors, |&(hash, _)| Some(hash), |left, right| text.are_equal(left.1, right.1));
        if selectors.len() < original_count {
            let mut output = Vec::new();
            for (index, (_, selector)) in selectors.into_iter().enumerate() {
                output.extend((index > 0).then(|| tokens[separator_index]));
                append_tokens(&mut output, selector, true);
            }
            rule.tokens = self.tree.add_tokens(&output);
        }
    }

    /// `from` → `0%` and `100%` → `to`, unless the percentage follows the name of a timeline range.
    pub(super) fn minify_keyframe_selectors(&mut self, keyframe: &Node) {
        self.minify_numbers(keyframe.tokens);
        let (text, tokens) = (&mut self.tree.text, &mut self.tree.tokens[keyframe.tokens.to_range()]);
        for selector in tokens.split_mut(|token| token.kind == Kind::Comma) {
            match selector {
                [token] if text.is_ident(*token, "from") => *token = text.create_token(Kind::Percentage, "0%", *token),
                [token] if text.get(*token) == "100%" => *token = text.create_token(Kind::Ident, "to", *token),
                _ => {}
            }
        }
    }
}
