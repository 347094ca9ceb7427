//! Slow work on another thread, so that frames keep running.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Work that is running on its own thread. Dropping the task discards its result.
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let run = move || _ = sender.send(work());
        thread::Builder::new().name("loader".into()).spawn(run).expect("a thread starts");
        Self(result)
    }

    /// Returns the result if the work has finished. A call after that one panics.
    pub fn poll(&self) -> Option<T> {
        self.wait_up_to(Duration::ZERO)
    }

    /// Like [`Self::poll`], but waits up to `timeout` for the result.
    pub fn wait_up_to(&self, timeout: Duration) -> Option<T> {
        match self.0.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => None,
            outcome => Some(outcome.expect("the loading thread answers")),
        }
    }

    /// Blocks until the work has finished, and returns its result.
    pub fn finish(self) -> T {
        self.0.recv().expect("the loading thread answers")
    }

    /// Blocks until the work has finished or panicked, and discards its result.
    pub fn join(self) {
        self.0.recv().ok();
    }
}

/// Drops `value` on another thread. Freeing a scene or a world can take longer than a frame.
pub fn drop_in_background(value: impl Send + 'static) {
    Task::spawn(move || drop(value));
}
