//! The values that can be arguments of a code template.

use super::{Code, CodeBuilder, PathPlaceholder, Placeholder};
use crate::link::analyze::bind::Binding;
use crate::link::graph::{ExternalTarget, SymbolRef};
use crate::options::target::Feature;

pub(crate) trait CodeFragment {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder);
}

/// The user's text as a string literal.
pub(crate) struct StringLiteral<'a>(pub &'a str);
/// The user's text as the key of an object literal.
pub(crate) struct PropertyKey<'a>(pub &'a str);
/// The user's text as `.name` or `["name"]`.
pub(crate) struct Member<'a>(pub &'a str);
/// An element of an import clause: the imported name and the local symbol.
pub(crate) struct ImportSpecifier<'a>(pub &'a str, pub SymbolRef);
/// An element of an export clause: the exported name and the local symbol.
pub(crate) struct ExportSpecifier<'a>(pub &'a str, pub SymbolRef);

impl<T: CodeFragment + ?Sized> CodeFragment for &T {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        (**self).write_to(code, builder);
    }
}

/// Text that is already JavaScript.
impl CodeFragment for str {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.text.push_str(self);
    }
}

impl CodeFragment for usize {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.text.push_str(itoa::Buffer::new().format(*self));
    }
}

impl CodeFragment for Code {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.append(self);
    }
}

impl CodeFragment for SymbolRef {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.push_placeholder(Placeholder::Symbol(*self));
    }
}

impl CodeFragment for PathPlaceholder {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.push_placeholder(Placeholder::Path(*self));
    }
}

/// The specifier that imports the target, as a string literal.
impl CodeFragment for ExternalTarget<'_> {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        match *self {
            ExternalTarget::Path { path, .. } => StringLiteral(path).write_to(code, builder),
            ExternalTarget::File(id) => PathPlaceholder::Asset(id).write_to(code, builder),
        }
    }
}

impl CodeFragment for Binding<'_> {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        match *self {
            Binding::Symbol(symbol_ref) => symbol_ref.write_to(code, builder),
            Binding::Property(object_ref, name) => {
                object_ref.write_to(code, builder);
                Member(name).write_to(code, builder);
            }
            Binding::Constant(constant) => code.text.push_str(&constant.text),
            Binding::Undefined | Binding::Missing | Binding::MemberAccess => code.text.push_str("void 0"),
        }
    }
}

impl CodeFragment for StringLiteral<'_> {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        code.text.push_str(&builder.escaper.quote_string(self.0));
    }
}

impl CodeFragment for PropertyKey<'_> {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        // Unless it is computed, the key `__proto__` sets the object's prototype.
        if self.0 == "__proto__" && builder.supports(Feature::ObjectExtensions) {
            code.text.push_str("[\"__proto__\"]");
        } else {
            builder.escaper.write_key(&mut code.text, self.0);
        }
    }
}

impl CodeFragment for Member<'_> {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        builder.escaper.write_member_access(&mut code.text, self.0);
    }
}

impl CodeFragment for ImportSpecifier<'_> {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.push_placeholder(Placeholder::Import(self.1, code.external_names.len() as u32));
        code.external_names.push(self.0.to_owned());
    }
}

impl CodeFragment for ExportSpecifier<'_> {
    fn write_to(&self, code: &mut Code, _: &CodeBuilder) {
        code.push_placeholder(Placeholder::Export(self.1, code.external_names.len() as u32));
        code.external_names.push(self.0.to_owned());
    }
}
