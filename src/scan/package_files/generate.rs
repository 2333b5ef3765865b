//! Generates the module that exports the run-time location of the files that a [`PackageReference`] names.

use std::fmt::Write;
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::search::{find_files, is_copyable_name};
use crate::base::diagnostics::has_errors;
use crate::base::escape::quote;
use crate::base::package_path::{PackagePath, is_script_path};
use crate::base::paths;
use crate::base::source::Source;
use crate::ir::object::{ImportKind, PackageReference};
use crate::js::{CompileInput, DeclaredModuleKind, Syntax, compile_source};
use crate::options::FileOptions;
use crate::resolve::fs::{self, MAX_SOURCE_BYTES};
use crate::resolve::{ResolveKind, Resolved};
use crate::scan::imports::ImportRequest;
use crate::scan::key::{Edge, ImportMetadata, ModuleKey, Origin};
use crate::scan::session::ScanSession;
use crate::scan::task_output::TaskOutput;

const UNSAFE_IN_URL_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?').add(b':');

/// An empty module stands for a reference that names no file.
#[derive(Default)]
pub(in crate::scan) struct LocationModule {
    pub text: String,
    /// In `text`, the URL `./n` refers to the element at index `n`.
    targets: Vec<ModuleKey>,
}

impl LocationModule {
    /// Exports the location of `location_path`, which is relative to the first of `targets`.
    fn new(targets: Vec<ModuleKey>, location_path: &str) -> Self {
        let mut text =
            String::from("import { fileURLToPath } from 'url';\nimport { dirname as getDirname } from 'path';\n");
        text.push_str("var files = [\n");
        for index in 0..targets.len() {
            _ = writeln!(text, "new URL('./{index}', import.meta.url),");
        }
        let location_url = quote(&utf8_percent_encode(location_path, UNSAFE_IN_URL_PATH).to_string());
        _ = writeln!(text, "];\nexport var url = new URL({location_url}, files[0]).href;");
        text.push_str("export var filename = fileURLToPath(url), dirname = getDirname(filename);\n");
        Self { text, targets }
    }

    /// Resolves an import of `text`: a URL of one of the files, or a built-in module.
    pub fn resolve_request(&self, request: &ImportRequest) -> Edge<ModuleKey> {
        let index = request.specifier.strip_prefix("./").and_then(|digits| digits.parse::<usize>().ok());
        match index.and_then(|index| self.targets.get(index)) {
            Some(key) => Edge::Module(key.clone(), ImportMetadata::new(ResolveKind::UrlToken)),
            None => request.to_external_edge(),
        }
    }
}

/// `module_path` is the absolute path of the module that contains `reference`.
pub(in crate::scan) fn generate_module(
    session: &ScanSession,
    reference: &PackageReference,
    module_path: &str,
    output: &mut TaskOutput,
) -> Option<LocationModule> {
    // Without an output directory there can be no copies.
    session.scanner.options.outdir.as_ref()?;
    let (module, resolver) = (PackagePath::parse(module_path)?, &session.resolver);
    let path = match reference {
        PackageReference::Files(patterns) => {
            return generate_copies(session, &module, &Vec::from_iter(find_files(&resolver.fs, &module, patterns)));
        }
        PackageReference::Script(file) => resolver.fs.find_file_at(&paths::join(module.root, file))?.into(),
        PackageReference::Resolved(specifier) => {
            let directory = resolver.fs.get_parent_directory(module_path);
            let result = resolver.resolve(directory.as_deref(), specifier, ResolveKind::RequireResolve, module_path);
            let (Resolved::File { path, .. }, _) = result.ok()? else { return None };
            if paths::is_bare(specifier) && (is_script_path(&path) || path.ends_with(".json")) {
                return None;
            }
            path
        }
    };
    let target = PackagePath::parse(&path).filter(|target| target.file.split('/').all(is_copyable_name))?;
    if is_script_path(&path) && should_bundle_script(session, &path, output) {
        return Some(LocationModule::new(vec![ModuleKey::new(Origin::File, path.clone())], ""));
    }
    generate_copies(session, &target, &[target.file.to_string()])
}

/// The module exports the location that `module` would have among the copies of `files`, which are in its package.
fn generate_copies(session: &ScanSession, module: &PackagePath, files: &[String]) -> Option<LocationModule> {
    let root_path = "../".repeat(files.first()?.matches('/').count());
    let mut file_paths: Vec<_> = files.iter().map(|file| paths::join(module.root, file)).collect();
    // Node reads the format of a `.js` file from the nearest package.json, which must not be the application's.
    if files.iter().any(|file| file.ends_with(".js")) {
        file_paths.extend(session.resolver.fs.find_file_at(&paths::join_name(module.root, "package.json")));
    }
    let targets = file_paths.into_iter().map(|path| ModuleKey::new(Origin::PackageFile, path.into())).collect();
    Some(LocationModule::new(targets, &format!("./{root_path}{}", module.file)))
}

/// Whether a copy of the script at `path` would lack the files that it loads, and a bundle of it can be built.
fn should_bundle_script(session: &ScanSession, path: &Arc<str>, output: &mut TaskOutput) -> bool {
    let resolver = &session.resolver;
    let Ok(text) = output.read_file(&resolver.fs, path, MAX_SOURCE_BYTES).and_then(fs::decode_text) else {
        return false;
    };
    let (object, diagnostics) = compile_source(CompileInput {
        source: &Source::new("file".into(), path.to_string(), resolver.settings.get_display_path(path), text),
        syntax: Syntax::Js,
        declared_kind: DeclaredModuleKind::Unknown,
        options: &session.scanner.options.compile,
        file: &FileOptions::default(),
        injections: &[],
    });
    let directory = resolver.fs.get_parent_directory(path);
    let mut loads_files = false;
    for import in &object.imports {
        if import.package_reference.is_some() || import.glob.is_some() || matches!(import.kind, ImportKind::Url(_)) {
            loads_files = true;
            continue;
        }
        match resolver.resolve(directory.as_deref(), &import.specifier, import.kind.into(), path) {
            Ok((resolved, _)) => loads_files |= matches!(resolved, Resolved::File { .. }),
            Err(_) if import.handles_errors => {}
            Err(_) => return false,
        }
    }
    loads_files && !has_errors(&diagnostics)
}
