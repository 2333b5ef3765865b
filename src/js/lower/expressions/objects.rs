//! Lowers spread, methods, and computed or duplicate keys in object literals.

use rustc_hash::FxHashMap;
use swc_core::atoms::Wtf8Atom;
use swc_core::common::Span;
use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::js::lower::function_names;
use crate::js::semantic::side_effects;
use crate::options::target::Feature;

pub(super) fn lower_object(expr: &mut Expr, cx: &Context) {
    let Expr::Object(literal) = expr else { return };
    let lowers_keys = cx.should_lower(Feature::ObjectExtensions) || cx.should_lower(Feature::ObjectAccessors);
    let lowers_spread = lowers_keys || cx.should_lower(Feature::ObjectRestSpread);
    if lowers_spread && literal.props.iter().any(PropOrSpread::is_spread) {
        *expr = lower_object_spread(literal.take(), cx);
    } else if lowers_keys {
        *expr = lower_keys(literal.take(), cx);
    }
}

fn lower_object_spread(literal: ObjectLit, cx: &Context) -> Expr {
    let span = literal.span;
    let append_props = |object: Option<Expr>, props: Vec<PropOrSpread>| {
        let sets_prototype = |prop: &PropOrSpread| {
            prop.as_prop().and_then(|prop| prop.as_key_value()).is_some_and(function_names::is_prototype_setter)
        };
        match object {
            Some(object) if props.is_empty() => object,
            Some(object) if props.iter().any(sets_prototype) => define_properties(object, props, span),
            Some(object) => helper_call("__spreadProps", [object, lower_keys(ObjectLit { span, props }, cx)], span),
            None => lower_keys(ObjectLit { span, props }, cx),
        }
    };
    let (mut object, mut pending_props) = (None, Vec::new());
    for prop in literal.props {
        match prop {
            PropOrSpread::Spread(source) => {
                let target = append_props(object, pending_props.take());
                object = Some(helper_call("__spreadValues", [target, *source.expr], span));
            }
            PropOrSpread::Prop(_) => pending_props.push(prop),
        }
    }
    append_props(object, pending_props)
}

/// Keeps the leading properties that the target can parse in `literal`, and defines the others with a helper.
fn lower_keys(mut literal: ObjectLit, cx: &Context) -> Expr {
    const GETTER: u8 = 1;
    const SETTER: u8 = 2;
    let lowers_extensions = cx.should_lower(Feature::ObjectExtensions);
    let checks_duplicates = lowers_extensions && literal.props.len() > 1;
    let capacity = if checks_duplicates { literal.props.len() } else { 0 };
    // For each key, the accessors that are defined so far. A data property counts as both.
    let mut defined_accessors = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
    let first_lowered_index = literal.props.iter_mut().filter_map(PropOrSpread::as_mut_prop).position(|prop| {
        let (key, accessor_bits) = match &**prop {
            Prop::Getter(_) | Prop::Setter(_) if cx.should_lower(Feature::ObjectAccessors) => return true,
            _ if !lowers_extensions => return false,
            Prop::Method(method) if get_static_key(&method.key).is_some_and(|key| key == "__proto__") => {
                return true;
            }
            Prop::KeyValue(KeyValueProp { key, .. }) | Prop::Method(MethodProp { key, .. }) => (key, GETTER | SETTER),
            Prop::Getter(getter) => (&getter.key, GETTER),
            Prop::Setter(setter) => (&setter.key, SETTER),
            Prop::Shorthand(_) | Prop::Assign(_) => return false,
        };
        let Some(name) = get_static_name(key) else { return true };
        if checks_duplicates {
            let defined: &mut u8 = defined_accessors.entry(name).or_default();
            if *defined & accessor_bits != 0 {
                return true;
            }
            *defined |= accessor_bits;
        }
        if let Prop::Method(method) = &mut **prop {
            **prop =
                KeyValueProp { key: method.key.take(), value: Box::new(function_expr(method.function.take())) }.into();
        }
        false
    });
    let Some(split_index) = first_lowered_index else { return literal.into() };
    let (span, rest) = (literal.span, literal.props.split_off(split_index));
    define_properties(literal.into(), rest, span)
}

fn get_static_name(key: &PropName) -> Option<Wtf8Atom> {
    match key {
        PropName::Ident(name) => Some(name.sym.clone().into()),
        PropName::Str(literal) => Some(literal.value.clone()),
        PropName::Num(literal) => Some(ryu_js::Buffer::new().format(literal.value).into()),
        PropName::BigInt(literal) => Some(literal.value.to_string().into()),
        PropName::Computed(_) => None,
    }
}

/// Returns `__defineProps(object, [[key, value, kind], …])`, in which each method is a separate function expression.
pub(in crate::js::lower) fn define_properties(object: Expr, props: Vec<PropOrSpread>, span: Span) -> Expr {
    let mut has_effects = false;
    let entries = props.into_iter().filter_map(|prop| {
        let (key, value, kind) = match prop {
            PropOrSpread::Spread(source) => (null_literal(), *source.expr, Some("spread")),
            PropOrSpread::Prop(prop) => match *prop {
                Prop::KeyValue(pair) if function_names::is_prototype_setter(&pair) => {
                    (null_literal(), *pair.value, Some("prototype"))
                }
                Prop::KeyValue(pair) => {
                    let kind = function_names::is_anonymous(&pair.value).then_some("method");
                    (key_to_expr(pair.key), *pair.value, kind)
                }
                Prop::Method(method) => (key_to_expr(method.key), function_expr(method.function), Some("method")),
                Prop::Getter(getter) => (key_to_expr(getter.key), function_expr(getter.function), Some("get")),
                Prop::Setter(setter) => (key_to_expr(setter.key), function_expr(setter.function), Some("set")),
                Prop::Shorthand(_) | Prop::Assign(_) => return None,
            },
        };
        has_effects |= kind == Some("spread") || !side_effects::is_primitive_key(&key);
        Some(array_literal([key, value].into_iter().chain(kind.map(string_literal))))
    });
    let entries = multiline_array(entries.map(argument));
    let definition = helper_call("__defineProps", [object, entries], span);
    if has_effects { definition } else { pure_expr(definition) }
}
