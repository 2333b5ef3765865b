//! Encodes results for JavaScript. `lib/api/native.d.ts` declares the types that it receives.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use napi::bindgen_prelude::Buffer;
use napi_derive::napi;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

use crate::api::{BuildResult, Log, TransformResult};
use crate::base::diagnostics::{Diagnostic, LineText};
use crate::options::MangleCache;

/// JSON text, and the buffers that it refers to by index.
#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct Packet {
    pub json: String,
    pub buffers: Vec<Buffer>,
}

impl Packet {
    pub(super) fn from_build_result(result: BuildResult) -> Self {
        let mut packet = Self::default();
        packet.push_build_result(result, false);
        packet
    }

    pub(super) fn push_json(&mut self, value: &impl Serialize) {
        self.json.push_str(&to_json(value));
    }

    /// Returns the index of the new buffer.
    pub(super) fn attach_buffer(&mut self, contents: Vec<u8>) -> usize {
        self.buffers.push(contents.into());
        self.buffers.len() - 1
    }

    /// The contents of files that were written to disk are included only if `retain_contents` is set.
    pub(super) fn push_build_result(&mut self, result: BuildResult, retain_contents: bool) {
        let BuildResult { log, files, is_written, metafile, mangle_cache, update, .. } = result;
        let files: Vec<Value> = files
            .into_iter()
            .map(|file| {
                let mut entry = json!({ "path": file.path.to_string_lossy() });
                if retain_contents || !is_written {
                    let contents = file.contents.into_vec();
                    entry["size"] = contents.len().into();
                    entry["hash"] = STANDARD_NO_PAD.encode(xxh64(&contents, 0).to_le_bytes()).into();
                    entry["bufferIndex"] = self.attach_buffer(contents).into();
                } else {
                    entry["size"] = file.contents.len().into();
                }
                entry
            })
            .collect();
        let mut fields = encode_log(log, mangle_cache);
        fields["files"] = files.into();
        if let Some(update) = update {
            fields["update"] = json!(update);
        }
        self.push_json(&fields);
        if let Some(metafile) = metafile {
            // `metafile` is already JSON, so it is spliced in before the closing brace.
            self.json.pop();
            self.json.extend([",\"metafile\":", &metafile, "}"]);
        }
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// Replaces the text of each location with its index in the result, so that each line is sent only once.
fn extract_line_texts(log: &mut Log) -> Vec<LineText> {
    let mut texts = Vec::new();
    let mut indices = FxHashMap::default();
    let notices = log.notices.iter_mut().map(|(_, diagnostic)| diagnostic);
    let diagnostics = log.errors.iter_mut().chain(&mut log.warnings).chain(notices);
    for location in diagnostics.flat_map(Diagnostic::locations_mut) {
        let index = *indices.entry(Arc::as_ptr(&location.line_text.0)).or_insert_with(|| {
            texts.push(location.line_text.clone());
            texts.len() - 1
        });
        location.line_text = index.to_string().into();
    }
    texts
}

fn encode_log(mut log: Log, mangle_cache: Option<MangleCache>) -> Value {
    let line_texts = extract_line_texts(&mut log);
    let mut fields = json!(log);
    fields["lineTexts"] = json!(line_texts);
    if let Some(cache) = mangle_cache {
        let encode_entry =
            |(name, mangled): (String, Option<String>)| (name, mangled.map_or(Value::Bool(false), Value::String));
        fields["mangleCache"] = cache.into_iter().map(encode_entry).collect();
    }
    fields
}

#[napi(object, object_from_js = false)]
pub struct TransformPacket {
    pub code: String,
    pub map: String,
    pub legal_comments: Option<String>,
    /// `None` in the common case of no diagnostics and no mangle cache.
    pub json: Option<String>,
}

impl From<TransformResult> for TransformPacket {
    fn from(TransformResult { code, map, legal_comments, mangle_cache, log }: TransformResult) -> Self {
        let json = (!log.is_empty() || mangle_cache.is_some()).then(|| encode_log(log, mangle_cache).to_string());
        Self { code, map, legal_comments, json }
    }
}
