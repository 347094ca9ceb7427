//! The world, as a pure function of a scene, a seed and a list of inputs.
//!
//! Parse a [`Scene`], make a [`Sim`], and call [`Sim::step`] with one [`Input`] a tick. Nothing here
//! knows of devices, files or clocks. Angles are radians; only files speak degrees.
//!
//! A [`Behaviour`] adds a component and a system of your own.
#![forbid(unsafe_code)]

pub mod activity;
pub mod behaviour;
pub mod control;
mod event;
mod extension;
mod input;
pub mod math;
pub mod night;
mod pacing;
pub mod player;
mod random;
pub mod scene;
mod scratch;
mod sim;
mod snapshot;
pub mod space;
mod spawn;
mod world;

pub use event::{ContactPhase, Event};
pub use extension::{Behaviour, Behaviours, Tick};
pub use input::{Comfort, Command, Fresh, Hand, Input, Movement, Turning};
pub use math::Pose;
pub use pacing::Pacer;
pub use random::Random;
pub use scene::Scene;
pub use scratch::Scratch;
pub use sim::Sim;
pub use snapshot::{SnapshotError, describe_rules_3};
pub use spawn::Source;
pub use world::{Id, Previous, World};

/// Goes up whenever the same inputs would give another state hash, so that an older recording is
/// played and not blamed. A test with a stored recording fails if this is forgotten.
pub const RULES: u32 = 4;
pub const TICKS_PER_SECOND: u32 = 90;
/// The length of a tick in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Metres a second, each second.
pub const GRAVITY: f32 = 9.8;

/// The nearest whole number of ticks.
pub const fn ticks(seconds: f32) -> u32 {
    // The cast rounds down. `round` would be a call into libm, for each oni in each tick.
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as u32
}

/// The tick that is nearest to a moment of a run.
pub fn tick_at(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// The moment of a tick, in seconds.
pub fn seconds_at(tick: u64) -> f64 {
    tick as f64 / f64::from(TICKS_PER_SECOND)
}
