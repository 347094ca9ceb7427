//! Data as the shaders read it. Plain arrays, because glam's alignment changes with its features.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};
use onigokko_gpu::vk::Format;
use onigokko_model::{self as model, Alpha};

use crate::occlusion::Volume;
use crate::{Atmosphere, DrawList};

/// An affine transform as three rows.
pub type Rows = [[f32; 4]; ROWS_A_JOINT as usize];
pub const ROWS_A_JOINT: u32 = 3;

pub fn rows(transform: Affine3A) -> Rows {
    let Affine3A { matrix3: Mat3A { x_axis: x, y_axis: y, z_axis: z }, translation: w } = transform;
    [[x.x, y.x, z.x, w.x], [x.y, y.y, z.y, w.y], [x.z, y.z, z.z, w.z]]
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct View {
    clip_from_world: [f32; 16],
    ray_from_clip: [f32; 16],
    position: [f32; 4],
    forward: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    views: [View; 2],
    to_sun_and_disc: [f32; 4],
    sunlight_and_stars: [f32; 4],
    zenith_and_fog: [f32; 4],
    horizon: [f32; 4],
    sky_ambient_and_fade: [f32; 4],
    ground_ambient_and_vignette: [f32; 4],
    tint: [f32; 4],
    mist: f32,
    seconds: f32,
    sky_alpha: f32,
    lamp_count: u32,
    cascades: [[f32; 4]; 2],
    shadow_bounds: [[f32; 4]; 2],
    sun_from_world: [Rows; 2],
    volume: [[f32; 4]; 2],
    head: [f32; 4],
}

impl Frame {
    pub fn new(
        list: &DrawList,
        views: &[crate::View],
        [head, gaze]: [Vec3; 2],
        [cascades, shadow_bounds]: [[[f32; 4]; 2]; 2],
        level: Option<([Rows; 2], Volume)>,
        lamp_count: u32,
    ) -> Self {
        let air = match list.passthrough {
            true => Atmosphere { fog_density: 0.0, mist: 0.0, ..list.atmosphere },
            false => list.atmosphere,
        };
        let mut frame = Self {
            to_sun_and_disc: air.to_sun.extend(air.sun_disc).into(),
            sunlight_and_stars: air.sunlight.extend(air.stars).into(),
            zenith_and_fog: air.zenith.extend(air.fog_density).into(),
            horizon: air.horizon.extend(0.0).into(),
            sky_ambient_and_fade: air.sky_ambient.extend(list.screen_fade.fade).into(),
            ground_ambient_and_vignette: air
                .ground_ambient
                .extend(list.screen_fade.vignette)
                .into(),
            tint: list.screen_fade.tint.into(),
            mist: air.mist,
            seconds: list.seconds,
            sky_alpha: f32::from(!list.passthrough),
            lamp_count,
            cascades,
            shadow_bounds,
            sun_from_world: level.map(|it| it.0).unwrap_or_default(),
            volume: level.map(|it| it.1.for_shaders()).unwrap_or_default(),
            head: head.extend(1.0).into(),
            ..Self::zeroed()
        };
        for (slot, view) in frame.views.iter_mut().zip(views) {
            *slot = View {
                clip_from_world: view.clip_from_world().to_cols_array(),
                ray_from_clip: view.ray_from_clip().to_cols_array(),
                position: view.position.extend(1.0).into(),
                forward: gaze.extend(0.0).into(),
            };
        }
        frame
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Posing {
    pub world_from_model: Rows,
    pub poses: [u32; 4],
    pub blends: [f32; 3],
    pub first_joint: u32,
}

/// What a vertex shader knows of its instance.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    pub tint: [f32; 4],
    pub glow: f32,
    pub emission: f32,
    pub first_joint: u32,
    pub flags: u32,
}

impl Instance {
    pub const ATTRIBUTES: &[(Format, u32)] = &[
        (Format::R32G32B32A32_SFLOAT, 16),
        (Format::R32G32_SFLOAT, 8),
        (Format::R32_UINT, 4),
        (Format::R32_UINT, 4),
    ];
    pub const MOVING_CASTER: u32 = 1;
    pub const SHADOW_CATCHER: u32 = 2;
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    normal: [i16; 4],
    uv: [f32; 2],
    color: [u16; 4],
    joints: [u16; 4],
    weights: [u8; 4],
}

impl Vertex {
    pub const ATTRIBUTES: &[(Format, u32)] = &[
        (Format::R32G32B32_SFLOAT, 12),
        (Format::R16G16B16A16_SNORM, 8),
        (Format::R32G32_SFLOAT, 8),
        (Format::R16G16B16A16_UNORM, 8),
        (Format::R16G16B16A16_UINT, 8),
        (Format::R8G8B8A8_UNORM, 4),
    ];
}

impl From<&model::Vertex> for Vertex {
    fn from(vertex: &model::Vertex) -> Self {
        // Joints are in the world, so weights that missed 1 would drag a vertex toward the origin.
        let [_, lesser @ ..] = vertex.weights.map(|weight| (weight * 255.0).round() as u8);
        let heaviest = lesser.into_iter().fold(u8::MAX, u8::saturating_sub);
        Self {
            position: vertex.position.into(),
            normal: vertex
                .normal
                .extend(0.0)
                .to_array()
                .map(|part| (part * f32::from(i16::MAX)) as i16),
            uv: vertex.uv.into(),
            color: vertex.color.to_array().map(|part| (part * f32::from(u16::MAX)).round() as u16),
            joints: vertex.joints,
            weights: [heaviest, lesser[0], lesser[1], lesser[2]],
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Material {
    color: [f32; 4],
    emissive_and_cutoff: [f32; 4],
    metallic: f32,
    roughness: f32,
    world_tiling: f32,
    flags: u32,
    normal_scale: f32,
    occlusion_strength: f32,
}

impl From<&model::Material> for Material {
    fn from(material: &model::Material) -> Self {
        let flags =
            [material.unlit, material.takes_tint, material.alpha == Alpha::Blend, material.faceted];
        let flags = material.maps().map(|map| map.is_some()).into_iter().chain(flags);
        let cutoff = if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        Self {
            color: material.color.into(),
            emissive_and_cutoff: material.emissive.extend(cutoff).into(),
            metallic: material.metallic,
            roughness: material.roughness,
            world_tiling: material.world_tile.map_or(0.0, f32::recip),
            flags: (0..).zip(flags).map(|(bit, on)| u32::from(on) << bit).sum(),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
        }
    }
}

/// From both sets of UVs to a place in one image.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Placement {
    u: [f32; 4],
    v: [f32; 4],
    offset: [f32; 4],
}

impl From<model::Map> for Placement {
    fn from(map: model::Map) -> Self {
        let [u, v] = [0, 1].map(|row| {
            let [a, b] = map.image_from_uv.matrix2.row(row).into();
            if map.reads_second_uvs { [0.0, 0.0, a, b] } else { [a, b, 0.0, 0.0] }
        });
        Self { u, v, offset: map.image_from_uv.translation.extend(0.0).extend(0.0).into() }
    }
}

/// What few vertices have.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Extra {
    second_uv: [f32; 2],
    tangent: [i16; 4],
}

impl Extra {
    pub fn new(second_uv: Vec2, tangent: Vec4) -> Self {
        Self {
            second_uv: second_uv.into(),
            tangent: tangent.to_array().map(|it| (it * f32::from(i16::MAX)) as i16),
        }
    }
}

/// Which part of a masked material casts a shadow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Cutout([[f32; 4]; 2]);

impl Cutout {
    pub fn new(model::Map { image_from_uv, .. }: model::Map, cutoff: f32) -> Self {
        Self([0, 1].map(|row| {
            image_from_uv
                .matrix2
                .row(row)
                .extend(image_from_uv.translation[row])
                .extend(cutoff)
                .into()
        }))
    }
}

/// Morph weights are blended with the joints, so many in the place of one.
pub const WEIGHTS_A_JOINT: usize = 12;

pub fn weight_rows(weights: &[f32]) -> Rows {
    let weight = |at: usize| weights.get(at).copied().unwrap_or(0.0);
    std::array::from_fn(|row| std::array::from_fn(|column| weight(row * 4 + column)))
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Morph {
    position: [f32; 3],
    weight: u32,
    normal: [f32; 4],
}

impl Morph {
    /// The weights follow so many `joints`.
    pub fn new(morph: &model::Morph, joints: usize) -> Self {
        Self {
            position: morph.position.into(),
            weight: (joints * WEIGHTS_A_JOINT) as u32 + morph.weight,
            normal: morph.normal.extend(0.0).into(),
        }
    }
}
