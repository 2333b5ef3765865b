//! Prints functions, arrow functions and methods.

use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::Printer;
use super::operators::{ExprFlags, Precedence};
use super::pattern::PatternKind;
use crate::ir::object::ReferenceContext;
use crate::js::semantic::scopes::BindingFlags;
use crate::options::target::Feature;

impl Printer<'_> {
    /// Runs `print` for code with its own function scope, which enclosing labels and `try` blocks do not reach.
    #[inline]
    pub(super) fn with_function_scope(&mut self, print: impl FnOnce(&mut Self)) {
        let was_in_function = std::mem::replace(&mut self.enclosing.is_in_function, true);
        let was_in_try = std::mem::take(&mut self.enclosing.is_in_try);
        let labels = std::mem::take(&mut self.enclosing.labels);
        print(self);
        self.enclosing.labels = labels;
        self.enclosing.is_in_try = was_in_try;
        self.enclosing.is_in_function = was_in_function;
    }

    /// Preserves the annotation of the function `name` for tools that bundle the output later.
    pub(super) fn print_no_side_effects_comment(&mut self, name: &Ident) {
        if !self.context.is_compact
            && self
                .context
                .scopes
                .get_binding(name)
                .is_some_and(|binding| binding.flags.contains(BindingFlags::NO_SIDE_EFFECTS))
        {
            self.write_str("/* @__NO_SIDE_EFFECTS__ */ ");
        }
    }

    pub(super) fn print_function(&mut self, name: Option<&Ident>, function: &Function, is_declaration: bool) {
        self.print_mapped_word(if function.is_async { "async function" } else { "function" }, function.span);
        if function.is_generator {
            self.print_spaced_or_compact("* ", "*");
        }
        match name {
            Some(name) if is_declaration => self.print_declared_ident(name, ReferenceContext::Target),
            Some(name) => self.print_ident(name, ReferenceContext::Target),
            None => {}
        }
        self.print_params_and_body(function.params.iter(), function.body.as_ref());
    }

    /// Old versions of Safari misparse `function () {}.a = b`.
    pub(super) fn needs_parens_before_member(&self, flags: ExprFlags) -> bool {
        flags.contains(ExprFlags::OBJECT)
            && !self.context.options.target.supports(Feature::FunctionOrClassPropertyAccess)
    }

    pub(super) fn print_function_expr(&mut self, expr: &FnExpr, flags: ExprFlags) {
        if self.context.options.keep_names && self.try_print_renamed_function_expr(expr, flags) {
            return;
        }
        // Engines compile a parenthesized function eagerly, which speeds up an immediate call.
        let needs_parens = flags.contains(ExprFlags::CALLEE)
            || self.needs_parens_before_member(flags)
            || [self.offsets.statement_start, self.offsets.default_export_start].contains(&self.offset());
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_function(expr.ident.as_ref(), &expr.function, false)
        });
    }

    pub(super) fn print_params_and_body<'p>(
        &mut self,
        params: impl Iterator<Item = &'p Param>,
        body: Option<&FunctionBody>,
    ) {
        self.with_function_scope(|printer| {
            printer.write_char('(');
            for (index, param) in params.enumerate() {
                if index > 0 {
                    printer.print_comma();
                }
                printer.print_pattern(&param.pat, PatternKind::Declaration);
            }
            printer.print_spaced_or_compact(") ", ")");
            if let Some(body) = body {
                printer.print_function_body(&body.stmts, body.span);
            }
        });
    }

    fn print_function_body(&mut self, stmts: &[Stmt], span: Span) {
        self.print_in_braces(span, |printer| {
            let mut directive_count = 0;
            for directive in stmts.iter().map_while(|stmt| stmt.as_expr()?.expr.as_lit()?.as_str()) {
                directive_count += 1;
                // Reprinted code is no longer valid asm.js, which makes engines log a warning.
                if directive.value == "use asm" {
                    continue;
                }
                printer.begin_line();
                match &directive.raw {
                    // A directive with an escape is not `"use strict"`, even if its value is, so the escape must stay.
                    Some(raw) if raw.contains('\\') => printer.write_str(raw),
                    _ => printer.print_string(&directive.value, directive.span, false),
                }
                printer.end_statement();
            }
            printer.print_stmts(&stmts[directive_count..]);
        });
    }

    pub(super) fn print_method(&mut self, kind: MethodKind, function: &Function, print_key: impl FnOnce(&mut Self)) {
        let prefix = match kind {
            MethodKind::Getter => Some("get"),
            MethodKind::Setter => Some("set"),
            MethodKind::Method => function.is_async.then_some("async"),
        };
        if let Some(prefix) = prefix {
            self.print_mapped_word(prefix, function.span);
            self.print_space();
        }
        if function.is_generator {
            self.write_char('*');
        }
        print_key(self);
        self.print_params_and_body(function.params.iter(), function.body.as_ref());
    }

    pub(super) fn print_arrow_function(&mut self, arrow: &ArrowExpr, precedence: Precedence, flags: ExprFlags) {
        let needs_parens = precedence >= Precedence::Assign;
        self.parenthesize_if(needs_parens, |printer| {
            printer.with_function_scope(|printer| {
                if arrow.is_async {
                    printer.print_mapped_word("async", arrow.span);
                    printer.print_space();
                }
                // Some parsers, including swc's, misparse `let=>`.
                if printer.context.is_compact
                    && let [Pat::Ident(param)] = &arrow.params[..]
                    && param.sym != "let"
                {
                    printer.print_ident(param, ReferenceContext::Target);
                } else {
                    printer.print_mapped_char('(', arrow.span);
                    printer.print_list(&arrow.params, false, false, |printer, param| {
                        printer.print_pattern(param, PatternKind::Declaration)
                    });
                    printer.write_char(')');
                }
                printer.print_spaced_or_compact(" => ", "=>");
                match &*arrow.body {
                    ArrowFunctionBody::FunctionBody(body) => printer.print_function_body(&body.stmts, body.span),
                    ArrowFunctionBody::Expr(value) => {
                        printer.offsets.arrow_body_start = printer.offset();
                        printer.print_expr(value, Precedence::Comma, flags.for_operands(needs_parens));
                    }
                }
            });
        });
    }
}
