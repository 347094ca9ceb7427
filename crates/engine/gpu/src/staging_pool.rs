//! Staging buffers that frames reuse.
//!
//! A frame should not create a buffer, because that takes the allocator's lock, which a loading
//! thread can hold for milliseconds.

use ash::vk;

use crate::{Buffer, Commands, Gpu, Result, Submission};

/// Every buffer has at least this size, so that a few of them serve almost every upload.
const MIN_BYTES: usize = 1 << 20;

/// Staging buffers for small, repeated uploads.
#[derive(Default)]
pub struct StagingPool {
    /// Each buffer with the last submission that reads it.
    buffers: Vec<(Buffer, Submission)>,
}

impl StagingPool {
    /// Writes `bytes` to a buffer that the GPU has finished with, and submits the commands that
    /// `record` makes to copy from that buffer.
    pub(crate) fn submit(
        &mut self,
        gpu: &Gpu,
        bytes: &[u8],
        record: impl FnOnce(&mut Commands<'_>, &Buffer),
    ) -> Result<()> {
        let index = self.free_buffer(gpu, bytes.len())?;
        let (buffer, last_use) = &mut self.buffers[index];
        buffer.write(bytes);
        *last_use = gpu.submit(|commands| record(commands, buffer))?;
        Ok(())
    }

    /// The index of an unused buffer of at least `size` bytes, which is created if there is none.
    fn free_buffer(&mut self, gpu: &Gpu, size: usize) -> Result<usize> {
        for (index, (buffer, last_use)) in self.buffers.iter().enumerate() {
            if buffer.size() >= size && gpu.has_finished(*last_use)? {
                return Ok(index);
            }
        }
        let size = size.max(MIN_BYTES).next_power_of_two();
        let buffer = Buffer::writable(gpu, size, vk::BufferUsageFlags::TRANSFER_SRC)?;
        self.buffers.push((buffer, Submission::default()));
        Ok(self.buffers.len() - 1)
    }
}
