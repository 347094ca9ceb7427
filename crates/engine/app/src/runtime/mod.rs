//! Runs a game: the frame loops for the headset, the window and headless runs, and their
//! recordings.
//!
//! Start with `headset/mod.rs` for the OpenXR loop, and `game_loop/frame.rs` for the part of a
//! frame that all three loops share.

pub mod advice;
mod checkpoints;
mod game_loop;
pub mod harness;
mod headless;
pub mod headset;
mod history;
mod identity;
mod launch;
mod lead_in;
mod loading;
mod marks;
mod next_scene;
mod offline_sound;
mod offscreen;
mod pipeline_cache;
mod playback;
mod player;
pub mod record;
pub mod run;
pub mod scripted;
mod second_window;
pub mod shot;
mod stand_ins;
mod timeline;
mod title;
mod window;
mod window_screen;

pub use game_loop::{Driver, GameLoop};
pub use headless::Headless;
pub use launch::{Display, empty_frames, in_the_headset, unsaved_game_loop, watch};
pub use loading::{Progress, SceneAndFiles, load_scene};
pub use marks::{Mark, MarkKind, Survey};
pub use next_scene::FirstRun;
pub use offscreen::{Offscreen, OffscreenOptions};
pub use playback::Playback;
pub use player::{Player, seed_from_clock};
pub use title::Demo;
