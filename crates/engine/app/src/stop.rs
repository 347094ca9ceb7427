//! Ctrl-C and SIGTERM, as a flag that every loop checks.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::{Failure, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Installs the signal handler.
pub fn listen() {
    if let Err(error) = ctrlc::set_handler(|| REQUESTED.store(true, Ordering::Relaxed)) {
        tracing::warn!("Ctrl-C will not end the program cleanly: {error}");
    }
}

/// Whether the user has asked the program to stop.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails if a stop was requested, so that partial work is not reported as complete. `cause` says
/// what was left undone.
pub fn check(cause: impl FnOnce() -> String) -> Result<()> {
    if requested() { Err(Failure::Interrupted(cause())) } else { Ok(()) }
}
