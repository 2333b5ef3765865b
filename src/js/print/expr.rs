//! Prints expressions.

use swc_core::atoms::wtf8::Wtf8;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::Printer;
use super::operators::{ExprFlags, Precedence};
use crate::base::prefetch::prefetch_after;
use crate::ir::object::ReferenceContext;
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::semantic::fold;
use crate::options::target::Feature;

impl Printer<'_> {
    pub(super) fn print_expr(&mut self, expr: &Expr, precedence: Precedence, flags: ExprFlags) {
        prefetch_after(expr);
        match expr {
            Expr::Ident(ident) => self.print_ident_reference(ident, precedence, flags),
            Expr::Member(member) => self.print_member_expr(member, None, precedence, flags),
            Expr::Lit(literal) => self.print_literal(literal, precedence),
            Expr::Call(call) => self.print_call(call, precedence, flags),
            Expr::This(this) => self.print_mapped_word("this", this.span),
            Expr::Bin(binary) => self.print_binary_expr(binary, precedence, flags),
            Expr::Assign(assignment) => self.print_assign_expr(assignment, precedence, flags),
            Expr::Unary(unary) => self.print_unary_expr(unary, precedence),
            Expr::Update(update) => self.print_update_expr(update, precedence),
            Expr::Cond(conditional) => self.print_conditional_expr(conditional, precedence, flags),
            Expr::Seq(sequence) => self.print_sequence_expr(sequence, precedence, flags),
            Expr::Object(object) => self.print_object_literal(object),
            Expr::Array(array) => self.print_array_literal(array),
            Expr::Arrow(arrow) => self.print_arrow_function(arrow, precedence, flags),
            Expr::Fn(function) => self.print_function_expr(function, flags),
            Expr::Class(class) => self.print_class_expr(class, flags),
            Expr::New(new_expr) => self.print_new_expr(new_expr, precedence),
            Expr::Tpl(template) => self.print_template(template, false),
            Expr::TaggedTpl(tagged_template) => {
                self.print_expr(
                    &tagged_template.tag,
                    Precedence::Postfix,
                    flags & ExprFlags::NO_CALL | ExprFlags::CALLEE | ExprFlags::ENDS_CHAIN,
                );
                self.print_template(&tagged_template.tpl, true);
            }
            Expr::OptChain(chain) => self.print_optional_chain(chain, precedence, flags),
            Expr::SuperProp(member) => self.print_super_member(member),
            Expr::Await(await_expr) => self.parenthesize_if(precedence >= Precedence::Prefix, |printer| {
                printer.print_mapped_word("await", await_expr.span);
                printer.print_space();
                printer.record_awaited_import(&await_expr.arg);
                printer.print_expr(&await_expr.arg, Precedence::Exponent, ExprFlags::NONE);
            }),
            Expr::Yield(yield_expr) => self.print_yield_expr(yield_expr, precedence, flags),
            Expr::MetaProp(meta) => self.print_mapped_word(
                if meta.kind == MetaPropKind::NewTarget { "new.target" } else { "import.meta" },
                meta.span,
            ),
            Expr::PrivateName(name) => self.print_private_name(name),
            Expr::JSXElement(element) => self.print_jsx_element(element),
            Expr::JSXFragment(fragment) => self.print_jsx_fragment(fragment),
            Expr::Paren(inner) => self.print_expr(&inner.expr, precedence, flags),
            other => self.report_error(other.span(), "Unexpected syntax"),
        }
    }

    #[cold]
    pub(super) fn report_error(&mut self, span: Span, text: &str) {
        self.output.diagnostics.push(self.context.input.create_error(span, text));
    }

    /// Prints an `AssignmentExpression` of the grammar: an argument, an array element or an initializer.
    #[inline]
    pub(super) fn print_assignment_level_expr(&mut self, expr: &Expr) {
        self.print_expr(expr, Precedence::Comma, ExprFlags::NONE);
    }

    #[inline]
    pub(super) fn print_ident_reference(&mut self, ident: &Ident, precedence: Precedence, flags: ExprFlags) {
        if ident.is_unbound()
            && self.context.options.minify.syntax
            && ident.sym == "Infinity"
            && !flags.contains(ExprFlags::TARGET)
            && !self.enclosing.is_in_with
        {
            return self.print_number(f64::INFINITY, ident.span, precedence);
        }
        // `let [` would start a declaration, and `for (async of` an arrow function.
        let starts_loop_head = self.offset() == self.offsets.loop_head_start;
        let starts_statement = self.offset() == self.offsets.statement_start;
        let is_ambiguous = (starts_statement || starts_loop_head)
            && (ident.sym == "let" && (flags.contains(ExprFlags::OBJECT) || starts_loop_head)
                || ident.sym == "async" && starts_loop_head && flags.contains(ExprFlags::TARGET));
        let reference_context = self.get_reference_context(precedence, flags);
        self.parenthesize_if(is_ambiguous, |printer| printer.print_ident(ident, reference_context));
    }

    /// `optional` is `Some` for a link of an optional chain, and `Some(true)` if that link has the `?.`.
    pub(super) fn print_member_expr(
        &mut self,
        member: &MemberExpr,
        optional: Option<bool>,
        precedence: Precedence,
        flags: ExprFlags,
    ) {
        let reference_context = self.get_reference_context(precedence, flags);
        let mut object_flags = flags & ExprFlags::NO_CALL | ExprFlags::OBJECT;
        object_flags.set(ExprFlags::ENDS_CHAIN, optional.is_none());
        if matches!(*member.obj, Expr::Await(_)) {
            self.record_import_member_access(member);
        }
        self.print_expr(&member.obj, Precedence::Postfix, object_flags);
        let object_end = self.offset();
        let is_dot_printed = optional == Some(true);
        if is_dot_printed {
            self.write_str("?.");
        }
        match &member.prop {
            MemberProp::Ident(name) => self.print_member_name(name, is_dot_printed),
            MemberProp::Computed(key) => self.print_computed_member(key),
            MemberProp::PrivateName(name) => {
                self.print_dot(is_dot_printed);
                self.print_private_name(name);
            }
        }
        if optional.is_none()
            && let Some(name) = ast::get_static_property(&member.prop)
        {
            self.extend_import_relocation(object_end, name, member.prop.span(), reference_context);
        }
    }

    #[inline]
    fn print_dot(&mut self, is_dot_printed: bool) {
        // In `1.a`, the dot would be parsed as a decimal point.
        if self.offset() == self.offsets.integer_end {
            self.write_char(' ');
        }
        if !is_dot_printed {
            self.write_char('.');
        }
    }

    #[inline]
    fn print_member_name(&mut self, name: &IdentName, is_dot_printed: bool) {
        if name.sym.is_ascii() {
            self.print_dot(is_dot_printed);
            self.add_mapping(name.span.lo);
            self.write_str(&name.sym);
        } else if let Some(mangled) = self.get_mangled_prop_name(&name.sym) {
            self.print_dot(is_dot_printed);
            self.print_mangled_prop(mangled, name.span, false);
        } else if self.escaper.is_unquoted_key(&name.sym) {
            self.print_dot(is_dot_printed);
            self.add_mapping(name.span.lo);
            self.print_name(&name.sym);
        } else {
            self.write_char('[');
            self.print_string(Wtf8::from_str(&name.sym), name.span, false);
            self.write_char(']');
        }
    }

    fn print_computed_member(&mut self, key: &ComputedPropName) {
        self.write_char('[');
        self.print_expr(&key.expr, Precedence::Lowest, ExprFlags::NONE);
        self.print_closing_bracket(']', key.span);
    }

    pub(super) fn print_super_member(&mut self, member: &SuperPropExpr) {
        self.print_mapped_word("super", member.span);
        match &member.prop {
            SuperProp::Ident(name) => self.print_member_name(name, false),
            SuperProp::Computed(key) => self.print_computed_member(key),
        }
    }

    fn print_optional_chain(&mut self, chain: &OptChainExpr, precedence: Precedence, flags: ExprFlags) {
        let needs_parens = flags.intersects(ExprFlags::ENDS_CHAIN | ExprFlags::NO_CALL);
        match &*chain.base {
            OptChainBase::Member(member) => self.parenthesize_if(needs_parens, |printer| {
                printer.print_member_expr(member, Some(chain.optional), precedence, ExprFlags::NONE)
            }),
            OptChainBase::Call(call) => {
                // An annotated inner link would need parentheses, which would end the chain.
                let is_pure = call.is_pure() && precedence < Precedence::Postfix;
                self.print_with_pure_annotation(is_pure, needs_parens, precedence, |printer| {
                    printer.print_expr(&call.callee, Precedence::Postfix, ExprFlags::CALLEE);
                    if chain.optional {
                        printer.write_str("?.");
                    }
                    printer.print_arguments(&call.args, call.span, call.callee.span());
                })
            }
        }
    }

    /// Runs `print` for a call or `new` expression, after a `@__PURE__` comment if `is_pure`.
    #[inline(always)]
    fn print_with_pure_annotation(
        &mut self,
        is_pure: bool,
        needs_parens: bool,
        precedence: Precedence,
        print: impl FnOnce(&mut Self),
    ) {
        let is_annotated = is_pure && !self.context.is_compact;
        self.parenthesize_if(needs_parens || is_annotated && precedence >= Precedence::Postfix, |printer| {
            if is_annotated {
                printer.print_pure_comment();
            }
            print(printer);
        });
    }

    fn print_pure_comment(&mut self) {
        let comment_start = self.offset();
        self.write_str("/* @__PURE__ */ ");
        let comment_end = self.offset();
        // A comment is not a token, so the expression after it is still at the start of its statement.
        for start in [
            &mut self.offsets.statement_start,
            &mut self.offsets.arrow_body_start,
            &mut self.offsets.default_export_start,
        ] {
            if *start == comment_start {
                *start = comment_end;
            }
        }
    }

    fn print_call(&mut self, call: &CallExpr, precedence: Precedence, flags: ExprFlags) {
        if call.is_pure() && self.try_print_url_specifier(call) {
            return;
        }
        self.print_with_pure_annotation(call.is_pure(), flags.contains(ExprFlags::NO_CALL), precedence, |printer| {
            match &call.callee {
                Callee::Expr(callee) => {
                    if printer.try_print_require_call(call, callee) {
                        return;
                    }
                    printer.record_promise_method(call, callee);
                    printer.print_expr(callee, Precedence::Postfix, ExprFlags::CALLEE | ExprFlags::ENDS_CHAIN);
                    // If the callee was inlined, engines report the call's position at its argument list.
                    if printer.context.has_mappings
                        && printer.context.options.minify.syntax
                        && !call.span.contains(callee.span())
                    {
                        printer.add_mapping(call.span.lo);
                    }
                    printer.print_arguments(&call.args, call.span, callee.span());
                }
                Callee::Super(keyword) => {
                    printer.print_mapped_word("super", keyword.span);
                    printer.print_arguments(&call.args, call.span, keyword.span);
                }
                Callee::Import(keyword) => printer.print_import_call(call, keyword),
            }
        });
    }

    fn print_new_expr(&mut self, new_expr: &NewExpr, precedence: Precedence) {
        self.print_with_pure_annotation(new_expr.is_pure(), false, precedence, |printer| {
            printer.print_mapped_word("new", new_expr.span);
            printer.print_space();
            printer.print_expr(&new_expr.callee, Precedence::New, ExprFlags::NO_CALL);
            let args = new_expr.args.as_deref().unwrap_or_default();
            if !args.is_empty() || !printer.context.is_compact || precedence >= Precedence::Postfix {
                printer.print_arguments(args, new_expr.span, new_expr.callee.span());
            }
        });
    }

    pub(super) fn print_arguments(&mut self, args: &[ExprOrSpread], span: Span, callee_span: Span) {
        self.write_char('(');
        let is_multiline = !args.is_empty()
            && callee_span.hi < span.hi
            && self.is_multiline(span.with_lo(callee_span.hi), args.iter().map(Spanned::span));
        let mut is_first = true;
        self.print_list(args, is_multiline, false, |printer, argument| {
            // V8 misparses a destructuring assignment with defaults after a spread argument as an invalid object
            // literal.
            let is_pattern = matches!(&*argument.expr, Expr::Assign(assignment) if assignment.left.is_pat());
            let needs_parens = !std::mem::take(&mut is_first) && is_pattern && argument.spread.is_none();
            printer.parenthesize_if(needs_parens, |printer| printer.print_expr_or_spread(argument));
        });
        self.print_closing_bracket(')', span);
    }

    #[inline]
    fn print_expr_or_spread(&mut self, element: &ExprOrSpread) {
        if let Some(spread_span) = element.spread {
            self.add_mapping(spread_span.lo);
            self.write_str("...");
        }
        self.print_assignment_level_expr(&element.expr);
    }

    fn print_yield_expr(&mut self, yield_expr: &YieldExpr, precedence: Precedence, flags: ExprFlags) {
        let needs_parens = precedence >= Precedence::Assign;
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_mapped_word(if yield_expr.delegate { "yield*" } else { "yield" }, yield_expr.span);
            if let Some(value) = &yield_expr.arg {
                printer.print_space();
                printer.print_expr(value, Precedence::Comma, flags.for_operands(needs_parens));
            }
        });
    }

    fn print_array_literal(&mut self, array: &ArrayLit) {
        let is_multiline = self.is_multiline(array.span, array.elems.iter().flatten().map(Spanned::span));
        self.print_array_elements(&array.elems, array.span, is_multiline, Self::print_expr_or_spread);
    }

    /// Prints the brackets and elements of an array literal or pattern, including elisions.
    pub(super) fn print_array_elements<T>(
        &mut self,
        elements: &[Option<T>],
        span: Span,
        is_multiline: bool,
        print_element: impl Fn(&mut Self, &T),
    ) {
        self.print_mapped_char('[', span);
        let mut remaining_count = elements.len();
        self.print_list(elements, is_multiline, false, |printer, element| {
            remaining_count -= 1;
            match element {
                Some(element) => print_element(printer, element),
                None if remaining_count == 0 => printer.write_char(','),
                None => {}
            }
        });
        self.print_closing_bracket(']', span);
    }

    fn print_object_literal(&mut self, object: &ObjectLit) {
        let needs_parens = [self.offsets.statement_start, self.offsets.arrow_body_start].contains(&self.offset());
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_mapped_char('{', object.span);
            let is_multiline = printer.is_multiline(object.span, object.props.iter().map(Spanned::span));
            printer.print_list(&object.props, is_multiline, true, Self::print_property);
            printer.print_closing_bracket('}', object.span);
        });
    }

    fn print_property(&mut self, prop: &PropOrSpread) {
        match prop {
            PropOrSpread::Spread(spread) => {
                self.add_mapping(spread.dot3_token.lo);
                self.write_str("...");
                self.print_assignment_level_expr(&spread.expr);
            }
            PropOrSpread::Prop(prop) => match &**prop {
                Prop::KeyValue(pair) => match &*pair.value {
                    Expr::Ident(value) if self.is_shorthand(&pair.key, value) => {
                        self.print_ident(value, ReferenceContext::Shorthand)
                    }
                    value => {
                        self.print_property_key(&pair.key);
                        self.print_spaced_or_compact(": ", ":");
                        self.print_assignment_level_expr(value);
                    }
                },
                Prop::Shorthand(ident) | Prop::Assign(AssignProp { key: ident, .. }) => {
                    self.print_property(&ast::key_value_property(
                        PropName::Ident(ident.clone().into()),
                        ident.clone().into(),
                    ));
                }
                Prop::Method(method) => self.print_method(MethodKind::Method, &method.function, |printer| {
                    printer.print_property_key(&method.key)
                }),
                Prop::Getter(getter) => self.print_method(MethodKind::Getter, &getter.function, |printer| {
                    printer.print_property_key(&getter.key)
                }),
                Prop::Setter(setter) => self.print_method(MethodKind::Setter, &setter.function, |printer| {
                    printer.print_property_key(&setter.key)
                }),
            },
        }
    }

    /// Whether `key: value` can be printed as the shorthand property `key`.
    pub(super) fn is_shorthand(&self, key: &PropName, value: &Ident) -> bool {
        (key.is_ident() || self.unquotes_keys())
            && ast::get_static_key(key).is_some_and(|name| {
                name == self.get_printed_name(value) && !value.is_helper() && name != "require" && name != "__proto__"
            })
            && self.context.options.target.supports(Feature::ObjectExtensions)
    }

    fn unquotes_keys(&self) -> bool {
        self.context.options.minify.syntax || self.context.input.syntax.is_value_module()
    }

    pub(super) fn print_property_key(&mut self, key: &PropName) {
        match key {
            PropName::Ident(name) => self.print_key_name(&name.sym, name.span),
            PropName::Str(literal) => match literal.value.as_str() {
                Some(name) if self.unquotes_keys() && self.escaper.is_unquoted_key(name) => {
                    self.print_key_name(name, literal.span)
                }
                _ => self.print_string(&literal.value, literal.span, false),
            },
            PropName::Num(number) if number.value.is_finite() && number.value.is_sign_positive() => {
                self.print_number(number.value, number.span, Precedence::Lowest)
            }
            PropName::Num(number) => {
                self.print_string(Wtf8::from_str(&fold::number_to_string(number.value)), number.span, false)
            }
            PropName::BigInt(integer) => self.print_mapped_word(&format!("{}n", integer.value), integer.span),
            PropName::Computed(key) => {
                self.print_mapped_char('[', key.span);
                self.print_assignment_level_expr(&key.expr);
                self.print_closing_bracket(']', key.span);
            }
        }
    }

    fn print_key_name(&mut self, name: &str, span: Span) {
        if name.is_ascii() {
            self.print_mapped_word(name, span);
        } else if let Some(mangled) = self.get_mangled_prop_name(name) {
            self.print_space_before_word();
            self.print_mangled_prop(mangled, span, false);
        } else if self.escaper.is_unquoted_key(name) {
            self.begin_word(span);
            self.print_name(name);
        } else {
            self.print_string(Wtf8::from_str(name), span, false);
        }
    }
}
