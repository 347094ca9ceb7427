//! A scene that is ready to be drawn.

use std::sync::{Arc, OnceLock};

use onigokko_audio::Clip;
use onigokko_model::Model;
use onigokko_render::SceneContent;
use onigokko_world::{Scene, Sim};

use crate::assets::level_looks::LevelLooks;
use crate::assets::prefab_models::PrefabModels;
use crate::assets::sound_file::{Sound, decode_all};

/// A scene with its models and sounds. The slow, derived data is computed on first use.
pub struct LoadedScene {
    pub scene: Arc<Scene>,
    /// One model for each of the scene's measurements.
    pub models: Vec<Arc<Model>>,
    /// One entry for each sound that the scene names. A missing sound is `None`.
    sounds: Vec<Option<Sound>>,
    clips: OnceLock<Arc<[Option<Clip>]>>,
    levels: OnceLock<Option<LevelLooks>>,
    prefab_models: OnceLock<PrefabModels>,
}

impl LoadedScene {
    pub fn new(scene: Arc<Scene>, models: Vec<Arc<Model>>, sounds: Vec<Option<Sound>>) -> Self {
        Self {
            scene,
            models,
            sounds,
            clips: OnceLock::new(),
            levels: OnceLock::new(),
            prefab_models: OnceLock::new(),
        }
    }

    /// The rendering data of the scene's levels. The first call is slow, and only drawing needs it.
    pub fn levels(&self) -> Option<&LevelLooks> {
        self.levels.get_or_init(|| LevelLooks::new(&self.scene, &self.models)).as_ref()
    }

    /// The prefabs' models, ready to upload. The first call is slow, and only drawing needs it.
    pub fn prefab_models(&self) -> &PrefabModels {
        self.prefab_models.get_or_init(|| PrefabModels::new(&self.scene, &self.models))
    }

    /// The scene's data to upload to the GPU. The list of models has the [`Self::prefab_models`]
    /// first, and then each model in [`Self::levels`] that has something to draw.
    pub fn gpu_content(&self) -> SceneContent<'_> {
        let level_models = self.levels().into_iter().flat_map(|levels| &levels.models);
        let drawn_levels = level_models.filter_map(|level| level.prepared.as_ref());
        SceneContent {
            models: self.prefab_models().prepared.iter().chain(drawn_levels).collect(),
            occlusion: self.levels().map(|levels| &levels.occlusion),
        }
    }

    /// The decoded sounds. The first call is slow, and only audio output needs it.
    pub fn clips(&self) -> &Arc<[Option<Clip>]> {
        self.clips.get_or_init(|| decode_all(&self.sounds))
    }

    /// Computes all the derived data in advance, so that no frame has to wait for it.
    pub fn prepare(&self) {
        std::thread::scope(|threads| {
            threads.spawn(|| {
                self.prefab_models();
                self.levels();
                for geometry in self.scene.models.iter().flat_map(|model| &model.geometry) {
                    // This caches the compressed triangles, which a recording stores.
                    _ = geometry.compressed();
                }
            });
            // This simulation is discarded. Starting it builds the navigation meshes, and the scene
            // caches them for the real simulation.
            Sim::new(Arc::clone(&self.scene), 0);
            self.clips();
        });
    }
}
