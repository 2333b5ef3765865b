//! Resolves specifiers in temporary directory trees.

use std::sync::Arc;

use super::{ResolveKind, Resolved, Resolver, ResolverSettings};
use crate::base::paths;
use crate::options::loader::LoaderMap;
use crate::options::{CompileOptions, Platform, ResolutionOptions, ScanOptions};

/// An import by `src/main.js`, and the project around it.
struct Fixture<'a> {
    /// Empty files.
    files: &'a [&'a str],
    /// The path and the contents of each configuration file.
    configs: &'a [(&'a str, &'a str)],
    /// The path and the target of each symbolic link.
    links: &'a [(&'a str, &'a str)],
    kind: ResolveKind,
    platform: Platform,
    options: ResolutionOptions,
}

impl Default for Fixture<'_> {
    fn default() -> Self {
        let (kind, platform) = (ResolveKind::ImportStatement, Platform::Browser);
        Self { files: &[], configs: &[], links: &[], kind, platform, options: ResolutionOptions::default() }
    }
}

impl Fixture<'_> {
    /// Each case is a specifier and its expected result, as `format_resolved` prints it, or `error: <first note>`.
    #[track_caller]
    fn assert_resolves(&self, cases: &[(&str, &str)]) {
        let temporary_directory = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temporary_directory.path()).unwrap();
        let create_parent = |path: &str| {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            root.join(path)
        };
        let empty_files = self.files.iter().chain(&["src/main.js"]).map(|&path| (path, ""));
        for (path, contents) in empty_files.chain(self.configs.iter().copied()) {
            std::fs::write(create_parent(path), contents).unwrap();
        }
        for (path, target) in self.links {
            #[cfg(unix)]
            std::os::unix::fs::symlink(target, create_parent(path)).unwrap();
            #[cfg(not(unix))]
            panic!("Cannot link {path} to {target} on this platform");
        }

        let options = ScanOptions {
            compile: Arc::new(CompileOptions { platform: self.platform, ..CompileOptions::default() }),
            working_dir: root.clone(),
            outdir: Some(root.join("dist")),
            resolution: self.options.clone(),
            ..ScanOptions::default()
        };
        let mut errors = Vec::new();
        let resolver =
            Resolver::new(Arc::new(ResolverSettings::new(&options, &LoaderMap::default(), &mut errors)), false);
        assert!(errors.is_empty(), "{errors:?}");
        let importer_path = paths::join(&resolver.settings.working_dir, "src/main.js");
        let directory = resolver.fs.get_parent_directory(&importer_path);
        for (specifier, expected) in cases {
            let actual = match resolver.resolve(directory.as_deref(), specifier, self.kind, &importer_path) {
                Ok((resolved, suffix)) => format_resolved(&resolver.settings, &resolved) + &suffix,
                Err(error) => error.notes.first().map_or("error".into(), |note| format!("error: {}", note.text)),
            };
            assert_eq!(actual, *expected, "specifier: {specifier}");
        }
    }
}

fn format_resolved(settings: &ResolverSettings, resolved: &Resolved) -> String {
    match resolved {
        Resolved::File { path, require_path: None } => settings.get_display_path(path),
        Resolved::File { path, require_path: Some(require_path) } => {
            format!("{} or {}", settings.get_display_path(path), settings.get_display_path(require_path))
        }
        Resolved::Disabled(path) => format!("disabled: {}", settings.get_display_path(path)),
        Resolved::DataUrl => "data URL".into(),
        Resolved::External { path, .. } => format!("external: {path}"),
    }
}

fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn relative_path_tries_exact_name_then_extensions_then_index() {
    let files = &["src/a", "src/a.js", "src/b.js", "src/b.ts", "src/b/index.js", "src/c/index.json", "index.js"];
    Fixture { files, ..Fixture::default() }.assert_resolves(&[
        ("./a", "src/a"),
        ("./b", "src/b.ts"),
        ("./b/", "src/b/index.js"),
        ("./b/.", "src/b/index.js"),
        ("./c", "src/c/index.json"),
        ("..", "index.js"),
        ("./missing/../a.js", "src/a.js"),
        ("./missing", "error"),
    ]);
}

#[test]
fn javascript_extension_falls_back_to_typescript_source() {
    let files = &["src/a.ts", "src/b.mts", "src/c.js", "src/c.ts"];
    Fixture { files, ..Fixture::default() }.assert_resolves(&[
        ("./a.js", "src/a.ts"),
        ("./b.mjs", "src/b.mts"),
        ("./c.js", "src/c.js"),
        ("./a.cjs", "error"),
    ]);
}

#[test]
fn suffix_and_percent_encoding_are_fallbacks() {
    let mut fixture = Fixture { files: &["src/a.js", "src/b#c.js", "src/b.js", "src/d e.js"], ..Fixture::default() };
    fixture.assert_resolves(&[("./a?raw#x", "src/a.js?raw#x"), ("./b#c", "src/b#c.js"), ("./d%20e", "src/d e.js")]);
    fixture.kind = ResolveKind::RequireCall;
    fixture.assert_resolves(&[("./d%20e", "error")]);
}

#[test]
fn package_lookup_prefers_nearest_node_modules_then_node_paths() {
    let files = &[
        "src/node_modules/a/index.js",
        "node_modules/a/index.js",
        "node_modules/a/outer.js",
        "node_modules/@scope/b/sub.js",
        "node_modules/@scope/b/sub.ts",
        "vendor/a/index.js",
        "vendor/c.js",
    ];
    let options = ResolutionOptions { node_paths: vec!["vendor".into()], ..ResolutionOptions::default() };
    Fixture { files, options, ..Fixture::default() }.assert_resolves(&[
        ("a", "src/node_modules/a/index.js"),
        ("a/outer", "node_modules/a/outer.js"),
        ("@scope/b/sub", "node_modules/@scope/b/sub.js"),
        ("c", "vendor/c.js"),
    ]);
}

#[test]
fn only_require_prefers_file_to_package_directory() {
    let mut fixture = Fixture { files: &["node_modules/a.js", "node_modules/a/index.js"], ..Fixture::default() };
    fixture.assert_resolves(&[("a", "node_modules/a/index.js")]);
    fixture.kind = ResolveKind::RequireCall;
    fixture.assert_resolves(&[("a", "node_modules/a.js")]);
}

#[test]
fn css_tries_bare_specifier_as_relative_url_first() {
    let files = &["src/a.css", "src/a.ts", "node_modules/a/index.css", "node_modules/b/index.css"];
    Fixture { files, kind: ResolveKind::ImportRule, ..Fixture::default() }
        .assert_resolves(&[("a", "src/a.css"), ("b", "node_modules/b/index.css")]);
}

#[test]
fn main_field_depends_on_platform_kind_and_option() {
    let mut fixture = Fixture {
        files: &["node_modules/a/cjs.js", "node_modules/a/esm.js"],
        configs: &[("node_modules/a/package.json", r#"{ "main": "cjs", "module": "./esm.js" }"#)],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[("a", "node_modules/a/esm.js or node_modules/a/cjs.js")]);
    fixture.kind = ResolveKind::RequireCall;
    fixture.assert_resolves(&[("a", "node_modules/a/cjs.js")]);
    (fixture.kind, fixture.platform) = (ResolveKind::ImportStatement, Platform::Node);
    fixture.assert_resolves(&[("a", "node_modules/a/cjs.js")]);
    fixture.platform = Platform::Neutral;
    let expected = "error: The \"main\" field here was ignored. Main fields must be configured explicitly when using \
                    the \"neutral\" platform.";
    fixture.assert_resolves(&[("a", expected)]);
    fixture.options.main_fields = Some(to_strings(&["module", "main"]));
    fixture.assert_resolves(&[("a", "node_modules/a/esm.js")]);
}

#[test]
fn exports_conditions_match_in_package_order() {
    let package = r#"{ "exports": {
        "custom": "./custom.js", "node": { "require": "./node.cjs" }, "browser": "./browser.js", "default": "./default.js"
    } }"#;
    let files = ["custom.js", "node.cjs", "browser.js", "default.js"].map(|name| format!("node_modules/a/{name}"));
    let files = &files.each_ref().map(String::as_str);
    let mut fixture = Fixture { files, configs: &[("node_modules/a/package.json", package)], ..Fixture::default() };
    fixture.assert_resolves(&[("a", "node_modules/a/browser.js")]);
    fixture.platform = Platform::Node;
    fixture.assert_resolves(&[("a", "node_modules/a/default.js")]);
    fixture.kind = ResolveKind::RequireCall;
    fixture.assert_resolves(&[("a", "node_modules/a/node.cjs")]);
    fixture.options.conditions = Some(to_strings(&["custom"]));
    fixture.assert_resolves(&[("a", "node_modules/a/custom.js")]);
}

#[test]
fn exports_subpaths_match_the_most_specific_key() {
    let package = r#"{ "name": "a", "exports": {
        "./lib/*": "./lib/*.js", "./lib/special/*": "./*.js", "./legacy/": "./lib/", "./fallback": ["x:y", "./y.js"],
        "./lib/private": null, "./implicit": "./y", "./outside": "../y.js"
    } }"#;
    let fixture = Fixture {
        files: &["node_modules/a/lib/x.js", "node_modules/a/lib/private.js", "node_modules/a/y.js"],
        configs: &[("node_modules/a/package.json", package)],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[
        ("a/lib/x", "node_modules/a/lib/x.js"),
        ("a/lib/special/y", "node_modules/a/y.js"),
        ("a/legacy/x", "node_modules/a/lib/x.js"),
        ("a/fallback", "node_modules/a/y.js"),
        ("a/y.js", r#"error: The path "./y.js" is not exported by package "a":"#),
        ("a/implicit", r#"error: The module "./y" was not found on the file system:"#),
        ("a/outside", r#"error: The package target "../y.js" is invalid because it doesn't start with "./":"#),
        (
            "a/lib/../y",
            r#"error: The module specifier "./lib/../y" is invalid because it has a ".", ".." or "node_modules" segment:"#,
        ),
        (
            "a/lib/private",
            "error: The path \"./lib/private\" cannot be imported from package \"a\" because it was explicitly \
             disabled by the package author here:",
        ),
    ]);
}

#[test]
fn imports_and_self_reference_use_the_nearest_package() {
    let package = r##"{ "name": "app", "exports": "./src/a.js",
        "imports": { "#src/*": "./src/*.js", "#dependency": "b", "#fs": "fs" } }"##;
    let fixture = Fixture {
        files: &["src/a.ts", "node_modules/b/index.js"],
        configs: &[("package.json", package)],
        platform: Platform::Node,
        ..Fixture::default()
    };
    fixture.assert_resolves(&[
        ("app", "src/a.ts"),
        ("#src/a", "src/a.ts"),
        ("#dependency", "node_modules/b/index.js"),
        ("#fs", "external: fs"),
        ("#other", r##"error: The package import "#other" is not defined in this "imports" map:"##),
    ]);
}

#[test]
fn browser_map_applies_only_on_the_browser_platform() {
    let package = r#"{ "browser": {
        "./src/a.js": "./src/b.js", "./src/b.js": false, "./src/missing/c.js": "./src/b.js", "fs": false, "http": "shim"
    } }"#;
    let mut fixture = Fixture {
        files: &["src/a.js", "src/b.js", "node_modules/shim/index.js"],
        configs: &[("package.json", package)],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[
        ("./a", "src/b.js"),
        ("./b.js", "disabled: src/b.js"),
        ("./missing/c", "src/b.js"),
        ("fs", "disabled: fs"),
        ("http", "node_modules/shim/index.js"),
    ]);
    fixture.platform = Platform::Node;
    fixture.assert_resolves(&[("./a", "src/a.js"), ("fs", "external: fs")]);
}

#[test]
fn tsconfig_paths_prefer_exact_key_then_longest_prefix() {
    let base = r#"{ "compilerOptions": { "paths": {
        // The targets are relative to this file.
        "@/*": ["./missing/*", "../src/*"], "@/lib/*": ["${configDir}/lib/*"], "@/lib/exact": ["../src/a"],
        "typed": ["./typed.d.ts"],
    } } }"#;
    let fixture = Fixture {
        files: &["src/a.ts", "src/lib/b.ts", "lib/b.ts", "lib/exact.ts", "config/typed.d.ts", "node_modules/typed.js"],
        configs: &[("tsconfig.json", r#"{ "extends": "./config/base" }"#), ("config/base.json", base)],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[
        ("@/a", "src/a.ts"),
        ("@/lib/b", "lib/b.ts"),
        ("@/lib/exact", "src/a.ts"),
        ("typed", "node_modules/typed.js"),
    ]);
}

#[test]
fn tsconfig_base_url_precedes_node_modules() {
    let fixture = Fixture {
        files: &["lib/a.ts", "node_modules/a/index.js", "node_modules/b/index.js"],
        configs: &[("tsconfig.json", r#"{ "compilerOptions": { "baseUrl": "lib" } }"#)],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[("a", "lib/a.ts"), ("b", "node_modules/b/index.js")]);
}

#[test]
fn externals_match_packages_patterns_files_and_urls() {
    let options = ResolutionOptions { external: to_strings(&["a", "*.png", "./src/b.js"]), ..Default::default() };
    let mut fixture = Fixture { files: &["src/b.js", "node_modules/ab/index.js"], options, ..Fixture::default() };
    fixture.assert_resolves(&[
        ("a", "external: a"),
        ("a/sub", "external: a/sub"),
        ("ab", "node_modules/ab/index.js"),
        ("./logo.png", "external: ./logo.png"),
        ("./b", "external: ../src/b.js"),
        ("./b?x=//y", "external: ../src/b.js?x=//y"),
        ("https://example.com/c.js", "external: https://example.com/c.js"),
        ("data:text/javascript,0", "data URL"),
        ("data:image/png,0", "external: data:image/png,0"),
    ]);
    fixture.options.external_packages = true;
    fixture.assert_resolves(&[("ab", "external: ab")]);
    fixture.kind = ResolveKind::EntryPoint;
    fixture.assert_resolves(&[("ab", "node_modules/ab/index.js"), ("./b", "src/b.js")]);
}

#[test]
fn longest_alias_resolves_in_the_working_directory() {
    let alias = vec![("a".into(), "./lib".into()), ("a/special".into(), "b".into())];
    let files = &["lib/c.js", "node_modules/b/index.js", "src/node_modules/b/index.js"];
    Fixture { files, options: ResolutionOptions { alias, ..Default::default() }, ..Fixture::default() }
        .assert_resolves(&[("a/c", "lib/c.js"), ("a/special", "node_modules/b/index.js")]);
}

#[cfg(unix)]
#[test]
fn symbolic_links_resolve_to_real_paths_unless_preserved() {
    let mut fixture = Fixture {
        files: &["packages/a/index.js"],
        links: &[("node_modules/a", "../packages/a"), ("src/b.js", "../packages/a/index.js"), ("src/c.js", "missing")],
        ..Fixture::default()
    };
    fixture.assert_resolves(&[
        ("a", "packages/a/index.js"),
        ("./b", "packages/a/index.js"),
        ("./c", r#"error: Cannot follow the symbolic link "src/c.js": no such file or directory"#),
    ]);
    fixture.options.preserve_symlinks = true;
    fixture.assert_resolves(&[("a", "node_modules/a/index.js"), ("./b", "src/b.js")]);
}
