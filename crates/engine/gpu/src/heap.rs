//! Returns the heap memory that a driver used to the operating system.
//!
//! glibc assigns each thread to one of many arenas, and keeps freed memory there for the arena's
//! next thread. The driver starts new threads for each device, so every reconnection to a headset
//! could otherwise strand another 20 MiB.

/// While this guard lives, memory is returned to the system as it is freed. Dropping the guard
/// returns all other free memory.
pub(crate) struct HeapTrimmer(());

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    /// The highest threshold that glibc's dynamic tuning reaches. With a lower one, a software
    /// driver page-faults its memory back in every frame.
    const STEADY_TRIM_THRESHOLD: libc::c_int = 64 << 20;

    impl super::HeapTrimmer {
        /// Makes glibc return memory to the system as soon as it is freed, by setting the trim
        /// threshold to zero. Calling `malloc_trim` later would not be enough, because that does
        /// not shrink other threads' arenas.
        pub fn start() -> Self {
            // SAFETY: it takes no pointer, and any threshold is valid.
            unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, 0) };
            Self(())
        }
    }

    impl Drop for super::HeapTrimmer {
        /// Returns the remaining free memory to the system, and raises the trim threshold again.
        fn drop(&mut self) {
            // SAFETY: they take no pointer, and lock the arenas as `malloc` does.
            unsafe {
                libc::malloc_trim(0);
                libc::mallopt(libc::M_TRIM_THRESHOLD, STEADY_TRIM_THRESHOLD);
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
impl HeapTrimmer {
    /// Does nothing, because only glibc needs trimming.
    pub fn start() -> Self {
        Self(())
    }
}
