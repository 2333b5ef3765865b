//! Renames variables whose names are invalid in lowered code: `yield`, when async functions become generators, and in
//! ES5 any name with a character above U+FFFF.

use swc_core::ecma::ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use crate::base::diagnostics::Diagnostic;
use crate::js::CompileInput;
use crate::js::ast::*;
use crate::js::semantic::scopes::{BindingFlags, Scopes};
use crate::options::target::Feature;

/// Returns whether any variable was renamed.
pub(super) fn rename_variables(
    module: &mut Module,
    is_yield_reserved: bool,
    scopes: &Scopes,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let is_astral_invalid = !input.options.target.supports(Feature::UnicodeEscapes);
    let is_invalid = |name: &str| {
        is_yield_reserved && name == "yield" || is_astral_invalid && !name.is_ascii() && name.chars().any(is_astral)
    };
    let mut names = scopes.bindings.iter().map(|binding| &binding.name).chain(&scopes.globals);
    let has_invalid_name = (is_yield_reserved || is_astral_invalid) && names.any(|name| is_invalid(name));
    if has_invalid_name {
        module.visit_mut_with(&mut Renamer { scopes, input, diagnostics, is_invalid: &is_invalid });
    }
    has_invalid_name
}

fn is_astral(character: char) -> bool {
    character.len_utf16() > 1
}

struct Renamer<'a> {
    scopes: &'a Scopes,
    input: CompileInput<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    is_invalid: &'a dyn Fn(&str) -> bool,
}

impl VisitMut for Renamer<'_> {
    noop_visit_mut_type!();

    fn visit_mut_ident(&mut self, ident: &mut Ident) {
        if !(self.is_invalid)(&ident.sym) {
            return;
        }
        let is_exported =
            self.scopes.get_binding(ident).is_some_and(|binding| binding.flags.contains(BindingFlags::EXPORTED));
        if ident.is_unbound() || is_exported {
            let target = &self.input.options.target.description;
            let text = format!("The name \"{}\" cannot be written in {target}", ident.sym);
            self.diagnostics.push(self.input.create_error(ident.span, text));
        }
        let mut new_name = String::from("_");
        for character in ident.sym.chars() {
            if is_astral(character) {
                new_name.push_str(&format!("u{:X}", u32::from(character)));
            } else {
                new_name.push(character);
            }
        }
        ident.sym = new_name.into();
    }

    fn visit_mut_module_export_name(&mut self, name: &mut ModuleExportName) {
        if let ModuleExportName::Ident(local) = name
            && self.scopes.get_binding(local).is_some()
        {
            self.visit_mut_ident(local);
        }
    }
}
