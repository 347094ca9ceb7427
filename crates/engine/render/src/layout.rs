//! The data formats that the shaders read.
//!
//! The fields are plain arrays, because the alignment of glam's types depends on its features.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec2, Vec4};
use onigokko_gpu::vk::Format;
use onigokko_model::{self as model, Alpha};

use crate::cascades::{Cascade, ShadowBounds};
use crate::cull::Culler;
use crate::normalized::{to_snorm16, to_unorm16};
use crate::occlusion::Volume;
use crate::{Atmosphere, DrawList};

/// An affine transform as three rows.
pub type Rows = [[f32; 4]; ROWS_PER_JOINT as usize];
pub const ROWS_PER_JOINT: u32 = 3;

/// Converts a transform to the three rows that the shaders read. The translation is the last
/// column.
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

/// The per-frame uniforms. `frame.wgsl` documents the fields.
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
    light_count: u32,
    cascades: [Cascade; 2],
    shadow_bounds: ShadowBounds,
    sun_from_world: [Rows; 2],
    volume: [[f32; 4]; 2],
    head: [f32; 4],
}

/// The lighting data of a scene with a level.
#[derive(Clone, Copy)]
pub struct LevelLighting {
    pub sun_from_world: [Rows; 2],
    pub volume: Volume,
}

impl Frame {
    /// Gathers the uniforms of one frame. `level` is `None` in a scene with no level.
    pub fn new(
        list: &DrawList,
        views: &[crate::View],
        culler: &Culler,
        shadow_bounds: ShadowBounds,
        level: Option<LevelLighting>,
        light_count: u32,
    ) -> Self {
        // Fog and mist would hide the real room.
        let atmosphere = if list.passthrough {
            Atmosphere { fog_density: 0.0, mist: 0.0, ..list.atmosphere }
        } else {
            list.atmosphere
        };

        let mut frame = Self {
            to_sun_and_disc: atmosphere.to_sun.extend(atmosphere.sun_disc).into(),
            sunlight_and_stars: atmosphere.sunlight.extend(atmosphere.stars).into(),
            zenith_and_fog: atmosphere.zenith.extend(atmosphere.fog_density).into(),
            horizon: atmosphere.horizon.extend(0.0).into(),
            sky_ambient_and_fade: atmosphere.sky_ambient.extend(list.screen_fade.fade).into(),
            ground_ambient_and_vignette: atmosphere
                .ground_ambient
                .extend(list.screen_fade.vignette)
                .into(),
            tint: list.screen_fade.tint.into(),
            mist: atmosphere.mist,
            seconds: list.seconds,
            sky_alpha: if list.passthrough { 0.0 } else { 1.0 },
            light_count,
            cascades: culler.cascades,
            shadow_bounds,
            sun_from_world: level.map(|level| level.sun_from_world).unwrap_or_default(),
            volume: level.map(|level| level.volume.to_uniform()).unwrap_or_default(),
            head: culler.head.extend(1.0).into(),
            ..Self::zeroed()
        };

        for (slot, view) in frame.views.iter_mut().zip(views) {
            *slot = View {
                clip_from_world: view.clip_from_world().to_cols_array(),
                ray_from_clip: view.ray_from_clip().to_cols_array(),
                position: view.position.extend(1.0).into(),
                forward: culler.gaze.extend(0.0).into(),
            };
        }
        frame
    }
}

/// The push constants of the pose pass. `pose.wgsl` documents the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PoseBatch {
    pub first_index: u32,
    pub instance_count: u32,
    pub joint_count: u32,
    pub first_weight_slot: u32,
}

/// The input of the pose pass for one instance. `pose.wgsl` documents the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct InstancePose {
    pub world_from_model: Rows,
    pub poses: [u32; 4],
    pub blends: [f32; 3],
    pub first_joint: u32,
}

/// The per-instance vertex attributes.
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
    /// Packs a vertex for the GPU, quantising its normal, colour and weights.
    fn from(vertex: &model::Vertex) -> Self {
        // The weights become bytes that must sum to exactly 255. Joints are in world space, so any
        // shortfall would drag the vertex toward the origin. The first weight is the heaviest, and
        // gets whatever the other three leave of 255.
        let [_, lesser @ ..] = vertex.weights.map(|weight| (weight * 255.0).round() as u8);
        let heaviest = lesser.into_iter().fold(u8::MAX, u8::saturating_sub);

        Self {
            position: vertex.position.into(),
            normal: vertex.normal.extend(0.0).to_array().map(to_snorm16),
            uv: vertex.uv.into(),
            color: vertex.color.to_array().map(to_unorm16),
            joints: vertex.joints,
            weights: [heaviest, lesser[0], lesser[1], lesser[2]],
        }
    }
}

/// The push constants of the mesh shaders.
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
    /// Packs a material into the mesh shaders' push constants.
    fn from(material: &model::Material) -> Self {
        // Bits 0 to 4 of `flags` say which of the five maps the material has, and bits 5 to 8 are
        // the four `options`. The order must match the flag constants in `mesh.wgsl`.
        let has_map = material.maps().map(|map| map.is_some());
        let options =
            [material.unlit, material.takes_tint, material.alpha == Alpha::Blend, material.faceted];
        let mut flags = 0;
        for (bit, is_set) in has_map.into_iter().chain(options).enumerate() {
            if is_set {
                flags |= 1 << bit;
            }
        }

        // Zero means "off" for both the cutoff and the world tiling.
        let cutoff = if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        Self {
            color: material.color.into(),
            emissive_and_cutoff: material.emissive.extend(cutoff).into(),
            metallic: material.metallic,
            roughness: material.roughness,
            world_tiling: material.world_tile.map_or(0.0, f32::recip),
            flags,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
        }
    }
}

/// An affine transform from both UV sets, as one 4-vector, to a position in one map.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct UvTransform {
    u: [f32; 4],
    v: [f32; 4],
    offset: [f32; 4],
}

impl From<model::Map> for UvTransform {
    /// Builds the transform from a vertex's UVs to a position in `map`.
    ///
    /// The shader holds both UV sets in one vector, `[u0, v0, u1, v1]`, and takes its dot product
    /// with each row. Zeros in a row therefore cancel the set that the map does not read.
    fn from(map: model::Map) -> Self {
        let [u, v] = [0, 1].map(|row| {
            let [from_u, from_v] = map.image_from_uv.matrix2.row(row).into();
            if map.reads_second_uvs {
                [0.0, 0.0, from_u, from_v]
            } else {
                [from_u, from_v, 0.0, 0.0]
            }
        });
        Self { u, v, offset: map.image_from_uv.translation.extend(0.0).extend(0.0).into() }
    }
}

/// The vertex attributes that few meshes have.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ExtraAttributes {
    second_uv: [f32; 2],
    tangent: [i16; 4],
}

impl ExtraAttributes {
    /// Packs one vertex's second UV and its tangent, which is quantised to 16 bits per component.
    pub fn new(second_uv: Vec2, tangent: Vec4) -> Self {
        Self { second_uv: second_uv.into(), tangent: tangent.to_array().map(to_snorm16) }
    }
}

/// The push constants for casting the shadow of an alpha-masked material: the two rows of the
/// colour map's UV transform, each followed by the alpha cutoff.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct AlphaMask([[f32; 4]; 2]);

impl AlphaMask {
    /// Packs the UV transform of a colour map, and the alpha below which a texel casts no shadow.
    pub fn new(color_map: model::Map, cutoff: f32) -> Self {
        let transform = color_map.image_from_uv;
        let pack_row = |row: usize| {
            let linear = transform.matrix2.row(row);
            [linear.x, linear.y, transform.translation[row], cutoff]
        };
        Self([pack_row(0), pack_row(1)])
    }
}

/// Morph weights are stored and blended along with the joints. This many fit in one joint's slot.
pub const WEIGHTS_PER_JOINT: usize = 12;

/// Packs up to twelve morph weights as three rows of four, padded with zeros. That is the shape of
/// a joint's transform, so the weights can be stored and blended in the same buffer as the joints.
pub fn weight_rows(weights: &[f32]) -> Rows {
    let weight = |index: usize| weights.get(index).copied().unwrap_or(0.0);
    std::array::from_fn(|row| std::array::from_fn(|column| weight(row * 4 + column)))
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Morph {
    position: [f32; 3],
    weight_index: u32,
    normal: [f32; 4],
}

impl Morph {
    /// Packs one vertex's offsets for one morph target.
    ///
    /// The shader finds the target's weight by counting floats from an instance's first joint. The
    /// weights are stored after the instance's `joint_count` joints.
    pub fn new(morph: &model::Morph, joint_count: usize) -> Self {
        // A morph weight is one float, so a joint's slot has as many floats as it can hold weights.
        let floats_per_joint = WEIGHTS_PER_JOINT;
        let first_weight_index = (joint_count * floats_per_joint) as u32;
        Self {
            position: morph.position.into(),
            weight_index: first_weight_index + morph.weight,
            normal: morph.normal.extend(0.0).into(),
        }
    }
}
