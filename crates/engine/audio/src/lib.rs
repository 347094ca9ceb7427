//! Spatial sound and music, played on a device or rendered to memory. This crate knows nothing
//! about the simulation.
//!
//! The game talks to a [`Mixer`]. Everything in `sources` runs on the audio thread, as kira sounds
//! that never finish. That way neither thread locks the other, and neither allocates while playing.
//!
//! ```text
//! cues, loops ── effects volume, reverb ─┐
//! ambience, parts ─ music volume ────────┼─ limiter ─ master volume ─ device or memory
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
pub use device::{DeviceReport, DeviceSetting, HeadsetDevice, check_device};
pub use graph::Volumes;
pub use looping::LoopSound;
pub use mixer::Mixer;
pub use music::{Call, Music, Note, Part, Wind};
