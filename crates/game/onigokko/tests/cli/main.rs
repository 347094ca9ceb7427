//! The real binary, with no headset: its commands, files and pictures.

mod bench;
mod commands;
mod docs;
mod hardship;
mod models;
mod names;
mod night;
mod outputs;
mod picture_tests;
mod pictures;
mod program;
mod recordings;
mod scenarios;
mod verdicts;
