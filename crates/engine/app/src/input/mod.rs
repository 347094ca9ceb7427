//! Turns controllers, gamepads, the keyboard and the mouse into the shared control model.
//!
//! In every frame, each device is read into a [`DeviceInput`]. The [`InputMerger`] then combines
//! those into the controls of one player.

mod action_labels;
mod bare_hand;
pub mod controllers;
pub mod desk_hands;
mod device;
pub mod gamepad;
mod grip;
pub mod keyboard;
mod merger;
pub mod prompts;
mod pulse;
mod rumble;

pub use action_labels::action_labels;
pub use device::{DeviceInput, HandsInUse, MenuButtons, Sticks, pose_from_xr};
pub use grip::aim_from_grip;
pub use merger::{InputMerger, Sources};
pub use pulse::Pulse;
