//! The device's only queue, and its pool of command buffers.

use std::collections::VecDeque;

use ash::vk;

use crate::Result;
use crate::setup::DeviceInfo;

pub(crate) struct Queue {
    pub raw: vk::Queue,
    family: u32,
    /// The unfinished submissions with their numbers, oldest first.
    pub running: VecDeque<(u64, Slot)>,
    /// Slots whose work has finished.
    pub spare: Vec<Slot>,
}

/// The resources for one submission.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    pub fence: vk::Fence,
}

impl Queue {
    /// Fetches the device's only queue. Its slots are created later, on demand.
    pub fn new(device: &DeviceInfo) -> Self {
        // SAFETY: the device was made with one queue of this family.
        let raw = unsafe { device.raw.get_device_queue(device.queue_family, 0) };
        Self { raw, family: device.queue_family, running: VecDeque::new(), spare: Vec::new() }
    }

    /// Returns a free slot: the command buffer and the fence for one submission. It creates one if
    /// none is free.
    ///
    /// The slot stays at the end of `spare`, so that it is not lost if recording or submitting
    /// fails. The caller removes it after a successful submission.
    pub fn spare_slot(&mut self, device: &ash::Device) -> Result<Slot> {
        if let Some(&slot) = self.spare.last() {
            return Ok(slot);
        }
        // SAFETY: plain creation calls on a live device.
        let slot = unsafe {
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.family),
                None,
            )?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Slot {
                pool,
                commands: device.allocate_command_buffers(&info)?[0],
                fence: device.create_fence(&Default::default(), None)?,
            }
        };
        self.spare.push(slot);
        Ok(slot)
    }

    /// Destroys the fence and the command pool of every slot.
    ///
    /// # Safety
    /// The device must be idle, and the queue never used again.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        for slot in self.running.drain(..).map(|(_, slot)| slot).chain(self.spare.drain(..)) {
            // SAFETY: as the caller promises.
            unsafe {
                device.destroy_fence(slot.fence, None);
                device.destroy_command_pool(slot.pool, None);
            }
        }
    }
}
