//! Copies rendered images to the host.

use std::ops::Range;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::{Buffer, Commands, Image, ImageSpec, Result};

const SOURCE_LAYOUT: Layout = Layout::TRANSFER_SRC_OPTIMAL;

impl Image {
    /// Reads back the bytes of each layer in turn, waiting for the GPU. A pass must have left the
    /// image in `TRANSFER_SRC_OPTIMAL`.
    ///
    /// # Panics
    /// If the format is not RGBA8.
    pub fn read(&self) -> Result<Vec<u8>> {
        let ImageSpec { size: [width, height], layers, format, .. } = self.spec;
        assert!(matches!(format, vk::Format::R8G8B8A8_SRGB | vk::Format::R8G8B8A8_UNORM));
        let size = 4 * width as usize * height as usize * layers as usize;
        let buffer = Buffer::new(
            &self.gpu,
            size,
            vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )?;
        let copy = self.gpu.submit(|commands| {
            let layout = Layout::TRANSFER_SRC_OPTIMAL;
            // SAFETY: the buffer has room for every layer.
            unsafe {
                commands.device.cmd_copy_image_to_buffer(
                    commands.raw,
                    self.raw,
                    layout,
                    **buffer.raw,
                    &[self.spec.whole_copy()],
                )
            };
            commands.publish_copies();
        })?;
        self.gpu.wait_for(copy)?;
        Ok(buffer.read().to_vec())
    }

    /// Like [`Self::read`], for an image that is in its attachment layout. It is left in that
    /// layout.
    pub fn read_attachment(&self) -> Result<Vec<u8>> {
        let change_layout =
            |from, to| self.gpu.submit(|commands| self.transition(commands, 0..1, from, to));
        change_layout(self.attachment_layout(), SOURCE_LAYOUT)?;
        let bytes = self.read()?;
        change_layout(SOURCE_LAYOUT, self.attachment_layout())?;
        Ok(bytes)
    }

    /// Records a layout transition of `mips`, with a full pipeline barrier.
    pub(crate) fn transition(
        &self,
        commands: &mut Commands<'_>,
        mips: Range<u32>,
        from: Layout,
        to: Layout,
    ) {
        self.assert_available();
        let barrier = vk::ImageMemoryBarrier::default()
            .image(self.raw)
            .subresource_range(self.spec.subresource_range(mips))
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let all_stages = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: outside a pass, on levels that the caller has left in `from`.
        unsafe {
            commands.device.cmd_pipeline_barrier(
                commands.raw,
                all_stages,
                all_stages,
                Default::default(),
                &[],
                &[],
                &[barrier],
            )
        };
    }

    /// The layout that the image has while a pass draws to it.
    pub(crate) fn attachment_layout(&self) -> Layout {
        if self.spec.usage.contains(Usage::DEPTH_STENCIL_ATTACHMENT) {
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL
        } else {
            Layout::COLOR_ATTACHMENT_OPTIMAL
        }
    }
}
