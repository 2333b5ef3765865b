//! Copies the text of an object into a batch, and translates the source mappings of that text.

use std::ops::Range;

use super::BatchEmitter;
use crate::base::source::TextRange;
use crate::ir::object::{Mapping, Object};
use crate::link::graph::LinkModuleId;
use crate::link::output::source_map::{OriginalPositionResolver, RawMapping};

/// The read position in the text of one module.
pub(super) struct TextCursor<'a> {
    pub module: LinkModuleId,
    pub object: &'a Object,
    /// The text before this offset has been copied or skipped.
    offset: usize,
    /// The mappings at or after `offset`. Empty if the module is not in the source map.
    mappings: &'a [Mapping],
    position_resolver: OriginalPositionResolver<'a>,
    /// The `names` of the module's input source map.
    input_names: &'a [String],
}

/// Caches `MappingsEncoder::intern_name` for one module, so that most mappings need no hash lookup.
#[derive(Default)]
pub(super) struct NameIndexCache {
    module: Option<LinkModuleId>,
    /// One slot for each of `Object::mapping_names`, then one for each of `TextCursor::input_names`. A slot holds the
    /// interned index plus 1, or 0 if the name is not interned yet.
    slots: Vec<u32>,
}

impl NameIndexCache {
    fn select_module(&mut self, cursor: &TextCursor) {
        if self.module.replace(cursor.module) != Some(cursor.module) {
            self.slots.clear();
            self.slots.resize(cursor.object.mapping_names.len() + cursor.input_names.len(), 0);
        }
    }
}

impl<'a> BatchEmitter<'a, '_> {
    /// Emits `range` of the text of `module`, with its relocations applied.
    pub(super) fn emit_object_text(&mut self, module: LinkModuleId, range: TextRange, declares_by_assignment: bool) {
        let mut cursor = self.create_cursor(module, range.start);
        let object = cursor.object;
        self.name_index_cache.select_module(&cursor);
        self.is_at_line_start = is_indentable_line_start(object, cursor.offset);
        let first_index = object.relocations.partition_point(|relocation| relocation.text.start < range.start);
        for relocation in &object.relocations[first_index..] {
            if relocation.text.start >= range.end {
                break;
            }
            // A relocation inside one that was replaced is skipped.
            if relocation.text.start as usize >= cursor.offset {
                self.apply_relocation(&mut cursor, relocation, declares_by_assignment);
            }
        }
        self.copy_until(&mut cursor, range.end as usize);
    }

    #[inline]
    fn create_cursor(&self, module: LinkModuleId, offset: u32) -> TextCursor<'a> {
        let graph = self.shared.context.graph;
        let input = graph.get_module(module);
        let object: &'a Object = &input.object;
        let first_source_index = graph.get_module_id(module).and_then(|id| self.shared.sources.get_first_index(id));
        let mappings = match first_source_index {
            Some(_) => &object.mappings[object.mappings.partition_point(|mapping| mapping.offset < offset)..],
            None => &[],
        };
        TextCursor {
            module,
            object,
            offset: offset as usize,
            mappings,
            position_resolver: OriginalPositionResolver::new(
                input,
                &object.line_index,
                first_source_index.unwrap_or(0),
            ),
            input_names: input.input_map.as_ref().map_or(&[], |map| &map.names),
        }
    }

    /// Copies the text from `cursor` to `end`: at once if there is no indentation, and otherwise line by line.
    #[inline]
    pub(super) fn copy_until(&mut self, cursor: &mut TextCursor<'a>, end: usize) {
        while cursor.offset < end {
            let remaining = &cursor.object.text.as_bytes()[cursor.offset..end];
            let newline_index = if self.indent == 0 { None } else { memchr::memchr(b'\n', remaining) };
            let run_end = newline_index.map_or(end, |index| cursor.offset + index + 1);
            self.write_pending_indent();
            let output_start = self.batch.text.len();
            self.batch.text.push_str(&cursor.object.text[cursor.offset..run_end]);
            while let [mapping, later_mappings @ ..] = cursor.mappings
                && (mapping.offset as usize) < run_end
            {
                cursor.mappings = later_mappings;
                self.add_mapping(cursor, mapping, output_start + mapping.offset as usize - cursor.offset, false);
            }
            cursor.offset = run_end;
            self.is_at_line_start = self.indent > 0 && is_indentable_line_start(cursor.object, run_end);
        }
    }

    /// Copies the text before `range` and skips `range`. The caller writes the replacement, which inherits the mapping
    /// at `range.start`.
    #[inline]
    pub(super) fn begin_replacement(&mut self, cursor: &mut TextCursor<'a>, range: Range<usize>) {
        self.copy_until(cursor, range.start);
        self.write_pending_indent();
        while let [mapping, later_mappings @ ..] = cursor.mappings
            && (mapping.offset as usize) < range.end
        {
            cursor.mappings = later_mappings;
            if mapping.offset as usize == range.start {
                self.add_mapping(cursor, mapping, self.batch.text.len(), true);
            }
        }
        cursor.offset = range.end;
    }

    /// Copies the text before `range`, and drops `range` with its mappings.
    #[inline]
    pub(super) fn remove_range(&mut self, cursor: &mut TextCursor<'a>, range: Range<usize>) {
        self.copy_until(cursor, range.start);
        while let [mapping, later_mappings @ ..] = cursor.mappings
            && (mapping.offset as usize) < range.end
        {
            cursor.mappings = later_mappings;
        }
        cursor.offset = range.end;
    }

    /// Adds `mapping` at `output_offset`, unless that offset has one. `is_replaced` is true if the text there differs
    /// from that of the object.
    #[inline(always)]
    fn add_mapping(&mut self, cursor: &mut TextCursor<'a>, mapping: &Mapping, output_offset: usize, is_replaced: bool) {
        let (encoder, offset) = (&mut self.batch.encoder, output_offset as u32);
        if encoder.is_mapped(offset) {
            return;
        }
        let Some(original) = cursor.position_resolver.resolve_offset(mapping.source_offset) else { return };
        let object_names = &cursor.object.mapping_names;
        let name_slot = if let Some(index) = original.input_name_index {
            Some(object_names.len() + index as usize)
        } else {
            // With `IF_REPLACED` set, as with `NO_NAME`, the index is out of bounds.
            let index = if is_replaced { mapping.name & !Mapping::IF_REPLACED } else { mapping.name } as usize;
            (index < object_names.len()).then_some(index)
        };
        let name_index = name_slot.map(|slot| {
            let cached = &mut self.name_index_cache.slots[slot];
            if *cached == 0 {
                let name = match object_names.get(slot) {
                    Some(name) => name.as_str(),
                    None => &cursor.input_names[slot - object_names.len()],
                };
                *cached = 1 + encoder.intern_name(name);
            }
            *cached - 1
        });
        let (source_index, original_position) = (original.source_index, original.position);
        encoder.add_mapping(&self.batch.text, RawMapping { offset, source_index, original_position, name_index });
    }
}

/// Whether a line starts at `offset`, outside the text that indentation would change, such as a template literal.
#[inline]
fn is_indentable_line_start(object: &Object, offset: usize) -> bool {
    let is_verbatim = || {
        let preceding_count = object.verbatim_ranges.partition_point(|range| (range.start as usize) < offset);
        object.verbatim_ranges[..preceding_count].last().is_some_and(|range| offset <= range.end as usize)
    };
    offset == 0 || object.text.as_bytes()[offset - 1] == b'\n' && !is_verbatim()
}
