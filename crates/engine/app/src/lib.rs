//! A small engine for OpenXR games whose runs replay exactly.
//!
//! A game implements [`Game`] for its rules, and hands an [`App`] its scenes, models, sounds and
//! [presenters](present::Presenter). The parts of `onigokko-world` that a game uses are re-exported,
//! so this is the only crate that a game needs besides serde. `docs/your-own-game.md` goes through
//! it step by step.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod assets;
mod commands;
mod exported;
mod failure;
mod input;
mod language;
mod options;
mod output;
pub mod present;
mod runtime;
mod settings;
mod stop;
mod task;
mod translation;
mod ui;
mod words;

pub use app::{App, Bot, GuestSource, InputSource, Scoring, Subcommand, TitleScreen};
pub use assets::SceneSource;
pub use failure::{Failure, Result};
pub use language::{Argument, Language, Messages};
pub use options::{Outputs, ShotOptions, size as parse_size};
pub use runtime::harness::Harness;
pub use runtime::{Headless, Offscreen, OffscreenOptions};
pub use settings::{Score, Scores, Settings, Stored};
pub use ui::MenuItem;
pub use {
    clap, epaint, onigokko_audio as audio, onigokko_render as render, onigokko_replay as replay,
};

// What a game needs of the simulation, by topic. The rest of `onigokko-world` serves only the
// engine's own crates.

// Defining a game.
pub use onigokko_world::{
    ComponentOptions, Data, Game, Outcome, Referee, Registry, Sandbox, Stages, StatusValues, Tick,
    TypeRegistry, key_table,
};
// Entities and events.
pub use onigokko_world::{
    AnyEvent, Event, Events, Id, IdMap, PrefabId, Previous, Scene, Start, World, activity, scene,
};
// The engine's systems and queries.
pub use onigokko_world::{joint, navigation, physics, player, routes, rules, space};
// The player's input and choices.
pub use onigokko_world::{
    Action, ActionOptions, Actions, Comfort, Command, DeviceInput, Difficulty, Guest, GuestInput,
    Hand, Input, Movement, NewGame, Stick, Turning, control,
};
// A game's own steps for test scripts.
pub use onigokko_world::{Place, ScriptStep, Shooting, StepKind, StepPlan, StepStatus, StepTarget};
// Running a simulation, as a test or a bot does.
pub use onigokko_world::{Checkpoint, Sim, SnapshotError, invariants};
// Maths, time, random numbers and pooled lists.
pub use onigokko_world::{
    DT, GRAVITY, Pose, Random, Scratch, TICKS_PER_SECOND, Track, glam, math, seconds_at, tick_at,
    ticks,
};
