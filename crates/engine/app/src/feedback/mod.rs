//! Sound and touch.

mod sound;
mod touch;

pub use sound::Soundscape;
pub use touch::Pulse;
