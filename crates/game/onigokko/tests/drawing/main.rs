//! The game's own models, through the engine's loader and renderer.

mod border;
mod horde;
mod levels;
mod models;
