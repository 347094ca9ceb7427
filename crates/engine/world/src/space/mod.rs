//! What takes up room, and how things move among it.
//!
//! Rapier owns the dynamic bodies, the broad phase and casts in three dimensions. Whatever walks is
//! an upright circle among [`Outline`]s, where exact geometry can promise that nothing tunnels.
//! Crowd members come in thousands, so they are kept in a grid, and rapier learns of one only while
//! it is near something that it could push.

mod body;
mod category;
pub mod character_controller;
mod collider;
mod contacts;
pub mod crowd;
mod crowd_index;
mod geometry;
mod grid;
mod handling;
mod index;
mod mesh;
mod mounting;
pub mod navigation;
mod nearby;
mod outline;
mod pairs;
mod parts;
mod rapier;
mod scenery_index;
mod sight;
mod triangle;

pub use body::{Body, Material, Motion, Shape, Solid};
pub use category::{Category, DefaultMasks, Mask};
pub use contacts::{Contacts, KILOGRAMS, SOLE, Touch};
pub use geometry::{Geometry, MAX_TRIANGLES};
pub(crate) use index::STALE;
pub use index::Space;
pub use mesh::Mesh;
pub(crate) use mounting::Mounting;
pub use nearby::Nearby;
pub use outline::{Gap, Outline};
pub use parts::{Part, Parts};
pub(crate) use rapier::Cast;
pub use rapier::{Hit, Physics};
pub use scenery_index::{FloorCache, SceneryIndex};
pub use sight::Reach;
pub(crate) use triangle::STEEPEST;
pub use triangle::Triangle;
