//! Warnings about code that is valid but almost certainly a mistake.
//!
//! The binder skips the costly checks unless `Reporter::warnings_enabled` is set.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use swc_core::atoms::Atom;
use swc_core::common::{BytePos, Span, Spanned};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::Reporter;
use super::bind::Binder;
use super::early_errors::PrivateKind;
use super::fold::{self, Value};
use super::scope_builder::Access;
use super::scopes::{BindingFlags, BindingId, BindingKind, ScopeId};
use crate::base::diagnostics::Diagnostic;
use crate::js::ast::{self, HasBinding};
use crate::options::Format;

/// A property of an object literal or a member of a class.
#[derive(Clone, Copy)]
struct Definition<'a> {
    name: &'a Atom,
    span: Span,
    is_static: bool,
    /// `Method` also stands for a data property.
    kind: MethodKind,
}

impl<'a> Definition<'a> {
    fn new(key: &'a PropName, is_static: bool, kind: MethodKind) -> Option<Self> {
        Some(Self { name: ast::get_static_key(key)?, span: key.span(), is_static, kind })
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let is_accessor_pair = self.kind != other.kind && ![self.kind, other.kind].contains(&MethodKind::Method);
        self.name == other.name && self.is_static == other.is_static && !is_accessor_pair && self.name != "__proto__"
    }
}

/// Reports each reference to `class_name`.
struct EarlyAccessFinder<'r, 'a> {
    class_name: BindingId,
    reporter: &'r mut Reporter<'a>,
}

impl Visit for EarlyAccessFinder<'_, '_> {
    noop_visit_type!();

    fn visit_ident(&mut self, ident: &Ident) {
        if ident.binding_id() == Some(self.class_name) {
            let text = format!("Accessing class \"{}\" before initialization will throw", ident.sym);
            self.reporter.report_warning("class-name-will-throw", ident.span, text);
        }
    }
}

// The checks that need only the syntax.
impl Reporter<'_> {
    /// Returns the span of the first `token` in `gap`, which is the text between two nodes.
    fn find_token(&self, gap: Span, token: &str) -> Span {
        let start = gap.lo + BytePos(self.get_source_text(gap).find(token).unwrap_or(0) as u32);
        Span::new(start, start + BytePos(token.len() as u32))
    }

    /// Returns the span of the body and of the `=>` if `arrow` may be a mistyped comparison, as in `a => 0 && b`.
    #[inline]
    pub(super) fn find_comparison_like_arrow(&self, arrow: &ArrowExpr) -> Option<(Span, Span)> {
        let ([Pat::Ident(parameter)], ArrowFunctionBody::Expr(body)) = (&arrow.params[..], &*arrow.body) else {
            return None;
        };
        let body = body.as_bin().filter(|body| matches!(body.op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr))?;
        let gap = Span::new(parameter.id.span.hi, body.span.lo);
        let is_suspicious = self.warnings_enabled && self.get_source_text(gap).trim_end().ends_with("=>");
        is_suspicious.then(|| (body.span, self.find_token(gap, "=>")))
    }

    /// `body` is the body of the arrow function at `arrow_token`, with its left operand bound and folded.
    /// `left_end` is where that operand ended before folding.
    #[cold]
    pub(super) fn lint_logical_arrow_body(&mut self, body: &BinExpr, left_end: BytePos, arrow_token: Span) {
        // The right operand alone decides `a && 0` and `a || 1`.
        let nested_truthiness =
            body.left.as_bin().and_then(|left| match (left.op, fold::get_truthiness(&left.right)?) {
                (BinaryOp::LogicalAnd, false) => Some(false),
                (BinaryOp::LogicalOr, true) => Some(true),
                _ => None,
            });
        let Some(is_truthy) = nested_truthiness.or_else(|| fold::get_truthiness(&body.left)) else { return };
        let operator = body.op.as_str();
        let side = if is_truthy == (body.op == BinaryOp::LogicalOr) { "left" } else { "right" };
        let text = format!("The \"{operator}\" operator here will always return the {side} operand");
        let note = "The \"=>\" symbol creates an arrow function expression in JavaScript. Did you mean to use the \
                    greater-than-or-equal-to operator \">=\" here instead?";
        let location = self.get_location(self.find_token(Span::new(left_end, body.right.span_lo()), operator));
        let warning = Diagnostic::warning("suspicious-logical-operator", text).with_location(location);
        self.report(warning.with_note(note, Some(self.get_location(arrow_token))));
    }

    /// The computed key of the bound `member` is evaluated before `class_name` is initialized.
    #[inline]
    pub(super) fn lint_computed_key(&mut self, member: &ClassMember, class_name: BindingId) {
        if let ClassMember::Method(ClassMethod { key: PropName::Computed(key), .. })
        | ClassMember::ClassProp(ClassProp { key: PropName::Computed(key), .. })
        | ClassMember::AutoAccessor(AutoAccessor { key: Key::Public(PropName::Computed(key)), .. }) = member
        {
            key.visit_with(&mut EarlyAccessFinder { class_name, reporter: self });
        }
    }

    fn report_duplicate(&mut self, id: &str, [original, repeated]: [Span; 2], text: &str, note: &str) {
        let warning = Diagnostic::warning(id, text).with_location(self.get_location(repeated));
        self.report(warning.with_note(note, Some(self.get_location(original))));
    }

    /// `compared` is the expression that the result of a `typeof` is compared with.
    fn lint_typeof_comparison(&mut self, compared: &Expr) {
        const TYPE_NAMES: [&str; 9] =
            ["undefined", "object", "boolean", "number", "bigint", "string", "symbol", "function", "unknown"];
        let Some(name) = ast::get_string_value(compared).and_then(|name| name.as_str()) else { return };
        if TYPE_NAMES.contains(&name) {
            return;
        }
        let text = format!("The \"typeof\" operator will never evaluate to {name:?}");
        let mut warning =
            Diagnostic::warning("impossible-typeof", text).with_location(self.get_location(compared.span()));
        if name == "null" {
            let note = "The expression \"typeof x\" actually evaluates to \"object\" in JavaScript, not \"null\". \
                        You need to use \"x === null\" to test for null.";
            warning = warning.with_note(note, None);
        }
        self.report(warning);
    }

    pub(super) fn lint_switch(&mut self, switch: &SwitchStmt) {
        let mut case_spans = FxHashMap::default();
        for test in switch.cases.iter().filter_map(|case| case.test.as_deref()) {
            if ast::is_unary(&switch.discriminant, UnaryOp::TypeOf) {
                self.lint_typeof_comparison(test);
            }
            let key = match Value::from_expr(test) {
                Some(Value::Number(value)) => (Some(value.to_bits()), None),
                Some(Value::String(value)) => (None, Some(value)),
                _ => continue,
            };
            if let Some(original) = case_spans.insert(key, test.span()) {
                let text = "This case clause will never be evaluated because it duplicates an earlier case clause";
                let note = "The earlier case clause is here:";
                self.report_duplicate("duplicate-case", [original, test.span()], text, note);
            }
        }
    }

    pub(super) fn lint_object(&mut self, object: &ObjectLit) {
        if object.props.len() < 2 {
            return;
        }
        let definitions = object.props.iter().filter_map(|prop| match &**prop.as_prop()? {
            Prop::KeyValue(KeyValueProp { key, .. }) | Prop::Method(MethodProp { key, .. }) => {
                Definition::new(key, false, MethodKind::Method)
            }
            Prop::Getter(getter) => Definition::new(&getter.key, false, MethodKind::Getter),
            Prop::Setter(setter) => Definition::new(&setter.key, false, MethodKind::Setter),
            _ => None,
        });
        self.lint_duplicate_keys(definitions, "duplicate-object-key", "key", "object literal");
    }

    pub(super) fn lint_class(&mut self, class: &Class) {
        let definitions = class.body.iter().filter_map(|member| match member {
            ClassMember::ClassProp(field) => Definition::new(&field.key, field.is_static, MethodKind::Method),
            ClassMember::Method(method) => Definition::new(&method.key, method.is_static, method.kind),
            _ => None,
        });
        self.lint_duplicate_keys(definitions, "duplicate-class-member", "member", "class body");
    }

    fn lint_duplicate_keys<'k>(
        &mut self,
        definitions: impl Iterator<Item = Definition<'k>>,
        id: &str,
        noun: &str,
        container: &str,
    ) {
        let mut definitions: SmallVec<Definition, 16> = definitions.collect();
        definitions.sort_unstable_by_key(|&Definition { name, span, is_static, .. }| {
            (name.len(), name.as_bytes(), is_static, span.lo)
        });
        for [original, repeated] in definitions.array_windows() {
            if original.conflicts_with(repeated) {
                let name = original.name.as_str();
                let text = format!("Duplicate {noun} {name:?} in {container}");
                let note = format!("The original {noun} {name:?} is here:");
                self.report_duplicate(id, [original.span, repeated.span], &text, &note);
            }
        }
    }

    pub(super) fn lint_private_access(&mut self, name: &PrivateName, kind: PrivateKind, access: Access) {
        let operation = match (kind, access) {
            (PrivateKind::Method, Access::Write | Access::ReadWrite) => "Writing to read-only method",
            (PrivateKind::Getter { .. }, Access::Write | Access::ReadWrite) => "Writing to getter-only property",
            (PrivateKind::Setter { .. }, Access::Read | Access::ReadWrite) => "Reading from setter-only property",
            _ => return,
        };
        self.report_warning("private-name-will-throw", name.span, format!("{operation} \"#{}\" will throw", name.name));
    }

    pub(super) fn lint_trailing_return(&mut self, stmts: &[Stmt]) {
        if let [.., Stmt::Return(ReturnStmt { arg: None, span }), Stmt::Expr(_)] = stmts
            && !self.get_source_text(*span).ends_with(';')
        {
            let text = "The following expression is not returned because of an automatically-inserted semicolon";
            self.report_warning("semicolon-after-return", span.shrink_to_hi(), text);
        }
    }
}

// The checks that need the scopes.
impl Binder<'_> {
    /// Runs before the operands of `binary` are bound and folded.
    pub(super) fn lint_binary(&mut self, binary: &BinExpr) {
        let BinExpr { span, op, left, right } = binary;
        match op {
            BinaryOp::EqEq | BinaryOp::NotEq | BinaryOp::EqEqEq | BinaryOp::NotEqEq => {
                self.lint_equality_operand(*op, left, right);
                self.lint_equality_operand(*op, right, left);
            }
            // A parenthesized `left` starts after `binary` does.
            BinaryOp::In | BinaryOp::InstanceOf if ast::is_unary(left, UnaryOp::Bang) && left.span_lo() == span.lo => {
                let text = format!("Suspicious use of the \"!\" operator inside the \"{}\" operator", op.as_str());
                self.reporter.report_warning("suspicious-boolean-not", left.span(), text);
            }
            BinaryOp::NullishCoalescing if is_never_nullish(left) => {
                let operator = self.reporter.find_token(Span::new(left.span_hi(), right.span_lo()), "??");
                let text = "The \"??\" operator here will always return the left operand";
                self.reporter.report_warning("suspicious-nullish-coalescing", operator, text);
            }
            _ => {}
        }
    }

    fn lint_equality_operand(&mut self, op: BinaryOp, operand: &Expr, other_operand: &Expr) {
        let is_strict = matches!(op, BinaryOp::EqEqEq | BinaryOp::NotEqEq);
        let result = matches!(op, BinaryOp::NotEq | BinaryOp::NotEqEq);
        let op = op.as_str();
        let (id, text) = match operand {
            Expr::Ident(name) if name.sym == "NaN" && self.resolves_to_global(name) => {
                ("equals-nan", format!("Comparison with NaN using the \"{op}\" operator here is always {result}"))
            }
            Expr::Unary(UnaryExpr { op: UnaryOp::Minus, arg, .. })
                if matches!(**arg, Expr::Lit(Lit::Num(Number { value: 0.0, .. }))) =>
            {
                ("equals-negative-zero", format!("Comparison with -0 using the \"{op}\" operator will also match 0"))
            }
            Expr::Unary(UnaryExpr { op: UnaryOp::TypeOf, .. }) => {
                return self.reporter.lint_typeof_comparison(other_operand);
            }
            Expr::Array(_)
            | Expr::Object(_)
            | Expr::Arrow(_)
            | Expr::Fn(_)
            | Expr::Class(_)
            | Expr::Lit(Lit::Regex(_))
                if is_strict =>
            {
                ("equals-new-object", format!("Comparison using the \"{op}\" operator here is always {result}"))
            }
            _ => return,
        };
        self.reporter.report_warning(id, operand.span(), text);
    }

    /// Warns if the bound `callee` of a call, or with `is_new` of a `new` expression, is a namespace import.
    #[inline]
    pub(super) fn lint_callee(&mut self, callee: &Expr, is_new: bool) {
        if let Expr::Ident(name) = callee
            && self.reporter.warnings_enabled
            && self.input.get_format() != Format::Preserve
            && self.scopes.has_flag(name, BindingFlags::NAMESPACE)
        {
            let (verb, noun) = if is_new { ("Constructing", "constructor") } else { ("Calling", "function") };
            let text = format!(
                "{verb} \"{}\" will crash at run-time because it's an import namespace object, not a {noun}",
                name.sym
            );
            self.reporter.report_warning("call-import-namespace", name.span, text);
        }
    }

    /// Reports an assignment to an import or a constant. It is an error if the bundle would not throw.
    pub(super) fn check_variable_assignment(&mut self, id: BindingId, span: Span) {
        let binding = &self.scopes[id];
        let (name, is_bundled) = (&binding.name, self.input.options.bundle);
        match binding.kind {
            BindingKind::Import if is_bundled => {
                self.reporter.report_error(span, format!("Cannot assign to import \"{name}\""));
            }
            BindingKind::Import => {
                let text = format!("This assignment will throw because \"{name}\" is an import");
                self.reporter.report_warning("assign-to-import", span, text);
            }
            // Only a top-level constant becomes a `var`, which would accept the assignment.
            BindingKind::Const if is_bundled && binding.scope == ScopeId::MODULE => {
                self.reporter.report_error(span, format!("Cannot assign to \"{name}\" because it is a constant"));
            }
            BindingKind::Const => {
                let text = format!("This assignment will throw because \"{name}\" is a constant");
                self.reporter.report_warning("assign-to-constant", span, text);
            }
            _ => {}
        }
    }

    /// Reports an assignment to a member of a namespace import, or to the CommonJS exports in an ES module.
    pub(super) fn check_member_assignment(&mut self, target: &MemberExpr) {
        let (Expr::Ident(object), Some(name)) = (&*target.obj, ast::get_static_property(&target.prop)) else { return };
        if self.input.options.bundle && self.scopes.has_flag(object, BindingFlags::NAMESPACE) {
            self.reporter.report_error(target.prop.span(), format!("Cannot assign to import \"{name}\""));
        } else if object.is_unbound()
            && self.module.is_certainly_esm
            && self.input.get_format() != Format::Preserve
            && !self.is_in_dead_code
            && (object.sym == "exports" || object.sym == "module" && name == "exports")
        {
            let text = format!(
                "The CommonJS \"{}\" variable is treated as a global variable in an ECMAScript module \
                 and may not work as expected",
                object.sym
            );
            self.reporter.report_warning("commonjs-variable-in-esm", object.span, text);
        }
    }
}

/// Whether `expr` is a comparison, arithmetic or a negation. Before `??`, that indicates missing parentheses.
fn is_never_nullish(expr: &Expr) -> bool {
    match expr {
        Expr::Bin(binary) => !binary.op.may_short_circuit(),
        Expr::Unary(unary) => unary.op != UnaryOp::Void && fold::get_truthiness(&unary.arg).is_none(),
        _ => false,
    }
}
