//! Bounds the recursion and the backtracking of the parser, and the depth of the tree that later passes walk.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use swc_next_ecma_parser::ParserConfig;

use crate::base::stack::StackLimit;

pub(super) const TOO_DEEP: &str = "This code is nested too deeply";
const TOO_AMBIGUOUS: &str = "This code nests too many ambiguous constructs, such as arrows or type arguments";

/// The depth that a link of a chain adds: `a + b + …`, `a.b().c()…` or `else if`.
pub(super) const LINK_DEPTH: u32 = 1;
/// The depth that any other nested expression, statement, pattern or type adds, since its stack frames are larger.
pub(super) const NESTING_DEPTH: u32 = 8;
pub(super) const MAX_DEPTH: u32 = 256 << 10;

/// The stack that holds a tree of [`MAX_DEPTH`] in every pass.
pub(super) const MAX_STACK_BYTES: usize = 512 << 20;
/// How much of the default stack the parser and the converter may use before they start again on the largest one.
pub(super) const SHALLOW_STACK_BYTES: usize = 2 << 20;
pub(super) const PARSER_STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 96 << 20 };

const TOKENS_PER_BYTE: usize = 32;
const SPARE_TOKENS: usize = 2_000_000;

/// The stack that the later passes need for a tree. Lowering and minifying can turn a list into a chain, so
/// `max_width` counts as depth.
pub(super) fn get_required_stack_bytes(max_depth: u32, max_width: u32) -> usize {
    const BYTES_PER_DEPTH: usize = 4 << 10;
    const DEPTH_PER_ITEM: usize = 4;
    let depth = (max_width as usize).saturating_mul(DEPTH_PER_ITEM).saturating_add(max_depth as usize);
    depth.saturating_mul(BYTES_PER_DEPTH).min(MAX_STACK_BYTES)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExceededLimit {
    Stack,
    Tokens,
}

impl ExceededLimit {
    pub fn get_text(self) -> &'static str {
        match self {
            Self::Stack => TOO_DEEP,
            Self::Tokens => TOO_AMBIGUOUS,
        }
    }
}

pub(super) struct Budget {
    stack_limit: StackLimit,
    remaining_tokens: Cell<usize>,
}

/// The parser has no limits of its own, but it calls `tokens` for each token that it reads.
impl ParserConfig for &Budget {
    #[inline(always)]
    fn tokens(&self) -> bool {
        let remaining_tokens = self.remaining_tokens.get();
        if remaining_tokens == 0 || self.stack_limit.is_reached() {
            self.abort_parser();
        }
        self.remaining_tokens.set(remaining_tokens - 1);
        false
    }
}

impl Budget {
    #[cold]
    #[inline(never)]
    fn abort_parser(&self) -> ! {
        let limit = if self.remaining_tokens.get() == 0 { ExceededLimit::Tokens } else { ExceededLimit::Stack };
        resume_unwind(Box::new(limit))
    }
}

/// Runs `parse` on a text of `byte_count` bytes, with `stack_bytes` of the current stack.
pub(super) fn run_within_limits<T>(
    byte_count: usize,
    stack_bytes: usize,
    parse: impl FnOnce(&Budget) -> T,
) -> Result<T, ExceededLimit> {
    let remaining_tokens = Cell::new(byte_count.saturating_mul(TOKENS_PER_BYTE).saturating_add(SPARE_TOKENS));
    let budget = Budget { stack_limit: StackLimit::from_allowed_bytes(stack_bytes), remaining_tokens };
    catch_unwind(AssertUnwindSafe(|| parse(&budget)))
        .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// The parser does not tell where it was aborted. Bisects for an offset near the end of the shortest prefix of `text`
/// for which `exceeds_limit` is true.
pub(super) fn find_limit_offset(text: &str, exceeds_limit: impl Fn(&str) -> bool) -> usize {
    const MAX_ATTEMPTS: usize = 12;
    let (mut start, mut end) = (0usize, text.len());
    for _ in 0..MAX_ATTEMPTS {
        let middle = text.floor_char_boundary(start.midpoint(end));
        if exceeds_limit(&text[..middle]) { end = middle } else { start = middle }
    }
    text.floor_char_boundary(start.midpoint(end))
}
