//! Materials, and the images that they use.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use glam::Vec3;
use gltf::json::material::AlphaMode;
use gltf::json::{self, Index};

use super::{Error, File, Resources, Result, Within, fail, fetch, valid};
use crate::{Alpha, Image, Material};

/// In pixels, each way.
const LARGEST_IMAGE: u32 = 8192;

pub(super) struct Materials<'f, 'r> {
    file: &'f File<'f>,
    resources: Resources<'r>,
    /// Where each of the file's textures went, as sRGB or not.
    decoded: HashMap<(usize, bool), Option<usize>>,
    pub images: Vec<Image>,
    pub warnings: Vec<String>,
}

impl<'f, 'r> Materials<'f, 'r> {
    pub fn new(file: &'f File<'f>, resources: Resources<'r>) -> Self {
        Self { file, resources, decoded: HashMap::new(), images: Vec::new(), warnings: Vec::new() }
    }

    pub fn read(&mut self, index: Option<Index<json::Material>>) -> Result<Material> {
        let Some(index) = index else { return Ok(Material::default()) };
        let source = self.file.get("material", index)?;
        self.convert(source).within("material", index.value())
    }

    fn convert(&mut self, source: &json::Material) -> Result<Material> {
        let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
        let strength = extensions
            .and_then(|all| all.emissive_strength.as_ref())
            .map_or(1.0, |it| it.emissive_strength.0);
        Ok(Material {
            color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            emissive: Vec3::from(source.emissive_factor.0) * strength,
            color_map: self.map(pbr.base_color_texture.as_ref(), true)?,
            metal_rough_map: self.map(pbr.metallic_roughness_texture.as_ref(), false)?,
            emissive_map: self.map(source.emissive_texture.as_ref(), true)?,
            alpha: match valid("alpha mode", &source.alpha_mode)? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            double_sided: source.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            takes_tint: source.name.as_deref().is_some_and(|name| name.starts_with("tint")),
            world_tile: None,
        })
    }

    /// An image that cannot be had leaves a warning and a plain colour.
    fn map(&mut self, info: Option<&json::texture::Info>, srgb: bool) -> Result<Option<usize>> {
        let Some(info) = info else { return Ok(None) };
        let source = self.file.get("texture", info.index)?.source;
        if let Some(&known) = self.decoded.get(&(source.value(), srgb)) {
            return Ok(known);
        }
        let place = match self.decode(source, srgb) {
            Ok(image) => {
                self.images.push(image);
                Some(self.images.len() - 1)
            }
            Err(cause) => {
                self.warnings
                    .push(format!("texture {} is drawn as a plain colour: {cause}", info.index));
                None
            }
        };
        self.decoded.insert((source.value(), srgb), place);
        Ok(place)
    }

    fn decode(&mut self, index: Index<json::Image>, srgb: bool) -> Result<Image> {
        let source = self.file.get("image", index)?;
        let bytes = match (source.buffer_view, &source.uri) {
            (Some(view), _) => Cow::Borrowed(self.file.view(view)?),
            (None, Some(uri)) => Cow::Owned(fetch(uri, self.resources)?),
            (None, None) => return fail("its image has no data"),
        };
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) =
            (Some(LARGEST_IMAGE), Some(LARGEST_IMAGE));
        let mut reader = image::ImageReader::new(Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|error| Error(error.to_string()))?;
        reader.limits(limits);
        let image = reader.decode().map_err(|error| Error(error.to_string()))?.into_rgba8();
        Ok(Image { size: image.dimensions().into(), pixels: image.into_raw(), srgb })
    }
}
