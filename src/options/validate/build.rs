//! Validates the options of `build` and `context`, and makes their paths absolute.

use std::mem::take;
use std::path::{Path, PathBuf};

use super::common::{self, NODE_ENV_KEY};
use super::{ExpressionParsers, reject_if};
use crate::base::diagnostics::Diagnostic;
use crate::base::paths;
use crate::options::app::{AppOptions, collect_page_variables, is_page_path};
use crate::options::schema::{AbsolutePathScope, PackageMode, RawOptions};
use crate::options::{
    EntryPoint, Format, LegalComments, LinkOptions, LogOptions, Platform, ResolutionOptions, ScanOptions,
    SourceMapMode, TsconfigSource,
};

pub(crate) struct BuildOptions {
    pub scan: ScanOptions,
    pub link: LinkOptions,
    pub log: LogOptions,
    pub write: bool,
    pub allow_overwrite: bool,
    /// A warning about the options themselves.
    pub warning: Option<Diagnostic>,
}

impl BuildOptions {
    /// Leaves `scan.incremental` for the caller to set.
    pub fn from_json(json: &str, stdin_contents: Vec<u8>, parsers: &ExpressionParsers) -> Result<Self, Diagnostic> {
        let options = &mut RawOptions::from_json(json)?;
        if options.hot {
            crate::options::hot::override_options(options);
        }
        let working_dir = get_working_directory(options)?;
        let app = create_app_options(options, &working_dir)?;
        reject_if(
            app.has_pages && options.preserve_modules,
            "Cannot use \"preserveModules\" with an HTML entry point",
        )?;
        apply_preserve_modules(options)?;
        validate_output_path(options)?;
        let to_absolute = |path: PathBuf| paths::absolute(&working_dir, path);
        let outfile = options.outfile.take().map(to_absolute);
        let outdir = match &outfile {
            Some(outfile) => outfile.parent().map(Path::to_owned),
            None => options.outdir.take().map(to_absolute),
        };
        let tsconfig = match (options.tsconfig.take(), options.tsconfig_raw.take()) {
            (None, None) => TsconfigSource::Nearest,
            (Some(path), None) => TsconfigSource::File(to_absolute(path)),
            (None, Some(text)) => TsconfigSource::Raw(text),
            _ => return Err(Diagnostic::error("Cannot provide \"tsconfig\" as both a raw string and a path")),
        };
        let mut stdin = options.stdin.take().map(|stdin| common::create_stdin(stdin, stdin_contents)).transpose()?;
        if let Some(stdin) = &mut stdin {
            stdin.resolve_dir = stdin.resolve_dir.take().map(to_absolute);
        }
        add_node_env_define(options);

        let default_source_map = if outdir.is_some() { SourceMapMode::Linked } else { SourceMapMode::Inline };
        let source_map = options.sourcemap.to_mode(default_source_map);
        let mut compile = common::create_compile_options(options, source_map, parsers)?;
        compile.script_extension = Some(get_script_extension(options).to_owned());
        let link = LinkOptions {
            working_dir: working_dir.clone(),
            outdir: outdir.clone().unwrap_or_else(|| working_dir.clone()),
            outfile,
            is_app: app.has_pages,
            ..common::create_link_options(options, compile, parsers)?
        };
        let mut log = common::create_log_options(options);
        if options.abs_paths.contains(&AbsolutePathScope::Log) {
            log.absolute_path_base = Some(working_dir.clone());
        }
        let entry_points = take(&mut options.entry_points).into_iter();
        let scan = ScanOptions {
            compile: link.compile.clone(),
            file: common::create_file_options(options, parsers)?,
            entry_points: entry_points.map(|(input, output)| EntryPoint { input, output }).collect(),
            stdin,
            outdir,
            outbase: options.outbase.take().map(to_absolute),
            loaders: take(&mut options.loader),
            inject: take(&mut options.inject),
            tsconfig,
            resolution: create_resolution_options(options, &working_dir),
            app,
            sources_content: link.sources_content,
            incremental: false,
            working_dir,
        };
        Ok(Self {
            scan,
            link,
            log,
            write: options.write.unwrap_or(true),
            allow_overwrite: options.allow_overwrite,
            warning: common::find_suspicious_define(options, parsers),
        })
    }
}

/// Rejects the options that require `bundle`. It is separate from `BuildOptions::from_json` so that the resolver's
/// errors about the values of these options can take precedence.
pub(crate) fn validate_bundle_only_options(options: &ScanOptions) -> Result<(), Diagnostic> {
    if options.compile.bundle {
        return Ok(());
    }
    reject_if(!options.resolution.external.is_empty(), "Cannot use \"external\" without \"bundle\"")?;
    reject_if(!options.resolution.alias.is_empty(), "Cannot use \"alias\" without \"bundle\"")
}

fn get_working_directory(options: &mut RawOptions) -> Result<PathBuf, Diagnostic> {
    match options.abs_working_dir.take() {
        // Module paths are real paths, and display paths are relative to this directory, so it must be real too.
        Some(path) if path.is_absolute() => Ok(dunce::canonicalize(&path).unwrap_or(path)),
        Some(path) => Err(Diagnostic::error(format!("The working directory {path:?} is not an absolute path"))),
        None => std::env::current_dir()
            .map_err(|error| Diagnostic::error(format!("Cannot find the working directory: {error}"))),
    }
}

fn create_app_options(options: &mut RawOptions, working_dir: &Path) -> Result<AppOptions, Diagnostic> {
    let has_pages = options.entry_points.iter().any(|(input, _)| is_page_path(input, &options.loader));
    let public_dir = options.public_dir.take().map(|path| paths::absolute(working_dir, path));
    if has_pages {
        validate_page_options(options)?;
    }
    reject_if(public_dir.is_some() && options.outdir.is_none(), "Must use \"outdir\" with \"publicDir\"")?;
    reject_if(
        public_dir.as_ref().is_some_and(|path| working_dir.starts_with(path)),
        "\"publicDir\" must not contain the working directory, whose sources and \".env\" files it would publish",
    )?;
    Ok(AppOptions { has_pages, public_dir, variables: collect_page_variables(&options.define) })
}

fn validate_page_options(options: &RawOptions) -> Result<(), Diagnostic> {
    reject_if(options.outdir.is_none(), "Must use \"outdir\" with an HTML entry point")?;
    reject_if(!options.bundle, "Cannot use an HTML entry point without \"bundle\"")?;
    reject_if(
        matches!(options.format, Format::Cjs | Format::Umd),
        "Must use the \"esm\" or \"iife\" format with an HTML entry point",
    )?;
    // The chunk loader of `iife` runs a script once its chunks arrive, which is not the order of the page.
    reject_if(
        options.splitting && options.format != Format::Esm,
        "Must use the \"esm\" format for \"splitting\" with an HTML entry point",
    )?;
    // Pages, chunks and style sheets are in different directories, so no relative prefix suits them all.
    let is_absolute = options.public_path.starts_with('/') || options.public_path.contains("://");
    reject_if(
        !(is_absolute || options.public_path.is_empty() && options.format == Format::Esm),
        "With an HTML entry point, \"publicPath\" must start with \"/\", be a full URL, or be \"./\" in the \"esm\" format",
    )
}

/// Sets the options that `preserveModules` implies, and rejects those that it contradicts.
fn apply_preserve_modules(options: &mut RawOptions) -> Result<(), Diagnostic> {
    if !options.preserve_modules {
        return Ok(());
    }
    if options.format == Format::Preserve {
        options.format = Format::Esm;
    }
    (options.bundle, options.splitting) = (true, true);
    reject_if(options.hot, "Cannot use \"preserveModules\" with hot updates")?;
    reject_if(options.outdir.is_none(), "Must use \"outdir\" with \"preserveModules\"")?;
    reject_if(
        !matches!(options.format, Format::Esm | Format::Cjs),
        "Must use the \"esm\" or \"cjs\" format with \"preserveModules\"",
    )?;
    reject_if(
        !options.manual_chunks.is_empty() || options.min_chunk_size.is_some(),
        "Cannot use \"manualChunks\" or \"minChunkSize\" with \"preserveModules\"",
    )?;
    reject_if(
        options.entry_names.contains("[hash]"),
        "Cannot use \"[hash]\" in \"entryNames\" with \"preserveModules\"",
    )
}

/// Checks that `outdir`, `outfile` or standard output can hold all the files that the options produce.
fn validate_output_path(options: &RawOptions) -> Result<(), Diagnostic> {
    reject_if(options.outfile.is_some() && options.outdir.is_some(), "Cannot use both \"outfile\" and \"outdir\"")?;
    if options.outdir.is_some() {
        return Ok(());
    }
    let input_count = options.entry_points.len() + usize::from(options.stdin.is_some());
    let has_glob = options.entry_points.iter().any(|(input, _)| input.contains('*'));
    reject_if(input_count > 1 || has_glob, "Must use \"outdir\" when there are multiple input files")?;
    reject_if(options.splitting, "Must use \"outdir\" when code splitting is enabled")?;
    if options.outfile.is_some() {
        return Ok(());
    }
    reject_if(options.dts.is_some(), "Cannot use \"dts\" without an output path")?;
    reject_if(
        !matches!(options.sourcemap.to_mode(SourceMapMode::Inline), SourceMapMode::None | SourceMapMode::Inline),
        "Cannot use an external source map without an output path",
    )?;
    reject_if(
        matches!(options.legal_comments, Some(LegalComments::Linked | LegalComments::External)),
        "Cannot use linked or external legal comments without an output path",
    )
}

/// Defines `process.env.NODE_ENV` for browsers, which have no `process`, because packages such as React read it.
/// A library leaves that to the build of the application.
fn add_node_env_define(options: &mut RawOptions) {
    let is_defined =
        options.define.iter().any(|(key, _)| matches!(key.as_str(), "process" | "process.env" | NODE_ENV_KEY));
    if options.platform == Platform::Browser && !is_defined && !options.preserve_modules {
        let minify = options.get_minify_options();
        let is_production = minify.whitespace && minify.identifiers && minify.syntax;
        let value = if is_production { "\"production\"" } else { "\"development\"" };
        options.define.push((NODE_ENV_KEY.to_owned(), value.to_owned()));
    }
}

fn get_script_extension(options: &RawOptions) -> &str {
    options.out_extension.iter().find(|(key, _)| key == ".js").map_or(".js", |(_, extension)| extension)
}

fn create_resolution_options(options: &mut RawOptions, working_dir: &Path) -> ResolutionOptions {
    ResolutionOptions {
        alias: take(&mut options.alias),
        external: take(&mut options.external),
        external_packages: options.packages == Some(PackageMode::External),
        bundles_all_packages: options.packages == Some(PackageMode::Bundle),
        conditions: options.conditions.take(),
        main_fields: options.main_fields.take(),
        node_paths: options.node_paths.iter().map(|path| paths::absolute(working_dir, path)).collect(),
        resolve_extensions: options.resolve_extensions.take(),
        preserve_symlinks: options.preserve_symlinks,
    }
}
