//! The early errors that depend on the enclosing functions, classes, loops and labels.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::{Span, Spanned};
use swc_core::ecma::ast::*;

use super::Reporter;
use super::bind::Binder;
use super::scope_builder::Access;
use crate::js::ast;
use crate::options::Format;

bitflags::bitflags! {
    /// The syntax that the innermost function allows at the current position.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct AllowedSyntax: u8 {
        const SUPER_CALL = 1;
        const SUPER_PROPERTY = 1 << 1;
        /// Without a label.
        const BREAK = 1 << 2;
        /// Without a label.
        const CONTINUE = 1 << 3;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PrivateKind {
    Field,
    Method,
    Getter { is_static: bool },
    Setter { is_static: bool },
    GetterAndSetter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JumpKind {
    Break,
    Continue,
}

struct Label {
    name: Atom,
    is_loop: bool,
}

/// The state that each function resets.
#[derive(Clone, Copy, Default)]
pub(super) struct FunctionContext {
    pub allowed: AllowedSyntax,
    /// The index in `EarlyErrorChecker::labels` of the function's first label.
    first_label: usize,
}

#[derive(Default)]
pub(super) struct EarlyErrorChecker {
    pub function: FunctionContext,
    /// The enclosing labels, outermost first.
    labels: Vec<Label>,
    /// The private names of each enclosing class, outermost first.
    private_names: Vec<FxHashMap<Atom, PrivateKind>>,
}

impl EarlyErrorChecker {
    /// Returns the enclosing context, which the caller restores after the function.
    pub fn enter_function(&mut self, allowed: AllowedSyntax) -> FunctionContext {
        std::mem::replace(&mut self.function, FunctionContext { allowed, first_label: self.labels.len() })
    }

    pub fn is_in_class(&self) -> bool {
        !self.private_names.is_empty()
    }

    pub fn is_in_method(&self) -> bool {
        self.function.allowed.contains(AllowedSyntax::SUPER_PROPERTY)
    }

    pub fn check_super(&self, span: Span, required: AllowedSyntax, reporter: &mut Reporter) {
        if !self.function.allowed.contains(required) {
            reporter.report_error(span, "Unexpected \"super\"");
        }
    }

    fn find_label(&self, name: &Ident) -> Option<&Label> {
        self.labels[self.function.first_label..].iter().rfind(|label| label.name == name.sym)
    }

    pub fn enter_label(&mut self, LabeledStmt { label, body, .. }: &LabeledStmt, reporter: &mut Reporter) {
        if self.find_label(label).is_some() {
            reporter.report_error(label.span, format!("Duplicate label \"{}\"", label.sym));
        }
        let is_loop = matches!(
            skip_labels(body),
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_)
        );
        self.labels.push(Label { name: label.sym.clone(), is_loop });
    }

    pub fn leave_label(&mut self) {
        self.labels.pop();
    }

    pub fn check_jump(&self, kind: JumpKind, span: Span, label: Option<&Ident>, reporter: &mut Reporter) {
        let Some(label) = label else {
            let (keyword, required) = match kind {
                JumpKind::Break => ("break", AllowedSyntax::BREAK),
                JumpKind::Continue => ("continue", AllowedSyntax::CONTINUE),
            };
            if !self.function.allowed.contains(required) {
                reporter.report_error(span, format!("Cannot use \"{keyword}\" here"));
            }
            return;
        };
        let text = match self.find_label(label) {
            Some(target) if target.is_loop || kind == JumpKind::Break => return,
            Some(_) => format!("Cannot continue to label \"{}\"", label.sym),
            None => format!("There is no containing label named \"{}\"", label.sym),
        };
        reporter.report_error(label.span, text);
    }

    /// Brings the private names of `class` into scope and reports duplicates.
    pub fn enter_class(&mut self, class: &Class, reporter: &mut Reporter) {
        use PrivateKind::*;
        let mut names = FxHashMap::default();
        for member in &class.body {
            let (key, kind) = match member {
                ClassMember::PrivateProp(PrivateProp { key, .. })
                | ClassMember::AutoAccessor(AutoAccessor { key: Key::Private(key), .. }) => (key, Field),
                ClassMember::PrivateMethod(PrivateMethod { key, kind, is_static, .. }) => match kind {
                    MethodKind::Method => (key, Method),
                    MethodKind::Getter => (key, Getter { is_static: *is_static }),
                    MethodKind::Setter => (key, Setter { is_static: *is_static }),
                },
                _ => continue,
            };
            match (names.insert(key.name.clone(), kind), kind) {
                (None, _) => {}
                (Some(Getter { is_static: is_first_static }), Setter { is_static })
                | (Some(Setter { is_static: is_first_static }), Getter { is_static })
                    if is_first_static == is_static =>
                {
                    names.insert(key.name.clone(), GetterAndSetter);
                }
                _ => reporter.report_error(key.span, format!("The symbol \"#{}\" has already been declared", key.name)),
            }
        }
        self.private_names.push(names);
    }

    pub fn leave_class(&mut self) {
        self.private_names.pop();
    }

    pub fn check_private_name(&self, name: &PrivateName, access: Access, reporter: &mut Reporter) {
        match self.private_names.iter().rev().find_map(|names| names.get(&name.name)) {
            Some(&kind) => reporter.lint_private_access(name, kind, access),
            None => {
                let text = format!("Private name \"#{}\" must be declared in an enclosing class", name.name);
                reporter.report_error(name.span, text);
            }
        }
    }
}

impl Binder<'_> {
    pub(super) fn check_class_member_name(&mut self, member: &ClassMember) {
        let (key, is_static) = match member {
            ClassMember::Method(method) => (&method.key, method.is_static),
            ClassMember::ClassProp(field) => (&field.key, field.is_static),
            _ => return,
        };
        if is_static && ast::get_static_key(key).is_some_and(|name| name == "prototype") {
            self.reporter.report_error(key.span(), "Invalid static member name \"prototype\"");
        }
    }

    /// Rejects a function declaration as the `body` of a statement. `allows_function` is true for `if` and for labels,
    /// which accept a plain function in sloppy mode.
    pub(super) fn check_statement_body(&mut self, body: &Stmt, allows_function: bool) {
        let Stmt::Decl(Decl::Fn(FnDecl { function, .. })) = skip_labels(body) else { return };
        let is_plain = !body.is_labeled() && !function.is_async && !function.is_generator;
        if !allows_function || !is_plain || self.scopes.is_strict() {
            self.reporter.report_error(function.span, "Cannot use a declaration in a single-statement context");
        }
    }

    pub(super) fn check_delete_operand(&mut self, operand: &Expr) {
        if let Some(MemberExpr { prop: MemberProp::PrivateName(name), .. }) = ast::as_member(operand) {
            self.reporter.report_error(name.span, format!("Deleting the private name \"#{}\" is forbidden", name.name));
        } else if operand.is_ident() && self.scopes.is_strict() {
            self.reporter.report_error(operand.span(), "Delete of a bare identifier cannot be used in strict mode");
        } else if operand.is_ident() && self.input.get_format() == Format::Esm {
            let text = "Delete of a bare identifier cannot be used with the \"esm\" output format due to strict mode";
            self.reporter.report_error(operand.span(), text);
        } else if operand.is_super_prop() {
            let text = "Attempting to delete a property of \"super\" will throw a ReferenceError";
            self.reporter.report_warning("delete-super-property", operand.span(), text);
        }
    }
}

fn skip_labels(mut stmt: &Stmt) -> &Stmt {
    while let Stmt::Labeled(labeled) = stmt {
        stmt = &labeled.body;
    }
    stmt
}
