//! A small engine for OpenXR games whose runs replay exactly.
//!
//! A game implements [`Game`] for its rules, and hands an [`App`] its scenes, models, sounds and
//! [presenters](present::Presenter). All of `onigokko-world` is re-exported, so this is the only
//! crate that a game needs besides serde. `docs/your-own-game.md` goes through it step by step.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod assets;
mod commands;
mod failure;
mod input;
mod language;
mod options;
mod output;
pub mod present;
mod runtime;
mod settings;
mod stop;
mod translation;
mod ui;
mod words;

pub use app::{App, Bot, InputSource, Scoring, Subcommand, TitleScreen};
pub use assets::SceneSource;
pub use failure::{Failure, Result};
pub use language::{Argument, Language, Messages};
pub use onigokko_world::*;
pub use options::{Outputs, ShotOptions};
pub use runtime::Headless;
pub use runtime::harness::Harness;
pub use settings::{Score, Scores, Settings, Stored};
pub use ui::MenuItem;
pub use {
    clap, epaint, onigokko_audio as audio, onigokko_render as render, onigokko_replay as replay,
};
