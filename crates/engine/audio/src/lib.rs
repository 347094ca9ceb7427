//! Spatial sound and music, to a device or to memory. It knows nothing of the simulation.
//!
//! [`Mixer`] is the game's side. Everything in `sources` runs on the audio thread, as sounds
//! that kira plays for ever, so that neither side locks the other or allocates while playing.
//!
//! ```text
//! cues, loops ── effects volume, reverb ─┐
//! ambience, drums ─ music volume ────────┼─ limiter ─ master volume ─ device or memory
//! menu clicks ── effects volume ─────────┘
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod bank;
mod clip;
mod cue;
mod decoder;
mod device;
mod graph;
mod head;
mod limiter;
mod looping;
mod mixer;
mod music;
mod output;
mod sources;
mod voice;

pub use bank::Bank;
pub use clip::Clip;
pub use cue::{Cue, Rank};
pub use device::check_device;
pub use graph::Volumes;
pub use looping::LoopSound;
pub use mixer::Mixer;
pub use music::{Call, Drummer, Music, Wind};
