//! How the world answers in sound and touch. Like the picture, it only reads the simulation.

mod sound;
mod touch;

pub use sound::Soundscape;
pub use touch::Pulse;
