//! A small engine for OpenXR games whose runs replay exactly.
//!
//! A game implements [`Game`] for its rules, and hands an [`App`] its scenes, models, sounds and
//! [presenters](present::Presenter). All of `onigokko-world` is here too, so this is the one crate
//! that a game needs besides serde. `docs/your-own-game.md` goes through it step by step.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod anchor;
mod app;
mod check;
mod cli;
mod color;
mod diff;
mod doctor;
mod double_click;
mod edit;
mod embedded;
mod failure;
mod feedback;
mod film;
mod harness;
mod input;
mod inspect;
mod language;
mod lead_in;
mod level_looks;
mod listen;
mod load;
mod loaded;
mod lockstep;
mod manual;
mod menu;
mod new;
mod options;
mod output;
mod play;
mod prefab_models;
pub mod present;
mod record;
mod run;
mod schema;
mod scripted;
mod shapes;
mod shell_word;
mod shot;
mod simulate;
mod sound_file;
mod start;
mod stop;
mod store;
mod surfaces;
mod translation;
mod verify;
mod watch;
mod words;

pub use app::{App, Bot, InputSource, Scoring, Subcommand, TitleScreen};
pub use failure::{Failure, Result};
pub use harness::Harness;
pub use language::{Argument, Language, Messages};
pub use load::SceneSource;
pub use menu::MenuItem;
pub use onigokko_world::*;
pub use options::{Outputs, ShotOptions};
pub use play::Headless;
pub use store::{Score, Scores, Settings, Stored};
pub use {
    clap, epaint, onigokko_audio as audio, onigokko_render as render, onigokko_replay as replay,
};
