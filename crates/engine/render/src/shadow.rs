//! The map for grounding shadows: soft shadows that fall straight down from an object.
//!
//! Casters are drawn from above into mip level 0, and each further level is a blurrier copy. The
//! two cascades follow the head, and both eyes share them. `caster.wgsl` describes the channels.

use onigokko_gpu::vk::{
    Format, FormatFeatureFlags as Feature, ImageLayout, ImageUsageFlags as Usage,
};
use onigokko_gpu::{
    BindGroup, Binding, Commands, Framebuffer, Gpu, Image, ImageSpec, InPass, Pass, PassSpec,
    Pipeline, Result, Sampler, View,
};

use crate::cascades::{CASCADE_METRES, MAP_SIZE, MIP_LEVELS, ShadowBounds};
use crate::pipelines::Layouts;

/// The grounding shadow map, with one array layer for each cascade.
pub(crate) struct ShadowMap {
    pub pass: Pass,
    pub view: View,
    pub sampler: Sampler,
    mips: Vec<Mip>,
}

/// One mip level of the shadow map.
struct Mip {
    /// For drawing into this level.
    framebuffer: Framebuffer,
    /// For reading this level while it is blurred into the next.
    source: BindGroup,
}

impl ShadowMap {
    /// Creates the grounding shadow map, with a framebuffer and a bind group for each mip level.
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Result<Self> {
        // The map stores heights, so 16-bit integers are preferred. Every device supports half
        // floats, but they resolve heights only to a few centimetres.
        let supports_unorm = gpu.supports(
            Format::R16G16B16A16_UNORM,
            Feature::COLOR_ATTACHMENT_BLEND | Feature::SAMPLED_IMAGE_FILTER_LINEAR,
        );
        let format =
            if supports_unorm { Format::R16G16B16A16_UNORM } else { Format::R16G16B16A16_SFLOAT };

        let views = CASCADE_METRES.len() as u32;
        let image_spec =
            ImageSpec::new([MAP_SIZE; 2], format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let image = Image::new(gpu, ImageSpec { layers: views, mips: MIP_LEVELS, ..image_spec })?;

        let pass_spec = PassSpec {
            views,
            format,
            depth: None,
            keeps_depth: false,
            clear: true,
            final_layout: ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        };
        let pass = Pass::new(gpu, pass_spec)?;
        let sampler = Sampler::clamped(gpu)?;

        let mut mips = Vec::new();
        for level in 0..MIP_LEVELS {
            let view = image.view_of_mips(level..level + 1)?;
            let framebuffer = pass.framebuffer(&[&view])?;
            let source =
                layouts.one_texture.bind(&[Binding::Texture(&view), Binding::Sampler(&sampler)])?;
            mips.push(Mip { framebuffer, source });
        }
        Ok(Self { pass, view: image.view()?, sampler, mips })
    }

    /// Draws the casters into mip level 0, and then blurs each level into the next.
    pub fn record(
        &self,
        commands: &mut Commands<'_>,
        shadow_blur: &Pipeline,
        bounds: ShadowBounds,
        draw_casters: impl FnOnce(&mut Commands<'_, InPass>),
    ) {
        const QUAD_VERTICES: u32 = 6;

        commands.pass(&self.pass, &self.mips[0].framebuffer, draw_casters);
        for (finer, coarser) in self.mips.iter().zip(&self.mips[1..]) {
            commands.pass(&self.pass, &coarser.framebuffer, |commands| {
                commands.bind(shadow_blur, &[&finer.source]);
                commands.push_constants(shadow_blur, &bounds);
                commands.draw(0..QUAD_VERTICES);
            });
        }
    }
}
