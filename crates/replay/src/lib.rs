//! A run as text: scripts say what goes into the simulation, and traces say what came of it.
#![forbid(unsafe_code)]

mod script;
mod trace;

pub use script::{LONGEST_RUN_SECONDS, Playback, Script};
pub use trace::{Entity, Line, Trace};
