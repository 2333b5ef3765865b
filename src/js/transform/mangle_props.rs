//! Marks the property names that match `mangleProps`. The linker chooses their new names.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::{Expr, Lit, Str};

use crate::base::regexp::RegExp;
use crate::js::ast;
use crate::js::semantic::Reporter;
use crate::options::MangleProps;

pub(crate) struct PropertyMangler<'a> {
    /// `None` disables every method.
    options: Option<&'a MangleProps>,
    /// The marked form of each property name seen so far, or `None` if the name does not match.
    marked_names: FxHashMap<Atom, Option<Atom>>,
    /// The quoted property names, unless `mangleQuoted` is set.
    quoted_names: Vec<Atom>,
}

impl<'a> PropertyMangler<'a> {
    pub fn new(options: Option<&'a MangleProps>) -> Self {
        Self { options, marked_names: FxHashMap::default(), quoted_names: Vec::new() }
    }

    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.options.is_some()
    }

    /// Returns the property names that are not renamed, which the linker must not generate.
    pub fn into_reserved_names(self) -> Vec<Atom> {
        let mut names = self.quoted_names;
        for (name, marked_name) in self.marked_names {
            if marked_name.is_none() {
                names.push(name);
            }
        }
        names
    }

    #[inline]
    pub fn mark_name(&mut self, name: &mut Atom, reporter: &mut Reporter) {
        let Some(options) = self.options else { return };
        if ast::strip_mangle_marker(name).is_some() {
            return;
        }
        let marked_name = self
            .marked_names
            .entry(name.clone())
            .or_insert_with(|| should_mangle(name, options, reporter).then(|| ast::add_mangle_marker(name)));
        if let Some(marked_name) = marked_name {
            *name = marked_name.clone();
        }
    }

    /// Treats `literal` as a property name, whether or not `mangleQuoted` is set.
    pub fn mark_string(&mut self, literal: &mut Str, reporter: &mut Reporter) {
        if let Some(mut name) = literal.value.as_atom().cloned() {
            self.mark_name(&mut name, reporter);
            literal.value = name.into();
        }
    }

    #[inline]
    pub fn mark_quoted_key(&mut self, literal: &mut Str, reporter: &mut Reporter) {
        match self.options {
            Some(options) if options.quoted => self.mark_string(literal, reporter),
            Some(_) => self.quoted_names.extend(literal.value.as_atom().cloned()),
            None => {}
        }
    }

    /// Treats each string literal that `key` can evaluate to as a quoted key.
    pub fn mark_computed_key(&mut self, key: &mut Expr, reporter: &mut Reporter) {
        if !self.is_enabled() {
            return;
        }
        match key {
            Expr::Lit(Lit::Str(literal)) => self.mark_quoted_key(literal, reporter),
            Expr::Cond(conditional) => {
                self.mark_computed_key(&mut conditional.cons, reporter);
                self.mark_computed_key(&mut conditional.alt, reporter);
            }
            Expr::Seq(_) => self.mark_computed_key(ast::get_last_expr_mut(key), reporter),
            _ => {}
        }
    }
}

fn should_mangle(name: &str, options: &MangleProps, reporter: &mut Reporter) -> bool {
    let mut is_match = |pattern: &RegExp| {
        pattern.is_match(name).unwrap_or_else(|error| {
            reporter.report(*error);
            false
        })
    };
    is_match(&options.pattern)
        && !matches!(name, "__proto__" | "constructor" | "prototype")
        && !options.reserve.as_ref().is_some_and(is_match)
}
