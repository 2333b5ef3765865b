//! Loads a file whose import has a query such as `?raw` or `?worker`, and a `.wasm` file that has no loader.

mod query;
mod wasm;
mod wasm_interface;

pub(super) use self::query::remove_query_flags;
use self::query::{ImportQuery, WorkerQuery};
pub(super) use self::wasm::generate_source_module as generate_wasm_source_module;
use super::key::{ModuleKey, Origin};
use super::load::LoadedModule;
use super::session::ScanSession;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::js::transform::urls::{STYLESHEET_TEXT_FUNCTION, STYLESHEET_URL_FUNCTION};
use crate::options::{Format, Loader, Platform};

/// How a file is imported, in place of the loader of its extension.
#[derive(Clone, Copy)]
pub(super) enum FileImport {
    Loader(Loader),
    Generated(GeneratedModule),
}

/// A script that stands for a file, and refers to that file by another import.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GeneratedModule {
    StylesheetText,
    StylesheetUrl,
    Worker(WorkerQuery),
    WasmInit,
    /// The only variant that depends on the contents of the file.
    WasmInstance,
}

impl ScanSession {
    /// Returns `None` if `key` is imported with `loader`, which is that of its extension or of a plugin.
    pub fn select_file_import(&self, key: &ModuleKey, loader: Option<Loader>) -> Option<FileImport> {
        let is_wasm = loader.is_none() && paths::get_extension(&key.path) == ".wasm";
        let query = ImportQuery::from_suffix(&key.suffix);
        if query.is_none() && !is_wasm
            || key.origin != Origin::File
            || !key.attributes.is_empty()
            || !self.scanner.options.compile.bundle
        {
            return None;
        }
        let is_css = loader.is_some_and(Loader::is_css);
        Some(match query {
            Some(ImportQuery::Raw) => FileImport::Loader(Loader::Text),
            Some(ImportQuery::Url) if is_css => FileImport::Generated(GeneratedModule::StylesheetUrl),
            Some(ImportQuery::Url) => FileImport::Loader(Loader::File),
            Some(ImportQuery::Inline) if is_css => FileImport::Generated(GeneratedModule::StylesheetText),
            Some(ImportQuery::Inline) if loader.is_none_or(Loader::is_asset) => FileImport::Loader(Loader::Dataurl),
            Some(ImportQuery::Worker(worker)) => FileImport::Generated(GeneratedModule::Worker(worker)),
            Some(ImportQuery::Init) if is_wasm => FileImport::Generated(GeneratedModule::WasmInit),
            None => FileImport::Generated(GeneratedModule::WasmInstance),
            Some(ImportQuery::Inline | ImportQuery::Init) => return None,
        })
    }

    /// Fails if `file_import` emits a file and the build has no directory for it.
    pub fn check_output_path(&self, file_import: FileImport, display_path: &str) -> Result<(), Box<Diagnostic>> {
        let emits_file = matches!(
            file_import,
            FileImport::Loader(Loader::File)
                | FileImport::Generated(GeneratedModule::StylesheetUrl | GeneratedModule::Worker(_))
        );
        if emits_file && self.scanner.options.outdir.is_none() {
            let text = format!("Cannot import {} without an output path configured", quote(display_path));
            return Err(Box::new(Diagnostic::error(text)));
        }
        Ok(())
    }

    /// Replaces the contents of `loaded`, the file of `key`, with the script of `module`.
    pub fn generate_file_module(
        &self,
        module: GeneratedModule,
        key: &ModuleKey,
        loaded: &mut LoadedModule,
    ) -> Result<(), Box<Diagnostic>> {
        let (options, display_path) = (&self.scanner.options, loaded.name.display_path.clone());
        self.check_output_path(FileImport::Generated(module), &display_path)?;
        let create_error = |reason| Diagnostic::error(format!("Cannot import {}: {reason}", quote(&display_path)));
        let (directory, name) = paths::split_name(&key.path).unwrap_or_default();
        let path = format!("./{name}");
        let specifier = format_specifier(&path, &remove_query_flags(&key.suffix));
        let text = match module {
            GeneratedModule::StylesheetText => format!("export default {STYLESHEET_TEXT_FUNCTION}({specifier});"),
            GeneratedModule::StylesheetUrl => format!("export default {STYLESHEET_URL_FUNCTION}({specifier});"),
            GeneratedModule::Worker(WorkerQuery { is_inline: true, .. }) => {
                return Err(Box::new(create_error("inline workers are not supported, so remove \"&inline\"")));
            }
            // These modules use `new URL`, which never emits a hidden file.
            _ if name.starts_with('.') => return Err(Box::new(create_error("its file name starts with a dot"))),
            GeneratedModule::Worker(worker) => self.generate_worker_module(&format_specifier(&path, ""), worker),
            GeneratedModule::WasmInit => wasm::generate_init_module(&path, options),
            GeneratedModule::WasmInstance => wasm::generate_instance_module(&path, &loaded.contents, options)
                .ok_or_else(|| create_error("it is not a valid WebAssembly module"))?,
        };
        loaded.set_generated_script(text, directory);
        // Generated names derive from this path, so it must not contain the project directory.
        loaded.name.path = display_path;
        Ok(())
    }

    /// The compiler selects the format of the worker's bundle by the `new Worker` expression, even if that is unused.
    fn generate_worker_module(&self, specifier: &str, worker: WorkerQuery) -> String {
        let options = &self.scanner.options.compile;
        let class_name = if worker.is_shared { "SharedWorker" } else { "Worker" };
        let (import, worker_options) = if options.platform == Platform::Node && !worker.is_shared {
            ("import { Worker } from \"node:worker_threads\";", "options")
        } else if options.format == Format::Esm && !worker.exports_url {
            ("", "{ name: options && options.name, type: \"module\" }")
        } else {
            // The bundle of a classic worker loads with either `type`.
            ("", "{ name: options && options.name }")
        };
        format!(
            "{import}
            var url = /* @__PURE__ */ new URL({specifier}, import.meta.url);
            function createWorker(options) {{ return new {class_name}(url, {worker_options}); }}
            export default {};",
            if worker.exports_url { "url.href" } else { "createWorker" }
        )
    }
}

/// Returns a string literal that resolves to the file at `path`, both as an import and as a URL.
pub(super) fn format_specifier(path: &str, suffix: &str) -> String {
    if !path.contains(['?', '#', '%']) {
        return quote(&format!("{path}{suffix}"));
    }
    quote(&(path.replace('%', "%25").replace('#', "%23").replace('?', "%3F") + suffix))
}
