//! The behaviours that an entity can have. Most modules hold one component, together with its
//! events, its registration and its system.

mod aim;
pub mod altar;
pub mod assist;
pub mod ball;
pub mod barrage;
pub mod bell;
pub mod blows;
pub mod burst;
pub mod car;
pub mod cargo;
pub mod flame;
pub mod follow;
pub mod health;
pub mod hurl;
pub mod momentum;
pub mod nature;
pub mod quiver;
pub mod shield;
pub mod spirit;
pub mod stance;
pub mod steering;
pub mod stomp;
pub mod stunt;
pub mod thrower;
pub mod wander;
