//! A model's materials on the GPU: their images, samplers and bind groups.

use std::collections::hash_map::{Entry, HashMap};

use glam::Affine2;
use onigokko_gpu::vk::{BufferUsageFlags as Usage, SamplerAddressMode as Address};
use onigokko_gpu::{BindGroup, Binding, Buffer, Error, Gpu, Image, Result, Sampler, View};
use onigokko_model::{Alpha, Map, Material, Model, Sampling, Wrap};

use crate::layout::Placement;
use crate::pipelines::{Detail, Layouts};

/// Where a blended map has this much alpha, it hides what is behind it.
const SOLID_ALPHA: f32 = 0.98;

pub(crate) struct Maps<'a> {
    gpu: &'a Gpu,
    layouts: &'a Layouts,
    textures: Vec<View>,
    samplers: HashMap<Sampling, Sampler>,
}

/// The least shader that can draw it.
pub(crate) fn detail(material: &Material) -> Detail {
    let [color, others @ ..] = material.maps();
    let lies_plainly = |map: Map| !map.reads_second_uvs && map.image_from_uv == Affine2::IDENTITY;
    match color.is_none_or(lies_plainly) && others.iter().all(Option::is_none) {
        true => Detail::Plain,
        false => Detail::Rich,
    }
}

/// What a material is drawn as. Blended triangles are not sorted, and exporters blend a whole body
/// for the sake of its eyelashes; so what is solid in a blended map is drawn first, with depth.
pub(crate) fn layers(material: &Material) -> impl Iterator<Item = Material> + use<> {
    let is_partly_solid = material.alpha == Alpha::Blend
        && material.color_map.is_some()
        && material.color.w >= SOLID_ALPHA;
    let solid =
        is_partly_solid.then_some(Material { alpha: Alpha::Mask(SOLID_ALPHA), ..*material });
    solid.into_iter().chain([material.clone()])
}

impl<'a> Maps<'a> {
    pub fn new(gpu: &'a Gpu, layouts: &'a Layouts, model: &Model) -> Result<Self> {
        let upload = |image: &onigokko_model::Image| {
            if image.size.iter().any(|&side| side > gpu.largest_image()) {
                return Err(Error::Unsupported("a texture as large as this model's"));
            }
            Image::texture(gpu, image.size, image.srgb, &image.pixels)?.view()
        };
        let textures = model.images.iter().map(upload).collect::<Result<_>>()?;
        let samplers = HashMap::from([(Sampling::default(), layouts.texture_sampler.clone())]);
        Ok(Self { gpu, layouts, textures, samplers })
    }

    pub fn bind(&mut self, material: &Material, detail: Detail) -> Result<BindGroup> {
        let maps = material.maps();
        for Map { sampling, .. } in maps.into_iter().flatten() {
            if let Entry::Vacant(slot) = self.samplers.entry(sampling) {
                slot.insert(Sampler::wrapping(
                    self.gpu,
                    sampling.wrap.map(address),
                    sampling.blocky,
                )?);
            }
        }
        let pairs = maps.map(|map| match map {
            Some(map) => (&self.textures[map.image], &self.samplers[&map.sampling]),
            None => (&self.layouts.white, &self.layouts.texture_sampler),
        });
        let pairs =
            pairs.map(|(view, sampler)| [Binding::Texture(view), Binding::Sampler(sampler)]);
        match detail {
            Detail::Plain => self.layouts.one_texture.bind(&pairs[0]),
            Detail::Rich => {
                let placements = maps.map(|map| Placement::from(map.unwrap_or(Map::new(0))));
                let mut buffer =
                    Buffer::writable(self.gpu, size_of_val(&placements), Usage::UNIFORM_BUFFER)?;
                buffer.write(&placements);
                self.layouts
                    .maps
                    .bind(&[&[Binding::Uniform(&buffer)], pairs.as_flattened()].concat())
            }
        }
    }
}

fn address(wrap: Wrap) -> Address {
    match wrap {
        Wrap::Repeat => Address::REPEAT,
        Wrap::Mirror => Address::MIRRORED_REPEAT,
        Wrap::Clamp => Address::CLAMP_TO_EDGE,
    }
}
