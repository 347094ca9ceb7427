//! The rendering data of a scene's levels: their models, lamps, occlusion and atmosphere.
//!
//! A level is a model file that is a whole environment. Computing this data is slow, and needs no
//! GPU.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use onigokko_model::{Alpha, Beam, Model, bounds};
use onigokko_render::{Atmosphere, Cone, Falloff, Light, Occlusion, Prepared};
use onigokko_world::Scene;
use onigokko_world::scene::{FittedModel, Prefab};
use onigokko_world::space::Motion;

/// The light strength of one candela. Blender's exporter gives 683 lumens for each watt, and a white
/// surface reflects 1/π of its light in each direction.
const STRENGTH_PER_CANDELA: f32 = 1.0 / (683.0 * PI);
/// Exporters disagree on units, so a file's lamps are scaled up until the brightest has this
/// strength. No lamp gets a strength above its raw intensity.
const MIN_BRIGHTEST_STRENGTH: f32 = 8.0;
/// A lamp's range is cut off where its light on a white surface falls to this value.
const CUTOFF_BRIGHTNESS: f32 = 0.02;
/// The most fog that may lie across a level's diagonal, as density times distance.
const MAX_FOG_ACROSS_LEVEL: f32 = 0.6;
/// Fog is thinned only for levels up to this diagonal, in metres.
const MAX_DIAGONAL: f32 = 600.0;

/// The rendering data of all the levels in a scene.
pub struct LevelLooks {
    pub models: Vec<LevelModel>,
    pub occlusion: Occlusion,
    pub atmosphere: LevelAtmosphere,
}

/// A level's model, which several prefabs may share.
pub struct LevelModel {
    /// The indices of the prefabs that use this model.
    pub prefabs: Vec<usize>,
    pub prepared: Option<Prepared>,
    /// The file's point and spot lights, in the model's own space.
    pub lamps: Arc<[Light]>,
}

/// How the levels change the sky's sunlight and fog.
#[derive(Clone, Copy)]
pub struct LevelAtmosphere {
    /// The first directional light in any level's file.
    sun: Option<Sun>,
    /// The diagonal of the levels' bounding box, in metres.
    diagonal: f32,
}

#[derive(Clone, Copy)]
struct Sun {
    /// A unit vector toward the sun, in the world.
    to_sun: Vec3,
    color: Vec3,
}

impl LevelAtmosphere {
    /// Returns `sky` with the level's sun, and with fog thin enough to see across the level. The
    /// level's sun supplies the direction and the colour, and the sky still sets the brightness.
    pub fn apply_to(self, sky: Atmosphere) -> Atmosphere {
        let brightness = sky.sunlight.max_element();
        Atmosphere {
            to_sun: self.sun.map_or(sky.to_sun, |sun| sun.to_sun),
            sunlight: self.sun.map_or(sky.sunlight, |sun| sun.color * brightness),
            // Mist lies at y = 0, which can be at any height within a level.
            mist: 0.0,
            fog_density: sky.fog_density.min(MAX_FOG_ACROSS_LEVEL / self.diagonal),
            ..sky
        }
    }
}

impl LevelLooks {
    /// Prepares the models, the occlusion and the atmosphere of the scene's levels. A level is a
    /// model that is a whole environment.
    ///
    /// `sources` are the scene's loaded models. Returns `None` if the scene has no visible level.
    pub fn new(scene: &Scene, sources: &[Arc<Model>]) -> Option<Self> {
        let mut models = Vec::<LevelModel>::new();
        // Prefabs with the same key share a model. There is one key for each of `models`.
        let mut keys = Vec::new();
        let mut occluders = Vec::new();
        let mut sun = None;

        for (prefab_index, prefab) in scene.prefabs.iter().enumerate() {
            let Some(fitted) = &prefab.look.model else { continue };
            if !fitted.is_a_level || !prefab.look.visible {
                continue;
            }
            let world_from_model = place_model(prefab, fitted);

            // `fitted` says which model the prefab uses, and how that is turned and scaled. A model
            // is prepared once for each combination of file, yaw and whether the scene gives it a
            // colour.
            let key = (fitted.index, fitted.yaw, prefab.look.is_color_written);
            let model_index = keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                let model = adapt_to_prefab(&sources[fitted.index], prefab, fitted);
                sun = sun.or(find_sun(&model, world_from_model));
                models.push(LevelModel {
                    prefabs: Vec::new(),
                    prepared: Prepared::level(&model),
                    lamps: lamps(&model),
                });
                keys.push(key);
                keys.len() - 1
            });
            models[model_index].prefabs.push(prefab_index);
            if is_static_occluder(prefab) {
                occluders.push((model_index, world_from_model));
            }
        }
        if models.is_empty() {
            return None;
        }

        // Gather the triangles that block light, in world space. They give both the occlusion and
        // the size of the levels.
        let triangles = occluders.iter().flat_map(|(model_index, world_from_model)| {
            let prepared = models[*model_index].prepared.iter();
            let triangles =
                prepared.flat_map(|prepared| light_blocking_triangles(prepared.model()));
            triangles.map(|corners| corners.map(|corner| world_from_model.transform_point3(corner)))
        });
        let [min, max] = bounds(triangles.clone().flatten());
        // The first prefab is the player.
        let player_start = scene.prefabs[0].pose.pos;
        let occlusion = Occlusion::new(triangles, player_start, &still_lamps(scene, &models));
        let atmosphere = LevelAtmosphere { sun, diagonal: min.distance(max).min(MAX_DIAGONAL) };
        Some(Self { models, occlusion, atmosphere })
    }
}

/// The transform from a prefab's model to the world, where the scene places the prefab.
fn place_model(prefab: &Prefab, fitted: &FittedModel) -> Affine3A {
    let world_from_entity = Affine3A::from_rotation_translation(prefab.pose.rot, prefab.pose.pos);
    world_from_entity * fitted.entity_from_model()
}

/// The lamps that are likely to stay where the scene places them, in world space. They are the
/// lights of the scene's entities, and the lamps in the files of its `levels`. A lamp that does
/// move only wastes its baked shadow map.
fn still_lamps(scene: &Scene, levels: &[LevelModel]) -> Vec<Light> {
    let has_one_place = |prefab: &&Prefab| prefab.count <= 1 && prefab.spread.is_none();
    let mut lamps = Vec::new();
    for prefab in scene.prefabs.iter().filter(has_one_place) {
        if let Some(light) = prefab.look.light {
            let position = prefab.pose.transform(Vec3::Y * light.height);
            // The colour does not affect a shadow.
            lamps.push(Light::point(position, Vec3::ONE, light.range));
        }
    }

    for level in levels {
        for prefab in level.prefabs.iter().map(|&index| &scene.prefabs[index]) {
            let Some(fitted) = &prefab.look.model else { continue };
            let world_from_model = place_model(prefab, fitted);
            let in_world = |lamp| lamp_in_world(lamp, world_from_model, fitted.scale);
            lamps.extend(level.lamps.iter().map(in_world));
        }
    }
    lamps
}

/// Whether the light that a level blocks can be precomputed. The level must cast shadows, and be in
/// one known place: a single, fixed copy that is not scattered at random by `spread`.
fn is_static_occluder(prefab: &Prefab) -> bool {
    prefab.motion == Some(Motion::Fixed)
        && prefab.look.shadow
        && prefab.count == 1
        && prefab.spread.is_none()
}

/// The model's first directional light, with its direction in world space.
fn find_sun(model: &Model, world_from_model: Affine3A) -> Option<Sun> {
    let light = model.lights().find(|light| light.beam == Beam::Directional)?;
    let to_sun = world_from_model.transform_vector3(-light.direction).normalize();
    Some(Sun { to_sun, color: light.color })
}

/// Copies `model` and adapts the copy to one prefab (an `[[entity]]` of the scene).
///
/// The copy is turned by the yaw in `fitted`. An entity's `color` affects only the materials that
/// are marked `takes_tint`. So if the scene gives a colour and the model has no such material, all
/// its materials are marked, and the colour is not lost.
pub fn adapt_to_prefab(model: &Model, prefab: &Prefab, fitted: &FittedModel) -> Model {
    let mut model = model.clone();
    model.turn(fitted.yaw);
    if prefab.look.is_color_written && !model.mesh.parts.iter().any(|part| part.material.takes_tint)
    {
        for part in &mut Arc::make_mut(&mut model.mesh).parts {
            part.material.takes_tint = true;
        }
    }
    model
}

/// The triangles of opaque, lit materials. This leaves out glass, leaves and baked lighting.
fn light_blocking_triangles(model: &Model) -> impl Iterator<Item = [Vec3; 3]> + Clone {
    let mesh = &*model.mesh;
    let parts = mesh
        .parts
        .iter()
        .filter(|part| part.material.alpha == Alpha::Opaque && !part.material.unlit);
    let triangles = parts.flat_map(|part| {
        mesh.indices[part.indices.start as usize..part.indices.end as usize].as_chunks().0
    });
    triangles.map(|indices: &[u32; 3]| indices.map(|index| mesh.vertices[index as usize].position))
}

/// Converts a model's point and spot lights to the renderer's units.
fn lamps(model: &Model) -> Arc<[Light]> {
    let lights = || model.lights().filter(|light| light.beam != Beam::Directional);
    let brightest = lights().map(|light| light.intensity).fold(0.0, f32::max);
    // Exporters disagree on units, so a dim file's lamps are scaled up until its brightest reaches
    // `MIN_BRIGHTEST_STRENGTH`. `exposure` converts a file's intensity to a strength.
    let exposure = (MIN_BRIGHTEST_STRENGTH / brightest).clamp(STRENGTH_PER_CANDELA, 1.0);

    let convert = |light: onigokko_model::Light| {
        // Light falls off with the square of the distance. Solve for where it is too dim to matter.
        let cutoff_range = (light.intensity * exposure / CUTOFF_BRIGHTNESS).sqrt();
        Light {
            position: light.position,
            color: light.color * light.intensity * exposure,
            range: light.range.unwrap_or(f32::MAX).min(cutoff_range),
            cone: match light.beam {
                Beam::Spot(angles) => Some(Cone { axis: light.direction, angles }),
                _ => None,
            },
            falloff: Falloff::Gltf,
        }
    };
    lights().map(convert).collect()
}

/// Transforms a level's lamp into the world. Its strength and range follow the level's `scale`, so
/// that the level is lit the same at any size.
pub fn lamp_in_world(lamp: &Light, world_from_model: Affine3A, scale: f32) -> Light {
    Light {
        position: world_from_model.transform_point3(lamp.position),
        // Light falls off with the square of the distance, so the strength grows by the square of
        // the scale.
        color: lamp.color * scale * scale,
        range: lamp.range * scale,
        cone: lamp.cone.map(|cone| Cone {
            axis: world_from_model.transform_vector3(cone.axis) / scale,
            ..cone
        }),
        falloff: lamp.falloff,
    }
}
