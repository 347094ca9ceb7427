//! The shadow maps of the sun or the moon. Only a scene with a level has them.
//!
//! Static geometry casts into one map, which is redrawn only when that geometry or the sun's
//! direction changes, or when the head has moved a few metres. Moving objects cast into a smaller
//! map, which covers only the near cascade and is redrawn in every frame.

use glam::{Affine3A, Mat3, Vec3};
use onigokko_gpu::vk::{
    Format, FormatFeatureFlags as Feature, ImageLayout, ImageUsageFlags as Usage,
};
use onigokko_gpu::{Framebuffer, Gpu, Image, ImageSpec, Pass, PassSpec, Result, View};

use crate::layout::{Rows, rows};

/// The map's width and height, in texels. It must match `SUN_MAP_SIZE` in `level.wgsl`.
const MAP_SIZE: u32 = 2048;
/// The same for the map of moving objects. It must match `MOVING_SUN_MAP_SIZE` in `level.wgsl`.
const MOVING_MAP_SIZE: u32 = 1024;
/// The widths of the near and the far cascade.
const CASCADE_METRES: [f32; 2] = [40.0, 240.0];
/// A cascade's length along the sun's rays, centred on the head.
const DEPTH_METRES: f32 = 400.0;

/// The objects that a map holds.
#[derive(Clone, Copy)]
pub(crate) enum Casters {
    Static,
    Moving,
}

pub(crate) struct SunMap {
    pub pass: Pass,
    pub framebuffer: Framebuffer,
    pub view: View,
}

/// Returns the transform from world space to each cascade of the sun's shadow map. A cascade is a
/// box around the head, seen from the sun. In the result, X and Y are the position in the map, from
/// −1 to 1. Z is the nearness to the sun, from 0 to 1.
///
/// A cascade follows the head in steps of an eighth of its width. That is a whole number of texels,
/// so shadow edges do not shimmer.
pub(crate) fn cascades(head: Vec3, to_sun: Vec3) -> [Rows; 2] {
    let to_sun = to_sun.normalize_or(Vec3::Y);
    // In light space, Z points at the sun.
    let (across, up) = to_sun.any_orthonormal_pair();
    let light_from_world = Mat3::from_cols(across, up, to_sun).transpose();
    CASCADE_METRES.map(|width| {
        let step = width / 8.0;
        let centre = (light_from_world * head / step).round() * step;
        // Scale the cascade's width to the 2 units from −1 to 1, and its depth to 1 unit.
        let scale = Vec3::new(2.0 / width, 2.0 / width, 1.0 / DEPTH_METRES);
        // The cascade's centre maps to (0, 0, 0.5).
        let translation = Vec3::Z / 2.0 - centre * scale;
        let matrix = Mat3::from_diagonal(scale) * light_from_world;
        rows(Affine3A::from_mat3_translation(matrix, translation))
    })
}

/// Creates the render pass that draws the map, in the best format that the device supports.
pub(crate) fn pass(gpu: &Gpu, casters: Casters) -> Result<Pass> {
    let views = match casters {
        Casters::Static => CASCADE_METRES.len() as u32,
        Casters::Moving => 1,
    };
    let format = [Format::R16_UNORM, Format::R32_SFLOAT].into_iter().find(|&format| {
        gpu.supports(format, Feature::COLOR_ATTACHMENT_BLEND | Feature::SAMPLED_IMAGE_FILTER_LINEAR)
    });
    Pass::new(
        gpu,
        PassSpec {
            views,
            format: format.unwrap_or(Format::R16_SFLOAT),
            depth: None,
            keeps_depth: false,
            clear: true,
            final_layout: ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        },
    )
}

impl SunMap {
    /// Creates one of the sun's shadow maps, with an array layer for each of its cascades.
    pub fn new(gpu: &Gpu, casters: Casters) -> Result<Self> {
        let pass = pass(gpu, casters)?;
        let size = match casters {
            Casters::Static => MAP_SIZE,
            Casters::Moving => MOVING_MAP_SIZE,
        };
        let spec =
            ImageSpec::new([size; 2], pass.spec.format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let view = Image::new(gpu, ImageSpec { layers: pass.spec.views, ..spec })?.view()?;
        Ok(Self { framebuffer: pass.framebuffer(&[&view])?, pass, view })
    }
}
