//! Long work that is done a share in each tick. It is counted and not timed, so every machine
//! finishes it in the same tick.
//!
//! `async` serves only to let loops stop and go on. Nothing here waits for anything.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// In the units of [`WorkBudget::spend`].
const A_TICKS_SHARE: usize = 600_000;

/// What some work has spent in this tick.
#[derive(Default)]
pub struct WorkBudget(usize);

impl WorkBudget {
    /// Counts about so many nanoseconds of work, and stops for this tick if its share is spent.
    pub async fn spend(&mut self, nanoseconds: usize) {
        self.0 += nanoseconds;
        std::future::poll_fn(|_| match self.0 < A_TICKS_SHARE {
            true => Poll::Ready(()),
            false => {
                self.0 = 0;
                Poll::Pending
            }
        })
        .await;
    }
}

/// Work in progress.
pub struct Task<T>(Pin<Box<dyn Future<Output = T> + Send + Sync>>);

impl<T> Task<T> {
    pub fn new(work: impl Future<Output = T> + Send + Sync + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Does a tick's share, and gives the outcome if that was the last.
    pub fn advance(&mut self) -> Option<T> {
        advance(self.0.as_mut())
    }
}

/// Does all of the work now.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(outcome) = advance(work.as_mut()) {
            return outcome;
        }
    }
}

fn advance<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => Some(outcome),
        Poll::Pending => None,
    }
}
