//! Reads materials and their texture references.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::{self, Index, texture};
use serde::{Deserialize, Serialize};

use super::error::{Error, ErrorContext, Result, extension, fail, require_valid};
use super::file::File;
use super::limits;
use super::texture::Textures;
use crate::{Alpha, Map, Material};

/// Transmission is approximated by alpha blending. This is the transparency of fully transmissive
/// glass.
const MAX_GLASS_TRANSPARENCY: f32 = 0.75;
/// A material that transmits less light than this is not blended.
const MIN_TRANSMISSION: f32 = 0.01;

/// A material, and the UV set other than set 0 that it reads, if any.
type LoadedMaterial = (Material, Option<u32>);

/// How the colour channels of a map are encoded.
#[derive(Clone, Copy, PartialEq)]
enum ColorSpace {
    Srgb,
    Linear,
}

pub(super) struct Materials<'f, 'r> {
    file: &'f File<'f>,
    cache: HashMap<usize, LoadedMaterial>,
    pub textures: Textures<'f, 'r>,
}

/// The fields that all of glTF's texture reference types share.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    index: Index<json::Texture>,
    #[serde(default)]
    tex_coord: u32,
    extensions: Option<serde_json::Map<String, serde_json::Value>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct UvTransform {
    offset: Option<[f32; 2]>,
    rotation: Option<f32>,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// The older way to describe a material, which Sketchfab still serves.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<texture::Info>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<texture::Info>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transmission {
    #[serde(default)]
    transmission_factor: f32,
}

impl Transmission {
    /// Makes `material` look like glass by alpha blending, because the renderer has no true
    /// transmission. The more light the material transmits, the lower its alpha becomes.
    fn approximate_in(self, material: &mut Material) {
        if self.transmission_factor >= MIN_TRANSMISSION {
            let transmission = self.transmission_factor.min(1.0);
            // Metal transmits no light.
            let transparency = MAX_GLASS_TRANSPARENCY * transmission * (1.0 - material.metallic);
            material.color.w *= 1.0 - transparency;
            material.alpha = Alpha::Blend;
        }
    }
}

impl<'f, 'r> Materials<'f, 'r> {
    pub fn new(file: &'f File<'f>, textures: Textures<'f, 'r>) -> Self {
        Self { file, cache: HashMap::new(), textures }
    }

    /// Returns a material, and the UV set other than set 0 that it reads, if any. Each material is
    /// converted once and then cached. An `index` of `None` gives the default material.
    pub fn read(&mut self, index: Option<Index<json::Material>>) -> Result<LoadedMaterial> {
        let Some(index) = index else { return Ok(Default::default()) };
        if !self.cache.contains_key(&index.value()) {
            if self.cache.len() == limits::MATERIALS {
                return fail(format!("more than {} materials are used", limits::MATERIALS));
            }
            let source = self.file.get("material", index)?;
            let read = self.convert(source).within("material", index.value())?;
            self.cache.insert(index.value(), read);
        }
        Ok(self.cache[&index.value()].clone())
    }

    /// Whether a material uses MToon, the toon shader of the VRM avatar format. VRM 1.0 declares
    /// MToon in an extension of the material, and VRM 0.x in an extension of the file's root.
    pub fn is_mtoon(&self, index: Index<json::Material>) -> bool {
        let root = self.file.root;
        let index = index.value();
        let own_extensions =
            root.materials.get(index).and_then(|material| material.extensions.as_ref());
        let vrm_0 = root.extensions.as_ref().and_then(|all| all.others.get("VRM"));
        own_extensions.is_some_and(|all| all.others.contains_key("VRMC_materials_mtoon"))
            || vrm_0.is_some_and(|vrm| vrm["materialProperties"][index]["shader"] == "VRM/MToon")
    }

    /// Whether the material's colour and colour map have full alpha everywhere.
    pub fn is_opaque(&self, material: &Material) -> bool {
        material.color.w >= 1.0
            && material.color_map.is_none_or(|map| self.textures.is_opaque[map.image])
    }

    /// Converts a glTF material, and loads its maps. Specular-glossiness and transmission are
    /// approximated with metallic-roughness and blending.
    fn convert(&mut self, source: &json::Material) -> Result<LoadedMaterial> {
        let pbr = &source.pbr_metallic_roughness;
        let extensions = source.extensions.as_ref();
        let others = extensions.map(|all| &all.others);
        let emissive_strength = extensions
            .and_then(|all| all.emissive_strength.as_ref())
            .map_or(1.0, |extension| extension.emissive_strength.0);

        let mut second_uv_set = None;
        let mut material = Material {
            color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0,
            emissive: Vec3::from(source.emissive_factor.0) * emissive_strength,
            normal_scale: source.normal_texture.as_ref().map_or(1.0, |texture| texture.scale),
            occlusion_strength: source
                .occlusion_texture
                .as_ref()
                .map_or(1.0, |texture| texture.strength.0),
            color_map: self.map(&pbr.base_color_texture, ColorSpace::Srgb, &mut second_uv_set)?,
            metal_rough_map: self.map(
                &pbr.metallic_roughness_texture,
                ColorSpace::Linear,
                &mut second_uv_set,
            )?,
            emissive_map: self.map(
                &source.emissive_texture,
                ColorSpace::Srgb,
                &mut second_uv_set,
            )?,
            normal_map: self.map(&source.normal_texture, ColorSpace::Linear, &mut second_uv_set)?,
            occlusion_map: self.map(
                &source.occlusion_texture,
                ColorSpace::Linear,
                &mut second_uv_set,
            )?,
            alpha: match require_valid("alpha mode", &source.alpha_mode)? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            double_sided: source.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            takes_tint: source.name.as_deref().is_some_and(|name| name.starts_with("tint")),
            ..Material::default()
        };

        // If a map failed to load, drop its factor too. The factor is usually 1, and makes sense
        // only when multiplied by the map.
        if source.emissive_texture.is_some() && material.emissive_map.is_none() {
            material.emissive = Vec3::ZERO;
        }
        if pbr.metallic_roughness_texture.is_some() && material.metal_rough_map.is_none() {
            material.metallic = 0.0;
        }

        if let Some(old) =
            extension::<SpecularGlossiness>(others, "KHR_materials_pbrSpecularGlossiness")?
        {
            // This older model has glossiness, the opposite of roughness. Roughness is approximated
            // as `1 - glossiness * gloss_scale`. A glossiness map is not read. Such a map can only
            // lower the glossiness, so a material that has one gets a smaller scale.
            let gloss_scale = if old.specular_glossiness_texture.is_some() { 0.4 } else { 0.8 };
            material.color = old.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
            material.color_map =
                self.map(&old.diffuse_texture, ColorSpace::Srgb, &mut second_uv_set)?;
            material.roughness = 1.0 - old.glossiness_factor.unwrap_or(1.0) * gloss_scale;
            material.metallic = 0.0;
            material.metal_rough_map = None;
        }
        if let Some(transmission) = extension::<Transmission>(others, "KHR_materials_transmission")?
        {
            transmission.approximate_in(&mut material);
        }
        Ok((material, second_uv_set))
    }

    /// Loads the texture that a material's `reference` names. Returns `None` if there is no
    /// reference, or if the texture cannot be used.
    ///
    /// A mesh holds at most two UV sets: set 0 and one other. The first map that uses another set
    /// records its number in `second_uv_set`. A later map that needs a third set is left out, with
    /// a warning.
    fn map(
        &mut self,
        reference: &Option<impl Serialize>,
        space: ColorSpace,
        second_uv_set: &mut Option<u32>,
    ) -> Result<Option<Map>> {
        // The `gltf` crate has a separate type for each kind of reference. A round trip through
        // JSON extracts the fields that they share.
        let reference = serde_json::to_value(reference).and_then(serde_json::from_value);
        let Some(Reference { index, tex_coord, extensions }) =
            reference.map_err(|error| Error(error.to_string()))?
        else {
            return Ok(None);
        };
        let transform: UvTransform =
            extension(extensions.as_ref(), "KHR_texture_transform")?.unwrap_or_default();
        let Some((image, sampling)) = self.textures.read(index, space == ColorSpace::Srgb)? else {
            return Ok(None);
        };

        let set = transform.tex_coord.unwrap_or(tex_coord);
        // `get_or_insert` claims the second set for this map, unless an earlier map has done so.
        let needs_third_set = set != 0 && *second_uv_set.get_or_insert(set) != set;
        if needs_third_set {
            self.textures.warn(format!("texture {index} is left out: it needs a third set of UVs"));
            return Ok(None);
        }

        let image_from_uv = Affine2::from_scale_angle_translation(
            transform.scale.map_or(Vec2::ONE, Vec2::from),
            // V points down, so glTF's anticlockwise rotation has the opposite sign here.
            -transform.rotation.unwrap_or(0.0),
            transform.offset.map_or(Vec2::ZERO, Vec2::from),
        );
        Ok(Some(Map { image, sampling, reads_second_uvs: set != 0, image_from_uv }))
    }
}
