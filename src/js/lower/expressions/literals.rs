//! Lowers template, regular expression and BigInt literals.

use rustc_hash::FxHashSet;
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::options::target::{Feature, Target};

/// Tagged templates may contain invalid escapes since ES2018. `supported` has no name for that, but every engine that
/// has async generators allows it.
pub(in crate::js::lower) const INVALID_TEMPLATE_ESCAPES: Feature = Feature::AsyncGenerator;

pub(in crate::js::lower) fn has_invalid_escape(template: &Tpl) -> bool {
    template.quasis.iter().any(|quasi| quasi.cooked.is_none())
}

pub(super) fn lower_literal(expr: &mut Expr, cx: &Context) {
    match expr {
        Expr::Lit(Lit::BigInt(literal)) if cx.should_lower(Feature::Bigint) => {
            let digits = string_literal(literal.value.to_string());
            *expr = pure_expr(call_expr(cx.reference_global("BigInt"), [digits], literal.span));
        }
        Expr::Lit(Lit::Regex(regex)) if find_unsupported_regexp_feature(regex, &cx.input.options.target).is_some() => {
            let flags = (!regex.flags.is_empty()).then(|| string_literal(regex.flags.clone()));
            let args = [string_literal(regex.exp.clone())].into_iter().chain(flags);
            let call = new_expr(cx.reference_global("RegExp"), args, regex.span);
            *expr = if cx.input.options.tree_shaking { pure_expr(call) } else { call };
        }
        _ => {}
    }
}

/// Returns `"a".concat(b, "c")`. Unlike `+`, `concat` converts each value as a template literal does, and before the
/// next value is evaluated.
pub(super) fn lower_template(template: Tpl) -> Expr {
    let mut quasis = template.quasis.into_iter().map(|quasi| (quasi.cooked.unwrap_or_default(), quasi.span));
    let (head, head_span) = quasis.next().unwrap_or_default();
    let mut result = string_literal_at(head, head_span);
    for (value, (tail, tail_span)) in template.exprs.into_iter().zip(quasis) {
        let tail = (!tail.is_empty()).then(|| string_literal_at(tail, tail_span));
        result = call_expr(member_expr(result, "concat"), [*value].into_iter().chain(tail), template.span);
    }
    result
}

pub(super) fn lower_tagged_template(tagged: TaggedTpl, cache: &Ident) -> Expr {
    let is_pure = tagged.is_pure();
    let Tpl { exprs, quasis, span } = *tagged.tpl;
    let raw: Vec<String> = quasis.iter().map(|quasi| quasi.raw.replace("\r\n", "\n").replace('\r', "\n")).collect();
    let is_raw_same_as_cooked =
        quasis.iter().zip(&raw).all(|(quasi, raw)| quasi.cooked.as_ref().is_some_and(|cooked| *cooked == **raw));
    let cooked =
        array_literal(quasis.into_iter().map(|quasi| quasi.cooked.map_or_else(undefined_expr, string_literal)));
    let raw = (!is_raw_same_as_cooked).then(|| array_literal(raw.into_iter().map(string_literal)));
    let strings = helper_call("__template", [cooked].into_iter().chain(raw), span);
    let strings = binary_expr(BinaryOp::LogicalOr, identifier_expr(cache), assign_variable(cache, strings), span);
    let args = [strings].into_iter().chain(exprs.into_iter().map(|value| *value));
    call_node(*tagged.tag, args, tagged.span).with_pure(is_pure).into()
}

/// Returns the first feature of `regex` that `target` does not support, and the subject for its diagnostic.
pub(in crate::js::lower) fn find_unsupported_regexp_feature(
    regex: &Regex,
    target: &Target,
) -> Option<(Feature, &'static str)> {
    let require = |feature, subject| (!target.supports(feature)).then_some((feature, subject));
    let unsupported_flag = regex.flags.bytes().find_map(|flag| match flag {
        b's' => require(Feature::RegexpDotAllFlag, "The regular expression flag \"s\" is"),
        b'y' => require(Feature::RegexpStickyAndUnicodeFlags, "The regular expression flag \"y\" is"),
        b'u' => require(Feature::RegexpStickyAndUnicodeFlags, "The regular expression flag \"u\" is"),
        b'd' => require(Feature::RegexpMatchIndices, "The regular expression flag \"d\" is"),
        b'v' => require(Feature::RegexpSetNotation, "The regular expression flag \"v\" is"),
        _ => None,
    });
    let is_unicode = regex.flags.contains(['u', 'v']);
    let (mut rest, mut in_class, mut unsupported) = (regex.exp.as_bytes(), false, unsupported_flag);
    let (mut group_names, mut has_escaped_name) = (FxHashSet::default(), false);
    while unsupported.is_none()
        && let [first, tail @ ..] = rest
    {
        unsupported = match rest {
            [b'\\', b'p' | b'P', b'{', ..] if is_unicode => {
                require(Feature::RegexpUnicodePropertyEscapes, "Unicode property escapes in regular expressions are")
            }
            _ if in_class => None,
            [b'\\', b'A' | b'z' | b'Z', ..] if is_unicode => {
                require(Feature::RegexpBufferBoundaries, "Buffer boundaries in regular expressions are")
            }
            [b'(', b'?', b'<', b'=' | b'!', ..] => {
                require(Feature::RegexpLookbehindAssertions, "Lookbehind assertions in regular expressions are")
            }
            [b'(', b'?', b'<', after @ ..] => {
                let name = after.split(|&byte| byte == b'>').next().unwrap_or_default();
                // Names that contain escapes can be equal although their source text differs.
                has_escaped_name |= name.contains(&b'\\');
                let is_duplicate = !group_names.insert(name) || has_escaped_name && group_names.len() > 1;
                match require(Feature::RegexpNamedCaptureGroups, "Named capture groups in regular expressions are") {
                    None if is_duplicate => {
                        require(Feature::RegexpDuplicateNamedGroups, "Duplicate group names in regular expressions are")
                    }
                    unsupported => unsupported,
                }
            }
            [b'(', b'?', b'i' | b'm' | b's' | b'-', ..] => {
                require(Feature::RegexpModifiers, "Modifiers in regular expressions are")
            }
            _ => None,
        };
        in_class = *first == b'[' || in_class && *first != b']';
        rest = if *first == b'\\' { tail.get(1..).unwrap_or_default() } else { tail };
    }
    unsupported
}
