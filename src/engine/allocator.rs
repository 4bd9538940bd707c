//! Makes glibc give freed memory back to the system, where managers measure it.

/// Keeps glibc's own habits from breaking a memory limit. By default it keeps a freed block of up to 32 MB, which
/// would count against `max_memory` beside the next table, and it takes 64 MB of address space for each thread.
pub fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [(libc::M_MMAP_THRESHOLD, 512 << 10), (libc::M_ARENA_MAX, 1)] {
        // SAFETY: this only chooses where later blocks come from.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// Returns the small blocks that ended threads have freed, which glibc would keep for as long as any block above them.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
