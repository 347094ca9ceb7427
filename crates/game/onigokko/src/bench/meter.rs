//! The peer's method of measuring frames.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use onigokko_engine::Result;

use super::time::{milliseconds, percentile};
use super::usage::{self, Usage};

pub struct Meter {
    started: Instant,
    first_frame: Option<Duration>,
    /// The ticks at which measuring begins and ends.
    ticks: [u64; 2],
    /// What had been used at the beginning, and the end and the tick of the last frame.
    running: Option<(Usage, Instant, u64)>,
    frames: Vec<Duration>,
}

pub struct Figures {
    first_frame: Duration,
    /// The shortest first.
    frames: Vec<Duration>,
    used: Usage,
    peak_mebibytes: f64,
}

impl Meter {
    pub fn new(started: Instant, warmup: u32, frames: NonZeroU64) -> Result<Self> {
        // A system that cannot be measured says so before the run and not after it.
        Usage::now()?;
        Ok(Self {
            started,
            first_frame: None,
            ticks: [warmup.into(), frames.get().saturating_add(warmup.into())],
            running: None,
            frames: Vec::with_capacity(frames.get().min(1 << 20) as usize),
        })
    }

    /// Call it at the end of each frame that was shown. It gives the figures after the last.
    pub fn note_frame(&mut self, tick: u64) -> Result<Option<Figures>> {
        let now = Instant::now();
        let first_frame = *self.first_frame.get_or_insert(now - self.started);
        let Some((before, last_end, last_tick)) = &mut self.running else {
            if tick >= self.ticks[0] {
                self.running = Some((Usage::now()?, Instant::now(), tick));
            }
            return Ok(None);
        };
        // Without focus a frame has no tick, and is not the work that is being measured.
        self.frames.extend((tick > *last_tick).then_some(now - *last_end));
        (*last_end, *last_tick) = (now, tick);
        if tick < self.ticks[1] || self.frames.is_empty() {
            return Ok(None);
        }
        let (used, mut frames) = (Usage::now()?.since(before), std::mem::take(&mut self.frames));
        frames.sort_unstable();
        Ok(Some(Figures { first_frame, frames, used, peak_mebibytes: usage::peak_mebibytes()? }))
    }
}

impl Figures {
    /// Also logs what each thread took.
    pub fn line(&self, count: u32) -> String {
        let a_frame = |time| milliseconds(time) / self.frames.len() as f64;
        for thread in self.used.threads.values() {
            let owner = if thread.is_the_drivers { "driver" } else { "app" };
            tracing::info!(
                "thread {:<15} {owner:<6} {:9.3} ms/frame",
                thread.name,
                a_frame(thread.cpu)
            );
        }
        format!(
            "{{\"count\":{count},\"frames\":{},\"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\
             \"app_cpu_ms\":{:.3},\"process_cpu_ms\":{:.3},\"peak_rss_mb\":{:.1},\
             \"first_frame_ms\":{:.1}}}",
            self.frames.len(),
            percentile(&self.frames, 50),
            percentile(&self.frames, 99),
            a_frame(self.used.less_the_driver()),
            a_frame(self.used.process),
            self.peak_mebibytes,
            milliseconds(self.first_frame),
        )
    }
}
