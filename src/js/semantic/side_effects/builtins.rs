//! The globals that can be read, called or constructed without side effects.

use swc_core::ecma::ast::{Expr, ExprOrSpread, Lit, MemberProp};

use crate::js::ast::get_global_name;
use crate::js::semantic::fold::Types;

/// Splits `a.b` or `a["b"]` into `a` and `"b"`.
fn split_member(expr: &Expr) -> Option<(&Expr, &str)> {
    let member = expr.as_member()?;
    let name = match &member.prop {
        MemberProp::Ident(name) => &name.sym,
        MemberProp::Computed(key) => key.expr.as_lit()?.as_str()?.value.as_str()?,
        MemberProp::PrivateName(_) => return None,
    };
    Some((&member.obj, name))
}

/// Splits `A.b` into `"A"` and `"b"`, if `A` is a global.
pub(crate) fn get_global_member(expr: &Expr) -> Option<(&str, &str)> {
    let (object, name) = split_member(expr)?;
    Some((get_global_name(object)?, name))
}

#[rustfmt::skip]
pub(crate) fn is_error_class(name: &str) -> bool {
    matches!(name, "Error" | "EvalError" | "RangeError" | "ReferenceError" | "SyntaxError" | "TypeError" | "URIError")
}

#[rustfmt::skip]
fn is_number_array_class(name: &str) -> bool {
    matches!(name, "Float32Array" | "Float64Array" | "Int8Array" | "Int16Array" | "Int32Array" | "Uint8Array"
        | "Uint8ClampedArray" | "Uint16Array" | "Uint32Array")
}

/// The standard built-in objects, whose properties can be read without side effects.
#[rustfmt::skip]
fn is_standard_object(name: &str) -> bool {
    is_error_class(name) || is_number_array_class(name) || matches!(name,
        "AggregateError" | "Array" | "ArrayBuffer" | "BigInt" | "BigInt64Array" | "BigUint64Array" | "Boolean"
        | "DataView" | "Date" | "FinalizationRegistry" | "Function" | "Intl" | "JSON" | "Map" | "Math" | "Number"
        | "Object" | "Promise" | "Proxy" | "Reflect" | "RegExp" | "Set" | "String" | "Symbol" | "WeakMap" | "WeakRef"
        | "WeakSet" | "console")
}

#[rustfmt::skip]
pub(super) fn is_standard_global(name: &str) -> bool {
    is_standard_object(name) || matches!(name,
        "Infinity" | "NaN" | "undefined" | "globalThis" | "decodeURI" | "decodeURIComponent" | "encodeURI"
        | "encodeURIComponent" | "escape" | "unescape" | "isFinite" | "isNaN" | "parseFloat" | "parseInt")
}

/// Common globals of browsers and Node. Reading one has no side effects, but throws in a host that lacks it.
#[rustfmt::skip]
pub(super) fn is_host_global(name: &str) -> bool {
    ((name.starts_with("HTML") || name.starts_with("SVG")) && name.ends_with("Element")) || matches!(name,
        "AbortController" | "AbortSignal" | "Blob" | "CustomEvent" | "DOMException" | "Document" | "DocumentFragment"
        | "Element" | "Event" | "EventTarget" | "File" | "FileReader" | "FormData" | "Headers" | "Image"
        | "IntersectionObserver" | "KeyboardEvent" | "MessageChannel" | "MouseEvent" | "MutationObserver" | "Node"
        | "ReadableStream" | "Request" | "ResizeObserver" | "Response" | "ShadowRoot" | "Text" | "TextDecoder"
        | "TextEncoder" | "TransformStream" | "URL" | "URLSearchParams" | "WebAssembly" | "WebSocket" | "Worker"
        | "WritableStream" | "XMLHttpRequest" | "atob" | "btoa" | "cancelAnimationFrame" | "clearInterval"
        | "clearTimeout" | "crypto" | "document" | "fetch" | "history" | "location" | "navigator" | "performance"
        | "queueMicrotask" | "requestAnimationFrame" | "self" | "setInterval" | "setTimeout" | "structuredClone"
        | "window")
}

/// Whether `expr` reads a built-in such as `Math.max` or `Object.prototype.toString`. Prototypes with throwing getters
/// are excluded.
pub(super) fn is_standard_member(expr: &Expr) -> bool {
    let Some((object, name)) = split_member(expr) else { return false };
    if matches!(name, "arguments" | "caller") {
        return false;
    }
    match get_global_member(object) {
        Some(("Array" | "Boolean" | "Date" | "Error" | "Function" | "Number" | "Object" | "String", "prototype")) => {
            true
        }
        Some(("RegExp", "prototype")) => matches!(name, "exec" | "test" | "toString"),
        Some(_) => false,
        None => get_global_name(object).is_some_and(is_standard_object),
    }
}

/// Whether converting `expr` to a property key runs no code.
pub(crate) fn is_primitive_key(expr: &Expr) -> bool {
    let symbol = expr.as_call().and_then(|call| call.callee.as_expr()).map_or(expr, |callee| callee);
    Types::infer(expr).is_subset_of(Types::PRIMITIVE)
        || get_global_name(symbol).is_some_and(|name| name == "Symbol" && expr.is_call())
        || get_global_member(symbol).is_some_and(|(object, _)| object == "Symbol")
}

fn is_coercible_argument(argument: &ExprOrSpread) -> bool {
    argument.spread.is_none() && Types::infer(&argument.expr).is_subset_of(Types::COERCIBLE)
}

/// Whether `expr` is an array literal without elisions whose elements all satisfy `predicate`.
fn is_array_of(expr: &Expr, predicate: impl Fn(&ExprOrSpread) -> bool) -> bool {
    expr.as_array().is_some_and(|array| array.elems.iter().all(|element| element.as_ref().is_some_and(&predicate)))
}

/// Whether calling `callee` has no side effects other than those of evaluating `arguments`.
pub(super) fn is_pure_call(callee: &Expr, arguments: &[ExprOrSpread]) -> bool {
    let are_coercible = || arguments.iter().all(is_coercible_argument);
    if let Some(name) = get_global_name(callee) {
        return name == "Boolean" || (matches!(name, "Number" | "String" | "Symbol") && are_coercible());
    }
    match (get_global_member(callee), arguments) {
        (Some(("Math", name)), _) => name != "sumPrecise" && are_coercible(),
        (Some(("Symbol", "for") | ("Date", "now") | ("String", "fromCharCode")), _) => are_coercible(),
        (Some(("Object", "create")), [prototype]) => {
            Types::infer(&prototype.expr).is_subset_of(Types::NULL | Types::OBJECT)
        }
        (Some(("Object", "freeze" | "seal")), [object]) => matches!(*object.expr, Expr::Object(_) | Expr::Array(_)),
        _ => false,
    }
}

/// Whether `new callee(…)` has no side effects other than those of evaluating `arguments`.
pub(super) fn is_pure_constructor_call(callee: &Expr, arguments: &[ExprOrSpread]) -> bool {
    let Some(name) = get_global_name(callee) else { return false };
    let is_collection = matches!(name, "Map" | "Set" | "WeakMap" | "WeakSet");
    let has_length = is_number_array_class(name) || matches!(name, "Array" | "ArrayBuffer");
    if name == "Date" || name == "Object" || is_error_class(name) {
        return arguments.iter().all(is_coercible_argument);
    }
    match arguments {
        [] => is_collection || has_length,
        [argument] => match &*argument.expr {
            Expr::Lit(Lit::Num(length)) => has_length && f64::from(length.value as u16) == length.value,
            Expr::Array(_) if name == "Set" => true,
            items @ Expr::Array(_) if name == "Map" => {
                is_array_of(items, |entry| entry.spread.is_none() && entry.expr.is_array())
            }
            items @ Expr::Array(_) if is_number_array_class(name) => is_array_of(items, is_coercible_argument),
            Expr::Array(array) => is_collection && array.elems.is_empty(),
            other => is_collection && Types::infer(other).is_subset_of(Types::NULLISH),
        },
        _ => false,
    }
}
