//! Presentation: turns the world into pictures, sounds and haptic pulses.
//!
//! This module reads the simulation and never writes to it. A game adds its own visuals and sounds
//! by implementing [`Presenter`].

mod atlas;
mod built_in;
mod cameras;
mod composer;
mod debug;
mod effects;
mod entities;
mod faces;
mod flat_shape;
mod free_camera;
mod handling;
mod line_batch;
mod looks;
mod moment;
mod overlays;
pub mod palette;
mod panels;
mod pointers;
mod posture;
mod preload;
mod presenter;
mod props;
mod rules;
mod scene_models;
mod screen_shapes;
mod sign_text;
mod sky;
mod sound_captions;
mod soundscape;
mod styles;
mod timings;
mod typesetter;
mod ui;
mod viewer;

pub(crate) use built_in::{BuiltIn, CLICK};
pub(crate) use cameras::Orbit;
pub(crate) use composer::Composer;
pub use effects::{Effect, Effects};
pub use flat_shape::{FlatShape, Text};
pub use line_batch::LineBatch;
pub(crate) use looks::Looks;
pub use moment::Moment;
pub(crate) use moment::world_from_play;
pub(crate) use overlays::{Notice, NoticeKind, Overlays};
pub use presenter::{Frame, Presenter};
pub use props::Prop;
pub use styles::{Style, Styles};
pub(crate) use timings::FrameStats;
pub use typesetter::TextStyle;
pub(crate) use typesetter::Typesetter;
pub use ui::{BODY, Sheet, Ui};
pub use viewer::{HandPose, Viewer, Viewpoint};
pub(crate) use viewer::{Intensities, flat_view};

pub use self::soundscape::Soundscape;
pub use crate::input::Pulse;
pub use crate::input::prompts::{Device, Prompts};
pub use crate::words::capitalised;
pub(crate) use free_camera::free_camera;
pub(crate) use screen_shapes::ScreenShapes;
