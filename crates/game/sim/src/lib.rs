//! The rules of Onigokko, built on the engine's world.
//!
//! The player defends a shrine's lanterns from oni (Japanese ogres). [`Onigokko`] lists the game's
//! features and systems, [`behaviour`] holds what entities do, and [`night`] runs a level.
//!
//! This crate re-exports all of `onigokko-world`, so a game that builds on these rules needs only
//! this crate.
#![forbid(unsafe_code)]

pub mod autopilot;
pub mod behaviour;
pub mod category;
pub mod controls;
mod event_needs;
mod game;
pub mod kinds;
mod migrations;
pub mod night;
mod panels;
pub mod put_away;
pub mod race;
mod returning;
pub mod state;
pub mod tag;

pub use game::Onigokko;
pub use onigokko_world::*;
