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

// From the lowest layer to the highest. Each module uses only the ones before it.
mod base;

pub mod space;

pub mod navigation;

mod ecs;

mod input;

pub mod scene;

mod game;

pub mod attachment;

pub mod joint;

pub mod player;

pub mod physics;

pub mod rules;

mod sim;

pub mod invariants;

pub use base::math::{GRAVITY, Pose};
pub use base::{
    DT, Id, IdMap, LONGEST_RUN_SECONDS, PrefabId, Random, Scratch, TICKS_PER_SECOND, Track, math,
    read_tick, seconds_at, tick_at, ticks,
};
pub use ecs::{AnyEvent, Data, Event, Events, Previous, Start, World, activity};
pub use game::routing::routes;
pub use game::{
    Command, ENGINE_RULES, Game, Input, Outcome, Referee, Registry, Scene, Stages, StatusValues,
    Tick,
};
pub use game::{Place, ScriptStep, Shooting, StepKind, StepPlan, StepStatus, StepTarget};
pub use glam;
pub use input::{
    Action, ActionOptions, Actions, Comfort, DeviceInput, Difficulty, Guest, GuestInput, Hand,
    Movement, NewGame, Stick, Turning, control,
};
#[doc(hidden)]
pub use input::{ControlScheme, lessons};
pub use scene::{ComponentOptions, TypeRegistry};
pub use sim::{Checkpoint, Pacer, PreparedGames, Sandbox, Sim, SnapshotError};
