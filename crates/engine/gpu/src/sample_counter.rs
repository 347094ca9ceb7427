//! Counts the samples that pass the depth test, and so are shaded.

use ash::vk;

use crate::owned::Owned;
use crate::{Commands, Error, Gpu, Result};

/// Lavapipe 25 writes one query for each view of the last pass, so the pool needs two.
const QUERIES: u32 = 2;

/// An occlusion query around one or more passes.
pub struct SampleCounter(Owned<vk::QueryPool>);

impl SampleCounter {
    /// Creates an occlusion query that counts the samples which pass the depth test. Fails on a GPU
    /// without precise occlusion queries.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        if !gpu.0.device.0.counts_samples {
            return Err(Error::Unsupported("precise occlusion queries"));
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::OCCLUSION)
            .query_count(QUERIES);
        // SAFETY: a plain creation call on a live device.
        let counter =
            Self(Owned::new(gpu, unsafe { gpu.device().create_query_pool(&info, None) }?));
        // Run an empty query, so that `read` always has a result to wait for.
        gpu.submit(|commands| Self::count(Some(&counter), commands, |_| {}))?;
        Ok(counter)
    }

    /// Calls `record`. If `counter` is given, it counts the samples that pass the depth test in the
    /// recorded commands. `record` must end every render pass that it begins.
    pub fn count<'a>(
        counter: Option<&Self>,
        commands: &mut Commands<'a>,
        record: impl FnOnce(&mut Commands<'a>),
    ) {
        let Some(Self(pool)) = counter else { return record(commands) };
        // SAFETY: outside a pass, the query is reset before it begins, and the device has the feature.
        unsafe {
            commands.device.cmd_reset_query_pool(commands.raw, **pool, 0, QUERIES);
            commands.device.cmd_begin_query(
                commands.raw,
                **pool,
                0,
                vk::QueryControlFlags::PRECISE,
            );
        }
        record(commands);
        // SAFETY: it began in this command buffer, and every pass since has ended.
        unsafe { commands.device.cmd_end_query(commands.raw, **pool, 0) };
    }

    /// Waits for the GPU, and returns the last count.
    pub fn read(&self) -> Result<u64> {
        let gpu = &self.0.gpu;
        let mut count = [0_u64];
        gpu.finish()?;
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the pool has this query, and it has ended.
        unsafe { gpu.device().get_query_pool_results(*self.0, 0, &mut count, flags) }?;
        Ok(count[0])
    }
}
