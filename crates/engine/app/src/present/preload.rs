//! Brings the next scene onto the GPU while frames keep showing the current one.

use std::sync::Arc;

use onigokko_render::{Assets, StagedScene};
use onigokko_world::Scene;

use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::task::Task;

/// The GPU resources of at most one scene that is not shown yet.
#[derive(Default)]
pub struct Preload {
    /// The scene whose resources a thread is creating.
    staging: Option<(Arc<Scene>, Task<onigokko_render::Result<StagedScene>>)>,
    /// The scene whose resources have been created. Their data may still be uploading.
    staged: Option<(Arc<Scene>, StagedScene)>,
}

impl Preload {
    /// Does one frame's share of uploading `loaded`. Returns true once all of it is uploaded.
    pub fn advance(&mut self, assets: &dyn Assets, loaded: &Arc<LoadedScene>) -> Result<bool> {
        // Let any staging thread finish first, even if its scene is no longer the wanted one.
        if let Some((scene, task)) = &self.staging {
            let Some(outcome) = task.poll() else { return Ok(false) };
            let scene = Arc::clone(scene);
            self.staging = None;
            self.staged = Some((scene, outcome?));
        }

        if let Some((scene, staged)) = &mut self.staged
            && Arc::ptr_eq(scene, &loaded.scene)
        {
            return Ok(staged.upload_some()?);
        }

        let stager = assets.stager();
        let to_stage = Arc::clone(loaded);
        let task = Task::spawn(move || stager.stage(&to_stage.gpu_content()));
        self.staging = Some((Arc::clone(&loaded.scene), task));
        self.staged = None;
        Ok(false)
    }

    /// Removes and returns the resources of `scene`, if they exist.
    pub fn take(&mut self, scene: &Arc<Scene>) -> Option<StagedScene> {
        let (_, staged) =
            self.staged.take_if(|(staged_scene, _)| Arc::ptr_eq(staged_scene, scene))?;
        Some(staged)
    }
}

impl Drop for Preload {
    /// Waits for the thread, which must not keep the Vulkan device alive after its OpenXR runtime
    /// has gone.
    fn drop(&mut self) {
        if let Some((_, task)) = self.staging.take() {
            task.join();
        }
    }
}
