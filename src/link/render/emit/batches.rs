//! Partitions the items of a chunk into batches, which are emitted in parallel.

use crate::base::source::TextRange;
use crate::ir::object::Object;
use crate::link::graph::LinkGraph;
use crate::link::render::layout::{Item, ItemContent};

/// The approximate size of the text of one batch.
const BATCH_BYTES: usize = 128 << 10;
const TYPICAL_PATH_COMMENT_BYTES: usize = 64;
/// The size that a placeholder adds to a batch.
const TYPICAL_NAME_BYTES: usize = 8;

#[derive(Default)]
struct BatchList {
    full_batches: Vec<Vec<Item>>,
    current_batch: Vec<Item>,
    current_byte_count: usize,
}

impl BatchList {
    fn push(&mut self, item: Item) {
        if self.current_byte_count >= BATCH_BYTES {
            self.full_batches.push(std::mem::take(&mut self.current_batch));
            self.current_byte_count = 0;
        }
        self.current_byte_count += estimate_item_bytes(&item, TYPICAL_NAME_BYTES);
        self.current_batch.push(item);
    }
}

/// Returns at least one batch. The result depends only on `items`, never on the thread count.
pub(crate) fn partition_into_batches(graph: &LinkGraph, items: Vec<Item>) -> Vec<Vec<Item>> {
    let mut list = BatchList::default();
    for item in items {
        let ItemContent::Text { mut range, declares_by_assignment } = item.content else {
            list.push(item);
            continue;
        };
        let Some(module) = item.module else { continue };
        while range.start < range.end {
            let end = find_split_offset(graph.get_object(module), range);
            let content = ItemContent::Text { range: TextRange { end, ..range }, declares_by_assignment };
            list.push(Item { content, ..item });
            range.start = end;
        }
    }
    list.full_batches.push(list.current_batch);
    list.full_batches
}

/// Returns a buffer size that the text of `items` is unlikely to exceed.
pub(super) fn estimate_batch_bytes(items: &[Item]) -> usize {
    items.iter().map(|item| estimate_item_bytes(item, 2 * TYPICAL_NAME_BYTES)).sum()
}

#[inline]
fn estimate_item_bytes(item: &Item, placeholder_bytes: usize) -> usize {
    match &item.content {
        ItemContent::Text { range, .. } => range.to_range().len(),
        ItemContent::Code(code) => code.text.len() + placeholder_bytes * code.placeholders.len(),
        ItemContent::PathComment { .. } => TYPICAL_PATH_COMMENT_BYTES,
    }
}

/// Returns the end of the first batch of `range`: an offset after a newline or a semicolon, outside every relocation.
fn find_split_offset(object: &Object, range: TextRange) -> u32 {
    if range.to_range().len() < 2 * BATCH_BYTES {
        return range.end;
    }
    let search_start = range.start as usize + BATCH_BYTES;
    let separator_index = memchr::memchr2(b'\n', b';', &object.text.as_bytes()[search_start..range.end as usize]);
    let mut offset = separator_index.map_or(range.end, |index| (search_start + index + 1) as u32);
    let preceding_count = object.relocations.partition_point(|relocation| relocation.text.start < offset);
    // A relocation contains at most two others, which follow it in `relocations`.
    for relocation in object.relocations[..preceding_count].iter().rev().take(3) {
        offset = offset.max(relocation.text.end);
    }
    offset.min(range.end)
}
