//! Applies the relocations of an object. One that needs no change writes nothing, so its text is copied later as part
//! of a longer run.

use std::ops::Range;

use super::BatchEmitter;
use super::object_text::TextCursor;
use crate::base::escape::is_identifier_name;
use crate::ir::object::{ImportRecordId, ReferenceContext, Relocation, RelocationKind, SymbolId, SymbolKind};
use crate::link::analyze::bind::Binding;
use crate::link::analyze::wrap::WrapKind;
use crate::link::render::code::PathPlaceholder;
use crate::link::render::interop::CallReplacement;

/// The variable or property that replaces a reference.
struct ResolvedName<'n> {
    name: &'n str,
    /// A property of `name`.
    property: Option<&'n str>,
    /// Whether the replacement is a member expression. `name` alone can be one.
    is_member_expr: bool,
}

impl<'a> BatchEmitter<'a, '_> {
    /// `declares_by_assignment` is true inside the wrapper of a lazy module, whose variables are hoisted out of it.
    #[inline]
    pub(super) fn apply_relocation(
        &mut self,
        cursor: &mut TextCursor<'a>,
        relocation: &Relocation,
        declares_by_assignment: bool,
    ) {
        let (shared, context) = (self.shared, self.shared.context);
        let (module, object, range) = (cursor.module, cursor.object, relocation.text.to_range());
        match relocation.kind {
            RelocationKind::Symbol(symbol, reference_context) => {
                self.relocate_reference(cursor, symbol, reference_context, range);
            }
            RelocationKind::Keyword { before_brace } if declares_by_assignment => {
                self.begin_replacement(cursor, range);
                // A statement that starts with `{` would parse as a block.
                if before_brace {
                    self.batch.text.push_str("0, ");
                }
            }
            RelocationKind::Keyword { .. } => {
                // No space is required between the keyword and a pattern.
                if context.builder.is_compact && object.text[range.end..].starts_with(['{', '[']) {
                    self.remove_range(cursor, range.end - 1..range.end);
                }
            }
            RelocationKind::IfRenamed(symbol) => {
                let name = shared.names.get(context.graph.get_symbol_ref(module, symbol), false);
                if name.is_none_or(|name| object.get_symbol(symbol).name == *name.text) {
                    self.remove_range(cursor, range);
                }
            }
            RelocationKind::Call(import) => self.relocate_call(cursor, import, range),
            RelocationKind::Property { index, quoted } => {
                let Some(name) = shared.mangled_properties.get(&object.mangled_props[index as usize]) else { return };
                self.begin_replacement(cursor, range);
                if quoted {
                    self.batch.text.push_str(&context.builder.escaper.quote_string(name));
                } else {
                    self.write_name(name);
                }
            }
            RelocationKind::Intrinsic(intrinsic) => {
                if let Some(code) = shared.intrinsics.get(&(module, intrinsic)) {
                    self.begin_replacement(cursor, range);
                    self.emit_code(code);
                }
            }
            RelocationKind::AssetUrl => {
                self.begin_replacement(cursor, range);
                if let Some(id) = context.graph.get_module_id(module) {
                    self.write_path(PathPlaceholder::Asset(id));
                }
            }
        }
    }

    /// `range` is that of the call expression of `import`.
    #[inline]
    fn relocate_call(&mut self, cursor: &mut TextCursor<'a>, import: ImportRecordId, range: Range<usize>) {
        match self.shared.calls.get(&(cursor.module, import)) {
            Some(CallReplacement::Whole(code)) => {
                self.begin_replacement(cursor, range);
                self.emit_code(code);
            }
            Some(CallReplacement::Path(specifier, suffix)) => {
                self.begin_replacement(cursor, cursor.object.imports[import.index()].printed_range.to_range());
                self.emit_code(specifier);
                self.copy_until(cursor, range.end);
                self.emit_code(suffix);
            }
            None => {}
        }
    }

    #[inline]
    fn relocate_reference(
        &mut self,
        cursor: &mut TextCursor<'a>,
        symbol: SymbolId,
        mut reference_context: ReferenceContext,
        mut range: Range<usize>,
    ) {
        let (shared, context) = (self.shared, self.shared.context);
        let (module, object) = (cursor.module, cursor.object);
        let reference =
            context.bindings.resolve_reference(module, symbol, reference_context == ReferenceContext::Callee);
        // Only a prefix of a member chain was resolved, and that prefix is the object of the remaining accesses.
        if let Some(prefix_len) = reference.prefix_len {
            range.end = range.start + prefix_len as usize;
            reference_context = ReferenceContext::Object;
        }
        let declared = object.get_symbol(reference.symbol);
        let original_text = &object.text[range.clone()];
        let is_constant_binding = matches!(reference.binding, Binding::Constant(_));
        let may_inline = is_constant_binding || reference_context.accepts_constant();
        let constant = if may_inline { context.bindings.get_constant(reference.binding) } else { None };
        let (target, property) = match (reference.binding, constant) {
            (Binding::Symbol(target), None) => (target, None),
            (Binding::Property(target, property), None) => (target, Some(property.as_str())),
            _ => {
                self.begin_replacement(cursor, range);
                self.write_literal(
                    constant.map_or("void 0", |constant| &constant.text),
                    original_text,
                    reference_context,
                );
                if is_constant_binding && !context.builder.is_compact && is_identifier_name(&declared.name) {
                    self.batch.text.extend([" /* ", &declared.name, " */"]);
                }
                return;
            }
        };
        let resolved = match shared.names.get(target, self.is_outside_strict_scope) {
            Some(name) => {
                ResolvedName { name: &name.text, property, is_member_expr: name.is_property || property.is_some() }
            }
            // In an unwrapped CommonJS module, `module` and `exports` are those of the host.
            None if matches!(declared.kind, SymbolKind::CommonJs)
                && context.wraps.get_kind(module) == WrapKind::None =>
            {
                ResolvedName { name: &declared.name, property: None, is_member_expr: false }
            }
            None => return,
        };
        if resolved.is_member_expr || resolved.name != original_text {
            self.begin_replacement(cursor, range);
            self.write_reference(resolved, original_text, reference_context);
        }
    }

    #[inline]
    fn write_reference(&mut self, resolved: ResolvedName, original_text: &str, reference_context: ReferenceContext) {
        let builder = &self.shared.context.builder;
        // `(0, a.b)()` calls `b` without `a` as its receiver.
        let drops_receiver = resolved.is_member_expr && reference_context == ReferenceContext::Callee;
        let text = &mut self.batch.text;
        match reference_context {
            ReferenceContext::Shorthand => text.extend([original_text, if builder.is_compact { ":" } else { ": " }]),
            ReferenceContext::ImportClause => text.extend([original_text, " as "]),
            _ if drops_receiver => text.push_str(if builder.is_compact { "(0," } else { "(0, " }),
            _ => {}
        }
        builder.escaper.write_name(text, resolved.name);
        if let Some(property) = resolved.property {
            builder.escaper.write_member_access(text, property);
        }
        if drops_receiver {
            text.push(')');
        } else if reference_context == ReferenceContext::ExportClause {
            text.extend([" as ", original_text]);
        }
    }

    fn write_literal(&mut self, literal: &str, original_text: &str, reference_context: ReferenceContext) {
        let needs_parentheses = match reference_context {
            ReferenceContext::Object | ReferenceContext::Callee | ReferenceContext::Target => {
                !literal.starts_with(['"', '\'', '('])
            }
            // A unary expression: `-1`, `!0` or `void 0`.
            ReferenceContext::Operand => literal.starts_with(['-', '!', 'v']),
            _ => false,
        };
        let text = &mut self.batch.text;
        if reference_context == ReferenceContext::Shorthand {
            text.extend([original_text, ":"]);
        }
        if needs_parentheses {
            text.extend(["(", literal, ")"]);
        } else {
            text.push_str(literal);
        }
    }
}
