//! Decodes the source maps of linked outputs, and checks the original position of chosen tokens.

use serde_json::{Value, json};

use super::{LinkedFiles, link_modules};
use crate::base::line_index::LineIndex;
use crate::base::vlq;

/// Returns `source:line:column` for the mapping at the first `token` in the output at `path`, followed by its name if
/// it has one. Lines and columns are zero-based.
fn find_original_position(files: &LinkedFiles, path: &str, token: &str) -> String {
    let code = files.get_text(path);
    let map: Value = serde_json::from_str(files.get_text(&format!("{path}.map"))).unwrap();
    let (token_line, token_column) = LineIndex::from_script(code).get_position(code.find(token).unwrap() as u32);
    // The generated column, source index, original line, original column and name index.
    let mut fields = [0_i64; 5];
    for (line, segments) in map["mappings"].as_str().unwrap().split(';').enumerate() {
        fields[0] = 0;
        for segment in segments.split(',').filter(|segment| !segment.is_empty()) {
            let (mut digits, mut field_count) = (segment.as_bytes(), 0);
            while !digits.is_empty() {
                fields[field_count] += vlq::decode_next(&mut digits).unwrap();
                field_count += 1;
            }
            if (line as u32, fields[0] as u32) == (token_line, token_column) {
                let source = map["sources"][fields[1] as usize].as_str().unwrap();
                let name = if field_count == 5 { map["names"][fields[4] as usize].as_str().unwrap() } else { "" };
                return format!("{source}:{}:{} {name}", fields[2], fields[3]).trim_end().to_owned();
            }
        }
    }
    panic!("no mapping at {token:?} in:\n{code}");
}

#[test]
fn a_renamed_symbol_maps_to_its_original_name() {
    let modules = [
        ("entry.js", "import './a.js'\nfunction name() {}\nlog('😀', name, last)"),
        ("a.js", "function name() {}\nfirst(name)"),
    ];
    for format in ["esm", "iife"] {
        let files = link_modules(&modules, json!({ "sourcemap": "external", "format": format, "charset": "utf8" }));
        assert_eq!(find_original_position(&files, "entry.js", "first"), "../a.js:1:0");
        assert_eq!(find_original_position(&files, "entry.js", "name2,"), "../entry.js:2:10 name");
        assert_eq!(find_original_position(&files, "entry.js", "last"), "../entry.js:2:16");
    }
}

#[test]
fn a_mapping_after_a_hashed_path_is_exact() {
    let entry = "import('./lazy.js'), new Worker(new URL('./worker.js', import.meta.url)),\nlast()";
    let modules = [("entry.js", entry), ("lazy.js", "run()"), ("worker.js", "work()")];
    let files = link_modules(&modules, json!({ "sourcemap": "external", "splitting": true, "minifyWhitespace": true }));
    assert_eq!(find_original_position(&files, "entry.js", "last"), "../entry.js:1:0");
}

#[test]
fn mappings_continue_across_the_batches_of_a_large_module() {
    let entry = format!("{}last()", format!("log('{}');\n", "x".repeat(1000)).repeat(400));
    let files = link_modules(&[("entry.js", &entry)], json!({ "sourcemap": "external", "minifyWhitespace": true }));
    assert_eq!(find_original_position(&files, "entry.js", "last"), "../entry.js:400:0");
}

#[test]
fn css_mappings_account_for_the_banner_indentation_and_urls() {
    let modules = [
        ("entry.css", "@import 'a.css' print;\nlast { top: 0 }"),
        ("a.css", "a { background: url(image.png) red }"),
        ("image.png", "pixels"),
    ];
    let options = json!({ "sourcemap": "external", "banner": [["css", "/*\n*/"]], "loader": [[".png", "file"]] });
    let files = link_modules(&modules, options);
    assert_eq!(find_original_position(&files, "entry.css", "background"), "../a.css:0:4");
    assert_eq!(find_original_position(&files, "entry.css", "last"), "../entry.css:1:0");
}

#[test]
fn an_input_source_map_replaces_its_module_in_javascript_and_css() {
    let input_map = r#"{ "version": 3, "sources": ["unused.txt", "original.txt"], "mappings": "ACKE" }"#;
    for (path, text) in [
        ("entry.js", "token()\n//# sourceMappingURL=input.map"),
        ("entry.css", "token { top: 0 }\n/*# sourceMappingURL=input.map */"),
    ] {
        let files = link_modules(&[(path, text), ("input.map", input_map)], json!({ "sourcemap": "external" }));
        assert_eq!(find_original_position(&files, path, "token"), "../original.txt:5:2");
    }
}
