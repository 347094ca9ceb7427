//! The images that the runtime shows: one array with a layer for each eye.

use onigokko_gpu::vk::{self, Handle};
use onigokko_gpu::{Gpu, Image, ImageSpec, View};
use openxr as xr;

use crate::runtime::{Runtime, STEREO};
use crate::{Error, Result};

const SRGB_FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB];

pub(crate) struct Swapchain {
    pub format: vk::Format,
    size: [u32; 2],
    views: Vec<View>,
    raw: xr::Swapchain<xr::Vulkan>,
    gpu: Gpu,
}

impl Swapchain {
    pub fn new(runtime: &Runtime, session: &xr::Session<xr::Vulkan>, gpu: &Gpu) -> Result<Self> {
        let mut offered = session
            .enumerate_swapchain_formats()?
            .into_iter()
            .map(|format| vk::Format::from_raw(format as i32));
        let format = offered
            .find(|format| SRGB_FORMATS.contains(format))
            .ok_or(Error::Unsupported("an 8-bit sRGB swapchain"))?;
        let eyes = runtime.instance.enumerate_view_configuration_views(runtime.system, STEREO)?;
        let [width, height] = eyes.iter().fold([1, 1], |[width, height], eye| {
            [
                eye.recommended_image_rect_width.max(width),
                eye.recommended_image_rect_height.max(height),
            ]
        });
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT
                | xr::SwapchainUsageFlags::SAMPLED,
            format: format.as_raw() as u32,
            sample_count: 1,
            width,
            height,
            face_count: 1,
            array_size: 2,
            mip_count: 1,
        })?;

        let spec = ImageSpec {
            layers: 2,
            ..ImageSpec::new([width, height], format, vk::ImageUsageFlags::COLOR_ATTACHMENT)
        };
        // SAFETY: the runtime made the images to this description. A view is lent only while its
        // image is acquired, and `drop` waits for the GPU before the images go.
        let view = |image| unsafe { Image::borrowed(gpu, vk::Image::from_raw(image), spec) }.view();
        let views =
            raw.enumerate_images()?.into_iter().map(view).collect::<onigokko_gpu::Result<_>>()?;
        Ok(Self { format, size: spec.size, views, raw, gpu: gpu.clone() })
    }

    /// Lends the next image to `draw`, which must leave it in `COLOR_ATTACHMENT_OPTIMAL`.
    pub fn draw<E: From<Error>>(
        &mut self,
        draw: impl FnOnce(&View) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let index = self.gpu.with_queue(|| self.raw.acquire_image()).map_err(Error::from)?;
        // With no time-out, success means that the image is ready.
        self.raw.wait_image(xr::Duration::INFINITE).map_err(Error::from)?;
        let drawn = draw(&self.views[index as usize]);
        self.gpu.with_queue(|| self.raw.release_image()).map_err(Error::from)?;
        drawn
    }

    pub fn eye(&self, layer: u32) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.size[0] as i32, height: self.size[1] as i32 };
        let whole = xr::Rect2Di { offset: xr::Offset2Di::default(), extent };
        xr::SwapchainSubImage::new().swapchain(&self.raw).image_array_index(layer).image_rect(whole)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.views.clear();
        if let Err(error) = self.gpu.finish() {
            tracing::warn!("the GPU did not finish drawing to the headset: {error}");
        }
    }
}
