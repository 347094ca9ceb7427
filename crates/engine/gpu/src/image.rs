//! Images, and views of them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk::{self, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::owned::Owned;
use crate::{Error, Gpu, Result};

/// The parameters of a 2D image.
#[derive(Debug, Clone, Copy)]
pub struct ImageSpec {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// The pixel format.
    pub format: vk::Format,
    /// Every way in which the image will be used.
    pub usage: Usage,
    /// The number of array layers.
    pub layers: u32,
    /// The number of mipmap levels.
    pub mips: u32,
    /// The number of samples per pixel.
    pub samples: vk::SampleCountFlags,
}

impl ImageSpec {
    /// Describes an image with one layer, one mip level and one sample.
    pub fn new(size: [u32; 2], format: vk::Format, usage: Usage) -> Self {
        Self { size, format, usage, layers: 1, mips: 1, samples: vk::SampleCountFlags::TYPE_1 }
    }

    /// Fails if any dimension is zero, because creating such an image is undefined behaviour.
    fn check_not_empty(self) -> Result<()> {
        if self.size.contains(&0) || self.layers == 0 || self.mips == 0 {
            return Err(Error::Unsupported("an image with no pixels"));
        }
        Ok(())
    }

    /// Fails if the image exceeds the device's limits, because creating such an image is undefined
    /// behaviour.
    fn check_within(self, limits: &vk::PhysicalDeviceLimits) -> Result<()> {
        let [width, height] = self.size;
        if width.max(height) > limits.max_image_dimension2_d {
            return Err(Error::Unsupported("an image of this width or height"));
        }
        if self.layers > limits.max_image_array_layers {
            return Err(Error::Unsupported("an image with this many layers"));
        }
        Ok(())
    }

    /// The size of a mip level in pixels. Each level is half the size of the one before, down to
    /// one pixel.
    pub(crate) fn mip_size(self, mip: u32) -> [u32; 2] {
        self.size.map(|side| (side >> mip).max(1))
    }

    /// Selects the levels `mips` of every layer, for a view or a barrier.
    pub(crate) fn subresource_range(self, mips: Range<u32>) -> vk::ImageSubresourceRange {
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

    /// Selects one mip level of every layer, for a copy.
    pub(crate) fn mip_subresource(self, mip: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.subresource_range(0..1).aspect_mask)
            .mip_level(mip)
            .layer_count(self.layers)
    }

    /// The region for copying every layer of mip level 0 to or from a tightly packed buffer.
    pub(crate) fn whole_copy(self) -> vk::BufferImageCopy {
        let [width, height] = self.size;
        vk::BufferImageCopy::default()
            .image_subresource(self.mip_subresource(0))
            .image_extent(vk::Extent3D { width, height, depth: 1 })
    }
}

/// A cheap handle to an image.
#[derive(Clone)]
pub struct Image {
    pub(crate) gpu: Gpu,
    pub(crate) raw: vk::Image,
    pub(crate) spec: ImageSpec,
    owner: Owner,
}

#[derive(Clone)]
enum Owner {
    Owned { _image: Arc<Owned<vk::Image>> },
    Swapchain { is_acquired: Arc<AtomicBool> },
}

/// An image that a swapchain owns. Its view can be cloned and kept, but any use of it panics unless
/// the image is acquired.
pub struct SwapchainImage {
    view: View,
    is_acquired: Arc<AtomicBool>,
}

impl SwapchainImage {
    /// Wraps a swapchain's image.
    ///
    /// # Safety
    /// `raw` must belong to this device and match `spec`. Before the swapchain destroys the image,
    /// the caller must drop this wrapper and then call [`Gpu::finish`].
    pub unsafe fn new(gpu: &Gpu, raw: vk::Image, spec: ImageSpec) -> Result<Self> {
        let is_acquired = Arc::default();
        let owner = Owner::Swapchain { is_acquired: Arc::clone(&is_acquired) };
        Ok(Self { view: Image { gpu: gpu.clone(), raw, spec, owner }.view()?, is_acquired })
    }

    /// A view of all the layers. Drawing to it panics unless the image is acquired.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Marks the image as acquired.
    ///
    /// # Safety
    /// The image must have been acquired from its swapchain, and may be returned only after
    /// [`Self::release`].
    pub unsafe fn acquire(&self) {
        self.is_acquired.store(true, Ordering::SeqCst);
    }

    /// Marks the image as returned to its swapchain.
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
    /// Creates an image with undefined contents.
    ///
    /// Fails if its width, its height, or its number of layers or mip levels is zero. Also fails if
    /// its width, its height or its number of layers exceeds the device's limit.
    pub fn new(gpu: &Gpu, spec: ImageSpec) -> Result<Self> {
        spec.check_not_empty()?;
        spec.check_within(&gpu.0.device.0.properties.limits)?;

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
            let is_linear = false;
            let memory = gpu.allocate(
                device.get_image_memory_requirements(*raw),
                MemoryLocation::GpuOnly,
                is_linear,
            )?;
            let bind_result = device.bind_image_memory(*raw, memory.memory(), memory.offset());
            // Store the memory before checking for failure, so that it is freed either way.
            raw.memory = Some(memory);
            bind_result?;
            Ok(Self {
                gpu: gpu.clone(),
                raw: *raw,
                spec,
                owner: Owner::Owned { _image: Arc::new(raw) },
            })
        }
    }

    /// Whether this handle keeps the image alive. It does not for a swapchain's image.
    pub(crate) fn is_owned(&self) -> bool {
        matches!(self.owner, Owner::Owned { .. })
    }

    /// Panics if this is a swapchain image that is not acquired.
    pub(crate) fn assert_available(&self) {
        if let Owner::Swapchain { is_acquired } = &self.owner {
            assert!(is_acquired.load(Ordering::SeqCst), "the swapchain's image is not acquired");
        }
    }

    /// Creates a view of the whole image. It is an array view if the image has several layers.
    pub fn view(&self) -> Result<View> {
        self.view_of_mips(0..self.spec.mips)
    }

    /// Creates a view of some mip levels of every layer.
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
            .subresource_range(self.spec.subresource_range(mips));
        // SAFETY: the range lies within the image, which the view keeps alive.
        let raw =
            Owned::new(&self.gpu, unsafe { self.gpu.device().create_image_view(&info, None) }?);
        Ok(View { raw: Arc::new(raw), size, image: self.clone() })
    }
}

/// An image view, which keeps its image alive.
#[derive(Clone)]
pub struct View {
    pub(crate) raw: Arc<Owned<vk::ImageView>>,
    size: [u32; 2],
    pub(crate) image: Image,
}

impl View {
    /// The size of the view's first mip level, in pixels.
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
mod tests {
    use super::*;

    #[test]
    fn an_image_with_a_zero_dimension_is_refused() {
        let spec = ImageSpec::new([1, 1], vk::Format::R8_UNORM, Usage::SAMPLED);
        assert!(spec.check_not_empty().is_ok());

        for size in [[0, 1], [1, 0], [0, 0]] {
            assert!(ImageSpec { size, ..spec }.check_not_empty().is_err(), "{size:?}");
        }
        assert!(ImageSpec { layers: 0, ..spec }.check_not_empty().is_err());
        assert!(ImageSpec { mips: 0, ..spec }.check_not_empty().is_err());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_image_beyond_the_limits_of_the_device_is_refused() {
        let gpu = Gpu::headless().unwrap();
        let limits = gpu.0.device.0.properties.limits;
        let side = limits.max_image_dimension2_d;
        let layers = limits.max_image_array_layers;
        let spec = ImageSpec::new([1, 1], vk::Format::R8_UNORM, Usage::SAMPLED);
        let is_refused = |spec| matches!(Image::new(&gpu, spec), Err(Error::Unsupported(_)));

        assert!(!is_refused(ImageSpec { size: [side, 1], ..spec }));
        assert!(!is_refused(ImageSpec { layers, ..spec }));
        assert!(is_refused(ImageSpec { size: [side + 1, 1], ..spec }));
        assert!(is_refused(ImageSpec { size: [1, side + 1], ..spec }));
        assert!(is_refused(ImageSpec { layers: layers + 1, ..spec }));
    }

    #[test]
    #[cfg(target_os = "linux")]
    #[should_panic = "is not acquired"]
    fn a_view_that_is_kept_past_its_release_cannot_be_drawn_to() {
        use crate::{Pass, PassSpec};

        let gpu = Gpu::headless().unwrap();
        let format = vk::Format::R8G8B8A8_SRGB;
        let owned =
            Image::new(&gpu, ImageSpec::new([4, 4], format, Usage::COLOR_ATTACHMENT)).unwrap();
        // SAFETY: `owned` stands in for a swapchain, and is dropped last.
        let image = unsafe { SwapchainImage::new(&gpu, owned.raw, owned.spec) }.unwrap();
        // SAFETY: nothing else uses the image.
        unsafe { image.acquire() };
        let final_layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let spec = PassSpec {
            views: 1,
            format,
            depth: None,
            keeps_depth: false,
            clear: true,
            final_layout,
        };
        let pass = Pass::new(&gpu, spec).unwrap();
        let Ok(kept) = pass.framebuffer(&[image.view()]) else { return };
        image.release();
        gpu.submit(|commands| commands.pass(&pass, &kept, |_| {})).ok();
    }
}
