//! The addon's exports. Structured data is passed as JSON text: `JSON.parse` is faster than building objects through
//! Node-API, and creates them in the caller's realm. File contents are returned as buffers, without a copy.

// napi registers the exports, and so uses them, only outside `cargo test`.
#![cfg_attr(test, allow(dead_code))]

mod channel;
mod module_resolver;
mod packet;
mod plugins;
mod project_reader;
mod session;

use std::sync::Arc;

use napi::bindgen_prelude::{Either, Object, Uint8ArraySlice};
use napi::{Env, Error, Result};
use napi_derive::napi;

use self::packet::{Packet, TransformPacket};
use crate::api::{self, Build, BuildInputs, BuildResult, FormatOptions};
use crate::base::diagnostics::Diagnostic;
use crate::base::pool;
use crate::scan::CancellationToken;

type Contents<'a> = Either<String, Uint8ArraySlice<'a>>;

fn into_bytes(contents: Contents) -> Vec<u8> {
    match contents {
        Either::A(text) => text.into_bytes(),
        Either::B(array) => array.to_vec(),
    }
}

fn parse_json<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::from_reason(error.to_string()))
}

#[napi]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Panics are reported as diagnostics, so the default hook, which prints them, is kept only if `RUST_BACKTRACE` is set.
#[napi(module_exports)]
pub fn silence_panics(_exports: Object) -> Result<()> {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    Ok(())
}

fn create_build(options: &str, stdin: Option<Contents>) -> std::result::Result<Arc<Build>, Vec<Diagnostic>> {
    let stdin_contents = stdin.map(into_bytes).unwrap_or_default();
    Build::new(options, BuildInputs { stdin_contents, ..BuildInputs::default() })
}

#[napi(catch_unwind)]
pub fn build_sync(options: String, stdin: Option<Contents>) -> Packet {
    Packet::from_build_result(create_build(&options, stdin).map_or_else(BuildResult::from_errors, Build::run_sync))
}

#[napi(catch_unwind)]
pub fn build<'env>(env: &'env Env, options: String, stdin: Option<Contents>) -> Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    let on_result = move |result| {
        let packet = Packet::from_build_result(result);
        deferred.resolve(|_| Ok(packet));
    };
    match create_build(&options, stdin) {
        Ok(build) => build.run_async(Vec::new(), CancellationToken::default(), Box::new(on_result)),
        Err(errors) => on_result(BuildResult::from_errors(errors)),
    }
    Ok(promise)
}

#[napi(catch_unwind)]
pub fn transform_sync(options: String, input: Contents) -> TransformPacket {
    api::transform(into_bytes(input), &options).into()
}

#[napi(catch_unwind)]
pub fn transform<'env>(env: &'env Env, options: String, input: Contents) -> Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    let input = into_bytes(input);
    pool::WORKERS.spawn(move || {
        let packet = TransformPacket::from(api::transform(input, &options));
        deferred.resolve(|_| Ok(packet));
    });
    Ok(promise)
}

#[napi(catch_unwind)]
pub fn format_messages(messages: String, options: String) -> Result<String> {
    let options: FormatOptions = parse_json(&options)?;
    let diagnostics: Vec<Diagnostic> = parse_json(&messages)?;
    let texts = diagnostics.iter().map(|diagnostic| api::format_diagnostic(diagnostic, &options));
    Ok(texts.collect::<serde_json::Value>().to_string())
}

#[napi(catch_unwind)]
pub fn analyze_metafile(metafile: String, verbose: bool, color: bool) -> Result<String> {
    api::analyze_metafile(&metafile, verbose, color)
        .map_err(|error| Error::from_reason(format!("Invalid metafile: {error}")))
}

#[napi(catch_unwind)]
pub fn format_size(byte_count: i64) -> String {
    api::format_size(byte_count.unsigned_abs())
}

#[napi(catch_unwind)]
pub fn get_media_type(path: String) -> &'static str {
    mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream")
}

#[napi(catch_unwind)]
pub fn write_file(path: String, text: String) -> Result<()> {
    api::write_file(path.clone().into(), text.into_bytes())
        .map_err(|error| Error::from_reason(format!("Failed to write to {path:?}: {error}")))
}
