//! The early errors that the parser leaves out and that need no scopes. The binder reports the others.

use swc_core::common::Span;
use swc_core::ecma::ast::Ident;

use super::{Context, Converter, EarlyError};
use crate::js::span_to_range;

impl Converter<'_> {
    #[cold]
    pub(super) fn report_error(&mut self, span: Span, text: impl Into<String>) {
        self.summary.error.get_or_insert_with(|| EarlyError { range: span_to_range(span), text: text.into() });
    }

    /// `subject` describes a construct that only sloppy code may have.
    #[cold]
    pub(super) fn report_strict_mode_error(&mut self, span: Span, subject: &str) {
        if self.state.context.contains(Context::AMBIENT) {
            return;
        }
        let is_strict = self.state.context.contains(Context::STRICT);
        let first_error = if is_strict { &mut self.summary.error } else { &mut self.summary.strict_mode_error };
        first_error.get_or_insert_with(|| EarlyError {
            range: span_to_range(span),
            text: format!("{subject} cannot be used in strict mode"),
        });
    }

    /// Checks a name that is used as a variable or a label.
    #[inline(always)]
    pub(super) fn check_identifier(&mut self, name: &str, span: Span) {
        match name {
            "implements" | "interface" | "let" | "package" | "private" | "protected" | "public" | "static"
            | "yield" => self.report_reserved_word(name, span),
            "await" => self.summary.has_await_identifier = true,
            "arguments" if self.state.context.contains(Context::FORBIDS_ARGUMENTS) => {
                self.report_error(span, "Cannot access \"arguments\" here");
            }
            _ => {}
        }
    }

    #[cold]
    fn report_reserved_word(&mut self, name: &str, span: Span) {
        self.report_strict_mode_error(span, &format!("\"{name}\" is a reserved word and"));
    }

    /// Checks a variable that is declared or assigned.
    #[inline(always)]
    pub(super) fn check_written_name(&mut self, name: &str, span: Span) {
        if matches!(name, "eval" | "arguments") {
            self.report_restricted_name(name, span);
        }
    }

    #[cold]
    fn report_restricted_name(&mut self, name: &str, span: Span) {
        self.report_strict_mode_error(span, &format!("Declarations of and assignments to \"{name}\""));
    }

    pub(super) fn check_lexical_name(&mut self, name: &Ident) {
        if name.sym == "let" {
            self.report_error(name.span, "Cannot use \"let\" as an identifier here");
        }
    }

    /// Checks the source text of a string literal that has an escape sequence.
    pub(super) fn check_string_escapes(&mut self, span: Span) {
        let mut rest = self.get_source(span).as_bytes();
        while let Some(index) = memchr::memchr(b'\\', rest) {
            if let [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..] = rest[index + 1..] {
                return self.report_strict_mode_error(span, "Legacy octal escape sequences");
            }
            rest = rest.get(index + 2..).unwrap_or_default();
        }
    }

    /// Checks an `await` or `yield` expression.
    pub(super) fn check_suspension(&mut self, keyword: &str, span: Span) {
        if self.state.context.contains(Context::FORBIDS_SUSPENSION) {
            let article = if keyword == "await" { "an" } else { "a" };
            self.report_error(span, format!("Cannot use {article} \"{keyword}\" expression here"));
        }
    }

    pub(super) fn record_await(&mut self, span: Span) {
        self.check_suspension("await", span);
        self.summary.has_module_syntax |= !self.state.context.contains(Context::IN_FUNCTION);
    }
}
