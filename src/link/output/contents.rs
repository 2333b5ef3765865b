//! The bytes of an output file, kept in the segments in which they were rendered.
//!
//! Faulting in fresh memory costs more than copying, so a file that goes to disk is never concatenated in memory.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use parking_lot::{Condvar, Mutex};
use xxhash_rust::xxh3::Xxh3;

use crate::base::pool;
use crate::base::source::Source;
use crate::ir::graph::InputSourceMap;

/// JSON escaping reserves six times the length of its input, so a long text is escaped in slices of this size.
const ESCAPE_SLICE_BYTES: usize = 16 << 10;
/// The size of one write, which is small enough to stay in the cache.
const BATCH_BYTES: usize = 256 << 10;
const MIN_PARALLEL_ESCAPE_BYTES: usize = 4 * BATCH_BYTES;
/// Appending to a shorter segment may reallocate it.
const MAX_GROWABLE_SEGMENT_BYTES: usize = 4096;

#[derive(Debug, Default)]
pub(crate) struct FileContents {
    segments: Vec<Segment>,
    /// The length after escaping, cached by the first traversal of the bytes.
    byte_count: OnceLock<usize>,
}

#[derive(Debug)]
pub(crate) enum Segment {
    Owned(Vec<u8>),
    Shared(Arc<[u8]>),
    /// The text of a source, JSON-escaped on output, without quotes.
    EscapedSource(Arc<Source>),
    /// As `EscapedSource`, for the `sources_content` entry at this index.
    EscapedMapSource(Arc<InputSourceMap>, u32),
}

/// A segment, or a part of a segment that needs escaping.
enum Slice<'a> {
    Verbatim(&'a [u8]),
    NeedsEscaping(&'a str),
}

impl Slice<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Verbatim(bytes) => bytes.len(),
            Self::NeedsEscaping(text) => text.len(),
        }
    }

    /// Whether copying the slice into a batch costs more than a separate write.
    fn is_written_separately(&self) -> bool {
        self.len() >= BATCH_BYTES / 4
    }
}

/// Returns the bytes of `batch`. They are assembled in `buffer`, unless `batch` is one verbatim slice.
fn assemble_batch<'a>(batch: &[Slice<'a>], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if let [Slice::Verbatim(bytes)] = batch {
        return bytes;
    }
    // `escape_into` adds quotes. The opening quote overwrites the previous byte, which is then restored, so the buffer
    // starts with a padding byte.
    buffer.clear();
    buffer.push(0);
    for slice in batch {
        match slice {
            Slice::Verbatim(bytes) => buffer.extend_from_slice(bytes),
            Slice::NeedsEscaping(text) => {
                let previous_byte = buffer.pop().unwrap_or_default();
                let quote_offset = buffer.len();
                json_escape_simd::escape_into(text, buffer);
                buffer[quote_offset] = previous_byte;
                buffer.pop();
            }
        }
    }
    &buffer[1..]
}

impl Segment {
    fn as_slice(&self) -> Slice<'_> {
        match self {
            Self::Owned(bytes) => Slice::Verbatim(bytes),
            Self::Shared(bytes) => Slice::Verbatim(bytes),
            Self::EscapedSource(source) => Slice::NeedsEscaping(&source.text),
            Self::EscapedMapSource(map, index) => {
                Slice::NeedsEscaping(map.sources_content[*index as usize].as_deref().unwrap_or_default())
            }
        }
    }

    fn as_unescaped_bytes(&self) -> &[u8] {
        match self.as_slice() {
            Slice::Verbatim(bytes) => bytes,
            Slice::NeedsEscaping(text) => text.as_bytes(),
        }
    }

    fn iter_slices(&self) -> impl Iterator<Item = Slice<'_>> {
        let mut remainder = Some(self.as_slice());
        std::iter::from_fn(move || match remainder.take()? {
            Slice::NeedsEscaping("") => None,
            Slice::NeedsEscaping(text) => {
                let (head, tail) = text.split_at(text.floor_char_boundary(ESCAPE_SLICE_BYTES));
                remainder = Some(Slice::NeedsEscaping(tail));
                Some(Slice::NeedsEscaping(head))
            }
            verbatim @ Slice::Verbatim(_) => Some(verbatim),
        })
    }
}

/// The state that the threads of `FileContents::write_to` share.
struct WriteProgress {
    next_batch_index: usize,
    /// The number of bytes written, or the first error.
    result: io::Result<usize>,
}

impl FileContents {
    pub fn push(&mut self, segment: Segment) {
        self.byte_count.take();
        self.segments.push(segment);
    }

    pub fn extend_from_slice(&mut self, bytes: &[u8]) {
        self.byte_count.take();
        if let Some(Segment::Owned(last)) = self.segments.last_mut()
            && (last.capacity() - last.len() >= bytes.len() || last.len() < MAX_GROWABLE_SEGMENT_BYTES)
        {
            last.extend_from_slice(bytes);
        } else {
            self.segments.push(Segment::Owned(bytes.to_vec()));
        }
    }

    /// Replaces the bytes from `offset` in the `Owned` segment at `segment_index`.
    pub(super) fn overwrite(&mut self, segment_index: usize, offset: usize, bytes: &[u8]) {
        let Segment::Owned(segment) = &mut self.segments[segment_index] else {
            unreachable!("segment {segment_index} has a placeholder, so it is owned");
        };
        segment[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    /// For code, which has no escaped segment, these are the bytes of the file.
    pub(super) fn iter_unescaped_bytes(&self) -> impl DoubleEndedIterator<Item = u8> {
        self.segments.iter().flat_map(Segment::as_unescaped_bytes).copied()
    }

    pub(super) fn count_unescaped_bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.as_slice().len()).sum()
    }

    fn count_bytes_to_escape(&self) -> usize {
        let slices = self.segments.iter().map(Segment::as_slice);
        slices.filter(|slice| matches!(slice, Slice::NeedsEscaping(_))).map(|slice| slice.len()).sum()
    }

    /// Partitions the contents, in order, into batches of about `BATCH_BYTES`.
    fn iter_batches(&self) -> impl Iterator<Item = Vec<Slice<'_>>> {
        let mut slices = self.segments.iter().flat_map(Segment::iter_slices).peekable();
        std::iter::from_fn(move || {
            let first = slices.next()?;
            let mut byte_count = if first.is_written_separately() { BATCH_BYTES } else { first.len() };
            let mut batch = vec![first];
            while byte_count < BATCH_BYTES
                && let Some(slice) = slices.next_if(|slice| !slice.is_written_separately())
            {
                byte_count += slice.len();
                batch.push(slice);
            }
            Some(batch)
        })
    }

    /// Writes the batches in order. If there is much to escape, one thread escapes a batch while another writes.
    pub fn write_to(&self, file: &File) -> io::Result<()> {
        let batches = Mutex::new(self.iter_batches().enumerate());
        let progress = Mutex::new(WriteProgress { next_batch_index: 0, result: Ok(0) });
        let progress_changed = Condvar::new();
        let write_batches = |is_worker_thread: bool| {
            let mut buffer = Vec::new();
            for (batch_index, batch) in std::iter::from_fn(|| batches.lock().next()) {
                let bytes = assemble_batch(&batch, &mut buffer);
                let mut progress = progress.lock();
                progress_changed.wait_while(&mut progress, |progress| progress.next_batch_index != batch_index);
                if let Ok(byte_count) = progress.result {
                    progress.result = (&*file).write_all(bytes).map(|()| byte_count + bytes.len());
                }
                progress.next_batch_index += 1;
                progress_changed.notify_all();
                // A long verbatim slice follows the last source. With nothing to escape, a second thread only waits.
                if is_worker_thread && batch[0].is_written_separately() && !buffer.is_empty() {
                    return;
                }
            }
        };
        let is_parallel = self.count_bytes_to_escape() >= MIN_PARALLEL_ESCAPE_BYTES;
        pool::run_with_worker(is_parallel, || write_batches(false), || write_batches(true));
        let byte_count = progress.into_inner().result?;
        self.byte_count.get_or_init(|| byte_count);
        Ok(())
    }

    /// Calls `visit` with the bytes of each batch, and returns their total length.
    fn visit_batches(&self, mut visit: impl FnMut(&[u8])) -> usize {
        let (mut buffer, mut byte_count) = (Vec::new(), 0);
        for batch in self.iter_batches() {
            let bytes = assemble_batch(&batch, &mut buffer);
            byte_count += bytes.len();
            visit(bytes);
        }
        *self.byte_count.get_or_init(|| byte_count)
    }

    pub fn len(&self) -> usize {
        self.byte_count.get().copied().unwrap_or_else(|| self.visit_batches(|_| {}))
    }

    /// Returns the XXH3 hash of the bytes of the file.
    pub fn compute_digest(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.visit_batches(|bytes| hasher.update(bytes));
        hasher.digest()
    }

    /// Hashes the contents without escaping them. The result also depends on the segment boundaries.
    pub(super) fn hash_segments(&self, hasher: &mut impl Hasher) {
        for segment in &self.segments {
            segment.as_unescaped_bytes().hash(hasher);
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut result = Vec::with_capacity(self.count_unescaped_bytes() + self.count_bytes_to_escape() / 8);
        self.visit_batches(|bytes| result.extend_from_slice(bytes));
        result
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        match &mut self.segments[..] {
            [Segment::Owned(bytes)] => std::mem::take(bytes),
            _ => self.to_vec(),
        }
    }
}

impl From<Vec<u8>> for FileContents {
    fn from(bytes: Vec<u8>) -> Self {
        Self::from_iter([Segment::Owned(bytes)])
    }
}

impl FromIterator<Segment> for FileContents {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self { segments: segments.into_iter().collect(), byte_count: OnceLock::new() }
    }
}

impl PartialEq for FileContents {
    fn eq(&self, other: &Self) -> bool {
        match (&self.segments[..], &other.segments[..]) {
            ([Segment::Shared(left)], [Segment::Shared(right)]) => left == right,
            _ => self.to_vec() == other.to_vec(),
        }
    }
}
