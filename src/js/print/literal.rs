//! Prints literals in their shortest form, and template literals.

use swc_core::atoms::Atom;
use swc_core::atoms::wtf8::Wtf8;
use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::operators::{ExprFlags, Precedence};
use super::{PrintContext, Printer};
use crate::base::escape;
use crate::ir::object::Constant;
use crate::js::semantic::fold::Value;
use crate::options::target::Feature;

impl Printer<'_> {
    pub(super) fn print_literal(&mut self, literal: &Lit, precedence: Precedence) {
        match literal {
            Lit::Str(string) => {
                self.print_string(&string.value, string.span, true);
                self.print_enum_comment(string.raw.as_ref());
            }
            Lit::Num(number) => {
                self.print_number(number.value, number.span, precedence);
                self.print_enum_comment(number.raw.as_ref());
            }
            Lit::Bool(boolean) if self.context.options.minify.syntax => {
                self.parenthesize_if(precedence >= Precedence::Prefix, |printer| {
                    printer.print_mapped_char('!', boolean.span);
                    printer.write_char(if boolean.value { '0' } else { '1' });
                })
            }
            Lit::Bool(boolean) => self.print_mapped_word(if boolean.value { "true" } else { "false" }, boolean.span),
            Lit::Null(null) => self.print_mapped_word("null", null.span),
            Lit::BigInt(integer) => {
                let text = format!("{}n", integer.value);
                self.parenthesize_if(text.starts_with('-'), |printer| printer.print_mapped_word(&text, integer.span));
            }
            Lit::Regex(regex) => {
                let closes_script =
                    self.get_last_byte() == b'<' && escape::closes_script(format!("/{}", regex.exp).as_bytes());
                if self.get_last_byte() == b'/' || closes_script {
                    self.write_char(' ');
                }
                self.print_mapped_char('/', regex.span);
                self.write_str(&regex.exp);
                self.write_char('/');
                self.write_str(&regex.flags);
                self.offsets.regex_end = self.offset();
            }
            Lit::JSXText(text) => self.print_string(&text.value, text.span, true),
        }
    }

    /// Prints the comment that names an inlined enum member, which the binder stores in `raw`.
    #[inline]
    fn print_enum_comment(&mut self, raw: Option<&Atom>) {
        if !self.context.is_compact
            && !self.context.options.minify.identifiers
            && let Some(comment) = raw
            && comment.starts_with('/')
        {
            self.write_char(' ');
            self.write_str(comment);
        }
    }

    pub(super) fn print_string(&mut self, value: &Wtf8, span: Span, allow_backtick: bool) {
        let PrintContext { options, .. } = self.context;
        if options.mangle_props.is_some()
            && let Some(name) = value.as_str().and_then(|text| self.get_mangled_prop_name(text))
        {
            return self.print_mangled_prop(name, span, true);
        }
        self.add_mapping(span.lo);
        let allow_backtick = allow_backtick && options.target.supports(Feature::TemplateLiteral);
        let quote = escape::choose_quote(value, allow_backtick, options.minify.syntax);
        let start = self.offset();
        self.write_char(quote as char);
        self.print_string_body(value, quote);
        self.write_char(quote as char);
        if quote == b'`' || options.line_limit > 0 {
            self.record_verbatim_range(start);
        }
    }

    /// With `lineLimit`, splits a long string with line continuations. A string that may be a directive is not split.
    fn print_string_body(&mut self, value: &Wtf8, quote: u8) {
        let limit = self.context.options.line_limit;
        let may_split = limit > 0 && value.len() > "use strict".len();
        let splittable_text = if may_split { value.as_str() } else { None };
        let Some(mut text) = splittable_text else {
            return self.escaper.write_string_body(&mut self.output.text, value, quote);
        };
        loop {
            let mut end = text.ceil_char_boundary(limit.saturating_sub(self.get_line_length()).max(1));
            // How `$` and NUL are escaped depends on the next character, so they cannot end a line.
            while end < text.len() && text[..end].ends_with(['$', '\0']) {
                end = text.ceil_char_boundary(end + 1);
            }
            self.escaper.write_string_body(&mut self.output.text, Wtf8::from_str(&text[..end]), quote);
            text = &text[end..];
            if text.is_empty() {
                return;
            }
            self.write_str("\\\n");
        }
    }

    pub(super) fn print_template(&mut self, template: &Tpl, is_tagged: bool) {
        if !is_tagged
            && self.context.options.minify.syntax
            && let [quasi] = &template.quasis[..]
            && let Some(value) = &quasi.cooked
        {
            return self.print_string(value, template.span, true);
        }
        self.print_mapped_char('`', template.span);
        for (index, quasi) in template.quasis.iter().enumerate() {
            let start = self.offset();
            match &quasi.cooked {
                Some(value) if !is_tagged => self.print_string_body(value, b'`'),
                _ => self.write_str(&quasi.raw.replace("\r\n", "\n").replace('\r', "\n")),
            }
            self.record_verbatim_range(start);
            if let Some(expr) = template.exprs.get(index) {
                self.write_str("${");
                self.print_expr(expr, Precedence::Lowest, ExprFlags::NONE);
                self.write_char('}');
            }
        }
        self.write_char('`');
    }

    pub(super) fn print_number(&mut self, value: f64, span: Span, precedence: Precedence) {
        if !value.is_finite() {
            return self.print_non_finite_number(value, span, precedence);
        }
        if value.is_sign_negative() {
            return self.parenthesize_if(precedence >= Precedence::Prefix, |printer| {
                printer.print_prefix_operator("-", span);
                printer.print_number(-value, Span::default(), Precedence::Lowest);
            });
        }
        // A number that starts with `.` needs no space after a word.
        if !(self.context.is_compact && value > 0.01 && value < 1.0) {
            self.print_space_before_word();
        }
        self.add_mapping(span.lo);
        let start = self.offset();
        write_number(&mut self.output.text, value, self.context.is_compact);
        if self.output.text.as_bytes()[start..].iter().all(u8::is_ascii_digit) {
            self.offsets.integer_end = self.offset();
        }
    }

    fn print_non_finite_number(&mut self, value: f64, span: Span, precedence: Precedence) {
        let name = if value.is_nan() { "NaN" } else { "Infinity" };
        let is_negative = value < 0.0;
        let is_shadowed = *self.shadows_number_globals.get_or_insert_with(|| {
            self.context.scopes.bindings.iter().any(|binding| binding.name == "NaN" || binding.name == "Infinity")
        });
        let prints_division =
            is_shadowed || self.enclosing.is_in_with || self.context.options.minify.syntax && !value.is_nan();
        let needs_parens = if prints_division {
            precedence >= Precedence::Multiply
        } else {
            is_negative && precedence >= Precedence::Prefix
        };
        self.parenthesize_if(needs_parens, |printer| {
            if is_negative {
                printer.print_prefix_operator("-", span);
            }
            if prints_division {
                printer.print_mapped_word(if value.is_nan() { "0" } else { "1" }, span);
                printer.print_spaced_or_compact(" / 0", "/0");
            } else {
                printer.print_mapped_word(name, span);
            }
        });
    }

    /// Formats `value` as text that the linker can substitute for a reference.
    pub(super) fn format_constant(&self, value: &Value) -> Constant {
        let mut text = String::new();
        match value {
            Value::Number(number) if number.is_nan() => text.push_str("(0/0)"),
            Value::Number(number) if number.is_infinite() => {
                text.push_str(if *number < 0.0 { "(-1/0)" } else { "(1/0)" })
            }
            Value::Number(number) => {
                text.push_str(if number.is_sign_negative() { "-" } else { "" });
                write_number(&mut text, number.abs(), self.context.is_compact);
            }
            Value::String(value) => {
                self.escaper.write_string(&mut text, value, escape::choose_quote(value, false, false))
            }
            Value::Bool(boolean) => text.push_str(if *boolean { "!0" } else { "!1" }),
            Value::Null => text.push_str("null"),
            Value::Undefined => text.push_str("void 0"),
        }
        Constant { text: text.into() }
    }
}

/// Writes the shortest form of `value`, which must be finite and not negative.
fn write_number(out: &mut String, value: f64, is_compact: bool) {
    if value < 1e9 && value.fract() == 0.0 && (!(value as u32).is_multiple_of(1000) || value == 0.0) {
        return out.push_str(itoa::Buffer::new().format(value as u32));
    }
    let mut buffer = ryu_js::Buffer::new();
    let decimal = buffer.format_finite(value);
    let short_decimal = if is_compact { decimal.strip_prefix('0').unwrap_or(decimal) } else { decimal };
    if value.fract() != 0.0 && value > 0.01 {
        return out.push_str(short_decimal);
    }
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    let significant_digits = digits.trim_matches('0');
    let trailing_zero_count = digits.len() - digits.trim_end_matches('0').len();
    let exponent = exponent.parse::<i32>().unwrap_or(0) - fraction.len() as i32 + trailing_zero_count as i32;
    let mut shortest = short_decimal.replace('+', "");
    let scientific = format!("{significant_digits}e{exponent}");
    if scientific.len() < shortest.len() {
        shortest = scientific;
    }
    if is_compact && value.fract() == 0.0 && value < u64::MAX as f64 {
        let hex = format!("{:#x}", value as u64);
        if hex.len() < shortest.len() {
            shortest = hex;
        }
    }
    out.push_str(&shortest);
}

#[cfg(test)]
mod tests {
    use super::write_number;

    #[test]
    fn writes_shortest_number_form() {
        let cases = [
            (999.0, "999"),
            (1000.0, "1e3"),
            (1500.0, "1500"),
            (0.5, ".5"),
            (0.00001, "1e-5"),
            (1.5e-7, "15e-8"),
            (1e21, "1e21"),
            (1.25e30, "125e28"),
            (281_474_976_710_655.0, "0xffffffffffff"),
        ];
        for (value, expected) in cases {
            let mut text = String::new();
            write_number(&mut text, value, true);
            assert_eq!(text, expected);
        }
    }
}
