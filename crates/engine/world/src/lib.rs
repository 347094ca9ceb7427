//! The engine's deterministic simulation. The world is a pure function of a scene, a random seed
//! and a list of inputs.
//!
//! Implement [`Game`], parse a [`Scene`] with the game's [`Registry`], create a [`Sim`], and call
//! [`Sim::step`] with one [`Input`] per tick. This crate never touches devices, files or clocks.
//! Units are metres, seconds and radians, except that files give angles in degrees.
//!
//! ```
//! use onigokko_world::{Id, Input, Registry, Sandbox, Scene, Sim};
//!
//! let text = b"entity = [
//!     { kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] },
//!     { kind = 'block', pos = [0, 2, -3], body = 'dynamic' },
//! ]";
//! let scene = Scene::parse_with("drop", text, &mut |_| Ok(None), &Registry::of::<Sandbox>())?;
//! let mut sim = Sim::new(scene.into(), 0);
//! for _ in 0..180 {
//!     sim.step(&Input::default());
//! }
//! assert!(sim.world().pose(Id(3)).pos.y.abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod action;
pub mod activity;
mod built_in;
pub mod condition;
pub mod control;
mod events;
mod game;
mod hash;
mod id;
mod id_map;
mod input;
pub mod joint;
mod limits;
pub mod math;
mod pacing;
pub mod physics;
mod play_space;
pub mod player;
mod prefab;
mod random;
mod registry;
pub mod rules;
pub mod scene;
mod scratch;
mod sim;
pub mod space;
mod time;
mod tune;
mod type_map;
mod world;
pub mod zone;

pub use action::{Action, Actions};
pub use built_in::Sandbox;
pub use events::{AnyEvent, Event, Events};
pub use game::{
    Command, ENGINE_RULES, Game, Input, Outcome, Referee, Registry, Scene, Stages, Status,
    StatusValues, Tick,
};
pub use glam;
pub use id::{Id, PrefabId};
pub use id_map::IdMap;
pub use input::{Comfort, DeviceInput, Difficulty, Hand, Movement, NewGame, Turning};
pub use math::{GRAVITY, Pose};
pub use pacing::Pacer;
pub use random::Random;
pub use registry::{ComponentKeys, ComponentOptions, Data, TypeRegistry};
pub use scratch::Scratch;
pub use sim::{Checkpoint, Sim, SnapshotError};
pub use time::{DT, LONGEST_RUN_SECONDS, TICKS_PER_SECOND, read_tick, seconds_at, tick_at, ticks};
pub use world::{Previous, Start, World};
