//! A scene's models and shapes on the GPU, and the data needed to draw each prefab.

use std::sync::Arc;

use onigokko_model::Role;
use onigokko_render::{Assets, BakedPoses, ModelId, StagedScene};
use onigokko_world::Scene;
use onigokko_world::activity::State;
use onigokko_world::scene::{Color, Gait, Light, Prefab};
use onigokko_world::space::{Category, Motion};

use crate::assets::level_looks::LevelAtmosphere;
use crate::assets::loaded::LoadedScene;
use crate::assets::{clip_roles, prefab_models};
use crate::failure::Result;

pub type ModelVariant = prefab_models::ModelVariant<ModelId>;

/// A prefab counts as ground if its top is within this distance of y = 0, in metres.
const GROUND_TOLERANCE: f32 = 0.1;

/// The uploaded models of one scene.
pub struct SceneModels {
    pub scene: Arc<Scene>,
    /// Indexed by `PrefabId`.
    pub prefab_looks: Vec<PrefabLook>,
    /// The animation role of each activity state. A state that is not listed plays the idle clip.
    pub roles: Vec<(State, Role)>,
    /// `None` if the scene has no level.
    pub level_atmosphere: Option<LevelAtmosphere>,
    /// The most slots in the pose of any model that has a face.
    pub largest_face_pose: usize,
    uploaded: Vec<ModelId>,
}

/// Everything that drawing needs from a prefab, packed together for the per-entity loop.
pub struct PrefabLook {
    /// `None` if the prefab is not drawn.
    pub variant: Option<ModelVariant>,
    /// The radius of a bounding sphere around the entity's origin, in metres. `None` if the entity
    /// must never be culled, such as a lamp, which lights the view from outside it.
    pub cull_radius: Option<f32>,
    pub color: Option<Color>,
    pub light: Option<Light>,
    /// The lamps in a level's model file. `Some` for a level, even one without lamps.
    pub level_lamps: Option<Arc<[onigokko_render::Light]>>,
    pub casts_shadow: bool,
    pub is_fixed: bool,
    /// Whether the prefab is a floor at y = 0, which receives shadows in passthrough.
    pub is_ground: bool,
    /// Whether the prefab has text written on it, like a sign.
    pub has_text: bool,
    /// Whether the scene names an `idle` clip, which then plays even without an `Activity`.
    pub has_idle_clip: bool,
    /// Whether any of the scene's rules plays a clip on this prefab.
    pub has_rule_clips: bool,
    /// The model's baked clips, if it has a face or wheels, which are posed on the CPU.
    pub poses: Option<BakedPoses>,
    /// The prefab's height in metres, if its model has a face.
    pub height_with_face: Option<f32>,
    /// Whether the prefab is a character that comes in several copies, which then differ.
    pub is_one_of_many: bool,
}

impl PrefabLook {
    /// Collects what drawing needs from `prefab`, given its uploaded model and its culling radius.
    fn new(prefab: &Prefab, variant: Option<ModelVariant>, cull_radius: Option<f32>) -> Self {
        let look = &prefab.look;
        let top = prefab.pose.pos.y + prefab.size.y;
        let mut named_clips = look.model.iter().flat_map(|model| &model.rigging.clips);
        let has_face = variant.as_ref().is_some_and(|variant| variant.rig.face.is_some());
        let is_a_character = prefab.mover.is_some_and(|mover| mover.gait == Gait::Walks);
        Self {
            poses: None,
            height_with_face: has_face.then_some(prefab.size.y),
            // A `count` of 0 means that the copies are spawned during play.
            is_one_of_many: is_a_character && look.model.is_some() && prefab.count != 1,
            variant,
            cull_radius,
            color: look.color,
            light: look.light,
            level_lamps: None,
            casts_shadow: look.shadow,
            is_fixed: prefab.motion == Some(Motion::Fixed),
            // The ground is anything with its top at about y = 0, except water and triangle meshes.
            is_ground: prefab.category != Category::WATER
                && prefab.mesh.is_none()
                && top.abs() < GROUND_TOLERANCE,
            has_text: look.text.is_some(),
            has_idle_clip: named_clips.any(|(role, clip)| role == "idle" && clip.is_some()),
            has_rule_clips: look
                .model
                .as_ref()
                .is_some_and(|model| !model.rigging.played.is_empty()),
        }
    }

    /// Whether the prefab is a level: a model file that is a whole environment to walk in.
    pub fn is_level(&self) -> bool {
        self.level_lamps.is_some()
    }
}

impl SceneModels {
    /// Adds the scene's models, and its levels' occlusion, to `assets`. `preloaded` holds their GPU
    /// resources if those were created in advance. Otherwise this creates them, which is slow.
    pub fn new(
        assets: &mut dyn Assets,
        loaded: &LoadedScene,
        preloaded: Option<StagedScene>,
    ) -> Result<Self> {
        let prefabs = &loaded.scene.prefabs;
        let models = loaded.prefab_models();
        let levels = loaded.levels();

        let content = loaded.gpu_content();
        let staged = match preloaded {
            Some(staged) => staged,
            None => assets.stager().stage(&content)?,
        };
        let uploaded = assets.add_scene(&content, staged)?;

        let mut prefab_looks = Vec::with_capacity(prefabs.len());
        for (prefab, variant) in prefabs.iter().zip(&models.variants) {
            let variant = variant.as_ref();
            // A lamp is never culled, because it can light the view from outside it. Nor is a vehicle,
            // because the draw list reserves no space for the wheel joints of culled instances.
            let cull_radius = variant
                .filter(|variant| prefab.look.light.is_none() && variant.rig.wheels.is_none())
                .map(|variant| models.prepared[variant.model].reach(variant.entity_from_model));
            let poses = variant
                .filter(|variant| variant.rig.face.is_some() || variant.rig.wheels.is_some())
                .map(|variant| BakedPoses::of(&models.prepared[variant.model]));
            let variant = variant.map(|variant| variant.with_model(uploaded[variant.model]));
            prefab_looks
                .push(PrefabLook { poses, ..PrefabLook::new(prefab, variant, cull_radius) });
        }

        // A level (a model that is a whole environment) is prepared separately from other models.
        let level_models = levels.iter().flat_map(|levels| &levels.models);
        let drawn_levels = level_models.filter(|level| level.prepared.is_some());
        for (level, &model) in drawn_levels.zip(&uploaded[models.prepared.len()..]) {
            for &index in &level.prefabs {
                let fitted = prefabs[index].look.model.as_ref();
                let look = &mut prefab_looks[index];
                look.level_lamps = Some(Arc::clone(&level.lamps));
                look.variant =
                    fitted.map(|fitted| ModelVariant::fitted(model, fitted, Arc::default()));
            }
        }

        // Map each of the game's states to the animation role that it plays. States that play the
        // idle are left out, because that is the default.
        let known_roles = clip_roles(&loaded.scene.registry);
        let states = loaded.scene.registry.states().iter();
        let roles = states.filter_map(|&(state, role)| Some((state, known_roles.named(role)?)));
        let with_faces = prefab_looks.iter().filter(|look| look.height_with_face.is_some());
        let face_poses = with_faces.filter_map(|look| Some(look.poses.as_ref()?.slot_count()));
        Ok(Self {
            largest_face_pose: face_poses.max().unwrap_or(0),
            scene: Arc::clone(&loaded.scene),
            prefab_looks,
            roles: roles.filter(|&(_, role)| role != Role::Idle).collect(),
            level_atmosphere: levels.map(|levels| levels.atmosphere),
            uploaded,
        })
    }

    /// Frees the uploaded models.
    pub fn remove(self, assets: &mut dyn Assets) {
        for model in self.uploaded {
            assets.remove_model(model);
        }
    }
}
