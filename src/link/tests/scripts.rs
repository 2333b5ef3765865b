//! Tree shaking, wrapping and renaming within one chunk.

use serde_json::json;

use super::{assert_in_order, link_modules};

/// Returns the output of `entry.js` without whitespace.
fn link_compact(modules: &[(&str, &str)]) -> String {
    link_modules(modules, json!({ "minifyWhitespace": true })).get_text("entry.js").trim_end().to_owned()
}

#[test]
fn tree_shaking_keeps_used_exports_and_side_effects() {
    let code = link_compact(&[
        ("entry.js", "import { used } from './lib.js'; used()"),
        ("lib.js", "function helper() {} export function used() { helper() } export function unused() {} effect()"),
    ]);
    assert_eq!(code, "function helper(){}function used(){helper()}effect();used();");
}

#[test]
fn tree_shaking_drops_an_unused_module_of_a_package_without_side_effects() {
    let code = link_compact(&[
        ("entry.js", "import { a } from 'pkg'; log(a)"),
        ("node_modules/pkg/package.json", r#"{ "sideEffects": false }"#),
        ("node_modules/pkg/index.js", "export { a } from './a.js'; export { b } from './b.js'"),
        ("node_modules/pkg/a.js", "export const a = createA()"),
        ("node_modules/pkg/b.js", "export const b = createB()"),
    ]);
    assert_in_order(&code, &["a=createA()", "log(a)"]);
    assert!(!code.contains("createB"), "{code}");
}

#[test]
fn a_namespace_object_exists_only_if_it_escapes() {
    let library = ("lib.js", "export let a = f(); export function b() {}");
    let code = link_compact(&[("entry.js", "import * as ns from './lib.js'; log(ns.a)"), library]);
    assert!(code.ends_with("log(a);") && !code.contains("function b"), "{code}");
    let code = link_compact(&[("entry.js", "import * as ns from './lib.js'; log(ns)"), library]);
    assert_in_order(&code, &["function b", "log(lib_exports)"]);
}

#[test]
fn a_commonjs_module_is_wrapped() {
    let code = link_compact(&[("entry.js", "import { a } from './lib.js'; log(a)"), ("lib.js", "exports.a = 1")]);
    assert_in_order(&code, &["require_lib=__commonJS(", "exports.a=1", "require_lib()", "log(import_lib.a)"]);
}

#[test]
fn a_required_es_module_and_its_dependencies_are_evaluated_lazily() {
    let code = link_compact(&[
        ("entry.js", "if (condition) require('./lib.js')"),
        ("lib.js", "import './dependency.js'; export let a = f()"),
        ("dependency.js", "effect(); export {}"),
    ]);
    let expected =
        ["init_dependency=__esm(", "effect()", "init_lib=__esm(", "init_dependency()", "a=f()", "init_lib()"];
    assert_in_order(&code, &expected);
}

#[test]
fn colliding_top_level_names_get_suffixes() {
    let code = link_compact(&[
        ("entry.js", "import './a.js'; import './b.js'"),
        ("a.js", "function name() {} log({ name })"),
        ("b.js", "function name() {} log({ name })"),
    ]);
    assert_eq!(code, "function name(){}log({name});function name2(){}log({name:name2});");
}

#[test]
fn a_top_level_name_does_not_capture_a_global_of_another_module() {
    let code = link_compact(&[
        ("entry.js", "import { get } from './lib.js'; get(fetch)"),
        ("lib.js", "function fetch() {} export { fetch as get }"),
    ]);
    assert_eq!(code, "function fetch2(){}fetch2(fetch);");
}

#[test]
fn a_parameter_does_not_capture_an_aliased_import() {
    let code = link_compact(&[
        ("entry.js", "import { value as alias } from './lib.js'; log(value => alias(value))"),
        ("lib.js", "export function value() {}"),
    ]);
    assert_eq!(code, "function value2(){}log(value=>value2(value));");
}

#[test]
fn a_missing_export_is_reported_once_for_all_entries() {
    let modules = [
        ("entry1.js", "import './shared.js'"),
        ("entry2.js", "import './shared.js'"),
        ("shared.js", "import { missing } from './lib.js'; missing()"),
        ("lib.js", "export {}"),
    ];
    let files = link_modules(&modules, json!({}));
    assert_eq!(files.diagnostics, [r#"No matching export in "lib.js" for import "missing""#]);
    assert!(files.texts.is_empty());
}
