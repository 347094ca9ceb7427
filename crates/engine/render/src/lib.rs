//! Draws a list of instances into one or two views, in one multiview pass.
//!
//! Each frame is first planned on the CPU: the [`Planner`] decides which instances are visible,
//! which cast shadows, and at what level of detail. The [`Renderer`] then records these passes:
//!
//! 1. A compute pass poses every joint.
//! 2. A top-down pass draws the grounding shadows, which fall straight down from objects.
//! 3. In a scene with a level, two passes draw the sun's shadow maps.
//! 4. The colour pass draws the views.
//! 5. For a runtime that needs an image for each eye, the views are copied into those.
//!
//! The number of draw calls depends on the number of models in use, not on their instances.
#![warn(missing_docs)]

mod assets;
mod baked_poses;
mod batch;
mod cascades;
mod cull;
mod draw_list;
mod frame;
mod instance;
mod lamp_shadows;
mod layout;
mod level_maps;
mod lights;
mod material;
mod model;
mod model_data;
mod normalized;
mod occlusion;
mod overlay;
mod passes;
mod picture;
mod pipelines;
mod plan;
mod renderer;
mod shadow;
mod staging;
mod statistics;
mod stereo_target;
mod sun;
mod targets;
mod view;

pub use assets::Assets;
pub use baked_poses::BakedPoses;
pub use cull::Frustums;
pub use draw_list::{
    Atmosphere, ClipTime, Cone, DrawList, Falloff, Instance, Light, ModelId, Posture, ScreenFade,
    Shadow,
};
pub use model_data::Prepared;
pub use occlusion::Occlusion;
pub use onigokko_gpu::{Error, Result};
pub use overlay::{Fill, OverlayVertex};
pub use picture::Picture;
pub use plan::{DrawStats, Planner};
pub use renderer::{GpuTimes, Output, Renderer, Target};
pub use staging::{SceneContent, StagedScene, Stager};
pub use statistics::pipeline_statistics;
pub use stereo_target::StereoTarget;
pub use targets::DEPTH_FORMAT;
pub use view::{Fov, NEAR, View};

/// The width and height of the glyph atlas, in texels.
pub const ATLAS_SIZE: [u32; 2] = [2048, 4096];
/// The atlas is written in square blocks that are this many texels wide.
pub const ATLAS_BLOCK: u32 = onigokko_gpu::COVERAGE_BLOCK;
