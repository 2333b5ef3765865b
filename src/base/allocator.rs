//! The global allocator: mimalloc, with a per-thread bump allocator in front of it for AST nodes.
//!
//! swc boxes every node, and a general allocator scatters those boxes over more memory than the CPU cache holds. While
//! an AST is built, small blocks are instead allocated consecutively from pages that the previous AST left in cache.
//!
//! Invariant: a page counts its live bytes and is reused only when that count reaches zero. A block may therefore
//! outlive the parse and be freed on any thread; it only keeps its page alive.

use std::alloc::{GlobalAlloc, Layout, handle_alloc_error};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};

use mimalloc::MiMalloc;

/// The largest block that mimalloc aligns to its size without allocating twice as much.
const PAGE_BYTES: usize = 2048;
const PAGE: Layout = match Layout::from_size_align(PAGE_BYTES, PAGE_BYTES) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
/// mimalloc's blocks start at a multiple of `ALIGNMENT` and bump-allocated blocks halfway between two multiples, so
/// the address identifies the allocator.
const ALIGNMENT: usize = 16;
const HEADER_BYTES: usize = ALIGNMENT / 2;
const MAX_BLOCK_BYTES: usize = 512;
/// Per thread: about the capacity of a core's cache.
const MAX_FREE_PAGES: usize = 512;

pub(crate) struct Allocator;

pub(crate) struct BumpAllocator {
    is_enabled: Cell<bool>,
    /// The start of the unallocated part of the current page.
    next: Cell<*mut u8>,
    remaining_bytes: Cell<usize>,
    /// Free pages, linked through their first word.
    free_list: Cell<*mut u8>,
    free_list_capacity: Cell<usize>,
}

/// Enables a thread's `free_list`, and returns its pages to mimalloc when the thread exits.
struct FreeListGuard;

thread_local! {
    static BUMP_ALLOCATOR: BumpAllocator = const {
        BumpAllocator {
            is_enabled: Cell::new(false),
            next: Cell::new(null_mut()),
            remaining_bytes: Cell::new(0),
            free_list: Cell::new(null_mut()),
            free_list_capacity: Cell::new(0),
        }
    };
    static FREE_LIST_GUARD: FreeListGuard = {
        BUMP_ALLOCATOR.with(|allocator| allocator.free_list_capacity.set(MAX_FREE_PAGES));
        FreeListGuard
    };
}

/// Runs `work`, bump-allocating its small blocks if `is_enabled`. That is faster when the blocks fit in the CPU cache
/// and are freed soon and together.
pub(crate) fn with_bump_allocator<T>(is_enabled: bool, work: impl FnOnce(&BumpAllocator) -> T) -> T {
    struct DisableGuard<'a>(&'a BumpAllocator);
    impl Drop for DisableGuard<'_> {
        fn drop(&mut self) {
            self.0.is_enabled.set(false);
            self.0.retire_page();
        }
    }
    FREE_LIST_GUARD.with(|_| {});
    BUMP_ALLOCATOR.with(|allocator| {
        let _guard = DisableGuard(allocator);
        allocator.is_enabled.set(is_enabled);
        work(allocator)
    })
}

/// Pre-faults about `byte_count` bytes of heap pages, and stops when `should_continue` returns false. Page faults are
/// slow, especially in a virtual machine, so an otherwise idle core takes them.
pub(crate) fn prefault_pages(byte_count: usize, should_continue: impl Fn() -> bool) {
    const BLOCK_BYTES: usize = 1 << 20;
    const MAX_BLOCKS: usize = 128;
    const SYSTEM_PAGE_BYTES: usize = 4096;
    // All blocks are allocated before any is freed, or mimalloc would return the same block each time.
    let blocks: Vec<Vec<u8>> =
        (0..MAX_BLOCKS.min(byte_count / BLOCK_BYTES)).map(|_| Vec::with_capacity(BLOCK_BYTES)).collect();
    for mut block in blocks.into_iter().take_while(|_| should_continue()) {
        for byte in block.spare_capacity_mut().iter_mut().step_by(SYSTEM_PAGE_BYTES) {
            byte.write(0);
        }
        std::hint::black_box(&block);
    }
}

impl BumpAllocator {
    /// Runs `work` with bump allocation disabled, for allocations that outlive the AST.
    #[inline(always)]
    pub fn run_disabled<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_enabled = self.is_enabled.replace(false);
        let result = work();
        self.is_enabled.set(was_enabled);
        result
    }

    #[inline(always)]
    fn allocate(&self, byte_count: usize) -> *mut u8 {
        if self.remaining_bytes.get() < byte_count {
            self.allocate_page();
        }
        self.remaining_bytes.set(self.remaining_bytes.get() - byte_count);
        self.next.replace(self.next.get().wrapping_add(byte_count))
    }

    #[inline(never)]
    fn allocate_page(&self) {
        self.retire_page();
        // SAFETY: the layout is not empty.
        let page = self.pop_free_page().unwrap_or_else(|| unsafe { MiMalloc.alloc(PAGE) });
        if page.is_null() {
            handle_alloc_error(PAGE);
        }
        // SAFETY: `page` is unshared and aligned. All its bytes count as live until `retire_page`.
        unsafe { page.cast::<AtomicUsize>().write(AtomicUsize::new(PAGE_BYTES)) };
        self.next.set(page.wrapping_add(HEADER_BYTES));
        self.remaining_bytes.set(PAGE_BYTES - ALIGNMENT);
    }

    fn retire_page(&self) {
        let next = self.next.replace(null_mut());
        if !next.is_null() {
            // SAFETY: `next` is within the page, and the released bytes belong to no block.
            unsafe { release_bytes(next, self.remaining_bytes.replace(0) + ALIGNMENT) };
        }
    }

    fn pop_free_page(&self) -> Option<*mut u8> {
        let page = Some(self.free_list.get()).filter(|page| !page.is_null())?;
        // SAFETY: `recycle` wrote the link.
        self.free_list.set(unsafe { page.cast::<*mut u8>().read() });
        self.free_list_capacity.set(self.free_list_capacity.get() + 1);
        Some(page)
    }
}

impl Drop for FreeListGuard {
    fn drop(&mut self) {
        BUMP_ALLOCATOR.with(|allocator| {
            while let Some(page) = allocator.pop_free_page() {
                // SAFETY: free pages came from mimalloc, and hold no block.
                unsafe { MiMalloc.dealloc(page, PAGE) };
            }
            allocator.free_list_capacity.set(0);
        });
    }
}

/// # Safety
/// `pointer` is in a bump allocator page, of which the caller owns and releases `byte_count` bytes.
#[inline(always)]
unsafe fn release_bytes(pointer: *mut u8, byte_count: usize) {
    let page = pointer.map_addr(|address| address & !(PAGE_BYTES - 1));
    // SAFETY: the page lives until its count is zero, and the thread that zeroes the count is its last user.
    unsafe {
        if AtomicUsize::from_ptr(page.cast()).fetch_sub(byte_count, Ordering::AcqRel) == byte_count {
            recycle_page(page);
        }
    }
}

/// # Safety
/// Nothing else refers to `page`.
#[inline(never)]
unsafe fn recycle_page(page: *mut u8) {
    // SAFETY: the caller transfers ownership of `page`.
    BUMP_ALLOCATOR.with(|allocator| unsafe {
        let Some(capacity) = allocator.free_list_capacity.get().checked_sub(1) else {
            return MiMalloc.dealloc(page, PAGE);
        };
        allocator.free_list_capacity.set(capacity);
        page.cast::<*mut u8>().write(allocator.free_list.replace(page));
    });
}

#[inline(always)]
fn is_bump_allocated(block: *mut u8) -> bool {
    block.addr() & HEADER_BYTES != 0
}

#[inline(always)]
fn align_size(byte_count: usize) -> usize {
    (byte_count + ALIGNMENT - 1) & !(ALIGNMENT - 1)
}

#[inline(always)]
fn get_mimalloc_layout(layout: Layout) -> Layout {
    // SAFETY: both alignments are powers of two. mimalloc rejects any size that rounding could overflow.
    unsafe { Layout::from_size_align_unchecked(layout.size().max(ALIGNMENT), layout.align().max(ALIGNMENT)) }
}

// SAFETY: each block is returned, with its original size, to the allocator that its address identifies.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() <= MAX_BLOCK_BYTES
            && layout.align() <= HEADER_BYTES
            && let Some(block) = BUMP_ALLOCATOR
                .with(|allocator| allocator.is_enabled.get().then(|| allocator.allocate(align_size(layout.size()))))
        {
            return block;
        }
        unsafe { MiMalloc.alloc(get_mimalloc_layout(layout)) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(get_mimalloc_layout(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_bump_allocated(block) {
            unsafe { release_bytes(block, align_size(layout.size())) }
        } else {
            unsafe { MiMalloc.dealloc(block, get_mimalloc_layout(layout)) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !is_bump_allocated(block) {
            return unsafe { MiMalloc.realloc(block, get_mimalloc_layout(layout), new_size.max(ALIGNMENT)) };
        }
        unsafe {
            let new_block = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !new_block.is_null() {
                ptr::copy_nonoverlapping(block, new_block, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            new_block
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blocks of many sizes, each filled with its own byte, some of them grown.
    fn create_blocks(seed: usize) -> Vec<Vec<u8>> {
        let block = |index: usize| {
            let mut block = vec![index as u8 | 1; (index * 37 + seed) % 700 + 1];
            block.extend(std::iter::repeat_n(index as u8 | 1, index % 3 * 50));
            block
        };
        (0..3000).map(block).collect()
    }

    #[test]
    fn blocks_outlive_the_bump_allocator_and_its_thread() {
        let allocate_and_retain = |seed| {
            let mut retained = with_bump_allocator(true, |_| create_blocks(seed));
            assert!(retained.iter_mut().any(|block| is_bump_allocated(block.as_mut_ptr())));
            retained.retain(|block| block.len() % 5 == 0);
            // This reuses the pages that were freed, and must not modify the others.
            drop(with_bump_allocator(true, |_| create_blocks(seed + 1)));
            retained
        };
        for seed in 0..8 {
            let mut expected = create_blocks(seed);
            expected.retain(|block| block.len() % 5 == 0);
            assert_eq!(std::thread::spawn(move || allocate_and_retain(seed)).join().unwrap(), expected);
        }
    }

    #[test]
    fn freed_pages_are_reused() {
        let allocate_box = || with_bump_allocator(true, |_| std::hint::black_box(Box::into_raw(Box::new(1u64))));
        let first = allocate_box();
        drop(unsafe { Box::from_raw(first) });
        assert_eq!(allocate_box(), first);
    }

    #[test]
    fn long_lived_and_overaligned_blocks_are_not_bump_allocated() {
        with_bump_allocator(true, |allocator| {
            assert!(!is_bump_allocated(allocator.run_disabled(|| vec![1u8; 8]).as_mut_ptr()));
            let overaligned = std::hint::black_box(vec![1u128; 2]);
            assert!(overaligned.as_ptr().is_aligned());
        });
    }
}
