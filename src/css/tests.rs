//! Source text in, printed text out, for each pass of the CSS compiler.

use super::{Scoping, compile_style};
use crate::base::diagnostics::Diagnostic;
use crate::base::source::Source;
use crate::ir::stylesheet::{StyleImportKind, Stylesheet};
use crate::options::target::Target;
use crate::options::{CompileOptions, MinifyOptions};

const WHITESPACE_ONLY: MinifyOptions = MinifyOptions { whitespace: true, syntax: false, identifiers: false };

fn compile_text(text: &str, scoping: Scoping, options: &CompileOptions) -> (Stylesheet, Vec<Diagnostic>) {
    let source = Source::new("file".into(), "/input.css".into(), "input.css".into(), text.into());
    compile_style(&source, scoping, options)
}

#[track_caller]
fn check_outputs(options: &CompileOptions, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        let (sheet, diagnostics) = compile_text(input, Scoping::None, options);
        assert_eq!((sheet.text.as_str(), diagnostics), (*expected, Vec::new()), "for {input}");
    }
}

fn create_minify_options() -> CompileOptions {
    CompileOptions { minify: MinifyOptions { syntax: true, ..WHITESPACE_ONLY }, ..CompileOptions::default() }
}

#[test]
fn printer_formats_rules_and_keeps_values() {
    check_outputs(&CompileOptions::default(), &[("a,b{color:#FF0000}", "a,\nb {\n  color: #FF0000;\n}\n")]);
}

#[test]
fn minifier_shortens_values() {
    let cases = [
        ("a { color: #ff0000 }", "a{color:red}"),
        ("a { margin: 0px 1px 0px 1px }", "a{margin:0 1px}"),
        ("a { opacity: 0.50 }", "a{opacity:.5}"),
        ("a {} b { top: 0 }", "b{top:0}"),
    ];
    check_outputs(&create_minify_options(), &cases);
}

#[test]
fn minifier_keeps_the_declarations_that_apply() {
    let inputs = [
        "a{z-index:2147483647}",
        "a{translate:1px;transform:none}",
        "a{--length:0px}",
        "a{color:red!important}b{top:0}a{color:tan}",
    ];
    check_outputs(&create_minify_options(), &inputs.map(|input| (input, input)));
}

#[test]
fn lowering_rewrites_what_the_target_lacks() {
    let target = Target::parse(&["chrome58".to_owned()], &[]).unwrap();
    let cases = [
        ("a { & b { top: 0 } }", "a b{top:0}"),
        ("a { inset: 1px 2px }", "a{top:1px;right:2px;bottom:1px;left:2px}"),
        ("@media (width >= 10px) { a { top: 0 } }", "@media (min-width:10px){a{top:0}}"),
    ];
    check_outputs(&CompileOptions { target, minify: WHITESPACE_ONLY, ..CompileOptions::default() }, &cases);
}

#[test]
fn each_import_is_recorded_once() {
    let text = "@import 'a.css'; a { background: url(b.png), url('b.png') }";
    let (sheet, _) = compile_text(text, Scoping::None, &CompileOptions { bundle: true, ..CompileOptions::default() });
    let imports: Vec<_> = sheet.imports.iter().map(|import| (import.specifier.as_str(), import.kind)).collect();
    assert_eq!(imports, [("a.css", StyleImportKind::Rule), ("b.png", StyleImportKind::Url)]);
    assert_eq!(sheet.placeholders.len(), 2);
}

#[test]
fn scoping_selects_the_local_names() {
    let text = ".a :global(.b) :local(.c) #d { top: 0 }";
    for (scoping, expected) in [(Scoping::Local, &["a", "c", "d"][..]), (Scoping::Global, &["c"]), (Scoping::None, &[])]
    {
        let (sheet, _) = compile_text(text, scoping, &CompileOptions::default());
        assert_eq!(sheet.locals.keys().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn invalid_syntax_is_a_located_warning() {
    let (_, diagnostics) = compile_text("a {\n  color red;\n}", Scoping::None, &CompileOptions::default());
    let [warning] = &diagnostics[..] else { panic!("expected one diagnostic, got {diagnostics:?}") };
    assert_eq!((warning.id.as_str(), warning.location.as_ref().unwrap().line), ("css-syntax-error", 2));
}
