//! The real binary, with no headset: its commands, files and pictures.

mod bench;
mod commands;
mod differences;
mod docs;
mod hardship;
mod lockstep;
mod models;
mod names;
mod night;
mod outputs;
mod picture_tests;
mod pictures;
mod program;
mod recordings;
mod scenarios;
mod scene_files;
mod schema;
mod shrinking;
mod verdicts;
