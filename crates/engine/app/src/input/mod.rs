//! Devices into the control model. Each source is read afresh every frame, and then they are merged.

mod bare_hand;
pub mod controllers;
mod device;
pub mod gamepad;
pub mod keyboard;
mod merger;
pub mod prompts;
mod pulse;
mod rumble;

pub use device::{DeviceInput, MenuButtons, Sticks};
pub use device::{HandsInUse, pose};
pub use merger::InputMerger;
pub use pulse::Pulse;
