//! Fits the C library's allocator into a limit on address space.

/// glibc reserves 64 MiB of address space for each thread's arena, and 128 MiB while it makes one.
/// Under `ulimit -v` those would crowd out the budget, so there the threads share one arena.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "mallopt has no safe wrapper")]
pub fn fit_address_space() {
    use rustix::process::{Resource, getrlimit};

    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: it takes no pointer, and changes only where later blocks come from.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_address_space() {}
