//! Measures frame times, CPU time and memory by the same method as the peers.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use onigokko_engine::Result;

use super::time::{milliseconds, percentile_ms};
use super::usage::{self, Usage};

/// At most this many frame times are allocated before the run.
const MAX_PREALLOCATED_FRAMES: u64 = 1 << 20;

pub struct Meter {
    started: Instant,
    /// The time from `started` to the end of the first frame.
    first_frame: Option<Duration>,
    /// The tick at which the warm-up ends and measuring begins.
    start_tick: u64,
    end_tick: u64,
    /// `None` during the warm-up.
    measuring: Option<Measuring>,
    frames: Vec<Duration>,
}

struct Measuring {
    usage_at_start: Usage,
    last_frame_end: Instant,
    last_tick: u64,
}

pub struct Results {
    first_frame: Duration,
    /// The frame times, in ascending order.
    frames: Vec<Duration>,
    used: Usage,
    peak_mebibytes: f64,
}

impl Meter {
    /// A meter that skips `warmup` ticks, and then measures `frames` frames. `started` is when the
    /// benchmark began, from which the time to the first frame is measured.
    pub fn new(started: Instant, warmup: u32, frames: NonZeroU64) -> Result<Self> {
        // If this system cannot report CPU usage, fail before the run instead of after it.
        Usage::now()?;
        Ok(Self {
            started,
            first_frame: None,
            start_tick: warmup.into(),
            end_tick: frames.get().saturating_add(warmup.into()),
            measuring: None,
            frames: Vec::with_capacity(frames.get().min(MAX_PREALLOCATED_FRAMES) as usize),
        })
    }

    /// Records the end of a frame that was shown, in which the simulation reached `tick`.
    ///
    /// Frames are ignored until the warm-up is over, and are then timed. Returns the results after
    /// the last timed frame, and `None` before that.
    pub fn end_frame(&mut self, tick: u64) -> Result<Option<Results>> {
        let now = Instant::now();
        let first_frame = *self.first_frame.get_or_insert(now - self.started);
        let Some(measuring) = &mut self.measuring else {
            if tick >= self.start_tick {
                self.measuring = Some(Measuring {
                    usage_at_start: Usage::now()?,
                    last_frame_end: Instant::now(),
                    last_tick: tick,
                });
            }
            return Ok(None);
        };

        // A frame runs no tick while the session lacks focus, and such a frame is not representative.
        if tick > measuring.last_tick {
            self.frames.push(now - measuring.last_frame_end);
        }
        measuring.last_frame_end = now;
        measuring.last_tick = tick;
        if tick < self.end_tick || self.frames.is_empty() {
            return Ok(None);
        }

        let used = Usage::now()?.since(&measuring.usage_at_start);
        let mut frames = std::mem::take(&mut self.frames);
        frames.sort_unstable();
        Ok(Some(Results { first_frame, frames, used, peak_mebibytes: usage::peak_mebibytes()? }))
    }
}

impl Results {
    /// Formats the results for a horde of `count` oni, and logs each thread's CPU time.
    pub fn json_line(&self, count: u32) -> String {
        let ms_per_frame = |time| milliseconds(time) / self.frames.len() as f64;
        for thread in self.used.threads.values() {
            let owner = if thread.belongs_to_driver { "driver" } else { "app" };
            tracing::info!(
                "thread {:<15} {owner:<6} {:9.3} ms/frame",
                thread.name,
                ms_per_frame(thread.cpu)
            );
        }
        format!(
            "{{\"count\":{count},\"frames\":{},\"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\
             \"app_cpu_ms\":{:.3},\"process_cpu_ms\":{:.3},\"peak_rss_mb\":{:.1},\
             \"first_frame_ms\":{:.1}}}",
            self.frames.len(),
            percentile_ms(&self.frames, 50),
            percentile_ms(&self.frames, 99),
            ms_per_frame(self.used.excluding_driver()),
            ms_per_frame(self.used.process),
            self.peak_mebibytes,
            milliseconds(self.first_frame),
        )
    }
}
