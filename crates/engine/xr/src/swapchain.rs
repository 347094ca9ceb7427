//! The images that the runtime shows. To whoever draws, they are one image with a layer for each eye.

use onigokko_gpu::vk::{
    self, Format, FormatFeatureFlags as Features, Handle, ImageUsageFlags as Usage,
};
use onigokko_gpu::{Gpu, Image, ImageSpec, SwapchainImage, View};
use openxr::{self as xr, SwapchainUsageFlags as Pattern};

use crate::runtime::{STEREO, System};
use crate::{Error, Result};

/// What to ask of the runtime. Whatever it does not offer is done without.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SessionOptions {
    /// The real room behind the picture.
    pub passthrough: bool,
    /// Times the width and height that the runtime recommends.
    pub render_scale: f32,
    /// Otherwise the rate is the one that the user chose in the runtime.
    pub fastest_refresh: bool,
    /// A depth image to go with each frame, for reprojection.
    pub depth: Option<Depth>,
    /// The shape of what the lenses hide.
    pub visibility_mask: bool,
    /// Even on a runtime that is not known to mishandle the second layer of an array.
    pub swapchain_an_eye: bool,
}

/// How depth is drawn: 1 at `near` metres, and 0 at infinity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Depth {
    /// Of the depth images.
    pub format: vk::Format,
    /// The near plane, in metres.
    pub near: f32,
}

/// The best first. A runtime takes a format that is not sRGB to hold linear light, as shaders give it,
/// so in each of these the colour is encoded exactly once.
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

pub(crate) struct Swapchain {
    pub spec: ImageSpec,
    /// One with two layers, or one for each eye.
    chains: Vec<Chain>,
    /// With a chain for each eye, both are drawn here and then copied.
    both_eyes: Option<View>,
}

struct Chain {
    images: Vec<SwapchainImage>,
    acquired: usize,
    raw: xr::Swapchain<xr::Vulkan>,
    gpu: Gpu,
}

impl Swapchains {
    pub fn new(
        system: &System,
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        wants: SessionOptions,
    ) -> Result<Self> {
        let offered = session.enumerate_swapchain_formats()?;
        let is_offered = |format: &Format| offered.contains(&(format.as_raw() as u32));
        let mut usable = COLOR_FORMATS
            .into_iter()
            .filter(|&it| is_offered(&it) && gpu.supports(it, Features::COLOR_ATTACHMENT_BLEND));
        let format =
            usable.next().ok_or(Error::Unsupported("a swapchain format that can be drawn to"))?;
        let scaled = |side: u32, most: u32| {
            ((side as f32 * wants.render_scale) as u32).min(most).min(gpu.largest_image())
        };
        let eyes = system.instance.enumerate_view_configuration_views(system.id, STEREO)?;
        let size = eyes.iter().fold([1, 1], |[width, height], eye| {
            [
                scaled(eye.recommended_image_rect_width, eye.max_image_rect_width).max(width),
                scaled(eye.recommended_image_rect_height, eye.max_image_rect_height).max(height),
            ]
        });

        let spec = ImageSpec::new(size, format, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
        // SteamVR reads an array's second layer in the wrong layout: ValveSoftware/openvr#1822.
        let is_steam_vr = system.instance.properties()?.runtime_name.starts_with("SteamVR");
        let one_an_eye = wants.swapchain_an_eye || is_steam_vr;
        let color = match Swapchain::new(session, gpu, spec, one_an_eye) {
            Err(error) if !one_an_eye => {
                tracing::info!(
                    "using a swapchain for each eye, since one for both was refused: {error}"
                );
                Swapchain::new(session, gpu, spec, true)?
            }
            made => made?,
        };
        let can_show_depth = system.enabled.khr_composition_layer_depth && gpu.resolves_depth();
        let depth = wants
            .depth
            .filter(|depth| can_show_depth && is_offered(&depth.format))
            .and_then(|depth| {
                let spec = ImageSpec::new(size, depth.format, Usage::DEPTH_STENCIL_ATTACHMENT);
                let made = Swapchain::new(session, gpu, spec, color.both_eyes.is_some());
                made.inspect_err(|error| tracing::info!("the runtime gets no depth: {error}")).ok()
            });
        Ok(Self { color, depth })
    }
}

impl Swapchain {
    fn new(
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        spec: ImageSpec,
        one_an_eye: bool,
    ) -> Result<Self> {
        let both = ImageSpec { layers: 2, ..spec };
        if !one_an_eye {
            return Ok(Self {
                spec,
                chains: vec![Chain::new(session, gpu, both)?],
                both_eyes: None,
            });
        }
        let eye = || {
            Chain::new(session, gpu, ImageSpec { usage: spec.usage | Usage::TRANSFER_DST, ..spec })
        };
        let both_eyes =
            Image::new(gpu, ImageSpec { usage: spec.usage | Usage::TRANSFER_SRC, ..both })?
                .view()?;
        Ok(Self { spec, chains: vec![eye()?, eye()?], both_eyes: Some(both_eyes) })
    }

    /// The image to draw to, and to leave in its attachment layout before [`Self::release`].
    pub fn acquire(&mut self) -> Result<&View> {
        self.chains.iter_mut().try_for_each(Chain::acquire)?;
        Ok(self.both_eyes.as_ref().unwrap_or(self.chains[0].view()))
    }

    pub fn release(&mut self) -> Result<()> {
        for (layer, chain) in (0..).zip(&mut self.chains) {
            self.both_eyes.iter().try_for_each(|both| both.copy_layer(layer, chain.view()))?;
            chain.images[chain.acquired].release();
            chain.gpu.with_queue(|| chain.raw.release_image())?;
        }
        Ok(())
    }

    pub fn eye(&self, eye: usize, area: [u32; 2]) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let (chain, layer) = if self.both_eyes.is_some() { (eye, 0) } else { (0, eye as u32) };
        let [width, height] = [0, 1].map(|axis| area[axis].min(self.spec.size[axis]) as i32);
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
    fn new(session: &xr::Session<xr::Vulkan>, gpu: &Gpu, spec: ImageSpec) -> Result<Self> {
        let usages = [
            (Usage::COLOR_ATTACHMENT, Pattern::COLOR_ATTACHMENT),
            (Usage::DEPTH_STENCIL_ATTACHMENT, Pattern::DEPTH_STENCIL_ATTACHMENT),
            (Usage::TRANSFER_SRC, Pattern::TRANSFER_SRC),
            (Usage::TRANSFER_DST, Pattern::TRANSFER_DST),
        ];
        let wanted = usages.into_iter().filter(|&(usage, _)| spec.usage.contains(usage));
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: wanted.fold(Pattern::SAMPLED, |all, (_, wanted)| all | wanted),
            format: spec.format.as_raw() as u32,
            sample_count: 1,
            width: spec.size[0],
            height: spec.size[1],
            face_count: 1,
            array_size: spec.layers,
            mip_count: 1,
        })?;
        // SAFETY: the runtime made the images to this description. `drop` drops these and waits for
        // the GPU before the images go.
        let image = |raw| unsafe { SwapchainImage::new(gpu, vk::Image::from_raw(raw), spec) };
        let images =
            raw.enumerate_images()?.into_iter().map(image).collect::<onigokko_gpu::Result<_>>()?;
        Ok(Self { images, acquired: 0, raw, gpu: gpu.clone() })
    }

    fn acquire(&mut self) -> Result<()> {
        self.acquired = self.gpu.with_queue(|| self.raw.acquire_image())? as usize;
        // With no time-out, success means that the image is ready.
        self.raw.wait_image(xr::Duration::INFINITE)?;
        // SAFETY: it is ours until `Swapchain::release`.
        unsafe { self.images[self.acquired].acquire() };
        Ok(())
    }

    fn view(&self) -> &View {
        self.images[self.acquired].view()
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        self.images.clear();
        if let Err(error) = self.gpu.finish() {
            tracing::warn!("the GPU did not finish drawing to the headset: {error}");
        }
    }
}
