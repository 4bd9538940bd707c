//! The system's memory and clock.

use std::sync::atomic::AtomicU64;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

// The standard clock panics in a browser.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use web_time::Instant;

/// The address space that tables and threads leave free, for the small allocations that cannot fail gracefully.
pub const HEADROOM_BYTES: usize = 8 << 20;

/// Untouched address space, held until it is dropped.
pub fn reserve(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok()?;
    Some(std::hint::black_box(block))
}

/// Whether the system would grant this much more.
pub fn has_room(bytes: usize) -> bool {
    reserve(bytes).is_some()
}

/// About `wanted` zeros, or as many as the system grants, and `least` more.
pub fn zeroed_words(mut wanted: usize, least: usize) -> Box<[AtomicU64]> {
    // Held back meanwhile, so that the words cannot take the last of the address space.
    let headroom = reserve(HEADROOM_BYTES);
    if headroom.is_none() {
        wanted = wanted.min(1 << 13);
    }
    loop {
        match bytemuck::try_zeroed_slice_box(wanted + least) {
            Ok(words) => {
                prefer_large_pages(&words);
                return words;
            }
            Err(()) => wanted /= 2,
        }
    }
}

/// Large pages spare a page fault and a TLB miss on most probes.
fn prefer_large_pages<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % LARGE_PAGE;
        let length = size_of_val(memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies inside `memory`, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.wrapping_add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
