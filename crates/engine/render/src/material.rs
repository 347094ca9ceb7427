//! A model's materials on the GPU: their images, samplers and bind groups.

use std::collections::hash_map::{Entry, HashMap};

use glam::Affine2;
use onigokko_gpu::vk::{BufferUsageFlags as Usage, SamplerAddressMode as Address};
use onigokko_gpu::{
    BindGroup, Binding, Buffer, Error, Gpu, Result, Sampler, TexelFormat, Texture, Uploads, View,
};
use onigokko_model::{Alpha, Image, Map, Material, Model, Pixels, Sampling, Wrap};

use crate::layout::UvTransform;
use crate::pipelines::{Layouts, ShaderVariant};

/// Texels of a blended map with at least this much alpha are drawn as opaque. It must match
/// `coverage.wgsl`.
const SOLID_ALPHA: f32 = 0.98;

/// Creates a model's textures, and makes the bind groups of its materials.
pub(crate) struct MaterialBinder<'a> {
    gpu: &'a Gpu,
    layouts: &'a Layouts,
    textures: Vec<View>,
    samplers: HashMap<Sampling, Sampler>,
}

/// Returns the simplest shader that can draw a material.
pub(crate) fn shader_variant(material: &Material) -> ShaderVariant {
    let [color, others @ ..] = material.maps();
    let has_plain_uvs = |map: Map| !map.reads_second_uvs && map.image_from_uv == Affine2::IDENTITY;
    if color.is_none_or(has_plain_uvs) && others.iter().all(Option::is_none) {
        ShaderVariant::Plain
    } else {
        ShaderVariant::Rich
    }
}

/// Returns the layers in which `material` is drawn, in order. Usually the only layer is the
/// material itself.
///
/// A blended material with a colour map may have opaque texels: exporters often mark a whole body
/// as blended for the sake of its eyelashes. Blended triangles are not sorted, so the body's far
/// side could show through its near side. Such a material gets an extra first layer, which draws
/// only the opaque texels and writes their depth.
pub(crate) fn layers(material: &Material) -> impl Iterator<Item = Material> + use<> {
    let is_partly_solid = material.alpha == Alpha::Blend
        && material.color_map.is_some()
        && material.color.w >= SOLID_ALPHA;
    let solid =
        is_partly_solid.then_some(Material { alpha: Alpha::Mask(SOLID_ALPHA), ..*material });
    solid.into_iter().chain([material.clone()])
}

/// Builds the mip levels of an image. A Basis texture keeps its file's levels, and becomes BC7 if
/// the GPU `supports_bc7`. Any other image, and a Basis texture without mipmaps, becomes RGBA8 with
/// generated levels.
fn texture_of(&Image { size, ref pixels, srgb }: &Image, supports_bc7: bool) -> Texture {
    let basis = match pixels {
        Pixels::Rgba(bytes) => return Texture::with_generated_mips(size, srgb, bytes),
        Pixels::Basis(basis) => basis,
    };
    if supports_bc7
        && basis.has_mipmaps()
        && let Some(levels) = basis.to_bc7()
        && let Some(texture) = Texture::with_mips(size, TexelFormat::Bc7, srgb, &levels)
    {
        return texture;
    }

    let levels = basis.to_rgba();
    if basis.has_mipmaps()
        && let Some(texture) = Texture::with_mips(size, TexelFormat::Rgba8, srgb, &levels)
    {
        return texture;
    }
    Texture::with_generated_mips(size, srgb, &levels[0])
}

impl<'a> MaterialBinder<'a> {
    /// Adds each of the model's images to `uploads`. Fails if one is too large for the GPU.
    pub fn new(
        gpu: &'a Gpu,
        layouts: &'a Layouts,
        model: &Model,
        uploads: &mut Uploads,
    ) -> Result<Self> {
        let upload = |image: &Image| {
            if image.size.iter().any(|&side| side > gpu.largest_image()) {
                return Err(Error::Unsupported("a texture as large as this model's"));
            }
            uploads.texture(&texture_of(image, gpu.supports_bc7()))?.view()
        };
        let textures = model.images.iter().map(upload).collect::<Result<_>>()?;
        let samplers = HashMap::from([(Sampling::default(), layouts.texture_sampler.clone())]);
        Ok(Self { gpu, layouts, textures, samplers })
    }

    /// Creates the bind group for a material's texture maps. The plain shader variant gets only the
    /// colour map. The rich variant gets all five maps, and their UV transforms. A white texture
    /// stands in for each missing map.
    pub fn bind(&mut self, material: &Material, variant: ShaderVariant) -> Result<BindGroup> {
        let maps = material.maps();
        // Create any sampler that no earlier material has needed.
        for Map { sampling, .. } in maps.into_iter().flatten() {
            if let Entry::Vacant(slot) = self.samplers.entry(sampling) {
                slot.insert(Sampler::wrapping(
                    self.gpu,
                    sampling.wrap.map(address_mode),
                    sampling.magnifies_nearest,
                )?);
            }
        }

        let texture_and_sampler = |map: Option<Map>| {
            let (view, sampler) = match map {
                Some(map) => (&self.textures[map.image], &self.samplers[&map.sampling]),
                None => (&self.layouts.white, &self.layouts.texture_sampler),
            };
            [Binding::Texture(view), Binding::Sampler(sampler)]
        };
        let map_bindings = maps.map(texture_and_sampler);

        match variant {
            ShaderVariant::Plain => {
                let [color_map, ..] = &map_bindings;
                self.layouts.one_texture.bind(color_map)
            }
            ShaderVariant::Rich => {
                // The shader never reads a missing map, so any transform will do for one.
                let uv_transforms = maps.map(|map| UvTransform::from(map.unwrap_or(Map::new(0))));
                let mut buffer =
                    Buffer::writable(self.gpu, size_of_val(&uv_transforms), Usage::UNIFORM_BUFFER)?;
                buffer.write(&uv_transforms);
                let bindings = [&[Binding::Uniform(&buffer)], map_bindings.as_flattened()].concat();
                self.layouts.maps.bind(&bindings)
            }
        }
    }
}

fn address_mode(wrap: Wrap) -> Address {
    match wrap {
        Wrap::Repeat => Address::REPEAT,
        Wrap::Mirror => Address::MIRRORED_REPEAT,
        Wrap::Clamp => Address::CLAMP_TO_EDGE,
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3};

    use super::*;
    use crate::{Assets, DrawList, Fov, Instance, Picture};

    /// An unlit square of side 2 that faces +Z. Its Basis texture is 64 texels wide. The largest mip
    /// level is red, and all the others are green.
    fn square() -> Model {
        let file = include_bytes!("../fixtures/basis-mips.gltf");
        onigokko_model::load(file, &mut |_| unreachable!("the file holds all its data")).unwrap()
    }

    #[test]
    fn a_basis_texture_is_bc7_where_that_is_supported_and_otherwise_four_times_as_large() {
        let [bc7, rgba] =
            [true, false].map(|is_supported| texture_of(&square().images[0], is_supported));
        assert_eq!((bc7.format(), bc7.byte_count()), (TexelFormat::Bc7, 5488));
        assert_eq!((rgba.format(), rgba.byte_count()), (TexelFormat::Rgba8, 21_844));
    }

    #[test]
    #[cfg_attr(windows, ignore = "draws")]
    fn a_basis_texture_is_drawn_with_the_mip_levels_of_its_file() {
        const SIZE: [u32; 2] = [32, 32];
        let mut picture = Picture::new(&Gpu::headless().unwrap(), SIZE, 1).unwrap();
        let model = picture.renderer.add_model(&square(), &[]).unwrap();
        let list = DrawList {
            instances: vec![Instance::new(model, Affine3A::IDENTITY)],
            ..DrawList::default()
        };

        let [near, far] = [0.4, 4.0].map(|distance| {
            let view = crate::View {
                position: Vec3::Z * distance,
                rotation: Quat::IDENTITY,
                fov: Fov::symmetric(1.0, SIZE),
            };
            picture.take(&list, &[view]).unwrap().as_chunks::<4>().0[16 * 32 + 16]
        });
        assert!(near[0] > 180 && near[1] < 80, "{near:?}");
        assert!(far[1] > 180 && far[0] < 80, "{far:?}");
    }
}
