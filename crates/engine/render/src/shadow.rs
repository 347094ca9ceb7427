//! The map behind grounding shadows: casters seen from above, at five widths of blur.
//!
//! The light falls straight down, so one map serves both eyes. The head places it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_gpu::vk::{
    Format, FormatFeatureFlags as Feature, ImageLayout, ImageUsageFlags as Usage,
};
use onigokko_gpu::{
    BindGroup, Binding, Commands, Framebuffer, Gpu, Image, ImageSpec, InPass, Pass, PassSpec,
    Pipeline, Result, Sampler, View,
};

use crate::pipelines::Layouts;

/// These three are also in grounding.wgsl.
pub(crate) const TEXELS: u32 = 1024;
const LEVELS: u32 = 5;
const CASCADE_METRES: [f32; 2] = [8.0, 32.0];
/// The share of its side by which a cascade's centre lies ahead of a level gaze.
const LEAD: f32 = 0.28;
/// In texels of the coarsest level, with the half that filtering adds.
const BLUR_REACH: f32 = 2.0;

pub(crate) struct ShadowMap {
    pub pass: Pass,
    pub view: View,
    pub sampler: Sampler,
    /// Each level as a target, and as the source of the next.
    levels: Vec<(Framebuffer, BindGroup)>,
}

/// Each cascade's centre x and z, 2 over its side, and middle height. The centres move in whole
/// texels of the coarsest level, so every level samples the world at the same places in any frame.
pub(crate) fn cascades(head: Vec3, gaze: Vec3) -> [[f32; 4]; 2] {
    CASCADE_METRES.map(|side| {
        let texel = side / (TEXELS >> (LEVELS - 1)) as f32;
        let centre = ((head.xz() + gaze.xz() * side * LEAD) / texel).round() * texel;
        [centre.x, centre.y, 2.0 / side, (head.y / 4.0).round() * 4.0]
    })
}

/// The least and greatest X and Z that the casters of each cascade cover. The rest of the map is neither
/// blurred nor read.
#[derive(Clone, Copy)]
pub(crate) struct Covered([[Vec2; 2]; 2]);

impl Default for Covered {
    fn default() -> Self {
        Self([[Vec2::MAX, Vec2::MIN]; 2])
    }
}

impl Covered {
    /// `finest` is the first cascade that it is in. It is in each coarser one too.
    pub fn add(&mut self, finest: usize, centre: Vec2, radius: f32) {
        for [low, high] in &mut self.0[finest..] {
            (*low, *high) = (low.min(centre - radius), high.max(centre + radius));
        }
    }

    /// Each cascade's least and greatest corner, from −1 to 1, with room for the blur. They are at
    /// whole texels of every level, and the same where nothing casts.
    pub fn bounds(self, cascades: &[[f32; 4]; 2]) -> [[f32; 4]; 2] {
        let texel = 2.0 / (TEXELS >> (LEVELS - 1)) as f32;
        [0, 1].map(|cascade| {
            let [x, z, two_over_side, _] = cascades[cascade];
            let [low, high] = self.0[cascade].map(|it| (it - Vec2::new(x, z)) * two_over_side);
            let corners = [(low / texel).floor() - BLUR_REACH, (high / texel).ceil() + BLUR_REACH];
            let [least, greatest] = corners.map(|it| (it * texel).clamp(Vec2::NEG_ONE, Vec2::ONE));
            if low.x > high.x { [1.0; 4] } else { [least.x, least.y, greatest.x, greatest.y] }
        })
    }
}

impl ShadowMap {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Result<Self> {
        // Half floats are sure to exist, but resolve heights only to a few centimetres.
        let exact = gpu.supports(
            Format::R16G16B16A16_UNORM,
            Feature::COLOR_ATTACHMENT_BLEND | Feature::SAMPLED_IMAGE_FILTER_LINEAR,
        );
        let format = if exact { Format::R16G16B16A16_UNORM } else { Format::R16G16B16A16_SFLOAT };
        let views = CASCADE_METRES.len() as u32;
        let spec = ImageSpec::new([TEXELS; 2], format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let image = Image::new(gpu, ImageSpec { layers: views, mips: LEVELS, ..spec })?;
        let spec = PassSpec {
            views,
            format,
            depth: None,
            keeps_depth: false,
            clear: true,
            afterwards: ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        };
        let (pass, sampler) = (Pass::new(gpu, spec)?, Sampler::clamped(gpu)?);
        let level = |mip| {
            let view = image.view_of_mips(mip..mip + 1)?;
            Ok((
                pass.framebuffer(&[&view])?,
                layouts.one_texture.bind(&[Binding::Texture(&view), Binding::Sampler(&sampler)])?,
            ))
        };
        let levels = (0..LEVELS).map(level).collect::<Result<_>>()?;
        Ok(Self { pass, view: image.view()?, sampler, levels })
    }

    pub fn record(
        &self,
        commands: &mut Commands<'_>,
        shadow_blur: &Pipeline,
        bounds: [[f32; 4]; 2],
        draw_casters: impl FnOnce(&mut Commands<'_, InPass>),
    ) {
        commands.pass(&self.pass, &self.levels[0].0, draw_casters);
        for ((_, finer), (coarser, _)) in self.levels.iter().zip(&self.levels[1..]) {
            commands.pass(&self.pass, coarser, |commands| {
                commands.bind(shadow_blur, &[finer]);
                commands.push(shadow_blur, &bounds);
                commands.draw(0..6);
            });
        }
    }
}
