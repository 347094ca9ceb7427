//! Logs what each frame costs the frame thread, for `cargo xtask bench-loading`. It measures only on
//! Linux, and only with `-vv`.

use std::mem;
use std::time::{Duration, Instant};

/// Measures the frames of the thread that it is used on.
pub struct FrameCost {
    is_enabled: bool,
    /// The clocks at the start of the current frame.
    frame_start: Option<ThreadClocks>,
    /// How long the current frame has slept inside [`Self::watch`].
    blocked: Duration,
}

/// The running totals of this thread's time.
struct ThreadClocks {
    wall: Instant,
    cpu: Duration,
    /// The time that the thread spent ready to run, waiting for a free core.
    preempted: Duration,
    /// How often the thread has been given a core.
    time_slices: u64,
}

impl FrameCost {
    pub fn new() -> Self {
        let is_enabled = tracing::enabled!(tracing::Level::TRACE);
        Self { is_enabled, frame_start: None, blocked: Duration::ZERO }
    }

    /// Logs the cost of everything since the last call, and starts measuring a new frame.
    pub fn log_previous_frame(&mut self) {
        let Some(now) = self.clocks() else { return };
        let blocked = mem::take(&mut self.blocked);
        if let Some(start) = &self.frame_start {
            let [cpu, blocked] =
                [now.cpu - start.cpu, blocked].map(|time| time.as_secs_f64() * 1e3);
            tracing::trace!("frame cost: {cpu:.3} ms of CPU, {blocked:.3} ms blocked");
        }
        self.frame_start = Some(now);
    }

    /// Runs `work`, and adds the time that it spends blocked to this frame's total. `work` should
    /// never block, but might wait for a lock that a loading thread holds.
    pub fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let before = self.clocks();
        let result = work();
        if let Some((before, after)) = before.zip(self.clocks())
            && after.time_slices > before.time_slices
        {
            let awake = (after.cpu - before.cpu) + (after.preempted - before.preempted);
            self.blocked += (after.wall - before.wall).saturating_sub(awake);
        }
        result
    }

    fn clocks(&self) -> Option<ThreadClocks> {
        self.is_enabled.then(ThreadClocks::read)?
    }
}

impl ThreadClocks {
    #[cfg(target_os = "linux")]
    fn read() -> Option<Self> {
        // The file holds the CPU time, the time spent waiting for a core, and the number of time
        // slices. Its CPU time is updated too seldom to use.
        let scheduler_counts = || {
            let text = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
            let mut numbers = text.split_whitespace().skip(1).map(|word| word.parse::<u64>().ok());
            numbers.next()?.zip(numbers.next()?)
        };
        loop {
            let counts @ (preempted_ns, time_slices) = scheduler_counts()?;
            let wall = Instant::now();
            let cpu = nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().ok()?.into();
            // If the thread was preempted between the readings, they do not agree with each other.
            if scheduler_counts()? == counts {
                let preempted = Duration::from_nanos(preempted_ns);
                return Some(Self { wall, cpu, preempted, time_slices });
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn read() -> Option<Self> {
        None
    }
}
