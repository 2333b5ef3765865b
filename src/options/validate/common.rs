//! Validates the options that `build` and `transform` share. Each function moves its values out of `RawOptions`.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use super::{ExpressionParsers, reject_if};
use crate::base::diagnostics::{Diagnostic, Location};
use crate::options::schema::{AbsolutePathScope, Charset, DropKind, HelperMode, RawOptions, RawRegExp, RawStdin};
use crate::options::target::{Feature, Target};
use crate::options::{
    CompileOptions, FileOptions, Format, JsxOptions, LegalComments, LinkOptions, Loader, LogOptions, MangleProps,
    PerOutputKind, Platform, SourceMapMode, Stdin,
};

pub(super) const NODE_ENV_KEY: &str = "process.env.NODE_ENV";
const DEFAULT_CHUNK_LOAD_TIMEOUT_MS: u32 = 120_000;

/// Leaves `script_extension` for the caller to set.
pub(super) fn create_compile_options(
    options: &mut RawOptions,
    source_map: SourceMapMode,
    parsers: &ExpressionParsers,
) -> Result<CompileOptions, Diagnostic> {
    let format = match (options.format, options.platform) {
        (Format::Preserve, Platform::Browser) if options.bundle => Format::Iife,
        (Format::Preserve, Platform::Node) if options.bundle => Format::Cjs,
        (Format::Preserve, Platform::Neutral) if options.bundle => Format::Esm,
        (format, _) => format,
    };
    let mangle_props = match &options.mangle_props {
        Some(pattern) => Some(MangleProps {
            pattern: pattern.compile()?,
            reserve: options.reserve_props.as_ref().map(RawRegExp::compile).transpose()?,
            quoted: options.mangle_quoted,
        }),
        None => None,
    };
    let default_legal_comments = if options.bundle { LegalComments::Eof } else { LegalComments::Inline };
    Ok(CompileOptions {
        bundle: options.bundle,
        splitting: options.splitting && options.bundle,
        format,
        platform: options.platform,
        target: create_target(options)?,
        minify: options.get_minify_options(),
        tree_shaking: options.tree_shaking.unwrap_or(options.bundle || is_script_format(format)),
        ignore_annotations: options.ignore_annotations,
        defines: (parsers.parse_defines)(&options.define, &options.pure)?,
        drop_console: options.drop.contains(&DropKind::Console),
        drop_debugger: options.drop.contains(&DropKind::Debugger),
        drop_labels: take(&mut options.drop_labels),
        keep_names: options.keep_names,
        mangle_props,
        ascii_only: options.charset == Charset::Ascii,
        line_limit: options.line_limit,
        legal_comments: options.legal_comments.unwrap_or(default_legal_comments),
        source_map,
        script_extension: None,
        external_helpers: options.helpers == HelperMode::External,
        jest: options.jest,
        hot: options.hot,
    })
}

fn create_target(options: &RawOptions) -> Result<Target, Diagnostic> {
    let mut target = Target::parse(&options.target, &options.supported)?;
    // Only browser code is embedded in a `<script>` element.
    let is_overridden = options.supported.iter().any(|(name, _)| name == Feature::InlineScript.name());
    if options.platform != Platform::Browser && !is_overridden {
        target.unsupported.set(Feature::InlineScript, true);
    }
    // A target without engines, such as `es5`, restricts only syntax, and nearly every engine can redefine `name`.
    if options.keep_names && !target.engines.is_empty() && !target.supports(Feature::FunctionNameConfigurable) {
        let error = Diagnostic::error(format!("The \"keep names\" setting cannot be used with {}", target.description));
        return Err(error.with_note("The name of a function cannot be changed there.", None));
    }
    Ok(target)
}

fn is_script_format(format: Format) -> bool {
    matches!(format, Format::Iife | Format::Umd)
}

/// Leaves `working_dir`, `outdir` and `outfile` for the caller to set.
pub(super) fn create_link_options(
    options: &mut RawOptions,
    compile: CompileOptions,
    parsers: &ExpressionParsers,
) -> Result<LinkOptions, Diagnostic> {
    validate_format_requirements(options, &compile)?;
    if let Some((_, extension)) = options.out_extension.iter().find(|(_, extension)| !is_valid_extension(extension)) {
        return Err(Diagnostic::error(format!("Invalid output extension: {extension:?}")));
    }
    let out_extension = parse_per_output_kind(take(&mut options.out_extension), "output extension", ".")?;
    let banner = parse_per_output_kind(take(&mut options.banner), "banner file type", "")?;
    let footer = parse_per_output_kind(take(&mut options.footer), "footer file type", "")?;

    let parse_global_name = |name: &str| {
        (parsers.parse_global_name)(name).ok_or_else(|| Diagnostic::error(format!("Invalid global name: {name:?}")))
    };
    let global_name = match &options.global_name {
        Some(name) => parse_global_name(name)?,
        None => Vec::new(),
    };
    let mut globals = BTreeMap::new();
    for (import_path, name) in take(&mut options.globals) {
        globals.insert(import_path, parse_global_name(&name)?);
    }

    Ok(LinkOptions {
        compile: Arc::new(compile),
        entry_names: take(&mut options.entry_names),
        chunk_names: take(&mut options.chunk_names),
        asset_names: take(&mut options.asset_names),
        out_extension,
        public_path: take(&mut options.public_path),
        banner,
        footer,
        global_name,
        globals,
        source_root: options.source_root.take(),
        sources_content: options.sources_content.unwrap_or(true),
        metafile: options.metafile,
        absolute_paths_in_code: options.abs_paths.contains(&AbsolutePathScope::Code),
        absolute_paths_in_metafile: options.abs_paths.contains(&AbsolutePathScope::Metafile),
        mangle_cache: options.mangle_cache.take().map(BTreeMap::from_iter),
        preserve_modules: options.preserve_modules,
        declaration_command: options.dts.take(),
        manual_chunks: take(&mut options.manual_chunks),
        min_chunk_size: options.min_chunk_size,
        chunk_loading_global: options.chunk_loading_global.take(),
        chunk_load_timeout: options.chunk_load_timeout.unwrap_or(DEFAULT_CHUNK_LOAD_TIMEOUT_MS),
        cross_origin: options.cross_origin.map(|mode| mode.as_str().to_owned()),
        ..LinkOptions::default()
    })
}

/// Rejects the options that the output format cannot express, or that would have no effect in that format.
fn validate_format_requirements(options: &RawOptions, compile: &CompileOptions) -> Result<(), Diagnostic> {
    reject_if(
        options.splitting && compile.format == Format::Umd,
        "Cannot use \"splitting\" with the \"umd\" format, because its three kinds of host load chunks differently",
    )?;
    // Each requirement is whether it is met, and its description.
    let script_format = (is_script_format(compile.format), "the \"iife\" or \"umd\" format");
    let splitting = (compile.splitting, "\"bundle\" and \"splitting\"");
    let script_chunks = (compile.splitting && compile.format == Format::Iife, "\"splitting\" and the \"iife\" format");
    let requirements = [
        ("globals", !options.globals.is_empty(), script_format),
        ("manualChunks", !options.manual_chunks.is_empty(), splitting),
        ("minChunkSize", options.min_chunk_size.is_some_and(|size| size > 0), splitting),
        ("chunkLoadingGlobal", options.chunk_loading_global.is_some(), script_chunks),
        ("chunkLoadTimeout", options.chunk_load_timeout.is_some(), script_chunks),
        ("crossOrigin", options.cross_origin.is_some(), script_chunks),
    ];
    for (option_name, is_set, (is_met, requirement)) in requirements {
        if is_set && !is_met {
            return Err(Diagnostic::error(format!("Cannot use \"{option_name}\" without {requirement}")));
        }
    }
    Ok(())
}

fn is_valid_extension(text: &str) -> bool {
    text.starts_with('.') && !text.ends_with('.') && !text.contains(['/', '\\'])
}

/// Each key of `entries` must be `key_prefix` followed by `js` or `css`. `key_description` is for the error message.
fn parse_per_output_kind(
    entries: Vec<(String, String)>,
    key_description: &str,
    key_prefix: &str,
) -> Result<PerOutputKind, Diagnostic> {
    let mut values = PerOutputKind::default();
    for (key, value) in entries {
        match key.strip_prefix(key_prefix) {
            Some("js") => values.js = value,
            Some("css") => values.css = value,
            _ => {
                let text = format!("Invalid {key_description}: {key:?} (valid: {key_prefix}css, {key_prefix}js)");
                return Err(Diagnostic::error(text));
            }
        }
    }
    Ok(values)
}

pub(super) fn create_file_options(
    options: &mut RawOptions,
    parsers: &ExpressionParsers,
) -> Result<FileOptions, Diagnostic> {
    let is_dotted_name = |text: &str| text == "import.meta" || (parsers.parse_global_name)(text).is_some();
    if let Some(factory) = &options.jsx_factory
        && !is_dotted_name(factory)
    {
        return Err(Diagnostic::error(format!("Invalid JSX factory: {factory:?}")));
    }
    if let Some(fragment) = &options.jsx_fragment
        && !is_dotted_name(fragment)
        && !is_primitive_literal(fragment)
    {
        return Err(Diagnostic::error(format!("Invalid JSX fragment: {fragment:?}")));
    }
    let jsx = JsxOptions {
        mode: options.jsx,
        factory: options.jsx_factory.take(),
        fragment: options.jsx_fragment.take(),
        import_source: options.jsx_import_source.take(),
        development: options.jsx_dev,
        side_effects: options.jsx_side_effects,
    };
    Ok(FileOptions { jsx, ..FileOptions::default() })
}

fn is_primitive_literal(text: &str) -> bool {
    let value = serde_json::from_str::<serde_json::Value>(&text.replace('\'', "\""));
    value.is_ok_and(|value| !value.is_array() && !value.is_object())
}

/// Leaves `absolute_path_base` for the caller to set.
pub(super) fn create_log_options(options: &mut RawOptions) -> LogOptions {
    LogOptions { level: options.log_level, overrides: take(&mut options.log_override), absolute_path_base: None }
}

pub(super) fn create_stdin(stdin: RawStdin, contents: Vec<u8>) -> Result<Stdin, Diagnostic> {
    let RawStdin { loader, resolve_dir, sourcefile } = stdin;
    reject_if(
        loader.is_some_and(Loader::is_asset),
        "Cannot use the \"file\" or \"copy\" loader for input that is not a file",
    )?;
    Ok(Stdin { contents, sourcefile, resolve_dir, loader })
}

/// Returns a warning for `define: { 'process.env.NODE_ENV': 'production' }`, whose value is an identifier although a
/// string was almost certainly intended.
pub(super) fn find_suspicious_define(options: &RawOptions, parsers: &ExpressionParsers) -> Option<Diagnostic> {
    let (key, value) = options.define.iter().find(|(key, _)| key == NODE_ENV_KEY)?;
    let is_identifier = !matches!(value.as_str(), "undefined" | "null" | "true" | "false")
        && (parsers.parse_global_name)(value).is_some_and(|segments| segments.len() == 1);
    if !is_identifier {
        return None;
    }
    let hint = format!("surround {value:?} with quotes to get a string");
    let text = format!("{key:?} is defined as an identifier instead of a string ({hint})");
    // The caller's source file is unknown, so the location refers to a synthetic line.
    let line_prefix = format!("define: {{ '{key}': ");
    Some(Diagnostic::warning("suspicious-define", text).with_location(Location {
        file: "<js>".to_owned(),
        line: 1,
        column: line_prefix.len() as u32,
        length: value.len() as u32 + 2,
        line_text: format!("{line_prefix}'{value}' }}").into(),
        suggestion: format!("'\"{value}\"'"),
        ..Location::default()
    }))
}
