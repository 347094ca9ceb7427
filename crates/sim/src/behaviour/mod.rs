//! What entities do. Each module holds one component, which any entity can carry, and its system.

pub mod ball;
pub mod blows;
pub mod car;
pub mod cargo;
pub(crate) mod fall;
pub mod flame;
pub mod follow;
pub mod health;
pub mod shield;
pub mod spirit;
pub mod steering;
pub mod stomp;
pub mod wander;
