//! What entities do. Each module holds one component, which any entity can carry, and its system.

pub mod ball;
pub mod car;
pub(crate) mod fall;
pub mod follow;
pub mod health;
pub mod spirit;
pub mod steering;
pub mod wander;
