//! The player's input: the control model, tracked poses, settings, and the play space that brings
//! them into the world.
//!
//! [`Input`](crate::Input) gathers these for one tick. It is in `game`, because one of its commands
//! carries a scene.

mod action;
pub mod control;
mod devices;
mod guest;
mod keys;
pub mod lessons;
mod options;
mod play_space;
mod scheme;

pub use action::{Action, Actions};
pub(crate) use devices::STANDING_HEAD;
pub use devices::{DeviceInput, Hand, Side};
pub use guest::{Guest, GuestInput};
pub(crate) use keys::MAX_KEY_NAME_BYTES;
pub use keys::{Key, KeyArea, KeyEffect, KeyLabel, PanelKeys};
pub use options::{Comfort, Difficulty, Movement, NewGame, Turning};
pub use play_space::{Intent, Player, teleport_player};
pub use scheme::{ActionOptions, ControlScheme, Stick};
