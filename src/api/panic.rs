//! Converts panics to diagnostics, so that a bug in rbundle fails one call instead of the host process.

use crate::base::diagnostics::Diagnostic;
use crate::base::stack;

pub(super) fn create_internal_error(reason: &str) -> Diagnostic {
    Diagnostic::error(format!("Internal error: {reason}")).with_note("This is a bug in rbundle.", None)
}

pub(super) fn catch_panic_as_error<T>(task: impl FnOnce() -> Result<T, Vec<Diagnostic>>) -> Result<T, Vec<Diagnostic>> {
    stack::catch_panic(task).unwrap_or_else(|reason| Err(vec![create_internal_error(&reason)]))
}

#[cfg(test)]
mod tests {
    use super::catch_panic_as_error;

    #[test]
    fn panic_becomes_an_error() {
        let errors = catch_panic_as_error::<()>(|| panic!("out of {}", "range")).unwrap_err();
        assert_eq!(errors[0].text, "Internal error: out of range");
    }
}
