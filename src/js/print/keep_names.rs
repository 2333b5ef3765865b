//! Implements `keepNames`: restores the `name` of a function or class where renaming a binding would change it.

use swc_core::atoms::wtf8::Wtf8;
use swc_core::common::DUMMY_SP;
use swc_core::ecma::ast::*;

use super::Printer;
use super::operators::{ExprFlags, Precedence};
use crate::base::source::TextRange;
use crate::ir::object::{ReferenceContext, Relocation, RelocationKind, SymbolFlags};
use crate::js::ast::is_anonymous_decorated_class;
use crate::js::semantic::scopes::BindingFlags;

impl Printer<'_> {
    /// Returns the `name` property that the source gives to a function declared as, or assigned to, `ident`.
    pub(super) fn get_original_name<'i>(&self, ident: &'i Ident) -> &'i str {
        let is_default = self
            .context
            .scopes
            .get_binding(ident)
            .is_some_and(|binding| binding.flags.contains(BindingFlags::DEFAULT_EXPORT));
        if is_default { "default" } else { &ident.sym }
    }

    pub(super) fn may_be_renamed(&self, ident: &Ident) -> bool {
        self.get_ident_symbol(ident)
            .is_some_and(|symbol| !self.output.symbols[symbol].flags.contains(SymbolFlags::MUST_NOT_BE_RENAMED))
    }

    /// Runs `print` for text that is needed only if `ident` is renamed. If the linker chooses the name, the text gets
    /// an `IfRenamed` relocation.
    fn print_if_renamed(&mut self, ident: &Ident, print: impl FnOnce(&mut Self)) {
        if self.get_printed_name(ident) != self.get_original_name(ident) {
            print(self);
        } else if self.may_be_renamed(ident)
            && let Some(symbol) = self.get_ident_symbol(ident)
        {
            let (index, start) = (self.output.relocations.len(), self.offset());
            print(self);
            let relocation =
                Relocation { text: TextRange::new(start, self.offset()), kind: RelocationKind::IfRenamed(symbol) };
            self.output.relocations.insert(index, relocation);
        }
    }

    fn begin_name_call(&mut self) {
        self.print_helper(&"__name".into(), ReferenceContext::Callee);
        self.write_char('(');
    }

    fn end_name_call(&mut self, name: &str) {
        self.print_spaced_or_compact(", ", ",");
        self.print_string(Wtf8::from_str(name), DUMMY_SP, false);
        self.write_char(')');
    }

    /// Prints `value`, which is assigned to `target`. An anonymous function or class infers its name from `target`.
    #[inline]
    pub(super) fn print_assigned_value(&mut self, target: Option<&Ident>, value: &Expr, flags: ExprFlags) {
        match target {
            Some(target) if self.context.options.keep_names || is_anonymous_decorated_class(value) => {
                self.print_value_with_kept_name(target, value, flags)
            }
            _ => self.print_expr(value, Precedence::Comma, flags),
        }
    }

    fn print_value_with_kept_name(&mut self, target: &Ident, value: &Expr, flags: ExprFlags) {
        let name = self.get_original_name(target);
        match value {
            Expr::Arrow(_) | Expr::Fn(FnExpr { ident: None, .. }) => {
                self.print_if_renamed(target, |printer| {
                    printer.print_spaced_or_compact("/* @__PURE__ */ ", "");
                    printer.begin_name_call();
                });
                self.print_expr(value, Precedence::Comma, flags);
                self.print_if_renamed(target, |printer| printer.end_name_call(name));
            }
            Expr::Class(ClassExpr { ident: None, class }) => {
                self.print_if_renamed(target, |printer| printer.begin_naming_object(name));
                self.print_class(class, |_| {});
                self.print_if_renamed(target, |printer| printer.end_naming_object(name));
            }
            _ => self.print_expr(value, Precedence::Comma, flags),
        }
    }

    /// Prints `{ name: class {} }.name`. Unlike a `__name` call, this names `class` before its static members run.
    pub(super) fn print_class_with_kept_name(&mut self, class: &Class, name: &str) {
        self.begin_naming_object(name);
        self.print_class(class, |_| {});
        self.end_naming_object(name);
    }

    fn begin_naming_object(&mut self, name: &str) {
        self.print_spaced_or_compact("{ ", "{");
        if name == "__proto__" {
            self.write_str("[\"__proto__\"]")
        } else {
            self.print_name(name)
        }
        self.print_spaced_or_compact(": ", ":");
    }

    fn end_naming_object(&mut self, name: &str) {
        self.print_spaced_or_compact(" }.", "}.");
        self.print_name(name);
    }

    /// Prints `expr` in a `__name` call and returns true if its own name was changed.
    pub(super) fn try_print_renamed_function_expr(&mut self, expr: &FnExpr, flags: ExprFlags) -> bool {
        let Some(name) = expr.ident.as_ref().filter(|name| name.sym != self.get_printed_name(name)) else {
            return false;
        };
        self.parenthesize_if(flags.contains(ExprFlags::NO_CALL), |printer| {
            printer.begin_name_call();
            printer.print_function(Some(name), &expr.function, false);
            printer.end_name_call(&name.sym);
        });
        true
    }

    /// Prints the `__name` statement for the function declaration `ident`.
    pub(super) fn print_keep_name_stmt(&mut self, ident: &Ident) {
        if !self.context.options.keep_names {
            return;
        }
        self.print_semicolon_if_needed();
        self.print_if_renamed(ident, |printer| {
            printer.print_indent();
            printer.begin_name_call();
            printer.print_ident(&Ident { span: DUMMY_SP, ..ident.clone() }, ReferenceContext::Target);
            printer.end_name_call(printer.get_original_name(ident));
            printer.print_spaced_or_compact(";\n", ";");
        });
    }
}
