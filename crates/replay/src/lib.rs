//! A run outside the program: scripts and recordings say what goes into the simulation, and
//! expectations, traces and plots say what came of it. All of it is bytes; files are the caller's.
#![forbid(unsafe_code)]

mod escape;
mod inputs;
mod judge;
mod plot;
pub mod recording;
pub mod script;
mod selector;
mod standing;
mod trace;

pub use escape::{json, xml};
pub use inputs::Inputs;
pub use judge::{Judge, Miss, Refusal};
pub use plot::Plot;
pub use recording::Recording;
pub use script::{LONGEST_RUN_SECONDS, Script};
pub use standing::Standing;
pub use trace::{Entity, Line, Trace};
