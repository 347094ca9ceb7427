//! Materials, and the textures that they use.

use glam::{Affine2, Vec3, Vec4};

use crate::basis::{BasisTexture, has_full_alpha};

/// A glTF metal-rough material. Colours are linear.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Linear red, green, blue and alpha.
    pub color: Vec4,
    /// The metalness, from 0 to 1.
    pub metallic: f32,
    /// The perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// The emitted light.
    pub emissive: Vec3,
    /// The strength of the normal map.
    pub normal_scale: f32,
    /// The strength of the occlusion map.
    pub occlusion_strength: f32,
    /// Multiplies `color`.
    pub color_map: Option<Map>,
    /// The green channel multiplies `roughness`, and the blue channel `metallic`.
    pub metal_rough_map: Option<Map>,
    /// Multiplies `emissive`.
    pub emissive_map: Option<Map>,
    /// A tangent-space normal map.
    pub normal_map: Option<Map>,
    /// The red channel scales the ambient light.
    pub occlusion_map: Option<Map>,
    /// How the colour's alpha is used.
    pub alpha: Alpha,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the material ignores lighting.
    pub unlit: bool,
    /// Whether triangles are flat shaded, ignoring the vertex normals.
    pub faceted: bool,
    /// Whether an instance's tint replaces `color`.
    pub takes_tint: bool,
    /// If set, the maps are projected from world space and repeat every this many metres. The
    /// mesh's UVs are then ignored.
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
    /// The colour, metallic-roughness, emissive, normal and occlusion maps, in that order.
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
    /// The surface is cut away where its alpha is less than this cutoff.
    Mask(f32),
    /// The surface is blended over whatever is behind it.
    Blend,
}

/// An image, and how it is mapped onto a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Map {
    /// An index into the model's images.
    pub image: usize,
    /// How the image is filtered and wrapped.
    pub sampling: Sampling,
    /// Whether the map uses the second UV set.
    pub reads_second_uvs: bool,
    /// The UV transform, from `KHR_texture_transform`.
    pub image_from_uv: Affine2,
}

impl Map {
    /// A repeating, linearly filtered map that uses the first UV set with no transform.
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
    /// The wrap modes along U and V.
    pub wrap: [Wrap; 2],
    /// Whether magnification uses nearest filtering.
    pub magnifies_nearest: bool,
}

/// How a texture is sampled beyond its edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Repeats the texture.
    #[default]
    Repeat,
    /// Repeats the texture, mirrored each time.
    Mirror,
    /// Extends the texels at the edge.
    Clamp,
}

/// An image that a material maps onto a mesh.
#[derive(Debug, Clone)]
pub struct Image {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// The image's contents.
    pub pixels: Pixels,
    /// Whether the colour channels are sRGB-encoded instead of linear.
    pub srgb: bool,
}

/// The contents of an [`Image`].
#[derive(Debug, Clone)]
pub enum Pixels {
    /// RGBA bytes, from the top row down.
    Rgba(Vec<u8>),
    /// A compressed texture, which the renderer transcodes to a format that the GPU supports.
    Basis(BasisTexture),
}

impl Pixels {
    /// Whether every pixel has full alpha.
    pub(crate) fn is_opaque(&self) -> bool {
        match self {
            Self::Rgba(bytes) => has_full_alpha(bytes),
            Self::Basis(texture) => texture.is_opaque(),
        }
    }
}
