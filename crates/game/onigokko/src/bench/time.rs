//! Frame times as the benchmarks print them.

use std::time::Duration;

/// By nearest rank, in milliseconds.
pub fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    let rank = (percent * sorted.len()).div_ceil(100).saturating_sub(1);
    sorted.get(rank).copied().map_or(0.0, milliseconds)
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The processor time that `work` takes on this thread. Unlike the wall clock, it leaves out the
/// turns of other programs, which would decide the longest of many frames.
#[cfg(target_os = "linux")]
pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let now = || nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().map(Duration::from);
    let (started, outcome) = (now(), work());
    (now().and_then(|now| Ok(now - started?)).expect("Linux has the clock"), outcome)
}

/// Windows counts a thread's time too coarsely, so this is by the wall clock.
#[cfg(not(target_os = "linux"))]
pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (started, outcome) = (std::time::Instant::now(), work());
    (started.elapsed(), outcome)
}
