//! What triangles are made of.

use glam::{Affine2, Vec3, Vec4};

/// A glTF metal-rough material. Colours are linear.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Linear red, green, blue and alpha.
    pub color: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The linear light that it gives off.
    pub emissive: Vec3,
    /// How strongly the normal map bends.
    pub normal_scale: f32,
    /// How strongly the occlusion map darkens.
    pub occlusion_strength: f32,
    /// It multiplies `color`.
    pub color_map: Option<Map>,
    /// Green multiplies `roughness`, and blue `metallic`.
    pub metal_rough_map: Option<Map>,
    /// It multiplies `emissive`.
    pub emissive_map: Option<Map>,
    /// In tangent space.
    pub normal_map: Option<Map>,
    /// Red scales ambient light.
    pub occlusion_map: Option<Map>,
    /// What the colour's alpha does.
    pub alpha: Alpha,
    /// Back faces are drawn too.
    pub double_sided: bool,
    /// Lights do not affect it.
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

/// glTF's alpha modes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// Cut away below this alpha.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// An image, and how it lies on a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Map {
    /// Into the model's images.
    pub image: usize,
    /// How the image is filtered and wrapped.
    pub sampling: Sampling,
    /// It uses `TEXCOORD_1`.
    pub reads_second_uvs: bool,
    /// From `KHR_texture_transform`.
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

/// A glTF sampler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Texels seen from close by are squares.
    pub blocky: bool,
}

/// What lies past a texture's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The edge's own colour.
    Clamp,
}

/// Rows of RGBA bytes.
#[derive(Debug, Clone)]
pub struct Image {
    /// In pixels.
    pub size: [u32; 2],
    /// RGBA, from the top row down.
    pub pixels: Vec<u8>,
    /// The colour channels are sRGB, not plain numbers.
    pub srgb: bool,
}
