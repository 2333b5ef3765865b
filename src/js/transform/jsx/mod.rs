//! Converts JSX to calls of the classic factory or the automatic runtime.

mod preserve;

use swc_core::atoms::{Atom, atom};
use swc_core::common::{DUMMY_SP, Span, Spanned, util::take::Take};
use swc_core::ecma::ast::*;

use super::define;
use crate::base::escape;
use crate::base::source::{Source, TextRange};
use crate::js::ast::{self, HasBinding, HasPurity};
use crate::js::parse::comments::Comments;
use crate::js::semantic::bind::Binder;
use crate::js::semantic::scopes::ScopeId;
use crate::js::{CompileInput, span_to_range};
use crate::options::{Format, JsxMode};

#[derive(Default)]
pub(crate) struct JsxState<'a> {
    mode: JsxMode,
    factory: &'a str,
    fragment: &'a str,
    import_source: &'a str,
    runtime_specifier: String,
    /// The scope of the innermost constructor, in which `jsxDEV` must not get `this` because it may be uninitialized.
    pub constructor_scope: Option<ScopeId>,
    /// The offset and the UTF-16 column of the previous element, so that the columns on one line take linear time.
    previous_offset: u32,
    previous_column: usize,
}

impl<'a> JsxState<'a> {
    /// Applies the pragmas in `comments` on top of the file's options.
    pub fn new(input: CompileInput<'a>, comments: &Comments) -> Self {
        if !input.syntax.has_jsx() {
            return Self::default();
        }
        let options = &input.file.jsx;
        let pragmas = &comments.jsx_pragmas;
        let get_pragma = |range: Option<TextRange>| Some(&input.source.text[range?.to_range()]);
        let mode = match get_pragma(pragmas.runtime) {
            Some("automatic") if options.mode != JsxMode::Preserve => JsxMode::Automatic,
            Some("classic") if options.mode != JsxMode::Preserve => JsxMode::Transform,
            _ => options.mode,
        };
        let import_source = get_pragma(pragmas.import_source).or(options.import_source.as_deref()).unwrap_or("react");
        Self {
            mode,
            factory: get_pragma(pragmas.factory).or(options.factory.as_deref()).unwrap_or("React.createElement"),
            fragment: get_pragma(pragmas.fragment).or(options.fragment.as_deref()).unwrap_or("React.Fragment"),
            import_source,
            runtime_specifier: format!("{import_source}/jsx-{}runtime", if options.development { "dev-" } else { "" }),
            ..Self::default()
        }
    }

    /// Returns the `source` argument of `jsxDEV` for the element at `span`.
    fn create_source_position(&mut self, span: Span, source: &Source) -> Expr {
        let offset = span_to_range(span).start;
        let (line, line_prefix) = source.get_line_prefix(offset);
        let column = if let Some(distance) = offset.checked_sub(self.previous_offset)
            && let Some(counted_bytes) = line_prefix.len().checked_sub(distance as usize)
        {
            self.previous_column + line_prefix[counted_bytes..].encode_utf16().count()
        } else {
            line_prefix.encode_utf16().count()
        };
        (self.previous_offset, self.previous_column) = (offset, column);
        let create_property =
            |name: &str, value| ast::key_value_property(IdentName::new(name.into(), span).into(), value);
        ast::multiline_object(vec![
            create_property("fileName", ast::string_literal_at(source.display_path.as_str(), span)),
            create_property("lineNumber", ast::number_literal(line as f64, span)),
            create_property("columnNumber", ast::number_literal(column as f64 + 1.0, span)),
        ])
    }
}

/// An element or a fragment whose parts are converted and bound.
struct Element {
    span: Span,
    tag: Expr,
    props: ObjectLit,
    /// The index in `props` of the last `key` attribute.
    key_index: Option<usize>,
    has_key_after_spread: bool,
    children: Vec<ExprOrSpread>,
}

impl Binder<'_> {
    /// Converts and binds `expr`, a JSX element or fragment.
    pub fn transform_jsx(&mut self, expr: &mut Expr) {
        if self.jsx.mode == JsxMode::Preserve || !self.is_first_pass() {
            return self.bind_preserved_jsx(expr);
        }
        let (span, opening, children) = match expr.take() {
            Expr::JSXElement(element) => (element.span, Some(element.opening), element.children),
            Expr::JSXFragment(fragment) => (fragment.span, None, fragment.children),
            _ => return,
        };
        let is_automatic = self.jsx.mode == JsxMode::Automatic;
        // Computed before the children are converted, so that the offsets are in source order.
        let source_position = if is_automatic && self.input.file.jsx.development {
            Some(self.jsx.create_source_position(span, self.input.source))
        } else {
            None
        };
        let element = self.convert_element(span, opening, children);
        // With the automatic runtime, a `key` in a spread would override a later `key` attribute.
        let call = if is_automatic && !element.has_key_after_spread {
            self.create_automatic_call(element, source_position)
        } else {
            self.create_classic_call(element)
        };
        *expr = call.with_pure(!self.input.file.jsx.side_effects && !self.input.options.ignore_annotations).into();
    }

    /// `opening` is `None` for a fragment.
    fn convert_element(
        &mut self,
        span: Span,
        opening: Option<JSXOpeningElement>,
        children: Vec<JSXElementChild>,
    ) -> Element {
        let (tag, attributes, props_span) = match opening {
            Some(opening) => {
                let props_span = opening.span.with_lo(opening.name.span().hi);
                (self.bind_owned_expr(convert_tag(opening.name)), opening.attrs, props_span)
            }
            None if self.jsx.mode == JsxMode::Automatic => {
                (self.import_from_runtime("Fragment", span), Vec::new(), DUMMY_SP)
            }
            None => (self.create_pragma_reference(self.jsx.fragment, span), Vec::new(), DUMMY_SP),
        };
        // The extra slot is for `children`.
        let mut props = Vec::with_capacity(attributes.len() + 1);
        let mut key_index = None;
        let mut has_spread = false;
        let mut has_key_after_spread = false;
        for attribute in attributes {
            match attribute {
                JSXAttrOrSpread::SpreadElement(mut spread) => {
                    has_spread = true;
                    self.bind_expr(&mut spread.expr);
                    props.push(spread.into());
                }
                JSXAttrOrSpread::JSXAttr(attribute) => {
                    if matches!(&attribute.name, JSXAttrName::Ident(name) if name.sym == "key") {
                        key_index = Some(props.len());
                        has_key_after_spread |= has_spread;
                    }
                    props.push(self.convert_attribute(attribute));
                }
            }
        }
        let children = children.into_iter().filter_map(|child| self.convert_child(child)).collect();
        Element { span, tag, props: ObjectLit { span: props_span, props }, key_index, has_key_after_spread, children }
    }

    /// `createElement(tag, props, ...children)`
    fn create_classic_call(&mut self, Element { span, tag, props, mut children, .. }: Element) -> CallExpr {
        let callee = if self.jsx.mode == JsxMode::Automatic {
            self.generated_imports.create_reference(self.jsx.import_source, "createElement", span, &mut self.scopes)
        } else {
            self.create_pragma_reference(self.jsx.factory, span)
        };
        let props = if props.props.is_empty() { Expr::Lit(Null { span }.into()) } else { props.into() };
        let mut call = ast::call_node(callee, [tag, props], span);
        call.args.append(&mut children);
        call
    }

    /// `jsx(tag, props, key)`, or with a `source_position`, `jsxDEV(tag, props, key, isStatic, source, this)`.
    fn create_automatic_call(&mut self, element: Element, source_position: Option<Expr>) -> CallExpr {
        let Element { span, tag, mut props, key_index, mut children, .. } = element;
        let key = key_index.and_then(|index| Some(*props.props.remove(index).prop()?.key_value()?.value));
        let has_static_children = children.len() > 1 || children.iter().any(|child| child.spread.is_some());
        let children = if has_static_children {
            Some(ast::multiline_array(children))
        } else {
            children.pop().map(|child| *child.expr)
        };
        if let Some(children) = children {
            props.props.push(ast::key_value_property(IdentName::new(atom!("children"), DUMMY_SP).into(), children));
        }
        let mut args = vec![tag, props.into()];
        let function_name = if let Some(source_position) = source_position {
            let key = key.unwrap_or_else(|| ast::undefined_expr_at(span));
            args.extend([key, ast::boolean_literal(has_static_children), source_position]);
            if self.can_pass_this() {
                args.push(ThisExpr { span }.into());
            }
            "jsxDEV"
        } else {
            args.extend(key);
            if has_static_children { "jsxs" } else { "jsx" }
        };
        ast::call_node(self.import_from_runtime(function_name, span), args, span)
    }

    fn can_pass_this(&self) -> bool {
        if self.scopes.has_top_level_this() {
            self.input.get_format() == Format::Preserve
        } else {
            self.jsx.constructor_scope != Some(self.scopes.function.this_scope)
        }
    }

    fn bind_owned_expr(&mut self, mut expr: Expr) -> Expr {
        self.bind_expr(&mut expr);
        expr
    }

    fn import_from_runtime(&mut self, export_name: &str, element_span: Span) -> Expr {
        let span = ast::get_span_prefix(element_span, 1);
        self.generated_imports.create_reference(&self.jsx.runtime_specifier, export_name, span, &mut self.scopes)
    }

    /// Parses `text`, the factory or the fragment, and binds it in the current scope.
    fn create_pragma_reference(&mut self, text: &str, span: Span) -> Expr {
        let mut segments = text.split('.');
        let expr = if let Some(root) = segments.next()
            && !escape::is_reserved_word(root)
            && text.split('.').all(escape::is_identifier_name)
        {
            segments
                .fold(ast::identifier(root, span).into(), |object, name| ast::member_node(object, name, span).into())
        } else if let Some(value) = define::parse_name_or_literal(text) {
            define::clone_with_span(&value, span)
        } else {
            self.reporter.report_error(span, format!("Invalid JSX factory or fragment: {text:?}"));
            ast::undefined_expr_at(span)
        };
        self.bind_owned_expr(expr)
    }

    fn convert_attribute(&mut self, attribute: JSXAttr) -> PropOrSpread {
        let span = attribute.name.span();
        let create_quoted_key = |name: Atom| PropName::Str(Str { span, value: name.into(), raw: None });
        let mut key = match attribute.name {
            JSXAttrName::Ident(name) if name.sym.contains('-') => create_quoted_key(name.sym),
            JSXAttrName::Ident(name) => PropName::Ident(name),
            JSXAttrName::JSXNamespacedName(name) => create_quoted_key(format_namespaced_name(&name)),
        };
        self.bind_property_key(&mut key);
        let value = match attribute.value {
            None => Expr::Lit(Bool { span, value: true }.into()),
            Some(JSXAttrValue::Str(literal)) => Expr::Lit(literal.into()),
            Some(JSXAttrValue::JSXExprContainer(container)) => match container.expr {
                JSXExpr::Expr(expr) => self.bind_owned_expr(*expr),
                JSXExpr::JSXEmptyExpr(empty) => ast::undefined_expr_at(empty.span),
            },
            Some(JSXAttrValue::JSXElement(element)) => self.bind_owned_expr(Expr::JSXElement(element)),
            Some(JSXAttrValue::JSXFragment(fragment)) => self.bind_owned_expr(fragment.into()),
        };
        ast::key_value_property(key, value)
    }

    /// Returns `None` for empty text and for `{}`.
    fn convert_child(&mut self, child: JSXElementChild) -> Option<ExprOrSpread> {
        let (spread, mut expr) = match child {
            JSXElementChild::JSXText(text) if text.value.is_empty() => return None,
            JSXElementChild::JSXText(text) => (None, Box::new(ast::string_literal_at(text.value, text.span))),
            JSXElementChild::JSXExprContainer(container) => match container.expr {
                JSXExpr::Expr(expr) => (None, expr),
                JSXExpr::JSXEmptyExpr(_) => return None,
            },
            JSXElementChild::JSXSpreadChild(spread) => (Some(spread.span), spread.expr),
            JSXElementChild::JSXElement(element) => (None, Box::new(Expr::JSXElement(element))),
            JSXElementChild::JSXFragment(fragment) => (None, Box::new(fragment.into())),
        };
        self.bind_expr(&mut expr);
        Some(ExprOrSpread { spread, expr })
    }
}

/// Whether the tag `name` refers to a variable rather than to an intrinsic element such as `div`.
fn is_component_name(name: &Ident) -> bool {
    !name.is_unresolved() || !name.sym.starts_with(|c: char| c.is_ascii_lowercase()) && !name.sym.contains('-')
}

fn format_namespaced_name(name: &JSXNamespacedName) -> Atom {
    format!("{}:{}", name.ns.sym, name.name.sym).into()
}

fn convert_tag(name: JSXElementName) -> Expr {
    match name {
        JSXElementName::Ident(ident) if is_component_name(&ident) || ident.sym == "this" => convert_tag_root(ident),
        JSXElementName::Ident(ident) => ast::string_literal_at(ident.sym, ident.span),
        JSXElementName::JSXMemberExpr(member) => convert_tag_member(member),
        JSXElementName::JSXNamespacedName(name) => ast::string_literal_at(format_namespaced_name(&name), name.span),
    }
}

fn convert_tag_root(ident: Ident) -> Expr {
    if ident.sym == "this" { ThisExpr { span: ident.span }.into() } else { ident.into() }
}

fn convert_tag_member(member: JSXMemberExpr) -> Expr {
    let object = match member.obj {
        JSXObject::Ident(ident) => convert_tag_root(ident),
        JSXObject::JSXMemberExpr(inner) => convert_tag_member(*inner),
    };
    MemberExpr { span: member.span, obj: Box::new(object), prop: member.prop.into() }.into()
}
