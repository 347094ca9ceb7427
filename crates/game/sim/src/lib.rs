//! Onigokko's rules, on the engine's world.
//!
//! It also gives all of `onigokko-world`, so a game that builds on these rules needs only this crate.
#![forbid(unsafe_code)]

pub mod behaviour;
pub mod category;
mod event_needs;
mod game;
pub mod kinds;
mod migrations;
pub mod night;
mod returning;
pub mod state;

pub use game::Onigokko;
pub use onigokko_world::*;
