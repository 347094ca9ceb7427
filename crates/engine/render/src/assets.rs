//! How models and letters reach whatever draws or plans.

use onigokko_model::Model;

use crate::model_data::Prepared;
use crate::{ModelId, Occlusion, Result};

/// Whatever keeps the models and the atlas that draw lists refer to.
pub trait Assets {
    /// What is opaque is drawn in the order that it was added, and what blends from far to near.
    fn add_prepared(&mut self, model: &Prepared) -> Result<ModelId>;

    /// Prepares `model` with those of its `clips` that will play, and keeps it.
    fn add_model(&mut self, model: &Model, clips: &[usize]) -> Result<ModelId> {
        self.add_prepared(&Prepared::new(model.clone(), clips))
    }

    /// Instances of it are then not drawn.
    fn remove_model(&mut self, model: ModelId);

    /// With one, the scene has a level, and so the sun casts shadows too.
    fn set_occlusion(&mut self, occlusion: Option<&Occlusion>) -> Result<()>;

    /// Replaces a part of the image that [`Fill::Atlas`](crate::Fill::Atlas) reads, with a byte for
    /// each texel. The part is of whole [`ATLAS_BLOCK`](crate::ATLAS_BLOCK)s.
    fn write_atlas(&mut self, corner: [u32; 2], size: [u32; 2], texels: &[u8]) -> Result<()>;
}
