//! What a frame does, whether it is for a headset or a window.

mod frame;
mod requests;
mod showing;

pub use frame::{Driver, GameLoop, Sample};
