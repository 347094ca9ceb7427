//! The shadow map of the sun or the moon, which a scene with a level has.
//!
//! Only what stands still casts into it, so it is drawn again only when that changes, or when the head
//! has gone a few metres.

use glam::{Affine3A, Mat3, Vec3};
use onigokko_gpu::vk::{
    Format, FormatFeatureFlags as Feature, ImageLayout, ImageUsageFlags as Usage,
};
use onigokko_gpu::{Framebuffer, Gpu, Image, ImageSpec, Pass, PassSpec, Result, View};

use crate::layout::{Rows, rows};

/// It is also in level.wgsl.
const TEXELS: u32 = 2048;
const CASCADE_METRES: [f32; 2] = [40.0, 240.0];
/// Along the sun's rays, about the head.
const DEPTH: f32 = 400.0;

pub(crate) struct SunMap {
    pub pass: Pass,
    pub framebuffer: Framebuffer,
    pub view: View,
}

/// The cascades move in whole texels, so that no edge shimmers.
pub(crate) fn cascades(head: Vec3, to_sun: Vec3) -> [Rows; 2] {
    let to_sun = to_sun.normalize_or(Vec3::Y);
    let (across, up) = to_sun.any_orthonormal_pair();
    let turn = Mat3::from_cols(across, up, to_sun).transpose();
    CASCADE_METRES.map(|side| {
        let (stride, scale) = (side / 8.0, Vec3::new(2.0 / side, 2.0 / side, 1.0 / DEPTH));
        let centre = (turn * head / stride).round() * stride;
        rows(Affine3A::from_mat3_translation(
            Mat3::from_diagonal(scale) * turn,
            Vec3::Z / 2.0 - centre * scale,
        ))
    })
}

pub(crate) fn pass(gpu: &Gpu) -> Result<Pass> {
    let format = [Format::R16_UNORM, Format::R32_SFLOAT].into_iter().find(|&it| {
        gpu.supports(it, Feature::COLOR_ATTACHMENT_BLEND | Feature::SAMPLED_IMAGE_FILTER_LINEAR)
    });
    Pass::new(
        gpu,
        PassSpec {
            views: CASCADE_METRES.len() as u32,
            format: format.unwrap_or(Format::R16_SFLOAT),
            depth: None,
            keeps_depth: false,
            clear: true,
            afterwards: ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        },
    )
}

impl SunMap {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let pass = pass(gpu)?;
        let spec =
            ImageSpec::new([TEXELS; 2], pass.spec.format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let view = Image::new(gpu, ImageSpec { layers: pass.spec.views, ..spec })?.view()?;
        Ok(Self { framebuffer: pass.framebuffer(&[&view])?, pass, view })
    }
}
