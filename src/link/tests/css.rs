//! The order of style sheets in a CSS output.

use serde_json::json;

use super::link_modules;

/// Returns `entry.css` without whitespace.
fn link_compact(modules: &[(&str, &str)]) -> String {
    link_modules(modules, json!({ "minifyWhitespace": true })).get_text("entry.css").trim_end().to_owned()
}

#[test]
fn the_last_import_of_a_file_determines_its_position() {
    let css = link_compact(&[
        ("entry.css", "@import 'a.css'; @import 'b.css'; @import 'a.css'; entry { top: 0 }"),
        ("a.css", "a { top: 0 }"),
        ("b.css", "b { top: 0 }"),
    ]);
    assert_eq!(css, "b{top:0}a{top:0}entry{top:0}");
}

#[test]
fn the_first_import_of_a_file_determines_the_order_of_its_layers() {
    let css = link_compact(&[
        ("entry.css", "@import 'a.css'; @import 'b.css'; @import 'a.css';"),
        ("a.css", "@layer x { a { top: 0 } }"),
        ("b.css", "@layer y { b { top: 0 } }"),
    ]);
    assert_eq!(css, "@layer x;@layer y{b{top:0}}@layer x{a{top:0}}");
}

#[test]
fn an_import_that_forms_a_cycle_is_ignored() {
    let css = link_compact(&[
        ("entry.css", "@import 'a.css'; entry { top: 0 }"),
        ("a.css", "@import 'entry.css'; a { top: 0 }"),
    ]);
    assert_eq!(css, "a{top:0}entry{top:0}");
}

#[test]
fn import_conditions_nest() {
    let css = link_compact(&[
        ("entry.css", "@import 'a.css' print;"),
        ("a.css", "@import 'b.css' layer(x);"),
        ("b.css", "b { top: 0 }"),
    ]);
    assert!(css.starts_with("@media print{@layer x{b{top:0}}}"), "{css}");
}

#[test]
fn an_external_import_moves_before_all_rules() {
    let css = link_compact(&[
        ("entry.css", "@import 'a.css'; @import 'https://example.com/font.css';"),
        ("a.css", "a { top: 0 }"),
    ]);
    assert_eq!(css, "@import\"https://example.com/font.css\";a{top:0}");
}

#[test]
fn the_css_of_a_script_follows_evaluation_order_with_dynamic_imports_last() {
    let css = link_compact(&[
        ("entry.js", "import './first.js'; import './b.css'"),
        ("first.js", "import('./lazy.js'); import './a.css'"),
        ("lazy.js", "import './c.css'; import './a.css'"),
        ("a.css", "a { top: 0 }"),
        ("b.css", "b { top: 0 }"),
        ("c.css", "c { top: 0 }"),
    ]);
    assert_eq!(css, "a{top:0}b{top:0}c{top:0}");
}
