//! Calls `xrWaitFrame`, on a second thread if `xrEndFrame` has been slow.
//!
//! Some runtimes block in `xrEndFrame` until the GPU finishes. If a late program calls
//! `xrWaitFrame` only after that, it sleeps for another whole frame and the GPU is idle half the
//! time. OpenXR allows the wait to overlap the previous frame, which avoids this. Overlapping makes
//! the pose prediction longer, though, so it is done only after a slow `xrEndFrame`.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use openxr as xr;

/// The thread hands the waiter back, with the result of `xrWaitFrame`.
type WaitResult = (xr::FrameWaiter, xr::Result<xr::FrameState>);

pub(crate) struct Waiter {
    /// `None` while the background thread is using it.
    raw: Option<xr::FrameWaiter>,
    to_thread: SyncSender<xr::FrameWaiter>,
    results: Receiver<WaitResult>,
    was_last_end_slow: bool,
}

impl Waiter {
    /// Wraps `raw`, and starts the thread that can call `xrWaitFrame` while a slow frame ends.
    pub fn new(raw: xr::FrameWaiter) -> Self {
        let (to_thread, requests) = mpsc::sync_channel::<xr::FrameWaiter>(1);
        let (from_thread, results) = mpsc::sync_channel(1);
        let serve = move || {
            for mut raw in requests {
                let state = raw.wait();
                from_thread.send((raw, state)).ok();
            }
        };
        thread::Builder::new().name("frame waiter".into()).spawn(serve).expect("a thread starts");
        Self { raw: Some(raw), to_thread, results, was_last_end_slow: false }
    }

    /// Whether the thread has started an `xrWaitFrame` whose result [`Self::wait`] has yet to
    /// return.
    pub fn is_waiting_in_background(&self) -> bool {
        self.raw.is_none()
    }

    /// Calls `xrWaitFrame`, or collects the result of the call that the thread has started.
    pub fn wait(&mut self) -> xr::Result<xr::FrameState> {
        if let Some(raw) = &mut self.raw {
            return raw.wait();
        }
        let (raw, state) = self.results.recv().expect("the thread answers");
        self.raw = Some(raw);
        state
    }

    /// Runs and times `call_end_frame`, which calls `xrEndFrame`.
    ///
    /// Some runtimes block in that call until the GPU finishes. So if the previous call took over
    /// half a frame `period`, the next `xrWaitFrame` is first started on the background thread,
    /// where it overlaps this call.
    pub fn end_frame<T>(&mut self, period: Duration, call_end_frame: impl FnOnce() -> T) -> T {
        if let Some(raw) = self.raw.take_if(|_| self.was_last_end_slow) {
            self.to_thread.send(raw).expect("the thread listens");
        }

        let started = Instant::now();
        let outcome = call_end_frame();
        self.was_last_end_slow = started.elapsed() > period / 2;
        outcome
    }
}

impl Drop for Waiter {
    /// Blocks until any `xrWaitFrame` on the background thread has returned. Otherwise the session
    /// could be destroyed during that call. It could also be destroyed on the background thread, if
    /// that thread held the last reference to it.
    fn drop(&mut self) {
        if self.is_waiting_in_background() {
            self.wait().ok();
        }
    }
}
