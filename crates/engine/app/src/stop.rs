//! Ctrl-C and SIGTERM, as a flag that every loop checks.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::{Failure, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn listen() {
    if let Err(error) = ctrlc::set_handler(|| REQUESTED.store(true, Ordering::Relaxed)) {
        tracing::warn!("Ctrl-C will not end the program cleanly: {error}");
    }
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// For a command that must not pass off part of its work as the whole. `cause` says what is undone.
pub fn check(cause: impl FnOnce() -> String) -> Result<()> {
    if requested() { Err(Failure::Interrupted(cause())) } else { Ok(()) }
}
