//! Calls `xrWaitFrame`, on another thread if the last frame is still being ended.
//!
//! Some runtimes wait for the GPU inside `xrEndFrame`. A late program that asks for its next frame only
//! after that is told to sleep for another whole frame, and the GPU idles half the time. OpenXR allows the
//! wait to overlap the frame before. That predicts from farther back, so frames that end quickly do not.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use openxr as xr;

type Answer = (xr::FrameWaiter, xr::Result<xr::FrameState>);

pub(crate) struct Waiter {
    /// `None` while the thread has it.
    raw: Option<xr::FrameWaiter>,
    to_thread: SyncSender<xr::FrameWaiter>,
    answers: Receiver<Answer>,
    is_ending_slow: bool,
}

impl Waiter {
    pub fn new(raw: xr::FrameWaiter) -> Self {
        let (to_thread, requests) = mpsc::sync_channel::<xr::FrameWaiter>(1);
        let (from_thread, answers) = mpsc::sync_channel(1);
        let serve = move || {
            for mut raw in requests {
                let state = raw.wait();
                from_thread.send((raw, state)).ok();
            }
        };
        thread::Builder::new().name("frame waiter".into()).spawn(serve).expect("a thread starts");
        Self { raw: Some(raw), to_thread, answers, is_ending_slow: false }
    }

    /// Whether the runtime has been asked for a frame that [`Self::wait`] has not given out yet.
    pub fn has_asked(&self) -> bool {
        self.raw.is_none()
    }

    pub fn wait(&mut self) -> xr::Result<xr::FrameState> {
        if let Some(raw) = &mut self.raw {
            return raw.wait();
        }
        let (raw, state) = self.answers.recv().expect("the thread answers");
        self.raw = Some(raw);
        state
    }

    /// Runs `end`, which ends a frame of that `period`. If the last one was slow, it asks for the next first.
    pub fn overlap<T>(&mut self, period: Duration, end: impl FnOnce() -> T) -> T {
        if let Some(raw) = self.raw.take_if(|_| self.is_ending_slow) {
            self.to_thread.send(raw).expect("the thread listens");
        }
        let (started, outcome) = (Instant::now(), end());
        self.is_ending_slow = started.elapsed() > period / 2;
        outcome
    }
}

impl Drop for Waiter {
    /// The session must not be destroyed during a call, nor by the other thread.
    fn drop(&mut self) {
        if self.has_asked() {
            self.wait().ok();
        }
    }
}
