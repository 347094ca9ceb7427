//! Creates a scene's GPU resources on any thread, while the renderer keeps drawing another scene.
//!
//! A [`Stager`] does the slow work: it builds mipmaps, creates buffers and images, fills staging
//! buffers and compiles pipelines. The frames then only submit the copies, a few at a time.

use std::collections::HashSet;
use std::sync::Arc;

use onigokko_gpu::{Gpu, Pass, Result, Uploads};

use crate::level_maps::LevelMaps;
use crate::model::GpuModel;
use crate::model_data::Prepared;
use crate::occlusion::Occlusion;
use crate::pipelines::{Layouts, MeshStyle, Pipelines};

/// The parts of a scene that are uploaded to the GPU.
pub struct SceneContent<'a> {
    /// The models, in drawing order.
    pub models: Vec<&'a Prepared>,
    /// `None` if the scene has no level.
    pub occlusion: Option<&'a Occlusion>,
}

/// Creates a scene's GPU resources for one renderer, on any thread. The default stager creates
/// nothing, and is for a [`Planner`](crate::Planner), which has no GPU.
#[derive(Default)]
pub struct Stager(pub(crate) Option<GpuStager>);

/// The parts of a renderer that staging needs.
pub(crate) struct GpuStager {
    pub gpu: Gpu,
    pub color_pass: Arc<Pass>,
    pub layouts: Arc<Layouts>,
    pub pipelines: Arc<Pipelines>,
    /// The styles of the models that the renderer already has. Some of those models stay for the
    /// new scene, which may need other pipelines for them.
    pub styles_in_use: HashSet<MeshStyle>,
}

/// A scene's GPU resources, for [`Assets::add_scene`](crate::Assets::add_scene).
pub struct StagedScene(pub(crate) Option<GpuScene>);

pub(crate) struct GpuScene {
    pub models: Vec<GpuModel>,
    pub level: Option<LevelMaps>,
    pub uploads: Uploads,
}

impl Stager {
    /// Creates the resources of `content`. This is slow, and never uses the GPU's queue.
    pub fn stage(self, content: &SceneContent<'_>) -> Result<StagedScene> {
        Ok(StagedScene(self.0.map(|stager| stager.stage(content)).transpose()?))
    }
}

impl GpuStager {
    pub fn stage(self, content: &SceneContent<'_>) -> Result<GpuScene> {
        let Self { gpu, color_pass, layouts, pipelines, styles_in_use: mut styles } = self;
        let mut uploads = Uploads::new(&gpu);
        let level =
            content.occlusion.map(|occlusion| LevelMaps::new(&gpu, occlusion, &mut uploads));
        let level = level.transpose()?;

        let mut models = Vec::with_capacity(content.models.len());
        for prepared in &content.models {
            let model = GpuModel::new(&gpu, &layouts, prepared, &mut uploads)?;
            styles.extend(model.parts.iter().map(|part| part.style));
            models.push(model);
        }

        for style in styles {
            pipelines.prepare(style, level.is_some(), &color_pass)?;
        }
        Ok(GpuScene { models, level, uploads })
    }
}

impl StagedScene {
    /// Submits one frame's share of the copies that fill the scene's buffers and textures. Returns
    /// true once none is left.
    pub fn upload_some(&mut self) -> Result<bool> {
        let Some(GpuScene { uploads, .. }) = &mut self.0 else { return Ok(true) };
        uploads.submit_some()?;
        Ok(uploads.is_done())
    }
}
