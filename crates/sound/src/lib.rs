//! Spatial sound and music, to a device or to memory. It knows nothing of the simulation.
//!
//! [`Mixer`] is the game's side. Everything in `sources` runs on the audio thread, as sounds
//! that kira plays for ever, so that neither side locks the other or allocates while playing.
//!
//! ```text
//! cues, hums ─── effects volume, reverb ─┐
//! night, drums ─ music volume ───────────┼─ limiter ─ master volume ─ device or memory
//! menu clicks ── effects volume ─────────┘
//! ```
#![forbid(unsafe_code)]

mod clip;
mod cue;
mod device;
mod graph;
mod head;
mod hum;
mod limiter;
mod mixer;
mod output;
mod sources;
mod voice;

pub use cue::Cue;
pub use device::check_device;
pub use graph::Volumes;
pub use hum::{Hum, Humming};
pub use mixer::Mixer;
