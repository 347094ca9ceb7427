//! The part of a frame that the headset, the window and headless runs share.
//!
//! Each of those frame loops owns a [`GameLoop`] and calls it four times in a frame:
//!
//! 1. [`GameLoop::advance`] turns device input into simulation ticks, sound and haptics.
//! 2. [`GameLoop::viewer`] places the player's head and hands in the world.
//! 3. [`GameLoop::compose`] builds the draw list, which the caller renders.
//! 4. [`GameLoop::note_shown`] records what the frame cost.
//!
//! Start reading at `advance`, in `frame.rs`. `scene_change.rs` describes how scenes are loaded.

mod countdown;
mod devices;
mod driver;
mod frame;
mod frame_control;
mod menu_state;
mod presentation;
mod remembering;
mod requests;
mod scene_change;
mod seating;
mod showing;
mod switching;
mod taking_over;
#[cfg(test)]
mod tests;

pub use devices::{Sample, WindowSample};
pub use driver::Driver;
pub use frame::GameLoop;
