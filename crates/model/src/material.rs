//! What triangles are made of.

use glam::{Affine2, Vec3, Vec4};

/// A glTF metal-rough material. Colours are linear.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub color_map: Option<Map>,
    pub metal_rough_map: Option<Map>,
    pub emissive_map: Option<Map>,
    pub normal_map: Option<Map>,
    pub occlusion_map: Option<Map>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// Each triangle is shaded flat, and its vertices' normals are not read.
    pub faceted: bool,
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
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            color_map: None,
            metal_rough_map: None,
            emissive_map: None,
            normal_map: None,
            occlusion_map: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            faceted: false,
            takes_tint: false,
            world_tile: None,
        }
    }
}

impl Material {
    /// Colour, metal and roughness, emissive, normal and occlusion.
    pub fn maps(&self) -> [Option<Map>; 5] {
        [
            self.color_map,
            self.metal_rough_map,
            self.emissive_map,
            self.normal_map,
            self.occlusion_map,
        ]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut away below this alpha.
    Mask(f32),
    Blend,
}

/// An image, and how it lies on a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Map {
    /// Into the model's images.
    pub image: usize,
    pub sampling: Sampling,
    pub reads_second_uvs: bool,
    pub image_from_uv: Affine2,
}

impl Map {
    /// Repeating and smooth, on the first UVs as they are.
    pub fn new(image: usize) -> Self {
        Self {
            image,
            sampling: Sampling::default(),
            reads_second_uvs: false,
            image_from_uv: Affine2::IDENTITY,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    /// Texels seen from close by are squares.
    pub blocky: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// Rows of RGBA bytes.
#[derive(Debug, Clone)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
    /// The colour channels are sRGB, not plain numbers.
    pub srgb: bool,
}
