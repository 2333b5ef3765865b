//! Properties of a complex selector, read from its tokens.

use super::token::{Kind, KindSet, Token, get_arguments, iter_components};
use super::tree::Text;

/// The pseudo-elements that may be written with one colon.
pub(super) const LEGACY_PSEUDO_ELEMENTS: &[&str] = &["after", "before", "first-letter", "first-line"];

/// Those of Selectors Level 3 that take no argument. Every browser since Internet Explorer 9 has them.
const PORTABLE_PSEUDO_CLASSES: &[&str] = &[
    "active",
    "checked",
    "disabled",
    "empty",
    "enabled",
    "first-child",
    "first-of-type",
    "focus",
    "hover",
    "last-child",
    "last-of-type",
    "link",
    "only-child",
    "only-of-type",
    "root",
    "target",
    "visited",
];

pub(super) fn starts_with_type_selector(selector: &[Token]) -> bool {
    selector.first().is_some_and(|first| matches!(first.kind, Kind::Ident | Kind::Star | Kind::Bar))
}

/// Whether a compound selector starts directly after `preceding`, even without white space.
pub(super) fn ends_at_compound_start(preceding: &[Token]) -> bool {
    const SEPARATORS: KindSet = KindSet::COMBINATORS.with(&[Kind::Comma, Kind::Function, Kind::OpenParen]);
    preceding.last().is_none_or(|last| SEPARATORS.contains(last.kind))
}

pub(super) fn has_combinator(selector: &[Token]) -> bool {
    let mut components = iter_components(selector).enumerate();
    components.any(|(index, tokens)| {
        KindSet::COMBINATORS.contains(tokens[0].kind) || index > 0 && tokens[0].has_space_before()
    })
}

pub(super) fn has_pseudo_element(text: &Text, selector: &[Token]) -> bool {
    selector.array_windows().any(|&[colon, next]| {
        colon.kind == Kind::Colon && (next.kind == Kind::Colon || text.is_any_ident(next, LEGACY_PSEUDO_ELEMENTS))
    })
}

/// The specificity of `selector`, if every browser accepts it. One selector that a browser rejects invalidates its
/// whole list, so only these can move between lists.
pub(super) fn get_portable_specificity(text: &Text, selector: &[Token]) -> Option<[u32; 3]> {
    let [mut id_count, mut class_count, mut type_count] = [0; 3];
    let mut components = iter_components(selector).peekable();
    let mut is_compound_empty = true;
    while let Some(component) = components.next() {
        let first = component[0];
        let is_compound_start = is_compound_empty || first.has_space_before();
        let mut take_attached = || components.next_if(|next| !next[0].has_space_before());
        match first.kind {
            Kind::Greater | Kind::Plus | Kind::Tilde if !is_compound_empty => {}
            Kind::Star if is_compound_start => {}
            Kind::Ident if is_compound_start => type_count += 1,
            Kind::LocalId => id_count += 1,
            Kind::Hash if matches!(text.get_bytes(first)[1], b'a'..=b'z' | b'A'..=b'Z' | b'_') => id_count += 1,
            Kind::Dot if matches!(take_attached()?[0].kind, Kind::Ident | Kind::LocalName) => class_count += 1,
            Kind::OpenBracket if is_portable_attribute(text, get_arguments(component)) => class_count += 1,
            Kind::Colon => {
                let name = take_attached()?;
                if text.is_any_ident(name[0], PORTABLE_PSEUDO_CLASSES) {
                    class_count += 1;
                } else {
                    let name = if name[0].kind == Kind::Colon { take_attached()? } else { name };
                    let is_valid = text.is_any_ident(name[0], LEGACY_PSEUDO_ELEMENTS) && components.peek().is_none();
                    return is_valid.then_some([id_count, class_count, type_count + 1]);
                }
            }
            _ => return None,
        }
        is_compound_empty = KindSet::COMBINATORS.contains(first.kind);
    }
    (!is_compound_empty).then_some([id_count, class_count, type_count])
}

fn is_portable_attribute(text: &Text, contents: &[Token]) -> bool {
    let is_value = |token: &Token| matches!(token.kind, Kind::Ident | Kind::String);
    match contents {
        [name, ..] if name.kind != Kind::Ident => false,
        [_] => true,
        [_, equals, value] => equals.kind == Kind::Equals && is_value(value),
        [_, operator, equals, value] => {
            matches!(text.get(*operator), "~" | "|" | "^" | "$" | "*")
                && equals.kind == Kind::Equals
                && equals.flags.is_empty()
                && is_value(value)
        }
        _ => false,
    }
}
