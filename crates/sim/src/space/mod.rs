//! What takes up room, and how things move among it.
//!
//! Rapier owns the dynamic bodies, the broad phase and casts in three dimensions. Whatever walks is
//! an upright circle among [`Outline`]s, where exact geometry can promise that nothing tunnels.

mod body;
mod category;
pub(crate) mod contact;
pub(crate) mod crowd;
mod outline;
mod physics;
pub(crate) mod route;
pub(crate) mod walk;

pub use body::{Body, Motion, Shape, Solid};
pub use category::{Category, Mask};
pub use contact::{Contact, Contacts};
pub use outline::Outline;
pub(crate) use physics::{Physics, step as step_physics};
