//! How long the GPU takes over each stretch of a submission.

use std::time::Duration;

use ash::vk;

use crate::owned::Owned;
use crate::{Commands, Gpu, Result};

/// After a multiview pass has ended, lavapipe 25 still writes a timestamp for each of its views, and
/// crashes if the pool ends there. So each stamp has room for two.
const QUERIES_A_STAMP: u32 = 2;

/// Times so many stretches, one after another.
pub struct Stopwatch<const STRETCHES: usize>(Owned<vk::QueryPool>);

impl<const STRETCHES: usize> Stopwatch<STRETCHES> {
    const QUERIES: u32 = (STRETCHES as u32 + 1) * QUERIES_A_STAMP;

    /// `None` on a GPU that cannot tell the time.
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

    /// Records each stretch in turn, outside any pass, and times it if there is a stopwatch.
    pub fn time<'a>(
        stopwatch: Option<&Self>,
        commands: &mut Commands<'a>,
        stretches: [&dyn Fn(&mut Commands<'a>); STRETCHES],
    ) {
        stopwatch.iter().for_each(|it| it.reset(commands));
        stopwatch.iter().for_each(|it| it.stamp(commands, 0));
        for (stamp, record) in (1..).zip(stretches) {
            record(commands);
            stopwatch.iter().for_each(|it| it.stamp(commands, stamp));
        }
    }

    /// The latest times, once the GPU has them all. It never waits.
    pub fn read(&self) -> Option<[Duration; STRETCHES]> {
        let device = &self.0.gpu.0.device.0;
        let stamp = |number: u32| {
            let (query, mut count) = (number * QUERIES_A_STAMP, [0_u64]);
            // SAFETY: the pool has this query, and it has been reset.
            let read = unsafe {
                device.raw.get_query_pool_results(
                    *self.0,
                    query,
                    &mut count,
                    vk::QueryResultFlags::TYPE_64,
                )
            };
            read.ok().map(|()| count[0])
        };
        let (mut times, mut start) = ([Duration::ZERO; STRETCHES], stamp(0)?);
        for (stretch, time) in (0..).zip(&mut times) {
            let end = stamp(stretch + 1)?;
            let counts = end.wrapping_sub(std::mem::replace(&mut start, end))
                & u64::MAX >> (u64::BITS - device.timestamp_bits);
            let nanoseconds = counts as f64 * f64::from(device.properties.limits.timestamp_period);
            *time = Duration::from_nanos(nanoseconds as u64);
        }
        Some(times)
    }

    fn reset(&self, commands: &mut Commands<'_>) {
        // SAFETY: the pool has this many queries, and the command buffer is recording outside a pass.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, *self.0, 0, Self::QUERIES) };
    }

    fn stamp(&self, commands: &mut Commands<'_>, number: u32) {
        let (stage, query) = (vk::PipelineStageFlags::BOTTOM_OF_PIPE, number * QUERIES_A_STAMP);
        // SAFETY: `time` has reset the query, and writes it once.
        unsafe { commands.device.cmd_write_timestamp(commands.raw, stage, *self.0, query) };
    }
}
