//! Timing and statistics that the benchmarks share.

use std::time::Duration;

/// A percentile of sorted times, by the nearest-rank method, in milliseconds. The 100th percentile
/// is the longest time. Returns 0 if there are no times.
pub fn percentile_ms(sorted: &[Duration], percent: usize) -> f64 {
    let rank = (percent * sorted.len()).div_ceil(100).saturating_sub(1);
    sorted.get(rank).copied().map_or(0.0, milliseconds)
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Runs `work`, and returns the CPU time that it took on this thread. Wall-clock time would include
/// preemption by other programs, which would dominate the worst frame times.
#[cfg(target_os = "linux")]
pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let clock = nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID;
    let now = || Duration::from(clock.now().expect("Linux has the clock"));
    let started = now();
    let outcome = work();
    (now() - started, outcome)
}

/// Runs `work`, and returns the wall-clock time that it took. Thread CPU time is too coarse on Windows.
#[cfg(not(target_os = "linux"))]
pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = std::time::Instant::now();
    let outcome = work();
    (started.elapsed(), outcome)
}
