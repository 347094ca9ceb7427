//! Copies rendered images to the host.

use std::ops::Range;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::{Buffer, Commands, Gpu, Image, ImageSpec, Result, Submission, View};

const SOURCE_LAYOUT: Layout = Layout::TRANSFER_SRC_OPTIMAL;
const TARGET_LAYOUT: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// Reads scaled-down copies of rendered images back to the host, without blocking.
pub struct Thumbnail {
    image: Image,
    buffer: Buffer,
    pending: Option<Submission>,
}

impl Thumbnail {
    /// Creates a reader for thumbnails of `size` pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let spec = ImageSpec::new(
            size,
            vk::Format::B8G8R8A8_SRGB,
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        );
        let bytes = 4 * size[0] as usize * size[1] as usize;
        let buffer =
            Buffer::new(gpu, bytes, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)?;
        Ok(Self { image: Image::new(gpu, spec)?, buffer, pending: None })
    }

    /// Starts making a thumbnail of `view`'s first layer, which [`Self::collect`] later returns.
    /// Does nothing until the previous thumbnail has been collected.
    ///
    /// `area` is the width and height of the part to copy, from the top left corner. That part is
    /// centre-cropped to the thumbnail's aspect ratio, and scaled to its size.
    ///
    /// `view` must be in `COLOR_ATTACHMENT_OPTIMAL`, and is left in that layout.
    ///
    /// # Panics
    /// If `view` is not a transfer source.
    pub fn take(&mut self, view: &View, area: [u32; 2]) -> Result<()> {
        let from = &view.image;
        let to = &self.image;
        assert!(from.spec.usage.contains(Usage::TRANSFER_SRC));
        if self.pending.is_some() {
            return Ok(());
        }

        let [area_width, area_height] =
            [0, 1].map(|axis| area[axis].min(from.spec.size[axis]) as i32);
        let [width, height] = to.spec.size.map(|side| side as i32);
        // The greatest width and height that keep the thumbnail's aspect ratio within the area.
        let max_width = area_height * width / height;
        let max_height = area_width * height / width;
        // Any excess is trimmed equally from both sides.
        let crop_x = (area_width - max_width).max(0) / 2;
        let crop_y = (area_height - max_height).max(0) / 2;
        // The thumbnail has one layer, so its subresource also selects the view's first layer.
        let region = vk::ImageBlit::default()
            .src_subresource(to.spec.mip_subresource(0))
            .src_offsets([
                vk::Offset3D { x: crop_x, y: crop_y, z: 0 },
                vk::Offset3D { x: area_width - crop_x, y: area_height - crop_y, z: 1 },
            ])
            .dst_subresource(to.spec.mip_subresource(0))
            .dst_offsets([vk::Offset3D::default(), vk::Offset3D { x: width, y: height, z: 1 }]);

        self.pending = Some(to.gpu.submit(|commands| {
            let device = commands.device;
            let raw = commands.raw;
            // Scale the view down into the thumbnail image, then copy that image to the host's
            // buffer.
            from.transition(commands, 0..1, from.attachment_layout(), SOURCE_LAYOUT);
            to.transition(commands, 0..1, Layout::UNDEFINED, TARGET_LAYOUT);
            // SAFETY: the region is within both, which are in these layouts. Every device can blit
            // the formats that a colour attachment of ours has.
            unsafe {
                device.cmd_blit_image(
                    raw,
                    from.raw,
                    SOURCE_LAYOUT,
                    to.raw,
                    TARGET_LAYOUT,
                    &[region],
                    vk::Filter::LINEAR,
                )
            };
            from.transition(commands, 0..1, SOURCE_LAYOUT, from.attachment_layout());
            to.transition(commands, 0..1, TARGET_LAYOUT, SOURCE_LAYOUT);
            // SAFETY: the buffer has room for the whole image, and the host does not read it meanwhile.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    raw,
                    to.raw,
                    SOURCE_LAYOUT,
                    **self.buffer.raw,
                    &[to.spec.whole_copy()],
                )
            };
            commands.publish_copies();
        })?);
        Ok(())
    }

    /// Returns the thumbnail as rows of BGRA bytes, if a pending copy has finished.
    pub fn collect(&mut self) -> Result<Option<&[u8]>> {
        let Some(submission) = self.pending else { return Ok(None) };
        if !self.image.gpu.has_finished(submission)? {
            return Ok(None);
        }
        self.pending = None;
        Ok(Some(self.buffer.read()))
    }
}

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
