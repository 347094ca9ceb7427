//! Tests the engine's loader and renderer with the game's own models.

mod banding;
mod border;
mod horde;
mod lamps;
mod levels;
mod models;
mod shimmer;
mod studio;
