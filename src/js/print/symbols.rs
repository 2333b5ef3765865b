//! Creates the symbols of top-level bindings, and records the names that constrain the linker's renaming.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;
use swc_core::ecma::ast::Module;

use super::{PrintContext, Printer};
use crate::ir::object::{ModuleKind, Symbol, SymbolFlags, SymbolKind, hash_name, hash_numbered_name};
use crate::js::minify::TopLevel;
use crate::js::semantic::bind::ModuleInfo;
use crate::js::semantic::scopes::{BindingFlags, BindingId, BindingKind, ScopeId};
use crate::options::Format;

impl Printer<'_> {
    /// Creates a symbol for each top-level binding that the linker names or resolves.
    pub(super) fn add_top_level_symbols(&mut self, module: &Module) {
        let is_converting_format = self.context.input.get_format() != Format::Preserve;
        let scopes = self.context.scopes;
        for (index, binding) in scopes.bindings.iter().enumerate() {
            if binding.scope != ScopeId::MODULE {
                continue;
            }
            let kind = match binding.kind {
                BindingKind::Parameter if self.context.module_kind == ModuleKind::CommonJs => SymbolKind::CommonJs,
                BindingKind::Parameter if !binding.flags.contains(BindingFlags::REDECLARED) => continue,
                _ if binding.flags.contains(BindingFlags::REMOVED) => continue,
                BindingKind::Import if is_converting_format => continue,
                _ if self.context.top_level == TopLevel::Parts => SymbolKind::Declared,
                _ => continue,
            };
            self.add_binding_symbol(BindingId(index as u32), kind);
        }
        self.record_imports(module);
    }

    pub(super) fn add_binding_symbol(&mut self, id: BindingId, kind: SymbolKind) {
        let PrintContext { scopes, top_level, names, .. } = self.context;
        let binding = &scopes[id];
        let mut flags = SymbolFlags::empty();
        for (binding_flag, symbol_flag) in [
            (BindingFlags::MUST_NOT_BE_RENAMED, SymbolFlags::MUST_NOT_BE_RENAMED),
            (BindingFlags::NO_SIDE_EFFECTS, SymbolFlags::NO_SIDE_EFFECTS),
            (BindingFlags::USES_THIS, SymbolFlags::USES_THIS),
            (BindingFlags::IGNORES_THIS, SymbolFlags::IGNORES_THIS),
            (BindingFlags::MAY_BE_TYPE, SymbolFlags::MAY_BE_TYPE),
            (BindingFlags::CAPITALIZED, SymbolFlags::CAPITALIZED),
            (BindingFlags::NEEDS_UNIQUE_NAME, SymbolFlags::GENERATED),
            (BindingFlags::REDECLARED, SymbolFlags::REASSIGNED),
        ] {
            flags.set(symbol_flag, binding.flags.contains(binding_flag));
        }
        if binding.write_count > 0 || scopes[ScopeId::MODULE].has_direct_eval {
            flags |= SymbolFlags::REASSIGNED;
        }
        let first_free_name = match top_level {
            TopLevel::Parts => names.get_first_free_name(id),
            TopLevel::Local => names.get_first_free_helper_name(),
        };
        let symbol = Symbol { name: binding.name.clone(), kind, flags, first_free_name };
        self.output.symbols.add_for_binding(id, symbol);
    }

    /// Sorts the tables that the linker searches, and records what it needs to rename and inline symbols.
    pub(super) fn finish_symbols(&mut self, facts: &ModuleInfo) {
        self.output.declarations.sort_unstable();
        self.output.declarations.dedup();
        self.object.exports.sort_unstable_by(|left, right| left.name.as_str().cmp(&right.name));
        self.object.has_direct_eval = self.context.scopes[ScopeId::MODULE].has_direct_eval;
        // The linker adds no identifiers to a module that keeps its format and has no relocations.
        if self.output.relocations.is_empty() && self.context.input.get_format() == Format::Preserve {
            return;
        }
        self.record_enums(facts);
        let this_properties: FxHashSet<&Atom> = facts.receivers.property_names.iter().collect();
        self.object.this_properties = this_properties.into_iter().cloned().collect();
        self.object.globals.extend(self.context.scopes.globals.iter().cloned());
        self.record_names_in_use();
    }

    /// Records the names of bindings without symbols, which the linker must avoid, and the CommonJS wrapper's
    /// parameters.
    fn record_names_in_use(&mut self) {
        let PrintContext { options, scopes, module_kind, .. } = self.context;
        let mut nested_names = FxHashSet::default();
        if !options.minify.identifiers {
            nested_names.reserve(scopes.bindings.len().min(1024));
        }
        let mut wrapper_parameters = [None, None];
        let mut uses_module = self.object.has_direct_eval;
        for (index, binding) in scopes.bindings.iter().enumerate() {
            let id = BindingId(index as u32);
            let name = self.context.names.get_new_name(id).unwrap_or(&binding.name);
            if binding.scope == ScopeId::MODULE && binding.kind == BindingKind::Parameter {
                if module_kind != ModuleKind::CommonJs {
                    continue;
                }
                let is_module = binding.name == "module";
                wrapper_parameters[usize::from(is_module)] = Some(name);
                uses_module |= is_module
                    && (binding.read_count + binding.write_count > 0
                        || binding.flags.contains(BindingFlags::REDECLARED));
            } else if self.output.symbols.get_binding_symbol(id).is_some()
                || binding.flags.contains(BindingFlags::REMOVED)
            {
                continue;
            } else if binding.scope == ScopeId::MODULE {
                self.object
                    .fixed_names
                    .push(self.context.names.get_new_name(id).map_or_else(|| binding.name.clone(), Atom::from));
            }
            if !options.minify.identifiers {
                nested_names.insert(hash_name(name));
                if name.ends_with(|last: char| last.is_ascii_digit()) {
                    nested_names.insert(hash_numbered_name(name));
                }
            } else if binding.flags.contains(BindingFlags::MUST_NOT_BE_RENAMED) {
                self.object.globals.push(binding.name.clone());
                nested_names.insert(hash_name(name));
            }
        }
        if let [Some(exports), Some(module)] = wrapper_parameters {
            let separator = if self.context.is_compact { "," } else { ", " };
            let names = if uses_module { &[exports, module][..] } else { &[exports] };
            self.object.wrapper_parameters = names.join(separator);
        }
        self.object.nested_names = nested_names.into_iter().collect();
        self.object.nested_names.sort_unstable();
    }

    /// Attaches the constant members of each top-level TypeScript enum to its symbol, for inlining across modules.
    fn record_enums(&mut self, facts: &ModuleInfo) {
        if facts.enums.is_empty() || !self.context.options.bundle {
            return;
        }
        let enums: FxHashMap<_, _> = facts.enums.iter().map(|(name, members)| (name, members)).collect();
        for (index, binding) in self.context.scopes.bindings.iter().enumerate() {
            if binding.flags.contains(BindingFlags::TYPESCRIPT_OBJECT)
                && let Some(symbol) = self.output.symbols.get_binding_symbol(BindingId(index as u32))
                && let Some(members) = enums.get(&binding.name).filter(|members| !members.is_empty())
            {
                let mut members: Vec<_> =
                    members.iter().map(|(name, value)| (name.clone(), self.format_constant(value))).collect();
                members.sort_unstable_by(|(left, _), (right, _)| left.as_str().cmp(right));
                self.output.symbols[symbol].kind = SymbolKind::Enum(members.into());
            }
        }
    }
}
