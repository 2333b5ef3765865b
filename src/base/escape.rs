//! Escapes identifiers and string literals in JavaScript output, for the printer and the linker.

use std::fmt::Write;

use swc_core::atoms::wtf8::Wtf8;
use swc_core::ecma::ast::Ident;

pub(crate) fn is_identifier_name(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(Ident::is_valid_start) && chars.all(Ident::is_valid_continue)
}

/// Whether `name` is invalid as a variable name in strict code or in a module.
pub(crate) fn is_reserved_word(name: &str) -> bool {
    matches!(
        name,
        "arguments"
            | "await"
            | "break"
            | "case"
            | "catch"
            | "class"
            | "const"
            | "continue"
            | "debugger"
            | "default"
            | "delete"
            | "do"
            | "else"
            | "enum"
            | "eval"
            | "export"
            | "extends"
            | "false"
            | "finally"
            | "for"
            | "function"
            | "if"
            | "implements"
            | "import"
            | "in"
            | "instanceof"
            | "interface"
            | "let"
            | "new"
            | "null"
            | "package"
            | "private"
            | "protected"
            | "public"
            | "return"
            | "static"
            | "super"
            | "switch"
            | "this"
            | "throw"
            | "true"
            | "try"
            | "typeof"
            | "var"
            | "void"
            | "while"
            | "with"
            | "yield"
    )
}

/// An ASCII identifier that resembles `text`.
pub(crate) fn sanitize_identifier(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_");
    match joined.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_') {
        "" => "_".to_owned(),
        name => name.to_owned(),
    }
}

/// The base of a module's generated names: the file stem of `path`, or the directory name for an index file.
pub(crate) fn derive_module_identifier(path: &str) -> String {
    let mut segments = path.rsplit(['/', '\\']);
    let file = segments.next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    sanitize_identifier(if stem == "index" { segments.next().unwrap_or(stem) } else { stem })
}

#[derive(Clone, Copy)]
pub(crate) struct Escaper {
    pub ascii_only: bool,
    /// `\u{…}` can be used.
    pub code_point_escapes: bool,
    /// `</script` is escaped, so that the output can be inlined in HTML.
    pub inline_script: bool,
}

impl Escaper {
    /// Whether `name` can follow a dot or be a key without quotes.
    pub fn is_unquoted_key(self, name: &str) -> bool {
        is_identifier_name(name) && (self.code_point_escapes || name.chars().all(|c| c <= '\u{FFFF}'))
    }

    #[inline]
    pub fn write_name(self, out: &mut String, name: &str) {
        if !self.ascii_only || name.is_ascii() {
            out.push_str(name);
        } else {
            write_escaped_name(out, name);
        }
    }

    pub fn quote_string(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len() + 2);
        self.write_string(&mut out, Wtf8::from_str(text), b'"');
        out
    }

    /// `name` as an object's key, or in an import or export clause.
    pub fn write_key(self, out: &mut String, name: &str) {
        if self.is_unquoted_key(name) {
            self.write_name(out, name);
        } else {
            self.write_string(out, Wtf8::from_str(name), b'"');
        }
    }

    /// `.name` or `["name"]`.
    pub fn write_member_access(self, out: &mut String, name: &str) {
        if self.is_unquoted_key(name) {
            out.push('.');
            self.write_name(out, name);
        } else {
            out.push('[');
            self.write_string(out, Wtf8::from_str(name), b'"');
            out.push(']');
        }
    }

    pub fn write_string(self, out: &mut String, value: &Wtf8, quote: u8) {
        out.push(quote as char);
        self.write_string_body(out, value, quote);
        out.push(quote as char);
    }

    pub fn write_string_body(self, out: &mut String, value: &Wtf8, quote: u8) {
        let bytes = value.as_bytes();
        let mut offset = 0;
        loop {
            let run_length = bytes[offset..].iter().take_while(|&&byte| IS_UNESCAPED[byte as usize]).count();
            // SAFETY: `IS_UNESCAPED` is true only for ASCII bytes.
            out.push_str(unsafe { std::str::from_utf8_unchecked(&bytes[offset..offset + run_length]) });
            offset += run_length;
            let Some(code_point) = value.slice_from(offset).code_points().next() else { return };
            let code = code_point.to_u32();
            offset += code_point.to_char().map_or(3, char::len_utf8);
            let rest = &bytes[offset..];
            match code_point.to_char() {
                Some('\0') if rest.first().is_some_and(u8::is_ascii_digit) => out.push_str("\\x00"),
                Some('\0') => out.push_str("\\0"),
                Some('\x07') => out.push_str("\\x07"),
                Some('\x08') => out.push_str("\\b"),
                Some('\x0B') => out.push_str("\\v"),
                Some('\x0C') => out.push_str("\\f"),
                Some('\x1B') => out.push_str("\\x1B"),
                Some('\n') if quote != b'`' => out.push_str("\\n"),
                Some('\r') => out.push_str("\\r"),
                Some('\\') => out.push_str("\\\\"),
                Some('$') if quote == b'`' && rest.starts_with(b"{") => out.push_str("\\$"),
                Some('<') if self.inline_script && closes_script(rest) => out.push_str("<\\"),
                Some('<') if self.inline_script && opens_comment_before_script(rest) => out.push_str("\\x3C"),
                Some(c) if code == u32::from(quote) => out.extend(['\\', c]),
                Some('\u{2028}' | '\u{2029}' | '\u{FEFF}') | None => write_code_unit(out, code),
                Some(c) if c.is_ascii() || !self.ascii_only => out.push(c),
                Some(_) if code <= 0xFF => _ = write!(out, "\\x{code:02X}"),
                Some(_) if code > 0xFFFF && self.code_point_escapes => _ = write!(out, "\\u{{{code:X}}}"),
                Some(c) => {
                    for &unit in &*c.encode_utf16(&mut [0; 2]) {
                        write_code_unit(out, unit.into());
                    }
                }
            }
        }
    }

    /// Escapes `</script` in `text`, a comment from user input that is otherwise copied verbatim.
    pub fn escape_comment(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for (offset, c) in text.char_indices() {
            out.push(c);
            if c == '<' && self.inline_script && closes_script(&text.as_bytes()[offset + 1..]) {
                out.push('\\');
            }
        }
        out
    }
}

static IS_UNESCAPED: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b' ';
    while byte < 0x7F {
        table[byte as usize] = !matches!(byte, b'"' | b'\'' | b'`' | b'\\' | b'$' | b'<');
        byte += 1;
    }
    table
};

pub(crate) fn closes_script(after_angle: &[u8]) -> bool {
    after_angle.get(..7).is_some_and(|tag| tag.eq_ignore_ascii_case(b"/script"))
}

/// After `<!--<script`, an HTML parser no longer treats `</script>` as the end tag.
fn opens_comment_before_script(after_angle: &[u8]) -> bool {
    after_angle
        .strip_prefix(b"!--")
        .is_some_and(|rest| rest.trim_ascii_start().get(..7).is_some_and(|tag| tag.eq_ignore_ascii_case(b"<script")))
}

fn write_code_unit(out: &mut String, unit: u32) {
    let _ = write!(out, "\\u{unit:04X}");
}

#[cold]
fn write_escaped_name(out: &mut String, name: &str) {
    for c in name.chars() {
        match u32::from(c) {
            ..0x80 => out.push(c),
            code @ ..0x10000 => write_code_unit(out, code),
            code => _ = write!(out, "\\u{{{code:X}}}"),
        }
    }
}

/// The quote character that needs the fewest escapes in `value`.
pub(crate) fn choose_quote(value: &Wtf8, allow_backtick: bool, prefer_real_newlines: bool) -> u8 {
    let bytes = value.as_bytes();
    if memchr::memchr2(b'"', b'\n', bytes).is_none() {
        return b'"';
    }
    let (mut double_quote_cost, mut single_quote_cost, mut backtick_cost) = (0, 0, 0);
    for (offset, byte) in bytes.iter().enumerate() {
        match byte {
            b'"' => double_quote_cost += 1,
            b'\'' => single_quote_cost += 1,
            b'`' => backtick_cost += 1,
            b'$' if bytes.get(offset + 1) == Some(&b'{') => backtick_cost += 1,
            b'\n' if prefer_real_newlines => backtick_cost -= 1,
            _ => {}
        }
    }
    if allow_backtick && backtick_cost < double_quote_cost.min(single_quote_cost) {
        b'`'
    } else if single_quote_cost < double_quote_cost {
        b'\''
    } else {
        b'"'
    }
}

/// Returns `text` as a JSON string, for a diagnostic or for generated source code.
pub(crate) fn quote(text: &str) -> String {
    json_escape_simd::escape(text)
}
