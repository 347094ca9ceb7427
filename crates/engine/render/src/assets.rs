//! The interface for giving models and glyphs to a renderer or a planner.

use onigokko_model::Model;

use crate::model_data::Prepared;
use crate::staging::{SceneContent, StagedScene, Stager};
use crate::{ModelId, Occlusion, Result};

/// A store for the models and the glyph atlas that draw lists refer to.
pub trait Assets {
    /// Adds a model. Opaque models are drawn in the order that they were added, and blended models
    /// from far to near.
    fn add_prepared(&mut self, model: &Prepared) -> Result<ModelId>;

    /// Prepares and adds `model`. `clips` lists the indices of the clips that will be played.
    fn add_model(&mut self, model: &Model, clips: &[usize]) -> Result<ModelId> {
        self.add_prepared(&Prepared::new(model.clone(), clips))
    }

    /// Returns a stager, which can create the resources for [`Self::add_scene`] on another thread.
    fn stager(&self) -> Stager;

    /// Sets a scene's occlusion and adds its models, and returns their ids in order. `staged` must
    /// have been made from `content` by this store's [`Self::stager`].
    ///
    /// This is quick if [`StagedScene::upload_some`] has submitted all the copies.
    fn add_scene(
        &mut self,
        content: &SceneContent<'_>,
        staged: StagedScene,
    ) -> Result<Vec<ModelId>>;

    /// Removes a model. Any remaining instances of it are skipped.
    fn remove_model(&mut self, model: ModelId);

    /// Sets the ambient occlusion of the scene's level, which also enables the sun's shadows.
    /// `None` means that the scene has no level.
    fn set_occlusion(&mut self, occlusion: Option<&Occlusion>) -> Result<()> {
        let content = SceneContent { models: Vec::new(), occlusion };
        let staged = self.stager().stage(&content)?;
        self.add_scene(&content, staged).map(drop)
    }

    /// Replaces a rectangle of the atlas that [`Fill::Atlas`](crate::Fill::Atlas) reads, with one
    /// byte per texel. `corner` and `size` must be multiples of
    /// [`ATLAS_BLOCK`](crate::ATLAS_BLOCK).
    fn write_atlas(&mut self, corner: [u32; 2], size: [u32; 2], texels: &[u8]) -> Result<()>;
}
