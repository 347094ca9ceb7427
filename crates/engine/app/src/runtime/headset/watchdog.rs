//! Ends the process when a runtime hangs in its shutdown, or will not let us answer Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::stop;

const TEARDOWN_PATIENCE: Duration = Duration::from_secs(5);
/// From Ctrl-C or SIGTERM. It allows for a slow frame, the saving, and the runtime's own goodbye.
const SIGNAL_PATIENCE: Duration = Duration::from_secs(20);
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// Each message is the exit status to leave with if it is not followed by a `None` in time.
pub struct Watchdog(Sender<Option<u8>>);

impl Watchdog {
    pub fn start() -> Self {
        let (sender, orders) = mpsc::channel::<Option<u8>>();
        let watch = move || {
            let (mut teardown, mut signal) = (None, None);
            loop {
                match orders.recv_timeout(CHECK_EVERY) {
                    Ok(status) => {
                        teardown = status.map(|status| (Instant::now() + TEARDOWN_PATIENCE, status))
                    }
                    Err(RecvTimeoutError::Disconnected) => thread::sleep(CHECK_EVERY),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                signal =
                    signal.or(stop::requested().then(|| (Instant::now() + SIGNAL_PATIENCE, 0)));
                if let Some((_, status)) = teardown
                    .into_iter()
                    .chain(signal)
                    .find(|&(deadline, _)| Instant::now() > deadline)
                {
                    tracing::warn!("the OpenXR runtime has hung, so the game leaves without it");
                    // Unlike `process::exit`, this runs no exit handlers.
                    signal_hook::low_level::exit(status.into());
                }
            }
        };
        if let Err(error) = thread::Builder::new().name("watchdog".into()).spawn(watch) {
            tracing::warn!("a runtime that hangs will hang the game: {error}");
        }
        Self(sender)
    }

    pub fn expect_progress(&self, or_else_exit_with: u8) {
        self.0.send(Some(or_else_exit_with)).ok();
    }

    pub fn stand_down(&self) {
        self.0.send(None).ok();
    }
}
