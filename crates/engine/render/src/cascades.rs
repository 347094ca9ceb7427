//! Places the two cascades of the grounding shadow map, and tracks which part of each one holds
//! casters. `shadow.rs` draws the map.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

// `grounding.wgsl` assumes this size, this number of levels, and the ratio of the cascades' widths.
/// The width and height of mip level 0, in texels.
pub(crate) const MAP_SIZE: u32 = 1024;
pub(crate) const MIP_LEVELS: u32 = 5;
/// The widths of the near and the far cascade.
pub(crate) const CASCADE_METRES: [f32; 2] = [8.0, 32.0];

/// The width and height of the last mip level, in texels.
const COARSEST_MIP_SIZE: u32 = MAP_SIZE >> (MIP_LEVELS - 1);
/// How far a cascade's centre lies ahead of a horizontal gaze, as a fraction of the cascade's width.
const LOOK_AHEAD: f32 = 0.28;
/// A cascade's height follows the head in steps of this size.
const HEIGHT_STEP_METRES: f32 = 4.0;
/// How far the blur spreads, in texels of the coarsest level. This includes the half texel that
/// filtering adds.
const BLUR_RADIUS: f32 = 2.0;

/// Where a cascade lies in the world. The shaders read this as one `vec4f`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Cascade {
    centre_x: f32,
    centre_z: f32,
    /// Clip-space units per metre: 2 divided by the cascade's width.
    pub scale: f32,
    middle_height: f32,
}

impl Cascade {
    /// The world X and Z of the centre.
    #[inline]
    pub fn centre(self) -> Vec2 {
        Vec2::new(self.centre_x, self.centre_z)
    }
}

/// Places the two cascades of the grounding shadow map: a small, detailed square of ground and a
/// large, coarse one. Each lies around the head, shifted towards `gaze`.
///
/// The centres snap to texels of the coarsest mip level. Every mip level therefore samples the same
/// world positions in every frame, and shadows do not shimmer.
pub(crate) fn place(head: Vec3, gaze: Vec3) -> [Cascade; 2] {
    CASCADE_METRES.map(|width| {
        let texel_metres = width / COARSEST_MIP_SIZE as f32;
        let ideal_centre = head.xz() + gaze.xz() * width * LOOK_AHEAD;
        let centre = (ideal_centre / texel_metres).round() * texel_metres;
        Cascade {
            centre_x: centre.x,
            centre_z: centre.y,
            scale: 2.0 / width,
            // The middle of the range of heights that the map can store.
            middle_height: (head.y / HEIGHT_STEP_METRES).round() * HEIGHT_STEP_METRES,
        }
    })
}

/// For each cascade, the rectangle that holds all its shadows, as `[min_x, min_y, max_x, max_y]`
/// in clip space. The rest of the map is neither blurred nor read.
pub(crate) type ShadowBounds = [[f32; 4]; 2];

/// A rectangle in world X and Z.
#[derive(Clone, Copy)]
struct Extent {
    min: Vec2,
    max: Vec2,
}

/// A clip-space rectangle that contains no point.
const NO_AREA: [f32; 4] = [1.0; 4];

/// The rectangle around the casters of each cascade.
#[derive(Clone, Copy)]
pub(crate) struct CasterExtents([Extent; 2]);

impl Default for CasterExtents {
    /// Starts each rectangle inverted, so that the first caster to be added replaces it.
    fn default() -> Self {
        let empty = Extent { min: Vec2::MAX, max: Vec2::MIN };
        Self([empty; 2])
    }
}

impl CasterExtents {
    /// Grows the cascades' rectangles to include a caster's bounding circle, in world X and Z.
    /// Cascade 0 is the finest. The caster is added to `finest_cascade` and to every coarser one.
    pub fn add(&mut self, finest_cascade: usize, centre: Vec2, radius: f32) {
        for extent in &mut self.0[finest_cascade..] {
            extent.min = extent.min.min(centre - radius);
            extent.max = extent.max.max(centre + radius);
        }
    }

    /// Returns the rectangle of each shadow cascade that can contain shadows, in clip space. Only
    /// that area needs to be blurred and read.
    ///
    /// It is the rectangle around the cascade's casters, rounded outward to whole texels of the
    /// coarsest mip level, and padded for the blur. A cascade with no casters gets a rectangle with
    /// no area.
    pub fn bounds(self, cascades: &[Cascade; 2]) -> ShadowBounds {
        // The width of the coarsest texel in clip space, which is 2 units wide.
        let texel = 2.0 / COARSEST_MIP_SIZE as f32;
        let clip_from_texels = |texels: Vec2| (texels * texel).clamp(Vec2::NEG_ONE, Vec2::ONE);

        std::array::from_fn(|index| {
            let cascade = cascades[index];
            let extent = self.0[index];
            let min = (extent.min - cascade.centre()) * cascade.scale;
            let max = (extent.max - cascade.centre()) * cascade.scale;
            // The extent is still inverted if no caster was added to it.
            if min.x > max.x {
                return NO_AREA;
            }

            let padded_min = clip_from_texels((min / texel).floor() - BLUR_RADIUS);
            let padded_max = clip_from_texels((max / texel).ceil() + BLUR_RADIUS);
            [padded_min.x, padded_min.y, padded_max.x, padded_max.y]
        })
    }
}
