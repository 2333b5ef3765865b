//! Encodes the `mappings` and `names` of a source map, one batch of output text at a time, and joins the batches.

use rustc_hash::FxHashMap;

use super::position_tracker::GeneratedPositionTracker;
use crate::base::vlq::{MAX_SEGMENT_BYTES, VlqEncoder};
use crate::link::output::contents::{FileContents, Segment};

/// Mappings are queued and encoded this many at a time, which keeps the encoding loop free of other work.
const QUEUE_CAPACITY: usize = 256;
const NAME_SEPARATOR: &[u8] = b", ";

/// Maps an offset in the text of a batch to an original position.
#[derive(Clone, Copy)]
pub(crate) struct RawMapping {
    pub offset: u32,
    pub source_index: u32,
    /// Zero-based line and UTF-16 column.
    pub original_position: (u32, u32),
    /// A result of [`MappingsEncoder::intern_name`]. The first name that a batch uses must have index 0.
    pub name_index: Option<u32>,
}

/// A mapping with a generated position. Lines and UTF-16 columns are zero-based.
#[derive(Clone, Copy, Default)]
struct Mapping {
    line: u32,
    column: u32,
    source_index: u32,
    original_line: u32,
    original_column: u32,
}

/// Encoded mappings in `bytes[..len]`. The rest of `bytes` is zeroed, so that digits are written without a copy.
#[derive(Default)]
struct MappingsBuffer {
    bytes: Vec<u8>,
    len: usize,
}

impl MappingsBuffer {
    /// Returns the `byte_count` bytes after `len`.
    #[inline(always)]
    fn get_spare_bytes(&mut self, byte_count: usize) -> &mut [u8] {
        if self.bytes.len() < self.len + byte_count {
            self.bytes.resize(self.len + byte_count + 4 * QUEUE_CAPACITY, 0);
        }
        &mut self.bytes[self.len..][..byte_count]
    }

    #[inline(always)]
    fn write_fields(&mut self, write: impl FnOnce(&mut VlqEncoder)) {
        let buffer = self.get_spare_bytes(MAX_SEGMENT_BYTES).try_into().expect("the slice has `MAX_SEGMENT_BYTES`");
        let mut encoder = VlqEncoder { buffer, len: 0 };
        write(&mut encoder);
        self.len += encoder.len;
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        self.get_spare_bytes(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }

    fn write_line_separators(&mut self, line_count: u32) {
        self.get_spare_bytes(line_count as usize).fill(b';');
        self.len += line_count as usize;
    }

    /// `name_indices` has the name of `mapping` and the last name that was written.
    #[inline(always)]
    fn write_mapping(&mut self, mapping: Mapping, previous: Mapping, is_first: bool, name_indices: Option<(u32, u32)>) {
        let starts_line = mapping.line > previous.line;
        if starts_line {
            self.write_line_separators(mapping.line - previous.line);
        }
        self.write_fields(|encoder| {
            encoder.buffer[0] = b',';
            encoder.len = usize::from(!is_first && !starts_line);
            encoder.encode_delta(mapping.column, if starts_line { 0 } else { previous.column });
            // The source rarely changes, and a constant delta compiles to one store.
            if mapping.source_index == previous.source_index {
                encoder.encode_delta(0, 0);
            } else {
                encoder.encode_delta(mapping.source_index, previous.source_index);
            }
            encoder.encode_delta(mapping.original_line, previous.original_line);
            encoder.encode_delta(mapping.original_column, previous.original_column);
            // A branch on the presence of a name is unpredictable, so the field is always encoded and then discarded.
            let len_without_name = encoder.len;
            let (name_index, previous_name_index) = name_indices.unwrap_or_default();
            encoder.encode_delta(name_index, previous_name_index);
            encoder.len = std::hint::select_unpredictable(name_indices.is_some(), encoder.len, len_without_name);
        });
    }

    /// Removes the contents and returns a copy, keeping the allocation.
    fn take_bytes(&mut self) -> Vec<u8> {
        let len = std::mem::take(&mut self.len);
        self.bytes[..len].to_vec()
    }

    fn into_segment(mut self) -> Segment {
        self.bytes.truncate(self.len);
        Segment::Owned(self.bytes)
    }
}

/// Encodes the mappings of one batch of text.
///
/// The first mapping and the first name index are deltas from the previous batch, so the encoder omits them and
/// [`MappingsJoiner`] writes them.
#[derive(Default)]
pub(crate) struct MappingsEncoder<'a> {
    queue: Vec<RawMapping>,
    last_offset: Option<u32>,
    first_mapping: Option<Mapping>,
    /// The encoded mappings up to the omitted name index. `None` until a mapping has a name.
    bytes_before_first_name: Option<Vec<u8>>,
    buffer: MappingsBuffer,
    last_mapping: Mapping,
    last_name_index: u32,
    /// JSON strings, each after a `NAME_SEPARATOR`.
    quoted_names: Vec<u8>,
    name_count: u32,
    name_indices: FxHashMap<&'a str, u32>,
    position_tracker: GeneratedPositionTracker,
    /// The line and column of the end of the text.
    end_position: (u32, u32),
}

impl<'a> MappingsEncoder<'a> {
    pub fn reserve(&mut self, byte_count: usize) {
        self.buffer.bytes.reserve(byte_count + 8 * QUEUE_CAPACITY);
        self.queue.reserve(QUEUE_CAPACITY);
    }

    /// Returns the index of `name` among the names of this batch.
    pub fn intern_name(&mut self, name: &'a str) -> u32 {
        *self.name_indices.entry(name).or_insert_with(|| {
            self.quoted_names.extend_from_slice(NAME_SEPARATOR);
            json_escape_simd::escape_into(name, &mut self.quoted_names);
            self.name_count += 1;
            self.name_count - 1
        })
    }

    /// Whether the last mapping is at `offset`.
    #[inline(always)]
    pub fn is_mapped(&self, offset: u32) -> bool {
        self.last_offset == Some(offset)
    }

    /// `text` is the text of the batch, at least up to `mapping.offset`.
    #[inline(always)]
    pub fn add_mapping(&mut self, text: &str, mapping: RawMapping) {
        if self.queue.len() == QUEUE_CAPACITY {
            self.flush_queue(text);
        }
        self.last_offset = Some(mapping.offset);
        self.queue.push(mapping);
    }

    /// `text` is the complete text of the batch.
    pub fn finish(&mut self, text: &str) {
        self.flush_queue(text);
        self.end_position = self.position_tracker.get_position(text.as_bytes(), text.len());
        // Freed here, on the thread that encoded the batch.
        (self.queue, self.name_indices) = Default::default();
    }

    #[inline(never)]
    fn flush_queue(&mut self, text: &str) {
        // As locals, these three stay in registers.
        let mut buffer = std::mem::take(&mut self.buffer);
        let (mut previous, mut previous_name_index) = (self.last_mapping, self.last_name_index);
        for &RawMapping { offset, source_index, original_position, name_index } in &self.queue {
            let (line, column) = self.position_tracker.get_position(text.as_bytes(), offset as usize);
            let (original_line, original_column) = original_position;
            let mapping = Mapping { line, column, source_index, original_line, original_column };
            if self.bytes_before_first_name.is_some() {
                buffer.write_mapping(mapping, previous, false, name_index.map(|index| (index, previous_name_index)));
            } else {
                match self.first_mapping {
                    Some(_) => buffer.write_mapping(mapping, previous, false, None),
                    None => self.first_mapping = Some(mapping),
                }
                if name_index.is_some() {
                    self.bytes_before_first_name = Some(buffer.take_bytes());
                }
            }
            previous = mapping;
            previous_name_index = name_index.unwrap_or(previous_name_index);
        }
        self.queue.clear();
        (self.buffer, self.last_mapping, self.last_name_index) = (buffer, previous, previous_name_index);
    }
}

/// Concatenates the mappings of consecutive batches without decoding or copying them.
#[derive(Default)]
pub(super) struct MappingsJoiner {
    /// The line and column at which the next batch starts.
    start_position: (u32, u32),
    last_mapping: Option<Mapping>,
    last_name_index: u32,
    quoted_names: Vec<u8>,
    name_count: u32,
}

impl MappingsJoiner {
    pub fn append_batch(&mut self, batch: MappingsEncoder, json: &mut FileContents) {
        if let Some(first_mapping) = batch.first_mapping {
            let mut prefix = MappingsBuffer::default();
            let (previous, is_first) = (self.last_mapping.unwrap_or_default(), self.last_mapping.is_none());
            prefix.write_mapping(self.translate_mapping(first_mapping), previous, is_first, None);
            if let Some(bytes) = &batch.bytes_before_first_name {
                prefix.write_bytes(bytes);
                prefix.write_fields(|encoder| encoder.encode_delta(self.name_count, self.last_name_index));
                self.last_name_index = self.name_count + batch.last_name_index;
                let skipped_len = if self.name_count == 0 { NAME_SEPARATOR.len() } else { 0 };
                self.quoted_names.extend_from_slice(&batch.quoted_names[skipped_len..]);
                self.name_count += batch.name_count;
            }
            json.push(prefix.into_segment());
            json.push(batch.buffer.into_segment());
            self.last_mapping = Some(self.translate_mapping(batch.last_mapping));
        }
        self.start_position = self.translate_position(batch.end_position);
    }

    /// Writes a separator for each line after the last mapping. Returns the elements of the `names` array.
    pub fn finish(self, json: &mut FileContents) -> Vec<u8> {
        let (end_line, _) = self.start_position;
        let unmapped_line_count = self.last_mapping.map_or(0, |mapping| end_line - mapping.line);
        json.push(Segment::Owned(vec![b';'; unmapped_line_count as usize]));
        self.quoted_names
    }

    /// Converts a position in the next batch to a position in the file.
    fn translate_position(&self, (line, column): (u32, u32)) -> (u32, u32) {
        let (start_line, start_column) = self.start_position;
        (start_line + line, if line == 0 { start_column + column } else { column })
    }

    fn translate_mapping(&self, mapping: Mapping) -> Mapping {
        let (line, column) = self.translate_position((mapping.line, mapping.column));
        Mapping { line, column, ..mapping }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a = é + b;\n\nc(a, 😀);\nd\n";
    /// The offset in `TEXT`, the source index, the original position and the name.
    type TestMapping = (u32, u32, (u32, u32), Option<&'static str>);
    const MAPPINGS: [TestMapping; 6] = [
        (0, 0, (0, 0), None),
        (4, 0, (0, 20), Some("first")),
        (9, 0, (1, 2), None),
        (13, 1, (0, 0), Some("second")),
        (22, 1, (0, 7), None),
        (25, 0, (5, 0), Some("third")),
    ];

    /// Encodes `TEXT` in one batch for each pair of adjacent `boundaries`. Returns `mappings` and `names`.
    fn encode_batches(boundaries: &[u32]) -> (String, String) {
        let (mut json, mut joiner) = (FileContents::default(), MappingsJoiner::default());
        for &[start, end] in boundaries.array_windows() {
            let (text, mut encoder) = (&TEXT[start as usize..end as usize], MappingsEncoder::default());
            for (offset, source_index, original_position, name) in MAPPINGS {
                if (start..end).contains(&offset) {
                    let name_index = name.map(|name| encoder.intern_name(name));
                    let mapping = RawMapping { offset: offset - start, source_index, original_position, name_index };
                    encoder.add_mapping(text, mapping);
                }
            }
            encoder.finish(text);
            joiner.append_batch(encoder, &mut json);
        }
        let names = joiner.finish(&mut json);
        (String::from_utf8(json.into_vec()).unwrap(), String::from_utf8(names).unwrap())
    }

    #[test]
    fn fields_are_deltas_and_columns_are_utf16_units() {
        let (mappings, names) = encode_batches(&[0, TEXT.len() as u32]);
        assert_eq!(mappings, "AAAA,IAAoBA,IAClB;;ACDFC,OAAO;ADKPC;");
        assert_eq!(names, r#""first", "second", "third""#);
    }

    #[test]
    fn batch_boundaries_do_not_change_the_result() {
        let end = TEXT.len() as u32;
        let expected = encode_batches(&[0, end]);
        let offsets: Vec<u32> = TEXT.char_indices().map(|(offset, _)| offset as u32).collect();
        for (index, &first) in offsets.iter().enumerate() {
            for &second in &offsets[index..] {
                assert_eq!(encode_batches(&[0, first, second, end]), expected, "split at {first} and {second}");
            }
        }
    }
}
