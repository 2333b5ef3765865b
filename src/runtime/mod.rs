//! The helpers that generated code calls. Each runtime file is compiled like any other module, so it is lowered,
//! minified and tree-shaken.

mod files;
mod hot;
mod shadowed;

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::atoms::Atom;

pub(crate) use self::files::{File, find_helper_file};
pub(crate) use self::hot::get_hot_runtime_text;
pub(crate) use self::shadowed::find_fixed_names;
use crate::base::diagnostics::Diagnostic;
use crate::base::escape;
use crate::base::source::Source;
use crate::ir::graph::{Content, Module, Resolution};
use crate::ir::object::ImportRecord;
use crate::js;
use crate::js::{CompileInput, DeclaredModuleKind, Syntax};
use crate::options::target::Target;
use crate::options::{CompileOptions, FileOptions, Format, LegalComments, MinifyOptions};

/// Bounds `COMPILE_CACHE`, which has an entry for each file and combination of options.
const MAX_CACHED_FILES: usize = 512;

/// A runtime file and the options that affect its compiled output.
#[derive(PartialEq, Eq, Hash)]
struct CacheKey {
    file: File,
    minify: MinifyOptions,
    target: Target,
    line_limit: usize,
    shadowed_globals: Vec<String>,
}

static COMPILE_CACHE: LazyLock<Mutex<FxHashMap<CacheKey, Arc<Module>>>> = LazyLock::new(Mutex::default);

impl File {
    pub fn compile(self, options: &CompileOptions) -> Result<Arc<Module>, Vec<Diagnostic>> {
        self.compile_cached(options, Vec::new())
    }

    /// Compiles this file for a scope that declares `fixed_names`, which may shadow the globals that it uses.
    pub fn compile_for_scope(
        self,
        fixed_names: &FxHashSet<&Atom>,
        options: &CompileOptions,
    ) -> Result<Arc<Module>, Vec<Diagnostic>> {
        let module = self.compile(options)?;
        let shadowed_globals = shadowed::find_shadowed_globals(&module.object, fixed_names);
        if shadowed_globals.is_empty() { Ok(module) } else { self.compile_cached(options, shadowed_globals) }
    }

    fn compile_cached(
        self,
        options: &CompileOptions,
        shadowed_globals: Vec<String>,
    ) -> Result<Arc<Module>, Vec<Diagnostic>> {
        let cache_key = CacheKey {
            file: self,
            minify: options.minify,
            target: options.target.clone(),
            line_limit: options.line_limit,
            shadowed_globals,
        };
        if let Some(module) = COMPILE_CACHE.lock().get(&cache_key) {
            return Ok(module.clone());
        }
        let (format, declared_kind) = if self.is_inline_function() {
            (Format::Preserve, DeclaredModuleKind::Unknown)
        } else {
            (Format::Esm, DeclaredModuleKind::Esm)
        };
        let defines = shadowed::create_defines(&cache_key.shadowed_globals).map_err(|error| vec![error])?;
        let mut runtime_options = CompileOptions { defines, ..create_runtime_options(options, format) };
        if matches!(self, Self::Loader | Self::Prefetch) {
            runtime_options.target = Target::parse(&["es5".to_owned()], &[]).unwrap_or_default();
        }
        let name = format!("<runtime>/{}", self.name());
        let module =
            Arc::new(compile_module(name, self.get_source_text(), Syntax::Runtime, declared_kind, &runtime_options)?);
        let mut cache = COMPILE_CACHE.lock();
        if cache.len() >= MAX_CACHED_FILES {
            cache.clear();
        }
        cache.insert(cache_key, module.clone());
        Ok(module)
    }
}

/// Compiles a module whose default export is `json`, the array or object that `define` gives for `key`.
pub(crate) fn compile_shared_define(
    key: &str,
    json: &str,
    options: &CompileOptions,
) -> Result<Arc<Module>, Vec<Diagnostic>> {
    let name = format!("define_{}", escape::sanitize_identifier(key));
    let options = CompileOptions { ascii_only: options.ascii_only, ..create_runtime_options(options, Format::Esm) };
    compile_module(name, json.to_owned(), Syntax::DefineValue, DeclaredModuleKind::Esm, &options).map(Arc::new)
}

fn create_runtime_options(options: &CompileOptions, format: Format) -> CompileOptions {
    CompileOptions {
        format,
        target: options.target.clone(),
        minify: options.minify,
        line_limit: options.line_limit,
        tree_shaking: format == Format::Esm,
        legal_comments: LegalComments::None,
        ..CompileOptions::default()
    }
}

fn compile_module(
    name: String,
    text: String,
    syntax: Syntax,
    declared_kind: DeclaredModuleKind,
    options: &CompileOptions,
) -> Result<Module, Vec<Diagnostic>> {
    let source = Source::new(String::new(), name.clone(), name, text);
    let file = &FileOptions::default();
    let (object, mut diagnostics) =
        js::compile_source(CompileInput { source: &source, syntax, declared_kind, options, file, injections: &[] });
    diagnostics.retain(Diagnostic::is_error);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    let resolve_as_external =
        |import: &ImportRecord| Resolution::External { path: (*import.specifier).into(), has_side_effects: false };
    Ok(Module {
        source: Arc::new(source),
        input_byte_count: 0,
        attributes: Vec::new(),
        resolutions: object.imports.iter().map(resolve_as_external).collect(),
        object: Arc::new(object),
        has_side_effects: false,
        is_unused: false,
        content: Content::Script,
        input_map: None,
    })
}
