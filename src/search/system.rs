//! Hints to the CPU and the system about the table's memory. None changes a result.

#[inline(always)]
pub fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = target;
}

/// Large pages spare a page fault and a TLB miss on most probes.
pub fn prefer_large_pages<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_int, c_void};
        unsafe extern "C" {
            fn madvise(start: *const c_void, length: usize, advice: c_int) -> c_int;
        }
        const MADV_HUGEPAGE: c_int = 14;
        const LARGE_PAGE: usize = 2 << 20;
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % LARGE_PAGE;
        let length = size_of_val(memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies inside `memory`, and this advice leaves its contents alone.
            unsafe { madvise(start.wrapping_add(skipped).cast(), length, MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}

/// Makes a freed table go back to the system. By default glibc keeps a block of up to 32 MB for
/// reuse, where it would count against `max_memory` beside the next table.
pub fn return_freed_tables() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;
        unsafe extern "C" {
            fn mallopt(setting: c_int, value: c_int) -> c_int;
        }
        const M_MMAP_THRESHOLD: c_int = -3;
        // SAFETY: this only chooses where later blocks come from.
        unsafe { mallopt(M_MMAP_THRESHOLD, 512 << 10) };
    }
}
