//! Draws a list of instances into one or two views, in one multiview pass.
//!
//! A frame is planned with no GPU: what is seen, what casts a shadow, and in how much detail. Then
//! come a compute pass that poses every joint, a top-down pass for grounding shadows, in a level a
//! pass from the sun, and the colour pass.
//! The number of draw calls depends on the models in use and not on their instances.
#![warn(missing_docs)]

mod assets;
mod batch;
mod cull;
mod draw_list;
mod frame;
mod instance;
mod layout;
mod lights;
mod material;
mod model;
mod model_data;
mod occlusion;
mod overlay;
mod passes;
mod picture;
mod pipelines;
mod plan;
mod renderer;
mod shadow;
mod statistics;
mod sun;
mod targets;
mod view;

pub use assets::Assets;
pub use cull::Sight;
pub use draw_list::{
    Atmosphere, ClipTime, Cone, DrawList, Instance, Light, ModelId, Posture, ScreenFade, Shadow,
};
pub use model_data::Prepared;
pub use occlusion::Occlusion;
pub use onigokko_gpu::{Error, Result};
pub use overlay::{Fill, OverlayVertex};
pub use picture::Picture;
pub use plan::{DrawStats, Planner};
pub use renderer::{GpuTimes, Output, Renderer, Target};
pub use statistics::pipeline_statistics;
pub use targets::DEPTH_FORMAT;
pub use view::{Fov, NEAR, View};

/// The atlas's width and height, in texels.
pub const ATLAS_SIZE: [u32; 2] = [2048, 4096];
/// The side of the squares in which the atlas is written, in texels.
pub const ATLAS_BLOCK: u32 = onigokko_gpu::COVERAGE_BLOCK;
