//! The hashes in output paths, and the placeholders that receive them.

use serde_json::{Value, json};

use super::{LinkedFiles, link_modules};

/// Links `modules` before and after a statement or rule is appended to the module at `edited_path`. Returns the paths
/// that changed, up to their hashes.
fn list_renamed_outputs(modules: &[(&str, &str)], edited_path: &str, options: &Value) -> Vec<String> {
    let suffix = if edited_path.ends_with(".css") { "\nedited { color: red }" } else { "\nedited()" };
    let mut edited_modules = modules.to_vec();
    let (_, text) = edited_modules.iter_mut().find(|(path, _)| *path == edited_path).unwrap();
    let edited_text = format!("{text}{suffix}");
    *text = &edited_text;
    let (before, after) = (link_modules(modules, options.clone()), link_modules(&edited_modules, options.clone()));
    let renamed = before.list_paths().into_iter().filter(|path| !after.texts.contains_key(*path));
    renamed.map(|path| path.split('-').next().unwrap().to_owned()).collect()
}

fn assert_refers_to(files: &LinkedFiles, importer_prefix: &str, target_prefix: &str) {
    let code = files.get_text(files.find_path(importer_prefix));
    assert!(code.contains(&format!("\"./{}\"", files.find_path(target_prefix))), "no {target_prefix} in:\n{code}");
}

fn format_worker_call(name: &str) -> String {
    format!("new Worker(new URL('./{name}.js', import.meta.url), {{ type: 'module' }});")
}

#[test]
fn a_chunk_hash_covers_exactly_the_reachable_chunks() {
    let modules = [
        ("entry.js", "import('./a.js'); import('./c.js')"),
        ("a.js", "import('./b.js')"),
        ("b.js", "import('./a.js')"),
        ("c.js", "run()"),
    ];
    let options = json!({ "splitting": true, "entryNames": "[name]-[hash]" });
    for (edited_path, expected) in
        [("b.js", &["a", "b", "entry"][..]), ("c.js", &["c", "entry"]), ("entry.js", &["entry"])]
    {
        let mut renamed = list_renamed_outputs(&modules, edited_path, &options);
        renamed.sort();
        assert_eq!(renamed, expected, "after editing {edited_path}");
    }
    let files = link_modules(&modules, options);
    assert_refers_to(&files, "a-", "b-");
    assert_refers_to(&files, "b-", "a-");
}

#[test]
fn chunks_with_equal_text_have_different_hashes() {
    let modules = [("entry.js", "import('./a.js'); import('./b.js')"), ("a.js", "run()"), ("b.js", "run()")];
    let files = link_modules(&modules, json!({ "splitting": true, "minify": true, "chunkNames": "[hash]" }));
    assert_eq!(files.texts.len(), 3);
}

#[test]
fn a_hash_covers_the_footer_but_not_the_project_directory() {
    let link_with_footer = |footer: &str| {
        let options = json!({ "entryNames": "[hash]", "sourcemap": "linked", "footer": [["js", footer]] });
        link_modules(&[("entry.js", "run()")], options).list_paths().join(" ")
    };
    assert_eq!(link_with_footer("// a"), link_with_footer("// a"));
    assert_ne!(link_with_footer("// a"), link_with_footer("// b"));
}

#[test]
fn an_asset_changes_the_hash_of_the_css_that_refers_to_it() {
    let modules = [("entry.css", "a { background: url(image.png) }"), ("image.png", "pixels")];
    let options = json!({ "entryNames": "[name]-[hash]", "loader": [[".png", "file"]] });
    assert_eq!(list_renamed_outputs(&modules, "image.png", &options), ["image", "entry"]);
    assert_eq!(list_renamed_outputs(&modules, "entry.css", &options), ["entry"]);
}

#[test]
fn workers_in_a_cycle_refer_to_each_other_and_their_hashes_cover_their_assets() {
    let entry = format_worker_call("a") + &format_worker_call("c");
    let worker_a = format_worker_call("b");
    let worker_b = format_worker_call("a") + "fetch(new URL('./data.bin', import.meta.url))";
    let modules =
        [("entry.js", &*entry), ("a.js", &worker_a), ("b.js", &worker_b), ("c.js", "run()"), ("data.bin", "bytes")];
    let options = json!({ "entryNames": "[name]-[hash]" });
    assert_eq!(list_renamed_outputs(&modules, "data.bin", &options), ["entry", "a", "b", "data"]);
    assert_eq!(list_renamed_outputs(&modules, "c.js", &options), ["entry", "c"]);
    let files = link_modules(&modules, options);
    for (importer, target) in [("entry-", "a-"), ("entry-", "c-"), ("a-", "b-"), ("b-", "a-"), ("b-", "data-")] {
        assert_refers_to(&files, importer, target);
    }
}
