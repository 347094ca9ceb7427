//! Giving back the main memory that a driver used.
//!
//! glibc gives each thread one of many arenas, and keeps what is freed there for that arena's next
//! thread. Each device's driver starts new threads, so every reconnection could strand another 20 MiB.

/// While it lives, freed memory goes back to the system. The rest of what is free goes when it is dropped.
pub(crate) struct HeapTrimmer(());

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    /// The most that glibc's own tuning comes to. With less, a software driver faults in its pages each frame.
    const STEADY_TRIM_THRESHOLD: libc::c_int = 64 << 20;

    impl super::HeapTrimmer {
        /// `malloc_trim` leaves the end of a thread's arena alone. Only a `free` over this threshold shortens it.
        pub fn start() -> Self {
            // SAFETY: it takes no pointer, and any threshold is valid.
            unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, 0) };
            Self(())
        }
    }

    impl Drop for super::HeapTrimmer {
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
    pub fn start() -> Self {
        Self(())
    }
}
