//! Copying out of what a pass has drawn: to another image, or to the host without waiting.

use std::ops::Range;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::{Buffer, Commands, Gpu, Image, ImageSpec, Result, Submission, View};

const SOURCE: Layout = Layout::TRANSFER_SRC_OPTIMAL;
const TARGET: Layout = Layout::TRANSFER_DST_OPTIMAL;

impl View {
    /// Copies one layer to an image that has only one. Both are left in their attachment layout, which
    /// this one must be in.
    ///
    /// # Panics
    /// If they differ in size or format, lack the transfer usages, or there is no such layer.
    pub fn copy_layer(&self, layer: u32, to: &Self) -> Result<()> {
        let (from, to) = (&self.image, &to.image);
        assert!(
            from.spec.size == to.spec.size
                && from.spec.format == to.spec.format
                && layer < from.spec.layers
        );
        assert!(
            from.spec.usage.contains(Usage::TRANSFER_SRC)
                && to.spec.usage.contains(Usage::TRANSFER_DST)
        );
        let whole = to.spec.whole_copy();
        let region = vk::ImageCopy::default()
            .src_subresource(whole.image_subresource.base_array_layer(layer))
            .dst_subresource(whole.image_subresource)
            .extent(whole.image_extent);
        let copy = |commands: &mut Commands<'_>| {
            from.transition(commands, 0..1, from.attachment_layout(), SOURCE);
            to.transition(commands, 0..1, Layout::UNDEFINED, TARGET);
            // SAFETY: the region is within both, which are alike and in these layouts.
            unsafe {
                commands.device.cmd_copy_image(
                    commands.raw,
                    from.raw,
                    SOURCE,
                    to.raw,
                    TARGET,
                    &[region],
                )
            };
            from.transition(commands, 0..1, SOURCE, from.attachment_layout());
            to.transition(commands, 0..1, TARGET, to.attachment_layout());
        };
        from.gpu.submit(copy).map(drop)
    }
}

/// Brings small copies of drawn images to the host.
pub struct Thumbnail {
    image: Image,
    buffer: Buffer,
    on_its_way: Option<Submission>,
}

impl Thumbnail {
    /// Its pictures are `size` pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let spec = ImageSpec::new(
            size,
            vk::Format::B8G8R8A8_SRGB,
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        );
        let bytes = 4 * size[0] as usize * size[1] as usize;
        let buffer =
            Buffer::new(gpu, bytes, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)?;
        Ok(Self { image: Image::new(gpu, spec)?, buffer, on_its_way: None })
    }

    /// Starts to copy the middle of the first layer's top left `area`, unless a copy is on its way. `view` must be in
    /// `COLOR_ATTACHMENT_OPTIMAL`, and is left in it.
    ///
    /// # Panics
    /// If `view` is not a transfer source.
    pub fn take(&mut self, view: &View, area: [u32; 2]) -> Result<()> {
        let (from, to) = (&view.image, &self.image);
        assert!(from.spec.usage.contains(Usage::TRANSFER_SRC));
        if self.on_its_way.is_some() {
            return Ok(());
        }
        let ([wide, high], [width, height]) = (
            [0, 1].map(|axis| area[axis].min(from.spec.size[axis]) as i32),
            to.spec.size.map(|it| it as i32),
        );
        let [x, y] =
            [(wide - high * width / height).max(0) / 2, (high - wide * height / width).max(0) / 2];
        let region = vk::ImageBlit::default()
            .src_subresource(to.spec.mip(0))
            .src_offsets([
                vk::Offset3D { x, y, z: 0 },
                vk::Offset3D { x: wide - x, y: high - y, z: 1 },
            ])
            .dst_subresource(to.spec.mip(0))
            .dst_offsets([vk::Offset3D::default(), vk::Offset3D { x: width, y: height, z: 1 }]);
        self.on_its_way = Some(to.gpu.submit(|commands| {
            let (device, raw) = (commands.device, commands.raw);
            from.transition(commands, 0..1, from.attachment_layout(), SOURCE);
            to.transition(commands, 0..1, Layout::UNDEFINED, TARGET);
            // SAFETY: the region is within both, which are in these layouts. Every device can blit
            // the formats that a colour attachment of ours has.
            unsafe {
                device.cmd_blit_image(
                    raw,
                    from.raw,
                    SOURCE,
                    to.raw,
                    TARGET,
                    &[region],
                    vk::Filter::LINEAR,
                )
            };
            from.transition(commands, 0..1, SOURCE, from.attachment_layout());
            to.transition(commands, 0..1, TARGET, SOURCE);
            // SAFETY: the buffer has room for the whole image, and the host does not read it meanwhile.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    raw,
                    to.raw,
                    SOURCE,
                    **self.buffer.raw,
                    &[to.spec.whole_copy()],
                )
            };
            commands.publish_copies();
        })?);
        Ok(())
    }

    /// Rows of blue, green, red and alpha bytes, once a copy has arrived.
    pub fn collect(&mut self) -> Result<Option<&[u8]>> {
        let has_arrived =
            self.on_its_way.map_or(Ok(false), |it| self.image.gpu.has_finished(it))?;
        Ok(self.on_its_way.take_if(|_| has_arrived).map(|_| self.buffer.read()))
    }
}

impl Image {
    /// Waits for and returns the bytes of each layer in turn. A pass must have left it in
    /// `TRANSFER_SRC_OPTIMAL`.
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
        self.gpu.wait_for(self.gpu.submit(|commands| {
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
        })?)?;
        Ok(buffer.read().to_vec())
    }

    pub(crate) fn transition(
        &self,
        commands: &mut Commands<'_>,
        mips: Range<u32>,
        from: Layout,
        to: Layout,
    ) {
        self.expect_available();
        let barrier = vk::ImageMemoryBarrier::default()
            .image(self.raw)
            .subresource_range(self.spec.range(mips))
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (after, before) =
            (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::ALL_COMMANDS);
        // SAFETY: outside a pass, on levels that the caller has left in `from`.
        unsafe {
            commands.device.cmd_pipeline_barrier(
                commands.raw,
                after,
                before,
                Default::default(),
                &[],
                &[],
                &[barrier],
            )
        };
    }

    fn attachment_layout(&self) -> Layout {
        match self.spec.usage.contains(Usage::DEPTH_STENCIL_ATTACHMENT) {
            true => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            false => Layout::COLOR_ATTACHMENT_OPTIMAL,
        }
    }
}
