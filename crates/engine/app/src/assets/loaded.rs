//! A scene that is ready to be drawn.

use std::sync::{Arc, OnceLock};

use onigokko_audio::Clip;
use onigokko_model::Model;
use onigokko_world::{Scene, Sim};

use crate::assets::level_looks::LevelLooks;
use crate::assets::prefab_models::PrefabModels;
use crate::assets::sound_file::{Sound, decode_all};

/// A scene, and the model behind each of its measurements.
pub struct LoadedScene {
    pub scene: Arc<Scene>,
    pub models: Vec<Arc<Model>>,
    /// One for each that it names, unless that is missing.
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

    /// The first call is slow, and a run that draws nothing never makes it.
    pub fn levels(&self) -> Option<&LevelLooks> {
        self.levels.get_or_init(|| LevelLooks::new(&self.scene, &self.models)).as_ref()
    }

    /// As slow at first as [`Self::levels`].
    pub fn prefab_models(&self) -> &PrefabModels {
        self.prefab_models.get_or_init(|| PrefabModels::new(&self.scene, &self.models))
    }

    /// Its sounds, decoded. The first call is slow, and a run that is not heard never makes it.
    pub fn clips(&self) -> &Arc<[Option<Clip>]> {
        self.clips.get_or_init(|| decode_all(&self.sounds))
    }

    /// Does now what a frame would otherwise have to wait for.
    pub fn prepare(&self) {
        std::thread::scope(|threads| {
            threads.spawn(|| {
                self.prefab_models();
                self.levels();
                self.scene
                    .models
                    .iter()
                    .flat_map(|it| &it.geometry)
                    .for_each(|it| _ = it.compressed());
            });
            // A game makes its routes as it starts, and the scene keeps them for the next.
            Sim::new(Arc::clone(&self.scene), 0);
            self.clips();
        });
    }
}
