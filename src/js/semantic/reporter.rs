//! Collects the errors and warnings of the binder.

use swc_core::common::Span;

use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::source::Source;
use crate::js::span_to_range;

pub(crate) struct Reporter<'a> {
    source: &'a Source,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// False when rebinding: lowered code repeats the errors of its source, which the first pass has reported.
    is_enabled: bool,
    /// Also false for files in `node_modules`, which the user cannot fix.
    pub warnings_enabled: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(source: &'a Source, diagnostics: &'a mut Vec<Diagnostic>, is_enabled: bool) -> Self {
        Self { source, diagnostics, is_enabled, warnings_enabled: is_enabled && !source.is_in_node_modules() }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.is_enabled {
            self.diagnostics.push(diagnostic);
        }
    }

    #[cold]
    pub fn report_error(&mut self, span: Span, text: impl Into<String>) {
        self.report(Diagnostic::error(text).with_location(self.get_location(span)));
    }

    #[cold]
    pub fn report_warning(&mut self, id: &str, span: Span, text: impl Into<String>) {
        if self.warnings_enabled {
            self.report(Diagnostic::warning(id, text).with_location(self.get_location(span)));
        }
    }

    /// Reports the error at whichever of `spans` is later in the source, because declarations are hoisted.
    #[cold]
    pub fn report_redeclaration(&mut self, name: &str, mut spans: [Span; 2]) {
        spans.sort_by_key(|span| span.lo);
        let [original, repeated] = spans.map(|span| self.get_location(span));
        let error = Diagnostic::error(format!("The symbol \"{name}\" has already been declared"));
        let note = format!("The symbol \"{name}\" was originally declared here:");
        self.report(error.with_location(repeated).with_note(note, Some(original)));
    }

    pub fn get_location(&self, span: Span) -> Location {
        self.source.get_location(span_to_range(span))
    }

    pub fn get_source_text(&self, span: Span) -> &'a str {
        self.source.text.get(span_to_range(span).to_range()).unwrap_or_default()
    }
}
