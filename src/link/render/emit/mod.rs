//! Emits the items of a chunk as indented text with source mappings.
//!
//! This file emits generated code. `object_text` copies the text of modules, and `relocations` rewrites parts of it.

mod batches;
mod object_text;
mod relocations;

use rustc_hash::FxHashMap;

pub(crate) use self::batches::partition_into_batches;
use self::object_text::NameIndexCache;
use super::code::{Code, PathPlaceholder, Placeholder};
use super::interop::CallReplacement;
use super::js::ChunkPaths;
use super::layout::{Item, ItemContent};
use crate::ir::object::{ImportRecordId, Intrinsic};
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{LinkModuleId, SymbolRef};
use crate::link::output::OutputKey;
use crate::link::output::paths::get_comment_path;
use crate::link::output::source_map::{MappingsEncoder, SourceList};
use crate::link::rename::properties::MangledProperties;
use crate::link::rename::symbols::SymbolNames;
use crate::link::render::RenderContext;

#[derive(Default)]
pub(crate) struct EmittedBatch<'a> {
    pub text: String,
    pub encoder: MappingsEncoder<'a>,
    /// The offset in `text` and the target of each hash placeholder.
    pub placeholders: Vec<(usize, OutputKey)>,
    /// The size of each item that belongs to a module. Empty without the `metafile` option.
    pub module_byte_counts: Vec<(LinkModuleId, usize)>,
}

/// The read-only state that the batches of one chunk share.
pub(crate) struct ChunkEmitter<'a, 'c> {
    pub context: &'c RenderContext<'a>,
    pub chunk: ChunkId,
    pub names: &'c SymbolNames<'a>,
    pub calls: &'c FxHashMap<(LinkModuleId, ImportRecordId), CallReplacement>,
    pub intrinsics: &'c FxHashMap<(LinkModuleId, Intrinsic), Code>,
    pub paths: &'c ChunkPaths<'c>,
    pub mangled_properties: &'c MangledProperties,
    /// Empty if the chunk has no source map.
    pub sources: &'c SourceList,
}

struct BatchEmitter<'a, 'c> {
    shared: &'c ChunkEmitter<'a, 'c>,
    batch: EmittedBatch<'a>,
    /// The indentation level of the current item.
    indent: usize,
    /// Whether the current item is outside the function that makes the ES modules of the chunk strict.
    is_outside_strict_scope: bool,
    /// Whether indentation must precede the next text.
    is_at_line_start: bool,
    name_index_cache: NameIndexCache,
}

impl<'a, 'c> ChunkEmitter<'a, 'c> {
    pub fn emit_batch(&'c self, items: &[Item]) -> EmittedBatch<'a> {
        let is_compact = self.context.builder.is_compact;
        let has_mappings = !self.sources.is_empty();
        let byte_count = batches::estimate_batch_bytes(items);
        let mut batch =
            EmittedBatch { text: String::with_capacity(byte_count + byte_count / 8), ..EmittedBatch::default() };
        if has_mappings {
            batch.encoder.reserve(if is_compact { byte_count + byte_count / 2 } else { byte_count });
        }
        let mut emitter = BatchEmitter {
            shared: self,
            batch,
            indent: 0,
            is_outside_strict_scope: false,
            is_at_line_start: true,
            name_index_cache: NameIndexCache::default(),
        };
        for item in items {
            emitter.emit_item(item);
        }
        let mut batch = emitter.batch;
        if has_mappings {
            batch.encoder.finish(&batch.text);
        }
        batch
    }
}

impl<'c> BatchEmitter<'_, 'c> {
    #[inline]
    fn emit_item(&mut self, item: &Item) {
        let context = self.shared.context;
        self.indent = if context.builder.is_compact { 0 } else { usize::from(item.indent) };
        self.is_outside_strict_scope = item.is_outside_strict_scope;
        let start = self.batch.text.len();
        match item.content {
            ItemContent::Code(ref code) => self.emit_code(code),
            ItemContent::PathComment { module, is_first } => self.emit_path_comment(module, is_first),
            ItemContent::Text { range, declares_by_assignment } => {
                if let Some(module) = item.module {
                    self.emit_object_text(module, range, declares_by_assignment);
                }
            }
        }
        if context.graph.options.metafile
            && let Some(module) = item.module
        {
            self.batch.module_byte_counts.push((module, self.batch.text.len() - start));
        }
    }

    fn emit_code(&mut self, code: &Code) {
        let mut copied_end = 0;
        for &(offset, placeholder) in &code.placeholders {
            self.write_generated_text(&code.text[copied_end..offset as usize]);
            copied_end = offset as usize;
            self.write_pending_indent();
            self.emit_placeholder(placeholder, code);
        }
        self.write_generated_text(&code.text[copied_end..]);
    }

    fn emit_placeholder(&mut self, placeholder: Placeholder, code: &Code) {
        match placeholder {
            Placeholder::Symbol(symbol) => self.write_name(self.get_symbol_name(symbol)),
            Placeholder::Import(symbol, name_index) => {
                self.write_specifier(&code.external_names[name_index as usize], self.get_symbol_name(symbol));
            }
            Placeholder::Export(symbol, name_index) => {
                self.write_specifier(self.get_symbol_name(symbol), &code.external_names[name_index as usize]);
            }
            Placeholder::Path(path) => self.write_path(path),
        }
    }

    fn emit_path_comment(&mut self, module: LinkModuleId, is_first: bool) {
        let context = self.shared.context;
        let path = get_comment_path(&context.graph.get_module(module).source, context.graph.options);
        self.write_generated_text(if is_first { "// " } else { "\n// " });
        if path.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'<') {
            self.write_generated_text(path);
        } else {
            // A line terminator would end the comment.
            let escaped = context.builder.escaper.escape_comment(path).replace('\n', "\\n").replace('\r', "\\r");
            self.write_generated_text(&escaped.replace(['\u{2028}', '\u{2029}'], " "));
        }
        self.write_generated_text("\n");
    }

    fn get_symbol_name(&self, symbol: SymbolRef) -> &'c str {
        self.shared.names.get(symbol, self.is_outside_strict_scope).map_or("", |name| &*name.text)
    }

    #[inline]
    fn write_pending_indent(&mut self) {
        if std::mem::take(&mut self.is_at_line_start) {
            for _ in 0..self.indent {
                self.batch.text.push_str("  ");
            }
        }
    }

    /// Writes `text`, which has no source mappings, and indents its non-empty lines.
    fn write_generated_text(&mut self, text: &str) {
        if self.indent == 0 {
            self.batch.text.push_str(text);
            if !text.is_empty() {
                self.is_at_line_start = text.ends_with('\n');
            }
            return;
        }
        for line in text.split_inclusive('\n') {
            if line != "\n" {
                self.write_pending_indent();
            }
            self.batch.text.push_str(line);
            self.is_at_line_start = line.ends_with('\n');
        }
    }

    fn write_name(&mut self, name: &str) {
        self.shared.context.builder.escaper.write_name(&mut self.batch.text, name);
    }

    /// Writes `name as alias` in an import or export clause, or only `name` if the two are equal.
    fn write_specifier(&mut self, name: &str, alias: &str) {
        let escaper = self.shared.context.builder.escaper;
        escaper.write_key(&mut self.batch.text, name);
        if alias != name {
            self.batch.text.push_str(" as ");
            escaper.write_key(&mut self.batch.text, alias);
        }
    }

    fn write_path(&mut self, placeholder: PathPlaceholder) {
        self.shared.paths.write_path(placeholder, self.shared.chunk, &mut self.batch);
    }
}
