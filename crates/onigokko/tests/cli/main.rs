//! The real binary, with no headset: its commands, files and pictures.

mod commands;
mod docs;
mod models;
mod night;
mod pictures;
mod program;
mod recordings;
mod scenarios;
