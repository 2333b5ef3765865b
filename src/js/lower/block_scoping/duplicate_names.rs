//! Adds numeric suffixes to the block-scoped variables of a function that have the same name. Rebinding would also
//! distinguish them, but in quadratic time.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::js::lower::function_names;
use crate::js::semantic::scopes::BindingFlags;

#[derive(Default)]
pub(super) struct DuplicateNames {
    /// The number of declarations of each name in the blocks of the current function.
    pub counts: FxHashMap<Atom, u32>,
    /// Whether this is the top level of a script, where `var name` would alias a property of the global object.
    pub is_global_scope: bool,
    new_names: FxHashMap<BindingKey, Atom>,
}

impl DuplicateNames {
    /// Call this on entry to the block that contains `decl`.
    pub fn rename_declaration(&mut self, decl: &mut VarDecl, cx: &mut Context) {
        for VarDeclarator { name: pattern, init, .. } in &mut decl.decls {
            let Some(name) = pattern.as_ident() else { continue };
            let count = self.counts.entry(name.sym.clone()).and_modify(|count| *count += 1).or_insert(1);
            let keeps_name = *count == 1 && !self.is_global_scope && !cx.is_name_fixed(&name.sym);
            if keeps_name || cx.has_flag(name, BindingFlags::MUST_NOT_BE_RENAMED) {
                continue;
            }
            *count = (*count).max(2);
            while cx.is_name_fixed(&format!("{}{count}", name.sym).into()) {
                *count += 1;
            }
            self.new_names.insert(name.binding_key(), format!("{}{count}", name.sym).into());
            *init =
                init.take().map(|value| Box::new(cx.apply_name(*value, function_names::infer_pattern_name(pattern))));
            if let Pat::Ident(name) = pattern {
                self.rename_reference(name);
            }
        }
    }

    pub fn rename_reference(&self, ident: &mut Ident) {
        if let Some(name) = self.new_names.get(&ident.binding_key()) {
            ident.sym = name.clone();
        }
    }
}
