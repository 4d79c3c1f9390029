//! Fits the C library's allocator into the memory budget, and into a limit on address space.

/// glibc reserves 64 MiB of address space for each thread's arena, and 128 MiB while it makes one.
/// Under `ulimit -v` those would crowd out the budget, so there the threads share one arena.
///
/// It also raises its thresholds whenever a large block is freed, and then keeps megabytes in each
/// arena. Setting them stops that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "mallopt has no safe wrapper")]
pub fn fit() {
    use rustix::process::{Resource, getrlimit};

    // SAFETY: these take no pointer, and change only where later blocks come from and go.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 384 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 10);
    }
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: it takes no pointer, and changes only where later blocks come from.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit() {}
