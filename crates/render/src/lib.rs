//! Draws a list of instances into one or two views, in one multiview pass.
//!
//! A frame is a compute pass that poses every joint, a top-down pass for grounding shadows, and the
//! colour pass. The number of draw calls depends on the models in use and not on their instances.

mod batch;
mod draw_list;
mod frame;
mod layout;
mod material;
mod model;
mod overlay;
mod picture;
mod pipelines;
mod renderer;
mod shadow;
mod view;

pub use draw_list::{Atmosphere, ClipTime, DrawList, Instance, Light, Posture, Shadow, Veil};
pub use model::ModelId;
pub use onigokko_gpu::{Error, Result};
pub use overlay::{Fill, OverlayVertex};
pub use picture::Picture;
pub use renderer::{DEPTH_FORMAT, Output, Renderer, Target};
pub use view::{Fov, NEAR, View};
