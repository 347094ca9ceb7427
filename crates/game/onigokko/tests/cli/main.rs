//! The real binary, with no headset: its commands, files and pictures.

mod bench;
mod commands;
mod debug_overlay;
mod differences;
mod docs;
mod hardship;
mod lockstep;
mod models;
mod names;
mod night;
mod outputs;
mod own_files;
mod picture_tests;
mod pictures;
mod program;
mod recording_checks;
mod recordings;
mod scenarios;
mod scene_files;
mod schema;
mod shrinking;
mod sounds;
mod steps;
mod two_players;
mod verdicts;
