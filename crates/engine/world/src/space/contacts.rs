//! What a body is touching.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Mask;
use crate::Id;

/// The share of a body's height below which what it touches is floor, and raises no contact.
pub const SOLE: f32 = 0.05;
/// Every body weighs the same in a contact's impulse.
pub const KILOGRAMS: f32 = 1.0;

/// On each entity that listens for contacts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Contacts {
    /// The categories whose contacts are events.
    pub told_of: Mask,
    /// With what it is told of or blocked by, in id order.
    pub touching: Vec<Touch>,
}

/// One body that another is touching.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    /// What is touched.
    pub other: Id,
    /// Where, in the world.
    pub point: Vec3,
    /// From the other body toward this one.
    pub normal: Vec3,
    /// Of the overlap, in metres.
    pub depth: f32,
    /// In newton-seconds.
    pub impulse: f32,
    /// This body is blocked by the other.
    pub blocks: bool,
    pub(crate) told: bool,
}
