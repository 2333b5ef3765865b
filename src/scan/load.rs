//! Obtains the contents and the loader of a module: from plugins, from disk, or by generating them.

use std::io;
use std::sync::Arc;

use super::compiled::SourceName;
use super::generated::{self, FileImport, GeneratedModule};
use super::input_map::Transformation;
use super::key::{ModuleKey, Origin};
use super::module_task::ModuleTask;
use super::package_files::{self, LocationModule};
use super::plugins::{call_host, find_matching_hooks};
use super::session::ScanSession;
use super::task_output::TaskOutput;
use super::{LoadArgs, PluginData, Plugins, TransformArgs, data_url, glob};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::Source;
use crate::options::Loader;
use crate::options::app::is_page_path;
use crate::options::loader::create_unknown_path_error;
use crate::resolve::ResolveKind;
use crate::resolve::fs::{self, DirectoryInfo, MAX_ASSET_BYTES, MAX_SOURCE_BYTES, Snapshot};

pub(super) struct LoadedModule {
    pub name: SourceName,
    pub contents: Vec<u8>,
    /// Never `Loader::Default` once loading is complete.
    pub loader: Loader,
    /// The parent directory, if the module is a file.
    pub directory: Option<Arc<DirectoryInfo>>,
    /// Replaces `directory` as the base for resolving imports.
    pub resolve_dir: Option<String>,
    /// Empty unless an `onLoad` hook supplied `contents`.
    pub plugin_name: String,
    pub plugin_data: PluginData,
    pub transformation: Option<Transformation>,
    /// Resolves the imports of a module of `Origin::PackageReference`.
    pub package_files: Option<Box<LocationModule>>,
}

impl ScanSession {
    /// Returns the name of the module in diagnostics and output comments.
    pub fn get_display_path(&self, key: &ModuleKey) -> String {
        let settings = &self.resolver.settings;
        let format_file =
            || if paths::is_absolute(&key.path) { settings.get_display_path(&key.path) } else { key.path.to_string() };
        let path = match &key.origin {
            Origin::File | Origin::UrlAsset | Origin::PackageFile | Origin::Stdin => format_file(),
            Origin::PackageReference(_) => format!("files of {}", format_file()),
            Origin::ClassicScript | Origin::InlineScript(_) | Origin::PublicFile(_) => format_file(),
            Origin::Namespace(namespace) => format!("{namespace}:{}", key.path),
            Origin::DataUrl => data_url::format_display_path(&key.path),
            Origin::Disabled => format!("(disabled):{}", format_file()),
            Origin::WasmSource => format!("import source {}", format_file()),
            Origin::Glob(glob) => format!("{} in {}", glob.format_call(), format_file()),
            Origin::MetaGlob(import) => format!("{} in {}", import.glob.format_call(), format_file()),
        };
        path + &key.suffix
    }

    /// Returns `None` after adding an error to `output`.
    pub async fn load_module(&self, task: &ModuleTask, output: &mut TaskOutput) -> Option<LoadedModule> {
        let key = &task.key;
        let is_source_file = matches!(key.origin, Origin::File | Origin::ClassicScript | Origin::InlineScript(_));
        let mut loaded = LoadedModule {
            name: SourceName {
                namespace: key.get_namespace().to_owned(),
                path: key.path.to_string(),
                display_path: self.get_display_path(key),
            },
            contents: Vec::new(),
            loader: Loader::Default,
            directory: if is_source_file { self.resolver.fs.get_parent_directory(&key.path) } else { None },
            resolve_dir: None,
            plugin_name: String::new(),
            plugin_data: None,
            transformation: None,
            package_files: None,
        };
        if let Some(plugins) = &self.scanner.plugins
            && !key.get_namespace().is_empty()
            && !key.origin.is_copied()
            && !matches!(key.origin, Origin::PublicFile(_))
        {
            // These futures are boxed to keep the task small in a build without plugins.
            if !Box::pin(self.run_load_hooks(plugins, task, &mut loaded, output)).await? {
                self.load_builtin(task, &mut loaded, output)?;
                // A transform for the file's extension must not change the result of `?raw`, for example.
                if self.select_file_import(key, self.scanner.loaders.find_loader(&key.path)).is_some() {
                    return Some(loaded);
                }
            } else if loaded.loader.is_css()
                && let Some(FileImport::Generated(module)) = self.select_file_import(key, Some(loaded.loader))
            {
                output.report_if_error(self.generate_file_module(module, key, &mut loaded))?;
                return Some(loaded);
            }
            Box::pin(self.run_transform_hooks(plugins, task, &mut loaded, output)).await?;
        } else {
            self.load_builtin(task, &mut loaded, output)?;
        }
        Some(loaded)
    }

    /// Loads without plugins. Returns `None` after adding an error to `output`.
    fn load_builtin(&self, task: &ModuleTask, loaded: &mut LoadedModule, output: &mut TaskOutput) -> Option<()> {
        let result = match &task.key.origin {
            Origin::File | Origin::UrlAsset | Origin::PackageFile => self.load_file(task, loaded, output),
            Origin::PackageReference(reference) => {
                let generated = package_files::generate_module(self, reference, &task.key.path, output);
                let mut generated = generated.unwrap_or_default();
                loaded.set_generated_script(std::mem::take(&mut generated.text), "");
                loaded.resolve_dir = None;
                loaded.name.path = "package-files".into();
                loaded.package_files = Some(Box::new(generated));
                Ok(())
            }
            Origin::ClassicScript | Origin::PublicFile(_) => self.load_file(task, loaded, output),
            Origin::InlineScript(code) => {
                (loaded.loader, loaded.contents) = (Loader::Js, code.as_bytes().to_vec());
                loaded.name.namespace = "file".into();
                loaded.name.path.push_str(&task.key.suffix);
                Ok(())
            }
            Origin::Namespace(_) => Err(create_unknown_path_error(&loaded.name.display_path)),
            Origin::DataUrl => load_data_url(loaded),
            Origin::Stdin => self.load_stdin(loaded),
            Origin::Disabled => {
                loaded.loader = Loader::Empty;
                Ok(())
            }
            Origin::WasmSource => {
                let (directory, name) = paths::split_name(&task.key.path).unwrap_or_default();
                loaded.set_generated_script(generated::generate_wasm_source_module(&format!("./{name}")), directory);
                Ok(())
            }
            Origin::Glob(glob) => glob::generate_module(&self.resolver, glob, &mut output.diagnostics).map(|text| {
                loaded.set_generated_script(text, &glob.directory);
                loaded.name.path = "glob".into();
            }),
            Origin::MetaGlob(import) => import.generate_module(&self.resolver, &task.key.path).map(|text| {
                loaded.set_generated_script(text, import.get_directory(&self.resolver));
                loaded.name.path = "glob".into();
            }),
        };
        output.report_if_error(result)
    }

    fn load_file(
        &self,
        task: &ModuleTask,
        loaded: &mut LoadedModule,
        output: &mut TaskOutput,
    ) -> Result<(), Box<Diagnostic>> {
        let key = &task.key;
        let may_be_special = !key.suffix.is_empty() || key.path.ends_with(".wasm");
        match may_be_special
            .then(|| self.select_file_import(key, self.scanner.loaders.find_loader(&key.path)))
            .flatten()
        {
            None => self.read_file(task, Loader::Default, loaded, output),
            Some(file_import @ FileImport::Loader(loader)) => {
                self.check_output_path(file_import, &loaded.name.display_path)?;
                self.read_file(task, loader, loaded, output)
            }
            Some(FileImport::Generated(module)) => {
                if module == GeneratedModule::WasmInstance {
                    self.read_file(task, Loader::Copy, loaded, output)?;
                }
                self.generate_file_module(module, key, loaded)
            }
        }
    }

    /// `query_loader` is `Loader::Default` unless the import's query selects a loader.
    fn read_file(
        &self,
        task: &ModuleTask,
        query_loader: Loader,
        loaded: &mut LoadedModule,
        output: &mut TaskOutput,
    ) -> Result<(), Box<Diagnostic>> {
        let (key, loaders, display_path) = (&task.key, &self.scanner.loaders, &loaded.name.display_path);
        // A copied file is loaded at run time, where its attributes still apply.
        let is_copied = key.origin.is_copied()
            || self.scanner.is_copied_addon(&key.path)
            || !key.attributes.is_empty() && loaders.find_loader(&key.path) == Some(Loader::Copy);
        let requested_loader =
            if is_copied { Loader::Copy } else { get_attribute_loader(&key.attributes)?.unwrap_or(query_loader) };
        let requested_loader = match key.origin {
            Origin::PublicFile(_) => Loader::File,
            Origin::File if self.is_page(task) => Loader::Html,
            _ => requested_loader,
        };
        loaded.loader = loaders.select_loader(requested_loader, &key.path, display_path)?;
        if loaded.loader == Loader::Empty || task.is_unused && !loaded.loader.is_script() {
            return Ok(());
        }
        // The built-in resolver finds only regular files.
        let is_special_file = task.metadata.is_resolved_by_plugin
            && self.resolver.fs.is_special_file(loaded.directory.as_deref(), &key.path);
        let result = if is_special_file {
            output.dependencies.files.push((key.path.clone(), Snapshot::capture(&key.path)));
            Err(io::Error::other("it is not a regular file"))
        } else {
            let max_bytes = if loaded.loader.is_asset() { MAX_ASSET_BYTES } else { MAX_SOURCE_BYTES };
            output.read_file(&self.resolver.fs, &key.path, max_bytes)
        };
        loaded.contents = result.map_err(|error| Diagnostic::error(fs::format_read_error(display_path, &error)))?;
        Ok(())
    }

    fn is_page(&self, task: &ModuleTask) -> bool {
        let options = &self.scanner.options;
        options.app.has_pages
            && task.metadata.kind == ResolveKind::EntryPoint
            && is_page_path(&task.key.path, &options.loaders)
    }

    fn load_stdin(&self, loaded: &mut LoadedModule) -> Result<(), Box<Diagnostic>> {
        let stdin = self.scanner.options.stdin.clone().unwrap_or_default();
        self.set_loader(stdin.loader.unwrap_or(Loader::Js), loaded)?;
        loaded.contents = stdin.contents;
        loaded.resolve_dir = stdin.resolve_dir.map(|directory| self.resolver.settings.to_absolute(&directory));
        if loaded.resolve_dir.is_some() && stdin.sourcefile.is_some() {
            loaded.name.namespace = "file".into();
        }
        Ok(())
    }

    /// Returns whether an `onLoad` hook supplied the contents, or `None` after adding an error to `output`.
    async fn run_load_hooks(
        &self,
        plugins: &Plugins,
        task: &ModuleTask,
        loaded: &mut LoadedModule,
        output: &mut TaskOutput,
    ) -> Option<bool> {
        let key = &task.key;
        let hook_ids = find_matching_hooks(&plugins.on_load, &key.path, key.get_namespace(), &mut output.diagnostics);
        if hook_ids.is_empty() {
            return Some(false);
        }
        let is_file = matches!(key.origin, Origin::File | Origin::ClassicScript);
        let snapshot = (self.resolver.fs.is_tracking && is_file).then(|| Snapshot::capture(&key.path));
        let mut response = call_host(|callback| plugins.host.load(hook_ids, task.into(), callback)).wait().await;
        if let Some(snapshot) = snapshot {
            output.dependencies.files.push((key.path.clone(), snapshot));
            output.dependencies.rewritten_during_load = snapshot.was_rewritten(&key.path).then(|| key.path.clone());
        }
        if !output.record_plugin_report(&mut response.report, &self.resolver) {
            return None;
        }
        let Some(contents) = response.contents else { return Some(false) };
        loaded.contents = contents;
        loaded.resolve_dir = match response.resolve_dir {
            Some(directory) => Some(self.resolver.settings.to_absolute(&directory)),
            // The parent directory does not exist, but relative imports can lead out of it.
            None if is_file && loaded.directory.is_none() => paths::get_parent(&key.path).map(str::to_owned),
            None => None,
        };
        loaded.plugin_name = response.report.plugin_name;
        loaded.plugin_data = response.plugin_data;
        output.report_if_error(self.set_loader(response.loader.unwrap_or(Loader::Js), loaded))?;
        Some(true)
    }

    /// Returns `None` after adding an error to `output`.
    async fn run_transform_hooks(
        &self,
        plugins: &Plugins,
        task: &ModuleTask,
        loaded: &mut LoadedModule,
        output: &mut TaskOutput,
    ) -> Option<()> {
        let key = &task.key;
        let hook_ids =
            find_matching_hooks(&plugins.on_transform, &key.path, key.get_namespace(), &mut output.diagnostics);
        if hook_ids.is_empty() {
            return Some(());
        }
        let args = TransformArgs { module: task.into(), contents: loaded.contents.clone(), loader: loaded.loader };
        let mut response = call_host(|callback| plugins.host.transform(hook_ids, args, callback)).wait().await;
        if !output.record_plugin_report(&mut response.report, &self.resolver) {
            return None;
        }
        if let Some(contents) = response.contents {
            let original_contents = std::mem::replace(&mut loaded.contents, contents);
            loaded.transformation = Some(Transformation { original_contents, source_maps: response.source_maps });
        }
        output.report_if_error(self.set_loader(response.loader.unwrap_or(loaded.loader), loaded))
    }

    fn set_loader(&self, requested: Loader, loaded: &mut LoadedModule) -> Result<(), Box<Diagnostic>> {
        loaded.loader = self.scanner.loaders.select_loader(requested, &loaded.name.path, &loaded.name.display_path)?;
        Ok(())
    }
}

impl LoadedModule {
    pub fn set_generated_script(&mut self, text: String, resolve_dir: &str) {
        self.loader = Loader::Js;
        self.contents = text.into_bytes();
        self.resolve_dir = Some(resolve_dir.to_owned());
        self.name.namespace = Source::GLOB_NAMESPACE.into();
    }
}

impl From<&ModuleTask> for LoadArgs {
    fn from(ModuleTask { key, metadata, .. }: &ModuleTask) -> Self {
        Self {
            path: key.path.to_string(),
            namespace: key.get_namespace().to_owned(),
            suffix: key.suffix.to_string(),
            plugin_data: metadata.plugin_data,
            attributes: key.attributes.to_vec(),
        }
    }
}

fn load_data_url(loaded: &mut LoadedModule) -> Result<(), Box<Diagnostic>> {
    let SourceName { path: url, display_path, .. } = &loaded.name;
    loaded.loader = Loader::from_data_url(url).ok_or_else(|| create_unknown_path_error(display_path))?;
    loaded.contents = data_url::decode_data_url(url).ok_or_else(|| {
        Diagnostic::error(format!("Could not load data URL {display_path}: its base64 data is invalid"))
    })?;
    Ok(())
}

/// Returns the loader that the import `attributes` select, or `None` if there are none.
fn get_attribute_loader(attributes: &[(String, String)]) -> Result<Option<Loader>, Box<Diagnostic>> {
    let create_error = |attribute| Box::new(Diagnostic::error(format!("Importing with {attribute} is not supported")));
    let mut loader = None;
    for (key, value) in attributes {
        loader = match (key.as_str(), value.as_str()) {
            ("type", "json") => Some(Loader::Json),
            ("type", "text") => Some(Loader::Text),
            ("type", "bytes") => Some(Loader::Binary),
            ("type", _) => return Err(create_error(format!("a type attribute of {}", quote(value)))),
            _ => return Err(create_error(format!("the {} attribute", quote(key)))),
        };
    }
    Ok(loader)
}
