//! Path templates, the URLs between outputs, and outputs with the same path.

use serde_json::json;

use super::link_modules;
use crate::link::output::paths::PathTemplate;
use crate::options::LinkOptions;

fn expand_template(template: &PathTemplate) -> String {
    let options = LinkOptions { outdir: "/out".into(), ..LinkOptions::default() };
    crate::base::paths::relative(&options.outdir, &template.to_path("HASH", &options))
}

#[test]
fn templates_substitute_each_variable() {
    for (pattern, stem, expected) in [
        ("[dir]/[name]", "main", "main.js"),
        ("[dir]/[name]", "pages/home", "pages/home.js"),
        ("[ext]\\[name]-[hash]", "pages/home", "js/home-HASH.js"),
        ("[hash]/[unknown].[hash]", "main", "HASH/[unknown].HASH.js"),
        ("[dir]/[name]", "[name]/[hash][ext]", "[name]/[hash][ext].js"),
    ] {
        assert_eq!(expand_template(&PathTemplate::new(pattern, stem, ".js")), expected, "{pattern} with {stem}");
    }
}

#[test]
fn outfile_names_an_entry_and_the_stem_of_its_css() {
    let options = LinkOptions { outfile: Some("/out/app.min.mjs".into()), ..LinkOptions::default() };
    assert_eq!(expand_template(&PathTemplate::for_entry("main", ".js", &options)), "app.min.mjs");
    assert_eq!(expand_template(&PathTemplate::for_entry_sibling("main", ".css", &options)), "app.min.css");
}

#[test]
fn a_chunk_url_is_escaped_and_relative_unless_there_is_a_public_path() {
    let modules = [("entry.js", "import('./100%.js')"), ("100%.js", "run()")];
    for (public_path, expected) in [("", "../chunks/100%25.js"), ("/a%20b/", "/a%20b/chunks/100%25.js")] {
        let options = json!({
            "splitting": true, "entryNames": "app/[name]", "chunkNames": "chunks/[name]", "publicPath": public_path,
        });
        let files = link_modules(&modules, options);
        assert!(files.get_text("app/entry.js").contains(&format!("import(\"{expected}\")")), "{:?}", files.texts);
    }
}

#[test]
fn urls_are_relative_to_a_directory_that_is_named_by_a_hash() {
    let modules = [("entry.css", "a { background: url(image.png) }"), ("image.png", "pixels")];
    let options = json!({
        "entryNames": "[hash]/[name]", "assetNames": "[name]", "loader": [[".png", "file"]], "sourcemap": "external",
    });
    let files = link_modules(&modules, options);
    let [_, map, css] = files.list_paths()[..] else { panic!("{:?}", files.list_paths()) };
    assert!(files.get_text(css).contains("url(\"../image.png\")"));
    assert!(files.get_text(map).contains("\"sources\": [\"../../entry.css\"]"));
}

#[test]
fn outputs_with_one_path_are_merged_if_equal_and_rejected_otherwise() {
    let link_with_second_text = |text| {
        let entry = "import a from './a/file.txt'; import b from './b/file.txt'; log(a, b)";
        let modules = [("entry.js", entry), ("a/file.txt", "same"), ("b/file.txt", text)];
        link_modules(&modules, json!({ "assetNames": "[name]", "loader": [[".txt", "file"]] }))
    };
    assert_eq!(link_with_second_text("same").list_paths(), ["file.txt", "entry.js"]);
    let expected = "Two output files share the same path but have different contents: out/file.txt";
    assert_eq!(link_with_second_text("different").diagnostics, [expected]);
}
