//! The one queue, and the command buffers that it has been given.

use std::collections::VecDeque;

use ash::vk;

use crate::Result;
use crate::setup::NewDevice;

pub(crate) struct Queue {
    pub raw: vk::Queue,
    family: u32,
    pub running: VecDeque<(u64, Slot)>,
    pub spare: Vec<Slot>,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    pub fence: vk::Fence,
}

impl Queue {
    pub fn new(device: &NewDevice) -> Self {
        // SAFETY: the device was made with one queue of this family.
        let raw = unsafe { device.raw.get_device_queue(device.queue_family, 0) };
        Self { raw, family: device.queue_family, running: VecDeque::new(), spare: Vec::new() }
    }

    /// It stays in `spare`, so that a failure before it is submitted does not lose it.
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
            let one =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Slot {
                pool,
                commands: device.allocate_command_buffers(&one)?[0],
                fence: device.create_fence(&Default::default(), None)?,
            }
        };
        self.spare.push(slot);
        Ok(slot)
    }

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
