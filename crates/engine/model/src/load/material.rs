//! Materials, and how their maps lie.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::{self, Index, texture};
use serde::{Deserialize, Serialize};

use super::error::{Error, Result, Within, extension, fail, valid};
use super::file::File;
use super::limits;
use super::texture::Textures;
use crate::{Alpha, Map, Material};

/// How much shows through glass, which is drawn as plain blending.
const CLEAREST_GLASS: f32 = 0.75;

/// A material, and the set of UVs other than the first that it reads.
type Read = (Material, Option<u32>);

pub(super) struct Materials<'f, 'r> {
    file: &'f File<'f>,
    known: HashMap<usize, Read>,
    pub textures: Textures<'f, 'r>,
}

/// What the kinds of texture reference have in common.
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

impl<'f, 'r> Materials<'f, 'r> {
    pub fn new(file: &'f File<'f>, textures: Textures<'f, 'r>) -> Self {
        Self { file, known: HashMap::new(), textures }
    }

    pub fn read(&mut self, index: Option<Index<json::Material>>) -> Result<Read> {
        let Some(index) = index else { return Ok(Default::default()) };
        if !self.known.contains_key(&index.value()) {
            if self.known.len() == limits::MATERIALS {
                return fail(format!("more than {} materials are used", limits::MATERIALS));
            }
            let source = self.file.get("material", index)?;
            let read = self.convert(source).within("material", index.value())?;
            self.known.insert(index.value(), read);
        }
        Ok(self.known[&index.value()].clone())
    }

    /// Whether it is VRM's toon shader, which ignores vertex colours. VRM 0.x says so at the root.
    pub fn is_mtoon(&self, index: Index<json::Material>) -> bool {
        let (root, index) = (&self.file.root, index.value());
        let own = root.materials.get(index).and_then(|it| it.extensions.as_ref());
        let old = root.extensions.as_ref().and_then(|all| all.others.get("VRM"));
        own.is_some_and(|all| all.others.contains_key("VRMC_materials_mtoon"))
            || old.is_some_and(|vrm| vrm["materialProperties"][index]["shader"] == "VRM/MToon")
    }

    /// Whether its colour has full alpha everywhere.
    pub fn is_solid(&self, material: &Material) -> bool {
        material.color.w >= 1.0
            && material.color_map.is_none_or(|map| self.textures.is_solid[map.image])
    }

    fn convert(&mut self, source: &json::Material) -> Result<Read> {
        let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
        let others = extensions.map(|all| &all.others);
        let strength = extensions
            .and_then(|all| all.emissive_strength.as_ref())
            .map_or(1.0, |it| it.emissive_strength.0);
        let mut set = None;
        let mut it = Material {
            color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0,
            emissive: Vec3::from(source.emissive_factor.0) * strength,
            normal_scale: source.normal_texture.as_ref().map_or(1.0, |it| it.scale),
            occlusion_strength: source.occlusion_texture.as_ref().map_or(1.0, |it| it.strength.0),
            color_map: self.map(&pbr.base_color_texture, true, &mut set)?,
            metal_rough_map: self.map(&pbr.metallic_roughness_texture, false, &mut set)?,
            emissive_map: self.map(&source.emissive_texture, true, &mut set)?,
            normal_map: self.map(&source.normal_texture, false, &mut set)?,
            occlusion_map: self.map(&source.occlusion_texture, false, &mut set)?,
            alpha: match valid("alpha mode", &source.alpha_mode)? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            double_sided: source.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            takes_tint: source.name.as_deref().is_some_and(|name| name.starts_with("tint")),
            ..Material::default()
        };
        // These factors are usually 1, and mean something only times the map that was lost.
        if source.emissive_texture.is_some() && it.emissive_map.is_none() {
            it.emissive = Vec3::ZERO;
        }
        if pbr.metallic_roughness_texture.is_some() && it.metal_rough_map.is_none() {
            it.metallic = 0.0;
        }

        if let Some(old) =
            extension::<SpecularGlossiness>(others, "KHR_materials_pbrSpecularGlossiness")?
        {
            let mapped = if old.specular_glossiness_texture.is_some() { 0.4 } else { 0.8 };
            it.color = old.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
            it.color_map = self.map(&old.diffuse_texture, true, &mut set)?;
            it.roughness = 1.0 - old.glossiness_factor.unwrap_or(1.0) * mapped;
            (it.metallic, it.metal_rough_map) = (0.0, None);
        }
        if let Some(Transmission { transmission_factor: clear @ 0.01.. }) =
            extension(others, "KHR_materials_transmission")?
        {
            it.color.w *= 1.0 - CLEAREST_GLASS * clear.min(1.0) * (1.0 - it.metallic);
            it.alpha = Alpha::Blend;
        }
        Ok((it, set))
    }

    fn map(
        &mut self,
        reference: &Option<impl Serialize>,
        srgb: bool,
        second_set: &mut Option<u32>,
    ) -> Result<Option<Map>> {
        let reference = serde_json::to_value(reference).and_then(serde_json::from_value);
        let Some(Reference { index, tex_coord, extensions }) =
            reference.map_err(|error| Error(error.to_string()))?
        else {
            return Ok(None);
        };
        let transform: UvTransform =
            extension(extensions.as_ref(), "KHR_texture_transform")?.unwrap_or_default();
        let Some((image, sampling)) = self.textures.read(index, srgb)? else { return Ok(None) };
        let set = transform.tex_coord.unwrap_or(tex_coord);
        if set != 0 && *second_set.get_or_insert(set) != set {
            self.textures.warn(format!("texture {index} is left out: it needs a third set of UVs"));
            return Ok(None);
        }
        let image_from_uv = Affine2::from_scale_angle_translation(
            transform.scale.map_or(Vec2::ONE, Vec2::from),
            // V points down, so glTF's anticlockwise is the other way.
            -transform.rotation.unwrap_or(0.0),
            transform.offset.map_or(Vec2::ZERO, Vec2::from),
        );
        Ok(Some(Map { image, sampling, reads_second_uvs: set != 0, image_from_uv }))
    }
}
