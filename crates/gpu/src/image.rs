//! Images, and views of them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::owned::Owned;
use crate::{Buffer, Commands, Gpu, Result};

#[derive(Debug, Clone, Copy)]
pub struct ImageSpec {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: Usage,
    pub layers: u32,
    pub mips: u32,
    pub samples: vk::SampleCountFlags,
}

impl ImageSpec {
    pub fn new(size: [u32; 2], format: vk::Format, usage: Usage) -> Self {
        Self { size, format, usage, layers: 1, mips: 1, samples: vk::SampleCountFlags::TYPE_1 }
    }

    pub(crate) fn mip_size(self, mip: u32) -> [u32; 2] {
        self.size.map(|side| (side >> mip).max(1))
    }

    pub(crate) fn range(self, mips: Range<u32>) -> vk::ImageSubresourceRange {
        let is_depth = self.usage.contains(Usage::DEPTH_STENCIL_ATTACHMENT);
        vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth {
                vk::ImageAspectFlags::DEPTH
            } else {
                vk::ImageAspectFlags::COLOR
            })
            .base_mip_level(mips.start)
            .level_count(mips.len() as u32)
            .layer_count(self.layers)
    }

    pub(crate) fn mip(self, mip: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.range(0..1).aspect_mask)
            .mip_level(mip)
            .layer_count(self.layers)
    }

    pub(crate) fn whole_copy(self) -> vk::BufferImageCopy {
        let [width, height] = self.size;
        vk::BufferImageCopy::default().image_subresource(self.mip(0)).image_extent(vk::Extent3D {
            width,
            height,
            depth: 1,
        })
    }
}

#[derive(Clone)]
pub struct Image {
    pub(crate) gpu: Gpu,
    pub(crate) raw: vk::Image,
    pub(crate) spec: ImageSpec,
    owner: Owner,
}

#[derive(Clone)]
enum Owner {
    Ourselves { _image: Arc<Owned<vk::Image>> },
    Swapchain { is_acquired: Arc<AtomicBool> },
}

/// An image that a swapchain owns. Its view can be cloned and kept, but any use of it panics unless
/// the image is acquired.
pub struct SwapchainImage {
    view: View,
    is_acquired: Arc<AtomicBool>,
}

impl SwapchainImage {
    /// # Safety
    /// `raw` must be of this device and match `spec`. Before its owner destroys it, the owner must
    /// drop this and then call [`Gpu::finish`].
    pub unsafe fn new(gpu: &Gpu, raw: vk::Image, spec: ImageSpec) -> Result<Self> {
        let is_acquired = Arc::default();
        let owner = Owner::Swapchain { is_acquired: Arc::clone(&is_acquired) };
        Ok(Self { view: Image { gpu: gpu.clone(), raw, spec, owner }.view()?, is_acquired })
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// # Safety
    /// The swapchain must have given the image out, and may have it back only after [`Self::release`].
    pub unsafe fn acquire(&self) {
        self.is_acquired.store(true, Ordering::SeqCst);
    }

    pub fn release(&self) {
        self.is_acquired.store(false, Ordering::SeqCst);
    }
}

impl Drop for SwapchainImage {
    fn drop(&mut self) {
        self.release();
    }
}

impl Image {
    pub fn new(gpu: &Gpu, spec: ImageSpec) -> Result<Self> {
        let [width, height] = spec.size;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(spec.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(spec.mips)
            .array_layers(spec.layers)
            .samples(spec.samples)
            .usage(spec.usage);
        let device = gpu.device();
        // SAFETY: the image is new, and is bound once, to memory that meets its requirements.
        unsafe {
            let mut raw = Owned::new(gpu, device.create_image(&info, None)?);
            let memory = gpu.allocate(
                device.get_image_memory_requirements(*raw),
                MemoryLocation::GpuOnly,
                false,
            )?;
            let bound = device.bind_image_memory(*raw, memory.memory(), memory.offset());
            raw.memory = Some(memory);
            bound?;
            Ok(Self {
                gpu: gpu.clone(),
                raw: *raw,
                spec,
                owner: Owner::Ourselves { _image: Arc::new(raw) },
            })
        }
    }

    pub(crate) fn is_ours(&self) -> bool {
        matches!(self.owner, Owner::Ourselves { .. })
    }

    pub(crate) fn expect_available(&self) {
        if let Owner::Swapchain { is_acquired } = &self.owner {
            assert!(is_acquired.load(Ordering::SeqCst), "the swapchain's image is not acquired");
        }
    }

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

    /// All of it; as an array if it has several layers.
    pub fn view(&self) -> Result<View> {
        self.view_of_mips(0..self.spec.mips)
    }

    pub fn view_of_mips(&self, mips: Range<u32>) -> Result<View> {
        assert!(!mips.is_empty() && mips.end <= self.spec.mips, "the levels must exist");
        let size = self.spec.mip_size(mips.start);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(if self.spec.layers > 1 {
                vk::ImageViewType::TYPE_2D_ARRAY
            } else {
                vk::ImageViewType::TYPE_2D
            })
            .format(self.spec.format)
            .subresource_range(self.spec.range(mips));
        // SAFETY: the range lies within the image, which the view keeps alive.
        let raw =
            Owned::new(&self.gpu, unsafe { self.gpu.device().create_image_view(&info, None) }?);
        Ok(View { raw: Arc::new(raw), size, image: self.clone() })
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
}

#[derive(Clone)]
pub struct View {
    pub(crate) raw: Arc<Owned<vk::ImageView>>,
    size: [u32; 2],
    pub(crate) image: Image,
}

impl View {
    pub fn size(&self) -> [u32; 2] {
        self.size
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.raw, &other.raw)
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;
    use crate::{Pass, PassSpec};

    #[test]
    #[should_panic = "is not acquired"]
    fn a_view_that_is_kept_past_its_release_cannot_be_drawn_to() {
        let (gpu, format) = (Gpu::headless().unwrap(), vk::Format::R8G8B8A8_SRGB);
        let owned =
            Image::new(&gpu, ImageSpec::new([4, 4], format, Usage::COLOR_ATTACHMENT)).unwrap();
        // SAFETY: `owned` stands in for a swapchain, and is dropped last.
        let image = unsafe { SwapchainImage::new(&gpu, owned.raw, owned.spec) }.unwrap();
        // SAFETY: nothing else uses the image.
        unsafe { image.acquire() };
        let afterwards = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let spec =
            PassSpec { views: 1, format, depth: None, keeps_depth: false, clear: true, afterwards };
        let pass = Pass::new(&gpu, spec).unwrap();
        let Ok(kept) = pass.framebuffer(&[image.view()]) else { return };
        image.release();
        gpu.submit(|commands| commands.pass(&pass, &kept, |_| {})).ok();
    }
}
