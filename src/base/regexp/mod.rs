//! A JavaScript regular expression from an option or a plugin, matched in bounded time.
//!
//! `regress` has JavaScript's semantics and compiles quickly, but it backtracks, which can take exponential time.
//! A search that exceeds a linear budget is repeated by [`LinearMatcher`], which most patterns never need.

mod linear;

use std::sync::OnceLock;

use regress::BudgetedMatch;

use self::linear::LinearMatcher;
use super::diagnostics::Diagnostic;

const BACKTRACKS_PER_BYTE: u64 = 16;
/// The additional budget of a search that [`LinearMatcher`] cannot decide.
const MAX_BACKTRACKS: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct RegExp {
    source: String,
    flags: String,
    backtracker: regress::Regex,
    /// For texts of printable ASCII. `None` if the pattern is too large to translate.
    ascii_matcher: OnceLock<Option<LinearMatcher>>,
}

impl RegExp {
    pub fn new(source: &str, flags: &str) -> Result<Self, Box<Diagnostic>> {
        // `regress` ignores the sticky flag, which anchors a search at its start.
        let source = if flags.contains('y') { format!("(?-m:^)(?:{source})") } else { source.to_owned() };
        let backtracker = regress::Regex::with_flags(&source, flags).map_err(|error| {
            Diagnostic::error(format!("Cannot use the regular expression /{source}/{flags}: {error}"))
        })?;
        Ok(Self { source, flags: flags.into(), backtracker, ascii_matcher: OnceLock::new() })
    }

    /// Fails only if the result depends on a construct that needs backtracking, and that exceeds `MAX_BACKTRACKS`.
    pub fn is_match(&self, text: &str) -> Result<bool, Box<Diagnostic>> {
        let linear_budget = BACKTRACKS_PER_BYTE * (text.len() as u64 + 1);
        let result = self
            .match_by_backtracking(text, linear_budget)
            .or_else(|| self.match_in_linear_time(text))
            .or_else(|| self.match_by_backtracking(text, linear_budget + MAX_BACKTRACKS));
        result.ok_or_else(|| {
            let Self { source, flags, .. } = self;
            let error = Diagnostic::error(format!(
                "The regular expression /{source}/{flags} needs more than {MAX_BACKTRACKS} backtracking steps for {text:?}"
            ));
            let note = "Without lookaround and backreferences, a regular expression is matched in linear time.";
            Box::new(error.with_note(note, None))
        })
    }

    fn match_by_backtracking(&self, text: &str, budget: u64) -> Option<bool> {
        match self.backtracker.find_from_budgeted(text, 0, budget) {
            BudgetedMatch::Match(_) => Some(true),
            BudgetedMatch::NoMatch => Some(false),
            BudgetedMatch::BudgetExhausted => None,
        }
    }

    #[cold]
    fn match_in_linear_time(&self, text: &str) -> Option<bool> {
        let printable_ascii = ' '..='~';
        if text.chars().all(|character| printable_ascii.contains(&character)) {
            let compile = || LinearMatcher::new(&self.source, &self.flags, &printable_ascii.collect());
            return self.ascii_matcher.get_or_init(compile).as_ref()?.is_match(text);
        }
        LinearMatcher::new(&self.source, &self.flags, &text.chars().collect())?.is_match(text)
    }
}
