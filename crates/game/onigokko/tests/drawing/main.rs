//! Tests the engine's loader and renderer with the game's own models.

mod border;
mod horde;
mod levels;
mod models;
