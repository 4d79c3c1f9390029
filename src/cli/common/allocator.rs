//! Fits the C library's allocator into the memory budget, and into a limit on address space.

/// Each thread's arena keeps up to half a MiB that it has freed, and a fold's threads go through
/// more than a dozen. A budget below this has no room for that, and too few threads to miss them.
const LEAST_BUDGET_FOR_ARENAS: u64 = 64 << 20;

/// glibc raises its thresholds whenever a large block is freed, and then keeps megabytes in each
/// arena. Setting them stops that.
///
/// It also reserves 64 MiB of address space for each thread's arena, and 128 MiB while it makes one.
/// Under `ulimit -v` those would crowd out the budget.
pub fn fit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use rustix::process::{Resource, getrlimit};

        set(libc::M_MMAP_THRESHOLD, 384 << 10);
        set(libc::M_TRIM_THRESHOLD, 512 << 10);
        if getrlimit(Resource::As).current.is_some() {
            share_one_arena();
        }
    }
}

/// Must come before a job starts its threads.
pub fn fit_into(budget: u64) {
    if budget < LEAST_BUDGET_FOR_ARENAS {
        share_one_arena();
    }
}

/// For a server, whose bodies would stay in each thread's arena and add half again to its memory.
#[cfg(feature = "serve")]
pub fn give_back_sooner() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    set(libc::M_MMAP_THRESHOLD, 128 << 10);
}

fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    set(libc::M_ARENA_MAX, 1);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "mallopt has no safe wrapper")]
fn set(option: libc::c_int, value: libc::c_int) {
    // SAFETY: it takes no pointer, and changes only where later blocks come from and go.
    unsafe { libc::mallopt(option, value) };
}
