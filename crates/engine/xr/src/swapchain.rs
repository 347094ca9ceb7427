//! The swapchains: the images that the runtime displays.
//!
//! The caller always draws to one image with a layer for each eye. On a runtime that needs a
//! separate swapchain for each eye, the caller then copies the layers into those.

use onigokko_gpu::vk::{
    self, Format, FormatFeatureFlags as Features, Handle, ImageUsageFlags as Usage,
};
use onigokko_gpu::{Gpu, Image, ImageSpec, StereoImage, SwapchainImage, View};
use openxr::{self as xr, SwapchainUsageFlags as XrUsage};

use crate::runtime::{STEREO, System};
use crate::{Error, Result};

/// The features to request from the runtime. Any that it does not offer are left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SessionOptions {
    /// Show the real room behind the picture.
    pub passthrough: bool,
    /// A multiplier for the width and height that the runtime recommends.
    pub render_scale: f32,
    /// Request the fastest refresh rate, instead of the one that the user chose in the runtime.
    pub fastest_refresh: bool,
    /// Submit a depth image with each frame, for the runtime's reprojection.
    pub depth: Option<Depth>,
    /// Fetch the shape of the areas that the lenses hide.
    pub visibility_mask: bool,
    /// Use a separate swapchain for each eye. SteamVR always gets that, because it mishandles the
    /// second layer of an array.
    pub swapchain_per_eye: bool,
}

/// Describes a reversed depth buffer, which holds 1 at the near plane and 0 at infinity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Depth {
    /// The format of the depth images.
    pub format: vk::Format,
    /// The near plane, in metres.
    pub near: f32,
}

/// In order of preference. Shaders output linear light, and a runtime assumes that any format other
/// than sRGB holds linear light, so each of these formats encodes the colour exactly once.
const COLOR_FORMATS: [Format; 9] = [
    Format::R8G8B8A8_SRGB,
    Format::B8G8R8A8_SRGB,
    Format::A8B8G8R8_SRGB_PACK32,
    Format::R16G16B16A16_SFLOAT,
    Format::R16G16B16A16_UNORM,
    Format::A2B10G10R10_UNORM_PACK32,
    Format::B10G11R11_UFLOAT_PACK32,
    Format::R8G8B8A8_UNORM,
    Format::B8G8R8A8_UNORM,
];

pub(crate) struct Swapchains {
    pub color: Swapchain,
    pub depth: Option<Swapchain>,
}

/// The colour or the depth images for both eyes.
pub(crate) struct Swapchain {
    pub spec: ImageSpec,
    /// Either one chain with two layers, or one chain for each eye.
    chains: Vec<Chain>,
    /// When each eye has its own chain, both eyes are drawn to this image and then copied.
    both_eyes: Option<View>,
}

/// One OpenXR swapchain.
struct Chain {
    images: Vec<SwapchainImage>,
    /// The index in `images` of the image that was acquired last.
    acquired_index: usize,
    raw: xr::Swapchain<xr::Vulkan>,
    gpu: Gpu,
}

impl Swapchains {
    /// Creates the colour swapchain in the best format on offer. It also creates a depth swapchain,
    /// if the options ask for one, the runtime uses it, and the GPU supports it.
    pub fn new(
        system: &System,
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        options: SessionOptions,
    ) -> Result<Self> {
        let offered = session.enumerate_swapchain_formats()?;
        let is_offered = |format: &Format| offered.contains(&(format.as_raw() as u32));
        let is_usable = |format: &Format| {
            is_offered(format) && gpu.supports(*format, Features::COLOR_ATTACHMENT_BLEND)
        };
        let format = COLOR_FORMATS.into_iter().find(is_usable);
        let format = format.ok_or(Error::Unsupported("a swapchain format that can be drawn to"))?;
        let size = eye_size(system, gpu, options.render_scale)?;
        let spec = ImageSpec::new(size, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);

        let runtime_name = system.instance.properties()?.runtime_name;
        // SteamVR reads an array's second layer in the wrong layout: ValveSoftware/openvr#1822.
        let is_steam_vr = runtime_name.starts_with("SteamVR");
        let per_eye = options.swapchain_per_eye || is_steam_vr;
        let color = match Swapchain::new(session, gpu, spec, per_eye) {
            Err(error) if !per_eye => {
                tracing::info!(
                    "using a swapchain for each eye, since one for both was refused: {error}"
                );
                Swapchain::new(session, gpu, spec, true)?
            }
            made => made?,
        };

        // Virtual Desktop's runtime offers the depth extension but discards the depth, so resolving
        // it would be wasted work.
        let ignores_depth = runtime_name.starts_with("VirtualDesktopXR");
        let can_show_depth =
            system.enabled.khr_composition_layer_depth && !ignores_depth && gpu.resolves_depth();
        // Depth is optional, so a failure to create its swapchain is only logged.
        let depth = options
            .depth
            .filter(|depth| can_show_depth && is_offered(&depth.format))
            .and_then(|depth| {
                let spec = ImageSpec::new(size, depth.format, Usage::DEPTH_STENCIL_ATTACHMENT);
                // The depth is split by eye only if the colour turned out to be.
                let is_color_per_eye = color.both_eyes.is_some();
                let made = Swapchain::new(session, gpu, spec, is_color_per_eye);
                made.inspect_err(|error| tracing::info!("the runtime gets no depth: {error}")).ok()
            });
        Ok(Self { color, depth })
    }
}

/// The size in pixels of each eye's image: the larger of the two recommended sizes, scaled, and
/// within the limits of the runtime and the GPU.
fn eye_size(system: &System, gpu: &Gpu, render_scale: f32) -> Result<[u32; 2]> {
    let scaled = |recommended: u32, max: u32| {
        ((recommended as f32 * render_scale) as u32).min(max).min(gpu.largest_image())
    };

    let mut width = 1;
    let mut height = 1;
    for eye in system.instance.enumerate_view_configuration_views(system.id, STEREO)? {
        width = scaled(eye.recommended_image_rect_width, eye.max_image_rect_width).max(width);
        height = scaled(eye.recommended_image_rect_height, eye.max_image_rect_height).max(height);
    }
    Ok([width, height])
}

impl Swapchain {
    /// Creates the images for both eyes, each as `spec` describes.
    ///
    /// Normally there is one OpenXR swapchain, with a layer for each eye. With `per_eye`, each eye
    /// gets a swapchain of its own. The caller then draws to an extra two-layer image, whose layers
    /// are copied into those swapchains.
    fn new(
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        spec: ImageSpec,
        per_eye: bool,
    ) -> Result<Self> {
        let both = ImageSpec { layers: 2, ..spec };
        if !per_eye {
            return Ok(Self {
                spec,
                chains: vec![Chain::new(session, gpu, both)?],
                both_eyes: None,
            });
        }

        let eye_chain = || {
            Chain::new(session, gpu, ImageSpec { usage: spec.usage | Usage::TRANSFER_DST, ..spec })
        };
        let both_eyes =
            Image::new(gpu, ImageSpec { usage: spec.usage | Usage::TRANSFER_SRC, ..both })?
                .view()?;
        Ok(Self { spec, chains: vec![eye_chain()?, eye_chain()?], both_eyes: Some(both_eyes) })
    }

    /// Acquires the next image of each OpenXR swapchain. The caller must draw to the result's
    /// `layers`, call [`StereoImage::copy_to_eyes`], and leave every image in its attachment layout.
    pub fn acquire(&mut self) -> Result<StereoImage<'_>> {
        for chain in &mut self.chains {
            chain.acquire()?;
        }
        let view_of = |chain: usize| self.chains[chain].view();
        Ok(match &self.both_eyes {
            Some(layers) => StereoImage { layers, eyes: Some([view_of(0), view_of(1)]) },
            None => StereoImage { layers: view_of(0), eyes: None },
        })
    }

    /// Hands the images back to the runtime.
    pub fn release(&mut self) -> Result<()> {
        for chain in &mut self.chains {
            chain.images[chain.acquired_index].release();
            chain.gpu.with_queue(|| chain.raw.release_image())?;
        }
        Ok(())
    }

    /// The top left `drawn_size` pixels of one eye's image, for a composition layer.
    pub fn sub_image(
        &self,
        eye: usize,
        drawn_size: [u32; 2],
    ) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        // An eye is either the only layer of its own chain, or one layer of a shared chain.
        let has_chain_per_eye = self.both_eyes.is_some();
        let (chain, layer) = if has_chain_per_eye { (eye, 0) } else { (0, eye as u32) };
        let [width, height] = [0, 1].map(|axis| drawn_size[axis].min(self.spec.size[axis]) as i32);
        let rect = xr::Rect2Di {
            offset: xr::Offset2Di::default(),
            extent: xr::Extent2Di { width, height },
        };
        xr::SwapchainSubImage::new()
            .swapchain(&self.chains[chain].raw)
            .image_array_index(layer)
            .image_rect(rect)
    }
}

impl Chain {
    /// Creates an OpenXR swapchain whose images match `spec`, and wraps those images.
    fn new(session: &xr::Session<xr::Vulkan>, gpu: &Gpu, spec: ImageSpec) -> Result<Self> {
        let usages = [
            (Usage::COLOR_ATTACHMENT, XrUsage::COLOR_ATTACHMENT),
            (Usage::DEPTH_STENCIL_ATTACHMENT, XrUsage::DEPTH_STENCIL_ATTACHMENT),
            (Usage::TRANSFER_SRC, XrUsage::TRANSFER_SRC),
            (Usage::TRANSFER_DST, XrUsage::TRANSFER_DST),
        ];
        let mut usage_flags = XrUsage::SAMPLED;
        for (vulkan_usage, xr_usage) in usages {
            if spec.usage.contains(vulkan_usage) {
                usage_flags |= xr_usage;
            }
        }

        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags,
            format: spec.format.as_raw() as u32,
            sample_count: 1,
            width: spec.size[0],
            height: spec.size[1],
            face_count: 1,
            array_size: spec.layers,
            mip_count: 1,
        })?;
        // SAFETY: the runtime created the images to match `spec`. `Chain::drop` drops these
        // wrappers and waits for the GPU before the swapchain destroys the images.
        let image = |raw| unsafe { SwapchainImage::new(gpu, vk::Image::from_raw(raw), spec) };
        let images =
            raw.enumerate_images()?.into_iter().map(image).collect::<onigokko_gpu::Result<_>>()?;
        Ok(Self { images, acquired_index: 0, raw, gpu: gpu.clone() })
    }

    /// Takes the next image from the runtime, and waits until it may be drawn to.
    fn acquire(&mut self) -> Result<()> {
        self.acquired_index = self.gpu.with_queue(|| self.raw.acquire_image())? as usize;
        // With no time-out, success means that the image is ready.
        self.raw.wait_image(xr::Duration::INFINITE)?;
        // SAFETY: the runtime has handed the image over, and does not use it until
        // `Swapchain::release`.
        unsafe { self.images[self.acquired_index].acquire() };
        Ok(())
    }

    /// The image that was acquired last.
    fn view(&self) -> &View {
        self.images[self.acquired_index].view()
    }
}

impl Drop for Chain {
    /// Waits for the GPU to finish with the images, before the runtime destroys them.
    fn drop(&mut self) {
        self.images.clear();
        if let Err(error) = self.gpu.finish() {
            tracing::warn!("the GPU did not finish drawing to the headset: {error}");
        }
    }
}
