//! A read-only traversal that finds the features that a module uses, and reports those that cannot be lowered.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::common::{BytePos, Span};
use swc_core::ecma::ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::{classes, expressions, queries};
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::escape;
use crate::js::ast::*;
use crate::js::semantic::scopes::{BindingId, BindingKind, Scopes};
use crate::js::{CompileInput, span_to_range};
use crate::options::Format;
use crate::options::target::{Feature, FeatureSet};

#[derive(Default)]
pub(super) struct FeatureUsage {
    pub features: FeatureSet,
    pub has_super_property: bool,
    pub has_super_call_in_arrow: bool,
    pub has_derived_class: bool,
    pub has_class_in_loop: bool,
    /// An optional chain contains a private name, or calls a private or `super` method.
    pub has_class_member_in_chain: bool,
    /// The binding and position of each reference that is always evaluated in the temporal dead zone.
    pub tdz_references: FxHashSet<(BindingId, BytePos)>,
}

impl FeatureUsage {
    pub fn analyze_module(
        module: &Module,
        scopes: &Scopes,
        input: CompileInput,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let target = &input.options.target;
        let lowers_tdz = !target.supports(Feature::ConstAndLet) || !target.supports(Feature::DefaultArgument);
        let is_lexical =
            |kind| matches!(kind, BindingKind::Let | BindingKind::Const | BindingKind::Class | BindingKind::Parameter);
        let bindings = if lowers_tdz { scopes.bindings.as_slice() } else { &[] };
        let mut analyzer = UsageAnalyzer {
            usage: Self::default(),
            scopes,
            input,
            diagnostics,
            nesting: Nesting::default(),
            function_count: 0,
            is_uninitialized: bindings.iter().map(|binding| is_lexical(binding.kind)).collect(),
            pending_references: FxHashMap::default(),
        };
        module.visit_with(&mut analyzer);
        analyzer.usage
    }
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    function_index: u32,
    in_arrow: bool,
    in_loop: bool,
}

struct UsageAnalyzer<'a, 'm> {
    usage: FeatureUsage,
    scopes: &'a Scopes,
    input: CompileInput<'a>,
    diagnostics: &'m mut Vec<Diagnostic>,
    nesting: Nesting,
    function_count: u32,
    /// Indexed by `BindingId`. Empty if the target checks the temporal dead zone natively.
    is_uninitialized: Vec<bool>,
    /// The function index and position of each reference that precedes its declaration.
    pending_references: FxHashMap<BindingId, Vec<(u32, BytePos)>>,
}

impl UsageAnalyzer<'_, '_> {
    fn record_feature(&mut self, feature: Feature) {
        self.usage.features.set(feature, true);
    }

    fn is_unsupported(&self, feature: Feature) -> bool {
        !self.input.options.target.supports(feature)
    }

    fn format_unavailable(&self, subject: &str) -> String {
        format!("{subject} not available in {}", self.input.options.target.description)
    }

    fn require_feature(&mut self, feature: Feature, subject: &str, span: Span) {
        if self.is_unsupported(feature) {
            self.diagnostics.push(self.input.create_error(span, self.format_unavailable(subject)));
        }
    }

    fn report_warning(&mut self, id: &str, text: String, span: Span) -> &mut Diagnostic {
        self.diagnostics
            .push(Diagnostic::warning(id, text).with_location(self.input.source.get_location(span_to_range(span))));
        self.diagnostics.last_mut().expect("a diagnostic was just pushed")
    }

    fn visit_function_scope(&mut self, in_arrow: bool, node: &impl VisitWith<Self>) {
        self.function_count += 1;
        let inner = Nesting { function_index: self.function_count, in_arrow, in_loop: false };
        let outer = std::mem::replace(&mut self.nesting, inner);
        node.visit_children_with(self);
        self.nesting = outer;
    }

    fn record_function(&mut self, is_async: bool, is_generator: bool) {
        match (is_async, is_generator) {
            (true, true) => self.record_feature(Feature::AsyncGenerator),
            (true, false) => self.record_feature(Feature::AsyncAwait),
            (false, true) => self.record_feature(Feature::Generator),
            (false, false) => {}
        }
    }

    fn record_parameter(&mut self, parameter: &Pat) {
        match parameter {
            Pat::Assign(_) => self.record_feature(Feature::DefaultArgument),
            Pat::Rest(_) => self.record_feature(Feature::RestArgument),
            _ => {}
        }
    }

    fn record_operator(&mut self, op: BinaryOp) {
        match op {
            BinaryOp::Exp => self.record_feature(Feature::ExponentOperator),
            BinaryOp::NullishCoalescing => self.record_feature(Feature::NullishCoalescing),
            _ => {}
        }
    }

    #[inline]
    fn record_reference(&mut self, ident: &Ident) {
        let Some(id) = ident.binding_id() else { return };
        if self.is_uninitialized.get(id.index()) != Some(&true) {
            return;
        }
        if ident.span != self.scopes[id].span {
            return self.pending_references.entry(id).or_default().push((self.nesting.function_index, ident.span.lo));
        }
        self.is_uninitialized[id.index()] = false;
        for (function_index, position) in self.pending_references.remove(&id).unwrap_or_default() {
            if function_index == self.nesting.function_index && !position.is_dummy() {
                self.usage.tdz_references.insert((id, position));
            }
        }
    }

    #[inline(never)]
    fn check_literal(&mut self, literal: &Lit) {
        match literal {
            Lit::BigInt(value) if self.is_unsupported(Feature::Bigint) => {
                self.record_feature(Feature::Bigint);
                let text = self.format_unavailable("Big integer literals are") + " and may crash at run-time";
                let is_in_node_modules = self.input.source.is_in_node_modules();
                self.report_warning("bigint", text, value.span).severity =
                    if is_in_node_modules { Severity::Debug } else { Severity::Warning };
            }
            Lit::Regex(regex) => {
                let Some((feature, subject)) =
                    expressions::find_unsupported_regexp_feature(regex, &self.input.options.target)
                else {
                    return;
                };
                self.record_feature(feature);
                let diagnostic =
                    self.report_warning("unsupported-regexp", self.format_unavailable(subject), regex.span);
                let note = "It is written as \"new RegExp()\", which needs a polyfill to work on such an engine.";
                *diagnostic =
                    Diagnostic { severity: Severity::Debug, ..std::mem::take(diagnostic) }.with_note(note, None);
            }
            _ => {}
        }
    }

    /// Only unbundled ES module output contains string names: the linker resolves them, and other formats convert
    /// them to properties.
    fn check_export_name(&mut self, name: &ModuleExportName) {
        if let ModuleExportName::Str(name) = name
            && !self.input.options.bundle
            && self.input.options.format.keeps_module_syntax()
            && name.value.as_str().is_none_or(|text| !escape::is_identifier_name(text))
        {
            self.require_feature(
                Feature::ArbitraryModuleNamespaceNames,
                "Strings as import and export names are",
                name.span,
            );
        }
    }

    fn check_import_phase(&mut self, phase: ImportPhase, span: Span) {
        match phase {
            ImportPhase::Defer => self.require_feature(Feature::ImportDefer, "Deferred imports are", span),
            ImportPhase::Source => self.require_feature(Feature::ImportSource, "Source phase imports are", span),
            ImportPhase::Evaluation => {}
        }
    }
}

impl Visit for UsageAnalyzer<'_, '_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(ident) => return self.record_reference(ident),
            Expr::Lit(literal) => return self.check_literal(literal),
            Expr::Bin(binary) => self.record_operator(binary.op),
            Expr::Assign(assignment) => {
                if assignment.op.may_short_circuit() {
                    self.record_feature(Feature::LogicalAssignment);
                }
                if let Some(op) = assignment.op.to_update() {
                    self.record_operator(op);
                }
            }
            Expr::Call(_) => {
                self.usage.has_super_call_in_arrow |= self.nesting.in_arrow && queries::is_super_call(expr)
            }
            Expr::OptChain(chain) => {
                self.record_feature(Feature::OptionalChain);
                self.usage.has_class_member_in_chain |= match &*chain.base {
                    OptChainBase::Member(member) => member.prop.is_private_name(),
                    OptChainBase::Call(call) => {
                        call.callee.is_super_prop()
                            || call.callee.as_member().is_some_and(|member| member.prop.is_private_name())
                    }
                };
            }
            // ES5 also forbids duplicate keys.
            Expr::Object(object) if object.props.len() > 1 => self.record_feature(Feature::ObjectExtensions),
            Expr::Tpl(_) => self.record_feature(Feature::TemplateLiteral),
            Expr::TaggedTpl(tagged) => {
                self.record_feature(Feature::TemplateLiteral);
                if expressions::has_invalid_escape(&tagged.tpl) {
                    self.record_feature(expressions::INVALID_TEMPLATE_ESCAPES);
                }
            }
            Expr::MetaProp(meta) if meta.kind == MetaPropKind::NewTarget => self.record_feature(Feature::NewTarget),
            Expr::PrivateName(_) => self.record_feature(Feature::ClassPrivateBrandCheck),
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_super_prop_expr(&mut self, member: &SuperPropExpr) {
        self.usage.has_super_property = true;
        member.visit_children_with(self);
    }

    fn visit_expr_or_spread(&mut self, item: &ExprOrSpread) {
        if item.spread.is_some() {
            self.record_feature(Feature::ArraySpread);
            self.record_feature(Feature::RestArgument);
        }
        self.visit_expr(&item.expr);
    }

    fn visit_prop_or_spread(&mut self, prop: &PropOrSpread) {
        match prop.as_prop().map(|prop| &**prop) {
            None => self.record_feature(Feature::ObjectRestSpread),
            Some(Prop::Method(_)) => self.record_feature(Feature::ObjectExtensions),
            Some(Prop::Getter(_) | Prop::Setter(_)) => self.record_feature(Feature::ObjectAccessors),
            Some(_) => {}
        }
        prop.visit_children_with(self);
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        match key {
            PropName::Computed(key) => {
                self.record_feature(Feature::ObjectExtensions);
                self.visit_expr(&key.expr);
            }
            PropName::BigInt(_) => self.record_feature(Feature::Bigint),
            _ => {}
        }
    }

    fn visit_function(&mut self, function: &Function) {
        self.record_function(function.is_async, function.is_generator);
        for param in &function.params {
            self.record_parameter(&param.pat);
        }
        self.visit_function_scope(false, function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.record_feature(Feature::Arrow);
        self.record_function(arrow.is_async, false);
        for param in &arrow.params {
            self.record_parameter(param);
        }
        self.visit_function_scope(true, arrow);
    }

    fn visit_class(&mut self, class: &Class) {
        self.record_feature(Feature::Class);
        self.usage.has_derived_class |= class.super_class.is_some();
        self.usage.has_class_in_loop |= self.nesting.in_loop;
        class.visit_children_with(self);
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        if let Some(feature) = classes::get_member_feature(member) {
            self.record_feature(feature);
        }
        if let ClassMember::Constructor(constructor) = member {
            for param in &constructor.params {
                match param {
                    ParamOrTsParamProp::Param(param) => self.record_parameter(&param.pat),
                    ParamOrTsParamProp::TsParamProp(_) => self.record_feature(Feature::DefaultArgument),
                }
            }
        }
        self.visit_function_scope(false, member);
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.record_feature(Feature::Decorators);
        if self.input.syntax.is_typescript() && self.input.file.experimental_decorators {
            // Experimental decorators are evaluated after the class is initialized, so they may reference it.
            self.visit_function_scope(false, decorator);
        } else {
            self.visit_expr(&decorator.expr);
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        let was_in_loop = self.nesting.in_loop;
        self.nesting.in_loop |= is_loop(stmt);
        match stmt {
            Stmt::ForIn(ForInStmt { left, right, body, .. }) | Stmt::ForOf(ForOfStmt { left, right, body, .. }) => {
                if let Stmt::ForOf(for_of) = stmt {
                    self.record_feature(if for_of.is_await { Feature::ForAwait } else { Feature::ForOf });
                }
                self.visit_expr(right);
                left.visit_with(self);
                self.visit_stmt(body);
            }
            _ => stmt.visit_children_with(self),
        }
        self.nesting.in_loop = was_in_loop;
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        if block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Decl(Decl::Fn(_)))) {
            self.record_feature(Feature::ConstAndLet);
        }
        block.visit_children_with(self);
    }

    fn visit_switch_case(&mut self, case: &SwitchCase) {
        if case.cons.iter().any(|stmt| matches!(stmt, Stmt::Decl(Decl::Fn(_)))) {
            self.record_feature(Feature::ConstAndLet);
        }
        case.visit_children_with(self);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        if clause.param.is_none() {
            self.record_feature(Feature::OptionalCatchBinding);
        }
        clause.visit_children_with(self);
    }

    fn visit_var_decl(&mut self, decl: &VarDecl) {
        if decl.kind != VarDeclKind::Var {
            self.record_feature(Feature::ConstAndLet);
        }
        decl.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, decl: &UsingDecl) {
        self.record_feature(Feature::Using);
        decl.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        declarator.init.visit_with(self);
        declarator.name.visit_with(self);
    }

    fn visit_assign_pat(&mut self, default: &AssignPat) {
        self.visit_expr(&default.right);
        default.left.visit_with(self);
    }

    fn visit_class_decl(&mut self, decl: &ClassDecl) {
        self.visit_class(&decl.class);
        self.record_reference(&decl.ident);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.record_reference(&name.id);
    }

    fn visit_array_pat(&mut self, pattern: &ArrayPat) {
        self.record_feature(Feature::Destructuring);
        pattern.visit_children_with(self);
    }

    fn visit_object_pat(&mut self, pattern: &ObjectPat) {
        self.record_feature(Feature::Destructuring);
        if pattern.props.last().is_some_and(ObjectPatProp::is_rest) {
            self.record_feature(Feature::ObjectRestSpread);
        }
        pattern.visit_children_with(self);
    }

    fn visit_rest_pat(&mut self, rest: &RestPat) {
        if matches!(*rest.arg, Pat::Array(_) | Pat::Object(_)) {
            self.record_feature(Feature::NestedRestBinding);
        }
        rest.arg.visit_with(self);
    }

    fn visit_import_decl(&mut self, import: &ImportDecl) {
        // The linker checks the imports that stay external.
        if !self.input.options.bundle {
            self.check_import_phase(import.phase, import.span);
        }
        import.specifiers.visit_with(self);
    }

    fn visit_import(&mut self, import: &Import) {
        self.check_import_phase(import.phase, import.span);
    }

    fn visit_export_namespace_specifier(&mut self, specifier: &ExportNamespaceSpecifier) {
        if self.input.options.format == Format::Preserve {
            self.record_feature(Feature::ExportStarAs);
        }
        self.check_export_name(&specifier.name);
    }

    fn visit_module_export_name(&mut self, name: &ModuleExportName) {
        self.check_export_name(name);
    }
}
