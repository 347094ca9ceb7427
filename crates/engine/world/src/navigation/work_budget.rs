//! Spreads long jobs over several ticks. Each tick gets a fixed amount of work, which is counted
//! and not timed, so that every machine finishes a job in the same tick.
//!
//! `async` is used only to make loops resumable. Nothing here waits for I/O or for another thread.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The work that a job may do in one tick, in the estimated nanoseconds of [`WorkBudget::spend`].
const BUDGET_PER_TICK: usize = 600_000;

/// Counts the work that a job has done in the current tick.
#[derive(Default)]
pub struct WorkBudget {
    spent: usize,
}

impl WorkBudget {
    /// Records some work, and yields until the next tick if this tick's budget is used up.
    ///
    /// `nanoseconds` is a fixed estimate of the work's cost. The estimates decide the tick in which
    /// a job ends, so changing one changes the simulation.
    pub async fn spend(&mut self, nanoseconds: usize) {
        self.spent += nanoseconds;
        // Returning `Pending` ends this tick's work. The next tick polls again, and finds a fresh
        // budget.
        std::future::poll_fn(|_| {
            if self.spent < BUDGET_PER_TICK {
                Poll::Ready(())
            } else {
                self.spent = 0;
                Poll::Pending
            }
        })
        .await;
    }
}

/// A job in progress.
pub struct Task<T>(Pin<Box<dyn Future<Output = T> + Send + Sync>>);

impl<T> Task<T> {
    /// Wraps a job. It does no work until [`Self::advance`] is called.
    pub fn new(job: impl Future<Output = T> + Send + Sync + 'static) -> Self {
        Self(Box::pin(job))
    }

    /// Does one tick's work, and returns the result if the job has finished.
    pub fn advance(&mut self) -> Option<T> {
        poll_once(self.0.as_mut())
    }
}

/// Runs a whole job at once, ignoring the budget.
pub fn run_to_completion<T>(job: impl Future<Output = T>) -> T {
    let mut job = pin!(job);
    loop {
        if let Some(result) = poll_once(job.as_mut()) {
            return result;
        }
    }
}

/// Runs a job until it finishes or uses up one tick's budget. Returns its result if it finished. No
/// waker is needed, because the caller polls again by itself.
fn poll_once<T>(job: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match job.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
