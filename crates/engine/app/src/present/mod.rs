//! From the world to pictures, sounds and pulses. It reads the simulation and never writes it.

mod built_in;
mod composer;
mod debug;
mod effects;
mod figures;
mod front;
mod handling;
mod hands;
mod line_batch;
mod looks;
mod marks;
mod moment;
pub mod palette;
mod panels;
mod posture;
mod presenter;
mod props;
mod scene_models;
mod sky;
mod styles;
mod surfaces;
mod timings;
mod typesetter;
mod ui;
mod viewer;

pub(crate) use built_in::{BuiltIn, CLICK};
pub(crate) use composer::Composer;
pub use effects::{Effect, Effects};
pub(crate) use front::{Notice, Overlays};
pub use line_batch::LineBatch;
pub(crate) use looks::Looks;
pub use marks::{FlatShape, Text};
pub use moment::Moment;
pub(crate) use moment::world_from_play;
pub use presenter::{Frame, Presenter};
pub use props::Prop;
pub use styles::{Style, Styles};
pub(crate) use timings::Cost;
pub use typesetter::TextStyle;
pub use ui::{BODY, Sheet, Ui};
pub(crate) use viewer::flat_view;
pub use viewer::{HandPose, Viewer};

pub use crate::feedback::{Pulse, Soundscape};
pub use crate::input::prompts::Prompts;
pub use crate::words::capitalised;
