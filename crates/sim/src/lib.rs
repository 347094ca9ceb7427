//! The world, as a pure function of a scene, a seed and a list of inputs.
//!
//! Parse a [`Scene`], make a [`Sim`], and call [`Sim::step`] with one [`Input`] a tick. Nothing here
//! knows of devices, files or clocks. Angles are radians; only files speak degrees.
#![forbid(unsafe_code)]

pub mod activity;
pub mod behaviour;
pub mod control;
mod event;
mod input;
pub mod math;
pub mod night;
mod pacing;
pub mod player;
mod random;
pub mod scene;
mod sim;
mod snapshot;
pub mod space;
mod spawn;
mod world;

pub use event::{ContactPhase, Event};
pub use input::{Comfort, Command, Fresh, Hand, Input, Movement, Turning};
pub use math::Pose;
pub use pacing::Pacer;
pub use random::Random;
pub use scene::Scene;
pub use sim::Sim;
pub use snapshot::SnapshotError;
pub use world::{Id, Previous, World};

/// Goes up whenever the same inputs would give another state hash, so that an older recording is
/// played and not blamed. A test with a stored recording fails if this is forgotten.
pub const RULES: u32 = 2;
pub const TICKS_PER_SECOND: u32 = 90;
/// The length of a tick in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Metres a second, each second.
pub const GRAVITY: f32 = 9.8;

/// The nearest whole number of ticks.
pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}
