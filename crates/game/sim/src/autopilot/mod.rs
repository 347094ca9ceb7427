//! Drives the car through the `drive` control, as a player does. The bot and the `drive_to` step of
//! test scripts share it.

mod drive_to;
mod recovery;
pub mod wheel;

pub(crate) use drive_to::register;
pub use recovery::Recovery;
