//! Routes over a navigation mesh of rectangles, made from whatever is fixed.
//!
//! The ground is a quadtree. Where it is open, a square of any size is one rectangle; elsewhere a
//! tile of cells is tested by the rules that walkers move by. So a level 2 km across costs little
//! more than its buildings, and a change costs only its tiles.
//!
//! A mesh is derived from the obstacles, and is the same however it came to be made. So it is a
//! cache, and all that is saved is how far it lags behind them.

mod build;
mod goals;
mod graph;
mod maps;
mod obstacles;
mod routes;
mod search;
mod tile;
mod work_budget;

pub(crate) use maps::{Lag, Maps, StartingMeshes};
pub use routes::{Foothold, Routes};
