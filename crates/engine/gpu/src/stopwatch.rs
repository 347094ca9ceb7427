//! Measures how long the GPU takes for each section of a submission.

use std::time::Duration;

use ash::vk;

use crate::owned::Owned;
use crate::{Commands, Gpu, Result};

/// Even after a multiview pass has ended, lavapipe 25 writes a timestamp for each of its views, and
/// crashes if that overruns the pool. Each timestamp therefore gets two queries.
const QUERIES_PER_TIMESTAMP: u32 = 2;

/// Times `SECTIONS` consecutive sections of a command buffer.
pub struct Stopwatch<const SECTIONS: usize>(Owned<vk::QueryPool>);

impl<const SECTIONS: usize> Stopwatch<SECTIONS> {
    const QUERIES: u32 = (SECTIONS as u32 + 1) * QUERIES_PER_TIMESTAMP;

    /// Creates a stopwatch, or returns `None` on a GPU that does not support timestamps.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if gpu.0.device.0.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(Self::QUERIES);
        // SAFETY: a plain creation call on a live device.
        let pool = Owned::new(gpu, unsafe { gpu.device().create_query_pool(&info, None) }?);
        let stopwatch = Self(pool);
        // Queries may not be read before their first reset.
        gpu.wait_for(gpu.submit(|commands| stopwatch.reset(commands))?)?;
        Ok(Some(stopwatch))
    }

    /// Calls each of `sections` in turn to record its commands. Call this outside any render pass.
    ///
    /// If `stopwatch` is given, a GPU timestamp is written before the first section and after each
    /// one. [`Self::read`] later returns how long each section took.
    pub fn time<'a>(
        stopwatch: Option<&Self>,
        commands: &mut Commands<'a>,
        sections: [&dyn Fn(&mut Commands<'a>); SECTIONS],
    ) {
        if let Some(stopwatch) = stopwatch {
            stopwatch.reset(commands);
            stopwatch.write_timestamp(commands, 0);
        }
        for (number, record) in (1..).zip(sections) {
            record(commands);
            if let Some(stopwatch) = stopwatch {
                stopwatch.write_timestamp(commands, number);
            }
        }
    }

    /// Returns how long the GPU took for each section, or `None` if it has not written all the
    /// timestamps yet. It never waits.
    pub fn read(&self) -> Option<[Duration; SECTIONS]> {
        let device = &self.0.gpu.0.device.0;
        let timestamp = |number: u32| {
            let query = number * QUERIES_PER_TIMESTAMP;
            let mut ticks = [0_u64];
            // SAFETY: the pool has this query, and it has been reset.
            let read = unsafe {
                device.raw.get_query_pool_results(
                    *self.0,
                    query,
                    &mut ticks,
                    vk::QueryResultFlags::TYPE_64,
                )
            };
            read.ok().map(|()| ticks[0])
        };

        // The GPU's counter may have fewer than 64 bits. Masking a difference keeps it right when
        // the counter wraps around.
        let counter_mask = u64::MAX >> (u64::BITS - device.timestamp_bits);
        let mut times = [Duration::ZERO; SECTIONS];
        let mut start = timestamp(0)?;
        for (section, time) in (0..).zip(&mut times) {
            let end = timestamp(section + 1)?;
            let ticks = end.wrapping_sub(start) & counter_mask;
            start = end;
            let nanoseconds = ticks as f64 * f64::from(device.properties.limits.timestamp_period);
            *time = Duration::from_nanos(nanoseconds as u64);
        }
        Some(times)
    }

    /// Records a reset of every query, which Vulkan requires before each write.
    fn reset(&self, commands: &mut Commands<'_>) {
        // SAFETY: the pool has this many queries, and the command buffer is recording outside a pass.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, *self.0, 0, Self::QUERIES) };
    }

    /// Records timestamp `number`, to be taken when all earlier commands have finished. Section `n`
    /// runs from timestamp `n` to timestamp `n + 1`.
    fn write_timestamp(&self, commands: &mut Commands<'_>, number: u32) {
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        let query = number * QUERIES_PER_TIMESTAMP;
        // SAFETY: `time` has reset the query, and writes it once.
        unsafe { commands.device.cmd_write_timestamp(commands.raw, stage, *self.0, query) };
    }
}
