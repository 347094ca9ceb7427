//! Collision shapes, rigid bodies, spatial queries and the character controller. This module knows
//! nothing of entities: the systems that apply it to the world are in [`physics`](crate::physics).
//!
//! Rapier owns the dynamic bodies, the broad phase and 3D casts. Walking characters do not use
//! rapier's solver: each is an upright circle that moves among 2D [`Outline`]s, where exact
//! geometry guarantees that nothing tunnels. Crowd members come in thousands, so they are kept in a
//! grid, and each gets a rapier body only while it is near a dynamic body that it could push.
//!
//! Throughout this module, a *spot* is a position seen from above, as `(x, z)`. *Heights* are a
//! range of world Y, as `[low, high]`. *Scenery* is the bodies that never move.

mod body;
mod casts;
mod category;
pub mod character_controller;
mod collider;
mod contacts;
mod crowd_index;
mod geometry;
mod grid;
mod handling;
mod ignored_pairs;
mod index;
mod mesh;
mod mesh_contacts;
mod mounting;
mod nearby;
mod outline;
mod parts;
mod rapier;
mod rigid_contacts;
mod rolling;
mod scenery_index;
mod sight;
mod stepping;
mod triangle;
mod tunnelling;

pub(crate) use body::SEPARATION_SPEED;
pub use body::{Body, Material, Motion, Shape, Solid};
pub(crate) use casts::Cast;
pub use casts::Hit;
pub use category::{Category, DefaultMasks, Mask};
pub(crate) use contacts::RigidContact;
pub use contacts::{Contacts, SOLE_FRACTION, Touch};
pub use geometry::Geometry;
pub(crate) use geometry::MAX_TRIANGLES;
pub(crate) use ignored_pairs::IgnoredPairs;
pub(crate) use index::BROAD_PHASE_MARGIN;
pub use index::Space;
pub use mesh::Mesh;
pub(crate) use mounting::{Carrier, Mounting};
pub use nearby::Nearby;
pub(crate) use outline::nearest_on_segment;
pub use outline::{Gap, Outline};
pub use parts::{Part, Parts};
pub use rapier::Physics;
pub(crate) use rapier::{ColliderSource, DENSITY};
pub(crate) use rigid_contacts::TOUCHING_GAP;
pub use scenery_index::{FloorCache, SceneryIndex};
pub use sight::Reach;
pub(crate) use triangle::MAX_WALKABLE_GRADIENT;
pub use triangle::Triangle;
