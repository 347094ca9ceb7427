//! Routes over a navigation mesh of rectangles, made from whatever is fixed.
//!
//! The ground is a quadtree. Where it is open, a square of any size is one rectangle; elsewhere a
//! tile of cells is tested by the rules that walkers move by. So a level 2 km across costs little
//! more than its buildings, and a change costs only its tiles.
//!
//! All of it is derived from the world, and is the same however it came to be made. So it is a
//! cache: never saved, and never part of a result.

mod build;
mod goals;
mod graph;
mod routes;
mod search;
mod tile;

pub(crate) use build::NavMesh;
pub use routes::{Foothold, Routes};
