//! Translates a JavaScript pattern for `regex-lite`, which matches in linear time.
//!
//! The two syntaxes disagree on classes, escapes and case folding. So the translation is for one alphabet, and each
//! term that matches one character becomes the list of those in the alphabet that `regress` accepts for it.

use std::collections::BTreeSet;
use std::fmt::Write;

use swc_core::common::Span;
use swc_ecma_regexp::LiteralParser;
use swc_ecma_regexp::ast::{Disjunction, Modifier, Term};

const ANY_TEXT: &str = "(?s:.*)";
const NO_TEXT: &str = r"\b\B";
/// Line terminators, which `^` and `$` may match at, and the letters that case folding makes word characters.
const CHARACTERS_THAT_CHANGE_BOUNDARIES: [char; 6] = ['\n', '\r', '\u{2028}', '\u{2029}', '\u{17F}', '\u{212A}'];

#[derive(Clone, Debug)]
pub(super) struct LinearMatcher {
    regex: regex_lite::Regex,
    /// If false, `regex` matches a superset of what the pattern matches.
    is_exact: bool,
}

impl LinearMatcher {
    /// The matcher is valid only for texts whose characters are all in `alphabet`.
    pub fn new(source: &str, flags: &str, alphabet: &BTreeSet<char>) -> Option<Self> {
        let pattern = LiteralParser::new(source, Some(flags), Default::default()).parse().ok()?;
        let mut translator = Translator { source, alphabet, output: String::new(), is_exact: true };
        translator.write_disjunction(&pattern.body, flags.into())?;
        Some(Self { regex: regex_lite::Regex::new(&translator.output).ok()?, is_exact: translator.is_exact })
    }

    /// `None` if only backtracking can decide.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        let is_match = self.regex.is_match(text);
        (self.is_exact || !is_match).then_some(is_match)
    }
}

struct Translator<'a> {
    source: &'a str,
    alphabet: &'a BTreeSet<char>,
    output: String,
    is_exact: bool,
}

impl Translator<'_> {
    fn write_disjunction(&mut self, disjunction: &Disjunction, flags: regress::Flags) -> Option<()> {
        self.output.push_str("(?:");
        for (index, alternative) in disjunction.body.iter().enumerate() {
            if index > 0 {
                self.output.push('|');
            }
            for term in &alternative.body {
                self.write_term(term, flags)?;
            }
        }
        self.output.push(')');
        Some(())
    }

    fn write_term(&mut self, term: &Term, mut flags: regress::Flags) -> Option<()> {
        match term {
            Term::BoundaryAssertion(assertion) => {
                if CHARACTERS_THAT_CHANGE_BOUNDARIES.iter().any(|character| self.alphabet.contains(character)) {
                    self.write_superset("");
                } else {
                    write!(self.output, "{assertion}").ok()?;
                }
            }
            Term::LookAroundAssertion(_) => self.write_superset(""),
            Term::IndexedReference(_) | Term::NamedReference(_) => self.write_superset(ANY_TEXT),
            Term::Quantifier(quantifier) => {
                self.output.push_str("(?:");
                self.write_term(&quantifier.body, flags)?;
                match quantifier.max {
                    Some(max) => write!(self.output, "){{{},{max}}}", quantifier.min).ok()?,
                    None => write!(self.output, "){{{},}}", quantifier.min).ok()?,
                }
            }
            Term::CapturingGroup(group) => self.write_disjunction(&group.body, flags)?,
            Term::IgnoreGroup(group) => {
                if let Some(modifiers) = &group.modifiers {
                    for (modifier, flag) in [(Modifier::I, &mut flags.icase), (Modifier::S, &mut flags.dot_all)] {
                        *flag =
                            modifiers.enabling.contains(modifier) || *flag && !modifiers.disabling.contains(modifier);
                    }
                }
                self.write_disjunction(&group.body, flags)?;
            }
            Term::Character(character) => match char::from_u32(character.value) {
                Some(character) => self.write_character_set(&regress::escape(&character.to_string()), flags)?,
                // Half of a surrogate pair.
                None => self.write_superset(ANY_TEXT),
            },
            Term::CharacterClass(class) if class.strings => self.write_superset(ANY_TEXT),
            Term::UnicodePropertyEscape(property) if property.strings => self.write_superset(ANY_TEXT),
            Term::CharacterClass(class) => self.write_character_set(get_span_text(self.source, class.span)?, flags)?,
            Term::Dot(_) | Term::CharacterClassEscape(_) | Term::UnicodePropertyEscape(_) => {
                self.write_character_set(&term.to_string(), flags)?;
            }
        }
        Some(())
    }

    fn write_superset(&mut self, pattern: &str) {
        self.output.push_str(pattern);
        self.is_exact = false;
    }

    /// `atom` is a JavaScript pattern that matches exactly one character.
    fn write_character_set(&mut self, atom: &str, flags: regress::Flags) -> Option<()> {
        let atom = regress::Regex::with_flags(atom, flags).ok()?;
        let mut members = String::new();
        for &character in self.alphabet {
            if atom.is_match(character.encode_utf8(&mut [0; 4])) {
                write!(members, r"\x{{{:X}}}", u32::from(character)).ok()?;
            }
        }
        if members.is_empty() {
            self.output.push_str(NO_TEXT);
        } else {
            self.output.extend(["[", &members, "]"]);
        }
        Some(())
    }
}

fn get_span_text(source: &str, span: Span) -> Option<&str> {
    source.get(span.lo.0 as usize..span.hi.0 as usize)
}
