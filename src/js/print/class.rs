//! Prints classes.

use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::operators::{ExprFlags, Precedence};
use super::{PrintContext, Printer};
use crate::ir::object::{ReferenceContext, RelocationKind, SymbolKind};
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::semantic::scopes::{BindingFlags, ScopeId};

impl Printer<'_> {
    /// Returns the variable keyword if the class was printed as `var name = class {}` or `let name = class {}`.
    pub(super) fn print_class_decl(&mut self, name: &Ident, class: &Class) -> Option<&'static str> {
        let PrintContext { options, scopes, .. } = self.context;
        let inner_binding = class.binding_id();
        let symbol = self.get_ident_symbol(name);
        let is_hoistable = symbol.is_some() && options.bundle;
        let is_name_observable = options.keep_names
            || scopes.get_binding(name).is_some_and(|binding| binding.flags.contains(BindingFlags::KEEPS_CLASS_NAME));
        let keeps_name = is_name_observable
            && (self.may_be_renamed(name) || self.get_printed_name(name) != self.get_original_name(name));
        if !is_hoistable && !keeps_name {
            let binding_pair = inner_binding.zip(name.binding_id());
            let outer_count = self.enclosing.class_bindings.len();
            self.enclosing.class_bindings.extend(binding_pair);
            self.print_class(class, |printer| printer.print_declared_ident(name, ReferenceContext::Target));
            self.enclosing.class_bindings.truncate(outer_count);
            self.print_newline();
            return None;
        }
        let keyword = if is_hoistable {
            self.print_removable_var_keyword(class.span, false);
            "var"
        } else {
            self.print_decl_keyword("let", class.span);
            "let"
        };
        self.print_declared_ident(name, ReferenceContext::Target);
        self.print_spaced_or_compact(" = ", "=");
        let is_unnamed = self.get_original_name(name) == "default";
        match (inner_binding, symbol) {
            _ if is_unnamed && is_name_observable => self.print_class_with_kept_name(class, "default"),
            (Some(inner_binding), _) => self.print_class(class, |printer| {
                printer.print_ident(&ast::rebind_identifier(name, inner_binding), ReferenceContext::Target)
            }),
            // If the linker renames the variable, a name on the class expression preserves `.name`.
            (None, Some(symbol)) if !options.minify.identifiers && !is_unnamed => self.print_class(class, |printer| {
                let start = printer.offset();
                printer.write_char(' ');
                printer.print_name(&name.sym);
                printer.add_relocation(start, RelocationKind::IfRenamed(symbol));
            }),
            (None, _) => self.print_class(class, |_| {}),
        }
        self.end_statement();
        Some(keyword)
    }

    pub(super) fn print_class_expr(&mut self, expr: &ClassExpr, flags: ExprFlags) {
        let needs_parens = self.needs_parens_before_member(flags)
            || [self.offsets.statement_start, self.offsets.default_export_start].contains(&self.offset());
        self.parenthesize_if(needs_parens, |printer| {
            printer.print_class(&expr.class, |printer| {
                if let Some(name) = &expr.ident {
                    printer.print_ident(name, ReferenceContext::Target);
                }
            });
        });
    }

    pub(super) fn print_class(&mut self, class: &Class, print_name: impl FnOnce(&mut Self)) {
        self.print_decorators(&class.decorators);
        self.print_mapped_word("class", class.span);
        print_name(self);
        if let Some(base) = &class.super_class {
            self.write_str(" extends");
            self.print_space();
            self.print_expr(base, Precedence::Postfix, ExprFlags::NONE);
        }
        self.print_space();
        self.print_class_body(class);
    }

    fn print_class_body(&mut self, class: &Class) {
        let outer_name_count = self.enclosing.private_names.len();
        if self.context.options.minify.identifiers
            && !self.context.options.keep_names
            && !self.context.scopes[ScopeId::MODULE].has_direct_eval
        {
            self.shorten_private_names(class);
        }
        self.print_in_braces(class.span, |printer| {
            for member in &class.body {
                if matches!(member, ClassMember::Empty(_) | ClassMember::TsIndexSignature(_)) {
                    continue;
                }
                printer.print_comments_before(member.span().lo);
                printer.begin_line();
                printer.print_class_member(member);
            }
        });
        self.enclosing.private_names.truncate(outer_name_count);
    }

    fn shorten_private_names(&mut self, class: &Class) {
        for member in &class.body {
            if let ClassMember::PrivateProp(PrivateProp { key, .. })
            | ClassMember::PrivateMethod(PrivateMethod { key, .. })
            | ClassMember::AutoAccessor(AutoAccessor { key: Key::Private(key), .. }) = member
            {
                self.enclosing.private_names.insert(key.name.clone());
            }
        }
    }

    fn print_decorators(&mut self, decorators: &[Decorator]) {
        for decorator in decorators {
            self.print_mapped_char('@', decorator.span);
            let mut root = match &*decorator.expr {
                Expr::Call(call @ CallExpr { callee: Callee::Expr(callee), .. }) if !call.is_pure() => &**callee,
                other => other,
            };
            while let Expr::Member(MemberExpr {
                obj, prop: MemberProp::Ident(_) | MemberProp::PrivateName(_), ..
            }) = root
            {
                root = obj;
            }
            // The linker may replace an imported name with `(0, a.b)`, which the decorator grammar does not allow.
            let is_valid_without_parens = root.as_ident().is_some_and(|root| {
                self.get_ident_symbol(root)
                    .is_none_or(|symbol| matches!(self.output.symbols[symbol].kind, SymbolKind::Declared))
            });
            self.parenthesize_if(!is_valid_without_parens, |printer| {
                printer.print_expr(&decorator.expr, Precedence::Lowest, ExprFlags::NONE)
            });
            self.write_char(' ');
        }
    }

    fn print_modifiers(&mut self, decorators: &[Decorator], is_static: bool, span: Span) {
        self.print_decorators(decorators);
        if is_static {
            self.print_mapped_word("static", span);
            self.print_space();
        }
    }

    fn print_class_member(&mut self, member: &ClassMember) {
        match member {
            ClassMember::Constructor(constructor) => {
                self.print_mapped_word("constructor", constructor.key.span());
                self.print_params_and_body(
                    constructor.params.iter().filter_map(ParamOrTsParamProp::as_param),
                    constructor.body.as_ref(),
                );
            }
            ClassMember::Method(method) => {
                self.print_modifiers(&method.function.decorators, method.is_static, method.span);
                self.print_method(method.kind, &method.function, |printer| printer.print_property_key(&method.key));
            }
            ClassMember::PrivateMethod(method) => {
                self.print_modifiers(&method.function.decorators, method.is_static, method.span);
                self.print_method(method.kind, &method.function, |printer| printer.print_private_name(&method.key));
            }
            ClassMember::ClassProp(field) => {
                self.print_modifiers(&field.decorators, field.is_static, field.span);
                self.print_property_key(&field.key);
                return self.print_field_initializer(field.value.as_deref());
            }
            ClassMember::PrivateProp(field) => {
                self.print_modifiers(&field.decorators, field.is_static, field.span);
                self.print_private_name(&field.key);
                return self.print_field_initializer(field.value.as_deref());
            }
            ClassMember::AutoAccessor(accessor) => {
                self.print_modifiers(&accessor.decorators, accessor.is_static, accessor.span);
                self.print_word("accessor");
                self.print_space();
                match &accessor.key {
                    Key::Public(key) => self.print_property_key(key),
                    Key::Private(key) => self.print_private_name(key),
                }
                return self.print_field_initializer(accessor.value.as_deref());
            }
            ClassMember::StaticBlock(block) => {
                self.print_modifiers(&[], true, block.span);
                self.with_function_scope(|printer| printer.print_block(&block.body));
            }
            ClassMember::Empty(_) | ClassMember::TsIndexSignature(_) => {}
        }
        self.print_newline();
    }

    fn print_field_initializer(&mut self, value: Option<&Expr>) {
        if let Some(value) = value {
            self.print_spaced_or_compact(" = ", "=");
            self.with_function_scope(|printer| printer.print_assignment_level_expr(value));
        }
        self.end_statement();
    }
}
