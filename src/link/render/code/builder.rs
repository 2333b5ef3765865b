//! Builds [`Code`] for the target and the minification options of the build.

use super::{Code, CodeFragment, Member, PropertyKey, Token, code, write_code};
use crate::base::escape::{Escaper, is_identifier_name, is_reserved_word};
use crate::link::graph::{LinkGraph, SymbolRef};
use crate::options::CompileOptions;
use crate::options::target::Feature;

/// The length that `lineLimit` assumes for a name that has not been assigned yet.
const ESTIMATED_PLACEHOLDER_LEN: usize = 3;

/// Resolves the `${__name}` placeholders of templates.
pub(crate) trait HelperTable: Sync {
    fn get_helper(&self, name: &str) -> SymbolRef;
}

impl HelperTable for LinkGraph<'_> {
    fn get_helper(&self, name: &str) -> SymbolRef {
        self.find_helper(name).expect("`RuntimeModules` includes every helper that generated code may call")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CodeBuilder<'a> {
    options: &'a CompileOptions,
    helpers: &'a dyn HelperTable,
    pub escaper: Escaper,
    pub is_compact: bool,
}

impl<'a> CodeBuilder<'a> {
    pub fn new(options: &'a CompileOptions, helpers: &'a dyn HelperTable) -> Self {
        Self { options, helpers, escaper: Escaper::from(options), is_compact: options.minify.whitespace }
    }

    pub fn supports(&self, feature: Feature) -> bool {
        self.options.target.supports(feature)
    }

    /// Whether the output can declare a variable called `name`.
    pub fn is_variable_name(&self, name: &str) -> bool {
        self.escaper.is_unquoted_key(name) && !is_reserved_word(name)
    }

    /// The space between a keyword and a placeholder that starts with punctuation, which compact output omits.
    pub fn get_optional_space(&self) -> &'static str {
        if self.is_compact { "" } else { " " }
    }

    /// The implementation of [`write_code`].
    pub fn write_template(&self, code: &mut Code, source: &str, tokens: &[Token], arguments: &[&dyn CodeFragment]) {
        for &token in tokens {
            match token {
                Token::OptionalChar(_) if self.is_compact => {}
                Token::Char(byte) | Token::OptionalChar(byte) => code.text.push(char::from(byte)),
                Token::Argument(index) => arguments[usize::from(index)].write_to(code, self),
                Token::Helper { start, end } => {
                    self.helpers.get_helper(&source[usize::from(start)..usize::from(end)]).write_to(code, self);
                }
            }
        }
    }

    pub fn build_fragment(&self, fragment: impl CodeFragment) -> Code {
        let mut code = Code::default();
        fragment.write_to(&mut code, self);
        code
    }

    /// A function that returns `value`. `parameter` may be empty.
    pub fn build_lambda(&self, parameter: &str, value: impl CodeFragment) -> Code {
        let mut code = Code::default();
        self.write_lambda(&mut code, parameter, value);
        code
    }

    pub fn write_lambda(&self, code: &mut Code, parameter: &str, value: impl CodeFragment) {
        if self.supports(Feature::Arrow) {
            write_code!(self, code, "(${parameter}) => ${value}", parameter, value);
        } else {
            write_code!(self, code, "function(${parameter}) { return ${value}; }", parameter, value);
        }
    }

    /// The start of a function expression, up to and including its `{`.
    pub fn build_function_head(&self, parameters: &str, is_async: bool) -> Code {
        match (self.supports(Feature::Arrow), is_async) {
            (true, false) if self.is_compact && is_identifier_name(parameters) => {
                code!(self, "${parameters} => {\n", parameters)
            }
            (true, false) => code!(self, "(${parameters}) => {\n", parameters),
            (true, true) => code!(self, "async (${parameters}) => {\n", parameters),
            (false, false) => code!(self, "function(${parameters}) {\n", parameters),
            (false, true) => code!(self, "async function(${parameters}) {\n", parameters),
        }
    }

    /// `a.b.c`. The first of `segments` is an identifier, `this` or `import.meta`.
    pub fn build_member_chain(&self, segments: &[String]) -> Code {
        let mut code = Code::default();
        if let [root, members @ ..] = segments {
            self.escaper.write_name(&mut code.text, root);
            for member in members {
                Member(member).write_to(&mut code, self);
            }
        }
        code
    }

    /// A comma-separated list on one line.
    pub fn build_list(&self, elements: impl IntoIterator<Item = impl CodeFragment>) -> Code {
        self.join_elements(elements, false, |code, element| element.write_to(code, self))
    }

    /// A comma-separated list with each element on an indented line.
    pub fn build_multiline_list(&self, elements: impl IntoIterator<Item = impl CodeFragment>) -> Code {
        self.join_elements(elements, true, |code, element| element.write_to(code, self))
    }

    /// `__export(target, { a: () => a });`, or nothing if there are no `getters`.
    pub fn build_export_call<'n>(
        &self,
        target: impl CodeFragment,
        getters: impl Iterator<Item = (&'n str, impl CodeFragment)>,
    ) -> Code {
        let properties = self.join_elements(getters, true, |code, (name, value)| {
            write_code!(self, code, "${key}: ", key = PropertyKey(name));
            self.write_lambda(code, "", value);
        });
        if properties.is_empty() {
            return properties;
        }
        code!(self, "${__export}(${target}, {${properties}});\n", target, properties)
    }

    fn join_elements<T>(
        &self,
        elements: impl IntoIterator<Item = T>,
        is_multiline: bool,
        write_element: impl Fn(&mut Code, T),
    ) -> Code {
        let mut code = Code::default();
        let mut line_start = 0;
        let line_limit = self.options.line_limit;
        for element in elements {
            let is_first = code.is_empty();
            if !is_first {
                code.text.push(',');
            }
            if self.is_compact {
                let estimated_len = code.text.len() + ESTIMATED_PLACEHOLDER_LEN * code.placeholders.len();
                if line_limit > 0 && estimated_len - line_start >= line_limit {
                    code.text.push('\n');
                    line_start = estimated_len;
                }
            } else if is_multiline {
                code.text.push_str("\n  ");
            } else if !is_first {
                code.text.push(' ');
            }
            write_element(&mut code, element);
        }
        if is_multiline && !self.is_compact && !code.is_empty() {
            code.text.push('\n');
        }
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::render::code::{ExportSpecifier, ImportSpecifier, Placeholder, StringLiteral};
    use crate::options::target::Target;

    /// Numbers each helper by the length of its name.
    struct TestHelpers;

    impl HelperTable for TestHelpers {
        fn get_helper(&self, name: &str) -> SymbolRef {
            SymbolRef(name.len() as u32)
        }
    }

    /// Returns the formatted and the compact text.
    fn build_both(mut options: CompileOptions, build: impl Fn(CodeBuilder) -> Code) -> [String; 2] {
        [false, true].map(|is_compact| {
            options.minify.whitespace = is_compact;
            build(CodeBuilder::new(&options, &TestHelpers)).text
        })
    }

    #[test]
    fn compact_output_keeps_only_required_whitespace() {
        let texts = build_both(CompileOptions::default(), |builder| {
            code!(builder, "var ${name} = typeof ${name} === ${text};\n", name = "a", text = StringLiteral("${b} ; }"))
        });
        assert_eq!(texts, ["var a = typeof a === \"${b} ; }\";\n", "var a=typeof a===\"${b} ; }\";"]);
    }

    #[test]
    fn a_lambda_follows_the_target() {
        let build = |builder: CodeBuilder| builder.build_lambda("a", "a.b");
        assert_eq!(build_both(CompileOptions::default(), build), ["(a) => a.b", "(a)=>a.b"]);
        let target = Target::parse(&["es5".to_owned()], &[]).unwrap_or_default();
        let texts = build_both(CompileOptions { target, ..CompileOptions::default() }, build);
        assert_eq!(texts, ["function(a) { return a.b; }", "function(a){return a.b}"]);
    }

    #[test]
    fn a_compact_list_breaks_at_the_line_limit() {
        let options = CompileOptions { line_limit: 6, ..CompileOptions::default() };
        let texts = build_both(options, |builder| builder.build_multiline_list(["aa", "bb", "cc"]));
        assert_eq!(texts, ["\n  aa,\n  bb,\n  cc\n", "aa,bb,\ncc"]);
    }

    #[test]
    fn nested_code_keeps_its_placeholders() {
        let options = CompileOptions::default();
        let builder = CodeBuilder::new(&options, &TestHelpers);
        let inner = code!(builder, "{${specifier}}", specifier = ExportSpecifier("b", SymbolRef(2)));
        let outer = code!(builder, "${__abc}(${first}, ${inner})", first = ImportSpecifier("a", SymbolRef(1)), inner);
        assert_eq!(outer.text, "(, {})");
        assert_eq!(outer.external_names, ["a", "b"]);
        assert_eq!(
            outer.placeholders,
            [
                (0, Placeholder::Symbol(SymbolRef(5))),
                (1, Placeholder::Import(SymbolRef(1), 0)),
                (4, Placeholder::Export(SymbolRef(2), 1))
            ]
        );
    }
}
