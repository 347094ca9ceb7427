//! What a scene's levels add to its looks. Working it out is slow, and needs no GPU.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use onigokko_model::{Alpha, Beam, Model, bounds};
use onigokko_render::{Atmosphere, Cone, Light, Occlusion, Prepared};
use onigokko_world::Scene;
use onigokko_world::scene::{FittedModel, Prefab};
use onigokko_world::space::Motion;

/// With this, a lamp from Blender is as bright as Blender shows it.
const CANDELA: f32 = 1.0 / (683.0 * PI);
/// Exporters do not agree on units, so a file's lamps are brightened until its brightest is this
/// strong, or is as strong as its bare number.
const LEAST_STRENGTH: f32 = 8.0;
/// A lamp with no range ends where it would light a white surface by this little.
const FAINTEST: f32 = 0.02;

pub struct LevelLooks {
    pub models: Vec<LevelModel>,
    pub occlusion: Occlusion,
    pub air: LevelAir,
}

pub struct LevelModel {
    /// Those that wear it, by their numbers.
    pub prefabs: Vec<usize>,
    pub prepared: Option<Prepared>,
    /// In the model's own units.
    pub lamps: Arc<[Light]>,
}

/// How the levels change the sky's light and air.
#[derive(Clone, Copy)]
pub struct LevelAir {
    /// The way to a file's own sun, and its colour.
    sun: Option<(Vec3, Vec3)>,
    /// Metres from corner to corner.
    size: f32,
}

impl LevelAir {
    pub fn over(self, sky: Atmosphere) -> Atmosphere {
        let brightness = sky.sunlight.max_element();
        let (to_sun, sunlight) =
            self.sun.map_or((sky.to_sun, sky.sunlight), |(way, color)| (way, color * brightness));
        // Mist lies at a height of 0, which in a level can be anywhere.
        Atmosphere {
            to_sun,
            sunlight,
            mist: 0.0,
            fog_density: sky.fog_density.min(0.6 / self.size),
            ..sky
        }
    }
}

impl LevelLooks {
    /// `None` for a scene with no level.
    pub fn new(scene: &Scene, sources: &[Arc<Model>]) -> Option<Self> {
        let levels = scene.prefabs.iter().enumerate().filter_map(|(number, prefab)| {
            let fitted =
                prefab.look.model.as_ref().filter(|it| it.is_a_level && prefab.look.visible)?;
            Some((number, prefab, fitted))
        });
        let (mut models, mut keys, mut placed, mut sun) =
            (Vec::<LevelModel>::new(), Vec::new(), Vec::new(), None);
        for (number, prefab, fitted) in levels {
            let key = (fitted.index, fitted.yaw, prefab.look.is_color_written);
            let world_from_model =
                Affine3A::from_rotation_translation(prefab.pose.rot, prefab.pose.pos)
                    * fitted.entity_from_model();
            let index = keys.iter().position(|it| *it == key).unwrap_or_else(|| {
                let model = as_worn(&sources[fitted.index], prefab, fitted);
                let own = model.lights().find(|it| it.beam == Beam::Directional);
                sun = sun.or(own.map(|it| {
                    (world_from_model.transform_vector3(-it.direction).normalize(), it.color)
                }));
                models.push(LevelModel {
                    prefabs: Vec::new(),
                    prepared: Prepared::level(&model),
                    lamps: lamps(&model),
                });
                keys.push(key);
                keys.len() - 1
            });
            models[index].prefabs.push(number);
            if prefab.motion == Some(Motion::Fixed)
                && prefab.look.shadow
                && prefab.count == 1
                && prefab.spread.is_none()
            {
                placed.push((index, world_from_model));
            }
        }
        if models.is_empty() {
            return None;
        }
        let triangles = placed.iter().flat_map(|(index, place)| {
            let own = models[*index].prepared.iter().flat_map(|it| keeping_light_out(it.model()));
            own.map(|corners| corners.map(|it| place.transform_point3(it)))
        });
        let [min, max] = bounds(triangles.clone().flatten());
        let occlusion = Occlusion::new(triangles, scene.prefabs[0].pose.pos);
        Some(Self { models, occlusion, air: LevelAir { sun, size: min.distance(max).min(600.0) } })
    }
}

/// A model as a prefab wears it: turned, and taking the prefab's colour if that gives one.
pub fn as_worn(model: &Model, prefab: &Prefab, fitted: &FittedModel) -> Model {
    let mut model = model.clone();
    model.turn(fitted.yaw);
    if prefab.look.is_color_written && !model.mesh.parts.iter().any(|part| part.material.takes_tint)
    {
        Arc::make_mut(&mut model.mesh)
            .parts
            .iter_mut()
            .for_each(|part| part.material.takes_tint = true);
    }
    model
}

/// Not glass, leaves, or what has its light painted on.
fn keeping_light_out(model: &Model) -> impl Iterator<Item = [Vec3; 3]> + Clone {
    let mesh = &*model.mesh;
    let parts =
        mesh.parts.iter().filter(|it| it.material.alpha == Alpha::Opaque && !it.material.unlit);
    let triangles = parts.flat_map(|it| {
        mesh.indices[it.indices.start as usize..it.indices.end as usize].as_chunks().0
    });
    triangles.map(|corners: &[u32; 3]| corners.map(|it| mesh.vertices[it as usize].position))
}

fn lamps(model: &Model) -> Arc<[Light]> {
    let lights = || model.lights().filter(|it| it.beam != Beam::Directional);
    let brightest = lights().map(|it| it.intensity).fold(0.0, f32::max);
    let exposure = (LEAST_STRENGTH / brightest).clamp(CANDELA, 1.0);
    let lamp = |it: onigokko_model::Light| Light {
        position: it.position,
        color: it.color * it.intensity * exposure,
        range: it.range.unwrap_or(f32::MAX).min((it.intensity * exposure / FAINTEST).sqrt()),
        cone: if let Beam::Spot(angles) = it.beam {
            Some(Cone { axis: it.direction, angles })
        } else {
            None
        },
    };
    lights().map(lamp).collect()
}

/// A level's lamp in the world. Scaled with its level, it lights the level just as before.
pub fn placed(lamp: &Light, world_from_model: Affine3A, scale: f32) -> Light {
    Light {
        position: world_from_model.transform_point3(lamp.position),
        color: lamp.color * scale * scale,
        range: lamp.range * scale,
        cone: lamp
            .cone
            .map(|it| Cone { axis: world_from_model.transform_vector3(it.axis) / scale, ..it }),
    }
}
