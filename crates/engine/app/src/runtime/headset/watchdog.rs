//! Ends the process if the OpenXR runtime hangs while shutting down, or keeps Ctrl-C from working.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::stop;

const TEARDOWN_TIMEOUT: Duration = Duration::from_secs(5);
/// Counted from Ctrl-C or SIGTERM. It allows for a slow frame, saving, and ending the session.
const SIGNAL_TIMEOUT: Duration = Duration::from_secs(20);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// A handle to the watchdog thread, which runs until the process ends.
pub struct Watchdog(Sender<Order>);

enum Order {
    Arm { exit_status: u8 },
    Disarm,
}

#[derive(Clone, Copy)]
struct Deadline {
    at: Instant,
    exit_status: u8,
}

impl Watchdog {
    /// Starts the watchdog's thread, with no deadline set.
    pub fn start() -> Self {
        let (sender, orders) = mpsc::channel();
        let spawned = thread::Builder::new().name("watchdog".into()).spawn(move || watch(&orders));
        if let Err(error) = spawned {
            tracing::warn!("a runtime that hangs will hang the game: {error}");
        }
        Self(sender)
    }

    /// Ends the process with `exit_status` unless [`Self::disarm`] is called in time.
    pub fn arm(&self, exit_status: u8) {
        self.0.send(Order::Arm { exit_status }).ok();
    }

    pub fn disarm(&self) {
        self.0.send(Order::Disarm).ok();
    }
}

/// The watchdog thread's loop. It ends the process if either of two deadlines passes: the one that
/// [`Watchdog::arm`] sets, or the one that starts with Ctrl-C or SIGTERM.
fn watch(orders: &Receiver<Order>) {
    let mut teardown = None;
    let mut signal = None;
    loop {
        match orders.recv_timeout(CHECK_INTERVAL) {
            Ok(Order::Arm { exit_status }) => {
                teardown = Some(Deadline { at: Instant::now() + TEARDOWN_TIMEOUT, exit_status });
            }
            Ok(Order::Disarm) => teardown = None,
            // The handle was dropped, but the deadlines still apply. `recv_timeout` now returns at
            // once, so sleep instead.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(CHECK_INTERVAL),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if signal.is_none() && stop::requested() {
            signal = Some(Deadline { at: Instant::now() + SIGNAL_TIMEOUT, exit_status: 0 });
        }

        let mut deadlines = teardown.into_iter().chain(signal);
        if let Some(missed) = deadlines.find(|deadline| Instant::now() > deadline.at) {
            tracing::warn!("the OpenXR runtime has hung, so the game leaves without it");
            // Unlike `process::exit`, this runs no exit handlers.
            signal_hook::low_level::exit(missed.exit_status.into());
        }
    }
}
