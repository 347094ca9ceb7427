//! Presenting to a window.

use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::owned::Owned;
use crate::setup::DirectProvider;
use crate::submit::Semaphores;
use crate::{Commands, Error, Gpu, GpuChoice, ImageSpec, Result, Submission, SwapchainImage, View};

/// A hidden window may never release an image, and that must not hang the program.
const ACQUIRE_TIMEOUT_NS: u64 = 1_000_000_000;

pub trait Window: HasDisplayHandle + HasWindowHandle {}
impl<W: HasDisplayHandle + HasWindowHandle> Window for W {}

/// A window's swapchain, and a device that can present to it.
pub struct WindowSurface {
    gpu: Gpu,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    swapchain: vk::SwapchainKHR,
    format: vk::Format,
    /// The window size that the swapchain was created for, or `None` if it must be recreated.
    created_for_size: Option<[u32; 2]>,
    images: Vec<WindowImage>,
    _window: Arc<dyn Window>,
}

/// One image of the swapchain.
struct WindowImage {
    image: SwapchainImage,
    /// Is signalled when drawing to the image has finished.
    drawn: Owned<vk::Semaphore>,
}

/// An acquired swapchain image, which [`WindowFrame::submit`] draws to and presents.
pub struct WindowFrame<'a> {
    surface: &'a mut WindowSurface,
    index: u32,
    acquired: Owned<vk::Semaphore>,
}

impl WindowSurface {
    /// Creates a swapchain of `size` pixels for `window`, on the most capable GPU that `choice`
    /// allows and that can present to the window.
    ///
    /// On a laptop with two GPUs, one may claim that it can present and then fail to create a
    /// swapchain. So each GPU is tried that far before it is accepted.
    pub fn new(
        window: Arc<impl Window + 'static>,
        size: [u32; 2],
        choice: &GpuChoice,
    ) -> Result<Self> {
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let surface_extensions = ash_window::enumerate_required_extensions(display)?;
        let set_up = |gpu| Self::on_gpu(gpu, window.clone(), size);
        Gpu::open_first(
            &DirectProvider,
            choice,
            surface_extensions,
            &[khr::swapchain::NAME],
            set_up,
        )
    }

    /// Creates a surface for `window`, and its first swapchain. `gpu` must have the extensions for
    /// both.
    fn on_gpu(gpu: Gpu, window: Arc<dyn Window>, size: [u32; 2]) -> Result<Self> {
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();

        let instance = &gpu.0.instance;
        // The format is chosen after construction. If no format suits, dropping the new value then
        // destroys the Vulkan surface.
        let mut window_surface = Self {
            surfaces: khr::surface::Instance::new(&instance.entry, &instance.raw),
            swapchains: khr::swapchain::Device::new(&instance.raw, gpu.device()),
            // SAFETY: the extensions are enabled, and `_window` outlives the surface.
            surface: unsafe {
                ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)
            }?,
            swapchain: vk::SwapchainKHR::null(),
            format: vk::Format::UNDEFINED,
            created_for_size: None,
            images: Vec::new(),
            gpu: gpu.clone(),
            _window: window,
        };

        window_surface.format = window_surface.choose_format()?;
        window_surface.recreate_swapchain(size)?;
        Ok(window_surface)
    }

    /// Returns an sRGB format that the surface supports. Fails if there is none, or if the device's
    /// queue cannot present to the surface.
    fn choose_format(&self) -> Result<vk::Format> {
        let (_, physical, _, family) = self.gpu.raw_handles();
        // SAFETY: the surface and the physical device are of the same instance.
        let offered = unsafe {
            if !self.surfaces.get_physical_device_surface_support(physical, family, self.surface)? {
                return Err(Error::Unsupported("drawing to this window"));
            }
            self.surfaces.get_physical_device_surface_formats(physical, self.surface)?
        };
        let is_srgb = |format: &vk::Format| {
            matches!(*format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB)
        };
        let mut formats = offered.iter().map(|surface_format| surface_format.format);
        formats.find(is_srgb).ok_or(Error::Unsupported("an sRGB window"))
    }

    /// The device that presents.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The format of the swapchain's images.
    pub fn format(&self) -> vk::Format {
        self.format
    }

    /// Acquires the next image, or returns `None` if the window cannot provide one at the moment.
    pub fn acquire(&mut self, window_size: [u32; 2]) -> Result<Option<WindowFrame<'_>>> {
        if self.created_for_size != Some(window_size) {
            let was_recreated = self.recreate_swapchain(window_size)?;
            if !was_recreated {
                return Ok(None);
            }
        }
        let acquired = self.create_semaphore()?;
        // SAFETY: the swapchain is current, and the semaphore is new.
        match unsafe {
            self.swapchains.acquire_next_image(
                self.swapchain,
                ACQUIRE_TIMEOUT_NS,
                *acquired,
                vk::Fence::null(),
            )
        } {
            Ok((index, _)) => {
                // SAFETY: it has just been given out, and `WindowFrame::submit` releases it.
                unsafe { self.images[index as usize].image.acquire() };
                Ok(Some(WindowFrame { surface: self, index, acquired }))
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                // This makes the next call recreate the swapchain.
                self.created_for_size = None;
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Replaces the swapchain with one that fits `window_size`, and returns true. If the window has
    /// no area, as when it is minimised, this keeps the old swapchain and returns false.
    fn recreate_swapchain(&mut self, window_size: [u32; 2]) -> Result<bool> {
        let (_, physical, ..) = self.gpu.raw_handles();
        // SAFETY: the surface and the physical device are of the same instance.
        let supported = unsafe {
            self.surfaces.get_physical_device_surface_capabilities(physical, self.surface)
        }?;
        let min = supported.min_image_extent;
        let max = supported.max_image_extent;
        let size = [
            window_size[0].min(max.width).max(min.width),
            window_size[1].min(max.height).max(min.height),
        ];
        if size.contains(&0) || window_size.contains(&0) {
            return Ok(false);
        }
        self.destroy_swapchain();

        let spec = ImageSpec::new(size, self.format, vk::ImageUsageFlags::COLOR_ATTACHMENT);
        // Vulkan reports a maximum of 0 when there is no limit.
        let max_images =
            if supported.max_image_count == 0 { u32::MAX } else { supported.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count((supported.min_image_count + 1).min(max_images))
            .image_format(spec.format)
            .image_extent(vk::Extent2D { width: size[0], height: size[1] })
            .image_array_layers(1)
            .image_usage(spec.usage)
            .pre_transform(supported.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        // SAFETY: `info` keeps within what the surface offers, and the surface has no other
        // swapchain. `destroy_swapchain` drops the images and waits before it destroys them.
        unsafe {
            self.swapchain = self.swapchains.create_swapchain(&info, None)?;
            for image in self.swapchains.get_swapchain_images(self.swapchain)? {
                let image = SwapchainImage::new(&self.gpu, image, spec)?;
                let drawn = self.create_semaphore()?;
                self.images.push(WindowImage { image, drawn });
            }
        }
        self.created_for_size = Some(window_size);
        Ok(true)
    }

    fn create_semaphore(&self) -> Result<Owned<vk::Semaphore>> {
        // SAFETY: a plain creation call on a live device.
        Ok(Owned::new(&self.gpu, unsafe {
            self.gpu.device().create_semaphore(&Default::default(), None)
        }?))
    }

    /// Drops the images, waits until the GPU has finished with them, and destroys the swapchain.
    fn destroy_swapchain(&mut self) {
        self.images.clear();
        if let Err(error) = self.gpu.finish() {
            tracing::warn!("the GPU did not finish drawing the window: {error}");
        }
        // SAFETY: the queue is idle or lost. A null swapchain is allowed.
        unsafe { self.swapchains.destroy_swapchain(std::mem::take(&mut self.swapchain), None) };
    }
}

/// The error for a window whose native handles are not available.
fn no_handle(error: raw_window_handle::HandleError) -> Error {
    Error::Provider(error.to_string())
}

impl WindowFrame<'_> {
    /// The image to draw to.
    pub fn view(&self) -> &View {
        self.surface.images[self.index as usize].image.view()
    }

    /// Submits commands, and then presents the image. The commands must leave it in
    /// `PRESENT_SRC_KHR`.
    pub fn submit(self, record: impl FnOnce(&mut Commands<'_>)) -> Result<Submission> {
        let Self { surface, index, acquired } = self;
        let drawn = *surface.images[index as usize].drawn;
        let semaphores = Some(Semaphores { wait: *acquired, signal: drawn });
        let submission = surface.gpu.submit_with_semaphores(semaphores, record)?;
        surface.images[index as usize].image.release();

        let wait = [drawn];
        let swapchains = [surface.swapchain];
        let indices = [index];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&wait)
            .swapchains(&swapchains)
            .image_indices(&indices);
        let queue = crate::memory::lock(&surface.gpu.0.queue);
        // SAFETY: the image was acquired, and the lock gives us the queue.
        match unsafe { surface.swapchains.queue_present(queue.raw, &info) } {
            Ok(false) => {}
            // `Ok(true)` means that the swapchain is suboptimal. In either case, forgetting its
            // size makes the next `acquire` recreate it.
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => surface.created_for_size = None,
            Err(error) => return Err(error.into()),
        }
        Ok(submission)
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        self.destroy_swapchain();
        // SAFETY: its swapchain is gone, and `gpu` keeps the instance alive.
        unsafe { self.surfaces.destroy_surface(self.surface, None) };
    }
}
