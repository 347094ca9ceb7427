//! A scripted headset, two controllers and a gamepad in front of real Monado.
//!
//! `cargo xtask test` starts the test binary in a [`sandbox`], where a test makes a [`Rig`], runs the
//! game under it and moves its devices. `docs/development.md` has an example.

#![cfg(target_os = "linux")]
#![forbid(unsafe_code)]

mod devices;
mod faults;
mod gamepad;
mod home;
mod log;
mod packet;
mod process;
mod remote;
mod rig;
pub mod sandbox;
mod screen;
mod service;
mod simulated;
mod validation;
mod wait;

pub use devices::{Controller, Eye, Fov, Pose};
pub use faults::{Fault, Faults};
pub use gamepad::{Axis, Button, Gamepad};
pub use home::installed_monado;
pub use process::{Process, terminate};
pub use rig::{FRAME_STARTS, FocusThief, Options, Rig, built, game_binary};
pub use screen::DISPLAY;
pub use simulated::{Display, SimulatedHeadset};
pub use validation::{Layer, ensure_validated, validation_messages};
pub use wait::wait_for;
