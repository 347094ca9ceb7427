//! Triangles and what they are made of.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4};

#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise triangles.
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
}

/// The indices that share a material.
#[derive(Debug, Clone)]
pub struct Part {
    pub indices: Range<u32>,
    pub material: Material,
}

#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear, with straight alpha.
    pub color: Vec4,
    pub joints: [u16; 4],
    /// They sum to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    /// White, on the first joint.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            uv: Vec2::ZERO,
            color: Vec4::ONE,
            joints: [0; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
        }
    }

    pub fn posed(&self, joints: &[Affine3A]) -> Vec3 {
        let by_joint = |(&joint, weight): (&u16, f32)| {
            joints[usize::from(joint)].transform_point3(self.position) * weight
        };
        self.joints.iter().zip(self.weights).map(by_joint).sum()
    }
}

/// A glTF metal-rough material. Colours are linear; maps index the model's images.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub color_map: Option<usize>,
    pub metal_rough_map: Option<usize>,
    pub emissive_map: Option<usize>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// An instance's own colour replaces `color`.
    pub takes_tint: bool,
    /// Lays the maps over the world, repeating every so many metres, in place of using `uv`.
    pub world_tile: Option<f32>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            metallic: 0.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            color_map: None,
            metal_rough_map: None,
            emissive_map: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            takes_tint: false,
            world_tile: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut away below this alpha.
    Mask(f32),
    Blend,
}

/// Rows of RGBA bytes.
#[derive(Debug, Clone)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
    /// The colour channels are sRGB, not plain numbers.
    pub srgb: bool,
}
