//! Prints identifiers, helper references, private names and labels, with relocations for those that the linker may
//! change.

use swc_core::atoms::Atom;
use swc_core::common::Span;
use swc_core::ecma::ast::*;

use super::{PrintContext, Printer};
use crate::base::escape;
use crate::base::name_generator::generate_short_name;
use crate::base::source::TextRange;
use crate::ir::object::{Intrinsic, ReferenceContext, Relocation, RelocationKind, SymbolId, SymbolKind};
use crate::js::ast::{self, HasBinding};
use crate::js::parse::value_module;
use crate::js::semantic::scopes::BindingId;
use crate::js::{Syntax, span_to_range};
use crate::options::Format;

impl<'a> Printer<'a> {
    /// Returns the binding of `ident`. The inner binding of a class declaration resolves to the outer one.
    #[inline]
    fn resolve_binding(&self, ident: &Ident) -> Option<BindingId> {
        let id = ident.binding_id()?;
        let class_binding = self.enclosing.class_bindings.iter().rev().find(|(inner, _)| *inner == id);
        Some(class_binding.map_or(id, |&(_, outer)| outer))
    }

    pub(super) fn get_ident_symbol(&self, ident: &Ident) -> Option<SymbolId> {
        self.output.symbols.get_binding_symbol(self.resolve_binding(ident)?)
    }

    /// Returns the name that `ident` has in the object's text, before linking.
    pub(super) fn get_printed_name<'i>(&self, ident: &'i Ident) -> &'i str
    where
        'a: 'i,
    {
        let Some(id) = self.resolve_binding(ident) else { return &ident.sym };
        let symbol = self.output.symbols.get_binding_symbol(id);
        let is_named_by_linker =
            symbol.is_some_and(|symbol| !matches!(self.output.symbols[symbol].kind, SymbolKind::CommonJs));
        let PrintContext { names, scopes, .. } = self.context;
        if is_named_by_linker { &scopes[id].name } else { names.get_new_name(id).unwrap_or(&scopes[id].name) }
    }

    #[inline]
    pub(super) fn print_ident(&mut self, ident: &Ident, reference_context: ReferenceContext) {
        self.print_space_before_word();
        let Some(id) = self.resolve_binding(ident) else { return self.print_unbound_ident(ident, reference_context) };
        let names = self.context.names;
        if let Some(symbol) = self.output.symbols.get_binding_symbol(id) {
            let (name, start) = (self.get_printed_name(ident), self.offset());
            self.add_variable_mapping(ident, name);
            self.print_name(name);
            self.add_relocation(start, RelocationKind::Symbol(symbol, reference_context));
        } else if let Some(name) = names.get_new_name(id) {
            self.add_variable_mapping(ident, name);
            self.print_name(name);
        } else {
            self.add_mapping(ident.span.lo);
            self.print_name(&ident.sym);
        }
    }

    fn print_unbound_ident(&mut self, ident: &Ident, reference_context: ReferenceContext) {
        self.add_mapping(ident.span.lo);
        if ident.is_helper() {
            self.print_helper(&ident.sym, reference_context);
        } else if ident.sym == "require" && self.shims_require() && reference_context != ReferenceContext::Target {
            self.print_helper(&"__require".into(), reference_context);
        } else {
            self.print_name(&ident.sym);
        }
    }

    /// Whether the output may run where `require` is not defined.
    fn shims_require(&self) -> bool {
        self.context.options.needs_require_shim() && self.context.input.syntax != Syntax::Runtime
    }

    /// Prints a reference to the runtime export or linker intrinsic `name`.
    pub(super) fn print_helper(&mut self, name: &Atom, reference_context: ReferenceContext) {
        self.print_space_before_word();
        let start = self.offset();
        if name == value_module::ASSET_URL {
            self.write_str("\"\"");
            return self.add_relocation(start, RelocationKind::AssetUrl);
        }
        if let Some(intrinsic) = Intrinsic::ALL.into_iter().find(|intrinsic| name == intrinsic.as_str()) {
            self.write_str(name);
            self.output.has_intrinsics = true;
            return self.add_relocation(start, RelocationKind::Intrinsic(intrinsic));
        }
        let symbol = self.output.symbols.intern_helper(name, self.context.names.get_first_free_helper_name());
        self.write_str(name);
        self.add_relocation(start, RelocationKind::Symbol(symbol, reference_context));
    }

    /// Adds a relocation over the text from `start` to the current offset.
    #[inline]
    pub(super) fn add_relocation(&mut self, start: usize, kind: RelocationKind) {
        self.output.relocations.push(Relocation { text: TextRange::new(start, self.offset()), kind });
    }

    /// Prints `ident` in a declaration, and records that the current part declares its symbol.
    pub(super) fn print_declared_ident(&mut self, ident: &Ident, reference_context: ReferenceContext) {
        self.print_ident(ident, reference_context);
        if let Some(symbol) = self.get_ident_symbol(ident) {
            self.output.declarations.push((symbol, self.object.parts.len() as u32));
        }
    }

    /// Called after printing `.name` for an object expression that ends at `object_end`. If that expression comes from
    /// an import, extends its relocation over the member access, which the linker may be able to resolve.
    #[inline]
    pub(super) fn extend_import_relocation(
        &mut self,
        object_end: usize,
        name: &Atom,
        span: Span,
        reference_context: ReferenceContext,
    ) {
        let Some(&Relocation { text, kind: RelocationKind::Symbol(object, ReferenceContext::Object) }) =
            self.output.relocations.last()
        else {
            return;
        };
        if text.end as usize != object_end
            || !self.output.symbols.can_have_members(object)
            || reference_context == ReferenceContext::Target
        {
            return;
        }
        let member = self.output.symbols.intern_member(object, name, text.end - text.start, span_to_range(span));
        self.output.relocations.pop();
        self.add_relocation(text.start as usize, RelocationKind::Symbol(member, reference_context));
    }

    /// Returns the source name of the property `name` if `mangleProps` renames it.
    #[inline]
    pub(super) fn get_mangled_prop_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.context.options.mangle_props.as_ref()?;
        ast::strip_mangle_marker(name)
    }

    pub(super) fn print_mangled_prop(&mut self, name: &str, span: Span, quoted: bool) {
        let name = Atom::from(name);
        let index = self.output.symbols.intern_mangled_prop(&name);
        self.add_named_mapping(span.lo, &name, false);
        let start = self.offset();
        if quoted {
            self.write_str(&self.escaper.quote_string(&name))
        } else {
            self.print_name(&name)
        }
        self.add_relocation(start, RelocationKind::Property { index, quoted });
    }

    pub(super) fn print_private_name(&mut self, name: &PrivateName) {
        match self.enclosing.private_names.get_index_of(&name.name) {
            Some(index) => {
                if self.context.has_mappings {
                    self.add_named_mapping(name.span.lo, &format!("#{}", name.name).into(), true);
                }
                self.write_char('#');
                self.write_str(&generate_short_name(index as u32));
            }
            None => {
                self.print_mapped_char('#', name.span);
                self.print_name(&name.name);
            }
        }
    }

    pub(super) fn print_label(&mut self, label: &Ident) {
        self.begin_word(label.span);
        if self.context.options.minify.identifiers
            && let Some(depth) = self.enclosing.labels.iter().rposition(|name| *name == label.sym)
        {
            self.write_str(&generate_short_name(depth as u32));
        } else if self.context.input.get_format() == Format::Esm && escape::is_reserved_word(&label.sym) {
            self.print_name(&format!("{}$", label.sym));
        } else {
            self.print_name(&label.sym);
        }
    }
}
