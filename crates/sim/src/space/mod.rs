//! What takes up room, and how things move among it.
//!
//! Rapier owns the dynamic bodies, the broad phase and casts in three dimensions. Whatever walks is
//! an upright circle among [`Outline`]s, where exact geometry can promise that nothing tunnels.
//! Followers come in hordes, so they are kept in a grid, and rapier learns of one only while it is
//! near something that it could push.

mod body;
mod category;
pub(crate) mod contact;
pub(crate) mod crowd;
mod dynamics;
mod grid;
mod outline;
mod physics;
mod query;
mod register;
pub(crate) mod route;
mod sight;
mod throng;
pub(crate) mod walk;

pub(crate) use body::STEEPEST;
pub use body::{Body, Motion, Shape, Solid};
pub use category::{Category, Mask};
pub use contact::{Contact, Contacts};
pub(crate) use dynamics::step as step_physics;
pub use outline::Outline;
pub use physics::Hit;
pub(crate) use physics::Physics;
pub(crate) use register::Space;
pub(crate) use sight::Reach;
