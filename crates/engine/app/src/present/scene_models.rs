//! A scene's models and shapes on the GPU, and how each prefab wears one.

use std::sync::Arc;

use onigokko_model::Role;
use onigokko_render::{Assets, ModelId};
use onigokko_world::Scene;
use onigokko_world::activity::State;
use onigokko_world::scene::{Color, Light, Prefab};
use onigokko_world::space::{Category, Motion};

use crate::assets::level_looks::LevelAir;
use crate::assets::loaded::LoadedScene;
use crate::assets::prefab_models;
use crate::failure::Result;

pub type ModelVariant = prefab_models::ModelVariant<ModelId>;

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
    /// How far it reaches from its entity. `None` if it counts even out of sight, as a lamp does.
    pub reach: Option<f32>,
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
            reach: None,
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

impl SceneModels {
    pub fn new(assets: &mut dyn Assets, loaded: &LoadedScene) -> Result<Self> {
        let (prefabs, models, levels) =
            (&loaded.scene.prefabs, loaded.prefab_models(), loaded.levels());
        assets.set_occlusion(levels.map(|it| &it.occlusion))?;
        let uploaded = models.prepared.iter().map(|it| assets.add_prepared(it));
        let mut uploaded = uploaded.collect::<std::result::Result<Vec<_>, _>>()?;
        let variants =
            models.variants.iter().map(|it| it.as_ref().map(|it| it.with(uploaded[it.model])));
        let mut parts = Vec::from_iter(prefabs.iter().zip(variants).map(PrefabLook::new));
        for (part, variant) in parts.iter_mut().zip(&models.variants) {
            // No room is kept for the live joints of wheels.
            let variant =
                variant.as_ref().filter(|it| part.light.is_none() && it.rig.wheels.is_none());
            part.reach = variant.map(|it| models.prepared[it.model].reach(it.entity_from_model));
        }
        for level in levels.iter().flat_map(|it| &it.models) {
            let Some(prepared) = &level.prepared else { continue };
            let model = *uploaded.push_mut(assets.add_prepared(prepared)?);
            for &number in &level.prefabs {
                let fitted = prefabs[number].look.model.as_ref();
                parts[number].lamps = Some(Arc::clone(&level.lamps));
                parts[number].variant =
                    fitted.map(|it| ModelVariant::fitted(model, it, Arc::default()));
            }
        }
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
