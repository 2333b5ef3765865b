//! Code splitting, and the bundles of workers.

use serde_json::json;

use super::{assert_in_order, link_modules};

const TWO_ENTRIES: [(&str, &str); 4] = [
    ("entry1.js", "import { shared } from './shared.js'; import './private.js'; shared(1)"),
    ("entry2.js", "import { shared } from './shared.js'; shared(2)"),
    ("shared.js", "export function shared() {}"),
    ("private.js", "runPrivate()"),
];

#[test]
fn splitting_moves_a_shared_module_into_its_own_chunk() {
    let files = link_modules(&TWO_ENTRIES, json!({ "splitting": true }));
    let chunk = files.find_path("chunk-");
    assert_eq!(files.list_paths(), ["entry1.js", "entry2.js", chunk]);
    assert_in_order(files.get_text(chunk), &["function shared()", "export {"]);
    assert_in_order(files.get_text("entry1.js"), &[&format!("from \"./{chunk}\""), "runPrivate()", "shared(1)"]);
    assert_in_order(files.get_text("entry2.js"), &[&format!("from \"./{chunk}\""), "shared(2)"]);
}

#[test]
fn without_splitting_each_entry_has_a_copy_of_a_shared_module() {
    let files = link_modules(&TWO_ENTRIES, json!({}));
    assert_eq!(files.list_paths(), ["entry1.js", "entry2.js"]);
    assert!(files.texts.values().all(|code| code.contains("function shared()")));
}

#[test]
fn a_dynamic_import_gets_a_chunk_named_after_its_module() {
    let modules = [("entry.js", "import('./page/index.js')"), ("page/index.js", "render()")];
    let files = link_modules(&modules, json!({ "splitting": true }));
    let chunk = files.find_path("page-");
    assert!(files.get_text("entry.js").contains(&format!("import(\"./{chunk}\")")));
    assert!(files.get_text(chunk).contains("render()"));
}

#[test]
fn a_worker_is_emitted_once_and_only_if_live_code_refers_to_it() {
    let start_worker = "new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })";
    let modules = [
        ("entry1.js", start_worker),
        ("entry2.js", &format!("{start_worker}; () => new Worker(new URL('./unused.js', import.meta.url))")),
        ("worker.js", "work()"),
        ("unused.js", "idle()"),
    ];
    let files = link_modules(&modules, json!({}));
    assert_eq!(files.list_paths(), ["entry1.js", "entry2.js", files.find_path("worker-")]);
}
