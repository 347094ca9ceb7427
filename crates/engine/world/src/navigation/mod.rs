//! Pathfinding on navigation meshes of rectangles, which are built from the fixed bodies and doors.
//!
//! The ground is divided by a quadtree. An open square of any size becomes one rectangle for each
//! storey. Anywhere else, the tree is split down to a *tile* of cells, and each cell is tested with
//! the character controller's own rules. So a level 2 km across costs little more than its
//! buildings, and a change rebuilds only the tiles that it touches.
//!
//! A mesh depends only on the obstacles and on the region that it covers, and not on the sequence of
//! updates that produced it. So it is a cache, and a save stores only that region and how far the
//! mesh lags behind the world.
//!
//! [`Routes`] is the entry point. `maps` schedules rebuilds, `build` performs them, `graph` holds
//! the result, and `search` finds paths in it. [`crowd`] keeps the walkers on a route apart.
//!
//! The words *spot*, *heights* and *scenery* are defined in [`space`](crate::space).

mod build;
pub mod crowd;
mod floor_plan;
mod goals;
mod graph;
mod maps;
mod obstacles;
mod open_square;
mod pairs;
mod quadtree;
mod region;
mod routes;
mod seams;
mod search;
mod tile;
mod wayfinder;
mod work_budget;

pub(crate) use floor_plan::{FloorPlan, FloorSample, Island};
pub(crate) use maps::{Maps, SavedMaps, StartingMeshes};
pub use obstacles::RouteBlocker;
pub use routes::{Foothold, Routes};
pub use wayfinder::Wayfinder;
