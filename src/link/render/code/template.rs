//! Code templates, which are parsed and checked at compile time.
//!
//! A template is formatted JavaScript in which `${name}` inserts the argument `name`, and `${__name}` refers to the
//! runtime helper `__name`. A placeholder without an argument, or an argument without a placeholder, does not compile.
//!
//! With `minifyWhitespace`, line breaks are omitted, as are the semicolon in `; }` and each space that does not
//! separate two words or placeholders.

/// Appends a template to a `Code`. Arguments are written as in `format!`:
///
/// ```ignore
/// write_code!(builder, &mut code, "var ${name} = ${__toESM}(${value});\n", name = symbol_ref, value);
/// ```
macro_rules! write_code {
    ($builder:expr, $code:expr, $source:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        use $crate::link::render::code::Template;
        const TEMPLATE: &Template<{ $source.len() }> = &Template::parse($source, &[$(stringify!($name)),*]);
        $builder.write_template(
            $code,
            TEMPLATE.source,
            TEMPLATE.tokens(),
            &[$(&$crate::link::render::code::template_argument!($name $(= $value)?)),*],
        );
    }};
}

/// Like [`write_code`], but returns a new `Code`.
macro_rules! code {
    ($builder:expr, $($template:tt)*) => {{
        let mut code = $crate::link::render::code::Code::default();
        $crate::link::render::code::write_code!($builder, &mut code, $($template)*);
        code
    }};
}

macro_rules! template_argument {
    ($name:ident) => {
        $name
    };
    ($name:ident = $value:expr) => {
        $value
    };
}

pub(crate) use {code, template_argument, write_code};

#[derive(Clone, Copy)]
pub(crate) enum Token {
    Char(u8),
    /// A character that compact output omits.
    OptionalChar(u8),
    Argument(u8),
    /// The range of a helper's name in the template's source.
    Helper {
        start: u16,
        end: u16,
    },
}

/// `LEN` is the length of `source`.
pub(crate) struct Template<const LEN: usize> {
    pub source: &'static str,
    tokens: [Token; LEN],
    token_count: usize,
}

impl<const LEN: usize> Template<LEN> {
    /// Panics if the placeholders of `source` do not match `argument_names`. In a constant, that is a compile error.
    pub const fn parse(source: &'static str, argument_names: &[&str]) -> Self {
        assert!(source.is_ascii(), "a code template must be ASCII");
        let bytes = source.as_bytes();
        let mut tokens = [Token::Char(0); LEN];
        let (mut token_count, mut offset) = (0, 0);
        let mut used_arguments = 0_u64;
        let mut follows_word = false;
        while offset < LEN {
            let rest = bytes.split_at(offset).1;
            tokens[token_count] = if let [b'$', b'{', after_brace @ ..] = rest {
                let name = read_placeholder_name(after_brace);
                let (start, end) = (offset + 2, offset + 2 + name.len());
                (offset, follows_word) = (end + 1, true);
                if let [b'_', b'_', ..] = name {
                    Token::Helper { start: start as u16, end: end as u16 }
                } else {
                    let index = find_argument(argument_names, name);
                    used_arguments |= 1 << index;
                    Token::Argument(index as u8)
                }
            } else {
                let is_optional = match rest {
                    [b' ', next, ..] => !(follows_word && is_word_byte(*next)),
                    [b' ' | b'\n', ..] | [b';', b' ', b'}', ..] => true,
                    _ => false,
                };
                (offset, follows_word) = (offset + 1, is_word_byte(rest[0]));
                if is_optional { Token::OptionalChar(rest[0]) } else { Token::Char(rest[0]) }
            };
            token_count += 1;
        }
        assert!(used_arguments.count_ones() as usize == argument_names.len(), "an argument has no placeholder");
        Self { source, tokens, token_count }
    }

    pub const fn tokens(&self) -> &[Token] {
        self.tokens.split_at(self.token_count).0
    }
}

/// `$` also starts a placeholder.
const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

const fn read_placeholder_name(after_brace: &[u8]) -> &[u8] {
    let mut len = 0;
    while len < after_brace.len() && after_brace[len] != b'}' {
        len += 1;
    }
    assert!(len < after_brace.len(), "a placeholder has no closing brace");
    after_brace.split_at(len).0
}

const fn find_argument(argument_names: &[&str], name: &[u8]) -> usize {
    let mut index = 0;
    while index < argument_names.len() {
        if are_bytes_equal(argument_names[index].as_bytes(), name) {
            return index;
        }
        index += 1;
    }
    panic!("a placeholder has no argument")
}

/// `==` on slices is not available in a `const fn`.
const fn are_bytes_equal(first: &[u8], second: &[u8]) -> bool {
    match (first, second) {
        ([], []) => true,
        ([first_byte, first_rest @ ..], [second_byte, second_rest @ ..]) => {
            *first_byte == *second_byte && are_bytes_equal(first_rest, second_rest)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Template;

    #[test]
    #[should_panic(expected = "a placeholder has no argument")]
    fn a_missing_argument_is_rejected() {
        Template::<7>::parse("${name}", &["names"]);
    }

    #[test]
    #[should_panic(expected = "an argument has no placeholder")]
    fn an_unused_argument_is_rejected() {
        Template::<7>::parse("${name}", &["name", "value"]);
    }

    #[test]
    #[should_panic(expected = "a placeholder has no closing brace")]
    fn an_unterminated_placeholder_is_rejected() {
        Template::<6>::parse("${name", &["name"]);
    }
}
