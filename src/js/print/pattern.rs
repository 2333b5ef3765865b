//! Prints binding patterns and assignment targets.

use swc_core::common::Spanned;
use swc_core::ecma::ast::*;

use super::Printer;
use super::operators::{ExprFlags, Precedence};
use crate::ir::object::ReferenceContext;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatternKind {
    Declaration,
    Assignment,
}

impl Printer<'_> {
    pub(super) fn print_pattern(&mut self, pattern: &Pat, kind: PatternKind) {
        match pattern {
            Pat::Ident(name) => self.print_pattern_ident(name, kind, ReferenceContext::Target),
            Pat::Array(array) => self.print_array_pattern(array, kind),
            Pat::Object(object) => self.print_object_pattern(object, kind),
            Pat::Rest(rest) => self.print_rest_pattern(rest, kind),
            Pat::Assign(default) => {
                self.print_pattern(&default.left, kind);
                self.print_default_value(&default.left, &default.right);
            }
            Pat::Expr(target) => self.print_expr(target, Precedence::Comma, ExprFlags::TARGET),
            Pat::Invalid(_) => {}
        }
    }

    #[inline]
    fn print_pattern_ident(&mut self, name: &Ident, kind: PatternKind, reference_context: ReferenceContext) {
        match kind {
            PatternKind::Declaration if !self.enclosing.is_in_function => {
                self.print_declared_ident(name, reference_context)
            }
            _ => self.print_ident(name, reference_context),
        }
    }

    fn print_default_value(&mut self, target: &Pat, value: &Expr) {
        self.print_spaced_or_compact(" = ", "=");
        self.print_assigned_value(target.as_ident().map(|name| &name.id), value, ExprFlags::NONE);
    }

    fn print_rest_pattern(&mut self, rest: &RestPat, kind: PatternKind) {
        self.add_mapping(rest.span.lo);
        self.write_str("...");
        self.print_pattern(&rest.arg, kind);
    }

    fn print_array_pattern(&mut self, array: &ArrayPat, kind: PatternKind) {
        let span = array.type_ann.as_ref().map_or(array.span, |annotation| array.span.with_hi(annotation.span.lo));
        let is_multiline = self.is_multiline(span, array.elems.iter().flatten().map(Spanned::span));
        self.print_array_elements(&array.elems, span, is_multiline, |printer, element| {
            printer.print_pattern(element, kind)
        });
    }

    fn print_object_pattern(&mut self, object: &ObjectPat, kind: PatternKind) {
        let span = object.type_ann.as_ref().map_or(object.span, |annotation| object.span.with_hi(annotation.span.lo));
        self.print_mapped_char('{', span);
        let is_multiline = self.is_multiline(span, object.props.iter().map(Spanned::span));
        self.print_list(&object.props, is_multiline, true, |printer, prop| match prop {
            ObjectPatProp::KeyValue(pair) => printer.print_pattern_property(&pair.key, &pair.value, kind),
            ObjectPatProp::Assign(shorthand) => {
                let name = Pat::Ident(shorthand.key.clone());
                printer.print_pattern_property(&PropName::Ident(shorthand.key.id.clone().into()), &name, kind);
                if let Some(value) = &shorthand.value {
                    printer.print_default_value(&name, value);
                }
            }
            ObjectPatProp::Rest(rest) => printer.print_rest_pattern(rest, kind),
        });
        self.print_closing_bracket('}', span);
    }

    fn print_pattern_property(&mut self, key: &PropName, value: &Pat, kind: PatternKind) {
        let (target, default) = match value {
            Pat::Assign(default) => (&*default.left, Some(&default.right)),
            target => (target, None),
        };
        match target {
            Pat::Ident(name) if self.is_shorthand(key, name) => {
                self.print_pattern_ident(name, kind, ReferenceContext::Shorthand)
            }
            _ => {
                self.print_property_key(key);
                self.print_spaced_or_compact(": ", ":");
                self.print_pattern(target, kind);
            }
        }
        if let Some(default) = default {
            self.print_default_value(target, default);
        }
    }

    pub(super) fn print_assign_target(&mut self, target: &AssignTarget) {
        match target {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => self.print_ident(name, ReferenceContext::Target),
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => {
                self.print_member_expr(member, None, Precedence::Assign, ExprFlags::TARGET)
            }
            AssignTarget::Simple(SimpleAssignTarget::SuperProp(member)) => self.print_super_member(member),
            AssignTarget::Simple(other) => {
                self.print_expr(&Box::<Expr>::from(other.clone()), Precedence::Assign, ExprFlags::TARGET)
            }
            AssignTarget::Pat(AssignTargetPat::Array(array)) => {
                self.print_array_pattern(array, PatternKind::Assignment)
            }
            AssignTarget::Pat(AssignTargetPat::Object(object)) => {
                self.print_object_pattern(object, PatternKind::Assignment)
            }
            AssignTarget::Pat(AssignTargetPat::Invalid(_)) => {}
        }
    }
}
