//! A scene's models and shapes on the GPU, and how each prefab wears one.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use onigokko_model::{Choices, Model, Purpose, Rig, Role};
use onigokko_render::{Assets, ModelId, Prepared};
use onigokko_world::Scene;
use onigokko_world::activity::State;
use onigokko_world::scene::{Color, FittedModel, Gait, Light, Prefab};
use onigokko_world::space::{Category, Motion};

use super::palette::linear;
use super::surfaces;
use crate::failure::Result;
use crate::level_looks::{LevelAir, as_worn};
use crate::loaded::LoadedScene;
use crate::shapes;
use onigokko_model::Material;
use onigokko_world::Pose;
use onigokko_world::space::{Part, Parts, Shape};

/// What is fixed, and whose top is this near to a height of 0, is the ground.
const GROUND_LEVEL: f32 = 0.1;

pub struct SceneModels {
    pub scene: Arc<Scene>,
    /// One for each prefab.
    pub parts: Vec<PrefabLook>,
    /// The states that are not idle, and what plays in each.
    pub roles: Vec<(State, Role)>,
    pub air: Option<LevelAir>,
    uploaded: Vec<ModelId>,
}

/// All that a frame needs of a prefab, close together.
pub struct PrefabLook {
    /// `None` where it is not drawn.
    pub variant: Option<ModelVariant>,
    pub color: Option<Color>,
    pub light: Option<Light>,
    /// Only a level has a list, however short.
    pub lamps: Option<Arc<[onigokko_render::Light]>>,
    pub casts_a_shadow: bool,
    pub is_fixed: bool,
    pub is_ground: bool,
    /// It has words on it.
    pub is_lettered: bool,
    /// The scene names its `idle` clip, so it plays even on a prop.
    pub idles: bool,
    /// Rules play clips on it.
    pub is_played: bool,
}

impl PrefabLook {
    fn new((prefab, variant): (&Prefab, Option<ModelVariant>)) -> Self {
        let look = &prefab.look;
        Self {
            variant,
            color: look.color,
            light: look.light,
            lamps: None,
            casts_a_shadow: look.shadow,
            is_fixed: prefab.motion == Some(Motion::Fixed),
            is_ground: prefab.category != Category::WATER
                && prefab.mesh.is_none()
                && (prefab.pose.pos.y + prefab.size.y).abs() < GROUND_LEVEL,
            is_lettered: look.text.is_some(),
            is_played: look.model.as_ref().is_some_and(|it| !it.rigging.played.is_empty()),
            idles: (look.model.iter().flat_map(|it| &it.rigging.clips))
                .any(|(role, clip)| role == Role::Idle.name() && clip.is_some()),
        }
    }
}

pub struct ModelVariant {
    pub model: ModelId,
    pub entity_from_model: Affine3A,
    /// Metres in one of the model's units.
    pub scale: f32,
    pub rig: Arc<Rig>,
    /// The ground that one loop of its walk covers, in the model's units. With none, the walk
    /// plays at its own pace.
    pub stride: Option<f32>,
}

impl ModelVariant {
    fn plain(model: ModelId, size: Vec3) -> Self {
        Self {
            model,
            entity_from_model: Affine3A::from_scale(size),
            scale: 1.0,
            rig: Arc::default(),
            stride: None,
        }
    }
}

/// A model as some prefabs want it. Most want one the same way, and share it.
#[derive(PartialEq)]
struct VariantRequest {
    index: usize,
    yaw: f32,
    choices: Choices,
    /// The scene gives it a `color`.
    is_colored: bool,
}

impl VariantRequest {
    fn new(prefab: &Prefab, &FittedModel { index, yaw, ref rigging, .. }: &FittedModel) -> Self {
        let clips = rigging.clips.iter();
        let choices = Choices {
            purpose: match prefab.mover.map(|mover| mover.gait) {
                Some(Gait::Walks) => Purpose::Character,
                Some(Gait::Rolls) => Purpose::Vehicle,
                _ => Purpose::Other,
            },
            clips: clips
                .filter_map(|(role, clip)| Some((Role::named(role)?, clip.clone())))
                .collect(),
            extras: rigging.played.clone(),
            wheels: rigging.wheels.clone(),
            keeps_root_motion: rigging.keeps_root_motion,
        };
        Self { index, yaw, choices, is_colored: prefab.look.is_color_written }
    }

    fn fill(&self, assets: &mut dyn Assets, model: &Model) -> Result<(ModelId, Arc<Rig>)> {
        let (rig, model) = Rig::new(model, &self.choices);
        let clips = Vec::from_iter(0..model.clips.len());
        Ok((assets.add_prepared(&Prepared::new(model, &clips))?, Arc::new(rig)))
    }
}

impl SceneModels {
    pub fn new(assets: &mut dyn Assets, loaded: &LoadedScene) -> Result<Self> {
        let (mut requests, mut models) = (Vec::new(), Vec::new());
        let levels = loaded.levels();
        assets.set_occlusion(levels.map(|it| &it.occlusion))?;
        for prefab in loaded.scene.prefabs.iter().filter(|it| it.look.visible) {
            let Some(fitted) = prefab.look.model.as_ref().filter(|it| !it.is_a_level) else {
                continue;
            };
            let request = VariantRequest::new(prefab, fitted);
            if !requests.contains(&request) {
                models.push(
                    request.fill(assets, &as_worn(&loaded.models[fitted.index], prefab, fitted))?,
                );
                requests.push(request);
            }
        }

        // Shapes are added last and from the end, so that the ground is drawn behind what hides it.
        let mut plain = HashMap::new();
        let (mut variants, mut compounds) = (Vec::new(), Vec::new());
        for prefab in loaded.scene.prefabs.iter().rev() {
            let look = &prefab.look;
            variants.push(match look.model {
                _ if !look.visible => None,
                Some(FittedModel { is_a_level: true, .. }) => None,
                Some(ref fitted @ FittedModel { scale, stride, .. }) => {
                    let request = VariantRequest::new(prefab, fitted);
                    let place = requests.iter().position(|filled| *filled == request);
                    let (model, rig) = models[place.expect("every request was filled")].clone();
                    Some(ModelVariant {
                        model,
                        entity_from_model: fitted.entity_from_model(),
                        scale,
                        stride: stride.or(rig.stride).filter(|&stride| stride > 0.0),
                        rig,
                    })
                }
                None if prefab.has::<Parts>() || prefab.shape == Shape::Ring => {
                    let (plain, images) = surfaces::material(look.surface);
                    let paint = |color: Option<[u8; 3]>| match color {
                        Some(own) => Material {
                            color: linear(Color(own)).extend(1.0),
                            takes_tint: false,
                            ..plain.clone()
                        },
                        None => plain.clone(),
                    };
                    let whole = [Part::new(prefab.shape, prefab.size, Pose::IDENTITY)];
                    let mesh =
                        shapes::compound(prefab.get::<Parts>().map_or(&whole, |it| &it.0), paint);
                    let model =
                        assets.add_prepared(&Prepared::new(Model::rigid(mesh, images), &[]))?;
                    compounds.push(model);
                    Some(ModelVariant::plain(model, Vec3::ONE))
                }
                None => {
                    let key = (prefab.shape, look.surface);
                    if let Entry::Vacant(slot) = plain.entry(key) {
                        let (material, images) = surfaces::material(look.surface);
                        let model = Model::rigid(shapes::mesh(prefab.shape, material), images);
                        slot.insert(assets.add_prepared(&Prepared::new(model, &[]))?);
                    }
                    Some(ModelVariant::plain(plain[&key], prefab.size))
                }
            });
        }
        let mut parts: Vec<_> = loaded
            .scene
            .prefabs
            .iter()
            .zip(variants.into_iter().rev())
            .map(PrefabLook::new)
            .collect();
        for level in levels.iter().flat_map(|it| &it.models) {
            let Some(prepared) = &level.prepared else { continue };
            let model = *compounds.push_mut(assets.add_prepared(prepared)?);
            for &number in &level.prefabs {
                parts[number].lamps = Some(Arc::clone(&level.lamps));
                parts[number].variant =
                    loaded.scene.prefabs[number].look.model.as_ref().map(|fitted| ModelVariant {
                        entity_from_model: fitted.entity_from_model(),
                        scale: fitted.scale,
                        ..ModelVariant::plain(model, Vec3::ONE)
                    });
            }
        }
        let uploaded = models
            .into_iter()
            .map(|(id, _)| id)
            .chain(plain.into_values())
            .chain(compounds)
            .collect();
        let states = loaded.scene.registry.states().iter();
        let roles = states.filter_map(|&(state, role)| Some((state, Role::named(role)?)));
        let roles = roles.filter(|it| it.1 != Role::Idle).collect();
        Ok(Self {
            scene: Arc::clone(&loaded.scene),
            parts,
            roles,
            air: levels.map(|it| it.air),
            uploaded,
        })
    }

    pub fn remove(self, assets: &mut dyn Assets) {
        self.uploaded.into_iter().for_each(|model| assets.remove_model(model));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_scene_can_name_a_clip_for_every_role() {
        assert_eq!(onigokko_world::scene::ROLES, super::Role::ALL.map(super::Role::name));
    }
}
