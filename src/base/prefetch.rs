//! Software prefetch hints, for access patterns that the hardware prefetcher does not predict.

/// Prefetches the cache line at `pointer`.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(pointer: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, so any address is valid.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(pointer.cast())
    };
    #[cfg(not(target_arch = "x86_64"))]
    let _ = pointer;
}

/// Prefetches the nodes that a traversal visits soon after `node`. They were allocated in source order, so they
/// follow `node` in memory, but the traversal does not read them sequentially.
#[inline(always)]
pub(crate) fn prefetch_after<T>(node: &T) {
    const DISTANCE_BYTES: usize = 1024;
    prefetch(std::ptr::from_ref(node).wrapping_byte_add(DISTANCE_BYTES));
}
