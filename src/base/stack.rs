//! Runs recursion over an AST on a separate stack of a chosen size, and catches panics.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use corosensei::stack::{DefaultStack, Stack};

/// Each thread keeps one stack of this size. A larger one is unmapped after use, which releases its pages.
const DEFAULT_STACK_BYTES: usize = 16 << 20;

thread_local! {
    static CACHED_STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    /// The base and the size of the stack that is in use.
    static CURRENT_STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Runs `work` on a stack of the default size. A panic is returned as its message.
pub(crate) fn run_on_large_stack<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    run_on_stack(0, work)
}

/// As [`run_on_large_stack`], on a stack of at least `min_bytes`.
pub(crate) fn run_on_stack<T>(min_bytes: usize, work: impl FnOnce() -> T) -> Result<T, String> {
    let size = DEFAULT_STACK_BYTES.max(min_bytes);
    let is_default = size == DEFAULT_STACK_BYTES;
    let cached_stack = if is_default { CACHED_STACK.take() } else { None };
    let mut stack = match cached_stack {
        Some(stack) => stack,
        None => DefaultStack::new(size).map_err(|error| format!("cannot reserve a stack of {size} bytes: {error}"))?,
    };
    let outer = CURRENT_STACK.replace((stack.base().get(), size));
    let result = corosensei::on_stack(&mut stack, || catch_panic(work));
    CURRENT_STACK.set(outer);
    if is_default {
        CACHED_STACK.set(Some(stack));
    }
    result
}

/// The size of the stack that is in use, for other threads that traverse the same AST.
pub(crate) fn get_stack_size() -> usize {
    CURRENT_STACK.get().1
}

/// Detects that recursion inside [`run_on_large_stack`] has used an allowed number of stack bytes.
#[derive(Clone, Copy)]
pub(crate) struct StackLimit(usize);

impl StackLimit {
    pub fn from_allowed_bytes(allowed_bytes: usize) -> Self {
        Self(CURRENT_STACK.get().0.saturating_sub(allowed_bytes))
    }

    /// The argument of [`Self::from_allowed_bytes`], on the stack where that was called.
    pub fn get_allowed_bytes(self) -> usize {
        CURRENT_STACK.get().0 - self.0
    }

    #[inline(always)]
    pub fn is_reached(self) -> bool {
        let marker = 0u8;
        (&raw const marker).addr() < self.0
    }
}

/// Runs `work`, and returns the message of a panic in it as an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("unknown panic").to_owned(),
    })
}
