//! Which white space and comments between tokens are significant.

use crate::css::token::{Kind, KindSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Selector,
    Value,
    Prelude,
    Verbatim,
}

/// Two of these can form a comment or an operator when they are adjacent.
const DELIMITERS: KindSet = KindSet::COMBINATORS.with(&[
    Kind::Star,
    Kind::Slash,
    Kind::Less,
    Kind::Equals,
    Kind::Bar,
    Kind::Bang,
    Kind::Delim,
    Kind::HtmlComment,
]);

impl Context {
    /// Whether white space that the source has between `previous` and `next` must stay.
    #[inline(always)]
    pub fn needs_space(self, previous: Kind, next: Kind) -> bool {
        const SELECTOR_OPERATORS: KindSet = KindSet::COMBINATORS.with(&[Kind::Equals]);
        // Not `+` and `-`, which `calc()` requires white space around.
        const VALUE_OPERATORS: KindSet = KindSet::new(&[Kind::Slash, Kind::Star]);
        const PRELUDE_OPERATORS: KindSet = KindSet::new(&[Kind::Slash, Kind::Less, Kind::Greater, Kind::Equals]);
        let operators = match self {
            Self::Verbatim => return true,
            Self::Selector => SELECTOR_OPERATORS,
            Self::Value => VALUE_OPERATORS,
            Self::Prelude => PRELUDE_OPERATORS,
        };
        match (previous, next) {
            // Old browsers reject `var(--a,)` and `(--a:)`.
            (Kind::Comma | Kind::Colon, Kind::CloseParen) => true,
            (Kind::Comma, _) | (_, Kind::Comma) => false,
            (Kind::Colon, _) => self != Self::Prelude,
            _ if KindSet::OPENING.contains(previous) || KindSet::CLOSING.contains(next) => false,
            (Kind::Star, _) | (_, Kind::Star) if self == Self::Selector => {
                !KindSet::COMBINATORS.contains(previous) && !KindSet::COMBINATORS.contains(next)
            }
            _ if DELIMITERS.contains(previous) && DELIMITERS.contains(next) => true,
            _ => !operators.contains(previous) && !operators.contains(next),
        }
    }
}

/// Whether a comment that is the only separator of `previous` and `next` must stay. It cannot become white space,
/// which is a combinator in a selector.
pub(super) fn needs_comment(previous: Kind, next: Kind) -> bool {
    const SEPARATORS: KindSet = KindSet::CLOSING.with(&[Kind::Comma, Kind::Colon, Kind::Semicolon]);
    !SEPARATORS.union(KindSet::OPENING).contains(previous) && !SEPARATORS.contains(next)
}
