//! Compiles the contents of a module, according to its loader, to an object and a [`CompiledContent`].

mod reconcile;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::data_url;
use super::generated::remove_query_flags;
use super::imports::ImportRequest;
use super::key::ImportMetadata;
use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::escape::quote;
use crate::base::paths;
use crate::base::source::{Source, TextRange};
use crate::css::{Scoping, compile_style};
use crate::html::compile_page;
use crate::ir::graph::{Asset, Content, Module, Resolution};
use crate::ir::object::Object;
use crate::ir::page::{Page, PageModule};
use crate::ir::stylesheet::{ResolvedStyleImport, StyleModule, Stylesheet};
use crate::js::{CompileInput, DeclaredModuleKind, Syntax, compile_imports, compile_source};
use crate::options::{CompileOptions, FileOptions, Format, Injection, Loader};
use crate::resolve::ResolveKind;
use crate::resolve::fs::{self, MAX_SOURCE_BYTES};

/// The fields of a [`Source`] other than its text.
pub(super) struct SourceName {
    pub namespace: String,
    pub path: String,
    pub display_path: String,
}

/// Every input of compiling a module, other than its `ModuleKey`, its [`ModuleUsage`] and the build's options.
#[derive(Clone, PartialEq)]
pub(super) struct CompileCacheKey {
    pub loader: Loader,
    /// See [`Module::is_unused`].
    pub is_unused: bool,
    pub content_hash: u64,
    pub file_options: Arc<FileOptions>,
    /// Imported `with { type: 'json' }`, so the module has no named exports.
    pub has_json_attribute: bool,
    /// The `type` field of the nearest package.json.
    pub package_kind: DeclaredModuleKind,
    pub injections_hash: u64,
}

/// The union of the ways in which a module is imported. The first compilation knows only the first import.
#[derive(Clone, Copy, Default)]
pub(super) struct ModuleUsage {
    pub is_required: bool,
    pub is_entry: bool,
    /// The built-in resolver, not a plugin, resolved an import.
    pub is_resolved_by_builtin: bool,
}

impl From<&ImportMetadata> for ModuleUsage {
    fn from(metadata: &ImportMetadata) -> Self {
        Self {
            is_required: metadata.kind == ResolveKind::RequireCall,
            is_entry: metadata.kind == ResolveKind::EntryPoint,
            is_resolved_by_builtin: !metadata.is_resolved_by_plugin,
        }
    }
}

impl std::ops::BitOrAssign for ModuleUsage {
    fn bitor_assign(&mut self, other: Self) {
        self.is_required |= other.is_required;
        self.is_entry |= other.is_entry;
        self.is_resolved_by_builtin |= other.is_resolved_by_builtin;
    }
}

#[derive(Clone, Copy)]
pub(super) struct CompileEnvironment<'a> {
    pub options: &'a CompileOptions,
    pub injections: &'a [Injection],
    pub page_variables: &'a BTreeMap<String, String>,
}

#[derive(Clone)]
pub(super) struct CompiledModule {
    pub cache_key: CompileCacheKey,
    pub source: Arc<Source>,
    /// The module as JavaScript imports it.
    pub object: Arc<Object>,
    pub content: CompiledContent,
    /// From compiling `object`.
    object_diagnostics: Vec<Diagnostic>,
    input_byte_count: usize,
    /// The kind that `object` was compiled as.
    declared_kind: DeclaredModuleKind,
}

/// The data of a module other than its object.
#[derive(Clone)]
pub(super) enum CompiledContent {
    /// JavaScript, TypeScript, JSON or an empty module.
    Script,
    /// The bytes that the object exports as a string or an array. `url()` can inline them.
    InlineData(Arc<[u8]>),
    /// The bytes that are copied to the output directory.
    Asset(Arc<[u8]>),
    Stylesheet(CompiledStylesheet),
    Page(Arc<Page>),
}

#[derive(Clone)]
pub(super) struct CompiledStylesheet {
    sheet: Arc<Stylesheet>,
    diagnostics: Arc<[Diagnostic]>,
    /// The JSON that the object was compiled from. `None` until the end of the first scan.
    class_map: Option<String>,
}

impl CompiledStylesheet {
    fn new(source: &Source, loader: Loader, options: &CompileOptions) -> Self {
        let scoping = match loader {
            Loader::LocalCss => Scoping::Local,
            Loader::GlobalCss => Scoping::Global,
            _ => Scoping::None,
        };
        let (sheet, diagnostics) = compile_style(source, scoping, options);
        Self { sheet: Arc::new(sheet), diagnostics: diagnostics.into(), class_map: None }
    }
}

impl CompiledModule {
    pub fn new(
        name: SourceName,
        contents: Vec<u8>,
        cache_key: CompileCacheKey,
        usage: ModuleUsage,
        environment: CompileEnvironment,
    ) -> Result<Self, Box<Diagnostic>> {
        let (loader, input_byte_count) = (cache_key.loader, contents.len());
        let page_bytes = (loader == Loader::Html).then(|| contents.clone());
        let (text, mut content) = convert_to_text(contents, loader, &name.path)
            .map_err(|error| Diagnostic::error(fs::format_read_error(&name.display_path, &error)))?;
        let source = Arc::new(Source::new(name.namespace, name.path, name.display_path, text));
        let declared_kind = infer_declared_kind(&source.path, &cache_key, usage, environment.options);
        let (object, object_diagnostics) = if loader.is_css() {
            content = CompiledContent::Stylesheet(CompiledStylesheet::new(&source, loader, environment.options));
            // The names in a class map depend on the other stylesheets, so `recompile` creates the object later.
            (Object::default(), Vec::new())
        } else if let Some(bytes) = page_bytes {
            let (page, diagnostics) = compile_page(&bytes, &source, environment.page_variables);
            content = CompiledContent::Page(Arc::new(page));
            (Object::default(), diagnostics)
        } else {
            compile_object(&source, &cache_key, declared_kind, environment)
        };
        let object = Arc::new(object);
        Ok(Self { cache_key, source, object, content, object_diagnostics, input_byte_count, declared_kind })
    }

    pub fn loader(&self) -> Loader {
        self.cache_key.loader
    }

    /// Frees the source text of a script, which is read from disk again if a diagnostic needs it.
    pub fn release_text(&mut self) {
        if self.loader().is_script()
            && let Some(source) = Arc::get_mut(&mut self.source)
        {
            source.release_text(|path| fs::decode_text(std::fs::read(path).ok()?).ok());
        }
    }

    pub fn iter_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let content_diagnostics: &[Diagnostic] = match &self.content {
            CompiledContent::Stylesheet(stylesheet) => &stylesheet.diagnostics,
            CompiledContent::Script
            | CompiledContent::InlineData(_)
            | CompiledContent::Asset(_)
            | CompiledContent::Page(_) => &[],
        };
        content_diagnostics.iter().chain(&self.object_diagnostics)
    }

    fn has_kind_for_usage(&self, usage: ModuleUsage, options: &CompileOptions) -> bool {
        self.declared_kind == infer_declared_kind(&self.source.path, &self.cache_key, usage, options)
    }

    /// Whether `object` is valid for the final `usage` and `class_map`.
    pub fn is_up_to_date(&self, usage: ModuleUsage, class_map: Option<&str>, options: &CompileOptions) -> bool {
        match &self.content {
            // `reconcile_modules` has already updated every script.
            _ if self.loader().is_script() => true,
            CompiledContent::Stylesheet(stylesheet) if stylesheet.class_map.as_deref() != class_map => false,
            _ => self.has_kind_for_usage(usage, options),
        }
    }

    /// Compiles `object` again. This can change the imports of a script. `class_map` applies only to a stylesheet.
    pub fn recompile(&self, usage: ModuleUsage, class_map: Option<String>, environment: CompileEnvironment) -> Self {
        let mut compiled = self.clone();
        compiled.declared_kind = infer_declared_kind(&self.source.path, &self.cache_key, usage, environment.options);
        let (object, diagnostics) = match &class_map {
            Some(json) => compiled.compile_generated_text(json.clone(), environment),
            None => compile_object(self.source.load_text(), &self.cache_key, compiled.declared_kind, environment),
        };
        (compiled.object, compiled.object_diagnostics) = (Arc::new(object), diagnostics);
        if let CompiledContent::Stylesheet(stylesheet) = &mut compiled.content {
            stylesheet.class_map = class_map;
        }
        compiled
    }

    /// The object has no source mappings, because `text` is not the module's source.
    fn compile_generated_text(&self, text: String, environment: CompileEnvironment) -> (Object, Vec<Diagnostic>) {
        let source = self.derive_source(self.source.display_path.clone(), text);
        let (object, diagnostics) = compile_object(&source, &self.cache_key, self.declared_kind, environment);
        (Object { mappings: Vec::new(), ..object }, diagnostics)
    }

    /// Creates a source with the namespace and the path of this module.
    pub fn derive_source(&self, display_path: String, text: String) -> Source {
        Source::new(self.source.namespace.clone(), self.source.path.clone(), display_path, text)
    }

    pub fn collect_import_requests(&self) -> Vec<ImportRequest<'_>> {
        match &self.content {
            CompiledContent::Stylesheet(stylesheet) => {
                stylesheet.sheet.imports.iter().map(ImportRequest::from).collect()
            }
            CompiledContent::Page(page) => page.references.iter().map(ImportRequest::from).collect(),
            _ => self.object.imports.iter().map(ImportRequest::from).collect(),
        }
    }

    /// `request_index` is an index into the result of `collect_import_requests`.
    pub fn get_import_location(&self, request_index: usize) -> Location {
        self.source.get_location(match &self.content {
            CompiledContent::Stylesheet(stylesheet) => stylesheet.sheet.imports[request_index].source,
            CompiledContent::Page(page) => page.references[request_index].source,
            _ => self.object.imports[request_index].source,
        })
    }

    /// Returns the range of the URL in the `sourceMappingURL` comment.
    pub fn get_source_map_url(&self) -> Option<TextRange> {
        match &self.content {
            CompiledContent::Stylesheet(stylesheet) => stylesheet.sheet.source_map_url,
            _ => self.object.source_map_url,
        }
    }

    /// Whether `url()` may refer to this module.
    pub fn provides_url(&self) -> bool {
        matches!(self.content, CompiledContent::InlineData(_) | CompiledContent::Asset(_))
            || self.loader() == Loader::Empty
    }

    /// Returns the replacement for a `url()` that refers to this module, unless the module is an asset.
    pub fn create_inline_url(&self) -> Option<String> {
        match &self.content {
            CompiledContent::InlineData(bytes) => Some(data_url::encode_data_url(&self.source.path, bytes)),
            _ => (self.loader() == Loader::Empty).then(String::new),
        }
    }

    /// `get_inline_url` takes a request index, and returns `create_inline_url` of the target of that request.
    pub fn to_module(
        &self,
        resolutions: Vec<Resolution>,
        suffix: &str,
        get_inline_url: impl Fn(usize) -> Option<String>,
    ) -> Module {
        let CompileCacheKey { loader, is_unused, .. } = self.cache_key;
        let (resolutions, content) = match &self.content {
            CompiledContent::Script if self.cache_key.file_options.is_classic_script => {
                (resolutions, Content::ClassicScript)
            }
            CompiledContent::Script | CompiledContent::InlineData(_) => (resolutions, Content::Script),
            CompiledContent::Page(page) => (Vec::new(), Content::Page(PageModule { page: page.clone(), resolutions })),
            CompiledContent::Asset(bytes) => {
                let asset = Asset {
                    contents: bytes.clone(),
                    is_copy: loader == Loader::Copy,
                    suffix: remove_query_flags(suffix),
                    output_path: None,
                };
                (resolutions, Content::Asset(asset))
            }
            CompiledContent::Stylesheet(stylesheet) => {
                let create_link =
                    |(index, resolution)| ResolvedStyleImport { resolution, inline_url: get_inline_url(index) };
                let links = resolutions.into_iter().enumerate().map(create_link).collect();
                let module =
                    StyleModule { sheet: stylesheet.sheet.clone(), resolved_imports: links, local_names: Vec::new() };
                (Vec::new(), Content::Stylesheet(module))
            }
        };
        Module {
            source: self.source.clone(),
            input_byte_count: self.input_byte_count,
            attributes: Vec::new(),
            object: self.object.clone(),
            resolutions,
            has_side_effects: (loader.is_script() || loader == Loader::Copy) && !is_unused,
            is_unused,
            content,
            input_map: None,
        }
    }
}

/// Returns the source text to compile, and the content if `loader` retains `bytes`.
fn convert_to_text(bytes: Vec<u8>, loader: Loader, path: &str) -> io::Result<(String, CompiledContent)> {
    if !loader.is_asset() && loader != Loader::Empty {
        fs::check_size(bytes.len() as u64, MAX_SOURCE_BYTES)?;
    }
    let expression = match loader {
        Loader::Text => quote(&fs::decode_text(bytes.clone())?),
        Loader::Base64 => format!("\"{}\"", BASE64_STANDARD.encode(&bytes)),
        Loader::Binary => format!("/* @__PURE__ */ __toBinary(\"{}\")", BASE64_STANDARD.encode(&bytes)),
        Loader::Dataurl => quote(&data_url::encode_data_url(path, &bytes)),
        Loader::File | Loader::Copy => return Ok((String::new(), CompiledContent::Asset(bytes.into()))),
        Loader::Empty => return Ok((String::new(), CompiledContent::Script)),
        _ => return Ok((fs::decode_text(bytes)?, CompiledContent::Script)),
    };
    Ok((expression, CompiledContent::InlineData(bytes.into())))
}

fn infer_declared_kind(
    path: &str,
    cache_key: &CompileCacheKey,
    usage: ModuleUsage,
    options: &CompileOptions,
) -> DeclaredModuleKind {
    match cache_key.loader {
        _ if cache_key.file_options.is_classic_script => DeclaredModuleKind::Unknown,
        Loader::Empty | Loader::Copy | Loader::Html => DeclaredModuleKind::Unknown,
        loader if loader.is_script() => match paths::get_extension(path) {
            ".mjs" | ".mts" => DeclaredModuleKind::Esm,
            ".cjs" | ".cts" => DeclaredModuleKind::CommonJs,
            ".js" | ".jsx" | ".ts" | ".tsx" if usage.is_resolved_by_builtin => cache_key.package_kind,
            _ => DeclaredModuleKind::Unknown,
        },
        // The value of a data module is `module.exports`, not its `default` property.
        _ if usage.is_required || usage.is_entry && options.format != Format::Esm => DeclaredModuleKind::CommonJs,
        _ => DeclaredModuleKind::Unknown,
    }
}

fn compile_object(
    source: &Source,
    cache_key: &CompileCacheKey,
    declared_kind: DeclaredModuleKind,
    environment: CompileEnvironment,
) -> (Object, Vec<Diagnostic>) {
    let syntax = match cache_key.loader {
        Loader::Js | Loader::Empty | Loader::Copy | Loader::Default | Loader::Html => Syntax::Js,
        Loader::Jsx => Syntax::Jsx,
        Loader::Ts => Syntax::Ts,
        Loader::Tsx => Syntax::Tsx,
        Loader::Binary => Syntax::Value,
        Loader::File => Syntax::AssetUrl,
        Loader::Json if cache_key.has_json_attribute => Syntax::JsonDefaultOnly,
        Loader::Json | Loader::Text | Loader::Base64 | Loader::Dataurl => Syntax::Json,
        // The source is the class map.
        Loader::Css | Loader::GlobalCss | Loader::LocalCss => Syntax::Json,
    };
    let is_script = cache_key.loader.is_script();
    let input = CompileInput {
        source,
        syntax,
        declared_kind,
        options: environment.options,
        file: if is_script { &cache_key.file_options } else { &FileOptions::default() },
        injections: if is_script { environment.injections } else { &[] },
    };
    if cache_key.is_unused { (compile_imports(input), Vec::new()) } else { compile_source(input) }
}
